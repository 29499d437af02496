"""Copies the lambdas that fighters keep, along with the fighters. `deepcopy` alone would share them."""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum
from functools import partial
from types import CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any, NoReturn

from workbench.core.code import source
from workbench.core.code.class_members import state_of
from workbench.core.code.isolation.value_copies import are_same, filled, items_of, put, refilled
from workbench.core.fighter import UNCHANGING, Fighter, Scene, Tactic
from workbench.core.pieces.piece import Piece


class _EarlierTable:
    """Stands in for the table that a kept lambda was made at, since going back sets out a new one."""

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise RuntimeError("This `table` is an earlier round's. Give a function that is kept the table as an argument.")


def _contents(value: Any) -> list[Any] | None:
    """Lists what a value holds, or gives None if it is not one that is copied with the fighters."""
    if isinstance(value, FunctionType):
        return [*(value.__closure__ or ()), value.__defaults__, value.__kwdefaults__]
    if isinstance(value, CellType):
        with suppress(ValueError):  # it is empty
            return [value.cell_contents]
        return []
    if isinstance(value, dict):
        return [*value, *value.values()]
    if isinstance(value, list | tuple | set | frozenset | deque):
        return [*value]
    if isinstance(value, partial | MethodType):
        return [value.func, value.args, value.keywords] if isinstance(value, partial) else [value.__self__]
    if isinstance(value, Piece):
        return []
    is_own = isinstance(value, Fighter | Scene | Tactic | SimpleNamespace)
    return [*state_of(value).values()] if is_own or source.is_designers_class(type(value)) else None


def _reached(roots: Iterable[Any], through_functions: bool) -> dict[int, Any]:
    found, waiting = {}, [*roots]
    while waiting:
        if id(value := waiting.pop()) not in found and not isinstance(value, (*UNCHANGING, Enum)):
            found[id(value)] = value
            if through_functions or not isinstance(value, FunctionType):
                waiting += _contents(value) or ()
    return found


class KeptFunctions:
    """Finds the `functions` that hold one of the `holders`, part of one, or an object of the class `table`."""

    def __init__(self, holders: list[Any], table: type) -> None:
        own, self.functions, self._left = _reached(holders, False), list[Any](), dict[int, Any]()

        def is_replaced(value: Any) -> bool:
            can_change = _contents(value) is not None and not isinstance(value, tuple | frozenset | FunctionType)
            return isinstance(value, table) or (can_change and id(value) in own)

        held = _reached([each for each in own.values() if isinstance(each, FunctionType)], True)
        for at, value in held.items():
            if isinstance(value, FunctionType) and any(map(is_replaced, _reached([value], True).values())):
                self.functions.append(value)
            elif at not in own and _contents(value) is None:
                self._left[at] = _EarlierTable() if isinstance(value, table) else value

    def begin_copy(self, memo: dict[int, Any]) -> None:
        """Tells `deepcopy` what to leave alone."""
        memo |= self._left

    def finish_copy(self, memo: dict[int, Any]) -> None:
        """Copies the functions, and puts them in place in all that `deepcopy` has made with this memo."""
        cells = {id(cell): (cell, CellType()) for each in self.functions for cell in each.__closure__ or ()}
        made = {}  # not in the memo, which Python 3.14 does not consult for a function
        for each in self.functions:
            closure = tuple(cells[id(cell)][1] for cell in each.__closure__ or ())
            made[id(each)] = FunctionType(each.__code__, each.__globals__, each.__name__, None, closure)

        def swapped(value: Any) -> Any:
            if isinstance(value, tuple | frozenset) and not are_same(items := items_of(value, swapped), value):
                return refilled(value, type(value), items)
            return made.get(id(value), value)

        for old, new in cells.values():
            for value in _contents(old) or ():
                new.cell_contents = swapped(copy.deepcopy(value, memo))
        for each in self.functions:
            for name in ("__defaults__", "__kwdefaults__", "__dict__"):
                setattr(made[id(each)], name, swapped(copy.deepcopy(getattr(each, name), memo)))
        for at, value in memo.items():
            if at not in self._left and at != id(memo):  # where `deepcopy` keeps the originals alive
                _change_parts(value, swapped)


def _change_parts(holder: Any, change: Callable[[Any], Any]) -> None:
    if isinstance(holder, partial):
        holder.__setstate__((change(holder.func), change(holder.args), holder.keywords, vars(holder)))  # type: ignore[attr-defined]
    elif isinstance(holder, dict | list | set | deque):
        if not are_same(items := items_of(holder, change), holder):
            holder.clear()
            put(holder, items)
    elif not isinstance(holder, MethodType):
        filled(holder, dict(items_of(state_of(holder), change)))


def holds_functions(values: Iterable[Any]) -> bool:
    return FunctionType in map(type, _reached(values, False).values())
