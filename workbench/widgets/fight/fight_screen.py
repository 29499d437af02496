"""The screen during and after a fight: the cards, the question, the story and the tools around them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.core.files.folders import shown
from workbench.play import Fight, View
from workbench.widgets.fight.adventure_bar import AdventureBar
from workbench.widgets.fight.cards import cards_html
from workbench.widgets.fight.drawers import Drawer, LogDrawer, WhoPlaysDrawer
from workbench.widgets.fight.feedback_forms.debrief_form import DebriefForm
from workbench.widgets.fight.feedback_forms.feedback_draft import FeedbackDraft
from workbench.widgets.fight.feedback_forms.note_bar import NoteBar
from workbench.widgets.fight.game_master_drawer import GameMasterDrawer
from workbench.widgets.fight.look_back import LookBack
from workbench.widgets.fight.next_fight import NextFight, have_players_lost, rematch, with_survivors
from workbench.widgets.fight.questions.answer_route import AnswerRoute
from workbench.widgets.fight.questions.question_form import QuestionForm
from workbench.widgets.fight.secrets_bar import SecretsBar
from workbench.widgets.fight.story_box import StoryBox
from workbench.widgets.fight.undo_guard import UndoGuard
from workbench.widgets.fight.wording import part_title, part_word
from workbench.widgets.parts.chance_bar import ChanceBar
from workbench.widgets.parts.elements import column, dispose, fill, html, notice, render, row
from workbench.widgets.parts.panel import Panel, scroll_anchor

DRAWERS = {"Game master": GameMasterDrawer, "Who plays": WhoPlaysDrawer, "Log": LogDrawer}
TABS = ("Game master", "Who plays", "Debrief", "Log")
SHOW_SECRETS = ("Game master", "Log")


class FightScreen:
    """Lays out one fight, and redraws it after each change.

    A fight with no file starts one in the folder `log` once it has feedback. `set_up` opens the setup screen, `offer`
    lists the recent fights, and `bar` is given for a part of an adventure. The form's answers go to `route`.
    """

    def __init__(
        self,
        panel: Panel,
        fight: Fight,
        log: Path | None,
        set_up: Callable[[NextFight], None],
        offer: Any,
        bar: AdventureBar | None,
        route: AnswerRoute,
    ) -> None:
        self._panel, self._fight, self._log, self._set_up = panel, fight, log, set_up
        self._offer, self._adventure_bar = offer, bar
        self._title, self._cards, self._story, self._warning, self._next = html(), html(), StoryBox(), html(), row()
        self._chances = ChanceBar(panel)
        self._secrets = SecretsBar(panel, fight, self._redraw)
        self._form = QuestionForm(panel, fight, self._secrets, partial(self._redraw, takes_focus=True), route)
        self._look_back = LookBack(panel, fight, self._redraw, self._undo_to)
        self._undoing = UndoGuard(panel, fight, self._rewound)
        self._draft = FeedbackDraft(fight, fight.rules.game)
        self._notes = NoteBar(panel, fight, self._draft, lambda: self._step_on_show, self._amended)
        self._debrief = DebriefForm(panel, fight, self._draft, self._amended)
        self._drawers: dict[str, Drawer] = {}
        self._drawer, self._was_over = column(classes="wb-drawer"), False
        self._drawer_top, self._drawer_end = scroll_anchor(), scroll_anchor()
        self._drawer_place = column(self._drawer_top, self._drawer, self._drawer_end, classes="wb-drawer-place")
        self._open = "Debrief" if self._draft.has_debrief else ""
        self._undo, self._redo = panel.paced_button("↶ Undo", self._back), self._playing("↷ Redo", fight.forward)
        automatic = {"One step": fight.auto, "This round": fight.finish_round, "To the end": fight.finish}
        self._automatic = [self._playing(label, play) for label, play in automatic.items()]
        self._tabs = {name: panel.button(name, partial(self._toggle, name), "wb-quiet") for name in TABS}
        automatically = row(html("Automatically:", "wb-meaning wb-gap"), *self._automatic, classes="wb-auto")
        toolbar = row(
            row(self._undo, self._redo, automatically),
            row(
                *self._tabs.values(),
                self._chances.switch,
                panel.paced_button(f"New {fight.rules.game.scene_word}", lambda: set_up(rematch(fight)), "wb-quiet"),
            ),
            classes="wb-toolbar",
        )
        asking = column(self._form.box, self._look_back.box, self._debrief.box, self._next, classes="wb-asking")
        middle = row(asking, self._story.box, classes="wb-split")
        above = [self._title, offer, *([bar.box] if bar else []), self._undoing.box, self._warning]
        above += [self._secrets.box, self._cards, self._chances.box]
        self.children = [*above, middle, panel.message_box, toolbar, self._drawer_place, self._notes.box]
        self._redraw(scrolls=False)

    def follow(self) -> None:
        """Redraw whatever the guests, or a cell, have changed."""
        if self._fight.view.revision != self._drawn:
            self._form.retire_boxes()
            self._form.retire_buttons()
            self._amended()
        elif self._form.is_stale:
            self._form.retire_buttons()
            self._form.show(self._present)

    def submit_drafts(self) -> None:
        """Log the note and the debrief, if they are filled in."""
        if self._draft.has_note or self._draft.has_debrief:
            try:
                self._draft.submit(self._step_on_show)
            finally:
                self._notes.refresh()
                self._amended()

    def close(self) -> None:
        """Release the widgets. A draft stays a draft, unless it could never be opened again."""
        if not self._draft.survives_reload:
            self.submit_drafts()
        self._chances.close()
        self._form.close()
        self._debrief.close()
        dispose(*(drawer.box for drawer in self._drawers.values()))

    @property
    def _step_on_show(self) -> int:
        return self._fight.steps if self._look_back.step is None else min(self._look_back.step, self._fight.steps)

    def _playing(self, label: str, action: Callable[[], object]) -> Any:
        def play() -> None:
            action()
            self._redraw()

        return self._panel.paced_button(label, play)

    def _back(self) -> None:
        if self._adventure_bar and not self._fight.steps:
            self._adventure_bar.go_back()
        else:
            self._undo_to(max((at for at in self._fight.view.stops if at < self._fight.steps), default=0))

    def _undo_to(self, step: int) -> None:
        self._undoing.undo_to(step, has_later_parts=bool(self._adventure_bar and self._adventure_bar.has_later_parts))

    def _rewound(self) -> None:
        self._look_back.stop()
        if self._open == "Debrief" and not self._draft.has_debrief:
            self._open = ""
        self._redraw()

    def _amended(self) -> None:
        """Redraw after a change that answered no question, such as a note."""
        if self._fight.view.feedback:
            self._fight.save(self._log)
        self._redraw(keeps_drawer=True)

    def _redraw(self, takes_focus: bool = False, keeps_drawer: bool = False, scrolls: bool = True) -> None:
        fight, view = self._fight, self._look_back.view
        self._drawn: object = fight.view.revision
        is_over, is_looking_back = fight.question is None, self._look_back.step is not None
        self._title.value = self._title_html(view)
        if self._adventure_bar:
            self._adventure_bar.refresh()
        self._secrets.refresh()
        self._chances.refresh(view, self._secrets.is_game_masters)
        sight = self._secrets.sight(view)
        self._present = self._secrets.sight(fight.view) if is_looking_back else sight
        self._cards.value = cards_html(sight)
        self._story.show(view, sight.story, fight.steps)
        self._form.show(self._present, takes_focus)
        self._form.box.layout.display = "none" if is_looking_back else None
        self._undoing.refresh()
        self._undo.disabled = is_looking_back or not (
            fight.steps or (self._adventure_bar and self._adventure_bar.can_go_back)
        )
        self._redo.disabled = is_looking_back or not view.can_redo
        for name in SHOW_SECRETS:
            self._tabs[name].disabled = not self._secrets.is_game_masters
            self._tabs[name].tooltip = "" if self._secrets.is_game_masters else "Turn the screen to the game master"
        if self._open in SHOW_SECRETS and not self._secrets.is_game_masters:
            self._open = ""
        self._tabs["Game master"].disabled |= is_looking_back  # its changes apply to the present, which is not on show
        for button in self._automatic:
            button.disabled = is_over or is_looking_back
        if (fight.steps or view.can_redo) and self._offer.children:
            fill(self._offer, [])
        if is_over or self._next.children:
            fill(self._next, self._afterwards() if is_over and not is_looking_back else [])
        asks_for_debrief = is_over and not self._was_over and self._wants_debrief
        if asks_for_debrief:
            self._open = "Debrief"
        elif self._open == "Log" and not keeps_drawer:  # its link holds the whole log, too much to send at every step
            self._open = ""
        self._was_over = is_over
        self._show_drawer()
        if asks_for_debrief and scrolls:
            self._debrief.scroll_into_view()

    def _title_html(self, view: View) -> Markup:
        label, path = view.rules.label, self._fight.path
        details = [view.rules.game.title, "" if label == "default" else f"rules: {label}", *view.headings.values()]
        aside = shown(path) if path and view.has_log else ""
        return render("title.html", title=part_title(view), detail=" · ".join(filter(None, details)), aside=aside)

    @property
    def _wants_debrief(self) -> bool:
        view = self._fight.view
        if self._adventure_bar and self._adventure_bar.can_go_on:
            return False
        was_played = any(line.get("source") == "typed" or line["kind"] == "override" for line in view.lines)
        return was_played and not any(each["kind"] == "debrief" for each in view.feedback)

    def _afterwards(self) -> list[Any]:
        fight, paced = self._fight, self._panel.paced_button
        buttons = self._adventure_bar.afterwards() if self._adventure_bar else []
        if not (self._adventure_bar and self._adventure_bar.can_go_on):
            game = fight.rules.game
            who = ", with the survivors" if game.attack else ", as they are now"
            label = f"Next {game.scene_word}{'' if have_players_lost(fight) else who}"
            buttons.append(paced(label, lambda: self._set_up(with_survivors(fight)), "wb-primary"))
        return [*buttons, paced("Look back", self._start_looking_back)] if fight.steps else buttons

    def _start_looking_back(self) -> None:
        self._open = ""
        self._look_back.start()

    def _toggle(self, name: str) -> None:
        if name == "Log" and self._open != name:
            self.submit_drafts()  # so that the download has them
        self._open = "" if self._open == name else name
        self._show_drawer()
        if self._open == "Debrief":
            self._debrief.scroll_into_view()
        elif self._open:
            self._drawer_end.focus()
            self._drawer_top.focus()

    def _show_drawer(self) -> None:
        self._debrief.show(self._open == "Debrief")
        if self._open in DRAWERS:
            if self._open not in self._drawers:
                self._drawers[self._open] = DRAWERS[self._open](self._panel, self._fight, self._amended)
            self._drawers[self._open].refresh()
        self._drawer.children = [self._drawers[self._open].box] if self._open in DRAWERS else []
        self._drawer_place.layout.display = None if self._open in DRAWERS else "none"
        (self._drawer_place.add_class if self._open == "Game master" else self._drawer_place.remove_class)("wb-tall")
        for each, tab in self._tabs.items():
            (tab.add_class if each == self._open else tab.remove_class)("wb-open")
        self._warning.value = self._warnings()  # last, since opening the log may have brought its file up to date

    def _warnings(self) -> Markup:
        fight = self._fight
        view, warnings = fight.view, []
        if waiting := self._present.overrides:
            when = "Once this action is over" if fight.question else f"The {part_word(fight)} ended before this applied"
            warnings.append(f"{when}: {'; '.join(waiting)}")
        if fight.path is None and view.feedback:
            warnings.append(f"This {part_word(fight)} has no file. To keep its notes, download it under Log.")
        return notice(fight.warning, "error") + Markup().join(notice(each, "warning") for each in warnings + view.stale)
