"""`option_values` finds what each option is worth to a good player, by forbidding it and letting the player adapt."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate
from workbench.analysis.learned.experiment import Experiment
from workbench.analysis.learned.learn import SOFTER, Learned, trained
from workbench.analysis.simulated.caveats import code_note, joined, sheets_note
from workbench.analysis.simulated.tallies import Tally, asked_measures
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, whole_number
from workbench.core.figures.measures import Measure, Measures
from workbench.core.lineup import Side
from workbench.core.rules import Rules
from workbench.learning.player import ANYONE
from workbench.simulation.runner import Engine
from workbench.training.trainer import is_game_master
from workbench.training.training_run import TESTS_FROM, TrainingRun, played

CONTROLS = 4  # players who train again with nothing forbidden, to show the learner's own noise
FIRST_SHARE, AGAIN = 0.5, 0.2  # of `learn`'s usual budget; and of that, for each player who trains again
SELDOM = 0.02
NEVER = 0.0005  # of fights: an option that is taken in fewer can cost next to nothing
MOST_COUNTED = 10_000  # fights
# A cost must be shown to be under this before it counts as none: 5 points of a share, or 5% of any other measure.
NEGLIGIBLE = 0.05
UNDECIDED = "cannot tell"


def option_values(
    rules: Rules | Learned,
    *sides: Side | Adventure,
    side: int | str = 0,
    fights: int | None = None,
    seed: int | None = 1,
    measure: Measure | None = None,
    aim: str = "most",
    hidden: Sequence[str] = (),
    engine: Engine = "auto",
    threads: int | None = None,
    measures: Measures = (),
) -> "OptionValues":
    """For each option of one side: how often it is offered and taken, and what forbidding it costs a good player.

    The arguments are `learn`'s. Or give what `learn` gave, alone, to start from that player.
    """
    aimed_at = asked_measures(measure, measures)
    if isinstance(rules, Learned):
        if sides or fights is not None or (side, seed, [*aimed_at], aim, hidden) != (0, 1, ["wins"], "most", ()):
            raise BadInput("What learn gave holds its sides and settings, so it goes alone: option_values(learned).")
        experiment, run = rules.experiment, rules.training_run
    else:
        side, seed = side if is_game_master(side) else whole_number("side", side, 0, 1_000), checked_seed(seed)
        experiment = Experiment(rules, sides, side, aimed_at, aim, hidden, "good player", seed, engine, threads)
        run = trained(experiment, fights, FIRST_SHARE, more=4)
    if experiment.is_all:
        raise BadInput("Options are valued for one side. Learn for that side, with the others as they are in `.sides`.")
    if not run:
        surveyed = f"{experiment.survey.fights:,} {experiment.word}s"
        raise BadInput(f"{experiment.who} had no choice to make in {surveyed}, so there are no options to value.")
    return OptionValues(experiment, run)


class OptionValues(Result):
    """In the table, `offered` is times a fight, `taken` is a share of those, and `cost` is what is lost without it.

    `dead`, `situational` and `always_right` list options as "topic: option", and `undecided` those whose cost is too
    uncertain for a verdict. `skill` sets random, scripted and learned play side by side, and `noise` is the spread
    among learners who had the same options.
    """

    def __init__(self, experiment: Experiment, run: TrainingRun) -> None:
        self.experiment, sign = experiment, experiment.aim.sign
        offered, taken = option_uses(experiment, run)
        banned = [at for at in range(len(experiment.options)) if taken[at] > NEVER]
        again = [None] * CONTROLS + banned
        with progress(len(again) * (fights := round(run.done * AGAIN))) as advance:
            players = [self._trained_again(run, at, each, fights, advance) for at, each in enumerate(again)]
        script, random, *tallies = experiment.measured(
            [experiment.lineup(each) for each in (experiment.script, experiment.at_random(), *players)]
        )
        controls, tallies = tallies[:CONTROLS], tallies[CONTROLS:]
        values = [experiment.value(each) for each in controls]
        self.noise = float(np.std(values, ddof=1))
        # An option that is never taken is not tested, and is known only as well as the player is.
        untested = self._cost(values, controls[0])
        untested = Estimate(0, untested.low - untested, untested.high - untested, untested.n, untested.unit)
        negligible, doubts = NEGLIGIBLE * max(1, abs(values[0])), []
        rows: list[dict[str, Any]] = []
        for at, (topic, name) in enumerate(experiment.options):
            cost = self._cost(values, tallies[banned.index(at)]) if at in banned else None
            share = taken[at] / offered[at] if offered[at] else np.nan
            judged = untested if cost is None else cost
            if (verdict := _verdict(share, judged, negligible)) == UNDECIDED:
                doubts.append(judged.high - judged)
            rows.append(
                {
                    "topic": topic,
                    "option": "anyone but the script's pick" if name == ANYONE else name,
                    "offered": offered[at],
                    "taken": share,
                    **({"cost": 0.0} if cost is None else {"cost": float(cost), "low": cost.low, "high": cost.high}),
                    "verdict": verdict,
                }
            )
        table = pd.DataFrame(rows, columns=["topic", "option", "offered", "taken", "cost", "low", "high", "verdict"])
        self._labels = labels = table.topic + ": " + table.option
        self.dead, self.situational, self.always_right, spare, self.undecided = (
            list(labels[table.verdict == each])
            for each in ("dead", "situational", "always right", "replaceable", UNDECIDED)
        )
        best = controls[0] if sign * experiment.change(controls[0]) > 0 else script
        levels = {
            "random": experiment.value(random),
            "scripted": experiment.value(script),
            "learned": experiment.value(best),
        }
        self.skill = pd.DataFrame([{"play": name, **each.cells("value")} for name, each in levels.items()])
        self._unit = unit = levels["learned"].unit
        groups = {"Always right": self.always_right, "Situational": self.situational, "Dead": self.dead}
        groups["Taken, but not measurably missed"] = spare
        groups["It cannot tell about"] = self.undecided
        figures = [f"{estimates.figure(each, unit)} {name}" for name, each in levels.items()]
        whose = ", by how the game master plays" if experiment.is_game_master else f" for {experiment.who}"
        sentence = " ".join(
            [
                f"{experiment.goal}{whose}: {listed(figures)}.",
                *(f"{name}: {listed([f'“{each}”' for each in found], 8)}." for name, found in groups.items() if found),
            ]
        )
        against = f"Against {experiment.script.against} only. " if experiment.script.against else ""
        bound = f"{against}An option may have uses that the learner did not find."
        if doubts:
            reach = f"{100 * max(doubts):.0f} points" if unit == "share" else f"{max(doubts):.2f}"
            bound = f"Where it cannot tell, costs are uncertain by up to ±{reach}; more fights may settle them. {bound}"
        self.players = played_by([controls[0].lineup])
        super().__init__(
            sentence,
            table,
            self._chart,
            joined(sheets_note(experiment.given), bound, best.runner.note, code_note(best.lineup)),
        )

    def _trained_again(self, run: TrainingRun, serial: int, banned: int | None, fights: int, advance: Any) -> Any:
        experiment = self.experiment
        (network := run.network.copy()).soften(SOFTER)
        if banned is not None:
            network.forbid(banned, experiment.options[banned][1] == ANYONE)
        experiment.new_run(network, fights).train(advance, tests=0, first=run.fights + min(serial, CONTROLS) * fights)
        return experiment.tactic(network.numbers())

    def _cost(self, controls: list[Estimate], tally: Tally) -> Estimate:
        """Estimate the loss against the controls.

        The interval is the wider of the dice's noise and the controls' own.
        """
        experiment, value = self.experiment, self.experiment.value(tally)
        cost = experiment.aim.sign * (float(np.mean(controls)) - value)
        dice = np.hypot((value.high - value.low) / 2, (controls[0].high - controls[0].low) / 2 / CONTROLS**0.5)
        reach = max(dice, estimates.t_quantile(CONTROLS) * self.noise * (1 + 1 / CONTROLS) ** 0.5)
        return Estimate(cost, cost - reach, cost + reach, value.n, "points" if value.unit == "share" else "number")

    def _chart(self, figure: Any) -> None:
        table = self.table.sort_values("cost", ascending=False, kind="stable")
        table = table.assign(low=table.low.fillna(0), high=table.high.fillna(0))
        left, right = charts.axes(figure, charts.bars_height(max(3, len(table))), (1.6, 1))
        colours = [
            charts.COLOURS[0] if each in ("always right", "situational") else charts.GREY for each in table.verdict
        ]
        unit = "points" if self._unit == "share" else "number"
        title = f"Cost of forbidding it{', in points' if unit == 'points' else ''}"
        charts.bars(left, list(self._labels[table.index]), table, "cost", title, unit, colours)
        charts.bars(right, list(self.skill.play), self.skill, "value", self.experiment.goal, self._unit)
        right.set_ylim(max(3, min(len(table), charts.MOST_BARS)) - 0.4, -0.6)


def option_uses(experiment: Experiment, run: TrainingRun) -> tuple[Any, Any]:
    """Return how many times in a fight each option is offered to the trained player, and how many times it is taken."""
    count, size = min(MOST_COUNTED, experiment.fresh_fights), len(experiment.options)
    is_of_fighters = np.array([name == ANYONE for _, name in experiment.options])
    offered, taken = np.zeros((2, size))
    for experience in played(run.practice, run.network.numbers(), TESTS_FROM, count, run.most):
        counts, (heads, wished) = experience.decisions[:, 3], experience.options.T[:2]
        first = np.cumsum(counts) - counts
        chosen = first + experience.decisions[:, 4]
        offered += np.where(is_of_fighters, *(np.bincount(each, minlength=size) for each in (heads[first], heads)))
        taken += np.bincount(heads[chosen], ~(is_of_fighters[heads[chosen]] & (wished[chosen] > 0)), size)
    return offered / count, taken / count


def _verdict(share: float, cost: Estimate, negligible: float) -> str:
    """Judge an option by the share of offers in which it is taken, and by the cost of forbidding it."""
    if np.isnan(share):
        return "never offered"
    if cost.low > 0:
        return "always right" if share > 1 - SELDOM else "situational"
    if not (cost.high <= negligible and cost.high - cost <= negligible):
        return UNDECIDED
    return "dead" if share < SELDOM else "always right" if share > 1 - SELDOM else "replaceable"
