"""Finds the dice among a file's values by their declared types, so that a name such as "d66" is left alone."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeAlias, get_args, get_origin

from pydantic import BaseModel

from workbench.core.dice.distribution import Dice
from workbench.core.dice.ranges import not_a_range
from workbench.core.errors import folded
from workbench.core.legacy.dice import kept_as_read
from workbench.core.model import fields_of, listed

Respell: TypeAlias = Callable[[str], str]


def map_dice_text(kind: Any, value: Any, respell: Respell) -> Any:
    """Apply a function to the text of all the dice in a plain value. A value of the wrong shape is left as it is."""
    origin, inner = get_origin(kind), get_args(kind)
    if kind is Dice:
        return respell(value) if isinstance(value, str) else value
    if origin is None and isinstance(kind, type) and issubclass(kind, BaseModel) and isinstance(value, dict):
        kinds = {folded(name): field.kind for name, field in fields_of(kind).items()}
        return {key: map_dice_text(kinds.get(folded(key)), each, respell) for key, each in value.items()}
    if origin is dict and isinstance(value, dict):
        return {key: map_dice_text(inner[1], each, respell) for key, each in value.items()}
    if origin is tuple and inner[:1] == (Dice,) and isinstance(value, str):
        value = listed(value, Dice)
    if origin in (tuple, list) and isinstance(value, list):
        each_kind = inner if len(inner) == len(value) and ... not in inner else inner[:1] * len(value)
        return [map_dice_text(part, each, respell) for part, each in zip(each_kind, value, strict=True)]
    return reduce(lambda so_far, part: map_dice_text(part, so_far, respell), inner, value)


def reading_for(version: int, file: str) -> Respell:
    """Return the function that converts dice from a character or variant of this format to today's notation."""
    advice = " For today's reading, start the file with format = 2."
    return (lambda text: kept_as_read(text, file, advice)) if version == 1 else not_a_range
