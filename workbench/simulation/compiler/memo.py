"""Keeps the results of pure functions that compiled code leaves to Python, such as making a word from its pieces.

Compiled code looks a call up in one hash table, and stops if it is not there. Python then works the result out, and the
fight is played again. A word's number depends on the order of those misses, but is only ever compared with another's.
"""

import itertools
import struct
import threading
from collections.abc import Iterator, Sequence
from typing import Any, Protocol

import numpy as np

from workbench.core.dice.distribution import Dice
from workbench.simulation.compiler.kinds import (
    FLAG,
    FLOAT,
    NOTHING,
    NUMBER,
    SCALARS,
    WHOLE_OR_FLAG,
    WHOLES,
    WORD,
    Group,
    Kind,
    Maybe,
    Member,
    OrWord,
    Thing,
)
from workbench.simulation.compiler.operations.assembly import ERROR, TOO_LARGE, bits
from workbench.simulation.compiler.operations.memo_calls import ROW_HEAD, STIR, key_width
from workbench.simulation.compiler.plan import Plan
from workbench.simulation.compiler.remedies import Remedy

MOST_RESULTS, MOST_DICE, LONGEST_WORD = 10_000, 500, 1_000  # for one matchup
TOO_MANY = Remedy.FEWER.after(f"makes more than {MOST_RESULTS:,} different words and the like, or {MOST_DICE} dice")
IN_DOUBT = Remedy.INT.after("makes a word of a number that may be a flag or a fraction")


class Memory(Protocol):
    """The packed objects that the table's cells refer to."""

    plan: Plan
    words: dict[str, int]
    mixes_flags: bool

    def add_frozen(self, value: Any, kind: Kind) -> int: ...

    def frozen_at(self, offset: int) -> Any: ...


class Memo:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._operations = memory, list(memory.plan.operations)
        self._width = ROW_HEAD + key_width(memory.plan)
        self._results: dict[tuple[int, ...], int] = {}
        self._dice: set[int] = set()
        self._lock = threading.Lock()
        self.table = np.zeros((16, self._width), np.int64)  # replaced and never changed, since threads are reading it

    def add_words(self, *texts: str) -> None:
        with self._lock:
            for text in texts:
                self._number(text)

    def fill(self, missed: Sequence[int]) -> str:
        """Adds the result of a call, given as its operation's number and its cells. If it cannot, it says why."""
        operation = self._operations[missed[0] - 1]
        key = tuple(missed[: 1 + operation.given.width])
        with self._lock:
            if key in self._results:  # another thread missed it too
                return ""
            if len(self._results) >= MOST_RESULTS or len(self._dice) >= MOST_DICE:
                return TOO_MANY
            try:
                first, *others = (operation.function(*each) for each in self._readings(operation.given, iter(key[1:])))
            except Exception:  # which plain Python will raise in its turn, with the line
                return ERROR
            if any(repr(other) != repr(first) for other in others):
                return IN_DOUBT
            if SCALARS.get(type(first), Thing(type(first))) != operation.result:
                return ERROR
            if type(first) is int and not -(2**63) <= first < 2**63:
                return TOO_LARGE
            if type(first) is str and len(first) > LONGEST_WORD:
                return Remedy.FEWER.after(f"makes a word of more than {LONGEST_WORD:,} letters")
            self._add(key, self._cell(first))
        return ""

    def _readings(self, kind: Kind, cells: Iterator[int]) -> list[Any]:
        """Lists every value that plain Python may have where compiled code has these cells, such as 1 and True."""
        if isinstance(kind, Group):
            return list(itertools.product(*[self._readings(part, cells) for part in kind.parts]))
        if kind == NOTHING:
            return [None]
        cell = next(cells)
        if isinstance(kind, Maybe):
            own = list(itertools.islice(cells, kind.inner.width))
            return self._readings(kind.inner, iter(own)) if cell else [None]
        if isinstance(kind, OrWord):
            return self._readings(WORD if cell else kind.number, cells)
        if isinstance(kind, Member):
            return [kind.every[cell]]
        if kind == WORD:
            return [list(self._memory.words)[cell]]
        if kind in WHOLES:
            if cell in (0, 1) and (kind == WHOLE_OR_FLAG or self._memory.mixes_flags):
                return [cell, bool(cell)]
            return [bool(cell) if kind == FLAG else cell]
        if kind in (FLOAT, NUMBER):
            (real,) = struct.unpack("d", struct.pack("q", cell))
            found: list[Any] = [real] if real else [0.0, -0.0]
            if kind == NUMBER and real.is_integer():
                found += [int(real), bool(real)] if real in (0, 1) else [int(real)]
            return found
        return [self._memory.frozen_at(cell)]

    def _cell(self, value: Any) -> int:
        if isinstance(value, Dice):
            self._dice.add(offset := self._memory.add_frozen(value, Thing(Dice)))
            return offset
        return self._number(value) if type(value) is str else bits(value) if type(value) is float else int(value)

    def _number(self, text: str) -> int:
        return self._memory.words.setdefault(text, len(self._memory.words))

    def _add(self, key: tuple[int, ...], result: int) -> None:
        self._results[key] = result
        is_crowded = 2 * len(self._results) > len(self.table)
        table = np.zeros((4 * len(self.table), self._width), np.int64) if is_crowded else self.table.copy()
        for each in self._results if is_crowded else [key]:
            at = _hash(each)
            while table[at % len(table), 0]:
                at += 1
            table[at % len(table), : 1 + len(each)] = each[0], self._results[each], *each[1:]
        self.table = table


def _hash(key: tuple[int, ...]) -> int:
    mixed = 0
    for cell in key:
        mixed = (mixed + cell) * STIR % 2**64
        mixed ^= mixed >> 32
    return mixed
