"""Works out what follows from a sheet, and writes the sheet in words, for the builder and the players' book."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.analysis.display.value_words import as_words
from workbench.core.code.watchdog import designers_code
from workbench.core.fields import Declared
from workbench.core.fighter import Fighter
from workbench.core.model import Row, fields_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.views import Chances
from workbench.simulation.exact.enumeration import EnumeratedTable


def form_fields(kind: type[Character]) -> list[Declared]:
    """List a sheet's fields in the order of the form: the name, the game's own fields, and then the tactic."""
    name, tactic, *own = fields_of(kind).values()
    return [name, *own, replace(tactic, about=replace(tactic.about, table="tactics"))]


def sheet_lines(sheet: Character) -> list[list[Any]]:
    """Return a label and a value in words for each level, and for each other field that is not empty."""
    fields = [field for field in form_fields(type(sheet))[1:] if getattr(sheet, field.name) or field.about.is_level]
    return [[field.label, field_words(field, getattr(sheet, field.name))] for field in fields]


def sheet_facts(rules: Rules, book: Rulebook, sheet: Character) -> dict[str, Any]:
    """Return a sheet's budget, remarks, derived values and odds, under the names that the templates use."""
    fighter = book.fighter(rules, sheet)
    with designers_code():
        budget, derived = book.budget(rules, sheet), dict(book.derived(rules, sheet, fighter))
    odds = {}
    for label, chances in list(derived.items()):
        if isinstance(chances, Chances):
            odds[label] = _odds(rules, book, fighter, derived.pop(label))
    return {"budget": budget, "remarks": book.remarks(rules, sheet), "derived": derived, "odds": odds}


def _odds(rules: Rules, book: Rulebook, fighter: Fighter, chances: Chances) -> dict[Any, float]:
    with designers_code():
        scene = book.scene(rules, [fighter])
    table = EnumeratedTable(book, rules, [fighter], lambda _, after: getattr(after[0], chances.value), scene=scene)
    return {value: float(chance) for value, chance in sorted(table.chances(chances.rule).items())}


def field_words(field: Declared, value: Any) -> str:
    """Write a field's value as a printed sheet shows it."""
    if isinstance(value, Mapping):
        return ", ".join(f"{as_words(key)} {field_words(field, each)}" for key, each in value.items())
    if isinstance(value, list | tuple) and all(isinstance(each, Row) for each in value):
        return ", ".join(each.name for each in value)
    rung = field.numbers.index(value) if type(value) is int and value in field.numbers else -1
    return f"{value} {field.about.ladder[rung]}" if 0 <= rung < len(field.about.ladder) else as_words(value)
