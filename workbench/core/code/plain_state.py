"""Turns a fight's state into plain data with no memory addresses, so that two runs can be compared."""

from collections import deque
from enum import Enum
from types import SimpleNamespace
from typing import Any

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter, Tactic
from workbench.core.model import Model
from workbench.core.pieces.piece import Piece

DEEPEST = 5


def outline(value: Any, depth: int = 0) -> Any:
    """Returns a value as plain data. A nested fighter becomes their seat, and a tactic's own state is left out."""
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, float | Dice | Enum) or type(value).__module__ in ("numpy", "fractions"):
        return str(value)
    if isinstance(value, Model) and ("max_rounds" in vars(value) or "name" in vars(value)):
        return vars(value).get("name")  # rules, a row or a sheet, which are large and never change
    if isinstance(value, Fighter) and depth:
        return "seat", value.seat
    if depth < DEEPEST and not isinstance(value, Tactic | type):
        if isinstance(value, dict):
            return [(outline(key, depth + 1), outline(each, depth + 1)) for key, each in value.items()]
        if isinstance(value, list | tuple | deque | set | frozenset):
            items = [outline(each, depth + 1) for each in value]
            return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
        if isinstance(value, SimpleNamespace | Piece) or source.is_designers_class(type(value)):
            return type(value).__name__, outline(getattr(value, "__dict__", None), depth)
    return getattr(value if callable(value) else None, "__name__", type(value).__name__)


def fight_state(table: Any) -> Any:
    """Returns the whole state of a fight as plain data."""
    return table.round, table._draws, outline(table.order), [outline(each) for each in (*table.fighters, table._scene)]
