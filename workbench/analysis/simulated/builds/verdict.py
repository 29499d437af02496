"""Judges a search's finalists on fresh seeds: against each other, and against random builds."""

import math
from contextlib import suppress
from itertools import combinations

from workbench.analysis import estimates
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.builds.duels import Duel
from workbench.analysis.simulated.builds.hunt import Hunt
from workbench.analysis.simulated.builds.population import shortest_circle
from workbench.analysis.simulated.builds.variables import BuildVariable
from workbench.core.errors import BadInput, RuleError
from workbench.core.sheet import Character

STREAM = 2
FIELD = 12  # random builds that a dominant one must also beat
WITNESSES = 4  # of those, on which a level must also change nothing to be called dead
DOUBT = 0.2  # the largest lead over a dominant build that a rival's interval may allow: 60% to 40%


class Verdict:
    """The finalists are chosen and ordered before these fights, which only confirm or refute. The best is first.

    `results` has their duels by their places in `builds`, `wins` each one's share against the random `field`, and
    `circle` the places of builds that each beat the next, back to the first.
    """

    def __init__(self, hunt: Hunt, most: int) -> None:
        self.hunt, self.duels, self.fights = hunt, hunt.duels, 2 * hunt.duels.fights
        finalists = hunt.population.ranked()[: max(most, 2, len(hunt.population.leaders))]
        drawn = dict.fromkeys(hunt.breeder.random_build() for _ in range(FIELD))
        self.field, self.places = [each for each in drawn if each not in finalists], range(len(finalists))
        self.tests = max(5, len(finalists) * (len(finalists) - 1) // 2 + len(self.field))
        self._play_off(finalists, STREAM)
        unbeaten = [place for place in self.places if not any(self.beats(other, place) for other in self.places)]
        if unbeaten and unbeaten[0] and self.beats(unbeaten[0], 0):
            # These fights have now chosen the best build, so they cannot also be its evidence.
            self._play_off(sorted(finalists, key=lambda each: each is not finalists[unbeaten[0]]), STREAM + 1)
        self.against_field = [self._against_field(place) for place in self.places]
        self.wins = [self._wins(place) for place in self.places]
        self.circle = shortest_circle(0, self.places, self.beats)
        # The search for a counter was aimed at the first, so another is dominant only if it fights exactly alike.
        best, is_dominant = self._finalists[0], self._is_dominant()
        self.dominant = [
            is_dominant and (each is best or self.duels.fight_alike(best, each, best)) for each in self._finalists
        ]
        self.dead = [dial.name for dial in hunt.space.levels if self._is_dead(dial)]

    def beats(self, first: int, second: int) -> bool:
        return first != second and self.results[first, second].is_won(self.tests)

    @property
    def has_survived(self) -> bool:
        """Whether a whole search for a counter was aimed at the best build alone, and found none."""
        return self.hunt.ending == "survived" and [*self.hunt.population.leaders] == self._finalists[:1]

    @property
    def climbs_that_agree(self) -> int:
        """Count the climbs from random builds that ended at the best build, or at one that it does not beat."""
        peers = [each for place, each in enumerate(self._finalists) if not self.beats(0, place)]
        return sum(each in peers for each in self.hunt.summits)

    def is_idle(self, name: str) -> bool:
        """Say whether a mapping, such as professions, can be emptied with no change to the best build's fights."""
        best = self._finalists[0]
        if not (isinstance(held := getattr(best, name), dict) and held):
            return False
        emptied = best.replace(**{name: {}})
        # A weakness may change no fight, and still be what makes the build affordable.
        return self.hunt.space.spent(emptied) <= 0 and self.duels.fight_alike(best, emptied, best)

    def _play_off(self, finalists: list[Character], stream: int) -> None:
        self._finalists = finalists
        self.builds = [each.replace(name=f"Build {place}") for place, each in enumerate(finalists, 1)]
        self.results: dict[tuple[int, int], Duel] = {}
        for first, second in combinations(self.places, 2):
            found = self.duels.duel(self.builds[first], self.builds[second], stream, 2 * self.fights)
            self.results[first, second], self.results[second, first] = found, found.reversed

    def _against_field(self, place: int) -> list[Duel]:
        both_seats, found = self.duels.seat_matters(self._finalists[place]), []
        for other in self.field:
            with suppress(BadInput, RuleError):  # the duels have recorded it
                found.append(self.duels.duel(self.builds[place], other, STREAM, self.fights, both_seats))
        return found

    def _wins(self, place: int) -> Estimate:
        rivals = [self.results[place, other] for other in self.places if other != place]
        if not (duels := self.against_field[place] or rivals):
            return Estimate(math.nan, math.nan, math.nan, 0)
        shares = [float(each.wins) for each in duels]
        wins = estimates.share(sum(shares) / len(shares) * self.fights, self.fights, len(self.builds))
        wide = estimates.mean_of(shares, 0, 1) if shares[1:] else wins  # other random builds would give another figure
        return Estimate(wins, min(wins.low, wide.low), max(wins.high, wide.high), self.fights)

    def _is_dominant(self) -> bool:
        if not self.has_survived or self.duels.crashes:
            return False
        rivals = [self.results[other, 0].margin(self.tests) for other in self.places[1:]]
        beaten = self.against_field[0] or [self.results[0, other] for other in self.places[1:]]
        is_safe = all(each.low <= 0 and each.high < DOUBT for each in rivals)
        return is_safe and bool(beaten) and all(each.is_won(self.tests) for each in beaten)

    def _is_dead(self, dial: BuildVariable) -> bool:
        def changes_nothing(sheet: Character) -> bool:
            lowest, highest = (dial.turned(sheet, end) for end in (dial.values[0], dial.values[-1]))
            return self.duels.fight_alike(lowest, highest, sheet)

        return all(map(changes_nothing, (self._finalists[0], *self.field[:WITNESSES])))
