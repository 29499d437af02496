"""Plays numbered fights of one lineup in plain Python, whose results define what compiled code must give."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from workbench.core.adventure import lasting
from workbench.core.code.watchdog import designers_code
from workbench.core.lineup import Lineup
from workbench.core.table import scene_of
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.figures.measures import per_fight_figures
from workbench.simulation.figures.rows import Rows
from workbench.simulation.figures.simulated_table import SimulatedTable, figures_of, result_of
from workbench.simulation.figures.sums import Sums, summed
from workbench.simulation.scene_probe import carried_value_used
from workbench.simulation.start import Start


class Batch(NamedTuple):
    """The results of consecutive fights. `measured` has a row for each, and a column for each per-fight figure."""

    first: int
    outcomes: Any
    rounds: Any
    measured: Any = None
    sums: Sums | None = None

    def between(self, first: int, end: int) -> "Batch":
        """Gives the fights with these numbers. It has no `sums`, since those cannot be split."""
        some = slice(first - self.first, end - self.first)
        return Batch(
            first, self.outcomes[some], self.rounds[some], None if self.measured is None else self.measured[some]
        )


def as_one(batches: Sequence[Batch]) -> Batch:
    firsts, outcomes, rounds, measured, sums = zip(*batches, strict=True)
    rows = [each for each in measured if each is not None]
    joined = np.concatenate(rows) if rows else None
    return Batch(firsts[0], np.concatenate(outcomes), np.concatenate(rounds), joined, summed(sums))


class PlainFights:
    table_class = SimulatedTable

    def __init__(self, lineup: Lineup, seed: int) -> None:
        self.lineup, self.seed = lineup, seed
        self.rows = Rows(lineup)
        self.watched = per_fight_figures(lineup, self.rows)
        self._starts = [Start(stage.fighters, stage.scene, lineup.book.snapshot.guard) for stage in lineup.stages]
        with designers_code():
            self._gains = [lineup.level_gains(part) for part in range(len(lineup.stages))]

    def table(self, number: int) -> SimulatedTable:
        """Makes the starting table for the compiler to pack, with an adventure's later tables chained to it.

        Raises NotCompilable if their scenes cannot be made before the party arrives.
        """
        for name in filter(None, (each.not_compilable() for gains in self._gains for each in gains)):
            raise NotCompilable(f"a level changes {name}, which is not a whole number, flag, Counters, Boxes or Clock")
        tables = [self._table(number, part) for part in range(len(self._starts))]
        for part, (table, later) in enumerate(pairwise(tables), 1):
            if name := carried_value_used(self.lineup, self._starts[part].restore()[0], part):
                raise NotCompilable(f"`scene` uses {name} of the party, which an adventure may have changed")
            # A lasting value that no rule uses is not carried by compiled code, so it is carried here.
            later._set_scene(self.lineup.scene_for(later.fighters, carried := lasting(scene_of(table)), part))
            if (scene_of(table) is None) != (scene_of(later) is None):
                raise NotCompilable("only some parts have a scene. Give the game a `scene` too, even an empty one")
            if lasting(scene_of(later)).keys() != carried.keys():
                raise NotCompilable("`scene` makes scenes that have different lasting values")
            table._next = [later]
        return tables[0]

    def play(self, number: int, just_once: bool = False) -> SimulatedTable:
        """Plays a fight, and gives the table at which it ended. Unless `just_once`, it may be replayed as a check."""
        played = 0
        with designers_code(lambda: played):
            for played, table in enumerate(self._rounds(number)):  # noqa: B007 (the watchdog reads the count)
                pass
        if not just_once:
            self.lineup.trials.after_fight(lambda: self._rounds(number))
        return table

    def batch(self, first: int, tables: Iterator[SimulatedTable] | Sequence[SimulatedTable]) -> Batch:
        outcomes, rounds, measured, sums = [], [], [], Sums()
        for table in tables:
            winner, length = result_of(table)
            outcomes.append(winner)
            rounds.append(length)
            measured.append([each.in_fight(figures_of(table)) for each in self.watched])
            sums.hear(figures_of(table))
        return Batch(first, np.array(outcomes, int), np.array(rounds, int), np.array(measured, float), sums)

    def _table(self, number: int, part: int) -> SimulatedTable:
        lineup = self.lineup
        given = lineup.book, lineup.rules, *self._starts[part].restore()
        rest, gains = lineup.stages[part].rest, self._gains[part]
        table = self.table_class(*given, rows=self.rows, part=part, rest=rest, gains=gains)
        table._step_begin(self.seed, number)
        return table

    def _rounds(self, number: int) -> Iterator[SimulatedTable]:
        """Yields the table after each round, and once more at the end."""
        return self._table(number, 0)._play_parts(partial(self._table, number), self.lineup.scene_for)


def trace(table: SimulatedTable) -> str:
    """Summarises how a fight ended, to check that another process plays it in the same way."""
    values = [[each for each in vars(fighter).values() if type(each) in (int, bool)] for fighter in table.fighters]
    return repr(
        (result_of(table), table.round, table._draws, values, sorted(map(float, figures_of(table).values()), key=repr))
    )
