"""Plays the thousands of small matchups of one search, against a budget of fights and under one progress bar."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.display.progress import progress, reported_to, say_why_slow
from workbench.analysis.simulated.tallies import Advance, Tally, check_engine
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed, fight_key
from workbench.core.errors import BadInput, folded, whole_number
from workbench.core.figures.measures import BUILT_IN, Measure
from workbench.core.lineup import Lineup, Side
from workbench.core.rules import Rules, checked_rules
from workbench.core.table import UNFINISHED
from workbench.simulation.runner import MOST_FIGHTS, Batch, Disagreed, Engine, Runner, as_one

Sides = Sequence[Side | Adventure]
WORTH_COMPILING = 30_000  # fights in a whole search
PLAIN_BUDGET = 200_000  # the most fights that a search plays unasked, if the rules cannot be compiled
# The fights and seconds of each matchup that are checked against plain Python. Few will do, as matchups differ little.
LIGHT_CHECK = (1, 0.0)


class Trial(NamedTuple):
    """One matchup's fights. `scores` has each fight's measure, which for wins is 1 or 0, or NaN where it has none."""

    scores: Any
    tally: Tally

    @property
    def mean(self) -> float:
        known = self.scores[~np.isnan(self.scores)]
        return float(known.mean()) if len(known) else np.nan


class Trials:
    """`budget` is the most fights to play. It is for the search to keep within it, by asking what is `left`."""

    def __init__(
        self,
        rules: Rules,
        seed: int | None,
        engine: Engine,
        threads: int | None,
        measures: dict[str, Measure] | None = None,
    ) -> None:
        check_engine(engine, threads)
        self.rules, self.seed, self.engine, self.threads = checked_rules(rules), checked_seed(seed), engine, threads
        self.measures = measures or {"wins": "wins"}
        (self.measure,) = self.measures
        self.budget = self.spent = 0
        self.was_interrupted = self._has_warned = False
        self._slow_note = self._cut_note = ""
        self._first: Lineup | None = None
        self._advance: Advance = lambda count: None

    @property
    def left(self) -> int:
        return max(0, self.budget - self.spent)

    @property
    def slow_note(self) -> str:
        return f"{self._slow_note} {self._cut_note}".strip()

    def lineup(self, sides: Sides, rules: Rules | None = None) -> Lineup:
        made = Lineup(rules or self.rules, sides, measures=self.measures, like=self._first)
        self._first = self._first or made
        return made

    def set_budget(self, sides: Sides, budget: int | None, usual: int, least: int) -> None:
        """Take the user's budget, or else the usual one, which is cut for rules that turn out not to compile."""
        self.budget = usual if budget is None else whole_number("budget", budget, 1, MOST_FIGHTS)
        if budget is not None and self.budget < least:
            raise BadInput(f"A budget of {self.budget:,} fights is too small for this list. Give at least {least:,}.")
        is_slow = True
        with progress(1) as self._advance, suppress(Disagreed):
            is_slow = bool(self.play(sides, 1).tally.runner.why_not_compiled)
        if budget is None and is_slow and usual > max(least, PLAIN_BUDGET):
            self.budget = max(least, PLAIN_BUDGET)
            self._cut_note = f"So it kept to {self.budget:,} fights; budget= allows more."

    def run(self, search: Callable[[], None]) -> None:
        """Run a search until it ends or is interrupted. It starts again if compiled code differs from plain Python."""
        with progress(self.budget) as self._advance:
            while True:
                try:
                    return search()
                except Disagreed:
                    self._spend(-self.spent)
                except KeyboardInterrupt:
                    self.was_interrupted = True
                    return None

    def play(self, sides: Sides, fights: int, stage: int = 0, rules: Rules | None = None) -> Trial:
        """Play a matchup. All matchups of one `stage` share their dice, and each stage has fresh ones."""
        seed = fight_key(self.seed, stage) % 2**31 if stage else self.seed
        runner = Runner(self.lineup(sides, rules), seed, self.engine, self.threads)
        runner.wanted_compiling |= self.engine == "auto" and self.budget >= WORTH_COMPILING
        runner.later_check = LIGHT_CHECK
        batches = []
        for batch in runner.batches(0, fights):
            if runner.wanted_compiling and runner.why_not_compiled and not self._has_warned:
                say_why_slow(runner.why_not_compiled, runner.obstacle)
                self._has_warned = True
            self._spend(len(batch.outcomes))
            batches.append(batch)
        runner.check_trust()
        self._slow_note = self._slow_note or runner.note
        tally, whole = Tally(runner), as_one(batches)
        tally.add(whole)
        return Trial(self._scores(tally, whole), tally)

    def counting(self) -> AbstractContextManager[None]:
        """Count the fights of another analysis, which runs within this block, as part of this search."""
        return reported_to(self._spend)

    def _spend(self, fights: int) -> None:
        self.spent += fights
        self._advance(fights)

    def _scores(self, tally: Tally, batch: Batch) -> Any:
        if (name := folded(self.measure)) in BUILT_IN:
            found = batch.rounds if name == "rounds" else batch.outcomes == (0 if name == "wins" else UNFINISHED)
            return found.astype(float)
        if not tally.runner.watched:
            raise BadInput(
                f"{self.measure} is not one fighter's figure. Name one who is in every fight from its start."
            )
        return batch.measured[:, 0]
