"""Translates indexing into lists, tuples and dicts, and their methods."""

import ast

from workbench.simulation.compiler.kinds import (
    NOTHING,
    NUMBERS,
    WHOLES,
    WORD,
    Group,
    Items,
    Kind,
    Maybe,
    Member,
    Unsupported,
    Value,
    is_dict,
    within,
)
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal
from workbench.simulation.compiler.operations.flow import NONE, Flow, Path, grouped, parts
from workbench.simulation.compiler.syntax import calls, helpers
from workbench.simulation.compiler.syntax.scope import Scope

SEARCHING = {"count": helpers.count, "index": helpers.index}
TAKING = {"pop": helpers.pop, "remove": helpers.remove}
VIEWS = ("keys", "values", "items")


def looked_up(flow: Flow, table: Value, wanted: Value, otherwise: Value | None = None) -> Value:
    check_key(wanted)
    found: list[Path] = []
    for key, value in zip(parts(table)[::2], parts(table)[1::2], strict=True):
        flow.leave_if(equal(flow, key, wanted), found, value)
    flow.follow(lambda: otherwise or flow.hand_back(), found)
    return flow.meet(found)


def is_key(kind: Kind) -> bool:
    """Says whether Python would look this up in a dict or a set, and not raise for its being unhashable."""
    return all(each in (*NUMBERS, WORD, NOTHING) or isinstance(each, Maybe | Member) for each in within(kind))


def check_key(key: Value) -> None:
    if not is_key(key.kind):
        raise Unsupported(f"looks for {key.kind} in a dict")


def view(table: Value, name: str) -> Value:
    keys, values = parts(table)[::2], parts(table)[1::2]
    pairs = [grouped(pair) for pair in zip(keys, values, strict=True)]
    return grouped({"keys": keys, "values": values, "items": pairs}[name])


def sliced(scope: Scope, items: Value, node: ast.Slice) -> Value:
    flow = scope.flow
    start, stop = (scope.value(each) if each else NONE for each in (node.lower, node.upper))
    step, items = scope.value(node.step) if node.step else whole(1), flow.present(items)
    bounds = [each for each in (start, stop, step) if each.kind != NOTHING]
    kind = storage.sequence(flow, items).kind
    are_written_out = all(each.kind in WHOLES and not each.cell.startswith("%") for each in bounds)
    if isinstance(kind, Group) and are_written_out and step.cells != ("0",):
        return grouped(parts(items)[slice(*(int(each.cell) if each.cells else None for each in (start, stop, step)))])
    made = calls.helper(scope, helpers.sliced, items, start, stop, step)
    if isinstance(kind, Items) and not kind.is_fixed:
        flow.plan.written.add(kind)  # so that packing refuses a tuple there, whose slice could not be changed
        return made
    return Value(Items(made.kind.item, True), made.cells) if isinstance(made.kind, Items) else made


def method(scope: Scope, node: ast.Call, owner: Value, name: str) -> Value:
    flow, kind, (given, named) = scope.flow, owner.kind, calls.arguments_of(scope, node)
    shape = name, -1 if named else len(given)
    if is_dict(kind):
        if shape in (("get", 1), ("get", 2)):
            return looked_up(flow, owner, *[*given, NONE][:2])
    elif name in SEARCHING and shape[1] == 1:
        return calls.helper(scope, SEARCHING[name], owner, *given)
    elif name in TAKING and shape[1] == 1:
        return calls.helper(scope, TAKING[name], owner, *given)
    elif shape == ("pop", 0):
        return storage.take_last(flow, owner)
    elif shape == ("append", 1):
        storage.append(flow, owner, *given)
        flow.plan.written.add(kind)
        flow.plan.grown.add(kind)
        return NONE
    raise Unsupported(f"calls .{name} of {kind}")
