"""Reads and writes variant files, which hold only the ways in which some rules differ from the defaults."""

from pathlib import Path
from types import GenericAlias
from typing import Any

from workbench.core.dice.ranges import as_subtraction
from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.files.dice_fields import Respell, map_dice_text, reading_for
from workbench.core.files.differences import by_name, changes, edited_cells
from workbench.core.files.folders import locate
from workbench.core.files.retyped import numbers_read_as_dice, warn_about
from workbench.core.files.shelf import variant_shelf
from workbench.core.files.text import PathLike
from workbench.core.files.toml import read_toml, read_with_format, write_toml
from workbench.core.model import Model, fields_of, none_as_text, plain, with_field_names

SECTIONS = ("name", "rules", "tables", "rows", "house_rules")


def to_content(rules: Model, baseline: Model) -> dict[str, Any]:
    """Return the differences from the baseline as the sections of a variant file.

    `rules` holds changed values, and `tables` changed cells. `rows` lists every row's name for a table in which rows
    were removed or reordered.
    """
    content: dict[str, Any] = {"rules": {}, "tables": {}, "rows": {}}
    for name, row, before, after in changes(rules, baseline):
        if not row:
            content["rules"][name] = none_as_text(after)
        elif after:
            content["tables"].setdefault(name, {})[row] = none_as_text(edited_cells(before or {"name": row}, after))
    for name, field in fields_of(type(rules)).items():
        if field.row:
            now, then = ([row.name for row in getattr(each, name)] for each in (rules, baseline))
            if now[: len(then)] != then:
                content["rows"][name] = now
    return map_variant_dice_text(
        type(rules), {name: values for name, values in content.items() if values}, as_subtraction
    )


def map_variant_dice_text(kind: type[Model], content: dict[str, Any], respell: Respell) -> dict[str, Any]:
    """Return a variant's content with the function applied to the text of all its dice."""
    rows = {folded(name): field.row for name, field in fields_of(kind).items()}

    def section(key: str, values: Any) -> Any:
        if folded(key) not in SECTIONS:
            return map_dice_text(kind, {key: values}, respell)[key]
        if folded(key) == "tables" and isinstance(values, dict):
            return {
                table: map_dice_text(GenericAlias(dict, (str, rows.get(folded(table)))), edits, respell)
                for table, edits in values.items()
            }
        return map_dice_text(kind, values, respell) if folded(key) == "rules" else values

    return {key: section(key, values) for key, values in content.items()}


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
        for name in _section(edited, table):
            known = spelt.setdefault(folded(name), name)
            cells = with_field_names(fields_of(kind)[table].row, _section(edited[table], name))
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
    game: str, name: str, content: dict[str, Any], house_rules: dict[str, str], path: PathLike | None
) -> Path:
    file = locate(path) if path else variant_shelf(game).file_for(name)
    write_toml(file, game, {"name": name, **content, **({"house_rules": house_rules} if house_rules else {})})
    return file


def read_variant(game: str, file: Path, baseline: Model) -> tuple[str, dict[str, str], dict[str, Any]]:
    """Return a variant's name, the house rules that it needs, and its values, with a warning for any in doubt."""
    name, needed, values = _read(game, file, baseline)
    warn_about(file.name, numbers_read_as_dice(values, type(baseline)(**values)))
    return name, needed, values


def variant_doubts(game: str, file: Path, baseline: Model) -> list[str]:
    """Return the warnings that loading a variant gives about retyped rules, for a panel to show."""
    values = _read(game, file, baseline)[2]
    return [f"{file.name}: {doubt}" for doubt in numbers_read_as_dice(values, type(baseline)(**values))]


def house_rules_of(game: str, file: Path) -> dict[str, str]:
    """Return the name and fingerprint of each house rule that a variant needs."""
    return _section({folded(key): value for key, value in read_toml(file, game).items()}, "house_rules")


def _read(game: str, file: Path, baseline: Model) -> tuple[str, dict[str, str], dict[str, Any]]:
    version, content = read_with_format(file, game)
    content = map_variant_dice_text(type(baseline), content, reading_for(version, file.name))
    name, needed, values = from_content(content, baseline)
    return name or file.stem, needed, values


def find_variant(game: str, name_or_path: PathLike) -> Path:
    file = locate(name_or_path)
    return (
        file
        if file.is_file() or file.suffix.lower() == ".toml"
        else variant_shelf(game).find("variant", str(name_or_path))
    )
