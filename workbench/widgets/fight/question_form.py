"""The open question as a form: dice boxes for rolls, buttons for choices."""

import threading
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

import ipywidgets as w
from markupsafe import Markup, escape

from workbench.play.entries import Question
from workbench.play.fight import Fight
from workbench.widgets.fight.scene import declared_so_far
from workbench.widgets.parts.panel import Panel, box_class, column, dispose, fill, html, row, text_box

DOUBLE_CLICK = 0.35  # seconds
QUIET = 0.25  # the browser can send Enter ahead of the digit typed just before it, and 10 must not be read as 1
MOST_BUTTONS = 12


class Pace:
    """The second half of a double click lands on the next question's button, so a click that soon is dropped."""

    def __init__(self) -> None:
        self._last = float("-inf")

    def allows(self, clicked: float) -> bool:
        is_double = 0 <= clicked - self._last < DOUBLE_CLICK
        if not is_double:
            self._last = clicked
        return not is_double


class PacedButton(w.Button):
    def __init__(self, panel: Panel, pace: Pace, label: str, action: Callable[[], object], *classes: str) -> None:
        super().__init__(description=label, _dom_classes=classes)
        self._pace = pace
        self.on_click(lambda _: panel._attempt(action) if self.comm else None)

    def _handle_msg(self, message: dict[str, Any]) -> None:
        # By the browser's clock, so that it makes no difference how long the kernel took over the first click.
        sent = message.get("header", {}).get("date")
        is_click = message["content"]["data"]["method"] == "custom"
        if not is_click or self._pace.allows(sent.timestamp() if isinstance(sent, datetime) else time.time()):
            super()._handle_msg(message)


class QuestionForm:
    def __init__(self, panel: Panel, pace: Pace, played: Callable[[], None]) -> None:
        self._panel, self._pace, self._played = panel, pace, played
        self._prompt, self._so_far = html(classes="wb-prompt"), html(classes="wb-meaning")
        self._choices, self._rolls, self._buttons = column(), column(classes="wb-rolls"), row(classes="wb-answers")
        self.box = column(self._prompt, self._so_far, self._choices, self._rolls, self._buttons, classes="wb-question")
        self._spare: list[Any] = []  # rows of dice boxes are kept and used again: making widgets is the slow part
        self._asked: list[Question] = []
        self._chosen: dict[int, str] = {}
        self._last_keystroke = 0.0

    def show(self, fight: Fight, takes_focus: bool) -> None:
        self._fight, self._chosen = fight, {}
        self._draw()
        if takes_focus and self._rolls.children:
            self._rolls.children[0].children[1].focus()

    def close(self) -> None:
        self._asked = []
        dispose(*self._spare)

    def _draw(self) -> None:
        fight = self._fight
        is_ours = fight.question is not None and fight._needs_person(fight.question)
        asked = self._asked = fight._screen(self._chosen) if is_ours else []
        is_roll = bool(asked) and asked[0].kind == "roll"
        self._show_rolls(asked if is_roll else [])
        fill(
            self._choices,
            [self._choice(at, each) for at, each in enumerate(asked)] if not is_roll and self._is_form else [],
        )
        if fight.question is None:
            prompt, buttons = fight.story[-1], []
        elif not asked:
            prompt, buttons = f"Next: {fight.question.prompt}", [self._button("Play on", fight.advance, "wb-primary")]
        elif is_roll:
            topics = list(dict.fromkeys(each.topic for each in asked))
            prompt = asked[0].prompt if len(asked) == 1 else f"Roll for {' and '.join(topics)}"
            roll_for_me = self._button("Roll for me", lambda: self._enter(blanks_roll=True))
            roll_for_me.tooltip = "Rolls every box left blank"
            buttons = [self._button("Enter the dice", self._enter, "wb-primary"), roll_for_me]
        elif self._is_form:
            given = [(each, self._picked(at, each)) for at, each in enumerate(asked)]
            prompt, buttons = asked[0].prompt, [self._button("Go", lambda: fight._submit(given), "wb-primary")]
        else:
            prompt, buttons = asked[0].prompt, [self._option(asked[0], option) for option in asked[0].options]
        self._prompt.value, self._so_far.value = escape(prompt), escape(declared_so_far(fight))
        fill(self._buttons, buttons)

    @property
    def _is_form(self) -> bool:
        """A lone choice is answered by its own button; several need a Go."""
        return (
            len(self._asked) > 1 or bool(self._chosen) or any(len(each.options) > MOST_BUTTONS for each in self._asked)
        )

    def _picked(self, at: int, question: Question) -> str | None:
        return self._chosen[at] if self._chosen.get(at) in question.options else question.suggested

    def _button(self, label: str, action: Callable[[], object], *classes: str) -> PacedButton:
        def play() -> None:
            action()
            self._played()

        return PacedButton(self._panel, self._pace, label, play, *classes)

    def _option(self, question: Question, option: str) -> PacedButton:
        classes = ["wb-primary"] * (option == question.suggested)
        return self._button(_capital(option), lambda: self._fight._submit([(question, option)]), *classes)

    def _choice(self, at: int, question: Question) -> Any:
        kind = w.ToggleButtons if len(question.options) <= MOST_BUTTONS else w.Dropdown
        picker = kind(options=[(_capital(each), each) for each in question.options], value=self._picked(at, question))

        def picked() -> None:
            self._chosen[at] = picker.value
            self._draw()

        return row(html(_capital(question.topic), "wb-label"), self._panel._watch(picker, picked), classes="wb-field")

    def _show_rolls(self, asked: list[Question]) -> None:
        while len(self._spare) < len(asked):
            box = text_box("", classes="wb-dice")
            box.observe(self._note_keystroke, "value")
            box.on_msg(partial(self._key_pressed, len(self._spare)))
            self._spare.append(box_class(row(html(classes="wb-label"), box), "wb-field"))
        for line, question in zip(self._spare, asked, strict=False):
            label, box = line.children
            label.value = str(
                Markup("{} <small>{} · {}</small>").format(question.fighter, question.topic, question.dice)
            )
            with box.hold_sync():
                box.value, box.tooltip = "", question.hint
                box.placeholder = question.hint.removeprefix("a total from ").replace(", or the", " or")
        self._rolls.children = self._spare[: len(asked)]

    def _typed(self) -> list[str]:
        return [line.children[1].value.strip() for line in self._rolls.children]

    def _enter(self, blanks_roll: bool = False) -> None:
        values = [None if blanks_roll and not text else text for text in self._typed()]
        self._fight._submit(list(zip(self._asked, values, strict=True)))

    def _note_keystroke(self, change: object) -> None:
        self._last_keystroke = time.monotonic()

    def _key_pressed(self, at: int, box: Any, content: dict[str, Any], buffers: Any) -> None:
        typed = self._typed()
        if content.get("event") != "submit" or at >= len(typed):
            return
        blank = next((each for each in (*range(at + 1, len(typed)), *range(at)) if not typed[each]), None)
        if typed[at] and blank is not None:
            self._rolls.children[blank].children[1].focus()
        else:
            self._enter_when_quiet(self._asked)

    def _enter_when_quiet(self, asked: list[Question]) -> None:
        def enter() -> None:
            if self._asked is asked:
                self._enter()
                self._played()

        wait = self._last_keystroke + QUIET - time.monotonic()
        if wait > 0:
            threading.Timer(wait, self._enter_when_quiet, [asked]).start()
        else:
            self._panel._attempt(enter)


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
