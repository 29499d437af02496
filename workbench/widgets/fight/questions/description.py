"""Describes the form for some questions. The stepper and a guest's page both draw that one description."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from workbench.core.dice.display import short_notation
from workbench.core.views import WHOLE_QUESTION, Hint
from workbench.play import Question
from workbench.widgets.fight.questions.answer_forms import FORMS, TypedForm
from workbench.widgets.parts.elements import render

MOST_BUTTONS = 12


@dataclass(frozen=True)
class Box:
    """A text box for a roll, a draw or some words."""

    label: Markup
    placeholder: str
    tooltip: str


@dataclass(frozen=True)
class Option:
    value: str
    label: str
    is_suggested: bool
    hint: str  # its cost and what it does


@dataclass(frozen=True)
class Picker:
    """One of several choices that are sent together."""

    heading: str  # the question's own prompt, if it is for someone else than the one before
    label: str
    options: list[Option]
    picked: str
    note: str  # goes below the options, and says which others are barred, and why

    @property
    def is_long(self) -> bool:
        """Whether the options need a list, being too many for buttons."""
        return len(self.options) > MOST_BUTTONS


@dataclass(frozen=True)
class FormDescription:
    """It has a box for each question, or a picker for each, or else the `options` of one, which answer at a tap."""

    prompt: str
    boxes: list[Box] = field(default_factory=list)
    pickers: list[Picker] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    enter: str = ""  # labels the button that sends the boxes or pickers
    automatic: str = ""  # labels the button that fills in the blank boxes
    is_wide: bool = False
    note: str = ""  # goes below the buttons


def describe(asked: Sequence[Question], picks: Sequence[str], shows_suggestion: bool) -> FormDescription:
    """Describe the form for questions of one kind. If they are choices, `picks` has the option picked for each."""
    first, form = asked[0], FORMS[type(asked[0])]
    if isinstance(form, TypedForm):
        topics = dict.fromkeys(each.topic for each in asked)
        prompt = first.prompt if len(asked) == 1 else f"{form.verb} for {' and '.join(topics)}"
        texts = [_hint_on(each, WHOLE_QUESTION) for each in asked]
        shared = texts[0] if asked[1:] and len(set(texts)) == 1 else ""  # which is said once, below them all
        boxes = [_box(each, form, "" if shared else text) for each, text in zip(asked, texts, strict=True)]
        return FormDescription(
            prompt, boxes, enter=form.enter, automatic=form.automatic, is_wide=form.is_wide, note=shared
        )
    if len(asked) == 1 and picks[0] == first.suggested and len(first.options) <= MOST_BUTTONS:
        return FormDescription(first.prompt, options=_options(first, shows_suggestion), note=_note(first))
    pickers = [
        _picker(each, each.prompt if each.seat != before.seat else "", pick)
        for before, each, pick in zip([first, *asked], asked, picks, strict=False)
    ]
    return FormDescription(first.prompt, pickers=pickers, enter="Go")


def _box(question: Question, form: TypedForm, text: str) -> Box:
    dice = short_notation(question.dice) if question.dice else ""
    hint, keys = question.hints.get(WHOLE_QUESTION, Hint()), json.dumps(form.keys(question))
    numbers = ["" if hint.adds is None else f"{hint.adds:+}", "" if hint.needs is None else f"needs {hint.needs}"]
    said = {"numbers": ", ".join(filter(None, numbers)), "text": text}
    label = render("box_label.html", question=question, dice=dice, keys=keys, **said)
    return Box(label, question.hint.removeprefix("a total from ").replace(", or the", " or"), question.hint)


def _options(question: Question, shows_suggestion: bool) -> list[Option]:
    return [
        Option(each, _capital(each), shows_suggestion and each == question.suggested, _hint_on(question, each))
        for each in question.options
    ]


def _picker(question: Question, heading: str, picked: str) -> Picker:
    # A list has no room for hints, so that of the picked option goes below it.
    below = _hint_on(question, picked) if len(question.options) > MOST_BUTTONS else ""
    note = " ".join(filter(None, [below, _note(question)]))
    return Picker(heading, _capital(question.topic), _options(question, False), picked, note)


def _note(question: Question) -> str:
    """Return any hint on the question as a whole, and then the barred options, grouped by their reasons."""
    barred: dict[str, list[str]] = {}
    for option, hint in question.hints.items():
        if hint.barred:
            barred.setdefault(hint.barred, []).append(_capital(option))
    lines = [f"✕\u00a0{', '.join(options)}: {why.removesuffix('.')}." for why, options in barred.items()]
    return " ".join(filter(None, [_hint_on(question, WHOLE_QUESTION), *lines]))


def _hint_on(question: Question, option: str) -> str:
    hint = question.hints.get(option, Hint())
    return " · ".join(filter(None, [hint.cost, hint.text]))


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
