"""Works out the compiler's kinds from a designer's classes, annotations and values."""

import dataclasses
import inspect
import typing
from enum import Enum, Flag
from functools import lru_cache, reduce
from types import FunctionType, NoneType, UnionType
from typing import Annotated, Any, ClassVar, Literal, TypeVar, Union, get_args, get_origin

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Fighter, Tactic
from workbench.core.model import Model
from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler.kinds import (
    CLASH,
    NUMBER,
    SCALARS,
    TACTIC,
    UNSET,
    Group,
    Items,
    Kind,
    Maybe,
    Member,
    Thing,
    join,
    within,
)


def is_named_tuple(cls: object) -> bool:
    is_one = isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")
    return is_one and not own_hook(cls, *(name for name in dir(tuple) if name.startswith("__")), "__bool__")


def is_enum(cls: Any) -> bool:
    """Says whether this is an enum whose members behave in the usual way."""
    if not (isinstance(cls, type) and issubclass(cls, Enum)) or issubclass(cls, Flag):
        return False
    is_usual = not own_hook(cls, "__eq__", "__ne__", "__hash__", "__bool__", "__len__", "__getattribute__")
    return is_usual and getattr(cls, "_member_type_", None) in (object, int, str) and len(cls) > 0


def own_hook(cls: Any, *names: str) -> str:
    """Names the first of these special methods that a designer wrote for the class, or gives ""."""
    for name in names:
        hook = getattr(cls, name, None)
        # Dataclasses and named tuples make theirs from text, under a file name such as "<string>".
        if isinstance(hook, FunctionType) and source.is_designers(hook) and hook.__code__.co_filename != "<string>":
            return name
    return ""


def is_only_itself(cls: Any) -> bool:
    """Says whether the class's objects are compared by identity, as fighters are."""
    return cls.__eq__ is object.__eq__


def is_computed(cls: type, name: str) -> bool:
    """Says whether reading or setting this field runs code, as with a property."""
    found = next((vars(parent)[name] for parent in cls.__mro__ if name in vars(parent)), None)
    return hasattr(type(found), "__get__") and not inspect.ismemberdescriptor(found)


def declared(hint: Any, is_fixed: bool, of: tuple[Any, ...] = ()) -> Kind | None:
    """Gives the kind of a field with this annotation, if it has one. A frozen object's lists are read-only."""
    origin, arguments = get_origin(hint), get_args(hint)
    if isinstance(hint, TypeVar):
        return declared(of[0], is_fixed) if len(of) == 1 else None
    if origin is Annotated:
        return declared(arguments[0], is_fixed, of)
    if origin is Literal:
        types = {type(value) for value in arguments}
        return declared(types.pop(), is_fixed) if len(types) == 1 else None
    if (origin is list and arguments) or (origin is tuple and arguments[1:] == (...,)):
        item = declared(arguments[0], is_fixed, of)
        return item and Items(item, is_fixed or origin is tuple)
    if origin is tuple or is_named_tuple(hint):
        hints = arguments if origin else [hints_of(hint).get(name) for name in hint._fields]
        parts = [kind for each in hints if (kind := declared(each, is_fixed, of))]
        return Group(tuple(parts), origin or hint) if len(parts) == len(hints) else None
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        inner = declared(arguments[arguments[0] is NoneType], is_fixed, of)
        return inner and Maybe(inner)
    if isinstance(origin, type) and issubclass(origin, Piece):
        return Thing(origin, arguments)
    if origin or not isinstance(hint, type):
        return None
    if issubclass(hint, Enum):
        return Member(hint) if is_enum(hint) else None
    if issubclass(hint, Tactic):
        return TACTIC
    if dataclasses.is_dataclass(hint) or issubclass(hint, Model | Dice | Piece):
        return Thing(hint)
    return NUMBER if hint is float else SCALARS.get(hint)  # a field declared as a float may well hold an int


def field_kind(owner: Thing, name: str) -> Kind | None:
    return declared(hints_of(owner.cls).get(name), owner.is_frozen, owner.of)


def is_field(cls: type, name: str) -> bool:
    hint = hints_of(cls).get(name, ClassVar)
    return ClassVar not in (hint, get_origin(hint)) and not is_computed(cls, name)


def in_words(hint: Any) -> str:
    """Describes, for an error message, the annotation of a field that has no kind."""
    if get_origin(hint) in (Union, UnionType) and get_args(hint)[1:] == (NoneType,):
        hint = get_args(hint)[0]
    origin = get_origin(hint) or hint
    if isinstance(origin, type) and issubclass(origin, dict):
        return "a dict of whole numbers" if get_args(hint)[1:] == (int,) else "a dict"
    return "a set" if origin in (set, frozenset) else ""


def kind_of(value: object) -> Kind:
    """The kind of a global, or CLASH if compiled code cannot hold it.

    An instance of a rulebook's private copy of a class gives the declared class as its `__class__`.
    """
    if type(value) in SCALARS:
        return SCALARS[type(value)]
    if isinstance(value, Enum):
        return Member(type(value)) if is_enum(type(value)) else CLASH
    if type(value) is list:
        item = reduce(join, map(kind_of, value)) if value else UNSET
        return CLASH if CLASH in within(item) else Items(item, True)
    if isinstance(value, tuple) and (type(value) is tuple or is_named_tuple(type(value))):
        return Group(tuple(map(kind_of, value)), value.__class__)
    return Thing(value.__class__) if Thing(type(value)).is_frozen else CLASH


@lru_cache(maxsize=1024)
def hints_of(cls: type) -> dict[str, Any]:
    if issubclass(cls, Model):
        return {name: field.annotation for name, field in cls.model_fields.items()}
    try:
        hints = typing.get_type_hints(cls)
    except NameError:
        hints = {name: hint for parent in cls.__mro__[::-1] for name, hint in inspect.get_annotations(parent).items()}
    return {**hints, "tactic": Tactic} if issubclass(cls, Fighter) else hints
