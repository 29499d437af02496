"""Emits tests of truth, equality, identity and order. Each gives a one-bit condition."""

import dataclasses
import operator
from abc import ABCMeta
from collections import Counter
from functools import partial
from types import FunctionType

from workbench.core.code.class_members import original
from workbench.core.dice.distribution import Dice
from workbench.core.model import Model
from workbench.simulation.compiler.classes import is_only_itself
from workbench.simulation.compiler.kinds import (
    BLOCKED,
    CLASH,
    FLAG,
    NOTHING,
    NUMBERS,
    SPAN,
    TEXT,
    TRUTH,
    UNSET,
    WHOLES,
    WORD,
    Found,
    Group,
    Inner,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Member,
    Method,
    OneOf,
    OrWord,
    Static,
    Thing,
    Unsupported,
    Value,
    View,
    is_frozen_class,
    is_mixed_list,
    join,
    layout_of,
    options_of,
    within,
)
from workbench.simulation.compiler.operations import dispatch, storage
from workbench.simulation.compiler.operations.entries import count_of, for_each_pair, is_mapping, known_word
from workbench.simulation.compiler.operations.flow import Flow, Path, grouped, parts
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.remedies import Remedy

RELATIONS = {"==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def truth(flow: Flow, value: Value) -> str:
    value = flow.plain(value)
    kind = value.kind
    if kind == FLAG and value.cell in ("0", "1"):
        return "true" if value.cell == "1" else "false"
    if kind in (*WHOLES, TRUTH, WORD) or (isinstance(kind, Member) and kind.is_flag):  # the empty word is number 0
        return flow.holds(value.cell, "ne", 0)
    if kind in NUMBERS:
        return flow.get(f"fcmp une double {flow.real(value)}, 0.0")
    if kind == BLOCKED:
        return "%unknown"
    if kind == NOTHING:
        return "false"
    if isinstance(kind, Maybe):
        inner = Value(kind.inner, value.cells[1:])
        found = flow.when(flow.holds(value.cell, "ne", 0), lambda: flow.flag(truth(flow, inner)), lambda: _NO)
        return truth(flow, found)
    if isinstance(kind, View):
        return truth(flow, Value(kind.table, value.cells))
    if isinstance(kind, OrWord):
        return truth(flow, flow.split(value, lambda each: flow.flag(truth(flow, each))))
    if isinstance(kind, Group):
        return "true" if kind.parts else "false"
    if isinstance(kind, Items | Keyed) or kind == SPAN:
        return flow.holds(storage.length(flow, value), "ne", 0)
    if isinstance(kind, Thing):
        return truth(flow, dispatch.by_class(flow, value, _ways_of_truth, partial(_object_truth, flow)))
    if isinstance(kind, Found | Made | Member | Method):
        return "true"
    if _is_function(kind, or_inner=True):
        return "true"
    raise Unsupported(f"asks whether {kind} is true", Remedy.FIELD, kind)


_NO, _YES = Value(FLAG, ("0",)), Value(FLAG, ("1",))


def _ways_of_truth(cls: type) -> tuple[bool, bool]:
    return hasattr(cls, "__bool__"), hasattr(cls, "__len__")


def _object_truth(flow: Flow, ways: tuple[bool, bool], value: Value) -> Value:
    if ways[0] and (said := flow.special(value, "__bool__")):
        if said.kind != FLAG:
            raise Unsupported(
                f"asks whether {value.kind} is true, and its __bool__ gives {said.kind}", Remedy.PLAIN_CLASS
            )
        flow.plan.needs_true_flags = True
        return said
    if ways[1] and (count := storage.own_length(flow, value)):
        return flow.flag(flow.holds(count, "ne", 0))
    for cls in dispatch.classes_of(flow, value):
        if not any(_ways_of_truth(cls)):
            flow.plan.hooks[cls].update(("__bool__", "__len__"))
    return _YES


def equal(flow: Flow, left: Value, right: Value, by_identity: bool = False) -> str:
    """Emits `==`, or `is`."""
    if isinstance(right.kind, Maybe) and not isinstance(left.kind, Maybe):
        left, right = right, left
    if isinstance(left.kind, Maybe):
        inner = Value(left.kind.inner, left.cells[1:])
        found = flow.when(
            flow.holds(left.cell, "ne", 0),
            lambda: flow.flag(equal(flow, inner, right, by_identity)),
            lambda: flow.flag(equal(flow, Value(NOTHING), right, by_identity)),
        )
        return truth(flow, found)
    if isinstance(right.kind, OrWord):
        left, right = right, left
    if isinstance(left.kind, OrWord):
        return truth(flow, flow.split(left, lambda each: flow.flag(equal(flow, each, right, by_identity))))
    kinds = left.kind, right.kind
    if not by_identity:
        for kind in kinds:
            storage.rely_on(flow, kind, "__eq__", "__ne__")
    if NOTHING in kinds and CLASH not in kinds and TRUTH not in kinds:
        return "true" if left.kind == right.kind else "false"
    if isinstance(left.kind, Thing) and left.kind.family == layout_of(right.kind):
        return _same_thing(flow, left, right, by_identity)
    if all(map(_is_function, kinds)):
        cells = [each.cell if each.cells else str(getattr(each.kind, "number", "")) for each in (left, right)]
        return flow.holds(cells[0], "eq", cells[1])
    if isinstance(left.kind, Member) and left.kind == right.kind:
        return flow.holds(left.cell, "eq", right.cell)
    if not by_identity:
        left, right = flow.plain(left), flow.plain(right)
        kinds = left.kind, right.kind
    elif {*kinds} != {FLAG, WORD}:  # which are never the same
        if kinds != (FLAG, FLAG):
            raise Unsupported(f"uses `is` on {left.kind}, where == is surer", Remedy.EQUALS)
        flow.plan.needs_true_flags = True
    if kinds == (WORD, WORD):
        return flow.holds(left.cell, "eq", right.cell)
    if left.kind in NUMBERS and right.kind in NUMBERS:
        return _numbers(flow, left, "==", right)
    if _is_tuple(left.kind) and _is_tuple(right.kind):
        result = "true" if len(parts(left)) == len(parts(right)) else "false"
        for pair in zip(parts(left), parts(right), strict=False):
            result = flow.get(f"and i1 {result}, {equal(flow, *pair)}")
        return result
    if all(map(is_mapping, kinds)):
        return _same_entries(flow, left, right)
    if all(isinstance(kind, Keyed) and kind.is_set for kind in kinds):
        return _same_members(flow, storage.entries(flow, left), storage.entries(flow, right))
    if all(map(is_mixed_list, kinds)):
        return equal(flow, storage.sequence(flow, left), storage.sequence(flow, right))
    if {_sequence_class(kind) for kind in kinds} in ({list}, {tuple}):
        return _same_items(flow, left, right)
    sorts = {_sort(kind) for kind in kinds}
    if len(sorts) == 2 and "" not in sorts:
        return "false"
    raise Unsupported(
        "builds text outside table.tell" if TEXT in kinds else f"compares {left.kind} with {right.kind}",
        Remedy.ONE_TYPE if sorts == {"collection"} else Remedy.FIELD,
        left.kind,
        right.kind,
    )


def ordered(flow: Flow, left: Value, relation: str, right: Value) -> str:
    left, right = flow.plain(flow.present(left)), flow.plain(flow.present(right))
    left, right = flow.narrowed(left, right.kind == WORD), flow.narrowed(right, left.kind == WORD)
    if is_mixed_list(left.kind) and is_mixed_list(right.kind):
        left, right = storage.sequence(flow, left), storage.sequence(flow, right)
    if left.kind in NUMBERS and right.kind in NUMBERS:
        return _numbers(flow, left, relation, right)
    if left.kind == right.kind == WORD:
        return truth(flow, memoised(flow, getattr(operator, RELATIONS[relation]), [left, right], FLAG))
    if isinstance(left.kind, Thing) and isinstance(right.kind, Thing):
        return ordered(flow, _ordering_fields(flow, left, right), relation, _ordering_fields(flow, right, left))
    if not (_is_tuple(left.kind) and _is_tuple(right.kind)):
        if {_sequence_class(each.kind) for each in (left, right)} in ({list}, {tuple}):
            return _items_in_order(flow, left, relation, right)
        raise Unsupported(f"puts {left.kind} and {right.kind} in order", Remedy.FIELD, left.kind, right.kind)
    return _parts_in_order(flow, parts(left), relation, parts(right))


def _parts_in_order(flow: Flow, left: list[Value], relation: str, right: list[Value]) -> str:
    """Compares tuples. What only a tie reaches need have no order, as with the fighter in `(roll, seat, fighter)`."""
    if not (left and right):
        return flow.holds(str(len(left)), "s" + RELATIONS[relation], len(right))
    is_tied = equal(flow, left[0], right[0])

    def first() -> Value:
        return flow.flag(ordered(flow, left[0], relation, right[0]))

    def the_rest() -> Value:
        return flow.flag(_parts_in_order(flow, left[1:], relation, right[1:]))

    if all(each.kind in NUMBERS for each in (*left, *right)):  # which are quicker without a branch
        return truth(flow, flow.either(is_tied, the_rest(), first()))
    return truth(flow, flow.when(is_tied, lambda: flow.attempt(the_rest, flow.decline_quietly), first))


def _ordering_fields(flow: Flow, value: Value, other: Value) -> Value:
    """Gives the tuple by which a dataclass with `order=True` is compared with another of exactly its class."""
    cls, *others = {*dispatch.classes_of(flow, value), *dispatch.classes_of(flow, other)}
    if others or not getattr(vars(cls).get("__dataclass_params__"), "order", False):
        raise Unsupported(f"puts {value.kind} and {other.kind} in order", Remedy.KEY, value.kind, other.kind)
    flow.plan.needs_exact_classes = True
    fields = [storage.field(flow, value, each.name) for each in dataclasses.fields(cls) if each.compare]
    if any(isinstance(kind, Thing) for each in fields for kind in within(each.kind)):
        raise Unsupported(f"puts {value.kind} in order by a field that is an object", Remedy.FIELD, value.kind)
    return grouped(fields)


def _items_in_order(flow: Flow, left: Value, relation: str, right: Value) -> str:
    counts, ends = [storage.length(flow, each) for each in (left, right)], list[Path]()

    def compare(at: str) -> None:
        one, other = (storage.item_within(flow, each, at) for each in (left, right))
        flow.when(
            equal(flow, one, other),
            lambda: None,
            lambda: flow.leave(ends, flow.flag(ordered(flow, one, relation, other))),
        )

    def by_length() -> Value:
        flow.count_up(flow.pick(flow.holds(counts[0], "slt", counts[1]), counts[0], counts[1]), compare)
        return flow.flag(flow.holds(counts[0], "s" + RELATIONS[relation], counts[1]))

    flow.follow(by_length, ends)
    return truth(flow, flow.meet(ends))


def _numbers(flow: Flow, left: Value, relation: str, right: Value) -> str:
    if left.kind in WHOLES and right.kind in WHOLES:
        return flow.holds(left.cell, ("" if relation == "==" else "s") + RELATIONS[relation], right.cell)
    reals = f"double {flow.real(left)}, {flow.real(right)}"
    # Inside a tuple or a list, a NaN equals itself or not according to its identity.
    flow.hand_back_if(flow.get(f"fcmp uno {reals}"), "compares something that is not a number")
    return flow.get(f"fcmp o{RELATIONS[relation]} {reals}")


def _same_thing(flow: Flow, left: Value, right: Value, by_identity: bool) -> str:
    kind, is_same = join(left.kind, right.kind), flow.holds(left.cell, "eq", right.cell)
    assert isinstance(kind, Thing)
    if by_identity and kind.cls is Dice:  # Dice("d6") is a new object each time
        raise Unsupported("uses `is` on dice, where == is surer", Remedy.EQUALS)
    if by_identity:
        return is_same
    flow.plan.compared.add(kind)
    if all(map(is_only_itself, flow.plan.inference.classes(kind))):
        return is_same
    if _holds_containers(flow, kind):
        flow.plan.needs_exact_classes = True
    elif flow.plan.inference.is_constant(kind):
        flow.plan.numbered.setdefault(kind, flow.plan.line)
        return flow.holds(flow.load(left.cell, 0, "head"), "eq", flow.load(right.cell, 0, "head"))

    def by_fields(cls: type | None, one: Value) -> Value:
        """A dataclass is equal to another of exactly its class while their fields are."""
        if cls is None:
            return flow.flag(is_same)
        maker = next(each for each in cls.__mro__ if "__eq__" in vars(each))
        if "__dataclass_fields__" not in vars(maker) or cls in flow.comparing:
            raise Unsupported(f"compares {one.kind} with another", Remedy.FIELD, one.kind)
        names, both = [each.name for each in dataclasses.fields(maker) if each.compare], (left, right)

        def each_field() -> Value:
            result = "true"
            for name in names:
                own = storage.slot_kind(flow, one, cls, name)
                pair = [flow.present(storage.read_slot(flow, each, name, own), UNSET) for each in both]
                result = flow.get(f"and i1 {result}, {equal(flow, pair[0], pair[1])}")
            return flow.flag(result)

        flow.comparing.append(cls)
        try:
            return flow.when(truth(flow, dispatch.is_one_of(flow, right, [cls])), each_field, lambda: _NO)
        finally:
            flow.comparing.pop()

    return truth(flow, dispatch.by_class(flow, left, lambda cls: None if is_only_itself(cls) else cls, by_fields))


def _holds_containers(flow: Flow, kind: Thing) -> bool:
    """Says whether a frozen dataclass has a list, a dict or a set in it, so that it must be compared in play."""
    inference = flow.plan.inference
    classes = [cls for cls in inference.classes(kind) if dataclasses.is_dataclass(cls) and is_frozen_class(cls)]
    held = [inference.field(cls, each.name) for cls in classes for each in dataclasses.fields(cls)]
    return any(
        _sequence_class(each) is list or is_mapping(each) or (isinstance(each, Keyed) and each.cls is not frozenset)
        for each in within(Group(tuple(held)))
    )


def _same_entries(flow: Flow, left: Value, right: Value) -> str:
    if any(isinstance(each.kind, Keyed) and each.kind.cls is Counter for each in (left, right)):
        raise Unsupported("compares a Counter, which takes a missing key for 0", Remedy.FIELD)
    ends: list[Path] = []

    def look_for(key: Value, value: Value) -> None:
        matches: list[Path] = []

        def try_one(other: Value, its_value: Value) -> None:
            if None in (words := [known_word(flow, each) for each in (key, other)]) or words[0] == words[1]:
                flow.when(
                    equal(flow, key, other), lambda: flow.leave(matches, flow.flag(equal(flow, value, its_value)))
                )

        flow.follow(lambda: for_each_pair(flow, right, try_one, _NO), matches)
        flow.leave_if(flow.negated(truth(flow, flow.meet(matches))), ends, _NO)

    flow.leave_if(flow.holds(count_of(flow, left), "ne", count_of(flow, right)), ends, _NO)
    flow.follow(lambda: for_each_pair(flow, left, look_for, _YES), ends)
    return truth(flow, flow.meet(ends))


def _same_members(flow: Flow, left: Value, right: Value) -> str:
    count, ends = storage.length(flow, left), list[Path]()

    def look_for(at: str) -> None:
        wanted, matches = storage.item_within(flow, left, at), list[Path]()

        def try_one(other: str) -> None:
            flow.leave_if(equal(flow, wanted, storage.item_within(flow, right, other)), matches, _YES)

        flow.follow(lambda: flow.count_up(count, try_one, _NO), matches)
        flow.leave_if(flow.negated(truth(flow, flow.meet(matches))), ends, _NO)

    flow.leave_if(flow.holds(count, "ne", storage.length(flow, right)), ends, _NO)
    flow.follow(lambda: flow.count_up(count, look_for, _YES), ends)
    return truth(flow, flow.meet(ends))


def _sequence_class(kind: Kind) -> type | None:
    return kind.sort if isinstance(kind, Items) else tuple if _is_tuple(kind) else None


def _same_items(flow: Flow, left: Value, right: Value) -> str:
    count, ends = storage.length(flow, left), list[Path]()

    def compare(at: str) -> None:
        is_same = equal(flow, storage.item_within(flow, left, at), storage.item_within(flow, right, at))
        flow.leave_if(flow.negated(is_same), ends, _NO)

    flow.leave_if(flow.holds(count, "ne", storage.length(flow, right)), ends, _NO)
    flow.follow(lambda: flow.count_up(count, compare, _YES), ends)
    return truth(flow, flow.meet(ends))


def _is_function(kind: Kind, or_inner: bool = False) -> bool:
    """Says whether this is a plain function or class, which is true, and is equal only to itself."""
    options = options_of(kind) if isinstance(kind, Static | OneOf) else ()
    return bool(options) and all(
        (or_inner and isinstance(each, Inner)) or _is_plain_code(getattr(each, "value", None)) for each in options
    )


def _is_plain_code(value: object) -> bool:
    return type(value) is FunctionType or (
        isinstance(value, type) and type(original(value)) in (type, ABCMeta, type(Model))
    )


def _is_tuple(kind: Kind) -> bool:
    return isinstance(kind, Group) and kind.cls is not dict


def _sort(kind: Kind) -> str:
    """Classifies a kind, so that values of different classes are never equal."""
    if isinstance(kind, Member):
        return str(kind) if kind.is_plain else ""
    if isinstance(kind, Group | Items | Keyed | Thing) or kind == SPAN:
        return "thing" if isinstance(kind, Thing) else "collection"
    return "number" if kind in NUMBERS else "word" if kind in (WORD, TEXT) else ""
