"""Pickles a designer's functions and classes by value, as they are in memory.

Pickling by name would not do: a cell cannot be imported, and a file may have been edited since it was run. Cloudpickle
handles everything else. Its way with classes is not used, because it reruns their hooks and reuses any earlier copy.
"""

import dataclasses
import marshal
import sys
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import cached_property, lru_cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import IO, Any

import cloudpickle

from workbench.core.code import source
from workbench.core.code.class_members import ANNOTATING, original
from workbench.core.code.house_rules import GameCode
from workbench.core.code.isolation.class_copies import body_of, empty_class, fill_class, head_of
from workbench.core.game import Game

OF_A_MODULE = ("__name__", "__file__", "__package__")
OF_A_FUNCTION = ("__name__", "__qualname__", "__module__", "__defaults__", "__kwdefaults__", "__dict__")


class Pickler(cloudpickle.Pickler):
    """Lists in `copied` the functions and classes that it pickles. Those in `known` are sent as an index into it."""

    def __init__(self, file: IO[bytes], known: Sequence[Any] = ()) -> None:
        super().__init__(file)
        self.copied: list[Any] = []
        self._known = {id(each): at for at, each in enumerate(known)}
        self._spaces: dict[int, _Globals] = {}

    def persistent_id(self, value: Any) -> int | None:
        return self._known.get(id(value))

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if issubclass(kind, type) and source.is_designers_class(value):
            if original(value) is not value:
                return _itself, (original(value),)
            self.copied.append(value)
            return _enum_parts(value) if issubclass(value, Enum) else _class_parts(value)
        if kind is FunctionType and (source.is_designers(value) or _is_in_their_module(value)):
            self.copied.append(value)
            return self._function_parts(value)
        if original(kind) is not kind:  # the worker makes its own private copies
            make, given, *rest = value.__reduce_ex__(self.proto)
            return make, tuple(original(kind) if each is kind else each for each in given), *rest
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
        if kind is GameCode:
            return object.__new__, (kind,), {**vars(value), "known": {}}
        if kind is Game:
            return object.__new__, (kind,), {each.name: vars(value)[each.name] for each in dataclasses.fields(kind)}
        return super().reducer_override(value)

    def _space(self, names: dict[str, Any]) -> "_Globals":
        return self._spaces.setdefault(id(names), _Globals(names))

    def _function_parts(self, function: FunctionType) -> Any:
        code, space, values = function.__code__, self._space(function.__globals__), source.outside_values(function)
        cells = {at: values[name] for at, name in enumerate(code.co_freevars) if name in values}
        reads = [(space, name, value) for name, value in values.items() if name not in code.co_freevars]
        for value in values.values():
            reads += _taken_from(value, source.names_in(code)[1])
        state = reads, cells, {name: getattr(function, name) for name in OF_A_FUNCTION}
        return _function, (code, source.tree_of(code), space), state, None, None, _fill_function


class _Globals:
    """Stands for some functions' globals. It is unpickled as a module that holds only what they read."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names

    def __reduce__(self) -> Any:
        return ModuleType, ("",), {name: self.names[name] for name in OF_A_MODULE if name in self.names}


def _is_in_their_module(function: FunctionType) -> bool:
    """Says whether a function claims a designer's module, as a library's wrapper round their function does."""
    return source.is_designers(sys.modules.get(function.__module__))


def _taken_from(module: Any, names: Sequence[str], within: tuple[Any, ...] = ()) -> Iterator[tuple[Any, str, Any]]:
    if isinstance(module, ModuleType) and source.is_designers(module) and module not in within:
        for name in filter(vars(module).__contains__, names):
            yield module, name, vars(module)[name]
            yield from _taken_from(vars(module)[name], names, (*within, module))


def _home(cls: type) -> str:
    """Names the class's module. In a worker `__main__` is a library, so a cell's classes get another name."""
    return "workbench_cells" if cls.__module__ == "__main__" else cls.__module__


def _class_parts(cls: type) -> Any:
    head, body = head_of(cls) | {"__module__": _home(cls)}, body_of(cls)
    body.pop("__pydantic_parent_namespace__", None)  # every local of the place where it was defined
    for name in ANNOTATING:
        if body.pop(name, None):  # a function that holds the whole of the class's namespace
            body["__annotations__"] = cls.__annotations__
    for name in ("__eq__", "__hash__"):  # set early, as its methods may read a dict keyed by its instances
        if isinstance(body.get(name), FunctionType) and not source.outside_values(body[name]):
            head[name] = body[name]
    return empty_class, (type(cls), cls.__name__, cls.__bases__, head), body, None, None, fill_class


def _enum_parts(cls: type[Enum]) -> Any:
    members = cls.__members__
    body = {name: each for name, each in body_of(cls).items() if name not in members and not _is_enums_own(name)}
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


def _enum(metaclass: Any, name: str, parents: tuple[type, ...], values: dict[str, Any]) -> Any:
    body = metaclass.__prepare__(name, parents)
    for key, value in values.items():
        body[key] = value
    return metaclass(name, parents, body)


def _fill_enum(cls: type[Enum], state: Any) -> None:
    body, own = state
    fill_class(cls, body)
    for name, attributes in own.items():
        vars(cls[name]).update(attributes)
