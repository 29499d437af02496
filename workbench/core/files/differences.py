"""Lists the differences between two sets of rules, as data, as a short label, or as sentences."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.core.fields import cell_text
from workbench.core.model import ROW_CLASS, Model, fields_of, plain

NOT_TOLD = ("name", ROW_CLASS, "standing")


class Change(NamedTuple):
    """One rule, or one row of a table, that differs. `before` or `after` is None for a row that only one side has."""

    field: str
    row: str
    before: Any
    after: Any


def changes(rules: Model, baseline: Model) -> Iterator[Change]:
    now, then = plain(rules), plain(baseline)
    for name, field in fields_of(type(rules)).items():
        if not field.row:
            if now[name] != then.get(name):
                yield Change(name, "", then.get(name), now[name])
            continue
        # The baseline may come from another copy of the game's file, in which this is no table or is missing.
        was_table = name in then and fields_of(type(baseline))[name].row
        new, old = by_name(now[name]), by_name(then[name] if was_table else [])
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
        if not row and name not in fields_of(type(baseline)):
            sentences.append(f"{label} is a new rule, set to {_shown(after)}.")
        elif not row:
            sentences.append(f"{label} is {_shown(after)} instead of {_shown(before)}.")
        elif before is None or after is None:
            sentences.append(f"{label}: {row} is {'added' if after else 'removed'}.")
        elif is_recast(before, after):
            kind = after.get(ROW_CLASS) or fields_of(type(rules))[name].row.__name__
            cells = [
                f"{key.replace('_', ' ')} {cell_text(value)}" for key, value in after.items() if key not in NOT_TOLD
            ]
            sentences.append(f"{label}: {row} is now a {kind}{', with ' if cells else ''}{', '.join(cells)}.")
        else:
            edits = [
                f"{key.replace('_', ' ')} {_shown(value)} instead of {_shown(before[key])}"
                for key, value in edited_cells(before, after).items()
            ]
            sentences.append(f"{label}: {row} has {', '.join(edits)}.")
    gone = [field.label for name, field in fields_of(type(baseline)).items() if name not in fields_of(type(rules))]
    return sentences + [f"{label} is no longer a rule." for label in gone]


def _shown(value: Any) -> str:
    return str(cell_text(value)) or "empty"


def by_name(rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {row["name"]: row for row in rows}


def is_recast(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Say whether a row has changed its class, so that its cells cannot be compared one by one."""
    return before.keys() != after.keys() or before.get(ROW_CLASS) != after.get(ROW_CLASS)


def edited_cells(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
