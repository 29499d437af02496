"""Defines each kind, and takes apart those that hold others."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, Flag
from types import NoneType
from typing import Any, NamedTuple, TypeGuard

from workbench.core.fighter import Tactic
from workbench.simulation.compiler.kinds.families import family_of, is_frozen_class

EXACT = 2**53  # a float holds every whole number below this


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
NUMBER_OR_MEMBER = Simple("a number that may be a member of an IntEnum")  # of which only the number is kept
TRUTH = Simple("an `and` or `or` of different types")  # of which only the truth is kept
TEXT = Simple("text made from an object or a list", 0)  # never worked out, so it can only be told
NOTHING = Simple("None", 0)
UNSET = Simple("an empty list's item", 0)  # also a variable with no value yet
CLASH = Simple("a value whose type varies", 0)
BLOCKED = Simple("something that does not compile", 0)  # only while blockers are being listed
SPAN = Simple("a range", 3)  # its start, stop and step
TICKETS = Simple("an itertools.count")  # held as the address of its next number
BOOK = Simple("the rulebook", 0)
WHOLES, NUMBERS = (FLAG, WHOLE, WHOLE_OR_FLAG), (FLAG, WHOLE, WHOLE_OR_FLAG, FLOAT, NUMBER)
SCALARS: dict[Any, Kind] = {bool: FLAG, int: WHOLE, float: FLOAT, str: WORD, NoneType: NOTHING}


@dataclass(frozen=True)
class Thing(Kind):
    """An object of a class or of any of its subclasses, held as its address."""

    cls: type
    of: tuple[Kind, ...] = ()  # as in Deck[PlayingCard]
    among: frozenset[type] = frozenset()  # narrows `cls`, for classes that have no parent of the designer's in common
    width = 1

    def __str__(self) -> str:
        return " or ".join(sorted(f"a {each.__name__}" for each in self.tops))

    @property
    def tops(self) -> frozenset[type]:
        return self.among or frozenset([self.cls])

    def includes(self, cls: type) -> bool:
        return not self.tops.isdisjoint(cls.__mro__) and family_of(cls) is family_of(self.cls)

    @property
    def is_frozen(self) -> bool:
        return all(map(is_frozen_class, self.tops))

    @property
    def family(self) -> "Thing":
        """Gives the kind whose layout it has. Within a family, an object of one class can stand for another's."""
        return Thing(family_of(self.cls), self.of)


TACTIC, PLAIN_OBJECT = Thing(Tactic), Thing(object)


@dataclass(frozen=True)
class Member(Kind):
    """One of an enum's members, held as its place among them. A Flag's place is its value."""

    cls: type[Enum]
    width = 1

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def is_plain(self) -> bool:
        """Says whether the members are not also numbers or strings, as an IntEnum's are."""
        return not issubclass(self.cls, int | str)

    @property
    def is_flag(self) -> bool:
        return issubclass(self.cls, Flag)

    @property
    def every(self) -> list[Enum]:
        """Lists the values by their places, with a Flag's every combination."""
        return [self.cls(bits) for bits in range(2 ** len(self.cls))] if self.is_flag else list(self.cls)

    def place(self, member: Enum) -> int:
        return int(member._value_) if self.is_flag else [each._name_ for each in self.cls].index(member._name_)


@dataclass(frozen=True)
class Items(Kind):
    """A list, or a tuple of any length, held as the address of its length, its room and then its items."""

    item: Kind
    is_fixed: bool
    origin: object = field(default=None, compare=False, repr=False)  # where it was made; see inference.py
    fixed_as: type | None = None  # list or tuple, if it is known which a fixed one is
    width = 1

    def __str__(self) -> str:
        return "a tuple" if self.sort is tuple else "a list"

    @property
    def sort(self) -> type | None:
        return self.fixed_as if self.is_fixed else list


@dataclass(frozen=True)
class Keyed(Kind):
    """A set, a deque, or a dict that may change, none of which Python lets a rule resize while going through it.

    It is held as the address of a list of entries, a count of changes and a deque's `maxlen`. A dict's entry is a key
    and its value. A set's members and a dict's entries are in the order of their coming. This also serves for a list
    such as `["burn", 3]`, whose items differ in kind: its length is fixed, and its one entry is a tuple of them all.
    """

    entries: Items
    cls: type
    factory: str | None = None  # the expression that makes a defaultdict's default
    width = 1

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def is_set(self) -> bool:
        return self.cls in (set, frozenset)

    @property
    def is_mapping(self) -> bool:
        return issubclass(self.cls, dict)


@dataclass(frozen=True)
class View(Kind):
    """A dict's `keys()`, `values()` or `items()`, held as the dict."""

    table: Kind
    name: str

    def __str__(self) -> str:
        return f"the .{self.name}() of a dict"

    @property
    def width(self) -> int:
        return self.table.width


@dataclass(frozen=True)
class Varied(Kind):
    """The entry of a dict whose values differ in kind. The key is a word, and says which kind its value has."""

    listed: tuple[tuple[str, Kind], ...]
    rest: Kind = UNSET  # under any other key

    def __str__(self) -> str:
        return "a tuple"  # as any other dict's entry is

    @property
    def width(self) -> int:
        return 1 + max(kind.width for kind in (self.rest, *dict(self.listed).values()))

    def under(self, key: object) -> Kind:
        return next((kind for each, kind in self.listed if each == key), self.rest)


@dataclass(frozen=True)
class Group(Kind):
    """A tuple or named tuple, held as its parts. A dict that is only read is held as alternating keys and values."""

    parts: tuple[Kind, ...]
    cls: type = tuple
    keys: tuple[str, ...] = ()  # of a dict whose values differ in kind
    origin: object = field(default=None, compare=False, repr=False)  # of a dict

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


@dataclass(frozen=True)
class OrWord(Kind):
    """A number or a word, such as 3 or "immune", held as a cell that says whether it is a word, and then the value."""

    number: Kind
    width = 2

    def __str__(self) -> str:
        return f"{self.number} or a word"


@dataclass(frozen=True)
class Found(Kind):
    """A match of a regular expression, held as the word in which it was found."""

    search: Callable[[str], Any]
    groups: int
    width = 1

    def __str__(self) -> str:
        return "a match"


@dataclass(frozen=True)
class Static(Kind):
    """A function, a class or a module, which is known beforehand and takes no memory."""

    number: int


@dataclass(frozen=True)
class Inner(Static):
    """A def or a lambda within the function in hand, whose variables it uses. So it cannot leave that function."""

    tree: ast.FunctionDef | ast.Lambda
    names: tuple[tuple[str, object], ...]  # of the scope that it is defined in
    is_lasting: bool  # unlike one in a comprehension or a generator, whose variables are new each time

    def __str__(self) -> str:
        return "a lambda or an inner function"


@dataclass(frozen=True)
class OneOf(Kind):
    """A function or a class that is picked in play, held as its number."""

    options: frozenset[Static]
    width = 1


@dataclass(frozen=True)
class Method(Kind):
    """A method that is not called at once, as in `roll = table.roll`. It is held as its object and its name."""

    owner: Kind
    names: frozenset[str]
    width = 2

    def __str__(self) -> str:
        return "a method"


def options_of(kind: Static | OneOf) -> frozenset[Static]:
    return kind.options if isinstance(kind, OneOf) else frozenset([kind])


def layout_of(kind: Kind) -> Kind:
    return kind.family if isinstance(kind, Thing) else kind


def within(kind: Kind) -> list[Kind]:
    """Gives a kind and all the kinds nested in it."""
    match kind:
        case Group(parts):
            return [kind, *(each for part in parts for each in within(part))]
        case Maybe(inner) | Items(inner) | Keyed(inner) | Made(fields=inner) | View(inner):
            return [kind, *within(inner)]
        case Varied(listed, rest):
            return [kind, *within(Group((rest, *dict(listed).values())))[1:]]
    return [kind]


def with_insides(kind: Kind, change: Callable[[object, Kind], Any]) -> Kind:
    """Changes each kind that is directly within this one. `change` is also given something that tells them apart."""
    match kind:
        case Items(item):
            return replace(kind, item=change(0, item))
        case Keyed(entries):
            return replace(kind, entries=change(0, entries))
        case Maybe(inner):
            return replace(kind, inner=change(0, inner))
        case Group(parts):
            return replace(kind, parts=tuple(map(change, range(len(parts)), parts)))
        case Varied(listed, rest):
            return Varied(tuple((key, change(key, each)) for key, each in listed), change(0, rest))
    return kind


def holds_inner(kind: Kind) -> bool:
    code = [each for each in within(kind) if isinstance(each, Static | OneOf)]
    return any(isinstance(option, Inner) for each in code for option in options_of(each))


def is_mixed_list(kind: Kind) -> TypeGuard[Keyed]:
    return isinstance(kind, Keyed) and kind.cls is list


def is_dict(kind: Kind) -> TypeGuard[Group]:
    return isinstance(kind, Group) and kind.cls is dict


def is_storable(kind: Kind) -> bool:
    """Says whether a field can keep this, so that it can be packed, and compared with what plain Python holds."""
    storable = Thing | Member | Items | Keyed | Varied | Group | Made | Maybe | OrWord | Static | OneOf
    scalars = *NUMBERS, WORD, SPAN, NOTHING, UNSET
    return all(each in scalars or isinstance(each, storable) for each in within(kind)) and not holds_inner(kind)
