"""Detects, in a few microseconds, that a variable or object which the rules read has changed."""

import operator
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from types import CellType, FunctionType, MappingProxyType
from typing import Any

from workbench.core.code.class_members import is_cached, state_of

ABSENT = object()
ADDED_IN_PASSING = ("__slotnames__", "__annotations__")  # Python adds these to a class when first asked
ADDED_TO_TACTICS = "_is_unchanged"  # by a snapshot
FUNCTION_PARTS = operator.attrgetter("__code__", "__defaults__", "__kwdefaults__", "__name__", "__qualname__")
CLASS_PARTS = operator.attrgetter("__bases__", "__name__", "__qualname__")
CONTAINERS = (list, dict, set, deque, bytearray)


def is_array(value: object) -> bool:
    """Says whether this is a NumPy or pandas array, without importing either."""
    return type(value).__module__.split(".")[0] in ("numpy", "pandas") and hasattr(value, "shape")


def array_text(value: Any) -> str:
    if hasattr(value, "to_dict"):
        return ascii(value.to_dict("split") if value.ndim > 1 else list(value.items()))
    return f"{value.dtype}{value.tolist()!a}"


def in_cell(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return ABSENT


def _flat(mapping: Mapping[Any, Any]) -> list[Any]:
    return [*mapping, *mapping.values()]


class ChangeDetector:
    """Is told what to watch, one method for each kind of thing, and compares by identity with what it saw then."""

    def __init__(self) -> None:
        self.size = 0
        self.overlooks_blanks = False  # True if it watches a defaultdict, where setting a blank entry looks like a read
        self.held: tuple[list[tuple[dict[str, Any], str]], list[Any]] = [], []  # what is watched, for a Checkpoint
        self._bindings: dict[tuple[int, str], tuple[Any, str, Any, str]] = {}
        self._holders: list[tuple[Any, set[str], Callable[[str], bool], str]] = []
        self._probes: list[tuple[Callable[[], list[Any]], list[Any], Callable[[Any, Any], bool], str]] = []

    def binding(self, space: Any, key: str, name: str = "") -> None:
        self._bindings[id(space), key] = space, key, space.get(key, ABSENT), name or key
        if isinstance(space, dict):
            self.held[0].append((space, key))

    def cell(self, cell: CellType, name: str) -> None:
        self.held[1].append(cell)
        self._add(lambda: [in_cell(cell)], name)

    def function(self, function: FunctionType) -> None:
        self._add(lambda: [*FUNCTION_PARTS(function), *_flat(vars(function))], function.__name__)

    def results(self, find: Callable[[], Mapping[Any, Any]], name: str) -> None:
        """Watches a mapping that has to be found afresh, such as an object's slots."""
        self._add(lambda: _flat(find()), name)

    def values(self, holder: Any, name: str = "an attribute") -> None:
        def of_class() -> list[Any]:
            space = vars(holder).copy()
            for key in ADDED_IN_PASSING:
                space.pop(key, None)
            return [*CLASS_PARTS(holder), *_flat(space)]

        self._add(of_class if isinstance(holder, type) else lambda: [type(holder), *_flat(vars(holder))], name)

    def piece(self, piece: Any, name: str) -> None:
        self.held[1].append(piece)
        held = vars(piece).values()
        self._add(lambda: [part for each in held for part in (each if type(each) is list else [each])], name)

    def attributes(self, holder: Any, name: str, is_read: Callable[[str], bool]) -> None:
        """Watches the attributes that rules read on a class, function or object, including any added later."""
        self.held[1].append(holder)
        if not hasattr(holder, "__dict__"):
            self._add(lambda: [each for key, each in state_of(holder).items() if is_read(key)], name)
            return

        def counts(key: str) -> bool:
            return key[:2] != "__" and is_read(key) and key != ADDED_TO_TACTICS and not is_cached(type(holder), key)

        for key, value in vars(holder).items():
            if counts(key) and not isinstance(value, FunctionType):
                self.binding(vars(holder), key, f"{name}.{key}")
        self._holders.append((vars(holder), {*vars(holder), ADDED_TO_TACTICS}, counts, name))

    def contents(self, value: Any, name: str) -> None:
        self.held[1].append(value)
        if is_array(value):
            is_plain = hasattr(value, "tobytes")
            self._add(lambda: [value.shape, value.tobytes() if is_plain else array_text(value)], name, operator.eq)
            self.size += value.size // (20 if is_plain else 1)
        elif isinstance(value, defaultdict) and (blank := value.default_factory):  # which grows by being read
            known, self.overlooks_blanks = set(value), True

            def entries() -> list[Any]:
                counted = {key: each for key, each in value.items() if key in known or each != blank()}
                return [value.default_factory, *_flat(counted)]

            self._add(entries, name)
        elif isinstance(value, dict | MappingProxyType):
            self._add(partial(_flat, value), name)
        else:
            self._add(lambda: [*value], name)

    def _add(self, probe: Callable[[], list[Any]], name: str, same: Callable[[Any, Any], bool] = operator.is_) -> None:
        self._probes.append((probe, seen := probe(), same, name))
        self.size += len(seen)

    def changed(self) -> str:
        """Returns the name of something that has changed, or an empty string."""
        return next(self.changes(), "")

    def changes(self) -> Iterator[str]:
        for space, key, value, name in self._bindings.values():
            if space.get(key, ABSENT) is not value:
                yield name
        for space, known, counts, name in self._holders:
            if not known.issuperset(space):
                yield from (f"{name}.{key}" for key in space.keys() - known if counts(key))
        for probe, seen, same, name in self._probes:
            now = probe()
            if len(now) != len(seen) or not all(map(same, now, seen)):
                yield name
