"""The part of a designer's code and data that can affect play, which is what a fight needs its own copy of."""

import re
from collections.abc import Callable, Mapping
from types import FunctionType
from typing import Any

from pydantic import BaseModel

from workbench.core.code.per_function.liveness import FORMATTING
from workbench.core.code.per_function.usage import Usage, in_play
from workbench.core.code.walk import CodeWalk


class PlayWalk(CodeWalk):
    """Passes over whatever feeds only a story, a print or a tally. A class's member counts once some rule names it.

    `redefined` are the standard method names, such as `strip` or `tell`, that the designer's own objects have too.
    """

    def __init__(
        self,
        roots: Mapping[str, Any],
        house: Mapping[FunctionType, FunctionType] | None = None,
        is_closed: Callable[[Any], bool] = lambda value: False,
        redefined: frozenset[str] = frozenset(),
    ) -> None:
        self.redefined = redefined
        self.written_attributes: set[str] = set()
        super().__init__(roots, house, is_closed)

    def has_sets(self) -> bool:
        """Says whether play may meet a set: one that a rule makes, a global holds or a field is declared to be."""
        if any(each.makes_sets or {("set",), ("frozenset",)} & set(each.reads) for each in self.functions.values()):
            return True
        reached = self.reached.values()
        models = [each for each in reached if isinstance(each, type) and issubclass(each, BaseModel)]
        declared = [str(field.annotation) for model in models for field in model.model_fields.values()]
        is_held = any(isinstance(each, set | frozenset) or each is set or each is frozenset for each in reached)
        return is_held or any(re.search(r"\b(frozen)?set\b", each, re.IGNORECASE) for each in declared)

    def usage_now(self, function: FunctionType) -> Usage:
        """Returns a function's part in play. It stays the same object until an edit gives it another part."""
        return in_play(function, lambda each: each in self._house or self._is_closed(each), self.redefined)

    def _usage(self, function: FunctionType) -> Usage:
        usage = self.usage_now(function)
        self.written_attributes.update(name for chain in usage.writes for name in chain[1:])
        if {"str", "repr", "format"} & {chain[0] for chain in usage.reads}:
            self.attributes.update(FORMATTING)
        return usage

    def _follows_member(self, name: str, value: Any, is_used_unnamed: bool) -> bool:
        return self.is_read(name) or (is_used_unnamed and name not in self.written_attributes)
