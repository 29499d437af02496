"""Exact odds: running a piece of a game once for every way that its dice can fall."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from workbench.core.code.outline import standing_at
from workbench.core.code.trials import Trials
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, match
from workbench.core.fighter import Fighter, Moment
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.story import Narrator, named
from workbench.core.table import Table
from workbench.simulation.exact.futures import future_of

MOST_RUNS = 200_000
MOST_ROLLS = 200
Events: TypeAlias = list[tuple[str, dict[str, Any]]]
Chances: TypeAlias = dict[Any, Fraction]


class _Fork(BaseException):
    def __init__(self, ways: Mapping[int, int], future: Hashable | None) -> None:
        self.ways, self.future = ways, future


class EnumeratedTable(Narrator, Table[Any]):
    """`summary` reduces what was told, and the fighters, to the outcome whose odds are wanted.

    It must add up: paths with the same summary so far, and the same future, are worked out only once.
    """

    def __init__(
        self,
        book: Rulebook,
        rules: Rules,
        fighters: Sequence[Fighter],
        summary: Callable[[Events, list[Any]], Hashable],
        choices: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(book, rules, [])
        self.round = 1
        self._trials = Trials(book.snapshot, frozenset(each.tactic.name for each in fighters))
        self.asked: set[str] = set()
        self._start, self._summary, self._choices = Moment(fighters), summary, choices or {}
        self._known: dict[Hashable, Chances] = {}
        self._runs = 0
        self._is_checking = False  # a path that has been gone through already

    def chances(self, play: Callable[..., None]) -> Chances:
        """The odds of each summary after `play(rules, table, *fighters)`."""
        with designers_code(lambda: self._runs):
            chances = self._explore(play, ())
            self._trials.after_all_paths()
        self._book.snapshot.check()
        return chances

    def _again(self, play: Callable[..., None], path: tuple[int, ...]) -> object:
        self._is_checking = True
        try:
            return self._explore(play, path), standing_at(self)
        finally:
            self._is_checking = False

    def _explore(self, play: Callable[..., None], rolled: tuple[int, ...]) -> Chances:
        self._runs += 1
        if self._runs > MOST_RUNS or len(rolled) > MOST_ROLLS:
            raise BadInput("The dice can fall in too many ways here for exact odds; use simulate instead.")
        self.fighters = self._start.restore()
        self.order = self.fighters[:]
        self._events: Events = []
        self._rolled = iter(rolled)
        try:
            play(self._rules, self, *self.fighters)
            outcome = self._summary(self._events, self.fighters)
            if not self._is_checking:
                self._trials.after_path(lambda: self._again(play, rolled))
            return {outcome: Fraction(1)}
        except _Fork as fork:
            if self._is_checking:
                return {}
            ways, key = fork.ways, fork.future and (fork.future, self._summary(self._events, self.fighters))
        if key in self._known:
            return self._known[key]

        branches = [(self._explore(play, (*rolled, total)), count) for total, count in ways.items()]
        weights: dict[int, int] = defaultdict(int)
        for branch, count in branches:
            weights[id(branch)] += count
        chances: Chances = defaultdict(Fraction)
        for branch in {id(branch): branch for branch, _ in branches}.values():
            weight = Fraction(weights[id(branch)], sum(ways.values()))
            for outcome, chance in branch.items():
                chances[outcome] += weight * chance
        if key:
            self._known[key] = chances
        return chances

    def roll(self, who: Any, topic: str, dice: Dice, times: int = 1) -> int:
        if times < 1:
            return 0
        for total in self._rolled:
            return total
        pool = dice.times(times) if times > 1 else dice
        future = future_of(self)
        raise _Fork(pool.ways, future and (future, pool))

    def tell(self, event: str, who: Fighter, story: str, /, **numbers: Any) -> None:
        self._events.append((event, numbers))

    def _lot(self, count: int) -> int:
        return self.roll(None, "", Dice(f"d0{count}")) - 1  # the 0 keeps 66 lots from being d66

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        self.asked.add(topic)
        if topic not in self._choices:
            return suggested
        names = [str(named(option)) for option in options]
        return names.index(match(f"{topic} option", self._choices[topic], names))
