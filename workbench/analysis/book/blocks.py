"""Draws the parts of a book that come straight from the rules: tables, stat blocks, sheets' lines and dice."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from markupsafe import Markup

from workbench.analysis.display.pages import render
from workbench.analysis.display.sheet_words import field_words, form_fields
from workbench.analysis.display.value_words import as_words
from workbench.core.code.watchdog import designers_code
from workbench.core.dice.distribution import Dice
from workbench.core.errors import folded
from workbench.core.fields import Declared
from workbench.core.game import own_rules
from workbench.core.model import Row, fields_of, row_text, written_text
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.views import Chances

MOST_BARS = 21  # dice with more totals than this get no chart, and nor do those whose totals are equally likely


def draw(part: str, /, **values: Any) -> Markup:
    """Render one of the book's templates."""
    return render(f"{part}.html", "workbench.analysis.book", **values)


def slug(name: str) -> str:
    """Return a name as it is written in an anchor."""
    return re.sub(r"\W+", "-", folded(name).replace("_", " ")).strip("-")


def row_anchor(table: str, name: str) -> str:
    return f"row-{slug(table)}-{slug(name)}"


def rows_block(
    rules: Rules,
    table: str,
    rows: Sequence[Row],
    columns: Sequence[str] = (),
    changed: Collection[tuple[str, str]] = (),
    has_key: bool = False,
) -> Markup:
    """Draw rows as a table, or as a list of entries if they have a text. `changed` holds pairs of table and row."""
    base = fields_of(type(rules))[table].row
    fields = fields_of(base)
    own = [name for name in fields if name not in ("name", "standing")]
    names = columns or [name for name in own if any(not _is_blank(getattr(row, name)) for row in rows)]
    drawn = [
        {
            "name": getattr(row, "name", at + 1),
            "anchor": row_anchor(table, str(getattr(row, "name", at + 1))),
            "is_changed": (table, getattr(row, "name", "")) in changed,
            "cells": ["–" if _is_blank(getattr(row, name)) else as_words(getattr(row, name)) for name in names],
            "text": text_of(row, base),
            "facts": _facts(row, base, columns),
        }
        for at, row in enumerate(rows)
    ]
    if any(row["text"] or type(each) is not base for row, each in zip(drawn, rows, strict=True)):
        return draw("entries", rows=drawn)
    return draw("table", rows=drawn, columns=[fields[name] for name in names], has_key=has_key)


def text_of(row: Row, base: type) -> str:
    """Return what a row says of itself. The docstring of the table's own class is about all its rows, so not that."""
    return "" if type(row) is base or not isinstance(row, Row) else row_text(row)


def _facts(row: Row, base: type, columns: Sequence[str]) -> list[tuple[str, str]]:
    """Return the label and value of each cell that says something, unless the row's text gives it already."""
    written = written_text(type(row)) if text_of(row, base) else ""
    fields = fields_of(type(row))
    unsaid = [name for name in fields if name not in ("name", "standing") and f"{{{name}}}" not in written]
    values = {fields[name].label: getattr(row, name) for name in columns or unsaid}
    return [(label, as_words(value)) for label, value in values.items() if not _is_blank(value) and value != 0]


def _is_blank(value: Any) -> bool:
    return value is None or value is False or value in ("", (), [], {})


def stat_block(rules: Rules, book: Rulebook, sheet: Character, name: str = "") -> Markup:
    """Draw a character's levels, their other lines, and what the game works out from them."""
    fighter = book.fighter(rules, sheet)
    with designers_code():
        derived = dict(book.derived(rules, sheet, fighter))
        facts = book.card(rules, fighter).facts
    fields = own_fields(type(sheet))
    levels = [(field.label, getattr(sheet, field.name)) for field in fields if field.about.is_level]
    others = [field for field in fields if not field.about.is_level and getattr(sheet, field.name)]
    lines = [(field.label, field_words(field, getattr(sheet, field.name))) for field in others]
    worked_out = [(label, value) for label, value in derived.items() if not isinstance(value, Chances)]
    said = {field.label for field in fields}
    worked_out = worked_out or [(label, value) for label, value in facts.items() if value and label not in said]
    worked_out = [(label, value) for label, value in worked_out if (label, str(value)) not in lines]
    return draw("stat_block", name=name or sheet.name, levels=levels, lines=lines, derived=worked_out)


def own_fields(kind: type[Character]) -> list[Declared]:
    """Return a sheet's fields without the name and the tactic, which every game has."""
    return form_fields(kind)[1:-1]


def sheet_block(kind: type[Character]) -> Markup:
    """Draw each line of a sheet with its meaning."""
    return draw("meanings", lines=[(field.label, "", field.about.meaning, "", False) for field in own_fields(kind)])


def ladder_block(field: Declared) -> Markup:
    return draw("ladder", rungs=list(zip(field.numbers, field.about.ladder, strict=False)))


def settings_block(rules: Rules, names: Sequence[str], changed: Collection[tuple[str, str]] = ()) -> Markup:
    """Draw rules with their values and meanings."""
    fields, lines = fields_of(type(rules)), []
    for name in names:
        label = fields[name].label if name in fields else name.replace("_", " ").capitalize()
        value = value_words(getattr(rules, name)) if name in fields else ""
        lines.append((label, value, rules.game.glossary[name].meaning, f"rule-{slug(name)}", (name, "") in changed))
    return draw("meanings", lines=lines)


def single_rules(rules: Rules) -> list[str]:
    """Return the names of the game's own rules that are not tables."""
    return [name for name in own_rules(type(rules)) if not fields_of(type(rules))[name].row]


def value_words(value: Any) -> str:
    return as_words(value).replace("_", " ")


def dice_block(dice: Dice) -> Markup:
    """Say how some dice are rolled and read, and chart their totals."""
    odds = {total: float(chance) for total, chance in sorted(dice.odds.items())}
    bars = odds if len(set(odds.values())) > 1 and len(odds) <= MOST_BARS else {}
    return draw("dice", dice=dice, bars=bars, is_fudge="dF" in str(dice), is_signed=dice.low < 0)
