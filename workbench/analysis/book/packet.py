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
from workbench.core.model import tables_of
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
    sheets = [{**_sheet(rules, book, each), "picks": _picks(rules, each, columns)} for each in heroes]
    return blocks.draw(
        "packet",
        title=title,
        label=rules.label,
        version=rules.version,
        summary=summary,
        sheets=[*sheets, _blank_sheet(rules, book, heroes)],
        encounters={name: [_in_words(*part) for part in parts] for name, parts in fights.items()},
        stat_blocks=drawn,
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


def _sheet(rules: Rules, book: Rulebook, sheet: Character) -> dict[str, Any]:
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
            (field, words[field.name] if dict(sheet)[field.name] else "")
            for field in fields
            if not field.about.is_level
        ],
        "derived": {label: value for label, value in derived.items() if not isinstance(value, Chances)},
        "track": card.track,
        "facts": card.facts,
    }


def _blank_sheet(rules: Rules, book: Rulebook, heroes: Sequence[Character]) -> dict[str, Any]:
    """Return a sheet with nothing written on it. Its boxes for play are those of the first of the party."""
    fields = blocks.own_fields(type(heroes[0]) if heroes else rules.game.character)
    first = _sheet(rules, book, heroes[0]) if heroes else {"track": {}, "facts": {}}
    return {
        "name": "",
        "levels": [(field, "", "") for field in fields if field.about.is_level],
        "lines": [(field, "") for field in fields if not field.about.is_level],
        "derived": {},
        "track": first["track"],
        "facts": dict.fromkeys(first["facts"], ""),
        "picks": [],
    }


def _picks(rules: Rules, sheet: Character, columns: Mapping[str, Sequence[str]]) -> list[Markup]:
    """Draw the rows that a sheet has picked, so that its player need not look them up."""
    held: dict[str, set[str]] = {}
    for name, field in pick_fields(type(sheet)).items():
        held.setdefault(field.table, set()).update(folded(each.name) for each in field.held(getattr(sheet, name)))
    rows = {
        table: [row for row in getattr(rules, table) if folded(row.name) in held.get(table, ())]
        for table in tables_of(type(rules))
    }
    return [blocks.rows_block(rules, table, each, columns.get(table, ())) for table, each in rows.items() if each]
