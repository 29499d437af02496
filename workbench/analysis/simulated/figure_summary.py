"""Turns a simulation's sums into each fighter's figures, and into measures with their distributions."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.fighter_statistics import Columns, FighterTotals
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fight_word
from workbench.analysis.tactic_credits import played_by
from workbench.core.code import source
from workbench.core.errors import BadInput, folded, match, unknown
from workbench.core.figures import keys
from workbench.core.figures.keys import EVENT, OPTION, OWN, STATE, TOLD, VALUE, Key, end_values, tracked_names
from workbench.core.figures.labels import is_called
from workbench.core.model import plain
from workbench.simulation.counts import Counts
from workbench.simulation.figures.measures import Histogram, split
from workbench.simulation.figures.rows import SCENES_ROW, WHOLE_FIGHT
from workbench.simulation.figures.sums import ASKED, FLAG


class Measured(Estimate):
    """The estimate of a measure's mean, which also offers the `distribution` of its values."""

    _name: str
    _players: str
    _word: str  # for one fight
    _spread: Histogram | None

    @property
    def distribution(self) -> Result:
        result = self._distribution()
        result.players = self._players
        return result

    def _distribution(self) -> Result:
        spread, name = self._spread, measure_words(self._name)
        if spread is None:
            raise BadInput(
                f"{self._name} has no distribution. That needs measures= to name it, for one fighter in every fight."
            )
        rows = [
            {"value": value, "count": count, **estimates.share(count, spread.count).cells("share")}
            for value, count in sorted(spread.values.items())
        ]
        if not rows:
            return Result(f"“{name}” applied in no {self._word}.", pd.DataFrame(columns=["value", "count", "share"]))
        table = pd.DataFrame(rows)
        low, middle, high = (table.value[table.share.cumsum() >= part - 1e-12].iloc[0] for part in (0.05, 0.5, 0.95))
        sentence = (
            f"Over {counted(spread.count, self._word)}, “{name}” has a mean of {self.text} and a median of {middle:g}."
            f" At least nine {self._word}s in ten have from {low:g} to {high:g}."
        )

        def draw(figure: Any) -> None:
            (panel,) = charts.axes(figure, 2.6)
            if (table.value % 1 == 0).all() and table.value.max() - table.value.min() <= 80:
                charts.columns(panel, table.value, table.share, name)
            else:
                panel.hist(table.value, 40, weights=table.share, color=charts.colour(0), rwidth=0.85)
                charts.in_percent(panel.yaxis)
                charts.titled(panel, name)

        note = f"Values are grouped: each stands for those up to {spread.width:g} above it." if spread.width else ""
        return Result(sentence, table, draw, note)


class FigureSummary:
    """Looks up the figures and measures of a simulation. Make it only when all the fights have been counted."""

    def __init__(self, counts: Counts) -> None:
        self._counts, self._rows, self._lineup = counts, counts.runner.rows, counts.lineup
        self.by_row: dict[Hashable, dict[Key, Any]] = defaultdict(dict)
        for cell, sums in counts.sums.cells.items():
            self.by_row[cell[0]][cell[1:]] = sums
        found = {row: self.counted(row, name) for row, name in self._rows.names(self.by_row).items()}
        self.fighters = {row: each for row, each in found.items() if each.fights or not isinstance(row, tuple)}
        holders = (each for stage in self._lineup.stages for each in (*stage.fighters, stage.scene) if each)
        starts = (key for each in holders for key, _ in end_values(each))
        self.always = {key for key in starts if key[0] == VALUE and key[:2] not in counts.sums.too_varied}
        self.columns = Columns(list(self.fighters.values()), self.always)

    def counted(self, row: Hashable, name: str | None, **about: Any) -> FighterTotals:
        sums, about = self.by_row[row], {**about, "fighter": name, "side": self._rows.side(row)}
        if row in self._rows.deciders.values():
            return FighterTotals(about, self._counts.sums.fights, sums, is_fighter=False)
        present = int(sums.get((OWN, "", keys.PRESENT), [0])[0])
        if row == SCENES_ROW:
            return FighterTotals(about, present, sums, self._rows.lasting, is_fighter=False)
        kind: Any = self._lineup.book.game.fighter
        return FighterTotals(about, present, sums, tracked_names(kind) if self._rows.lasting else None)

    @cached_property
    def copies(self) -> dict[str, list[FighterTotals]]:
        """Groups the fighters by name, with copies of one character under that character's name."""
        names = {row: name for name, rows in self._rows.copies.items() for row in rows}
        found: dict[str, list[FighterTotals]] = {}
        for row, each in self.fighters.items():
            if each.is_shown:
                found.setdefault(names.get(row, each.about["fighter"]), []).append(each)
        return found

    def measure(self, name: str) -> Estimate:
        """Estimates a designer's measure, or a fighter's figure such as "Wizard.down"."""
        own = [each.name for each in self._counts.runner.watched if each.row == WHOLE_FIGHT]
        if folded(name) in map(folded, own):
            spread, at = self._counts.spreads[name := match("measure", name, own)], str(own.index(name))
            is_flag = (FLAG, "", at) in self.by_row[WHOLE_FIGHT]
            floor = 0 if min(spread.values, default=0) >= 0 else -math.inf
            found = estimates.summed(
                spread.total, spread.squares, spread.count, "share" if is_flag else "number", floor
            )
            return self._with_spread(found, name)
        fighters = {each.about["fighter"]: [each] for each in self.fighters.values()} | self.copies
        who, figure = split(name, fighters, own)
        is_new = not any(folded(each).startswith(folded(who)) for each in fighters)
        if is_new and folded(who) in (folded(each.name) for each in self._lineup.book.game.summons):
            fighters[who] = [FighterTotals({}, 0, {})]  # never brought in
        copies, key = fighters[match("fighter", who, fighters)], self.columns.find(figure) or self._unseen(figure)
        found = estimates.pooled([each.figure(key) for each in copies])
        return self._with_spread(found, name, self.is_kept(name))

    def is_kept(self, name: str) -> bool:
        """Says whether a measure's values were kept fight by fight, and so can be paired."""
        for each in self._counts.runner.watched:
            if each.name == name:
                is_moot = folded(each.figure) == keys.TURNS and not self.columns.has_turns
                is_mixed = folded(each.figure) in ("dealt", "taken") and len(self.columns.units) > 1
                is_always = each.row == WHOLE_FIGHT or self.fighters[each.row].fights == self._counts.fights
                return is_always and not (is_moot or is_mixed)
        return False

    @property
    def note(self) -> str:
        """Warns of events that a measure asked for and that never came, and of figures too varied to count."""
        whole, told = self.by_row[WHOLE_FIGHT], set()
        for sort, event, number in whole:
            if sort == TOLD and whole[sort, event, number][1]:
                told.add((event, number))
        asked = sorted({key[1:] for key in whole if key[0] == ASKED} - told, key=repr)
        vain = listed(f"“{number}” in “{event}”" if number else f"“{event}”" for event, number in asked)
        varied = listed(sorted(first or "events" for _, first in self._counts.sums.too_varied))
        notes = [
            vain and f"A measure asks table.told for {vain}, which came to nothing in every fight.",
            varied and f"There are no figures for {varied}: too many different words came up.",
        ]
        return " ".join(filter(None, notes))

    def _with_spread(self, found: Estimate, name: str, is_kept: bool = True) -> Measured:
        made = Measured(found, found.low, found.high, found.n, found.unit, found.floor)
        made._name, made._spread = name, self._counts.spreads[name] if is_kept else None
        made._players, made._word = played_by([self._lineup]), fight_word(self._lineup)
        return made

    def _unseen(self, figure: str) -> Key:
        """Finds the key of a figure that never came up. It counts as 0 only if its words occur in the game."""
        name = folded(figure.replace(":", " "))
        plausible = [(OWN, "", keys.LEFT), *((sort, "", "") for sort in (keys.DEALT, keys.TAKEN))]
        words = [word for word in self._words if folded(word) in name]
        for sort in (EVENT, keys.DEALT, keys.TAKEN):
            plausible += [(sort, "", word) for word in words]
        plausible += [(sort, first, second) for sort in (STATE, OPTION) for first in words for second in words]
        for key in plausible:
            if is_called(key, figure) and key[:2] not in self._counts.sums.too_varied:
                return key
        raise unknown("figure", figure, self.columns.keys)

    @cached_property
    def _words(self) -> set[str]:
        lineup = self._lineup
        functions = lineup.book.snapshot.code.walk.functions
        codes = [code for each in functions for code in source.nested(each.__code__)]
        given = [plain(lineup.rules), [[each.name, plain(each.sheet)] for each in lineup.entrants]]
        return {*_words_in([given, [[code.co_consts, code.co_names] for code in codes]])} - {""}


def _words_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple | frozenset):
        for each in value.items() if isinstance(value, dict) else value:
            yield from _words_in(each)
