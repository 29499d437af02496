"""Notes that qualify a result, such as that a sheet is illegal or that nobody uses an edited row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, get_args

from pydantic import BaseModel

from workbench.analysis.display.results import listed
from workbench.analysis.simulated.legality import faults_of
from workbench.core.errors import folded
from workbench.core.files.differences import changes
from workbench.core.lineup import Lineup
from workbench.core.model import fields_of, plain

if TYPE_CHECKING:  # exact odds need none of what simulates
    from workbench.analysis.simulated.tallies import Tally

MOST_SHEETS = 4


def illegal_note(versions: Iterable[tuple[str, Lineup]]) -> str:
    """Name the illegal sheets in some lineups, each of which comes with a phrase such as "at armor 3".

    A fault that a character has in all of them is reported once. Any other is reported with the phrases where it holds.
    """
    found: dict[str, dict[str, list[str]]] = {}
    for where, lineup in versions:
        for sheet in {id(each.sheet): each.sheet for each in lineup.entrants}.values():
            found.setdefault(sheet.name, {}).setdefault(where, []).extend(faults_of(lineup.book, lineup.rules, sheet))
    names = [name for name, places in found.items() if any(places.values())]
    sentences = [_illegal_sentences(name, found[name]) for name in names[:MOST_SHEETS]]
    return joined(*sentences, f"Also illegal: {listed(names[MOST_SHEETS:])}." if names[MOST_SHEETS:] else "")


def sheets_note(*lineups: Lineup) -> str:
    """Name the illegal sheets in lineups that need not be told apart."""
    return illegal_note(("", lineup) for lineup in lineups)


def _illegal_sentences(name: str, places: dict[str, list[str]]) -> str:
    first, *others = places.values()
    always = [fault for fault in dict.fromkeys(first) if all(fault in each for each in others)]
    extra = {where: [each for each in dict.fromkeys(faults) if each not in always] for where, faults in places.items()}
    sentences = [f"{name} is illegal, and fights anyway: {' '.join(always)}"] if always else []
    if extra := {where: faults for where, faults in extra.items() if faults}:
        where, why = next(iter(extra.items()))
        which = f" ({where})" if any(each != why for each in extra.values()) else ""
        sentences.append(f"{name} is illegal {listed(extra, 4)}, and fights anyway{which}: {' '.join(why)}")
    return joined(*sentences)


def unused_note(baseline: Lineup, tallies: Sequence["Tally"], is_paired: bool = True) -> str:
    """Name the edited rows of tables that nobody in the matchup uses."""
    unused: dict[str, None] = {}
    idle: dict[str, None] = {}
    for tally in tallies:
        edits = list(changes(tally.lineup.rules, baseline.rules))
        rows = {f"{each.row} ({each.field})": each for each in edits if each.row}
        if not rows:
            continue
        picked = {table for kind in baseline.rules.game.sheet_classes for table in _picked_from(kind)}
        held = {
            folded(word)
            for lineup in (baseline, tally.lineup)
            for word in _words([[plain(each.sheet) for each in lineup.entrants], lineup.fighters])
        }
        absent = [name for name, each in rows.items() if each.field in picked and folded(each.row) not in held]
        is_same = is_paired and tally.is_unchanged
        # If nothing else changed and fights did, then the round itself reads the row.
        if is_same or not is_paired or len(absent) < len(edits) or tally.lineup.rules.house_rules:
            unused |= dict.fromkeys(absent)
        if is_same:
            idle |= dict.fromkeys(name for name, each in rows.items() if each.field not in picked)
    sentences = [
        f"Nobody in this matchup uses {listed(unused)}, so pick fighters who do." if unused else "",
        f"Editing {listed(idle)} changed none of these fights: perhaps nobody here uses that." if idle else "",
    ]
    return " ".join(filter(None, sentences))


def code_note(*lineups: Lineup) -> str:
    """Name any code that the version cannot cover, and any global that the rules changed in their own copy."""
    snapshots = [each.book.snapshot for each in lineups]
    unseen = dict.fromkeys(sentence for each in snapshots for sentence in each.code.unseen)
    changed = dict.fromkeys(name for each in snapshots for name in each.guard.changes())
    return joined(*unseen, *(f"The rules read and change a copy of {name}; yours is as it was." for name in changed))


def joined(*notes: str) -> str:
    return " ".join(filter(None, notes))


def _picked_from(kind: Any) -> Iterator[str]:
    """Yield the names of the tables whose rows a sheet can pick."""
    for field in fields_of(kind).values():
        yield from (field.about.table, field.about.keys)
        for inner in (field.kind, *get_args(field.kind)):
            if isinstance(inner, type) and issubclass(inner, BaseModel) and inner is not kind:
                yield from _picked_from(inner)


def _words(value: Any, depth: int = 7) -> Iterator[str]:
    """Yield every string in some sheets and fighters. A fighter may hold gear that its sheet does not name."""
    if isinstance(value, str):
        yield value
    elif depth and not isinstance(value, int | float | type):
        if isinstance(value, dict):
            value = [*value, *value.values()]
        is_list = isinstance(value, list | tuple | set | frozenset)
        for part in value if is_list else getattr(value, "__dict__", {}).values():
            yield from _words(part, depth - 1)
