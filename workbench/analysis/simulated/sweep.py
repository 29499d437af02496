"""`sweep`: one or two rules or attributes over a range of values."""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from typing import Any

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate, among, counted, figure
from workbench.analysis.simulated.caveats import illegal_note, joined, unused_note
from workbench.analysis.simulated.simulate import outcome_colour
from workbench.analysis.simulated.tallies import Tally, play_each, slow_note
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match, quoted
from workbench.core.lineup import Lineup, Side
from workbench.core.rules import Rules
from workbench.core.table import UNFINISHED

MOST_POINTS = 2_500
MEASURES = {"wins": "share", "unfinished": "share", "rounds": "number"}


def sweep(
    rules: Rules,
    *sides: Side,
    vary: Mapping[str, Iterable[Any]],
    measure: str = "wins",
    fights: int = 20_000,
    seed: int | None = 1,
) -> Result:
    """A curve or a heat map of the first side's "wins", of "unfinished" fights, or of mean "rounds".

    `vary` has one or two entries. A key is a rule, an attribute of the first side ("physique"), of everyone with a
    name ("Guard.armor"), or of everyone ("all.armor"). All the intervals hold together.
    """
    base, measure = Lineup(rules, sides), match("measure", measure, MEASURES)
    if not isinstance(vary, Mapping) or len(vary) not in (1, 2):
        raise BadInput(f"vary is {quoted(vary)}, but must name one or two things, like {{'physique': range(2, 8)}}.")
    axes = {name: _values(name, values) for name, values in vary.items()}
    points = [dict(zip(axes, values, strict=True)) for values in islice(product(*axes.values()), MOST_POINTS + 1)]
    if len(points) > MOST_POINTS:
        raise BadInput(f"A sweep has at most {MOST_POINTS:,} points.")
    tallies = play_each([_lineup_at(base, point) for point in points], fights, checked_seed(seed))
    # A curve of wins draws every outcome, and all that is drawn holds together.
    tests = len(points) * (len(tallies[0].outcomes) if measure == "wins" and len(axes) == 1 else 1)
    found = [among(_measured(tally, measure), tests) for tally in tallies]
    table = pd.DataFrame([{**point, **each.cells(measure)} for point, each in zip(points, found, strict=True)])

    subject = {"wins": f"{base.side_names[0]}'s share of wins", "unfinished": "The share of unfinished fights"}
    title = subject.get(measure, "The mean number of rounds")
    places = [" and ".join(f"{name} {_shown(value)}" for name, value in point.items()) for point in points]
    ends = [
        f"{end.text} at {places[found.index(end)]}"
        + (f" (tied with {counted(found.count(end) - 1, 'other point')})" if found.count(end) > 1 else "")
        for end in (min(found), max(found))
    ]
    span = (
        f"runs from {ends[0]} to {ends[1]}"
        if min(found) < max(found)
        else f"stays at {figure(found[0], found[0].unit)}"
    )
    sentence = f"{title} {span}, over {counted(found[0].n, 'fight')} a point."
    if len(axes) == 1:
        draw = _curve(*next(iter(axes.items())), table, measure, title, tallies, tests)
    else:
        (down, rows), (across, columns) = axes.items()
        grid = pd.DataFrame(table[measure].to_numpy().reshape(len(rows), -1), [*map(str, rows)], [*map(str, columns)])
        draw = charts.heat_map(grid, f"{across}. In the cells: {title}", down, MEASURES[measure], measure == "wins")
    illegal = illegal_note((f"at {place}", tally.lineup, base) for place, tally in zip(places, tallies, strict=True))
    is_of_tables = any(isinstance(value, list | tuple) for values in axes.values() for value in values)
    unused = unused_note(base, tallies, is_paired=False) if is_of_tables and min(found) == max(found) else ""
    return Result(sentence, table, draw, joined(illegal, unused, slow_note(tallies)))


def _shown(value: Any) -> str:
    return textwrap.shorten(str(value), 60, placeholder="…")


def _values(name: str, values: Any) -> list[Any]:
    found = [] if isinstance(values, str) or not isinstance(values, Iterable) else list(islice(values, MOST_POINTS + 1))
    if not found:
        raise BadInput(f"{name} is to vary over {quoted(values)}, but needs a list or range of values.")
    return [each.item() if hasattr(each, "item") else each for each in found]


def _measured(tally: Tally, measure: str) -> Estimate:
    return tally.mean_rounds() if measure == "rounds" else tally.share(0 if measure == "wins" else UNFINISHED)


def _lineup_at(base: Lineup, point: Mapping[str, Any]) -> Lineup:
    rules, entrants = base.rules, base.entrants
    for key, value in point.items():
        who, _, name = key.rpartition(".")
        settings = {} if who else type(rules).model_fields
        name = match("rule or attribute", name, {**settings, **rules.game.character.model_fields})
        if name in settings:
            rules = rules.replace(**{name: value})
            continue
        who = who and match(
            "fighter", who, dict.fromkeys(["all", *(n for each in entrants for n in (each.sheet.name, each.name))])
        )
        entrants = [
            replace(each, sheet=each.sheet.replace(**{name: value}))
            if (who in ("all", each.name, each.sheet.name) if who else each.side == 0)
            else each
            for each in entrants
        ]
    return Lineup(rules, [[each for each in entrants if each.side == side] for side in range(len(base.sides))])


def _curve(
    name: str, values: Sequence[Any], table: Any, measure: str, title: str, tallies: list[Tally], tests: int
) -> charts.Draw:
    if not all(type(value) in (int, float) for value in values):
        return charts.bar_chart(values, table, measure, f"{title}, by {name}", MEASURES[measure])

    def draw(figure: Any) -> None:
        (panel,) = charts.axes(figure, 2.8)
        outcomes = tallies[0].outcomes if measure == "wins" else {UNFINISHED if measure == "unfinished" else 0: title}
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
