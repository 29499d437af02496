"""Exports a notebook's prose and outputs as one HTML page, without code, that needs no network."""

import copy
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.analysis.display.claim import VERDICT
from workbench.analysis.display.pages import page
from workbench.core.errors import BadInput
from workbench.core.files.folders import shown
from workbench.core.files.text import write_whole
from workbench.widgets import WIDGET
from workbench.workspace import notebooks
from workbench.workspace.markdown_html import prose_html

FAILED = Markup('<p class="failed">{}</p>')
BODY = Markup('<main class="notebook">\n{}\n</main>')
EXPORTED = Markup("<!-- exported by workbench -->")
AS_SAVED = Markup("<p><small>This page shows what was last saved, which has not been checked since.</small></p>")
LEFT_OUT = "remove-cell"  # other exporters know this tag too
STILL, HOW_TO_WAKE = "<small>A still of a live panel", ": run the cell to use it"
# A claim that was printed, or was saved by an earlier release, has no metadata and is known only by its text.
VERDICT_IN_TEXT = re.compile(r"(?s)\b(?:Held|Too close to call|Broken): (?=.*?\. Found: )")


def export(path: Path, target: Path | None = None, as_saved: bool = False) -> Path:
    """Write the page. Cells tagged "remove-cell" are left out, and the notebook's own file is not changed.

    A claim that holds may leave no output, and its verdict can depend on any file. So the notebook is always run again
    first, unless `as_saved`. Broken claims and failed cells are shown, and raise BadInput once the page is written.
    """
    notebook, target = notebooks.read(path), target or path.with_suffix(".html")
    if target.exists() and EXPORTED.encode() not in target.read_bytes():
        raise BadInput(f"{target} is already there and is not an export; choose another name with --to.")
    out_of_date = ""
    if as_saved:
        notebook = notebooks.executed(path)
    else:
        try:
            notebooks.run(fresh := copy.deepcopy(notebook), path.parent)
            notebook = fresh
        except notebooks.RunFailed as failure:
            out_of_date = str(failure)

    failures, parts = notebooks.failures(notebook), [EXPORTED]
    if failures:
        parts.append(FAILED.format(f"Broken claims and failed cells on this page: {len(failures)}. They are in red."))
    if out_of_date:
        failures.append(f"its figures may be out of date, because {out_of_date}")
        parts.append(FAILED.format(f"These figures may be out of date, because {out_of_date}"))
    elif as_saved:
        parts.append(AS_SAVED)
    for cell in notebook.cells:
        parts += _cell_html(cell, path.parent, bool(out_of_date))
    write_whole(target, page(_title(notebook) or path.stem, BODY.format(Markup("\n").join(parts))).encode())
    if failures:
        raise BadInput("\n  ".join([f"Wrote {shown(target)}, but it shows that in {path.name}:", *failures]))
    return target


def _shows_claim(output: Any) -> bool:
    is_marked = VERDICT in output.get("metadata", {}) or output.get("ename") == "BrokenClaim"
    return is_marked or bool(VERDICT_IN_TEXT.search(notebooks.output_text(output)))


def _title(notebook: Any) -> str:
    lines = [line for cell in notebook.cells if cell.cell_type == "markdown" for line in cell.source.splitlines()]
    return next((line[2:] for line in lines if line.startswith("# ")), "")


def _cell_html(cell: Any, folder: Path, is_out_of_date: bool) -> Iterator[Markup]:
    is_left_out = LEFT_OUT in cell.metadata.get("tags", ())
    if cell.cell_type == "markdown" and not is_left_out:
        yield prose_html(cell.source, folder, cell.get("attachments"))
    for output in cell.get("outputs", ()):
        # A failure is shown even in a cell that is left out, because the top of the page counts it.
        if output.output_type == "error" or notebooks.is_broken_claim(output):
            yield _output_html(output, folder)
        elif is_left_out:
            continue
        elif is_out_of_date and _shows_claim(output):
            yield FAILED.format(VERDICT_IN_TEXT.sub("Not checked: ", notebooks.output_text(output)))
        else:
            yield _output_html(output, folder)


def _output_html(output: Any, folder: Path) -> Markup:
    if output.output_type == "error":
        lead = "" if output.ename == "BrokenClaim" else "A cell failed here. "
        return FAILED.format(lead + notebooks.error_text(output.ename, output.evalue))
    data = output.get("data", {})
    if "text/html" in data:
        return Markup(data["text/html"].replace(STILL + HOW_TO_WAKE, STILL))
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return prose_html(data[kind], folder)
    if "image/svg+xml" in data:
        return Markup(data["image/svg+xml"])
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            alt = output.metadata.get(kind, {}).get("alt", "A chart")
            return Markup('<img alt="{}" src="data:{};base64,{}">').format(alt, kind, data[kind].strip())
    text = output.get("text") or ("" if WIDGET in data else data.get("text/plain", ""))
    return Markup("<pre>{}</pre>").format(text) if text else Markup()
