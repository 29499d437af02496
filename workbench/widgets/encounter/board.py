"""Prepares a simulation's figures for the encounter panel, with each one's change since the last simulation."""

from typing import Any, NamedTuple

from workbench.analysis.estimates import Estimate, difference, pooled
from workbench.analysis.fighter_statistics import FighterTotals
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fights_of
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.simulate import Simulation
from workbench.core.fields import label_for
from workbench.core.fighter import condition
from workbench.core.figures import keys
from workbench.core.figures.labels import DAMAGE

MOST_VALUES = 4  # columns for the game's own tracked values, beside those that every game has
TITLES = {keys.DOWN: "Goes down", keys.OUT: "Ends out", keys.TURNS: "Turns"}


class BoardCell(NamedTuple):
    found: Estimate
    text: str
    move: str  # the change since the previous board, or "" if it is within the noise


class BoardRow(NamedTuple):
    name: str
    side: Any
    cells: list[BoardCell]
    aside: str = ""


class Board:
    """The figures for an HTML template. Redrawing a matplotlib chart would take longer than the simulation."""

    def __init__(self, simulation: Simulation, before: "Board | None") -> None:
        tally = simulation.tally
        reckoning, columns = tally.reckoning, tally.reckoning.columns
        self._was = before._found if before else {}
        self._found: dict[Any, Estimate] = {}
        self.sentence, self.note = simulation.sentence, joined(simulation.note, columns.damage_note)
        self.players = simulation.players
        self.one = "an adventure" if tally.lineup.adventure else "a fight"
        self.outcomes = [
            BoardRow(name, at, [self._cell(at, tally.share(at))])
            for at, name in tally.outcomes.items()
            if at >= 0 or tally.share(at)
        ]
        self.measures = [
            BoardRow(measure_words(name), None, [self._cell(name, each)]) for name, each in simulation.measures.items()
        ]
        lasting = condition(tally.lineup.fighters[0], "lasting")
        damage = [name for name, key in columns.keys.items() if key and key[0] in DAMAGE]
        values = [name for name, key in columns.keys.items() if key and key[0] == keys.VALUE and key[1] in lasting]
        values.sort(key=lambda name: list(lasting).index(columns.keys[name][1]))  # type: ignore[index]
        names = [keys.DOWN, keys.OUT, *damage, keys.TURNS, *values[:MOST_VALUES]]
        titles = {name: f"{label_for(name)} at end" for name in values} | TITLES
        self.header = [titles.get(name) or label_for(name) for name in names]

        def line(name: str, copies: list[FighterTotals]) -> BoardRow:
            side, fights = copies[0].about["side"], copies[0].fights
            found = [pooled([each.figure(key) for each in copies]) for n in names if (key := columns.keys[n])]
            cells = [self._cell((name, side, column), each) for column, each in zip(names, found, strict=True)]
            asides = [f"each of {len(copies)}"] if len(copies) > 1 else []
            if fights < tally.fights:
                asides.append(f"in {fights_of(tally.lineup, fights)}")
            return BoardRow(name, side, cells, ", ".join(asides))

        # All that the board could show of the game master or a whole side is their damage.
        self.fighters = [
            line(name, copies)
            for name, copies in reckoning.copies.items()
            if copies[0].is_fighter or any(key[0] in DAMAGE and sums[1] for key, sums in copies[0].sums.items())
        ]

    def _cell(self, place: Any, found: Estimate) -> BoardCell:
        self._found[place], was, move = found, self._was.get(place), ""
        if was is not None and found.n and was.n and (change := difference(found, was)).is_detectable:
            size = f"{100 * abs(change):.0f}" if found.unit == "share" else f"{abs(change):.1f}"
            move = f"{'▲' if change > 0 else '▼'} {size}" if float(size) else ""
        return BoardCell(found, _short(found), move)


def _short(found: Estimate) -> str:
    if not found.n:
        return ""
    if found.unit != "share":
        return f"{found:.1f}"
    return "<1%" if 0 < found < 0.005 else ">99%" if 0.995 <= found < 1 else f"{found:.0%}"
