"""Small whole games, written at random, on which every way of playing must agree."""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

import pandas as pd
import pytest

import workbench as wb
from tests.simulation.game_writer import write_game

QUICK_SEEDS = (5, 13, 27)  # which between them have the most awkward pieces
SEEDS = [seed if seed in QUICK_SEEDS else pytest.param(seed, marks=pytest.mark.slow) for seed in range(30)]
STEPPED, SIMULATED = 8, 200  # fights
TRACKED = ["hp", "bonus", "falls", "marks"]


def by_side(figures):
    """Logs keep the sides of two namesakes in a column, where a simulation also puts them in the name."""
    table = figures.table.assign(fighter=figures.table.fighter.str.replace(r" \(side \d\)", "", regex=True))
    return table.set_index(["side", "fighter", "figure"])[["value", "fights"]].sort_index()


def check_engines(rules, sides, should_compile):
    plain, fast = (wb.simulate(rules, *sides, fights=SIMULATED, engine=each) for each in ("interpreted", "compiled"))
    assert fast.compiled == should_compile, fast.note
    assert "played differently" not in fast.note
    pd.testing.assert_frame_equal(fast.table, plain.table, check_exact=True)
    pd.testing.assert_frame_equal(fast.figures.table, plain.figures.table, check_exact=True)
    assert plain.fighters.fighter.is_unique
    fighters = plain.fighters[plain.fighters.fighter != "Scene"]
    assert list(fighters.times_down) == list(fighters.falls)


def check_fights(rules, sides):
    result = wb.simulate(rules, *sides, fights=STEPPED, seed=1, engine="interpreted")
    fights = [wb.Fight(rules, *sides, seed=1, number=number, log="fights").finish() for number in range(STEPPED)]
    assert sum(each.winner == 0 for each in fights) == round(result.wins[0] * STEPPED)
    assert sum(each.round for each in fights) == round(result.mean_rounds * STEPPED)
    assert wb.Fight.resume(fights[0].path).story == fights[0].story
    pd.testing.assert_frame_equal(by_side(wb.analyse("fights").figures()), by_side(result.figures))


def fear(rules, table):
    return table.scene.fear


def check_journeys(rules, adventure):
    journeys = [wb.Journey(rules, adventure, 1, "journeys", number).finish() for number in range(STEPPED)]
    measures = [fear] if journeys[0].fight.scene else []
    result = wb.simulate(rules, adventure, fights=STEPPED, seed=1, engine="interpreted", measures=measures)
    if measures:
        assert sum(each.fight.scene.fear for each in journeys) == round(result.measures["fear"] * STEPPED)
        for before, after in pairwise(journeys[0].fights):
            assert after.view.carried_in["fear"] == before.scene.fear
    assert sum(each.result == "won" for each in journeys) == round(result.wins[0] * STEPPED)
    assert wb.read_logs("journeys").fights.rounds.sum() == round(result.mean_rounds * STEPPED)
    assert wb.Journey.resume(journeys[0].fights[0].path).story == journeys[0].story
    for seat, member in enumerate(adventure.party):
        for name in TRACKED:
            total = sum(getattr(each.fight.fighters[seat], name) for each in journeys)
            assert total == round(result.measures[f"{member.name}.{name}"] * STEPPED), (member.name, name)


def stepped_odds(fight, chance=Fraction(1)):
    """Answers each roll in every way, and gives the chance of each hit point total that the second fighter ends on."""
    question, found = fight.question, Counter()
    if question is None:
        return Counter({fight.fighters[1].hp: chance})
    for answer, share in (question.dice.odds if question.dice else {question.suggested: 1}).items():
        fight.answer(answer)
        found.update(stepped_odds(fight, chance * share))
        fight.undo()
    return found


def check_odds(rules, attacker, target):
    fight = wb.Fight(rules.replace(one_attack=True, max_rounds=1), attacker, target)
    stepped = {target.hp - hp: chance for hp, chance in stepped_odds(fight).items()}
    assert wb.odds(rules, attacker, target).damage == stepped


@pytest.mark.filterwarnings("ignore:These rules run as plain Python")
@pytest.mark.parametrize("seed", SEEDS)
def test_the_stepper_its_logs_both_engines_and_exact_odds_agree(seed):
    game = write_game(seed)
    check_odds(game.rules, game.party[0], game.foes[0])
    check_fights(game.rules, [game.party, game.foes])
    check_journeys(game.rules, game.adventure)
    check_engines(game.rules, [game.adventure], should_compile=game.adventure_compiles)
    if seed not in QUICK_SEEDS:  # a lone fight takes a compile of its own
        check_engines(game.rules, [game.party, game.foes], should_compile=True)
