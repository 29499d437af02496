"""Runs a build search: climbs from random builds, and then searches for counters until the leaders survive one."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Literal

from workbench.analysis.simulated.builds.breeding import Breeder
from workbench.analysis.simulated.builds.climbing import Climber
from workbench.analysis.simulated.builds.duels import Duels, Opposition, OutOfFights
from workbench.analysis.simulated.builds.population import Population
from workbench.analysis.simulated.builds.whittling import whittled
from workbench.core.errors import BadInput, RuleError
from workbench.core.sheet import Character

MOST_ROUNDS = 20  # of searching for a counter
CHALLENGERS = 24  # new builds, the best of which starts a climb toward a counter
FEWEST_LEAPS, MOST_LEAPS = 30, 120  # there are two for each variable, within these bounds
BEST_LEAPS = 3  # that get a closer look
MOST_BORROWED = 10  # builds from the roster
Ending = Literal["survived", "unsettled", "out of fights", "interrupted"]


class Hunt:
    """After `run`, `population` holds what was found, and `ending` says whether its leaders survived a whole search."""

    def __init__(self, duels: Duels) -> None:
        self.duels, self.space = duels, duels.space
        self.breeder = Breeder(self.space, duels.seed)
        self.climber, self.population = Climber(duels), Population(duels)
        self.ending: Ending = "unsettled"
        self.summits: list[Character] = []  # where each climb from a random build ended
        self._has_whittled = False

    def run(self, starts: int, budget: float, most_duels: float) -> None:
        self.duels.budget, self.duels.most_duels = budget, most_duels
        try:
            for start in range(starts):
                first = self.breeder.random_build() if start % 3 == 2 else self.breeder.specialist()
                self.summits.append(summit := self.climber.tidied(self.climber.climb(first)))
                self._admit(summit)
                if self.population.members and self.duels.is_half_spent:  # the rest is for finding counters
                    break
            for _ in range(MOST_ROUNDS if self.population.members else 0):
                if not any(self._admit(each) for each in self._counters(self.population.leaders)):
                    self.ending = "survived"
                    break
        except OutOfFights:
            self.ending = "out of fights"
        except KeyboardInterrupt:
            self.ending = "interrupted"
        finally:
            self.duels.budget = self.duels.most_duels = math.inf
        if self.ending in ("out of fights", "interrupted"):
            self._admit(self.climber.latest or self.space.blank)
        if not self.population.members:
            raise self.duels.crashes[0].error

    def _admit(self, sheet: Character) -> bool:
        """Add a build to the population, and return whether it beats the leaders."""
        with suppress(BadInput, RuleError):  # the duels have recorded it
            return self.population.add(sheet)
        return False

    def _counters(self, leaders: Opposition) -> Iterator[Character]:
        """Yield the best answers to the leaders that each way of searching finds, with the cheapest way first."""
        climber, champion = self.climber, next(iter(leaders))

        def score(sheet: Character) -> float:
            return self.duels.score(sheet, leaders, is_rough=True)

        def climbed(sheet: Character, is_rough: bool = True) -> Character:
            summit = climber.climb(sheet, leaders, is_rough)
            return summit if summit in self.population.members else climber.tidied(summit)

        yield climbed(champion)
        for leap in sorted(dict.fromkeys(self._leaps(champion)), key=score, reverse=True)[:BEST_LEAPS]:
            if self.duels.is_gain(leap, champion, leaders):
                yield climbed(leap)
        if strangers := [each for each in self._challengers() if each not in self.population.members]:
            yield climbed(max(strangers, key=score))
        if not self._has_whittled:  # it owes little to the champion, so once is enough
            self._has_whittled = True
            if found := whittled(champion, self.duels, self.breeder):
                yield climbed(found)
        yield climbed(champion, is_rough=False)

    def _leaps(self, champion: Character) -> Iterator[Character]:
        """Yield builds that are several changes from the champion, or that cross it with another member."""
        others = [each for each in self.population.members if each != champion]
        for count in range(min(max(2 * len(self.space.dials), FEWEST_LEAPS), MOST_LEAPS)):
            if others and count % 4 == 0:
                yield self.breeder.crossed(champion, self.breeder.random.choice(others))
            else:
                yield self.breeder.leap(champion)

    def _challengers(self) -> Iterator[Character]:
        """Yield the designer's own builds, and new ones that owe nothing to the population."""
        written = islice([self.space.like, *self.space.rules.game.roster.values()], MOST_BORROWED)
        yield from (found for each in written if (found := self.breeder.borrowed(each)))
        for count in range(CHALLENGERS):
            yield self.breeder.specialist() if count % 3 else self.breeder.random_build()
