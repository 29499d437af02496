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
    NOTHING,
    NUMBER,
    SCALARS,
    SPAN,
    UNSET,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Member,
    OneOf,
    OrWord,
    Static,
    Thing,
    Varied,
)
from workbench.simulation.compiler.packing import Address, Packed, entries_of, parts_of
from workbench.simulation.compiler.plan import CLASS, LIST_HEAD, TABLE
from workbench.simulation.compiler.queries import MISSING

UNLIKE = ("_next", "_winner", "_figures_row")  # ours, which the two engines keep in different ways
IN_WORDS = {"_draws": "the number of rolls", "order": "the turn order"}


def differences(packed: Packed, block: Any, table: Table[Any], table_at: int = 0, scratch: Any = None) -> Iterator[str]:
    """Yields the name of each thing that differs between Python's table and compiled code's after the same fight."""
    comparison = _Comparison(packed, block, scratch)
    return (IN_WORDS.get(name, name) for name in comparison.follow(table, TABLE, table_at, "the table"))


class _Comparison:
    """Places are counted in cells from the start of the block. Those of what was made in play lie outside it."""

    def __init__(self, packed: Packed, block: Any, scratch: Any) -> None:
        self._packed, self._cells, self._start, self._texts = (
            packed,
            block.tolist(),
            block.ctypes.data,
            list(packed.words),
        )
        self._scratch = np.zeros(0, np.int64) if scratch is None else scratch
        self._scratch_at = (self._scratch.ctypes.data - self._start) // 8
        self._places: dict[tuple[int, Kind], int] = {}
        self._objects: dict[int, int] = {}  # the other way about, so that one object cannot stand for two

    def _cell(self, at: int) -> int:
        if 0 <= at < len(self._cells):
            return int(self._cells[at])
        return int(self._scratch[at - self._scratch_at]) if 0 <= at - self._scratch_at < len(self._scratch) else -1

    def _target(self, at: int) -> int:
        return int(self._cell(at) - self._start) // 8

    def compare(self, value: Any, kind: Kind, at: int, name: str) -> Iterator[str]:
        cell, is_same = self._cell(at), True
        if isinstance(kind, Maybe):
            is_same = bool(cell) == (value is not (MISSING if kind.absent == UNSET else None))
            if is_same and cell:
                yield from self.compare(value, kind.inner, at + 1, name)
        elif isinstance(kind, Static | OneOf):
            is_same = value is self._packed.answers[kind.number if isinstance(kind, Static) else cell]
        elif isinstance(kind, Group | Varied | Made | OrWord) or kind == SPAN:
            is_same = (pairs := parts_of(value, kind)) is not None
            for part, inner in pairs or ():
                yield from self.compare(part, inner, at, name)
                at += inner.width
        elif isinstance(kind, Thing | Items | Keyed):
            yield from self.follow(value, kind.family if isinstance(kind, Thing) else kind, self._target(at), name)
        elif isinstance(kind, Member):
            is_same = value is kind.every[cell]
        elif kind in (FLOAT, NUMBER):
            found = float(np.int64(cell).view(np.float64))
            is_same = found == value or (found != found and value != value)
        elif kind.width:
            is_same = type(value) is not float and value == (self._texts[cell] if kind == WORD else cell)
        else:
            is_same = kind != NOTHING or value is None
        if not is_same:
            yield name

    def follow(self, value: Any, kind: Kind, at: int, name: str) -> Iterator[str]:
        is_frozen = self._packed.changing <= at < len(self._cells)
        began: Any = self._packed.objects.get(Address(is_frozen, at - is_frozen * self._packed.changing))
        if is_frozen and (began is value or (isinstance(value, Model | Dice) and began == value)):
            return
        items = kind.entries if isinstance(kind, Keyed) else kind
        if not (isinstance(items, Items) and items.is_fixed):  # a tuple may be a copy
            is_met = (id(value), kind) in self._places
            is_shared = self._objects.setdefault(at, id(value)) != id(value)
            if self._places.setdefault((id(value), kind), at) != at or (is_shared and not is_frozen):
                yield name
            if is_met:
                return
        if isinstance(kind, Thing):
            yield from self._attributes(value, kind, at, began, name)
        elif isinstance(kind, Keyed) and isinstance(value, kind.cls):
            yield from self._items(entries_of(value), kind.entries, self._target(at), name, kind.is_set)
        elif isinstance(kind, Items) and isinstance(value, kind.sort or (list, tuple)):
            yield from self._items(value, kind, at, name)
        else:
            yield name

    def _items(self, values: Any, kind: Items, at: int, name: str, any_order: bool = False) -> Iterator[str]:
        if self._cell(at) != len(values):
            yield name
            return
        places = [at + LIST_HEAD + index * kind.item.width for index in range(len(values))]
        for value, place in zip(values, places, strict=True):
            if not any_order:
                yield from self.compare(value, kind.item, place, name)
            elif not any(self._is_alike(value, kind.item, each) for each in places):
                yield name

    def _is_alike(self, value: Any, kind: Kind, at: int) -> bool:
        """Tries a match, and forgets which objects it paired if it fails."""
        before = dict(self._places), dict(self._objects)
        if any(self.compare(value, kind, at, "it")):
            self._places, self._objects = before
            return False
        return True

    def _attributes(self, value: Any, kind: Thing, at: int, began: Any, name: str) -> Iterator[str]:
        packed, plan = self._packed, self._packed.plan
        if began is None:  # it was made in play
            number = self._cell(at + plan.fields[kind][CLASS][0]) if plan.is_used(kind, CLASS) else None
            is_alike = number == plan.inference.number(value.__class__) != -1
        else:
            is_alike = type(began) is type(value)
        if not is_alike or isinstance(value, Model | Dice):
            yield name
            return
        slots = packed.slots(value, kind)
        for slot in slots:
            if slot.name not in UNLIKE:
                yield from self.compare(packed.held(value, slot), slot.kind, at + slot.at, slot.name)
        used = {*UNLIKE, *(slot.name for slot in slots)}
        for field, now in getattr(value, "__dict__", {}).items():  # compiled code leaves the others alone
            if began is not None and field not in used and _has_changed(value, now, getattr(began, field, ...)):
                yield field


def _has_changed(owner: Any, now: Any, before: Any) -> bool:
    if isinstance(now, Piece | Enum) or isinstance(owner, Piece):
        return now is not before and now != before
    return type(now) in SCALARS and repr(now) != repr(before)
