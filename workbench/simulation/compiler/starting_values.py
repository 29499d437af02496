"""Finds the kinds of the values that fights start with, for the fields whose annotations do not say enough."""

import itertools
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, ValuesView
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from types import FunctionType, SimpleNamespace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, ref

from workbench.core.code import source
from workbench.core.code.class_members import state_of
from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, RuleError
from workbench.core.model import FrozenDict, Model
from workbench.core.pieces.deck import Deck
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.simulation.compiler.classes import declared, hints_of, is_thing, kind_of, stranger_in
from workbench.simulation.compiler.kinds import SCALARS, UNSET, Kind, Static, Thing, is_frozen_class, wider, within

COLLECTIONS = list, tuple, set, frozenset, deque
_surveys: WeakKeyDictionary[object, "Survey"] = WeakKeyDictionary()  # of each rulebook, and of each snapshot's globals
_classes: WeakKeyDictionary[object, list[type]] = WeakKeyDictionary()
_lock = threading.RLock()


@dataclass(frozen=True)
class Code(Static):
    """A function or a class that an object holds. Its `number` tells apart those that have the same name and line."""

    name: str
    line: int


class _Object(NamedTuple):
    state: dict[str, Any]
    is_shared: bool
    of_code: Callable[[Any], Kind]


class Survey:
    """Holds the objects that some values lead to. Their kinds are worked out only if anybody asks."""

    def __init__(self, of_globals: "Survey | None" = None) -> None:
        self._code: dict[Code, Any] = {}
        self._of_globals = of_globals
        self._objects: dict[type, list[_Object]] = defaultdict(list)
        self._kinds: dict[tuple[type, str], tuple[int, Kind]] = {}  # of so many of the objects
        self._shared: dict[int, Any] = {}

    def kind(self, cls: type, name: str) -> Kind:
        """Gives the kind of all that objects of exactly this class hold under this name, or UNSET if none has it."""
        with _lock:
            at_first = self._of_globals.kind(cls, name) if self._of_globals else UNSET
            (count, kind), objects = self._kinds.get((cls, name), (0, at_first)), self._objects.get(cls, [])
            if count < len(objects):
                found = (kind_of(own.state[name], *own[1:]) for own in objects[count:] if name in own.state)
                self._kinds[cls, name] = len(objects), (kind := wider(kind, *dict.fromkeys(found)))
            return kind

    def stranger(self, cls: type, name: str) -> str:
        """Describes something under this name that compiled code can never hold, or gives ""."""
        with _lock:
            found = (stranger_in(state.get(name)) for state, _, _ in self._objects.get(cls, ()))
            return next(filter(None, found), "") or (self._of_globals.stranger(cls, name) if self._of_globals else "")

    def code(self, key: Code, otherwise: Any) -> Any:
        return self._code.get(key) or (self._of_globals.code(key, otherwise) if self._of_globals else otherwise)

    def names(self, cls: type) -> set[str]:
        with _lock:
            own = {name for state, _, _ in self._objects.get(cls, ()) for name in state}
            return own | self._of_globals.names(cls) if self._of_globals else own

    def words(self) -> set[str]:
        """Gives the words that the objects hold, alone or in a collection."""
        with _lock:
            own = _words_in(state.values() for objects in self._objects.values() for state, _, _ in objects)
            return own | self._of_globals.words() if self._of_globals else own

    def take_in(self, roots: Iterable[Any], copy_of: Callable[[Any], Any] | None = None) -> None:
        """`copy_of` is for globals, which all fights share, and whose functions a rulebook replaces with copies."""
        waiting, met = [(each, copy_of is not None) for each in roots], set()
        while waiting:
            value, is_shared = waiting.pop()
            if id(value) in met or id(value) in self._shared:
                continue
            met.add(id(value))
            cls = value.__class__
            inside: Iterable[Any] = ()
            if isinstance(value, dict):
                inside, is_shared = (*value, *value.values()), is_shared or cls is FrozenDict
            elif isinstance(value, COLLECTIONS):
                inside = value
            elif isinstance(value, Deck):
                inside, is_shared = value.cards, True
            elif _is_designers_thing(cls):
                if is_shared := is_shared or is_frozen_class(cls):
                    self._shared[id(value)] = value
                is_model = isinstance(value, Model)
                state = vars(value) if is_model or not hasattr(cls, "__slots__") else state_of(value)
                self._objects[cls].append(_Object(state, is_shared, partial(self._of_code, copy_of, is_model)))
                inside = [state[name] for name in _open_fields(cls)] if is_model else state.values()
            waiting += [(each, is_shared) for each in inside if type(each) not in SCALARS]

    def _of_code(self, copy_of: Callable[[Any], Any] | None, in_model: bool, value: Any) -> Kind:
        """The functions in a row are replaced if it is a global, but not if it is also part of the rules."""
        kinds = []
        for each in [copy_of(value), *[value] * in_model] if copy_of else [value]:
            name, line = each.__qualname__, each.__code__.co_firstlineno if isinstance(each, FunctionType) else 0
            keys = (Code(number, name, line) for number in itertools.count())
            kinds.append(key := next(key for key in keys if self.code(key, each) is each))
            self._code[key] = each
        return wider(*kinds)


def survey_of(book: Rulebook) -> Survey:
    """Covers the globals that a rulebook's rules can reach, and every lineup that has been made with that rulebook."""
    with _lock:
        if (snapshot := book.snapshot) not in _surveys:
            _surveys[snapshot] = Survey()
            _surveys[snapshot].take_in(snapshot.code.walk.play.reached.values(), partial(_copy_in, ref(snapshot)))
        if book not in _surveys:
            _surveys[book] = Survey(_surveys[snapshot])
            book.starting += _summons(book)
        if count := len(book.starting):
            _surveys[book].take_in(book.starting[:count])
            del book.starting[:count]
        return _surveys[book]


def classes_of(book: Rulebook) -> list[type]:
    """Lists the designer's classes that play can meet, in an order that is the same in every process."""
    with _lock:
        if (snapshot := book.snapshot) not in _classes:
            found = [each for each in snapshot.code.walk.play.reached.values() if isinstance(each, type)]
            _classes[snapshot] = sorted(filter(source.is_designers_class, found), key=lambda each: each.__qualname__)
        return _classes[snapshot]


def words_of(book: Rulebook) -> set[str]:
    """Gives the words that the game has in its code, its constants and its objects."""
    walk = book.snapshot.code.walk.play
    in_code = [code.co_consts for function in walk.functions for code in source.nested(function.__code__)]
    constants = [*walk.reached.values(), *(list(vars(each).values()) for each in classes_of(book))]
    globals_read = [list(source.outside_values(function).values()) for function in walk.functions]
    return survey_of(book).words() | _words_in([*in_code, *constants, *globals_read])


def _words_in(values: Iterable[Any], depth: int = 4) -> set[str]:
    found = set()
    for value in values:
        if type(value) is str:
            found.add(value)
        elif depth and isinstance(value, (*COLLECTIONS, dict, ValuesView)):
            found |= _words_in([*value, *value.values()] if isinstance(value, dict) else value, depth - 1)
    return found


def _copy_in(snapshot: Callable[[], Any], value: Any) -> Any:
    return snapshot().copy_of(value)


@lru_cache(maxsize=4096)
def _is_designers_thing(cls: type) -> bool:
    return cls is SimpleNamespace or (is_thing(cls) and source.is_designers_class(cls))


@lru_cache(maxsize=4096)
def _open_fields(cls: type) -> list[str]:
    """Lists the fields of rules, a row or a sheet that may lead to other objects."""
    kinds = {name: declared(hint, True) for name, hint in hints_of(cls).items()}
    return [
        name
        for name, kind in kinds.items()
        if kind is None or any(isinstance(each, Thing) and each.cls is not Dice for each in within(kind))
    ]


def _summons(book: Rulebook) -> list[Any]:
    found = []
    for rules in [each for each in book.starting if isinstance(each, Rules)][:1]:
        for sheet in book.summonable.values():
            with suppress(BadInput, RuleError):  # which plain Python raises, if anyone does bring them in
                found.append(book.fighter(rules, sheet))
    return found
