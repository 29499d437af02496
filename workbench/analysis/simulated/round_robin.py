"""`round_robin`: who beats whom."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, product
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.simulated.tallies import play_each, slow_note
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput
from workbench.core.lineup import Lineup, Side, side_name
from workbench.core.names import distinct
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.core.table import UNFINISHED

MOST_ENTRANTS = 60


def round_robin(
    rules: Rules,
    entrants: Iterable[Side] | Mapping[str, Side] | Character,
    against: Iterable[Side] | Mapping[str, Side] | None = None,
    fights: int = 20_000,
    seed: int | None = 1,
) -> "RoundRobin":
    """Everyone against everyone, or against each of `against`. Given one character, their tactics are the entrants."""
    if isinstance(entrants, Character):
        entrants = {tactic: entrants.replace(tactic=tactic) for tactic in checked_rules(rules).tactics}
    ours = _named(rules, entrants)
    theirs = ours if against is None else _named(rules, [against] if isinstance(against, Character) else against)
    pairs = list(combinations(ours, 2) if against is None else product(ours, theirs))
    if not pairs:
        raise BadInput("A round robin needs two or more entrants.")
    lineups = [Lineup(rules, [ours[first], theirs[second]]) for first, second in pairs]
    tallies = play_each(lineups, fights, checked_seed(seed))
    tests = len(pairs) * (2 if against is None else 1) + len(ours)  # each row, and each standing
    rows = [
        {
            "entrant": pair[side],
            "against": pair[1 - side],
            **estimates.among(tally.share(side), tests).cells("wins"),
            "loses": float(tally.share(1 - side)),
            "unfinished": float(tally.share(UNFINISHED)),
        }
        for pair, tally in zip(pairs, tallies, strict=True)
        for side in ((0, 1) if against is None else (0,))
    ]
    return RoundRobin(pd.DataFrame(rows), None if against is None else list(theirs), slow_note(tallies), tests)


class RoundRobin(Result):
    """`table` has a row for each pairing, and `standings` each entrant's mean wins. The intervals hold together."""

    def __init__(self, table: pd.DataFrame, opponents: Sequence[str] | None, note: str, tests: int) -> None:
        # Pairings share their seeds, so the interval claims only the fights of one.
        self.standings: dict[str, Estimate] = {
            str(name): estimates.share(rows.wins.mean() * rows.fights.min(), rows.fights.min(), tests)
            for name, rows in sorted(table.groupby("entrant", sort=False), key=lambda group: -group[1].wins.mean())
        }
        sentence = f"{_verdict(self.standings)}, over {counted(table.fights.min(), 'fight')} a pairing."
        grid = table.pivot(index="entrant", columns="against", values="wins")
        grid = grid.reindex(index=list(self.standings), columns=list(opponents or self.standings))
        super().__init__(
            sentence[0].upper() + sentence[1:], table, charts.heat_map(grid, "against", "Wins of", "share"), note
        )


def _verdict(standings: dict[str, Estimate]) -> str:
    (best, top), (worst, bottom) = (list(standings.items())[end] for end in (0, -1))
    if best == worst:
        return f"{best} wins {top.text} on average"
    leaders = estimates.level_with(best, standings)
    if worst in leaders:
        ends = f"{best} wins {top.text} on average, and {worst} {bottom.text}"
        return f"No entrant does detectably better than another: {ends}"
    trailers = [name for name in estimates.level_with(worst, standings) if name not in leaders]
    lead = f"{listed(leaders)} do best, too close to tell apart, with {best}" if leaders[1:] else f"{best} does best,"
    last = f"{listed(trailers)} worst with {worst} at" if trailers[1:] else f"{worst} worst with"
    return f"{lead} winning {top.text} on average, and {last} {bottom.text}"


def _named(rules: Rules, entrants: Any) -> dict[str, Side]:
    if not isinstance(entrants, Mapping):
        sides = list(entrants)
        entrants = dict(
            zip(distinct([side_name(Lineup(rules, [side, side]).sides[0]) for side in sides]), sides, strict=True)
        )
    if len(entrants) > MOST_ENTRANTS:
        raise BadInput(f"A round robin has at most {MOST_ENTRANTS} entrants, and this has {len(entrants)}.")
    return dict(entrants)
