"""A comparison that is worked out in the background: roughly at once, then fully, and never out of date."""

import threading
import time
from collections.abc import Callable, Iterable

import numpy as np

from workbench.analysis.simulated.compare import Comparison
from workbench.analysis.simulated.tallies import Tally
from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import Lineup
from workbench.simulation.runner import Batch, Disagreed, Runner, as_one

FIRST_LOOK = 0.15  # seconds of plain Python before the first answer
ENOUGH_WHILE_COMPILING = 600  # more would only slow the compiler down
STRIDE = 0.5  # seconds of one core, between answers from rules that do not compile
SEED = 1


class LiveComparison:
    """`show` gets each new comparison and whether it is final, or an error. It is called from another thread."""

    def __init__(self, fights: int, show: Callable[[Comparison | Exception, bool], None]) -> None:
        self._fights, self._show = fights, show
        self._lock = threading.Lock()
        self._wanted: tuple[Lineup, Lineup] | None = None
        self._thread: threading.Thread | None = None
        self._baseline: tuple[Lineup, Runner, Batch] | None = None

    def ask(self, lineups: tuple[Lineup, Lineup] | None) -> None:
        """Drop whatever was being worked out. Once this returns, no older answer will be shown."""
        with self._lock:
            self._wanted = lineups
            if lineups and not self._thread:
                self._thread = threading.Thread(target=self._work, name="workbench-live", daemon=True)
                self._thread.start()

    def wait(self) -> None:
        while thread := self._thread:
            thread.join(0.05)

    def _work(self) -> None:
        while True:
            with self._lock:
                job = self._wanted
                if job is None:
                    self._thread = None
                    return
            try:
                self._compare(job)
            except Disagreed:
                self._baseline = None  # and round again, with nothing that compiled code counted
            except Exception as error:
                self._publish(
                    job, error if isinstance(error, BadInput | RuleError) else RuntimeError(repr(error)), True
                )

    def _publish(self, job: tuple[Lineup, Lineup], answer: Comparison | Exception, is_final: bool) -> None:
        with self._lock:
            if self._wanted is job:
                self._show(answer, is_final)
                if is_final:
                    self._wanted = None

    def _compare(self, job: tuple[Lineup, Lineup]) -> None:
        if not self._baseline or self._baseline[0] is not job[0]:
            self._baseline = job[0], Runner(job[0], SEED), Batch(0, np.empty(0, int), np.empty(0, int))
        before, after = Tally(self._baseline[1]), Tally(Runner(job[1], SEED))
        after.baseline = before
        due = time.monotonic() + FIRST_LOOK
        while self._wanted is job and (done := after.fights) < self._fights:
            for batch in _next_batches(after.runner, done, self._fights - done):
                theirs = self._baseline_for(batch)
                before.add(theirs)
                after.add(batch)
                after.pair(batch, theirs)
                if self._wanted is not job:
                    return
            if after.fights == self._fights or time.monotonic() > due:
                before.runner.check_trust()
                self._publish(job, Comparison([before, after]), after.fights == self._fights)
                due = time.monotonic() + 0.5
                (build := after.runner.build).start()
                while self._wanted is job and after.fights >= ENOUGH_WHILE_COMPILING and build.is_compiling(wait=0.02):
                    pass

    def _baseline_for(self, batch: Batch) -> Batch:
        """The baseline's fights of the same numbers, which stay the same while a slider moves."""
        assert self._baseline
        lineup, runner, known = self._baseline
        have, end = len(known.outcomes), batch.first + len(batch.outcomes)
        if have < end:
            known = as_one([known, *runner.batches(have, end - have, may_wait=False)])
            self._baseline = lineup, runner, known
        return known.between(batch.first, end)


def _next_batches(runner: Runner, done: int, left: int) -> Iterable[Batch]:
    if runner.build.kernel:
        return runner.batches(done, left, may_wait=False)
    # Whole, and once there is no compile to wait for, long enough for the baseline's to be worth all cores too.
    each = runner.seconds_each if runner.build.obstacle else 0
    count = max(20, min(done, int(STRIDE / each))) if each else 20
    return [as_one(list(runner.batches(done, min(count, left), may_wait=False)))]
