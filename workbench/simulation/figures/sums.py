"""Sums figures over many fights, in memory that does not grow with their number."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

from workbench.core.figures.keys import MEASURE, SORTS

Cell: TypeAlias = tuple[Hashable, int, str, str]  # a row, and a figure's key
FightFigures: TypeAlias = dict[Cell, Any]  # in one fight
# Sorts that only plain Python notes: what a measure asked for, and that it gave True or False.
ASKED, FLAG = REMARKS = len(SORTS), len(SORTS) + 1
MOST_WORDS = 500  # options of one topic, say


class Sums:
    def __init__(self) -> None:
        self.fights = 0
        self.cells: dict[Cell, list[Any]] = {}  # the sum, and the sum of squares; absent if always 0
        self.too_varied: set[tuple[int, str]] = set()  # and so dropped
        self._size_checked = 0

    def hear(self, heard: FightFigures) -> None:
        self.fights += 1
        cells = self.cells
        for cell, amount in heard.items():
            if sums := cells.get(cell):
                sums[0] += amount
                sums[1] += amount * amount
            elif (amount and cell[1] != MEASURE) or cell[1] in REMARKS:
                cells[cell] = [amount, amount * amount]

    def add(self, other: "Sums") -> None:
        self.fights += other.fights
        self.too_varied |= other.too_varied
        for cell, (total, squares) in other.cells.items():
            sums = self.cells.setdefault(cell, [0, 0])
            sums[0] += total
            sums[1] += squares
        if len(self.cells) > max(self._size_checked, MOST_WORDS) or self.too_varied:
            words = Counter(key[:2] for key in {cell[1:] for cell in self.cells})
            self.too_varied |= {group for group, count in words.items() if count > MOST_WORDS}
            self.cells = {cell: sums for cell, sums in self.cells.items() if cell[1:3] not in self.too_varied}
            self._size_checked = len(self.cells)


def summed(parts: Iterable[Sums | None]) -> Sums:
    whole = Sums()
    for part in parts:
        if part:
            whole.add(part)
    return whole
