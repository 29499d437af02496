"""Reads any field of a fighter or a scene as a whole number. `part` picks one thing in it, such as a condition.

The compiler translates the same readers. It picks one by the declared type, where `read` picks by the value's type.
"""

from collections.abc import Callable
from enum import Enum
from functools import lru_cache
from typing import Any

from workbench.core.fighter import Fighter
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.pieces.deck import Deck

ABSENT = -(2**40)  # there is nobody, or nothing, to read it from
LARGEST = 10**9
HUNDREDTHS, LARGEST_FREE = "hundredths", "largest free"
NOT_READ = ("name", "side", "seat", "left", "how_left", "tactic")


def is_read(name: str) -> bool:
    """Return whether a learner may see this field. One that starts with an underscore is private to the game."""
    return name not in NOT_READ and not name.startswith("_")


def read(thing: Any, name: str, part: str) -> int:
    value: Any = getattr(thing, name, None)
    reader = reader_for(value.__class__)
    return reader(value, part) if reader else ABSENT


@lru_cache(maxsize=256)
def reader_for(cls: type) -> Callable[[Any, str], int] | None:
    found = next((reader for kinds, reader in _READERS if issubclass(cls, kinds)), None)
    has_name = any("name" in getattr(parent, "__annotations__", ()) for parent in cls.__mro__)
    return found or (is_named if has_name else None)


def parts_of(value: Any) -> list[str]:
    """Return the parts of this value that are worth reading."""
    reader = reader_for(value.__class__)
    if reader is is_named:
        return [value.name] if isinstance(value.name, str) else []
    if reader is is_word:
        return [value]
    if isinstance(value, Conditions | Counters):
        return list(value.names)
    if isinstance(value, Boxes):
        return ["", LARGEST_FREE]
    if reader in (holds, keeps):
        return ["", *sorted(each for each in value if type(each) is str)]
    return [HUNDREDTHS if reader is number and value % 1 else ""] if reader else []


def number(value: Any, part: str) -> int:
    if value != value:
        return ABSENT
    within = max(-LARGEST, min(LARGEST, value))
    return int(within * 100) if part == HUNDREDTHS else int(within)


def is_word(value: str, part: str) -> int:
    return int(value == part)


def is_named(value: Any, part: str) -> int:
    return int(value.name == part)


def length(value: Any, part: str) -> int:
    return len(value)


def holds(value: Any, part: str) -> int:
    return len(value) if part == "" else sum(1 for each in value if each == part)


def keeps(value: dict[Any, Any], part: str) -> int:
    if part == "":
        return len(value)
    return number(value[part], "") if isinstance(value.get(part), int | float) else int(part in value)


def turns(value: Conditions, part: str) -> int:
    return abs(value.turns_left(part))


def uses(value: Counters, part: str) -> int:
    return value[part]


def filled(value: Clock, part: str) -> int:
    return value.filled


def free(value: Boxes, part: str) -> int:
    if part == LARGEST_FREE:
        return max((value.sizes[at] for at in range(len(value.sizes)) if not value._marked[at]), default=0)
    return value.free


def left(value: Deck[Any], part: str) -> int:
    return value.left


_READERS: list[tuple[Any, Callable[[Any, str], int]]] = [
    (Enum | Fighter, is_named),
    (int | float, number),
    (str, is_word),
    (Conditions, turns),
    (Counters, uses),
    (Clock, filled),
    (Boxes, free),
    (Deck, left),
    (list | tuple | set | frozenset, holds),
    (dict, keeps),
]
