"""Where fighters are: in named zones, or along a line. The place is one of the fighter's own values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.errors import match, whole_number

FURTHEST = 100_000


@dataclass(frozen=True)
class Zones:
    """Places that are named zones, kept in the fighter's word that `value` names.

    Side 1 starts in the first, and side 2 in the last.
    """

    value: str
    names: Sequence[str]

    def usual(self, rules: Any, side: int) -> str:
        return self.names[-(side % 2)]

    def checked(self, place: object) -> str:
        return match("zone", place, self.names)


@dataclass(frozen=True)
class Line:
    """Places that are distances along a line, kept in the fighter's number that `value` names.

    `apart` is the gap between sides, or a rule's name.
    """

    value: str
    apart: int | str = 0
    unit: str = ""

    def usual(self, rules: Any, side: int) -> int:
        return side * int(getattr(rules, self.apart) if isinstance(self.apart, str) else self.apart)

    def checked(self, place: object) -> int:
        return whole_number(f"The place, in {self.unit}," if self.unit else "The place", place, -FURTHEST, FURTHEST)
