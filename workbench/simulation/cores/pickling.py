"""A designer's functions and classes, pickled as they are in memory and never by name.

A name would not do: a cell cannot be imported, and a file may have been edited since it was run. Cloudpickle does the
rest. Its own way with classes is not used, because it runs their hooks again and merges each with any earlier copy.
"""

import dataclasses
import marshal
import sys
from abc import ABCMeta
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from types import CellType, CodeType, FunctionType, GetSetDescriptorType, MemberDescriptorType, ModuleType
from typing import IO, Any

import cloudpickle

from workbench.core.code import source, twins
from workbench.core.code.house_rules import Stock
from workbench.core.game import Game

OF_A_MODULE = ("__name__", "__file__", "__package__")
OF_A_FUNCTION = ("__name__", "__qualname__", "__module__", "__defaults__", "__kwdefaults__", "__dict__")
LEFT_BEHIND = ("__module__", "_abc_impl", "__pydantic_parent_namespace__")


class Pickler(cloudpickle.Pickler):
    """`copied` gathers the functions and classes. Those in `known` go by their place in it."""

    def __init__(self, file: IO[bytes], known: Sequence[Any] = ()) -> None:
        super().__init__(file)
        self.copied: list[Any] = []
        self._known = {id(each): at for at, each in enumerate(known)}
        self._spaces: dict[int, _Space] = {}

    def persistent_id(self, value: Any) -> int | None:
        return self._known.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, type) and source.is_designers_class(value):
            if (original := twins.original(value)) is not value:
                return _itself, (original,)
            self.copied.append(value)
            return _enum_parts(value) if issubclass(value, Enum) else _class_parts(value)
        if kind is FunctionType and (source.is_designers(value) or _is_in_their_module(value)):
            self.copied.append(value)
            return self._function_parts(value)
        if twins.original(kind) is not kind:  # the worker makes twins of its own
            make, given, *rest = value.__reduce_ex__(self.proto)
            return make, tuple(twins.original(kind) if each is kind else each for each in given), *rest
        if kind is ModuleType and source.is_designers(value):
            return _itself, (self._space(vars(value)),)
        if kind is CodeType:  # with its file's name, which tells a designer's code from a library's
            return marshal.loads, (marshal.dumps(value),)
        if value is dataclasses.MISSING:
            return getattr, (dataclasses, "MISSING")
        if kind is cached_property:
            return kind, (value.func,), {"attrname": value.attrname}
        if hasattr(kind, "cache_clear") and source.is_designers(getattr(value, "__wrapped__", None)):
            return _cached, (value.__wrapped__, value.cache_parameters())
        if kind is Stock:
            return object.__new__, (kind,), {**vars(value), "known": {}}
        if kind is Game:
            return object.__new__, (kind,), {each.name: vars(value)[each.name] for each in dataclasses.fields(kind)}
        return super().reducer_override(value)

    def _space(self, names: dict[str, Any]) -> "_Space":
        return self._spaces.setdefault(id(names), _Space(names))

    def _function_parts(self, function: FunctionType) -> Any:
        code, space, values = function.__code__, self._space(function.__globals__), source.outside_values(function)
        cells = {at: values[name] for at, name in enumerate(code.co_freevars) if name in values}
        reads = [(space, name, value) for name, value in values.items() if name not in code.co_freevars]
        for value in values.values():
            reads += _taken_from(value, source.names_in(code)[1])
        state = reads, cells, {name: getattr(function, name) for name in OF_A_FUNCTION}
        return _function, (code, source.tree_of(code), space), state, None, None, _fill_function


class _Space:
    """Some functions' globals. It arrives as a module, which holds only what they read."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names

    def __reduce__(self) -> Any:
        return ModuleType, ("",), {name: self.names[name] for name in OF_A_MODULE if name in self.names}


def _is_in_their_module(function: FunctionType) -> bool:
    """As a library's wrapper round one of the designer's functions claims to be."""
    return source.is_designers(sys.modules.get(function.__module__))


def _taken_from(module: Any, names: Sequence[str], within: tuple[Any, ...] = ()) -> Iterator[tuple[Any, str, Any]]:
    if isinstance(module, ModuleType) and source.is_designers(module) and module not in within:
        for name in filter(vars(module).__contains__, names):
            yield module, name, vars(module)[name]
            yield from _taken_from(vars(module)[name], names, (*within, module))


def _home(cls: type) -> str:
    """A worker's `__main__` is a library, and so its classes would be taken for a library's."""
    return "workbench_cells" if cls.__module__ == "__main__" else cls.__module__


def _body(cls: type) -> dict[str, Any]:
    made = MemberDescriptorType | GetSetDescriptorType
    return {name: each for name, each in vars(cls).items() if name not in LEFT_BEHIND and not isinstance(each, made)}


def _class_parts(cls: type) -> Any:
    body = _body(cls)
    head = {"__module__": _home(cls), "__qualname__": cls.__qualname__}
    head |= {name: body[name] for name in ("__slots__", "__orig_bases__") if name in body}
    for name in ("__eq__", "__hash__"):  # at once, as its methods may read a dict whose keys are its instances
        if isinstance(body.get(name), FunctionType) and not source.outside_values(body[name]):
            head[name] = body[name]
    return _class, (type(cls), cls.__name__, cls.__bases__, head), body, None, None, _fill_class


def _enum_parts(cls: type[Enum]) -> Any:
    members = cls.__members__
    body = {name: each for name, each in _body(cls).items() if name not in members and not _is_enums_own(name)}
    own = {name: {key: each for key, each in vars(member).items() if key[0] != "_"} for name, member in members.items()}
    values = {"__module__": _home(cls), "__qualname__": cls.__qualname__} | {n: m.value for n, m in members.items()}
    return _enum, (type(cls), cls.__name__, cls.__bases__, values), (body, own), None, None, _fill_enum


def _is_enums_own(name: str) -> bool:
    return name == "__new__" or (name[0] == name[-1] == "_" and name[:2] != "__" and name != "_missing_")


# What the worker calls


def _itself(value: Any) -> Any:
    return value


def _cached(function: FunctionType, settings: dict[str, Any]) -> Any:
    return lru_cache(**settings)(function)


def _function(code: CodeType, tree: Any, space: ModuleType) -> FunctionType:
    if tree:
        source.rewritten(code, tree)
    return FunctionType(code, vars(space), None, None, tuple(CellType() for _ in code.co_freevars))


def _fill_function(function: Any, state: Any) -> None:
    reads, cells, attributes = state
    for module, name, value in reads:
        vars(module)[name] = value
    for at, value in cells.items():
        function.__closure__[at].cell_contents = value
    for name, value in attributes.items():
        setattr(function, name, value)


def _class(metaclass: type, name: str, parents: tuple[type, ...], head: dict[str, Any]) -> Any:
    maker: Any = ABCMeta if issubclass(metaclass, ABCMeta) else type
    cls = maker.__new__(metaclass, name, parents, head)
    for added in _body(cls).keys() - {*head, "__doc__"}:  # by a parent's __init_subclass__
        type.__delattr__(cls, added)
    return cls


def _fill_class(cls: type, body: dict[str, Any]) -> None:
    for name, value in body.items():
        type.__setattr__(cls, name, value)


def _enum(metaclass: Any, name: str, parents: tuple[type, ...], values: dict[str, Any]) -> Any:
    body = metaclass.__prepare__(name, parents)
    for key, value in values.items():
        body[key] = value
    return metaclass(name, parents, body)


def _fill_enum(cls: type[Enum], state: Any) -> None:
    body, own = state
    _fill_class(cls, body)
    for name, attributes in own.items():
        vars(cls[name]).update(attributes)
