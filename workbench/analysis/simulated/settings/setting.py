"""Defines a matchup, and a setting, which reads and writes one thing in it."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any, NamedTuple

from workbench.core.adventure import Adventure
from workbench.core.lineup import Entrant
from workbench.core.rules import Rules


class Matchup(NamedTuple):
    rules: Rules
    sides: list[list[Entrant]]  # for an adventure, the party and then each scene's foes
    adventure: Adventure | None


class Order(IntEnum):
    """The order in which settings apply. `advance` may read a rule that varies, and may overwrite a line of a sheet."""

    WHOLE = 0
    HEADS = 1
    RULE = 2
    LEVEL = 3
    DETAIL = 4


class Setting(NamedTuple):
    """Reads and writes one varied thing in a matchup."""

    order: Order
    read: Callable[[Matchup], list[Any]]  # several values, if it names several fighters
    write: Callable[[Matchup, Any], Matchup]
    words: str = ""  # what players call it
    heads: str = ""  # the character who is counted, if it is a head count


def groups_of(matchup: Matchup) -> dict[str, list[int]]:
    """Map each name for a group, such as "party" or "scene 2", to the numbers of its sides."""
    numbers = list(range(len(matchup.sides)))
    foes = {"foes": numbers[1:]} if numbers[1:] else {}
    places = (
        {f"scene {at}": [at] for at in numbers[1:]} if matchup.adventure else {f"side {at + 1}": [at] for at in numbers}
    )
    return {"all": numbers, "party": [0], **foes, **places}
