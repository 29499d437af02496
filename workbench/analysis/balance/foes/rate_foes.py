"""`rate_foes` gives each foe points that a game master can add up, and says how well the sums predict a fight."""

import math
import warnings
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.balance.foes.mixes import FEWEST_FIGHTS, HARMLESS, UNBEATABLE, MixSurvey
from workbench.analysis.balance.foes.model import Model
from workbench.analysis.balance.trials import Trials
from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.side_names import roll_call
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.multi_result import MultiResult
from workbench.analysis.simulated.tallies import checked_fights
from workbench.core.adventure import Adventure
from workbench.core.errors import BadInput, match, quoted, whole_number
from workbench.core.lineup import Entrant, Side, as_entrant
from workbench.core.model import plain
from workbench.core.names import MOST_FIGHTERS
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.table import UNFINISHED
from workbench.simulation.runner import Engine

EVEN = 100  # points
GRADES = {"easy": 0.9, "even": 0.5, "deadly": 0.1}  # the party's chance
MOST_FOES = 2_000
FEWEST_TESTS = 5
FEWEST_FOR_A_TENTH = 30  # tests, before the worst tenth of them says anything


class TooManyFoes(UserWarning):
    """A mix has more foes than any that the points were fitted to."""


def rate_foes(
    rules: Rules,
    party: Side,
    foes: Iterable[Character] | Mapping[str, Character] | Character | None = None,
    fights: int = 400,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
    budget: int | None = None,
    crowd: int | None = None,
) -> "RatedFoes":
    """Give each foe points, such that any mix that adds up to 100 is an even fight for this party.

    `foes` is by default the rest of the roster. `fights` is for each mix that is tried, unless `budget` gives the most
    to play in all. No mix has more than `crowd` foes, which is by default 8, or up to 20 for a stronger party.
    An interrupt keeps the foes that were rated.
    """
    trials = Trials(rules, seed, engine, threads)
    if isinstance(party, Adventure):
        raise BadInput("Foes are rated one fight at a time, so give the party alone, as in adventure.party.")
    members = [as_entrant(rules, each, 0) for each in (party if isinstance(party, list | tuple) else [party])]
    bestiary = _bestiary(rules, members, foes)
    if crowd is not None:
        crowd = whole_number("crowd", crowd, 2, MOST_FIGHTERS - len(members))
    survey = MixSurvey(trials, members, bestiary, crowd)
    for foe in bestiary:
        trials.lineup([members, foe])  # so that a sheet that cannot fight is refused before the long wait
    usual = survey.size * checked_fights(fights) + 1
    trials.set_budget([members, bestiary[0]], budget, usual, survey.size * FEWEST_FIGHTS + 1)
    trials.run(survey.run)
    if trials.was_interrupted:
        if not survey.guesses:
            raise KeyboardInterrupt
        if not survey.tests:
            survey.refit()
    return RatedFoes(trials, survey, members, bestiary[: len(survey.guesses)])


def _bestiary(rules: Rules, party: list[Entrant], foes: Any) -> list[Character]:
    if foes is None:
        foes = [each for each in rules.game.roster.values() if each.name not in {one.sheet.name for one in party}]
    if isinstance(foes, Mapping):
        foes = foes.values()
    if isinstance(foes, Character | Entrant | str) or not isinstance(foes, Iterable):
        foes = [foes]
    found: dict[str, Character] = {}
    for each in foes:
        sheet = as_entrant(rules, each, 1).sheet
        if found.setdefault(sheet.name, sheet) != sheet:
            raise BadInput(f"Two different foes are called {sheet.name}. Rename one, with .replace(name=...).")
        if len(found) > MOST_FOES:
            raise BadInput(f"At most {MOST_FOES:,} foes can be rated at once. Rate them a part at a time.")
    if not found:
        raise BadInput("There are no foes to rate. Give a list of them, as in rate_foes(rules, party, [goblin, ogre]).")
    return list(found.values())


class RatedFoes(MultiResult):
    """`points` has each foe's, and `totals` those of an easy, an even and a deadly fight.

    `error` is the mean miss in the party's chance on `mixes`, none of which was fitted, and `two_number_error` is what
    it would be with two numbers for each foe. Both are None if too few were tried. `misfits`, `harmless` and
    `unbeatable` are lists of names. `total` and `chance` warn of a mix of more than `crowd` foes.
    """

    _shows_table = True

    def __init__(self, trials: Trials, survey: MixSurvey, party: list[Entrant], foes: list[Character]) -> None:
        self._survey, self._names, self.fights = survey, [each.name for each in foes], trials.spent
        self._sheets, self.crowd = {each.name: each for each in foes}, survey.crowd
        self.points = dict(zip(self._names, map(_rounded, EVEN * survey.model.points[0]), strict=True))
        self._model = Model(np.array([list(self.points.values())]) / EVEN, survey.model.slopes)
        self.totals = {grade: round(EVEN * self._model.total_for(chance)) for grade, chance in GRADES.items()}
        self.harmless, self.unbeatable = (
            [name for at, name in enumerate(self._names) if survey.extremes.get(at) == kind]
            for kind in (HARMLESS, UNBEATABLE)
        )
        self.misfits = [self._names[at] for at in survey.misfits]
        self.error = self._error(self._model)
        self.two_number_error = None if self.error is None else self._error(survey.two_numbers())
        tried = [([self._names[at] for at in each.mix], each.share) for each in survey.tests]
        self.mixes = pd.DataFrame(
            [(roll_call(names), self.total(names), self.chance(names), share) for names, share in tried],
            columns=["foes", "points", "predicted", "simulated"],
        )
        rows = [(name, self.points[name], self._remark(at)) for at, name in enumerate(self._names)]
        table = pd.DataFrame(sorted(rows, key=lambda row: -row[1]), columns=["foe", "points", "remark"])
        stopped = "It was interrupted, so these are the foes rated so far, from fewer fights."
        note = joined(stopped if trials.was_interrupted else "", *self._notes(), trials.slow_note)
        super().__init__(self._sentence(roll_call(party)), table, self._chart, note)
        self.with_tallies(survey.tallies[: len(foes)], [[name] for name in self._names])

    def total(self, foes: Iterable[Character | str] | Character | str) -> float:
        """Add up the points of some foes, given as sheets or as names."""
        return self._added_up(foes)

    def chance(self, foes: Iterable[Character | str] | Character | str) -> float:
        """Return the party's chance to beat these foes, from their points alone."""
        return float(Model(np.array([[self._added_up(foes) / EVEN]]), self._model.slopes).chances(np.ones(1)))

    def _added_up(self, foes: Any) -> float:
        given = [foes] if isinstance(foes, Character | str) or not isinstance(foes, Iterable) else list(foes)
        total = 0.0
        for each in given:
            sheet = each.sheet if isinstance(each, Entrant) else each
            if not isinstance(sheet, Character | str):
                raise BadInput(f"{quoted(sheet)} is not a foe. Give a list of sheets or of their names.")
            name = match("rated foe", getattr(sheet, "name", sheet), self.points)
            if isinstance(sheet, Character) and plain(sheet) != plain(self._sheets[name]):
                raise BadInput(f"This {name} differs from the one that was rated. Rate it too, under another name.")
            total += self.points[name]
        if len(given) > self.crowd:
            advice = f"Simulate this fight, or rate them again with crowd={len(given)}."
            text = f"The points hold for up to {self.crowd} foes, so for {len(given)} they may be far out. {advice}"
            warnings.warn(TooManyFoes(text), stacklevel=3)
        return round(total, 2)

    def __str__(self) -> str:
        shown = self.table.to_string(index=False, formatters={"points": "{:g}".format})
        return "\n".join([repr(self), *(line.rstrip() for line in shown.splitlines())])

    def _error(self, model: Model) -> Estimate | None:
        misses = abs(self._survey.misses(model, self._survey.tests))
        if len(misses) < FEWEST_TESTS:
            return None
        found = estimates.mean_of(misses, 0, 1)
        return Estimate(found, found.low, found.high, found.n, "points")

    def _remark(self, foe: int) -> str:
        if foe in self._survey.misfits:
            return f"sums are out by {100 * self._survey.misfits[foe]:.0f} points of chance"
        remarks = {HARMLESS: "harmless alone", UNBEATABLE: "unbeatable; worth at least this"}
        return remarks.get(self._survey.extremes.get(foe, ""), "")

    def _sentence(self, party: str) -> str:
        if len(self.harmless) + len(self.unbeatable) == len(self.points):
            return (
                f"No number of any of these foes makes a close fight for {party}, so the points are only bounds."
                " Add foes nearer to the party's strength, or rate these against another party."
            )
        easy, even, deadly = self.totals.values()
        lead = (
            f"For {party}, foes that add up to {easy} points are an easy fight, {even} an even one and {deadly} a"
            f" deadly one: the party wins {listed(f'{each:.0%}' for each in GRADES.values())}."
        )
        if self.error is None:
            return f"{lead} Too few new mixes were tried to say how far out the sums are."
        error, low, high = (f"{100 * each:.1f}" for each in (self.error, self.error.low, self.error.high))
        misses = 100 * abs(self._survey.misses(self._model, self._survey.tests))
        worst = f"One mix in ten is out by {np.quantile(misses, 0.9):.0f} points or more."
        return joined(
            lead,
            f"On {self.error.n} mixes that were not fitted, the sums miss the party's chance by {error} points on"
            f" average ({low} to {high}).",
            worst if len(misses) >= FEWEST_FOR_A_TENTH else "",
            f"They serve {listed(self.misfits)} badly, so simulate those fights." if self.misfits else "",
        )

    def _notes(self) -> Iterator[str]:
        if self.error is not None and self.two_number_error is not None:
            cost = 100 * (self.error - self.two_number_error)
            yield (
                f"One number for each foe costs {cost:.1f} points of accuracy: with two, summed apart and multiplied,"
                f" the miss would be {100 * self.two_number_error:.1f}."
                if cost >= 0.05
                else "One number for each foe costs no accuracy here: two, summed apart and multiplied, did no better."
            )
        if self.unbeatable:
            yield f"The party almost never beats even one of {listed(self.unbeatable)}."
        if self.harmless:
            yield f"It almost always beats {self._survey.most_copies} of {listed(self.harmless)}."
        tallies = zip(self._names, self._survey.tallies, strict=False)
        if stalling := [name for name, tally in tallies if tally.share(UNFINISHED) > 0.2]:
            yield f"Many fights against {listed(stalling)} never finish, and those count as not won."
        fights = counted(self.fights, "fight")
        yield f"The points come from {fights}, and hold for this party against up to {self.crowd} foes at once."

    def _chart(self, figure: Any) -> None:
        (panel,) = charts.axes(figure, 3.2)
        least = min([self._model.total_for(0.985) * EVEN, *self.mixes.points])
        most = max([self._model.total_for(0.03) * EVEN, *self.mixes.points])
        totals = np.linspace(least, most, 200)
        chances = Model(np.ones((1, 1)), self._model.slopes).chances(totals[:, None] / EVEN)
        lines = [*panel.plot(totals, chances, color=charts.INK, linewidth=1.4, zorder=3)]
        lines.append(panel.scatter(self.mixes.points, self.mixes.simulated, 14, charts.colour(0), alpha=0.6, lw=0))
        for grade, total in self.totals.items():
            panel.axvline(total, color=charts.GREY, linewidth=0.8, linestyle="--")
            panel.text(total, 1.05, f"{grade}\n{total}", ha="center", va="bottom", fontsize=9, color=charts.INK)
        panel.set_ylim(-0.03, 1.03)
        panel.grid(axis="y", color=charts.PALE)
        charts.in_percent(panel.yaxis)
        charts.legend(panel, lines[: 1 + bool(len(self.mixes))], ["From the points", "A new mix, simulated"])
        charts.titled(panel, "The foes' points, added up", "The party wins")


def _rounded(points: float) -> float:
    """Keep whole points where those are fine enough to add up, and else one decimal."""
    return float(round(points, 0 if points >= 20 else 1)) if math.isfinite(points) else 0.0
