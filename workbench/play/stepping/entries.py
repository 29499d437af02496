"""A fight is its setup plus a list of entries: answers to its questions, and the game master's overrides."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from workbench.core.dice.distribution import Dice
from workbench.core.dice.faces import faces_for, read_faces, read_throw, wanted, wanted_faces
from workbench.core.errors import BadInput, match, quoted
from workbench.core.pieces.deck import card_named
from workbench.play.stepping.feedback import checked_text


@dataclass(frozen=True)
class Answer:
    kind: str
    seat: int
    topic: str
    value: Any  # a roll's total, before any modifier, or the name of the option chosen
    source: str
    dice: str = ""
    faces: str = ""
    each: tuple[int, ...] = ()  # what each die came to, where the rules read them one by one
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
    """One roll, choice, card or bit of text that the fight is waiting for."""

    kind: Literal["roll", "choice", "draw", "text"]
    fighter: str
    topic: str
    prompt: str
    dice: Dice | None = None
    options: tuple[str, ...] = ()
    suggested: str | None = None  # the tactic's choice, or the stand-in for text
    seat: int = 0
    _rolled: tuple[int, int] = field(default=(0, 0), repr=False, compare=False)  # the stream's total and position
    _cast: tuple[tuple[Dice, int], ...] = field(default=(), repr=False, compare=False)  # the stream's, die by die
    _dealt: str = field(default="", repr=False, compare=False)  # the stream's card
    _is_reroll: bool = field(default=False, repr=False, compare=False)
    _is_moot: bool = field(default=False, repr=False, compare=False)  # a roll-off among those with nothing to do

    @property
    def hint(self) -> str:
        """What answers are legal."""
        if self.dice:
            return wanted_faces(self.dice) if self._cast else wanted(self.dice)
        if self.kind == "choice":
            return " or ".join(self.options)
        return (
            f"a card, such as {self.options[len(self.options) // 2]}"
            if self.options
            else f"any words, such as “{self.suggested}”"
        )

    @property
    def wants_faces(self) -> bool:
        """Whether the rules read the dice one by one, so that a total will not do."""
        return len(self._cast) > 1

    @property
    def is_chance(self) -> bool:
        return self.kind in ("roll", "draw")

    def is_like(self, other: "Question") -> bool:
        """The same question, though what came just before it may have changed a tactic's wish or the cards left."""
        options = other.options if self.kind == "draw" else self.options
        return replace(self, suggested=other.suggested, options=options) == other

    def __str__(self) -> str:
        return f"{self.prompt} ({self.hint})"


def typed(question: Question, given: Any) -> Answer:
    if question.dice:
        total, faces, each = (read_faces if question._cast else read_throw)(question.dice, given)
        each = each if question._cast else ()
        return Answer("roll", question.seat, question.topic, total, "typed", str(question.dice), faces, each)
    if question.kind == "choice":
        value = match(f"{question.topic} option", getattr(given, "name", given), question.options)
    elif question.kind == "draw":
        try:
            value = card_named(given, question.options)
        except BadInput:
            raise BadInput(
                f"{quoted(given)} is not in the pile: it has been drawn, or is no card of this deck."
            ) from None
    elif not (value := checked_text(question.topic, given).strip()):
        raise BadInput(f"Nothing was typed. Give {question.hint}.")
    return Answer(question.kind, question.seat, question.topic, value, "typed")


def extreme(question: Question, pick: Callable[..., int]) -> Answer:
    """A roll on which `pick`, such as min or max, has chosen what the dice show."""
    assert question.dice
    each = tuple(pick(list(die.ways)) for die, _ in question._cast)
    total = sum(each) if each else pick(list(question.dice.ways))
    return Answer("roll", question.seat, question.topic, total, "typed", str(question.dice), "", each)


def automatic(question: Question) -> Answer:
    if question.dice:
        total, draw = question._rolled
        dice = question._cast or ((question.dice, total),)
        shown = [faces_for(die, face, draw + at)[1:-1] for at, (die, face) in enumerate(dice)]
        faces, each = f"[{' '.join(shown)}]" if all(shown) else "", tuple(face for _, face in question._cast)
        return Answer("roll", question.seat, question.topic, total, "rolled", str(question.dice), faces, each)
    if question.kind == "draw":
        return Answer("draw", question.seat, question.topic, question._dealt, "rolled")
    return Answer(question.kind, question.seat, question.topic, question.suggested, "tactic")


def is_legal(question: Question, answer: Answer) -> bool:
    if (answer.kind, answer.seat, answer.topic) != (question.kind, question.seat, question.topic):
        return False
    if not question.dice:
        return question.kind == "text" or answer.value in question.options
    if answer.dice != str(question.dice) or len(answer.each) != len(question._cast):
        return False
    if answer.each:
        return all(face in die.ways for face, (die, _) in zip(answer.each, question._cast, strict=True))
    return answer.value in question.dice.ways
