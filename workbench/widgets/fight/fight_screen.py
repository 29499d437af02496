"""During a fight, and after it: the cards, the question, the story and the tools around them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.core.files.folders import shown
from workbench.play import Fight
from workbench.widgets.fight.drawers import DebriefDrawer, Drawer, LogDrawer, WhoPlaysDrawer
from workbench.widgets.fight.game_master_drawer import GameMasterDrawer
from workbench.widgets.fight.note_bar import NoteBar
from workbench.widgets.fight.question_form import QuestionForm
from workbench.widgets.fight.scene import Story, cards_html
from workbench.widgets.fight.trail import Trail
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import column, dispose, fill, html, notice, render, row

DRAWERS = {"Game master": GameMasterDrawer, "Who plays": WhoPlaysDrawer, "Debrief": DebriefDrawer, "Log": LogDrawer}


class FightScreen:
    """`log` is where a fight with no file starts one, if something is said about it.

    `onward` picks the next sides, given some to start from and any fallen. A part of an adventure has a `trail`.
    """

    def __init__(
        self,
        panel: Panel,
        fight: Fight,
        log: Path | None,
        onward: Callable[..., None],
        offer: Any,
        trail: Trail | None = None,
    ) -> None:
        self._trail = trail
        self._panel, self._fight, self._log, self._onward, self._offer = panel, fight, log, onward, offer
        self._title, self._cards, self._story, self._warning, self._next = html(), html(), Story(), html(), row()
        self._form = QuestionForm(panel, fight, partial(self._redraw, takes_focus=True))
        self._notes = NoteBar(panel, fight, self._amended)
        self._drawers: dict[str, Drawer] = {}
        self._drawer, self._open, self._was_over = column(classes="wb-drawer"), "", False
        self._undo, self._redo = panel._paced("↶ Undo", self._back), self._playing("↷ Redo", fight.forward)
        automatic = {"One step": fight.auto, "This round": fight.finish_round, "To the end": fight.finish}
        self._automatic = [self._playing(label, play) for label, play in automatic.items()]
        self._tabs = {name: panel._button(name, partial(self._toggle, name), "wb-quiet") for name in DRAWERS}
        toolbar = row(
            row(self._undo, self._redo, html("Automatically:", "wb-meaning wb-gap"), *self._automatic),
            row(*self._tabs.values(), panel._paced("New fight", self._new_fight, "wb-quiet")),
            classes="wb-toolbar",
        )
        middle = row(column(self._form.box, self._next, classes="wb-asking"), self._story.box, classes="wb-split")
        above = [self._title, offer, *([trail.box] if trail else []), self._warning, self._cards]
        self.children = [*above, middle, panel._message, toolbar, self._drawer, self._notes.box]
        self._redraw()

    def save_typed(self) -> None:
        """What was typed about the fight, and not yet saved, is saved now."""
        for each in (self._notes, self._drawers.get("Debrief")):
            if isinstance(each, NoteBar | DebriefDrawer) and each.is_filled_in:
                each.save()

    def close(self) -> None:
        self.save_typed()
        self._form.close()
        dispose(*(drawer.box for drawer in self._drawers.values()))

    def _playing(self, label: str, action: Callable[[], object]) -> Any:
        def play() -> None:
            action()
            self._redraw()

        return self._panel._paced(label, play)

    def _back(self) -> None:
        if self._trail and not self._fight.steps:
            self._trail.go_back()
        else:
            self._fight.back()
            self._redraw()

    def _new_fight(self) -> None:
        self._onward([[each for each in side if not each.left] for side in self._fight.view.sides])

    def _amended(self) -> None:
        """After something that answered no question."""
        if self._fight.view.feedback:
            self._fight.save(self._log)
        self._redraw(keeps_drawer=True)

    def _redraw(self, takes_focus: bool = False, keeps_drawer: bool = False) -> None:
        fight = self._fight
        view, label, is_over = fight.view, fight.rules.label, fight.question is None
        details = [fight.rules.game.title, "" if label == "default" else f"rules: {label}", *view.headings.values()]
        aside = shown(fight.path) if fight.path and view.has_log else ""
        detail = " · ".join(filter(None, details))
        title = view.rest[:1].upper() + view.rest[1:] or f"Round {fight.round}"
        self._title.value = render("title.html", title=title, detail=detail, aside=aside)
        if self._trail:
            self._trail.refresh()
        self._cards.value = cards_html(fight)
        self._story.show(fight)
        self._form.show(takes_focus)
        self._undo.disabled = not (fight.steps or (self._trail and self._trail.can_go_back))
        self._redo.disabled = not view.can_redo
        for button in self._automatic:
            button.disabled = is_over
        if fight.steps and self._offer.children:
            fill(self._offer, [])
        if is_over or self._next.children:
            fill(self._next, self._afterwards() if is_over else [])
        if is_over and not self._was_over and self._wants_debrief:
            self._open = "Debrief"
        elif self._open == "Log" and not keeps_drawer:  # its link holds the whole log, too much to send at every step
            self._open = ""
        self._was_over = is_over
        self._show_drawer()

    @property
    def _wants_debrief(self) -> bool:
        view = self._fight.view
        if self._trail and self._trail.can_go_on:
            return False
        was_played = any(line.get("source") == "typed" or line["kind"] == "override" for line in view.lines)
        return was_played and not any(each["kind"] == "debrief" for each in view.feedback)

    def _afterwards(self) -> list[Any]:
        fight = self._fight
        buttons = self._trail.afterwards() if self._trail else []
        if not (self._trail and self._trail.can_go_on):
            buttons.append(self._panel._paced("Next fight, with the survivors", self._next_fight, "wb-primary"))
        return buttons + ([self._playing("Back to the start", lambda: fight.undo(fight.steps))] if fight.steps else [])

    def _next_fight(self) -> None:
        fight = self._fight
        up = fight.survivors(fallen=False)
        sides, names = sorted({each.side for each in up}), {each.name for each in up}
        fallen = [
            seat
            for seat in fight.view.seats
            if seat.fighter.side in sides and seat.fighter.name not in names and not seat.is_summoned
        ]
        self._onward([fight.survivors(side, fallen=True) for side in sides], fallen)

    def _toggle(self, name: str) -> None:
        self._open = "" if self._open == name else name
        self._show_drawer()

    def _show_drawer(self) -> None:
        if self._open:
            if self._open not in self._drawers:
                self._drawers[self._open] = DRAWERS[self._open](self._panel, self._fight, self._amended)
            self._drawers[self._open].refresh()
        self._drawer.children = [self._drawers[self._open].box] if self._open else []
        for each, tab in self._tabs.items():
            (tab.add_class if each == self._open else tab.remove_class)("wb-open")
        self._warning.value = self._warnings()  # last, since opening the log may have caught its file up

    def _warnings(self) -> Markup:
        fight = self._fight
        view = fight.view
        when = "Once this action is over" if fight.question else "The fight ended before this applied"
        is_unsaved = fight.path is None and bool(view.feedback)
        warnings = [
            f"{when}: {'; '.join(view.waiting)}" * bool(view.waiting),
            "This fight has no file. To keep its notes, download it under Log." * is_unsaved,
            *view.stale,
        ]
        return notice(fight.warning, "error") + Markup().join(notice(each, "warning") for each in warnings)
