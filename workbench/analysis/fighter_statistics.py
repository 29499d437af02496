"""Shows each fighter's statistics as a table and a chart, whether the fights were simulated or played."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate
from workbench.core.errors import BadInput, folded
from workbench.core.figures import keys
from workbench.core.figures.keys import DEALT, EVENT, OPTION, OWN, STATE, TAKEN, UNATTRIBUTED, VALUE, Key
from workbench.core.figures.labels import DAMAGE, IN_ORDER, is_called, label

SHARES = (keys.OUT, keys.LEFT, keys.DOWN)
NO_KEY = OWN, "", ""
MOST_CHARTED = 6


class FighterTotals(NamedTuple):
    """One fighter's totals over the fights that they were in."""

    about: dict[str, Any]  # "fighter" and "side", and whatever else tells them apart
    fights: int
    sums: Mapping[Key, Sequence[float]]  # each figure's sum and sum of squares
    known: Collection[str] | None = None  # the tracked values that they have, if not everybody has the same
    is_fighter: bool = True  # False for the game master, for a side as a group, and for the scene, which has `known`

    @property
    def is_shown(self) -> bool:
        return self.is_fighter or any(squares for _, squares in self.sums.values())

    def has(self, key: Key) -> bool:
        if not self.is_fighter and self.known:
            return key[0] in (VALUE, STATE) and key[1] in self.known
        if not self.is_fighter:
            return key[0] not in (OWN, VALUE, STATE)
        return self.known is None or key[0] not in (VALUE, STATE) or key[1] in self.known

    def figure(self, key: Key) -> Estimate:
        if not self.has(key):
            return estimates.summed(0, 0, 0)
        is_share = key[0] == STATE or (key[0] == OWN and key[2] in SHARES)
        total, squares = self.sums.get(key, (0, 0))
        floor = -math.inf if key[0] == VALUE or total < 0 else 0  # the rest are counts and amounts of damage
        return estimates.summed(total, squares, self.fights, "share" if is_share else "number", floor)


class Columns:
    """Maps the name of each figure that any of these fighters has to its key."""

    def __init__(self, fighters: Sequence[FighterTotals], always: Iterable[Key] = ()) -> None:
        found = {key for each in fighters for key, sums in each.sums.items() if sums[1] and label(key)} | {*always}
        found |= {(OWN, "", name) for name in IN_ORDER if name != keys.LEFT}
        self.units = sorted({key[2] for key in found if key[0] in (DEALT, TAKEN)})
        self.loose_units = sorted({key[2] for key in found if key[0] == UNATTRIBUTED})
        found |= {(sort, "", unit) for sort in (DEALT, TAKEN) for unit in self.units}
        self.has_turns = any(each.sums.get((OWN, "", keys.TURNS), [0])[0] for each in fighters)
        # A name maps to None if it is ambiguous, as "dealt" is when damage comes in several units.
        self.keys: dict[str, Key | None] = {}
        for key in sorted(found, key=lambda key: (key[0], IN_ORDER.index(key[2]) if key[0] == OWN else 0, repr(key))):
            if key[0] > OWN and "dealt" not in self.keys:
                self._add_damage()
            is_alone = len(self.loose_units if key[0] == UNATTRIBUTED else self.units) == 1
            self.keys[DAMAGE[key[0]] if key[0] in DAMAGE and is_alone else label(key)] = key
        self._add_damage()
        if not self.has_turns:
            self.keys[keys.TURNS] = OWN, "", keys.ROUNDS

    def _add_damage(self) -> None:
        self.keys.setdefault("dealt", None)
        self.keys.setdefault("taken", None)

    def find(self, name: str) -> Key | None:
        """Return the key of the figure with this name, or None if nobody has such a figure."""
        if folded(name) in ("dealt", "taken") and self.keys[folded(name)] is None and self.damage_note:
            raise BadInput(self.damage_note)
        if folded(name) == keys.TURNS:
            return self.keys[keys.TURNS]
        called = [key for key in self.keys.values() if key and is_called(key, name)]
        called = [key for key in called if folded(label(key)) == folded(name)] or called
        if len({*called}) > 1:
            raise BadInput(f"{name} could be {listed(map(label, called)).replace(' and ', ' or ')}; say which.")
        return next(iter(called), None)

    @property
    def damage_note(self) -> str:
        units = [unit or "no unit" for unit in self.units]
        examples = f"as in “dealt {self.units[-1]}”" if units else ""
        loose = "Damage told with no target is “unattributed”, since there is no knowing who dealt it and who took it."
        mixed = f"Damage comes in {listed(units)}, which are kept apart, {examples}."
        return " ".join(filter(None, [mixed if len(units) > 1 else "", loose if self.loose_units else ""]))

    def wide(
        self, fighters: Sequence[FighterTotals], sorts: Iterable[int] = (OWN, *DAMAGE, VALUE, STATE)
    ) -> pd.DataFrame:
        """Return a table with a row for each fighter and a column for each figure of these sorts."""
        shown = {_column(name, key): key for name, key in self.keys.items() if (key or [DEALT])[0] in sorts}
        rows = [
            {
                **each.about,
                **{name: float(each.figure(key)) if key else math.nan for name, key in shown.items()},
                "fights": each.fights,
            }
            for each in fighters
        ]
        return pd.DataFrame(rows)


def _column(name: str, key: Key | None) -> str:
    return folded(name) if key and key[0] in (OWN, *DAMAGE) else name.replace(" ", "_")


class Figures(Result):
    """Means per fight. `table` has each with its interval; `fighters`, `events` and `options` have a row a fighter."""

    def __init__(
        self,
        counted: Sequence[FighterTotals],
        sentence: str,
        note: str = "",
        always: Iterable[Key] = (),
        has_fights: bool = True,
    ) -> None:
        self._shows_falls = has_fights or anyone_goes_down(counted)
        counted = [each for each in counted if each.is_shown]
        self._counted, self._columns = counted, (columns := Columns(counted, always))
        self.fighters = columns.wide(counted)
        rows = [
            {**each.about, "figure": name, **each.figure(key).cells("value")}
            for each in counted
            for name, key in columns.keys.items()
            if key and each.has(key) and (key[0] not in (EVENT, OPTION) or (key in each.sums and each.sums[key][0]))
        ]
        untold = "No damage was told." if has_fights and not columns.units and not columns.loose_units else ""
        own_order = "Nobody was given a turn by table.turns(), so turns are the rounds begun standing."
        notes = [columns.damage_note, untold, "" if columns.has_turns else own_order, note]
        super().__init__(sentence, pd.DataFrame(rows), self._chart, " ".join(filter(None, notes)))

    @property
    def events(self) -> pd.DataFrame:
        return self._columns.wide(self._counted, [EVENT]).rename(columns=lambda name: name.removeprefix("told_"))

    @property
    def options(self) -> pd.DataFrame:
        names = {_column(name, key): name for name, key in self._columns.keys.items() if key and key[0] == OPTION}
        return self._columns.wide(self._counted, [OPTION]).rename(columns=names)

    def _shown(self) -> pd.DataFrame:
        moot = [] if self._shows_falls else [keys.OUT, keys.DOWN, folded(keys.TIMES_DOWN)]
        return self.fighters.drop(columns=moot).dropna(axis="columns", how="all")

    def _chart(self, figure: Any) -> None:
        """Draw the figures of the first matchup."""
        settings = [
            [value for name, value in each.about.items() if name not in ("fighter", "side")] for each in self._counted
        ]
        counted = [each for each, setting in zip(self._counted, settings, strict=True) if setting == settings[0]]
        counted = [each for each in counted if each.is_fighter]
        columns = Columns(counted)
        damage = [name for name, key in columns.keys.items() if key and key[0] in DAMAGE]
        names = [*((keys.DOWN, keys.OUT) if self._shows_falls else ()), *damage, keys.TURNS][:MOST_CHARTED]
        titles = {keys.DOWN: "Goes down", keys.OUT: "Ends out"}
        panels = charts.axes(figure, charts.bars_height(len(counted)), [1] * len(names))
        labels = [each.about["fighter"] for each in counted]
        colours = [charts.GREY if (side := each.about["side"]) is None else charts.colour(side) for each in counted]
        for panel, name in zip(panels, names, strict=True):
            found = [each.figure(columns.keys[name] or NO_KEY) for each in counted]
            rows, title = pd.DataFrame([each.cells("value") for each in found]), name[0].upper() + name[1:]
            charts.bars(panel, labels, rows, "value", "", found[0].unit, colours, room=0.13 * len(names))
            panel.set_title(charts.words(titles.get(name, title), 14), fontsize=9, color=charts.INK, loc="left")
            panel.tick_params(labelleft=panel is panels[0], labelbottom=False)
            panel.grid(visible=False)
            panel.spines["bottom"].set_visible(False)


def anyone_goes_down(fighters: Iterable[FighterTotals]) -> bool:
    return any(each.sums.get((OWN, "", name), [0])[0] for each in fighters for name in (keys.DOWN, keys.OUT))


def who_goes_down(fighters: Sequence[FighterTotals], of: str = "fights") -> str:
    """Return a clause that says which member of one side goes down most often."""
    down = {each.about["fighter"]: each.figure((OWN, "", keys.DOWN)) for each in fighters if each.fights}
    if not any(down.values()):
        return f"{listed(down, 4)} never {'go' if len(down) > 1 else 'goes'} down"
    most = max(down, key=down.__getitem__)
    if len(down) == 1:
        return f"{most} goes down in {down[most].text} of {of}"
    level = estimates.overlapping(most, down)[1:]
    rivals = f", though it is too close to tell from {listed(level, 3)}" if level else ""
    return f"{most} goes down more than any ally, in {down[most].text} of {of}{rivals}"
