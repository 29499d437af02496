"""Fighters, gear, lists and words as Numba sees them.

Each is one machine word: an object or a list is its address in a block of words, and a word of text is its number.
So references behave as they do in Python, nothing is reference-counted, and no data changes a type.
"""

import dataclasses
import itertools
import threading
import typing
from functools import cached_property
from types import UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from numba import types

from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter, Tactic
from workbench.core.model import Model

LIST_HEAD = 2  # a list is its length, the address of the scratch space, then its items
_serials = itertools.count()
_words: dict[str, int] = {"": 0}
_words_lock = threading.Lock()
_object_types: dict[type, "ObjectType"] = {}


class NotCompilable(Exception):
    """Why some code must run interpreted, in a designer's terms."""


def word_number(text: str) -> int:
    with _words_lock:
        return _words.setdefault(text, len(_words))


class WordType(types.Type):
    def __init__(self) -> None:
        super().__init__("text")


WORD = WordType()


class ObjectType(types.Type):
    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.used: set[str] = set()  # only what compiled code reads gets packed
        super().__init__(f"{cls.__name__}#{next(_serials)}")

    @cached_property
    def fields(self) -> dict[str, tuple[int, Any]]:
        """The place and type of each field. One of a type we cannot hold is left out, so its use will not compile."""
        kinds = {name: kind for name, hint in _hints(self.cls).items() if (kind := type_of(hint)) is not None}
        return {name: (at, kind) for at, (name, kind) in enumerate(kinds.items())}

    @property
    def is_frozen(self) -> bool:
        params = getattr(self.cls, "__dataclass_params__", None)
        return bool(params.frozen) if params else issubclass(self.cls, Model | Dice | Tactic | tuple)

    def is_fixed(self, field: str) -> bool:
        """Whether compiled code may never assign this field. A list made in a round must not outlive it."""
        return self.is_frozen or isinstance(self.fields[field][1], ListType) or field == "_rules"


class ListType(types.IterableType):
    def __init__(self, item: Any, is_frozen: bool) -> None:
        self.item, self.is_frozen = item, is_frozen
        super().__init__(f"{'tuple' if is_frozen else 'list'} of {item}")

    @property
    def iterator_type(self) -> "ListIteratorType":
        return ListIteratorType(self)


class ListIteratorType(types.SimpleIteratorType):
    def __init__(self, items: ListType) -> None:
        self.items = items
        super().__init__(f"walk through {items}", items.item)


@dataclasses.dataclass(frozen=True)
class Constant:
    """A word or a packed object, standing in a compiled function's globals."""

    kind: Any
    word: int


def object_type(cls: type) -> ObjectType:
    if cls not in _object_types:
        _object_types[cls] = ObjectType(cls)
    return _object_types[cls]


def fits(given: Any, kind: Any) -> bool:
    """Whether a value of one type can be stored as another and stay the same."""
    given = types.unliteral(given.type if isinstance(given, types.Optional) else given)
    is_whole = isinstance(given, types.Integer | types.Boolean)
    return bool(given == kind or (is_whole and kind in (types.int64, types.float64)))


def type_of(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return type_of(arguments[0])
    if origin is Literal:
        kinds = {type(value) for value in arguments}
        return type_of(kinds.pop()) if len(kinds) == 1 else None
    if origin is list or (origin is tuple and arguments[1:] == (...,)):
        item = type_of(arguments[0])
        return None if item is None else ListType(item, origin is tuple)
    if origin in (Union, UnionType) or not isinstance(hint, type):
        return None
    if dataclasses.is_dataclass(hint) or issubclass(hint, Model | Dice | Tactic) or hasattr(hint, "_fields"):
        return object_type(hint)
    return {int: types.int64, bool: types.boolean, float: types.float64, str: WORD}.get(hint)


def _hints(cls: type) -> dict[str, Any]:
    if issubclass(cls, Model):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    try:
        hints = typing.get_type_hints(cls)
    except NameError:
        hints = {
            name: hint for parent in cls.__mro__[::-1] for name, hint in vars(parent).get("__annotations__", {}).items()
        }
    return {**hints, "tactic": Tactic} if issubclass(cls, Fighter) else hints
