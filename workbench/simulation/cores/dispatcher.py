"""Hands one lineup's fights out to worker processes, and returns the results in order.

A worker's error is never raised. This process plays those fights instead, and so raises it just as a single core would.
"""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from typing import Any

from workbench.simulation.cores.worker_job import NeedsOneProcess, WorkerJob, in_brief, packed
from workbench.simulation.cores.worker_pool import Pool, pool_for
from workbench.simulation.plain import Batch, PlainFights

SHARE = 0.1  # seconds of fights that a worker is given at a time


class Dispatcher:
    """Dispatches batches of fights. If workers cannot be used, `obstacle` says why."""

    def __init__(self, fights: PlainFights, proof: dict[int, str], threads: int | None) -> None:
        self.obstacle = ""
        self._fights, self._proof, self._threads = fights, proof, threads
        self._job: WorkerJob | None = None
        self._pool: Pool | None = None
        self._is_alone = self._has_failed = False

    def shares(self, first: int, end: int, seconds_each: float) -> Iterator[Batch]:
        """Yields the fights from `first` to `end`. It stops early while workers are starting, or at any obstacle."""
        if self.obstacle or self._is_alone:
            return
        try:
            self._pool = self._pool or pool_for(self._threads)
            self._is_alone = self._pool is None
            if self._pool:
                self._job = self._job or packed(self._fights, self._proof)
                if self._pool.is_ready:
                    yield from self._played(self._pool, self._job, first, end, max(1, int(SHARE / seconds_each)))
        except NeedsOneProcess as why:
            self.obstacle = str(why)
        except Exception as error:
            # One failure is retried, because an interrupt kills workers that were still starting.
            self.obstacle = f"the other processes failed ({in_brief(error)})" if self._has_failed else ""
            self._pool, self._has_failed = None, True
        except KeyboardInterrupt:
            if self._pool:
                self._pool.stop()
            self._pool = None
            raise

    def _played(self, pool: Pool, job: WorkerJob, first: int, end: int, size: int) -> Iterator[Any]:
        size = min(size, -((first - end) // pool.workers))
        running: deque[Future[Any]] = deque()  # few and short, so any that are abandoned may as well finish
        while first < end or running:
            while first < end and len(running) < pool.at_once:
                running.append(pool.play(job, first, count := min(size, end - first)))
                first += count
            while not wait([running[0]], 0.1).done:  # on Windows, a wait with no timeout cannot be interrupted
                pass
            if isinstance(played := running.popleft().result(), str):
                raise NeedsOneProcess(played)
            yield played
