"""Lists the differences between two sets of rules, as data, as a short label, or as sentences."""

from collections.abc import Container, Iterator, Mapping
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
    return plain_changes(rules, plain(baseline))


def plain_changes(rules: Model, then: Mapping[str, Any]) -> Iterator[Change]:
    """Compare rules with the plain values of others, such as a log holds."""
    now = plain(rules)
    for name, field in fields_of(type(rules)).items():
        if not field.row:
            if now[name] != then.get(name):
                yield Change(name, "", then.get(name), now[name])
            continue
        # The baseline may come from another copy of the game's file, in which this is no table or is missing.
        held = then.get(name)
        rows = [each for each in held if isinstance(each, dict) and "name" in each] if isinstance(held, list) else []
        new, old = by_name(now[name]), by_name(rows)
        for row in {**old, **new}:
            if old.get(row) != new.get(row):
                yield Change(name, row, old.get(row), new.get(row))


def in_brief(rules: Model, baseline: Model) -> list[str]:
    found = changes(rules, baseline)
    brief = [f"{each.field} edited" if each.row else f"{each.field}={cell_text(each.after)}" for each in found]
    return list(dict.fromkeys(brief))


def in_words(rules: Model, baseline: Model) -> list[str]:
    sentences = [change_in_words(rules, each, fields_of(type(baseline))) for each in changes(rules, baseline)]
    gone = [field.label for name, field in fields_of(type(baseline)).items() if name not in fields_of(type(rules))]
    return sentences + [f"{label} is no longer a rule." for label in gone]


def change_in_words(rules: Model, change: Change, earlier: Container[str]) -> str:
    """Describe one change in a sentence. `earlier` holds the names of the rules that there were before."""
    name, row, before, after = change
    label = fields_of(type(rules))[name].label
    if not row and name not in earlier:
        return f"{label} is a new rule, set to {_shown(after)}."
    if not row:
        return f"{label} is {_shown(after)} instead of {_shown(before)}."
    if before is None or after is None:
        return f"{label}: {row} is {'added' if after else 'removed'}."
    if is_recast(before, after):
        kind = after.get(ROW_CLASS) or fields_of(type(rules))[name].row.__name__
        cells = [f"{key.replace('_', ' ')} {cell_text(value)}" for key, value in after.items() if key not in NOT_TOLD]
        return f"{label}: {row} is now a {kind}{', with ' if cells else ''}{', '.join(cells)}."
    edits = [
        f"{key.replace('_', ' ')} {_shown(value)} instead of {_shown(before[key])}"
        for key, value in edited_cells(before, after).items()
    ]
    return f"{label}: {row} has {', '.join(edits)}."


def _shown(value: Any) -> str:
    return str(cell_text(value)) or "empty"


def by_name(rows: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {row["name"]: row for row in rows}


def is_recast(before: dict[str, Any], after: dict[str, Any]) -> bool:
    """Say whether a row has changed its class, so that its cells cannot be compared one by one."""
    return before.keys() != after.keys() or before.get(ROW_CLASS) != after.get(ROW_CLASS)


def edited_cells(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in after.items() if key not in before or before[key] != value}
