"""Plays the fights that an analysis asks for, and turns their counts into estimates."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar, get_args

import numpy as np

from workbench.analysis import estimates
from workbench.analysis.display.progress import progress, say_why_slow
from workbench.analysis.estimates import Estimate
from workbench.analysis.side_names import outcome_of_side
from workbench.analysis.simulated.felt.feel_study import FeelStudy, is_felt, study_of
from workbench.analysis.simulated.figure_summary import FigureSummary
from workbench.core.errors import BadInput, folded, match, whole_number
from workbench.core.figures.measures import BUILT_IN, Measure, Measures, named_measures
from workbench.core.lineup import Lineup
from workbench.core.table import DRAW, UNFINISHED
from workbench.simulation.counts import Counts
from workbench.simulation.runner import MOST_FIGHTS, Batch, Disagreed, Engine, Runner, as_one

T = TypeVar("T")
Advance = Callable[[int], None]
STRIDE = 200_000
_OUTCOMES = {"wins": 0, "unfinished": UNFINISHED}


class Tally(Counts):
    """Counts of simulated fights, with methods that turn them into estimates."""

    baseline: "Tally | None" = None  # set by whoever pairs it
    _reckoned: tuple[int, FigureSummary] | None = None

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._largest_changes = dict.fromkeys(["rounds", *self.spreads], 0.0)

    def pair(self, batch: Batch, baseline: Batch) -> None:
        super().pair(batch, baseline)
        if len(batch.outcomes):
            measured = (batch.measured[:, at] - baseline.measured[:, at] for at in range(len(self.spreads)))
            for name, changes in zip(self._largest_changes, [batch.rounds - baseline.rounds, *measured], strict=True):
                self._largest_changes[name] = float(
                    np.nanmax(np.abs(changes).astype(float), initial=self._largest_changes[name])
                )

    @property
    def outcomes(self) -> dict[int, str]:
        """Map each outcome's index to its name. Draws are left out if there were none."""
        wins = {side: outcome_of_side(self.lineup, side) for side in range(len(self.lineup.sides))}
        nobody = "Lost" if len(wins) == 1 else "Lost, to no foe" if self.lineup.adventure else "Draw"
        return {
            **wins,
            **({DRAW: nobody} if self.counts[DRAW].any() else {}),
            UNFINISHED: "Unfinished",
        }

    def share(self, outcome: int) -> Estimate:
        return estimates.share(int(self.counts[outcome].sum()), self.fights)

    def mean_rounds(self) -> Estimate:
        lengths, rounds = self.counts.sum(0), np.arange(self.counts.shape[1])
        return estimates.mean(int(lengths @ rounds), int(lengths @ rounds**2), self.fights, floor=0)

    @property
    def reckoning(self) -> FigureSummary:
        if self._reckoned is None or self._reckoned[0] != self.fights:
            self._reckoned = self.fights, FigureSummary(self)
        return self._reckoned[1]

    def measure(self, name: str) -> Estimate:
        """Estimate "wins" (the first side's), "unfinished", "rounds", a designer's measure or a fighter's figure."""
        if folded(name) in BUILT_IN:
            return self.mean_rounds() if folded(name) == "rounds" else self.share(_OUTCOMES[folded(name)])
        return self.felt.measure(name) if is_felt(self.lineup, name) else self.reckoning.measure(name)

    @property
    def felt(self) -> FeelStudy:
        """The measures of how these fights feel, which are taken from the first few thousand at most."""
        return study_of(self.runner, self.fights)

    def change_in(self, name: str, tests: int = 1) -> Estimate:
        """Estimate how far a measure differs from that of the baseline with which this tally was paired."""
        if folded(name) in BUILT_IN:
            is_length = folded(name) == "rounds"
            return self.change_in_rounds(tests) if is_length else self.change(_OUTCOMES[folded(name)], tests)
        assert self.baseline
        if is_felt(self.lineup, name):
            return self.felt.change_from(self.baseline.felt, name, tests)
        ours, theirs = self.measure(name), self.baseline.measure(name)
        units = [each.reckoning.columns.units for each in (self, self.baseline)]
        if folded(name.rpartition(".")[2]) in ("dealt", "taken") and all(units) and units[0] != units[1]:
            raise BadInput(f"{name} is in {units[0][0]} in one version and {units[1][0]} in another, so name the unit.")
        changes = self._changes.get(name)
        is_kept = self.reckoning.is_kept(name) and self.baseline.reckoning.is_kept(name)
        if not (changes and is_kept and changes.count == ours.n == theirs.n > 0):
            return estimates.difference(ours, theirs, tests)
        if ours.unit == theirs.unit == "share":
            gained, lost = (round((changes.squares + sign * changes.total) / 2) for sign in (1, -1))
            return estimates.paired_difference(gained, lost, changes.count, tests)
        return estimates.mean_change(changes.total, changes.squares, self._largest_changes[name], changes.count, tests)

    def change(self, outcome: int, tests: int = 1) -> Estimate:
        return estimates.paired_difference(int(self._gained[outcome]), int(self._lost[outcome]), self.fights, tests)

    def change_in_rounds(self, tests: int = 1) -> Estimate:
        largest = self._largest_changes["rounds"]
        return estimates.mean_change(self._longer, self._longer_squared, largest, self.fights, tests)


def checked_fights(fights: int) -> int:
    return whole_number("fights", fights, 1, MOST_FIGHTS)


def check_engine(engine: Engine, threads: int | None) -> None:
    match("engine", engine, get_args(Engine))
    if threads is not None:
        whole_number("threads", threads, 1, 256)


def asked_measures(measure: Measure | None, measures: Measures) -> dict[str, Measure]:
    """Merge the `measure` and `measures` arguments by name, in that order. With neither, the measure is "wins"."""
    first, rest = named_measures([] if measure is None else [measure]), named_measures(measures)
    if clash := next((name for name in first if rest.get(name, measure) != measure), None):
        raise BadInput(f"Two measures are called {clash}. Give them all in measures=, as a dict that names each.")
    return first | rest or {"wins": "wins"}


def play_out(runner: Runner, fights: int, advance: Advance = lambda count: None) -> Tally:
    return _agreed([runner], advance, lambda advance: _counted(runner, fights, advance))


def play_each(
    lineups: Sequence[Lineup], fights: int, seed: int, engine: Engine = "auto", threads: int | None = None
) -> list[Tally]:
    fights, runners = checked_fights(fights), [Runner(lineup, seed, engine, threads) for lineup in lineups]
    with progress(fights * len(lineups)) as advance:
        return _agreed(runners, advance, lambda advance: [_counted(runner, fights, advance) for runner in runners])


def play_paired(
    groups: Sequence[Sequence[Lineup]], fights: int, seed: int, engine: Engine = "auto", threads: int | None = None
) -> list[list[Tally]]:
    """Play groups of lineups on the same seeds, pairing each lineup fight by fight with the first of its group."""
    fights, runners = (
        checked_fights(fights),
        [[Runner(lineup, seed, engine, threads) for lineup in group] for group in groups],
    )

    def play(advance: Advance) -> list[list[Tally]]:
        tallied = [[Tally(runner) for runner in group] for group in runners]
        for baseline, *others in tallied:
            for first in range(0, fights, STRIDE):
                count = min(STRIDE, fights - first)
                theirs = _stretch(baseline, first, count, advance)
                for tally in others:
                    tally.baseline = baseline
                    tally.pair(_stretch(tally, first, count, advance), theirs)
        return tallied

    with progress(fights * sum(map(len, groups))) as advance:
        return _agreed([runner for group in runners for runner in group], advance, play)


def _agreed(runners: Sequence[Runner], advance: Advance, job: Callable[[Advance], T]) -> T:
    """Run a job, and start it again from nothing if compiled code turns out to differ from plain Python."""
    done = 0

    def note(count: int) -> None:
        nonlocal done
        done += count
        advance(count)

    while True:
        try:
            result = job(note)
            for runner in runners:
                runner.check_trust()
            return result
        except Disagreed:
            for runner in runners:
                with suppress(Disagreed):
                    runner.check_trust()
            note(-done)


def _batches(runner: Runner, first: int, count: int, advance: Advance) -> Iterator[Batch]:
    for batch in runner.batches(first, count):
        if runner.wanted_compiling and runner.why_not_compiled:
            say_why_slow(runner.why_not_compiled, runner.obstacle)
        advance(len(batch.outcomes))
        yield batch


def _counted(runner: Runner, fights: int, advance: Advance) -> Tally:
    tally = Tally(runner)
    for batch in _batches(runner, 0, fights, advance):
        tally.add(batch)
    return tally


def _stretch(tally: Tally, first: int, count: int, advance: Advance) -> Batch:
    whole = as_one(list(_batches(tally.runner, first, count, advance)))
    tally.add(whole)
    return whole


def slow_note(tallies: Any) -> str:
    """Join the runners' notes, which say why they ran slowly and whether a learned tactic is out of date."""
    return " ".join(dict.fromkeys(tally.runner.note for tally in tallies if tally.runner.note))
