"""The moment that every simulated fight, or every path of exact odds, begins from."""

from collections.abc import Sequence
from enum import Enum
from functools import partial
from typing import Any

from workbench.core.code import source
from workbench.core.code.change_detector import CONTAINERS, ChangeDetector
from workbench.core.code.class_members import state_of
from workbench.core.errors import RuleError
from workbench.core.fighter import UNCHANGING, Fighter, Scene, is_unchanging
from workbench.core.moment import Moment
from workbench.core.pieces.piece import Piece


class Start(Moment):
    """A frozen dataclass is not copied, so this refuses to go on once a rule has changed something inside one.

    Whatever `guard` watches, such as a global, is left to it.
    """

    def __init__(self, fighters: Sequence[Fighter], scene: Scene | None, guard: ChangeDetector) -> None:
        super().__init__(fighters, scene)
        self._shared, self._seen = ChangeDetector(), set(map(id, guard.held[1]))
        for holder in (*fighters, *filter(None, [scene])):
            for name, value in vars(holder).items():
                if is_unchanging(value):
                    self._watch(value, f"{type(holder).__name__}.{name}")

    def _watch(self, value: Any, name: str) -> None:
        if isinstance(value, (*UNCHANGING, Enum, type, Fighter)) or id(value) in self._seen:
            return
        self._seen.add(id(value))
        parts: list[Any] = []
        if isinstance(value, Piece):
            self._shared.piece(value, name)
        elif isinstance(value, (*CONTAINERS, tuple)):
            parts = [*(value.values() if isinstance(value, dict) else value)]
            if not is_unchanging(value):
                self._shared.contents(value, name)
        elif source.is_designers_class(type(value)):
            parts = [*state_of(value).values()]
            if not is_unchanging(value):
                self._shared.results(partial(state_of, value), name)
        for part in parts:
            self._watch(part, name)

    def restore(self, on_table: dict[str, Any] | None = None) -> tuple[list[Any], Any]:
        if name := self._shared.changed():
            raise RuleError(
                f"A rule changes something inside a frozen dataclass in {name}, and every fight shares that object."
                " Remove `frozen=True` from its class, so that each fight has its own."
            )
        return super().restore(on_table)
