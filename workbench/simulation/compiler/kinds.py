"""The types of values, as the compiler knows them. A value is some 64-bit cells, and its kind says what they mean."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache, reduce
from types import NoneType, SimpleNamespace
from typing import Any, NamedTuple, TypeGuard

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter, Scene, Tactic
from workbench.core.model import Model, Row
from workbench.core.sheet import Character
from workbench.simulation.compiler.remedies import Remedy

EXACT = 2**53  # a float holds every whole number below this


class NotCompilable(Exception):
    """Says why some code must run as plain Python, in a designer's terms, and what to do about it."""

    def __init__(self, why: str, remedy: Remedy | None = None) -> None:
        super().__init__(remedy.after(why) if remedy else why)


class Unsupported(Exception):
    """Says what a line does that cannot be compiled, such as "uses finally". The translator adds the line.

    `about` are the kinds that it names. Some are a cause in themselves, and so have a remedy of their own.
    """

    def __init__(self, why: str, remedy: Remedy = Remedy.IN_ENTER, *about: "Kind") -> None:
        super().__init__(why)
        nested = {each for kind in about for each in within(kind)}
        self.remedy = Remedy.ONE_TYPE if nested & {CLASH, TRUTH} else Remedy.NAMES if TEXT in nested else remedy
        self.is_echo = BLOCKED in nested  # of a failure that has been listed already
        self.in_full = self.remedy.after(why)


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
TEXT = Simple("text made from an object or a list", 0)  # never worked out, so it can only be told
NOTHING = Simple("None", 0)
UNSET = Simple("an empty list's item", 0)  # also a variable with no value yet
CLASH = Simple("a value whose type varies", 0)
BLOCKED = Simple("something that does not compile", 0)  # only while blockers are being listed
SPAN = Simple("a range", 3)  # its start, stop and step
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
PLAIN_PARENTS = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol")


@lru_cache(maxsize=4096)
def family_of(cls: type) -> type:
    """Gives the class that heads a family. One family is all the classes that take nothing from a library."""
    if not source.is_designers_class(cls):
        return Tactic if issubclass(cls, Tactic) else object if cls is SimpleNamespace else cls
    for base in (Fighter, Scene, Tactic, Character):
        if issubclass(cls, base):
            return base
    if issubclass(cls, Model):
        top = Row if issubclass(cls, Row) else Model
        return next(each for each in cls.__mro__[::-1] if issubclass(each, top) and source.is_designers_class(each))
    others = (f"{each.__module__}.{each.__name__}" for each in cls.__mro__ if not source.is_designers_class(each))
    return object if all(each in PLAIN_PARENTS for each in others) else cls


def is_frozen_class(cls: type) -> bool:
    params = getattr(cls, "__dataclass_params__", None)
    return bool(params.frozen) if params else issubclass(cls, Model | Dice)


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
    factory: object = None  # what a defaultdict makes: a builtin class, or a constant and its class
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
class Static(Kind):
    """A function, a class or a module, which is known beforehand and takes no memory."""

    number: int


@dataclass(frozen=True)
class OneOf(Kind):
    """A function or a class that is picked in play, held as its number."""

    options: frozenset[Static]
    width = 1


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
    if isinstance(left, Static | OneOf) and isinstance(right, Static | OneOf):
        return OneOf(options_of(left) | options_of(right))
    if isinstance(left, Thing) and isinstance(right, Thing):
        return _common_parent(left, right) if left.family == right.family else CLASH
    if isinstance(left, Varied) or isinstance(right, Varied):
        return _joined_entries(left, right)
    if isinstance(left, Group) and isinstance(right, Group) and _have_one_shape(left, right):
        return replace(left, parts=tuple(map(join, left.parts, right.parts)), origin=left.origin or right.origin)
    left, right = as_container(left), as_container(right)
    if isinstance(left, Items) and isinstance(right, Items):
        return _joined_lists(left, right)
    if isinstance(left, Keyed) and isinstance(right, Keyed) and (left.cls, left.factory) == (right.cls, right.factory):
        entries = _joined_lists(left.entries, right.entries)
        is_ragged = left.cls is list and isinstance(getattr(entries, "item", None), Items)
        return replace(left, entries=entries) if isinstance(entries, Items) and not is_ragged else CLASH
    return CLASH


def options_of(kind: Static | OneOf) -> frozenset[Static]:
    return kind.options if isinstance(kind, OneOf) else frozenset([kind])


def wider(*kinds: Kind) -> Kind:
    """Joins the kinds of what is kept in one place, where UNSET stands for nothing at all."""
    there = [each for each in kinds if each != UNSET]
    return reduce(join, there) if there else UNSET


def clashes(kind: Kind) -> bool:
    return CLASH in within(kind)


def _common_parent(left: Thing, right: Thing) -> Thing:
    for one, other in ((left, right), (right, left)):
        if all(map(one.includes, other.tops)):
            return one
    tops, family = left.tops | right.tops, left.family
    for parent in min(tops, key=lambda each: each.__qualname__).__mro__:
        if source.is_designers_class(parent) and all(map(Thing(parent).includes, tops)):
            return Thing(parent)
    return replace(family, among=frozenset(each for each in tops if tops.isdisjoint(each.__mro__[1:])))


def _have_one_shape(left: Group, right: Group) -> bool:
    return (len(left.parts), left.cls, left.keys) == (len(right.parts), right.cls, right.keys)


def _joined_lists(left: Items, right: Items) -> Kind:
    item, is_fixed = wider(left.item, right.item), left.is_fixed or right.is_fixed
    if clashes(item):
        return CLASH
    sort = left.sort if is_fixed and left.sort is right.sort else None
    return Items(item, is_fixed, left.origin or right.origin, sort)


def _joined_entries(left: Kind, right: Kind) -> Kind:
    listed: dict[str, Kind] = {}
    rest: Kind = UNSET
    for each in (left, right):
        if isinstance(each, Varied):
            listed |= {key: wider(listed.get(key, UNSET), kind) for key, kind in each.listed}
            rest = wider(rest, each.rest)
        elif isinstance(each, Group) and each.parts[0] == WORD:
            rest = wider(rest, each.parts[1])
        else:
            return CLASH
    return Varied(tuple(sorted(listed.items())), rest)


def entry_kind(keys: list[Kind], values: list[Kind], words: tuple[str, ...] = ()) -> Kind:
    """Gives the kind of a dict's entries. `words` are its keys, if they are all words and are known."""
    if not keys:
        return UNSET
    if words and clashes(wider(*values)):
        return Varied(tuple(sorted(zip(words, values, strict=True))))
    return Group((wider(*keys), wider(*values)))


def as_container(kind: Kind) -> Kind:
    """Gives the kind that a tuple or a dict has in memory, where it may be of any length."""
    if is_dict(kind):
        entry = entry_kind(list(kind.parts[::2]), list(kind.parts[1::2]), kind.keys)
        return Keyed(Items(entry, False, kind.origin), dict)
    if isinstance(kind, Group) and kind.cls is tuple:
        return Items(wider(*kind.parts), True, None, tuple)
    return kind


def can_view(kind: Kind, wide: Kind) -> bool:
    """Says whether the cells of a value can be read as they are for a wider kind."""
    match kind, wide:
        case (Items(item), Items(wide_item, True)) | (Keyed(Items(item)), Keyed(Items(wide_item, True))):
            return item == UNSET or can_view(item, wide_item)
        case Maybe(inner, absent), Maybe(wide_inner, wide_absent):
            return absent == wide_absent and can_view(inner, wide_inner)
        case Group(), Group():
            return _have_one_shape(kind, wide) and all(map(can_view, kind.parts, wide.parts))
        case (Thing(), Thing()) | (OneOf(), OneOf()):
            return True
    return kind == wide or (kind in WHOLES and wide == WHOLE_OR_FLAG) or (kind, wide) == (FLOAT, NUMBER)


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
        case Maybe(inner) | Items(inner) | Keyed(inner) | Made(fields=inner):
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


def substituted(kind: Kind, change: Callable[[Static], Static]) -> Kind:
    """Changes each function or class within a kind."""
    if isinstance(kind, Static | OneOf):
        return wider(*map(change, sorted(options_of(kind), key=repr)))
    return with_insides(kind, lambda _, inner: substituted(inner, change))


def generalised(kind: Kind) -> Kind:
    """Widens each class to its topmost parent of the designer's, so that another choice of feats needs no compile."""
    if not isinstance(kind, Thing):
        return with_insides(kind, lambda _, inner: generalised(inner))
    lineages = [[each for each in top.__mro__ if Thing(each).includes(top)] for top in kind.tops]
    tops = [[each for each in some if source.is_designers_class(each)][-1:] for some in lineages]
    return wider(kind, *(Thing(each, kind.of) for top in tops for each in top))


def is_mixed_list(kind: Kind) -> TypeGuard[Keyed]:
    return isinstance(kind, Keyed) and kind.cls is list


def is_dict(kind: Kind) -> TypeGuard[Group]:
    return isinstance(kind, Group) and kind.cls is dict


def is_storable(kind: Kind) -> bool:
    """Says whether a field can keep this, so that it can be packed, and compared with what plain Python holds."""
    storable = Thing | Member | Items | Keyed | Varied | Group | Made | Maybe | Static | OneOf
    return all(each in (*NUMBERS, WORD, SPAN, NOTHING, UNSET) or isinstance(each, storable) for each in within(kind))
