"""The part of a designer's code and data that makes a version: all that the rules' syntax trees lead to."""

from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from workbench.core.code.class_members import wrapped
from workbench.core.code.per_function.liveness import FORMATTING, READ_ONLY
from workbench.core.code.per_function.name_lookup import outside, resolved
from workbench.core.code.per_function.usage import Usage, as_written
from workbench.core.code.play_walk import PlayWalk
from workbench.core.code.syntax import ADDING, TELLING
from workbench.core.code.walk import SCALARS, CodeWalk

STANDARD_METHODS = frozenset({*READ_ONLY, *ADDING, *TELLING})


class VersionWalk(CodeWalk):
    """Follows every name in every function, whether or not it seems to matter to play.

    It skips only the contents of tallies, which the rules write to and never read. Those grow with every fight.
    """

    def __init__(
        self,
        roots: Mapping[str, Any],
        house: Mapping[FunctionType, FunctionType] | None,
        is_closed: Callable[[Any], bool],
        play: PlayWalk,
    ) -> None:
        self.play = play
        writes = [(outside(function), chain) for function, each in play.functions.items() for chain in each.writes]
        self._written_names = {name for _, chain in writes for name in chain}
        written = [resolved(values, chain) for values, chain in writes]
        self._tallies = {id(each) for each in written if type(each) not in SCALARS and id(each) not in play.reached}
        super().__init__(roots, house, is_closed)
        for function in [function for function, each in play.functions.items() if each.writes]:
            self.detector.results(partial(self._why_tallies, function), function.__name__)

    def _why_tallies(self, function: FunctionType) -> dict[int, Any]:
        """Returns what made a function's writes count as tallies, whose contents the detector does not watch."""
        usage, values = self.play.usage_now(function), outside(function)
        held = [resolved(values, chain[: at + 1]) for chain in usage.writes for at in range(len(chain))]
        return dict(enumerate([usage, *filter(_is_code, held)]))

    def _class(self, cls: type) -> None:
        super()._class(cls)
        for member in cls.__members__.values() if issubclass(cls, Enum) else ():
            self.detector.results(partial(self._public_state, member), cls.__name__)

    def _public_state(self, member: Enum) -> dict[str, Any]:
        return {name: each for name, each in self._state(member).items() if name[0] != "_"}

    def _usage(self, function: FunctionType) -> Usage:
        return as_written(function, self.play.redefined)

    def _follows_member(self, name: str, value: Any, is_used_unnamed: bool) -> bool:
        return (self.is_read(name) or is_used_unnamed or name in FORMATTING) and not self._is_tallied(name, value)

    def _follows_variable(self, holder: object, name: str, value: Any) -> bool:
        return name not in self._written_names or (id(holder), name) in self.play.bindings or _is_code(value)

    def _state(self, value: Any) -> dict[str, Any]:
        return {name: each for name, each in super()._state(value).items() if not self._is_tallied(name, each)}

    def _is_tallied(self, attribute: str, value: Any) -> bool:
        return attribute in self.play.written_attributes and not self.play.is_read(attribute) and not _is_code(value)

    def _text(self, value: Any, name: str, called: str = "") -> str:
        return "a tally" if id(value) in self._tallies and not _is_code(value) else super()._text(value, name, called)

    def _sort_key(self, item: Any) -> str:
        # Not by bytecode, which would sort differently in another Python.
        return ascii(item) if type(item) in SCALARS else ascii(version_walk({"": item}).parts)


def _is_code(value: Any) -> bool:
    return isinstance(value, FunctionType | type | ModuleType) or bool(wrapped(value))


def version_walk(
    roots: Mapping[str, Any],
    house: Mapping[FunctionType, FunctionType] | None = None,
    is_closed: Callable[[Any], bool] = lambda value: False,
    redefined: frozenset[str] = frozenset(),
) -> VersionWalk:
    """Walks the code, and starts again if the designer turns out to have methods named like the standard ones."""
    walk = VersionWalk(roots, house, is_closed, PlayWalk(roots, house, is_closed, redefined))
    found = STANDARD_METHODS & walk.defined
    return walk if found <= redefined else version_walk(roots, house, is_closed, redefined | found)
