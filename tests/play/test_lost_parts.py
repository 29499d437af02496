"""An adventure keeps all its parts through a full disk and through edits to the game."""

import shutil
from pathlib import Path

import pytest

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import shown
from workbench.logs.writing import LogFile

FROZEN = Path(__file__).parent.parent / "frozen"
HARMLESS_EDITS = {
    "rule": {"rules": 'spare: int = stated(1, "Not used yet", 0, 5)'},
    "sheet": {"sheet": 'luck: int = level("Luck", default=1, low=0, high=5)'},
    "lasting value": {"fighter": "blows: int = tracked(0, lasting=True)", "after": "me.blows += 1"},
}


@pytest.fixture
def unwritable(monkeypatch):
    """The set of files that cannot be written."""
    paths, write = set(), LogFile._write

    def refusing(log, path):
        if path in paths:
            raise OSError(28, "No space left on device")
        write(log, path)

    monkeypatch.setattr(LogFile, "_write", refusing)
    return paths


def test_a_part_that_ended_unwritten_warns_until_it_has_caught_up(unwritable):
    game, hero, orc = tiny()
    journey = wb.Journey(game.Rules(), wb.Adventure(hero, orc, orc), seed=3, log="logs")
    first = journey.fight
    first.answer(1)
    unwritable.add(first.path)
    first.finish().note("slow", "worth keeping")
    journey.go_on().auto()
    assert first.path.name in journey.fight.warning
    unwritable.clear()
    assert journey.finish().fight.warning == ""
    logs = wb.read_logs("logs")
    assert list(logs.fights.result) == ["won", "won"]
    assert "note" in set(logs.events.kind)


def test_a_fight_that_ended_unwritten_is_written_with_the_next(unwritable):
    game, hero, orc = tiny()
    fight = wb.Fight(game.Rules(), hero, orc, log="logs")
    unwritable.add(fight.path)
    fight.finish()
    del fight
    unwritable.clear()
    wb.Fight(game.Rules(), hero, orc, log="logs").finish()
    assert list(wb.read_logs("logs").fights.result) == ["won", "won"]


def three_parts():
    game, hero, orc = tiny()
    journey = wb.Journey(game.Rules(), wb.Adventure(hero, orc, orc, orc), seed=3, log="logs")
    journey.fight.finish()
    journey.go_on().finish()
    journey.go_on().answer(2)
    return journey


@pytest.mark.parametrize("edit", HARMLESS_EDITS)
def test_an_edit_that_leaves_play_alone_keeps_every_part(edit):
    journey = three_parts()
    tiny(**HARMLESS_EDITS[edit])
    for fight in journey.fights:
        again = wb.Journey.resume(fight.path)
        assert (again.story, again.reached) == (journey.story, range(3))


def test_after_an_edit_a_part_that_ended_differently_still_leads_nowhere():
    journey = three_parts()
    first = journey.turn_to(0)
    first.undo(first.steps)
    first.set("Hero", "hp", 50)
    first.finish()
    tiny(**HARMLESS_EDITS["rule"])
    assert wb.Journey.resume(first.path).reached == range(1)


@pytest.mark.parametrize("edit", HARMLESS_EDITS)
def test_a_released_adventure_keeps_its_parts_after_an_edit(edit):
    tiny(**HARMLESS_EDITS[edit])
    for file in Path(shutil.copytree(FROZEN / "three-parts-2", "logs")).iterdir():
        again = wb.Journey.resume(file)
        assert (again.part, again.reached) == (2, range(3))


def test_a_rest_is_resumed_as_a_fight_when_its_adventure_is_given():
    def nap(rules, table):
        me = table.fighters[0]
        me.hp += table.roll(me, "sleep", "2d4") + table.roll(me, "tea", "d4")

    game, hero, orc = tiny()
    day = wb.Adventure(hero, nap, orc)
    rest = wb.Journey(game.Rules(), day, log="logs").fight
    rest.answer(5)
    assert wb.Fight.resume(rest.path, game.Rules(), adventure=day).question.topic == "tea"


def test_a_seed_given_as_a_side_is_explained():
    game, hero, orc = tiny()
    with pytest.raises(wb.BadInput, match="seed=4"):
        wb.Fight(game.Rules(), hero, orc, 3)


REST = "def {}(rules, table): table.fighters[0].hp += table.roll(table.fighters[0], 'sleep', 'd4') + {}"


def with_a_rest():
    game, hero, orc = tiny(more=REST.format("camp", 1))
    return wb.Journey(game.Rules(), wb.Adventure(hero, orc, game.camp, orc, game.camp), seed=3, log="logs")


@pytest.mark.filterwarnings("error")
def test_a_renamed_rest_is_found_for_the_parts_behind_and_ahead():
    journey = with_a_rest()
    journey.fight.finish()
    journey.go_on().finish()
    journey.go_on().auto()
    tiny(more=REST.format("nap", 2) + "\n" + REST.format("make_camp", 1))
    again = wb.Journey.resume(journey.fight.path)
    assert (again.reached, again.warning) == (range(3), "")
    assert again.finish().party[0].condition == journey.finish().party[0].condition
    assert again.reached == range(4)


def test_parts_that_cannot_be_reopened_are_named_with_the_cause():
    journey = with_a_rest().finish()
    last = journey.fights[2].path
    journey.fight.path.unlink()
    tiny(more=REST.format("camp", 2))
    with pytest.warns(UserWarning, match=r"Parts 1 and 2 \(.*amp\) are left out, because part 2 .* plays it differ"):
        again = wb.Journey.resume(last)
    assert again.reached == range(2, 3)
    assert "Parts 1 and 2" in shown(wb.stepper(again))
    tiny(more=REST.format("camp", 1))
    journey.fights[0].path.unlink()
    with pytest.warns(UserWarning, match="Part 1 .* is left out, .* its log is missing"):
        assert wb.Journey.resume(last).reached == range(1, 3)


@pytest.mark.parametrize("is_resumed", [False, True])
def test_a_folder_that_vanishes_gets_every_part_back(is_resumed):
    journey = three_parts()
    journey = wb.Journey.resume(journey.fight.path) if is_resumed else journey
    shutil.rmtree("logs")
    journey.fight.auto()
    assert wb.Journey.resume(journey.fight.path).story == journey.story
