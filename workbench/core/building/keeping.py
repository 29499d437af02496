"""Raises a character's level without losing what their player has changed by hand."""

from collections.abc import Mapping
from typing import Any

from workbench.core.building.levels import at_level
from workbench.core.fields import Declared
from workbench.core.model import fields_of, is_collection
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.sheet import Sheet


def raised_keeping_edits(rules: Rules, sheet: Sheet, now: int, level: int, book: Rulebook) -> tuple[Sheet, list[str]]:
    """Return the sheet at a new level, and the names of the fields in which that differs from what `advance` gives.

    A game's `advance` may work a field out afresh, and so overwrite an edit. An edit shows as a difference between the
    sheet and what `advance` gives at its present level, `now`. Such a field gets only what the new level adds.
    """
    usual, raised = at_level(rules, sheet, now, book), at_level(rules, sheet, level, book)
    if type(raised) is not type(sheet) or type(usual) is not type(sheet):
        return raised, []
    kept = {}
    for name, field in fields_of(type(sheet)).items():
        own, old, new = (getattr(each, name) for each in (sheet, usual, raised))
        if own != field.default and (merged := _merged(field, own, old, new)) != new:
            kept[name] = merged
    return raised.replace(**kept), list(kept)


def _merged(field: Declared, own: Any, old: Any, new: Any) -> Any:
    """Apply the change from `old` to `new` to the player's `own` value."""
    if own == old:
        return new
    if all(type(each) is int for each in (own, old, new)):
        if steps := field.about.steps:
            return steps[max(0, min(len(steps) - 1, steps.index(own) + steps.index(new) - steps.index(old)))]
        return max(field.bounds[0], min(field.bounds[1], own + new - old))
    if all(isinstance(each, Mapping) for each in (own, old, new)):
        staying = {key: value for key, value in own.items() if key in new or old.get(key) != value}
        gained = {key: value for key, value in new.items() if key not in own and old.get(key) != value}
        both = {key: _merged(field, own[key], old[key], new[key]) for key in own.keys() & old.keys() & new.keys()}
        return staying | gained | both
    if is_collection(type(own)) and type(own) is type(old) is type(new):
        if all(each in new for each in own):  # `advance` has only filled empty places
            return new
        staying_items = [each for each in own if each in new or each not in old]
        return type(own)([*staying_items, *(each for each in new if each not in old and each not in own)])
    return own
