"""`feel`, against a duel that has been solved exactly, and as measures for the other analyses."""

import itertools

import pytest

import workbench as wb
from tests import solvable
from tests.duel import ANN, BOB, CAT, DAN, RULES, Character, Rules
from workbench.analysis.simulated.felt.feel_study import FeelStudy, Watched
from workbench.analysis.simulated.felt.pace import pace_of
from workbench.core.lineup import Lineup
from workbench.games import matrix
from workbench.logs import writing
from workbench.simulation.feel.taking_part import Doings, TakingPartTable
from workbench.simulation.feel.watching import WatchedFights
from workbench.simulation.figures.counting_table import first_fork
from workbench.simulation.figures.simulated_table import result_of
from workbench.simulation.runner import Runner, as_one

SURE, FRAIL = Character(name="Sure", hits=6, health=1), Character(name="Frail", health=1)
DAY = wb.Adventure([solvable.MEDIC, solvable.ANN], solvable.BOB, solvable.patch_up, [solvable.BOB] * 2)
QUICK = {"fights": 10, "budget": 1, "engine": "interpreted", "threads": 1}


def study(rules, *sides, fights=150):
    return FeelStudy(Watched(Runner(Lineup(rules, sides), 1, "interpreted", 1)), fights)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("sides", "comebacks", "foregone"), [((ANN, BOB), 0.1016, 0.0702), ((CAT, DAN), 0.1195, 0.0776)]
)
def test_tension_matches_the_exact_answers(sides, comebacks, foregone):
    found = wb.feel(RULES, *sides, engine="compiled", threads=1).measures
    for name, exact in {"comebacks": comebacks, "foregone": foregone}.items():
        assert abs(found[name] - exact) < 0.02 and found[name].low < exact < found[name].high


@pytest.mark.slow
def test_compiled_forks_of_an_adventure_are_plain_pythons():
    runners = [Runner(Lineup(solvable.RULES, [DAY]), 1, engine, 1) for engine in ("compiled", "interpreted")]
    ours, theirs = (as_one(list(each.batches(first_fork(3, 0, 1), 600))) for each in runners)
    assert runners[0].is_compiled and (ours.outcomes == theirs.outcomes).all() and (ours.rounds == theirs.rounds).all()


def test_a_fork_follows_its_fight_up_to_its_round_and_no_further():
    runner = Runner(Lineup(solvable.RULES, [DAY]), 1, "interpreted")
    number = next(at for at in itertools.count() if runner.play(at)._part == 2)
    table = runner.play(number)
    after_the_end = {result_of(runner.play(first_fork(number, 2, table.round) + at)) for at in range(20)}
    in_the_last_part = [runner.play(first_fork(number, 2, 0) + at) for at in range(20)]
    assert after_the_end == {result_of(table)}
    assert {each._rounds_before for each in in_the_last_part} == {table._rounds_before}
    assert len(set(map(result_of, in_the_last_part))) > 1


def test_a_walkover_is_foregone_and_its_loser_never_acts():
    felt = wb.feel(RULES, SURE, FRAIL, **QUICK, seconds={"roll": 30})
    expected = {"foregone": 1, "comebacks": 0, "lead changes": 0, "first mover": 1, "minutes": 0.5}
    expected |= {"Frail.out before acting": 1, "Sure.out before acting": 0, "Frail.idle": 0}
    assert {name: felt.measures[name] for name in expected} == expected
    assert not felt.measures["death spiral"].n and "30 seconds a roll, as you set" in felt.note
    assert felt.fight("out before acting").winner == 0 and felt.figure().axes
    with pytest.raises(wb.BadInput, match="None of these 10 fights"):
        felt.fight("comeback")


def test_rolls_and_choices_are_those_that_the_stepper_asks_for():
    rules, sides = matrix.Rules(), (matrix.roster["Adept"], [matrix.roster["Guard"]] * 2)
    fights = WatchedFights(Lineup(rules, sides), 5, TakingPartTable)
    for number in range(3):
        fights.watch(number, doings := Doings())
        kinds = [line["kind"] for line in wb.Fight(rules, *sides, seed=5, number=number).finish().view.lines]
        assert (doings.rolls, doings.choices) == (kinds.count("roll"), kinds.count("choice"))


def test_idle_rounds_decisions_and_waits():
    tough = Character(name="Tough", hits=0, health=4)
    found = study(Rules(rests_in=2, chooses=True), SURE, tough, fights=3)
    # Tough begins four rounds, does nothing in the second, and falls before their turn in the fourth.
    assert [found.measure(f"Tough.{each}") for each in ("idle", "decisions", "wait")] == [0.25, 2, 25]
    assert [found.measure(f"Sure.{each}") for each in ("idle", "decisions", "wait")] == [0, 4, 25]


def test_healing_and_summoning_are_not_idling():
    found = study(solvable.Rules(max_rounds=4), [solvable.MEDIC, solvable.ANN], [solvable.BOB] * 2, fights=10)
    assert found.measure("Medic.idle") == 0 and found.measure("Medic.idle").n == 10


@pytest.mark.parametrize("tells", [True, False])
def test_there_is_no_death_spiral_where_only_time_weakens_a_fighter(tells):
    found = study(Rules(arrows=2, tells=tells), CAT, DAN, fights=60).measure("death spiral")
    assert found == 0 == found.low and found.n


@pytest.mark.slow
@pytest.mark.parametrize("tells", [True, False])
def test_a_wound_that_halves_the_chance_to_hit_is_a_death_spiral(tells):
    hardy = Character(name="Hardy", health=9, hits=4)
    found = study(Rules(penalty=2, tells=tells), hardy, hardy, fights=50).measure("death spiral")
    assert found.low > 0.3 and abs(found - 0.5) < 0.1


@pytest.mark.slow
def test_an_adventure_with_summons_and_a_rest():
    felt = wb.feel(solvable.Rules(max_rounds=2), DAY, **QUICK)
    assert felt.sentence.startswith("An adventure takes") and felt.measures["foregone"].n == 10
    assert any(name.startswith("Wolf") for name in felt.fighters.fighter) and not felt.measures["first mover"].n


def test_the_other_analyses_take_these_measures():
    settings = {"fights": 40, "engine": "interpreted", "threads": 1}
    table = wb.compare(RULES, Rules(chooses=True), ANN, BOB, measures=["minutes", "Ann.idle"], **settings)
    rows = table.table.dropna().set_index("measure")
    assert list(rows.detectable[["minutes", "Ann.idle"]]) == [True, False] and "assumption" in table.note
    swept = wb.sweep(RULES, SURE, FRAIL, vary={"Frail.health": [1, 2]}, measure="Frail.out before acting", **settings)
    assert list(swept.table["Frail.out before acting"]) == [1, 0]
    tough = Character(name="Tough", hits=0)
    tuned = wb.tune(RULES, SURE, tough, vary={"Tough.health": range(1, 6)}, target={"rolls": 5}, **settings)
    assert tuned.best == {"Tough.health": 3}
    foregone = wb.simulate(RULES, SURE, FRAIL, **settings).measures["foregone"]
    assert wb.claim("It is a walkover", foregone, at_least=0.8).verdict == "held"


def test_the_other_analyses_take_the_seconds():
    """Sure fells Tough with a roll for each point of health, and at this pace a roll is a minute."""
    settings = {"fights": 20, "engine": "interpreted", "threads": 1, "seconds": {"roll": 60, "choice": 0}}
    sides, vary = (SURE, Character(name="Tough", hits=0, health=2)), {"Tough.health": [3]}
    compared = wb.compare(RULES, *sides, vary=vary, measures="minutes", **settings)
    assert [each.measure("minutes") for each in compared.tallies] == [3, 5] and "as you set" in compared.note
    assert list(wb.sweep(RULES, *sides, vary=vary, measure="minutes", **settings).table.minutes) == [5]
    vary = {"Tough.health": range(1, 6)}
    assert wb.tune(RULES, *sides, vary=vary, target={"minutes": 7}, **settings).best == {"Tough.health": 4}
    with pytest.raises(wb.BadInput, match="kind of answer"):
        wb.rule_editor(RULES, *sides, seconds={"rol": 5})


def test_a_designers_own_measure_of_the_same_name_comes_first():
    def minutes(rules, table):
        return 7

    assert wb.simulate(RULES, ANN, BOB, fights=5, measures=[minutes]).measures["minutes"] == 7


@pytest.mark.parametrize("seconds", [5, {"roll": -1}, {"roll": float("nan")}, {"turn": 3}, {"roll": "ten"}])
def test_bad_seconds_are_refused(seconds):
    with pytest.raises(wb.BadInput):
        wb.feel(RULES, ANN, BOB, seconds=seconds)


@pytest.fixture
def play(monkeypatch, tmp_path):
    """Logs a duel in which a roll takes 4 seconds and a choice 20, and gives the folder."""
    clock = [0.0]
    monkeypatch.setattr(writing, "time", type("Clock", (), {"monotonic": staticmethod(lambda: clock[0])}))

    def play(by_hand, rules=Rules(chooses=True), health=18):  # noqa: B008
        fight = wb.Fight(rules, SURE, Character(name="Tough", hits=0, health=health), seed=1, log=tmp_path / "logs")
        while question := fight.question:
            clock[0] += 20 if question.options else 4
            fight.answer("low" if question.options else 1) if by_hand else fight.auto()
        return wb.read_logs(tmp_path / "logs")

    return play


def test_seconds_are_fitted_from_table_play_and_never_from_automatic_play(play):
    automatic = pace_of("duel", logs=play(by_hand=False))
    assert (automatic.roll, automatic.choice, automatic.fitted) == (10, 15, ()) and "assumption" in automatic.basis
    assert not pace_of("duel", logs=play(by_hand=True, health=3)).fitted
    fitted = pace_of("duel", logs=(logs := play(by_hand=True)))
    assert (fitted.roll, fitted.choice) == pytest.approx((4, 20)) and "assumption" not in fitted.basis
    assert not pace_of("matrix", logs=logs).fitted


def test_logged_waits_come_before_the_clock_and_do_not_overlap(play):
    logs = play(by_hand=True)
    waits = logs.events.kind.map({"roll": 3.0, "choice": 12.0}).astype(float)
    logs.events["waited"] = waits
    assert (pace_of("duel", logs=logs).roll, pace_of("duel", logs=logs).choice) == pytest.approx((3, 12), 0.01)
    logs.events["waited"] = 4 * waits
    assert pace_of("duel", logs=logs).seconds(1, 1) == pytest.approx(24, abs=1)


def test_logs_of_the_same_matchup_and_rules_stand_beside_the_simulation(play):
    logs, sides = play(by_hand=True, health=2), (SURE, Character(name="Tough", hits=0, health=2))
    felt = wb.feel(Rules(chooses=True), *sides, logs=logs, **QUICK)
    expected = {"rolls": 3, "choices": 3, "foregone": 1, "Sure.decisions": 2, "minutes": pytest.approx(52 / 60)}
    assert {name: felt.played[name] for name in expected} == expected and "At your table" in felt.to_html(False)
    other = wb.feel(RULES, *sides, logs=logs, **QUICK)
    assert not other.played and "had other rules" in other.note
