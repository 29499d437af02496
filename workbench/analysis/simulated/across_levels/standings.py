"""Measures each member of a party in one simulation, and judges whether they are behind or ahead of the rest."""

import math
from collections.abc import Sequence
from statistics import median, median_high
from typing import Literal, NamedTuple

from workbench.analysis.estimates import Estimate, among
from workbench.analysis.simulated.tallies import Tally
from workbench.core.figures.keys import DEALT, DOWN, OWN, TURNS

Gauge = Literal["damage", "down"]
BEHIND, EVEN, AHEAD = -1, 0, 1
# Enough fights make any gap certain, so a gap must also be large enough to matter at a table.
DAMAGE_GAP = 4 / 3  # as a ratio
DOWN_GAP = 0.15  # as a share of fights
ENOUGH = 0.5  # of those gaps, to be left when a member changes places, for the gap to count as their own


class Standing(NamedTuple):
    """One member's figure beside the party's typical one. Gaps are in multiples of the gap that matters."""

    own: Estimate
    typical: float
    gap: float  # below 0 is behind
    least: float  # the ends of the gap's interval
    most: float

    @property
    def verdict(self) -> int:
        """Say whether the member is surely BEHIND or AHEAD by a gap that matters, or else give EVEN."""
        return BEHIND if self.most < -1 else AHEAD if self.least > 1 else EVEN

    def supports(self, verdict: int) -> bool:
        """Say whether a verdict from other fights holds here: the gap surely goes that way, and is still large."""
        return self.gap * verdict >= 1 and min(self.least * verdict, self.most * verdict) > 0


def damage_unit(tallies: Sequence[Tally]) -> str | None:
    """Return the unit in which damage is dealt, or None if there is no damage or there are several units."""
    units = {unit for tally in tallies for unit in tally.reckoning.columns.units}
    return units.pop() if len(units) == 1 else None


def standings(tally: Tally, gauge: Gauge, unit: str | None, tests: int) -> list[Standing]:
    """Judge each member of the first side, in their order. The intervals hold together with `tests` others."""
    found = [_figure(tally, seat, gauge, unit or "", tests) for seat in range(len(tally.lineup.sides[0]))]
    # The median includes the member, so that one laggard does not make all the others look ahead.
    return [_standing(own, found if found[2:] else [found[1 - at]], gauge) for at, own in enumerate(found)]


def _figure(tally: Tally, seat: int, gauge: Gauge, unit: str, tests: int) -> Estimate:
    totals = tally.reckoning.fighters[tally.runner.rows.seats[0][seat]]
    if gauge == "down":
        return among(totals.figure((OWN, "", DOWN)), tests)
    # Damage is by the turn, so that it does not count who acts first or who is attacked.
    per = tally.reckoning.columns.find(TURNS) or (OWN, "", TURNS)
    dealt, turns = (among(totals.figure(key), tests) for key in ((DEALT, "", unit), per))
    if not turns:
        return Estimate(0, 0, math.inf, 0, "number")
    high = dealt.high / turns.low if turns.low > 0 else math.inf
    return Estimate(dealt / turns, dealt.low / turns.high, high, dealt.n, "number", 0)


def _standing(own: Estimate, party: Sequence[Estimate], gauge: Gauge) -> Standing:
    # In a party of four, the mean of the middle two would let a healer's low damage hide a real laggard.
    middle = median_high if gauge == "damage" else median
    typical, low, high = middle(party), middle(each.low for each in party), middle(each.high for each in party)
    ends = [_gap(own.low, high, gauge), _gap(own.high, low, gauge)]
    least, most = (-math.inf, math.inf) if any(map(math.isnan, ends)) else sorted(ends)  # one fight has no interval
    return Standing(own, float(typical), _gap(own, typical, gauge), least, most)


def _gap(own: float, typical: float, gauge: Gauge) -> float:
    if gauge == "down":
        return (typical - own) / DOWN_GAP
    if own == typical:
        return 0
    if min(own, typical) <= 0:
        return math.copysign(math.inf, own - typical)
    return (math.log(own) - math.log(typical)) / math.log(DAMAGE_GAP)
