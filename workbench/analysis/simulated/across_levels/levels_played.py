"""Plays a party's levels one after another, so that an interrupt keeps those that were finished."""

from collections.abc import Sequence

from workbench.analysis.display.progress import progress, reported_to
from workbench.analysis.simulated.tallies import Tally, checked_fights, play_each
from workbench.core.lineup import Lineup
from workbench.simulation.runner import Engine


def play_levels(lineups: Sequence[Lineup], fights: int, seed: int, engine: Engine, threads: int | None) -> list[Tally]:
    """Return a tally for each lineup, or after an interrupt for the first few. One alone is too few to keep."""
    tallies: list[Tally] = []
    with progress(checked_fights(fights) * len(lineups)) as advance, reported_to(advance):
        try:
            for lineup in lineups:
                tallies += play_each([lineup], fights, seed, engine, threads)
        except KeyboardInterrupt:
            if len(tallies) < 2:
                raise
    return tallies
