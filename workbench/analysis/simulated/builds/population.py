"""Keeps the strong builds that a search has found, and works out which of them a newcomer has to beat."""

import math
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from workbench.analysis.simulated.builds.duels import Duel, Duels, Opposition
from workbench.core.sheet import Character

STREAM = 1
TESTS = 5  # which makes a win need about 2.6 standard errors
MOST_LEADERS = 5  # each costs a duel for every build that is tried


class Population:
    """Every member has fought every other from both seats, on other dice than those that it climbed on.

    `leaders` is the one build that no other beats, or else a blend of builds that no member beats on average.
    """

    def __init__(self, duels: Duels) -> None:
        self.duels = duels
        self.members: list[Character] = []
        self.leaders: Opposition = {}
        self._results: dict[tuple[Character, Character], Duel] = {}

    def add(self, sheet: Character) -> bool:
        """Take in a build, and return whether it beats the leaders, which then change."""
        if sheet in self.members or math.isinf(self.duels.score(sheet, {sheet: 1}, is_rough=True)):
            return False
        for other in self.members:
            found = self.duels.duel(sheet, other, STREAM, 4 * self.duels.fights)
            self._results[sheet, other], self._results[other, sheet] = found, found.reversed
        self.members.append(sheet)
        if self.leaders and not self._beats_leaders(sheet):
            return False
        self.leaders = self._leaders()
        return True

    def ranked(self) -> list[Character]:
        """List the members: the leaders by weight, and then the rest by how they fare against the leaders."""
        return sorted(self.members, key=lambda each: (-self.leaders.get(each, 0), -self._against_leaders(each)))

    def _lead(self, sheet: Character, other: Character) -> float:
        return 0 if sheet == other else self._results[sheet, other].lead

    def _beats(self, sheet: Character, other: Character) -> bool:
        return sheet != other and self._results[sheet, other].is_won(TESTS)

    def _against_leaders(self, sheet: Character) -> float:
        return sum(weight * self._lead(sheet, each) for each, weight in self.leaders.items())

    def _beats_leaders(self, sheet: Character) -> bool:
        if len(self.leaders) == 1:
            return self._beats(sheet, *self.leaders)
        return self._against_leaders(sheet) > self.duels.noise

    def _leaders(self) -> Opposition:
        members = self.members
        leads = np.array([[self._lead(each, other) for other in members] for each in members])
        if unbeaten := [at for at, each in enumerate(members) if not any(self._beats(one, each) for one in members)]:
            return {members[max(unbeaten, key=lambda at: leads[at].sum())]: 1}
        weights = _equilibrium(leads)
        heaviest = [at for at in np.argsort(-weights, kind="stable")[:MOST_LEADERS] if weights[at] > 0.02]
        return {members[at]: float(weights[at] / weights[heaviest].sum()) for at in heaviest}


def _equilibrium(leads: np.ndarray) -> np.ndarray:
    """Return weights under which no row has a lead on average. This solves a symmetric zero-sum game."""
    from scipy.optimize import linprog

    size = len(leads)
    solved = linprog(np.zeros(size), A_ub=leads, b_ub=np.full(size, 1e-9), A_eq=np.ones((1, size)), b_eq=[1])
    return np.asarray(solved.x).round(6)


def shortest_circle(start: int, others: Sequence[int], beats: Callable[[int, int], bool]) -> list[int]:
    """Return the shortest list from `start` in which each beats the next and the last beats `start`, or []."""
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        if path[1:] and beats(path[-1], start):
            return path
        onward = [each for each in others if each not in seen and beats(path[-1], each)]
        seen.update(onward)
        paths.extend([*path, each] for each in onward)
    return []
