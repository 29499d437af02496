"""Who comes along in the shipped games, and a day in the released d20 starter."""

from dataclasses import replace

import pytest

import workbench as wb
from tests.pieces import starter
from workbench.games import matrix, supers
from workbench.play import check_logs


def wait(rules, table):
    pass


def hurt(sheet, **condition):
    return replace(wb.placed(sheet, None)[0], condition=condition)


@pytest.mark.parametrize(
    ("game", "name", "down", "dead"),
    [(matrix, "Guard", {"wounds": 5}, {"wounds": 6}), (supers, "Bob", {"health": 0}, {"health": 0, "dead": True})],
)
def test_only_the_dead_are_left(game, name, down, dead):
    sheet = game.roster[name]
    journey = wb.Journey(game.Rules(), wb.Adventure([sheet, hurt(sheet, **down), hurt(sheet, **dead)], wait, sheet))
    assert [each.left for each in journey.go_on().fighters] == [False, False, True, False]


def test_a_day_in_the_released_d20_starter():
    starter("d20")
    mine = wb.load_game("d20")
    fighter, rogue, cleric, wizard, goblin = list(mine.roster.values())[:5]
    party = [
        hurt(fighter, second_wind=False),
        hurt(rogue, hp=0, saves_passed=3),
        hurt(cleric, hp=0, saves_failed=3),
        hurt(wizard, hp=1, hit_dice=1, slots=mine.Counters({"first": 1, "second": 0})),
    ]
    journey = wb.Journey(mine.Rules(), wb.Adventure(party, wait, mine.short_rest, goblin), 1, "playtest-logs")
    rest = journey.go_on()
    assert [each.status for each in rest.view.seats] == ["Up", "Stable", "Dead, left behind", "Up"]
    for answer in ("spend", 4, "keep", "spend", 10):
        rest.answer(answer)
    scene = wb.Journey.resume(rest.path).go_on()
    assert [(each.hp, each.hit_dice) for each in scene.fighters[:4]] == [(28, 3), (4, 2), (0, 3), (11, 0)]
    assert scene.fighter("Fighter").second_wind and scene.fighter("Wizard").slots["first"] == 1
    assert sorted(each.verdict for each in check_logs("playtest-logs")) == ["needs its rest", "same"]
