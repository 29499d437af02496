"""Odds from a fight's position, and the chart of them through a logged fight."""

from pathlib import Path

import pytest

import workbench as wb
from tests.duel import ANN, BOB, CAT, DAN, RULES, Character
from tests.tiny import tiny
from workbench.games import matrix
from workbench.play import Onward

PLAIN = {"engine": "interpreted", "threads": 1}
SURE = Character(name="Sure", hits=6, health=1)


def two_against_one(first, second):
    """Plays whole rounds until the first has 2 health and the second 1."""
    fight = wb.Fight(RULES, first, second, seed=1)
    while [each.health for each in fight.fighters] != [2, 1]:
        ours, theirs = (each.health for each in fight.fighters)
        fight.answer(1 if theirs > 1 else 6)
        fight.answer(1 if ours > 2 else 6)
    return fight


def is_near(found, exact):
    """Allows half as much again as the interval, so that no seed need be picked."""
    return abs(found - exact) <= 0.75 * (found.high - found.low) < 0.1


@pytest.mark.slow
@pytest.mark.parametrize(("sides", "exact"), [((ANN, BOB), 0.75), ((CAT, DAN), 0.9862)])
def test_from_two_health_against_one_compiled(sides, exact):
    overridden = wb.Fight(RULES, *sides, seed=1)
    for sheet, health in zip(sides, (2, 1), strict=True):
        overridden.set(sheet.name, "health", health)
    for fight, fights in ((two_against_one(*sides), 100_000), (overridden, 5_000)):
        found = wb.simulate(fight, fights=fights, engine="compiled", threads=1)
        assert is_near(found.wins[0], exact) and found.fights == fights and found.compiled, found.note


@pytest.mark.slow
def test_the_engine_makes_no_difference_after_a_latecomer_and_a_change_of_rules():
    fight = wb.Fight(RULES, ANN, BOB, seed=1)
    fight.answer(1)
    fight.add(CAT, 0)
    fight.add(DAN, 2)
    fight.change_rules(penalty=1)
    ours, theirs = (wb.simulate(fight, fights=600, engine=each, threads=1) for each in ("compiled", "interpreted"))
    assert ours.compiled and not theirs.compiled and len(ours.wins) == 3 and ours.table.equals(theirs.table)


def test_between_rounds_and_in_the_middle_of_one():
    fight = two_against_one(ANN, BOB)
    assert is_near(wb.simulate(fight, fights=1_000, **PLAIN).wins[0], 0.75)
    fight.answer(6)  # Ann misses. Bob then misses too, or it is 1 against 1, where she has an even chance.
    assert is_near(wb.simulate(fight, fights=600, **PLAIN).wins[0], (0.75 + 0.5) / 2)
    assert is_near(wb.simulate(fight.view.at(0), fights=600, **PLAIN).wins[0], 0.3125)


def test_a_waiting_modifier_applies_in_whichever_round_its_roll_comes():
    fight = wb.Fight(RULES, Character(name="Clumsy", hits=0, health=2), SURE, seed=1)
    fight.answer(6)
    assert wb.simulate(fight, fights=20, **PLAIN).wins[0] == 0
    fight.modify("Clumsy", -6)
    assert wb.simulate(fight, fights=20, **PLAIN).wins[0] == 1


def test_the_fight_is_undisturbed_and_its_dice_are_not_used(tmp_path):
    rules, sides = matrix.Rules(), (matrix.roster["Adept"], [matrix.roster["Guard"]] * 2)
    fight, twin = (wb.Fight(rules, *sides, seed=1, log=log) for log in (tmp_path, None))
    for each in [fight, twin] * 7:
        each.auto()
    before = fight.path.read_bytes()
    live, logged = (wb.simulate(each, fights=15, seed=1, **PLAIN) for each in (fight, fight.path))
    tried = Onward.of(fight.view).finished(1, 0).entries
    assert live.table.equals(logged.table) and fight.path.read_bytes() == before
    assert fight.finish().story == twin.finish().story
    assert [each.value for each in tried] != [each.value for each in Onward.of(fight.view).entries]


def test_a_fight_that_is_over_is_certain():
    fight = wb.Fight(RULES, ANN, BOB, seed=1).finish()
    found = wb.simulate(fight)
    assert found.wins[fight.winner].low == 1 and "Nothing is left to chance" in found.note
    with pytest.raises(wb.BadInput, match="no sides"):
        wb.simulate(fight, ANN)


GAMBLE = (
    'table.roll(me, "damage", rules.die) * (table.choose(me, "act", "hit", {"hit": True, "dither": True}) == "hit")'
)


def logged(*answers, override=False):
    """Logs a fight in which the hero kills on anything but a 1, and the orc always does."""
    game, hero, orc = tiny(damage=GAMBLE)
    fight = wb.Fight(game.Rules(), hero.replace(hp=1), orc.replace(hp=2), seed=1, log="logs")
    fight.note("slow", "<b>Odd</b>", player="Sam")
    if override:
        fight.set("Orc", "hp", 50)
    for answer in answers:
        fight.answer(answer)
    return wb.analyse(wb.read_logs(fight.finish().path))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answers", "override", "cause"),
    [((1,), False, "the dice"), ((6, "dither"), False, "a choice"), ((), True, "the game master")],
)
def test_a_disaster_is_put_down_to_its_cause(answers, override, cause):
    found = logged(*answers, override=override).chances(fights=100, **PLAIN)
    assert list(found.turns.cause) == [cause] and found.sentence.endswith(f"on {cause}.")
    assert "Sam found it slow: “&lt;b&gt;Odd" in found.to_html(with_chart=False)


@pytest.mark.slow
def test_the_report_and_the_explorer_chart_it_and_hide_names():
    page = wb.report(logged(1).logs, player_names=False).read_text(encoding="utf-8")
    assert "It turned most in round 1" in page and "Player 1 found it slow" in page and "Sam" not in page
    explorer = wb.explorer("logs")
    assert "It turned most" not in explorer._answer.value
    explorer._charted.value = True
    assert "It turned most in round 1" in explorer._answer.value


@pytest.mark.slow
def test_a_log_whose_game_is_changed_or_absent_says_so():
    study = logged(1)
    tiny(damage=GAMBLE, after="me.bonus += 0")
    assert "has been edited since" in study.chances(fights=20, **PLAIN).note
    tiny()
    assert "the game has changed" in study.chances(fights=20, **PLAIN).sentence
    (file,) = Path("logs").glob("*.csv")
    file.write_text(file.read_text(encoding="utf-8").replace(",tiny,", ",gone,"), encoding="utf-8")
    assert "gone" in wb.analyse("logs").chances().sentence
    with pytest.raises(wb.BadInput, match="gone"):
        wb.simulate(file)
