"""Translates the making of a deque, and its methods. Its entries are a list, which the list's own code works on."""

import ast
from collections import deque

from workbench.simulation.compiler.kinds import Keyed, Kind, Unsupported, Value
from workbench.simulation.compiler.operations import heap, keyed, storage
from workbench.simulation.compiler.operations.arithmetic import counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.flow import NONE
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, helpers, iteration
from workbench.simulation.compiler.syntax.scope import Scope


def is_deque(kind: Kind) -> bool:
    return isinstance(kind, Keyed) and kind.cls is deque


def deque_call(scope: Scope, node: ast.Call) -> Value:
    flow, limits = scope.flow, [*node.args[1:], *(each.value for each in node.keywords)]
    if limits[1:] or any(each.arg != "maxlen" for each in node.keywords):
        raise Unsupported("calls deque with arguments that do not match it", Remedy.ARGUMENTS)
    walk = iteration.walk_of(scope, node.args[0]) if node.args else None
    limit, made = scope.value(limits[0]) if limits else NONE, keyed.empty(flow, (scope.key, node, "deque"), deque)
    if limit != NONE:
        flow.hand_back_if(flow.holds(counted(flow, limit), "slt", 0))
    flow.store("-1" if limit == NONE else counted(flow, limit), made.cell, 2, "maxlen")
    if walk:
        walk.run(lambda item: _add(scope, made, item, at_left=False))
    return made


def _add(scope: Scope, queue: Value, item: Value, at_left: bool) -> None:
    flow = scope.flow
    keyed.in_memory(flow, queue)
    keyed.make_room(flow, queue)
    storage.append(flow, items := storage.entries(flow, queue), item)
    heap.keep(flow, getattr(items.kind, "item", item.kind))
    keyed.note_change(flow, queue)
    if at_left:
        calls.helper(scope, helpers.move_last, items, whole(0))
    count = storage.length(flow, items)
    is_over = flow.holds(count, "ugt", flow.load(queue.cell, 2, "maxlen"))
    flow.when(is_over, lambda: keyed.remove_at(flow, queue, flow.get(f"sub i64 {count}, 1") if at_left else "0"))


def method(scope: Scope, node: ast.Call, queue: Value, name: str) -> Value:
    flow = scope.flow
    if name in ("extend", "extendleft") and len(node.args) == 1 and not node.keywords:
        iteration.walk_of(scope, node.args[0]).run(lambda item: _add(scope, queue, item, name == "extendleft"))
        return NONE
    given, named = calls.arguments_of(scope, node)
    items, found = storage.entries(flow, queue), NONE
    match name, -1 if named else len(given):
        case "count" | "index", 1:
            return calls.helper(scope, containers.SEARCHING[name], items, *given)
        case "append" | "appendleft", 1:
            _add(scope, queue, given[0], name == "appendleft")
        case "pop" | "popleft", 0:
            found = calls.helper(scope, helpers.pop, items, whole(-1 if name == "pop" else 0))
        case "remove", 1:
            calls.helper(scope, helpers.remove, items, *given)
        case "rotate", 0 | 1:
            calls.helper(scope, helpers.rotate, items, whole(counted(flow, given[0]) if given else 1))
        case "clear", 0:
            keyed.clear(flow, queue)
        case _:
            raise Unsupported(f"calls .{name} of a deque", Remedy.LOOP)
    keyed.in_memory(flow, queue)
    keyed.note_change(flow, queue)
    return found
