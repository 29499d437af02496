"""Reads and sets a fighter's or a scene's values by name, such as "stun", "alarm" or "conditions.prone"."""

import ast
import warnings
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from workbench.core.code import source
from workbench.core.errors import BadInput, NoEffect, folded, match, quoted, whole_number
from workbench.core.fields import Declared, cell_text
from workbench.core.fighter import Fighter, Scene, condition, fields_by_name
from workbench.core.game import Game
from workbench.core.model import fields_of
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.effects import Effects
from workbench.core.pieces.piece import Piece
from workbench.core.pieces.places import Line, Zones

LARGEST_SET = 100_000


def settable(holder: Fighter | Scene) -> dict[str, int]:
    """Return the holder's whole numbers and flags, the tracked ones first, without the engine's own fields."""
    values = {**condition(holder), **vars(holder)}
    engine = fields_by_name(Fighter) if isinstance(holder, Fighter) else {}
    return {name: value for name, value in values.items() if isinstance(value, int) and name not in engine}


def pieces_of(holder: Fighter | Scene | None) -> dict[str, Piece]:
    return {name: value for name, value in (vars(holder) if holder else {}).items() if isinstance(value, Piece)}


def values_of(holder: Fighter | Scene, places: Zones | Line | None) -> dict[str, Any]:
    """Return everything that can be set by name: numbers, flags, the fighter's place, and whole pieces."""
    place = {places.value: getattr(holder, places.value)} if places and isinstance(holder, Fighter) else {}
    return {**settable(holder), **place, **pieces_of(holder)}


def assign(holder: Fighter | Scene, name: str, value: Any, places: Zones | Line | None) -> None:
    """Set a value without checking its range. A name with a dot in it means one part of a piece."""
    whole, _, part = name.partition(".")
    values = values_of(holder, places)
    whole = match("value", whole, values)
    if isinstance(values[whole], Piece):
        values[whole].set_part(part, value)
    elif part:
        raise BadInput(f"{whole} has no part {quoted(part)}.")
    elif places and whole == places.value and isinstance(holder, Fighter):
        setattr(holder, whole, places.checked(value))
    else:
        setattr(holder, whole, value)


def set_checked(holder: Fighter | Scene, name: str, value: Any, game: Game) -> tuple[str, Any]:
    """Validate and assign a value that a person gave. Return the name and the value as they were understood."""
    whole, dot, part = name.partition(".")
    values = values_of(holder, game.places)
    whole = match("value", whole, values)
    before = values[whole]
    if isinstance(before, Effects):
        before.check_part(part)
    if isinstance(before, Conditions):
        part = _as_the_game_spells_it(part.strip(), [*before.names, *before.parts()], game)
    if game.places and whole == game.places.value and isinstance(holder, Fighter):
        value = game.places.checked(value)
    elif isinstance(before, bool):
        value = value if isinstance(value, bool) else bool(whole_number(whole, value, 0, 1))
    elif isinstance(before, int):
        value = whole_number(whole, value, *_bounds(holder, whole, game))
        if (steps := _steps(holder, whole, game)) and value not in (*steps, before):
            raise BadInput(f"{whole} is {value}, but must be one of {cell_text(steps)}.")
    elif not isinstance(value, bool):
        value = whole_number(name, value, -LARGEST_SET, LARGEST_SET)
    assign(holder, whole + dot + part, value, game.places)
    return whole + dot + part, value


def _bounds(holder: Fighter | Scene, name: str, game: Game) -> tuple[int, int]:
    field = fields_by_name(type(holder)).get(name)
    if field and field.metadata.get("tracked"):
        return field.metadata["low"], LARGEST_SET
    # A value copied from the sheet has the sheet's range, unless the game itself goes beyond that.
    if ends := [end for each in _on_sheets(holder, name, game) if each.kind is int for end in each.bounds]:
        return min(*ends, getattr(holder, name)), max(*ends, getattr(holder, name))
    return -LARGEST_SET, LARGEST_SET


def _steps(holder: Fighter | Scene, name: str, game: Game) -> tuple[int, ...]:
    """Return the sheet's steps for a value that is copied from the sheet. A tracked value may take any number."""
    field = fields_by_name(type(holder)).get(name)
    steps = [each.about.steps for each in _on_sheets(holder, name, game)]
    is_free = not all(steps) or (field and field.metadata.get("tracked"))
    return () if is_free else tuple(dict.fromkeys(step for each in steps for step in each))


def _on_sheets(holder: Fighter | Scene, name: str, game: Game) -> list[Declared]:
    """Return how each of the game's classes of sheet declares a fighter's value, for those that have it."""
    kinds = game.sheet_classes if isinstance(holder, Fighter) else ()
    return [fields[name] for fields in map(fields_of, kinds) if name in fields]


def _as_the_game_spells_it(name: str, held: Sequence[str], game: Game) -> str:
    """Return the game's own spelling of a condition, and warn of a near miss, which no rule would match."""
    trees = filter(None, map(source.definition, game.functions.values()))
    constants = (node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    words = {folded(word): word for word in (*constants, *held) if isinstance(word, str)}
    if folded(name) not in words and (near := get_close_matches(folded(name), words, n=1, cutoff=0.85)):
        warnings.warn(NoEffect(f"No rule names {name!r}. Did you mean {words[near[0]]!r}?"), stacklevel=4)
    return words.get(folded(name), name)
