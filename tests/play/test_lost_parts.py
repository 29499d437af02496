"""An adventure keeps all its parts through a full disk and through edits to the game."""

import shutil
from pathlib import Path

import pytest

import workbench as wb
from tests.tiny import tiny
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
