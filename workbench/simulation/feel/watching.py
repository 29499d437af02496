"""The base for playing a simulation's fights in plain Python while something watches each round."""

from typing import Any, cast

from workbench.core.code.watchdog import designers_code
from workbench.core.lineup import Lineup
from workbench.core.moment import Moment
from workbench.simulation.figures.simulated_table import SimulatedTable
from workbench.simulation.plain import PlainFights


class WatchedTable(SimulatedTable):
    """Subclasses keep their notes in `_notes`, which all the parts of an adventure share."""

    _notes: Any
    _ours: set[str]

    def _games_own(self) -> dict[str, Any]:
        """Gives what lasts on the table from round to round, besides the fighters and the scene."""
        names = (vars(self).keys() - self._ours) | ({"order", "round", "ordered_in", "_deciders"})
        return {name: value for name, value in vars(self).items() if name in names or name == "game_master"}


class WatchedFights(PlainFights):
    def __init__(self, lineup: Lineup, seed: int, table_class: type[WatchedTable]) -> None:
        super().__init__(lineup, seed)
        self._watched_class = table_class
        self.table_class = self._watched_table  # type: ignore[assignment]
        self._notes: Any = None

    def watch(self, number: int, notes: Any) -> SimulatedTable:
        """Plays a fight whose tables fill in these notes, and gives the table at which it ended."""
        self._notes = notes
        table = self.play(number, just_once=True)
        self._notes = None
        self.lineup.trials.after_fight(lambda: self._unwatched._rounds(number))
        return table

    @property
    def _unwatched(self) -> PlainFights:
        return PlainFights(self.lineup, self.seed)

    def twin(self, table: WatchedTable, notes: Any) -> WatchedTable:
        """Copies a table between rounds. The copy has the same dice to come, and notes of its own."""
        own: dict[str, Any] = {}
        with designers_code():
            twin: Any = self._table(0, table._part)
            twin.fighters, scene = Moment(table.fighters, table._scene, table._games_own()).restore(own)
        vars(twin).update(own, _key=table._key, _draws=table._draws, _notes=notes)
        twin._set_scene(scene)
        twin._reveals.extend(table._reveals)
        return cast(WatchedTable, twin)

    def _watched_table(self, *given: Any, **named: Any) -> WatchedTable:
        table = self._watched_class(*given, **named)
        table._notes = self._notes
        table._ours = {*vars(table), "_ours", "scene"}
        return table
