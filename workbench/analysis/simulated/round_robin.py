"""`round_robin` plays every entrant against every other and ranks them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations, product
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.side_names import as_one, head_counts, is_party, unit_of
from workbench.analysis.simulated.caveats import joined, sheets_note
from workbench.analysis.simulated.multi_result import MultiResult
from workbench.analysis.simulated.tallies import Tally, play_each, slow_note
from workbench.core.adventure import Adventure, part_names
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput
from workbench.core.lineup import Lineup, Side
from workbench.core.names import distinct
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character
from workbench.core.table import DRAW, UNFINISHED
from workbench.simulation.runner import Engine

MOST_ENTRANTS = 60


def round_robin(
    rules: Rules,
    entrants: Iterable[Side] | Mapping[str, Side] | Character,
    against: Iterable[Side | Adventure] | Mapping[str, Side | Adventure] | Adventure | None = None,
    fights: int = 20_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
) -> "RoundRobin":
    """Play everyone against everyone, or against each of `against`. One character alone enters their tactics.

    Against an adventure, each entrant takes the place of its party.
    """
    if isinstance(entrants, Character):
        entrants = {tactic: entrants.replace(tactic=tactic) for tactic in checked_rules(rules).tactics}
    ours, spoken = _named(rules, entrants)
    if any(isinstance(each, Adventure) for each in ours.values()):
        raise BadInput("The entrants are parties, and an adventure is what they face: pass it as against=.")
    if against is None and rules.game.most_sides == 1:
        theirs: dict[str, Any] = {"the scene": None}
    else:
        foes = [against] if isinstance(against, Character | Adventure) else against
        theirs = ours if foes is None else _named(rules, foes)[0]
    is_mutual = theirs is ours
    play = partial(play_each, fights=fights, seed=checked_seed(seed), engine=engine, threads=threads)
    pairs = list(combinations(ours, 2) if is_mutual else product(ours, theirs))
    if not pairs:
        raise BadInput("A round robin needs two or more entrants.")
    orders = (1, -1) if is_mutual and _side_matters(rules, ours[pairs[0][0]], play) else (1,)
    sides = [_sides(ours[first], theirs[second]) for first, second in pairs]
    tallies = play([Lineup(rules, each[::order]) for each in sides for order in orders])
    tests = len(pairs) * (1 + is_mutual) + len(ours)  # each row, and each standing

    def share(at: int, outcome: int) -> Estimate:
        """Average an outcome over both orders of a pairing. They share seeds, so the sample size is that of one."""
        played = tallies[at * len(orders) :][: len(orders)]
        found = [each.share(1 - outcome if turn and outcome >= 0 else outcome) for turn, each in enumerate(played)]
        return estimates.share(sum(found) / len(found) * found[0].n, found[0].n) if found[1:] else found[0]

    rows = [
        {
            "entrant": pair[side],
            "against": pair[1 - side],
            **estimates.among(share(at, side), tests).cells("wins"),
            "loses": float(share(at, 1 - side if tallies[at * len(orders)].lineup.sides[1:] else DRAW)),
            "unfinished": float(share(at, UNFINISHED)),
        }
        for at, pair in enumerate(pairs)
        for side in range(1 + is_mutual)
    ]
    both = "It matters which side one is on, so each pairing was played both ways round." if len(orders) > 1 else ""
    note = joined(sheets_note(*(each.lineup for each in tallies)), both, slow_note(tallies))
    played = [pair[::order] for pair in pairs for order in orders]
    places = [[" v ".join(pair), pair, *([pair[::-1]] if is_mutual and len(orders) == 1 else [])] for pair in played]
    result = RoundRobin(
        pd.DataFrame(rows), None if is_mutual else list(theirs), note, tests, spoken, unit_of(tallies[0].lineup)
    )
    return result.with_tallies(tallies, places)


def _sides(ours: Side, theirs: Side | Adventure | None) -> list[Side | Adventure]:
    if isinstance(theirs, Adventure):
        return [theirs.with_sides([ours, *theirs.sides[1:]])]
    return [ours] if theirs is None else [ours, theirs]


def _side_matters(rules: Rules, entrant: Side, play: Callable[[list[Lineup]], list[Tally]]) -> bool:
    """Return whether the order of the sides matters: the game places or judges them, or twins do not tie."""
    if rules.game.decides_outcome or rules.game.places:
        return True
    (tally,) = play([Lineup(rules, [entrant, entrant])])
    won, lost = (int(tally.counts[side].sum()) for side in (0, 1))
    return estimates.paired_difference(won, lost, tally.fights, tests=50).is_detectable


class RoundRobin(MultiResult):
    """`table` has a row for each pairing, and `standings` each entrant's mean wins. The intervals hold together."""

    def __init__(
        self,
        table: pd.DataFrame,
        opponents: Sequence[str] | None,
        note: str,
        tests: int,
        spoken: Mapping[str, str],
        word: str,
    ) -> None:
        # Pairings share their seeds, so the interval claims only the fights of one.
        self.standings: dict[str, Estimate] = {
            str(name): estimates.share(rows.wins.mean() * rows.fights.min(), rows.fights.min(), tests)
            for name, rows in sorted(table.groupby("entrant", sort=False), key=lambda group: -group[1].wins.mean())
        }
        verdict = _verdict({spoken.get(name, name): wins for name, wins in self.standings.items()})
        sentence = f"{verdict}, over {counted(table.fights.min(), word)} a pairing."
        grid = table.pivot(index="entrant", columns="against", values="wins")
        grid = grid.reindex(index=list(self.standings), columns=list(opponents or self.standings))
        if len(grid.columns) == 1:
            ranked = table.sort_values("wins", ascending=False, kind="stable")
            draw = charts.bar_chart(list(ranked.entrant), ranked, "wins", f"Wins against {grid.columns[0]}", "share")
        else:
            draw = charts.heat_map(grid, "against", "Wins of", "share")
        super().__init__(sentence[0].upper() + sentence[1:], table, draw, note)


def _verdict(standings: dict[str, Estimate]) -> str:
    (best, top), (worst, bottom) = (list(standings.items())[end] for end in (0, -1))
    if best == worst:
        return f"{best} wins {top.text} on average"
    leaders = estimates.overlapping(best, standings)
    if worst in leaders:
        ends = f"{best} wins {top.text} on average, and {worst} {bottom.text}"
        return f"No entrant does detectably better than another: {ends}"
    trailers = [name for name in estimates.overlapping(worst, standings) if name not in leaders]
    lead = f"{listed(leaders)} do best, too close to tell apart, with {best}" if leaders[1:] else f"{best} does best,"
    last = f"{listed(trailers)} do worst, with {worst}" if trailers[1:] else f"{worst} does worst,"
    return f"{lead} winning {top.text} on average. {last[0].upper()}{last[1:]} winning {bottom.text}"


def _named(rules: Rules, entrants: Any) -> tuple[dict[str, Side], dict[str, str]]:
    """Return the entrants by name, and the phrase that sentences use for each that is a party."""
    spoken = {}
    if not isinstance(entrants, Mapping):
        sides = list(entrants)
        days = {at: "; ".join(part_names(each)) for at, each in enumerate(sides) if isinstance(each, Adventure)}
        copies = [1 if at in days else rules.game.fewest_sides for at in range(len(sides))]
        members = [Lineup(rules, [side] * count).sides[0] for side, count in zip(sides, copies, strict=True)]
        names = distinct([days.get(at) or ", ".join(head_counts(each)) for at, each in enumerate(members)])
        entrants = dict(zip(names, sides, strict=True))
        parties = {name: as_one(each) for name, each in zip(names, members, strict=True) if is_party(each)}
        spoken = dict(zip(parties, distinct(list(parties.values())), strict=True))
    if len(entrants) > MOST_ENTRANTS:
        raise BadInput(f"A round robin has at most {MOST_ENTRANTS} entrants, and this has {len(entrants)}.")
    return dict(entrants), spoken
