"""Reads notebooks, runs them in a fresh kernel, and saves their new outputs."""

import difflib
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import nbformat

from workbench.analysis.display.claim import CARRY_ON, VERDICT
from workbench.core.errors import BadInput
from workbench.core.files.encodings import decode
from workbench.core.files.text import about_file, read_bytes, write_whole
from workbench.widgets import WIDGET

MOST_BYTES = 200_000_000


class RunFailed(BadInput):
    """A notebook could not be run to its end. The message names the cell and the cause."""


class Refreshed(NamedTuple):
    moved: list[str]  # the lines of output that changed
    broken: list[str]  # each broken claim, with its cell


def refresh(path: Path) -> Refreshed:
    """Run a notebook and save its outputs, with a static table in place of each widget.

    If a cell fails, the file is left as it was. Prose that is saved to the file during the run is kept.
    """
    ran = read(path)
    before = [output_lines(cell) for cell in code_cells(ran)]
    try:
        run(ran, path.parent)
    except RunFailed as failure:
        raise BadInput(f"{path.name}: nothing was saved, because {failure}") from None
    notebook = read(path)
    if [cell.source for cell in code_cells(notebook)] != [cell.source for cell in code_cells(ran)]:
        raise BadInput(f"{path.name}: its code was changed and saved while it ran, so it is left as it is. Run again.")
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update({key: ran.metadata[key] for key in ["language_info"] if key in ran.metadata})
    for cell, fresh in zip(code_cells(notebook), code_cells(ran), strict=True):
        for output in fresh.outputs:
            output.get("data", {}).pop(WIDGET, None)
        cell.outputs = [output for output in fresh.outputs if output.get("data", True)]
        cell.execution_count = fresh.execution_count
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())
    moved = [line for cell, old in zip(code_cells(notebook), before, strict=True) for line in _moved(cell, old)]
    return Refreshed(moved, failures(notebook))


def executed(path: Path) -> Any:
    """Read a notebook, and refuse it if any cell has never been run, because nbval would skip that cell."""
    notebook = read(path)
    if has_unrun_cells(notebook):
        raise BadInput(f"{path.name} has cells that were never run. Run `workbench refresh` on it first.")
    return notebook


def read(path: Path) -> Any:
    with about_file(path.name):
        text = decode(read_bytes(path, MOST_BYTES), path.name)
        try:
            return nbformat.reads(text, as_version=4)
        except Exception:
            raise BadInput("it is not a notebook.") from None


def run(notebook: Any, folder: Path) -> None:
    """Run every cell in a new kernel, replacing the outputs in memory. Broken claims are shown and do not stop it."""
    from jupyter_client.kernelspec import KernelSpec
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    # Use this Python, as nbval does, whichever kernel the notebook was last saved with.
    manager = AsyncKernelManager()
    manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    settings: dict[str, Any] = {
        "record_timing": False,
        "store_widget_state": False,
        "coalesce_streams": True,
        "timeout": None,
    }
    started: list[Any] = []
    settings["on_cell_start"] = lambda cell, cell_index: started.append(cell)
    try:
        NotebookClient(notebook, manager, resources={"metadata": {"path": str(folder)}}, **settings).execute(
            cleanup_kc=True, stderr=subprocess.DEVNULL, env={**os.environ, CARRY_ON: "1"}
        )
    except CellExecutionError as error:
        cause = error_text(error.ename, error.evalue)
        raise RunFailed(f"{_cell_name(notebook, started[-1])} failed. {cause}") from None
    except DeadKernelError:
        where = f" in {_cell_name(notebook, started[-1])}" if started else ""
        raise RunFailed(f"its kernel died{where}.") from None


def failures(notebook: Any) -> list[str]:
    """Describe each broken claim and each unexpected error among the notebook's outputs."""
    found = []
    for cell in code_cells(notebook):
        for output in cell.outputs:
            if is_broken_claim(output):
                found.append(f"{_cell_name(notebook, cell)}: {output.data['text/plain']}")
            elif output.output_type == "error" and "raises-exception" not in cell.metadata.get("tags", ()):
                found.append(f"{_cell_name(notebook, cell)} failed. {error_text(output.ename, output.evalue)}")
    return found


def is_broken_claim(output: Any) -> bool:
    return bool(output.get("metadata", {}).get(VERDICT) == "broken")


def has_unrun_cells(notebook: Any) -> bool:
    return any(cell.source.strip() and not cell.execution_count for cell in code_cells(notebook))


def code_cells(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def error_text(name: str, text: str) -> str:
    return text if name == "BrokenClaim" else f"{name}: {text}"


def output_text(output: Any) -> str:
    data = output.get("data", {})
    return str(output.get("text") or data.get("text/markdown") or data.get("text/plain", ""))


def output_lines(cell: Any) -> list[str]:
    return "\n".join(map(output_text, cell.get("outputs", []))).strip().splitlines()


def _cell_name(notebook: Any, cell: Any) -> str:
    """Name a cell by the number that Run All gives it, by its first line and by the heading above it."""
    above = notebook.cells[: next(at for at, each in enumerate(notebook.cells) if each is cell)]
    number = 1 + sum(each.cell_type == "code" and bool(each.source.strip()) for each in above)
    prose = "\n".join(each.source for each in above if each.cell_type == "markdown")
    under = "".join(f", under “{heading}”" for heading in re.findall(r"(?m)^#+ +(.+)", prose)[-1:])
    start = cell.source.strip().partition("\n")[0]
    return f"cell {number} (`{start[:60]}{'…' if len(start) > 60 else ''}`{under})"


def _moved(cell: Any, before: list[str]) -> Iterator[str]:
    changes = [line for line in difflib.ndiff(before, output_lines(cell)) if line[0] in "+-" and line[1:].strip()]
    if changes:
        yield f"cell {cell.execution_count}:"
        yield from (f"  {'was' if line[0] == '-' else 'now'} {line[2:]}" for line in changes)
