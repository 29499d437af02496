"""Recognises two paths through a rule that will go on alike, so that a hundred ways to hit share one damage roll.

They will if every running function is at the same instruction, and the variables that it still needs are equal, and so
is everything on the table. Where that cannot be seen for certain there is no key, and the paths are kept apart.
"""

import sys
from collections.abc import Hashable, Iterable
from enum import Enum
from types import CodeType
from typing import Any

from workbench.core.fighter import Fighter, Scene, Tactic, is_unchanging
from workbench.core.pieces.piece import Piece
from workbench.core.table import Table, deciders_of, scene_of
from workbench.simulation.exact.call_sites import HiddenState, variables_needed

OWN_KEYS = frozenset({int, str, type(None)})
CHANGING = Fighter, Scene, Tactic, Piece
MOST_CONSTANTS = 200  # since a rule may make new ones on every path


class Constants(dict[int, Hashable]):
    """The keys of values that cannot change, by id, so that a fighter's gear is not gone through at every roll."""

    def __init__(self) -> None:
        super().__init__({id(flag): (bool, flag) for flag in (True, False)})
        self._alive: list[object] = []  # or their ids could be reused

    def keep(self, value: object, key: Hashable) -> Hashable:
        if len(self) < MOST_CONSTANTS:
            self[id(value)] = key
            self._alive.append(value)
        return key


def state_key(table: Table[Any], outermost: CodeType, constants: Constants) -> Hashable | None:
    """Gives a key that two paths share only if they will go on alike.

    Call this from the table's `roll`. It covers the frames from that one's caller up to `outermost`, exclusive.
    """
    freeze_all, frames = _Freezer(table, constants).freeze_all, []
    roll = callee = sys._getframe(1)
    try:
        while (frame := callee.f_back) and frame.f_code is not outermost:
            needed, values = variables_needed(frame, callee, callee is roll), frame.f_locals
            variables = {name: values[name] for name in needed if name in values}
            frames.append((identity(frame.f_code), frame.f_lasti, tuple(variables), *freeze_all(variables.values())))
            callee = frame
        if frame is None:  # the rule is rolling on another thread
            return None
        on_table = table.fighters, table.order, deciders_of(table), scene_of(table), table.round, table.ordered_in
        return *frames, *freeze_all(on_table)
    except (HiddenState, RecursionError):
        return None


def frozen(table: Table[Any], values: Any) -> Hashable | None:
    """Gives a key that only equal values share, or None if that cannot be seen for certain."""
    try:
        return _Freezer(table, Constants()).freeze_all([values])[0]
    except (HiddenState, RecursionError):
        return None


class _Freezer:
    """Turns values into hashable ones, keeping their types and which of them are the same object."""

    def __init__(self, table: Table[Any], constants: Constants) -> None:
        self._constants, self._count = constants, 0
        self._seen = {id(table): ("same as", 0), **constants}  # the key of each object from its second mention on

    def freeze_all(self, values: Iterable[Any]) -> list[Hashable]:
        seen = self._seen.get
        return [each if type(each) in OWN_KEYS else seen(id(each)) or self._first(each) for each in values]

    def _first(self, value: Any) -> Hashable:
        kind: Any = type(value)
        if kind is float:
            return kind, repr(value)
        if kind is list or kind is dict:
            self._number(value)
            return kind, *self.freeze_all(value if kind is list else (*value, *value.values()))
        if issubclass(kind, tuple) and not hasattr(value, "__dict__"):
            key = kind, *self.freeze_all(value)
            is_constant = all(type(each) in OWN_KEYS or id(each) in self._constants for each in value)
            return self._constants.keep(value, key) if is_constant else key
        if issubclass(kind, CHANGING) and not getattr(value, "__slots__", ()):
            self._number(value)
            return kind, tuple(vars(value)), *self.freeze_all(vars(value).values())
        if issubclass(kind, Enum) or is_unchanging(value):
            return self._constants.keep(value, identity(value))
        raise HiddenState

    def _number(self, value: object) -> None:
        self._count += 1
        self._seen[id(value)] = "same as", self._count


def identity(value: object) -> Hashable:
    """Gives a key that only this very object has. It is quicker to compare than a whole set of rules."""
    made = _Id(id(value))
    made.value = value
    return _Id, made


class _Id(int):
    """An object's id, which keeps the object alive."""

    value: object
