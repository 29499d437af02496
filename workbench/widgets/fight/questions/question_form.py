"""Draws the open questions as a form, with the text boxes or buttons that its description gives."""

from collections.abc import Callable
from functools import partial
from itertools import takewhile
from typing import Any

import ipywidgets as w
from markupsafe import escape

from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput
from workbench.play import Fight, Question, Sight, Slot, slots
from workbench.widgets.fight.cards import declared_so_far
from workbench.widgets.fight.questions.answer_forms import FORMS, OptionsForm
from workbench.widgets.fight.questions.answer_route import AnswerRoute
from workbench.widgets.fight.questions.description import FormDescription, Option, Picker, describe
from workbench.widgets.fight.secrets_bar import EVERYONE, SecretsBar, Watchers
from workbench.widgets.parts.debounce import Typing
from workbench.widgets.parts.elements import box_class, column, dispose, fill, html, row, text_box
from workbench.widgets.parts.panel import Panel

SHORT_HINT = 32  # characters; buttons with longer hints get a line each
CARDS_IN_SIGHT = 4  # With more, the card that is marked as next may be off a phone's screen.
MOST_RETIRED = 40  # buttons that have left the screen and still listen
LATE_CLICK = "Play had just moved on, so your click was not used."


class QuestionForm:
    def __init__(
        self, panel: Panel, fight: Fight, secrets: SecretsBar, played: Callable[[], None], route: AnswerRoute
    ) -> None:
        self._route = route
        self._panel, self._fight, self._secrets, self._played = panel, fight, secrets, played
        self._drawn_for = secrets.watchers
        self._prompt, self._so_far = html(classes="wb-prompt"), html(classes="wb-meaning")
        self._choices, self._rolls, self._buttons = column(), column(classes="wb-rolls"), row(classes="wb-answers")
        self._note, self._up_next = html(classes="wb-meaning"), html(classes="wb-up-next")
        keys = html(classes="wb-keys")  # empty, unless the page fills it from each box's `data-keys`, as a kit does
        self.box = column(
            self._prompt,
            self._so_far,
            self._choices,
            self._rolls,
            keys,
            self._buttons,
            self._note,
            self._up_next,
            classes="wb-question",
        )
        self._spare: list[Any] = []  # rows of dice boxes are kept and used again: making widgets is the slow part
        self._retired: list[Any] = []
        self._screen: list[Question] = []
        self._asked: list[Question] = []  # those of them that are not left to guests
        self._remarks: list[str] = []
        self._chosen: dict[Slot, str] = {}
        self._dice: dict[tuple[Slot, Dice | None], str] = {}
        self._typing, self._drawn_at = Typing(), (fight.steps, fight.round)

    def show(self, sight: Sight, takes_focus: bool = False) -> None:
        """Redraw the form. What was typed or picked stays until it is answered, even across overrides."""
        fight, (steps, in_round) = self._fight, self._drawn_at
        self._dice |= dict(zip(self._dice_slots(), self._typed(), strict=False))
        self._chosen |= self._picks()  # keep untouched picks too, since a tactic's suggestion may change
        since = list(takewhile(lambda line: line["step"] > steps, reversed(fight.view.lines)))
        has_moved_on = fight.steps < steps or fight.round != in_round
        is_turned = self._drawn_for != self._secrets.watchers  # and then nobody else may see what was typed
        self._drawn_for, self._sight = self._secrets.watchers, sight
        if has_moved_on or is_turned or any(line["kind"] == "choice" for line in since):
            self._chosen, self._dice = {}, {}
        rolled = {(line["seat"], line["topic"]) for line in since if line["kind"] == "roll"}
        self._dice = {key: text for key, text in self._dice.items() if text and key[0][:2] not in rolled}
        self._drawn_at = fight.steps, fight.round
        is_crowded = len(sight.cards) > CARDS_IN_SIGHT
        self._up_next.value = escape(f"Next: {sight.next_up}" if sight.next_up and is_crowded else "")
        self._draw()
        if takes_focus and self._rolls.children:
            self._rolls.children[0].children[1].focus()

    @property
    def is_stale(self) -> bool:
        """Whether guests have since taken some of these questions, or answered them early."""
        return self._remarks != [self._route.remark(each) for each in self._route.own_share(self._screen)]

    def retire_boxes(self) -> None:
        """Have `show` make new boxes, so that keystrokes on their way to a question just answered reach no other."""
        if self._drawn_at[0] == self._fight.steps:
            return
        self._dice |= dict(zip(self._dice_slots(), self._typed(), strict=False))
        self._rolls.children = []
        dispose(*self._spare)
        self._spare = []

    def retire_buttons(self) -> None:
        """Take the buttons off the screen but leave them open, so that a click on its way to one is still heard."""
        retired, self._buttons.children = [*self._retired, *self._buttons.children], []
        dispose(*retired[:-MOST_RETIRED])
        self._retired = retired[-MOST_RETIRED:]

    def close(self) -> None:
        self._asked = []
        dispose(*self._spare, *self._retired)

    def _draw(self) -> None:
        fight = self._fight
        self._screen = fight.view.screen(self._chosen, self._secrets.watchers)
        asked = self._asked = self._route.own_share(self._screen)
        picks, self._remarks = list(self._picks().values()), [self._route.remark(each) for each in asked]
        form = describe(asked, picks, self._secrets.is_game_masters) if asked else FormDescription("")
        self._show_boxes(form)
        pickers = zip(slots(asked), form.pickers, strict=False)
        fill(self._choices, [line for slot, each in pickers for line in self._picker(slot, each)])
        buttons: list[Any]
        if fight.question is None:
            prompt, buttons = fight.story[-1], []
        elif fight.view.is_covered(self._secrets.watchers):
            prompt, buttons = self._cover()
        elif not asked:
            prompt, buttons = f"Next: {fight.question.prompt}", [self.button("Play on", fight.advance, "wb-primary")]
        elif form.boxes:
            roll_for_me = self.button(form.automatic, lambda: self._enter(blanks_roll=True))
            roll_for_me.tooltip = "For every box left blank"
            prompt, buttons = form.prompt, [self.button(form.enter, self._enter, "wb-primary"), roll_for_me]
        elif form.pickers:
            given = list(zip(asked, picks, strict=True))
            prompt, buttons = form.prompt, [self.button(form.enter, partial(self._submit, given), "wb-primary")]
        else:
            prompt, buttons = form.prompt, [self._option(asked[0], option) for option in form.options]
        remarks = [*([] if form.boxes else self._remarks[:1]), declared_so_far(self._sight)]
        self._prompt.value, self._so_far.value = escape(prompt), escape(" · ".join(filter(None, remarks)))
        self._note.value = escape(form.note)
        fill(self._buttons, buttons)

    def _cover(self) -> tuple[str, list[Any]]:
        """Return the words and the button that stand in for a question which those who are looking may not see."""
        who, secrets = self._sight.waiting_for, self._secrets
        if not self._fight.view.screen():
            return "Next: something secret", [self.button("Play on", self._fight.advance, "wb-primary")]
        watchers: Watchers = (who,) if who in secrets.players else None
        label = f"Show to {who if watchers else 'the game master'}"
        if secrets.watchers:  # One player's secrets go away before the screen is passed to the next.
            watchers, label = EVERYONE, "Hide secrets, and pass it on"
        button = self._panel.paced_button(label, partial(secrets.turn_to, watchers), "wb-primary")
        return f"{who}: for your eyes only", [button]

    def _picks(self) -> dict[Slot, str]:
        return {
            slot: self._chosen[slot] if self._chosen.get(slot) in each.options else each.suggested
            for slot, each in zip(slots(self._asked), self._asked, strict=True)
            if isinstance(FORMS[type(each)], OptionsForm) and each.suggested is not None
        }

    def _dice_slots(self) -> list[tuple[Slot, Dice | None]]:
        return [(slot, each.dice) for slot, each in zip(slots(self._asked), self._asked, strict=True)]

    def button(self, label: str, action: Callable[[], object], *classes: str) -> Any:
        made_at = self._fight.steps, self._fight.view.undos

        def play() -> None:
            if button in self._retired and made_at != (self._fight.steps, self._fight.view.undos):
                raise BadInput(LATE_CLICK)
            action()
            self._played()

        button = self._panel.paced_button(label, play, *classes)
        return button

    def _submit(self, answers: list[tuple[Question, Any]]) -> None:
        self._route.submit(self._fight, answers)

    def _option(self, question: Question, option: Option) -> Any:
        classes = ["wb-primary"] if option.is_suggested else []
        button = self.button(option.label, partial(self._submit, [(question, option.value)]), *classes)
        if option.hint:
            box_class(button, "wb-hinted").tooltip = option.hint
        return button

    def _picker(self, slot: Slot, described: Picker) -> list[Any]:
        kind = w.Dropdown if described.is_long else w.ToggleButtons
        picker = kind(options=[(each.label, each.value) for each in described.options], value=described.picked)
        if not described.is_long and any(each.hint for each in described.options):
            box_class(picker, "wb-hinted").tooltips = [each.hint for each in described.options]
            box_class(picker, *(["wb-wordy"] if max(map(len, picker.tooltips)) > SHORT_HINT else []))

        def picked() -> None:
            self._chosen[slot] = picker.value
            self._draw()

        line = row(html(described.label, "wb-label"), self._panel.on_change(picker, picked), classes="wb-field")
        above = [html(described.heading, "wb-heading")] if described.heading else []
        return [*above, line, *([html(described.note, "wb-meaning")] if described.note else [])]

    def _show_boxes(self, form: FormDescription) -> None:
        while len(self._spare) < len(form.boxes):
            box = text_box("", classes="wb-dice")
            self._typing.listen(box, partial(self._entered, len(self._spare)))
            self._spare.append(box_class(row(html(classes="wb-label"), box), "wb-field"))
        rows = zip(self._spare, form.boxes, self._remarks, self._dice_slots(), strict=False)
        for line, described, remark, slot in rows:
            label, box = line.children
            label.value = str(described.label)
            with box.hold_sync():
                box.value, box.tooltip = self._dice.get(slot, ""), described.tooltip
                box.placeholder = remark or described.placeholder
        (self._rolls.add_class if form.is_wide else self._rolls.remove_class)("wb-words")
        self._rolls.children = self._spare[: len(form.boxes)]

    def _typed(self) -> list[str]:
        return [line.children[1].value.strip() for line in self._rolls.children]

    def _enter(self, blanks_roll: bool = False) -> None:
        values = [None if blanks_roll and not text else text for text in self._typed()]
        self._submit(list(zip(self._asked, values, strict=True)))

    def _entered(self, at: int) -> None:
        typed, asked = self._typed(), self._asked

        def enter() -> None:
            if self._asked is asked:
                self._enter()
                self._played()

        if at >= len(typed):
            return
        blank = next((each for each in (*range(at + 1, len(typed)), *range(at)) if not typed[each]), None)
        if typed[at] and blank is not None:
            self._rolls.children[blank].children[1].focus()
        else:
            self._typing.when_quiet(lambda: self._panel.attempt(enter))
