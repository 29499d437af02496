"""Things that fill up or run out: clocks, spell slots and stress boxes."""

from collections.abc import Mapping

from workbench.core.errors import BadInput, match, quoted, whole_number
from workbench.core.pieces.piece import Piece

LARGEST_COUNT = 10_000


class Clock(Piece):
    """A clock with so many segments, which starts empty and fills as it is ticked."""

    size: int
    filled: int

    def __init__(self, size: int, filled: int = 0) -> None:
        self.size = whole_number("A clock's size", size, 1, LARGEST_COUNT)
        self.set_part("", filled)

    def tick(self, segments: int = 1) -> None:
        """It stops at full, and when wound back, at empty."""
        self.filled = max(0, min(self.size, self.filled + segments))

    @property
    def is_full(self) -> bool:
        return self.filled == self.size

    def keep_spent(self, earlier: "Clock") -> None:
        """Fills as many segments as an earlier clock has, for a fighter who has gained a level."""
        self.filled = min(self.size, earlier.filled)

    def parts(self) -> dict[str, int]:
        return {"": self.filled}

    def set_part(self, part: str, value: object) -> None:
        if part:
            raise BadInput(f"A clock is one number, and has no part {quoted(part)}.")
        self.filled = whole_number("The clock", value, 0, self.size)

    def __str__(self) -> str:
        return f"{self.filled} of {self.size}"


class Counters(Piece):
    """Uses by name, each with its most: `Counters({"first": 4, "second": 2})`. `slots["first"]` is what is left."""

    names: tuple[str, ...]
    _most: tuple[int, ...]
    _left: list[int]

    def __init__(self, most: Mapping[str, int] | None = None) -> None:
        most = most or {}
        if not all(isinstance(name, str) for name in most):
            raise BadInput(f"Counters are named by words, such as 'first', and these are {quoted(list(most))}.")
        self.names = tuple(most)
        self._most = tuple(whole_number(name, count, 0, LARGEST_COUNT) for name, count in most.items())
        self._left = list(self._most)

    def __getitem__(self, name: str) -> int:
        """0 for one that this fighter does not have."""
        for at in range(len(self.names)):
            if self.names[at] == name:
                return self._left[at]
        return 0

    def __contains__(self, name: str) -> bool:
        return name in self.names

    __iter__ = None  # or Python would ask for counters 0, 1, 2 and so on for ever

    def spend(self, name: str, count: int = 1) -> None:
        if count > self[name]:
            raise ValueError(f"{count} of {name} cannot be spent, because {self[name]} are left")
        self.regain(name, -count)

    def regain(self, name: str, count: int = 1) -> None:
        """Up to its most."""
        for at in range(len(self.names)):
            if self.names[at] == name:
                self._left[at] = max(0, min(max(self._most[at], self._left[at]), self._left[at] + count))

    def refill(self) -> None:
        for at in range(len(self.names)):
            self._left[at] = self._most[at]

    def keep_spent(self, earlier: "Counters") -> None:
        """Spends as many of each as earlier counters have spent, for a fighter who has gained a level."""
        for at in range(len(self.names)):
            for old in range(len(earlier.names)):
                if earlier.names[old] == self.names[at]:
                    self._left[at] = max(0, self._most[at] - earlier._most[old] + earlier._left[old])

    def parts(self) -> dict[str, int]:
        return dict(zip(self.names, self._left, strict=True))

    def set_part(self, part: str, value: object) -> None:
        at = self.names.index(match("counter", part, self.names))
        self._left[at] = whole_number(self.names[at], value, 0, LARGEST_COUNT)  # a reward may pass the most

    def tags(self, label: str) -> list[str]:
        return [f"{name} {left}/{most}" for name, left, most in zip(self.names, self._left, self._most, strict=True)]

    def __str__(self) -> str:
        return ", ".join(self.tags(""))


class Boxes(Piece):
    """Stress boxes, each of which takes one hit of up to its size: `Boxes(1, 2, 3)`."""

    sizes: tuple[int, ...]
    _marked: list[bool]

    def __init__(self, *sizes: int) -> None:
        self.sizes = tuple(sorted(whole_number("A box's size", size, 1, LARGEST_COUNT) for size in sizes))
        self._marked = [False] * len(sizes)

    def mark(self, hit: int = 1) -> bool:
        """Mark the smallest free box that takes the hit, and give whether one did. A hit of 0 needs none."""
        for at in range(len(self.sizes)):
            if hit > 0 and self.sizes[at] >= hit and not self._marked[at]:
                self._marked[at] = True
                return True
        return hit <= 0

    def can_take(self, hit: int) -> bool:
        return hit <= 0 or any(self.sizes[at] >= hit and not self._marked[at] for at in range(len(self.sizes)))

    def clear(self) -> None:
        for at in range(len(self.sizes)):
            self._marked[at] = False

    def keep_spent(self, earlier: "Boxes") -> None:
        """Marks a box for each that earlier boxes have marked, for a fighter who has gained a level."""
        self.clear()
        for at in range(len(earlier.sizes)):
            if earlier._marked[at]:
                self.mark(earlier.sizes[at])

    @property
    def free(self) -> int:
        return sum(1 for is_marked in self._marked if not is_marked)

    def parts(self) -> dict[str, int]:
        return {f"box {place}": is_marked for place, is_marked in enumerate(self._marked, 1)}

    def set_part(self, part: str, value: object) -> None:
        names = list(self.parts())
        is_marked = value if isinstance(value, bool) else bool(whole_number(part, value, 0, 1))
        self._marked[names.index(match("box", part, names))] = is_marked

    def __str__(self) -> str:
        return " ".join(
            f"[{'x' if is_marked else size}]" for size, is_marked in zip(self.sizes, self._marked, strict=True)
        )
