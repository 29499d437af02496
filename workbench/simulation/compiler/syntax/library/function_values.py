"""Translates functions that are used as values: bound methods, and those that are picked in play from a table."""

import ast
import inspect
from collections.abc import Callable
from functools import partial
from types import FunctionType

from workbench.simulation.compiler.kinds import UNSET, Kind, Method, OneOf, Thing, Value
from workbench.simulation.compiler.plan import TABLE
from workbench.simulation.compiler.syntax import members
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.figures.counting_table import CountingTable


def bound(scope: Scope, owner: Value, name: str) -> Value | None:
    """Gives the attribute as a Method, if it is one for every class that the object may have."""

    def has_method(cls: type) -> bool:
        if not isinstance(inspect.getattr_static(cls, name, None), FunctionType):  # which spares most a query
            return False
        found = members.member(scope, cls, name)
        is_hidden = scope.flow.plan.inference.field(cls, name) != UNSET
        return bool(found and isinstance(found.value, FunctionType) and not is_hidden)

    if owner.kind == TABLE:
        is_method = not name.startswith("_") and isinstance(getattr(CountingTable, name, None), FunctionType)
    else:
        is_method = isinstance(owner.kind, Thing) and all(map(has_method, members.classes_of(scope, owner.kind)))
    return members.method_of(scope, owner, name) if is_method else None


def for_each_name(scope: Scope, node: ast.expr, method: Value, use: Callable[[Value, str], Value]) -> Value:
    """Branches to each method that a value may be. Their names may be guesses, so one that fails is no blocker."""
    assert isinstance(method.kind, Method)
    flow, owner, names = scope.flow, Value(method.kind.owner, method.cells[:1]), sorted(method.kind.names)
    if not names[1:]:
        return use(owner, *names)

    def attempt(name: str) -> Value:
        scope.mark(node, name)
        return flow.attempt(partial(use, owner, name), flow.decline_quietly)

    *arms, last = (partial(attempt, each) for each in names)
    return flow.switch(method.cells[1], arms, last, [[flow.plan.word(each)] for each in names[:-1]])


def for_each_option(scope: Scope, node: ast.expr, picked: Value, use: Callable[[Value], Value]) -> Value:
    """Branches to each function or class that a value may be. One that cannot be used so hands back its fights."""
    assert isinstance(picked.kind, OneOf)
    flow, options = scope.flow, sorted(picked.kind.options, key=lambda each: each.number)

    def attempt(option: Kind) -> Value:
        scope.mark(node, option)
        return flow.attempt(partial(use, Value(option)), scope.decline)

    *arms, last = (partial(attempt, each) for each in options)
    return flow.switch(picked.cell, arms, last, [[each.number] for each in options[:-1]])
