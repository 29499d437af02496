"""Defines `Throw`, a roll whose dice the rules can read one by one, for example to count sixes."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.core.dice.distribution import Dice, Group

ANY = 1_000_000


@dataclass(eq=False, repr=False)
class Throw:
    """The dice that `table.throw` gives, with their faces as well as their total.

    `natural` is what the dice alone come to. `total` adds its own numbers and the game master's `modifier`.
    """

    groups: list[Group]
    _each: list[int]  # in the order of the groups
    flat: int
    modifier: int

    @property
    def faces(self) -> list[int]:
        """Every die, kept or not, the highest first. One that exploded is added up."""
        return sorted(self._dice(), reverse=True)

    @property
    def natural(self) -> int:
        each, at, natural = self._dice(), 0, 0
        for group in self.groups:
            ranked = sorted(each[at : at + group.size], reverse=group.keep > 0)
            natural += group.sign * sum(ranked[: abs(group.keep) or group.size])
            at += group.size
        return natural

    @property
    def total(self) -> int:
        return self.natural + self.flat + self.modifier

    @property
    def highest(self) -> int:
        """The highest die, or 0 if there are no dice."""
        return max(self._each, default=0)

    @property
    def lowest(self) -> int:
        return min(self._each, default=0)

    def count(self, face: int, sides: int = 0) -> int:
        """How many dice show this face; with `sides`, only among the dice of that size."""
        return self._between(face, face, sides)

    def at_least(self, face: int, sides: int = 0) -> int:
        return self._between(face, ANY, sides)

    def _dice(self) -> list[int]:
        return self._each

    def _between(self, low: int, high: int, sides: int) -> int:
        at = found = 0
        for group in self.groups:
            for _ in range(group.size):
                found += low <= self._each[at] <= high and (not sides or group.sides == sides)
                at += 1
        return found

    def __str__(self) -> str:
        return " ".join(map(str, self.faces)) or "no dice"

    __repr__ = __str__


def groups_of(dice: Dice, times: int) -> list[Group]:
    if not dice._has_faces:
        raise ValueError(
            f"{dice} has no faces to read, because it does more than add dice and numbers. Use table.roll for its"
            " total, or throw the plain dice and count them with .at_least(...)"
        )
    return [group for _ in range(times) for group in dice.groups]


def singly(groups: list[Group]) -> list[Dice]:
    return [group.die for group in groups for _ in range(group.size)]


def rolled_again(each: list[int], keep: Sequence[int], most: int) -> list[int]:
    """Return the indexes of the dice to reroll: those with no face in `keep`, limited to the lowest `most`."""
    places = [at for at in range(len(each)) if each[at] not in keep]
    return sorted(sorted(places, key=lambda at: each[at])[: max(0, most)])
