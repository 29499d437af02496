"""A fight is its setup plus a list of entries: answers to its questions, and the game master's overrides."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from workbench.core.dice.distribution import Dice
from workbench.core.dice.faces import faces_for, read_throw, wanted
from workbench.core.errors import match


@dataclass(frozen=True)
class Answer:
    kind: str
    seat: int
    topic: str
    value: Any  # a roll's total, before any modifier, or the name of the option chosen
    source: str
    dice: str = ""
    faces: str = ""
    is_from_format_1: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Override:
    topic: str
    text: str
    reason: str
    seat: int | None
    details: dict[str, Any]
    # When it was said: the round, and how many events that round had told. It never applies earlier.
    at: tuple[int, int]
    is_from_format_1: bool = field(default=False, compare=False)


Entry: TypeAlias = Answer | Override


@dataclass(frozen=True)
class Question:
    """One roll or one choice that the fight is waiting for."""

    kind: Literal["roll", "choice"]
    fighter: str
    topic: str
    prompt: str
    dice: Dice | None = None
    options: tuple[str, ...] = ()
    suggested: str | None = None  # the tactic's choice
    seat: int = 0
    _rolled: tuple[int, int] = field(default=(0, 0), repr=False, compare=False)  # the stream's total and position
    _is_moot: bool = field(default=False, repr=False, compare=False)  # a roll-off among those with nothing to do

    @property
    def hint(self) -> str:
        """What answers are legal."""
        return wanted(self.dice) if self.dice else " or ".join(self.options)

    def __str__(self) -> str:
        return f"{self.prompt} ({self.hint})"


def typed(question: Question, given: Any) -> Answer:
    if question.dice:
        total, faces = read_throw(question.dice, given)
        return Answer("roll", question.seat, question.topic, total, "typed", str(question.dice), faces)
    name = match(f"{question.topic} option", getattr(given, "name", given), question.options)
    return Answer("choice", question.seat, question.topic, name, "typed")


def automatic(question: Question) -> Answer:
    if question.dice:
        total, draw = question._rolled
        faces = faces_for(question.dice, total, draw)
        return Answer("roll", question.seat, question.topic, total, "rolled", str(question.dice), faces)
    return Answer("choice", question.seat, question.topic, question.suggested, "tactic")
