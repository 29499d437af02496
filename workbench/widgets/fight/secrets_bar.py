"""The control that says who is looking at the one shared screen, in a game that has secrets."""

from collections.abc import Callable

import ipywidgets as w
from markupsafe import Markup

from workbench.play import Fight, Sight, View
from workbench.widgets.parts.elements import html, render, row
from workbench.widgets.parts.panel import Panel

Watchers = tuple[str, ...] | None  # the names of those who are looking, or None for the game master
EVERYONE: Watchers = ()


class SecretsBar:
    """It starts with the secrets hidden, so that a new fight or a reloaded page never shows them by accident."""

    def __init__(self, panel: Panel, fight: Fight, turned: Callable[[], None]) -> None:
        self._fight, self._turned = fight, turned
        self._has_secrets = bool(fight.rules.game.secrets)
        self.watchers = EVERYONE if self._has_secrets else None
        self._choices: list[Watchers] = []
        self.box = row()
        if not self._has_secrets:
            return
        self._picker = panel.on_change(w.Dropdown(), self._picked)
        self._hide = panel.button("Hide", lambda: self.turn_to(EVERYONE))
        self._is_drawing = False
        style = html(Markup("<style>{}</style>").format(render("secrets.css")), "wb-style")
        self.box = row(style, html("Screen is for", "wb-meaning"), self._picker, self._hide, classes="wb-secrets")

    @property
    def is_game_masters(self) -> bool:
        return self.watchers is None

    @property
    def players(self) -> list[str]:
        """The names of all but the game master to whom the screen can be turned."""
        return [each.name for each in (*self._fight.fighters, *self._fight.view.groups)]

    def sight(self, view: View) -> Sight:
        """Return a view of the fight, now or earlier, as whoever is looking may see it."""
        there = {each.name for each in (*view.fighters, *view.deciders)}
        names = [name for name in self.watchers or () if name in there]
        return view.seen_by(*names, game_master=self.is_game_masters)

    def turn_to(self, watchers: Watchers) -> None:
        self.watchers = watchers
        self._turned()

    def refresh(self) -> None:
        """List whoever is in the fight now. If the one who was looking has been undone, hide the secrets."""
        if not self._has_secrets:
            return
        names = self.players
        self._choices = [EVERYONE, None, *((name,) for name in names)]
        if self.watchers not in self._choices:
            self.watchers = EVERYONE
        labels = ["Everyone", "The game master", *(f"{name} only" for name in names)]
        self._is_drawing = True  # changing the options picks the first of them
        try:
            if list(self._picker.options) != labels:
                self._picker.options = labels
            self._picker.index = self._choices.index(self.watchers)
        finally:
            self._is_drawing = False
        self._hide.layout.display = "none" if self.watchers == EVERYONE else None
        (self.box.remove_class if self.watchers == EVERYONE else self.box.add_class)("wb-showing")

    def _picked(self) -> None:
        if not self._is_drawing:
            self.turn_to(self._choices[self._picker.index])
