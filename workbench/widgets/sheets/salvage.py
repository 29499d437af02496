"""Fits the values of an outdated character to today's sheet, and sets aside whatever has no place on it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple, get_args

from workbench.core.errors import BadInput, folded
from workbench.core.fields import Declared
from workbench.core.files.dice_fields import map_dice_text, reading_for
from workbench.core.files.toml import read_with_format
from workbench.core.model import bare_type, field_problems, fields_of, is_collection
from workbench.core.sheet import Character, class_and_values
from workbench.widgets.parts.dice_box import as_entered
from workbench.widgets.parts.field_types import can_show, is_record


class Leftover(NamedTuple):
    """A saved value with no place on the sheet. For a column of the list `within`, it maps each row to its cell."""

    key: str
    value: Any
    within: str = ""

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing in it to keep. A zero or a "no" is something."""
        cells = self.value.values() if self.within else [self.value]
        return all((cell.strip() if isinstance(cell, str) else cell) in ("", None, [], (), {}) for cell in cells)


@dataclass
class Salvage:
    """The values that the form can show, whether or not they are legal, and the rest."""

    values: dict[str, Any]
    leftovers: list[Leftover] = field(default_factory=list)


def salvage_file(kind: type[Character], file: Path) -> tuple[type[Character], Salvage]:
    """Salvage a saved character, and say which of the game's classes of sheet it has.

    This raises BadInput only if the file cannot be read as this game's TOML, or names a class that the game lacks.
    """
    version, content = read_with_format(file, kind.game.name)
    kind, content = class_and_values(kind, content)
    if version == 1:
        content = map_dice_text(kind, content, reading_for(version, file.name))
    return kind, salvage(kind, content)


def salvage(kind: type[Character], content: Mapping[str, Any]) -> Salvage:
    """Sort values by whether today's form can show them."""
    fields, found = {folded(name): each for name, each in fields_of(kind).items()}, Salvage({})
    for key, value in content.items():
        declared = fields.get(folded(key))
        if not declared or declared.name in found.values:
            found.leftovers.append(Leftover(key, value))
            continue
        value, columns = _without_unknown_columns(declared, value)
        found.values[declared.name] = as_entered(declared, value)
        found.leftovers += columns
    refused = field_problems(kind, found.values)
    legal = {name: value for name, value in found.values.items() if name not in refused}
    with suppress(BadInput):  # validation turns "yes" and ladder words into what the inputs expect
        found.values |= {name: value for name, value in kind(**legal) if name in legal}
    for name in [name for name in found.values if name in refused]:
        if not can_show(fields_of(kind)[name].kind, found.values[name]):
            found.leftovers.append(Leftover(name, found.values.pop(name)))
    return found


def places_for(kind: type[Character], leftover: Leftover) -> list[Declared]:
    """List the fields or columns that could take a leftover, starting with those whose names are most like its own."""
    if leftover.within:
        columns = fields_of(_row_type(fields_of(kind)[leftover.within])).values()
        cells = leftover.value.values()
        places = [
            each for each in columns if each.name != "standing" and all(can_show(each.kind, cell) for cell in cells)
        ]
    else:
        places = [
            each for each in fields_of(kind).values() if each.name in salvage(kind, {each.name: leftover.value}).values
        ]
    return sorted(places, key=lambda each: -SequenceMatcher(None, each.name, folded(leftover.key)).ratio())


def moved(kind: type[Character], found: Salvage, leftover: Leftover, place: str) -> Salvage:
    """Put a leftover into a field or column, in place of what that held."""
    rest = [each for each in found.leftovers if each is not leftover]
    if leftover.within:
        rows = dict(_identified(found.values[leftover.within]))
        cells = [row | {place: leftover.value[key]} if key in leftover.value else row for key, row in rows.items()]
        change = salvage(kind, {leftover.within: cells})
        if unplaced := {key: cell for key, cell in leftover.value.items() if key not in rows}:
            rest.append(leftover._replace(value=unplaced))
    else:
        change = salvage(kind, {place: leftover.value})
    return Salvage(found.values | change.values, rest + change.leftovers)


def is_placeable(kind: type[Character], leftover: Leftover) -> bool:
    """Say whether a leftover from a draft still belongs to a list of rows, if it says that it does."""
    declared = fields_of(kind).get(leftover.within)
    return not leftover.within or bool(declared and _row_type(declared) and isinstance(leftover.value, dict))


def _row_type(declared: Declared) -> Any:
    kind = bare_type(declared.kind)
    return next((each for each in get_args(kind)[:1] if is_collection(kind) and is_record(each)), None)


def _without_unknown_columns(declared: Declared, value: Any) -> tuple[Any, list[Leftover]]:
    """Take the columns that a list's rows no longer have out of them."""
    row_type = _row_type(declared)
    if not row_type or not isinstance(value, list) or not all(isinstance(row, dict) for row in value):
        return value, []
    known = fields_of(row_type)
    columns: dict[str, dict[str, Any]] = {}
    for row_key, row in _identified(value):
        for key in [key for key in row if key not in known]:
            columns.setdefault(key, {})[row_key] = row[key]
    rows = [{key: cell for key, cell in row.items() if key in known} for row in value]
    return rows, [Leftover(key, cells, declared.name) for key, cells in columns.items()]


def _identified(rows: list[dict[str, Any]] | None) -> Iterator[tuple[str, dict[str, Any]]]:
    """Pair each row with its name, or with its number where it has no name of its own."""
    names = [str(row.get("name", "")) for row in rows or ()]
    for number, (name, row) in enumerate(zip(names, rows or (), strict=True), 1):
        yield name if name and names.count(name) == 1 else f"row {number}", row
