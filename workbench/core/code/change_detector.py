"""Detects, in a few microseconds, that a variable or object which the rules read has changed."""

import operator
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from types import CellType, FunctionType
from typing import Any

from workbench.core.code.class_members import is_cached, state_of

ABSENT = object()
ADDED_IN_PASSING = ("__slotnames__", "__annotations__")  # Python adds these to a class when first asked
ADDED_TO_TACTICS = "_is_unchanged"  # by a snapshot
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


class ChangeDetector:
    """Is told what to watch, one method for each kind of thing, and compares by identity with what it saw then."""

    def __init__(self) -> None:
        self.size = 0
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
        def parts() -> list[Any]:
            return [function.__code__, function.__defaults__, function.__kwdefaults__, *function.__dict__.values()]

        self._add(parts, function.__name__)

    def results(self, find: Callable[[], Mapping[Any, Any]], name: str) -> None:
        """Watches the values of a mapping that has to be found afresh, such as an object's slots."""
        self._add(lambda: [*find().values()], name)

    def values(self, holder: Any, name: str = "an attribute") -> None:
        space = vars(holder)
        self._add(lambda: [each for key, each in space.items() if key not in ADDED_IN_PASSING], name)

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
            known = set(value)
            self._add(lambda: [each for key, each in value.items() if key in known or each != blank()], name)
        elif isinstance(value, dict):
            self._add(lambda: [*value, *value.values()], name)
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
