"""Translates a function that is given to a builtin, as in `key=abs`, `key=me.distance` or `map(int, parts)`."""

import ast
import operator
from collections.abc import Callable

from workbench.simulation.compiler.kinds import Value
from workbench.simulation.compiler.syntax import calls, snippets
from workbench.simulation.compiler.syntax.scope import Scope

Callback = Callable[..., Value]


def callback(scope: Scope, node: ast.expr, call: ast.Call) -> Callback:
    """Evaluates what names the function, and gives what emits one call of it."""
    match node:
        case ast.Call(ast.Name() | ast.Attribute(ast.Name()) as maker, [_, *_] as names, []):
            getter = getattr(scope.value(maker).kind, "value", None)
            if getter in (operator.attrgetter, operator.itemgetter) and (text := _getting(getter, names)):
                return lambda item: snippets.value(scope, node, text, item=item)
        case ast.Attribute(owner, name):
            receiver = scope.value(owner)
            if getattr(receiver.kind, "value", None) is str:  # as in map(str.strip, parts)
                return lambda item: snippets.value(scope, node, f"('' + item).{name}()", item=item)
            return lambda *given: _called(scope, node, f"function.{name}", receiver, given)
    function = calls.argument(scope, node, call) if isinstance(node, ast.Lambda) else scope.value(node)
    return lambda *given: _called(scope, node, "function", function, given)


def is_none(node: ast.expr) -> bool:
    """Says whether None is written in place of a function, which `filter` and `key=` take to mean the item itself."""
    return isinstance(node, ast.Constant) and node.value is None


def _called(scope: Scope, node: ast.expr, callee: str, function: Value, given: tuple[Value, ...]) -> Value:
    named = {f"argument{at}": each for at, each in enumerate(given)}
    return snippets.value(scope, node, f"{callee}({', '.join(named)})", function=function, **named)


def _getting(getter: object, names: list[ast.expr]) -> str:
    """Writes out what a getter does to `item`, or gives "" if its arguments are not written out."""
    keys = [each.value for each in names if isinstance(each, ast.Constant)]
    if len(keys) < len(names):
        return ""
    if getter is operator.itemgetter:
        return ", ".join(f"item[{key!r}]" for key in keys)
    are_names = all(isinstance(key, str) and all(map(str.isidentifier, key.split("."))) for key in keys)
    return ", ".join(f"item.{key!s}" for key in keys) if are_names else ""
