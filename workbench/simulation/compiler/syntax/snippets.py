"""Translates a short Python expression in place, on given values, for a construct that means the same as it does.

Unlike a call of a helper function, this keeps what is known of a value, such as which word it is.
"""

import ast
from functools import cache

from workbench.simulation.compiler.kinds import Value
from workbench.simulation.compiler.syntax.scope import Scope


def value(scope: Scope, node: ast.AST, text: str, /, **given: Value) -> Value:
    """Translates `text` as if it stood at `node`. Its only names must be those given."""
    tree = _parsed(text, node)
    inner = scope.inner(tree, given)
    scope.flow.variables |= {inner.names[name]: each for name, each in given.items()}
    found = inner.value(tree)
    for name in given:  # or a loop round this would carry them from lap to lap
        del scope.flow.variables[inner.names[name]]
    return found


@cache  # since what a pass learns is filed under the tree's nodes
def _parsed(text: str, node: ast.AST) -> ast.expr:
    tree = ast.parse(text, mode="eval").body
    for each in ast.walk(tree):
        ast.copy_location(each, node)
    return tree
