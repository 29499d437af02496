"""Holds a measure fight by fight, as a ratio of two totals, so that it can be estimated alone or against another."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from workbench.analysis import estimates
from workbench.analysis.estimates import Estimate, Unit


@dataclass(frozen=True)
class Sample:
    """The measure is the sum of `amounts` over the sum of `chances`. Each has an entry for every fight.

    `doubt` is a further standard error that is not the fights' own. A `loss` is a share that may come out below 0.
    """

    amounts: Any
    chances: Any
    unit: Unit = "number"
    doubt: float = 0.0
    is_loss: bool = False

    def estimate(self) -> Estimate:
        amounts, chances = np.asarray(self.amounts, float), np.asarray(self.chances, float)
        if not chances.sum():
            return Estimate(math.nan, math.nan, math.nan, 0, self.unit)
        counts = (chances > 0) | (amounts != 0)
        amounts, chances, n = amounts[counts], chances[counts], int(counts.sum())
        if self.is_loss:
            found = self._loss(amounts, chances)
        elif self.unit == "share":
            found = estimates.rate(amounts, chances)
        else:
            found = estimates.per_chance(amounts, chances)
        value, low, high = _widened(found, self.doubt)
        most = 1 if self.unit == "share" else math.inf
        value, low, high = np.clip([value, low, high], 0, most).tolist()
        return Estimate(value, low, high, n, self.unit, 0)

    def _loss(self, lost: Any, whole: Any) -> Estimate:
        value, scale = lost.sum() / whole.sum(), whole.mean()
        parts = value + (lost - value * whole) / scale
        return estimates.mean_change(parts.sum(), (parts**2).sum(), whole.max() / scale, len(parts))

    def change_from(self, other: "Sample", tests: int) -> Estimate:
        """Estimates the difference, fight by fight if both have the same fights."""
        ours, theirs = self.estimate(), other.estimate()
        if len(self.amounts) != len(other.amounts) or not (ours.n and theirs.n):
            return estimates.difference(ours, theirs, tests)
        parts = ours - theirs + self._influence() - other._influence()
        found = estimates.mean_change(parts.sum(), (parts**2).sum(), np.abs(parts).max(), len(parts), tests)
        _, low, high = _widened(found, math.hypot(self.doubt, other.doubt), tests)
        return Estimate(ours - theirs, low, high, len(parts), "points" if self.unit == "share" else "number")

    def _influence(self) -> Any:
        """Gives how far each fight pulls the ratio from its value."""
        amounts, chances = np.asarray(self.amounts, float), np.asarray(self.chances, float)
        return (amounts - amounts.sum() / chances.sum() * chances) / chances.mean()


def _widened(found: Estimate, doubt: float, tests: int = 1) -> tuple[float, float, float]:
    reach = doubt * estimates.t_quantile(10**6, tests)
    return found, found - math.hypot(found - found.low, reach), found + math.hypot(found.high - found, reach)
