"""Plays one lineup's training fights on threads, in other processes or here. The results are the same in each case."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, Any

from workbench.simulation.cores import worker_job
from workbench.simulation.cores.worker_pool import Pool, pool_for
from workbench.simulation.runner import Runner
from workbench.training.experience import Experience, joined
from workbench.training.plain_practice import Objective, PracticeJob, in_worker, play_practice, player_lists

if TYPE_CHECKING:
    from workbench.training.compiled_practice import CompiledPractice

MOST_THREADS = 3  # More would be idle, since one thread learns from a batch in about the time it takes to play.


class PracticeRunner:
    """Chooses the fastest way to play. `runner` must have played some fights, so that it is known to compile or not."""

    def __init__(self, runner: Runner, name: str, aim: Objective, is_long: bool) -> None:
        self.runner, self._fights, self._name, self._aim = runner, runner.plain, name, aim
        self.obstacle = ""  # why other processes cannot be used, if they cannot
        self._compiled: CompiledPractice | None = None
        self._pool: Pool | None = None
        if runner.is_compiled and runner.build.kernel and runner.answers:
            from workbench.training import compiled_practice

            self._compiled = compiled_practice.CompiledPractice(self._fights, runner.build.kernel, runner.answers, name)
            self._most_threads = max(1, min(MOST_THREADS, runner.threads - 1))
            self._threads = ThreadPoolExecutor(self._most_threads, "workbench-practice")
        elif is_long:
            try:
                self._pool = pool_for(runner.most_workers)
                self._parcel = worker_job.packed(self._fights, runner.proof)
            except worker_job.NeedsOneProcess as why:
                self._pool, self.obstacle = None, str(why)

    @property
    def workers(self) -> int:
        return self._pool.workers if self._pool else 1

    def begin(self, numbers: tuple[Any, Any], first: int, count: int, explores: bool) -> Callable[[], Experience]:
        """Start these fights, and return a function that waits for their results."""
        whole = PracticeJob(self._name, self._aim, player_lists(numbers, explores), first, count)
        if compiled := self._compiled:
            jobs = [(each, self._threads.submit(compiled.play, each)) for each in whole.parts(self._most_threads)]
            return lambda: joined([part for each, job in jobs for part in compiled.finished(each, _awaited(job))])
        sent = [(each, self._sent(each)) for each in whole.parts(self.workers)]
        return lambda: joined([self._received(each, job) for each, job in sent])

    def _sent(self, task: PracticeJob) -> "Future[Any] | None":
        try:
            return self._pool.submit(in_worker, self._parcel, task) if self._pool else None
        except RuntimeError as error:
            self._give_up(f"the other processes failed ({worker_job.in_brief(error)})")
            return None

    def _received(self, task: PracticeJob, job: "Future[Any] | None") -> Experience:
        """Wait for a worker. If it failed, play the job here, where an error is raised as it would be on one core."""
        try:
            played = job and _awaited(job)
        except Exception as error:
            played = f"the other processes failed ({worker_job.in_brief(error)})"
        if isinstance(played, str):
            self._give_up(played)
        return played if isinstance(played, Experience) else play_practice(self._fights, task)

    def _give_up(self, why: str) -> None:
        self._pool, self.obstacle = None, why


def _awaited(job: "Future[Any]") -> Any:
    while not wait([job], 0.1).done:  # Windows hears no interrupt during an endless wait
        pass
    return job.result()
