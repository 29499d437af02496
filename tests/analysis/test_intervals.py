"""How often the 95% intervals hold the true value, by exact sums over every sample or by seeded draws."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np
import pytest
from scipy.stats import binom, multinomial, poisson

import workbench as wb
from tests.tiny import tiny
from workbench.analysis import estimates

ENOUGH = 0.93  # counts are discrete, so coverage wavers around 95%
paired_difference = cache(estimates.paired_difference)


def holds(found, truth):
    return found.low <= truth <= found.high


@pytest.mark.parametrize("n", [20, 1_000, 100_000])
def test_a_paired_difference_holds_when_few_fights_differ(n):
    counts = [(gained, lost) for gained in range(min(n, 30) + 1) for lost in range(min(n - gained, 15) + 1)]
    for gains, losses in product(np.arange(0.25, 10, 0.25), (0, 0.5, 2)):
        chances = multinomial.pmf(
            [(*each, n - sum(each)) for each in counts], n, np.array([gains, losses, n - gains - losses]) / n
        )
        assert chances @ [holds(paired_difference(*each, n), (gains - losses) / n) for each in counts] > ENOUGH


def test_a_paired_difference_agrees_with_mcnemars_test_and_stays_in_range():
    for gained, lost in product(range(11), repeat=2):
        found = paired_difference(gained, lost, 20)
        assert found.is_detectable == ((gained - lost) ** 2 > 1.96**2 * (gained + lost))
        assert -1 <= found.low <= found <= found.high <= 1


@pytest.mark.parametrize("size", [1, 7])
def test_a_mean_change_holds_when_few_fights_differ(size):
    n, counts = 5_000, np.arange(1, 60)
    found = [estimates.mean_change(size * each, size**2 * each, size, n) for each in counts]
    for expected in np.arange(3, 25, 0.5):  # below 3, too often no fight differs to show the size
        assert binom.pmf(counts, n, expected / n) @ [holds(each, size * expected / n) for each in found] > 0.92


@pytest.mark.parametrize("n", [3, 5, 8])
@pytest.mark.parametrize(
    ("chances", "limits"),
    [
        ({3: 0.8, 4: 0.2}, ()),
        ({2: 0.1, 3: 0.7, 4: 0.15, 6: 0.05}, ()),
        ({0: 0.85, 1: 0.1, 2: 0.05}, ()),
        ({3: 0.1, 4: 0.3, 5: 0.6}, (1, 5)),
    ],
    ids=["nearly constant", "rounds", "corrections", "ratings"],
)
def test_a_mean_of_a_few_logged_fights_holds(chances, limits, n):
    truth, covered = sum(value * chance for value, chance in chances.items()), 0
    for sample in combinations_with_replacement(chances, n):
        chance = multinomial.pmf([Counter(sample)[value] for value in chances], n, list(chances.values()))
        covered += chance * holds(estimates.mean_of(sample, *limits), truth)
    assert covered > ENOUGH


def test_equal_fights_leave_room_for_others():
    for found in (
        estimates.mean_of([4, 4, 4]),
        estimates.mean_of([0.1] * 3),
        estimates.per_chance([6, 3, 9], [2, 1, 3]),
    ):
        assert 0 <= found.low < 0.5 * found
        assert found.high > 1.5 * found
    top_marks = estimates.mean_of([5, 5, 5], 1, 5)
    assert 1 < top_marks.low < 3 < top_marks.high == 5
    assert wb.claim("it always takes four rounds", estimates.mean_of([4] * 1_000), at_least=4).verdict == "held"


def test_three_equal_logged_fights_have_an_interval():
    game, hero, orc = tiny(damage="5")
    for seed in range(3):
        wb.Fight(game.Rules(), hero, orc, seed=seed, log="logs").finish()
    (row,) = wb.analyse("logs").lengths().table.itertuples()
    assert 0 < row.low < row.length == 2 < row.high


@pytest.mark.parametrize("expected", [4, 10, 30])  # below that, too often no fight has any to show their size
def test_a_rare_count_holds_and_is_never_negative(expected):
    generator, n, covered = np.random.default_rng(1), 2_000, 0
    for fights in poisson.rvs(expected, size=1_000, random_state=generator):
        counts = generator.integers(1, 4, fights)
        found = estimates.summed(counts.sum(), (counts**2).sum(), n, floor=0)
        assert 0 <= estimates.among(found, 20).low <= found.low
        covered += holds(found, 2 * expected / n)
    assert covered > 920


def test_a_simulated_rare_count_is_never_negative():
    twice = 'if table.roll(me, "luck", "d100") == 1: [table.tell("omen", me, "An omen") for _ in range(2)]'
    game, hero, orc = tiny(after=twice)
    rows = wb.simulate(game.Rules(), hero, orc, fights=60).figures.table
    omens = rows[rows.figure.str.contains("omen")]
    assert len(omens)
    assert ((omens.low > 0) & (omens.low < omens.value)).all()
