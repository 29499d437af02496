"""`sweep`: one or two things over a range of values."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.estimates import Estimate, among, counted, figure
from workbench.analysis.sides import head_counts, is_party, roll_call
from workbench.analysis.simulated.caveats import illegal_note, joined, unused_note
from workbench.analysis.simulated.several import Several, names_of, outcomes_of
from workbench.analysis.simulated.simulate import outcome_colour
from workbench.analysis.simulated.tallies import Tally, play_each, slow_note
from workbench.analysis.simulated.varying import Vary, Varying
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match, quoted
from workbench.core.lineup import Side
from workbench.core.rules import Rules
from workbench.core.table import UNFINISHED

MOST_POINTS = 2_500
MEASURES = {"wins": "share", "unfinished": "share", "rounds": "number"}


def sweep(
    rules: Rules, *sides: Side, vary: Vary, measure: str = "wins", fights: int = 20_000, seed: int | None = 1
) -> "Sweep":
    """A curve or a heat map of the first side's "wins", of "unfinished" fights, or of mean "rounds".

    `vary` has one or two entries. A key is a rule; a cell of a table ("weapons.sword.damage"); an attribute of the
    first side ("physique"), of everyone with a name ("Guard.armor") or of everyone ("all.armor"); a head count
    ("Guard.count"); or the whole "party", "foes" or "rules". All the intervals hold together.
    """
    varying, measure = Varying(rules, sides, vary), match("measure", measure, MEASURES)
    if len(vary) not in (1, 2):
        raise BadInput(f"vary is {quoted(vary)}, but must name one or two things, like {{'physique': range(2, 8)}}.")
    if varying.size > MOST_POINTS:
        raise BadInput(f"A sweep has at most {MOST_POINTS:,} points.")
    lineups = [varying.lineup(point) for point in varying.points()]
    return Sweep(varying, play_each(lineups, fights, checked_seed(seed)), measure)


class Sweep(Several):
    """`simulations` has one for each row of the table."""

    def __init__(self, varying: Varying, tallies: list[Tally], measure: str) -> None:
        points, dials = [varying.values(point) for point in varying.points()], varying.dials
        places = [varying.words(point) for point in varying.points()]
        self._made_of(tallies, [names_of(*each) for each in zip(places, points, strict=True)])
        # A curve of wins draws every outcome, and all that is drawn holds together.
        tests = len(points) * (len(outcomes_of(tallies)) if measure == "wins" and len(dials) == 1 else 1)
        found = [among(_measured(tally, measure), tests) for tally in tallies]
        table = pd.DataFrame([{**point, **each.cells(measure)} for point, each in zip(points, found, strict=True)])
        title = _title(measure, tallies)
        sentence = f"{title} {_span(found, places)}, over {counted(found[0].n, 'fight')} a point."
        if len(dials) == 1:
            draw = _curve(dials[0].key, dials[0].values, table, measure, title, tallies, tests)
        else:
            down, across = dials
            cells = table[measure].to_numpy().reshape(len(down.values), -1)
            grid = pd.DataFrame(cells, [*map(str, down.values)], [*map(str, across.values)])
            below = f"{across.key}. In the cells: {title}"
            draw = charts.heat_map(grid, below, down.key, MEASURES[measure], measure == "wins")
        base = varying.base
        illegal = illegal_note((f"at {at}", tally.lineup, base) for at, tally in zip(places, tallies, strict=True))
        unused = unused_note(base, tallies, is_paired=False) if min(found) == max(found) else ""
        super().__init__(sentence, table, draw, joined(illegal, unused, slow_note(tallies)))


def _title(measure: str, tallies: list[Tally]) -> str:
    if measure != "wins":
        return "The share of unfinished fights" if measure == "unfinished" else "The mean number of rounds"
    if len({tuple(head_counts(tally.lineup.sides[0])) for tally in tallies}) > 1:
        return "The first side's share of wins"
    if is_party(side := tallies[0].lineup.sides[0]):
        return f"The share of wins for {roll_call(side)}"
    return f"{tallies[0].lineup.side_names[0]}'s share of wins"


def _span(found: list[Estimate], places: list[str]) -> str:
    if min(found) == max(found):
        return f"stays at {figure(found[0], found[0].unit)}"
    least, most = (
        f"{end.text} at {places[found.index(end)]}"
        + (f" (tied with {counted(found.count(end) - 1, 'other point')})" if found.count(end) > 1 else "")
        for end in (min(found), max(found))
    )
    return f"runs from {least} to {most}"


def _measured(tally: Tally, measure: str) -> Estimate:
    return tally.mean_rounds() if measure == "rounds" else tally.share(0 if measure == "wins" else UNFINISHED)


def _curve(
    name: str, values: Sequence[Any], table: Any, measure: str, title: str, tallies: list[Tally], tests: int
) -> charts.Draw:
    if not all(type(value) in (int, float) for value in values):
        return charts.bar_chart(values, table, measure, f"{title}, by {name}", MEASURES[measure])

    def draw(figure: Any) -> None:
        (panel,) = charts.axes(figure, 2.8)
        outcomes = outcomes_of(tallies) if measure == "wins" else {UNFINISHED if measure == "unfinished" else 0: title}
        lines = []
        for outcome in outcomes:
            found = [
                among(each.mean_rounds() if measure == "rounds" else each.share(outcome), tests) for each in tallies
            ]
            places, ordered = zip(*sorted(zip(values, found, strict=True)), strict=True)
            colour = outcome_colour(outcome)
            lines += panel.plot(places, ordered, "o-", color=colour, markersize=4, clip_on=False)
            panel.fill_between(
                places, [each.low for each in ordered], [each.high for each in ordered], color=colour, alpha=0.2
            )
        panel.grid(axis="y", color=charts.PALE)
        panel.xaxis.get_major_locator().set_params(integer=True)
        panel.set_ylim(0, None if measure == "rounds" else 1)
        if measure != "rounds":
            charts.in_percent(panel.yaxis)
        charts.titled(panel, name)
        charts.legend(panel, lines, list(outcomes.values()))

    return draw
