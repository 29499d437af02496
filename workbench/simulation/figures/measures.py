"""Keeps some figures fight by fight, so that they can be paired with a baseline's and have a distribution."""

import math
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from workbench.core.errors import BadInput, folded, match
from workbench.core.figures.keys import MEASURE, Key
from workbench.core.figures.labels import is_called
from workbench.core.figures.measures import BUILT_IN, FELT
from workbench.core.lineup import Lineup
from workbench.simulation.figures.rows import WHOLE_FIGHT, Rows
from workbench.simulation.figures.sums import FightFigures

MOST_VALUES = 1_000  # in a distribution, which then groups them


class PerFightFigure(NamedTuple):
    name: str
    row: Hashable
    figure: str  # or for a designer's measure, its place

    def has(self, key: Key) -> bool:
        return key == (MEASURE, "", self.figure) if self.row == WHOLE_FIGHT else _is_called(key, self.figure)

    def in_fight(self, heard: FightFigures) -> float:
        return float(sum(amount for cell, amount in heard.items() if cell[0] == self.row and self.has(cell[1:])))


_is_called = lru_cache(maxsize=4096)(is_called)


def per_fight_figures(lineup: Lineup, rows: Rows) -> list[PerFightFigure]:
    own = [name for name, each in lineup.measures.items() if callable(each)]
    found = [PerFightFigure(name, WHOLE_FIGHT, str(at)) for at, name in enumerate(own)]
    starters, summons = rows.starters, tuple(folded(each.name) for each in lineup.book.game.summons)
    for name in lineup.measures:
        if name not in own and folded(name) not in (*BUILT_IN, *map(folded, FELT)):
            who, figure = split(name, [*starters, *rows.copies], own)
            if who in starters or not (who in rows.copies or folded(who).startswith(summons)):
                found.append(PerFightFigure(name, starters[match("fighter", who, [*rows.copies, *starters])], figure))
    return found


def split(name: str, fighters: Any, own: list[str]) -> tuple[str, str]:
    """Splits a name such as "Dr. No.down" into a fighter and a figure."""
    if "." not in name:
        raise BadInput(
            f"There is no measure called {name!r}. There are {', '.join([*BUILT_IN, *own, *FELT])}, and each fighter's"
            f" figures, such as '{next(iter(fighters))}.out'."
        )
    known = {folded(each): each for each in fighters}
    for at in reversed([at for at, letter in enumerate(name) if letter == "."]):
        if folded(name[:at]) in known:
            return known[folded(name[:at])], name[at + 1 :]
    return name.rpartition(".")[::2]


class Histogram:
    """Accumulates the count, sum, sum of squares and histogram of some numbers. It skips NaN."""

    def __init__(self) -> None:
        self.count, self.total, self.squares = 0, 0.0, 0.0
        self.values: Counter[float] = Counter()
        # The width of a bin, once there are too many values. A power of two makes the order of adding irrelevant.
        self.width = 0.0

    def add(self, numbers: Any, with_values: bool = True) -> None:
        numbers = numbers[~np.isnan(numbers)]
        self.count += len(numbers)
        self.total += float(numbers.sum())
        self.squares += float((numbers * numbers).sum())
        if with_values and len(numbers):
            self._group(numbers, np.ones(len(numbers)))

    def _group(self, numbers: Any, counts: Any) -> None:
        numbers, counts = np.append(numbers, list(self.values)), np.append(counts, list(self.values.values()))
        while True:
            values, places = np.unique(
                numbers // self.width * self.width if self.width else numbers, return_inverse=True
            )
            if len(values) <= MOST_VALUES:
                break
            self.width = 2 * self.width or 2.0 ** math.floor(math.log2(np.diff(values).min()))
        self.values = Counter(dict(zip(values.tolist(), map(int, np.bincount(places, counts)), strict=True)))
