"""Finds the kinds of the values that fights start with, for the fields whose annotations do not say enough."""

import itertools
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from types import FunctionType
from typing import Any
from weakref import WeakKeyDictionary

from workbench.core.code import source
from workbench.core.code.class_members import state_of
from workbench.core.errors import BadInput, RuleError
from workbench.core.model import FrozenDict, Model
from workbench.core.pieces.deck import Deck
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.simulation.compiler.classes import is_thing, kind_of
from workbench.simulation.compiler.kinds import SCALARS, UNSET, Kind, Static, is_frozen_class, wider

_surveys: WeakKeyDictionary[Rulebook, "Survey"] = WeakKeyDictionary()
_lock = threading.Lock()


@dataclass(frozen=True)
class Code(Static):
    """A function or a class that an object holds. Its `number` tells apart those that have the same name and line."""

    name: str
    line: int


class Survey:
    """Covers the globals that a rulebook's rules can reach, and every lineup that has been made with that rulebook."""

    def __init__(self, copy_of: Callable[[Any], Any]) -> None:
        self.code: dict[Code, Any] = {}
        self._copy_of = copy_of
        self.words: set[str] = set()
        self._kinds: dict[tuple[type, str], Kind] = {}
        self._waiting: dict[tuple[type, str], list[Callable[[], Kind]]] = {}  # worked out only if anybody asks
        self._shared: dict[int, Any] = {}

    def kind(self, cls: type, name: str) -> Kind:
        """Gives the kind of all that objects of exactly this class hold under this name, or UNSET if none has it."""
        with _lock:
            if values := self._waiting.pop((cls, name), None):
                kinds = dict.fromkeys(each() for each in values)
                self._kinds[cls, name] = wider(self._kinds.get((cls, name), UNSET), *kinds)
            return self._kinds.get((cls, name), UNSET)

    def _of_code(self, is_original: bool, in_model: bool, value: Any) -> Kind:
        """A global's functions are replaced by the rulebook's copies, though those in a row of the rules are not."""
        kinds = []
        for each in [self._copy_of(value), *[value] * in_model] if is_original else [value]:
            name, line = each.__qualname__, each.__code__.co_firstlineno if isinstance(each, FunctionType) else 0
            keys = (Code(number, name, line) for number in itertools.count())
            kinds.append(next(key for key in keys if self.code.setdefault(key, each) is each))
        return wider(*kinds)

    def names(self, cls: type) -> list[str]:
        with _lock:
            return [name for owner, name in (*self._kinds, *self._waiting) if owner is cls]

    def take_in(self, roots: list[Any], are_shared: bool) -> None:
        waiting, met = [(each, are_shared) for each in roots], set()
        while waiting:
            value, is_shared = waiting.pop()
            if type(value) is str:
                self.words.add(value)
            if (
                type(value) in SCALARS
                or id(value) in met
                or id(value) in self._shared
                or isinstance(value, Enum | type)
            ):
                continue
            met.add(id(value))
            cls = value.__class__
            if is_shared := is_shared or is_frozen_class(cls) or cls is FrozenDict:
                self._shared[id(value)] = value
            inside: Any = ()
            if isinstance(value, dict):
                inside = *value, *value.values()
            elif isinstance(value, list | tuple | set | frozenset | deque):
                inside = value
            elif isinstance(value, Deck):
                waiting.append((value.cards, True))
            elif is_thing(cls) and source.is_designers_class(cls):
                state = vars(value) if isinstance(value, Model) else state_of(value)
                of_code = partial(self._of_code, are_shared, isinstance(value, Model))
                for name, held in state.items():
                    self._waiting.setdefault((cls, name), []).append(partial(kind_of, held, is_shared, of_code))
                inside = state.values()
            waiting += [(each, is_shared) for each in inside]


def survey_of(book: Rulebook) -> Survey:
    with _lock:
        if book not in _surveys:
            survey, walk = _surveys.setdefault(book, Survey(book.snapshot.copy_of)), book.snapshot.code.walk.play
            survey.take_in(list(walk.reached.values()), are_shared=True)
            codes = [code for function in walk.functions for code in source.nested(function.__code__)]
            constants = [vars(each).values() for each in walk.reached.values() if _is_designers_class(each)]
            survey.take_in([*(code.co_consts for code in codes), *(each for some in constants for each in some)], True)
            book.starting += _summons(book)
        if count := len(book.starting):
            _surveys[book].take_in(book.starting[:count], are_shared=False)
            del book.starting[:count]
        return _surveys[book]


def _is_designers_class(value: Any) -> bool:
    return isinstance(value, type) and source.is_designers_class(value)


def _summons(book: Rulebook) -> list[Any]:
    found = []
    for rules in [each for each in book.starting if isinstance(each, Rules)][:1]:
        for sheet in book.summonable.values():
            with suppress(BadInput, RuleError):  # which plain Python raises, if anyone does bring them in
                found.append(book.fighter(rules, sheet))
    return found
