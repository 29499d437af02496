"""The types of values, as the compiler knows them. A value is some 64-bit cells, and its kind says what they mean."""

import dataclasses
import inspect
import typing
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from types import FunctionType, NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter, Tactic
from workbench.core.model import Model

EXACT = 2**53  # a float holds every whole number below this


class NotCompilable(Exception):
    """Why some code must run as plain Python, in a designer's terms."""


class Unsupported(Exception):
    """What the line being translated does, such as "catches exceptions". The translator adds the line."""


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
WHOLE = Simple("a whole number")  # or a flag that stands for one
FLOAT = Simple("a fraction")
NUMBER = Simple("a number that may be a fraction")  # held as a float; if Python has an int, it is below EXACT
WORD = Simple("a word")  # held as its number
TRUTH = Simple("an `and` or `or` of different types")  # of which only the truth is kept
TACTIC = Simple("a tactic")
TEXT = Simple("text that was put together", 0)  # never worked out, so it can only be told
NOTHING = Simple("None", 0)
UNSET = Simple("an empty list's item", 0)  # also a variable with no value yet
CLASH = Simple("a value whose type varies", 0)
BOOK = Simple("the rulebook", 0)
WHOLES, NUMBERS = (FLAG, WHOLE), (FLAG, WHOLE, FLOAT, NUMBER)
SCALARS: dict[Any, Kind] = {bool: FLAG, int: WHOLE, float: FLOAT, str: WORD, NoneType: NOTHING}


@dataclass(frozen=True)
class Thing(Kind):
    """A fighter, a row, dice, a dataclass or the table, held as its address."""

    cls: type
    width = 1

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def is_frozen(self) -> bool:
        params = getattr(self.cls, "__dataclass_params__", None)
        return bool(params.frozen) if params else issubclass(self.cls, Model | Dice)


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
    """A tuple or named tuple, held as its parts. A dict is its keys and values by turns."""

    parts: tuple[Kind, ...]
    cls: type = tuple

    def __str__(self) -> str:
        return f"a {self.cls.__name__}"

    @property
    def width(self) -> int:
        return sum(part.width for part in self.parts)


@dataclass(frozen=True)
class Maybe(Kind):
    """A cell that says whether there is a value, then the value."""

    inner: Kind
    absent: Kind = NOTHING

    def __str__(self) -> str:
        return f"{self.inner} or None"

    @property
    def width(self) -> int:
        return 1 + self.inner.width


def join(left: Kind, right: Kind) -> Kind:
    """The kind that holds either without changing what Python would make of it."""
    if left == right:
        return left
    for absent in (UNSET, NOTHING):
        rest = [each.inner if isinstance(each, Maybe) and each.absent == absent else each for each in (left, right)]
        if rest != [left, right] or absent in rest:
            inner = reduce(join, [each for each in rest if each != absent])
            return CLASH if (inner, absent) == (CLASH, NOTHING) else Maybe(inner, absent)
    if left in NUMBERS and right in NUMBERS:
        return WHOLE if left in WHOLES and right in WHOLES else NUMBER
    if {left, right} == {WORD, TEXT}:
        return TEXT
    if isinstance(left, Items) and isinstance(right, Items) and len(items := {left.item, right.item} - {UNSET}) < 2:
        return Items(items.pop() if items else UNSET, left.is_fixed or right.is_fixed, left.origin or right.origin)
    if isinstance(left, Group) and isinstance(right, Group) and len(left.parts) == len(right.parts):
        return Group(tuple(map(join, left.parts, right.parts)), left.cls) if left.cls is right.cls else CLASH
    return CLASH


def within(kind: Kind) -> list[Kind]:
    """A kind and all those that it is made of."""
    match kind:
        case Group(parts):
            return [kind, *(each for part in parts for each in within(part))]
        case Maybe(inner) | Items(inner):
            return [kind, *within(inner)]
    return [kind]


def is_named_tuple(cls: object) -> bool:
    is_one = isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")
    return is_one and not own_hook(cls, *(name for name in dir(tuple) if name.startswith("__")), "__bool__")


def own_hook(cls: Any, *names: str) -> str:
    """The first of these special methods that a designer wrote for the class, and that Python would therefore run."""
    for name in names:
        hook = getattr(cls, name, None)
        # Dataclasses and named tuples make theirs from text, under a file name such as "<string>".
        if isinstance(hook, FunctionType) and source.is_designers(hook) and hook.__code__.co_filename != "<string>":
            return name
    return ""


def is_only_itself(cls: Any) -> bool:
    """Whether its objects are equal only to themselves, as fighters are."""
    return cls.__eq__ is object.__eq__


def is_computed(cls: type, name: str) -> bool:
    """Whether reading or setting this field runs code, as with a property."""
    found = next((vars(parent)[name] for parent in cls.__mro__ if name in vars(parent)), None)
    return hasattr(type(found), "__get__") and not inspect.ismemberdescriptor(found)


def declared(hint: Any, is_fixed: bool) -> Kind | None:
    """The kind of a field with this annotation, if it has one. Lists in a frozen thing are fixed."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return declared(arguments[0], is_fixed)
    if origin is Literal:
        types = {type(value) for value in arguments}
        return declared(types.pop(), is_fixed) if len(types) == 1 else None
    if origin is list or (origin is tuple and arguments[1:] == (...,)):
        item = declared(arguments[0], is_fixed)
        return item and Items(item, is_fixed or origin is tuple)
    if origin is tuple or is_named_tuple(hint):
        hints = arguments if origin else [_hints(hint).get(name) for name in hint._fields]
        parts = [kind for each in hints if (kind := declared(each, is_fixed))]
        return Group(tuple(parts), origin or hint) if len(parts) == len(hints) else None
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        inner = declared(arguments[arguments[0] is NoneType], is_fixed)
        return inner and Maybe(inner)
    if origin or not isinstance(hint, type):
        return None
    if issubclass(hint, Tactic):
        return TACTIC
    if dataclasses.is_dataclass(hint) or issubclass(hint, Model | Dice):
        return Thing(hint)
    return NUMBER if hint is float else SCALARS.get(hint)  # a field declared as a float may well hold an int


def field_kind(owner: Thing, name: str) -> Kind | None:
    return declared(_hints(owner.cls).get(name), owner.is_frozen)


def kind_of(value: object) -> Kind:
    """The kind of a global, or CLASH if compiled code cannot hold it.

    An instance of a rulebook's private copy of a class gives the declared class as its `__class__`.
    """
    if type(value) in SCALARS:
        return SCALARS[type(value)]
    if type(value) is list:
        item = reduce(join, map(kind_of, value)) if value else UNSET
        return CLASH if CLASH in within(item) else Items(item, True)
    if isinstance(value, tuple) and (type(value) is tuple or is_named_tuple(type(value))):
        return Group(tuple(map(kind_of, value)), value.__class__)
    return Thing(value.__class__) if Thing(type(value)).is_frozen else CLASH


@lru_cache(maxsize=1024)
def _hints(cls: type) -> dict[str, Any]:
    if issubclass(cls, Model):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    try:
        hints = typing.get_type_hints(cls)
    except NameError:
        hints = {name: hint for parent in cls.__mro__[::-1] for name, hint in inspect.get_annotations(parent).items()}
    return {**hints, "tactic": Tactic} if issubclass(cls, Fighter) else hints
