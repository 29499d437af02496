"""Makes beforehand what compiled code cannot make for itself, such as dice from their text, and newcomers."""

import copy
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, RuleError
from workbench.core.fighter import Fighter
from workbench.core.figures.keys import Key, end_values
from workbench.core.table import Table, rulebook_of, rules_of
from workbench.simulation.compiler.kinds import NotCompilable

MOST_SPARES, FEWEST_SPARES = 16, 2  # in all; of each character


@lru_cache(maxsize=4096)
def dice_written(word: str) -> Dice | None:
    with suppress(ValueError, ArithmeticError):
        if (dice := Dice(word)).outcomes:
            return dice
    return None


def spares(table: Table[Any]) -> list[tuple[str, Fighter]]:
    """Makes several of each of the game's summons, named as they would be on coming in one after another."""
    names, found = list(dict.fromkeys(sheet.name for sheet in rulebook_of(table).game.summons)), []
    for name in names:
        if _is_numbered_like(name, names):
            continue
        trial = Table(rulebook_of(table), rules_of(table), list(table.fighters))
        with suppress(BadInput, RuleError):  # which plain Python raises, if anyone does bring them in
            for _ in range(max(FEWEST_SPARES, MOST_SPARES // len(names))):
                trial.fighters.append(trial._summoned(name, 0))
                found.append((name, trial.fighters[-1]))
    return found


def check_uncounted_values(tables: Sequence[Any], counted: set[str]) -> None:
    """Raises NotCompilable unless the party's values that no rule uses are the same in every part of an adventure.

    Compiled code does not hold such values. Their figures are taken from one fight, whichever part it ended in.
    """

    def uncounted(fighter: Fighter) -> set[tuple[Key, Any]]:
        return {(key, amount) for key, amount in end_values(fighter) if key[1] not in counted}

    for seat in range(len(tables[0]._rows_after)):
        before = tables[0].fighters[seat]
        for table in tables[1:]:
            table._carry(before, after := copy.copy(table.fighters[seat]))
            for key, _ in sorted(uncounted(before) ^ uncounted(after)):
                raise NotCompilable(f"{before.name}'s {key[1]} differs from part to part, though no round uses it")
            before = after


def usual_places(table: Table[Any]) -> tuple[Any, ...]:
    places, sides = rulebook_of(table).game.places, 1 + max(fighter.side for fighter in table.fighters)
    return tuple(places.usual(rules_of(table), side) for side in range(sides)) if places else ()


def _is_numbered_like(name: str, names: Iterable[str]) -> bool:
    """Detects names such as "Wolf" and "Wolf 2", with which a newcomer's name depends on who came first."""
    pairs = [pair for other in names for pair in ((name, other), (other, name))]
    return any(long.startswith(f"{short} ") and long[len(short) :].strip().isdigit() for short, long in pairs)
