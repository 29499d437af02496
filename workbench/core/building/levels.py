"""Gives a character at any level, through the game's `advance`, and says which levels a game has."""

from collections.abc import Sequence
from contextlib import suppress

from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError, quoted, whole_number
from workbench.core.fields import Declared
from workbench.core.model import fields_of, plain
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, adopted
from workbench.core.sheet import Character, Sheet

LEVEL = "level"
HIGHEST_LEVEL = 1_000
USUAL_LEVELS = range(1, 11)  # where the sheet does not say


def has_levels(rules: Rules) -> bool:
    return rules.game.advance is not None


def require_levels(rules: Rules) -> None:
    if not has_levels(rules):
        raise BadInput(f"The game {rules.game.name} has no levels. Give its Game an advance(rules, sheet, level).")


def at_level(rules: Rules, sheet: Sheet, level: int, book: Rulebook | None = None) -> Sheet:
    """Return the character at this level, as the game's `advance` makes them. Pass a `book` to save making one."""
    require_levels(rules)
    book, line = book or Rulebook(rules), fields_of(type(sheet)).get(LEVEL)
    level = whole_number(LEVEL, level, *(line.bounds if line and line.kind is int else (0, HIGHEST_LEVEL)))
    advance = book.snapshot.hooks["advance"]
    try:
        with designers_code():
            raised = advance(adopted(rules, book.snapshot), book.snapshot.adopt(sheet), level)
    except BadInput as cause:
        raise cause.at(f"{sheet.name} at level {level}") from None
    if not isinstance(raised, Character):
        raise RuleError(
            f"The game's advance(rules, sheet, level) gave {quoted(raised)} for {sheet.name}, but must return a sheet,"
            " such as sheet.replace(level=level)."
        )
    # The rules run on copies of the game's classes, and the caller needs a sheet of the class that it passed.
    kind = type(sheet)
    return raised if type(raised) is kind or type(raised).__name__ != kind.__name__ else kind(**plain(raised))  # type: ignore[return-value]


def level_line(rules: Rules, sheet: Character, book: Rulebook | None = None) -> Declared | None:
    """Return the line of a sheet that holds its level: the one called level, or else the one that `advance` sets."""
    numbers = {name: each for name, each in fields_of(type(sheet)).items() if each.kind is int}
    if LEVEL in numbers or not has_levels(rules):
        return numbers.get(LEVEL)
    with suppress(BadInput, RuleError):
        tried = {level: at_level(rules, sheet, level, book) for level in (1, 2, 3)}
        for name, line in numbers.items():
            if all(getattr(raised, name, None) == level for level, raised in tried.items()):
                return line
    return None


def level_of(rules: Rules, sheet: Character, book: Rulebook | None = None) -> int | None:
    """Return a character's level, or None if their sheet does not hold it."""
    line = level_line(rules, sheet, book)
    return getattr(sheet, line.name) if line else None


def levels_of(rules: Rules, sheet: Character | None = None, book: Rulebook | None = None) -> Sequence[int]:
    """Return the levels that a sheet can have, or by default those of the roster's first character.

    They are the range of its level line, from 1 up. A game with no `advance` has none.
    """
    if not has_levels(rules):
        return ()
    sheet = sheet or next(iter(rules.game.roster.values()), None)
    line = level_line(rules, sheet, book) if sheet else fields_of(rules.game.character).get(LEVEL)
    if not line or line.about.high is None:
        return USUAL_LEVELS
    return [level for level in line.numbers if level >= 1]


def next_level(rules: Rules, sheet: Character, book: Rulebook | None = None) -> int | None:
    """Return the level after a character's own, or None if they are at the highest or their sheet holds none."""
    if not (line := level_line(rules, sheet, book)):
        return None
    return next((level for level in line.numbers if level > getattr(sheet, line.name)), None)
