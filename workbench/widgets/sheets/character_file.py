"""Saves the builder's character to a file on the player's own device, and opens such a file."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from workbench.core.errors import BadInput
from workbench.core.files.text import about_file, file_stem
from workbench.core.files.toml import MOST_TOML_BYTES
from workbench.core.sheet import Character
from workbench.widgets.parts.elements import download, fill, html, notice, row
from workbench.widgets.parts.panel import Panel
from workbench.widgets.sheets.salvage import salvage_file
from workbench.widgets.sheets.sheet_draft import FormState


def file_link(sheet: Character) -> Markup:
    """Return a link that downloads the very file that `sheet.save` writes."""
    with TemporaryDirectory() as folder:
        content = type(sheet).save(sheet, Path(folder, "character.toml")).read_bytes()  # `save` may be a line of it
    return download("Save to a file", f"{file_stem(sheet.name)}.toml", content, "application/toml")


class FileOpener:
    """The button that opens a file, and a place near it to say how that went."""

    def __init__(
        self, panel: Panel, kind: Callable[[], type[Character]], opened: Callable[[str, FormState], None]
    ) -> None:
        self._panel, self._kind, self._opened = panel, kind, opened
        self.button, self.said = row(), html()
        self._renew()

    def _renew(self) -> None:
        # A new button each time, because the old one would not notice the same file being picked again.
        upload = w.FileUpload(description="Open a file", icon="", _dom_classes=("wb-open-file",))
        fill(self.button, [self._panel.on_change(upload, lambda: self._open(upload.value[0]))])

    def _open(self, file: Any) -> None:
        self._renew()
        try:
            with about_file(file["name"]):
                state = _form_from(self._kind(), file)
        except BadInput as problem:
            self.said.value = notice(f"{problem} Nothing here has changed.", "error")
        else:
            self.said.value = ""
            self._opened(str(state.contents.values["name"]), state)


def _form_from(kind: type[Character], file: Any) -> FormState:
    """Read an upload. Values that today's sheet has no place for are kept, for the builder to mend."""
    if file["size"] > MOST_TOML_BYTES:
        raise BadInput(f"it is larger than the limit of {MOST_TOML_BYTES / 1e6:g} MB, so it is no character.")
    with TemporaryDirectory() as folder:
        path = Path(folder, file_stem(Path(file["name"]).stem) + ".toml")
        path.write_bytes(bytes(file["content"]))
        kind, contents = salvage_file(kind, path)
    if "name" not in contents.values or (len(contents.values) == 1 and contents.leftovers):
        raise BadInput("it holds no character. Pick a file that was made with “Save to a file”.")
    return FormState(contents, sheet_class=kind.__name__)
