"""Chooses and plays the mixes of foes from which their points are fitted, and those on which the points are tested."""

import math
import zlib
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis import estimates
from workbench.analysis.balance.foes.model import USUAL_SLOPE, Model, fitted
from workbench.analysis.balance.trials import Trials
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.tallies import Tally
from workbench.core.lineup import Entrant
from workbench.core.sheet import Character

Mix = tuple[int, ...]  # the place in the bestiary of each foe, in the order in which they are seated
HARMLESS, UNBEATABLE = "harmless", "unbeatable"
CERTAIN = 0.99
CONTESTED = (0.05, 0.95)
USUAL_CROWD, HORDE = 8, 20  # foes in one fight
MOST_KINDS = 4  # in one mix
ROUNDS = 3  # of drawing mixes by the points so far, and fitting again
TESTS = 150  # mixes
MOST_SUSPECTS, MIXES_FOR_A_SUSPECT = 10, 16
BADLY = 0.10  # the mean miss, in mixes built around a foe, at which the sum serves it badly
FEWEST_FIGHTS = 20


class PlayedMix(NamedTuple):
    mix: Mix
    share: float


class MixSurvey:
    """Its results are attributes, which are filled in as it goes so that an interrupt keeps them."""

    def __init__(self, trials: Trials, party: Sequence[Entrant], foes: Sequence[Character], crowd: int | None) -> None:
        self._trials, self._party, self._foes, self._asked_crowd = trials, party, foes, crowd
        self.most_copies = self.crowd = crowd or HORDE
        self._mixes_a_round = max(40, 3 * len(foes))
        self._forget()

    def _forget(self) -> None:
        self.guesses: list[float] = []  # of each foe's points, from copies of it alone
        self.extremes: dict[int, str] = {}
        self.tallies: list[Tally] = []  # each foe's closest fight
        self.fit: list[PlayedMix] = []
        self.tests: list[PlayedMix] = []
        self.misfits: dict[int, Estimate] = {}
        self.model = Model(np.ones((1, 0)), np.array([USUAL_SLOPE]))
        self._random = np.random.default_rng(self._trials.seed)
        self._stage = 0

    @property
    def size(self) -> int:
        """Return the most matchups that it plays, with each test counted twice since it has twice the fights."""
        alone = len(self._foes) * 2 * math.ceil(math.log2(self.most_copies + 1))
        suspects = min(len(self._foes), MOST_SUSPECTS) * MIXES_FOR_A_SUSPECT
        return alone + ROUNDS * self._mixes_a_round + 2 * TESTS + suspects

    def run(self) -> None:
        self._forget()
        fights = (self._trials.budget - 1) // self.size
        for foe in range(len(self._foes)):
            self._weigh_alone(foe, fights)
        self.crowd = self._asked_crowd or self._usual_crowd()
        self.refit()
        rated = [foe for foe in range(len(self._foes)) if self.extremes.get(foe) != UNBEATABLE]
        if len(self.extremes) == len(self._foes):
            return
        for _ in range(ROUNDS):
            for mix in self._drawn(rated, rated, self._mixes_a_round, is_test=False):
                self.fit.append(self._played(mix, fights)[0])
            self.refit()
        for mix in self._drawn(list(self._random.permutation(rated)), rated, TESTS, is_test=True):
            self.tests.append(self._played(mix, 2 * fights)[0])
        self._find_misfits(rated, fights)

    def refit(self) -> None:
        count = len(self.guesses)
        self.model = Model(np.array([self.guesses]), self.model.slopes)
        if usable := self._usable():
            self.model = fitted(self.model, self.counts(usable), _shares(usable))
        for foe in range(count):
            if self.extremes.get(foe) == UNBEATABLE:
                self.model.points[0, foe] = self.model.total_for((1 - CERTAIN) / 2)

    def two_numbers(self) -> Model:
        usable = self._usable()
        return fitted(self.model.with_two_numbers(self._trials.seed), self.counts(usable), _shares(usable))

    def counts(self, played: Sequence[PlayedMix]) -> Any:
        return np.array([np.bincount(each.mix, minlength=len(self.guesses)) for each in played])

    def misses(self, model: Model, played: Sequence[PlayedMix]) -> Any:
        """Return how far the model is out on each of these mixes, but for those that it rightly calls foregone."""
        if not played:
            return np.empty(0)
        shares, chances = _shares(played), model.chances(self.counts(played))
        return (chances - shares)[_is_contested(shares) | _is_contested(chances) | (abs(chances - shares) > 0.5)]

    def _usable(self) -> list[PlayedMix]:
        fit = [each for each in self.fit if len(each.mix) <= self.crowd]
        return [each for each in fit if self.extremes.get(each.mix[0]) != UNBEATABLE]

    def _usual_crowd(self) -> int:
        """Allow enough foes for the stronger kinds to make an even fight. No one number suits hordes and bosses too."""
        guesses = [each for foe, each in enumerate(self.guesses) if foe not in self.extremes]
        needed = math.ceil(1.2 / np.quantile(guesses, 0.75)) if guesses else HORDE
        return min(HORDE, max(USUAL_CROWD, 2 * len(self._party), needed))

    def _played(self, mix: Mix, fights: int) -> tuple[PlayedMix, Tally]:
        self._stage += 1
        trial = self._trials.play([self._party, [self._foes[foe] for foe in mix]], fights, self._stage)
        return PlayedMix(mix, trial.mean), trial.tally

    def _weigh_alone(self, foe: int, fights: int) -> None:
        """Find by doubling and then halving the number of copies at which the party's chance falls below a half."""
        found: dict[int, tuple[PlayedMix, Tally]] = {}
        won, lost = 0, self.most_copies + 1
        while lost - won > 1:
            count = min(self.most_copies, 2 * won or 1) if lost > self.most_copies else (won + lost) // 2
            found[count] = self._played((foe,) * count, fights)
            won, lost = (count, lost) if found[count][0].share >= 0.5 else (won, count)
        count = min((each for each in (won, lost) if each in found), key=lambda each: abs(found[each][0].share - 0.5))
        share, tally = found[count][0].share, found[count][1]
        if (not won and share <= 1 - CERTAIN) or (won == self.most_copies and share >= CERTAIN):
            self.extremes[foe] = HARMLESS if won else UNBEATABLE
        guess = self.model.total_for(min(max(share, 0.01), 0.99)) / count
        self.guesses.append(guess / 4 if self.extremes.get(foe) == HARMLESS else guess)
        self.tallies.append(tally)
        self.fit += [played for played, _ in found.values()]

    def _drawn(self, leaders: Sequence[int], others: Sequence[int], count: int, is_test: bool) -> list[Mix]:
        """Draw different mixes that the points call contested, around each leader in turn.

        A third of all possible mixes are kept for tests, so that even a short bestiary has some that were never fitted.
        """
        found: dict[Mix, Mix] = {}
        for at in range(2 * count):
            for _ in range(8):
                mix = self._mix(leaders[at % len(leaders)], others)
                heads = tuple(sorted(mix))
                is_kept_back = heads[0] != heads[-1] and zlib.crc32(repr(heads).encode()) % 3 == 0
                if is_kept_back == is_test and heads not in found:
                    found[heads] = mix
                    break
            if len(found) == count:
                break
        return list(found.values())

    def _mix(self, leader: int, others: Sequence[int]) -> Mix:
        points, random = self.model.points[0], self._random
        room = self.model.total_for(random.uniform(*CONTESTED)) - points[leader]
        heads, pool = Counter([int(leader)]), np.array(others, int)
        kinds = [leader, *random.permutation(pool[points[pool] < 1.2 * room])[: random.integers(1, MOST_KINDS)]]
        while heads.total() < self.crowd and (fitting := [each for each in kinds if points[each] < 2 * room]):
            heads[foe := int(fitting[random.integers(len(fitting))])] += 1
            room -= points[foe]
        return tuple(int(foe) for foe in random.permutation(list(heads)) for _ in range(heads[foe]))

    def _find_misfits(self, rated: Sequence[int], fights: int) -> None:
        """Take the foes in whose mixes the sum was furthest out, and try each in new mixes without the worse ones."""
        mixed = [each for each in self.fit if len(set(each.mix)) > 1]
        if not mixed:
            return
        counts = self.counts(mixed)
        misses = abs(self.model.chances(counts) - _shares(mixed))
        blame = misses @ (counts > 0) / ((counts > 0).sum(0) + 1)
        suspects = [int(foe) for foe in np.argsort(-blame)[:MOST_SUSPECTS] if blame[foe] > 0.7 * BADLY]
        for foe in suspects:
            others = [each for each in rated if each not in self.misfits]
            mixes = self._drawn([foe], others, MIXES_FOR_A_SUSPECT, is_test=True)
            misses = abs(self.misses(self.model, [self._played(mix, fights)[0] for mix in mixes]))
            if len(misses) >= 3:
                miss = estimates.among(estimates.mean_of(misses), len(suspects))
                luck = 0.4 / math.sqrt(fights)  # how far out the right chance would seem, in so few fights
                if miss - luck >= BADLY and miss.low - luck > BADLY / 3:
                    self.misfits[foe] = miss


def _shares(played: Sequence[PlayedMix]) -> Any:
    return np.array([each.share for each in played])


def _is_contested(shares: Any) -> Any:
    return (CONTESTED[0] <= shares) & (shares <= CONTESTED[1])
