"""Recognising that two paths through a rule will go on alike, so that a hundred hits share one damage roll.

Their future is the same if every running function is at the same place, the variables that it still needs are equal,
and so are the fighters. Where that cannot be seen for certain the answer is None, and the paths are kept apart.
"""

import ast
import sys
from collections.abc import Hashable
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from workbench.core.code import source
from workbench.core.fighter import Fighter, Scene, Tactic, is_unchanging
from workbench.core.pieces.piece import Piece
from workbench.core.table import Table


class _Unknowable(Exception):
    pass


def future_of(table: Table[Any]) -> Hashable | None:
    """Call this from the table's `roll`."""
    places = []
    frame: FrameType | None = sys._getframe(2)
    try:
        while frame and frame.f_code.co_name != "_explore":
            values = frame.f_locals
            tables = frozenset(name for name, value in values.items() if value is table)
            needed = _still_needed(frame.f_code, frame.f_lineno, tables)
            kept = tuple((name, _frozen(values[name])) for name in needed if name in values and name not in tables)
            places.append((frame.f_code, frame.f_lasti, kept))
            frame = frame.f_back
        fighters = tuple(tuple(map(_frozen, vars(fighter).values())) for fighter in table.fighters)
        scene = table._scene and tuple(map(_frozen, vars(table._scene).values()))
        future = (tuple(places), fighters, scene, tuple(fighter.seat for fighter in table.order))
        hash(future)
    except (_Unknowable, TypeError, RecursionError):
        return None
    return future


@lru_cache(maxsize=1024)
def _still_needed(code: CodeType, line: int, tables: frozenset[str]) -> tuple[str, ...]:
    tree = source.definition_of(code)
    if tree is None:
        raise _Unknowable
    around = [
        node for node in ast.walk(tree) if isinstance(node, ast.stmt) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    *outer, statement = around
    # `fighter.hp -= roll` has already read a value that the fighter may no longer have; a variable's is still there.
    if isinstance(statement, ast.AugAssign) and not isinstance(statement.target, ast.Name):
        raise _Unknowable
    # A loop's position, or an earlier roll in the same statement, is held where we cannot look.
    uses = sum(isinstance(node, ast.Name) and node.id in tables for node in ast.walk(statement))
    is_simple = isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr | ast.Return) and not any(
        isinstance(node, ast.comprehension) for node in ast.walk(statement)
    )
    if uses != 1 or not is_simple or not all(isinstance(node, ast.FunctionDef | ast.If) for node in outer):
        raise _Unknowable
    later = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node.lineno >= statement.lineno}
    return tuple(sorted(later | set(code.co_cellvars)))


def _frozen(value: Any) -> Hashable:
    if isinstance(value, Fighter):
        return Fighter, value.seat
    if isinstance(value, Tactic) and not hasattr(value, "__slots__"):
        return _Same(type(value)), tuple(vars(value)), tuple(map(_frozen, vars(value).values()))
    if isinstance(value, Piece):
        return type(value), tuple(map(_frozen, vars(value).values()))
    if isinstance(value, Scene):
        return Scene
    if type(value) in (list, tuple):
        return tuple(map(_frozen, value))
    if not is_unchanging(value):
        raise _Unknowable
    return value if isinstance(value, int | float | str | tuple) else _Same(value)


class _Same:
    """Equal only to the very same object, which is quicker than comparing a whole set of rules."""

    def __init__(self, value: object) -> None:
        self._value = value

    def __hash__(self) -> int:
        return id(self._value)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._value is self._value
