"""A character in a fight: their state, and the tactic that plays them when no person does."""

import copy
import dataclasses
import re
from collections.abc import Sequence
from functools import cache, partial
from typing import Any, Self, TypeVar, dataclass_transform

from workbench.core.dice.distribution import Dice
from workbench.core.model import Model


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
    """A value that changes in a fight, and is logged every round. A `lasting` one carries into the next fight."""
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
    left: bool = False  # taken out of the fight by the game master
    tactic: Any = None

    @classmethod
    def from_sheet(cls, sheet: Model, **values: Any) -> Self:
        """A fighter with these values, and the sheet's for every other field of the same name."""
        shared = {name: value for name, value in sheet if name in fields_by_name(cls)}
        return cls(**{**shared, **values})


F = TypeVar("F", bound=Fighter)
UNCHANGING = (int, float, str, type(None), Model, Dice)


def fields_by_name(kind: type[Fighter]) -> dict[str, dataclasses.Field[Any]]:
    return {field.name: field for field in dataclasses.fields(kind)}


def condition(fighter: Fighter, flag: str = "tracked") -> dict[str, Any]:
    """The tracked values, or with "lasting" those that outlive the fight."""
    fields = fields_by_name(type(fighter))
    return {name: getattr(fighter, name) for name, field in fields.items() if field.metadata.get(flag)}


def settable(fighter: Fighter) -> dict[str, int]:
    """The numbers and flags that a game master may set, the tracked ones first."""
    values = {**condition(fighter), **vars(fighter)}
    engine = fields_by_name(Fighter)
    return {name: value for name, value in values.items() if isinstance(value, int) and name not in engine}


def is_unchanging(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(is_unchanging, value))
    return isinstance(value, UNCHANGING) or bool(getattr(getattr(value, "__dataclass_params__", None), "frozen", False))


def _is_blank(name: str, value: object) -> bool:
    """A tactic that remembers nothing yet, which is quicker to make than to copy."""
    return name == "tactic" and isinstance(value, Tactic) and len(vars(value)) == 1 and not hasattr(value, "__slots__")


class Moment:
    """Fighters as they stood at some point, from which fresh copies can be had again and again."""

    def __init__(self, fighters: Sequence[Fighter]) -> None:
        self._changing = [
            [name for name, value in vars(each).items() if not (is_unchanging(value) or _is_blank(name, value))]
            for each in fighters
        ]
        self._blank = [seat for seat, each in enumerate(fighters) if _is_blank("tactic", each.tactic)]
        # Going back is sound only if nothing but the fighters has changed. A rulebook's tactics can tell.
        self._check = next(filter(None, (getattr(each.tactic, "_is_unchanged", None) for each in fighters)), None)
        self._kept = list(fighters)
        self._kept = self.restore()

    def restore(self) -> list[Any]:
        if self._check:
            self._check()
        copies = []
        for fighter in self._kept:
            twin = object.__new__(type(fighter))
            twin.__dict__ = fighter.__dict__.copy()
            copies.append(twin)
        for seat in self._blank:
            tactic = copies[seat].tactic
            copies[seat].tactic = own = object.__new__(type(tactic))
            own.__dict__["name"] = tactic.name
        if any(self._changing):
            # The memo keeps one fighter's mention of another pointing at the copy.
            memo = {id(fighter): twin for fighter, twin in zip(self._kept, copies, strict=True)}
            for twin, names in zip(copies, self._changing, strict=True):
                for name in names:
                    setattr(twin, name, copy.deepcopy(getattr(twin, name), memo))
        return copies
