"""Parses and judges targets. A target is a range for a measure to lie in, or a number for it to come near."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from workbench.analysis.display.claim import Verdict
from workbench.analysis.estimates import Estimate
from workbench.core.errors import BadInput, quoted
from workbench.core.figures.measures import Measure, named_measures

MOST_TARGETS = 8


@dataclass(frozen=True)
class Target:
    name: str  # of the measure
    low: float
    high: float
    is_aim: bool  # a bare number

    @property
    def bounds(self) -> list[float]:
        return [each for each in dict.fromkeys((self.low, self.high)) if math.isfinite(each)]

    def room(self, value: float) -> float:
        """Return how far a value is inside the range, negative if outside. It is relative for targets above 1."""
        inside = min(value - self.low, self.high - value) / max(1, *map(abs, self.bounds))
        return -math.inf if math.isnan(value) else inside

    def gap(self, value: float) -> float:
        return max(0, -self.room(value))

    def least_gap(self, found: Estimate) -> float:
        return 0 if found.low <= self.high and self.low <= found.high else min(map(self.gap, (found.low, found.high)))

    def most_gap(self, found: Estimate) -> float:
        return max(map(self.gap, (found.low, found.high)))

    def words(self, unit: str) -> str:
        ends = [f"{round(100 * each, 6):g}%" if unit == "share" else f"{each:g}" for each in self.bounds]
        lead = "at least " if self.high == math.inf else "at most " if self.low == -math.inf else ""
        return lead + " to ".join(ends)


def verdict(judged: Sequence[tuple[Target, Estimate]]) -> Verdict:
    """Judge ranges as a claim does: they hold, or one is broken, only if whole intervals say so."""
    if any(target.least_gap(found) for target, found in judged):
        return "broken"
    return "too close to call" if any(target.most_gap(found) for target, found in judged) else "held"


def read_targets(target: Any) -> tuple[list[Target], dict[str, Measure]]:
    wanted = target if isinstance(target, Mapping) else {"wins": target}
    if not 1 <= len(wanted) <= MOST_TARGETS:
        raise BadInput(f"tune takes 1 to {MOST_TARGETS} targets, and has {len(wanted)}.")
    measures = named_measures(list(wanted))
    return [_target(name, value) for name, value in zip(measures, wanted.values(), strict=True)], measures


def _target(name: str, value: Any) -> Target:
    if _is_number(value):
        return Target(name, float(value), float(value), True)
    ends = [each for each in value if each is not None] if isinstance(value, list | tuple) and len(value) == 2 else []
    if not ends or not all(map(_is_number, ends)):
        raise BadInput(
            f"The target for {name} is {quoted(value)}, but must be a number to come near, or a range such as"
            " (0.6, 0.8), (0.6, None) or (None, 0.8)."
        )
    low, high = (end if each is None else float(each) for each, end in zip(value, (-math.inf, math.inf), strict=True))
    if low > high:
        raise BadInput(f"The target for {name} runs from {low:g} down to {high:g}, so nothing could meet it.")
    return Target(name, low, high, False)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
