"""Defines the key that identifies each figure, and turns a fighter's tracked values into figures."""

import math
from collections.abc import Iterator
from enum import Enum
from functools import cache
from numbers import Real
from typing import Any, TypeAlias

from workbench.core.fighter import Fighter, Scene, fields_by_name
from workbench.core.model import Row
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.story import named

Key: TypeAlias = tuple[int, str, str]  # one of the sorts below, and two words
(
    OWN,  # "", and one of the names below
    DEALT,  # "", unit
    TAKEN,
    UNATTRIBUTED,
    VALUE,  # a tracked value's name, and its part
    STATE,  # a tracked value's name, and the word that it ends as
    EVENT,  # "", event
    OPTION,  # topic, option
    TOLD,  # event, and a number's name or ""; only for measures
    TOLD_OF,  # the same, for its target
    MEASURE,  # "", its place
    NEWCOMER,  # no figure: compiled code finds a newcomer's row by it, their part and side, and their name
) = SORTS = range(12)
PRESENT, OUT, LEFT, DOWN = "present", "out", "left", "down"
TIMES_DOWN, TURNS, ROUNDS = "times down", "turns", "rounds"
SCENE = "Scene"  # the name of its row, in a game whose scene has lasting values
WON = "won"  # of one part of an adventure
NAMED = (Fighter, Enum, Row)


def as_amount(value: Any) -> Any:
    """Gives the value as a number, or None for text and anything else that cannot be added up."""
    if type(value) is int:
        return value
    value = value.item() if hasattr(value, "item") and getattr(value, "ndim", 1) == 0 else value
    if not (isinstance(value, Real) and math.isfinite(value)):
        return None
    return value if isinstance(value, int | float) else float(value)


def as_name(value: Any) -> str:
    """Gives the name of a target, a unit or an option, or "" for None."""
    if type(value) is str or value is None:
        return value or ""
    if isinstance(value, NAMED):
        return value.name or ""  # a Flag with nothing set has no name
    return str(value if type(value) is int else named(value))


@cache
def tracked_names(kind: Any) -> tuple[str, ...]:
    """Names the values that are figures: all of a fighter's tracked ones, and a scene's lasting ones."""
    flag = "lasting" if issubclass(kind, Scene) else "tracked"
    return tuple(name for name, field in fields_by_name(kind).items() if field.metadata.get(flag))


def end_values(fighter: Fighter | Scene) -> Iterator[tuple[Key, Any]]:
    """Yields a fighter's tracked values, or a scene's lasting ones, as keys and numbers that can be averaged."""
    kind: Any = type(fighter)
    for name in tracked_names(kind):
        value = getattr(fighter, name)
        if type(value) is int or type(value) is bool:  # first, as most are
            yield (VALUE, name, ""), value
        elif isinstance(value, dict):
            for part, held in value.items():
                amount = as_amount(held)
                yield ((STATE, name, as_name(part)), 1) if amount is None else ((VALUE, name, as_name(part)), amount)
        elif isinstance(value, NAMED):
            yield (STATE, name, as_name(value)), 1
        elif (amount := as_amount(value)) is not None:
            yield (VALUE, name, ""), amount
        elif isinstance(value, str):
            yield (STATE, name, value), 1
        elif isinstance(value, Counters):
            yield from (((VALUE, name, part), value[part]) for part in value.names)
        elif isinstance(value, Clock):
            yield (VALUE, name, ""), value.filled
        elif isinstance(value, Boxes):
            yield (VALUE, name, "free"), value.free
        elif isinstance(value, Conditions | set | frozenset):
            yield from (
                ((STATE, name, as_name(each)), 1) for each in (value.names if isinstance(value, Conditions) else value)
            )
        elif isinstance(value, list | tuple):
            yield (VALUE, name, "held"), len(value)
