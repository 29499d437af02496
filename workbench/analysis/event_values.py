"""Converts the values in a game's events to the types that analyses need. Each converter gives None if it cannot."""

from typing import Any

from workbench.core.figures.keys import as_amount as as_amount


def as_flag(value: Any) -> bool | None:
    """Read True or a positive count as yes, and False or 0 as no. Anything else is ambiguous and gives None."""
    if type(value) is bool:
        return value
    return None if as_amount(value) is None or value < 0 or value % 1 else bool(value)


def as_cost(value: Any) -> Any:
    return None if as_amount(value) is None or value < 0 else value


def as_word(value: Any) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


WANTED: dict[Any, str] = {
    as_amount: "a number",
    as_flag: "True or False",
    as_cost: "a number from 0 up",
    as_word: "a name",
}
