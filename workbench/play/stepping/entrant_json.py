"""Converts sheets and lasting values to JSON and back, tagging the types that JSON lacks."""

import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput
from workbench.core.fighter import Fighter
from workbench.core.files.text import about_file
from workbench.core.lineup import Entrant
from workbench.core.model import Model
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.pieces.deck import Deck, PlayingCard
from workbench.core.pieces.effects import Effects
from workbench.core.pieces.piece import Piece
from workbench.core.rules import Rules, every_row_class
from workbench.core.sheet import plain_sheet, sheet_from

CONTAINERS: dict[str, Any] = {"tuple": tuple, "set": set, "frozenset": frozenset, "deque": deque}
MAPPINGS: dict[str, Any] = {"dict": dict, "Counter": Counter, "OrderedDict": OrderedDict}
PIECES = {kind.__name__: kind for kind in (Boxes, Clock, Conditions, Counters, Deck, Effects)}
FACTORIES = {kind.__name__: kind for kind in (int, float, bool, str, list, set, dict)}


def entrant_data(entrant: Entrant) -> dict[str, Any]:
    with about_file(entrant.name):
        condition = {name: to_json(value, name) for name, value in entrant.condition.items()}
    more = ({} if entrant.place is None else {"place": entrant.place}) | ({"left": True} if entrant.left else {})
    sheet = plain_sheet(entrant.sheet)
    return {"name": entrant.name, "side": entrant.side, "sheet": sheet, "condition": condition, **more}


def entrant_from(rules: Rules, data: dict[str, Any]) -> Entrant:
    condition = {name: from_json(value, rules) for name, value in data["condition"].items()}
    with about_file(f"the sheet of {data['name']} no longer fits the game"):
        sheet = sheet_from(rules.game.character, data["sheet"])
    return Entrant(sheet, data["name"], data["side"], condition, data.get("place"), data.get("left") is True)


def scene_data(values: Mapping[str, Any]) -> dict[str, Any]:
    with about_file("The scene"):
        return {name: to_json(value, name) for name, value in values.items()}


def to_json(value: Any, name: str) -> Any:
    kind = type(value).__name__
    if isinstance(value, Enum):
        return {"is": kind, "member": value.name}
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, list):
        return [to_json(each, name) for each in value]
    if isinstance(value, Dice):
        return {"is": "Dice", "text": str(value), "up": value == value.rounded_up}
    if kind in PIECES and isinstance(value, Piece):
        return {"is": kind, "state": {key: to_json(each, name) for key, each in vars(value).items()}}
    if isinstance(value, Model):
        return {"is": kind, "fields": {key: to_json(each, name) for key, each in value}}
    if (is_dataclass(value) and not isinstance(value, Fighter)) or hasattr(value, "_fields"):
        keys = getattr(value, "_fields", None) or [each.name for each in fields(value) if each.init]
        return {"is": kind, "fields": {key: to_json(getattr(value, key), name) for key in keys}}
    if kind in CONTAINERS:
        items = [to_json(each, name) for each in value]
        most = {"most": value.maxlen} if kind == "deque" else {}
        return {"is": kind, "items": sorted(items, key=repr) if "set" in kind else items, **most}
    if isinstance(value, dict) and getattr(value, "default_factory", int) in FACTORIES.values():
        pairs = [[to_json(key, name), to_json(each, name)] for key, each in value.items()]
        default = {"default": factory.__name__} if (factory := getattr(value, "default_factory", None)) else {}
        return {"is": kind if kind in MAPPINGS else "dict", "items": pairs, **default}
    raise BadInput(
        f"the lasting value {name} holds a {kind}, which a log cannot carry into the next fight. Use numbers, words,"
        " dice, rows, enums, dataclasses, or lists, tuples, sets and dicts of them."
    )


def from_json(value: Any, rules: Rules) -> Any:
    if isinstance(value, list):
        return [from_json(each, rules) for each in value]
    if not isinstance(value, dict):
        return value
    if "text" in value:
        return Dice(value["text"]).rounded_up if value["up"] else Dice(value["text"])
    if "state" in value:
        piece = object.__new__(PIECES[value["is"]])
        vars(piece).update({key: from_json(each, rules) for key, each in value["state"].items()})
        return piece
    if "items" in value:
        items = from_json(value["items"], rules)
        if "default" in value:
            return defaultdict(FACTORIES[value["default"]], items)
        if value["is"] in MAPPINGS:
            return MAPPINGS[value["is"]](dict(items))
        return deque(items, value["most"]) if "most" in value else CONTAINERS[value["is"]](items)
    kind = _class_named(value["is"], rules)
    if "member" in value:
        return kind[value["member"]]
    return kind(**{key: from_json(each, rules) for key, each in value["fields"].items()})


def _class_named(name: str, rules: Rules) -> Any:
    """Find a data class among those of the rules' rows and the game's files. Reading a log imports nothing."""
    game, rows = rules.game, {each.__name__: each for each in every_row_class(rules)}
    if name in rows:
        return rows[name]
    spaces = [*(function.__globals__ for function in game.functions.values()), {"": PlayingCard}]
    spaces += [vars(game.fighter), vars(sys.modules.get(game.fighter.__module__, game.fighter))]
    for kind in (each for space in spaces for each in space.values() if isinstance(each, type)):
        if kind.__name__ == name and (issubclass(kind, Enum | Model | tuple) or is_dataclass(kind)):
            return kind
    raise BadInput(f"a lasting value holds a {name}, which the game {game.name} no longer has.")
