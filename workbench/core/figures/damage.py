"""Decides whose figures a damage event adds to. Plain Python, the compiler and the analysis of logs all ask here."""

from collections.abc import Callable
from typing import Any, TypeVar

from workbench.core.figures.keys import DEALT, TAKEN, UNATTRIBUTED, Key, as_amount, as_name

DAMAGE_EVENT = "damage"
AMOUNT, TARGET, UNIT = "taken", "target", "unit"  # the names of the event's values
Who = TypeVar("Who")  # however the caller identifies a fighter


def attribute_damage(teller: Who, victim: Who | None, has_target: bool) -> list[tuple[Who, int]]:
    """Lists the fighters whose figures the amount adds to, each with the sort of figure.

    `victim` is the target, if that is a fighter. With no target at all, the teller may have dealt it or taken it.
    """
    if victim is not None:
        return [(teller, DEALT), (victim, TAKEN)]
    return [(teller, DEALT if has_target else UNATTRIBUTED)]


def damage_figures(
    teller: Who, value_of: Callable[[str], Any], find_fighter: Callable[[Any], Who | None]
) -> list[tuple[Who, Key, Any]]:
    """Lists what one damage event adds, as (fighter, key, amount). `value_of` looks up the event's values by name."""
    if (amount := as_amount(value_of(AMOUNT))) is None:
        return []
    target, unit = value_of(TARGET), as_name(value_of(UNIT))
    shares = attribute_damage(teller, find_fighter(target), bool(as_name(target)))
    return [(who, (sort, "", unit), amount) for who, sort in shares]
