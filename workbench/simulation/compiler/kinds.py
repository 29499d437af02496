"""The types of values, as the compiler knows them. A value is some 64-bit cells, and its kind says what they mean."""

from dataclasses import dataclass, field
from enum import Enum
from functools import reduce
from types import NoneType
from typing import Any, NamedTuple

from workbench.core.dice.distribution import Dice
from workbench.core.model import Model, Row
from workbench.simulation.compiler.remedies import Remedy

EXACT = 2**53  # a float holds every whole number below this


class NotCompilable(Exception):
    """Says why some code must run as plain Python, in a designer's terms."""


class Unsupported(Exception):
    """Says what a line does that cannot be compiled, such as "catches exceptions". The translator adds the line."""

    def __init__(self, why: str, remedy: Remedy = Remedy.IN_ENTER) -> None:
        super().__init__(why)
        self.remedy = remedy


class Kind:
    def __str__(self) -> str:
        return "a function, class or module"

    @property
    def width(self) -> int:
        return 0


class Value(NamedTuple):
    kind: Kind
    cells: tuple[str, ...] = ()  # LLVM operands

    @property
    def cell(self) -> str:
        return self.cells[0]


@dataclass(frozen=True)
class Simple(Kind):
    name: str
    size: int = 1

    def __str__(self) -> str:
        return self.name

    @property
    def width(self) -> int:
        return self.size


FLAG = Simple("a flag")
WHOLE = Simple("a whole number")
WHOLE_OR_FLAG = Simple("a whole number or a flag")  # which differ only when they are made into words
FLOAT = Simple("a fraction")
NUMBER = Simple("a number that may be a fraction")  # held as a float; if Python has an int, it is below EXACT
WORD = Simple("a word")  # held as its number
TRUTH = Simple("an `and` or `or` of different types")  # of which only the truth is kept
TACTIC = Simple("a tactic")
TEXT = Simple("text made from an object or a list", 0)  # never worked out, so it can only be told
NOTHING = Simple("None", 0)
UNSET = Simple("an empty list's item", 0)  # also a variable with no value yet
CLASH = Simple("a value whose type varies", 0)
BLOCKED = Simple("something that does not compile", 0)  # only while blockers are being listed
BOOK = Simple("the rulebook", 0)
WHOLES, NUMBERS = (FLAG, WHOLE, WHOLE_OR_FLAG), (FLAG, WHOLE, WHOLE_OR_FLAG, FLOAT, NUMBER)
SCALARS: dict[Any, Kind] = {bool: FLAG, int: WHOLE, float: FLOAT, str: WORD, NoneType: NOTHING}


@dataclass(frozen=True)
class Thing(Kind):
    """A fighter, a row, dice, a dataclass, a piece or the table, held as its address."""

    cls: type
    of: tuple[Any, ...] = ()  # as in Deck[PlayingCard]
    width = 1

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def is_frozen(self) -> bool:
        params = getattr(self.cls, "__dataclass_params__", None)
        return bool(params.frozen) if params else issubclass(self.cls, Model | Dice)

    @property
    def family(self) -> "Thing":
        """Gives the kind whose layout it has. Rows share that of their topmost class, so one can stand for another."""
        lineage = [each for each in self.cls.__mro__ if issubclass(each, Row) and each is not Row]
        return Thing(lineage[-1]) if lineage else self


@dataclass(frozen=True)
class Member(Kind):
    """One of an enum's members, held as its place among them."""

    cls: type[Enum]
    width = 1

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def is_plain(self) -> bool:
        """Says whether the members are not also numbers or strings, as an IntEnum's are."""
        return not issubclass(self.cls, int | str)

    def place(self, member: Enum) -> int:
        return [each._name_ for each in self.cls].index(member._name_)


@dataclass(frozen=True)
class Items(Kind):
    """A list, or a tuple of any length, held as the address of its length, its room and then its items."""

    item: Kind
    is_fixed: bool
    origin: object = field(default=None, compare=False, repr=False)  # where in a function it was made
    width = 1

    def __str__(self) -> str:
        return "a list"


@dataclass(frozen=True)
class Group(Kind):
    """A tuple or named tuple, held as its parts. A dict is held as alternating keys and values."""

    parts: tuple[Kind, ...]
    cls: type = tuple

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)


@dataclass(frozen=True)
class Made(Kind):
    """A throw, which is made in play and never changed, and so is held as its fields."""

    cls: type
    names: tuple[str, ...]
    fields: Group

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def width(self) -> int:
        return self.fields.width


@dataclass(frozen=True)
class Maybe(Kind):
    """An optional value, held as a cell that says whether it is there, and then the value."""

    inner: Kind
    absent: Kind = NOTHING

    def __str__(self) -> str:
        return f"{self.inner} or None"

    @property
    def width(self) -> int:
        return 1 + self.inner.width


def join(left: Kind, right: Kind) -> Kind:
    """Gives a kind that can hold a value of either kind without changing how it behaves."""
    if left == right:
        return left
    if BLOCKED in (left, right):
        return BLOCKED
    for absent in (UNSET, NOTHING):
        rest = [each.inner if isinstance(each, Maybe) and each.absent == absent else each for each in (left, right)]
        if rest != [left, right] or absent in rest:
            inner = reduce(join, [each for each in rest if each != absent])
            return CLASH if (inner, absent) == (CLASH, NOTHING) else Maybe(inner, absent)
    if left in NUMBERS and right in NUMBERS:
        return WHOLE_OR_FLAG if left in WHOLES and right in WHOLES else NUMBER
    if {left, right} == {WORD, TEXT}:
        return TEXT
    if isinstance(left, Thing) and isinstance(right, Thing) and left.family == right.family:
        shared = (Thing(each) for each in left.cls.__mro__ if issubclass(right.cls, each))
        return next(each for each in shared if each.family == left.family)
    if isinstance(left, Items) and isinstance(right, Items) and len(items := {left.item, right.item} - {UNSET}) < 2:
        return Items(items.pop() if items else UNSET, left.is_fixed or right.is_fixed, left.origin or right.origin)
    if isinstance(left, Group) and isinstance(right, Group) and len(left.parts) == len(right.parts):
        return Group(tuple(map(join, left.parts, right.parts)), left.cls) if left.cls is right.cls else CLASH
    return CLASH


def fits(kind: Kind, room: Kind) -> bool:
    """Says whether a value can be kept where `room` is declared. A flag may stand for a whole number there."""
    joined = join(room, kind)
    if isinstance(joined, Group | Maybe) and type(joined) is type(room) and len(within(joined)) == len(within(room)):
        pairs = zip(within(joined), within(room), strict=True)
        return all(fits(each, own) for each, own in pairs if not isinstance(each, Group | Maybe))
    return joined == room or (joined, room) == (WHOLE_OR_FLAG, WHOLE)


def layout_of(kind: Kind) -> Kind:
    return kind.family if isinstance(kind, Thing) else kind


def within(kind: Kind) -> list[Kind]:
    """Gives a kind and all the kinds nested in it."""
    match kind:
        case Group(parts):
            return [kind, *(each for part in parts for each in within(part))]
        case Maybe(inner) | Items(inner) | Made(fields=inner):
            return [kind, *within(inner)]
    return [kind]


def is_dict(kind: Kind) -> bool:
    return isinstance(kind, Group) and kind.cls is dict


def has_list(kind: Kind) -> bool:
    """Says whether a kind contains a list. A list made in a round is freed at its end, so it cannot be stored."""
    return any(isinstance(each, Items) for each in within(kind))
