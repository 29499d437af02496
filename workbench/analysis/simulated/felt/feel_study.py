"""Works out the measures of how a matchup feels. Each kind is played only when one of its measures is asked for."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workbench.analysis.display.progress import progress, say_why_slow
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.felt.pace import Pace, pace_of, workspace_logs
from workbench.analysis.simulated.felt.samples import Sample
from workbench.core.errors import folded, match
from workbench.core.figures.keys import ROUNDS, tracked_names
from workbench.core.figures.measures import FELT, FELT_BY_FIGHTERS, FIRST_MOVER, SPIRAL, TENSION
from workbench.core.lineup import Lineup
from workbench.simulation.feel import taking_part as counts
from workbench.simulation.feel.chances import Chances, tension_of
from workbench.simulation.feel.spiral import Pairs, Spiral
from workbench.simulation.feel.taking_part import Doings, TakingPartTable
from workbench.simulation.feel.watching import WatchedFights
from workbench.simulation.figures.measures import split
from workbench.simulation.figures.simulated_table import result_of
from workbench.simulation.runner import Disagreed, Runner

USUAL_FIGHTS = 2_000
BUDGET_A_FIGHT = 300
# The usual budget is also held to so many draws from the dice, which is some seconds' work.
MOST_DRAWS_COMPILED, MOST_DRAWS_PLAIN = 100_000_000, 2_000_000
FEWEST_FOLLOWED = 10  # fights, whatever the budget
REDRAWS = 8


def is_felt(lineup: Lineup, name: str) -> bool:
    """Says whether a name is a measure of feel. A designer's own measure or tracked value of that name comes first."""
    if any(callable(each) and folded(own) == folded(name) for own, each in lineup.measures.items()):
        return False
    who, _, figure = name.rpartition(".")
    if not who:
        return folded(name) in map(folded, FELT)
    kind: Any = lineup.book.game.fighter
    return folded(figure) in {*map(folded, FELT_BY_FIGHTERS)} - {*map(folded, tracked_names(kind))}


class Watched:
    """The fights of one runner that have been watched so far. Asking for more plays only the new ones."""

    def __init__(self, runner: Runner) -> None:
        self.runner = Runner(runner.lineup, runner.seed, runner.engine, runner.most_workers)  # type: ignore[arg-type]
        self._doings: list[Doings] = []
        self._pairs: list[Pairs] = []
        self._chances: Chances | None = None

    def doings(self, fights: int) -> list[Doings]:
        watched = WatchedFights(self.runner.lineup, self.runner.seed, TakingPartTable)

        def play(number: int) -> Doings:
            doings = Doings()
            doings.winner, doings.rounds = result_of(watched.watch(number, doings))
            return doings

        return _extended(self._doings, fights, play)

    @cached_property
    def spiral(self) -> Spiral:
        return Spiral(self.runner.lineup, self.runner.seed)

    def pairs(self, fights: int) -> list[Pairs]:
        return _extended(self._pairs, fights, self.spiral.play)

    def chances(self, fights: int, budget: int | None) -> Chances:
        """Follows fights until there are this many, or until the budget is spent."""
        runner = self.runner
        with progress(0) as advance:
            while True:
                chances = self._chances = self._chances or Chances(runner)
                try:
                    runner.check_trust()
                    if len(chances.courses) >= fights or self._is_spent(chances, fights, budget):
                        return chances
                    chances.add_fight(advance)
                except Disagreed:
                    self._chances = None
                if runner.wanted_compiling and runner.why_not_compiled:
                    say_why_slow(runner.why_not_compiled, runner.obstacle)

    def _is_spent(self, chances: Chances, fights: int, budget: int | None) -> bool:
        if len(chances.courses) < FEWEST_FOLLOWED:
            return False
        if budget is None:
            is_plain = self.runner.engine == "interpreted" or self.runner.obstacle
            first = chances.courses[:FEWEST_FOLLOWED]
            work = sum(each.draws + len(each.positions) for each in first) / len(first) + 1
            budget = int(min(BUDGET_A_FIGHT * fights, (MOST_DRAWS_PLAIN if is_plain else MOST_DRAWS_COMPILED) / work))
        return chances.spent >= budget


def _extended(found: list[Any], fights: int, play: Callable[[int], Any]) -> list[Any]:
    with progress(max(0, fights - len(found))) as advance:
        for number in range(len(found), fights):
            found.append(play(number))
            advance(1)
    return found[:fights]


class FeelStudy:
    """The measures of feel for the first `fights` of a simulation."""

    def __init__(self, watched: Watched, fights: int, budget: int | None = None, pace: Pace | None = None) -> None:
        self.watched, self.fights, self._budget, self._pace = watched, fights, budget, pace
        self.lineup, self._rows = watched.runner.lineup, watched.runner.rows
        self._samples: dict[str, Sample] = {}

    @cached_property
    def pace(self) -> Pace:
        return self._pace or pace_of(self.lineup.book.game.name, self.lineup.seconds, workspace_logs())

    @cached_property
    def doings(self) -> list[Doings]:
        return self.watched.doings(self.fights)

    @cached_property
    def fighters(self) -> dict[str, list[Hashable]]:
        """Gives the rows of each fighter, with copies of one character together under that character's name."""
        rows = {row for each in self.doings for row, did in each.by_row.items() if any(did.values())}
        copies = {row: name for name, some in self._rows.copies.items() for row in some}
        found: dict[str, list[Hashable]] = {}
        for row, name in self._rows.names(rows).items():
            if row in rows:
                found.setdefault(copies.get(row, name), []).append(row)
        return found

    def total(self, count: str, rows: list[Hashable]) -> Any:
        """Gives one of the counts of taking part, summed over these rows, for each fight."""
        return np.array([sum(each.by_row[row][count] for row in rows if row in each.by_row) for each in self.doings])

    def side_of(self, fighter: str) -> int | None:
        return self._rows.side(self.fighters[fighter][0])

    def measure(self, name: str) -> Estimate:
        return self._sample(name).estimate()

    def change_from(self, other: "FeelStudy", name: str, tests: int = 1) -> Estimate:
        return self._sample(name).change_from(other._sample(name), tests)

    def _sample(self, name: str) -> Sample:
        if name not in self._samples:
            self._samples[name] = (
                self._of_fighter(name) if "." in name else self._of_fight(match("measure", name, FELT))
            )
        return self._samples[name]

    def _of_fight(self, name: str) -> Sample:
        if name in TENSION:
            return self._tension[TENSION.index(name)]
        if name == SPIRAL:
            return self._spiral(None)
        if name == FIRST_MOVER:
            # An adventure has a first mover in every scene, and one result.
            is_contest = len(self.lineup.sides) > 1 and not self.lineup.adventure
            counted = [is_contest and each.winner >= 0 and each.first_side is not None for each in self.doings]
            won = [is_contest and each.winner == each.first_side for each in self.doings]
            return Sample(won, counted, "share")
        rolls, choices = np.array([(each.rolls, each.choices) for each in self.doings]).T
        amounts = self.pace.seconds(rolls, choices) / 60 if name == "minutes" else rolls if name == "rolls" else choices
        return Sample(amounts, np.ones(self.fights))

    def _of_fighter(self, name: str) -> Sample:
        named = {who: [row] for who, row in self._rows.starters.items()} | self.fighters
        who, figure = split(name, named, [])
        rows, figure = named[match("fighter", who, named)], match("measure", figure, FELT_BY_FIGHTERS)
        total = partial(self.total, rows=rows)
        if figure == SPIRAL:
            return self._spiral(rows)
        if figure == "wait":
            return Sample(
                self.pace.seconds(total(counts.ROLLS_WAITED), total(counts.CHOICES_WAITED)), total(counts.WAITS)
            )
        if figure == "idle":
            return Sample(total(counts.IDLE), total(ROUNDS), "share")
        if figure == "out before acting":
            return Sample(total(counts.OUT_FIRST), total(counts.SCENES), "share")
        # As with other figures, those who are not in every fight have means over the fights that they are in.
        is_always = rows[0] in self._rows.deciders.values()
        present = [sum(is_always or any(each.by_row.get(row, {}).values()) for row in rows) for each in self.doings]
        return Sample(total(counts.DECISIONS), present)

    def _spiral(self, rows: list[Hashable] | None) -> Sample:
        sums = [
            sum((np.array(each) for row, each in pairs.items() if rows is None or row in rows), np.zeros(3))
            for pairs in self.watched.pairs(self.fights)
        ]
        hurt, healed, _ = np.array(sums, float).T
        return Sample(healed - hurt, healed, "share", is_loss=True)

    @cached_property
    def chances(self) -> Chances:
        return self.watched.chances(self.fights, self._budget)

    @cached_property
    def _tension(self) -> list[Sample]:
        courses = self.chances.courses[: self.fights]
        positions = list(dict.fromkeys(position for each in courses for position in each.positions))
        places = {position: at for at, position in enumerate(positions)}
        paths = [[places[position] for position in each.positions] for each in courses]
        found = np.array([each.chances for each in positions]).reshape(len(positions), self.chances.sides)
        played = np.array([each.played for each in positions], int)[:, None]

        def counted(chances: Any) -> Any:
            each_fight = (tension_of(chances[path], each.winner) for path, each in zip(paths, courses, strict=True))
            return np.array(list(each_fight), float).T

        # The chances are themselves estimates. Drawing them again shows how far that may move each measure.
        generator, amounts = np.random.default_rng(0), counted(found)
        redrawn = [counted(generator.binomial(played, found) / played).sum(1) for _ in range(REDRAWS)]
        doubts = np.sqrt(np.mean((np.array(redrawn) - amounts.sum(1)) ** 2, 0))
        ones, rounds = np.ones(len(courses)), np.array([len(path) for path in paths])
        kinds: list[tuple[Any, Any]] = [(ones, "share"), (rounds, "share"), (ones, "number")]
        return [
            Sample(amount, whole, unit, doubt / max(1, whole.sum()))
            for amount, doubt, (whole, unit) in zip(amounts, doubts, kinds, strict=True)
        ]


_studies: WeakKeyDictionary[Runner, FeelStudy] = WeakKeyDictionary()


def study_of(runner: Runner, fights: int) -> FeelStudy:
    """Gives the study of a runner's first fights. It lasts as long as the runner, so a longer run only adds to it."""
    last = _studies.get(runner)
    fights = min(fights, USUAL_FIGHTS)
    if last is None or last.fights != fights:
        last = _studies[runner] = FeelStudy(last.watched if last else Watched(runner), fights)
    return last
