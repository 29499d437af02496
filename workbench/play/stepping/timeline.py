"""Holds a fight's entries and the story that follows from them. A change replays only the rounds it affects."""

import copy
from collections.abc import Sequence

from workbench.core.code.isolation.guards import DEPENDS, refuse_what_cannot_be_copied
from workbench.core.code.plain_state import fight_state
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import RuleError
from workbench.core.lineup import Lineup
from workbench.core.moment import Moment
from workbench.logs.columns import Record
from workbench.play.stepping.entries import Entry
from workbench.play.stepping.overrides import OverrideState
from workbench.play.stepping.stepped_table import Autopilot, RoundSnapshot, SteppedTable, skip_what_is_known


class Timeline:
    def __init__(self, lineup: Lineup, key: int, table_class: type[SteppedTable] = SteppedTable) -> None:
        self._book, self._key, self._table_class = lineup.book, key, table_class
        self._trials = lineup.trials
        seats = range(len(lineup.fighters))
        self._starts = [
            RoundSnapshot(
                OverrideState(lineup.rules, tuple(lineup.entrants)),
                Moment(lineup.fighters, lineup.scene),
                seats,
                has_carried_scene=bool(lineup.scene_values),
            )
        ]
        self.entries: list[Entry] = []
        self.story: list[Record] = []
        self.adopt(self.try_out())

    def try_out(
        self, keep: int | None = None, more: Sequence[Entry] = (), autopilot: Autopilot | None = None
    ) -> SteppedTable:
        """Play the first `keep` entries, then `more`, then the autopilot's, changing nothing here."""
        keep = len(self.entries) if keep is None else keep
        start = next(start for start in reversed(self._starts) if start.entries <= keep)
        return self._vetted(self._played(start, [*self.entries[:keep], *more], autopilot))

    def look_ahead(self, autopilot: Autopilot) -> None:
        """Play on from the present with an autopilot that does not read the story. It is quicker than `try_out`."""
        self._vetted(self._played(self._starts[-1], list(self.entries), autopilot, self.table))

    def _vetted(self, table: SteppedTable) -> SteppedTable:
        start = table.starts[0]
        self._book.snapshot.check()
        self._trials.after_step(lambda: self._again(table, start), lambda: self._again(table, self._starts[0]))
        return table

    def branch(self, keep: int | None = None, more: Sequence[Entry] = ()) -> "Timeline":
        """Return a separate timeline of the first `keep` entries and then `more`. This one is unchanged."""
        branch = copy.copy(self)
        branch._starts, branch.story = list(self._starts), list(self.story)
        branch.adopt(self.try_out(keep, more))
        return branch

    def playable(self, more: Sequence[Entry]) -> list[Entry]:
        """Return as many of `more`, from the first, as today's code accepts as the next entries."""
        try:
            return list(more[: self.try_out(more=more).step - len(self.entries)]) if more else []
        except RuleError:
            return []

    def _played(
        self,
        start: RoundSnapshot,
        entries: list[Entry],
        autopilot: Autopilot | None = None,
        present: SteppedTable | None = None,
    ) -> SteppedTable:
        table = self._table_class(self._book, self._key, start, entries, autopilot)
        if present:
            skip_what_is_known(table, present)
        with designers_code(lambda: table.round):
            try:
                table.play()
            except TypeError:
                for fighter in table.fighters:
                    refuse_what_cannot_be_copied(fighter)
                raise
        return table

    def _again(self, table: SteppedTable, start: RoundSnapshot) -> object:
        again = self._played(start, list(table.entries))
        return again.step, again.mismatch, str(again.question), fight_state(again)

    def checked(self, table: SteppedTable) -> SteppedTable:
        if table.mismatch:
            why = f"{self._trials.parting(lambda: self._again(table, table.starts[0]))} {DEPENDS}".lstrip()
            raise RuleError(f"At step {table.step + 1} the same answers led somewhere new: {table.mismatch}. {why}")
        return table

    def adopt(self, table: SteppedTable) -> None:
        """Make a table from `try_out` the present state of the fight. This is idempotent."""
        first = self.checked(table).starts[0]
        self._starts[first.round :] = table.starts
        self.story[first.lines :] = table.lines
        self.entries, self.table = table.entries, table
