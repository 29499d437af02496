"""Running notebooks again to refresh their outputs, and exporting them as pages."""

import difflib
import hashlib
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup

from workbench.analysis.display.pages import page
from workbench.core.errors import BadInput
from workbench.core.files.folders import shown
from workbench.core.files.text import about_file, decode, read_bytes, write_whole

MOST_BYTES = 200_000_000
WIDGET = "application/vnd.jupyter.widget-view+json"
FAILED = Markup('<p class="failed">{}</p>')
BODY = Markup('<main class="notebook">\n{}\n</main>')
EXPORTED = Markup("<!-- exported by workbench -->")
LEFT_OUT = "remove-cell"  # the tag that other exporters know too
STILL, HOW_TO_WAKE = "<small>A still of a live panel", ": run the cell to use it"


def refresh(path: Path) -> list[str]:
    """Run a notebook and save it, with a still in place of each widget. Gives the lines of output that moved.

    If a cell fails, or a claim is broken, the file stays as it was. So does whatever is saved to it meanwhile.
    """
    ran = _read(path)
    before = [_text(cell) for cell in _code(ran)]
    saved = _digest(ran)
    try:
        with about_file(path.name):
            _run(ran, path.parent)
    except BadInput as failure:
        write_whole(_failure_file(path), f"{saved}\n{failure}".encode())
        raise
    _failure_file(path).unlink(missing_ok=True)
    notebook = _read(path)
    if [cell.source for cell in _code(notebook)] != [cell.source for cell in _code(ran)]:
        raise BadInput(f"{path.name}: its code was changed and saved while it ran, so it is left as it is. Run again.")
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update({key: ran.metadata[key] for key in ["language_info"] if key in ran.metadata})
    for cell, fresh in zip(_code(notebook), _code(ran), strict=True):
        for output in fresh.outputs:
            output.get("data", {}).pop(WIDGET, None)
        cell.outputs = [output for output in fresh.outputs if output.get("data", True)]
        cell.execution_count = fresh.execution_count
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())
    return [line for cell, old in zip(_code(notebook), before, strict=True) for line in _moved(cell, old)]


def export(path: Path, target: Path | None = None) -> Path:
    """Write the notebook's prose and saved outputs, without code, as one page that needs no network.

    Cells tagged "remove-cell" are left out. A broken claim or a failed cell is shown on the page, and is an error
    once the page is written.
    """
    from workbench.workspace.prose import prose_html

    notebook, target = executed(path), target or path.with_suffix(".html")
    if target.exists() and EXPORTED.encode() not in target.read_bytes():
        raise BadInput(f"{target} is already there and is not an export; choose another name with --to.")
    failures = [
        f"{_named(notebook, cell)} failed. {_cause(output.ename, output.evalue)}"
        for cell in _code(notebook)
        for output in cell.outputs
        if output.output_type == "error" and "raises-exception" not in cell.metadata.get("tags", ())
    ]
    parts = [EXPORTED]
    if failures:
        parts.append(FAILED.format(f"Broken claims and failed cells on this page: {len(failures)}. They are in red."))
    if failure := _last_failure(path, notebook):
        failures.append(f"its figures are out of date, because its last refresh failed. {failure}")
        parts.append(FAILED.format(f"These figures are out of date: the last refresh failed. {failure}"))
    for cell in notebook.cells:
        # A failure is shown even where its cell is left out, since the page's top says that it is there.
        is_left_out = LEFT_OUT in cell.metadata.get("tags", ())
        if cell.cell_type == "markdown" and not is_left_out:
            parts.append(prose_html(cell.source, path.parent, cell.get("attachments")))
        elif cell.cell_type == "code":
            outputs = [each for each in cell.outputs if each.output_type == "error" or not is_left_out]
            parts += [_output_html(output, partial(prose_html, folder=path.parent)) for output in outputs]
    headings = [
        line[2:]
        for cell in notebook.cells
        if cell.cell_type == "markdown"
        for line in cell.source.splitlines()
        if line[:2] == "# "
    ]
    write_whole(target, page(headings[0] if headings else path.stem, BODY.format(Markup("\n").join(parts))).encode())
    if failures:
        raise BadInput("\n  ".join([f"Wrote {shown(target)}, but it shows that in {path.name}:", *failures]))
    return target


def executed(path: Path) -> Any:
    """The notebook, if every cell has been run. nbval would skip one that has not."""
    notebook = _read(path)
    if any(cell.cell_type == "code" and cell.source.strip() and not cell.execution_count for cell in notebook.cells):
        raise BadInput(f"{path.name} has cells that were never run. Run `workbench refresh` on it first.")
    return notebook


def _read(path: Path) -> Any:
    with about_file(path.name):
        text = decode(read_bytes(path, MOST_BYTES))
        try:
            return nbformat.reads(text, as_version=4)
        except Exception:
            raise BadInput("it is not a notebook.") from None


def _failure_file(path: Path) -> Path:
    """A failed refresh leaves the notebook alone, so its old verdicts would pass for today's without this."""
    return path.with_name(f".{path.name}.failed")


def _last_failure(path: Path, notebook: Any) -> str:
    """Why its last refresh failed, unless it has been run and saved since."""
    with suppress(OSError):
        digest, _, failure = _failure_file(path).read_text(encoding="utf-8").partition("\n")
        if digest == _digest(notebook):
            return failure.partition("failed. ")[2] or failure
    return ""


def _digest(notebook: Any) -> str:
    return hashlib.sha256(repr([_text(cell) for cell in _code(notebook)]).encode(errors="replace")).hexdigest()


def _code(notebook: Any) -> list[Any]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _named(notebook: Any, cell: Any) -> str:
    """A cell by the number that Run All gives it, by its heading and by how it starts."""
    above = notebook.cells[: next(at for at, each in enumerate(notebook.cells) if each is cell)]
    number = 1 + sum(each.cell_type == "code" and bool(each.source.strip()) for each in above)
    prose = "\n".join(each.source for each in above if each.cell_type == "markdown")
    under = "".join(f", under “{heading}”" for heading in re.findall(r"(?m)^#+ +(.+)", prose)[-1:])
    start = cell.source.strip().partition("\n")[0]
    return f"cell {number} (`{start[:60]}{'…' * (len(start) > 60)}`{under})"


def _cause(name: str, text: str) -> str:
    return text if name == "BrokenClaim" else f"{name}: {text}"


def _run(notebook: Any, folder: Path) -> None:
    from jupyter_client.kernelspec import KernelSpec
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    # This Python, as nbval uses, whichever kernel the notebook was last saved with.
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
            cleanup_kc=True, stderr=subprocess.DEVNULL
        )
    except CellExecutionError as error:
        cause = _cause(error.ename, error.evalue)
        raise BadInput(f"nothing was saved, because {_named(notebook, started[-1])} failed. {cause}") from None
    except DeadKernelError:
        where = f" in {_named(notebook, started[-1])}" if started else ""
        raise BadInput(f"nothing was saved, because its kernel died{where}.") from None


def _text(cell: Any) -> list[str]:
    texts = []
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        texts.append(output.get("text") or data.get("text/markdown") or data.get("text/plain", ""))
    return "\n".join(texts).strip().splitlines()


def _moved(cell: Any, before: list[str]) -> Iterator[str]:
    changes = [line for line in difflib.ndiff(before, _text(cell)) if line[0] in "+-" and line[1:].strip()]
    if changes:
        yield f"cell {cell.execution_count}:"
        yield from (f"  {'was' if line[0] == '-' else 'now'} {line[2:]}" for line in changes)


def _output_html(output: Any, markdown: Any) -> Markup:
    if output.output_type == "error":
        is_claim = output.ename == "BrokenClaim"
        return FAILED.format("A cell failed here. " * (not is_claim) + _cause(output.ename, output.evalue))
    data = output.get("data", {})
    if "text/html" in data:
        return Markup(data["text/html"].replace(STILL + HOW_TO_WAKE, STILL))
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return Markup(markdown(data[kind]))
    if "image/svg+xml" in data:
        return Markup(data["image/svg+xml"])
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            alt = output.metadata.get(kind, {}).get("alt", "A chart")
            return Markup('<img alt="{}" src="data:{};base64,{}">').format(alt, kind, data[kind].strip())
    text = output.get("text") or ("" if WIDGET in data else data.get("text/plain", ""))
    return Markup("<pre>{}</pre>").format(text) if text else Markup()
