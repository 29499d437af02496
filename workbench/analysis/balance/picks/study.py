"""Takes a list of picks through each step of its valuation, keeping what it finds as it goes."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from workbench.analysis.balance.picks.bench import ALONE, Bench, typical_chance
from workbench.analysis.balance.picks.changes import Changes, key_of
from workbench.analysis.balance.picks.matchup import Arena
from workbench.analysis.balance.picks.pairs import PairSearch
from workbench.analysis.balance.picks.singles import Valued, judge
from workbench.analysis.balance.picks.unused import Offer, offers, passed_over
from workbench.analysis.balance.trials import Trials
from workbench.analysis.learned.learn import Learned, learn
from workbench.core.sheet import Character

SAMPLED = 5  # picks, to see whether the matchup is lopsided
MOST_LEARNED = 10  # picks
TRAINING = 10  # times the fights for a pick


class Study:
    """`valued` has the picks that have been played. `bench` and `pairs` are None until it gets that far."""

    def __init__(self, trials: Trials, matchup: Arena, changes: Changes, picks: Sequence[Valued], aim: str) -> None:
        self.trials, self.asked, self.changes, self.picks, self.aim = trials, matchup, changes, picks, aim
        self.valued: list[Valued] = []
        self.bench: Bench | None = None
        self.pairs: PairSearch | None = None

    @property
    def sheets(self) -> int:
        """Return how many different sheets must be played to value each pick alone."""
        return len({key_of(sheet) for each in self.picks for sheet in (self.asked.sheet, *each.change[:2])})

    def run(self, fights: int, may_even: bool, with_pairs: bool, with_learner: bool) -> None:
        self.valued, self.pairs = [], None
        share = 1 + 2 * with_pairs + with_learner  # of the budget, one part in this many and one more goes on singles
        fights = min(fights, self.trials.budget // (share + 1) // self.sheets)
        self.bench = bench = Bench(
            self.trials, self._evened(fights) if may_even else self.asked, fights, self.aim == "most"
        )
        usual: dict[Hashable, set[Offer]] = {}
        for pick in self.picks:
            pick.verdict = None
            if self._value(bench, pick):
                if (key := key_of(pick.change.bare)) not in usual:
                    usual[key] = offers(pick.bare, self.asked.seat)
                pick.is_unused = not pick.gain.is_detectable and bool(
                    passed_over(pick.option.name, pick.bare, pick.full, usual[key], self.asked.seat)
                )
                self.valued.append(pick)
        if with_learner:
            self._learn(bench, [each for each in self.valued if each.is_unused][:MOST_LEARNED])
        judge(bench, self.valued, self.trials.left // (3 if with_pairs else 1))
        if with_pairs:
            self.pairs = PairSearch(bench, self.changes, self.valued)
            self.pairs.run()

    def _evened(self, fights: int) -> Arena:
        sheets = [each.change.full for each in self.picks[:: -(-len(self.picks) // SAMPLED)]]
        fights = max(10, min(400, fights // 10))
        return self.asked.evened(lambda matchup: typical_chance(self.trials, matchup, sheets, fights))

    def _value(self, bench: Bench, pick: Valued) -> bool:
        if played := pick.play(bench, ALONE, bench.fights):
            pick.bare, pick.full, pick.gain = *played, bench.scale.gain(*played, len(self.picks))
        return bool(played)

    def _learn(self, bench: Bench, picks: Sequence[Valued]) -> None:
        """Train a player with each pick and one without it, so that better play in general is not put down to it."""
        trials, found = self.trials, dict[Hashable, Learned]()
        players = len({key_of(sheet) for each in picks for sheet in each.change[:2]})
        # A learner also plays fights to test itself, which come to less than its training.
        fights = max(1, min(TRAINING * bench.fights, trials.left // 4 // max(1, players)))

        def learned(sheet: Character) -> Learned:
            if (key := key_of(sheet)) not in found:
                with trials.counting():
                    found[key] = learn(
                        trials.rules,
                        *bench.matchup.sides(sheet),
                        fights=fights,
                        seed=trials.seed + 1,
                        aim=self.aim,
                        engine=trials.engine,
                        threads=trials.threads,
                        measures=trials.measures,
                    )
                if (run := found[key].training_run) and run.done < run.fights:
                    raise KeyboardInterrupt  # which the learner caught
            return found[key]

        for pick in picks:
            taught = replace(pick, learned=(learned(pick.change.bare), learned(pick.change.full)))
            self._value(bench, taught)
            self.valued[self.valued.index(pick)] = taught
