"""Finds what the names in a designer's function stand for, without running any of their code."""

import ast
import inspect
from contextlib import suppress
from functools import lru_cache
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any

from workbench.core.code import source
from workbench.core.code.syntax import Chain, Definition, nodes_of

MISSING: Any = object()


def outside(function: FunctionType) -> dict[str, Any]:
    """Returns the globals and closure variables that a function reads, and what it imports for itself."""
    return source.outside_values(function) | imported_by(function)


def has_imports(function: FunctionType) -> bool:
    return bool(_imports(source.tree_of(function.__code__)))


def imported_by(function: FunctionType) -> dict[str, Any]:
    """Returns what a function's own import statements would give it now."""
    values = {}
    for name, module, attribute, is_whole in _imports(source.tree_of(function.__code__)):
        with suppress(Exception):  # the function raises it itself, if it reaches that import
            found = import_module(module, function.__globals__.get("__package__"))
            if attribute:
                found = (
                    getattr(found, attribute) if hasattr(found, attribute) else import_module(f"{module}.{attribute}")
                )
            values[name] = found if is_whole else import_module(name)
    return values


def resolved(values: dict[str, Any], chain: Chain) -> Any:
    """Returns what a dotted name stands for among `values`, or MISSING."""
    value = values.get(chain[0], MISSING)
    for name in chain[1:]:
        if value is not MISSING:
            is_designers = source.is_designers_class(value if isinstance(value, type) else type(value))
            value = inspect.getattr_static(value, name, MISSING) if is_designers else getattr(value, name, MISSING)
    return value


@lru_cache(maxsize=4096)
def outside_names(code: CodeType) -> frozenset[str]:
    """Returns the names in the code that are not its own locals."""
    tree = source.tree_of(code)
    declared = [
        name for node in (nodes_of(tree) if tree else ()) if isinstance(node, ast.Global) for name in node.names
    ]
    return frozenset([*source.names_in(code)[0], *code.co_freevars, *declared, *(each[0] for each in _imports(tree))])


@lru_cache(maxsize=4096)
def _imports(tree: Definition | None) -> list[tuple[str, str, str, bool]]:
    found = []
    for node in nodes_of(tree) if tree else ():
        if isinstance(node, ast.Import):
            found += [(each.asname or each.name.split(".")[0], each.name, "", bool(each.asname)) for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            found += [(each.asname or each.name, module, each.name, True) for each in node.names]
    return found
