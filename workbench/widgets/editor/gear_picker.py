"""Gives a row that was added in the rule editor, such as a new weapon, to a fighter in its matchup."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, get_args

import ipywidgets as w

from workbench.core.adventure import Adventure
from workbench.core.fields import REQUIRED, Declared
from workbench.core.files.records.sheet_classes import fields_of_all
from workbench.core.lineup import Entrant, sheet_of
from workbench.core.model import bare_type, fields_of, is_collection
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.widgets.parts.elements import column, fill, html, row
from workbench.widgets.parts.field_types import is_fixed_tuple, is_mapping
from workbench.widgets.parts.inputs import Inputs
from workbench.widgets.parts.panel import Panel

PROMPT = ("Give a new row to…", "")  # a value of None would leave the dropdown blank


class Gift(NamedTuple):
    """Everyone of one name on one side gets a row of a table, in one field of their sheet."""

    side: int
    fighter: str
    field: str
    table: str
    row: str


class GearPicker:
    """Lists and applies the gifts. They apply only under the changed rules, since the baseline lacks the rows."""

    def __init__(self, panel: Panel, baseline: Rules, changed: Callable[[], object]) -> None:
        self._panel, self._baseline, self._changed = panel, baseline, changed
        self._fields = fields_of_all(baseline.game.sheet_classes)
        self._gifts: list[Gift] = []
        self._added: dict[str, list[str]] = {}
        self._list, self._chips = w.Dropdown(options=[PROMPT], index=0), row()
        self._list.observe(self._picked, "value")
        note = html("They have it under the changed rules only. A variant does not save who has what.", "wb-meaning")
        self.box = column(row(self._list), self._chips, note, classes="wb-gifts")

    def offer(self, rules: Rules, sides: Sequence[Any]) -> None:
        """List what can be given to whom, and take back any gift whose row or fighter has gone."""
        before, self._added = self._added, _added_rows(rules, self._baseline)
        possible = list(self._possible(sides))
        renamed = (_following_rename(gift, before, self._added) for gift in self._gifts)
        self._gifts = [gift for gift in renamed if gift in possible]
        options = (PROMPT, *((self._label(gift), gift) for gift in possible if gift not in self._gifts))
        if options != tuple(self._list.options):
            self._list.options = options
            self._list.index = 0
        chips = [
            self._panel.button(f"{self._label(gift)}  ✕", partial(self._take_back, gift), "wb-chip", tip="Take it back")
            for gift in self._gifts
        ]
        fill(self._chips, chips)
        self.box.layout.display = None if possible else "none"

    def equipped(self, rules: Rules, sides: Sequence[Any]) -> list[Any]:
        """Return the sides with the gifts written on their sheets."""
        if not self._gifts:
            return list(sides)
        changed = [[self._equip(rules, at, who) for who in side] for at, side in enumerate(_members(sides))]
        return [sides[0].with_sides(changed)] if isinstance(sides[0], Adventure) else changed

    def _possible(self, sides: Sequence[Any]) -> Iterator[Gift]:
        for at, side in enumerate(_members(sides)):
            for fighter, sheet in {who.name: sheet_of(who) for who in side}.items():
                for field in fields_of(type(sheet)).values():
                    table = _table_of(field)
                    yield from (Gift(at, fighter, field.name, table, name) for name in self._added.get(table, ()))

    def _label(self, gift: Gift) -> str:
        return f"{gift.fighter} (side {gift.side + 1}), {self._fields[gift.field].label.lower()}: {gift.row}"

    def _picked(self, change: Any) -> None:
        if gift := change.new:
            self._list.index = 0
            if bare_type(self._fields[gift.field].kind) is str:  # the field holds one row, so this replaces another
                self._gifts = [each for each in self._gifts if each._replace(row=gift.row) != gift]
            self._gifts.append(gift)
            self._panel.attempt(self._changed)

    def _take_back(self, gift: Gift) -> None:
        self._gifts.remove(gift)
        self._changed()

    def _equip(self, rules: Rules, side: int, who: Character | Entrant) -> Character | Entrant:
        sheet = sheet_of(who)
        for gift in [each for each in self._gifts if (each.side, each.fighter) == (side, who.name)]:
            field, held = fields_of(type(sheet))[gift.field], getattr(sheet, gift.field)
            kind = bare_type(field.kind)
            value: Any = gift.row
            if is_mapping(kind):
                inputs = Inputs(self._panel, rules, self._changed, partial(getattr, sheet))
                value = {
                    gift.row: inputs.starting_value(replace(field, kind=get_args(kind)[1], default=REQUIRED)),
                    **(held or {}),
                }
            elif is_collection(kind):
                value = [*(held or ()), gift.row]
            sheet = sheet.replace(**{gift.field: value})
        return replace(who, sheet=sheet) if isinstance(who, Entrant) else sheet


def _table_of(field: Declared) -> str:
    """Return the table whose rows can be put in a field, or ""."""
    kind = bare_type(field.kind)
    return field.about.keys if is_mapping(kind) else "" if is_fixed_tuple(kind) else field.about.table


def _members(sides: Sequence[Any]) -> Sequence[Sequence[Any]]:
    return sides[0].sides if sides and isinstance(sides[0], Adventure) else sides


def _added_rows(rules: Rules, baseline: Rules) -> dict[str, list[str]]:
    added = {}
    for table in [name for name, field in fields_of(type(rules)).items() if field.row]:
        known = {each.name for each in getattr(baseline, table)}
        added[table] = [each.name for each in getattr(rules, table) if each.name not in known]
    return added


def _following_rename(gift: Gift, before: dict[str, list[str]], now: dict[str, list[str]]) -> Gift:
    """Follow a row to its new name, which is the case when one added row has a new name in the same position."""
    old, new = before[gift.table], now[gift.table]
    differing = [(was, name) for was, name in zip(old, new, strict=False) if was != name]
    is_renamed = len(old) == len(new) and len(differing) == 1 and differing[0][0] == gift.row
    return gift._replace(row=differing[0][1]) if is_renamed else gift
