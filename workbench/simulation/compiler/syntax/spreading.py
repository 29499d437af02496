"""Translates `function(a, *more)`, with a call for each length of `more` that the function could take."""

import ast
from functools import partial

from workbench.simulation.compiler.kinds import Group, Unsupported, Value
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.flow import parts
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, iteration
from workbench.simulation.compiler.syntax.scope import Routine, Scope


def call(scope: Scope, node: ast.Call, callee: Value, source: ast.expr) -> Value:
    flow, given, routine = scope.flow, calls.spread(scope, node.args[:-1], node), calls.routine_of(callee).kind
    more = scope.value(source) if isinstance(source, ast.List) else iteration.walk_or_value(scope, source)
    items = iteration.listed(scope, source, more) if isinstance(more, iteration.Walk) else storage.sequence(flow, more)
    if isinstance(items.kind, Group):
        return calls.call(scope, callee, calls.Arguments([*given, *parts(items)], {}))
    assert isinstance(routine, Routine)
    if (declared := routine.tree.args).vararg:
        raise Unsupported("spreads a list with *", Remedy.NAME_EACH)
    most = len(declared.posonlyargs + declared.args) - len(given)
    counts = range(max(0, most - len(declared.defaults)), most + 1)

    def call_with(count: int) -> Value:
        scope.mark(node, count)
        return calls.call(scope, callee, calls.Arguments([*given, *storage.unpacked(flow, items, count)], {}))

    arms = [partial(call_with, count) for count in counts]
    return flow.switch(storage.length(flow, items), arms, flow.hand_back, [[count] for count in counts])
