"""Translates `**`, which gathers keywords into a dict or spreads a dict into keywords."""

import ast
from dataclasses import replace

from workbench.simulation.compiler.kinds import Unsupported, Value, is_dict
from workbench.simulation.compiler.operations.entries import known_word
from workbench.simulation.compiler.operations.flow import parts
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import snippets
from workbench.simulation.compiler.syntax.scope import Scope


def gathered(scope: Scope, function: ast.AST, named: dict[str, Value]) -> Value:
    """Makes a function's `**kwargs`. Its kind has the keys, so that the function can pass them on."""
    text = ", ".join(f"{name!r}: value{at}" for at, name in enumerate(named))
    values = {f"value{at}": each for at, each in enumerate(named.values())}
    made = snippets.value(scope, function, f"{{{text}}}", **values)
    return Value(replace(made.kind, keys=tuple(named)), made.cells) if is_dict(made.kind) else made


def spread(scope: Scope, table: Value) -> dict[str, Value]:
    if is_dict(kind := (table := scope.flow.present(table)).kind):
        keys, values = parts(table)[::2], parts(table)[1::2]
        names = kind.keys or [name for key in keys if (name := known_word(scope.flow, key)) is not None]
        if len(names) == len(values):
            return dict(zip(names, values, strict=True))
    raise Unsupported("uses ** on a dict that changes, or whose keys are not written out", Remedy.NAME_EACH)
