"""Tests whether a member who deals little damage helps in other ways, by putting a typical member in their place."""

from collections.abc import Sequence
from typing import NamedTuple

from workbench.analysis import estimates
from workbench.analysis.estimates import Estimate

CLOSE = 0.45  # the furthest from an even chance at which a better member would still show in the wins
SMALL_GAIN = 0.05  # in the party's share of wins


class StandIn(NamedTuple):
    """The party's wins at one level as it is, and with a copy of the member called `name` in someone's place."""

    name: str
    level: int
    own: Estimate
    replaced: Estimate


def no_better(stand_ins: Sequence[StandIn]) -> StandIn | None:
    """Return the closest fight if it shows that a stand-in is no help, and no other level shows that one is."""
    gains = (estimates.difference(each.replaced, each.own, len(stand_ins)) for each in stand_ins)
    if any(gain >= SMALL_GAIN and gain.low > 0 for gain in gains):
        return None
    close = [each for each in stand_ins if abs((each.own + each.replaced) / 2 - 0.5) <= CLOSE]
    closest = min(close, key=lambda each: abs(each.own - 0.5), default=None)
    return closest if closest and closest.replaced - closest.own < SMALL_GAIN else None
