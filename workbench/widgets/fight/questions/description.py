"""Describes the form for some questions. The stepper and a guest's page both draw that one description."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from markupsafe import Markup

from workbench.core.dice.display import short_notation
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


@dataclass(frozen=True)
class Picker:
    """One of several choices that are sent together."""

    heading: str  # the question's own prompt, if it is for someone else than the one before
    label: str
    options: list[Option]
    picked: str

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


def describe(asked: Sequence[Question], picks: Sequence[str], shows_suggestion: bool) -> FormDescription:
    """Describe the form for questions of one kind. If they are choices, `picks` has the option picked for each."""
    first, form = asked[0], FORMS[type(asked[0])]
    if isinstance(form, TypedForm):
        topics = dict.fromkeys(each.topic for each in asked)
        prompt = first.prompt if len(asked) == 1 else f"{form.verb} for {' and '.join(topics)}"
        boxes = [_box(each, form) for each in asked]
        return FormDescription(prompt, boxes, enter=form.enter, automatic=form.automatic, is_wide=form.is_wide)
    if len(asked) == 1 and picks[0] == first.suggested and len(first.options) <= MOST_BUTTONS:
        return FormDescription(first.prompt, options=_options(first, shows_suggestion))
    pickers = [
        Picker(each.prompt if each.seat != before.seat else "", _capital(each.topic), _options(each, False), pick)
        for before, each, pick in zip([first, *asked], asked, picks, strict=False)
    ]
    return FormDescription(first.prompt, pickers=pickers, enter="Go")


def _box(question: Question, form: TypedForm) -> Box:
    dice = short_notation(question.dice) if question.dice else ""
    label = render("box_label.html", question=question, dice=dice, keys=json.dumps(form.keys(question)))
    return Box(label, question.hint.removeprefix("a total from ").replace(", or the", " or"), question.hint)


def _options(question: Question, shows_suggestion: bool) -> list[Option]:
    return [Option(each, _capital(each), shows_suggestion and each == question.suggested) for each in question.options]


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
