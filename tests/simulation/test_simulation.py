"""Compiled fights: the right answers, the same as plain Python's, whatever a designer writes."""

import json
import math
import random
import statistics
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, GEORGE, brawl, state
from workbench.core.code import watchdog
from workbench.core.lineup import Lineup
from workbench.games import matrix, supers
from workbench.simulation import compiling
from workbench.simulation.runner import Runner
from workbench.workspace.check_game import _random_sheet, _random_variant

DUELS = json.loads((Path(__file__).parents[1] / "reference-duels.json").read_text(encoding="utf-8"))
GAMES = pytest.mark.parametrize("game", [matrix, supers], ids=["matrix", "supers"])


def simulated(duel, **options):
    game = wb.load_game(duel["game"])
    return wb.simulate(
        game.Rules(**duel["rules"]), game.Character(**duel["first"]), game.Character(**duel["second"]), **options
    )


def figures(result, duel):
    return zip(
        [*result.wins, result.unfinished, result.mean_rounds],
        [*duel["wins"], duel["unfinished"], duel["mean_rounds"]],
        strict=True,
    )


@pytest.mark.parametrize("duel", DUELS, ids=range(1, len(DUELS) + 1))
@pytest.mark.slow
def test_reference_duels(duel):
    result = simulated(duel, fights=200_000, engine="compiled")
    assert result.compiled
    for found, exact in figures(result, duel):
        assert abs(found - exact) <= found.high - found.low  # about four standard errors


@pytest.mark.slow
def test_intervals_cover_the_exact_answers_95_times_in_100():
    runs = [(simulated(duel, fights=400, seed=seed, engine="compiled"), duel) for duel in DUELS for seed in range(40)]
    covered = [
        found.low <= exact <= found.high
        for run in runs
        for found, exact in figures(*run)
        if exact > 0.001 and exact % 1 < 0.999
    ]
    assert 0.935 < sum(covered) / len(covered) < 0.975


@GAMES
def test_stepped_interpreted_and_compiled_agree_fight_for_fight(game):
    generator = random.Random(1)
    for seed in range(40):
        rules = _random_variant(_random_variant(game.Rules(), generator), generator).replace(max_rounds=12)
        sides = [
            [
                _random_sheet(rules, generator.choice([*game.roster.values()]), generator)
                for _ in range(generator.randint(1, 3))
            ]
            for _ in range(generator.randint(2, 3))
        ]
        runner = Runner(Lineup(rules, sides), seed, "compiled")
        list(runner.batches(0, 1))
        kernel, packed, ledger = runner._compiled
        for number in range(8):
            ledger.learn((table := runner.play(number))._heard)
            played = kernel.play(packed, seed, number, 1, ledger.page, is_trial=True)
            assert (played.handed_back, played.difference(packed, table)) == ("", "")
        stepped = wb.Fight(rules, *sides, seed=seed, number=number).finish()
        assert state(stepped)[-1] == [
            {name: None if name == "tactic" else value for name, value in vars(each).items() if name != "_figures_row"}
            for each in table.fighters
        ]


@GAMES
@pytest.mark.slow
def test_the_shipped_games_pass_the_game_check(game):
    assert wb.check_game(game, fights=12).endswith("the same compiled and interpreted.")


@pytest.mark.slow
def test_results_do_not_depend_on_threads_or_engine():
    options = [{"engine": "interpreted"}, {"engine": "compiled", "threads": 1}, {"engine": "compiled", "threads": 3}]
    first, *others = (wb.simulate(matrix.Rules(), ANN, BEN, fights=1_500, **each).lengths for each in options)
    assert all(first.equals(each) for each in others)


def test_numbers_switches_dice_and_tables_never_recompile():
    wb.simulate(supers.Rules(), BOB, GEORGE, fights=10, engine="compiled")
    builds = len(compiling._finished[supers.game])
    longer = [*supers.Rules().criticals, supers.Critical(name="x", location="leg", up_to=11, effect="drop")]
    rules = supers.Rules(health=9, ties="attacker", dice="3d6!1", criticals=longer)
    assert wb.simulate(rules, [BOB] * 20, supers.roster["Gadgeteer"], fights=10).compiled
    assert len(compiling._finished[supers.game]) == builds


@pytest.mark.slow
def test_memory_stays_flat():
    def peak(fights):
        tracemalloc.start()
        wb.simulate(supers.Rules(health=1), BOB, GEORGE, fights=fights, engine="compiled", threads=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    wb.simulate(supers.Rules(), BOB, GEORGE, fights=10, engine="compiled")
    assert peak(4_000_000) < peak(1_000_000) + 4_000_000


@pytest.mark.slow
def test_a_long_job_can_be_interrupted():
    script = (
        "import signal, threading\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "import workbench as wb\nfrom workbench.games import supers as s\nb = s.roster['Bob']\n"
        "wb.simulate(s.Rules(), b, b, fights=1, engine='compiled')\n"
        "threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()\n"  # Windows cannot send it from outside
        "try: wb.simulate(s.Rules(), b, b, fights=10**9)\nexcept KeyboardInterrupt: print('stopped')"
    )
    assert subprocess.check_output([sys.executable, "-c", script], encoding="utf-8", timeout=180) == "stopped\n"


def test_importing_a_game_is_light():
    script = "import sys, workbench.games.matrix, workbench.games.supers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert not {"numba", "pandas", "matplotlib", "ipywidgets"} & set(loaded)


# House rules

BONUS = 1
LUCK = wb.Dice("d3")
SHARP = ["knife", "sword"]


def helper(amount, times=1):
    return math.floor(amount * 1.5) * times


def test_a_house_rule_reaches_everything_and_leaves_the_stock_game_alone(monkeypatch):
    def damage(rules, attacker, weapon):
        return matrix.damage(rules, attacker, weapon) + helper(BONUS) + (weapon.name in SHARP)

    def roll_ap(rules, table, fighter):
        others = [each for each in table.fighters if each is not fighter]
        fighter.ap = 2 + table.roll(fighter, "AP", LUCK) + all(each.stun == 0 for each in others)

    class Greedy(matrix.Steady):
        def weapon(self, rules, me, target):
            return "fists" if matrix.damage(rules, me, me.weapon) > 4 else super().weapon(rules, me, target)

    rules = matrix.Rules().with_rule(damage).with_rule(roll_ap).with_tactic(Greedy)
    sides = ANN.replace(tactic="greedy", weapon="club"), BEN
    assert set(wb.odds(rules, ANN, BEN).damage) == {0, 5}
    assert set(wb.odds(matrix.Rules(), ANN, BEN).damage) == {0, 4}
    fast, plain = (wb.simulate(rules, *sides, fights=300, engine=engine) for engine in ("compiled", "interpreted"))
    assert (fast.compiled, fast.note) == (True, "")
    assert fast.table.equals(plain.table)

    fight = wb.Fight(rules, *sides, seed=1, log="playtest-logs").finish()
    assert state(wb.Fight.resume(fight.path, rules=rules)) == state(fight)
    with pytest.raises(ValueError, match="needs the Python house rules damage"):
        wb.Fight.resume(fight.path)

    monkeypatch.setitem(globals(), "BONUS", 4)
    changed = wb.simulate(rules, *sides, fights=300, engine="compiled")
    assert changed.compiled
    assert changed.mean_rounds < fast.mean_rounds
    with pytest.raises(ValueError, match="needs the Python house rules damage"):
        wb.Fight.resume(fight.path, rules=rules)
    ending = state(fight)
    fight.undo(fight.steps)
    assert state(fight.finish()) == ending


def with_a_library(rules, attacker, weapon):
    return statistics.mode([attacker.physique, attacker.stun])


def with_deep_recursion(rules, attacker, weapon, depth=60):
    return with_deep_recursion(rules, attacker, weapon, depth - 1) if depth else 4


def with_huge_numbers(rules, attacker, weapon):
    return attacker.physique * 4611686018427387905 % 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "says"),
    [
        (with_a_library, "with_a_library, line"),
        (with_deep_recursion, "calls itself"),
        (with_huge_numbers, "with_huge_numbers, line"),
    ],
)
def test_what_cannot_be_compiled_runs_interpreted_with_one_sentence(rule, says):
    rules = matrix.Rules().with_rule(rule, replaces="damage")
    with pytest.warns(UserWarning, match=says):
        result = wb.simulate(rules, ANN, BEN, fights=100, engine="compiled")
    assert (result.compiled, says in result.note, len(result.note) < 400) == (False, True, True)
    assert result.table.equals(wb.simulate(rules, ANN, BEN, fights=100, engine="interpreted").table)


def divides_by_nought(rules, attacker, weapon):
    return 1 // attacker.armor


def never_ends(rules, attacker, weapon):
    while True:
        try:
            attacker.ap += 0
        except Exception:
            continue


def quits(rules, attacker, weapon):
    sys.exit(3)


@pytest.mark.parametrize(
    ("rule", "says"), [(divides_by_nought, "ZeroDivisionError"), (never_ends, "endless loop"), (quits, "SystemExit")]
)
def test_a_mistake_names_its_line_and_leaves_the_fight_as_it_was(monkeypatch, rule, says):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.5)
    rules = matrix.Rules().with_rule(rule, replaces="damage")
    fight = wb.Fight(rules, ANN, BEN, seed=1)
    for attempt in (fight.finish, lambda: wb.odds(rules, ANN, BEN), lambda: wb.simulate(rules, ANN, BEN)):
        with pytest.raises(wb.RuleError, match=rf"{rule.__name__}, line \d+ of test_simulation.py.*{says}"):
            attempt()
    assert state(fight) == state(brawl())


@pytest.mark.slow
def test_rare_mistakes_in_compiled_code_name_their_line(monkeypatch):
    def recovery(rules, fighter):
        if fighter.armor == 1 and fighter.stun == 9:
            return fighter.weapons[7].damage
        while fighter.armor == 2 and fighter.stun == 8:
            pass
        if fighter.armor == 3:
            nobody = fighter
        return nobody.physique if fighter.wounds and fighter.stun == 6 else 0

    monkeypatch.setattr(watchdog, "PATIENCE", 1)
    monkeypatch.setattr("workbench.simulation.runner.LATER_CHECK", (1, 1))
    rules = matrix.Rules().with_rule(recovery)
    assert wb.simulate(rules, ANN, BEN, fights=10, engine="compiled").compiled
    knifer = matrix.roster["Hacker"].replace(weapon="knife")
    cases = [
        (ANN, 1, "IndexError"),
        (ANN, 2, "endless loop"),
        ([ANN.replace(physique=6), knifer], 0, "UnboundLocalError"),
    ]
    for enemy, armor, says in cases:
        with pytest.raises(wb.RuleError, match=rf"recovery, line \d+ .*{says}"):
            wb.simulate(rules, enemy, BEN.replace(armor=armor), fights=20_000)


def test_a_rule_that_cannot_be_repeated_is_noticed():
    generator = random.Random(1)

    def initiative(rules, fighter):
        return generator.random()

    fight = wb.Fight(matrix.Rules().with_rule(initiative), ANN, BEN, seed=1)
    with pytest.raises(wb.RuleError, match="not on `random`"):
        while fight.question:
            fight.auto()


def test_a_misnamed_house_rule():
    def damgae(rules, attacker, weapon):
        return 1

    with pytest.raises(ValueError, match="Did you mean 'damage'"):
        matrix.Rules().with_rule(damgae)
    with pytest.raises(ValueError, match=r"must take \(rules, fighter\)"):
        matrix.Rules().with_rule(damgae, replaces="penalty")
