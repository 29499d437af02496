"""The kinds of question that a fight can wait on. Each class reads, checks and makes up its own answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, NamedTuple

from workbench.core.dice.distribution import Dice
from workbench.core.dice.faces import faces_for, read_faces, read_throw, wanted, wanted_faces
from workbench.core.errors import BadInput, match, quoted
from workbench.core.model import Row
from workbench.core.pieces.deck import card_named
from workbench.core.views import Hint
from workbench.play.stepping.entries import Answer
from workbench.play.stepping.feedback import checked_text


class Gap(NamedTuple):
    """Describes what lies between a question and the ones before it on a screen."""

    is_same_action: bool  # the round has not paused since the last question
    is_same_moment: bool  # nor has it told any event
    is_for_everyone: bool  # each of the others asks the same thing of a different fighter


@dataclass(frozen=True)
class Question(ABC):
    """One roll, choice, card or piece of text that the fight is waiting for."""

    kind: ClassVar[str]  # also the `kind` of its rows in the log
    is_chance: ClassVar[bool] = False  # whether chance answers it, and not a decision
    is_private: ClassVar[bool] = False  # whether a tactic's answer is hidden from others until its moment

    fighter: str
    topic: str
    prompt: str
    dice: Dice | None = None
    options: tuple[str, ...] = ()
    suggested: str | None = None  # the tactic's choice, or the stand-in for text
    seat: int = 0
    is_moot: bool = field(default=False, repr=False, compare=False)  # a roll that is not worth a person's time
    hints: Mapping[str, Hint] = field(default_factory=dict, repr=False, compare=False)  # only on a screen, by option

    @property
    @abstractmethod
    def hint(self) -> str:
        """A description of the legal answers."""

    @abstractmethod
    def read(self, given: Any) -> Answer:
        """Turn what a person gave into an answer, or raise BadInput."""

    @property
    def wants_faces(self) -> bool:
        """Whether the rules read the dice one by one, so that a total will not do."""
        return False

    def automatic(self) -> Answer:
        """Return the answer of the seeded stream or the tactic."""
        return self._answer(self.suggested, "tactic")

    def recheck(self, answer: Answer) -> Answer | None:
        """Return a recorded answer as it applies to this question, or None if it does not fit."""
        return answer if (answer.kind, answer.seat, answer.topic) == (self.kind, self.seat, self.topic) else None

    def shares_screen(self, gap: Gap) -> bool:
        """Return whether this can be asked together with the questions of its kind just before it."""
        return gap.is_for_everyone or gap.is_same_moment

    def is_like(self, other: "Question") -> bool:
        """Return whether this is the same question, even if an earlier answer has changed the tactic's suggestion."""
        return replace(self, suggested=other.suggested) == other

    @abstractmethod
    def without_secrets(self, has_secrets: bool) -> "Question":
        """Return the question as a player may be shown it. It can be answered, but not automatically.

        It never holds the dice to come. In a game that `has_secrets` it has no suggestion, since a tactic may peek.
        """

    def _answer(self, value: Any, source: str) -> Answer:
        return Answer(self.kind, self.seat, self.topic, value, source)

    def __str__(self) -> str:
        return f"{self.prompt} ({self.hint})"


@dataclass(frozen=True)
class RollQuestion(Question):
    """Asks what some dice came to."""

    kind = "roll"
    is_chance = True

    dice: Dice = field(default=Dice("0"))
    _rolled: tuple[int, int] = field(default=(0, 0), repr=False, compare=False)  # the stream's total and position
    _cast: tuple[tuple[Dice, int], ...] = field(default=(), repr=False, compare=False)  # the stream's, die by die
    is_reroll: bool = field(default=False, repr=False, compare=False)

    @property
    def hint(self) -> str:
        return wanted_faces(self.dice) if self._cast else wanted(self.dice)

    @property
    def wants_faces(self) -> bool:
        return len(self._cast) > 1

    def read(self, given: Any) -> Answer:
        total, faces, each = (read_faces if self._cast else read_throw)(self.dice, given)
        return self._roll(total, "typed", faces, each if self._cast else ())

    def automatic(self) -> Answer:
        total, draw = self._rolled
        dice = self._cast or ((self.dice, total),)
        shown = [faces_for(die, face, draw + at)[1:-1] for at, (die, face) in enumerate(dice)]
        faces = f"[{' '.join(shown)}]" if all(shown) else ""
        return self._roll(total, "rolled", faces, tuple(face for _, face in self._cast))

    def unshown(self) -> Answer:
        """Return the automatic answer without faces for the story, which are slow to make up."""
        return self._roll(self._rolled[0], "rolled", "", tuple(face for _, face in self._cast))

    def extreme(self, pick: Callable[..., int]) -> Answer:
        """Return the roll on which `pick`, such as min or max, has chosen what the dice show."""
        each = tuple(pick(list(die.ways)) for die, _ in self._cast)
        return self._roll(sum(each) if each else pick(list(self.dice.ways)), "typed", "", each)

    def recheck(self, answer: Answer) -> Answer | None:
        if not super().recheck(answer) or answer.dice != str(self.dice) or len(answer.each) != len(self._cast):
            return None
        if answer.faces and "/" in answer.dice:  # the rounding is a rule, and may have changed
            answer = replace(answer, value=read_throw(self.dice, answer.faces).total)
        shown = zip(answer.each, (die for die, _ in self._cast), strict=True)
        is_possible = all(face in die.ways for face, die in shown) if answer.each else answer.value in self.dice.ways
        return answer if is_possible else None

    def shares_screen(self, gap: Gap) -> bool:
        return not self.is_reroll and super().shares_screen(gap)

    def without_secrets(self, has_secrets: bool) -> Question:
        return replace(self, _rolled=(0, 0), _cast=tuple((die, 0) for die, _ in self._cast))

    def _roll(self, total: int, source: str, faces: str, each: tuple[int, ...]) -> Answer:
        return replace(self._answer(total, source), dice=str(self.dice), faces=faces, each=each)


@dataclass(frozen=True)
class ChoiceQuestion(Question):
    """Asks for one of some named options."""

    kind = "choice"
    is_private = True

    rows: tuple[Row, ...] = field(default=(), repr=False, compare=False)  # the options that are rows of a table
    is_of_words: bool = field(default=False, repr=False, compare=False)  # as against fighters, or other things

    @property
    def hint(self) -> str:
        return " or ".join(self.options)

    def read(self, given: Any) -> Answer:
        return self._answer(match(f"{self.topic} option", getattr(given, "name", given), self.options), "typed")

    def recheck(self, answer: Answer) -> Answer | None:
        return super().recheck(answer) if answer.value in self.options else None

    def shares_screen(self, gap: Gap) -> bool:
        return gap.is_same_action

    def without_secrets(self, has_secrets: bool) -> Question:
        return replace(self, suggested=None, rows=()) if has_secrets else self


@dataclass(frozen=True)
class DrawQuestion(Question):
    """Asks which card was drawn. Its options are the cards in the pile."""

    kind = "draw"
    is_chance = True

    _dealt: str = field(default="", repr=False, compare=False)  # the stream's card
    _deck: Sequence[Any] = field(default=(), repr=False, compare=False)  # every card, drawn or not

    @property
    def hint(self) -> str:
        return f"a card, such as {self.options[len(self.options) // 2]}"

    def read(self, given: Any) -> Answer:
        try:
            return self._answer(card_named(given, self.options), "typed")
        except BadInput:
            why = "it has been drawn, or is no card of this deck"
            raise BadInput(f"{quoted(given)} is not in the pile: {why}.") from None

    def automatic(self) -> Answer:
        return self._answer(self._dealt, "rolled")

    def recheck(self, answer: Answer) -> Answer | None:
        return super().recheck(answer) if answer.value in self.options else None

    def is_like(self, other: Question) -> bool:
        return super().is_like(replace(other, options=self.options))  # an earlier draw changes the cards left

    def without_secrets(self, has_secrets: bool) -> Question:
        # The cards that are left would tell which ones the others hold.
        every_card = tuple(dict.fromkeys(card.name for card in self._deck))
        return replace(self, options=every_card if has_secrets else self.options, _dealt="")


class TextQuestion(Question):
    """Asks for free text."""

    kind = "text"

    @property
    def hint(self) -> str:
        return f"any words, such as “{self.suggested}”"

    def read(self, given: Any) -> Answer:
        if not (text := checked_text(self.topic, given).strip()):
            raise BadInput(f"Nothing was typed. Give {self.hint}.")
        return self._answer(text, "typed")

    def shares_screen(self, gap: Gap) -> bool:
        return False

    def without_secrets(self, has_secrets: bool) -> Question:
        return replace(self, suggested="…") if has_secrets else self
