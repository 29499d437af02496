"""`feel` measures how a matchup plays at a table: its pace, its tension, who takes part, and any death spiral."""

import base64
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from workbench.analysis.display import charts
from workbench.analysis.display.pages import render
from workbench.analysis.display.progress import lasting
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate
from workbench.analysis.feeling import feel_words as wording
from workbench.analysis.feeling.at_the_table import at_the_table
from workbench.analysis.feeling.feel_chart import draw
from workbench.analysis.side_names import fights_of
from workbench.analysis.simulated.caveats import code_note, joined, sheets_note
from workbench.analysis.simulated.felt.feel_study import USUAL_FIGHTS, FeelStudy, Watched
from workbench.analysis.simulated.felt.pace import pace_of, workspace_logs
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match, whole_number
from workbench.core.figures.measures import FELT, FELT_BY_FIGHTERS
from workbench.core.lineup import Lineup, Side
from workbench.core.rules import Rules
from workbench.logs.reader import Logs, read_logs
from workbench.play import Fight, simulated_fight, simulated_journey
from workbench.simulation.feel import taking_part
from workbench.simulation.feel.chances import tension_of
from workbench.simulation.runner import MOST_FIGHTS, Engine, Runner

MOST_WATCHED = 100_000
PLAYED = ("played", "played_low", "played_high", "played_fights")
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
    logs = workspace_logs() if logs is None else logs if isinstance(logs, Logs) else read_logs(logs)
    return Feel(FeelStudy(Watched(runner), fights, budget, pace_of(rules.game.name, seconds, logs)), logs)


class _Measures(dict[str, Estimate]):
    """Holds every measure, and also finds one copy's, such as "Goblin 2.idle", and those that are spelt otherwise."""

    def __init__(self, study: FeelStudy) -> None:
        names = [*FELT, *(f"{who}.{figure}" for who in study.fighters for figure in FELT_BY_FIGHTERS)]
        super().__init__({name: study.measure(name) for name in names})
        self._study = study

    def __missing__(self, name: str) -> Estimate:
        return self._study.measure(str(name))


class Feel(Result):
    """`measures` has every figure by name, and `fighters` a row for each fighter.

    `played` has those that logs of the same matchup and rules also give. `pace` has the seconds that were used.
    """

    def __init__(self, study: FeelStudy, logs: Logs | None = None) -> None:
        self.study, self.pace, self.measures = study, study.pace, _Measures(study)
        self.fights, self.players = study.fights, played_by([study.lineup])
        self.played, about_logs = at_the_table(study, logs) if logs else ({}, "")
        rows = [{"measure": name, **each.cells("value")} for name, each in self.measures.items()]
        for row in rows:
            if (real := self.played.get(str(row["measure"]))) is not None:
                row |= dict(zip(PLAYED, real.cells("").values(), strict=True))
        self.fighters = pd.DataFrame(
            {"fighter": who, **{figure: float(self.measures[f"{who}.{figure}"]) for figure in FELT_BY_FIGHTERS}}
            for who in study.fighters
        )
        lineup, followed = study.lineup, self.measures["comebacks"].n
        budget = f"Tension is from the first {followed:,} of them; a larger budget= would follow more."
        note = joined(
            f"These are over {fights_of(lineup, self.fights)}.",
            budget if followed < self.fights else "",
            self.pace.basis,
            about_logs,
            sheets_note(lineup),
            study.watched.runner.note,
            code_note(lineup),
        )
        super().__init__(wording.sentence(study, self.measures), pd.DataFrame(rows), partial(draw, study), note)

    def _rows(self) -> list[list[str]]:
        return [row for _, rows in self._tables for row in rows]

    @property
    def _tables(self) -> list[wording.Table]:
        return wording.tables(self.study, self.measures, self.played)

    def to_html(self, with_chart: bool = True) -> Markup:
        image = base64.b64encode(charts.png(self._draw)).decode() if with_chart and self._draw else ""
        said = {"sentence": self.sentence, "players": self.players, "note": lasting(self.note)}
        return render("feel.html", **said, image=image, tables=self._tables)

    def fight(self, which: int | str) -> Fight:
        """One of these fights, played out: by its number, or as the best example of something.

        That is a "comeback", "foregone", "longest", "idle" or "out before acting".
        """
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
