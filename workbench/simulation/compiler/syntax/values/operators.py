"""Translates indexing, `del`, arithmetic and comparisons, by handing each to the code for its operands' kinds."""

import ast
import operator
from collections.abc import Callable, Iterable

from workbench.core.dice.distribution import Dice
from workbench.simulation.compiler.classes import is_enum, own_hook
from workbench.simulation.compiler.kinds import (
    FLAG,
    NUMBERS,
    SPAN,
    WHOLES,
    Group,
    Kind,
    Maybe,
    Member,
    Thing,
    Unsupported,
    Value,
    is_mixed_list,
)
from workbench.simulation.compiler.operations import arithmetic, keyed, storage, story_text
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal, ordered, truth
from workbench.simulation.compiler.operations.entries import is_mapping
from workbench.simulation.compiler.operations.flow import grouped, parts
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, helpers, members, words
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.values import deques, dicts, lists, sets

# Each operator's sign, and its name in `operator` and among the special methods.
SIGNS: dict[type, tuple[str, str]] = {
    ast.Add: ("+", "add"),
    ast.Sub: ("-", "sub"),
    ast.Mult: ("*", "mul"),
    ast.Div: ("/", "truediv"),
    ast.FloorDiv: ("//", "floordiv"),
    ast.Mod: ("%", "mod"),
    ast.Pow: ("**", "pow"),
    ast.LShift: ("<<", "lshift"),
    ast.RShift: (">>", "rshift"),
    ast.BitAnd: ("&", "and"),
    ast.BitOr: ("|", "or"),
    ast.BitXor: ("^", "xor"),
}
# Each ordering's sign, its special method, and the one that Python tries on the right if the left has none.
ORDERS: dict[type, tuple[str, str, str]] = {
    ast.Lt: ("<", "__lt__", "__gt__"),
    ast.LtE: ("<=", "__le__", "__ge__"),
    ast.Gt: (">", "__gt__", "__lt__"),
    ast.GtE: (">=", "__ge__", "__le__"),
}
DICE = Thing(Dice)


# Items


def _is_slice(index: Value) -> bool:
    return isinstance(index.kind, Group) and index.kind.cls is slice


def _indexable(scope: Scope, items: Value) -> Value:
    return storage.entries(scope.flow, items) if deques.is_deque(items.kind) else items


def item(scope: Scope, items: Value, index: Value) -> Value:
    flow, items = scope.flow, scope.flow.present(items)
    if _is_slice(index):
        raise Unsupported("changes a slice in place", Remedy.LOOP)
    if isinstance(items.kind, Known) and is_enum(cls := items.kind.value):
        by_name = [(scope.literal(name), each) for name, each in cls.__members__.items()]
        pairs = [
            value for name, each in by_name for value in (name, Value(Member(cls), (str(Member(cls).place(each)),)))
        ]
        return containers.looked_up(flow, grouped(pairs, dict), index, flow.hand_back)
    if is_mapping(items.kind):
        return dicts.item(scope, items, index)
    return flow.special(items, "__getitem__", index) or storage.item(flow, _indexable(scope, items), index)


def set_item(scope: Scope, items: Value, index: Value, value: Value) -> None:
    flow, items = scope.flow, scope.flow.present(items)
    if _is_slice(index):
        if not lists.is_sequence(value := flow.present(value)):
            raise Unsupported(f"puts {value.kind} in a slice", Remedy.PLAIN_VALUES, value.kind)
        storage.changeable(flow, items.kind)
        calls.helper(scope, helpers.set_slice, items, *parts(index), value)
    elif is_mapping(items.kind):
        keyed.put(flow, items, index, value)
    elif is_mixed_list(items.kind):
        lists.set_in_mixed(scope, items, index, value)
    elif not flow.special(items, "__setitem__", index, value):
        storage.set_item(flow, _indexable(scope, items), index, value)


def delete_item(scope: Scope, items: Value, index: Value) -> None:
    if _is_slice(index):
        set_item(scope, items, index, grouped([]))
    elif is_mapping((items := scope.flow.present(items)).kind):
        dicts.delete(scope, items, index)
    else:
        storage.changeable(scope.flow, items.kind)
        calls.helper(scope, helpers.pop, items, index)


# Ranges that are kept


def range_call(scope: Scope, node: ast.Call) -> Value:
    flow, (placed, named) = scope.flow, calls.arguments_of(scope, node)
    cells = [arithmetic.counted(flow, each) for each in placed]
    if named or not 1 <= len(cells) <= 3:
        raise Unsupported("calls range with arguments that do not match it", Remedy.ARGUMENTS)
    start, stop, step = ("0", *cells, "1") if len(cells) == 1 else (*cells, "1")[:3]
    flow.hand_back_if(flow.holds(step, "eq", 0))
    return Value(SPAN, (start, stop, step))


def is_in_range(scope: Scope, wanted: Value, span: Value) -> Value | None:
    """Emits `in` for a whole number. For anything else, Python too looks at each item."""
    if wanted.kind not in WHOLES:
        return None
    number = whole(wanted.cell)
    return calls.helper(scope, helpers.is_in_range, number, *map(whole, span.cells))


# Arithmetic and comparisons


def combined(scope: Scope, node: ast.BinOp | ast.AugAssign, left: Value, right: Value) -> Value:
    flow, is_in_place = scope.flow, isinstance(node, ast.AugAssign)
    if type(node.op) not in SIGNS:
        raise Unsupported("uses @, which the compiler does not know", Remedy.DO_WITHOUT)
    left, (sign, name) = flow.present(left), SIGNS[type(node.op)]
    right = right if left.kind in story_text.TEXTS and sign == "%" else flow.present(right)
    if sets.is_set(left.kind):
        return sets.combined(scope, node, left, sign, right, is_in_place)
    if is_mapping(left.kind):
        return dicts.combined(scope, node, left, sign, right, is_in_place)
    if lists.is_sequence(left) or (lists.is_sequence(right) and left.kind not in story_text.TEXTS):
        return (lists.augmented if is_in_place else lists.combined)(scope, node, left, sign, right)
    if left.kind in story_text.TEXTS or right.kind in story_text.TEXTS:
        return words.combined(flow, left, sign, right)
    if is_flags(left, right) and sign in "&|^":
        return Value(left.kind, arithmetic.calculate(flow, whole(left.cell), sign, whole(right.cell)).cells)
    if DICE in (left.kind, right.kind):
        return memoised(flow, getattr(operator, f"__{name}__"), [left, right], DICE)
    if isinstance(left.kind, Thing) and not _has(scope, right, f"__r{name}__", any):
        own = f"__i{name}__" if is_in_place and _has(scope, left, f"__i{name}__", any) else f"__{name}__"
        if found := flow.special(left, own, right):
            return found
    if left.kind in NUMBERS and (found := flow.special(right, f"__r{name}__", left)):
        return found
    return arithmetic.calculate(flow, left, sign, right)


def is_flags(left: Value, right: Value) -> bool:
    """Says whether both are of one Flag."""
    return isinstance(left.kind, Member) and left.kind.is_flag and left.kind == right.kind


def _has(scope: Scope, value: Value, name: str, how_many: Callable[[Iterable[object]], bool] = all) -> bool:
    """Says whether the designer has written a special method for all, or any, of an object's classes."""
    classes = members.classes_of(scope, value.kind) if isinstance(value.kind, Thing) else ()
    return bool(classes) and how_many(own_hook(cls, name) for cls in classes)


def compared(scope: Scope, left: Value, relation: ast.cmpop, right: Value) -> str:
    """Gives the condition for a comparison. For `!=` and `is not` it is the opposite's, which the caller negates."""
    flow = scope.flow
    if isinstance(relation, ast.Is | ast.IsNot):
        return equal(flow, left, right, by_identity=True)
    sign, own, mirrored = ORDERS.get(type(relation), ("==", "__eq__", "__eq__"))
    if sets.is_set(left.kind) and sets.is_set(right.kind):
        return sets.compared(scope, left, sign, right)
    # Equality only where a rule itself compares, as searching need not ask the questions that Python's does.
    if (scope.is_designers or sign != "==") and (said := _by_own_method(scope, left, own, right, mirrored)):
        storage.rely_on(flow, left.kind, "__ne__")
        return truth(flow, said)
    return equal(flow, left, right) if sign == "==" else ordered(flow, left, sign, right)


def _by_own_method(scope: Scope, left: Value, own: str, right: Value, mirrored: str) -> Value | None:
    """Calls a comparison that the designer wrote, unless the right may be of a subclass, which Python asks first."""
    classes = {*members.classes_of(scope, left.kind), *members.classes_of(scope, right.kind)}
    if isinstance(right.kind, Maybe):
        return None
    if _has(scope, left, own) and (len(classes) == 1 or _lacks(scope, right, mirrored)):
        return _as_flag(scope.flow.special(left, own, right))
    if _has(scope, right, mirrored) and _lacks(scope, left, own):
        return _as_flag(scope.flow.special(right, mirrored, left))
    return None


def _lacks(scope: Scope, value: Value, name: str) -> bool:
    """Says whether this is an object that leaves a comparison to the other side, whatever its class."""
    if not isinstance(value.kind, Thing):
        return False
    found = [members.member(scope, cls, name) for cls in members.classes_of(scope, value.kind)]
    return all(each and each.value is getattr(object, name) for each in found)


def has_own_order(scope: Scope, kind: Kind) -> bool:
    """Says whether `<` on such values may have effects, or may leave two unequal ones in no order, as with sets."""
    kind = kind.inner if isinstance(kind, Maybe) else kind
    return sets.is_set(kind) or any(own_hook(cls, "__lt__", "__gt__") for cls in members.classes_of(scope, kind))


def _as_flag(said: Value | None) -> Value | None:
    if said and said.kind != FLAG:
        raise Unsupported(f"uses a comparison that gives {said.kind}", Remedy.PLAIN_VALUES, said.kind)
    return said
