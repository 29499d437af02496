"""Measures how far each point of the grid is from the matchup as given."""

import heapq
from collections.abc import Iterator
from itertools import combinations, pairwise, product
from statistics import fmean, median_low
from typing import Any

from workbench.analysis.simulated.settings.setting import Matchup
from workbench.analysis.simulated.varying import Axis, Point, Varying
from workbench.core.dice.distribution import Dice


class Changes:
    """A change is counted in steps: one for each step of an axis's own values, and one for a switch or a swap."""

    def __init__(self, varying: Varying) -> None:
        self._steps = [_steps(axis, varying.given) for axis in varying.axes]

    def size(self, point: Point) -> float:
        return round(sum(steps[at] for steps, at in zip(self._steps, point, strict=True)), 9)

    def smallest_first(self) -> Iterator[Point]:
        """Yield every point, in rising order of the size of its change."""
        orders = [sorted(range(len(steps)), key=steps.__getitem__) for steps in self._steps]

        def entry(ranks: Point) -> tuple[float, Point, Point]:
            point = tuple(order[rank] for order, rank in zip(orders, ranks, strict=True))
            return self.size(point), point, ranks

        waiting = [entry((0,) * len(orders))]
        seen = {waiting[0][2]}
        while waiting:
            _, point, ranks = heapq.heappop(waiting)
            yield point
            for axis, order in enumerate(orders):
                if ranks[axis] + 1 < len(order) and (after := _moved(ranks, {axis: 1})) not in seen:
                    seen.add(after)
                    heapq.heappush(waiting, entry(after))

    def around(self, point: Point) -> list[Point]:
        """Return a point's neighbours: one axis moved by strides that double or reset, or two axes moved together."""
        moves = [
            {axis: step}
            for axis, steps in enumerate(self._steps)
            for stride in (2**power for power in range(len(steps).bit_length()))
            for step in (-stride, stride, steps.index(min(steps)) - point[axis])
        ]
        for pair, steps in product(combinations(range(len(point)), 2), product((-2, -1, 1, 2), repeat=2)):
            moves.append(dict(zip(pair, steps, strict=True)))
        found = dict.fromkeys(_moved(point, move) for move in moves)
        return [each for each in found if all(0 <= at < len(s) for at, s in zip(each, self._steps, strict=True))]


def _moved(point: Point, move: dict[int, int]) -> Point:
    return tuple(at + move.get(axis, 0) for axis, at in enumerate(point))


def _steps(axis: Axis, given: Matchup) -> list[float]:
    nows = axis.setting.read(given)
    if not nows:  # of somebody who is only in another party
        return [0.0] * len(axis.choices)
    # Read back, so that "Good" is its number and "2d6" is dice. A head count of 0 leaves nobody to read.
    values = [(axis.setting.read(axis.setting.write(given, each)) or [0])[0] for each in axis.choices]
    numbers = sorted({number for each in values if (number := _number(each)) is not None})
    step = median_low([high - low for low, high in pairwise(numbers)] or [1])

    def steps(value: Any, now: Any) -> float:
        ours, theirs = _number(value), _number(now)
        return 0 if value == now else 1 if ours is None or theirs is None else abs(ours - theirs) / step or 1

    return [fmean(steps(value, now) for now in nows) for value in values]


def _number(value: Any) -> float | None:
    if isinstance(value, Dice):
        return float(sum(total * chance for total, chance in value.odds.items()))
    return value if type(value) in (int, float) else None
