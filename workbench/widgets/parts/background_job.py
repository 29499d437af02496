"""Runs a simulation in a background thread, publishing a rough answer at once and a full one later."""

import threading
import time
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from workbench.analysis.simulated.tallies import Tally
from workbench.core.errors import BadInput, RuleError
from workbench.simulation.runner import Batch, Disagreed, Runner, as_one

FIRST_LOOK = 0.15  # seconds of plain Python before the first answer
ENOUGH_WHILE_COMPILING = 600  # more would only slow the compiler down
FIRST_COMPILED = 2_000  # fights, so that a large battle has a rough answer too
STRIDE = 0.5  # seconds of one core, between answers from rules that do not compile
SEED = 1
Job = TypeVar("Job")
Answer = TypeVar("Answer")


class BackgroundJob(Generic[Job, Answer]):
    """Runs the latest job. The background thread calls `show` with each answer or error, and whether it is final."""

    def __init__(self, fights: int, show: Callable[[Answer | Exception, bool], None]) -> None:
        self._fights, self._show = fights, show
        self._lock = threading.Lock()
        self._wanted: Job | None = None
        self._thread: threading.Thread | None = None

    def ask(self, job: Job | None) -> None:
        """Replace the current job, or cancel it with None. Once this returns, no older job's answer will be shown."""
        with self._lock:
            self._wanted = job
            if job and not self._thread:
                self._thread = threading.Thread(target=self._work, name="workbench-live", daemon=True)
                self._thread.start()

    def wait(self) -> None:
        while thread := self._thread:
            thread.join(0.05)

    def _answer(self, job: Job) -> None:
        """Compute the job's answer. Subclasses do this by calling `_count`."""
        raise NotImplementedError

    def _forget(self) -> None:
        """Clear anything that was cached from earlier jobs."""

    def _count(self, job: Job, tally: Tally, add: Callable[[Batch], None], answer: Callable[[], Answer]) -> None:
        due = time.monotonic() + FIRST_LOOK
        while self._wanted is job and (done := tally.fights) < self._fights:
            for batch in _next_batches(tally.runner, done, self._fights - done):
                add(batch)
                if self._wanted is not job:
                    return
            if tally.fights == self._fights or time.monotonic() > due:
                self._publish(job, answer(), tally.fights == self._fights)
                due = time.monotonic() + 0.5
                (build := tally.runner.build).start()
                while self._wanted is job and tally.fights >= ENOUGH_WHILE_COMPILING and build.is_compiling(wait=0.02):
                    pass

    def _work(self) -> None:
        while True:
            with self._lock:
                job = self._wanted
                if job is None:
                    self._thread = None
                    return
            try:
                self._answer(job)
            except Disagreed:
                self._forget()  # the loop then starts the job again, without the compiled code's results
            except Exception as error:
                self._publish(
                    job, error if isinstance(error, BadInput | RuleError) else RuntimeError(repr(error)), True
                )

    def _publish(self, job: Job, answer: Answer | Exception, is_final: bool) -> None:
        with self._lock:
            if self._wanted is job:
                self._show(answer, is_final)
                if is_final:
                    self._wanted = None


def _next_batches(runner: Runner, done: int, left: int) -> Iterable[Batch]:
    if runner.build.kernel:
        return runner.batches(done, min(left, max(FIRST_COMPILED, 3 * done)), may_wait=False)
    # Return one batch. If the rules do not compile, make it large enough for the baseline to use all cores too.
    each = runner.seconds_each if runner.build.obstacle else 0
    count = max(20, min(done, int(STRIDE / each))) if each else 20
    return [as_one(list(runner.batches(done, min(count, left), may_wait=False)))]
