"""`learn` trains a player for a matchup, to show how much better than the scripted tactic a side can do."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.learned.advice import Advice, example_fight
from workbench.analysis.learned.experiment import Experiment
from workbench.analysis.simulated.caveats import code_note, joined, sheets_note
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally, asked_measures
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import Adventure
from workbench.core.code.tracebacks import with_short_traceback
from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput
from workbench.core.figures.measures import Measure, Measures
from workbench.core.lineup import Side
from workbench.core.rules import Rules
from workbench.learning.player import GAME_MASTERS_COLUMN
from workbench.learning.tactic import LearnedTactic
from workbench.play import Fight
from workbench.simulation.runner import Engine
from workbench.training.training_run import TrainingRun

AFTER_AN_INTERRUPT = 0.2  # of the usual fresh fights
SOFTER = 0.3
SCRIPTS_MAY_PEEK = "The learner saw no secret, nor what the script would do. A script can peek at secrets."


def learn(
    rules: Rules,
    *sides: Side | Adventure,
    side: int | str = 0,
    fights: int | None = None,
    seed: int | None = 1,
    measure: Measure | None = None,
    aim: str = "most",
    hidden: Sequence[str] = (),
    name: str = "learned",
    engine: Engine = "auto",
    threads: int | None = None,
    measures: Measures = (),
) -> "Learned":
    """Train a player for one side, or with `side="all"` for every side, starting from the tactics on the sheets.

    With `side="game master"` it trains `table.game_master`, who aims to keep the first side from winning, as
    they also do with "all".
    `fights` is the budget, by default a minute or two's worth. An interrupt keeps the best so far. With a `measure`,
    it aims at the "most" or the "least" of that, and not at winning; `measures` may name that one measure too.
    With "all", that is the first side's aim, and everyone else's is the opposite. `hidden` names fields and topics
    that a player would not be shown, besides the game's own secrets. `name` is what sheets will call the tactic.
    """
    experiment = Experiment(
        rules, sides, side, asked_measures(measure, measures), aim, hidden, name, checked_seed(seed), engine, threads
    )
    return Learned(experiment, trained(experiment, fights))


def trained(experiment: Experiment, fights: int | None, share: float = 1, more: float = 0) -> TrainingRun | None:
    """Train, or return None if there is no choice to make. `more` is the work that follows, as a multiple of this."""
    experiment.prepare(fights, share)
    if not experiment.options:
        return None
    run = experiment.new_run(experiment.network(), experiment.fights)
    with progress(run.in_all()) as advance:
        experiment.say_how_long(
            round(run.in_all() * (1.2 + more + 0.75 * len(experiment.learners) * experiment.is_all))
        )
        try:
            run.train(advance)
        except KeyboardInterrupt:
            if not run.tests[1:]:
                raise
    return run


class Learned(Result):
    """`tactic` is what was learned, and `rules` and `sides` are ready to play with it. `wins`, `value` (of the measure,
    which is `wins` unless you gave one), `scripted` and `gain` are from fresh seeds. `curve` is from training.
    """

    def __init__(self, experiment: Experiment, run: TrainingRun | None) -> None:
        self.experiment, self.training_run = experiment, run
        self.fights, self.seed = run.done if run else 0, experiment.seed
        was_stopped = bool(run and run.done < run.fights)
        best = run and (run.tests[-1] if experiment.is_all else run.best(experiment.side))
        self.tactic: LearnedTactic = experiment.tactic(best.numbers) if best else experiment.before
        lineups, fresh = [experiment.lineup(experiment.before), experiment.lineup(self.tactic)], experiment.fresh_fights
        tallies = []
        with suppress(KeyboardInterrupt):
            tallies = [] if was_stopped else experiment.measured(lineups, fresh)
        if not tallies:
            was_stopped, fresh = True, max(10, round(fresh * AFTER_AN_INTERRUPT))
        script, tally = tallies or experiment.measured(lineups, fresh)
        self.is_better = experiment.is_better(tally)
        tried = experiment.change(tally)
        if not (self.is_better or experiment.is_all):
            self.tactic, tally = experiment.before, script
        self.rules, self.sides = experiment.seated(self.tactic)
        self._tallies, self.simulation = (script, tally), Simulation(tally)
        self.wins, self.value, self.scripted = (
            tally.share(experiment.side),
            experiment.value(tally),
            experiment.value(script),
        )
        self.gain = tried if tally is not script else Estimate(0, 0, 0, fresh, tried.unit)
        self.curve = self._curve()
        self.left_to_take: list[Estimate] = []
        try:
            self.left_to_take = self._left_to_take() if experiment.is_all and run and not was_stopped else []
        except KeyboardInterrupt:
            was_stopped = True

        rows = [{"play": "scripted", **self.scripted.cells("value")}, {"play": "learned", **self.value.cells("value")}]
        if experiment.is_all:
            left = [*map(float, self.left_to_take)] or [np.nan] * len(self._rivals)
            rows = [
                {**self._row(each, script, tally), "left_to_take": left[at]} for at, each in enumerate(self._rivals)
            ]
        stopped = "It was interrupted, so this is the best so far." if was_stopped else ""
        obstacle = (
            run and experiment.practice.obstacle and f"It learned on one core, because {experiment.practice.obstacle}."
        )
        unfair = "" if experiment.sees_script else SCRIPTS_MAY_PEEK
        note = joined(
            stopped, unfair, sheets_note(experiment.given), tally.runner.note, obstacle or "", code_note(tally.lineup)
        )
        self.players = played_by(lineups[1:])
        super().__init__(self._sentence(tried), pd.DataFrame(rows), self._chart if run else None, note)

    @cached_property
    @with_short_traceback
    def advice(self) -> Advice:
        """A few if-then lines that keep much of the gain. It is worked out when first asked for."""
        if self.experiment.is_all:
            raise BadInput("Advice is for one side. Learn for that side, with `.rules`, `.sides` and another name=.")
        return Advice(self.experiment, self.training_run if self.is_better else None, self.tactic)

    def fight(self, scripted: bool = False) -> Fight:
        """Return a short fight that goes better as learned, or a typical one if the script was kept.

        With `scripted`, it is the same fight as the script plays it.
        """
        return example_fight(self.experiment, *self._tallies, scripted)

    @property
    def _rivals(self) -> list[int]:
        """The sides that learned, and then the game master if they had any choice to make."""
        has_chosen = GAME_MASTERS_SEAT in self.experiment.survey.seats
        return [each for each in self.experiment.learners if each != GAME_MASTERS_COLUMN or has_chosen]

    def _row(self, learner: int, script: Tally, tally: Tally) -> dict[str, Any]:
        """Return the figures of one of several learners. The game master's wins are the first side's other fights."""
        side = {"side": self.experiment.name_of(learner)}
        if self.experiment.aim.measure != "wins":
            return {**side, "scripted": float(self.scripted), **self.value.cells("value")}
        before, after = (
            _opposite(each.share(0), 1) if learner == GAME_MASTERS_COLUMN else each.share(learner)
            for each in (script, tally)
        )
        return {**side, "scripted": float(before), **after.cells("wins")}

    def _gain(self, learner: int, tally: Tally, tests: int) -> Estimate:
        """Estimate how much better a tally is than its baseline, for one of several learners."""
        aim = self.experiment.aim
        if aim.measure == "wins" and learner != GAME_MASTERS_COLUMN:
            return tally.change(learner, tests)
        change = self.experiment.change(tally, tests)
        return change if aim.sign_for(learner) > 0 else _opposite(change)

    def _left_to_take(self) -> list[Estimate]:
        """Estimate how exploitable the result is: for each side, the most that training it further gains."""
        experiment, run, found = self.experiment, self.training_run, list[Estimate]()
        assert run
        sheets = [[each.sheet for each in side] for side in experiment.given.sides]
        game = experiment.rules.game
        is_even = experiment.aim.measure == "wins" and len(self._rivals) == 2 and not game.decides_outcome
        for place, side in enumerate(self._rivals):
            if side > 0 and sheets[side] == sheets[0] and is_even:
                found.append(found[0])
                continue

            def seats(rival: LearnedTactic, side: int = side) -> list[LearnedTactic]:
                return [
                    rival.named(f"{rival.name[:90]} rival") if at == side else self.tactic for at in experiment.learners
                ]

            practice = experiment.practice_for(*seats(self.tactic), learner=seats(self.tactic)[place].name)
            (going_on := run.network.copy()).soften(SOFTER)
            runs = [experiment.new_run(experiment.network(1), self.fights // 2, practice)]
            runs.append(experiment.new_run(going_on, self.fights // 4, practice))
            with progress(sum(each.fights for each in runs)) as advance:
                for each in runs:
                    each.train(advance, tests=0, first=self.fights)
            rivals = [experiment.lineup(*seats(experiment.tactic(each.network.numbers()))) for each in runs]
            tallies = experiment.measured([experiment.lineup(self.tactic), *rivals])[1:]
            found.append(max(self._gain(side, each, len(rivals)) for each in tallies))
        return found

    def _sentence(self, tried: Estimate) -> str:
        experiment, names = self.experiment, map(self.experiment.name_of, self._rivals)
        who, fresh = experiment.who, counted(self.wins.n, f"fresh {experiment.word}")
        if not self.training_run:
            surveyed = counted(experiment.survey.fights, experiment.word)
            return f"{who} had no choice to make in {surveyed}, so nothing was learned."
        training = f"{counted(self.fights, experiment.word)} of training"
        if experiment.is_all:
            takers = [f"{each.text} for {name}" for name, each in zip(names, self.left_to_take, strict=False)]
            is_settled = all(each.low <= 0 for each in self.left_to_take)
            lead = "No other learner gained on that: the best made" if is_settled else "Another learner can still make"
            is_wins = experiment.aim.measure == "wins"
            left = f" {lead} a {'change' if is_wins else 'gain'} of {listed(takers)}." if takers else ""
            everyone = "every side and the game master" if GAME_MASTERS_COLUMN in self._rivals else "every side"
            return (
                f"With {everyone} learning, over {training}, {who} {experiment.does(self.value)}"
                f" {'of' if is_wins else 'in'} {fresh}; as scripted it {experiment.does(self.scripted)}.{left}"
            )
        against = f" against {self.tactic.against}" if self.tactic.against else ""
        if self.is_better:
            return (
                f"After {training}{against}, {who} {experiment.does(self.value)} in {fresh}, where"
                f" {experiment.before_in_words} {experiment.does(self.scripted)}: a change of {self.gain.text}."
            )
        return (
            f"In {training}{against}, {who} found nothing better than {experiment.before_in_words}, which"
            f" {experiment.does(self.scripted)} and is kept; what it tried made a change of {tried.text}."
            " Better play may still exist."
        )

    def _curve(self) -> pd.DataFrame:
        rows, experiment = [], self.experiment
        for test in self.training_run.tests if self.training_run else ():
            results = experiment.aim.sign * test.results[:, experiment.side]
            if len(results := results[~np.isnan(results)]):
                is_wins = experiment.aim.measure == "wins"
                found = estimates.share(results.sum(), len(results)) if is_wins else estimates.mean_of(results, -np.inf)
                rows.append({"trained": test.after, **found.cells("value")})
        return pd.DataFrame(rows, columns=["trained", "value", "low", "high", "fights"])

    def _chart(self, figure: Any) -> None:
        (panel,), curve, colour = charts.axes(figure, 2.8), self.curve, charts.colour(self.experiment.side)
        panel.fill_between(curve.trained, curve.low, curve.high, color=colour, alpha=0.15, linewidth=0)
        lines = [*panel.plot(curve.trained, curve.value, color=colour, marker="o", markersize=3)]
        lines.append(panel.axhline(self.scripted, color=charts.GREY, linestyle="--", linewidth=1))
        charts.legend(panel, lines, ["Learning", "Scripted"])
        panel.grid(axis="y", color=charts.PALE)
        panel.xaxis.set_major_formatter("{x:,.0f}")
        if self.value.unit == "share":
            charts.in_percent(panel.yaxis)
        charts.titled(panel, f"{self.experiment.word.title()}s of training", self.experiment.goal)


def _opposite(estimate: Estimate, whole: float = 0) -> Estimate:
    """Return `whole` less an estimate."""
    return Estimate(whole - estimate, whole - estimate.high, whole - estimate.low, estimate.n, estimate.unit)
