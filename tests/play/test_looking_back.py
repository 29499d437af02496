"""Redo after a reload, and looking at an earlier step."""

import shutil
from pathlib import Path

import pytest

import workbench as wb
from tests.pieces import bare
from tests.tiny import tiny

FROZEN = Path(__file__).parent.parent / "frozen"


def test_a_rewound_fight_is_restored_after_a_reload_with_its_feedback():
    game, hero, orc = tiny()
    fight = wb.Fight(game.Rules(), hero, orc, seed=1, log="logs")
    fight.auto()
    fight.set("Orc", "hp", 20)
    fight.note("fun", "A good blow")
    fight.finish().debrief("Sam", fun=5)
    story, stops = fight.story, fight.view.stops
    fight.undo(fight.steps)
    again = wb.Fight.resume(fight.path)
    again.forward()
    assert again.steps == 1
    again = wb.Fight.resume(fight.path)
    again.redo(again.view.undone)
    assert (again.story, again.view.stops) == (story, stops)
    logs = wb.read_logs("logs")
    assert list(logs.fights.result) == ["won"]
    assert {"note", "debrief"} <= set(logs.events.kind)


def test_a_new_answer_leaves_nothing_to_redo_after_a_reload():
    game, hero, orc = tiny()
    fight = wb.Fight(game.Rules(), hero, orc, log="logs")
    for roll in (1, 2, 3):
        fight.answer(roll)
    fight.undo(2)
    fight.answer(6)
    assert not wb.Fight.resume(fight.path).view.can_redo


def test_undone_steps_that_no_longer_play_are_not_offered():
    game, hero, orc = tiny()
    fight = wb.Fight(game.Rules(), hero, orc, log="logs")
    for roll in (1, 2, 3):
        fight.answer(roll)
    fight.undo(2)
    game, _, _ = tiny(before="if table.round > 1: table.roll(me, 'luck', 'd4')")
    assert wb.Fight.resume(fight.path, game.Rules()).view.undone == 1


@pytest.mark.parametrize("name", ["matrix-1", "matrix-2", "newcomer-1", "supers-1"])
def test_a_released_log_is_rewound_and_restored(name):
    fight = wb.Fight.resume(shutil.copy(FROZEN / "logs" / f"{name}.csv", "old.csv"))
    story, steps = fight.story, fight.steps
    fight.undo(steps)
    again = wb.Fight.resume("old.csv")
    again.redo(steps)
    assert again.story == story == wb.Fight.resume("old.csv").story


@pytest.mark.parametrize("opened", [0, 1, 2])
def test_restoring_a_part_brings_back_the_parts_after_it(opened):
    game, hero, orc = tiny()
    journey = wb.Journey(game.Rules(), wb.Adventure(hero, orc, orc, orc), seed=1, log="logs").finish()
    story, paths = journey.story, [fight.path for fight in journey.fights]
    journey.turn_to(0).undo(journey.fight.steps)
    again = wb.Journey.resume(paths[opened])
    again.turn_to(0).redo(again.fight.view.undone)
    assert again.reached == range(3)
    again.turn_to(2)
    assert again.story == story


def test_looking_at_an_earlier_step_changes_nothing():
    def seen(view):
        return view.round, view.question, list(view.lines), [seat.fighter.hp for seat in view.seats]

    game, hero, orc = tiny()
    fight = wb.Fight(game.Rules(), hero, orc, seed=1, log="logs")
    history = [seen(fight.view)]
    while fight.question:
        fight.auto()
        history.append(seen(fight.view))
    content = fight.path.read_bytes()
    assert [seen(fight.view.at(step)) for step in fight.view.stops] == history
    assert (seen(fight.view), fight.path.read_bytes()) == (history[-1], content)
    with pytest.raises(wb.BadInput, match="step"):
        fight.view.at(fight.steps + 1)


def test_a_fight_that_a_release_rewound_is_restored():
    tiny()
    fight = wb.Fight.resume(shutil.copy(FROZEN / "overrides-2" / "rewound.csv", "old.csv"))
    assert fight.steps == 0
    fight.redo(fight.view.undone)
    assert (fight.result, [each["kind"] for each in fight.view.feedback]) == ("won", ["note", "debrief"])


LATER = ("    hurt: int", "    later: object = None\n    hurt: int")


def hurts_step_by_step(*matchup):
    fight = wb.Fight(*matchup, seed=1)
    while fight.question:
        fight.auto()
    return [each.hurt for each in fight.fighters]


def test_a_lambda_that_a_fighter_keeps_acts_on_the_fighters_of_this_step():
    attack = """
    if me.later: me.later()
    def later(source=me): target.hurt += 4 + (source is sources[0])
    sources, me.later, taken = [me], later, table.roll(me, "blow", "d2")
    """
    matchup = bare(attack, LATER)
    assert hurts_step_by_step(*matchup) == [each.hurt for each in wb.Fight(*matchup, seed=1).finish().fighters]


def test_a_lambda_from_enter_acts_on_the_fighters_of_each_simulated_fight():
    enter = "def enter(rules, sheet):\n me = Fighter()\n me.later = lambda: setattr(me, 'hurt', 12)\n return me\n"
    edits = ("def is_out", f"{enter}def is_out"), ("lambda rules, sheet: Fighter()", "enter")
    assert wb.simulate(*bare("target.later()\ntaken = 1", LATER, *edits), fights=5).mean_rounds == 1


def test_a_lambda_that_keeps_an_earlier_table_is_refused_with_its_line():
    attack = """
    taken = me.later() if me.later else table.roll(me, "blow", "d2")
    me.later = lambda: table.roll(me, "again", "d2")
    """
    with pytest.raises(wb.RuleError, match=r"line \d+ of bare.py.*an earlier round's"):
        hurts_step_by_step(*bare(attack, LATER))


@pytest.mark.parametrize(
    ("kept", "call"),
    [
        ("[blow]", "[0]()"),
        ("{'on hit': [(1, blow)]}", "['on hit'][0][1]()"),
        ("{blow}", ".copy().pop()()"),
        ("functools.partial(blow)", "()"),
        ("functools.partial(operator.call, blow)", "()"),
        ("types.SimpleNamespace(go=blow)", ".go()"),
        ("lambda: blow()", "()"),
        ("lambda inner=(blow,): inner[0]()", "()"),
    ],
)
def test_a_kept_function_is_copied_wherever_it_lies(kept, call):
    enter = (
        "import functools, operator, types\ndef enter(rules, sheet):\n me = Fighter()\n def blow(): me.hurt = 12\n"
        f" me.later = {kept}\n return me\n"
    )
    edits = ("def is_out", f"{enter}def is_out"), ("lambda rules, sheet: Fighter()", "enter")
    assert wb.simulate(*bare(f"target.later{call}\ntaken = 1", LATER, *edits), fights=3).mean_rounds == 1
