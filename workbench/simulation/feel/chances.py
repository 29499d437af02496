"""Estimates each side's chance at the start of every round of some fights, by playing on from there many times."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from workbench.core.adventure import lasting
from workbench.core.table import DRAW
from workbench.simulation.exact.state_keys import frozen
from workbench.simulation.feel.watching import WatchedFights, WatchedTable
from workbench.simulation.figures.counting_table import first_fork
from workbench.simulation.figures.simulated_table import result_of
from workbench.simulation.runner import Runner

BEHIND, AHEAD, SETTLED = 0.2, 0.55, 0.95  # the chances that make a comeback, a lead and a foregone round
FIRST_LOOK = 96  # fights from a position; each further look doubles them
MOST_LOOKED = 24_576
SURE = 2.5  # standard errors from a threshold


@dataclass(eq=False)
class Position:
    """One state at the start of a round, which many fights may pass through."""

    fork: int
    wins: Any  # for each side
    played: int = 0
    visits: int = 0
    went_on_to_win: set[int] = field(default_factory=set)

    @property
    def chances(self) -> Any:
        return self.wins / self.played

    def is_in_doubt(self) -> bool:
        """Says whether more fights are due. Noise crosses thresholds, and matters most where many fights pass."""
        best, worth = float(self.chances.max()), min(FIRST_LOOK * (3 + self.visits), MOST_LOOKED)
        if self._is_near(best, AHEAD) and self.played < min(worth, FIRST_LOOK * self.visits):
            return True
        is_near = self._is_near(best, SETTLED) or any(
            self._is_near(self.chances[side], BEHIND) for side in self.went_on_to_win
        )
        return is_near and self.played < worth

    def _is_near(self, chance: float, threshold: float) -> bool:
        if self.played == FIRST_LOOK and chance == 1:  # which a chance under 95% gives less than once in a hundred
            return False
        return abs(chance - threshold) < SURE * math.sqrt(threshold * (1 - threshold) / self.played)


@dataclass
class Course:
    """The positions at which one fight's rounds began, and who won it, or a negative number for nobody."""

    positions: list[Position]
    winner: int
    draws: int  # from the dice, as a measure of the work in playing it


class _PositionTable(WatchedTable):
    _notes: list[tuple[int, int, Hashable | None]]
    _carried_in: Hashable = None

    def _play_round(self) -> None:
        if not self._is_resting():
            state = self._part, self.fighters, self._scene, self._games_own(), self._reveals
            key = frozen(self, state)
            self._notes.append((self._part, self.round, key and (key, self._carried_in)))
        super()._play_round()

    def _hand_on(self, to: Any) -> None:
        super()._hand_on(to)
        # A later part may be given a lasting value that the parts between do not hold.
        to._carried_in = self._carried_in, frozen(self, lasting(self._scene)) or object()
        to._ours.add("_carried_in")


class Chances:
    """In an adventure or a scene with one side, the party's loss counts as a win for a second side."""

    def __init__(self, runner: Runner) -> None:
        self._runner, lineup = runner, runner.lineup
        self._fights = WatchedFights(lineup, runner.seed, _PositionTable)
        self._is_one_sided = bool(lineup.adventure) or len(lineup.sides) == 1
        self.sides = max(2, len(lineup.sides))
        self._known: dict[Hashable, Position] = {}
        self.courses: list[Course] = []
        self.spent = 0  # fights played on from positions

    def add_fight(self, advance: Callable[[int], None]) -> None:
        """Follows the simulation's next fight. This may raise Disagreed."""
        number, starts = len(self.courses), list[tuple[int, int, Hashable | None]]()
        table = self._fights.watch(number, starts)
        winner = result_of(table)[0]
        course = Course([], 1 if winner == DRAW and self._is_one_sided else winner, table._draws)
        for part, rounds, key in starts:
            position = Position(first_fork(number, part, rounds), np.zeros(self.sides, int))
            position = position if key is None else self._known.setdefault(key, position)
            position.visits += 1
            position.went_on_to_win |= {course.winner} if 0 <= course.winner < self.sides else set()
            while not position.played or position.is_in_doubt():
                self._play_on(position, position.played or FIRST_LOOK, advance)
            course.positions.append(position)
        self.courses.append(course)

    def _play_on(self, position: Position, count: int, advance: Callable[[int], None]) -> None:
        wins = np.zeros(self.sides, int)
        for batch in self._runner.batches(position.fork + position.played, count):
            outcomes = np.where(batch.outcomes == DRAW, 1, batch.outcomes) if self._is_one_sided else batch.outcomes
            wins += np.bincount(outcomes[outcomes >= 0], minlength=self.sides)[: self.sides]
            advance(len(outcomes))
        position.wins, position.played = position.wins + wins, position.played + count
        self.spent += count


def tension_of(chances: Any, winner: int) -> tuple[bool, int, int]:
    """Gives whether a fight was a comeback, its foregone rounds and its lead changes. `chances` has a row a round.

    The winner has the lead at the end.
    """
    if not len(chances):
        return False, 0, 0
    best, has_winner = chances.max(1), 0 <= winner < chances.shape[1]
    leaders = [*chances.argmax(1)[best > AHEAD], *([winner] if has_winner else [])]
    changes = sum(before != after for before, after in pairwise(leaders))
    return bool(has_winner and chances[:, winner].min() < BEHIND), int((best > SETTLED).sum()), int(changes)
