"""Saves what some variables hold, however deep, so that it can be restored in the same objects."""

import operator
from collections.abc import Iterable
from enum import Enum
from types import CellType, FunctionType, SimpleNamespace
from typing import Any

from pydantic import BaseModel

from workbench.core.code import source
from workbench.core.code.change_detector import ABSENT, CONTAINERS, array_text, in_cell, is_array
from workbench.core.code.class_members import state_of
from workbench.core.code.isolation.value_copies import put
from workbench.core.code.walk import SCALARS
from workbench.core.pieces.piece import Piece


class Checkpoint:
    def __init__(self, bindings: Iterable[tuple[dict[str, Any], str]], values: Iterable[Any]) -> None:
        self._bindings = [(space, key, space.get(key, ABSENT)) for space, key in bindings]
        self._kept: dict[int, tuple[Any, list[Any], dict[str, Any]]] = {}
        self._arrays: list[tuple[Any, Any]] = []
        waiting = [*values, *(value for _, _, value in self._bindings)]
        while waiting:
            if type(value := waiting.pop()) not in SCALARS and id(value) not in self._kept:
                _, items, attributes = self._kept[id(value)] = value, _items(value), _attributes(value)
                waiting += [*items, *attributes.values()]
                if is_array(value) and value.shape:
                    self._arrays.append((value, value.copy()))

    def restore(self) -> None:
        for space, key, value in self._bindings:
            if value is ABSENT:
                space.pop(key, None)
            else:
                space[key] = value
        for value, items, attributes in self._kept.values():
            if len(now := _items(value)) != len(items) or not all(map(operator.is_, now, items)):
                _refill(value, items)
            held, base = _attributes(value), type if isinstance(value, type) else object
            for name in held.keys() - attributes.keys():
                base.__delattr__(value, name)
            for name, each in attributes.items():
                if held.get(name, ABSENT) is not each:
                    base.__setattr__(value, name, each)
        for value, kept in self._arrays:
            if array_text(value) != array_text(kept):
                if hasattr(value, "to_dict"):
                    value.__init__(kept.copy())  # it may have gained rows
                else:
                    value[...] = kept


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [each for pair in value.items() for each in pair]
    if isinstance(value, CellType):
        return [in_cell(value)]
    return list(value) if isinstance(value, (*CONTAINERS, tuple)) else []


def _attributes(value: Any) -> dict[str, Any]:
    if isinstance(value, FunctionType) or (isinstance(value, type) and source.is_designers_class(value)):
        return {name: each for name, each in vars(value).items() if name[:2] != "__"}
    is_designers = isinstance(value, SimpleNamespace | Piece) or source.is_designers_class(type(value))
    return state_of(value) if is_designers and not isinstance(value, BaseModel | Enum | type) else {}


def _refill(value: Any, items: list[Any]) -> None:
    if isinstance(value, CellType):
        value.cell_contents = items[0]
    elif isinstance(value, CONTAINERS):
        value.clear()
        put(value, list(zip(items[::2], items[1::2], strict=True)) if isinstance(value, dict) else items)
