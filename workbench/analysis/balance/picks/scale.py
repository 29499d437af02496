"""Compares the scores of sheets that played on the same dice, and says how large a difference matters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from workbench.analysis import estimates
from workbench.analysis.balance.trials import Trial
from workbench.analysis.estimates import Estimate

EDGE = 0.005  # keeps the log-odds of a share finite


@dataclass(frozen=True)
class Scale:
    """Turns a measure into values of which more is better.

    `whole` is the size against which a gain is judged: 1 for a share, and two standard deviations for a number, since
    that is what 1 is to an even chance.
    """

    is_share: bool
    wants_most: bool
    whole: float

    def turned(self, scores: Any) -> Any:
        return scores if self.wants_most else self.is_share - scores

    def value(self, trial: Trial) -> float:
        return float(self.turned(trial.mean))

    def straightened(self, value: Any) -> Any:
        """Return a value on the scale on which unrelated picks add up, which for a share is its log-odds."""
        return logit(np.clip(value, EDGE, 1 - EDGE)) if self.is_share else value / (self.whole / 4)

    def curved(self, straight: Any) -> Any:
        return expit(straight) if self.is_share else straight * (self.whole / 4)

    def expected(self, neither: float, first: float, second: float) -> float:
        """Return the most that two unrelated picks would reach together, whether their effects add or multiply."""
        added = first + second - neither
        if self.is_share:
            odds = self.straightened(first) + self.straightened(second) - self.straightened(neither)
            return max(min(added, 1), float(self.curved(odds)))
        return max(added, first * second / neither) if min(first * neither, second * neither) > 0 else added

    def gain(self, bare: Trial, full: Trial, tests: int) -> Estimate:
        return self.contrast([bare, full], lambda before, after: after - before, tests)

    def contrast(self, trials: Sequence[Trial], formula: Callable[..., float], tests: int) -> Estimate:
        """Estimate a function of the trials' means, by the delta method on their paired fights."""
        means, step = np.array([self.value(each) for each in trials]), 1e-6 * self.whole
        value, count = formula(*means), len(trials[0].scores)
        if np.isnan(means).any():
            return Estimate(np.nan, np.nan, np.nan, 0, "number")
        effects = np.full(count, value)  # of each fight on the estimate
        for at, trial in enumerate(trials):
            slope = (formula(*(means + step * (np.arange(len(trials)) == at))) - value) / step
            is_known = ~np.isnan(trial.scores)
            effects += slope * np.where(is_known, self.turned(trial.scores) - means[at], 0) / is_known.mean()
        found = estimates.mean_change(effects.sum(), (effects**2).sum(), self.whole, count, tests)
        return Estimate(value, found.low, found.high, count, "points" if self.is_share else "number")
