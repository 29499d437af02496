"""Everything that play can reach from some functions and classes, each part with a text that changes if it does."""

import dataclasses
import re
from collections import deque
from collections.abc import Callable, Mapping
from enum import Enum
from pathlib import PurePath
from types import FunctionType, MappingProxyType, ModuleType, SimpleNamespace
from typing import Any

from pydantic import BaseModel

from workbench.core.code import source
from workbench.core.code.members import field_defaults, layout, members, state_of, validators, wrapped
from workbench.core.code.reading import Reading, outside, read, unsliced
from workbench.core.code.twins import original
from workbench.core.code.watch import CONTAINERS, Watch, array_text, is_array
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Tactic
from workbench.core.pieces.piece import Piece

SCALARS = (type(None), bool, int, float, complex, str, bytes, range, slice, type(...))
PLAIN_MODULES = ("fractions", "decimal", "datetime", "operator", "re", "typing", "types")
READS_FILES = {"open", "read_text", "read_bytes", "read_csv", "read_excel", "read_table", "read_json", "loadtxt"}
BLIND = {"eval", "exec", "globals", "input", "environ", "getenv", "import_module", "__import__"}
DEFAULT = "a default argument of "
WORDING = ("__str__", "__repr__", "__format__")
ANY_ATTRIBUTE = {"getattr", "vars", "attrgetter", "methodcaller", "__dict__", "asdict", "astuple"}


class Survey:
    """A class's member counts once some rule names it. What `is_closed` goes by its name alone.

    With `whole`, wording and unused members count too.
    """

    def __init__(
        self,
        roots: Mapping[str, Any],
        house: Mapping[FunctionType, FunctionType] | None = None,
        is_closed: Callable[[Any], bool] = lambda value: False,
        whole: bool = False,
    ) -> None:
        self.parts: list[tuple[str, str]] = []  # a designer's name and its text; a nameless one says what calls what
        self.unseen: dict[str, None] = {}
        self.functions: dict[FunctionType, Reading] = {}
        self.reached: dict[int, Any] = {}
        self.names: dict[int, str] = {}
        self.bindings: set[tuple[int, str]] = set()
        self.attributes: set[str] = set()
        self.beyond_copying: list[FunctionType] = []
        self.watch = Watch()
        self._house, self._is_closed, self._whole = house or {}, is_closed, whole
        self._numbers: dict[int, int] = {}
        self._any: set[str] = set()  # ways in use to read an attribute without naming it
        self._open: list[int] = []
        self._waiting: deque[Any] = deque()
        self._unnamed: list[tuple[str, str, Any, bool]] = []
        for name, value in roots.items():
            self._bind(name, value)
        while self._waiting or self._take_members(False) or self._take_members(True):
            while self._waiting:
                value = self._waiting.popleft()
                (self._class if isinstance(value, type) else self._function)(value)

    def is_read(self, attribute: str) -> bool:
        return self._whole or attribute in self.attributes or bool(self._any)

    @property
    def has_sets(self) -> bool:
        """Whether play may meet a set: one that a rule makes, a global holds or a field is declared to be."""
        for each in self.functions.values():
            if {("set",), ("frozenset",)} & set(each.reads) or re.search(r"\bSet(Comp)?\(|\.keys\(", each.text):
                return True
        reached = self.reached.values()
        kinds = [each.annotation for kind in reached if isinstance(kind, type) for each in _model_fields(kind)]
        return any(isinstance(each, set | frozenset) or each is set or each is frozenset for each in reached) or any(
            re.search(r"\b(frozen)?set\b", str(kind), re.IGNORECASE) for kind in kinds
        )

    def _take_members(self, at_last: bool) -> bool:
        noted = {name for each in self.functions.values() for chain, _ in each.writes for name in chain[1:]}
        waiting, self._unnamed, count = self._unnamed, [], len(self.parts)
        for owner, name, value, is_wanted in waiting:
            if self.is_read(name) or (at_last and is_wanted and name not in noted):
                self.parts.append(("", f"{owner}.{name}"))
                self._bind(f"{owner}.{name}", value)
            else:
                self._unnamed.append((owner, name, value, is_wanted))
        return len(self.parts) > count

    def _bind(self, name: str, value: Any) -> None:
        text = self._text(value, name)
        is_itself = isinstance(value, FunctionType | type | ModuleType) and value.__name__ == name.split(".")[-1]
        self.parts.append(("" if is_itself or isinstance(value, ModuleType) else name, text))

    def _function(self, function: FunctionType) -> None:
        reading = self.functions[function] = unsliced(function) if self._whole else read(function, self._is_unsure)
        code, values, name = function.__code__, outside(function), self.names[id(function)]
        self.watch.function(function)
        self.attributes |= reading.attributes
        if {"str", "repr", "format"} & {chain[0] for chain in reading.reads} or "FormattedValue" in reading.text:
            self.attributes.update(WORDING)
        self._any |= ANY_ATTRIBUTE & {*reading.attributes, *(chain[0] for chain in reading.reads)}
        defaults = self._text([function.__defaults__ or (), function.__kwdefaults__ or {}], DEFAULT + name)
        self.parts.append((name, reading.text + defaults))
        self._unnamed += [(name, key, value, False) for key, value in vars(function).items() if key[:2] != "__"]
        if vars(function):
            self.watch.values(function)
        self._own_up(name, reading)
        cells = dict(zip(code.co_freevars, function.__closure__ or (), strict=True))
        roots = dict.fromkeys(chain[0] for chain in reading.reads)
        self.bindings |= {(id(cells.get(root, function.__globals__)), root) for root in roots}
        for root in {*roots, *(root for root, value in values.items() if callable(value))}:
            if root in cells:
                self.watch.cell(cells[root], root)
            else:
                self.watch.binding(function.__globals__, root)
        for chain in reading.reads:
            if chain[0] in values and chain[0] not in ("__class__", "__file__", "__name__"):
                self._follow(name, values[chain[0]], chain)
        if function in self._house:
            self.parts.append(("", "replaced by " + self._text(self._house[function], name, called=name)))

    def _is_unsure(self, function: Any) -> bool:
        """Whether what runs in its name may be other than its text."""
        return function in self._house or self._is_closed(function)

    def _own_up(self, name: str, reading: Reading) -> None:
        found = [] if reading.has_text else [f"The text of {name} cannot be read, so its mark follows its bytecode."]
        said = (reading.attributes - {"open", "input"}) | {chain[0] for chain in reading.reads}
        found += [f"{name} reads a file in play, and the version cannot see into it."] * bool(said & READS_FILES)
        found += [f"{name} uses {word}, and the version cannot see what that gives." for word in sorted(said & BLIND)]
        self.unseen |= dict.fromkeys(found)

    def _follow(self, reader: str, value: Any, chain: tuple[str, ...]) -> None:
        name, *rest = chain
        if not (isinstance(value, ModuleType) and source.is_designers(value)):
            self._bind(name, value)
            return
        space = vars(value)
        if not rest:
            self.unseen[f"{reader} takes the module {name} whole, so the version cannot see what it uses."] = None
        own = [key for key, each in space.items() if key[:2] != "__" and not isinstance(each, ModuleType)]
        for key in rest[:1] or own:
            self.watch.binding(space, key)
            self.bindings.add((id(space), key))
            self._follow(reader, space.get(key), (key, *rest[1:]))

    def _class(self, cls: type) -> None:
        name = self.names[id(cls)]
        self.parts.append(
            (name, self._text([each for each in cls.__bases__ if each is not object] + layout(cls), name))
        )
        self.watch.values(cls, name)
        for key, value in members(cls).items():
            if (key[:2] == "__" and key not in WORDING) or key in validators(cls):
                self._bind(f"{name}.{key}", value)
            else:
                self._unnamed.append((name, key, value, issubclass(cls, Tactic)))
            if issubclass(cls, Enum):
                self.beyond_copying += filter(source.is_designers, wrapped(value) or [value])
        for key, said in field_defaults(cls).items():
            self.beyond_copying += filter(source.is_designers, said)
            self.parts.append((f"{name}.{key}", key + self._text(said, f"{name}.{key}")))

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
            if isinstance(value, CONTAINERS) or is_array(value):
                self.watch.contents(value, name)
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
                held = self._text([inner, dict(getattr(value, "registry", {}))], name)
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
            return f"Dice({value}{' rounded up' * value._round_up})"
        if isinstance(value, Enum):
            return f"{self._text(kind, name)}.{value.name or value.value}"
        if is_array(value):
            is_boxed = str(getattr(value, "dtype", "")) == "object"
            return self._text(value.tolist(), name) if is_boxed else array_text(value)
        if inner := wrapped(value):
            return kind.__name__ + ",".join(self._text(each, name) for each in inner)
        label, is_theirs = self._text(kind, name), source.is_designers_class(kind)
        items: Any = None
        if isinstance(value, Piece):
            self.watch.values(value)
            items = list(vars(value).values())
        if isinstance(value, dict | MappingProxyType):
            items = [*(each for pair in value.items() for each in pair), getattr(value, "default_factory", None)]
        elif isinstance(value, set | frozenset):
            items = sorted(value, key=_order)
        elif isinstance(value, list | tuple | deque | bytearray):
            items = value
        elif isinstance(value, int | float | str):
            items = [next(each for each in (int, float, str) if isinstance(value, each))(value)]
        if is_theirs or isinstance(value, BaseModel | SimpleNamespace):
            state = state_of(value)
            if hasattr(value, "__dict__") and not isinstance(value, BaseModel):
                self.watch.values(value)
            if not isinstance(value, BaseModel) and not dataclasses.is_dataclass(value):
                self._unnamed += [(name, key, each, True) for key, each in state.items()]
                state = {}
            items = [*(items or ()), *(each for pair in state.items() for each in pair)]
            items += [value._house.functions, value._house.tactics] if hasattr(kind, "_stock") else []
        if items is not None:
            return f"{label}[{','.join(self._text(each, name) for each in items)}]"
        return self._foreign(value, name, label)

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


def _model_fields(kind: type) -> Any:
    return kind.model_fields.values() if issubclass(kind, BaseModel) else ()


def _order(value: Any) -> str:
    return ascii(value) if type(value) in SCALARS else ascii(Survey({"": value}).parts)
