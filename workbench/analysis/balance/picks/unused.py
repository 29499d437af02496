"""Finds out whether a pick gave its holder an option that the script never took."""

from collections.abc import Sequence
from typing import Any

from workbench.analysis.balance.trials import Trial
from workbench.core.errors import folded
from workbench.core.fighter import Fighter
from workbench.core.figures.keys import OPTION, as_name
from workbench.simulation.figures.simulated_table import SimulatedTable
from workbench.simulation.plain import PlainFights

FIGHTS_WATCHED = 12
Offer = tuple[str, str]  # a topic, and an option


def offers(trial: Trial, seat: int) -> set[Offer]:
    """Replay a trial's first fights in plain Python, and return the options that one fighter could choose from."""
    found: set[Offer] = set()

    class OfferTable(SimulatedTable):
        def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
            if who.seat == seat and len(options) > 1:
                found.update((topic, as_name(each)) for each in options if not isinstance(each, Fighter))
            return super()._decide(who, topic, suggested, options, tied)

    fights = PlainFights(trial.tally.lineup, trial.tally.runner.seed)
    fights.table_class = OfferTable
    for number in range(min(FIGHTS_WATCHED, len(trial.scores))):
        fights.play(number, just_once=True)
    return found


def taken(trial: Trial, seat: int) -> set[Offer]:
    """Return the options that one fighter chose in any of a trial's fights."""
    row = trial.tally.runner.rows.seats[0][seat]
    return {cell[2:] for cell, sums in trial.tally.sums.cells.items() if cell[:2] == (row, OPTION) and sums[0]}


def passed_over(name: str, bare: Trial, full: Trial, usual: set[Offer], seat: int) -> set[Offer]:
    """Return the options that a pick brought, if the script chose none. `usual` are those offered without it."""
    new = offers(full, seat) - usual
    if own := {each for each in new if folded(name) in folded(each[1])}:
        return set() if own & taken(full, seat) else own
    # Once the fights differ, a rare option may have come up by luck, so it cannot be put down to the pick.
    return new - taken(full, seat) if changed_nothing(bare, full) else set()


def changed_nothing(bare: Trial, full: Trial) -> bool:
    return bare.scores.tobytes() == full.scores.tobytes() and bool((bare.tally.counts == full.tally.counts).all())
