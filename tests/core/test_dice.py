import itertools
import pickle
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from workbench.core.dice import distribution
from workbench.core.dice.distribution import total_at
from workbench.core.dice.faces import faces_for, read_throw
from workbench.core.dice.stream import DRAWS

D6 = range(1, 7)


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
        ("d8+-2", [range(1, 9)], lambda die: die - 2),
        ("d8--2", [range(1, 9)], lambda die: die + 2),
        ("d8x8", [range(1, 9)], lambda die: die * 8),
        ("1d6kh1", [D6], lambda die: die),
        ("4d6dl1", [D6] * 4, lambda *dice: sum(dice) - min(dice)),
        ("3d6 drop highest", [D6] * 3, lambda *dice: sum(dice) - max(dice)),
        ("2d6r1", [range(2, 7)] * 2, lambda a, b: a + b),
        ("3d6kh1r<3", [range(3, 7)] * 3, max),
        ("2d6ro<3", [D6] * 4, lambda a, b, c, d: (b if a < 3 else a) + (d if c < 3 else c)),
        ("MAX(d8, d6) - 1", [range(1, 9), D6], lambda a, b: max(a, b) - 1),
        ("min(d6,d6+1,4)", [D6] * 2, lambda a, b: min(a, b + 1, 4)),
        ("max(1,d4-2)", [range(1, 5)], lambda die: max(1, die - 2)),
        ("3d6>4", [D6] * 3, lambda *dice: sum(die > 4 for die in dice)),
        ("3d6≤2", [D6] * 3, lambda *dice: sum(die <= 2 for die in dice)),
        ("3d6<2", [D6] * 3, lambda *dice: dice.count(1)),
        ("3d6==6", [D6] * 3, lambda *dice: dice.count(6)),
        ("3d6<>6", [D6] * 3, lambda *dice: 3 - dice.count(6)),
        ("2dF=-1", [range(-1, 2)] * 2, lambda *dice: dice.count(-1)),
        ("d66", [D6] * 2, lambda tens, units: 10 * tens + units),
        ("d066", [range(1, 67)], lambda die: die),
        ("d6!2>=5", [D6] * 3, lambda a, b, c: (a >= 5) + (a == 6) * ((b >= 5) + (b == 6) * (c >= 5))),
        ("d6!1>=8", [D6] * 2, lambda a, b: int(a == 6 and a + b >= 8)),
        ("old(d6!1>=5)", [D6] * 2, lambda a, b: int(a >= 5)),
        ("old(2d6>=8)", [D6] * 2, lambda a, b: 0),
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
        ("2d6>=8", r'no die meets it. If you mean the total.*odds\("2d6"\).at_least\(8\)'),
        ("2d6>8", r"at_least\(9\)"),
        ("3d6>=1", "every die meets it"),
        ("3d6r1>=2", "every die meets it"),
        ("d6!>=25", "no die meets it"),
        ("d20+5>=15", r"If you mean the total, roll d20\+5"),
        ("3d6k3", "Did you mean 3d6, or 4d6kh3"),
        ("3d6dl0", "drops 0 of 3"),
        ("3d6dl3", "drops 3 of 3"),
        ("d6r7", "rerolls no face"),
        ("d6r<7", "rerolls every face"),
        ("d6r6!", "never explodes"),
        ("d6!0", "never explodes"),
        ("d6r1r2", "one reroll"),
        ("4d6kh3dl1", "one keep or drop"),
        ("3d6!=6", "could mean two things"),
        ("max(2d6)", "Did you mean 2d6kh1"),
        ("1+min(d6,10)", r"10 never changes .* max\(d6,10\)"),
        ("max d6", "needs brackets"),
        ("8d100k7", "keeps have more than 600 faces"),
        ("(" * 61 + "1" + ")" * 61, "60 brackets"),
        ("1+" * 900 + "1", "150 steps"),
        ("1" * 2_001, "2,000 characters"),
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
        ("d%", "70 3", 73, "[73]"),
        ("d%", "00 3", 3, "[3]"),
        ("d%", "10 0", 10, "[10]"),
        ("d100", "00 0", 100, "[100]"),
        ("d100+5", [7, 3], 78, "[73]"),
        ("2d%", "70 3", 73, "[70 3]"),
        ("2d%kl1", "70 3 20 9", 29, "[73 29]"),
        ("d%+d6", "70 3 4", 77, "[73 4]"),
        ("d%ro<10", "[5 3]", 3, "[5 3]"),
        ("d66", "3 5", 35, "[35]"),
        ("d66", 35, 35, ""),
        ("2d6r1", "1 1 4 5", 9, "[1 1 4 5]"),
        ("2d6ro<3", "2 1 5", 6, "[2 1 5]"),
        ("3d6!>=5", "6 6 5 2 5", 4, "[6 6 5 2 5]"),
        ("max(d8!,d6!)", "7 6 2", 8, "[7 6 2]"),
    ],
)
def test_typed_dice(dice, typed, total, faces):
    assert read_throw(wb.Dice(dice), typed)[:2] == (total, faces)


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
        ("d%", "3 70", "tens and then the units"),
        ("d%", "73 3", "tens and then the units"),
        ("d%", "70 3 1", "too many"),
        ("d%ro<10", "5 3", r"could be \[5 3\] or \[53\]"),
        ("d66", "3 7", "digits from 1 to 6"),
        ("d66", 17, "cannot come to 17"),
        ("2d6ro1", "1 5", "too few.*followed by its reroll"),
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


def test_the_longest_pool_reads_back():
    pool = wb.Dice("(d6+1)/2").times(100)
    assert wb.Dice(str(pool)) == pool


def test_the_deepest_nesting_is_put_in_words():
    assert wb.Dice("max(" * 60 + "d2" + ",d2)" * 60).words.count("the higher of") == 60


def test_a_large_pool_that_keeps_some():
    ways = wb.Dice("8d100k4").ways
    assert (sum(ways.values()), ways[4], ways[5]) == (100**8, 1, 8)


def test_inline_dice_are_read_and_solved_once(monkeypatch):
    first = wb.Dice("d17 + 3")
    assert first.mean == 12
    for step in ("parse", "add_up", "accumulate"):
        monkeypatch.setattr(distribution, step, None)
    again = wb.Dice("d17 + 3")
    assert (again.outcomes is first.outcomes, total_at(again, 0)) == (True, 4)
    assert pickle.loads(pickle.dumps(again)) == first


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("d6!5", "One 6-sided die, exploding on 6 at most 5 times: 1 to 36, mean 4.2."),
        ("d8x8", "One 8-sided die times 8: 8 to 64, mean 36."),
        ("4d6dl1+1", "Four 6-sided dice, keeping the highest 3, plus 1: 4 to 19, mean 13.24."),
        ("2d6ro<3", "Two 6-sided dice, rerolling under 3 once: 2 to 12, mean 8.33."),
        ("max(1,d4-1)", "The higher of 1 and (one 4-sided die minus 1): 1 to 3, mean 1.75."),
        ("3", "Always 3."),
    ],
)
def test_dice_in_words(text, description):
    assert wb.Dice(text).description == description


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [("d6>=5", "1", 0), ("d6>=5", "5", 1), ("d10>=8", "0", 1), ("d6>=5", "=1", 1), ("d6>=5", 1, 1), ("d6>=5", 6, 1)],
)
def test_one_counted_die_is_typed_as_it_shows(dice, typed, total):
    assert read_throw(wb.Dice(dice), typed).total == total
