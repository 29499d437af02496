"""Estimates shares, means and differences from samples, each with a 95% confidence interval."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any, Literal, Self

import numpy as np

Unit = Literal["share", "points", "number"]
RISK = 0.05
SURELY_FIXED = (
    1_000  # equal values, after which a number is taken to be fixed by the rules, so that it can meet a bound
)


class Estimate(float):
    """A float that knows its 95% interval, `low` to `high`, and its sample size `n`.

    `floor` is the least that the quantity can be, if that is known. A widened interval stops there.
    """

    low: float
    high: float
    n: int
    unit: Unit
    floor: float = -math.inf

    def __new__(
        cls, value: float, low: float, high: float, n: int, unit: Unit = "share", floor: float = -math.inf
    ) -> Self:
        self = super().__new__(cls, value)
        self.low, self.high, self.n, self.unit, self.floor = float(low), float(high), int(n), unit, floor
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (float(self), self.low, self.high, self.n, self.unit, self.floor)

    @property
    def text(self) -> str:
        """Return the value and its interval as text."""
        if not self.n:
            return "unknown, since it applied in no fight"
        value, low, high = (figure(each, self.unit) for each in (self, self.low, self.high))
        unit = " points" if self.unit == "points" else ""
        return f"{value}{unit}" + ("" if math.isnan(self.low) else f" ({low} to {high})")

    @property
    def is_detectable(self) -> bool:
        """Return whether the interval of a difference excludes 0."""
        return self.low > 0 or self.high < 0

    def cells(self, name: str) -> dict[str, float]:
        """Return the columns of a table's row, with the value under `name`."""
        return {name: float(self), "low": self.low, "high": self.high, "fights": self.n}


def figure(value: float, unit: Unit) -> str:
    """Format a number as a percentage, as signed percentage points, or to two decimals."""
    if unit == "share":
        edge = min(value, 1 - value)
        if 0 < edge < 0.00005:
            return "<0.01%" if value < 0.5 else ">99.99%"
        return f"{value:.{2 if 0 < edge < 0.001 else 1}%}"
    return f"{100 * value:+.1f}" if unit == "points" else f"{value:.2f}"


def counted(count: int, thing: str) -> str:
    """Return a count with its noun, such as "1 fight" or "2,000 fights"."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _z(tests: int) -> float:
    """Return the normal quantile at which `tests` intervals all hold together 95% of the time (Bonferroni)."""
    return NormalDist().inv_cdf(1 - RISK / 2 / max(1, tests))


def t_quantile(n: int, tests: int = 1) -> float:
    """Return how many standard errors an interval reaches on each side of a mean of `n` values."""
    if n > 1_000:
        return _z(tests)
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 1 - RISK / 2 / tests))


def share(count: float, n: float, tests: int = 1) -> Estimate:
    """Estimate a proportion by Wilson's interval, widened to the exact one when few results fall on one side."""
    z, p = _z(tests), count / n
    middle = (p + z * z / (2 * n)) / (1 + z * z / n)
    reach = z * math.sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n)
    low, high = max(0.0, middle - reach) if count else 0.0, min(1.0, middle + reach) if count < n else 1.0
    if 1 <= min(count, n - count) <= 3:
        from scipy.special import betaincinv

        low = min(low, betaincinv(count, n - count + 1, RISK / 2 / tests))
        high = max(high, betaincinv(count + 1, n - count, 1 - RISK / 2 / tests))
    return Estimate(p, low, high, round(n))


def could_happen(count: int, n: int, chance: Estimate) -> bool:
    """Return whether `count` successes in `n` are plausible, at 95%, for some chance within the interval."""
    from scipy.special import bdtr, bdtrc

    so_many = bdtrc(count - 1, n, chance.high) if count else 1
    return bool(min(bdtr(count, n, chance.low), so_many) >= RISK / 2)


def mean(total: float, squares: float, n: int, floor: float = -math.inf, ceiling: float = math.inf) -> Estimate:
    """Estimate a mean from the sum and the sum of squares of values that lie between `floor` and `ceiling`."""
    deviations = _deviations(total, squares, n)
    if deviations and not total % 1 and not squares % 1:
        deviations += _z(1) ** 2 / 4  # a few whole numbers often understate their spread; this is Wilson's allowance
    error = math.sqrt(deviations / (n - 1) / n) if n > 1 else math.nan
    return _mean_interval(total / n, error, n, floor, ceiling)


def _deviations(total: float, squares: float, n: int) -> float:
    """Return the sum of squared deviations from the mean, or 0 if that is only rounding error."""
    found = squares - total * total / n
    return found if found > 1e-11 * squares else 0.0


def _mean_interval(value: float, error: float, n: int, floor: float, ceiling: float = math.inf) -> Estimate:
    """Give a mean with this standard error Student's t interval, except in the two cases where that fails."""
    if n < 2:
        return Estimate(value, math.nan, math.nan, n, "number", floor)
    low, high = value - t_quantile(n) * error, value + t_quantile(n) * error
    if not error and n < SURELY_FIXED:
        # Every value was the same. The exact binomial bound says what share of fights could still differ. They are
        # taken to lie at the limit, or where there is none, to differ by as much as the value itself and at least 1.
        unseen, size = 1 - (RISK / 2) ** (1 / n), max(1, abs(value))
        low = value - unseen * (value - floor if math.isfinite(floor) else size)
        high = value + unseen * (ceiling - value if math.isfinite(ceiling) else size)
    elif 0 < value - floor < error * math.sqrt(n):
        # The spread exceeds the distance to the floor, so the values are skewed, as a rare count's are. This is the
        # gamma interval: the exact Poisson one, scaled to the observed variance.
        from scipy.special import gammaincinv

        shape, scale = ((value - floor) / error) ** 2, error**2 / (value - floor)
        low = floor + scale * gammaincinv(shape, RISK / 2)
        high = max(high, floor + scale * gammaincinv(shape + 1, 1 - RISK / 2))
    return Estimate(value, min(value, max(floor, low)), max(value, min(ceiling, high)), n, "number", floor)


def mean_change(total: float, squares: float, largest: float, n: int, tests: int = 1) -> Estimate:
    """Estimate the mean of paired differences, of which `largest` is the greatest in size.

    When few pairs differ, their variance is too low as often as not. So z² imaginary differences of the largest size
    are added to it, as Agresti and Coull add imaginary trials to a proportion. With many, that changes next to nothing.
    """
    value, added = total / n, (_z(tests) * (largest or 1)) ** 2
    reach = (
        t_quantile(n, tests) * math.sqrt((_deviations(total, squares, n) + added) / (n - 1) / n) if n > 1 else math.nan
    )
    return Estimate(value, value - reach, value + reach, n, "number")


def summed(total: float, squares: float, n: int, unit: Unit = "number", floor: float = -math.inf) -> Estimate:
    """Estimate a mean from sums. If every value was 0 or 1, it gets a share's interval."""
    if not n:
        return Estimate(math.nan, math.nan, math.nan, 0, unit)
    # The rounding of a sum of floats depends on their order, and so on the number of threads.
    total, squares = (float(f"{each:.12g}") if each % 1 else each for each in (total, squares))
    is_binary = total == squares and 0 <= total <= n and not total % 1
    if not is_binary or (unit != "share" and total == n > 1):  # a number that was always 1 could also be 2
        return mean(total, squares, n, floor)
    found = share(total, n)
    return Estimate(found, found.low, found.high, n, unit, 0)


def pooled(found: Sequence[Estimate]) -> Estimate:
    """Average figures from the same fights. The interval holds even if they are perfectly correlated."""
    value, low, high = np.mean([(each, each.low, each.high) for each in found], axis=0)
    return Estimate(value, low, high, min(each.n for each in found), found[0].unit, min(each.floor for each in found))


def difference(ours: Estimate, theirs: Estimate, tests: int = 1) -> Estimate:
    """Subtract two estimates that cannot be paired. The interval holds however they are correlated."""
    ours, theirs, unit = among(ours, tests), among(theirs, tests), ours.unit
    low, high = ours.low - theirs.high, ours.high - theirs.low
    return Estimate(ours - theirs, low, high, min(ours.n, theirs.n), "points" if unit == "share" else "number")


def mean_of(values: Sequence[float] | Any, floor: float = 0, ceiling: float = math.inf) -> Estimate:
    """Estimate the mean of values that cannot lie outside `floor` to `ceiling`."""
    numbers = np.asarray(values, float)
    return mean(numbers.sum(), (numbers**2).sum(), len(numbers), floor, ceiling)


def among(estimate: Estimate, tests: int) -> Estimate:
    """Widen the interval of a share or a mean so that `tests` such intervals all hold together."""
    if tests == 1 or estimate.n < 2:
        return estimate
    if estimate.unit == "share":
        found = share(round(estimate * estimate.n), estimate.n, tests)
        return Estimate(estimate, min(found.low, estimate.low), max(found.high, estimate.high), estimate.n)
    wider = t_quantile(estimate.n, tests) / t_quantile(estimate.n)
    low, high = (estimate + (end - estimate) * wider for end in (estimate.low, estimate.high))
    return Estimate(estimate, max(estimate.floor, low), high, estimate.n, estimate.unit, estimate.floor)


def overlapping(name: str, found: Mapping[str, Estimate]) -> list[str]:
    """Return this name, followed by every other name whose interval overlaps its interval."""
    ours = found[name]
    return [
        name,
        *(key for key, each in found.items() if key != name and each.low <= ours.high and ours.low <= each.high),
    ]


def paired_difference(gained: int, lost: int, n: int, tests: int = 1) -> Estimate:
    """Estimate the change in a share between paired fights, from those that changed, with Tango's score interval."""
    z = _z(tests)
    return Estimate((gained - lost) / n, -_tango_high(lost, gained, n, z), _tango_high(gained, lost, n, z), n, "points")


def _tango_high(gained: int, lost: int, n: int, z: float) -> float:
    """Find by bisection the largest true difference that the score test does not reject."""
    accepted, rejected = (gained - lost) / n, 1.0
    for _ in range(50):
        change = (accepted + rejected) / 2
        linear = (2 * n - gained + lost) * change - gained - lost
        # The likeliest chance that a pair is lost, given this difference.
        losing = (math.sqrt(max(0, linear**2 + 8 * n * lost * change * (1 - change))) - linear) / (4 * n)
        if (n * change - gained + lost) ** 2 <= z * z * n * (2 * losing + change * (1 - change)):
            accepted = change
        else:
            rejected = change
    return accepted


def per_chance(amounts: Any, chances: Any) -> Estimate:
    """Estimate a ratio of totals, given both for each fight. Fights are the sample, since rows are correlated."""
    value, error = _ratio(amounts, chances)
    return _mean_interval(value, error, len(amounts), 0 if np.min(amounts) >= 0 else -math.inf)


def rate(counts: Any, chances: Any) -> Estimate:
    """Like `per_chance`, for a share: Wilson's interval at the sample size that the spread between fights implies."""
    (value, error), n = _ratio(counts, chances), len(counts)
    worth = value * (1 - value) * (_z(1) / (t_quantile(n) * error)) ** 2 if error > 0 else n
    effective = min(max(worth, n), max(float(np.sum(chances)), n))
    wilson = share(value * effective, effective)
    return Estimate(value, wilson.low, wilson.high, n)


def _ratio(amounts: Any, chances: Any) -> tuple[float, float]:
    """Return the ratio of the totals and its standard error."""
    amounts, chances = np.asarray(amounts, float), np.asarray(chances, float)
    n, value = len(amounts), amounts.sum() / chances.sum()
    error = math.sqrt(((amounts - value * chances) ** 2).sum() * n / (n - 1)) / chances.sum() if n > 1 else math.nan
    return value, 0.0 if error <= 1e-12 * abs(value) else error
