"""The translator reads a rulebook only through these queries, each of which is recorded with its answer.

Compiled code can be reused for another rulebook exactly when that one gives the same answers.
"""

import builtins
import inspect
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from logging import Logger
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from workbench.core.code import source
from workbench.core.code.class_members import original
from workbench.core.fighter import Tactic
from workbench.core.rulebook import Rulebook
from workbench.simulation.compiler.classes import is_named_tuple, kind_of
from workbench.simulation.compiler.kinds import SCALARS, Group, Kind, Member, Static, Thing, clashes, family_of, wider
from workbench.simulation.compiler.starting_values import Code, classes_of, survey_of

MISSING = object()


@dataclass(frozen=True)
class Known(Static):
    """The answer to a query. It also serves as the kind of a function, class or module, which take no memory."""

    value: Any = field(compare=False, repr=False)


@dataclass(frozen=True)
class _Within:
    """The mark of the values that a field starts with. Any that fit this kind would be translated in the same way."""

    kind: Kind

    def covers(self, other: Kind) -> bool:
        return other == self.kind or (not clashes(self.kind) and wider(self.kind, other) == self.kind)


class RulebookReader:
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
            self._marks.append(_Within(value) if question is starting_kind else _mark(value, number, self._met))
            self._answers[question, *about] = Known(self._met.get(id(value), number), value)
        return self._answers[question, *about]

    def allow(self, kind: Kind, question: Callable[..., Any], *about: Any) -> None:
        """Lets another rulebook's answer to `starting_kind` be anything that fits this kind."""
        answer = self.ask(question, *about)
        if _Within(kind).covers(answer.value):
            self._marks[answer.number - 1] = _Within(kind)

    def answers_of(self, book: Rulebook) -> list[Any] | None:
        """Gives another rulebook's answers by number, or None if any would have been translated differently."""
        values: list[Any] = [book]
        met: dict[int, int] = {}
        for (question, *about), mark in zip(self._answers, self._marks, strict=True):
            value = question(*[values[each.number] if type(each) is Known else each for each in about])
            if not (mark.covers(value) if type(mark) is _Within else _mark(value, len(values), met) == mark):
                return None
            values.append(value)
        return values

    def still_hold(self, answers: list[Any]) -> bool:
        """Says whether the answers of a rulebook are good for the lineups that have since been made with it."""
        for (question, *about), mark, known in zip(self._answers, self._marks, answers[1:], strict=True):
            if question in (starting_kind, held_code, Logger.isEnabledFor):  # no other answer can change
                value = question(*[answers[each.number] if type(each) is Known else each for each in about])
                if not (mark.covers(value) if type(mark) is _Within else value is known):
                    return False
        return True


def _value(about: object) -> object:
    return about.value if isinstance(about, Known) else about


def _mark(value: Any, number: int, met: dict[int, int]) -> object:
    """Reduces an answer to what the translator can depend on without making another query."""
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
    if type(value) is range:
        return repr(value)
    if value is MISSING or isinstance(value, BuiltinFunctionType | Kind):
        return value
    return value.__class__, kind_of(value), len(value) if type(value) in (dict, defaultdict) else 0


def _is_told_apart(cls: type) -> bool:
    """Says whether the translator depends on the identity of this class, and not only on its members."""
    return not source.is_designers_class(cls) or is_named_tuple(cls) or issubclass(cls, Enum)


# The questions


def itself(value: Any) -> Any:
    return value


def outside(function: FunctionType, name: str) -> Any:
    """Looks up a closure variable, a global or a builtin."""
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
    """Gives what `super().name` finds for an instance of `cls`, in a method of `child`."""
    parents = cls.__mro__[cls.__mro__.index(child) + 1 :] if child in cls.__mro__ else ()
    return next((vars(parent)[name] for parent in parents if name in vars(parent)), MISSING)


def own_class(book: Rulebook, cls: type) -> Any:
    """Gives the rulebook's copy of a class, whose methods call its house rules."""
    return book.snapshot.copy_of(cls)


def relatives(book: Rulebook, family: Thing) -> Group:
    """Gives the kinds of all the classes of a family that play can meet, whether or not anyone holds them."""
    if family.cls is Tactic:
        return Group(tuple(Thing(original(tactic_class(book, at))) for at in range(len(book.tactics))))
    return Group(tuple(Thing(each) for each in classes_of(book) if family_of(each) is family.cls))


def starting_kind(book: Rulebook, cls: type, name: str) -> Kind:
    return survey_of(book).kind(cls, name)


def held_code(book: Rulebook, code: Code) -> Any:
    return survey_of(book).code(code, MISSING)


def declared_class(cls: type) -> Thing:
    """Gives the kind of the objects of a class, which may be a rulebook's private copy."""
    return Thing(original(cls))


def is_subclass(cls: type, parent: type) -> bool:
    return issubclass(cls, parent)


def function_of(wrapper: Any) -> Any:
    return wrapper.fget if isinstance(wrapper, property) else wrapper.__func__


def setter_of(wrapper: property) -> Any:
    return wrapper.fset or MISSING


def factory(init: FunctionType, name: str) -> Any:
    """Gives the `default_factory` that a dataclass's own `__init__` calls for a field."""
    spellings = {f"_dflt_{name}", f"__dataclass_dflt_{name}__"}.intersection(init.__code__.co_freevars)
    return next((outside(init, each) for each in spellings), MISSING)


def of_member(cls: type[Enum], at: int, name: str) -> Any:
    return vars(Member(cls).every[at]).get(f"_{name}_" if name in ("name", "value") else name, MISSING)


def default(function: FunctionType, name: str) -> Any:
    code = function.__code__
    last = zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False)
    return {**dict(last), **(function.__kwdefaults__ or {})}.get(name, MISSING)


def part(whole: Any, at: int) -> Any:
    """Gives an item of a tuple, or of a dict taken as alternating keys and values."""
    return list(whole.items())[at // 2][at % 2] if isinstance(whole, dict) else whole[at]


def game_kind(book: Rulebook, name: str) -> Thing:
    return Thing(getattr(book.game, name))


def scene_kind(book: Rulebook) -> Kind | None:
    classes = getattr(book, "scene_classes", ()) or [book.scene_class]
    return wider(*(Thing(each) for each in classes if each)) if any(classes) else None


def decides_outcome(book: Rulebook) -> bool:
    return book.game.decides_outcome


def has_rests(book: Rulebook) -> bool:
    return book.has_parts or book.is_rest


def place_name(book: Rulebook) -> str:
    return book.game.places.value if book.game.places else ""


def tactic_class(book: Rulebook, at: int) -> type:
    tactic = list(book.tactics.values())[at]
    return tactic if inspect.isclass(tactic) else type(tactic)


def extra_count(book: Rulebook, name: str) -> int:
    return len(getattr(book, name))


def extra(book: Rulebook, name: str, at: int) -> Any:
    return getattr(book, name)[at]
