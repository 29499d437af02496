"""Translates looking into lists, tuples and dicts, and the methods that search a list or take from it."""

import ast
from collections import Counter
from typing import Any

from workbench.simulation.compiler.kinds import NOTHING, WHOLES, Group, Items, Keyed, Unsupported, Value, is_mixed_list
from workbench.simulation.compiler.operations import keyed, storage
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal
from workbench.simulation.compiler.operations.entries import known_word, value_at
from workbench.simulation.compiler.operations.flow import NONE, Arm, Flow, Path, grouped, parts
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, helpers
from workbench.simulation.compiler.syntax.scope import Routine, Scope

SEARCHING = {"count": helpers.count, "index": helpers.index}
TAKING = {"pop": helpers.pop, "remove": helpers.remove}
VIEWS = ("keys", "values", "items")


def blank(scope: Scope, cls: Any, origin: object) -> Value:
    """Emits a call of a builtin class with no arguments."""
    if cls is list:
        return storage.new_list(scope.flow, origin, str(storage.USUAL_ROOM))
    return keyed.empty(scope.flow, origin, cls) if cls in (set, dict, Counter) else scope.literal(cls())


def looked_up(flow: Flow, table: Value, wanted: Value, missing: Arm) -> Value:
    if isinstance(table.kind, Keyed):
        return keyed.search(flow, table, wanted, lambda at: value_at(flow, table, at, wanted), missing)
    assert isinstance(table.kind, Group)
    keyed.check_key(flow, wanted)
    if table.kind.keys and (word := known_word(flow, wanted)) is not None:
        return dict(zip(table.kind.keys, parts(table)[1::2], strict=True)).get(word) or missing() or NONE
    found: list[Path] = []
    for key, value in zip(parts(table)[::2], parts(table)[1::2], strict=True):
        flow.leave_if(equal(flow, key, wanted), found, value)
    flow.follow(missing, found)
    return flow.meet(found)


def view(table: Value, name: str) -> Value:
    keys, values = parts(table)[::2], parts(table)[1::2]
    pairs = [grouped(pair) for pair in zip(keys, values, strict=True)]
    return grouped({"keys": keys, "values": values, "items": pairs}[name])


def sliced(scope: Scope, items: Value, node: ast.Slice) -> Value:
    flow = scope.flow
    start, stop = (scope.value(each) if each else NONE for each in (node.lower, node.upper))
    step, items = scope.value(node.step) if node.step else whole(1), flow.present(items)
    bounds = [each for each in (start, stop, step) if each.kind != NOTHING]
    if is_mixed_list(items.kind):
        raise Unsupported("slices a list whose items differ in type", Remedy.ONE_TYPE)
    kind = storage.sequence(flow, items).kind
    are_written_out = all(each.kind in WHOLES and not each.cell.startswith("%") for each in bounds)
    if isinstance(kind, Group) and are_written_out and step.cells != ("0",):
        return grouped(parts(items)[slice(*(int(each.cell) if each.cells else None for each in (start, stop, step)))])
    made = calls.helper(scope, helpers.sliced, items, start, stop, step)
    sort = kind.sort if isinstance(kind, Items) else tuple
    if sort is list or not isinstance(made.kind, Items):
        return made
    return Value(Items(made.kind.item, True, made.kind.origin, sort), made.cells)


def method(scope: Scope, node: ast.Call, owner: Value, name: str) -> Value:
    flow, kind, (given, named) = scope.flow, owner.kind, calls.arguments_of(scope, node)
    shape = name, -1 if named else len(given)
    if name in SEARCHING and shape[1] == 1:
        return calls.helper(scope, SEARCHING[name], owner, *given)
    if name in TAKING and shape[1] == 1:
        return calls.helper(scope, TAKING[name], owner, *given)
    if shape == ("pop", 0):
        return storage.take_last(flow, owner)
    if shape == ("append", 1):
        if isinstance(given[0].kind, Routine):
            raise Unsupported(f"keeps {given[0].kind} in a list", Remedy.BY_NAME)
        storage.grow(flow, owner, *given)
        return NONE
    raise Unsupported(f"calls .{name} of {kind}", Remedy.LOOP)
