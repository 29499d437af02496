"""Copies a designer's class without running its hooks again, for a fight or for another process."""

import dataclasses
import sys
from abc import ABCMeta
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from types import CellType, FunctionType, GetSetDescriptorType, MemberDescriptorType
from typing import Any

from workbench.core.code import source
from workbench.core.code.class_members import COPY_OF, defaults_of, members, original, state_of, validators, wrapped
from workbench.core.code.isolation.set_order import sees_order
from workbench.core.code.per_function.name_lookup import outside
from workbench.core.fighter import Tactic

NEEDED_AT_CREATION = ("__module__", "__slots__", "__orig_bases__")


def head_of(cls: type) -> dict[str, Any]:
    """Returns the attributes that a copy of the class must have when it is created."""
    return {"__qualname__": cls.__qualname__} | {
        name: vars(cls)[name] for name in NEEDED_AT_CREATION if name in vars(cls)
    }


def body_of(cls: type) -> dict[str, Any]:
    """Returns the attributes that can be set on a copy afterwards. Python makes the rest for each class."""
    generated, skipped = MemberDescriptorType | GetSetDescriptorType, (*NEEDED_AT_CREATION, "_abc_impl")
    return {name: each for name, each in vars(cls).items() if name not in skipped and not isinstance(each, generated)}


def empty_class(metaclass: type, name: str, parents: tuple[type, ...], head: dict[str, Any]) -> type:
    """Creates a class that has only `head`. It bypasses the metaclass, which would declare or register it again."""
    maker: Any = ABCMeta if issubclass(metaclass, ABCMeta) else type
    cls: type = maker.__new__(metaclass, name, parents, head)
    for added in body_of(cls).keys() - {*head, "__doc__"}:  # by a parent's __init_subclass__
        type.__delattr__(cls, added)
    return cls


def fill_class(cls: type, body: Mapping[str, Any]) -> None:
    for name, value in body.items():
        type.__setattr__(cls, name, value)


def needs_copy(cls: type, has_sets: bool) -> bool:
    """Says whether a class has constants, or code that reads more than its arguments. An enum cannot be copied."""
    if not source.is_designers_class(cls) or issubclass(cls, Enum | BaseException | type):
        return False
    found = (value for each in cls.__mro__ if source.is_designers_class(each) for value in _used_in_play(each))
    return (
        issubclass(cls, Tactic)
        or any(_depends_on_outside(part, has_sets) for value in found for part in _parts(value))
        or _leads_to_copies(defaults_of(cls), has_sets, set())
    )


def _used_in_play(cls: type) -> list[Any]:
    skipped = validators(cls)
    return [value for name, value in members(cls).items() if name not in skipped]


def _leads_to_copies(value: Any, has_sets: bool, seen: set[int]) -> bool:
    """Says whether a field's default, or its factory, leads to code that is copied."""
    if isinstance(value, FunctionType):
        return source.is_designers(value) and (value.__name__ != "<lambda>" or _depends_on_outside(value, has_sets))
    if isinstance(value, type) or id(value) in seen:
        return isinstance(value, type) and needs_copy(value, has_sets)
    inner = wrapped(value) or ([*value.items()] if isinstance(value, dict) else [])
    if isinstance(value, list | tuple | set | frozenset):
        inner = [*value]
    if source.is_designers_class(type(value)) and not isinstance(value, Enum):
        inner = [*inner, type(value), *state_of(value).values()]
    return any(_leads_to_copies(each, has_sets, seen | {id(value)}) for each in inner)


def _parts(value: Any) -> list[Any]:
    return [each for each in wrapped(value) if each is not None] or [value]


def _depends_on_outside(value: Any, has_sets: bool) -> bool:
    if not isinstance(value, FunctionType) or outside(value) or value.__defaults__ or value.__kwdefaults__:
        return True
    return "id" in source.names_in(value.__code__)[0] or (has_sets and sees_order(source.tree_of(value.__code__)))


def private_copy(cls: type, parents: tuple[type, ...]) -> type:
    """Returns a class with the same body. Its instances give `cls` as their `__class__`, so they pass for its own."""
    head = head_of(cls) | {COPY_OF: cls, "__class__": property(_class_of) if dataclasses.is_dataclass(cls) else cls}
    made = empty_class(_forwarding(type(cls)), cls.__name__, parents, head)
    fill_class(made, {name: each for name, each in body_of(cls).items() if name not in (*head, "__init_subclass__")})
    return made


def _class_of(value: object) -> type:
    """Gives the original class, except to `dataclasses.replace`, whose new instance must be of the copy too."""
    asker = sys._getframe(1)
    is_remade = asker.f_globals is vars(dataclasses) and asker.f_code.co_name.endswith("replace")
    return type(value) if is_remade else original(type(value))


def relinked(init: FunctionType, link: Callable[[Any], Any]) -> FunctionType:
    """Returns a dataclass's generated `__init__`, changed to take its defaults and factories from the copies."""
    cells = [
        CellType(link(cell.cell_contents)) if "_dflt_" in name else cell
        for name, cell in zip(init.__code__.co_freevars, init.__closure__ or (), strict=True)
    ]
    made = FunctionType(init.__code__, init.__globals__, init.__name__, link(init.__defaults__), tuple(cells))
    made.__kwdefaults__ = {name: link(each) for name, each in (init.__kwdefaults__ or {}).items()}
    made.__qualname__ = init.__qualname__
    return made


@cache
def _forwarding(metaclass: type) -> type:
    """Returns a metaclass that answers `isinstance` and `issubclass` as the original class would."""

    def has(copied: type, value: object) -> bool:
        return isinstance(value, original(copied))

    def is_parent(copied: type, other: type) -> bool:
        return type.__subclasscheck__(original(copied), original(other))

    parents = (type,) if metaclass is type else (_forwarding(type), metaclass)
    return type(metaclass.__name__, parents, {"__instancecheck__": has, "__subclasscheck__": is_parent})
