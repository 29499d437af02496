"""Counting simulated fights in constant memory, alone or paired with a baseline's on the same seeds."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from workbench.analysis import estimates
from workbench.analysis.display.progress import progress
from workbench.analysis.estimates import Estimate
from workbench.core.errors import whole_number
from workbench.core.lineup import Lineup
from workbench.core.table import DRAW, UNFINISHED
from workbench.simulation.runner import MOST_FIGHTS, Batch, Runner

STRIDE = 200_000
NEVER = np.iinfo(np.int64).max


class Tally:
    """Fights by outcome and length. The rows are the sides, then UNFINISHED and DRAW, which index from the end."""

    def __init__(self, runner: Runner) -> None:
        self.runner, self.lineup = runner, runner.lineup
        self.counts = np.zeros((len(self.lineup.sides) + 2, self.lineup.rules.max_rounds + 1), np.int64)
        self.firsts = np.full(self.counts.shape, NEVER)  # the number of the first fight of each kind
        self._gained, self._lost = np.zeros((2, len(self.counts)), np.int64)
        self._longer = self._longer_squared = 0

    @property
    def fights(self) -> int:
        return int(self.counts.sum())

    @property
    def outcomes(self) -> dict[int, str]:
        """Each outcome's index and name. Draws are left out if there were none."""
        wins = {side: f"{name} wins" for side, name in enumerate(self.lineup.side_names)}
        return {**wins, **({DRAW: "Draw"} if self.counts[DRAW].any() else {}), UNFINISHED: "Unfinished"}

    def add(self, batch: Batch) -> None:
        cells = batch.outcomes % len(self.counts) * self.counts.shape[1] + batch.rounds
        found = np.bincount(cells, minlength=self.counts.size)
        for cell in np.flatnonzero((found > 0) & (self.counts.ravel() == 0)):
            self.firsts.flat[cell] = batch.first + np.argmax(cells == cell)
        self.counts += found.reshape(self.counts.shape)

    def pair(self, batch: Batch, baseline: Batch) -> None:
        changed, size = batch.outcomes != baseline.outcomes, len(self.counts)
        self._gained += np.bincount(batch.outcomes[changed] % size, minlength=size)
        self._lost += np.bincount(baseline.outcomes[changed] % size, minlength=size)
        longer = batch.rounds - baseline.rounds
        self._longer += int(longer.sum())
        self._longer_squared += int((longer * longer).sum())

    def share(self, outcome: int) -> Estimate:
        return estimates.share(int(self.counts[outcome].sum()), self.fights)

    def mean_rounds(self) -> Estimate:
        lengths, rounds = self.counts.sum(0), np.arange(self.counts.shape[1])
        return estimates.mean(int(lengths @ rounds), int(lengths @ rounds**2), self.fights)

    def change(self, outcome: int, tests: int = 1) -> Estimate:
        return estimates.paired_difference(int(self._gained[outcome]), int(self._lost[outcome]), self.fights, tests)

    def change_in_rounds(self, tests: int = 1) -> Estimate:
        return estimates.mean(self._longer, self._longer_squared, self.fights, tests)

    @property
    def is_unchanged(self) -> bool:
        return not self._gained.any() and not self._longer_squared


def checked_fights(fights: int) -> int:
    return whole_number("fights", fights, 1, MOST_FIGHTS)


def play_out(runner: Runner, fights: int, advance: Callable[[int], None] = lambda count: None) -> Tally:
    tally = Tally(runner)
    for batch in runner.batches(0, fights):
        tally.add(batch)
        advance(len(batch.outcomes))
    return tally


def play_each(lineups: Sequence[Lineup], fights: int, seed: int) -> list[Tally]:
    with progress(checked_fights(fights) * len(lineups)) as advance:
        return [play_out(Runner(lineup, seed), int(fights), advance) for lineup in lineups]


def play_paired(groups: Sequence[Sequence[Lineup]], fights: int, seed: int) -> list[list[Tally]]:
    """In each group, every lineup is paired with the first."""
    fights = checked_fights(fights)
    tallied = [[Tally(Runner(lineup, seed)) for lineup in group] for group in groups]
    with progress(fights * sum(map(len, groups))) as advance:
        for baseline, *others in tallied:
            for first in range(0, fights, STRIDE):
                count = min(STRIDE, fights - first)
                theirs = _stretch(baseline, first, count, advance)
                for tally in others:
                    tally.pair(_stretch(tally, first, count, advance), theirs)
    return tallied


def _stretch(tally: Tally, first: int, count: int, advance: Callable[[int], None]) -> Batch:
    batches = []
    for batch in tally.runner.batches(first, count):
        batches.append(batch)
        advance(len(batch.outcomes))
    whole = Batch(
        first, np.concatenate([each.outcomes for each in batches]), np.concatenate([each.rounds for each in batches])
    )
    tally.add(whole)
    return whole


def slow_note(tallies: Any) -> str:
    return " ".join(dict.fromkeys(tally.runner.note for tally in tallies if tally.runner.note))
