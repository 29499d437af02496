"""A table that observes two things that games do not report: who had a turn, and who was knocked out."""

from collections.abc import Iterator

from workbench.core.fighter import F
from workbench.core.figures.keys import ROUNDS, TIMES_DOWN, TURNS
from workbench.core.table import Table


class ObservingTable(Table[F]):
    """It checks the fighters before each turn, at each `goes_on`, and at each end of a round. It is compiled."""

    # Compiled code has no super() for a table.
    _turns_unwatched = Table.turns
    _play_round_unwatched = Table._play_round

    def turns(self) -> Iterator[F]:
        for fighter in self._turns_unwatched():
            self._look()
            if not self._is_resting():
                self._notice(fighter, TURNS, fighter._last_turn != self.round)
                fighter._last_turn = self.round
            yield fighter

    def goes_on(self) -> bool:
        self._pause()
        is_over = self.is_over()
        self._look()
        return not is_over

    def _play_round(self) -> None:
        for fighter in self.fighters:
            fighter._was_up = not self._book.is_out(self._rules, fighter)
            if fighter._was_up and not (fighter.left or self._is_resting()):
                self._notice(fighter, ROUNDS)
        self._play_round_unwatched()
        self._look()

    def _look(self) -> None:
        if self._may_have_changed():
            rules, is_out = self._rules, self._book.is_out
            for fighter in self.fighters:
                if (not is_out(rules, fighter)) != fighter._was_up:
                    if fighter._was_up:
                        self._notice(fighter, TIMES_DOWN)
                    fighter._was_up = not fighter._was_up

    def _may_have_changed(self) -> bool:
        """Says whether anyone's `is_out` may have changed since the last call. Compiled code often knows not."""
        return True

    def _notice(self, fighter: F, what: str, counts: bool = True) -> None:
        raise NotImplementedError
