"""The sections that open under the stepper's toolbar: their base class, who runs each fighter, and the log."""

from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets as w

from workbench.core.files.folders import shown
from workbench.play import Fight
from workbench.widgets.parts.elements import column, download, fill, html, row
from workbench.widgets.parts.panel import Panel

RUNNERS = {
    "A person, real dice": ("person", "hand"),
    "A person, dice rolled for them": ("person", "auto"),
    "Their tactic, real dice": ("tactic", "hand"),
    "Their tactic, dice rolled for them": ("tactic", "auto"),
}


class Drawer:
    """A section that keeps its widgets while it is closed, so no input is lost. `changed` redraws the stepper."""

    def __init__(self, panel: Panel, fight: Fight, changed: Callable[[], None]) -> None:
        self._panel, self._fight, self._changed = panel, fight, changed
        self.box = column()

    def refresh(self) -> None:
        """Update the contents. This is called on opening, and at each redraw while the drawer is open."""


class WhoPlaysDrawer(Drawer):
    _drawn: Mapping[str, object] = {}

    def refresh(self) -> None:
        view = self._fight.view
        controls = {each.name: view.control(each.name) for each in (*view.fighters, *view.deciders)}
        if controls != self._drawn:
            self._drawn = controls
            fill(self.box, [row(*map(self._line, controls), classes="wb-grid")])

    def _line(self, name: str) -> Any:
        picker = w.Dropdown(options=list(RUNNERS.items()), value=tuple(self._fight.view.control(name)))

        def picked() -> None:
            self._fight.run(name, *picker.value)
            self._drawn = {**self._drawn, name: picker.value}
            self._changed()

        return row(html(name, "wb-label"), self._panel.on_change(picker, picked), classes="wb-field")


class LogDrawer(Drawer):
    def refresh(self) -> None:
        fight = self._fight
        fight.save()
        if not fight.view.has_log:
            fill(self.box, [html("The log begins with the first step.")])
            return
        where = f"Saved as you play, in {shown(fight.path)}" if fight.path else "This log is not being written to disk."
        link = download("Download the log", *fight.view.csv(), "text/csv")
        fill(self.box, [row(html(link), html(where, "wb-meaning"))])
