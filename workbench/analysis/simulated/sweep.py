"""`sweep` simulates a matchup while one or two things vary over a range of values."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.estimates import Estimate, Unit, among, counted, figure
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fights_of, head_counts, is_party, roll_call
from workbench.analysis.simulated.across_levels.levels_played import play_levels
from workbench.analysis.simulated.across_levels.party_progress import PartyProgress
from workbench.analysis.simulated.across_levels.standings import AHEAD, BEHIND
from workbench.analysis.simulated.caveats import illegal_note, joined, unused_note
from workbench.analysis.simulated.multi_result import MultiResult, column_for, measures_note, outcomes_of
from workbench.analysis.simulated.settings.setting import Order
from workbench.analysis.simulated.tallies import Tally, asked_measures, play_each, slow_note
from workbench.analysis.simulated.varying import Vary, Varying
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed, draw_at
from workbench.core.errors import BadInput, folded, quoted
from workbench.core.figures.measures import BUILT_IN, Measure, Measures, Seconds
from workbench.core.lineup import Side
from workbench.core.rules import Rules
from workbench.core.table import UNFINISHED
from workbench.simulation.runner import Engine

MOST_POINTS = 2_500


def sweep(
    rules: Rules,
    *sides: Side | Adventure,
    vary: Vary,
    measure: Measure | None = None,
    fights: int = 20_000,
    seed: int | None = 1,
    measures: Measures = (),
    engine: Engine = "auto",
    threads: int | None = None,
    seconds: Seconds | None = None,
) -> "Sweep":
    """Chart how the first side's wins, or another measure, change as one or two things vary.

    `measure` is "wins", "unfinished", "rounds", a fighter's figure such as "Wizard.down", or a function.

    `vary` has one or two entries. A key is a rule; a cell of a table ("weapons.sword.damage"); an attribute of the
    first side ("physique"), of everyone with a name ("Guard.armor") or of everyone ("all.armor"); a head count
    ("Guard.count"); or the whole "party", "foes" or "rules". All the intervals hold together.

    `measures` takes several. The first is charted, and each of the others adds a sentence and columns to the table.

    In a game with `advance`, the key "level" raises everyone together. Alone, it follows each member of a party, and
    says who falls behind or pulls ahead.
    """
    varying = Varying(rules, sides, vary, asked_measures(measure, measures), seconds)
    if len(vary) not in (1, 2):
        raise BadInput(f"vary is {quoted(vary)}, but must name one or two things, like {{'physique': range(2, 8)}}.")
    if varying.size > MOST_POINTS:
        raise BadInput(f"A sweep has at most {MOST_POINTS:,} points.")
    lineups = [varying.lineup(point) for point in varying.points()]
    names = dict.fromkeys(folded(name) if folded(name) in BUILT_IN else name for name in varying.measures)
    seed = checked_seed(seed)
    if next(iter(names)) != "wins" or not _follows_a_party(varying):
        return Sweep(varying, play_each(lineups, fights, seed, engine, threads), *names)
    tallies = play_levels(lineups, fights, seed, engine, threads)
    if is_cut := len(tallies) < len(lineups):
        varying = Varying(rules, sides, dict.fromkeys(vary, varying.axes[0].values[: len(tallies)]), varying.measures)
    replay = partial(play_each, fights=fights, seed=draw_at(seed, 2), engine=engine, threads=threads)
    found = LevelSweep(PartyProgress(varying, tallies, replay), varying, tallies, *names)
    if is_cut:
        found.sentence = f"It was interrupted after {len(tallies)} of {len(lineups)} levels. {found.sentence}"
    return found


def _follows_a_party(varying: Varying) -> bool:
    """Say whether all that varies is a level, over two or more values, with several fighters on the first side."""
    axis, *others = varying.axes
    is_of_levels = not others and axis.setting.order == Order.LEVEL and len(set(axis.values)) > 1
    return is_of_levels and len(varying.base.sides[0]) > 1


class Sweep(MultiResult):
    """The result of a sweep. `simulations` has one entry for each row of the table."""

    def __init__(self, varying: Varying, tallies: list[Tally], measure: str, *others: str) -> None:
        points, axes = [varying.values(point) for point in varying.points()], varying.axes
        places = [varying.where(point) for point in varying.points()]
        self.with_tallies(tallies, [[varying.keyed(each), *varying.names(each)] for each in varying.points()])
        # A curve of wins draws every outcome, and all that is drawn holds together.
        drawn = len(outcomes_of(tallies)) if measure == "wins" and len(axes) == 1 else 1
        tests = len(points) * (drawn + len(others))
        found = [among(tally.measure(measure), tests) for tally in tallies]
        column = column_for(measure, points[0])
        table = pd.DataFrame([{**point, **each.cells(column)} for point, each in zip(points, found, strict=True)])
        unit = _unit(found)
        title = _title(measure, unit, tallies)
        sentence = f"{title} {_span(found, places)}, over {fights_of(varying.base, tallies[0].fights)} each."
        for other in others:
            also, name = [among(tally.measure(other), tests) for tally in tallies], column_for(other, points[0])
            table[[name, f"{name}_low", f"{name}_high"]] = [(float(each), each.low, each.high) for each in also]
            sentence += f" {_title(other, _unit(also), tallies)} {_span(also, places)}."
        if len(axes) == 1 and all(type(value) in (int, float) for value in axes[0].values):
            curves = {title: (0 if measure != "unfinished" else UNFINISHED, found)}
            if measure == "wins":
                outcomes = outcomes_of(tallies).items()
                curves = {name: (at, [among(each.share(at), tests) for each in tallies]) for at, name in outcomes}
            draw = _curves(axes[0].words, axes[0].values, curves, unit)
        elif len(axes) == 1:
            labels = [*map(axes[0].value_words, axes[0].values)]
            draw = charts.bar_chart(labels, table, column, f"{title}, by {axes[0].words}", unit)
        else:
            down, across = axes
            cells = table[column].to_numpy().reshape(len(down.values), -1)
            grid = pd.DataFrame(cells, [*map(down.value_words, down.values)], [*map(across.value_words, across.values)])
            below = f"{across.words}. In the cells: {title}"
            draw = charts.heat_map(grid, below, down.words, unit, measure == "wins")
        illegal = illegal_note((at, tally.lineup) for at, tally in zip(places, tallies, strict=True))
        is_flat = len({each for each in found if each.n}) == 1
        unused = unused_note(varying.base, tallies, is_paired=False) if is_flat else ""
        super().__init__(sentence, table, draw, joined(illegal, unused, measures_note(tallies), slow_note(tallies)))


class LevelSweep(Sweep):
    """A sweep of a party's levels. `members` has a row for each member at each level.

    `behind` and `ahead` map a member's name to the levels at which they are so.
    """

    def __init__(self, progress: PartyProgress, varying: Varying, tallies: list[Tally], *measures: str) -> None:
        super().__init__(varying, tallies, *measures)
        self.members = progress.table
        self.behind, self.ahead = progress.levels_where(BEHIND), progress.levels_where(AHEAD)
        self.sentence, self.note = f"{progress.sentence} {self.sentence}", joined(progress.note, self.note)
        wins = [among(tally.measure("wins"), len(tallies)) for tally in tallies]
        self._draw = progress.chart("The party comes through" if varying.base.adventure else "The party wins", wins)


def _unit(found: list[Estimate]) -> Unit:
    return "share" if all(each.unit == "share" for each in found if each.n) else "number"


def _title(measure: str, unit: str, tallies: list[Tally]) -> str:
    if measure not in BUILT_IN:
        return f"The {'share' if unit == 'share' else 'mean'} of “{measure_words(measure)}”"
    if measure != "wins":
        return "The share of unfinished fights" if measure == "unfinished" else "The mean number of rounds"
    if tallies[0].lineup.adventure:
        return "The party's chance of coming through"
    if len({tuple(head_counts(tally.lineup.sides[0])) for tally in tallies}) > 1:
        return "The first side's share of wins"
    if is_party(side := tallies[0].lineup.sides[0]):
        return f"The share of wins for {roll_call(side)}"
    return f"{tallies[0].lineup.side_names[0]}'s share of wins"


def _span(found: list[Estimate], places: list[str]) -> str:
    places, found = [at for at, each in zip(places, found, strict=True) if each.n], [each for each in found if each.n]
    if not found:
        return "is unknown, as the measure gave no number"
    if min(found) == max(found):
        return f"stays at {figure(found[0], found[0].unit)}"
    least, most = (
        f"{end.text} {places[found.index(end)]}"
        + (f" (and in {counted(found.count(end) - 1, 'other case')})" if found.count(end) > 1 else "")
        for end in (min(found), max(found))
    )
    return f"runs from {least} to {most}"


def _curves(name: str, values: Sequence[Any], curves: dict[str, tuple[int, list[Estimate]]], unit: str) -> charts.Draw:
    """Return a function that draws curves. Each is the outcome that sets its colour and an estimate for each value."""

    def draw(figure: Any) -> None:
        (panel,) = charts.axes(figure, 2.8)
        lines = []
        for outcome, found in curves.values():
            places, ordered = zip(*sorted(zip(values, found, strict=True)), strict=True)
            colour = charts.outcome_colour(outcome)
            lines += panel.plot(places, ordered, "o-", color=colour, markersize=4, clip_on=False)
            panel.fill_between(
                places, [each.low for each in ordered], [each.high for each in ordered], color=colour, alpha=0.2
            )
        panel.grid(axis="y", color=charts.PALE)
        panel.xaxis.get_major_locator().set_params(integer=True)
        least = min([0, *(each for _, found in curves.values() for each in found if each < 0)])
        panel.set_ylim(None if least else 0, 1 if unit == "share" else None)
        if unit == "share":
            charts.in_percent(panel.yaxis)
        charts.titled(panel, name)
        charts.legend(panel, lines, list(curves))

    return draw
