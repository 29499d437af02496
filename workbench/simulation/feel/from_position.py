"""Simulates the rest of a fight from a position, which may be in the middle of a round.

Compiled code starts only between rounds, and knows nothing of overrides. So the stepper's own table first plays the
rest of the round, once for each of many *openings*, and the fights are shared out among those.
"""

import copy
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from workbench.core.lineup import Lineup, Stage
from workbench.play import Onward, fresh_seed, outcome_of, sides_of
from workbench.simulation.exact.state_keys import frozen
from workbench.simulation.figures.simulated_table import SimulatedTable, figures_of, result_of
from workbench.simulation.figures.sums import FightFigures
from workbench.simulation.plain import PlainFights
from workbench.simulation.runner import Disagreed, Engine, Runner

FEWEST_OPENINGS, MOST_OPENINGS = 1_000, 20_000
# Past the fewest openings, more are played only while they are cheap: few starts to pack, and few steps in all.
MOST_STARTS, MOST_STEPS = 100, 40_000
WORTH_PACKING = 12  # fights from one start


@dataclass
class PlayedOn:
    """Each array has a row for each opening. Fights of one opening are alike, so the openings are the sample.

    `outcomes` has a column for each side, then for UNFINISHED and DRAW. From between rounds, each fight is an opening,
    and one row holds them all.
    """

    lineup: Lineup  # with the sides as they stand
    outcomes: Any
    rounds: Any  # summed over the opening's fights
    squares: Any  # of the rounds
    is_independent: bool
    runners: list[Runner]


class _FromStart(PlainFights):
    start: Any  # the stepper's snapshot of the start of a round

    def _table(self, number: int, part: int) -> SimulatedTable:
        lineup, start, own = self.lineup, self.start, dict[str, Any]()
        table = self.table_class(
            lineup.book, lineup.rules, *start.fighters.restore(own), rows=self.rows, part=0, rest=0
        )
        vars(table).update(own, order=[table.fighters[seat] for seat in start.order])
        for decider in table._deciders:
            decider._figures_row = self.rows.deciders[decider.seat]
        table.round, table.ordered_in = start.round, start.ordered_in
        table._reveals.extend(start.reveals)
        table._step_begin(self.seed, number)
        return table


class _StartRunner(Runner):
    """Plays from one start after another, all with the same seats and rules."""

    def __init__(self, lineup: Lineup, seed: int, engine: Engine, threads: int | None) -> None:
        super().__init__(lineup, seed, engine, threads)
        self.plain = self._from = _FromStart(lineup, seed)
        self.most_workers = 1  # another process could only set out the lineup afresh
        self.has_compiled = False
        self._figures: FightFigures = {}

    def move_to(self, start: Any) -> None:
        self.check_trust()
        self._from.start, self._compiled = start, None

    def play(self, number: int) -> SimulatedTable:
        table = super().play(number)
        self._figures.update(figures_of(table))
        return table

    def _take_up(self, kernel: Any, answers: list[Any]) -> None:
        super()._take_up(kernel, answers)
        if self._compiled:  # or each figure would send a fight back to plain Python again, for every start
            self._compiled[2].learn(self._figures)
            self.has_compiled = True


def play_on(
    position: Onward, fights: int, seed: int, engine: Engine, threads: int | None, advance: Callable[[int], None]
) -> PlayedOn:
    while True:
        try:
            return _Job(position, fights, seed, engine, threads).run(advance)
        except Disagreed:
            pass  # the rules are now known not to compile, so the next try is in plain Python


class _Job:
    def __init__(self, position: Onward, fights: int, seed: int, engine: Engine, threads: int | None) -> None:
        self._position, self._fights, self._seed = position, fights, seed
        self._runner_settings = fresh_seed(seed, 2), engine, threads
        self._runners: dict[Hashable, _StartRunner] = {}
        self._starts: dict[Hashable, tuple[Any, list[int]]] = {}  # each with the openings that lead to it
        self._ended: dict[int, tuple[int, int]] = {}  # by opening: the outcome, and the rounds
        self._sides: list[Any] = []

    def run(self, advance: Callable[[int], None]) -> PlayedOn:
        count = self._open()
        shares = self._fights // count + (np.arange(count) < self._fights % count)
        outcomes, (rounds, squares) = np.zeros((count, len(self._sides) + 2), int), np.zeros((2, count), int)
        for opening, (outcome, length) in self._ended.items():
            share = shares[opening]
            outcomes[opening, outcome], rounds[opening], squares[opening] = share, share * length, share * length**2
            advance(int(share))
        first = 0
        for start, openings in self._starts.values():
            ends = first + np.cumsum(shares[openings])
            for number, results, lengths in self._batches(start, first, int(ends[-1]) - first):
                rows = np.array(openings)[np.searchsorted(ends, number + np.arange(len(results)), "right")]
                np.add.at(outcomes, (rows, results), 1)
                np.add.at(rounds, rows, lengths)
                np.add.at(squares, rows, lengths**2)
                advance(len(results))
            first = int(ends[-1])
        for runner in self._runners.values():
            runner.check_trust()
        lineup = copy.copy(self._position.lineup)
        lineup.sides = self._sides
        is_independent = self._position.is_between_rounds or count == self._fights
        return PlayedOn(lineup, outcomes, rounds, squares, is_independent, [*self._runners.values()])

    def _open(self) -> int:
        """Plays the openings, and gives their number."""
        position, count, steps = self._position, 0, 0
        while count < min(self._fights, MOST_OPENINGS):
            if count >= FEWEST_OPENINGS and (len(self._starts) > MOST_STARTS or steps > MOST_STEPS):
                break
            table = position.opening(self._seed, count)
            steps += table.step - position.start.entries
            if len(sides := sides_of(table)) > len(self._sides):
                self._sides = sides
            if position.is_between_rounds:
                self._starts[None] = position.start, [0]
                return 1
            if table.ending:
                self._ended[count] = outcome_of(table), table.round
            else:
                self._starts.setdefault(_key_of(table) or object(), (table.starts[-1], []))[1].append(count)
            count += 1
            if table.ending and table.step == len(position.entries):
                break  # it ended with nothing left to chance, so every opening would be the same
        return count

    def _batches(self, start: Any, first: int, count: int) -> Any:
        runner = self._runner_for(start)
        runner.move_to(start)
        if count < WORTH_PACKING:
            yield first, *np.array([result_of(runner.play(number)) for number in range(first, first + count)]).T
            return
        for batch in runner.batches(first, count):
            yield batch.first, batch.outcomes, batch.rounds

    def _runner_for(self, start: Any) -> _StartRunner:
        fighters, scene = start.fighters.restore()
        key = tuple((each.name, each.side) for each in fighters)
        if key not in self._runners:
            # The fight's own rulebook is kept, since its fighters were made by that copy of the game's code.
            lineup = copy.copy(self._position.lineup)
            lineup.rules, lineup.fighters, lineup.scene = start.state.rules, fighters, scene
            lineup.entrants = [
                replace(each, side=side) for each, (_, side) in zip(start.state.entrants, key, strict=True)
            ]
            lineup.stages = [Stage(lineup.entrants, fighters, scene, 0)]
            lineup.sides = [[each for each in lineup.entrants if each.side == side] for side in range(len(self._sides))]
            lineup.deciders = _deciders_of(lineup, start)
            lineup.book.starting += [lineup.rules, *fighters, *([] if scene is None else [scene])]
            self._runners[key] = _StartRunner(lineup, *self._runner_settings)
        return self._runners[key]


def _deciders_of(lineup: Lineup, start: Any) -> list[Any]:
    """Lists those that a new table would seat, and any that the fight still has for a side that is now empty."""
    own: dict[str, Any] = {}
    start.fighters.restore(own)
    seated = [*lineup.book.deciders(lineup.rules, lineup.fighters), *own.get("_deciders", ())]
    return list({each.seat: each for each in seated}.values())


def _key_of(table: Any) -> Hashable | None:
    start, own = table.starts[-1], dict[str, Any]()
    state = *start.fighters.restore(own), own, list(start.order), start.round, start.ordered_in, start.reveals
    return frozen(table, state)
