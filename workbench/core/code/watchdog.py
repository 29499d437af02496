"""Runs a designer's code so that any mistake in it, even an endless loop, becomes an error naming their line."""

import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from workbench.core.code import source
from workbench.core.code.missing_return import blame_for_none
from workbench.core.errors import BadInput, RuleError, described

PATIENCE = 5.0  # seconds for one round
TICK = 0.1


class _Stuck(BaseException):
    """Interrupts an endless loop. It is not an Exception, so that a designer's `except Exception` cannot swallow it."""


@dataclass(eq=False)
class _Timer:
    thread: int
    progress: Callable[[], object]
    seen: object = None
    is_paused: bool = False
    ticks: int = 0  # counted, not timed, so that a laptop waking from sleep is not taken for a loop

    def tick(self) -> bool:
        """Counts one tick, and says whether the code has now gone too long without progress."""
        now = self.progress()
        self.ticks, self.seen = self.ticks + 1 if now == self.seen and not self.is_paused else 0, now
        if is_stuck := self.ticks * TICK >= PATIENCE:
            self.ticks = 0
        return is_stuck


_timers: set[_Timer] = set()
_lock = threading.Lock()
_thread: threading.Thread | None = None


@contextmanager
def designers_code(progress: Callable[[], object] = lambda: None) -> Iterator[None]:
    """Wraps a call to the rules, and stops them if `progress` returns the same value for too long."""
    global _thread
    timer = _Timer(threading.get_ident(), progress)
    with _lock:
        _timers.add(timer)
        if _thread is None or not _thread.is_alive():
            _thread = threading.Thread(target=_watch_timers, name="workbench-watchdog", daemon=True)
            with suppress(RuntimeError):  # a browser has no threads, and calls `tick_without_threads` instead
                _thread.start()
    try:
        try:
            yield
        finally:
            with _lock:
                _timers.discard(timer)
    except (BadInput, RuleError):
        raise
    except _Stuck as stuck:
        with _lock:  # again, in case it struck just as the rule was finishing
            _timers.discard(timer)
        raise RuleError(f"{_blame(stuck)} was still running after {PATIENCE:g} s. Is it an endless loop?") from None
    except (Exception, SystemExit) as raised:
        # Python wraps the StopIteration of a failed `next` if the round is played within a generator of ours.
        is_wrapped = type(raised) is RuntimeError and isinstance(raised.__cause__, StopIteration)
        error = raised.__cause__ if is_wrapped and raised.__cause__ else raised
        if culprit := blame_for_none(error):
            raise RuleError(culprit) from error
        raise RuleError(f"{_blame(error)} went wrong. {described(error)}") from error


@contextmanager
def our_own_work() -> Iterator[None]:
    """Pauses this thread's timers for slow work of ours that a designer's code has called, and that always ends."""
    with _lock:
        running = [each for each in _timers if each.thread == threading.get_ident() and not each.is_paused]
    try:
        for timer in running:
            timer.is_paused = True
        yield
    finally:
        for timer in running:
            timer.is_paused = False


def tick_without_threads() -> None:
    """Does the watchdog thread's work. In a browser, a signal handler calls this every `TICK` seconds."""
    if any(timer.tick() for timer in list(_timers)):
        raise _Stuck


def _watch_timers() -> None:
    import ctypes

    global _thread
    while True:
        time.sleep(TICK)
        with _lock:
            if not _timers:
                _thread = None
                return
            for timer in _timers:
                if timer.tick():
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(timer.thread), ctypes.py_object(_Stuck))


def _blame(error: BaseException) -> str:
    """Names the deepest line that the user wrote, or failing that the deepest in a shipped game."""
    frames = [
        (frame.f_code.co_filename, line if line and line > 0 else frame.f_code.co_firstlineno, frame.f_code.co_name)
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    theirs = [frame for frame in frames if not source.is_library(frame[0]) and not source.is_engine(frame[0])]
    theirs = [frame for frame in theirs if not frame[0].startswith(source.PACKAGE)] or theirs
    named = [frame for frame in theirs if not frame[2].startswith("<")] or theirs
    return f"The rule {source.place(*named[-1])}" if named else "A rule"
