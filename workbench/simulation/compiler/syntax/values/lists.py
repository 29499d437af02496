"""Translates making lists and tuples from others, and the methods that move a list's items about."""

import ast
from collections.abc import Callable

from workbench.simulation.compiler.kinds import (
    WHOLES,
    Group,
    Items,
    Unsupported,
    Value,
    are_mixed,
    clashes,
)
from workbench.simulation.compiler.operations import keyed, storage
from workbench.simulation.compiler.operations.arithmetic import checked, counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.flow import NONE, grouped, parts
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, helpers, iteration
from workbench.simulation.compiler.syntax.iteration import Each, Walk
from workbench.simulation.compiler.syntax.scope import Scope


def sort_of(value: Value) -> type | None:
    """Gives list or tuple, if the value is certainly one of those."""
    if isinstance(value.kind, Items):
        return value.kind.sort
    return tuple if isinstance(value.kind, Group) and value.kind.cls is not dict else None


def is_sequence(value: Value) -> bool:
    return isinstance(value.kind, Items) or sort_of(value) is tuple


def as_tuple(made: Value) -> Value:
    assert isinstance(made.kind, Items)
    return Value(Items(made.kind.item, True, made.kind.origin, tuple), made.cells)


def written_out(scope: Scope, node: ast.List | ast.Tuple) -> Value:
    """Emits a list or tuple that is written out. Each `*` in it is taken at once, as what follows may change it."""
    pieces: list[Value] = []
    for each in node.elts:
        if not isinstance(each, ast.Starred):
            pieces.append(grouped([scope.value(each)]))
        elif (
            isinstance(found := iteration.walk_or_value(scope, each.value), Value)
            and isinstance(found.kind, Group)
            and sort_of(found)
        ):
            pieces.append(found)
        else:
            walk = found if isinstance(found, Walk) else iteration.walk_into(scope, each.value, found)
            pieces.append(iteration.listed(scope, each, walk))
    if isinstance(node, ast.Tuple) and all(isinstance(each.kind, Group) for each in pieces):
        return grouped([part for each in pieces for part in parts(each)])
    if ast.Starred not in map(type, node.elts):
        items = [part for each in pieces for part in parts(each)]
        if are_mixed(*(each.kind for each in items)) and not any(clashes(each.kind) for each in items):
            return _mixed(scope, node, items)
    made = _joined(scope, node, pieces, storage.USUAL_ROOM)
    return made if isinstance(node, ast.List) else as_tuple(made)


def _mixed(scope: Scope, node: ast.AST, items: list[Value]) -> Value:
    made = keyed.empty(scope.flow, (scope.key, node, "mixed"), list)
    storage.append(scope.flow, storage.entries(scope.flow, made), grouped(items))
    return made


def set_in_mixed(scope: Scope, items: Value, index: Value, value: Value) -> None:
    flow, at = scope.flow, counted(scope.flow, index)
    old = parts(storage.sequence(flow, items))
    if at.startswith("%") or not -len(old) <= int(at) < len(old):
        raise Unsupported("sets an item that is picked in play, in a list whose items differ in type", Remedy.ONE_TYPE)
    old[int(at)] = value
    storage.set_item(flow, storage.entries(flow, items), whole(0), grouped(old))


def copied(scope: Scope, node: object, items: Value, copy: Callable[[Value], Value] = lambda item: item) -> Value:
    room = scope.flow.get(f"add i64 {storage.length(scope.flow, items)}, {storage.USUAL_ROOM}")
    made = storage.new_list(scope.flow, (scope.key, node, "list"), room)
    _for_each(scope, items, lambda item: storage.append(scope.flow, made, copy(item)))
    return made


def _joined(scope: Scope, node: object, pieces: list[Value], spare: int, times: str = "1") -> Value:
    flow, room = scope.flow, "0"
    for piece in pieces:
        room = flow.get(f"add i64 {room}, {storage.length(flow, piece)}")
    room = room if times == "1" else checked(flow, room, "*", times)
    made = storage.new_list(flow, (scope.key, node, "list"), flow.get(f"add i64 {room}, {spare}"))

    def add_each(_: object = None) -> None:
        for piece in pieces:
            _for_each(scope, piece, lambda item: storage.append(flow, made, item))

    if times == "1":
        add_each()
    else:
        flow.count_up(flow.pick(flow.holds(room, "eq", 0), "0", times), add_each)
    return made


def _for_each(scope: Scope, items: Value, use: Each) -> None:
    """Goes through the items that there are now, for a `use` that runs none of the designer's code."""
    flow = scope.flow
    if isinstance(items.kind, Group):
        for part in parts(items):
            use(part)
    else:
        flow.count_up(storage.length(flow, items), lambda at: use(storage.item_within(flow, items, at)))


def combined(scope: Scope, node: ast.AST, left: Value, sign: str, right: Value) -> Value:
    flow = scope.flow
    if sign == "*" and not is_sequence(left):
        left, right = right, left
    sort, is_repeat = sort_of(left), sign == "*" and right.kind in WHOLES
    if not sort or not (is_repeat or (sign == "+" and sort is sort_of(right))):
        raise Unsupported(f"uses {sign} on {left.kind} and {right.kind}", Remedy.LOOP, left.kind, right.kind)
    if isinstance(left.kind, Group) and isinstance(right.kind, Group):
        return grouped(parts(left) + parts(right))
    times = flow.pick(flow.holds(right.cell, "sgt", 0), right.cell, "0") if is_repeat else "1"
    made = _joined(scope, node, [left] if is_repeat else [left, right], storage.USUAL_ROOM * (sort is list), times)
    return made if sort is list else as_tuple(made)


def augmented(scope: Scope, node: ast.AST, left: Value, sign: str, right: Value) -> Value:
    """Emits `+=` and `*=`, which change a list but make a new tuple."""
    if sort_of(left) is tuple or not is_sequence(left):
        return combined(scope, node, left, sign, right)
    if sign != "+" or not is_sequence(right):
        raise Unsupported(f"uses {sign}= on {left.kind} and {right.kind}", Remedy.LOOP, left.kind, right.kind)
    _extend(scope, left, right)
    return left


def _extend(scope: Scope, items: Value, more: Value) -> None:
    storage.changeable(scope.flow, items.kind)
    _for_each(scope, more, lambda item: storage.grow(scope.flow, items, item))


def tuple_call(scope: Scope, node: ast.Call) -> Value:
    if node.keywords or node.args[1:]:
        raise Unsupported("calls tuple with arguments that do not match it", Remedy.ARGUMENTS)
    return as_tuple(iteration.listed(scope, node, iteration.walk_of(scope, node.args[0]))) if node.args else grouped([])


def method(scope: Scope, node: ast.Call, items: Value, name: str) -> Value:
    flow, shape = scope.flow, (name, -1 if node.keywords else len(node.args))
    if shape == ("extend", 1):
        storage.changeable(flow, items.kind)
        more = iteration.walk_or_value(scope, node.args[0])
        if isinstance(more, Value) and is_sequence(more):
            _extend(scope, items, more)
        else:
            walk = more if isinstance(more, Walk) else iteration.walk_into(scope, node.args[0], more)
            walk.run(lambda item: storage.grow(flow, items, item))
    elif shape == ("insert", 2):
        at, item = calls.arguments_of(scope, node).placed
        storage.grow(flow, items, item)
        calls.helper(scope, helpers.move_last, items, at)
    elif shape == ("clear", 0):
        storage.changeable(flow, items.kind)
        flow.store("0", items.cell, 0, "length")
    elif shape == ("copy", 0) and sort_of(items) is list:
        return copied(scope, node, items)
    else:
        return containers.method(scope, node, items, name)
    return NONE
