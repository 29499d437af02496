"""Detects a saved number that is now read as dice, because its field's type changed after the file was written.

Dice are always saved as text, even the constant "10", so a bare number was saved from a numeric field.
"""

import warnings
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from workbench.core.dice.distribution import Dice
from workbench.core.errors import folded
from workbench.core.model import by_name


class RetypedValue(UserWarning):
    """A saved value may no longer mean what it meant, because the game has changed its type."""


def numbers_read_as_dice(given: Any, loaded: Any, place: str = "") -> Iterator[str]:
    """Compare a file's values with what was loaded from them, and describe each number that became dice."""
    if isinstance(loaded, Dice):
        if type(given) in (int, float) and given:  # zero of anything is still zero
            example = f' (such as "d{given}")' if type(given) is int and given > 1 else ""
            yield (
                f"{place} was saved as the number {given}, but the game now takes dice there, so it is always {given}."
                f' Write the dice that you mean{example}, or "{given}" in quotes to keep the constant.'
            )
    elif isinstance(loaded, BaseModel | dict) and isinstance(given, dict):
        parts = {folded(str(key)): part for key, part in by_name(loaded).items()}
        for key, value in given.items():
            yield from numbers_read_as_dice(value, parts.get(folded(key)), f"{place}.{key}" if place else key)
    elif isinstance(loaded, list | tuple) and isinstance(given, list):
        for number, (value, part) in enumerate(zip(given, loaded, strict=False), 1):
            yield from numbers_read_as_dice(value, part, f"{place}.{getattr(part, 'name', number)}")


def warn_about(file: str, doubts: Iterable[str]) -> None:
    """Raise a warning for each doubt. It shows no line of Python, because the fault is in the file."""
    for doubt in doubts:
        warnings.warn_explicit(f"{file}: {doubt}", RetypedValue, "workbench", 0)
