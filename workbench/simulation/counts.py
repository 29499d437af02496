"""Counts simulated fights in constant memory, alone or paired with a baseline's fights on the same dice."""

import numpy as np

from workbench.simulation.figures.measures import Histogram
from workbench.simulation.figures.sums import Sums
from workbench.simulation.runner import Batch, Runner

NEVER = np.iinfo(np.int64).max


class Counts:
    """`counts` has a column for each length of fight, and a row for each side, then for UNFINISHED and DRAW."""

    def __init__(self, runner: Runner) -> None:
        self.runner, self.lineup = runner, runner.lineup
        scenes = sum(not stage.rest or self.lineup.book.challenges[stage.rest - 1] for stage in self.lineup.stages)
        self.counts = np.zeros((len(self.lineup.sides) + 2, self.lineup.rules.max_rounds * scenes + 1), np.int64)
        self.firsts = np.full(self.counts.shape, NEVER)  # the number of the first fight of each kind
        self._gained, self._lost = np.zeros((2, len(self.counts)), np.int64)
        self._longer = self._longer_squared = 0
        self.sums = Sums()
        self.spreads = {each.name: Histogram() for each in runner.watched}
        self._changes = {each.name: Histogram() for each in runner.watched}

    @property
    def fights(self) -> int:
        return int(self.counts.sum())

    def add(self, batch: Batch) -> None:
        cells = batch.outcomes % len(self.counts) * self.counts.shape[1] + batch.rounds
        found = np.bincount(cells, minlength=self.counts.size)
        if (is_new := (found > 0) & (self.counts.ravel() == 0)).any():
            firsts = np.full(self.counts.size, NEVER)
            np.minimum.at(firsts, cells, batch.first + np.arange(len(cells)))
            self.firsts.flat[is_new] = firsts[is_new]
        self.counts += found.reshape(self.counts.shape)
        if batch.sums:
            self.sums.add(batch.sums)
        for at, spread in enumerate(self.spreads.values() if len(batch.outcomes) else ()):
            spread.add(batch.measured[:, at])

    def pair(self, batch: Batch, baseline: Batch) -> None:
        changed, size = batch.outcomes != baseline.outcomes, len(self.counts)
        self._gained += np.bincount(batch.outcomes[changed] % size, minlength=size)
        self._lost += np.bincount(baseline.outcomes[changed] % size, minlength=size)
        longer = batch.rounds - baseline.rounds
        self._longer += int(longer.sum())
        self._longer_squared += int((longer * longer).sum())
        for at, spread in enumerate(self._changes.values() if len(batch.outcomes) else ()):
            spread.add(batch.measured[:, at] - baseline.measured[:, at], with_values=False)

    @property
    def is_unchanged(self) -> bool:
        return not self._gained.any() and not self._longer_squared
