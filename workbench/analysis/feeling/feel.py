"""`feel` measures how a matchup plays at a table: its pace, its tension, who takes part, and any death spiral."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate
from workbench.analysis.side_names import fights_of
from workbench.analysis.simulated.felt.feel_study import USUAL_FIGHTS, FeelStudy, Watched
from workbench.analysis.simulated.felt.pace import pace_of
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match, whole_number
from workbench.core.figures.measures import FELT, FELT_BY_FIGHTERS
from workbench.core.lineup import Lineup, Side
from workbench.core.rules import Rules
from workbench.play import Fight, simulated_fight, simulated_journey
from workbench.simulation.feel import taking_part
from workbench.simulation.feel.chances import tension_of
from workbench.simulation.runner import MOST_FIGHTS, Engine, Runner

MOST_WATCHED = 100_000
KINDS = ("comeback", "foregone", "longest", "idle", "out before acting")


def feel(
    rules: Rules,
    *sides: Side | Adventure,
    fights: int = USUAL_FIGHTS,
    budget: int | None = None,
    seconds: Mapping[str, float] | None = None,
    logs: Any = None,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
) -> "Feel":
    """Measure pace, tension, taking part and the death spiral, over this many fights.

    Tension takes each side's chance in every round, which is found by playing on from there. `budget` is how many
    fights that may take in all. `seconds`, such as `{"roll": 8, "choice": 20}`, sets the pace. Otherwise it is fitted
    from the table play in `logs`, by default the workspace's, or where there is too little it is assumed.
    """
    runner = Runner(Lineup(rules, sides), checked_seed(seed), engine, threads)
    fights = whole_number("fights", fights, 2, MOST_WATCHED)
    budget = None if budget is None else whole_number("budget", budget, 1, MOST_FIGHTS)
    return Feel(FeelStudy(Watched(runner), fights, budget, pace_of(rules.game.name, seconds, logs)))


class _Measures(dict[str, Estimate]):
    """Holds every measure, and also finds one copy's, such as "Goblin 2.idle", and those that are spelt otherwise."""

    def __init__(self, study: FeelStudy) -> None:
        names = [*FELT, *(f"{who}.{figure}" for who in study.fighters for figure in FELT_BY_FIGHTERS)]
        super().__init__({name: study.measure(name) for name in names})
        self._study = study

    def __missing__(self, name: str) -> Estimate:
        return self._study.measure(str(name))


class Feel(Result):
    """`measures` has every figure by name, and `fighters` a row for each fighter."""

    def __init__(self, study: FeelStudy) -> None:
        self.study, self.pace, self.measures = study, study.pace, _Measures(study)
        self.fights, self.players = study.fights, played_by([study.lineup])
        rows = [{"measure": name, **each.cells("value")} for name, each in self.measures.items()]
        super().__init__(
            f"It takes {self.measures['minutes'].text} minutes.", pd.DataFrame(rows), None, self.pace.basis
        )

    def fight(self, which: int | str) -> Fight:
        """One of these fights, played out: by its number, or the best example of one of the KINDS."""
        lineup, seed = self.study.lineup, self.study.watched.runner.seed
        number = self._example(which) if isinstance(which, str) else whole_number("which", which, 0, self.fights - 1)
        if lineup.adventure:
            return simulated_journey(lineup.rules, lineup.adventure, seed, number)  # type: ignore[return-value]
        return simulated_fight(lineup, seed, number)

    def _example(self, which: str) -> int:
        which, study = match("kind of fight", which, KINDS), self.study
        scores: list[float] = []
        if which in ("comeback", "foregone"):
            for course in study.chances.courses:
                chances = np.array([each.chances for each in course.positions])
                is_comeback, foregone, _ = tension_of(chances, course.winner)
                scores.append(foregone if which == "foregone" else is_comeback and 1 - chances[:, course.winner].min())
        elif which == "longest":
            scores = [1 + self.pace.seconds(each.rolls, each.choices) for each in study.doings]
        else:
            count = taking_part.IDLE if which == "idle" else taking_part.OUT_FIRST
            scores = [sum(did[count] for did in each.by_row.values()) for each in study.doings]
        if not max(scores):
            raise BadInput(f"None of these {fights_of(study.lineup, len(scores))} is an example of “{which}”.")
        return int(np.argmax(scores))
