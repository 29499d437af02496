"""How one set of rules differs from another: for a file, for a label, and in words."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.core.datafile import cell_text
from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.model import Model, fields_of, plain, with_field_names

SECTIONS = ("name", "rules", "tables", "rows", "house_rules")


class Change(NamedTuple):
    """A rule that differs, or one row of a table. A row that is absent on one side is None there."""

    field: str
    row: str
    before: Any
    after: Any


def changes(rules: Model, baseline: Model) -> Iterator[Change]:
    now, then = plain(rules), plain(baseline)
    for name, field in fields_of(type(rules)).items():
        if not field.row:
            if now[name] != then[name]:
                yield Change(name, "", then[name], now[name])
            continue
        new, old = _by_name(now[name]), _by_name(then[name])
        for row in {**old, **new}:
            if old.get(row) != new.get(row):
                yield Change(name, row, old.get(row), new.get(row))


def in_brief(rules: Model, baseline: Model) -> list[str]:
    found = changes(rules, baseline)
    brief = [f"{each.field} edited" if each.row else f"{each.field}={cell_text(each.after)}" for each in found]
    return list(dict.fromkeys(brief))


def in_words(rules: Model, baseline: Model) -> list[str]:
    sentences = []
    for name, row, before, after in changes(rules, baseline):
        label = fields_of(type(rules))[name].label
        if not row:
            sentences.append(f"{label} is {cell_text(after)} instead of {cell_text(before)}.")
        elif before is None or after is None:
            sentences.append(f"{label}: {row} is {'added' if after else 'removed'}.")
        else:
            edits = [
                f"{key.replace('_', ' ')} {cell_text(value)} instead of {cell_text(before[key])}"
                for key, value in _edits(before, after).items()
            ]
            sentences.append(f"{label}: {row} has {', '.join(edits)}.")
    return sentences


def to_content(rules: Model, baseline: Model) -> dict[str, Any]:
    """`rules` holds changed values, `tables` changed cells, and `rows` the names of a table that lost or moved some."""
    content: dict[str, Any] = {"rules": {}, "tables": {}, "rows": {}}
    for name, row, before, after in changes(rules, baseline):
        if not row:
            content["rules"][name] = "none" if after is None else after
        elif after:
            edits = _edits(before or {"name": row}, after).items()
            content["tables"].setdefault(name, {})[row] = {key: "none" if new is None else new for key, new in edits}
    for name, field in fields_of(type(rules)).items():
        if field.row:
            now, then = ([row.name for row in getattr(each, name)] for each in (rules, baseline))
            if now[: len(then)] != then:
                content["rows"][name] = now
    return {section: values for section, values in content.items() if values}


def from_content(content: dict[str, Any], baseline: Model) -> tuple[str, dict[str, str], dict[str, Any]]:
    """A variant's name, the house rules it needs, and its values."""
    kind = type(baseline)
    sections = {folded(key): value for key, value in content.items() if folded(key) in SECTIONS}
    loose = {key: value for key, value in content.items() if folded(key) not in SECTIONS}
    values = with_field_names(kind, {**loose, **_section(sections, "rules")})
    tables = [name for name, field in fields_of(kind).items() if field.row]
    edited = {match("table", key, tables): rows for key, rows in _section(sections, "tables").items()}
    listed = {match("table", key, tables): names for key, names in _section(sections, "rows").items()}
    for table in {**edited, **listed}:
        rows = _by_name(plain(baseline)[table])
        for name in _section(edited, table):
            known = next((each for each in rows if folded(each) == folded(name)), name)
            cells = with_field_names(fields_of(kind)[table].row, _section(edited[table], name))
            rows[known] = {**rows.get(known, {}), "name": name if table in listed else known, **cells}
        names = listed.get(table, list(rows))
        if not isinstance(names, list):
            raise BadInput(f"rows.{table} is {quoted(names)}, but must be a list of names.")
        values[table] = [rows[match(f"row in {table}", name, rows)] for name in names]
    return str(sections.get("name", "")), _section(sections, "house_rules"), values


def _section(content: dict[str, Any], name: str) -> dict[str, Any]:
    section = content.get(name, {})
    if not isinstance(section, dict):
        raise BadInput(f"{name} is {quoted(section)}, but must be a [section] of names and values.")
    return section


def _by_name(rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {row["name"]: row for row in rows}


def _edits(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
