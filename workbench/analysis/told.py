"""What an analysis may make of a value that a game told. A game can tell anything under any name."""

from typing import Any

from workbench.core.figures.keys import as_amount as as_amount


def as_flag(value: Any) -> bool | None:
    """Yes for True or a count, and no for False or 0. Text, a fraction or less than 0 could mean either."""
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
