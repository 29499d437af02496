"""Describes which tactics played, since a simulated figure depends on the tactics as much as on the rules."""

from collections.abc import Collection, Iterable, Iterator

from workbench.analysis.display.results import listed
from workbench.core.deciders import GAME_MASTERS_SCRIPT, GAME_MASTERS_SEAT
from workbench.core.errors import folded
from workbench.core.lineup import Lineup
from workbench.core.rules import data_tactics

MOST_TACTICS = 8
MOST_NAMED = 4  # characters beside one tactic
Seat = tuple[str, str, bool]  # a character, their tactic, and whether it was learned


def played_by(lineups: Iterable[Lineup]) -> str:
    """Return a line such as "Played by a learner (Adept) and the script “steady” (Agent)." for these lineups."""
    return _line(
        "Played by", (seat for each in lineups for seat in (*_seats(each), *_deciders(each, [GAME_MASTERS_SEAT])))
    )


def chosen_by(lineup: Lineup, seats: Collection[int]) -> str:
    """Return a line like `played_by`'s for one attack, in which only the fighters at `seats` had a choice."""
    fighters = (each for at, each in enumerate(_seats(lineup)) if at in seats)
    return _line("Choices made by", [*fighters, *_deciders(lineup, seats)])


def _deciders(lineup: Lineup, seats: Collection[int]) -> Iterator[Seat]:
    learned = data_tactics(lineup.rules)
    for decider in lineup.deciders:
        name = decider.tactic.name
        if name in learned and not getattr(learned[name], "options", True):
            name = learned[name].script_for(GAME_MASTERS_SCRIPT)
        if decider.seat in seats:
            yield decider.name, name, name in learned


def _seats(lineup: Lineup) -> Iterator[Seat]:
    learned = data_tactics(lineup.rules)
    for stage in lineup.stages:
        for entrant, fighter in zip(stage.entrants, stage.fighters, strict=True):
            who, name = entrant.sheet.name, fighter.tactic.name
            if name in learned and not getattr(learned[name], "options", True):  # it found nothing, and kept the script
                name = learned[name].script_for(who)
            yield who, name, name in learned
    for sheet in lineup.book.game.summons:
        tactics = list(lineup.rules.tactics)
        name = next((each for each in tactics if folded(each) == folded(sheet.tactic)), tactics[0])
        yield f"any {sheet.name}", name, name in learned


def _line(lead: str, seats: Iterable[Seat]) -> str:
    users: dict[tuple[str, bool], dict[str, None]] = {}
    for character, tactic, is_learned in seats:
        users.setdefault((tactic, is_learned), {})[character] = None
    # Names tell nothing where every tactic has the same ones.
    is_shared = len({frozenset(each) for each in users.values()}) == 1

    def whose(tactic: str, is_learned: bool) -> str:
        return "" if is_shared else f" ({listed(users[tactic, is_learned], MOST_NAMED)})"

    parts = [
        ("a learner" if name == "learned" else f"the learner “{name}”") + whose(name, True)
        for name, is_learned in users
        if is_learned
    ]
    if scripts := [f"“{name}”{whose(name, False)}" for name, is_learned in users if not is_learned]:
        parts = [*parts[:MOST_TACTICS], f"the script{'s' if len(scripts) > 1 else ''} {listed(scripts, MOST_TACTICS)}"]
    return f"{lead} {listed(parts, MOST_TACTICS + 1)}." if parts else ""
