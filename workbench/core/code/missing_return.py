"""Finds the designer's function that lacks a `return`, when its None causes an error later and somewhere else."""

import ast
import traceback
from collections.abc import Iterator
from types import FrameType, FunctionType
from typing import Any

from workbench.core.code import source
from workbench.core.code.per_function.name_lookup import outside, resolved
from workbench.core.code.syntax import chain_of
from workbench.core.code.walk import reachable


def returned_none_message(function: Any) -> str:
    """Returns the message for a function that returned None, naming the helper at fault if there is one."""
    code = (_culprit(function) or function).__code__
    where = source.place(code.co_filename, code.co_firstlineno, code.co_qualname.split("<locals>.")[-1])
    return f"The rule {where} gave None. Does every path through it end in a `return` with its answer?"


def blame_for_none(error: BaseException) -> str:
    """Returns that message if the error is about a None that one of the designer's functions may have returned."""
    if isinstance(error, AttributeError) and error.name == "scene" and hasattr(error.obj, "_book"):
        # A table has a scene only once the game's `scene` has given one.
        if source.is_designers(scene := error.obj._book.scene):
            return returned_none_message(scene)
        return "The rules use table.scene, but the game has none. Give it one with Game(..., scene=...)."
    frames = list(traceback.walk_tb(error.__traceback__)) if "None" in str(error) else []
    for frame, line in reversed(frames):
        if culprit := next(filter(None, map(_culprit, _feeding(frame, line))), None):
            return returned_none_message(culprit)
    return ""


def never_answers(function: Any) -> bool:
    """Says whether a function computes something but has no `return` at all."""
    tree = source.definition(function) if isinstance(function, FunctionType) else None
    nodes = [node for line in (tree.body if tree else ()) for node in ast.walk(line)]
    is_working = any(isinstance(node, ast.Compare | ast.Attribute) for node in nodes)
    return is_working and not any(isinstance(node, ast.Return | ast.Raise) for node in nodes)


def _feeding(frame: FrameType, line: int) -> Iterator[Any]:
    """Yields the functions whose results this line uses, directly or through a variable that is now None."""
    tree, values = source.tree_of(frame.f_code), {**frame.f_globals, **frame.f_locals}
    statements = [node for node in ast.walk(tree) if isinstance(node, ast.stmt)] if tree else []
    here = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)][-1:]
    parts = [part for each in here for part in ast.iter_child_nodes(each) if not isinstance(part, ast.stmt)]
    used = [node for part in parts for node in ast.walk(part)]
    empty = {chain for node in used if (chain := chain_of(node)) and resolved(values, chain) is None}
    for each in reversed(statements):
        if isinstance(each, ast.Assign) and empty & set(map(chain_of, each.targets)):
            used += ast.walk(each.value)
    unused = [each.value for each in here if isinstance(each, ast.Expr)]
    yield from (_called(node, values) for node in used if node not in unused)
    yield from _setting({chain[-1] for chain in empty if len(chain) > 1}, frame.f_globals)


def _setting(attributes: set[str], space: dict[str, Any]) -> Iterator[Any]:
    """Yields the functions whose results a module's code assigns to these attributes."""
    code = [each for each in space.values() if isinstance(each, FunctionType | type)]
    for function in reachable(*code) if attributes else ():
        for node in ast.walk(source.definition(function) or ast.Pass()):
            match node:
                case ast.keyword(name, value) | ast.Assign([ast.Attribute(_, name)], value) if name in attributes:
                    yield _called(value, outside(function))


def _called(node: ast.AST | None, values: dict[str, Any]) -> Any:
    """Returns the function that a call runs, or that is behind a property."""
    chain = chain_of(node.func if isinstance(node, ast.Call) else node) if node else ()
    value = resolved(values, chain) if chain else None
    if isinstance(value, property):
        return value.fget
    return getattr(value, "__func__", value) if isinstance(node, ast.Call) else None


def _culprit(function: Any, within: tuple[Any, ...] = ()) -> Any:
    """Returns the function itself if it can return None, or else such a function whose result it passes on."""
    is_designers = isinstance(function, FunctionType) and source.is_designers(function) and function not in within
    tree = source.definition(function) if is_designers else None
    if tree is None or any(isinstance(node, ast.Yield | ast.YieldFrom) for node in ast.walk(tree)):
        return None
    answers = [node.value for node in ast.walk(tree) if isinstance(node, ast.Return)]
    if _can_end(tree.body) or any(each is None or getattr(each, "value", 0) is None for each in answers):
        return function
    passed_on = (_called(each, outside(function)) for each in answers)
    return next(filter(None, (_culprit(each, (*within, function)) for each in passed_on)), None)


def _can_end(body: list[ast.stmt]) -> bool:
    match body[-1] if body else None:
        case ast.Return() | ast.Raise() | ast.While(ast.Constant(True)):
            return False
        case ast.If(_, then, otherwise):
            return _can_end(then) or _can_end(otherwise)
        case ast.With(_, inner):
            return _can_end(inner)
        case ast.Try(inner, handlers, otherwise):
            return _can_end(otherwise or inner) or any(_can_end(each.body) for each in handlers)
    return True
