"""The `play_page` panel, which puts the builder, the stepper and the rules on one page that shows no code."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import ipywidgets as w

from workbench.analysis.book.players_book import book_of
from workbench.analysis.book.style import book_style, whole_page
from workbench.analysis.display.reference import reference
from workbench.core.encounters.prepared import Prepared
from workbench.core.errors import BadInput
from workbench.core.files.folders import LOGS, locate
from workbench.core.files.games import game_names
from workbench.core.game import load_game
from workbench.core.rules import Rules, checked_rules
from workbench.play import Recent, latest_log
from workbench.widgets.builder import Builder, builder
from workbench.widgets.fight.setup_screen import HEADINGS
from workbench.widgets.fight.stepper import Stepper
from workbench.widgets.parts.elements import column, dispose, download, fill, html, render, row
from workbench.widgets.parts.heartbeat import pulse
from workbench.widgets.parts.panel import Panel

HTML = "text/html"


def play_page(rules: Rules | None = None) -> "PlayPage":
    """Return the play page. With no rules, it offers every game that is installed or in the workspace."""
    return PlayPage(rules, can_invite=True)


class PlayPage(Panel):
    def __init__(
        self,
        rules: Rules | None,
        headings: Mapping[str, str] | None = None,
        encounters: Mapping[str, Prepared] | None = None,
        can_invite: bool = False,
    ) -> None:
        super().__init__()
        self._can_invite = can_invite
        self._stepper: Stepper | None = None  # that of the game on show
        self._given, self._encounters = rules, encounters
        self._headings = {**dict.fromkeys(HEADINGS, ""), **(headings or {})}
        self._game = self.on_change(w.Dropdown(options=[rules.game.name] if rules else game_names()), self._open_game)
        self._tab = self.on_change(w.ToggleButtons(options=["Fight", "Characters", "Rules"]), self._show_tab)
        self._pages, self._summary = column(), column()
        self._welcome = html(classes="wb-book-box")
        self._games: dict[str, tuple[Stepper, Builder]] = {}  # kept so that switching games loses no input
        self.children = [
            self._style,
            html(book_style(), "wb-style"),
            pulse(),
            row(self._tab, self._game, classes="wb-toolbar"),
            self.message_box,
            self._welcome,
            self._pages,
        ]
        self.add_class("wb-page")
        self.attempt(self._open_game)
        self.fault = self.error  # why the page did not open, or ""

    def submit_drafts(self) -> None:
        """Log every note and debrief that is filled in, before the logs are sent. Errors are shown and not raised."""
        for stepper, _ in self._games.values():
            stepper.attempt(stepper.submit_drafts)

    def invite(self, host: str | None = None, port: int | None = None, public_url: str | None = None) -> None:
        """Invite players, as a stepper does. An error is shown and not raised."""
        if stepper := self._stepper:
            self.attempt(lambda: stepper.invite(host, port, public_url))

    def files_changed(self) -> None:
        self._show_welcome()

    def close(self) -> None:
        dispose(self._summary, *(panel for panels in self._games.values() for panel in panels))
        super().close()

    def _open_game(self) -> None:
        name, self._pages.children = self._game.value, []
        if name not in self._games:
            rules = checked_rules(self._given or load_game(name).game.rules())
            stepper = Stepper(
                rules, None, LOGS, self._headings, None, self._encounters, self._stepper_for, self._can_invite
            )
            stepper.on_rules_shown = self._show_welcome
            self._games[name] = stepper, builder(rules)
        self._pages.children = [*self._games[name], self._summary]
        before, self._stepper = self._stepper, self._games[name][0]
        if before:
            before.hand_guests_to(self._stepper)
        first = self._games[name][0].rules.game.scene_word.capitalize()
        if first != self._tab.options[0]:
            at, self._tab.options = self._tab.index, [first, *self._tab.options[1:]]
            self._tab.index = at
        self._show_tab()

    def _stepper_for(self, recent: Recent) -> Stepper:
        """Switch to a recent fight's game, if this page offers it, and return the stepper on show."""
        self._game.value = next((each for each in self._game.options if each.lower() == recent.game), self._game.value)
        return self._games[self._game.value][0]

    def _show_tab(self) -> None:
        for at, page in enumerate(self._pages.children):
            page.layout.display = None if at == self._tab.index else "none"
        self._show_welcome()
        if self._pages.children and self._tab.index:
            fight, sheet = self._games[self._game.value]
            sheet.follow_rules(fight.rules) if self._tab.value == "Characters" else self._show_rules(fight.rules)

    def _show_welcome(self) -> None:
        """Show how to play, and what has changed since the latest log, for as long as the sides are being picked."""
        stepper = self._stepper if self._pages.children else None
        is_wanted = stepper is not None and stepper.fight is None and not self._tab.index
        if stepper and is_wanted:
            with suppress(BadInput):  # the stepper itself says why a variant will not load
                rules = stepper.rules
                self._welcome.value = book_of(rules).welcome(latest_log(locate(LOGS), rules.game.name))
        self._welcome.layout.display = None if is_wanted else "none"

    def _show_rules(self, rules: Rules) -> None:
        book, settings, name = book_of(rules), reference(rules), rules.game.name
        pages = {
            "book": download(
                "Save the book", f"{name}-rulebook.html", whole_page(book.title, book.body).encode(), HTML
            ),
            "settings": download("One page to print", f"{name}-rules.html", settings.page().encode(), HTML),
        }
        shown = render("rules_tab.html", book=book.body, settings=settings.to_html(), label=rules.label, links=pages)
        fill(self._summary, [html(shown, "wb-book-box")])

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        rows = [
            ["Fight", "The stepper, with notes and the debrief"],
            ["Characters", "The builder"],
            ["Rules", "The rulebook, and then the settings"],
        ]
        return "Play page", ["Tab", "Holds"], rows
