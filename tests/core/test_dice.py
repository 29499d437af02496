import itertools
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.core.dice.distribution import total_at
from workbench.core.dice.faces import faces_for, read_throw
from workbench.core.dice.stream import DRAWS


@pytest.mark.parametrize(
    ("text", "sides", "total"),
    [
        ("4dF", [range(-1, 2)] * 4, lambda *dice: sum(dice)),
        ("4df+1", [range(-1, 2)] * 4, lambda *dice: sum(dice) + 1),
        ("1D10", [range(1, 11)], lambda die: die),
        ("d6-d6", [range(1, 7)] * 2, lambda a, b: a - b),
        ("2d6 − 7", [range(1, 7)] * 2, lambda a, b: a + b - 7),
        ("d10/2", [range(1, 11)], lambda die: die // 2),
        ("(d6-4)/2", [range(1, 7)], lambda die: (die - 4) // 2),
        ("-d4+2*d6", [range(1, 5), range(1, 7)], lambda a, b: 2 * b - a),
        ("d%", [range(1, 101)], lambda die: die),
        ("4d6kh3", [range(1, 7)] * 4, lambda *dice: sum(dice) - min(dice)),
        ("2d20 keep lowest", [range(1, 21)] * 2, min),
        ("3d6>=5", [range(1, 7)] * 3, lambda *dice: sum(die >= 5 for die in dice)),
        ("3d6kl2>=5", [range(1, 7)] * 3, lambda *dice: sum(die >= 5 for die in sorted(dice)[:2])),
        ("d4!2", [range(1, 5)] * 3, lambda a, b, c: a + (a == 4) * (b + (b == 4) * c)),
    ],
)
def test_odds_match_brute_force(text, sides, total):
    counts = Counter(total(*faces) for faces in itertools.product(*sides))
    dice = wb.Dice(text)
    assert dice.odds == {each: Fraction(count, counts.total()) for each, count in counts.items()}
    assert wb.Dice(str(dice)) == dice


def test_halving_can_round_up():
    assert list(wb.Dice("d10/2").rounded_up.ways) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2d0", "from 1 to 2,000 sides"),
        ("9999999d6", "at most 100 dice"),
        ("0d6", "at least one die"),
        ("d6/0", "above 0"),
        ("d6*d6", "only be multiplied by a number"),
        ("2d6kh3", "keeps 3 of 2"),
        ("d1!", "always explode"),
        ("d6!99", "at most 10"),
        ("100d100", "2,000 faces"),
        ("d6*9999*9999", "beyond"),
        ("banana", "not dice notation"),
        ("", "missing"),
        ("(d6", "never closed"),
        ("d6 d6", "missing"),
    ],
)
def test_bad_dice_are_refused_with_the_reason(text, reason):
    with pytest.raises(ValueError, match=reason):
        wb.Dice(text)


@pytest.mark.parametrize(
    ("dice", "typed", "total", "faces"),
    [
        ("4dF", "+ - 0 +", 1, "[+ - 0 +]"),
        ("4dF", "-1 0 1 1", 1, "[- 0 + +]"),
        ("4dF", "-000", -1, "[- 0 0 0]"),
        ("4dF", "0000", 0, "[0 0 0 0]"),
        ("4dF", [1, 1, 0, -1], 1, "[+ + 0 -]"),
        ("4dF", 0, 0, ""),
        ("4dF", "−2", -2, ""),
        ("3d10", "4, 7, 0", 21, "[4 7 10]"),
        ("3d10", 13, 13, ""),
        ("d10", "0", 10, "[10]"),
        ("d%", "00", 100, "[100]"),
        ("d10/2", 4, 2, "[4]"),
        ("d10/2", "=4", 4, ""),
        ("2d6!", "6 6 1 2", 15, "[6 6 1 2]"),
        ("d6-d6", "2 5", -3, "[2 5]"),
    ],
)
def test_typed_dice(dice, typed, total, faces):
    assert read_throw(wb.Dice(dice), typed) == (total, faces)


@pytest.mark.parametrize(
    ("dice", "typed", "reason"),
    [
        ("4dF", "", "blank is not 0"),
        ("4dF", None, "blank is not 0"),
        ("4dF", 5, "from -4 to 4"),
        ("4dF", "+ +", "too few"),
        ("4dF", "+ + + + +", "too many"),
        ("4dF", 1.5, "not a roll"),
        ("4dF", True, "not a roll"),
        ("6d10", 0, "from 6 to 60"),
        ("2d6", "7 1", "cannot show 7"),
        ("d10/2", 11, "faces are 1 to 10"),
    ],
)
def test_impossible_dice_are_refused(dice, typed, reason):
    with pytest.raises(ValueError, match=reason):
        read_throw(wb.Dice(dice), typed)


@given(st.sampled_from(["4dF", "3d10", "d10/2", "4d6kh3", "2d6!1-d4"]), st.integers(0, DRAWS - 1))
def test_rolled_faces_add_up_to_the_rolled_total(text, draw):
    dice = wb.Dice(text)
    total = total_at(dice, draw)
    assert read_throw(dice, faces_for(dice, total, draw) or f"={total}").total == total


def test_evenly_spread_draws_give_the_exact_odds():
    dice = wb.Dice("4dF")
    assert Counter(total_at(dice, (2 * at + 1) * DRAWS // 162) for at in range(81)) == dice.ways
