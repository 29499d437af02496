"""Lists the members, fields and state of a designer's classes and objects, leaving out what Python generates."""

import dataclasses
from enum import Enum
from functools import cached_property, partial, partialmethod
from types import FunctionType, MemberDescriptorType, MethodType
from typing import Any

from pydantic import BaseModel

from workbench.core.code import source
from workbench.core.fighter import Fighter

COPY_OF = "_copy_of"
BOOKKEEPING = ("_abc_impl", "_is_protocol", "_is_runtime_protocol", "_field_defaults", "_fields", "_is_unchanged")
ANNOTATING = ("__annotate__", "__annotate_func__")  # since Python 3.14, annotations are a function of the class
WRAPPERS = (property, staticmethod, classmethod, cached_property, partial, partialmethod, MethodType)
USUAL_FIELD = {"init": True, "compare": True, "hash": True}
ON_MODELS = ("model_config", "game", "_game_code", "_defaults", "_game_name")  # put there by pydantic, or by the game


def original(cls: type) -> type:
    """Returns the class that this is a private copy of, or else the class itself."""
    found: type = vars(cls).get(COPY_OF, cls)
    return found


def members(cls: type) -> dict[str, Any]:
    """Returns what the designer wrote in a class's own body, other than its fields."""
    passed_over = {*_fields(cls), *BOOKKEEPING, *ANNOTATING, *(ON_MODELS if issubclass(cls, BaseModel) else ())}
    if issubclass(cls, Enum):
        passed_over |= {name for name in vars(cls) if name[0] == name[-1] == "_" != name[1]} | {"_use_args_"}
    return {name: value for name, value in vars(cls).items() if name not in passed_over and _is_written(name, value)}


def _is_written(name: str, value: Any) -> bool:
    function = value if isinstance(value, FunctionType) else (wrapped(value) or [value])[0]
    if not isinstance(function, FunctionType):
        return name[:2] != "__" and not isinstance(value, MemberDescriptorType)
    if "__create_fn__" in function.__code__.co_qualname or "namedtuple_" in function.__globals__.get("__name__", ""):
        return False
    inner = getattr(function, "__wrapped__", None)
    is_designers = source.is_designers(function) or (source.is_designers(inner) and _is_written(name, inner))
    return is_designers or (function.__name__ != name and name[0] != "_" and name != "model_post_init")


def _fields(cls: type) -> list[str]:
    if dataclasses.is_dataclass(cls):
        return [field.name for field in dataclasses.fields(cls)]
    return list(cls.__members__ if issubclass(cls, Enum) else getattr(cls, "_fields", ()))


def validators(cls: type) -> set[str]:
    """Returns the names of the methods that pydantic calls when a value is made."""
    found = getattr(cls, "__pydantic_decorators__", None)
    kinds = dataclasses.fields(found) if found else ()
    return {"model_post_init", *(name for kind in kinds for name in getattr(found, kind.name))}


def field_defaults(cls: type) -> dict[str, list[Any]]:
    """Returns the fields that the class itself declares, each with its default and its other settings."""
    found: dict[str, list[Any]]
    if issubclass(cls, Enum):
        return {
            name: [member.value, {key: value for key, value in vars(member).items() if key[0] != "_"}]
            for name, member in cls.__members__.items()
        }
    if issubclass(cls, BaseModel):  # the values of a set of rules are in its version already
        fields = {} if hasattr(cls, "_game_code") else cls.model_fields
        found = {name: [each.default_factory or each.default][each.is_required() :] for name, each in fields.items()}
    elif dataclasses.is_dataclass(cls):
        found = {each.name: _settings_of(each) for each in _declared(cls)}
        if issubclass(cls, Fighter):  # whose fields are given by name
            found = dict(sorted(found.items()))
    else:
        return {name: [getattr(cls, "_field_defaults", {}).get(name)] for name in vars(cls).get("_fields", ())}
    return {name: settings for name, settings in found.items() if name in cls.__annotations__}


def _declared(cls: Any) -> list[dataclasses.Field[Any]]:
    return [each for each in cls.__dataclass_fields__.values() if "ClassVar" not in str(each.type)]


def _settings_of(field: dataclasses.Field[Any]) -> list[Any]:
    unusual = {name: not usual for name, usual in USUAL_FIELD.items() if getattr(field, name) is (not usual)}
    settings = field.default, field.default_factory, {**field.metadata, **unusual}
    return [each for each in settings if each is not dataclasses.MISSING]


def defaults_of(cls: type) -> list[Any]:
    """Returns the defaults and default factories of a dataclass's fields."""
    fields = _declared(cls) if dataclasses.is_dataclass(cls) else ()
    return [each for field in fields for each in (field.default, field.default_factory)]


def layout(cls: type) -> list[Any]:
    """Returns a dataclass's decorator options and positional fields, which settle how it is built and compared."""
    if not (params := vars(cls).get("__dataclass_params__")):
        return []
    chosen = [name for name in ("init", "eq", "order", "unsafe_hash", "frozen") if getattr(params, name)]
    return [chosen, [each.name for each in _declared(cls) if not each.kw_only]]


def wrapped(value: Any) -> list[Any]:
    """Returns what a property, partial, bound method or `lru_cache` wraps, or nothing for any other value."""
    if not isinstance(value, WRAPPERS):
        return [value.__wrapped__] if type(value).__name__ == "_lru_cache_wrapper" else []
    if isinstance(value, property):
        return [value.fget, value.fset, value.fdel]
    if isinstance(value, staticmethod | classmethod):
        return [value.__func__]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, partial | partialmethod):
        return [value.func, value.args, value.keywords]
    return [value.__func__, value.__self__]


def state_of(value: Any) -> dict[str, Any]:
    """Returns an object's attributes, apart from the stored results of cached properties."""
    kind = type(value)
    state = {name: getattr(value, name) for name in slots_of(kind) if hasattr(value, name)}
    state.update(getattr(value, "__dict__", {}))
    return {name: each for name, each in state.items() if not is_cached(kind, name)}


def slots_of(kind: type) -> list[str]:
    held = [pair for each in kind.__mro__ if "__slots__" in vars(each) for pair in vars(each).items()]
    return [name for name, value in held if isinstance(value, MemberDescriptorType) and name[:2] != "__"]


def is_cached(kind: type, name: str) -> bool:
    return any(isinstance(vars(each).get(name), cached_property) for each in kind.__mro__)
