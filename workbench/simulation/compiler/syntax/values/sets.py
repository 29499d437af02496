"""Translates the making of sets, and their methods and operators. iteration.py has the order of their members."""

import ast
from dataclasses import replace

from workbench.simulation.compiler.kinds import UNSET, Keyed, Kind, Thing, Unsupported, Value
from workbench.simulation.compiler.operations import keyed, storage
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.entries import is_mapping, key_at
from workbench.simulation.compiler.operations.flow import NONE, Path
from workbench.simulation.compiler.plan import MADE_AT_ONCE
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, iteration
from workbench.simulation.compiler.syntax.iteration import Each, Walk
from workbench.simulation.compiler.syntax.scope import Scope

MAKING = {"union": "|", "intersection": "&", "difference": "-", "symmetric_difference": "^"}
CHANGING = {"update": "|", **{f"{name}_update": sign for name, sign in MAKING.items() if sign != "|"}}
COMPARING = {"issubset": "<=", "issuperset": ">=", "isdisjoint": "apart"}


def is_set(kind: Kind) -> bool:
    return isinstance(kind, Keyed) and kind.is_set


def _empty(scope: Scope, node: object) -> Value:
    return keyed.empty(scope.flow, (scope.key, node, "set"), set)


def _as_class(made: Value, cls: type) -> Value:
    assert isinstance(made.kind, Keyed)
    entries = replace(made.kind.entries, is_fixed=cls is frozenset)
    return Value(Keyed(entries, cls), made.cells)


def _for_each(scope: Scope, members: Value, use: Each) -> None:
    flow = scope.flow
    flow.count_up(storage.length(flow, members), lambda at: use(key_at(flow, members, at)))


def _add_all(scope: Scope, members: Value, node: ast.expr) -> Value:
    flow, found = scope.flow, iteration.walk_or_value(scope, node)
    if isinstance(found, Value) and is_set(found.kind):
        _change(scope, members, "|", found)
    else:
        walk = found if isinstance(found, Walk) else iteration.walk_into(scope, node, found)
        walk.run(lambda item: keyed.put(flow, members, item))
        if isinstance(found, Value) and is_mapping(found.kind):
            _note_made_at_once(scope, members)
    return members


def _note_made_at_once(scope: Scope, members: Value) -> None:
    flow = scope.flow
    flow.store(flow.get(f"or i64 {keyed.changes(flow, members)}, {MADE_AT_ONCE}"), members.cell, 1, "changes")


def _as_set(scope: Scope, node: ast.expr) -> Value:
    """Gives a set of what a method is given. It takes no generator, which Python might not run to its end."""
    value = scope.flow.present(scope.value(node))
    if is_set(value.kind):
        return value
    made = _empty(scope, (node, "given"))
    iteration.walk_into(scope, node, value).run(lambda item: keyed.put(scope.flow, made, item))
    return made


def written_out(scope: Scope, node: ast.Set) -> Value:
    items, made = calls.spread(scope, node.elts), _empty(scope, node)
    for item in items:
        keyed.put(scope.flow, made, item)
    if ast.Starred in map(type, node.elts) or (items[2:] and ast.Name not in map(type, ast.walk(node))):
        _note_made_at_once(scope, made)  # from a frozenset, if they are constants
    return made


def copied(scope: Scope, node: object, members: Value) -> Value:
    assert isinstance(members.kind, Keyed)
    return _as_class(_change(scope, _empty(scope, node), "|", members), members.kind.cls)


def comprehension(scope: Scope, node: ast.SetComp) -> Value:
    walk, made = iteration.comprehension(scope, node), _empty(scope, node)
    walk.run(lambda item: keyed.put(scope.flow, made, item))
    return made


def set_call(cls: type, scope: Scope, node: ast.Call) -> Value:
    if node.keywords or node.args[1:]:
        raise Unsupported(f"calls {cls.__name__} with arguments that do not match it", Remedy.ARGUMENTS)
    made = _empty(scope, node)
    return _as_class(_add_all(scope, made, node.args[0]) if node.args else made, cls)


def combined(scope: Scope, node: ast.AST, left: Value, sign: str, right: Value, is_in_place: bool) -> Value:
    if sign not in MAKING.values() or not (isinstance(left.kind, Keyed) and is_set(left.kind) and is_set(right.kind)):
        raise Unsupported(f"uses {sign} on {left.kind} and {right.kind}", Remedy.LOOP, left.kind, right.kind)
    if is_in_place and left.kind.cls is set:
        return _change(scope, left, sign, right)
    return _as_class(_change(scope, _change(scope, _empty(scope, node), "|", left), sign, right), left.kind.cls)


def _change(scope: Scope, members: Value, sign: str, other: Value) -> Value:
    flow = scope.flow
    keyed.in_memory(flow, members)
    if sign == "&":
        _check_alike(members, other)
        last = flow.get(f"sub i64 {(count := storage.length(flow, members))}, 1")

        def sift(done: str) -> None:
            at = flow.get(f"sub i64 {last}, {done}")
            key = key_at(flow, members, at)
            keyed.search(flow, other, key, lambda _: None, lambda: keyed.remove_at(flow, members, at))

        flow.count_up(count, sift)
    else:
        if sign != "|":
            flow.hand_back_if(flow.holds(members.cell, "eq", other.cell), "takes a set from itself")

        def take(key: Value) -> None:
            found = (lambda _: None) if sign == "|" else lambda at: keyed.remove_at(flow, members, at)
            keyed.search(flow, members, key, found, lambda: None if sign == "-" else keyed.put(flow, members, key))

        _for_each(scope, other, take)
    keyed.note_change(flow, members)  # since Python may now have numbers in another order
    return members


def _check_alike(left: Value, right: Value) -> None:
    """Of two members that are equal, such as 1 and True, an intersection keeps the one from the smaller set."""
    assert isinstance(left.kind, Keyed) and isinstance(right.kind, Keyed)
    items = {left.kind.entries.item, right.kind.entries.item} - {UNSET}
    if len(items) > 1 and not all(isinstance(each, Thing) for each in items):
        raise Unsupported("intersects sets of different types", Remedy.ONE_TYPE)


def compared(scope: Scope, left: Value, relation: str, right: Value) -> str:
    flow = scope.flow
    if relation in (">", ">="):
        return compared(scope, right, relation.replace(">", "<"), left)
    ends: list[Path] = []

    def look_at(key: Value) -> None:
        is_there = truth(flow, keyed.has(flow, right, key))
        flow.leave_if(is_there if relation == "apart" else flow.negated(is_there), ends, scope.literal(False))

    def sizes() -> Value:
        _for_each(scope, left, look_at)
        counts, tests = [storage.length(flow, each) for each in (left, right)], {"==": "eq", "<": "slt"}
        return flow.flag(flow.holds(counts[0], tests[relation], counts[1]) if relation in tests else "true")

    flow.follow(sizes, ends)
    return truth(flow, flow.meet(ends))


def method(scope: Scope, node: ast.Call, members: Value, name: str) -> Value:
    flow, kind = scope.flow, members.kind
    assert isinstance(kind, Keyed)
    shape = name, -1 if node.keywords or any(isinstance(each, ast.Starred) for each in node.args) else len(node.args)
    if shape[1] == 1 and name in (*MAKING, *CHANGING, *COMPARING):
        if name == "update":
            keyed.in_memory(flow, members)
            _add_all(scope, members, node.args[0])
            return NONE
        other = _as_set(scope, node.args[0])
        if name in COMPARING:
            return flow.flag(compared(scope, members, COMPARING[name], other))
        if name in MAKING:
            return combined(scope, node, members, MAKING[name], other, is_in_place=False)
        _change(scope, members, CHANGING[name], other)
    elif shape == ("copy", 0):
        return copied(scope, node, members)
    elif shape == ("add", 1):
        keyed.put(flow, members, scope.value(node.args[0]))
    elif shape in (("discard", 1), ("remove", 1)):
        key, missing = scope.value(node.args[0]), flow.hand_back if name == "remove" else lambda: None
        keyed.in_memory(flow, members)
        keyed.search(flow, members, key, lambda at: keyed.remove_at(flow, members, at), missing)
    elif shape == ("clear", 0):
        keyed.in_memory(flow, members)
        keyed.clear(flow, members)
    else:
        raise Unsupported(f"calls .{name} of {kind}", Remedy.LOOP)
    return NONE
