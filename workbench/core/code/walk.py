"""Follows a designer's functions and classes to every function, class and value that they can reach."""

import dataclasses
import re
from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from pydantic import BaseModel

from workbench.core.code import source
from workbench.core.code.change_detector import CONTAINERS, ChangeDetector, array_text, is_array
from workbench.core.code.class_members import (
    field_defaults,
    layout,
    members,
    original,
    slots_of,
    state_of,
    validators,
    wrapped,
)
from workbench.core.code.per_function.liveness import FORMATTING
from workbench.core.code.per_function.name_lookup import has_imports, imported_by, outside
from workbench.core.code.per_function.usage import Usage, from_bytecode
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Tactic
from workbench.core.pieces.piece import Piece

SCALARS = (type(None), bool, int, float, complex, str, bytes, range, slice, type(...))
PLAIN_MODULES = ("fractions", "decimal", "datetime", "operator", "re", "typing", "types")
READS_FILES = {"open", "read_text", "read_bytes", "read_csv", "read_excel", "read_table", "read_json", "loadtxt"}
OPAQUE = {"eval", "exec", "globals", "input", "environ", "getenv", "import_module", "__import__"}
DEFAULT = "a default argument of "
ANY_ATTRIBUTE = {"getattr", "vars", "attrgetter", "methodcaller", "__dict__", "asdict", "astuple"}
READ_BY_THE_TABLE = ("name", "up_to")  # of whatever a rule hands to it


class CodeWalk:
    """Walks from `roots`, and describes each thing that it reaches in a text that changes if the thing does.

    This class follows everything that is mentioned, and every member of a class. Its subclasses follow less.
    A function that `house` replaces leads on to its replacement. One that `is_closed` is described by its name alone.
    """

    def __init__(
        self,
        roots: Mapping[str, Any],
        house: Mapping[FunctionType, FunctionType] | None = None,
        is_closed: Callable[[Any], bool] = lambda value: False,
    ) -> None:
        self.parts: list[tuple[str, str]] = []  # a designer's name and its text; a nameless one says what calls what
        self.unseen: dict[str, None] = {}  # a sentence for each thing that no text can cover
        self.functions: dict[FunctionType, Usage] = {}
        self.reached: dict[int, Any] = {}  # by id, like `names`
        self.names: dict[int, str] = {}
        self.bindings: set[tuple[int, str]] = set()  # the variables that are read: their dict's or cell's id, and name
        self.attributes: set[str] = set()  # those that some function names
        self.defined: set[str] = set()  # the names of the attributes that the designer's objects may have
        self.beyond_copying: list[FunctionType] = []
        self.detector = ChangeDetector()
        self._house, self._is_closed = house or {}, is_closed
        self._numbers: dict[int, int] = {}
        self._reads_any_attribute = False
        self._open: list[int] = []  # the values being described, to stop at one that contains itself
        self._waiting: deque[Any] = deque()
        self._members: list[tuple[str, str, Any, bool]] = []  # owner, name, value, and whether it is used unnamed
        for name, value in roots.items():
            self._bind(name, value)
        while self._waiting or self._take_members(False) or self._take_members(True):
            while self._waiting:
                value = self._waiting.popleft()
                (self._class if isinstance(value, type) else self._function)(value)

    def is_read(self, attribute: str) -> bool:
        """Says whether any function that was reached may read an attribute of this name."""
        return attribute in self.attributes or self._reads_any_attribute

    # What subclasses change

    def _usage(self, function: FunctionType) -> Usage:
        return from_bytecode(function)

    def _follows_member(self, name: str, value: Any, is_used_unnamed: bool) -> bool:
        return True

    def _follows_variable(self, holder: object, name: str, value: Any) -> bool:
        return True

    def _state(self, value: Any) -> dict[str, Any]:
        return state_of(value)

    # Code

    def _take_members(self, at_last: bool) -> bool:
        waiting, self._members, count = self._members, [], len(self.parts)
        for owner, name, value, is_used_unnamed in waiting:
            self.defined.add(name)
            if self._follows_member(name, value, at_last and is_used_unnamed):
                self.parts.append(("", f"{owner}.{name}"))
                self._bind(f"{owner}.{name}", value)
            else:
                self._members.append((owner, name, value, is_used_unnamed))
        return len(self.parts) > count

    def _bind(self, name: str, value: Any) -> None:
        text = self._text(value, name)
        is_itself = isinstance(value, FunctionType | type | ModuleType) and value.__name__ == name.split(".")[-1]
        self.parts.append(("" if is_itself or isinstance(value, ModuleType) else name, text))

    def _function(self, function: FunctionType) -> None:
        usage = self.functions[function] = self._usage(function)
        code, values, name = function.__code__, outside(function), self.names[id(function)]
        roots = {chain[0] for chain in usage.reads}
        self.detector.function(function)
        self.attributes |= usage.attributes
        self.defined |= usage.defines
        self._reads_any_attribute |= bool(ANY_ATTRIBUTE & {*usage.attributes, *roots})
        defaults = self._text([function.__defaults__ or (), function.__kwdefaults__ or {}], DEFAULT + name)
        self.parts.append((name, usage.text + defaults))
        self._members += [(name, key, value, False) for key, value in vars(function).items() if key[:2] != "__"]
        if has_imports(function):
            self.detector.results(partial(imported_by, function), name)
        self._note_unseen(name, usage)
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        for chain in usage.reads:
            root, holder = chain[0], cells.get(chain[0], function.__globals__)
            if self._follows_variable(holder, root, values.get(root)):
                self._watch_variable(holder, root)
                if root in values and root not in ("__class__", "__file__", "__name__"):
                    self._follow(name, values[root], chain)
        if function in self._house:
            self.parts.append(("", "replaced by " + self._text(self._house[function], name, called=name)))

    def _watch_variable(self, holder: Any, name: str) -> None:
        if (id(holder), name) not in self.bindings:
            self.bindings.add((id(holder), name))
            (self.detector.binding if isinstance(holder, dict) else self.detector.cell)(holder, name)

    def _note_unseen(self, name: str, usage: Usage) -> None:
        said = (usage.attributes - {"open", "input"}) | {chain[0] for chain in usage.reads}
        found = [] if usage.has_source else [f"The text of {name} cannot be read, so its mark follows its bytecode."]
        if said & READS_FILES:
            found.append(f"{name} reads a file in play, and the version cannot see into it.")
        found += [f"{name} uses {word}, and the version cannot see what that gives." for word in sorted(said & OPAQUE)]
        self.unseen |= dict.fromkeys(found)

    def _follow(self, reader: str, value: Any, chain: tuple[str, ...]) -> None:
        name, *rest = chain
        if not (isinstance(value, ModuleType) and source.is_designers(value)):
            self._bind(name, value)
            return
        space = vars(value)
        if not rest:
            self.unseen[f"{reader} takes the module {name} whole, so the version cannot see what it uses."] = None
            self.detector.results(partial(_own_variables, value), name)
        for key in rest[:1] or _own_variables(value):
            if self._follows_variable(space, key, space.get(key)):
                self._watch_variable(space, key)
                self._follow(reader, space.get(key), (key, *rest[1:]))

    def _class(self, cls: type) -> None:
        name = self.names[id(cls)]
        parents = [each for each in cls.__bases__ if each is not object]
        self.parts.append((name, self._text(parents + layout(cls), name)))
        self.detector.values(cls, name)
        inherited = {key for each in cls.__mro__ if not source.is_designers_class(each) for key in vars(each)}
        for key, value in members(cls).items():
            if (key[:2] == "__" and key not in FORMATTING) or key in validators(cls):
                self._bind(f"{name}.{key}", value)
            else:  # the engine or a library may use a member that the designer's code never names
                is_called_for_them = key in READ_BY_THE_TABLE or (key in inherited and key not in FORMATTING)
                self._members.append((name, key, value, is_called_for_them or issubclass(cls, Tactic)))
            if issubclass(cls, Enum):
                self.beyond_copying += filter(source.is_designers, wrapped(value) or [value])
        for key, said in field_defaults(cls).items():
            self.defined.add(key)
            self.beyond_copying += filter(source.is_designers, said)
            self.parts.append((f"{name}.{key}", key + self._text(said, f"{name}.{key}")))

    # Values

    def _text(self, value: Any, name: str, called: str = "") -> str:
        if type(value) in SCALARS:
            return ascii(value)
        if isinstance(value, FunctionType | type):
            return self._reference(value, name, called)
        if isinstance(value, ModuleType):
            return "a module" if source.is_designers(value) else value.__name__
        if id(value) in self._open:
            return f"itself {self._open.index(id(value))}"
        if id(value) not in self.reached:
            self.reached[id(value)], self.names[id(value)] = value, name
            if isinstance(value, (*CONTAINERS, MappingProxyType)) or is_array(value):
                self.detector.contents(value, name)
        self._open.append(id(value))
        text = self._inside(value, name)
        self._open.pop()
        return text

    def _reference(self, value: Any, name: str, called: str) -> str:
        value = original(value) if isinstance(value, type) else value
        if not (source.is_designers_class(value) if isinstance(value, type) else source.is_designers(value)):
            self.reached[id(value)] = value
            inner: Any = vars(value).get("__wrapped__") if isinstance(value, FunctionType) else None
            if source.is_designers(inner):
                self.beyond_copying.append(inner)
                registry = getattr(value, "registry", {})  # of a `singledispatch`
                self.detector.results(lambda: registry, name)
                held = self._text([inner, dict(registry)], name)
                return f"{value.__code__.co_qualname.split('.')[0]}{held}"
            home = "" if str(value.__module__).startswith("workbench.") else str(value.__module__)
            return f"{home.split('.')[0].lstrip('_')}.{value.__name__}"
        if self._is_closed(value):
            return f"the game's {value.__name__}"
        if id(value) not in self._numbers:
            own = value.__qualname__.split("<locals>.")[-1]
            self._numbers[id(value)], self.reached[id(value)] = len(self._numbers), value
            self.names[id(value)] = called or (name if own == "<lambda>" else own)
            self._waiting.append(value)
        return f"{value.__name__}\0{self._numbers[id(value)]}\0"

    def _inside(self, value: Any, name: str) -> str:
        kind = type(value)
        if isinstance(value, Dice):
            return f"Dice({value} rounded up)" if value.rounds_up else f"Dice({value})"
        if isinstance(value, Enum):
            return f"{self._text(kind, name)}.{value.name or value.value}"
        if is_array(value):
            is_boxed = str(getattr(value, "dtype", "")) == "object"
            return self._text(value.tolist(), name) if is_boxed else array_text(value)
        if inner := wrapped(value):
            return kind.__name__ + ",".join(self._text(each, name) for each in inner)
        label, is_designers = self._text(kind, name), source.is_designers_class(kind)
        items: Any = None
        if isinstance(value, Piece):
            self.detector.values(value)
            items = list(vars(value).values())
        if isinstance(value, dict | MappingProxyType):
            items = [*(each for pair in value.items() for each in pair), getattr(value, "default_factory", None)]
        elif isinstance(value, set | frozenset):
            items = sorted(value, key=self._sort_key)
        elif isinstance(value, list | tuple | deque | bytearray):
            items = value
        elif isinstance(value, int | float | str):
            items = [next(each for each in (int, float, str) if isinstance(value, each))(value)]
        if is_designers or isinstance(value, BaseModel | SimpleNamespace):
            state = self._state(value)
            self.defined |= state.keys()
            if hasattr(value, "__dict__") and not (isinstance(value, BaseModel) and value.model_config.get("frozen")):
                self.detector.values(value)
            if slots_of(kind):
                self.detector.results(partial(state_of, value), name)
            if not isinstance(value, BaseModel) and not dataclasses.is_dataclass(value):
                self._members += [(name, key, each, True) for key, each in state.items()]
                state = {}
            items = [*(items or ()), *(each for pair in state.items() for each in pair)]
            items += [value._house.functions, value._house.tactics] if hasattr(kind, "_game_code") else []
        if items is not None:
            return f"{label}[{','.join(self._text(each, name) for each in items)}]"
        return self._foreign(value, name, label)

    def _sort_key(self, item: Any) -> str:
        """Orders a set's items alike in every process."""
        return ascii(item) if type(item) in SCALARS else ascii(CodeWalk({"": item}).parts)

    def _foreign(self, value: Any, name: str, label: str) -> str:
        home = type(value).__module__.split(".")[0].lstrip("_")
        if isinstance(value, PurePath):
            return f"the file {value.name}"
        if callable(value) and isinstance(getattr(value, "__name__", None), str):
            owner = getattr(value, "__self__", None)
            return str(value.__name__) + (
                self._text(owner, name) if isinstance(owner, (*CONTAINERS, str, tuple)) else ""
            )
        if home in PLAIN_MODULES:
            return re.sub(r" at 0x\w+", "", ascii(value))
        if home not in ("random", "logging", "workbench") and type(value) is not object:
            self.unseen[f"{name} holds a {type(value).__name__}, and the version cannot see inside it."] = None
        return label


def _own_variables(module: ModuleType) -> dict[str, Any]:
    return {key: each for key, each in vars(module).items() if key[:2] != "__" and not isinstance(each, ModuleType)}


def reachable(*roots: object) -> list[FunctionType]:
    """Returns every designer's function that these functions and classes can call."""
    return list(CodeWalk({"": roots}).functions)


def remember(*roots: object) -> None:
    """Reads the source of all that they can call now, because a file may be edited while its code is still in use."""
    for function in reachable(*roots):
        source.tree_of(function.__code__)
