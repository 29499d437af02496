"""The damage track: how hurt someone is, and what that costs them."""

import math

from workbench.games.matrix.fighter import Fighter
from workbench.games.matrix.rules import Rules

CATEGORIES = ("Unhurt", "Scratch", "Hurt", "Very Hurt", "Incapacitated", "Near Death")
SCRATCH = 1
WORST_PENALTY = 2
DEAD_AT = 6


def category(rules: Rules, fighter: Fighter) -> int:
    """A Wound fills a whole category; Stun reaches one as soon as it starts to fill it."""
    from_stun = math.ceil(fighter.stun / rules.stun_per_wound)
    if rules.track == "separate":
        return max(fighter.wounds, from_stun)
    return fighter.wounds + from_stun


def penalty(rules: Rules, fighter: Fighter) -> int:
    if rules.penalties == "none":
        return 0
    reached = fighter.wounds if rules.penalties == "wounds_only" else category(rules, fighter)
    return min(max(0, reached - SCRATCH), WORST_PENALTY)


def is_out(rules: Rules, fighter: Fighter) -> bool:
    return category(rules, fighter) >= rules.out_at


def is_dead(rules: Rules, fighter: Fighter) -> bool:
    return fighter.wounds >= DEAD_AT


def comes_along(rules: Rules, fighter: Fighter) -> bool:
    return not is_dead(rules, fighter)


def state(rules: Rules, fighter: Fighter) -> str:
    if is_dead(rules, fighter):
        return "Dead"
    return CATEGORIES[min(int(category(rules, fighter)), len(CATEGORIES) - 1)]
