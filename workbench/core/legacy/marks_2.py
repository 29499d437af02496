"""The second release's fingerprints of code, kept to match its logs, variants and tactics.

This is a frozen copy of the walk that made them. Its results must not change, so mend nothing here.
"""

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
from workbench.core.code.change_detector import CONTAINERS, array_text, is_array
from workbench.core.code.class_members import field_defaults, layout, members, original, state_of, validators, wrapped
from workbench.core.code.fingerprint import fingerprint
from workbench.core.code.house_rules import GameCode, HouseRules
from workbench.core.code.per_function.name_lookup import outside
from workbench.core.dice.distribution import Dice
from workbench.core.fighter import Tactic
from workbench.core.legacy.marks_2_slices import Sliced, sliced
from workbench.core.pieces.piece import Piece

LETTER = "c"
ONLY_SHOWN = ("card", "derived", "budget", "review", "objection")
SCALARS = (type(None), bool, int, float, complex, str, bytes, range, slice, type(...))
PLAIN_MODULES = ("fractions", "decimal", "datetime", "operator", "re", "typing", "types")
READS_FILES = {"open", "read_text", "read_bytes", "read_csv", "read_excel", "read_table", "read_json", "loadtxt"}
BLIND = {"eval", "exec", "globals", "input", "environ", "getenv", "import_module", "__import__"}
WORDING = ("__str__", "__repr__", "__format__")
ANY_ATTRIBUTE = {"getattr", "vars", "attrgetter", "methodcaller", "__dict__", "asdict", "astuple"}


def code_mark(game_code: GameCode, house: HouseRules, rest: Callable[..., Any] | None = None) -> tuple[str, bool]:
    """Returns the mark of a game's code under house rules, and whether any of that code could not be seen."""
    hooks = {name: hook for name, hook in game_code.hooks.items() if name not in ONLY_SHOWN}
    tactics = {tactic.__name__: tactic for tactic in (*game_code.tactics, *house.tactics.values())}
    roots = {**hooks, **{kind.__name__: kind for kind in game_code.classes}, **tactics, "spends": game_code.spends}
    walk = _Walk(roots | {**game_code.settings, **({"the rest": rest} if rest else {})}, house.replacements(game_code))
    return walk.mark, walk.has_unseen


def house_rule_mark(rule: Any, game_code: GameCode) -> str:
    """Returns the mark of one replaced function or added tactic."""
    return _Walk({"": rule}, is_closed=lambda value: game_code.has(value, asker=rule)).mark


class _Walk:
    def __init__(
        self,
        roots: Mapping[str, Any],
        house: Mapping[FunctionType, FunctionType] | None = None,
        is_closed: Callable[[Any], bool] = lambda value: False,
    ) -> None:
        self.parts: list[tuple[str, str]] = []
        self.has_unseen = False
        self._house, self._is_closed = house or {}, is_closed
        self._functions: dict[FunctionType, Sliced] = {}
        self._attributes: set[str] = set()
        self._names: dict[int, str] = {}
        self._numbers: dict[int, int] = {}
        self._any: set[str] = set()
        self._open: list[int] = []
        self._waiting: deque[Any] = deque()
        self._unnamed: list[tuple[str, str, Any, bool]] = []
        for name, value in roots.items():
            self._bind(name, value)
        while self._waiting or self._take_members(False) or self._take_members(True):
            while self._waiting:
                value = self._waiting.popleft()
                (self._class if isinstance(value, type) else self._function)(value)
        self.mark = fingerprint("\n".join(text for _, text in self.parts), LETTER)

    def _take_members(self, at_last: bool) -> bool:
        noted = {name for each in self._functions.values() for chain in each.written for name in chain[1:]}
        waiting, self._unnamed, count = self._unnamed, [], len(self.parts)
        for owner, name, value, is_wanted in waiting:
            if name in self._attributes or self._any or (at_last and is_wanted and name not in noted):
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
        found = self._functions[function] = sliced(function, lambda each: each in self._house or self._is_closed(each))
        values, name, roots = outside(function), self._names[id(function)], {chain[0] for chain in found.reads}
        self._attributes |= found.attributes
        if {"str", "repr", "format"} & roots or "FormattedValue" in found.text:
            self._attributes.update(WORDING)
        self._any |= ANY_ATTRIBUTE & {*found.attributes, *roots}
        defaults = [function.__defaults__ or (), function.__kwdefaults__ or {}]
        self.parts.append((name, found.text + self._text(defaults, f"a default argument of {name}")))
        self._unnamed += [(name, key, value, False) for key, value in vars(function).items() if key[:2] != "__"]
        said = (found.attributes - {"open", "input"}) | roots
        self.has_unseen |= not found.has_text or bool(said & (READS_FILES | BLIND))
        for chain in found.reads:
            if chain[0] in values and chain[0] not in ("__class__", "__file__", "__name__"):
                self._follow(values[chain[0]], chain)
        if function in self._house:
            self.parts.append(("", "replaced by " + self._text(self._house[function], name, called=name)))

    def _follow(self, value: Any, chain: tuple[str, ...]) -> None:
        name, *rest = chain
        if not (isinstance(value, ModuleType) and source.is_designers(value)):
            self._bind(name, value)
            return
        space = vars(value)
        self.has_unseen |= not rest
        own = [key for key, each in space.items() if key[:2] != "__" and not isinstance(each, ModuleType)]
        for key in rest[:1] or own:
            self._follow(space.get(key), (key, *rest[1:]))

    def _class(self, cls: type) -> None:
        name = self._names[id(cls)]
        self.parts.append(
            (name, self._text([each for each in cls.__bases__ if each is not object] + layout(cls), name))
        )
        for key, value in members(cls).items():
            if (key[:2] == "__" and key not in WORDING) or key in validators(cls):
                self._bind(f"{name}.{key}", value)
            else:
                self._unnamed.append((name, key, value, issubclass(cls, Tactic)))
        for key, said in field_defaults(cls).items():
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
        self._open.append(id(value))
        text = self._inside(value, name)
        self._open.pop()
        return text

    def _reference(self, value: Any, name: str, called: str) -> str:
        value = original(value) if isinstance(value, type) else value
        if not (source.is_designers_class(value) if isinstance(value, type) else source.is_designers(value)):
            inner: Any = vars(value).get("__wrapped__") if isinstance(value, FunctionType) else None
            if source.is_designers(inner):
                held = self._text([inner, dict(getattr(value, "registry", {}))], name)
                return f"{value.__code__.co_qualname.split('.')[0]}{held}"
            home = "" if str(value.__module__).startswith("workbench.") else str(value.__module__)
            return f"{home.split('.')[0].lstrip('_')}.{value.__name__}"
        if self._is_closed(value):
            return f"the game's {value.__name__}"
        if id(value) not in self._numbers:
            own = value.__qualname__.split("<locals>.")[-1]
            self._numbers[id(value)] = len(self._numbers)
            self._names[id(value)] = called or (name if own == "<lambda>" else own)
            self._waiting.append(value)
        return f"{value.__name__}\0{self._numbers[id(value)]}\0"

    def _inside(self, value: Any, name: str) -> str:
        kind = type(value)
        if isinstance(value, Dice):
            return f"Dice({value}{' rounded up' * value.rounds_up})"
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
            if not isinstance(value, BaseModel) and not dataclasses.is_dataclass(value):
                self._unnamed += [(name, key, each, True) for key, each in state.items()]
                state = {}
            items = [*(items or ()), *(each for pair in state.items() for each in pair)]
            items += [value._house.functions, value._house.tactics] if hasattr(kind, "_game_code") else []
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
            self.has_unseen = True
        return label


def _order(value: Any) -> str:
    return ascii(value) if type(value) in SCALARS else ascii(_Walk({"": value}).parts)
