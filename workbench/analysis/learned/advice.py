"""Presents what a learner found as lines that a person can follow, and as a fight to step through."""

import warnings

import numpy as np
import pandas as pd

from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import counted
from workbench.analysis.learned.experiment import Experiment
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally
from workbench.analysis.tactic_credits import played_by
from workbench.core.errors import NoEffect
from workbench.learning.tactic import LearnedTactic
from workbench.play import Fight
from workbench.simulation.plain import PlainFights
from workbench.training.advice_search import advice_for, as_numbers
from workbench.training.advice_text import in_words
from workbench.training.training_run import TrainingRun

LOOKED_AT = 300  # fights, for one that shows the difference


class Advice(Result):
    """`lines` are its words, and `tactic` follows exactly those; `rules` and `sides` are ready to play with it. `wins`
    and `value` are from fresh seeds, and `kept` is its share of the learner's gain.
    """

    def __init__(self, experiment: Experiment, run: TrainingRun | None, learned: LearnedTactic) -> None:
        self.experiment, lines = experiment, []
        if run:
            with progress(run.done) as advance:
                lines = advice_for(learned, run, experiment.side, run.done, advance)
        self.lines = [in_words(line, learned, experiment.survey) for line in lines]
        tactic = experiment.tactic(as_numbers(learned, lines)) if lines else experiment.script
        self.tactic = tactic.named("advice" if learned.name == "learned" else f"{learned.name[:90]} advice")
        self.rules, self.sides = experiment.seated(self.tactic)
        script, tally, whole = experiment.measured(
            [experiment.lineup(each) for each in (experiment.script, self.tactic, learned)]
        )
        self._tallies = script, tally if lines else script
        self.wins, self.value = tally.share(experiment.side), experiment.value(tally)
        self.kept = experiment.change(tally) / experiment.change(whole) if lines and experiment.change(whole) else 0.0
        sentence = "There is no advice, as nothing better than the script was found."
        if lines:
            sentence = (
                "Follow the first line that fits, and otherwise the script. By itself that"
                f" {experiment.does(self.value)} in {counted(tally.fights, f'fresh {experiment.word}')}, which is"
                f" {self.kept:.0%} of the learner's gain."
            )
        elif run:
            sentence = (
                "No short line gained anything by itself, so step through `.fight()` to see what the learner does."
            )
        self.players = played_by([tally.lineup])
        super().__init__(sentence, pd.DataFrame({"advice": self.lines}))

    def fight(self, scripted: bool = False) -> Fight:
        """A short fight that goes better by the advice. With `scripted`, the same fight as the script plays it."""
        return example_fight(self.experiment, *self._tallies, scripted)

    def __str__(self) -> str:
        return "\n".join([self.sentence, *self.lines])


def example_fight(experiment: Experiment, script: Tally, other: Tally, scripted: bool) -> Fight:
    """Return the fight in which `other` gains most on `script`, or a typical one if they play alike."""
    if other is script:
        return Simulation(script).fight("typical")
    results, rounds, numbers = [], 0, range(min(LOOKED_AT, script.fights))
    for tally in (script, other):
        fights = PlainFights(tally.lineup, experiment.seed)
        batch = fights.batch(0, map(fights.play, numbers))
        results.append(experiment.aim.results(fights, batch)[:, experiment.side])
        rounds = rounds + batch.rounds
    gains = np.nan_to_num(results[1] - results[0])
    if gains.max() <= 0:
        shown = (
            f"None of the first {counted(len(numbers), 'fight')} goes better than as scripted, so this one does not."
        )
        warnings.warn(NoEffect(shown), stacklevel=3)
    return Simulation(script if scripted else other).fight(int(np.lexsort([rounds, -gains])[0]))
