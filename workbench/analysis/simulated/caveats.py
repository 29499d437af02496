"""Why a change to the rules may show no difference: a sheet that it forbids fights anyway, or nobody uses it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, get_args

from pydantic import BaseModel

from workbench.analysis.display.results import listed
from workbench.analysis.simulated.tallies import Tally
from workbench.core.errors import BadInput, RuleError, folded
from workbench.core.files.differences import changes
from workbench.core.lineup import Lineup
from workbench.core.model import fields_of, plain
from workbench.core.sheet import Character

MOST_SHEETS = 4


def illegal_note(versions: Iterable[tuple[str, Lineup, Lineup]]) -> str:
    """Each is where, a lineup, and the one that it is set against. What both forbid alike tells them nothing apart."""
    found: dict[str, dict[str, list[str]]] = {}
    for where, lineup, other in versions:
        for sheet in {id(each.sheet): each.sheet for each in lineup.entrants}.values():
            faults = _faults(lineup, sheet)
            usual = _faults(other, sheet) if faults else []
            if new := [fault for fault in faults if fault not in usual]:
                found.setdefault(sheet.name, {}).setdefault(where, new)
    sentences = []
    for name, places in list(found.items())[:MOST_SHEETS]:
        where, why = next(iter(places.items()))
        which = f" ({where})" if any(each != why for each in places.values()) else ""
        sentences.append(f"{name} is illegal {listed(places, 4)}, and fights anyway{which}: {' '.join(why)}")
    if rest := list(found)[MOST_SHEETS:]:
        sentences.append(f"Also illegal: {listed(rest)}.")
    return " ".join(sentences)


def unused_note(baseline: Lineup, tallies: Sequence[Tally], is_paired: bool = True) -> str:
    """Edited rows of tables that nobody in the matchup uses."""
    unused: dict[str, None] = {}
    idle: dict[str, None] = {}
    for tally in tallies:
        edits = list(changes(tally.lineup.rules, baseline.rules))
        rows = {f"{each.row} ({each.field})": each for each in edits if each.row}
        if not rows:
            continue
        picked = set(_picked_from(baseline.rules.game.character))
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
    """What the version cannot vouch for, and any global of the designer's that play changed only in its own copy."""
    snapshots = [each.book.snapshot for each in lineups]
    unseen = dict.fromkeys(sentence for each in snapshots for sentence in each.code.unseen)
    changed = dict.fromkeys(name for each in snapshots for name in each.guard.changes())
    return joined(*unseen, *(f"The rules read and change a copy of {name}; yours is as it was." for name in changed))


def joined(*notes: str) -> str:
    return " ".join(filter(None, notes))


def _faults(lineup: Lineup, sheet: Character) -> list[str]:
    try:
        return [each.text for each in lineup.book.remarks(lineup.rules, sheet) if each.weight == "illegal"]
    except (BadInput, RuleError) as cause:
        return [f"Its sheet cannot be checked: {cause}"]


def _picked_from(kind: Any) -> Iterator[str]:
    """The tables whose rows a sheet names."""
    for field in fields_of(kind).values():
        yield from (field.about.table, field.about.keys)
        for inner in (field.kind, *get_args(field.kind)):
            if isinstance(inner, type) and issubclass(inner, BaseModel) and inner is not kind:
                yield from _picked_from(inner)


def _words(value: Any, depth: int = 7) -> Iterator[str]:
    """Every piece of text in sheets and fighters, whose gear may be more than their sheets name."""
    if isinstance(value, str):
        yield value
    elif depth and not isinstance(value, int | float | type):
        if isinstance(value, dict):
            value = [*value, *value.values()]
        is_list = isinstance(value, list | tuple | set | frozenset)
        for part in value if is_list else getattr(value, "__dict__", {}).values():
            yield from _words(part, depth - 1)
