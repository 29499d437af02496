"""Adventures at the table: going on, going back, resuming, and what their logs come to."""

import shutil
import warnings
from pathlib import Path

import pytest

import workbench as wb
from tests.adventuring import BEAR, KNIGHT, RAT, SCOUT, Rules, short_rest
from workbench.cli import main
from workbench.core.adventure import carried, fight_number, part_lineup, setting_out
from workbench.play import Journey, check_logs, recent_fights, simulated_journey
from workbench.simulation.plain import PlainFights

DAY = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, BEAR)


def healths(fight):
    return {each.name: each.health for each in fight.fighters}


def after_the_rat(bite=1, day=DAY):
    """The Scout has 1 health, and is dead at -2."""
    journey = Journey(Rules(), day, seed=1, log="playtest-logs")
    for blow in (1, 1, bite, 4):
        journey.fight.answer(blow)
    return journey


def test_the_fallen_are_carried_to_a_rest_and_healed_with_real_dice():
    journey = after_the_rat(bite=2)
    assert (journey.result, journey.can_go_on, healths(journey.fight)["Scout"]) == (None, True, -1)
    rest = journey.go_on()
    assert str(rest.question.prompt) == "Scout rolls d6 for mending"
    with pytest.raises(wb.BadInput, match="not over yet"):
        journey.go_on()
    rest.answer(1)
    rest.undo()
    rest.answer(5)
    rest.answer(1)
    assert rest.story[-1] == "The short rest is over"
    assert healths(journey.go_on()) == {"Scout": 1, "Knight": 16, "Bear": 12}
    assert [each.blows for each in journey.fight.fighters] == [1, 0, 0]  # not lasting: the first is under way
    assert (journey.finish().result, repr(journey)) == ("won", "<journey: won in part 3 of 3, Bear>")


def test_the_dead_stay_behind_until_the_game_master_brings_them_back():
    journey = after_the_rat(bite=3)
    rest = journey.go_on()
    assert (rest.view.seats[0].status, rest.question.fighter) == ("Dead, left behind", "Knight")
    rest.change_side("Scout", 0, "a miracle")
    assert rest.question.fighter == "Scout"
    rest.answer(6)
    rest.finish()
    assert journey.go_on().question.fighter == "Scout"
    assert healths(Journey.resume(rest.path, adventure=DAY).fight) == {"Scout": 1, "Knight": 16}


def test_each_adventure_is_the_one_that_a_plain_table_plays():
    def poison(rules, table):
        for fighter in table.present():
            fighter.health -= table.roll(fighter, "poison", "d20")

    day, ends = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, poison, BEAR, RAT), set()
    for number in range(12):
        party, expected = setting_out(Rules(), day), []
        for part in range(5):
            table = PlainFights(part_lineup(Rules(), day, part, party), 5).play(fight_number(number, part))
            expected.append((None if table._winner < 0 else table._winner, table.round, healths(table)))
            party = carried(table, party)
            if table._winner:
                break
        journey = simulated_journey(Rules(), day, 5, number)
        assert [(each.winner, each.round, healths(each)) for each in journey.fights] == expected
        ends.add((journey.result, journey.fight.round > 0))
    assert ends == {("won", True), ("lost", True)}


@pytest.mark.filterwarnings("ignore:Parts 1 and 2 .* its log is missing")
def test_it_resumes_from_any_log_in_or_between_parts():
    journey = after_the_rat()
    first = journey.fight.path
    journey.fight.run("Rat", "tactic", "auto")
    journey.fight.run("Knight", dice="auto")
    journey.fight.change_rules(blow="d6")
    whole = None
    for move in (
        lambda: None,
        lambda: journey.go_on().auto(),
        lambda: journey.fight.auto(),
        lambda: journey.go_on().auto(),
    ):
        move()
        again = Journey.resume(first, Rules(), DAY)
        assert (again.part, again.story, again.adventure) == (journey.part, journey.story, DAY)
        assert [(each.is_adventure, each.is_over) for each in recent_fights(first.parent)] == [(True, False)]
        shutil.copytree(first.parent, copy := first.parent.with_name(f"copy{len(journey.story)}"))
        story = Journey.resume(copy / first.name, adventure=DAY).finish().story
        assert story == (whole := whole or story)
    assert journey.finish().story == whole
    assert str(again.fight.rules.blow) == "d6"
    assert [tuple(again.fight.view.control(name)) for name in ("Knight", "Bear")] == [
        ("person", "auto"),
        ("tactic", "auto"),
    ]
    assert [each.is_over for each in recent_fights(first.parent)] == [True]
    for fight in journey.fights[:2]:
        fight.path.unlink()
    alone = Journey.resume(journey.fight.path)
    assert (alone.part, alone.reached, alone.result) == (2, range(2, 3), journey.result)


@pytest.mark.filterwarnings("ignore:Parts 1 and 2 .* its log is missing")
def test_an_adventure_in_format_2_goes_on(home):
    journey = Journey.resume(shutil.copy(Path(__file__).parents[1] / "frozen" / "adventure-2.csv", home))
    assert (journey.part, journey.fight.view.seats[0].status) == (2, "Dead, left behind")
    journey.fight.end(winner=0)
    assert healths(journey.go_on()) == {"Brick": 0, "George": 25, "Blaster": 30, "Soldier": 30}


def test_later_parts_stand_until_an_earlier_one_ends_differently():
    journey = after_the_rat()
    rest = journey.go_on().finish()
    scene = journey.turn_to(0)
    scene.undo(2)
    assert journey.reached == range(1)
    scene.redo(2)
    assert (journey.would_replace, journey.go_on()) == (False, rest)
    journey.turn_to(0).set("Knight", "health", 3)
    assert (journey.would_replace, Journey.resume(scene.path, adventure=DAY).part) == (True, 0)
    journey.go_on().answer(1)
    assert healths(Journey.resume(scene.path, adventure=DAY).fight) == {"Scout": 1, "Knight": 3}


def test_a_rest_that_no_log_can_hold_is_asked_for(capsys):
    def nap(rules, table):
        table.tell("nap", table.fighters[0], "{who} naps")

    day = wb.Adventure([SCOUT, KNIGHT], RAT, nap, short_rest, BEAR)
    journey = after_the_rat(day=day)
    without = Journey.resume(journey.fight.path)
    with pytest.raises(wb.BadInput, match="The nap is a Python function"):
        without.go_on()
    assert without.part == 0
    napped = journey.go_on()
    assert wb.replay(napped.path, adventure=day).verdict == "same"
    journey.finish()
    verdicts = sorted((each.is_rest, each.verdict) for each in check_logs("playtest-logs"))
    assert verdicts == [(False, "same"), (False, "same"), (True, "needs its rest"), (True, "same")]
    assert main(["check", "playtest-logs"]) == 0
    assert (
        "2 of 2 replay as they were recorded.\nRests, counted apart: 1 of 2 replay. 1 skipped"
        in capsys.readouterr().out
    )
    assert main(["check", str(napped.path)]) == 1  # nothing was checked
    rest = journey.fights[2].path
    rest.write_bytes(rest.read_bytes().replace(b"mending", b"bending"))
    assert main(["check", "playtest-logs"]) == 1


@pytest.mark.slow
def test_rests_are_no_fights_and_what_was_said_in_them_is_kept():
    journey = after_the_rat(bite=3)
    rest = journey.go_on()
    rest.note("slow", "so many dice")
    rest.debrief("Player A", fun=2)
    journey.finish()
    logs = wb.read_logs()
    assert (sorted(logs.fights.part), logs.fights.adventure.nunique(), len(logs.problems)) == ([1, 3], 1, 0)
    assert sorted(logs.fighters.fighter) == ["Bear", "Knight", "Knight", "Rat", "Scout"]
    first = logs.only(part=1)
    assert wb.analyse(first).comments().table.text.tolist() == ["so many dice (in the short rest)"]
    assert first.events.fun.dropna().tolist() == [2]
    page = wb.report(logs, "report.html").read_text(encoding="utf-8")
    assert "2 fights" in page and "so many dice" in page
    alone = wb.report(rest.path, "report.html").read_text(encoding="utf-8")
    assert "so many dice" in alone and "fun 2.0" in alone and "1 rest" in alone


def test_what_is_no_adventure_is_refused(home):
    lone = wb.Fight(Rules(), KNIGHT, RAT, log="playtest-logs").finish()
    damaged = after_the_rat().fight.path
    damaged.write_bytes(damaged.read_bytes().replace(b"foes", b"fees"))
    for words, call in {
        "fight on its own": lambda: Journey.resume(lone.path),
        "plan of the adventure is damaged": lambda: Journey.resume(damaged),
        "is a folder": lambda: Journey(Rules(), DAY, log="day.csv"),
        "plays a wb.Adventure": lambda: Journey(Rules(), [KNIGHT]),
        "wb.Journey": lambda: wb.Fight(Rules(), DAY),
        "is over": lambda: Journey(Rules(), DAY).finish().go_on(),
    }.items():
        with pytest.raises(wb.BadInput, match=words):
            call()


def test_survivors_say_whom_they_leave_and_can_bring_them():
    down, dead = after_the_rat(bite=1).fight, after_the_rat(bite=3).fight
    with pytest.warns(UserWarning, match="left out: Scout"):
        assert [each.name for each in down.survivors()] == ["Knight"]
    with warnings.catch_warnings(action="error"):
        assert [each.name for each in down.survivors(fallen=False)] == ["Knight"]
        assert [each.name for each in down.survivors(fallen=True)] == ["Scout", "Knight"]
        assert [each.name for each in dead.survivors()] == [each.name for each in dead.survivors(0, True)] == ["Knight"]
    later = wb.Fight(Rules(), dead.survivors(), BEAR, log="playtest-logs")
    later.add(dead.carried("Scout"), 0)
    assert healths(wb.Fight.resume(later.path)) == {"Knight": 16, "Bear": 12, "Scout": -2}
