"""The logic for counting figures that plain Python and compiled code share."""

from typing import Any

from workbench.core.adventure import PARTS_APART, stays_behind
from workbench.core.building.level_up import raised_number
from workbench.core.dice.stream import draw_at, fight_key
from workbench.core.figures.keys import DOWN, LEFT, OUT, OWN, PRESENT, ROUNDS, TIMES_DOWN, TOLD, TOLD_OF, WON
from workbench.core.figures.observing_table import ObservingTable
from workbench.core.table import DRAW, Table
from workbench.simulation.figures.rows import SCENES_ROW, WHOLE_FIGHT

# A fork is a fight that plays like another up to the start of some round, and has fresh dice from there.
# Its number says which fight, part and round, so that any engine or process can play it. See `first_fork`.
FORKED = 1 << 60
FORKS, ROUNDS_APART, PARTS = 1 << 20, 1 << 10, 1 << 7


def first_fork(fight: int, part: int, rounds_played: int) -> int:
    """Gives the first of the `FORKS` consecutive numbers that play on from this point of a fight."""
    return FORKED + ((fight * PARTS + part) * ROUNDS_APART + rounds_played) * FORKS


class CountingTable(ObservingTable[Any]):
    """These methods are compiled. The abstract ones at the end are implemented once for each engine."""

    _side_names: tuple[str, ...]  # for each side, the label that starts a newcomer's row
    _is_measured: int
    _fork_round: int  # how many rounds are played before `_fork_key` takes over, or -1 for never
    _fork_key: int
    # For one part of an adventure.
    _part: int
    _parts_left: int
    _part_row: int
    _rows_after: tuple[int, ...]  # for each of the party, as they come out of it
    _rounds_before: int
    _gains: tuple[int, ...]  # after a level up, each `LevelGain.as_numbers` in turn; only compiled code uses it
    _next: list[Any]  # the next part's table, if any; only compiled code uses it

    _play_scenes_round = Table._play_round

    # What a measure may ask

    def told(self, event: str, number: str = "", who: Any = None, target: Any = None) -> Any:
        """Gives how often an event was told in this fight, or the sum of one of its numbers, for one fighter or all."""
        if not (self._is_measured and self._book.hears_numbers):
            raise ValueError("table.told is for measures, which are read when a fight has ended")
        if who is not None and target is not None:
            raise ValueError("table.told takes who or target, and not both")
        if target is not None:
            return self._counted(target._figures_row, TOLD_OF, event, number)
        return self._counted(WHOLE_FIGHT if who is None else who._figures_row, TOLD, event, number)

    def times_down(self, fighter: Any) -> int:
        if not self._is_measured:
            raise ValueError("table.times_down is for measures, which are read when a fight has ended")
        return int(self._counted(fighter._figures_row, OWN, "", TIMES_DOWN))

    # The steps of a fight, as the compiled kernel calls them

    def _step_begin(self, seed: int, number: int) -> None:
        self._key = fight_key(seed, number + self._part * PARTS_APART)
        if number >= FORKED:
            point = (number - FORKED) // FORKS
            part, fight = point // ROUNDS_APART % PARTS, point // ROUNDS_APART // PARTS
            self._key = self._fork_key = draw_at(fight_key(seed, number), self._part + 1)
            if self._part <= part:
                self._key = fight_key(seed, fight + self._part * PARTS_APART)
            if self._part == part:
                self._fork_round = point % ROUNDS_APART

    def _step_next_round(self) -> int:
        """Plays a round and gives 1, or gives 0 if the fight is over."""
        if not self._has_next_round():
            return 0
        if self.round == self._fork_round:
            self._key = self._fork_key
        self._play_round()
        return 1

    def _step_outcome(self) -> tuple[int, int, bool]:
        """Gives the winner, the number of rounds so far, and whether another part follows."""
        winner = self._outcome()
        if self._is_challenge and winner == DRAW and len(self._side_names) > 2:
            winner = 1  # In an adventure that has foes, losing a challenge counts as being beaten, and not as a draw.
        return winner, self._length(), self._close(winner)

    def _step_hand_on(self) -> Any:
        """Carries the party into the next part of an adventure, and gives that part's table."""
        if self._book.has_parts:
            self._hand_on(self._next[0])
            self._carry_scene(self._next[0])
            return self._next[0]
        return self

    def _step_measure(self) -> None:
        self._read_measures()

    # An adventure

    def _play_round_unwatched(self) -> None:
        if self._book.has_parts and self._rest:
            self.round += 1
            self._take_rest()
        else:
            self._play_scenes_round()

    def _length(self) -> int:
        return self._rounds_before + (0 if self._is_resting() else self.round)

    def _hand_on(self, to: "CountingTable") -> None:
        to._rounds_before = self._length()
        for seat in range(len(self._rows_after)):
            if stays_behind(self, self.fighters[seat]):
                to.fighters[seat].left = True
            to._carry(self.fighters[seat], to.fighters[seat])

    def _gain_in(self, fighter: Any, at: int, count: int) -> int:
        """Gives what a level has added to one of a fighter's `count` lasting values, on their way to this table."""
        seat: int = fighter.seat
        return self._gains[seat * count + at] if len(self._gains) > 0 else 0

    def _raised(self, fighter: Any, value: int, gain: int, low: int) -> int:
        return raised_number(value, gain, low, bool(self._book.is_out(self._rules, fighter)))

    def _refuse_gain(self) -> None:
        raise ValueError("only plain Python can raise this value")

    # The end of a fight

    def _close(self, winner: int) -> bool:
        """Records the figures of a fight or part that has ended, and says whether another part follows."""
        goes_on = False
        if self._book.has_parts:
            goes_on = winner == 0 and self._parts_left > 0
            self._count(self._part_row, OWN, "", PRESENT, 1)
            self._count(self._part_row, OWN, "", WON, winner == 0)
            self._count(self._part_row, OWN, "", ROUNDS, self._length() - self._rounds_before)
            for seat in range(len(self._rows_after) if winner == 0 else 0):
                self._count_end(self._rows_after[seat], self.fighters[seat])
        for fighter in self.fighters:
            self._hand_in(fighter)
            if not goes_on or fighter.seat >= len(self._rows_after):
                self._count_end(fighter._figures_row, fighter)
        if self._scene is not None and not goes_on:
            self._count(SCENES_ROW, OWN, "", PRESENT, 1)
            self._count_values(SCENES_ROW, self._scene)
        return goes_on

    def _count_end(self, row: Any, fighter: Any) -> None:
        self._count(row, OWN, "", PRESENT, 1)
        is_out = bool(self._book.is_out(self._rules, fighter))
        self._count(row, OWN, "", OUT, is_out)
        if fighter.left and not is_out:
            self._count(row, OWN, "", LEFT, 1)
        self._count(row, OWN, "", DOWN, self._counted(fighter._figures_row, OWN, "", TIMES_DOWN) > 0)
        self._count_values(row, fighter)

    def _hand_in(self, fighter: Any) -> None:
        """Does nothing in plain Python. Compiled code adds in the counts that it has kept on the fighter."""

    def _carry_scene(self, to: Any) -> None:
        """Only compiled code has this, since plain Python gives a scene its lasting values as it makes it."""
        raise NotImplementedError

    def _take_rest(self) -> None:
        raise NotImplementedError

    def _carry(self, fighter: Any, to: Any) -> None:
        raise NotImplementedError

    def _read_measures(self) -> None:
        raise NotImplementedError

    def _count(self, row: Any, sort: int, first: str, second: str, amount: Any) -> None:
        raise NotImplementedError

    def _counted(self, row: Any, sort: int, first: str, second: str) -> Any:
        raise NotImplementedError

    def _count_values(self, row: Any, fighter: Any) -> None:
        raise NotImplementedError
