"""Plays a plan's matchups within a budget of fights, and finds the head count at which each pairing tips."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from workbench.analysis.balance.matchups.plan import Kind, Pairing, Plan, PlannedMatchup
from workbench.analysis.simulated.tallies import Tally, play_paired
from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import Lineup
from workbench.simulation.runner import Engine

MOST_COPIES = 6  # of one character on a side
MOST_FAILURES = 30  # after which the rules are too broken to be worth more time
Problem = BadInput | RuleError


@dataclass(frozen=True)
class PlayedMatchup:
    """A matchup with a tally for each version of the rules. The later ones are paired with the first."""

    matchup: PlannedMatchup
    tallies: Sequence[Tally]


@dataclass(frozen=True)
class Failure:
    """A matchup that cannot be played. `errors` has what each version raised, or None where it raised nothing."""

    matchup: PlannedMatchup
    errors: Sequence[Problem | None]


class MatchupSurvey:
    """Collects `played` and `failures`. They are kept if `run` is interrupted, and `spent` counts every fight."""

    def __init__(self, plan: Plan, fights: int, seed: int, engine: Engine = "auto", threads: int | None = None) -> None:
        self.plan, self.fights, self.seed, self.engine, self.threads = plan, fights, seed, engine, threads
        self.played: dict[str, PlayedMatchup] = {}
        self.failures: dict[str, Failure] = {}
        self.spent = 0
        self.is_complete = False
        self._latest: dict[int, Lineup] = {}  # of each version, so that the next can share its rulebook

    def run(self, budget: int) -> None:
        """Play the plan's matchups in order, until there are no more or the next would go over the budget."""
        for item in self.plan:
            for matchup in self._until_tipped(item) if isinstance(item, Pairing) else [item]:
                if matchup.name in self.played or matchup.name in self.failures:
                    continue
                if self.spent + self.fights * len(matchup.sides) > budget or len(self.failures) >= MOST_FAILURES:
                    return
                if played := self.play(matchup, self.fights, self.seed):
                    self.played[matchup.name] = played
        self.is_complete = True

    def play(self, matchup: PlannedMatchup, fights: int, seed: int) -> PlayedMatchup | None:
        """Play one matchup under every version on the same dice. If any raises, record that and return None."""
        self.spent += fights * len(matchup.sides)
        versions = range(len(matchup.sides))
        with suppress(BadInput, RuleError):
            return PlayedMatchup(matchup, self._tallies(matchup, versions, fights, seed))
        self.failures[matchup.name] = Failure(matchup, [self._error(matchup, at, fights, seed) for at in versions])
        return None

    def covered(self, kind: Kind) -> list[str]:
        """Name the encounters, pairings or picks that were played."""
        return list({each.matchup.covers: None for each in self.played.values() if each.matchup.kind == kind})

    def closest(self) -> list[PlayedMatchup]:
        """Return every encounter, and of each pairing or pick the matchup that is nearest to even."""
        found: dict[tuple[Kind, str], PlayedMatchup] = {}
        for played in sorted(self.played.values(), key=lambda each: abs(each.tallies[0].share(0) - 0.5)):
            found.setdefault((played.matchup.kind, played.matchup.family), played)
        return [each for each in self.played.values() if found[each.matchup.kind, each.matchup.family] is each]

    def _until_tipped(self, pairing: Pairing) -> Iterator[PlannedMatchup]:
        """Yield a pairing with one of each, and then with more of the losers until they win under every version."""
        if not pairing.second:
            for count in range(1, MOST_COPIES + 1):
                yield (matchup := pairing.at(count))
                if self._always_wins(matchup, 0, 0.8):
                    break
            return
        yield (duel := pairing.at(1, 1))
        for is_swapped in (False, True):
            matchup, crowd = duel, 0 if is_swapped else 1
            for count in range(2, MOST_COPIES + 1):
                if self._always_wins(matchup, crowd, 0.5):
                    break
                yield (matchup := pairing.at(1, count, is_swapped=is_swapped))
                crowd = 1

    def _always_wins(self, matchup: PlannedMatchup, side: int, share: float) -> bool:
        """Say whether a side wins this share under every version. A failure counts, as more heads will not mend it."""
        played = self.played.get(matchup.name)
        return not played or all(tally.share(side) >= share for tally in played.tallies)

    def _tallies(self, matchup: PlannedMatchup, versions: Sequence[int], fights: int, seed: int) -> list[Tally]:
        lineups = [Lineup(self.plan.versions[at], matchup.sides[at], like=self._latest.get(at)) for at in versions]
        self._latest.update(zip(versions, lineups, strict=True))
        return play_paired([lineups], fights, seed, self.engine, self.threads)[0]

    def _error(self, matchup: PlannedMatchup, version: int, fights: int, seed: int) -> Problem | None:
        try:
            self._tallies(matchup, [version], fights, seed)
        except (BadInput, RuleError) as error:
            return error
        return None
