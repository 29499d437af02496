"""Writes the value of any field in words."""

from collections.abc import Mapping
from enum import Enum
from typing import Any

from pydantic import BaseModel

from workbench.core.model import by_name


def name_of(member: Enum) -> str:
    """Return an Enum member's value if that is text, and otherwise its name."""
    return (member.value if isinstance(member.value, str) else member.name.lower()).replace("_", " ")


def as_words(value: Any) -> str:
    """Write any value the way a person would, without Python's brackets and quotes where it can."""
    if isinstance(value, Enum):
        return name_of(value)
    if isinstance(value, BaseModel | Mapping):
        return ", ".join(
            f"{as_words(key)} {_nested(each)}" for key, each in by_name(value).items() if key != "standing"
        )
    if isinstance(value, list | tuple | set | frozenset):
        return ", ".join(map(_nested, in_order(value)))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else str(value)


def in_order(items: Any) -> list[Any]:
    """List a collection's items, sorting a set's so that they stay put."""
    return sorted(items, key=str) if isinstance(items, set | frozenset) else list(items)


def _nested(value: Any) -> str:
    is_several = isinstance(value, BaseModel | Mapping | list | tuple | set | frozenset)
    return f"({as_words(value)})" if is_several else as_words(value)
