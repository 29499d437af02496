"""Emits tests of truth, equality, identity and order. Each gives a one-bit condition."""

import operator

from workbench.core.dice.distribution import Dice
from workbench.simulation.compiler.classes import field_kind, is_only_itself
from workbench.simulation.compiler.kinds import (
    BLOCKED,
    CLASH,
    FLAG,
    NOTHING,
    NUMBERS,
    TEXT,
    TRUTH,
    WHOLES,
    WORD,
    Group,
    Items,
    Kind,
    Made,
    Maybe,
    Member,
    Thing,
    Unsupported,
    Value,
    layout_of,
)
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.flow import Flow, parts
from workbench.simulation.compiler.operations.memo_calls import memoised

RELATIONS = {"==": "eq", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


def truth(flow: Flow, value: Value) -> str:
    kind = value.kind
    if kind == FLAG and value.cell in ("0", "1"):
        return "true" if value.cell == "1" else "false"
    if kind in (*WHOLES, TRUTH, WORD):  # the empty word is number 0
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
    if isinstance(kind, Group):
        return "true" if kind.parts else "false"
    if isinstance(kind, Items):
        return flow.holds(storage.length(flow, value), "ne", 0)
    if isinstance(kind, Thing):
        if said := flow.special(value, "__bool__"):
            if said.kind != FLAG:
                raise Unsupported(f"asks whether {kind} is true, and its __bool__ gives {said.kind}")
            flow.plan.needs_true_flags = True
            return truth(flow, said)
        count = storage.own_length(flow, value)
        return flow.holds(count, "ne", 0) if count else "true"
    if isinstance(kind, Made) or (isinstance(kind, Member) and kind.is_plain):
        return "true"
    raise Unsupported(f"asks whether {kind} is true")


_NO = Value(FLAG, ("0",))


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
    kinds = left.kind, right.kind
    if not by_identity:
        for kind in kinds:
            storage.rely_on(flow, kind, "__eq__", "__ne__")
    if NOTHING in kinds and CLASH not in kinds and TRUTH not in kinds:
        return "true" if left.kind == right.kind else "false"
    if isinstance(left.kind, Thing) and left.kind.family == layout_of(right.kind):
        return _same_thing(flow, left.kind.family, left, right, by_identity)
    if isinstance(left.kind, Member) and left.kind == right.kind:
        return flow.holds(left.cell, "eq", right.cell)
    if by_identity:
        if kinds != (FLAG, FLAG):
            raise Unsupported(f"uses `is` on {left.kind}, where == is surer")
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
    sorts = {_sort(kind) for kind in kinds}
    if len(sorts) == 2 and "" not in sorts:
        return "false"
    raise Unsupported("builds text outside table.tell" if TEXT in kinds else f"compares {left.kind} with {right.kind}")


def ordered(flow: Flow, left: Value, relation: str, right: Value) -> str:
    left, right = flow.present(left), flow.present(right)
    if left.kind in NUMBERS and right.kind in NUMBERS:
        return _numbers(flow, left, relation, right)
    if left.kind == right.kind == WORD:
        return truth(flow, memoised(flow, getattr(operator, RELATIONS[relation]), [left, right], FLAG))
    if not (_is_tuple(left.kind) and _is_tuple(right.kind)):
        raise Unsupported(f"puts {left.kind} and {right.kind} in order")
    result = flow.holds(str(len(parts(left))), "s" + RELATIONS[relation], len(parts(right)))
    for one, other in reversed(list(zip(parts(left), parts(right), strict=False))):
        result = flow.pick(equal(flow, one, other), result, ordered(flow, one, relation, other), "i1")
    return result


def _numbers(flow: Flow, left: Value, relation: str, right: Value) -> str:
    if left.kind in WHOLES and right.kind in WHOLES:
        return flow.holds(left.cell, ("" if relation == "==" else "s") + RELATIONS[relation], right.cell)
    reals = f"double {flow.real(left)}, {flow.real(right)}"
    # Inside a tuple or a list, a NaN equals itself or not according to its identity.
    flow.hand_back_if(flow.get(f"fcmp uno {reals}"), "compares something that is not a number")
    return flow.get(f"fcmp o{RELATIONS[relation]} {reals}")


def _same_thing(flow: Flow, kind: Thing, left: Value, right: Value, by_identity: bool) -> str:
    is_same = flow.holds(left.cell, "eq", right.cell)
    if by_identity and kind.cls is Dice:  # Dice("d6") is a new object each time
        raise Unsupported("uses `is` on dice, where == is surer")
    if by_identity:
        return is_same
    flow.plan.compared.add(kind)
    if kind.is_frozen or is_only_itself(kind.cls):
        return flow.holds(flow.load(left.cell, 0, "head"), "eq", flow.load(right.cell, 0, "head"))
    # A dataclass that can change is equal to another while its fields are.
    fields = vars(kind.cls).get("__dataclass_fields__")
    if fields is None or "__eq__" not in vars(kind.cls):
        raise Unsupported(f"compares {kind} with another")
    result = "true"
    for name in (name for name, each in fields.items() if each.compare):
        if isinstance(inner := field_kind(kind, name), Maybe) or inner == kind:
            raise Unsupported(f"compares {kind} with another")
        same = equal(flow, storage.field(flow, left, name), storage.field(flow, right, name))
        result = flow.get(f"and i1 {result}, {same}")
    return result


def _is_tuple(kind: Kind) -> bool:
    return isinstance(kind, Group) and kind.cls is not dict


def _sort(kind: Kind) -> str:
    """Classifies a kind, so that values of different classes are never equal."""
    if isinstance(kind, Member):
        return str(kind) if kind.is_plain else ""
    if isinstance(kind, Group | Items | Thing):
        return "thing" if isinstance(kind, Thing) else "collection"
    return "number" if kind in NUMBERS else "word" if kind in (WORD, TEXT) else ""
