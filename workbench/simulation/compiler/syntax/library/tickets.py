"""Translates an `itertools.count` that is kept in a variable, as it is for breaking ties in a heap."""

import ast

from workbench.simulation.compiler.kinds import TICKETS, Value
from workbench.simulation.compiler.operations import heap
from workbench.simulation.compiler.operations.arithmetic import checked, counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.flow import Flow
from workbench.simulation.compiler.syntax.library.iterators import expect
from workbench.simulation.compiler.syntax.scope import Scope


def count_call(scope: Scope, node: ast.Call) -> Value:
    expect(node, 0, 1)
    flow = scope.flow
    start = counted(flow, scope.value(node.args[0])) if node.args else "0"
    flow.store(start, address := heap.allocate(flow, 1), 0, "ticket")
    return Value(TICKETS, (address,))


def take(flow: Flow, tickets: Value) -> Value:
    number = flow.load(tickets.cell, 0, "ticket")
    flow.store(checked(flow, number, "+", "1"), tickets.cell, 0, "ticket")
    return whole(number)
