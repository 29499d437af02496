"""`stepper`: a fight at the table, from picking sides to the debrief."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w

from workbench.core.files.folders import LOGS, locate, shown
from workbench.core.files.text import PathLike
from workbench.core.files.variants import saved_variants
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import levels
from workbench.play.fight import NOTE_TAGS, Fight
from workbench.play.recent import unfinished_fights
from workbench.widgets.fight import scene
from workbench.widgets.fight.drawers import RUNNERS, Drawers
from workbench.widgets.fight.question_form import Pace, PacedButton, QuestionForm
from workbench.widgets.parts.panel import Panel, column, fill, html, notice, render, row, text_box
from workbench.widgets.parts.side_picker import SidePicker

HEADINGS = {"playtest": "Playtest name", "group": "Group", "tonight": "Tonight's question"}
DRAWERS = {
    "Game master": Drawers.game_master,
    "Who plays": Drawers.who_plays,
    "Debrief": Drawers.debrief,
    "Log": Drawers.log,
}


def stepper(
    rules: Rules | Fight,
    *sides: Any,
    seed: int | None = None,
    log: PathLike | None = LOGS,
    playtest: str = "",
    group: str = "",
    tonight: str = "",
) -> "Stepper":
    """Play a fight. With no sides it offers the roster; given a `Fight` in place of the rules, it opens that."""
    headings = {"playtest": playtest, "group": group, "tonight": tonight}
    if isinstance(rules, Fight):
        return Stepper(rules.rules, rules, log, rules._headings)
    fight = Fight(rules, *sides, seed=seed, log=log, playtest=playtest, group=group, tonight=tonight) if sides else None
    return Stepper(checked_rules(rules), fight, log, headings, None if sides else seed)


class Stepper(Panel):
    """`fight` is the fight on show, or None while sides are being picked."""

    def __init__(
        self, rules: Rules, fight: Fight | None, log: PathLike | None, headings: dict[str, str], seed: int | None = None
    ) -> None:
        self._rules, self._headings, self._seed = rules, dict(headings), seed
        self._log = None if log is None else locate(log)
        self._picker: SidePicker | None = None
        self._form: QuestionForm | None = None
        self._pace = Pace()
        self.fight: Fight | None = None
        super().__init__()
        self.add_class("wb-stepper")
        self._show_fight(fight) if fight else self._show_setup([])

    @property
    def log(self) -> Path | None:
        """The CSV of the fight on show, once there is one."""
        path = self.fight and self.fight.path
        return path if path and path.exists() else None

    def close(self) -> None:
        self._lay_out([])
        super().close()

    def _lay_out(self, children: Sequence[Any]) -> None:
        if self._form:
            self._form.close()
        self._form = self._picker = None
        fill(self, [self._style, *children, *[self._message] * (self._message not in children)])

    # Before a fight

    def _show_setup(self, sides: Sequence[Sequence[Any]]) -> None:
        last, self.fight = self.fight, None
        runners: dict[int, tuple[str, str] | None] = {}

        def runner(side: int) -> Any:
            options = [("Played as last time", ())] * bool(last) + list(RUNNERS.items())
            picker = w.Dropdown(options=options, value=runners.get(side) or options[0][1])
            return self._watch(picker, lambda: runners.update({side: picker.value}))

        def start() -> None:
            self._headings = {name: box.value.strip() for name, box in boxes.items()}
            rules = type(self._rules).load(self._variant.value, self._rules) if self._variant.value else self._rules
            fight = Fight(rules, *picker.sides, seed=self._seed, log=self._log, **self._headings)  # type: ignore[arg-type]
            for fighter in fight.fighters:
                fight.run(fighter.name, *(runners.get(fighter.side) or (last._control(fighter.name) if last else ())))
            if any(fight._control(each.name) != ("tactic", "auto") for each in fight.fighters):
                fight.advance()
            self._seed = None
            self._show_fight(fight)

        picker = SidePicker(self, self._rules.game, sides, extra=runner)
        boxes = {name: text_box(label, self._headings[name], "wb-grow") for name, label in HEADINGS.items()}
        self._variant = w.Dropdown()
        title = html(render("title.html", title=self._rules.game.title, detail="Who fights?"))
        go = row(PacedButton(self, self._pace, "Start the fight", start, "wb-primary"), self._variant)
        self._lay_out([title, self._offers(), picker.box, row(*boxes.values()), go, self._message])
        self._picker = picker
        self._list_variants()

    def _list_variants(self) -> None:
        files, chosen = saved_variants(self._rules.game.name), self._variant.value
        self._variant.options = [
            (f"Rules: {self._rules.label}", ""),
            *((f"Rules: {file.stem}", file) for file in files),
        ]
        self._variant.value = chosen if chosen in files else ""

    def _files_changed(self) -> None:
        if self._picker:
            self._picker.refresh()
            self._list_variants()

    def _offers(self) -> Any:
        def resume(file: Path) -> None:
            self._show_fight(Fight.resume(file, self._rules))

        found = unfinished_fights(self._log, self._rules.game.name) if self._log else {}
        if not found:
            return column()
        picker = w.Dropdown(options=[(words, file) for file, words in found.items()], _dom_classes=("wb-grow",))
        label = html("An unfinished fight:" if len(found) == 1 else f"{len(found)} unfinished fights:")
        return column(row(label, picker, self._button("Resume", lambda: resume(picker.value)), classes="wb-offer"))

    # During one

    def _show_fight(self, fight: Fight) -> None:
        self.fight, self._headings = fight, fight._headings
        self._title, self._cards, self._story, self._warning = html(), html(), scene.Story(), html()
        self._offer = column() if fight.steps else self._offers()
        self._drawer, self._open_drawer, self._next = column(classes="wb-drawer"), "", row()
        form = QuestionForm(self, self._pace, partial(self._redraw, takes_focus=True))
        self._undo, self._redo = (
            self._button("↶ Undo", self._then_redraw(fight._undo_move)),
            self._button("↷ Redo", self._then_redraw(fight._redo_move)),
        )
        automatic = {"One step": fight.auto, "This round": fight.finish_round, "To the end": fight.finish}
        self._automatic = [
            PacedButton(self, self._pace, label, self._then_redraw(play)) for label, play in automatic.items()
        ]
        self._tabs = {name: self._button(name, partial(self._toggle_drawer, name), "wb-quiet") for name in DRAWERS}
        toolbar = row(
            row(self._undo, self._redo, html("Automatically:", "wb-meaning wb-gap"), *self._automatic),
            row(
                *self._tabs.values(),
                self._button("New fight", lambda: self._show_setup(fight._lineup.sides), "wb-quiet"),
            ),
            classes="wb-toolbar",
        )
        middle = row(column(form.box, self._next, classes="wb-asking"), self._story.box, classes="wb-split")
        self._lay_out(
            [
                self._title,
                self._offer,
                self._warning,
                self._cards,
                middle,
                self._message,
                toolbar,
                self._drawer,
                self._notes(fight),
            ]
        )
        self._form = form
        self._redraw()

    def _then_redraw(self, action: Callable[[], object]) -> Callable[[], None]:
        def act() -> None:
            action()
            self._redraw()

        return act

    def _redraw(self, takes_focus: bool = False) -> None:
        fight = self.fight
        if not fight or not self._form:
            return
        headings = [text for text in self._headings.values() if text]
        label = fight.rules.label
        changed = [] if label == "default" else [f"rules: {label}"]
        aside = shown(fight.path) if fight.path and fight._log.rows else ""
        detail = " · ".join([fight.rules.game.title, *changed, *headings])
        self._title.value = render("title.html", title=f"Round {fight.round}", detail=detail, aside=aside)
        waiting = "; ".join(each.text for each in fight._table.waiting)
        self._warning.value = notice(fight.warning, "error") + notice(
            waiting and f"Once this action is over: {waiting}", "warning"
        )
        self._cards.value = scene.cards_html(fight)
        self._story.show(fight)
        self._form.show(fight, takes_focus)
        self._undo.disabled, self._redo.disabled = not fight.steps, not fight._undone
        for button in self._automatic:
            button.disabled = fight.question is None
        if fight.steps and self._offer.children:
            fill(self._offer, [])
        fill(self._next, [] if fight.question else self._afterwards(fight))
        if self._open_drawer == "Log":  # its link holds the log as it was, which would now be out of date
            self._toggle_drawer("Log")

    def _afterwards(self, fight: Fight) -> list[Any]:
        sides = [fight.survivors(side) for side in sorted({each.side for each in fight.survivors()})]
        onward = PacedButton(
            self, self._pace, "Next fight, with the survivors", lambda: self._show_setup(sides), "wb-primary"
        )
        rewind = PacedButton(self, self._pace, "Back to the start", self._then_redraw(lambda: fight.undo(fight.steps)))
        return [onward, rewind]

    def _toggle_drawer(self, name: str) -> None:
        assert self.fight
        self._open_drawer = "" if self._open_drawer == name else name
        fill(self._drawer, [DRAWERS[name](Drawers(self, self.fight, self._redraw))] if self._open_drawer else [])
        for each, tab in self._tabs.items():
            (tab.add_class if each == self._open_drawer else tab.remove_class)("wb-open")

    def _notes(self, fight: Fight) -> Any:
        text = text_box("A note on this moment (optional)", classes="wb-grow")
        names = sorted(fight.rules.game.glossary)
        rule = w.Dropdown(options=[("No particular rule", ""), *((name.replace("_", " "), name) for name in names)])

        def pin(tag: str) -> None:
            fight.note(tag, text.value, rule.value)
            text.value, rule.value = "", ""
            self._warning.value = notice(fight.warning, "error")
            self._say(f"Pinned “{tag}” to step {fight.steps}.")

        pace = Pace()
        pins = [PacedButton(self, pace, tag.title(), partial(pin, tag), "wb-chip") for tag in NOTE_TAGS]
        return row(text, rule, *pins, classes="wb-notes")

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        if not self.fight:
            rows = [
                [sheet.name, _listed({name: getattr(sheet, name) for name in levels(type(sheet))})]
                for sheet in self._rules.game.roster.values()
            ]
            return "Combat stepper", ["Ready to fight", ""], rows
        rows = [
            [each["fighter"].name, each["fighter"].side + 1, each["card"].status, _listed(each["card"].facts)]
            for each in scene.cards(self.fight)
        ]
        now = self.fight.question.prompt if self.fight.question else self.fight.story[-1]
        return f"Combat stepper, round {self.fight.round}: {now}", ["Fighter", "Side", "State", ""], rows


def _listed(facts: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in facts.items())
