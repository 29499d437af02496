"""The figures that are kept fight by fight, so that they can be paired and have a distribution."""

import math
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from workbench.core.errors import BadInput, folded, match
from workbench.core.figures.keys import MEASURE, Key
from workbench.core.figures.labels import is_called
from workbench.core.figures.measures import BUILT_IN
from workbench.core.lineup import Lineup
from workbench.simulation.figures.rows import WHOLE_FIGHT, Rows
from workbench.simulation.figures.sums import Heard

MOST_VALUES = 1_000  # in a distribution, which then groups them


class Watched(NamedTuple):
    name: str
    row: Hashable
    figure: str  # or for a designer's measure, its place

    def has(self, key: Key) -> bool:
        return key == (MEASURE, "", self.figure) if self.row == WHOLE_FIGHT else _is_called(key, self.figure)

    def in_fight(self, heard: Heard) -> float:
        return float(sum(amount for cell, amount in heard.items() if cell[0] == self.row and self.has(cell[1:])))


_is_called = lru_cache(maxsize=4096)(is_called)


def watched_in(lineup: Lineup, rows: Rows) -> list[Watched]:
    own = [name for name, each in lineup.measures.items() if callable(each)]
    found = [Watched(name, WHOLE_FIGHT, str(at)) for at, name in enumerate(own)]
    starters, summons = rows.starters, tuple(folded(each.name) for each in lineup.book.game.summons)
    for name in lineup.measures:
        if name not in own and folded(name) not in BUILT_IN:
            who, figure = split(name, [*starters, *rows.copies], own)
            if who in starters or not (who in rows.copies or folded(who).startswith(summons)):
                found.append(Watched(name, starters[match("fighter", who, [*rows.copies, *starters])], figure))
    return found


def split(name: str, fighters: Any, own: list[str]) -> tuple[str, str]:
    """A name such as "Dr. No.down", as a fighter and a figure."""
    if "." not in name:
        raise BadInput(
            f"There is no measure called {name!r}. There are {', '.join([*BUILT_IN, *own])}, and each fighter's"
            f" figures, such as '{next(iter(fighters))}.out'."
        )
    known = {folded(each): each for each in fighters}
    for at in reversed([at for at, letter in enumerate(name) if letter == "."]):
        if folded(name[:at]) in known:
            return known[folded(name[:at])], name[at + 1 :]
    return name.rpartition(".")[::2]


class Spread:
    """Numbers seen so far: their count, sum and sum of squares, and how many there were of each. NaN is passed over."""

    def __init__(self) -> None:
        self.count, self.total, self.squares = 0, 0.0, 0.0
        self.values: Counter[float] = Counter()
        self.width = (
            0.0  # of a group, once there are too many. A power of two, so that the order of adding is no matter.
        )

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
