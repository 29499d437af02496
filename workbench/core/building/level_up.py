"""A rest at which the party gains a level, and how their wounds and spent resources come through it."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.core.building.levels import at_level, level_line, next_level, require_levels
from workbench.core.errors import BadInput
from workbench.core.fighter import Fighter, condition, fields_by_name
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Character

Round = Callable[[Any, Any], None]
GROWING = (Counters, Boxes, Clock)  # the pieces that have a size, which a level may change


def level_up(rules: Any, table: Any) -> None:
    """The rest of a `LevelUp` that is given none, in which nothing else happens."""


@dataclass(frozen=True)
class LevelUp:
    """A rest of an adventure at whose end each of the party gains a level, through the game's `advance`.

    `rest(rules, table)` is played first, if there is one. Wounds and spent resources are kept.
    """

    rest: Round = level_up


def check_can_rise(rules: Rules, party: Sequence[Character], book: Rulebook) -> None:
    """Raise BadInput unless the game has levels, and some sheet of the party says which level it is at."""
    require_levels(rules)
    if not any(level_line(rules, sheet, book) for sheet in party):
        raise BadInput("The party cannot gain a level, since no line of their sheets holds one. Add one called level.")


def risen(rules: Rules, sheet: Character, book: Rulebook) -> Character:
    """Return the sheet at its next level. One that has none, or is at the highest, stays as it is."""
    level = next_level(rules, sheet, book)
    return sheet if level is None else at_level(rules, sheet, level, book)


def telling_of_levels(rest: Round, rules: Rules, party: Sequence[Character], book: Rulebook) -> Round:
    """Return a rest that ends by telling each new level, for the story of a played adventure."""
    levels = [next_level(rules, sheet, book) for sheet in party]

    def play(rules: Any, table: Any) -> None:
        rest(rules, table)
        for fighter, level in zip(table.fighters, levels, strict=False):
            if level is not None and not fighter.left:
                table.tell("level", fighter, "{who} reaches level {level}", level=level)

    return play


def raised_number(value: int, gain: int, low: int, is_out: bool) -> int:
    """Move a lasting number by as much as its starting value moved, unless that might get a fallen fighter up."""
    return value if is_out else max(value + gain, min(value, low))


class LevelGain:
    """Compares the lasting values with which a character starts at two levels. `changes` has those that differ."""

    def __init__(self, rules: Rules, before: Character, after: Character, book: Rulebook) -> None:
        fighters = [book.fighter(rules, sheet) for sheet in (before, after)]
        old, new = (condition(each, "lasting") for each in fighters)
        self._kind = type(fighters[0])
        self.changes = {name: (old[name], new[name]) for name in old if name in new and old[name] != new[name]}

    def applied(self, values: Mapping[str, Any], is_out: bool) -> dict[str, Any]:
        """Return the lasting values that a fighter has at the new level, given those that they had at the old."""
        fields = fields_by_name(self._kind)
        return {
            name: _raised(value, *self.changes[name], fields[name].metadata["low"], is_out)
            if name in self.changes
            else value
            for name, value in values.items()
        }

    def as_numbers(self) -> list[int]:
        """List each lasting value's gain for compiled code: the change in a whole number, or else 1 if it changes."""
        pairs = (self.changes.get(name, (0, 0)) for name in lasting_names(self._kind))
        return [new - old if type(old) is type(new) is int else 1 for old, new in pairs]

    def not_compilable(self) -> str:
        """Name a value whose change compiled code cannot make, or return "" if there is none."""
        simple = (int, bool, *GROWING)
        changes = self.changes.items()
        return next((name for name, (old, new) in changes if type(old) is not type(new) or type(new) not in simple), "")


def lasting_names(kind: type[Fighter]) -> list[str]:
    return [name for name, field in fields_by_name(kind).items() if field.metadata.get("lasting")]


def _raised(value: Any, old: Any, new: Any, low: int, is_out: bool) -> Any:
    """Carry one value from a level at which it starts as `old` to one at which it starts as `new`."""
    kinds = {type(value), type(old), type(new)}
    if kinds <= {int, float}:
        return raised_number(value, new - old, low, is_out)
    if kinds == {bool}:
        return new
    if len(kinds) == 1 and isinstance(new, GROWING):
        (grown := copy.deepcopy(new)).keep_spent(value)
        return grown
    if all(issubclass(kind, dict) for kind in kinds):
        grown = copy.deepcopy(value)
        for key in new:
            if key in old and key in value:
                grown[key] = value[key] if old[key] == new[key] else _raised(value[key], old[key], new[key], low, False)
            elif key not in old:
                grown[key] = copy.deepcopy(new[key])
        return grown
    if kinds in ({list}, {tuple}, {set}, {frozenset}):
        return type(value)([*value, *copy.deepcopy([each for each in new if each not in old])])
    return copy.deepcopy(new) if value == old else value
