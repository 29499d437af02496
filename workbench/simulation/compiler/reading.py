"""The translator's only view of a rulebook: every question that it asks is kept, with a mark of the answer.

Compiled code suits another rulebook exactly when that gives the same answers, so there is no second guess at what the
code depends on.
"""

import builtins
import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from workbench.core.rulebook import Rulebook
from workbench.simulation.compiler.classes import is_named_tuple, kind_of
from workbench.simulation.compiler.kinds import SCALARS, Kind, Thing

MISSING = object()


@dataclass(frozen=True)
class Known(Kind):
    """An answer. It is also the kind of a function, class or module, which need no cells."""

    number: int
    value: Any = field(compare=False, repr=False)


class Reading:
    def __init__(self, book: Rulebook) -> None:
        self.book = Known(0, book)
        self._answers: dict[tuple[Any, ...], Known] = {}
        self._marks: list[object] = []
        self._met: dict[int, int] = {}

    @property
    def is_begun(self) -> bool:
        return bool(self._marks)

    def ask(self, question: Callable[..., Any], *about: Any) -> Known:
        if (question, *about) not in self._answers:
            value, number = question(*(_value(each) for each in about)), len(self._marks) + 1
            self._marks.append(_mark(value, number, self._met))
            self._answers[question, *about] = Known(self._met.get(id(value), number), value)
        return self._answers[question, *about]

    def answers_of(self, book: Rulebook) -> list[Any] | None:
        """Another rulebook's answers by number, or None if any would have been translated differently."""
        values: list[Any] = [book]
        met: dict[int, int] = {}
        for (question, *about), mark in zip(self._answers, self._marks, strict=True):
            value = question(*[values[each.number] if type(each) is Known else each for each in about])
            if _mark(value, len(values), met) != mark:
                return None
            values.append(value)
        return values


def _value(about: object) -> object:
    return about.value if isinstance(about, Known) else about


def _mark(value: Any, number: int, met: dict[int, int]) -> object:
    """All that the translator may make of a value without asking more."""
    if isinstance(value, FunctionType | ModuleType | type):
        if met.setdefault(id(value), number) != number:
            return "as answer", met[id(value)]
        if isinstance(value, FunctionType):
            return value.__code__.co_filename, value.__code__
        if isinstance(value, type) and _is_told_apart(value):
            return value
        return type(value)
    if isinstance(value, Enum):
        return type(value), value._name_
    if type(value) in SCALARS:
        return type(value), value.hex() if type(value) is float else value
    if value is MISSING or isinstance(value, BuiltinFunctionType | Thing):
        return value
    return value.__class__, kind_of(value), len(value) if type(value) is dict else 0


def _is_told_apart(cls: type) -> bool:
    """Whether the translator goes by which class this is, and not only by what it has."""
    return cls.__module__.startswith(("builtins", "workbench.core.")) or is_named_tuple(cls) or issubclass(cls, Enum)


# The questions


def itself(value: Any) -> Any:
    return value


def outside(function: FunctionType, name: str) -> Any:
    """A closure variable, a global or a builtin."""
    names = function.__code__.co_freevars
    if name in names:
        try:
            return (function.__closure__ or ())[names.index(name)].cell_contents
        except ValueError:
            return MISSING
    space = function.__globals__ if name in function.__globals__ else vars(builtins)
    return space.get(name, MISSING)


def attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, type):
        if issubclass(owner, Enum) and name in owner.__members__:
            return owner[name]
        return next((vars(parent)[name] for parent in owner.__mro__ if name in vars(parent)), MISSING)
    return vars(owner).get(name, MISSING) if hasattr(owner, "__dict__") else MISSING


def inherited(cls: type, child: type, name: str) -> Any:
    """What `super().name` finds for an instance of `cls`, in a method of `child`."""
    parents = cls.__mro__[cls.__mro__.index(child) + 1 :] if child in cls.__mro__ else ()
    return next((vars(parent)[name] for parent in parents if name in vars(parent)), MISSING)


def own_class(book: Rulebook, cls: type) -> Any:
    """The rulebook's copy of a class, whose methods call its house rules."""
    return book.snapshot.copy_of(cls)


def function_of(wrapper: Any) -> Any:
    return wrapper.fget if isinstance(wrapper, property) else wrapper.__func__


def of_member(cls: type[Enum], at: int, name: str) -> Any:
    return vars(list(cls)[at]).get(f"_{name}_" if name in ("name", "value") else name, MISSING)


def default(function: FunctionType, name: str) -> Any:
    code = function.__code__
    last = zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False)
    return {**dict(last), **(function.__kwdefaults__ or {})}.get(name, MISSING)


def part(whole: Any, at: int) -> Any:
    """Of a tuple, or of a dict's keys and values by turns."""
    return list(whole.items())[at // 2][at % 2] if isinstance(whole, dict) else whole[at]


def game_kind(book: Rulebook, name: str) -> Thing:
    return Thing(getattr(book.game, name))


def scene_kind(book: Rulebook) -> Thing | None:
    return Thing(book.scene_class) if book.scene_class else None


def decides_outcome(book: Rulebook) -> bool:
    return book.game.decides_outcome


def place_name(book: Rulebook) -> str:
    return book.game.places.value if book.game.places else ""


def tactic_count(book: Rulebook) -> int:
    return len(book.tactics)


def tactic_class(book: Rulebook, at: int) -> type:
    tactic = list(book.tactics.values())[at]
    return tactic if inspect.isclass(tactic) else type(tactic)


def extra_count(book: Rulebook, name: str) -> int:
    return len(getattr(book, name))


def extra(book: Rulebook, name: str, at: int) -> Any:
    return getattr(book, name)[at]
