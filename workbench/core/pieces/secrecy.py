"""Decides who may see a secret. A game names its secrets in `Game(secrets=...)`, and a round may reveal them.

The learner and the screens both ask these functions, and the compiler translates those that a learner calls.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from workbench.core.deciders import FIRST_SIDES_SEAT, GAME_MASTERS_SEAT

AUDIENCES = HOLDER, SIDE, GAME_MASTER_ONLY = "holder", "side", "game master"
EVERYONE = ""


class Reveal(NamedTuple):
    """Says that one holder's secret value is open to all. The scene's values are held by the game master."""

    seat: int
    name: str
    is_for_good: bool


def audience_of(secrets: Sequence[tuple[str, str]], name: str) -> str:
    """Gives the audience of a value, a topic or an event."""
    for secret, audience in secrets:
        if secret == name:
            return audience
    return EVERYONE


def audience_of_value(secrets: Sequence[tuple[str, str]], reveals: list[Reveal], seat: int, name: str) -> str:
    """Gives the present audience of a value of the holder in this seat."""
    for each in reveals:
        if each.seat == seat and each.name == name:
            return EVERYONE
    return audience_of(secrets, name)


def is_in_audience(viewer: Any, audience: str, seat: int, side: int) -> bool:
    """Says whether a fighter or a decider may see a secret whose holder has this seat and side."""
    if audience == EVERYONE:
        return True
    if audience == GAME_MASTER_ONLY:
        return bool(viewer.seat == GAME_MASTERS_SEAT)
    if audience == SIDE or seat <= FIRST_SIDES_SEAT:  # what a side holds as a group, each member holds
        return bool(viewer.side == side)
    return bool(viewer.seat == seat)


def check_secret(secrets: Sequence[tuple[str, str]], name: str) -> None:
    if audience_of(secrets, name) == EVERYONE:
        raise ValueError(f"{name!r} cannot be revealed or concealed, because it is not among the game's secrets")


def open_value(reveals: list[Reveal], fighters: list[Any], name: str, who: Any, is_for_good: bool) -> None:
    """Reveals one holder's value, or everyone's and the scene's if `who` is None."""
    seats = [each.seat for each in fighters]
    seats.append(GAME_MASTERS_SEAT)
    for seat in seats:
        if (who is None or who.seat == seat) and Reveal(seat, name, is_for_good) not in reveals:
            reveals.append(Reveal(seat, name, is_for_good))


def close_value(reveals: list[Reveal], name: str, who: Any) -> None:
    """Conceals one holder's value, or everyone's if `who` is None."""
    for at in range(len(reveals) - 1, -1, -1):
        if reveals[at].name == name and (who is None or who.seat == reveals[at].seat):
            reveals.pop(at)


def end_reveals(reveals: list[Reveal], who: Any) -> None:
    """Conceals whatever was not revealed for good: of one holder, or of everyone if `who` is None."""
    for at in range(len(reveals) - 1, -1, -1):
        if not reveals[at].is_for_good and (who is None or who.seat == reveals[at].seat):
            reveals.pop(at)
