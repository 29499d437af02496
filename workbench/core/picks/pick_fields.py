"""Finds the fields of a sheet that hold picks, and reads and writes each shape of field alike."""

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

from workbench.core.errors import folded
from workbench.core.fields import REQUIRED, Declared
from workbench.core.model import MAPPINGS, Model, bare_type, fields_of, is_collection, is_optional

Shape = Literal["single", "list", "levels", "attached", "rows"]


@dataclass(frozen=True)
class Option:
    """One thing that a sheet can pick: the row `name`, in the sheet's `field`.

    `on` is the pick that it is attached to, as a weakness is to a power. `level` is for a field that gives each pick a
    level, where None means the lowest. Options that differ only in level are equal.
    """

    field: str
    name: str
    on: str = ""
    level: int | None = dataclasses.field(default=None, compare=False)

    @property
    def label(self) -> str:
        return f"{self.name} on {self.on}" if self.on else self.name


@dataclass(frozen=True)
class PickField:
    """A field of a sheet that holds picks. `table` is "" for a list of names that no table backs.

    Its shape is "single" for one name, "list" for several, "levels" for a mapping from names to numbers, "attached" for
    a mapping from other picks to names, and "rows" for rows that name their pick in `column` beside their own settings.
    """

    declared: Declared
    shape: Shape
    table: str
    column: str = ""

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def levels(self) -> range:
        """The levels that a pick may have, if the shape is "levels"."""
        low, high = self.declared.bounds
        return range(min(max(low, 1), high), high + 1)

    def held(self, value: Any) -> Iterator[Option]:
        """Yield what a value of this field holds, with each name spelled as the sheet spells it."""
        if not value:
            return
        if self.shape == "single":
            yield Option(self.name, value)
        elif self.shape == "levels":
            yield from (Option(self.name, name, level=level) for name, level in value.items())
        elif self.shape == "attached":
            yield from (Option(self.name, name, on) for on, name in value.items() if name)
        else:
            names = sorted(value) if isinstance(value, set | frozenset) else map(self._name_in, value)
            yield from (Option(self.name, name) for name in names if name)

    def added(self, value: Any, option: Option, sheet: Model) -> Any:
        """Return the value with the option. It takes the place of a single pick, or of what was attached there."""
        is_held = any(_is_same(each, option) for each in self.held(value))
        if self.shape == "single":
            return option.name
        if self.shape == "levels":
            if is_held and option.level is None:
                return value
            return _with_key(value or {}, option.name, self.levels[0] if option.level is None else option.level)
        if self.shape == "attached":
            return _with_key(value or {}, option.on, option.name)
        if is_held:
            return value
        return [*(value or ()), self._new_row(option.name, sheet) if self.shape == "rows" else option.name]

    def removed(self, value: Any, option: Option) -> Any:
        """Return the value without the option. A single pick that may not be empty goes back to its default."""
        if not any(_is_same(each, option) for each in self.held(value)):
            return value
        if self.shape == "single":
            default = self.declared.default
            return None if is_optional(self.declared.kind) else value if default is REQUIRED else default
        if isinstance(value, Mapping):
            return {key: each for key, each in value.items() if folded(key) != folded(option.on or option.name)}
        return [each for each in value if folded(self._name_in(each) or "") != folded(option.name)]

    def _name_in(self, item: Any) -> Any:
        if isinstance(item, dict):  # a row that `added` has made, and that no sheet has validated yet
            return item[self.column]
        return getattr(item, self.column) if self.column else item

    def _new_row(self, name: str, sheet: Model) -> dict[str, Any]:
        cells: dict[str, Any] = {}
        for each in fields_of(self.declared.row).values():
            low, high = each.bounds
            if each.name in ("name", self.column):
                cells[each.name] = name
            elif each.about.starts_as:
                cells[each.name] = min(max(getattr(sheet, each.about.starts_as), low), high)
            elif each.default is REQUIRED and (each.choices or each.kind is int):
                cells[each.name] = each.choices[0] if each.choices else min(max(1, low), high)
        return cells


@cache
def pick_fields(kind: type[Model]) -> dict[str, PickField]:
    """Return the fields of a class of sheet that hold picks, by name."""
    return {name: found for name, each in fields_of(kind).items() if (found := _as_pick_field(each))}


def _as_pick_field(declared: Declared) -> PickField | None:
    kind, about = bare_type(declared.kind), declared.about
    inner = [bare_type(each) for each in get_args(kind)]
    if declared.row:
        columns = (each for each in fields_of(declared.row).values() if bare_type(each.kind) is str)
        column = next((each for each in columns if each.about.table), None)
        return PickField(declared, "rows", column.about.table, column.name) if column else None
    if get_origin(kind) in MAPPINGS:
        if about.keys and about.table and inner == [str, str]:
            return PickField(declared, "attached", about.table)
        table = about.keys or about.table
        return PickField(declared, "levels", table) if table and inner == [str, int] else None
    if is_collection(kind):
        is_fixed = get_origin(kind) is tuple and ... not in inner
        are_words = bool(inner) and (inner[0] is str or _is_choice_of_words(inner[0]))
        return PickField(declared, "list", about.table) if are_words and not is_fixed else None
    return PickField(declared, "single", about.table) if about.table and kind is str else None


def _is_choice_of_words(kind: Any) -> bool:
    return get_origin(kind) is Literal and all(isinstance(each, str) for each in get_args(kind))


def _is_same(first: Option, second: Option) -> bool:
    return folded(first.name) == folded(second.name) and folded(first.on) == folded(second.on)


def _with_key(mapping: Mapping[str, Any], key: str, value: Any) -> dict[str, Any]:
    return {**mapping, next((each for each in mapping if folded(each) == folded(key)), key): value}
