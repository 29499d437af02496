"""Draws the pages that follow the rules in a packet to print: summary, sheets, stat blocks and a feedback form."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from workbench.analysis.book import blocks
from workbench.analysis.display.sheet_words import field_words
from workbench.core.adventure import Adventure, foes_of, rest_name
from workbench.core.code.watchdog import designers_code
from workbench.core.encounters.prepared import Prepared, declared_encounters, read_encounters
from workbench.core.errors import folded
from workbench.core.files.text import about_file
from workbench.core.game import everybody
from workbench.core.lineup import sheet_of
from workbench.core.model import Row, by_name, fields_of, tables_of
from workbench.core.picks.pick_fields import pick_fields
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character
from workbench.core.views import Chances
from workbench.play import NOTE_TAGS, RATINGS

MOST_SHEETS = 12  # of a roster that stands in for the party
MOST_FOES = 60  # of a roster that stands in for the encounters


def packet_body(
    rules: Rules, title: str, summary: Markup, columns: Mapping[str, Sequence[str]], party: Any, encounters: Any
) -> Markup:
    """`party` is a side and `encounters` a dict, in any form that a game's encounters may take, or else None.

    `columns` are those that the book shows of each table.
    """
    game, book = rules.game, Rulebook(rules)
    roster = everybody(game)[0]
    prepared = declared_encounters(game) if encounters is None else read_encounters(encounters, roster)
    if party is not None:
        heroes = _distinct(_party_of(read_encounters({"party": [party]}, roster)["party"]))
    elif prepared:
        # A hero may come at several levels, and gets a sheet for the first.
        every = _distinct(each for encounter in prepared.values() for each in _party_of(encounter))
        heroes = [next(each for each in every if each.name == name) for name in dict.fromkeys(e.name for e in every)]
    else:
        heroes = [each for each in game.roster.values() if isinstance(each, game.character)][:MOST_SHEETS]
    fights = {name: _foes_of(encounter) for name, encounter in prepared.items()}
    foes = _distinct(each for parts in fights.values() for _, side in parts for each in side)
    if not prepared:
        foes = list(game.roster.values())[:MOST_FOES]
    drawn = []
    for sheet in foes:
        with about_file(sheet.name):
            drawn.append(blocks.stat_block(rules, book, sheet))
    sheets = [_sheet(rules, book, each, columns) for each in heroes]
    foes_rows = {name for each in foes for name in _rows_with_text(rules, book, each)}
    return blocks.draw(
        "packet",
        title=title,
        label=rules.label,
        version=rules.version,
        summary=summary,
        sheets=[*sheets, _blank_sheet(rules, heroes, sheets)],
        encounters={name: [_in_words(*part) for part in parts] for name, parts in fights.items()},
        stat_blocks=drawn,
        foes_rows=_rows_blocks(rules, foes_rows, columns),
        ratings=RATINGS,
        tags=[each for each in NOTE_TAGS if each != "note"],
    )


def _distinct(members: Iterable[Any]) -> list[Character]:
    return list(dict.fromkeys(map(sheet_of, members)))


def _party_of(encounter: Prepared) -> Sequence[Any]:
    return encounter.party if isinstance(encounter, Adventure) else encounter[0] if encounter else ()


def _foes_of(encounter: Prepared) -> list[tuple[str, Sequence[Any]]]:
    """Return each other side or part of an encounter, as what it is called, if anything, and who is in it."""
    if not isinstance(encounter, Adventure):
        return [("", side) for side in encounter[1:]]
    return [("" if isinstance(part, tuple) else rest_name(part), foes_of(part)) for part in encounter.parts]


def _in_words(name: str, side: Sequence[Any]) -> str:
    counts = Counter(sheet_of(each).name for each in side)
    who = ", ".join(each if count == 1 else f"{count} × {each}" for each, count in counts.items())
    return f"{name} ({who})" if name and who else name or who


def _sheet(rules: Rules, book: Rulebook, sheet: Character, columns: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    with about_file(sheet.name):
        fighter = book.fighter(rules, sheet)
    with designers_code():
        derived, card = dict(book.derived(rules, sheet, fighter)), book.card(rules, fighter)
    fields = blocks.own_fields(type(sheet))
    words = {field.name: field_words(field, getattr(sheet, field.name)) for field in fields}
    return {
        "name": sheet.name,
        "levels": [(field, *words[field.name].partition(" ")[::2]) for field in fields if field.about.is_level],
        "lines": [
            (field, words[field.name] if by_name(sheet)[field.name] else "")
            for field in fields
            if not field.about.is_level
        ],
        "derived": {label: value for label, value in derived.items() if not isinstance(value, Chances)},
        "track": card.track,
        "facts": card.facts,
        "picks": _rows_blocks(rules, _picked_rows(sheet) | _rows_with_text(rules, book, sheet), columns),
    }


def _blank_sheet(rules: Rules, heroes: Sequence[Character], sheets: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Return a sheet with nothing written on it.

    It has the worked-out lines that all the party's sheets have, and the boxes for play that any of them has.
    """
    fields = blocks.own_fields(type(heroes[0]) if heroes else rules.game.character)
    first = sheets[0] if sheets else {"track": {}, "derived": {}}
    return {
        "name": "",
        "levels": [(field, "", "") for field in fields if field.about.is_level],
        "lines": [(field, "") for field in fields if not field.about.is_level],
        "derived": {label: "" for label in first["derived"] if all(label in each["derived"] for each in sheets)},
        "track": first["track"],
        "facts": {name: "" for each in sheets for name in each["facts"]},
        "picks": [],
    }


def _picked_rows(sheet: Character) -> set[tuple[str, str]]:
    """Return the table and folded name of each row that a sheet has picked."""
    fields = pick_fields(type(sheet)).items()
    return {(field.table, folded(each.name)) for name, field in fields for each in field.held(getattr(sheet, name))}


def _rows_with_text(rules: Rules, book: Rulebook, sheet: Character) -> set[tuple[str, str]]:
    """Return the same for each row with a text that a character takes into a fight, such as their class's traits."""
    with about_file(sheet.name):
        values = vars(book.fighter(rules, sheet)).values()
    held = [each for value in values for each in (value if isinstance(value, list | tuple) else [value])]
    kinds = {(type(each).__name__, each.name) for each in held if isinstance(each, Row)}
    return {
        (table, folded(row.name))
        for table in tables_of(type(rules))
        for row in getattr(rules, table)
        if (type(row).__name__, row.name) in kinds and blocks.text_of(row, fields_of(type(rules))[table].row)
    }


def _rows_blocks(rules: Rules, wanted: set[tuple[str, str]], columns: Mapping[str, Sequence[str]]) -> list[Markup]:
    """Draw some rows of each table, so that whoever holds the page need not look them up."""
    rows = {
        table: [row for row in getattr(rules, table) if (table, folded(row.name)) in wanted]
        for table in tables_of(type(rules))
    }
    return [blocks.rows_block(rules, table, each, columns.get(table, ())) for table, each in rows.items() if each]
