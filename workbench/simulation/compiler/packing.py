"""Laying Python objects out as a block of words for compiled code, and reading the block back to check it."""

import struct
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types

from workbench.simulation.compiler.shapes import LIST_HEAD, WORD, ListType, NotCompilable, ObjectType, word_number

SCRATCH_WORDS = 4_000_000  # address space only: a duel touches a few hundred


class Packed:
    """An object and all that it refers to. Whatever can change comes first, so that a fight is reset by one copy."""

    def __init__(self, root: object, kind: ObjectType, everything: bool = False) -> None:
        self.kind = kind
        self._everything = everything
        self._zones: tuple[list[Any], list[Any]] = ([], [])
        self._places: dict[Any, tuple[int, int]] = {}
        self._alive: list[object] = []
        self._packed_fields: dict[ObjectType, list[tuple[str, tuple[int, Any]]]] = {}
        self._pack(root, kind, "the table")
        self.changing = len(self._zones[0])
        slots = [*self._zones[0], *self._zones[1]]
        self._words = np.array(
            [self._index(slot) * 8 if isinstance(slot, tuple) else slot or 0 for slot in slots], np.int64
        )
        self._addresses = np.array([isinstance(slot, tuple) for slot in slots])
        self._scratches = np.array([slot is None for slot in slots])

    def block(self, scratch: int = 0) -> Any:
        """A copy of the words for one thread, with real addresses. The root is at its start."""
        words = self._words.copy()
        words[self._addresses] += words.ctypes.data
        words[self._scratches] = scratch
        return words

    def differences(self, block: Any, value: Any, kind: Any = None, at: int = 0, seen: Any = None) -> Iterator[str]:
        """The names of whatever differs between a Python object and its packed twin after a fight."""
        kind, seen = kind or self.kind, set() if seen is None else seen
        if at in seen:
            return
        seen.add(at)
        if isinstance(kind, ListType):
            if len(value) != block[at]:
                yield "a list's length"
                return
            parts = [("", item, kind.item, at + LIST_HEAD + index) for index, item in enumerate(value)]
        else:
            parts = [(name, getattr(value, name), inner, at + index) for name, (index, inner) in self._fields(kind)]
        for name, part, inner, slot in parts:
            if not isinstance(inner, ObjectType | ListType):
                same = self._same_scalar(part, inner, block[slot])
            elif not inner.is_frozen:
                yield from self.differences(block, part, inner, (block[slot] - block.ctypes.data) // 8, seen)
                continue
            else:
                place = self._places.get(self._identity(part, inner))
                same = isinstance(inner, ListType) or (
                    place is not None and block[slot] == block.ctypes.data + self._index(place) * 8
                )
            if not same:
                yield {"_draws": "the number of rolls", "seat": "the turn order"}.get(name, name or "a list")

    def _same_scalar(self, value: object, kind: Any, word: int) -> bool:
        try:
            return bool(_scalar(value, kind, "") == word)
        except NotCompilable:
            return False

    def _fields(self, kind: ObjectType) -> list[tuple[str, tuple[int, Any]]]:
        # Remembered, because a compile in the background may be adding to what is used.
        if kind not in self._packed_fields:
            fields = kind.fields.items()
            self._packed_fields[kind] = [each for each in fields if self._everything or each[0] in kind.used]
        return self._packed_fields[kind]

    def _index(self, place: tuple[int, int]) -> int:
        return place[1] + (self.changing if place[0] else 0)

    @staticmethod
    def _identity(value: object, kind: Any) -> Any:
        if isinstance(kind, ObjectType) and kind.is_frozen:
            try:
                hash(value)
                return kind, type(value), value
            except TypeError:
                pass
        return kind, id(value)

    def _pack(self, value: Any, kind: Any, name: str) -> Any:
        if not isinstance(kind, ObjectType | ListType):
            return _scalar(value, kind, name)
        identity = self._identity(value, kind)
        if identity in self._places:
            return self._places[identity]
        self._alive.append(value)  # or its id could be reused
        zone = self._zones[kind.is_frozen]
        at = len(zone)
        self._places[identity] = (kind.is_frozen, at)
        if isinstance(kind, ListType):
            if not isinstance(value, list | tuple):
                raise NotCompilable(f"{name} is declared as a list, and holds {value!r}")
            zone += [len(value), None, *[0] * len(value)]
            for index, item in enumerate(value):
                zone[at + LIST_HEAD + index] = self._pack(item, kind.item, name)
        else:
            zone += [0] * max(1, len(kind.fields))
            for field, (index, inner) in self._fields(kind):
                if not hasattr(value, field):
                    raise NotCompilable(f"{name} is declared as {kind.cls.__name__}, and holds {value!r}")
                zone[at + index] = self._pack(getattr(value, field), inner, field)
        return kind.is_frozen, at


def _scalar(value: object, kind: Any, name: str) -> int:
    if kind is WORD and isinstance(value, str):
        return word_number(value)
    if kind == types.float64 and isinstance(value, int | float):
        return int(struct.unpack("q", struct.pack("d", value))[0])
    if isinstance(value, int) and (
        value in (0, 1) if kind == types.boolean else kind == types.int64 and abs(value) < 2**63
    ):
        return int(value)
    raise NotCompilable(f"{name} holds {value!r}, which is not of the type that it is declared with")
