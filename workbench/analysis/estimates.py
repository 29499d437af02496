"""Sampled figures with their intervals."""

import math
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any, Literal, Self

import numpy as np

Unit = Literal["share", "points", "number"]
RISK = 0.05


class Estimate(float):
    """A float that knows its 95% interval, `low` to `high`, and its sample size `n`."""

    low: float
    high: float
    n: int
    unit: Unit

    def __new__(cls, value: float, low: float, high: float, n: int, unit: Unit = "share") -> Self:
        self = super().__new__(cls, value)
        self.low, self.high, self.n, self.unit = float(low), float(high), int(n), unit
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Estimate, (float(self), self.low, self.high, self.n, self.unit)

    @property
    def text(self) -> str:
        """The figure and its interval in words."""
        if not self.n:
            return "unknown, since it applied in no fight"
        value, low, high = (figure(each, self.unit) for each in (self, self.low, self.high))
        unit = " points" if self.unit == "points" else ""
        return f"{value}{unit}" + ("" if math.isnan(self.low) else f" ({low} to {high})")

    @property
    def is_detectable(self) -> bool:
        """For a difference: whether its interval leaves out 0."""
        return self.low > 0 or self.high < 0

    def cells(self, name: str) -> dict[str, float]:
        return {name: float(self), "low": self.low, "high": self.high, "fights": self.n}


def figure(value: float, unit: Unit) -> str:
    if unit == "share":
        edge = min(value, 1 - value)
        if 0 < edge < 0.00005:
            return "<0.01%" if value < 0.5 else ">99.99%"
        return f"{value:.{2 if 0 < edge < 0.001 else 1}%}"
    return f"{100 * value:+.1f}" if unit == "points" else f"{value:.2f}"


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _z(tests: int) -> float:
    """Bonferroni: all of so many intervals hold together 95 times in 100."""
    return NormalDist().inv_cdf(1 - RISK / 2 / max(1, tests))


def _t(n: int, tests: int = 1) -> float:
    if n > 1_000:
        return _z(tests)
    from scipy.special import stdtrit

    return float(stdtrit(n - 1, 1 - RISK / 2 / tests))


def share(count: float, n: float, tests: int = 1) -> Estimate:
    """Wilson's interval, with the exact bound where only a few fights fall on one side."""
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
    """Whether so many of `n` is within the likeliest 95% of results, for some chance in this interval."""
    from scipy.special import bdtr, bdtrc

    so_many = bdtrc(count - 1, n, chance.high) if count else 1
    return bool(min(bdtr(count, n, chance.low), so_many) >= RISK / 2)


def mean(total: float, squares: float, n: int, tests: int = 1) -> Estimate:
    average = total / n
    reach = _t(n, tests) * math.sqrt(max(0, squares - total * average) / (n - 1) / n) if n > 1 else math.nan
    return Estimate(average, average - reach, average + reach, n, "number")


def summed(total: float, squares: float, n: int, unit: Unit = "number") -> Estimate:
    """A mean from sums. Where every value was 0 or 1 it has a share's interval, which holds for rare things too."""
    if not n:
        return Estimate(math.nan, math.nan, math.nan, 0, unit)
    # Fractions add up a hair differently from one order to another, and so from one number of threads to another.
    total, squares = (float(f"{each:.12g}") if each % 1 else each for each in (total, squares))
    is_share = total == squares and 0 <= total <= n and not total % 1
    found = share(total, n) if is_share else mean(total, squares, n)
    return Estimate(found, found.low, found.high, n, unit if is_share else "number")


def pooled(found: Sequence[Estimate]) -> Estimate:
    """The mean of figures from the same fights. Its interval is no narrower than if they rose and fell as one."""
    value, low, high = np.mean([(each, each.low, each.high) for each in found], axis=0)
    return Estimate(value, low, high, min(each.n for each in found), found[0].unit)


def difference(ours: Estimate, theirs: Estimate, tests: int = 1) -> Estimate:
    """Of two figures that cannot be paired. Its interval holds however they are related."""
    ours, theirs, unit = among(ours, tests), among(theirs, tests), ours.unit
    low, high = ours.low - theirs.high, ours.high - theirs.low
    return Estimate(ours - theirs, low, high, min(ours.n, theirs.n), "points" if unit == "share" else "number")


def mean_of(values: Sequence[float] | Any, low: float = 0, high: float = math.inf) -> Estimate:
    """A mean of things that cannot go outside `low` to `high`."""
    numbers = np.asarray(values, float)
    found = mean(numbers.sum(), (numbers**2).sum(), len(numbers))
    return Estimate(found, np.clip(found.low, low, high), np.clip(found.high, low, high), found.n, "number")


def among(estimate: Estimate, tests: int) -> Estimate:
    """A share or a mean, with its interval widened to hold together with those of so many in all."""
    if tests == 1 or estimate.n < 2:
        return estimate
    if estimate.unit == "share":
        found = share(round(estimate * estimate.n), estimate.n, tests)
        return Estimate(estimate, min(found.low, estimate), max(found.high, estimate), estimate.n)
    reach = (estimate.high - estimate) * _t(estimate.n, tests) / _t(estimate.n)
    return Estimate(estimate, estimate - reach, estimate + reach, estimate.n, estimate.unit)


def level_with(name: str, found: Mapping[str, Estimate]) -> list[str]:
    """This name, and every other whose interval overlaps its own."""
    ours = found[name]
    return [
        name,
        *(key for key, each in found.items() if key != name and each.low <= ours.high and ours.low <= each.high),
    ]


def paired_difference(gained: int, lost: int, n: int, tests: int = 1) -> Estimate:
    """A change in a share over the same seeds, from the fights that changed (Agresti and Min's interval)."""
    middle = (gained - lost) / (n + 2)
    reach = _z(tests) * math.sqrt(gained + lost + 1 - (gained - lost) ** 2 / (n + 2)) / (n + 2)
    value = (gained - lost) / n
    return Estimate(value, max(-1, min(value, middle - reach)), min(1, max(value, middle + reach)), n, "points")


def per_chance(amounts: Any, chances: Any) -> Estimate:
    """A total over a total, from each fight's two totals. Rows of one fight are alike, so fights are the sample."""
    amounts, chances = np.asarray(amounts, float), np.asarray(chances, float)
    n, value = len(amounts), amounts.sum() / chances.sum()
    spread = math.sqrt(((amounts - value * chances) ** 2).sum() * n / (n - 1)) / chances.sum() if n > 1 else math.nan
    reach = _t(n) * spread if n > 1 else math.nan
    return Estimate(value, np.maximum(0 if amounts.min() >= 0 else -np.inf, value - reach), value + reach, n, "number")


def rate(counts: Any, chances: Any) -> Estimate:
    """`per_chance` for a share: Wilson's interval at the sample size that the spread between fights implies."""
    found = per_chance(counts, chances)
    reach = found.high - found
    worth = found * (1 - found) * (_z(1) / reach) ** 2 if reach > 1e-12 else found.n
    effective = min(max(worth, found.n), max(float(np.sum(chances)), found.n))
    wilson = share(found * effective, effective)
    return Estimate(found, wilson.low, wilson.high, found.n)
