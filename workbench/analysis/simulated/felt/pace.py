"""Says how many seconds a table takes over a roll and over a choice."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from workbench.core.errors import BadInput, match, quoted

ASSUMED = {"roll": 10.0, "choice": 15.0}
MOST_SECONDS = 3_600


@dataclass(frozen=True)
class Pace:
    """`roll` and `choice` are seconds, and `basis` is a sentence that says where they come from."""

    roll: float
    choice: float
    basis: str

    def seconds(self, rolls: Any, choices: Any) -> Any:
        return self.roll * rolls + self.choice * choices


def pace_of(game: str, seconds: Mapping[str, float] | None = None, logs: Any = None) -> Pace:
    given = ASSUMED | _checked(seconds)
    return Pace(**given, basis=f"Times assume {given['roll']:g} seconds a roll and {given['choice']:g} a choice.")


def _checked(seconds: Any) -> dict[str, float]:
    if not isinstance(seconds, Mapping | None):
        raise BadInput(f"seconds is {quoted(seconds)}, but must be like {{'roll': 10, 'choice': 15}}.")
    for name, value in (seconds or {}).items():
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= MOST_SECONDS:
            raise BadInput(f"The seconds for {quoted(name)} are {quoted(value)}, but must be 0 to {MOST_SECONDS:,}.")
    return {match("kind of answer", name, ASSUMED): float(value) for name, value in (seconds or {}).items()}
