"""Going back: the fighters and the scene as they stood at some point."""

import copy
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from workbench.core.code.isolation.kept_functions import KeptFunctions, holds_functions
from workbench.core.fighter import UNCHANGING, Fighter, Scene, Tactic, is_unchanging
from workbench.core.table import Table


def _is_blank(name: str, value: object) -> bool:
    """A tactic that remembers nothing yet, which is quicker to make than to copy."""
    return name == "tactic" and isinstance(value, Tactic) and len(vars(value)) == 1 and not hasattr(value, "__slots__")


def _is_flat(value: Any) -> bool:
    """A list, set or dict with nothing in it to copy."""
    items = [*value, *value.values()] if type(value) is dict else value
    return type(value) in (list, set, dict) and all(isinstance(each, (*UNCHANGING, Enum)) for each in items)


class _OnTable(Scene):
    """Holds what a game has kept as attributes of the table, to be copied as a scene is."""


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
        deep = (getattr(each, name) for each, names in pairs for name, is_flat in names if not is_flat)
        self._functions = self._kept_functions() if holds_functions(deep) else None
        self._kept = self._copies()
        self._functions = self._functions and self._kept_functions()

    def _kept_functions(self) -> KeptFunctions | None:
        return found if (found := KeptFunctions(self._kept, Table)).functions else None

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
            if self._functions:
                self._functions.begin_copy(memo)
            for twin, names in zip(copies, self._changing, strict=True):
                for name, is_flat in names:
                    value = getattr(twin, name)
                    if is_flat and id(value) not in memo:  # a set is filled in deepcopy's way, to keep its order
                        memo[id(value)] = set(iter(value)) if type(value) is set else value.copy()
                    setattr(twin, name, memo[id(value)] if is_flat else copy.deepcopy(value, memo))
            if self._functions:
                self._functions.finish_copy(memo)
        return copies
