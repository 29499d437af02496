"""The table that runs a rule once for every way that its dice can fall, and adds up the chances."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from workbench.core.code.isolation.repeatability import RepeatabilityChecks
from workbench.core.code.plain_state import fight_state
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.distribution import Dice, Group, as_dice
from workbench.core.dice.throw import ANY, Throw
from workbench.core.errors import TooManyOutcomes, match
from workbench.core.fighter import Fighter, Scene
from workbench.core.pieces.deck import Deck
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.story import Narrator, named
from workbench.core.table import Table
from workbench.simulation.exact.lazy_throw import LazyThrow
from workbench.simulation.exact.size_estimate import Fork, Path, takes_more_runs
from workbench.simulation.exact.state_keys import Constants, identity, state_key
from workbench.simulation.start import Start

MOST_RUNS = 200_000
MOST_ROLLS = 200
RUNS_BEFORE_ESTIMATE = 2_000
TOO_MANY = "The dice can fall in too many ways here for exact odds; use simulate instead."
MARGIN = 1.25  # for the error in that estimate
Events: TypeAlias = list[tuple[str, Any, dict[str, Any]]]  # what, of whom, and its numbers
Chances: TypeAlias = dict[Any, Fraction]
Ways: TypeAlias = dict[Any, int]  # chances as whole numbers in proportion, which add up far quicker than fractions


def _mixed(branches: Sequence[tuple[Ways, int]]) -> Ways:
    """Adds up the outcomes of branches, each of which is taken in so many ways."""
    weights: dict[int, int] = defaultdict(int)
    for branch, count in branches:
        weights[id(branch)] += count  # merged paths share one dict
    distinct = {id(branch): (branch, sum(branch.values())) for branch, _ in branches}
    common = math.lcm(*(total for _, total in distinct.values()))
    outcomes: Ways = defaultdict(int)
    for key, (branch, total) in distinct.items():
        weight = weights[key] * (common // total)
        for outcome, count in branch.items():
            outcomes[outcome] += weight * count
    return outcomes


class _Stop(BaseException):
    """Ends a run at the first roll that its path has no outcome for."""


class EnumeratedTable(Narrator, Table[Any]):
    """Runs a rule once for each path, which is a sequence of outcomes for its rolls.

    `summary` reduces the events and the fighters to the result whose odds are wanted. Two paths with the same summary
    so far and the same state are worked out only once, so later events must change equal summaries equally.
    """

    def __init__(
        self,
        book: Rulebook,
        rules: Rules,
        fighters: Sequence[Fighter],
        summary: Callable[[Events, list[Any]], Hashable],
        choices: Mapping[str, str] | None = None,
        scene: Scene | None = None,
        most_runs: int | None = None,
    ) -> None:
        super().__init__(book, rules, [])
        self._most_runs = most_runs or MOST_RUNS
        self._trials = RepeatabilityChecks(
            book.snapshot, frozenset(each.tactic.name for each in (*fighters, *self._deciders))
        )
        self.asked: set[str] = set()
        self.choosers: set[int] = set()  # the seats whose tactics had a choice to make
        self._start = Start(fighters, scene, book.snapshot.guard)
        self._summary, self._choices = summary, choices or {}
        self._known: dict[Hashable, Ways] = {}
        self._constants = Constants()
        self._runs = 0
        self._is_checking = False  # whether a path is being run a second time
        self._stopped_at: Fork | None = None
        self._rolled: Iterator[int] = iter(())  # which the watchdog may read before the first run
        self._ours = {*vars(self), "_ours", "_seats", "_events"} | ({"scene"} if scene else set())

    def chances(self, play: Callable[..., None], seats: Sequence[int] = (0,)) -> Chances:
        """Gives the chance of each summary after `play(rules, table, *fighters)`, for the fighters in these seats."""
        self._seats = seats
        with designers_code(lambda: self._rolled):
            outcomes = self._explore(play, ())
            self._trials.after_all_paths()
        self._book.snapshot.check()
        total = sum(outcomes.values())
        return {outcome: Fraction(count, total) for outcome, count in outcomes.items()}

    def _again(self, play: Callable[..., None], path: Path) -> object:
        self._is_checking = True
        try:
            return self._explore(play, path), fight_state(self)
        finally:
            self._is_checking = False

    def _run(self, play: Callable[..., None], rolled: Path) -> Fork | None:
        """Plays the rule from the start with these outcomes, and gives the roll at which they ran out, if they did."""
        if len(rolled) > MOST_ROLLS:
            raise TooManyOutcomes(TOO_MANY)
        for name in vars(self).keys() - self._ours:  # whatever the game kept on the table, on another path
            delattr(self, name)
        self.fighters, scene = self._start.restore()
        self._set_scene(scene)
        self._seat_deciders()
        if self._book.table_extension:  # which starts its memory afresh
            self._book.table_extension(self)
        self.order, self.round, self.ordered_in = self.fighters[:], 1, 0
        self._events: Events = []
        self._rolled, self._stopped_at = iter(rolled), None
        with suppress(_Stop):
            play(self._rules, self, *[self.fighters[seat] for seat in self._seats])
        return self._stopped_at  # even if a rule's bare `except` has swallowed _Stop

    def _explore(self, play: Callable[..., None], rolled: Path) -> Ways:
        self._runs += 1
        if self._runs > self._most_runs:
            raise TooManyOutcomes(TOO_MANY)
        if self._runs == RUNS_BEFORE_ESTIMATE and takes_more_runs(MARGIN * self._most_runs, partial(self._run, play)):
            raise TooManyOutcomes(TOO_MANY)
        fork = self._run(play, rolled)
        if fork is None:
            outcome = self._summary(self._events, self.fighters)
            if not self._is_checking:
                self._trials.after_path(lambda: self._again(play, rolled))
            return {outcome: 1}
        if self._is_checking:
            return {}
        ways, key = fork
        if known := self._known.get(key):
            return known

        branches = [(self._explore(play, (*rolled, total)), count) for total, count in ways.items()]
        outcomes = _mixed(branches)
        if key:
            self._known[key] = outcomes
        return outcomes

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        if times < 1:
            return 0
        for total in self._rolled:
            return total
        ways = (as_dice(dice).times(times) if times > 1 else as_dice(dice)).ways
        key = state_key(self, EnumeratedTable._run.__code__, self._constants) if self._has_no_other_state() else None
        raise self._stop(Fork(ways, key and (key, identity(ways), self._summary(self._events, self.fighters))))

    def _may_have_effects(self) -> bool:
        return True  # which is quicker than looking on every path, since few paths take a turn

    def _has_no_other_state(self) -> bool:
        """A key leaves out the rules' globals, a learned tactic's memory and whatever a game keeps on the table."""
        return (
            vars(self).keys() <= self._ours
            and not self._book.table_extension
            and not self._book.snapshot.guard.changed()
        )

    def reroll(self, who: Any, topic: str, throw: Throw, keep: Sequence[int] = (), most: int = ANY) -> Throw:
        assert isinstance(throw, LazyThrow)
        return throw.rerolled(keep, most)

    def ask(self, who: Any, topic: str, stand_in: str) -> str:
        self.asked.add(topic)
        return self._choices.get(topic, stand_in)

    def _thrown(self, who: Any, topic: str, groups: list[Group], flat: int) -> Throw:
        return LazyThrow(groups, flat, self._fork)

    def _deal(self, who: Any, topic: str, deck: Deck[Any], pile: list[int]) -> int:
        return self._fork(dict.fromkeys(pile, 1))

    def _fork(self, ways: Mapping[int, int]) -> int:
        for value in self._rolled:
            return value
        raise self._stop(Fork(ways, None))

    def _stop(self, fork: Fork) -> _Stop:
        self._stopped_at = self._stopped_at or fork
        return _Stop()

    def tell(self, event: str, who: Fighter, story: str, /, **numbers: Any) -> None:
        self._events.append((event, who, numbers))

    def _lot(self, count: int) -> int:
        # Not a roll that anyone sees. The 0 keeps 66 lots from being d66.
        return EnumeratedTable.roll(self, None, "", Dice(f"d0{count}")) - 1

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        self.asked.add(topic)
        if topic not in self._choices:
            if len(options) > 1:
                self.choosers.add(who.seat)
            return suggested
        names = [str(named(option)) for option in options]
        return names.index(match(f"{topic} option", self._choices[topic], names))
