"""What a learner found, as lines that a person can follow, and as a fight to step through."""

import warnings

import numpy as np
import pandas as pd

from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import counted
from workbench.analysis.learned.school import School
from workbench.analysis.players import played_by
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally
from workbench.core.errors import NoEffect
from workbench.learning.tactic import LearnedTactic
from workbench.learning.training.advice import advice_for, as_numbers
from workbench.learning.training.course import Course
from workbench.learning.training.wording import in_words
from workbench.play import Fight
from workbench.simulation.plain import PlainFights

LOOKED_AT = 300  # fights, for one that shows the difference


class Advice(Result):
    """`lines` are its words, and `tactic` follows exactly those; `rules` and `sides` are ready to play with it. `wins`
    and `value` are from fresh seeds, and `kept` is its share of the learner's gain.
    """

    def __init__(self, school: School, course: Course | None, learned: LearnedTactic) -> None:
        self._school, lines = school, []
        if course:
            with progress(course.done) as advance:
                lines = advice_for(learned, course, school.side, course.done, advance)
        self.lines = [in_words(line, learned, school.survey) for line in lines]
        tactic = school.tactic(as_numbers(learned, lines)) if lines else school.script
        self.tactic = tactic.named("advice" if learned.name == "learned" else f"{learned.name[:90]} advice")
        self.rules, self.sides = school.seated(self.tactic)
        script, tally, whole = school.measured([school.lineup(each) for each in (school.script, self.tactic, learned)])
        self._tallies = script, tally if lines else script
        self.wins, self.value = tally.share(school.side), school.value(tally)
        self.kept = school.change(tally) / school.change(whole) if lines and school.change(whole) else 0.0
        sentence = "There is no advice, as nothing better than the script was found."
        if lines:
            sentence = (
                "Follow the first line that fits, and otherwise the script. By itself that"
                f" {school.does(self.value)} in {counted(tally.fights, 'fresh fight')}, which is {self.kept:.0%} of"
                " the learner's gain."
            )
        elif course:
            sentence = (
                "No short line gained anything by itself, so step through `.fight()` to see what the learner does."
            )
        self.players = played_by([tally.lineup])
        super().__init__(sentence, pd.DataFrame({"advice": self.lines}))

    def fight(self, scripted: bool = False) -> Fight:
        """A short fight that goes better by the advice. With `scripted`, the same fight as the script plays it."""
        return telling_fight(self._school, *self._tallies, scripted)

    def __str__(self) -> str:
        return "\n".join([self.sentence, *self.lines])


def telling_fight(school: School, script: Tally, other: Tally, scripted: bool) -> Fight:
    """Return the fight in which `other` gains most on `script`, or a typical one if they play alike."""
    if other is script:
        return Simulation(script).fight("typical")
    results, rounds, numbers = [], 0, range(min(LOOKED_AT, script.fights))
    for tally in (script, other):
        fights = PlainFights(tally.lineup, school.seed)
        batch = fights.batch(0, map(fights.play, numbers))
        results.append(school.aim.results(fights, batch)[:, school.side])
        rounds = rounds + batch.rounds
    gains = np.nan_to_num(results[1] - results[0])
    if gains.max() <= 0:
        shown = (
            f"None of the first {counted(len(numbers), 'fight')} goes better than as scripted, so this one does not."
        )
        warnings.warn(NoEffect(shown), stacklevel=3)
    return Simulation(script if scripted else other).fight(int(np.lexsort([rounds, -gains])[0]))
