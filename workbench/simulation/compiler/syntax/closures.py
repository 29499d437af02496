"""Translates a def or a lambda that is within a function. It takes a copy of the variables that it reads."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass

from workbench.simulation.compiler.kinds import Kind, Unsupported, Value, within
from workbench.simulation.compiler.operations.flow import grouped
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax.scope import Routine, Scope, assigned_in

Tree = ast.FunctionDef | ast.Lambda


@dataclass(frozen=True)
class Inner(Kind):
    """The kind of a variable that holds such a function. The copy is taken at each use, so it is never out of date."""

    tree: Tree
    names: tuple[tuple[str, object], ...]  # of the scope that it is defined in


def defined(scope: Scope, tree: Tree) -> Value:
    _check(tree)
    return Value(Inner(tree, tuple(scope.names.items())))


def is_inner(scope: Scope, name: str) -> bool:
    return name in scope.names and isinstance(scope.flow.variables[scope.names[name]].kind, Inner)


def closure(scope: Scope, tree: Tree, names: Mapping[str, object], during: ast.AST, *outer: Tree) -> Value:
    """Makes a function that can be called or passed. Its variables must not change `during` that."""
    _check(tree)
    if tree in outer:
        raise Unsupported("has an inner function that calls itself", Remedy.TOP_LEVEL)
    own = {*Routine(scope.routine.function, tree).parameters, *assigned_in(tree)}
    read = sorted({each.id for each in ast.walk(tree) if isinstance(each, ast.Name)} & {*names} - own)
    if {each.target.id for each in ast.walk(during) if isinstance(each, ast.NamedExpr)} & {*read}:
        raise Unsupported("has a lambda or an inner function that reads a variable which := sets", Remedy.TOP_LEVEL)
    values = [scope.flow.variables[names[name]] for name in read]
    values = [resolved(scope, each, *outer, tree) for each in values]
    borrowed = tuple((name, value.kind) for name, value in zip(read, values, strict=True))
    return Value(Routine(scope.routine.function, tree, borrowed), grouped(values).cells)


def resolved(scope: Scope, value: Value, *outer: Tree) -> Value:
    """Makes the closure of an inner function, and leaves any other value as it is."""
    if isinstance(value.kind, Inner):
        return closure(scope, value.kind.tree, dict(value.kind.names), scope.routine.tree, *outer)
    if any(isinstance(each, Inner) for each in within(value.kind)):
        raise Unsupported("uses an inner function that may not have been defined yet", Remedy.TOP_LEVEL)
    return value


def default(scope: Scope, tree: Tree, name: str) -> Value | None:
    declared = tree.args
    last = zip([*declared.posonlyargs, *declared.args][::-1], declared.defaults[::-1], strict=False)
    for parameter, node in (*last, *zip(declared.kwonlyargs, declared.kw_defaults, strict=True)):
        if parameter.arg == name and isinstance(node, ast.Constant):
            return scope.literal(node.value)
    return None


def _check(tree: Tree) -> None:
    defaults = [each for each in (*tree.args.defaults, *tree.args.kw_defaults) if each]
    if getattr(tree, "decorator_list", None) or not all(isinstance(each, ast.Constant) for each in defaults):
        raise Unsupported("has an inner function with a decorator, or a default that varies", Remedy.TOP_LEVEL)
    if any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(tree)):
        raise Unsupported("has an inner function that yields", Remedy.TOP_LEVEL)
