"""Numbered fights of one lineup in plain Python, which is the authority."""

from typing import Any

from workbench.core.code.watchdog import designers_code
from workbench.core.dice.stream import fight_key
from workbench.core.lineup import Lineup
from workbench.core.moment import Moment
from workbench.core.table import Table


class PlainFights:
    def __init__(self, lineup: Lineup, seed: int) -> None:
        self.lineup, self.seed = lineup, seed
        self._start = Moment(lineup.fighters, lineup.scene)

    def table(self, number: int) -> Table[Any]:
        return Table(self.lineup.book, self.lineup.rules, *self._start.restore(), fight_key(self.seed, number))

    def play(self, number: int) -> Table[Any]:
        table = self.table(number)
        with designers_code(lambda: table.round):
            while table._has_next_round():
                table._play_round()
        self.lineup.trials.after_fight(lambda: self.table(number))
        return table


def outcome_of(table: Table[Any]) -> int:
    with designers_code():
        return table._outcome()


def trace(table: Table[Any]) -> str:
    """Enough of how a fight ended to tell whether another process played it alike."""
    values = [[each for each in vars(fighter).values() if type(each) in (int, bool)] for fighter in table.fighters]
    return repr((outcome_of(table), table.round, table._draws, values))
