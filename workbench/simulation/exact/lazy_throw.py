"""A lazy throw for exact odds, whose dice are decided only as far as the rules look at them.

Ten dice can fall in 3,003 ways, but a rule that counts the sixes can tell only eleven of them apart.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import comb
from typing import TypeAlias

from workbench.core.dice.distribution import Group
from workbench.core.dice.throw import Throw

Fork: TypeAlias = Callable[[Mapping[int, int]], int]  # given the ways of each value, gives the one for this path


@dataclass(eq=False)
class Heap:
    """Some dice of one group, of which all that is known so far is the set of faces that they might show."""

    group: int
    ways: dict[int, int]
    size: int
    parts: list["Heap"] = field(default_factory=list)  # once it has been looked into; a reroll shares its kept heaps

    def leaves(self) -> Iterator["Heap"]:
        if self.parts:
            yield from (leaf for part in self.parts for leaf in part.leaves())
        elif self.size:
            yield self

    def sort(self, fork: Fork, is_wanted: Callable[[int], bool]) -> None:
        wanted = {face: ways for face, ways in self.ways.items() if is_wanted(face)}
        others = {face: ways for face, ways in self.ways.items() if face not in wanted}
        if wanted and others:
            yes, no, size = sum(wanted.values()), sum(others.values()), self.size
            found = fork({count: comb(size, count) * yes**count * no ** (size - count) for count in range(size + 1)})
            self.parts = [Heap(self.group, wanted, found), Heap(self.group, others, size - found)]


class LazyThrow(Throw):
    def __init__(self, groups: list[Group], flat: int, fork: Fork, heaps: list[Heap] | None = None) -> None:
        if heaps is None:
            groups = _merged(groups)
            heaps = [Heap(at, group.die.ways, group.size) for at, group in enumerate(groups)]
        super().__init__(groups, [], flat, 0)
        self._fork, self._heaps = fork, heaps

    def rerolled(self, keep: Sequence[int], most: int) -> "LazyThrow":
        kept = self._showing(lambda face: face in keep)
        rest = [heap for heap in self._leaves() if heap not in kept]
        if most < sum(heap.size for heap in rest):
            self._dice()
            rest = sorted(
                (heap for heap in self._leaves() if min(heap.ways) not in keep),
                key=lambda heap: (min(heap.ways), heap.group),
            )
            kept = [heap for heap in self._leaves() if heap not in rest]
        again: Counter[int] = Counter()
        for heap in rest:
            count = max(0, min(heap.size, most - again.total()))
            again[heap.group] += count
            kept.append(Heap(heap.group, heap.ways, heap.size - count))
        fresh = [Heap(at, self.groups[at].die.ways, count) for at, count in again.items()]
        return LazyThrow(self.groups, self.flat, self._fork, kept + fresh)

    @property
    def natural(self) -> int:
        if len(self.groups) == 1 and abs((group := self.groups[0]).keep) == 1:
            return group.sign * self._first_shown(group.keep > 0)
        return super().natural

    @property
    def highest(self) -> int:
        return self._first_shown(True)

    @property
    def lowest(self) -> int:
        return self._first_shown(False)

    def _first_shown(self, from_the_top: bool) -> int:
        faces = sorted({face for heap in self._leaves() for face in heap.ways}, reverse=from_the_top)
        return next((face for face in faces if self.count(face)), 0)

    def _dice(self) -> list[int]:
        for face in sorted({face for heap in self._leaves() for face in heap.ways}):
            self.count(face)
        return [
            min(heap.ways) for heap in sorted(self._leaves(), key=lambda heap: heap.group) for _ in range(heap.size)
        ]

    def _between(self, low: int, high: int, sides: int) -> int:
        return sum(heap.size for heap in self._showing(lambda face: low <= face <= high, sides))

    def _showing(self, is_wanted: Callable[[int], bool], sides: int = 0) -> list[Heap]:
        for heap in self._leaves(sides):
            heap.sort(self._fork, is_wanted)
        return [heap for heap in self._leaves(sides) if is_wanted(min(heap.ways))]

    def _leaves(self, sides: int = 0) -> list[Heap]:
        return [leaf for heap in self._heaps if sides in (0, self.groups[heap.group].sides) for leaf in heap.leaves()]


def _merged(groups: list[Group]) -> list[Group]:
    """Joins neighbouring groups of the same die, so that ten separate d6 become one group of ten."""
    merged: list[Group] = []
    for group in groups:
        if merged and not group.keep and merged[-1]._replace(size=group.size) == group:
            merged[-1] = group._replace(size=merged[-1].size + group.size)
        else:
            merged.append(group)
    return merged
