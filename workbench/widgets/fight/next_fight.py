"""Works out which sides the setup screen suggests after a fight."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from workbench.core.lineup import Entrant
from workbench.core.sheet import Character
from workbench.play import Fight, Seat


class NextFight(NamedTuple):
    sides: Sequence[Sequence[Character | Entrant]]
    fallen: Mapping[str, str] = {}  # each one's status, by name; the player may bring these along or leave them
    remark: str = ""
    has_survivors: bool = False


def rematch(fight: Fight) -> NextFight:
    """Suggest the same sides, as they were when the fight began."""
    return NextFight([[each for each in side if not each.left] for side in fight.view.sides])


def with_survivors(fight: Fight) -> NextFight:
    """Suggest each side that has anyone left, with their wounds. The players' side, if beaten, starts afresh."""
    up = fight.survivors(fallen=False)
    standing, names = {each.side for each in up}, {each.name for each in up}
    beaten = _players_sides(fight) if have_players_lost(fight) else set()
    order = sorted(standing | beaten)
    sides = [
        fight.survivors(side, fallen=True)
        if side in standing
        else [replace(each, condition={}, place=None, left=False) for each in fight.view.sides[side]]
        for side in order
    ]
    public = {card.name: card.status for card in fight.view.seen_by().cards}  # the setup screen is for everyone
    fallen = {
        seat.fighter.name: public[seat.fighter.name]
        for seat in fight.view.seats
        if seat.fighter.side in standing and seat.fighter.name not in names and not seat.is_summoned
    }
    remarks = [f"Side {order.index(side) + 1} was beaten, so it starts again unhurt." for side in sorted(beaten)]
    return NextFight(sides, fallen, " ".join(remarks), has_survivors=True)


def have_players_lost(fight: Fight) -> bool:
    """Return whether the players have nobody left who is standing or has fled."""
    left = {seat.fighter.side for seat in fight.view.seats if _has_survived(seat)}
    return not left & _players_sides(fight)


def _has_survived(seat: Seat) -> bool:
    return not seat.is_summoned and (not seat.is_down or bool(seat.fighter.how_left))


def _players_sides(fight: Fight) -> set[int]:
    """Return the sides that people run. If they run every side or none, the first is taken for the players'."""
    view = fight.view
    run_by_people = {
        at for at, side in enumerate(view.sides) if any(view.control(each.name).by == "person" for each in side)
    }
    return run_by_people if 0 < len(run_by_people) < len(view.sides) else {0}
