"""Finds the kind that can hold the values of several others, and says when one kind can stand for another."""

from collections.abc import Callable
from dataclasses import replace
from functools import reduce

from workbench.core.code import source
from workbench.simulation.compiler.kinds.definitions import (
    BLOCKED,
    CLASH,
    FLOAT,
    NOTHING,
    NUMBER,
    NUMBERS,
    TEXT,
    UNSET,
    WHOLE,
    WHOLE_OR_FLAG,
    WHOLES,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Maybe,
    Method,
    OneOf,
    OrWord,
    Static,
    Thing,
    Varied,
    is_dict,
    options_of,
    with_insides,
    within,
)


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
    if all(each in (*NUMBERS, WORD) or isinstance(each, OrWord) for each in (left, right)):
        return OrWord(wider(*(getattr(each, "number", each) for each in (left, right) if each != WORD)))
    if {left, right} == {WORD, TEXT}:
        return TEXT
    if isinstance(left, Static | OneOf) and isinstance(right, Static | OneOf):
        return OneOf(options_of(left) | options_of(right))
    if isinstance(left, Thing) and isinstance(right, Thing):
        return _common_parent(left, right) if left.family == right.family else CLASH
    if isinstance(left, Method) and isinstance(right, Method):
        return CLASH if clashes(owner := join(left.owner, right.owner)) else Method(owner, left.names | right.names)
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


def wider(*kinds: Kind) -> Kind:
    """Joins the kinds of what is kept in one place, where UNSET stands for nothing at all."""
    there = [each for each in kinds if each != UNSET]
    return reduce(join, there) if there else UNSET


def clashes(kind: Kind) -> bool:
    return CLASH in within(kind)


def differ(*kinds: Kind) -> bool:
    """Says whether kinds clash, or would put a number with a word. Those are better kept apart, where they can be."""
    wide, *own = (sum(isinstance(each, OrWord) for each in within(kind)) for kind in (wider(*kinds), *kinds))
    return clashes(wider(*kinds)) or wide > max(own, default=0)


def are_mixed(*kinds: Kind) -> bool:
    """Says whether a list of such items is best held as a tuple of them, as `["burn", 3]` is."""
    wide = wider(*kinds)
    return wide == CLASH or (isinstance(getattr(wide, "inner", wide), OrWord) and differ(*kinds))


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
    if words and differ(*values):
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
