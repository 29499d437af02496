"""Simulated results: intervals that hold together, ties, and changes that a matchup cannot show."""

import math
import warnings
from fractions import Fraction

import numpy as np
import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, GEORGE
from workbench.analysis.display import charts, fonts
from workbench.analysis.simulated import tallies
from workbench.games import matrix, supers
from workbench.simulation.runner import Batch

RULES, SUPERS = matrix.Rules(), supers.Rules()
MAGE = supers.roster["Research mage"]


@pytest.fixture
def coin_tosses(monkeypatch):
    """Every fight is a fresh toss of a fair coin, lasting 1 to 5 rounds, so that each true figure is known."""
    generator = np.random.default_rng(1)

    def batches(runner, first, count):
        yield Batch(first, generator.integers(0, 2, count), generator.integers(1, 6, count))

    monkeypatch.setattr(tallies.Runner, "batches", batches)


def covers(table, truth, low="low", high="high"):
    return bool(((table[low] <= truth) & (truth <= table[high]) | table[low].isna()).all())


SIX = [ANN.replace(name=name) for name in "abcdef"]
MANY = {"max_rounds": range(10, 25)}
ALL_COVERED = {
    "round_robin": lambda: covers(wb.round_robin(RULES, SIX, fights=400).table, 0.5),
    "sweep": lambda: covers(wb.sweep(RULES, ANN, BEN, vary=MANY, fights=400).table, 0.5),
    "sweep of rounds": lambda: covers(wb.sweep(RULES, ANN, BEN, vary=MANY, measure="rounds", fights=400).table, 3),
    "rank_rulings": lambda: covers(wb.rank_rulings(RULES, [ANN, BEN], fights=400).table, 0),
    "point_values": lambda: covers(wb.point_values(RULES, ANN, fights=400).table, 0),
    "compare": lambda: not wb.compare(*[RULES] * 8, ANN, BEN, fights=400).detectable,
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ALL_COVERED)
def test_a_results_intervals_hold_together(coin_tosses, name):
    # Fifteen separate 95% intervals would all hold in about 14 of 30.
    assert sum(ALL_COVERED[name]() for _ in range(30)) >= 26


def test_equals_are_not_ranked(coin_tosses):
    assert wb.round_robin(RULES, SIX, fights=400).sentence.startswith("No entrant does detectably better")


def test_ties_are_called_ties():
    agent = matrix.roster["Agent"]
    entrants = [agent, agent.replace(name="Twin"), matrix.roster["Bystander"]]
    assert wb.round_robin(RULES, entrants, against=[ANN], fights=60).sentence.startswith("Agent and Twin do best, too")
    even = next(
        each for seed in range(50) if (each := wb.simulate(RULES, ANN, BEN, fights=2, seed=seed)).wins[0] == 0.5
    )
    assert even.sentence.startswith("Ann and Ben each win 50.0%")
    tough = ANN.replace(armor=30)
    assert wb.simulate(RULES.replace(max_rounds=1), tough, tough, fights=5).sentence.startswith("Nobody wins any of 5")
    swept = wb.sweep(RULES, ANN, BEN, vary={"armor": [0, 29, 30]}, fights=20)
    assert "with armor at 29 (and in 1 other case)" in swept.sentence


def test_a_sheet_that_a_version_forbids_is_named_with_the_reason():
    strict = SUPERS.replace(spell_limit=0)
    expected = "Research mage is illegal under “spell limit 0”, and fights anyway: Magic allows 0 entries"
    assert expected in wb.compare(SUPERS, strict, MAGE, BOB, fights=3).note
    assert expected in wb.compare(strict, SUPERS, MAGE, BOB, fights=3).note
    assert "illegal" not in wb.compare(SUPERS, strict, BOB, GEORGE, fights=3).note
    swept = wb.sweep(SUPERS, MAGE, BOB, vary={"magic": ["both", "flavour"]}, fights=3)
    assert (
        "Research mage is illegal with magic set to ‘flavour’, and fights anyway: Under these rules magic" in swept.note
    )


def test_rank_rulings_names_a_sheet_that_a_rival_reading_forbids(coin_tosses):
    assert "with spell limit 2" in wb.rank_rulings(SUPERS, [MAGE.replace(magic=3), BOB], fights=3).note


@pytest.mark.parametrize(
    ("table", "row", "edit", "expected"),
    [
        ("weapons", "sword", {"dice": "9d10"}, "Nobody in this matchup uses sword (weapons)"),
        ("powers", SUPERS.powers[0].name, {"cost": 1}, "Nobody in this matchup uses"),
        ("weapons", "knife", {"dice": "9d10"}, ""),
        ("weapons", "fists", {"dice": "9d10"}, ""),
        ("criticals", SUPERS.criticals[0].name, {"standing": "stated"}, "Editing"),
    ],
)
def test_an_edited_row_that_nobody_uses(table, row, edit, expected):
    rows = [each.replace(**edit) if each.name == row else each for each in getattr(SUPERS, table)]
    note = wb.compare(SUPERS, SUPERS.replace(**{table: rows}), BOB, GEORGE, fights=10).note
    assert note.startswith(expected) if expected else not note


def odds_of(attack):
    return wb.odds(SUPERS.with_rule(attack, replaces="attack"), BOB, GEORGE)


def test_an_attack_with_no_roll_to_hit_does_not_miss():
    def attack(rules, table, attacker, target):
        table.tell("damage", attacker, "", taken=table.roll(attacker, "damage", rules.dice))

    result = odds_of(attack)
    assert (result.hit, result.mean_damage) == (1, Fraction(11, 2))
    assert result.sentence == "Bob lands an attack on George every time, for 5.50 damage an attack on average."


def test_an_attack_that_tells_no_damage_is_not_said_to_do_none():
    def attack(rules, table, attacker, target):
        hit = table.roll(attacker, "attack", rules.dice) > 5
        table.tell("attack", attacker, "", hit=hit)
        target.health -= 4 * hit

    def silent(rules, table, attacker, target):
        target.health -= 4

    def wordy(rules, table, attacker, target):
        table.tell("attack", attacker, "", hit="no")
        table.tell("damage", attacker, "", taken="some")

    result = odds_of(attack)
    assert (result.sentence, math.isnan(result.mean_damage)) == (
        "Bob hits George exactly 1/2 of the time, or 50.0%.",
        True,
    )
    assert "tells no damage" in result.note
    for result in map(odds_of, (silent, wordy)):
        assert math.isnan(result.hit)
        assert result.sentence == "Bob's attack on George tells no hit and no damage that can be counted."
    assert "Its “hit” is 'no'" in result.note


def a_font_with(letter, path):
    from fontTools.fontBuilder import FontBuilder
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    font, names = FontBuilder(1000), [".notdef", "letter"]
    font.setupGlyphOrder(names)
    font.setupCharacterMap({ord(letter): "letter"})
    font.setupGlyf({name: TTGlyphPen(None).glyph() for name in names})
    font.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "One Letter", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def test_a_chart_uses_any_font_with_a_names_letters_or_says_that_there_is_none(home, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", lambda: [a_font_with("侍", home / "one.ttf")])
    fonts._fonts_for.cache_clear()
    drawn, boxed = (wb.simulate(RULES, ANN.replace(name=name), BEN, fights=2).figure() for name in ("侍", "忍"))
    fonts._fonts_for.cache_clear()
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        drawn.savefig(home / "chart.png", dpi=charts.DPI)
    assert (drawn.get_supxlabel(), boxed.get_supxlabel()) == ("", fonts.NO_FONT)
