"""Fits the party's chance as a logistic function of the logarithm of the foes' summed points."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

USUAL_SLOPE = 6.0
SMOOTHING = 0.03  # a miss of this size may be only the luck of the dice
PULL = 0.002  # towards the first guess, which settles a foe that the mixes say little about


class Model(NamedTuple):
    """`points` has a row for each number that a foe has, and a column for each foe. An even fight sums to 1."""

    points: Any
    slopes: Any

    def chances(self, counts: Any) -> Any:
        """Return the party's chance against each mix. `counts` has a row for each mix, with its number of each foe."""
        return expit(-np.log(np.maximum(counts @ self.points.T, 1e-12)) @ self.slopes)

    def total_for(self, chance: float) -> float:
        return float((1 / chance - 1) ** (1 / self.slopes.sum()))

    def with_two_numbers(self, seed: int) -> "Model":
        """Return a starting point for a fit with two numbers for each foe. They must differ, or they never part."""
        apart = np.exp(np.random.default_rng(seed).normal(0, 0.2, self.points.shape[1]))
        return Model(np.array([self.points[0] * apart, self.points[0] / apart]), np.repeat(self.slopes / 2, 2))


def fitted(start: Model, counts: Any, shares: Any) -> Model:
    """Return the model that best explains the share of each mix's fights that the party won."""
    shape, counts = start.points.shape, csr_array(counts.astype(float))
    guess = np.log(np.append(start.points, start.slopes))

    def unpacked(values: Any) -> Model:
        return Model(np.exp(values[: -shape[0]]).reshape(shape), np.exp(values[-shape[0] :]))

    def loss(values: Any, of_odds: Callable[[Any, Any], tuple[Any, Any]]) -> tuple[float, Any]:
        points, slopes = unpacked(values)
        totals = counts @ points.T
        losses, by_odds = of_odds(-np.log(totals) @ slopes, shares)
        by_points = -(counts.T @ (by_odds[:, None] * slopes / totals)).T * points
        gradient = np.append(by_points, -by_odds @ np.log(totals) * slopes) + 2 * PULL * (values - guess)
        return losses.sum() + PULL * ((values - guess) ** 2).sum(), gradient

    values, limits = guess, [(-12, 4)] * start.points.size + [(-2, 4)] * shape[0]
    # The likelihood finds its way from a poor guess. The size of the misses is what a game master cares about.
    for of_odds in (_surprise, _miss):
        values = minimize(loss, values, (of_odds,), "L-BFGS-B", True, bounds=limits, options={"maxiter": 200}).x
    return unpacked(values)


def _surprise(odds: Any, shares: Any) -> tuple[Any, Any]:
    """Return each mix's cross-entropy, and its derivative by the log-odds."""
    return np.logaddexp(0, odds) - shares * odds, expit(odds) - shares


def _miss(odds: Any, shares: Any) -> tuple[Any, Any]:
    """Return each mix's absolute error, smoothed near 0, and its derivative by the log-odds."""
    chances = expit(odds)
    sizes = np.hypot(chances - shares, SMOOTHING)
    return sizes, (chances - shares) / sizes * chances * (1 - chances)
