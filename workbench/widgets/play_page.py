"""`play_page`: builder, stepper and rules on one page, for playtesters who never see code."""

from typing import Any

import ipywidgets as w

from workbench.analysis.display.reference import reference
from workbench.core.files.games import game_names
from workbench.core.game import load_game
from workbench.core.rules import Rules
from workbench.widgets.builder import builder
from workbench.widgets.fight.stepper import stepper
from workbench.widgets.parts.panel import Panel, column, download, fill, html, row


def play_page(rules: Rules | None = None) -> "PlayPage":
    """With no rules, the page offers every game that is installed or in the workspace."""
    return PlayPage(rules)


class PlayPage(Panel):
    def __init__(self, rules: Rules | None) -> None:
        super().__init__()
        self._given = rules
        self._game = self._watch(w.Dropdown(options=[rules.game.name] if rules else game_names()), self._open_game)
        self._tab = self._watch(w.ToggleButtons(options=["Fight", "Characters", "Rules"]), self._show_tab)
        self._pages = column()
        self.children = [self._style, row(self._tab, self._game, classes="wb-toolbar"), self._message, self._pages]
        self.add_class("wb-page")
        self._attempt(self._open_game)

    def _open_game(self) -> None:
        rules = self._given or load_game(self._game.value).game.rules()
        summary = reference(rules)
        link = download("One page to print", f"{rules.game.name}-rules.html", summary._page().encode(), "text/html")
        fill(self._pages, [stepper(rules), builder(rules), column(html(link), html(summary._html(), "wb-answer"))])
        self._show_tab()

    def _show_tab(self) -> None:
        for at, page in enumerate(self._pages.children):
            page.layout.display = None if at == self._tab.index else "none"

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        rows = [
            ["Fight", "The stepper, with notes and the debrief"],
            ["Characters", "The builder"],
            ["Rules", "The reference"],
        ]
        return "Play page", ["Tab", "Holds"], rows
