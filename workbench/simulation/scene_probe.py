"""Finds out whether a game's `scene` function depends on what the party carries over from an earlier part.

Compiled code cannot call `scene`, so it is given each part's scene ready made. That is right only if `scene` never
touches a carried value. To find out, we run it on fighters whose carried values are traps. If it springs none, then it
takes the same course whatever those values are.
"""

from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NoReturn

from workbench.core.fighter import Fighter, condition
from workbench.core.lineup import Lineup

ALL_VALUES = ("__dict__", "__getstate__", "__reduce_ex__")  # used by `vars`, `copy` and `pickle`


class _Sprung(BaseException):
    """Stops `scene` at the first trap."""


def carried_value_used(lineup: Lineup, fighters: list[Fighter], part: int) -> str:
    """Says which carried value `scene` reads or sets, or gives "". The fighters are of no use afterwards."""
    used: list[str] = []
    for fighter in fighters[: len(lineup.sides[0])]:
        cls: Any = type(fighter)
        carried = ("left", *condition(fighter, "lasting"))
        vars(fighter)["_traps_sprung"] = used
        # The rulebook's copy of a class may have a `__class__` of its own, so plain assignment will not do.
        vars(object)["__class__"].__set__(fighter, _with_traps(cls, carried))
    with suppress(_Sprung):
        lineup.scene_for(fighters, {}, part)
    return next(("all the values" if name in ALL_VALUES else f"the value {name}" for name in used), "")


@lru_cache(maxsize=64)
def _with_traps(cls: Any, carried: tuple[str, ...]) -> type:
    subclass = type(cls.__name__, (cls,), {name: _trap(name) for name in ALL_VALUES})
    for name in carried:  # afterwards, so that they do not become the dataclass's defaults
        setattr(subclass, name, _trap(name))
    return subclass


def _trap(name: str) -> property:
    spring = partial(_spring, name)
    return property(spring, spring, spring)


def _spring(name: str, fighter: Any, *value: Any) -> NoReturn:
    fighter._traps_sprung.append(name)  # in case `scene` catches the exception
    raise _Sprung
