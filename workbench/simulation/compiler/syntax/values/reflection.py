"""Translates the builtins that ask about an object's class, or that reach an attribute by its name."""

import ast
from abc import ABCMeta
from collections.abc import Callable, Sequence
from enum import EnumType
from functools import partial
from types import NoneType

from pydantic import BaseModel

from workbench.core.code import source
from workbench.core.code.class_members import original
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import hints_of, is_field
from workbench.simulation.compiler.kinds import (
    FLAG,
    FLOAT,
    NOTHING,
    NUMBER,
    NUMBERS,
    SCALARS,
    TEXT,
    UNSET,
    WHOLE,
    WHOLE_OR_FLAG,
    WHOLES,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Member,
    Method,
    OneOf,
    OrWord,
    Static,
    Thing,
    Unsupported,
    Value,
    differ,
    is_storable,
    join,
    options_of,
    wider,
    within,
)
from workbench.simulation.compiler.operations import dispatch
from workbench.simulation.compiler.operations.entries import known_word
from workbench.simulation.compiler.operations.flow import NONE, Path, parts
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.starting_values import words_of
from workbench.simulation.compiler.syntax import calls, members
from workbench.simulation.compiler.syntax.closures import shares_variables
from workbench.simulation.compiler.syntax.scope import Scope, assigned_in

# The classes that a value of each kind may have in plain Python. A whole number may stand for a flag.
CLASSES: dict[Kind, tuple[type, ...]] = {FLAG: (bool,), FLOAT: (float,), NUMBER: (bool, int, float), WORD: (str,)}
CLASSES |= {WHOLE: (bool, int), WHOLE_OR_FLAG: (bool, int), TEXT: (str,), NOTHING: (NoneType,)}
USUAL_METACLASSES = type, ABCMeta, EnumType, type(BaseModel)
UNFORESEEN = Remedy.IF_ELIF.after(
    "reaches an attribute by a name that it lacks, or that is not of the same type as the others named there"
)


# Classes


def isinstance_call(scope: Scope, node: ast.Call) -> Value:
    if len(node.args) != 2 or node.keywords:
        raise Unsupported("calls isinstance with arguments that do not match it", Remedy.ARGUMENTS)
    return is_instance(scope, scope.value(node.args[0]), _classes_named(scope, node.args[1]))


def _classes_named(scope: Scope, node: ast.expr) -> list[Known]:
    def flattened(value: Value) -> list[Known]:
        if isinstance(value.kind, Group) and value.kind.cls is tuple:
            return [each for part in parts(value) for each in flattened(part)]
        if not (isinstance(value.kind, Known) and isinstance(value.kind.value, type)):
            raise Unsupported("calls isinstance with a class that is not written out", Remedy.ARGUMENTS)
        return [value.kind]

    match node:
        case ast.Tuple(nodes):
            return [each for part in nodes for each in _classes_named(scope, part)]
        case ast.BinOp(left, ast.BitOr(), right):
            return _classes_named(scope, left) + _classes_named(scope, right)
    return flattened(scope.value(node))


def is_instance(scope: Scope, value: Value, parents: Sequence[Known]) -> Value:
    flow, kind = scope.flow, value.kind
    if any(type(original(each.value)) not in USUAL_METACLASSES for each in parents):
        raise Unsupported("calls isinstance with a class that has its own way of answering", Remedy.PLAIN_CLASS)
    if isinstance(kind, Maybe):
        is_there, inner = flow.holds(value.cell, "ne", 0), Value(kind.inner, value.cells[1:])
        yes, no = (partial(is_instance, scope, each, parents) for each in (inner, NONE))
        return flow.when(is_there, yes, no)

    if isinstance(kind, OrWord):
        return flow.split(value, lambda each: is_instance(scope, each, parents))
    fits = partial(_is_within, scope, parents)
    if isinstance(kind, Thing):
        flow.plan.needs_exact_classes = True
        return dispatch.is_one_of(flow, value, filter(fits, members.classes_of(scope, kind)))
    flow.plan.needs_true_flags |= kind == FLAG
    if len(answers := {fits(each) for each in _classes_of(kind)}) != 1:
        raise Unsupported(
            f"calls isinstance on {kind}, of which the compiler does not know the exact class", Remedy.ONE_TYPE
        )
    return scope.literal(answers.pop())


def narrow(scope: Scope, test: ast.expr, is_true: bool) -> None:
    """Narrows the variables that a test has found not to be None, or to be of some classes."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            narrow(scope, inner, not is_true)
        case ast.BoolOp(operator, operands) if isinstance(operator, ast.And) == is_true:
            may_assign = ast.NamedExpr in map(type, ast.walk(test)) or shares_variables(scope, test, scope.names)
            for each in () if may_assign else operands:
                narrow(scope, each, is_true)
        case ast.Compare(
            (ast.Name() | ast.NamedExpr()) as variable, [ast.Is() | ast.IsNot() as relation], [ast.Constant(None)]
        ):
            narrow(scope, variable, isinstance(relation, ast.IsNot) == is_true)
        case ast.NamedExpr(variable):
            narrow(scope, variable, is_true)
        case ast.Name(name) if is_true and name in scope.names:
            value = scope.flow.variables[scope.names[name]]
            if isinstance(value.kind, Maybe) and value.kind.absent == NOTHING:
                scope.flow.variables[scope.names[name]] = Value(value.kind.inner, value.cells[1:])
        case ast.Call(ast.Name("isinstance"), [ast.Name(name), wanted], []) if name in scope.names:
            value = scope.flow.variables[scope.names[name]]
            is_plain = all(isinstance(each, ast.Name | ast.Tuple | ast.Load) for each in ast.walk(wanted))
            if (
                is_plain
                and isinstance(value.kind, Thing)
                and getattr(scope.look_up("isinstance").kind, "value", None) is isinstance
            ):
                fits = partial(_is_within, scope, _classes_named(scope, wanted))
                kind = wider(*(Thing(cls) for cls in members.classes_of(scope, value.kind) if fits(cls) == is_true))
                if kind != UNSET and join(value.kind, kind) == value.kind:
                    scope.flow.variables[scope.names[name]] = Value(kind, value.cells)


def _is_within(scope: Scope, parents: Sequence[Known], cls: type) -> bool:
    return any(scope.ask(queries.is_subclass, members.own_class(scope, cls), each).value for each in parents)


def _classes_of(kind: Kind) -> tuple[type, ...]:
    if isinstance(kind, Items):
        return (kind.sort,) if kind.sort else (list, tuple)
    return (kind.cls,) if isinstance(kind, Group | Keyed | Member | Made) else CLASSES.get(kind, ())


def type_call(scope: Scope, node: ast.Call) -> Value:
    given = calls.arguments_of(scope, node)
    if len(given.placed) != 1 or given.named:
        raise Unsupported("calls type with arguments that do not match it", Remedy.ARGUMENTS)
    if isinstance((value := given.placed[0]).kind, Thing | Member):
        return class_of(scope, value)
    if not all(each in CLASSES or isinstance(each, Maybe | OrWord) for each in within(value.kind)):
        raise Unsupported(f"calls type on {value.kind}", Remedy.ISINSTANCE, value.kind)
    *arms, last = (partial(Value, scope.ask(queries.itself, cls)) for cls in SCALARS)
    return scope.flow.switch(memoised(scope.flow, _place_of_type, [value], WHOLE).cell, arms, last)


def _place_of_type(value: object) -> int:
    return list(SCALARS).index(type(value))


def class_of(scope: Scope, value: Value) -> Value:
    if isinstance(value.kind, Member):
        return Value(members.own_class(scope, value.kind.cls))
    scope.flow.plan.needs_exact_classes = True
    return dispatch.by_class(scope.flow, value, partial(members.own_class, scope), lambda own, _: Value(own))


def callable_call(scope: Scope, node: ast.Call) -> Value:
    def answer(value: Value) -> Value:
        kind = value.kind
        if isinstance(kind, Maybe):
            is_there = scope.flow.holds(value.cell, "ne", 0)
            return scope.flow.when(is_there, partial(answer, Value(kind.inner)), partial(answer, NONE))
        if isinstance(kind, Method) or kind in CLASSES:
            return scope.literal(isinstance(kind, Method))
        options = options_of(kind) if isinstance(kind, Static | OneOf) else ()
        if not options or not all(callable(getattr(each, "value", None)) for each in options):
            raise Unsupported(f"asks whether {kind} can be called", Remedy.ONE_TYPE, kind)
        return scope.literal(True)

    if len(node.args) != 1 or node.keywords:
        raise Unsupported("calls callable with arguments that do not match it", Remedy.ARGUMENTS)
    return answer(scope.value(node.args[0]))


# Attributes by name


def _given(scope: Scope, node: ast.Call, *counts: int) -> list[Value]:
    placed, named = calls.arguments_of(scope, node)
    if named or len(placed) not in counts:
        raise Unsupported(f"calls {ast.unparse(node.func)} with arguments that do not match it", Remedy.ARGUMENTS)
    if (name := scope.flow.present(placed[1])).kind != WORD:
        raise Unsupported(f"names an attribute by {name.kind}", Remedy.ARGUMENTS, name.kind)
    if (known_word(scope.flow, name) or "").startswith("__"):
        raise Unsupported("names an attribute that starts with two underscores", Remedy.PLAIN_CLASS)
    return [placed[0], name, *placed[2:]]


def _on_object(scope: Scope, owner: Value, name: str, use: Callable[[Value], Value], otherwise: Value) -> Value:
    """Emits `use(owner)`, or gives `otherwise` for None, which has no attributes of its own."""
    if isinstance(owner.kind, Maybe):
        yes, no = (
            partial(_on_object, scope, each, name, use, otherwise)
            for each in (Value(owner.kind.inner, owner.cells[1:]), NONE)
        )
        return scope.flow.when(scope.flow.holds(owner.cell, "ne", 0), yes, no)
    if name in getattr(getattr(owner.kind, "cls", None), "_fields", ()) and isinstance(owner.kind, Group):
        return use(owner)
    if not (owner == NONE or isinstance(owner.kind, Thing)):
        raise Unsupported(f"asks whether {owner.kind} has {name}", Remedy.FIELD, owner.kind)
    return otherwise if owner == NONE else use(owner)


def hasattr_call(scope: Scope, node: ast.Call) -> Value:
    owner, name = _given(scope, node, 2)

    def has(word: str) -> Value:
        def look(own: Value) -> Value:
            return members.has_attribute(scope, own, word) if isinstance(own.kind, Thing) else scope.literal(True)

        return _on_object(scope, owner, word, look, scope.literal(False))

    return _by_name(scope, node, owner, name, has)


def getattr_call(scope: Scope, node: ast.Call) -> Value:
    owner, name, *default = _given(scope, node, 2, 3)

    def read(word: str) -> Value:
        if not default:
            return scope.attribute(owner, word)
        return _on_object(
            scope, owner, word, lambda own: members.attribute(scope, own, word, lambda: default[0]), *default
        )

    return _by_name(scope, node, owner, name, read)


def setattr_call(scope: Scope, node: ast.Call) -> Value:
    owner, name, value = _given(scope, node, 3)

    def write(word: str) -> Value:
        members.set_attribute(scope, owner, word, value)
        return NONE

    return _by_name(scope, node, owner, name, write, value.kind)


def _by_name(
    scope: Scope, node: ast.Call, owner: Value, name: Value, use: Callable[[str], Value], kept: Kind | None = None
) -> Value:
    """Branches to each attribute that a word may name. Which those are is a guess, and any other hands back.

    The results must have one kind. It is that of most of the attributes whose names the game has as words, counting
    methods only if the result is called.
    """
    flow = scope.flow
    if (word := known_word(flow, name)) is not None:
        return use(word)
    scope.program.ask_for_words()
    mentioned, others = _names(scope, owner.kind.inner if isinstance(owner.kind, Maybe) else owner.kind, kept)
    ends: list[Path] = []

    def attempt(word: str) -> None:
        scope.mark(node, word)
        flow.leave(ends, flow.attempt(partial(use, word), flow.decline_quietly))

    def branch(words: list[str]) -> None:
        arms = [partial(attempt, each) for each in words]
        flow.switch(name.cell, arms, lambda: None, [[flow.plan.word(each)] for each in words])

    branch(mentioned)
    is_called = _is_called(node, scope.routine.tree)
    kind = kept or _commonest([each.value.kind for each in ends if _is_code(each.value.kind) in (is_called, None)])
    branch([word for word, own in others.items() if _suits(own, kind, kept)])
    strays = [each for each in ends if not kept and join(kind, each.value.kind) != kind]
    flow.follow(lambda: flow.hand_back(UNFORESEEN), [])
    for stray in strays:
        flow.block = stray.block
        flow.follow(lambda: flow.hand_back(UNFORESEEN), [])
    return flow.meet([each for each in ends if each not in strays])


def _is_called(node: ast.Call, function: ast.AST) -> bool:
    """Says whether a function calls this result, at once or by the variable that it is given to."""
    every = list(ast.walk(function))
    callees = [each.func for each in every if isinstance(each, ast.Call)]
    givings = [each for each in every if isinstance(each, ast.Assign | ast.NamedExpr) and each.value is node]
    variables = {name for each in givings for name in assigned_in(each)}
    return any(each is node or getattr(each, "id", None) in variables for each in callees)


def _is_code(kind: Kind) -> bool | None:
    """Says whether a value is there to be called, or gives None if it may or may not be."""
    kind = kind.inner if isinstance(kind, Maybe) else kind
    return None if isinstance(kind, Static | OneOf) or kind == NOTHING else isinstance(kind, Method)


def _suits(field: Kind, wanted: Kind, is_set: object) -> bool:
    return join(field, wanted) == (field if is_set else wanted)


def _names(scope: Scope, kind: Kind, kept: Kind | None) -> tuple[list[str], dict[str, Kind]]:
    """Gives the attributes whose names the game has as words, and the kinds of the designer's other fields."""
    inference, words = scope.flow.plan.inference, words_of(scope.program.reading.book.value)
    prefixes = tuple(word for word in words if word[1:].endswith("_"))  # as in f"do_{action}"
    suffixes = tuple(word for word in words if word[:-1].startswith("_"))
    mentioned, others = set(), dict[str, Kind]()
    for cls in members.classes_of(scope, kind):
        own = [name for parent in cls.__mro__ if source.is_designers_class(parent) for name in vars(parent)]
        for name in {*own, *hints_of(cls), *getattr(cls, "_fields", ()), *inference.names_kept(cls)}:
            is_mentioned = name in words or name.startswith(prefixes) or name.endswith(suffixes)
            if name.startswith("_") or not (is_mentioned or (is_field(cls, name) and inference.is_open(cls, name))):
                continue
            held = inference.field(cls, name) if isinstance(kind, Thing) else UNSET
            if not is_mentioned:
                others[name] = wider(others.get(name, UNSET), held)
            elif not kept or held == UNSET or _suits(held, kept, True) or {held, kept} <= {*NUMBERS} - {FLAG}:
                mentioned.add(name)
    return sorted(mentioned), {name: others[name] for name in sorted(others) if is_storable(others[name])}


def _commonest(kinds: list[Kind]) -> Kind:
    if sum(each in WHOLES for each in kinds) > sum(each in (FLOAT, NUMBER) for each in kinds):
        kinds = [each for each in kinds if each not in (FLOAT, NUMBER)]  # or no result could be an index
    groups = [[each for each in kinds if not differ(each, kind)] for kind in kinds if kind != NOTHING]
    best = max(groups, key=lambda group: (len(group), group[0] in WHOLES), default=kinds or [WHOLE])
    return best[0] if differ(*best) else wider(*best)
