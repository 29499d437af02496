"""Answers questions about a field's type: what kind of input suits it, and which values that input can show."""

from collections.abc import Mapping
from enum import Enum
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from workbench.analysis.display.value_words import name_of
from workbench.core.dice.distribution import Dice
from workbench.core.fields import REQUIRED
from workbench.core.model import MAPPINGS, bare_type, by_name, fields_of, is_collection, is_optional, item_types

TYPED = (str, int, float, Dice)  # the types that are entered as text


def options_of(kind: Any) -> list[tuple[str, Any]]:
    """Return the label and value of each choice that a Literal, an Enum or an optional bool allows."""
    bare = bare_type(kind)
    if get_origin(bare) is Literal:
        options = [(str(each).replace("_", " "), each) for each in get_args(bare)]
    elif isinstance(bare, type) and issubclass(bare, Enum):
        options = [(name_of(each), each.value) for each in bare]
    else:
        options = [("yes", True), ("no", False)] if bare is bool and is_optional(kind) else []
    return [("none", None), *options] if options and is_optional(kind) else options


def is_record(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


def is_mapping(kind: Any) -> bool:
    return get_origin(kind) in MAPPINGS


def is_fixed_tuple(kind: Any) -> bool:
    return get_origin(kind) is tuple and ... not in get_args(kind)


def is_compound(kind: Any) -> bool:
    return is_record(kind) or is_mapping(kind) or is_collection(kind)


def is_editable(kind: Any, within: tuple[Any, ...] = ()) -> bool:
    """Say whether there is an input for this type. `within` holds the records that enclose it, to stop at a cycle."""
    kind = bare_type(kind)
    if is_record(kind):
        required = [field.kind for field in fields_of(kind).values() if field.default is REQUIRED]
        return kind not in within and all(is_editable(each, (*within, kind)) for each in required)
    if is_compound(kind):
        parts = [each for each in get_args(kind) if each is not ...]
        has_plain_keys = not (is_mapping(kind) and parts and is_compound(bare_type(parts[0])))
        return bool(parts) and has_plain_keys and all(is_editable(each, within) for each in parts)
    return kind in (*TYPED, bool) or bool(options_of(kind))


def can_show(kind: Any, value: Any) -> bool:
    """Say whether the input for this type can show all of a value. The value need not be a legal one."""
    if not is_editable(kind):
        return False
    if value is None and is_optional(kind):
        return True
    kind = bare_type(kind)
    if is_record(kind):
        fields = fields_of(kind)
        return isinstance(value, BaseModel | dict) and all(
            name in fields and (can_show(fields[name].kind, each) or not is_editable(fields[name].kind))
            for name, each in by_name(value).items()
        )
    if is_mapping(kind):
        return isinstance(value, Mapping) and all(can_show(get_args(kind)[1], each) for each in value.values())
    if is_collection(kind):
        is_list = isinstance(value, list | tuple | set | frozenset)
        if not is_list or (is_fixed_tuple(kind) and len(value) != len(get_args(kind))):
            return False
        return all(map(can_show, item_types(kind, len(value)), value))
    return isinstance(value, bool) if kind is bool else isinstance(value, (*TYPED, Enum))
