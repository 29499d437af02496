"""Rebuilds containers and objects with other contents or another class, without running the designer's code."""

import copy
from collections import deque
from collections.abc import Callable, Iterable
from functools import lru_cache, partial, partialmethod
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from pydantic import BaseModel

from workbench.core.code.class_members import state_of


def items_of(container: Any, change: Callable[[Any], Any]) -> list[Any]:
    """Returns a container's items, or a dict's pairs, with `change` applied to each part."""
    if isinstance(container, dict):
        return [(change(key), change(each)) for key, each in list(container.items())]
    return [change(each) for each in list(container)]


def are_same(made: Iterable[Any], given: Iterable[Any]) -> bool:
    """Says whether the items from `items_of` are the very objects that the container holds."""
    for one, other in zip(made, given.items() if isinstance(given, dict) else given, strict=True):
        if one is not other and not (type(one) is type(other) is tuple and are_same(one, other)):
            return False
    return True


def rewrapped(value: Any, inner: list[Any]) -> Any:
    """Returns the same kind of wrapper, such as a property or a partial, around other contents."""
    if isinstance(value, partial | partialmethod):
        return type(value)(inner[0], *inner[1], **inner[2])
    if hasattr(value, "cache_parameters"):
        return lru_cache(**value.cache_parameters())(inner[0])
    return type(value)(*inner)


def refilled(container: Any, kind: Any, items: list[Any]) -> Any:
    """Returns a container of the class `kind` with these items, and otherwise like the given one."""
    if isinstance(container, tuple | frozenset):
        return (tuple if isinstance(container, tuple) else frozenset).__new__(kind, items)
    made = kind.__new__(kind)
    if isinstance(container, deque):
        deque.__init__(made, (), container.maxlen)
    if hasattr(container, "default_factory"):
        made.default_factory = container.default_factory
    return put(filled(made, state_of(container)), items)


def put(container: Any, items: list[Any]) -> Any:
    # The standard class's methods are used, because a subclass's may refuse or have side effects.
    base: Any = next(each for each in type(container).__mro__ if each.__module__ in ("builtins", "collections"))
    for item in items:
        if isinstance(container, dict):
            base.__setitem__(container, *item)
        else:
            (base.add if isinstance(container, set) else base.append)(container, item)
    return container


def blank(value: Any, kind: Any) -> Any:
    """Returns an instance of `kind` without attributes, to become a copy of `value`."""
    made = SimpleNamespace() if kind is SimpleNamespace else object.__new__(kind)
    for name in BaseModel.__slots__[1:] if isinstance(value, BaseModel) else ():
        object.__setattr__(made, name, copy.copy(getattr(value, name)))
    return made


def filled(made: Any, state: dict[str, Any]) -> Any:
    for name, each in state.items():
        if isinstance(vars(type(made)).get(name), MemberDescriptorType) or not hasattr(made, "__dict__"):
            object.__setattr__(made, name, each)
        else:
            vars(made)[name] = each
    return made
