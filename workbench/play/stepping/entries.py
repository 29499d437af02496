"""A fight is its setup plus a list of entries: answers to its questions, and the game master's overrides."""

from dataclasses import dataclass, field
from typing import Any, TypeAlias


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
    player: str = field(default="", compare=False)  # who gave it, at a table with guests
    waited: float | None = field(default=None, compare=False)  # for how many seconds they were waited for


@dataclass(frozen=True)
class Override:
    topic: str
    text: str
    reason: str
    seat: int | None
    details: dict[str, Any]
    # When it was said: the round, and how many events that round had told. It never applies earlier.
    at: tuple[int, int]


Entry: TypeAlias = Answer | Override
