"""Shows a progress bar for long jobs only, and leaves nothing in a saved notebook or for nbval to compare."""

import re
import sys
import textwrap
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from workbench.simulation.compiling import NO_COMPILER

PATIENCE = 0.5  # seconds before a bar appears


class PlainPython(UserWarning):
    """Rules that would have been compiled are running as plain Python."""


class _Job:
    def __init__(self, total: int, unit: str) -> None:
        self.notes: dict[str, str] = {}  # each warning that has been given, and its reason for the bar
        self._settings = {"total": total, "unit": f" {unit}", "unit_scale": True, "leave": False}
        self._began, self._done = time.monotonic(), 0
        self._bar: Any = None
        self._display: Any = None

    def advance(self, count: int) -> None:
        """Add to the work done. A count of 0 means waiting for the compiler, and a negative one takes work back."""
        self._done += count
        label = _brief([*self.notes.values()][-1]) if self.notes else "" if count else "Compiling the rules"
        if self._bar is not None:
            self._label(label)
            self._bar.update(count)
        elif time.monotonic() - self._began > PATIENCE:
            self._open()
            self._label(label)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        if self._display is not None:
            self._display.update({}, raw=True)  # a saved view of a closed widget says "model not found"
            self._bar.container.close()

    def _label(self, label: str) -> None:
        if label != self._bar.desc:
            self._bar.set_description_str(label)

    def _open(self) -> None:
        if not _is_in_notebook():
            from tqdm import tqdm

            self._bar = tqdm(disable=None, initial=self._done, **self._settings)
            self._bar.desc = ""  # which a bar that is switched off lacks
            return

        from IPython.display import display
        from tqdm.notebook import tqdm as in_notebook

        self._bar = in_notebook(display=False, initial=self._done, **self._settings)
        self._bar.displayed = True
        view = {"version_major": 2, "version_minor": 0, "model_id": self._bar.container.model_id}
        self._display = display({"application/vnd.jupyter.widget-view+json": view}, raw=True, display_id=True)


def _is_in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


def lasting(note: str) -> str:
    """Return a note as it is displayed. Notebooks leave out a missing compiler, so that nbval passes anywhere."""
    if NO_COMPILER in note and _is_in_notebook():
        return re.sub(rf"These rules [^.]*{re.escape(NO_COMPILER)}\. ?", "", note).strip()
    return note


def _brief(reason: str) -> str:
    """Shorten a reason to leave room for the bar. The warning has the full text."""
    return textwrap.shorten(f"Plain Python: {reason}", 60, placeholder="…")


_current: ContextVar[_Job | None] = ContextVar("job", default=None)
_listener: ContextVar[Callable[[int], None] | None] = ContextVar("listener", default=None)


@contextmanager
def progress(total: int, unit: str = "fights") -> Iterator[Callable[[int], None]]:
    """Run a job of `total` units, and yield the function that advances its bar."""
    job, outer = _Job(total, unit), _current.get()
    job.notes = outer.notes if outer else {}
    token = _current.set(job)
    try:
        yield _listener.get() or job.advance
    finally:
        _current.reset(token)
        job.close()


@contextmanager
def reported_to(advance: Callable[[int], None]) -> Iterator[None]:
    """Have the jobs that run inside this block report their work to `advance`, and show no bars of their own."""
    token = _listener.set(advance)
    try:
        yield
    finally:
        _listener.reset(token)


def say_why_slow(note: str, reason: str = "") -> None:
    """Warn that a job will be slow, once for each job, and show the reason on its bar."""
    job = _current.get()
    if job is None or note not in job.notes:
        if job:
            job.notes[note] = reason or note
        if lasting(note):
            # With no path or line, which would differ from one kernel to the next and so fail nbval.
            warnings.warn_explicit(note, PlainPython, "workbench", 0)
