"""Provides worker processes: this machine's, which are kept from one job to the next, or a Dask cluster's."""

import os
import signal
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

import psutil
from joblib.externals import loky
from joblib.parallel import get_active_backend

from workbench.simulation.cores import worker_job

IDLE = 300  # seconds before a worker with nothing to do gives its memory back
MOST_WORKERS = 60  # Windows can wait on no more
_lock = threading.Lock()
_local: dict[int, "Pool"] = {}


class Pool:
    def __init__(self, executor: Any, workers: int, at_once: int) -> None:
        self.workers, self.at_once = workers, at_once
        self._executor = executor
        self._started = executor.submit(os.getpid)

    @property
    def is_ready(self) -> bool:
        return bool(self._started.done())

    def play(self, sent: worker_job.WorkerJob, first: int, count: int) -> "Future[Any]":
        return self.submit(worker_job.play, sent, first, count)

    def submit(self, job: Any, *given: Any) -> "Future[Any]":
        future: Future[Any] = self._executor.submit(job, *given)
        return future

    def stop(self) -> None:
        """Kills this machine's workers, even in the middle of a fight. A cluster is left running."""
        with _lock:
            if _local.get(self.workers) is self:
                del _local[self.workers]
                # Loky then tidies up. Its own `kill_workers` trips over whatever is still queued.
                for pid in list(self._executor._processes):
                    with suppress(psutil.NoSuchProcess):
                        psutil.Process(pid).kill()


def pool_for(threads: int | None) -> Pool | None:
    """Returns a pool of at most `threads` workers, or None if there is only one core to use."""
    if client := getattr(get_active_backend()[0], "client", None):
        if not (workers := sum(client.nthreads().values())):
            raise worker_job.NeedsOneProcess("the Dask cluster has no workers")
        return Pool(client.get_executor(pure=False), min(threads or workers, workers), threads or 2 * workers)
    cores = loky.cpu_count()  # which heeds a container's quota, and LOKY_MAX_CPU_COUNT
    if (workers := min(threads or cores, cores, MOST_WORKERS)) == 1:
        return None
    with _lock:
        if workers in _local:
            with suppress(RuntimeError):  # it has lost a worker
                _local[workers]._executor.submit(os.getpid)
                return _local[workers]
        # Not joblib's shared executor, which an interrupt here would take from under the user's own jobs.
        executor = loky.ProcessPoolExecutor(
            workers, timeout=IDLE, initializer=_begin, initargs=(os.getpid(),), env={"OPENBLAS_NUM_THREADS": "1"}
        )
        _local[workers] = Pool(executor, workers, 2 * workers)
        return _local[workers]


def _begin(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Jupyter and terminals interrupt the whole group; the kernel decides
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    with suppress(psutil.NoSuchProcess):
        kernel = psutil.Process(parent)
        while kernel.is_running() and kernel.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.5)
    os._exit(0)
