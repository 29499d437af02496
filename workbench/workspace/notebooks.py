"""Running notebooks again to refresh their outputs, and exporting them as pages."""

import difflib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from markupsafe import Markup

from workbench.analysis.display.pages import page
from workbench.core.errors import BadInput
from workbench.core.files.text import about_file, decode, read_bytes, write_whole

MOST_BYTES = 200_000_000
WIDGET = "application/vnd.jupyter.widget-view+json"
EXPORTED = Markup("<!-- exported by workbench -->")


def refresh(path: Path) -> list[str]:
    """Run a notebook and save it, with a still in place of each widget. Gives the lines of output that moved.

    If a cell fails, or a claim is broken, the file stays as it was.
    """
    notebook = _read(path)
    before = [_text(cell) for cell in notebook.cells]
    with about_file(path.name):
        _run(notebook, path.parent)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET, None)
            cell.outputs = [output for output in cell.outputs if output.get("data", True)]
    write_whole(path, (nbformat.writes(notebook) + "\n").encode())
    return [line for cell, old in zip(notebook.cells, before, strict=True) for line in _moved(cell, old)]


def export(path: Path, target: Path | None = None) -> Path:
    """Write the notebook's prose and saved outputs, without code, as one page that needs no network."""
    from nbconvert.filters import markdown2html_mistune
    from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

    notebook, target = executed(path), target or path.with_suffix(".html")
    if target.exists() and EXPORTED.encode() not in target.read_bytes():
        raise BadInput(f"{target} is already there and is not an export; choose another name with --to.")
    parts = [EXPORTED]
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            renderer = IPythonRenderer(
                escape=False,
                embed_images=True,
                exclude_anchor_links=True,
                path=str(path.parent),
                attachments=cell.get("attachments", {}),
            )
            parts.append(Markup(MarkdownWithMath(renderer=renderer).render(cell.source)))
        elif cell.cell_type == "code":
            parts += [_output_html(output, markdown2html_mistune) for output in cell.outputs]
    headings = [
        line[2:]
        for cell in notebook.cells
        if cell.cell_type == "markdown"
        for line in cell.source.splitlines()
        if line[:2] == "# "
    ]
    write_whole(target, page(headings[0] if headings else path.stem, Markup("\n").join(parts)).encode())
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


def _run(notebook: Any, folder: Path) -> None:
    from jupyter_client.kernelspec import KernelSpec
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    # This Python, as nbval uses, whichever kernel the notebook was last saved with.
    manager = AsyncKernelManager()
    manager._kernel_spec = KernelSpec(argv=[sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"])
    settings = {"record_timing": False, "store_widget_state": False, "coalesce_streams": True, "timeout": None}
    try:
        NotebookClient(notebook, manager, resources={"metadata": {"path": str(folder)}}, **settings).execute(
            cleanup_kc=True, stderr=subprocess.DEVNULL
        )
    except CellExecutionError as error:
        cause = error.evalue if error.ename == "BrokenClaim" else f"{error.ename}: {error.evalue}"
        raise BadInput(f"nothing was saved, because a cell failed. {cause}") from None
    except DeadKernelError:
        raise BadInput("nothing was saved, because its kernel died.") from None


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
    data = output.get("data", {})
    if "text/html" in data:
        return Markup(data["text/html"])
    if "text/markdown" in data:
        return Markup(markdown(data["text/markdown"]))
    if "image/svg+xml" in data:
        return Markup(data["image/svg+xml"])
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            alt = output.metadata.get(kind, {}).get("alt", "A chart")
            return Markup('<img alt="{}" src="data:{};base64,{}">').format(alt, kind, data[kind].strip())
    text = output.get("text") or ("" if WIDGET in data else data.get("text/plain", ""))
    return Markup("<pre>{}</pre>").format(text) if text else Markup()
