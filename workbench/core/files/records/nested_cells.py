"""Reads and writes the lists and mappings in a table's cells, such as `Tough, Alert` and `first: 4, second: 2`."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, PlainValidator, TypeAdapter, WrapValidator

from workbench.core.dice.distribution import Dice
from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.fields import Declared, FieldMetadata, cell_text
from workbench.core.files.cells import unguard
from workbench.core.files.dice_cells import MOST_LETTERS, dice_in
from workbench.core.files.dice_fields import map_dice_text
from workbench.core.files.records.json_records import NULL, parsed
from workbench.core.files.text import about_file, check_nesting
from workbench.core.files.typed_cells import cell_value, check_cell, flag_words, is_blank
from workbench.core.model import MAPPINGS, Model, bare_type, fields_of, is_collection, listed

Doubt = Callable[[str], None]
PAIR = re.compile(r"([^:=]+?)\s*[:=]\s*(.+)|(.+?)\s+\(?([-+−]?\d+)\)?")


def has_keys(kind: Any) -> bool:
    """Say whether a type is a mapping, or a class with fields of its own."""
    kind = bare_type(kind)
    return (get_origin(kind) or kind) in MAPPINGS or _is_model(kind)


def has_parts(kind: Any) -> bool:
    return has_keys(kind) or is_collection(bare_type(kind))


def joined(field: Declared, cells: list[tuple[str, str]], doubt: Doubt) -> Any:
    """Return the value that a field's cells make together. Each comes with its column's key, and none is blank."""
    if not has_parts(field.kind):
        return cell_value(field, cells[0][1], doubt)
    parts = [_keyed(field, key, cell, doubt) if key else _whole(field, cell, doubt) for key, cell in cells]
    if len(parts) == 1:
        return parts[0]
    parts = [part for part in parts if not isinstance(part, str)]  # which says "none"
    if not has_keys(field.kind):
        return [item for part in parts for item in part]
    return _merged(field.name, parts)


@lru_cache(maxsize=4096)
def has_own_reader(row: type[BaseModel], name: str) -> bool:
    """Say whether a validator of the designer's sees this field's text first, and so may read it in its own way."""
    info = row.model_fields.get(name)
    if info is None or not has_parts(info.annotation):
        return False
    kind = bare_type(info.annotation)
    classes = [each for each in (row, kind, *get_args(kind)) if _is_model(each)]
    validators = [
        *(each for model in classes for each in model.__pydantic_decorators__.model_validators.values()),
        *(
            each
            for key, each in row.__pydantic_decorators__.field_validators.items()
            if {name, "*"} & set(each.info.fields) and not hasattr(Model, key)
        ),
    ]
    is_annotated = any(isinstance(each, BeforeValidator | PlainValidator | WrapValidator) for each in info.metadata)
    return is_annotated or any(each.info.mode != "after" for each in validators)


def marks_in(field: Declared, key: str, column: list[str]) -> dict[str, str]:
    """Say what the ticks and crosses in a column stand for, if it is a flag's or says who has one item of a list."""
    kind, column = bare_type(field.kind), ["" if cell == NULL else cell for cell in column]
    if key and (not has_keys(kind) or get_args(kind)[1:] == (bool,)):
        return {cell: word for cell, word in flag_words(replace(field, kind=bool), column).items() if cell}
    return flag_words(field, column)


def as_written(field: Declared, value: Any) -> Any:
    """Write a plain value as a person would if that reads back the same, and otherwise as JSON."""
    if not isinstance(value, list | dict):
        return cell_text(value)
    items = [f"{key}: {cell_text(each)}" for key, each in value.items()] if isinstance(value, dict) else value
    text = ", ".join(map(str, items))
    if not value and not field.default:
        return ""
    with suppress(ValueError):
        adapter: Any = TypeAdapter(field.kind)
        is_same = adapter.validate_python(_whole(field, text, lambda _: None)) == adapter.validate_python(value)
        if is_same and not is_blank(field, text):
            return text
    return json.dumps(value, ensure_ascii=False)


def _is_model(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


def _whole(field: Declared, cell: str, doubt: Doubt) -> Any:
    check_cell(field, cell)
    kind, text = bare_type(field.kind), unguard(cell.replace("\n", ";"))
    if folded(text) == "none" and (kind is not field.kind or has_keys(kind)):
        return "none" if kind is not field.kind else {}
    with about_file(field.name):
        literal = _literal(unguard(cell))
        if literal is None and not has_keys(kind):
            item = bare_type((*get_args(kind), Any)[0])
            literal = [{"name": each} if _is_model(item) else each for each in listed(text, item)]
        if literal is not None:
            if isinstance(literal, dict) != has_keys(kind):
                raise BadInput(f"{quoted(text)} should be {'a mapping' if has_keys(kind) else 'a list'}.")
            return map_dice_text(_as_listed(kind), literal, lambda each: dice_in(each, doubt))
    parts = []
    for pair in listed(text, Dice):  # which keeps whatever is in brackets together
        if len(pair) > MOST_LETTERS or not (found := PAIR.fullmatch(pair)):
            raise BadInput(f"{field.name} has {quoted(pair)}, but must read like 'first: 4, second: 2'.")
        parts.append(_keyed(field, found[1] or found[3], found[2] or found[4], doubt))
    return _merged(field.name, parts)


def _as_listed(kind: Any) -> Any:
    return list[get_args(kind)[0]] if get_origin(kind) in (set, frozenset) else kind  # type: ignore[misc]


def _literal(text: str) -> list[Any] | dict[Any, Any] | None:
    """Read a cell that a program wrote, as JSON or as Python prints it."""
    if not re.fullmatch(r"(?s)\[.*\]|\{.*\}|\(['\"].*\)", text):
        return None
    check_nesting(text)
    try:
        found = parsed(text)
    except BadInput:
        raise
    except ValueError:
        try:
            with warnings.catch_warnings(action="ignore"):
                found = ast.literal_eval(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    if isinstance(found, set):
        return sorted(found, key=repr)
    return found if isinstance(found, dict) else list(found) if isinstance(found, list | tuple) else None


def _keyed(field: Declared, key: str, cell: str, doubt: Doubt) -> Any:
    """Return the one-entry mapping, or the list of at most one item, that a column with a key gives."""
    kind = bare_type(field.kind)
    if not has_keys(kind):
        mark = folded(unguard(cell))
        if mark not in ("yes", "y", "true", "1", "no", "n", "false", "0"):
            raise BadInput(f"{field.name} ({key}) is {quoted(cell)}, but must be yes, no, a tick or blank.")
        return [] if mark in ("no", "n", "false", "0") else [key]
    below = ""
    if _is_model(kind):
        key, _, below = key.partition(".")
        inner = fields_of(kind)[key := match(f"part of {field.name} called", key, kind.model_fields)]
    else:
        inner = Declared(key, (*get_args(kind), Any, Any)[1], None, FieldMetadata())
        if has_keys(inner.kind):
            key, _, below = key.partition(".")
        usual = field.default if isinstance(field.default, dict) else {}
        key = next((each for each in usual if folded(str(each)) == folded(key)), key)
    inner = replace(inner, name=f"{field.name} ({key})")
    if below and not has_parts(inner.kind):
        raise BadInput(f"{inner.name} has no part {quoted(below)}.")
    return {key: joined(inner, [(below, cell)], doubt)}


def _merged(name: str, parts: list[dict[Any, Any]]) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    spellings: dict[str, Any] = {}
    for key, value in (item for part in parts for item in part.items()):
        key = spellings.setdefault(folded(str(key)), key)
        if key not in merged:
            merged[key] = value
        elif isinstance(value, dict) and isinstance(merged[key], dict):
            merged[key] = _merged(name, [merged[key], value])
        else:
            raise BadInput(f"{name} gives {quoted(key)} twice.")
    return merged
