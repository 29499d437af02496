"""The builder's widgets for mending saved characters: the list of them, their leftovers, and a file's raw text."""

import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import ipywidgets as w

from workbench.analysis.display.value_words import as_words
from workbench.core.errors import BadInput
from workbench.core.files.encodings import decode
from workbench.core.files.shelf import Shelf
from workbench.core.files.text import about_file, read_bytes, write_whole
from workbench.core.files.toml import MOST_TOML_BYTES, read_toml
from workbench.core.sheet import Character
from workbench.widgets.parts.elements import column, html, notice, row
from workbench.widgets.parts.panel import Panel
from workbench.widgets.sheets.salvage import Leftover, places_for

MOST_LETTERS = 300  # shown of one leftover


def misfit_line(panel: Panel, name: str, reason: str, mend: Callable[[], object]) -> Any:
    """Say why a saved character does not fit, beside a button that opens it."""
    said = html(notice(f"{name} needs mending: {reason}", "warning"), "wb-grow wb-said")
    return row(said, panel.paced_button(f"Mend {name}", mend), classes="wb-misfit")


def leftover_line(
    panel: Panel, kind: type[Character], leftover: Leftover, move: Callable[[Leftover, str], object]
) -> Any:
    """Show a value that has no place on the sheet, with a list of the fields that could take it."""
    places = w.Dropdown(
        options=[("Move it to…", ""), *((each.label, each.name) for each in places_for(kind, leftover))]
    )
    places.disabled = len(places.options) == 1
    panel.on_change(places, lambda: move(leftover, places.value))
    return row(html(describe(leftover), "wb-grow"), places, classes="wb-leftover")


def describe(leftover: Leftover) -> str:
    name = f"{leftover.key} in {leftover.within}" if leftover.within else leftover.key
    words = as_words(leftover.value)
    return f"{name}: {words if len(words) <= MOST_LETTERS else words[:MOST_LETTERS] + '…'}"


def text_editor(
    panel: Panel, shelf: Shelf, file: Path, mended: Callable[[], object], more: Mapping[str, Callable[[], object]]
) -> Any:
    """Show the text of a file that cannot be parsed, for correcting by hand. `more` labels further buttons."""
    buttons = [panel.paced_button(label, action, "wb-quiet") for label, action in more.items()]
    try:
        box = w.Textarea(decode(read_bytes(file, MOST_TOML_BYTES)), rows=12)
    except BadInput:
        return column(html(f"{file.name} cannot be opened here."), row(*buttons), classes="wb-mending")

    refusal = html()

    def save() -> None:
        try:
            _replace_text(shelf, file, box.value)
        except BadInput as problem:  # shown here, because on a phone the panel's message is far below
            refusal.value = notice(str(problem), "error")
        else:
            mended()

    advice = html(f"This is the text of {file.name}. Correct it here; a copy of the old file is kept.")
    actions = row(panel.paced_button("Save the text", save, "wb-primary"), *buttons)
    return column(advice, box, refusal, actions, classes="wb-mending")


def _replace_text(shelf: Shelf, file: Path, text: str) -> None:
    """Replace a file's text, but only with text that can be parsed."""
    try:
        with tempfile.TemporaryDirectory() as folder, about_file("The text is not saved"):
            write_whole(trial := Path(folder, file.name), text.encode())
            read_toml(trial, shelf.game)
        shelf.back_up(file)
        write_whole(file, text.encode())
    except OSError as cause:
        raise BadInput(f"{file.name} cannot be written ({cause.strerror}).") from None
