"""Exact odds: running a piece of a game once for every way that its dice can fall."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from workbench.core.dice import Dice
from workbench.core.errors import BadInput, match
from workbench.core.fighter import Fighter, Moment
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.story import named
from workbench.core.table import Table
from workbench.core.watchdog import designers_code

MOST_PATHS = 500_000


class Path(NamedTuple):
    """One way that things can go, which happens `ways` times in `out_of`."""

    ways: int
    out_of: int
    events: list[tuple[str, dict[str, Any]]]
    fighters: list[Any]


class EnumeratedTable(Table[Any]):
    """Follows a trail of roll outcomes, and takes the first outcome of any roll beyond its end."""

    def __init__(self, book: Rulebook, rules: Rules, choices: Mapping[str, str]) -> None:
        super().__init__(book, rules, [])
        self.round = 1
        self.asked: set[str] = set()
        self._choices = choices
        self._trail: list[list[Any]] = []  # for each roll: which outcome is being tried, all of them, and their weight
        self._depth = 0

    def paths(self, fighters: Sequence[Fighter], play: Callable[..., None]) -> Iterator[Path]:
        start, trail = Moment(fighters), self._trail
        count = 0
        with designers_code(lambda: count):
            for count in range(MOST_PATHS):  # noqa: B007 (the watchdog reads it)
                self.fighters = start.restore()
                self.order = self.fighters[:]
                self._events: list[tuple[str, dict[str, Any]]] = []
                self._depth, self._ways, self._out_of = 0, 1, 1
                play(self._rules, self, *self.fighters)
                yield Path(self._ways, self._out_of, self._events, self.fighters)
                while trail and trail[-1][0] == len(trail[-1][1]) - 1:
                    trail.pop()
                if not trail:
                    return
                trail[-1][0] += 1
        raise BadInput(f"The dice can fall in more than {MOST_PATHS:,} ways here; use simulate instead.")

    def roll(self, who: Any, topic: str, dice: Dice, times: int = 1) -> int:
        if times < 1:
            return 0
        if self._depth == len(self._trail):
            self._branch((dice.times(times) if times > 1 else dice).ways)
        at, outcomes, out_of = self._trail[self._depth]
        total, ways = outcomes[at]
        self._depth += 1
        self._ways *= ways
        self._out_of *= out_of
        return total  # type: ignore[no-any-return]

    def tell(self, event: str, who: Fighter, story: str, /, **numbers: Any) -> None:
        self._events.append((event, numbers))

    def _branch(self, ways: Mapping[int, int]) -> None:
        if self._depth > 1_000:
            raise BadInput("The dice can be rolled again without end here, so there are no exact odds; use simulate.")
        self._trail.append([0, list(ways.items()), sum(ways.values())])

    def _lot(self, count: int) -> int:
        return self.roll(None, "", Dice(f"d{count}")) - 1

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        self.asked.add(topic)
        if topic not in self._choices:
            return suggested
        names = [str(named(option)) for option in options]
        return names.index(match(f"{topic} option", self._choices[topic], names))
