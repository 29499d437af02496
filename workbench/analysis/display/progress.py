"""A progress bar that shows only for long jobs, and leaves nothing for nbval to compare."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

PATIENCE = 0.5  # seconds before a bar appears


@contextmanager
def progress(total: int, unit: str = "fights") -> Iterator[Callable[[int], None]]:
    began, done = time.monotonic(), 0
    bar: Any = None

    def advance(count: int) -> None:
        nonlocal bar, done
        done += count
        if bar is not None:
            bar.set_description_str("" if count else "Compiling the rules", refresh=not count)
            bar.update(count)
        elif time.monotonic() - began > PATIENCE:
            bar = _bar(total=total, initial=done, unit=f" {unit}", unit_scale=True, leave=False)

    try:
        yield advance
    finally:
        if bar is not None:
            bar.close()
            if hasattr(bar, "container"):
                bar.container.close()


def _bar(**settings: Any) -> Any:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel"):
        from tqdm import tqdm

        return tqdm(disable=None, **settings)

    from IPython.display import display
    from tqdm.notebook import tqdm as in_notebook

    bar = in_notebook(display=False, **settings)
    bar.displayed = True
    view = {"version_major": 2, "version_minor": 0, "model_id": bar.container.model_id}
    display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
    return bar
