"""Translates a def or a lambda that is within a function.

Most are called or passed with a copy of the variables that they read, which is taken at each use and so is never out
of date. One that needs the variables themselves, as `nonlocal` does, is written out wherever it is called.
"""

import ast
from collections.abc import Mapping, Sequence

from workbench.simulation.compiler.kinds import Inner, Unsupported, Value, holds_inner
from workbench.simulation.compiler.operations.flow import NO_VALUE, grouped
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax.scope import Routine, Scope, assigned_in

Tree = ast.FunctionDef | ast.Lambda
Names = Mapping[str, object]
LEAVES = "lets a lambda or an inner function out of the function that made it"
TANGLED = "passes or nests an inner function where `nonlocal` or a table of lambdas is in use"


def defined(scope: Scope, tree: Tree) -> Value:
    _check(tree)
    number = -(tree.lineno * 2**20 + tree.col_offset)  # which no answer to a query has
    return Value(Inner(number, tree, tuple(scope.names.items()), scope.is_outermost))


def is_inner(scope: Scope, name: str) -> bool:
    return name in scope.names and isinstance(scope.flow.variables[scope.names[name]].kind, Inner)


def closure(scope: Scope, tree: Tree, names: Names, during: ast.AST, *outer: Tree) -> Value:
    """Makes a function that can be called or passed. Its variables must not change `during` that."""
    _check(tree)
    if tree in outer:
        raise Unsupported("has an inner function that calls itself", Remedy.TOP_LEVEL)
    read = _read_by(scope, tree, names)
    if {each.target.id for each in ast.walk(during) if isinstance(each, ast.NamedExpr)} & {*read}:
        raise Unsupported("has a lambda or an inner function that reads a variable which := sets", Remedy.TOP_LEVEL)
    if shares_variables(scope, tree, names) or (during is not tree and shares_variables(scope, during, scope.names)):
        raise Unsupported(TANGLED, Remedy.TOP_LEVEL)
    values = [resolved(scope, scope.flow.variables[names[name]], during, *outer, tree) for name in read]
    borrowed = tuple((name, value.kind) for name, value in zip(read, values, strict=True))
    return Value(Routine(scope.routine.function, tree, borrowed), grouped(values).cells)


def resolved(scope: Scope, value: Value, during: ast.AST, *outer: Tree) -> Value:
    """Makes the closure of an inner function, and leaves any other value as it is."""
    if isinstance(value.kind, Inner):
        return closure(scope, value.kind.tree, dict(value.kind.names), during, *outer)
    if holds_inner(value.kind):
        raise Unsupported("passes on a lambda or an inner function that is picked in play", Remedy.TOP_LEVEL)
    return value


def shares_variables(scope: Scope, node: ast.AST, names: Names, *outer: Tree) -> bool:
    """Says whether some code may reach a function for which a copy of the variables will not do."""
    if any(isinstance(each, ast.Nonlocal) for each in ast.walk(node)):
        return True
    for kind in (scope.flow.variables.get(names[name], NO_VALUE).kind for name in _read_by(scope, node, names)):
        if not isinstance(kind, Inner):
            if holds_inner(kind):
                return True
        elif kind.tree not in outer and shares_variables(scope, kind.tree, dict(kind.names), *outer, kind.tree):
            return True
    return False


def written_out(scope: Scope, node: ast.Call, function: Inner, arguments: Sequence[Value]) -> Value:
    routine = Routine(scope.routine.function, function.tree)
    if routine in scope.callers:
        raise Unsupported("has an inner function that calls itself", Remedy.TOP_LEVEL)
    inner = type(scope)(scope.program, scope.flow, routine, (scope.key, node, function.tree))
    own, inner.callers = inner.names, (*scope.callers, routine)
    inner.names = dict(function.names) | own
    found = inner.play(arguments)
    for key in own.values():  # or a loop round this would carry them from lap to lap
        del scope.flow.variables[key]
    return found


def _read_by(scope: Scope, node: ast.AST, names: Names) -> list[str]:
    own = {*Routine(scope.routine.function, node).parameters, *assigned_in(node)} if isinstance(node, Tree) else ()
    return sorted({each.id for each in ast.walk(node) if isinstance(each, ast.Name)} & {*names} - {*own})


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
