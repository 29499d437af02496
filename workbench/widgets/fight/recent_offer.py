"""The list of the latest fights, from which one can be opened again after a reload."""

from collections.abc import Callable
from pathlib import Path

import ipywidgets as w

from workbench.core.errors import BadInput
from workbench.core.game import Game
from workbench.play import Recent, recent_fights
from workbench.widgets.fight.feedback_forms.feedback_draft import has_unsubmitted_draft
from workbench.widgets.parts.elements import column, fill, html, notice, row
from workbench.widgets.parts.panel import Panel

UNSAVED = "unsaved note or debrief"


class RecentOffer:
    def __init__(self, panel: Panel, folder: Path | None, game: Game, reopen: Callable[[Recent], None]) -> None:
        self._panel, self._folder, self._game, self._reopen = panel, folder, game.name.lower(), reopen
        self._title = f"Recent {game.scene_word}s"
        self._fights: list[Recent] = []
        self._drafted: set[Path] = set()
        self._listed: w.HBox | None = None
        self.box = column()
        self.refresh()

    def refresh(self) -> None:
        """Read the folder again, and redraw the list if it has changed."""
        fights = recent_fights(self._folder) if self._folder else []
        drafted = {each.file for each in fights if has_unsubmitted_draft(each.file)}
        if (fights, drafted) != (self._fights, self._drafted):
            self._fights, self._drafted = fights, drafted
            self._listed = self._list(fights) if fights else None
            fill(self.box, [self._listed] if self._listed else [])

    def refuse(self, fight: Recent, why: str, submit_draft: Callable[[], object]) -> None:
        """Say under the list why a fight does not open, and offer to log the draft that can no longer be finished."""

        def submit() -> None:
            try:
                submit_draft()
            except BadInput as cause:
                self._say(html(notice(f"The draft is kept, but could not be added to the log: {cause}", "error")))
            else:
                self.refresh()
                self._say(html(notice(f"The note or debrief is now in {fight.file.name}.", "good")))

        parts = [html(notice(why, "error"))]
        if has_unsubmitted_draft(fight.file):
            parts += [
                html("It has an unsaved note or debrief, which can still go into its log."),
                row(self._panel.paced_button("Add it to the log", submit, "wb-primary")),
            ]
        self._say(*parts)

    def _say(self, *parts: w.Widget) -> None:
        fill(self.box, [*(each for each in self.box.children if each is self._listed), *parts])

    def _list(self, fights: list[Recent]) -> w.HBox:
        options = [(self._words(each), at) for at, each in enumerate(fights)]
        picker = w.Dropdown(options=options, _dom_classes=("wb-grow",))
        button = self._panel.paced_button("", lambda: self._reopen(fights[picker.value]))

        def label() -> None:
            fight = fights[picker.value]
            button.description = "Open to restore" if fight.is_rewound else "Open" if fight.is_over else "Resume"

        def picked() -> None:
            label()
            self._say()

        label()
        counts = {"unfinished": sum(not each.is_over for each in fights), f"with an {UNSAVED}": len(self._drafted)}
        title = html(self._title + "".join(f", {count} {what}" for what, count in counts.items() if count) + ":")
        return row(title, self._panel.on_change(picker, picked), button, classes="wb-offer")

    def _words(self, fight: Recent) -> str:
        words = fight.words if fight.game == self._game else f"{fight.game}: {fight.words}"
        return f"{words} ({UNSAVED})" if fight.file in self._drafted else words
