"""Holds the variables of the function, lambda or comprehension that is being translated."""

import ast
import copy
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from logging import Logger, RootLogger
from pathlib import Path as FilePath
from re import Pattern
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, Protocol, Self

from workbench.core.code import source
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import kind_of, stranger_in
from workbench.simulation.compiler.kinds import (
    CLASH,
    SCALARS,
    UNSET,
    Group,
    Items,
    Keyed,
    Kind,
    Member,
    Unsupported,
    Value,
    clashes,
    differ,
    join,
    wider,
)
from workbench.simulation.compiler.operations import keyed, storage
from workbench.simulation.compiler.operations.assembly import bits
from workbench.simulation.compiler.operations.flow import NO_VALUE, NONE, Arm, Flow, Path, grouped
from workbench.simulation.compiler.plan import TABLE
from workbench.simulation.compiler.queries import MISSING, Known, RulebookReader
from workbench.simulation.compiler.remedies import Remedy

CACHE: type = type(cache(abs))
WRAPPERS = MethodType, partial, CACHE  # of a function, perhaps with some of its arguments
STATIC = *WRAPPERS, Logger, RootLogger, Pattern
LONGEST_TUPLE = 16  # a longer global one is data, like a list


@dataclass(frozen=True)
class Routine(Kind):
    """The kind of a def, or of a lambda within one. A lambda's cells hold the variables that it captures."""

    function: Known
    tree: ast.FunctionDef | ast.Lambda
    borrowed: tuple[tuple[str, Kind], ...] = ()

    def __str__(self) -> str:
        return "a lambda or an inner function"

    @property
    def width(self) -> int:
        return sum(kind.width for _, kind in self.borrowed)

    @property
    def parameters(self) -> list[str]:
        arguments = self.tree.args
        every = *arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs, arguments.vararg, arguments.kwarg
        return [each.arg for each in every if each]


class Program(Protocol):
    is_out_inputs: set[str] | None

    @property
    def reading(self) -> RulebookReader: ...

    def call(self, flow: Flow, routine: Value, arguments: Sequence[Value]) -> Value: ...

    def ask_for_words(self) -> None: ...


class Scope(ABC):
    walkers: Mapping[Any, Callable[["Scope", ast.Call], Any]]  # for functions such as `range`, which give a Walk

    def __init__(self, program: Program, flow: Flow, routine: Routine, key: object) -> None:
        self.program, self.flow, self.routine, self.key = program, flow, routine, key
        self.ask = program.reading.ask
        self.filename = routine.function.value.__code__.co_filename
        self.is_designers = not source.is_engine(self.filename)
        self.names: dict[str, object] = {}  # each local's key among the flow's variables
        self.declare([*routine.parameters, *dict(routine.borrowed), *assigned_in(routine.tree)])
        self.returns: list[Path] = []
        self.loops: list[tuple[list[Path], list[Path]]] = []  # the paths of each one's `break` and `continue`
        self.on_yield: Callable[[Value], object] | None = None
        self.callers: tuple[Routine, ...] = ()  # the generators and inner functions that this one is written out within

    @abstractmethod
    def value(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def test(self, node: ast.expr) -> str:
        """Gives the one-bit condition that an expression is true."""

    @abstractmethod
    def receiver(self, node: ast.Call) -> Value | None:
        """Evaluates the object that a method is called on. That may run code, so it must be done only once."""

    @abstractmethod
    def attribute(self, owner: Value, name: str) -> Value: ...

    @abstractmethod
    def call_on(self, node: ast.Call, receiver: Value | None) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abstractmethod
    def play(self, arguments: Sequence[Value]) -> Value:
        """Translate the whole routine, and give what it returns."""

    @property
    def is_outermost(self) -> bool:
        """Says whether this is a function's own scope, and not that of something which is written out within it."""
        return isinstance(self.key, str)

    def declare(self, names: Iterable[str]) -> None:
        for name in names:
            self.names[name] = self.key, name
            self.flow.variables[self.key, name] = NO_VALUE

    def inner(self, node: object, names: Iterable[str]) -> Self:
        """Makes the scope of a comprehension, which has variables of its own."""
        inner = copy.copy(self)
        inner.names, inner.key = dict(self.names), (self.key, node)
        inner.declare(names)
        return inner

    def mark(self, *branch: object) -> None:
        if self.is_designers:
            self.flow.mark((self.key, *branch))

    def branch(self, node: object, condition: str, yes: Arm, no: Arm = lambda: None) -> Value:
        needs_marks = self.is_designers and condition not in self.flow.marked_conditions
        before = self.flow.take_back_mark() if needs_marks else None

        def marked(arm: Arm, which: bool) -> Value | None:
            if needs_marks:
                self.mark(before, node, which)
            return arm()

        if condition in ("true", "false"):  # so a game pays only for the pieces it uses
            return marked(yes if condition == "true" else no, condition == "true") or NONE
        return self.flow.when(condition, lambda: marked(yes, True), lambda: marked(no, False))

    def decline(self, why: Unsupported) -> Value:
        """Hands back the fights that reach code which cannot be translated, so that the others are still compiled."""
        self.flow.hand_back(why.in_full)

    def look_up(self, name: str) -> Value:
        if name in self.names:
            return self.flow.present(self.flow.variables[self.names[name]], UNSET)
        return self.outside(self.ask(queries.outside, self.routine.function, name), name)

    def literal(self, value: Any) -> Value:
        kind = SCALARS.get(type(value))
        if kind is None or (type(value) is int and not -(2**63) <= value < 2**63):
            raise Unsupported(f"uses {value!r}", Remedy.SMALLER if kind else Remedy.PLAIN_VALUES)
        if value is None:
            return NONE
        cell = self.flow.plan.word(value) if type(value) is str else bits(value) if type(value) is float else int(value)
        return Value(kind, (str(cell),))

    def outside(self, known: Known, name: str, as_list: bool = False) -> Value:
        """Translates a value from outside the function. Numbers and strings become constants; the rest is data."""
        value = known.value
        if value is MISSING:
            raise Unsupported(f"uses {name}, which is not defined", Remedy.IMPORT)
        if value is NotImplemented:
            self.flow.hand_back("leaves a comparison or a sum to the other side, with NotImplemented")
        if type(value) in SCALARS:
            return self.literal(value)
        if is_static(value):
            return Value(known)
        if type(value) is list and any(map(is_static, value)):
            return self._functions_listed(known, name)
        kind = kind_of(value)
        if isinstance(kind, Member):
            return Value(kind, (str(kind.place(value)),))
        if isinstance(kind, Group) and (as_list or len(value) > LONGEST_TUPLE) and kind.cls is tuple:
            kind = kind if differ(*kind.parts) else Items(wider(*kind.parts), True, None, tuple)
        if isinstance(kind, Group):
            return grouped(
                [self.outside(self.ask(queries.part, known, at), name) for at in range(len(value))], kind.cls
            )
        inference, field = self.flow.plan.inference, f"global {known.number}"
        if type(value) in (dict, defaultdict) and inference.is_in_memory(field):
            kind = Keyed(Items(UNSET, True), dict)
        elif type(value) in (dict, defaultdict):
            found = [self.ask(queries.part, known, at) for at in range(2 * len(value))]
            pairs = zip(self.alike(found[::2], name), self.alike(found[1::2], name), strict=True)
            return keyed.written_out(self.flow, field, [each for pair in pairs for each in pair], are_distinct=True)
        if kind == CLASH:
            if "random" in type(getattr(value, "__self__", value)).__module__:
                raise Unsupported("uses a random generator of its own instead of table.roll", Remedy.ROLL)
            if isinstance(inner := getattr(value, "__wrapped__", None), FunctionType):
                raise Unsupported(f"calls {defined_at(inner)}, which a library has wrapped", Remedy.UNDECORATED)
            if callable(value):
                raise Unsupported(f"uses {name}, a library's {type(value).__name__}", Remedy.TOP_LEVEL)
            if stranger := stranger_in(value):
                raise Unsupported(f"uses {name}, and so {stranger}", Remedy.PLAIN_VALUES)
            raise Unsupported(f"uses {name}, a global {type(value).__name__}", Remedy.PLAIN_VALUES)
        inference.note_classes(kind)
        self.flow.plan.globals[field] = known.number
        return self.given(field, inference.from_origin(field, kind))

    def _functions_listed(self, known: Known, name: str) -> Value:
        """Translates a list that holds functions or classes, which cannot be data, as a constant."""
        items = [self.outside(self.ask(queries.part, known, at), name) for at in range(self.ask(len, known).value)]
        if clashes(item := reduce(join, [each.kind for each in items])):
            raise Unsupported(f"uses {name}, a global list whose items differ in type", Remedy.ONE_TYPE)
        return self.flow.widened(grouped(items), Items(item, True, None, list))

    def alike(self, rivals: Sequence[Known], name: str) -> list[Value]:
        """Translates outside values of which one will be picked. Tuples of different lengths become lists."""
        are_ragged = len({len(each.value) if type(each.value) is tuple else -1 for each in rivals}) > 1
        return [self.outside(each, name, are_ragged) for each in rivals]

    def given(self, field: str, kind: Kind) -> Value:
        """Reads data that is packed as if it were a field of the table."""
        self.flow.plan.table_fields[field] = kind
        return storage.field(self.flow, Value(TABLE, (self.flow.context("table"),)), field)


def defined_at(function: FunctionType) -> str:
    """Names a function with its own line, since a hook is called from no line of the designer's."""
    code = function.__code__
    return f"{function.__name__} (line {code.co_firstlineno} of {FilePath(code.co_filename).name})"


def is_static(value: object) -> bool:
    return isinstance(value, FunctionType | BuiltinFunctionType | ModuleType | type) or type(value) in STATIC


def assigned_in(tree: ast.AST) -> list[str]:
    """Lists the variables that a function or a target sets, but not those of its comprehensions and inner functions."""
    names, borrowed, waiting = [], [], [tree]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef) and node is not tree:
            names.append(node.name)
        elif isinstance(node, ast.Nonlocal):
            borrowed += node.names
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.MatchAs | ast.MatchStar | ast.ExceptHandler) and node.name:
            names.append(node.name)
            waiting += ast.iter_child_nodes(node)
        elif isinstance(node, ast.comprehension):
            waiting += node.ifs
        elif node is tree or not isinstance(node, ast.Lambda):
            waiting += ast.iter_child_nodes(node)
    return [name for name in names if name not in borrowed]
