"""Going back: the fighters and the scene as they stood at some point."""

import copy
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum
from functools import partial
from types import CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any, NoReturn

from workbench.core.code import source
from workbench.core.code.class_members import state_of
from workbench.core.fighter import UNCHANGING, Fighter, Scene, Tactic, is_unchanging
from workbench.core.pieces.piece import Piece
from workbench.core.table import Table


def _is_blank(name: str, value: object) -> bool:
    """A tactic that remembers nothing yet, which is quicker to make than to copy."""
    return name == "tactic" and isinstance(value, Tactic) and len(vars(value)) == 1 and not hasattr(value, "__slots__")


def _is_flat(value: Any) -> bool:
    """A list, set or dict with nothing in it to copy."""
    items = [*value, *value.values()] if type(value) is dict else value
    return type(value) in (list, set, dict) and all(isinstance(each, (*UNCHANGING, Enum)) for each in items)


class _OnTable:
    pass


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
    is_own = isinstance(value, Fighter | Scene | Tactic | SimpleNamespace | _OnTable)
    return [*state_of(value).values()] if is_own or source.is_designers_class(type(value)) else None


def _reached(roots: Iterable[Any], through_functions: bool) -> dict[int, Any]:
    found, waiting = {}, [*roots]
    while waiting:
        if id(value := waiting.pop()) not in found and not isinstance(value, (*UNCHANGING, Enum)):
            found[id(value)] = value
            if through_functions or not isinstance(value, FunctionType):
                waiting += _contents(value) or ()
    return found


class _Callbacks:
    """Copies the lambdas that hold a fighter, or part of one. `deepcopy` would leave them acting on the original."""

    def __init__(self, holders: list[Any]) -> None:
        own, self.functions, self._left = _reached(holders, False), list[Any](), dict[int, Any]()

        def is_replaced(value: Any) -> bool:
            can_change = _contents(value) is not None and not isinstance(value, tuple | frozenset | FunctionType)
            return isinstance(value, Table) or (can_change and id(value) in own)

        held = _reached([each for each in own.values() if isinstance(each, FunctionType)], True)
        for at, value in held.items():
            if isinstance(value, FunctionType) and any(map(is_replaced, _reached([value], True).values())):
                self.functions.append(value)
            elif at not in own and _contents(value) is None:
                self._left[at] = _EarlierTable() if isinstance(value, Table) else value

    def copy_into(self, memo: dict[int, Any]) -> None:
        cells = {id(cell): (cell, CellType()) for each in self.functions for cell in each.__closure__ or ()}
        for each in self.functions:
            closure = tuple(cells[id(cell)][1] for cell in each.__closure__ or ())
            memo[id(each)] = FunctionType(each.__code__, each.__globals__, each.__name__, None, closure)
        memo |= self._left
        for old, new in cells.values():
            for value in _contents(old) or ():
                new.cell_contents = copy.deepcopy(value, memo)
        for each in self.functions:
            for name in ("__defaults__", "__kwdefaults__", "__dict__"):
                setattr(memo[id(each)], name, copy.deepcopy(getattr(each, name), memo))


class Moment:
    """Fighters as they stood at some point, from which fresh copies can be had again and again.

    `on_table` is whatever a game has kept as attributes of the table.
    """

    def __init__(
        self, fighters: Sequence[Fighter], scene: Scene | None = None, on_table: Mapping[str, Any] = {}
    ) -> None:
        self._count, self._has_scene = len(fighters), scene is not None
        self._kept: list[Any] = [*fighters, *[scene] * self._has_scene]
        if on_table:
            self._kept.append(holder := _OnTable())
            vars(holder).update(on_table)
        self._changing = [
            [
                (name, _is_flat(value))
                for name, value in vars(each).items()
                if not (is_unchanging(value) or isinstance(value, Enum) or _is_blank(name, value))
            ]
            for each in self._kept
        ]
        self._blank = [seat for seat, each in enumerate(fighters) if _is_blank("tactic", each.tactic)]
        # Going back is sound only if nothing but the fighters has changed. A rulebook's tactics can tell.
        self._check = next(filter(None, (getattr(each.tactic, "_is_unchanged", None) for each in fighters)), None)
        pairs = zip(self._kept, self._changing, strict=True)
        deep = _reached((getattr(each, name) for each, names in pairs for name, is_flat in names if not is_flat), False)
        self._callbacks = _Callbacks(self._kept) if FunctionType in map(type, deep.values()) else None
        self._kept = self._copies()
        self._callbacks = _Callbacks(self._kept) if self._callbacks and self._callbacks.functions else None

    def restore(self, on_table: dict[str, Any] | None = None) -> tuple[list[Any], Any]:
        """The fighters and the scene. What was on the table goes into `on_table`."""
        copies = self._copies()
        if on_table is not None and isinstance(copies[-1], _OnTable):
            on_table.update(vars(copies[-1]))
        return copies[: self._count], copies[self._count] if self._has_scene else None

    def _copies(self) -> list[Any]:
        if self._check:
            self._check()
        copies = []
        for fighter in self._kept:
            twin = object.__new__(type(fighter))
            twin.__dict__ = fighter.__dict__.copy()
            copies.append(twin)
        for seat in self._blank:
            tactic = copies[seat].tactic
            copies[seat].tactic = own = object.__new__(type(tactic))
            own.__dict__["name"] = tactic.name
        if any(self._changing):
            # The memo keeps one fighter's mention of another pointing at the copy.
            memo = {id(fighter): twin for fighter, twin in zip(self._kept, copies, strict=True)}
            if self._callbacks and self._callbacks.functions:
                self._callbacks.copy_into(memo)
            for twin, names in zip(copies, self._changing, strict=True):
                for name, is_flat in names:
                    value = getattr(twin, name)
                    if is_flat and id(value) not in memo:  # a set is filled in deepcopy's way, to keep its order
                        memo[id(value)] = set(iter(value)) if type(value) is set else value.copy()
                    setattr(twin, name, memo[id(value)] if is_flat else copy.deepcopy(value, memo))
        return copies
