"""Converts the rows of a format 1 log to today's format. Rows are plain dicts, and are changed in place."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias, get_type_hints

from pydantic import TypeAdapter

from workbench.core.dice.distribution import Dice, as_dice
from workbench.core.dice.terms import DiceTerm, dice_terms
from workbench.core.errors import BadInput
from workbench.core.legacy.dice import kept_as_read, old_spelling

Row: TypeAlias = dict[str, Any]
MapDice: TypeAlias = Callable[[Any, Callable[[str], str]], Any]  # copies a value, applying a function to its dice


class GameSchema(NamedTuple):
    """Tells the converter where a game declares dice, and how its fighters' values are typed and stored."""

    dice_in_rules: MapDice
    dice_in_sheet: MapDice
    dice_in_changes: MapDice
    fighter: type
    serialise: Callable[[Any, str], Any]  # takes a fighter's value and its name


def upgrade(rows: Sequence[Row], schema: GameSchema, file: str) -> None:
    """Convert those of the rows that are in format 1. They keep their `format` cell."""
    respell = partial(kept_as_read, file=file)
    old = [row for row in rows if row["format"] == 1]
    for row in old:
        _respell_dice(row, schema, respell)
        if row["kind"] in ("fighter", "override") and "condition" in row.get("data", {}):
            row["data"] = {**row["data"], "condition": _typed_values(row["data"]["condition"], schema)}
    _mark_moves([row for row in old if row["kind"] in ("roll", "choice", "override")])


def comparable(cell: object) -> object:
    """Return a cell with any dice respelt. A game's events may quote dice in either spelling."""
    return old_spelling(cell) if isinstance(cell, str) else cell


def dice_as_played(dice: Dice, recorded: str | None, declared: Iterable[str]) -> Dice:
    """Return the reading of dice that are written in a game's Python, which converting a log cannot reach.

    `recorded` is the dice of the next answer in the log, or None past its end. `declared` is the dice in the rules and
    sheets, which have today's reading only if someone chose it after resuming.
    """
    old = _old_reading(dice)
    if old is None:
        return dice
    if recorded is not None:
        with suppress(BadInput):
            if _kinds(as_dice(recorded)) & (_kinds(old) - _kinds(dice)):
                return old
        return dice
    chosen = {kind for each in map(as_dice, declared) if _old_reading(each) for kind in _kinds(each)}
    return dice if chosen & _kinds(dice) else old


def _respell_dice(row: Row, schema: GameSchema, respell: Callable[[str], str]) -> None:
    data = row.get("data", {})
    if row["kind"] == "roll" and old_spelling(rolled := row.get("dice", "")) != rolled:
        row["dice"] = old_spelling(rolled)
        respell(rolled)  # for its warning
    elif row["kind"] == "rule" and data:
        topic = row["topic"]
        if "row" in data:
            row["data"] = {"row": schema.dice_in_rules({topic: [data["row"]]}, respell)[topic][0]}
        else:
            row["data"] = {"value": schema.dice_in_rules({topic: data["value"]}, respell)[topic]}
    elif "sheet" in data:
        row["data"] = {**data, "sheet": schema.dice_in_sheet(data["sheet"], respell)}
    elif "changes" in data:
        row["data"] = {**data, "changes": schema.dice_in_changes(data["changes"], respell)}


def _typed_values(values: dict[str, Any], schema: GameSchema) -> dict[str, Any]:
    """Format 1 wrote a tuple as a list and every key as text, which only the fighter's annotations can undo."""
    typed = {}
    for name, value in values.items():
        if isinstance(value, list | dict):
            with suppress(Exception):  # an annotation may be anything at all
                value = TypeAdapter(get_type_hints(schema.fighter)[name]).validate_python(value)
        typed[name] = schema.serialise(value, name)
    return typed


def _mark_moves(steps: Sequence[Row]) -> None:
    """Mark the first step of each click or call. Format 1 did not, but gave all the steps of one the same time."""
    for before, step in pairwise(steps):
        is_newly_typed = step.get("source") == "typed" and before.get("source") != "typed"
        is_override = "override" in (before["kind"], step["kind"])
        if is_newly_typed or is_override or any(step.get(name) != before.get(name) for name in ("seconds", "round")):
            step["data"] = {**step.get("data", {}), "move": 1}


@lru_cache(maxsize=2048)
def _old_reading(dice: Dice) -> Dice | None:
    if (text := old_spelling(str(dice))) == str(dice):
        return None
    return Dice(text).rounded_up if dice.rounds_up else Dice(text)


def _kinds(dice: Dice) -> set[DiceTerm]:
    return {replace(group, count=1) for group in dice_terms(dice.term)}
