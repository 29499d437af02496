"""Pinning a note to the moment."""

from collections.abc import Callable
from functools import partial

import ipywidgets as w

from workbench.play import NOTE_TAGS, Fight
from workbench.widgets.parts.pacing import Typing
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import row, text_box


class NoteBar:
    def __init__(self, panel: Panel, fight: Fight, changed: Callable[[], None]) -> None:
        self._panel, self._fight, self._changed = panel, fight, changed
        self._text, typing = text_box("A note on this moment (optional)", classes="wb-grow"), Typing()
        typing.listen(
            self._text, lambda: typing.when_quiet(lambda: panel._attempt(self.save) if self.is_filled_in else None)
        )
        rules = [(name.replace("_", " "), name) for name in sorted(fight.rules.game.glossary)]
        self._rule = w.Dropdown(options=[("No particular rule", ""), *rules])
        pins = [panel._paced(tag.title(), partial(self.save, tag), "wb-chip") for tag in NOTE_TAGS if tag != "note"]
        self.box = row(self._text, self._rule, *pins, classes="wb-notes")

    @property
    def is_filled_in(self) -> bool:
        return bool(self._text.value.strip())

    def save(self, tag: str = "note") -> None:
        self._fight.note(tag, self._text.value, self._rule.value)
        self._text.value, self._rule.value = "", ""
        self._panel._say(f"Pinned {'the note' if tag == 'note' else f'“{tag}”'} to step {self._fight.steps}.")
        self._changed()
