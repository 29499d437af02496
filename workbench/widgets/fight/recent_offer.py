"""The list of the latest fights, from which one can be opened again after a reload."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets as w

from workbench.play import Recent, recent_fights
from workbench.widgets.fight.feedback_forms.feedback_draft import has_unsubmitted_draft
from workbench.widgets.parts.elements import column, fill, html, row
from workbench.widgets.parts.panel import Panel


class RecentOffer:
    def __init__(self, panel: Panel, folder: Path | None, game: str, reopen: Callable[[Recent], None]) -> None:
        self._panel, self._folder, self._game, self._reopen = panel, folder, game.lower(), reopen
        self._fights: list[Recent] = []
        self.box = column()
        self.refresh()

    def refresh(self) -> None:
        """Read the folder again, and redraw the list if it has changed."""
        fights = recent_fights(self._folder) if self._folder else []
        if fights != self._fights:
            self._fights = fights
            fill(self.box, [self._list(fights)] if fights else [])

    def _list(self, fights: list[Recent]) -> w.HBox:
        options = [(self._words(each), at) for at, each in enumerate(fights)]
        picker = w.Dropdown(options=options, _dom_classes=("wb-grow",))
        button = self._panel.paced_button("", lambda: self._reopen(fights[picker.value]))

        def label() -> None:
            picked = fights[picker.value]
            button.description = "Open to restore" if picked.is_rewound else "Open" if picked.is_over else "Resume"

        label()
        unfinished = sum(not each.is_over for each in fights)
        title = html("Recent fights" + (f", {unfinished} unfinished:" if unfinished else ":"))
        return row(title, self._panel.on_change(picker, label), button, classes="wb-offer")

    def _words(self, fight: Recent) -> str:
        words = fight.words if fight.game == self._game else f"{fight.game}: {fight.words}"
        return f"(unsaved note or debrief) {words}" if has_unsubmitted_draft(fight.file) else words
