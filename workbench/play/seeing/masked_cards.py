"""Makes a fighter's card for someone from whom some values are hidden.

The game's `card` function is never given those values, so it cannot give them away. It gets an `Unknown` in their
place, and is run again for the different ways in which its questions about that can be answered. Whatever comes out
the same every time is kept.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

from workbench.core.views import Card

UNKNOWN = "?"
MOST_RUNS = 40
SOME_NUMBERS = (0, 1, 100)
_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
_GIVE_UNKNOWN = (*_ARITHMETIC, *(f"r{name}" for name in _ARITHMETIC), "neg", "pos", "abs", "round", "floor", "ceil")


@dataclass(frozen=True)
class CardParts:
    """What can be told of a card. A `harm` of None and a `status` or fact of "?" are not known."""

    status: str = UNKNOWN
    harm: float | None = None
    facts: dict[str, int | str] = field(default_factory=dict)
    tags: list[str] = field(default_factory=list)
    track: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, card: Card) -> Self:
        facts = {str(name): each if isinstance(each, int) else str(each) for name, each in card.facts.items()}
        track = {str(name): str(boxes) for name, boxes in card.track.items()}
        harm = None if isinstance(card.harm, Unknown) else card.harm
        is_known = not any(UNKNOWN in boxes for boxes in track.values())
        return cls(str(card.status), harm, facts, [str(each) for each in card.tags], track if is_known else {})


class Guesses:
    """Answers each question about an unknown value as planned, and after that in the first way."""

    def __init__(self) -> None:
        self._plan: Sequence[int] = ()
        self._ways: list[int] = []  # how many answers each question of this run had

    def pick(self, answers: Sequence[Any]) -> Any:
        at = len(self._ways)
        self._ways.append(len(answers))
        return answers[self._plan[at] if at < len(self._plan) else 0]

    def runs(self) -> Iterator[None]:
        """Yield once for each plan, starting with those that differ least from the first."""
        plans: deque[tuple[int, ...]] = deque([()])
        for _ in range(MOST_RUNS):
            if not plans:
                return
            self._plan, self._ways = (plan := plans.popleft()), []
            yield
            for at in range(len(plan), min(len(self._ways), MOST_RUNS)):
                plans.extend((*plan, *[0] * (at - len(plan)), way) for way in range(1, self._ways[at]))


class Unknown(str):
    """Stands in for a hidden value of any type. It reads as "?", and so does whatever is worked out from it."""

    __guesses__: Guesses

    def __new__(cls, guesses: Guesses) -> Self:
        unknown = super().__new__(cls, UNKNOWN)
        unknown.__guesses__ = guesses
        return unknown

    def __getattribute__(self, name: str) -> Any:
        return super().__getattribute__(name) if name.startswith("__") else self

    def __format__(self, spec: str) -> str:
        return UNKNOWN

    def __iter__(self) -> Iterator[Any]:
        return iter([self] * int(self.__guesses__.pick((1, 0))))

    def __hash__(self) -> int:
        return hash(UNKNOWN)


def _guessing(answers: Sequence[Any]) -> Callable[..., Any]:
    return lambda unknown, *others: unknown.__guesses__.pick(answers)


for _names, _method in (
    ((*_GIVE_UNKNOWN, "getitem", "call"), lambda unknown, *others, **named: unknown),
    (("bool", "eq", "ne", "lt", "le", "gt", "ge", "contains"), _guessing((False, True))),
    (("int", "index", "len"), _guessing(SOME_NUMBERS)),
    (("float",), _guessing([float(each) for each in SOME_NUMBERS])),
):
    for _name in _names:
        setattr(Unknown, f"__{_name}__", _method)


def masked_card(make: Callable[[], Card], guesses: Guesses) -> CardParts:
    """Return what holds of a card whatever the unknown values are. It is blank if the card cannot do without them."""
    found, runs = [], 0
    for _ in guesses.runs():
        runs += 1
        with suppress(Exception):  # such as looking an unknown value up in a dict
            found.append(CardParts.of(make()))
    if len(found) < min(2, runs):
        return CardParts()
    first = found[0]

    def agreed(read: Callable[[CardParts], Any], otherwise: Any) -> Any:
        return read(first) if all(read(each) == read(first) for each in found) else otherwise

    names = [name for name in first.facts if all(name in each.facts for each in found)]
    return CardParts(
        agreed(lambda card: card.status, UNKNOWN),
        agreed(lambda card: card.harm, None),
        {name: first.facts[name] if len({each.facts[name] for each in found}) == 1 else UNKNOWN for name in names},
        [tag for tag in first.tags if all(tag in each.tags for each in found)],
        agreed(lambda card: card.track, {}),
    )
