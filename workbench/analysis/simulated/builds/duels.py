"""Plays one build against another, remembers the result, and counts the fights against a budget."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias

from workbench.analysis import estimates
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.builds.space import BuildSpace
from workbench.analysis.simulated.tallies import Tally, play_out, play_paired
from workbench.core.dice.stream import draw_at
from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import Lineup
from workbench.core.sheet import Character
from workbench.simulation.runner import Engine, Runner

Opposition: TypeAlias = Mapping[Character, float]  # builds to beat, with weights that add up to 1
SURE = 1.5  # standard errors by which a change must gain
ROUGH = 500  # fights, which are enough to see that most builds are no good
LOPSIDED = 0.1  # a lead between twins, beyond which the first seat matters


class OutOfFights(Exception):
    """The search has used its budget."""


class Crash(NamedTuple):
    """A legal build that made the rules raise an error, with the build that it was fighting."""

    build: Character
    foe: Character
    error: BadInput | RuleError


class Duel(NamedTuple):
    """How one build fared against another. `tallies` has it in the first seat, and then perhaps in the second."""

    won: int
    lost: int
    fights: int
    tallies: tuple[Tally, ...]

    @property
    def lead(self) -> float:
        return (self.won - self.lost) / self.fights

    @property
    def wins(self) -> Estimate:
        return estimates.share(self.won, self.fights)

    @property
    def reversed(self) -> "Duel":
        return Duel(self.lost, self.won, self.fights, self.tallies[::-1])

    def margin(self, tests: int) -> Estimate:
        """Estimate the lead, with an interval that holds together with so many others."""
        return estimates.paired_difference(self.won, self.lost, self.fights, tests)

    def is_won(self, tests: int) -> bool:
        return self.margin(tests).low > 0


class Duels:
    """`spent` counts the fights, and `tried` holds every legal build that has fought."""

    def __init__(
        self,
        space: BuildSpace,
        fights: int,
        seed: int,
        engine: Engine,
        threads: int | None,
        advance: Callable[[int], None],
    ) -> None:
        self.space, self.fights, self.seed, self.engine, self.threads = space, fights, seed, engine, threads
        self.budget: float = math.inf  # in fights
        self.most_duels: float = math.inf
        self.spent, self._duels, self._advance = 0, 0, advance
        self.tried: set[Character] = set()
        self.crashes: list[Crash] = []
        self.noise = 1 / math.sqrt(fights)  # about the standard error of a lead
        self._rough = min(fights, max(ROUGH, fights // 8))
        self._leads: dict[tuple[Character, Character, int], float] = {}
        self._first: Lineup | None = None

    @property
    def is_half_spent(self) -> bool:
        return 2 * self.spent > self.budget or 2 * self._duels > self.most_duels

    def score(self, sheet: Character, against: Opposition, is_rough: bool = False) -> float:
        """Return a build's wins less its losses, from -1 to 1, or minus infinity if it cannot be played.

        All scores come from the same dice, so a change that does nothing scores exactly the same. The best of many
        scores is flattered by those dice, and must be checked with `duel`.
        """
        fights = self._rough if is_rough else self.fights
        return sum(weight * self._lead(sheet, foe, fights) for foe, weight in against.items())

    def is_gain(self, changed: Character, sheet: Character, against: Opposition) -> bool:
        """Say whether one build clearly scores more than another. A rough look comes first, and ends most cases."""
        rough = self.score(changed, against, is_rough=True) - self.score(sheet, against, is_rough=True)
        if not rough or rough < -1 / math.sqrt(self._rough):
            return False
        return self.score(changed, against) > self.score(sheet, against) + SURE * self.noise

    def duel(self, sheet: Character, foe: Character, stream: int, fights: int, both_seats: bool = True) -> Duel:
        """Play on dice that no score has seen. Each `stream`, from 1 up, has its own, and so does each seat."""
        seats = [(sheet, foe), (foe, sheet)] if both_seats else [(sheet, foe)]
        tallies = tuple(
            self._play(*pair, draw_at(self.seed, 2 * stream + at), max(1, fights // len(seats)))
            for at, pair in enumerate(seats)
        )
        won, lost = (sum(int(each.counts[at ^ side].sum()) for at, each in enumerate(tallies)) for side in (0, 1))
        return Duel(won, lost, sum(each.fights for each in tallies), tallies)

    def seat_matters(self, sheet: Character) -> bool:
        """Say whether a build beats its own twin by sitting first, or by sitting second."""
        return abs(self._from_first_seat(sheet, sheet, self._rough)) > LOPSIDED + 1 / math.sqrt(self._rough)

    def fight_alike(self, first: Character, second: Character, foe: Character) -> bool:
        """Say whether every fight against a foe ends in the same way and round for two builds."""
        self._count(2 * self.fights)
        try:
            pair = [self._lineup(each, foe) for each in (first, second)]
            return play_paired([pair], self.fights, self.seed, self.engine, self.threads)[0][1].is_unchanged
        except (BadInput, RuleError):  # one of them may be illegal
            return False

    def _lead(self, sheet: Character, foe: Character, fights: int) -> float:
        lead = self._from_first_seat(sheet, foe, fights)
        if math.isinf(lead) or not self.seat_matters(foe):
            return lead
        second = self._from_first_seat(foe, sheet, fights)
        return second if math.isinf(second) else (lead - second) / 2

    def _from_first_seat(self, sheet: Character, foe: Character, fights: int) -> float:
        if (sheet, foe, fights) not in self._leads:
            try:
                counts = self._play(sheet, foe, self.seed, fights).counts
                self._leads[sheet, foe, fights] = int(counts[0].sum() - counts[1].sum()) / fights
                self.tried |= {sheet} if self.space.is_legal(sheet) else set()
            except (BadInput, RuleError):
                self._leads[sheet, foe, fights] = -math.inf
        return self._leads[sheet, foe, fights]

    def _play(self, sheet: Character, foe: Character, seed: int, fights: int) -> Tally:
        self._count(fights)
        try:
            return play_out(Runner(self._lineup(sheet, foe), seed, self.engine, self.threads), fights, self._advance)
        except (BadInput, RuleError) as error:
            if self.space.is_legal(sheet) and self.space.is_legal(foe):
                self.crashes.append(Crash(sheet, foe, error))
            raise

    def _count(self, fights: int) -> None:
        if self.spent + fights > self.budget or self._duels >= self.most_duels:
            raise OutOfFights
        self.spent += fights
        self._duels += 1

    def _lineup(self, sheet: Character, foe: Character) -> Lineup:
        lineup = Lineup(self.space.rules, [sheet, foe], like=self._first)
        self._first = self._first or lineup
        return lineup
