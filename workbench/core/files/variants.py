"""Reads and writes variant files, which hold only the ways in which some rules differ from the defaults."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.core.code.row_classes import RowClasses, classes_in, with_rows_made
from workbench.core.dice.ranges import as_subtraction
from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.files.dice_fields import Respell, map_dice_text, reading_for
from workbench.core.files.differences import by_name, changes, edited_cells, is_recast
from workbench.core.files.folders import locate
from workbench.core.files.retyped import numbers_read_as_dice, warn_about
from workbench.core.files.shelf import variant_shelf
from workbench.core.files.text import PathLike
from workbench.core.files.toml import read_toml, read_with_format, write_toml
from workbench.core.model import (
    ROW_CLASS,
    Model,
    Row,
    default_rows,
    fields_of,
    none_as_text,
    plain,
    with_field_names,
)

SECTIONS = ("name", "rules", "tables", "rows", "house_rules")


def to_content(rules: Model, baseline: Model) -> dict[str, Any]:
    """Return the differences from the baseline as the sections of a variant file.

    `rules` holds changed values, and `tables` changed cells. `rows` lists every row's name for a table in which rows
    were removed or reordered. A row that names its class is given whole.
    """
    content: dict[str, Any] = {"rules": {}, "tables": {}, "rows": {}}
    for name, row, before, after in changes(rules, baseline):
        if not row:
            content["rules"][name] = none_as_text(after)
        elif after:
            if before and is_recast(before, after):
                before, after = None, {ROW_CLASS: fields_of(type(rules))[name].row.__name__, **after}
            content["tables"].setdefault(name, {})[row] = none_as_text(edited_cells(before or {"name": row}, after))
    for name, field in fields_of(type(rules)).items():
        if field.row:
            now, then = ([row.name for row in getattr(each, name)] for each in (rules, baseline))
            if now[: len(then)] != then:
                content["rows"][name] = now
    content = {name: values for name, values in content.items() if values}
    return map_variant_dice_text(type(rules), content, as_subtraction, classes_in(rules))


def map_variant_dice_text(
    kind: type[Model], content: dict[str, Any], respell: Respell, classes: Sequence[type[Row]] = ()
) -> dict[str, Any]:
    """Return a variant's content with the function applied to the text of all its dice."""
    fields = {folded(name): field for name, field in fields_of(kind).items()}

    def table(name: str, edits: Any) -> Any:
        field = fields.get(folded(name))
        if not (field and field.row and isinstance(edits, dict)):
            return edits
        known = RowClasses(field.row, classes, default_rows(kind, field.name))
        return {
            row: map_dice_text(known.class_of(row, _class_named(cells)), cells, respell) for row, cells in edits.items()
        }

    def section(key: str, values: Any) -> Any:
        if folded(key) not in SECTIONS:
            return map_dice_text(kind, {key: values}, respell)[key]
        if folded(key) == "tables" and isinstance(values, dict):
            return {name: table(name, edits) for name, edits in values.items()}
        return map_dice_text(kind, values, respell) if folded(key) == "rules" else values

    return {key: section(key, values) for key, values in content.items()}


def _class_named(cells: Any) -> Any:
    return next((cells[key] for key in cells if folded(key) == ROW_CLASS), None) if isinstance(cells, dict) else None


def from_content(content: dict[str, Any], baseline: Model) -> tuple[str, dict[str, str], dict[str, Any]]:
    """Return a variant's name, the house rules that it needs, and its values, from its file's content."""
    kind = type(baseline)
    sections = {folded(key): value for key, value in content.items() if folded(key) in SECTIONS}
    loose = {key: value for key, value in content.items() if folded(key) not in SECTIONS}
    values = with_field_names(kind, {**loose, **_section(sections, "rules")})
    tables = [name for name, field in fields_of(kind).items() if field.row]
    edited = {match("table", key, tables): rows for key, rows in _section(sections, "tables").items()}
    listed = {match("table", key, tables): names for key, names in _section(sections, "rows").items()}
    for table in {**edited, **listed}:
        rows = by_name(plain(baseline)[table])
        spelt = {folded(name): name for name in rows}
        kinds = {row.name: row.__class__ for row in getattr(baseline, table)}
        for name in _section(edited, table):
            known = spelt.setdefault(folded(name), name)
            cells = _section(edited[table], name)
            if _class_named(cells):
                rows[known] = {}
                cells = {ROW_CLASS if folded(key) == ROW_CLASS else key: value for key, value in cells.items()}
            else:
                cells = with_field_names(kinds.get(known, fields_of(kind)[table].row), cells)
            rows[known] = {**rows.get(known, {}), "name": name if table in listed else known, **cells}
        names = listed.get(table, list(rows))
        if not isinstance(names, list):
            raise BadInput(f"rows.{table} is {quoted(names)}, but must be a list of names.")
        values[table] = [rows[spelt.get(folded(str(name))) or match(f"row in {table}", name, rows)] for name in names]
    return str(sections.get("name", "")), _section(sections, "house_rules"), values


def _section(content: dict[str, Any], name: str) -> dict[str, Any]:
    section = content.get(name, {})
    if not isinstance(section, dict):
        raise BadInput(f"{name} is {quoted(section)}, but must be a [section] of names and values.")
    return section


def write_variant(
    game: str, name: str, content: dict[str, Any], house_rules: dict[str, str], path: PathLike | None, about: str = ""
) -> Path:
    file = locate(path) if path else variant_shelf(game).file_for(name)
    write_toml(file, game, {"name": name, **content, **({"house_rules": house_rules} if house_rules else {})}, about)
    return file


def read_variant(game: str, file: Path, baseline: Model, classes: Sequence[type[Row]]) -> tuple[str, dict[str, Any]]:
    """Return a variant's name and its values, with a warning for any in doubt. Its rows may have these classes."""
    name, values, doubts = _read(game, file, baseline, classes)
    warn_about(file.name, doubts)
    return name, values


def variant_doubts(game: str, file: Path, baseline: Model, classes: Sequence[type[Row]]) -> list[str]:
    """Return the warnings that loading a variant gives about retyped rules, for a panel to show."""
    return [f"{file.name}: {doubt}" for doubt in _read(game, file, baseline, classes)[2]]


def house_rules_of(game: str, file: Path) -> dict[str, str]:
    """Return the name and fingerprint of each house rule that a variant needs."""
    return _section({folded(key): value for key, value in read_toml(file, game).items()}, "house_rules")


def _read(
    game: str, file: Path, baseline: Model, classes: Sequence[type[Row]]
) -> tuple[str, dict[str, Any], list[str]]:
    kind, (version, content) = type(baseline), read_with_format(file, game)
    content = map_variant_dice_text(kind, content, reading_for(version, file.name), classes)
    name, _, values = from_content(content, baseline)
    loaded = kind(**with_rows_made(kind, values, classes))
    return name or file.stem, values, list(numbers_read_as_dice(values, loaded))


def find_variant(game: str, name_or_path: PathLike) -> Path:
    file = locate(name_or_path)
    return (
        file
        if file.is_file() or file.suffix.lower() == ".toml"
        else variant_shelf(game).find("variant", str(name_or_path))
    )
