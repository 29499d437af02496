"""Finds the saved characters that no longer fit the game, and says why."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from workbench.core.errors import BadInput, RuleError, folded, quoted
from workbench.core.fields import label_for
from workbench.core.files.rosters import read_roster
from workbench.core.files.shelf import character_shelf
from workbench.core.files.tables import BadRow
from workbench.core.model import fields_of
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character, read_character
from workbench.widgets.sheets.salvage import salvage_file


def find_misfits(rules: Rules, book: Rulebook) -> dict[Path, str]:
    """Map each saved character's file to what is wrong with it under these rules, if anything is."""
    reasons = {file: _reason(rules, book, file) for file in character_shelf(rules.game.name).files()}
    return {file: reason for file, reason in reasons.items() if reason}


def spreadsheet_faults(rules: Rules, book: Rulebook) -> dict[str, list[str]]:
    """Map the name of each spreadsheet of characters to all that is wrong in it under these rules, if anything is."""
    faults = {}
    for file in character_shelf(rules.game.name).spreadsheets():
        try:
            loaded = read_roster(file, rules.game.character, rules.game.name)
        except BadInput as problem:
            faults[file.name] = [problem.problem]
            continue
        unfit = [BadRow(place, sheet.name, _cannot_fight(rules, book, sheet)) for place, sheet in loaded.rows.items()]
        doubts = [line for doubt in loaded.doubts for line in doubt.splitlines()]
        faults[file.name] = [*(str(each) for each in (*loaded.bad_rows, *unfit) if each.reason), *doubts]
    return {name: lines for name, lines in faults.items() if lines}


def _reason(rules: Rules, book: Rulebook, file: Path) -> str:
    try:
        sheet, doubts = read_character(rules.game.character, file)
    except BadInput as problem:
        return _unknown_fields(rules.game.character, file) or problem.problem
    return _cannot_fight(rules, book, sheet, *doubts)


def _cannot_fight(rules: Rules, book: Rulebook, sheet: Character, *doubts: str) -> str:
    if found := [*doubts, *_missing_rows(rules, sheet)]:
        return " ".join(found)
    try:
        book.fighter(rules, sheet)
    except (BadInput, RuleError) as problem:
        return str(problem)
    return ""


def _unknown_fields(kind: type[Character], file: Path) -> str:
    """Name all the saved fields that the sheet lacks. The loader's own error names only the first."""
    try:
        kind, found = salvage_file(kind, file)
    except BadInput:
        return ""
    known = set(map(folded, fields_of(kind)))
    names = [
        f"{each.within}.{each.key}".lstrip(".")
        for each in found.leftovers
        if each.within or folded(each.key) not in known
    ]
    return f"it has {', '.join(map(quoted, names))}, which the sheet no longer has." if names else ""


def _missing_rows(rules: Rules, model: BaseModel) -> Iterator[str]:
    """Describe each name on a sheet that is not in the table which it picks from."""
    for name, field in fields_of(type(model)).items():
        value = getattr(model, name)
        keys, items = (list(value), _items(value)) if isinstance(value, Mapping) else ([], _items(value))
        for table, names in ((field.about.keys, keys), (field.about.table, items)):
            known = {folded(row.name) for row in getattr(rules, table, ())}
            for each in names if table in fields_of(type(rules)) else ():
                if isinstance(each, str) and each and folded(each) not in known:
                    yield f"{field.label}: {quoted(each)} is not among the {label_for(table).lower()} of these rules."
        for each in items:
            if isinstance(each, BaseModel):
                yield from _missing_rows(rules, each)


def _items(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return list(value.values())
    return list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
