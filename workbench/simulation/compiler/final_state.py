"""Compares the state in which compiled code left a fight with plain Python's, object by object."""

from collections.abc import Iterator
from enum import Enum
from typing import Any

import numpy as np

from workbench.core.dice.distribution import Dice
from workbench.core.model import Model
from workbench.core.pieces.piece import Piece
from workbench.core.table import Table
from workbench.simulation.compiler.kinds import (
    FLOAT,
    NUMBER,
    SCALARS,
    TACTIC,
    WORD,
    Group,
    Items,
    Kind,
    Maybe,
    Member,
    Thing,
)
from workbench.simulation.compiler.packing import Address, Packed, is_group
from workbench.simulation.compiler.plan import LIST_HEAD, TABLE

UNLIKE = ("_next", "_winner", "_figures_row")  # ours, which the two engines keep in different ways
IN_WORDS = {"_draws": "the number of rolls", "order": "the turn order"}


def differences(packed: Packed, block: Any, table: Table[Any], table_at: int = 0) -> Iterator[str]:
    """Yields the name of each thing that differs between Python's table and the block after the same fight."""
    cells, start, texts = block.tolist(), block.ctypes.data, list(packed.words)
    met: dict[tuple[int, Kind], int] = {}

    def compare(value: Any, kind: Kind, at: int, name: str) -> Iterator[str]:
        if isinstance(kind, Maybe):
            is_same = bool(cells[at]) == (value is not None)
            if is_same and value is not None:
                yield from compare(value, kind.inner, at + 1, name)
        elif isinstance(kind, Group):
            is_same = is_group(value, kind)
            for part, inner in zip(value if is_same else (), kind.parts, strict=False):
                yield from compare(part, inner, at, name)
                at += inner.width
        elif isinstance(kind, Thing | Items) or kind == TACTIC:
            is_same = True
            yield from follow(value, kind, (cells[at] - start) // 8, name)
        elif isinstance(kind, Member):
            is_same = value is list(kind.cls)[cells[at]]
        elif kind in (FLOAT, NUMBER):
            found = float(block[at : at + 1].view(np.float64)[0])
            is_same = found == value or (found != found and value != value)
        else:
            is_same = not kind.width or value == (texts[cells[at]] if kind == WORD else cells[at])
            is_same &= type(value) is not float
        if not is_same:
            yield IN_WORDS.get(name, name)

    def follow(value: Any, kind: Kind, at: int, name: str) -> Iterator[str]:
        is_frozen = at >= packed.changing
        began: Any = packed.objects.get(Address(is_frozen, at - is_frozen * packed.changing))
        if is_frozen and (began is value or (isinstance(value, Model | Dice) and began == value)):
            return
        is_met = (id(value), kind) in met
        if met.setdefault((id(value), kind), at) != at or type(began) is not type(value):
            yield IN_WORDS.get(name, name)
        elif isinstance(value, Model | Dice) or (isinstance(kind, Items) and cells[at] != len(value)):
            yield name
        elif isinstance(kind, Items) and not is_met:
            for index, item in enumerate(value):
                yield from compare(item, kind.item, at + LIST_HEAD + index * kind.item.width, name)
        elif not is_met:
            fields = packed.fields(kind)
            for field, (place, inner) in fields.items():
                if field not in UNLIKE:
                    yield from compare(packed.field(value, field), inner, at + place, field)
            for field, now in getattr(value, "__dict__", {}).items():  # compiled code leaves the others alone
                if field not in (*fields, *UNLIKE) and _has_changed(value, now, getattr(began, field, ...)):
                    yield field

    return follow(table, TABLE, table_at, "the table")


def _has_changed(owner: Any, now: Any, before: Any) -> bool:
    if isinstance(now, Piece | Enum) or isinstance(owner, Piece):
        return now is not before and now != before
    return type(now) in SCALARS and repr(now) != repr(before)
