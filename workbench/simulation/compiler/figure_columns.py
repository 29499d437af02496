"""Gives each figure a column in compiled code's array. The figures are learned from fights played in plain Python."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.core.figures.keys import MEASURE, NEWCOMER, OWN, PRESENT, SORTS, STATE, VALUE, Key
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.figures.measures import PerFightFigure
from workbench.simulation.figures.sums import REMARKS, Cell, FightFigures, Sums

IS_PRESENT = OWN, "", PRESENT


class FigureLayout(NamedTuple):
    """The rows and columns known when a batch began. The array is stored column by column."""

    rows: list[Hashable]
    cells: list[Cell]  # what is counted in each place of the array
    unchanging: FightFigures  # tracked values that no rule uses, in each fight that their fighter is in
    places: dict[tuple[int, int, int], int]  # the first cell of each column, by its sort and its words' numbers
    latest: dict[int, Any]  # the last answer of `lookup`
    watched: Any  # a cell's place and a measure's, for each cell that adds to one
    weights: Any
    measures: int

    @property
    def size(self) -> int:
        return len(self.cells)

    def lookup(self, words: int) -> Any:
        """Gives the index in which compiled code finds a key's column, when there are this many words."""
        if (lookup := self.latest.get(words)) is not None:
            return lookup
        # First, for each first word and sort, where a list by second word starts. Then a list of nothing; then those.
        starts = {each: at for at, each in enumerate(dict.fromkeys(key[:2] for key in self.places), len(SORTS) + 1)}
        lookup = np.zeros((len(SORTS) + 1 + len(starts)) * words, np.int64)
        lookup[: len(SORTS) * words] = len(SORTS) * words
        for (sort, first, second), place in self.places.items():
            lookup[first * len(SORTS) + sort] = start = starts[sort, first] * words
            lookup[start + second] = place
        self.latest.clear()
        self.latest[words] = lookup
        return lookup

    def sums(self, fights: int, totals: Any, squares: Any) -> Sums:
        sums = Sums()
        sums.fights, places = fights, np.flatnonzero(squares)
        for place, *both in zip(places.tolist(), totals[places].tolist(), squares[places].tolist(), strict=True):
            if (cell := self.cells[place])[1] != MEASURE:
                sums.cells[cell] = both
        for cell, amount in self.unchanging.items():
            present = sums.cells.get((cell[0], *IS_PRESENT), [0])[0]
            if amount and present:
                sums.cells[cell] = [amount * present, amount * amount * present]
        return sums

    def agrees(self, figures: Any, heard: FightFigures) -> bool:
        """Says whether one compiled fight's figures equal plain Python's."""
        ours = {self.cells[place]: figures[place] for place in np.flatnonzero(figures).tolist()}
        ours |= {cell: amount for cell, amount in self.unchanging.items() if (cell[0], *IS_PRESENT) in ours}
        both = ((ours.get(cell, 0), heard.get(cell, 0)) for cell in {*ours, *heard} if cell[1] not in REMARKS)
        return all(one == other or (one != one and other != other) for one, other in both)


def first_cells(lookup: Any, keys: Any) -> Any:
    """Gives the index of the first cell in each key's column, as compiled code would look it up."""
    return lookup[lookup[keys[:, 1] * len(SORTS) + keys[:, 0]] + keys[:, 2]]


class FigureColumns:
    def __init__(self, packed: Packed, rows: int, watched: Sequence[PerFightFigure] = ()) -> None:
        self._words, self._counted, self._watched = packed.words, packed.plan.values_counted, watched
        self._add_words = packed.memo.add_words
        self._rows: dict[Hashable, int] = {row: row for row in range(rows)}
        self._columns: dict[Key | None, int] = {None: 0}
        self._unchanging: FightFigures = {}
        self._page: FigureLayout | None = None

    def learn(self, heard: FightFigures) -> None:
        before = len(self._rows), len(self._columns), len(self._unchanging)
        for cell, amount in heard.items():
            row, sort, first, second = cell
            self._rows.setdefault(row, len(self._rows))
            if sort in (VALUE, STATE) and first not in self._counted:
                self._unchanging.setdefault(cell, amount)
            elif sort not in REMARKS and type(first) is type(second) is str:
                self._add_words(first, second)  # which compiled code may not have made yet
                self._columns.setdefault(cell[1:], len(self._columns))
        if before != (len(self._rows), len(self._columns), len(self._unchanging)):
            self._page = None

    @property
    def page(self) -> FigureLayout:
        self._page = self._page or self._made()
        return self._page

    def _made(self) -> FigureLayout:
        words, height = self._words, len(self._rows)
        found = {key: at * height for key, at in self._columns.items() if key}
        found |= {
            (NEWCOMER, row[0], row[1]): at
            for row, at in self._rows.items()
            if isinstance(row, tuple) and {*row} <= words.keys()
        }
        places = {(sort, words[first], words[second]): place for (sort, first, second), place in found.items()}
        parts = [part for at, each in enumerate(self._watched) for part in self._parts(each, at)]
        pairs, weights = np.array([part[:2] for part in parts], np.int64), np.array([part[2] for part in parts], float)
        rows = list(self._rows)
        cells = [(row, *(key or (NEWCOMER, "", ""))) for key in self._columns for row in rows]
        return FigureLayout(rows, cells, dict(self._unchanging), places, {}, pairs, weights, len(self._watched))

    def _parts(self, watched: PerFightFigure, at: int) -> list[tuple[int, int, float]]:
        if watched.row not in self._rows:
            return []
        row, height = self._rows[watched.row], len(self._rows)
        parts = [(column * height + row, at, 1.0) for key, column in self._columns.items() if key and watched.has(key)]
        present = self._columns.get(IS_PRESENT, 0) * height + row
        fixed = [each for cell, each in self._unchanging.items() if cell[0] == watched.row and watched.has(cell[1:])]
        return parts + [(present, at, amount) for amount in fixed]
