"""Computes the rule editor's comparison in a background thread."""

import numpy as np

from workbench.analysis.simulated.compare import Comparison
from workbench.analysis.simulated.tallies import Tally
from workbench.core.lineup import Lineup
from workbench.simulation.runner import Batch, Runner, as_one
from workbench.widgets.parts.background_job import SEED, BackgroundJob


class LiveComparison(BackgroundJob[tuple[Lineup, Lineup], Comparison]):
    _baseline: tuple[Lineup, Runner, Batch] | None = None

    def _forget(self) -> None:
        self._baseline = None

    def _answer(self, job: tuple[Lineup, Lineup]) -> None:
        if not self._baseline or self._baseline[0] is not job[0]:
            self._baseline = job[0], Runner(job[0], SEED), Batch(0, np.empty(0, int), np.empty(0, int))
        before, after = Tally(self._baseline[1]), Tally(Runner(job[1], SEED))
        after.baseline = before

        def add(batch: Batch) -> None:
            theirs = self._baseline_for(batch)
            before.add(theirs)
            after.add(batch)
            after.pair(batch, theirs)

        def comparison() -> Comparison:
            before.runner.check_trust()
            return Comparison([before, after])

        self._count(job, after, add, comparison)

    def _baseline_for(self, batch: Batch) -> Batch:
        """Return the baseline's fights with the same numbers as this batch. They are cached between edits."""
        assert self._baseline
        lineup, runner, known = self._baseline
        if lineup.measures:  # measures need sums, which a slice of the cached batch does not have
            return as_one(list(runner.batches(batch.first, len(batch.outcomes), may_wait=False)) or [batch])
        have, end = len(known.outcomes), batch.first + len(batch.outcomes)
        if have < end:
            known = as_one([known, *runner.batches(have, end - have, may_wait=False)])
            self._baseline = lineup, runner, known
        return known.between(batch.first, end)
