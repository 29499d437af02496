"""`tune` finds the smallest change that meets a designer's targets."""

from itertools import combinations
from typing import Any

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fights_of
from workbench.analysis.simulated.caveats import code_note, illegal_note, joined, unused_note
from workbench.analysis.simulated.multi_result import MultiResult, column_for, measures_note
from workbench.analysis.simulated.tallies import Tally, slow_note
from workbench.analysis.simulated.tuning.search import Search
from workbench.analysis.simulated.tuning.targets import Target, read_targets
from workbench.analysis.simulated.varying import Point, Vary, Varying
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, whole_number
from workbench.core.figures.measures import Seconds
from workbench.core.lineup import Side
from workbench.core.rules import Rules
from workbench.simulation.runner import MOST_FIGHTS, Engine

MOST_AXES = 8


def tune(
    rules: Rules,
    *sides: Side | Adventure,
    vary: Vary,
    target: Any,
    fights: int = 20_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
    seconds: Seconds | None = None,
) -> "Tuned":
    """Find the values, among those in `vary`, that bring a matchup to a target such as 70% wins.

    `tune(rules, party, goblin, vary={"Goblin.count": range(1, 20)}, target=0.7).best`. `vary` is as for `sweep`.

    A target is a number to come nearest to, or a range to meet with the smallest change: (0.6, 0.8), (0.6, None) or
    (None, 0.8). Alone it is for the first side's wins; a dict gives each measure its own, as in
    `{"wins": (0.7, None), "Wizard.down": (None, 0.3), slots_left: 2}`.
    """
    targets, measures = read_targets(target)
    varying = Varying(rules, sides, vary, measures, seconds)
    if not 1 <= len(varying.axes) <= MOST_AXES:
        raise BadInput(f"tune varies 1 to {MOST_AXES} things, and has {len(varying.axes)}.")
    for end in (0, -1):  # so that too many fighters, or too few, are refused before the search and not during it
        varying.lineup(tuple(end % len(axis.values) for axis in varying.axes))
    fights = whole_number("fights", fights, 20, MOST_FIGHTS)
    with progress(0) as advance:
        return Tuned(Search(varying, targets, fights, checked_seed(seed), advance, engine, threads))


class Tuned(MultiResult):
    """`best` has the values found, and `rules` and `sides` are the matchup with them.

    `measures` are its figures on fresh seeds, whose fights `fight` and `logs` open, and `met` is whether they meet
    every target. `conflicts` lists the targets that pull against each other. The table has every point tried, with
    its figures on fresh seeds if it was played on them.
    """

    def __init__(self, search: Search) -> None:
        self._search, varying = search, search.varying
        self._best = best = search.best()
        self._fresh, self._verdict = search.fresh(best), search.fresh_verdict(best)
        self.best = varying.values(best)
        self.rules, self.sides = varying.arguments(best)
        self.measures = {target.name: found for target, found in self._fresh.items()}
        self._content = {target: self._content_at(target) for target in search.targets}
        self._unreached = [target for target, points in self._content.items() if not points]
        pulling = self._pulling()
        self.conflicts = [tuple(each.name for each in group) for group in pulling]
        self.met = self._verdict == "held" and not self._unreached and not pulling
        said = [self._lead(), *map(self._never, self._unreached), *map(self._pull, pulling)]
        note = joined(*self._doubts(), *self._caveats())
        points = sorted(search.tried)
        places = [[varying.keyed(point), *varying.names(point)] for point in points]
        self.with_tallies([self._tally(point) for point in points], places)
        self._usual = points.index(best)
        super().__init__(joined(*said), pd.DataFrame(map(self._row, points)), self._chart, note)

    def _tally(self, point: Point) -> Tally:
        return self._search.confirmed.get(point) or self._search.tried[point]

    def _figure(self, point: Point, target: Target) -> Estimate:
        search = self._search
        return search.fresh(point)[target] if point in search.confirmed else search.found(point, target)

    def _row(self, point: Point) -> dict[str, Any]:
        row = self._search.varying.values(point) | {"change": self._search.changes.size(point)}
        for target in self._search.targets:
            found, name = self._figure(point, target), column_for(target.name, self.best)
            row |= {name: float(found), f"{name}_low": found.low, f"{name}_high": found.high}
        return row | {"fights": self._tally(point).fights, "best": point == self._best}

    # Why not everything is met

    def _content_at(self, target: Target) -> list[Point]:
        """Return the points that would do if this were the only target, best first. It is empty if none would."""
        search = self._search
        points = sorted(search.tried, key=search.changes.size)
        if not target.is_aim:
            return [each for each in points if self._may(each, target)]
        nearest = search.nearest(points, [target])
        found = [self._figure(point, target) for point in points]
        is_within = any(each.low <= target.low for each in found) and any(each.high >= target.low for each in found)
        return nearest if is_within else []

    def _may(self, point: Point, target: Target) -> bool:
        if point in self._search.confirmed:
            return not target.least_gap(self._figure(point, target))
        return self._search.settle(point, [target]) != "broken"

    def _pulling(self) -> list[tuple[Target, ...]]:
        """Return the smallest groups of targets that can each be met alone but not together."""
        groups: list[tuple[Target, ...]] = []
        reached = [target for target, points in self._content.items() if points]
        for size in range(2, len(reached) + 1):
            for group in combinations(reached, size):
                is_new = not any(set(each) <= set(group) for each in groups)
                if is_new and not set.intersection(*(set(self._content[each]) for each in group)):
                    groups.append(group)
        return groups

    # In words

    def _wish(self, target: Target) -> str:
        return f"“{measure_words(target.name)}” of {target.words(self._fresh[target].unit)}"

    def _lead(self) -> str:
        search, place = self._search, self._search.varying.words(self._best)
        figures = listed([f"“{measure_words(name)}” is {found.text}" for name, found in self.measures.items()], 8)
        fresh = f"on fresh seeds {figures}, over {fights_of(search.varying.base, search.confirmed[self._best].fights)}."
        ranges, aims = (listed(map(self._wish, each), 8) for each in (search.ranges, search.aims))
        if self._verdict == "broken" and any(map(search.is_open, search.tried)):
            return f"These fights cannot tell if anything tried gives {ranges}. One that misses is {place}: {fresh}"
        if self._verdict == "broken":
            return f"Nothing tried gives {ranges}. The nearest miss is {place}: {fresh}"
        if self._verdict == "too close to call":
            return f"Nothing tried surely gives {ranges}. The nearest is {place}, which is too close to call: {fresh}"
        if aims:
            return f"The nearest to {aims}{f', with {ranges},' if ranges else ''} is {place}: {fresh}"
        if not search.changes.size(self._best):
            return f"No change is needed for {ranges}: {fresh}"
        return (
            f"The smallest change{' found' if not search.is_thorough else ''} that gives {ranges} is {place}: {fresh}"
        )

    def _never(self, target: Target) -> str:
        search = self._search
        if len({float(search.found(point, target)) for point in search.tried}) == 1 < len(search.tried):
            return f"Nothing that was varied moves “{measure_words(target.name)}”."
        if len(search.targets) == 1:
            return "The target lies beyond all that was tried." if target.is_aim else ""
        point = search.nearest(list(search.tried), [target])[0]
        closest = f"{self._figure(point, target).text} {search.varying.where(point)}"
        return f"Even by itself, {self._wish(target)} is out of reach: the closest is {closest}."

    def _pull(self, group: tuple[Target, ...]) -> str:
        names = listed([f"“{measure_words(each.name)}”" for each in group], 8)
        wants = (
            f"“{measure_words(each.name)}” is met {self._search.varying.where(self._content[each][0])}"
            for each in group
        )
        return f"{names} pull against each other: alone, {'; '.join(wants)}."

    def _doubts(self) -> list[str]:
        search, best, doubts = self._search, self._best, []
        if self._verdict == "held" and search.aims:
            held = [each for each in search.tried if each == best or search.settle(each, search.ranges) != "broken"]
            rivals = [each for each in search.nearest(held, search.aims) if not self._is_alike(each, best)]
            lead = "It is too close to tell from"
        else:
            smaller = [each for each in search.tried if search.changes.size(each) < search.changes.size(best)]
            rivals = [each for each in smaller if self._verdict == "held" and search.is_open(each)]
            lead = "A smaller change is too close to call:"
        if rivals:
            others = f" (and {counted(len(rivals) - 1, 'other point')})" if len(rivals) > 1 else ""
            doubts.append(f"{lead} {search.varying.words(rivals[0])}{others}. More fights may settle it.")
        if self._verdict != "held" and any(map(search.is_open, search.tried)):
            doubts.append("More fights may settle it.")
        if not search.is_thorough:
            doubts.append(f"{len(search.tried):,} of {search.varying.size:,} points were tried; another may be better.")
        return doubts

    def _is_alike(self, point: Point, other: Point) -> bool:
        return all(self._search.found(point, each) == self._search.found(other, each) for each in self._search.targets)

    def _caveats(self) -> list[str]:
        search, base = self._search, self._search.varying.base
        tallies, tuned = list(search.tried.values()), search.confirmed[self._best].lineup
        is_flat = all(self._is_alike(point, self._best) for point in search.tried)
        return [
            illegal_note([("as given", base), (search.varying.where(self._best), tuned)]),
            unused_note(base, tallies, is_paired=False) if is_flat else "",
            code_note(tuned),
            measures_note([self._tally(self._best)]),
            slow_note(tallies),
        ]

    def _chart(self, figure: Any) -> None:
        targets, axes, table = self._search.targets, self._search.varying.axes, self.table
        key = axes[0].key if len(axes) == 1 else "change"
        is_line = len(axes) == 1 and all(type(each) in (int, float) for each in axes[0].values)
        table = table.sort_values(key) if is_line else table
        places = (
            table[key]
            if is_line or len(axes) > 1
            else table[key].map(lambda each: charts.words(axes[0].value_words(each), 16))
        )
        for panel, target in zip(charts.axes(figure, 2.8, [1] * len(targets)), targets, strict=True):
            name = column_for(target.name, self.best)
            panel.plot(places, table[name], "o-" if is_line else "o", color=charts.colour(0), markersize=3)
            panel.vlines(places, table[f"{name}_low"], table[f"{name}_high"], color=charts.colour(0), alpha=0.3)
            panel.plot(places[table.best], table[name][table.best], "o", color=charts.colour(1), markersize=9)
            for bound in target.bounds:
                panel.axhline(bound, color=charts.colour(2), linestyle="--", linewidth=1)
            bottom, top = panel.get_ylim()
            panel.axhspan(max(bottom, target.low), min(top, target.high), color=charts.colour(2), alpha=0.1, lw=0)
            panel.set_ylim(bottom, top)
            panel.grid(axis="y", color=charts.PALE)
            if is_line or len(axes) > 1:
                panel.xaxis.get_major_locator().set_params(integer=True)
            if self._fresh[target].unit == "share":
                charts.in_percent(panel.yaxis)
            charts.titled(panel, axes[0].words if len(axes) == 1 else "Steps of change", measure_words(name))
