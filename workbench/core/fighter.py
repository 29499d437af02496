"""Base classes for what changes during a fight (`Fighter` and `Scene`) and for automatic decisions (`Tactic`)."""

import copy
import dataclasses
import re
from functools import cache, partial
from inspect import get_annotations
from typing import Any, Self, TypeVar, dataclass_transform

from workbench.core.dice.distribution import Dice
from workbench.core.fields import warn_of_taken_name
from workbench.core.model import FrozenDict, Model

SEATING: dict[str, type] = {"side": int, "seat": int, "left": bool, "how_left": str}  # which the engine sets


class Tactic:
    """How a fighter decides. A game's round calls its methods; a subclass changes some of them.

    A sheet names it by its class, in lower case with spaces: `HitAndRun` is "hit and run". Each fighter has one of
    their own, and what it keeps on `self` lasts for one fight.
    """

    name: str

    def __new__(cls, *given: Any, **named: Any) -> Self:
        tactic = super().__new__(cls)
        vars(tactic)["name"] = _in_words(cls.__name__)  # here, as a subclass's __init__ need not call ours
        return tactic

    def __eq__(self, other: object) -> bool:
        return other.__class__ is self.__class__ and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(self.__class__)


def tactic_name(tactic: type[Tactic]) -> str:
    return _in_words(tactic.__name__)


@cache
def _in_words(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", name).lower()


def tracked(default: Any, *, lasting: bool = False, low: int = 0) -> Any:
    """Declares a field that changes in a fight and is logged every round. A `lasting` one carries into the next."""
    about = {"tracked": True, "lasting": lasting, "low": low}
    if type(default).__hash__ is None:  # such as a list or a dict, of which each fighter needs their own
        return dataclasses.field(default_factory=partial(copy.deepcopy, default), metadata=about)
    return dataclasses.field(default=default, metadata=about)


@dataclass_transform(kw_only_default=True, eq_default=False)
class _Fields:
    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(kw_only=True, eq=False)(cls)


class Fighter(_Fields):
    """Subclass this with the numbers that your round reads and changes."""

    name: str = ""
    side: int = 0
    seat: int = 0  # their place in table.fighters, for good
    left: bool = False  # gone from the fight, by the rules or by the game master
    how_left: str = ""  # such as "fled"
    tactic: Any = None
    # Bookkeeping for the figures. The names are private so that they cannot clash with a designer's fields.
    _was_up: bool = dataclasses.field(default=True, init=False, repr=False)  # not out, when last checked
    _last_turn: int = dataclasses.field(default=0, init=False, repr=False)  # the round
    _figures_row: int = dataclasses.field(default=0, init=False, repr=False)

    def __init_subclass__(cls) -> None:
        for name, kind in get_annotations(cls).items():
            if name in SEATING and kind not in (SEATING[name], SEATING[name].__name__):
                warn_of_taken_name(cls, name)
        super().__init_subclass__()

    @classmethod
    def from_sheet(cls, sheet: Model | None = None, /, **values: Any) -> Self:
        """Makes a fighter with these values, and copies every other field from the sheet's field of that name."""
        source = values.pop("sheet") if sheet is None else sheet  # given twice, the second is for a field of that name
        fields = fields_by_name(cls)
        shared = {name: value for name, value in source if name in fields}
        for name in shared.keys() & SEATING:  # a sheet's `left` may be what is in their left hand
            if fields[name] is fields_by_name(Fighter)[name] and not isinstance(shared[name], SEATING[name]):
                del shared[name]
        return cls(**{**shared, **values})


class Scene(_Fields):
    """Subclass this with what belongs to the whole scene: clocks, a shared pool, a deck, aspects."""


F = TypeVar("F", bound=Fighter)
UNCHANGING = (int, float, str, type(None), Model, Dice)


def fields_by_name(kind: type[Fighter | Scene]) -> dict[str, dataclasses.Field[Any]]:
    return {field.name: field for field in dataclasses.fields(kind)}


def condition(fighter: Fighter | Scene, flag: str = "tracked") -> dict[str, Any]:
    """Gives the tracked values by name, or with "lasting" only those that outlive the fight."""
    fields = fields_by_name(type(fighter))
    return {name: getattr(fighter, name) for name, field in fields.items() if field.metadata.get(flag)}


def is_unchanging(value: object) -> bool:
    if getattr(getattr(value, "__dataclass_params__", None), "frozen", False):
        return True
    if isinstance(value, tuple):
        return all(map(is_unchanging, value))
    if isinstance(value, FrozenDict):
        return all(map(is_unchanging, value.values()))
    return isinstance(value, UNCHANGING)
