"""The table for fights that are simulated in plain Python. It counts their figures in a dict."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Self

from workbench.core.adventure import lasting
from workbench.core.building.level_up import LevelGain
from workbench.core.code import source
from workbench.core.errors import RuleError, quoted
from workbench.core.fighter import Fighter
from workbench.core.figures.damage import DAMAGE_EVENT, damage_figures
from workbench.core.figures.keys import EVENT, MEASURE, OPTION, OWN, TOLD, TOLD_OF, as_amount, as_name, end_values
from workbench.core.story import Narrator, Total
from workbench.core.table import UNFINISHED
from workbench.simulation.figures.counting_table import CountingTable
from workbench.simulation.figures.rows import WHOLE_FIGHT, Rows
from workbench.simulation.figures.sums import ASKED, FLAG, FightFigures


class SimulatedTable(CountingTable):
    def __init__(self, *given: Any, rows: Rows, part: int, rest: int, gains: Sequence[LevelGain] = ()) -> None:
        super().__init__(*given)
        for fighter, row in zip(self.fighters, rows.seats[part], strict=True):
            fighter._figures_row = row
        for decider in self._deciders:
            decider._figures_row = rows.deciders[decider.seat]
        self._rows_after, self._part_row = rows.after[part], rows.parts[part]
        self._side_names = rows.side_names[part]
        self._part, self._parts_left = part, len(rows.parts) - part - 1
        self._set_rest(rest)
        self._level_gains, self._gains = gains, tuple(number for each in gains for number in each.as_numbers())
        self._is_measured = self._rounds_before = 0
        self._fork_round, self._fork_key = -1, 0
        self._winner = UNFINISHED
        self._heard: FightFigures = defaultdict(int)
        self._next = []

    def _play_parts(
        self,
        table_for: Callable[[int], Self],
        scene_for: Callable[[Any, Any, int], Any],
        carried: Mapping[str, Any] = {},
    ) -> Iterator[Self]:
        """Plays this part and any later ones. It yields the table in play after each round, and at the end."""
        while self._step_next_round():
            yield self
        self._winner, _, goes_on = self._step_outcome()
        if goes_on:
            later = table_for(self._part + 1)
            self._hand_on(later)
            later._heard = self._heard
            carried = {**carried, **lasting(self._scene)}
            later._set_scene(scene_for(later.fighters, carried, later._part))
            yield from later._play_parts(table_for, scene_for, carried)
        else:
            self._read_measures()
            yield self

    def tell(self, event: str, who: Any, story: str, /, **numbers: Any) -> None:
        self._heard[_row_of(who), EVENT, "", event] += 1
        if event == DAMAGE_EVENT:
            for row, (sort, first, unit), amount in damage_figures(_row_of(who), numbers.get, self._target_row):
                self._heard[row, sort, first, unit] += amount
        if self._book.hears_numbers:
            self._hear_numbers(event, who, numbers)

    def tell_attack(
        self, who: Any, target: Any, hit: bool, total: Total = None, against: Total = None, /, **numbers: Any
    ) -> None:
        if self._book.hears_numbers:
            Narrator.tell_attack(self, who, target, hit, total, against, **numbers)  # type: ignore[arg-type]
        else:
            self._heard[_row_of(who), EVENT, "", "attack"] += 1

    def tell_damage(
        self, who: Any, target: Any, dealt: int, stages: Mapping[str, int], taken: int, /, **numbers: Any
    ) -> None:
        if self._book.hears_numbers:
            Narrator.tell_damage(self, who, target, dealt, stages, taken, **numbers)  # type: ignore[arg-type]
        else:
            self.tell(DAMAGE_EVENT, who, "", **{"target": target, "taken": taken, **numbers})

    def told(self, event: str, number: str = "", who: Any = None, target: Any = None) -> Any:
        if self._is_measured and not self._book.hears_numbers:
            raise ValueError("table.told must be called in the measure, or in a plain function that it calls")
        if not all(each is None or isinstance(each, Fighter) for each in (who, target)):
            raise ValueError(f"table.told takes a fighter, such as table.fighters[0], and not {quoted(who or target)}")
        self._heard[WHOLE_FIGHT, ASKED, event, number] = 0
        return super().told(event, number, who, target)

    def _hear_numbers(self, event: str, who: Any, numbers: Mapping[str, Any]) -> None:
        target = self._target_row(numbers.get("target"))
        rows = dict.fromkeys([(WHOLE_FIGHT, TOLD), (_row_of(who), TOLD), (target, TOLD_OF)])
        for name, value in [("", 1), *numbers.items()]:
            for row, sort in rows:
                if row is not None and (amount := as_amount(value)) is not None:
                    self._heard[row, sort, event, name] += amount

    def _summoned(self, name: str, side: int) -> Any:
        fighter = super()._summoned(name, side)
        fighter._figures_row = self._side_names[min(side, len(self._side_names) - 1)], fighter.name
        return fighter

    def _target_row(self, target: Any) -> Any:
        """Gives the row of a target that is a fighter or a fighter's name, and None for any other."""
        if isinstance(target, Fighter):
            return target._figures_row
        name = as_name(target)
        return next((each._figures_row for each in self.fighters if name and each.name == name), None)

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        at = super()._decide(who, topic, suggested, options, tied)
        if len(options) > 1:
            self._heard[_row_of(who), OPTION, topic, as_name(options[at])] += 1
        return at

    def _notice(self, fighter: Any, what: str, counts: bool = True) -> None:
        self._heard[fighter._figures_row, OWN, "", what] += counts

    def _count(self, row: Any, sort: int, first: str, second: str, amount: Any) -> None:
        self._heard[row, sort, first, second] += amount

    def _counted(self, row: Any, sort: int, first: str, second: str) -> Any:
        return self._heard.get((row, sort, first, second), 0)

    def _count_values(self, row: Any, fighter: Any) -> None:
        for (sort, name, part), amount in end_values(fighter):
            self._heard[row, sort, name, part] += amount

    def _take_rest(self) -> None:
        ending = self._book.rests[self._rest - 1](self._rules, self)
        if self._is_challenge:
            self._settle(ending)

    def _carry(self, fighter: Any, to: Any) -> None:
        places, values = self._book.game.places, lasting(fighter)
        if self._level_gains:
            values = self._level_gains[fighter.seat].applied(values, self._book.is_out(self._rules, fighter))
        vars(to).update({name: each for name, each in values.items() if not places or name != places.value})

    def _read_measures(self) -> None:
        self._is_measured = 1
        for at, measure in enumerate(self._book.measures):
            value = measure(self._rules, self)
            amount = as_amount(value)
            if amount is None and value is not None:
                code = measure.__code__
                raise RuleError(
                    f"The measure {source.place(code.co_filename, code.co_firstlineno, code.co_name)} gave"
                    f" {quoted(value)}, but must give a number, True or False, or None where it does not apply."
                )
            self._heard[WHOLE_FIGHT, MEASURE, "", str(at)] = float("nan") if amount is None else float(amount)
            if type(amount) is bool:
                self._heard[WHOLE_FIGHT, FLAG, "", str(at)] = 0


def figures_of(table: SimulatedTable) -> FightFigures:
    """Gives all that has been counted in the table's fight or adventure."""
    return table._heard


def result_of(table: SimulatedTable) -> tuple[int, int]:
    """Gives the winner of a finished fight or adventure, and its number of rounds."""
    return table._winner, table._length()


def _row_of(who: Any) -> Any:
    """A rule may tell an event of something that is no fighter, which then counts for the whole fight."""
    return getattr(who, "_figures_row", WHOLE_FIGHT)
