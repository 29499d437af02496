"""The stepper's drawers: who plays whom, the debrief and the log."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from workbench.core.files.folders import shown
from workbench.play import RATINGS, Fight
from workbench.widgets.parts.pacing import Typing
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import column, download, fill, html, row, text_box

RUNNERS = {
    "A person, real dice": ("person", "hand"),
    "A person, dice rolled for them": ("person", "auto"),
    "Their tactic, real dice": ("tactic", "hand"),
    "Their tactic, dice rolled for them": ("tactic", "auto"),
}


class Drawer:
    """It lasts as long as the fight is on show, so closing it loses nothing. `changed` redraws the stepper."""

    def __init__(self, panel: Panel, fight: Fight, changed: Callable[[], None]) -> None:
        self._panel, self._fight, self._changed = panel, fight, changed
        self.box = column()

    def refresh(self) -> None:
        """Called when it opens, and at each redraw while it is open."""


class WhoPlaysDrawer(Drawer):
    _drawn: Sequence[str] = ()

    def refresh(self) -> None:
        names = [fighter.name for fighter in self._fight.fighters]
        if names != self._drawn:
            self._drawn = names
            fill(self.box, [row(*map(self._line, names), classes="wb-grid")])

    def _line(self, name: str) -> Any:
        picker = w.Dropdown(options=list(RUNNERS.items()), value=tuple(self._fight.view.control(name)))

        def picked() -> None:
            self._fight.run(name, *picker.value)
            self._changed()

        return row(html(name, "wb-label"), self._panel._watch(picker, picked), classes="wb-field")


class DebriefDrawer(Drawer):
    def __init__(self, panel: Panel, fight: Fight, changed: Callable[[], None]) -> None:
        super().__init__(panel, fight, changed)
        self._player, self._text = text_box("Player"), text_box("Anything else?", classes="wb-grow")
        self._scales = {name: w.ToggleButtons(options=[1, 2, 3, 4, 5], value=None) for name in RATINGS}
        self._heading, typing = html(classes="wb-heading"), Typing()
        typing.listen(
            self._text, lambda: typing.when_quiet(lambda: panel._attempt(self.save) if self.is_filled_in else None)
        )
        ratings = [
            row(html(name.title()), scale, classes=f"wb-rating wb-rating-{name}")
            for name, scale in self._scales.items()
        ]
        self.box.children = [
            self._heading,
            row(*ratings, html("1 is poor, 5 is great", "wb-meaning")),
            row(self._player, self._text, panel._paced("Save debrief", self.save, "wb-primary")),
        ]

    @property
    def is_filled_in(self) -> bool:
        return bool(self._text.value.strip()) or any(scale.value for scale in self._scales.values())

    def refresh(self) -> None:
        given = [each.get("player") or "someone" for each in self._fight.view.feedback if each["kind"] == "debrief"]
        so_far = (
            Markup(" <small>So far: {}</small>").format(", ".join({name.casefold(): name for name in given}.values()))
            if given
            else ""
        )
        self._heading.value = Markup("How was it? Each player in turn.") + so_far

    def save(self) -> None:
        player = self._player.value.strip()
        self._fight.debrief(player, text=self._text.value, **{name: each.value for name, each in self._scales.items()})
        self._player.value = self._text.value = ""
        for scale in self._scales.values():
            scale.value = None
        self._panel._say(f"Thank you{', ' + player if player else ''}. The next player can go.")
        self._changed()


class LogDrawer(Drawer):
    def refresh(self) -> None:
        fight = self._fight
        fight.save()
        if not fight.view.has_log:
            fill(self.box, [html("The log begins with the first step.")])
            return
        where = (
            f"Saved as you play, in {shown(fight.path)}" if fight.path else "This fight is not being written to disk."
        )
        link = download("Download the log", *fight.view.csv(), "text/csv")
        fill(self.box, [row(html(link), html(where, "wb-meaning"))])
