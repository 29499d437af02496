"""Each fighter's figures and the designer's measures, against games solved by hand and against logs."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.solvable import ANN, BOB, MEDIC, RULES, attack, healed, patch_up
from workbench.analysis.simulated.tallies import play_paired
from workbench.core.lineup import Lineup
from workbench.games import matrix, supers
from workbench.simulation.compiler.figure_columns import FigureLayout
from workbench.simulation.figures.measures import MOST_VALUES, Histogram

FIGHTS = 20_000
FROZEN = Path(__file__).parents[1] / "frozen" / "logs" / "matrix-1.csv"


def swings(rules, table):
    return table.told("swing", who=table.fighters[0])


def hurt_bob(rules, table):
    return table.told("damage", "taken", target=table.fighters[1])


def quick_win(rules, table):
    return table.round == 1 if table.is_standing(table.fighters[0]) else None


def near(found, exact):
    return abs(found - exact) <= 1.8 * max(found.high - found, found - found.low) + 1e-12


def simulated(*sides, engine="compiled", fights=FIGHTS, **more):
    result = wb.simulate(RULES, *sides, fights=fights, engine=engine, measures=[swings, hurt_bob, quick_win], **more)
    assert result.compiled == (engine == "compiled"), result.note
    return result


def test_a_duel_of_coin_tosses_has_the_figures_worked_out_by_hand():
    # Ann goes first, and half of all swings fell the other: she wins 2/3, in a fight of 4/3 rounds.
    result, third = simulated(ANN, BOB), Fraction(1, 3)
    exact = {
        **{
            "Ann.out": third,
            "Ann.down": third,
            "Ann.turns": 4 * third,
            "Ann.rounds": 4 * third,
            "Ann.health": 2 * third,
        },
        **{"Bob.out": 2 * third, "Bob.turns": 2 * third, "Bob.rounds": 4 * third, "Bob.told swing": 2 * third},
        **{"Ann.dealt": 2 * third, "Ann.taken": third, "Bob.taken": 2 * third, "Ann.style: high": 4 * third},
        **{"Ann.style: low": 0, "Ann.luck": 3, "Bob.mood is sore": 2 * third, "Ann.left": 0},
        **{"swings": 4 * third, "hurt_bob": 2 * third, "quick_win": Fraction(3, 4)},
    }
    assert {name: result.measures[name] for name in exact if not near(result.measures[name], exact[name])} == {}
    assert result.measures["quick_win"].n == round(result.wins[0] * FIGHTS)
    assert result.measures["quick_win"].unit == "share"
    assert result.fighters.set_index("fighter").dealt.Ann == result.wins[0]
    shares = result.measures["swings"].distribution.table.set_index("value").share
    assert np.allclose(shares[[1, 2, 3]], [3 / 4, 3 / 16, 3 / 64], atol=0.01)
    assert result.figures.figure().axes and result.measures["swings"].distribution.figure().axes


def test_going_down_is_seen_even_if_an_ally_helps_them_up_in_the_same_round():
    party = simulated(BOB.replace(health=3), [ANN, MEDIC]).fighters.set_index("fighter")
    assert party.down.Ann > 0.5 > party.out.Ann
    assert party.times_down.Ann > party.down.Ann


@pytest.mark.slow
@pytest.mark.parametrize("adventure", [False, True])
def test_the_engine_and_the_threads_make_no_difference(adventure):
    sides = [wb.Adventure([ANN, MEDIC], BOB, patch_up, [BOB, BOB])] if adventure else [[ANN, MEDIC], [BOB, BOB]]
    plain = simulated(*sides, engine="interpreted", fights=1_500)
    for threads in (1, 3):
        fast = simulated(*sides, fights=1_500, threads=threads)
        pd.testing.assert_frame_equal(fast.figures.table, plain.figures.table, check_exact=True)
        pd.testing.assert_frame_equal(fast.table, plain.table, check_exact=True)
    assert "Wolf" in " ".join(plain.fighters.fighter)
    assert ("means over the fights" in plain.figures.note) == adventure


def test_compiled_figures_that_differ_are_caught(monkeypatch):
    def twice(rules, table):
        return 2

    agrees = FigureLayout.agrees
    monkeypatch.setattr(FigureLayout, "agrees", lambda page, figures, heard: agrees(page, figures * 2, heard))
    result = wb.simulate(RULES, ANN, BOB, fights=200, engine="compiled", measures=[twice])
    assert not result.compiled and "the figures" in result.note and result.measures["twice"] == 2


@pytest.mark.parametrize(
    ("rules", "sides"),
    [
        (RULES, [[ANN, MEDIC], [BOB, BOB]]),
        (matrix.Rules(), [[matrix.roster["Adept"], matrix.roster["Rebel"]], [matrix.roster["Guard"]] * 3]),
        (supers.Rules(), [[supers.roster["Brick"], supers.roster["Flavour mage"]], [supers.roster["Gadgeteer"]]]),
    ],
)
def test_the_logs_of_the_same_fights_give_the_same_figures(rules, sides):
    result = wb.simulate(rules, *sides, fights=25, engine="interpreted")
    logged = wb.analyse(result.logs()).figures()
    tables = [
        each.table.set_index(["fighter", "figure"])[["side", "value", "low", "high", "fights"]].sort_index()
        for each in (result.figures, logged)
    ]
    pd.testing.assert_frame_equal(*tables)
    assert len(tables[0]) > 40 and logged.figure().axes


def test_logs_on_disk_and_released_logs_give_figures(home):
    fight = wb.Fight(RULES, ANN, BOB, seed=1, log="playtest-logs").finish()
    found = wb.analyse(fight.path).figures().fighters
    assert list(found.out) == [each.health <= 0 for each in fight.fighters] and found.turns[0] == fight.round
    released = wb.analyse(FROZEN).figures()
    assert "Older logs" in released.note and released.fighters.out.max() == 1


def test_units_are_kept_apart_and_damage_with_no_target_is_nobodys():
    rebel, adept, guard = (matrix.roster[name] for name in ("Rebel", "Adept", "Guard"))
    result = wb.simulate(matrix.Rules(), [rebel, adept], guard, fights=60, engine="interpreted")
    assert result.fighters.dealt.isna().all() and "Stun and Wounds" in result.figures.note
    assert result.fighters.dealt_wounds.sum() == pytest.approx(result.fighters.taken_wounds.sum())
    assert result.measures["Adept.dealt stun"] == result.fighters.dealt_stun[1] > 0
    with pytest.raises(wb.BadInput, match="kept apart"):
        result.measures["Adept.dealt"]
    loose = wb.simulate(RULES.replace(names_target=False), ANN, BOB, fights=300, engine="interpreted")
    assert loose.fighters.unattributed[0] == loose.wins[0] and loose.fighters.taken.isna().all()
    assert "unattributed" in loose.figures.note


def test_measures_are_paired_fight_by_fight():
    names = [swings, "Ann.down", "Bob.health", "Ann.luck"]
    lineups = [Lineup(RULES.replace(needs=needs), [ANN, BOB], measures=names) for needs in (4, 4, 1)]
    _, same, sure = play_paired([lineups], 2_000, 1)[0]
    assert 0 < same.change_in("swings").high == -same.change_in("Bob.health").low < 0.002
    assert near(sure.change_in("swings"), -1 / 3) and near(sure.change_in("Ann.down"), -1 / 3)
    assert sure.change_in("Ann.luck") == 0 and sure.spreads["Ann.luck"].values == {3: 2_000}
    unpaired = same.change_in("Ann.taken")
    assert unpaired == 0 and unpaired.low < 0 < unpaired.high


def test_a_measure_follows_house_rules_and_leaves_the_version_alone():
    def mends(rules, table):
        return healed(rules)

    def more(rules):
        return 5

    house = RULES.with_rule(more, "healed")
    result = wb.simulate(house, ANN, BOB, fights=5, measures={"mending": mends})
    assert result.measures == {"mending": 5} and result.fight(0).rules.version == house.version


def test_bad_measures_are_refused_and_a_misspelt_event_is_pointed_out():
    def words(rules, table):
        return "many"

    def typo(rules, table):
        return table.told("swign")

    def lucky(rules, table):
        return np.random.random()

    for measures, cause in [
        ([words], "must give a number"),
        ([lambda table: 1], r"must take \(rules, table\)"),
        ([3], "is neither"),
        (["Anne.out"], "Ann"),
        (["Ann.helth"], "health"),
        (["health"], "Ann.out"),
        ({"wins": typo}, "another name"),
        ([lucky], "random"),
    ]:
        with pytest.raises((wb.BadInput, wb.RuleError), match=cause):
            wb.simulate(RULES, ANN, BOB, fights=5, measures=measures)
    assert "“swign”" in wb.simulate(RULES, ANN, BOB, fights=5, measures=typo).note


def test_a_distribution_stays_small_whatever_the_order():
    numbers, spreads = np.random.default_rng(1).normal(size=20_000), (Histogram(), Histogram())
    spreads[0].add(numbers)
    for some in np.split(numbers[::-1], 40):
        spreads[1].add(some)
    assert spreads[0].values == spreads[1].values and MOST_VALUES / 3 < len(spreads[0].values) <= MOST_VALUES
    assert spreads[0].values.total() == 20_000


def test_an_adventure_has_the_odds_worked_out_by_hand():
    # Each duel is won 2/3 of the time, and the winner is unhurt.
    result = simulated(wb.Adventure(ANN, BOB, patch_up, BOB, BOB))
    assert near(result.wins[0], 8 / 27) and near(result.measures["swings"], 4 / 3 * (1 + 2 / 3 + 4 / 9))
    assert np.allclose(result.scenes.table.ends_here, [1 / 3, 0, 2 / 9, 4 / 27], atol=0.01)
    assert list(result.scenes.left.luck) == [3] * 4 and list(result.scenes.left.rested) == [0, 1, 1, 1]
    assert list(result.fighters.fighter) == ["Ann", "Bob (scene 1)", "Bob (scene 2)", "Bob (scene 3)"]
    assert "“Part 1: Bob”" in result.sentence and result.figure().axes


@pytest.mark.slow
def test_a_simulated_adventure_is_the_one_that_the_stepper_plays():
    day = wb.Adventure([ANN, MEDIC], [BOB, BOB], patch_up, BOB.replace(health=2), patch_up)
    result = simulated(day, fights=40)
    journeys = [result.fight(number) for number in range(40)]
    assert np.mean([each.result == "won" for each in journeys]) == result.wins[0] > 0
    for name in ("health", "rested"):
        ends = [[getattr(fighter, name) for fighter in each.fight.fighters[:2]] for each in journeys]
        assert np.allclose(np.mean(ends, axis=0), result.fighters[name][:2])
    assert result.logs(range(40)).fights.rounds.sum() == round(result.mean_rounds * 40)
    with pytest.raises(wb.BadInput, match="Journey"):
        wb.Fight(RULES, day)
    with pytest.raises(wb.BadInput, match="goes alone"):
        wb.simulate(RULES, day, BOB)


def test_a_rest_can_fell_the_party():
    def bad_water(rules, table):
        for fighter in table.present():
            fighter.health -= table.roll(fighter, "water", "d2") - 1

    day = wb.Adventure(ANN, BOB, bad_water)
    result = wb.simulate(RULES, day, fights=4_000, engine="compiled")
    assert near(result.wins[0], 1 / 3) and near(result.measures["Ann.down"], 2 / 3)
    assert near(result.measures["Ann.rounds"], 4 / 3)
    assert sum(result.fight(number).result == "won" for number in range(12)) == round(
        12 * wb.simulate(RULES, day, fights=12).wins[0]
    )


def test_a_summon_who_never_came_has_no_figures_and_two_dials_may_not_set_one_thing():
    assert np.isnan(wb.simulate(RULES, ANN, BOB, fights=5).measures["Wolf.out"])
    with pytest.raises(wb.BadInput, match="also set by"):
        wb.sweep(RULES, ANN, BOB, vary={"Ann.health": [1, 2], "party.health": [3]}, fights=5)


def test_odds_leave_out_a_riposte():
    def attack(rules, table, me, target):
        hit = table.roll(me, "attack", "d6") >= 4
        table.tell_attack(me, target, hit)
        if not hit:
            table.tell_attack(target, me, True)
        table.tell_damage(me if hit else target, target if hit else me, 4, {}, 1 if hit else 4)

    odds = wb.odds(RULES.with_rule(attack), ANN, BOB)
    assert (odds.hit, odds.mean_damage) == (Fraction(1, 2), Fraction(1, 2)) and "left out" in odds.note


def test_each_sides_summons_are_kept_apart():
    def play_round(rules, table):
        for me in table.turns():
            if me.is_medic and table.round == 1 and table.roll(me, "call", "d2") == 1:
                table.bring_in("Wolf", me.side)
            else:
                attack(rules, table, me, table.enemies(me)[-1])

    result = wb.simulate(RULES.with_rule(play_round), MEDIC.replace(health=5), MEDIC, fights=60, engine="compiled")
    logged = wb.analyse(result.logs()).figures().fighters
    assert result.compiled and {"Wolf (side 1)", "Wolf (side 2)"} < {*result.fighters.fighter}
    assert sorted(zip(logged.side, logged.out, logged.fights, strict=True)) == sorted(
        zip(result.fighters.side, result.fighters.out, result.fighters.fights, strict=True)
    )


def test_an_adventure_says_when_scenes_never_finish_and_a_point_goes_by_what_was_passed():
    assert (
        "never finishes" in wb.simulate(RULES.replace(needs=7, max_rounds=2), wb.Adventure(ANN, BOB), fights=5).sentence
    )
    rivals = wb.compare(RULES, ANN, BOB, vary={"party": [[ANN], [ANN, MEDIC]]}, fights=5)
    assert [len(rivals.fight(0, at=at).view.sides[0]) for at in ([ANN], {"party": [ANN, MEDIC]})] == [1, 2]
    with pytest.raises(wb.BadInput, match="no distribution"):
        _ = rivals.simulations[0].measures["Ann.out"].distribution
