"""Calls of the designer's functions, and of the methods of a table or a tactic, which are told apart by their kind."""

import ast
import inspect
from functools import lru_cache
from types import FunctionType
from typing import NamedTuple

from workbench.core.code import source
from workbench.core.code.syntax import TELLING
from workbench.core.dice import stream
from workbench.core.table import Table
from workbench.simulation.compiler import reading
from workbench.simulation.compiler.kinds import TACTIC, WORD, Group, Unsupported, Value, is_named_tuple
from workbench.simulation.compiler.operations import arithmetic, remembering, storage
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.flow import NONE, Flow, Path, grouped, parts
from workbench.simulation.compiler.plan import TABLE
from workbench.simulation.compiler.reading import MISSING, Known
from workbench.simulation.compiler.syntax.scope import Routine, Scope


class Arguments(NamedTuple):
    placed: list[Value]
    named: dict[str, Value]

    def after(self, receiver: Value) -> "Arguments":
        return Arguments([receiver, *self.placed], self.named)


def arguments_of(scope: Scope, node: ast.Call) -> Arguments:
    """Worked out in Python's order, whatever the order of the parameters."""
    placed = spread(scope, node.args, node)
    if any(each.arg is None for each in node.keywords):
        raise Unsupported("passes arguments with **")
    return Arguments(placed, {str(each.arg): argument(scope, each.value, node) for each in node.keywords})


def spread(scope: Scope, nodes: list[ast.expr], call: ast.Call | None = None) -> list[Value]:
    values = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            group = storage.sequence(scope.flow, scope.value(node.value))
            if not isinstance(group.kind, Group):
                raise Unsupported("spreads a list with *")
            values += parts(group)
        else:
            values.append(argument(scope, node, call) if call else scope.value(node))
    return values


def argument(scope: Scope, node: ast.expr, call: ast.Call) -> Value:
    """A lambda takes a copy of the variables it borrows, so it is allowed only where they cannot change under it."""
    if not isinstance(node, ast.Lambda):
        return scope.value(node)
    own = Routine(scope.routine.function, node).parameters
    names = sorted({each.id for each in ast.walk(node.body) if isinstance(each, ast.Name)} & {*scope.names} - {*own})
    changing = {each.target.id for each in ast.walk(call) if isinstance(each, ast.NamedExpr)}
    if node.args.defaults or node.args.kwonlyargs or changing & {*names}:
        raise Unsupported("has a lambda with defaults, or with a variable that := sets")
    values = [scope.flow.variables[scope.names[name]] for name in names]
    borrowed = tuple((name, value.kind) for name, value in zip(names, values, strict=True))
    return Value(Routine(scope.routine.function, node, borrowed), grouped(values).cells)


def routine_of(callee: Value) -> Value:
    if isinstance(callee.kind, Routine):
        return callee
    function = callee.kind.value if isinstance(callee.kind, Known) else None
    if not isinstance(callee.kind, Known) or not isinstance(function, FunctionType):
        raise Unsupported(f"calls {getattr(function, '__name__', callee.kind)}, which the compiler does not know")
    if source.is_library(function.__code__.co_filename):
        raise Unsupported(f"calls {function.__name__}, which the compiler does not know")
    tree = source.definition(function)
    if tree is None:
        raise Unsupported(f"calls {function.__name__}, which is not a def whose text can be read")
    return Value(Routine(callee.kind, tree))


def check_callable(callee: Value) -> None:
    """Blame an unknown function before its arguments."""
    if not is_named_tuple(getattr(callee.kind, "value", None)):
        routine_of(callee)


def call(scope: Scope, callee: Value, arguments: Arguments) -> Value:
    known = callee.kind.value if isinstance(callee.kind, Known) else None
    if is_named_tuple(known):
        return _named_tuple(scope, known, arguments)
    routine = routine_of(callee)
    assert isinstance(routine.kind, Routine)
    values = bound(scope, routine.kind, arguments)
    if getattr(known, "__code__", None) is stream.draw_at.__code__:
        return arithmetic.draw_at(scope.flow, *values)
    if is_generator(routine.kind.tree):
        raise Unsupported("keeps a generator instead of looping over it")
    if callee.kind == scope.program.remembered and not scope.is_designers:
        return remembering.recalled(scope.flow, values[1], lambda: scope.program.call(scope.flow, routine, values))
    return scope.program.call(scope.flow, routine, values)


@lru_cache(maxsize=4096)
def is_generator(tree: ast.AST) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(tree))


def bound(scope: Scope, routine: Routine, arguments: Arguments) -> list[Value]:
    """Every argument by position, defaults too."""
    declared, names = routine.tree.args, routine.parameters
    called = getattr(routine.tree, "name", "a lambda")
    if declared.vararg or declared.kwarg:
        raise Unsupported(f"calls {called}, which takes *args or **kwargs")
    given = dict(zip(names, arguments.placed, strict=False))
    may_be_named = set(names[max(len(given), len(declared.posonlyargs)) :])
    is_matched = len(arguments.placed) <= len(names) - len(declared.kwonlyargs) and {*arguments.named} <= may_be_named
    given |= arguments.named
    for name in names:
        if name not in given and isinstance(routine.tree, ast.FunctionDef):
            default = scope.ask(reading.default, routine.function, name)
            if default.value is not MISSING:
                given[name] = scope.outside(default, name)
    if not is_matched or len(given) < len(names):
        raise Unsupported(f"calls {called} with arguments that do not match it")
    return [given[name] for name in names]


def _named_tuple(scope: Scope, cls: type | None, arguments: Arguments) -> Value:
    assert cls
    given = _matched(inspect.signature(cls), arguments, cls.__name__)
    return grouped(
        [each if isinstance(each, Value) else scope.literal(each) for each in given], tuple.__new__(cls).__class__
    )


def _matched(signature: inspect.Signature, arguments: Arguments, name: str) -> list[Value]:
    try:
        matched = signature.bind(*arguments.placed, **arguments.named)
    except TypeError:
        raise Unsupported(f"calls {name} with arguments that do not match it") from None
    matched.apply_defaults()
    return list(matched.arguments.values())


# The table


def table_method(scope: Scope, name: str) -> Value:
    return scope.outside(scope.ask(reading.attribute, Table, name), f"table.{name}")


def on_table(scope: Scope, table: Value, name: str, arguments: Arguments) -> Value:
    assert table.kind == TABLE
    if name not in (*TELLING, "choose"):
        return call(scope, table_method(scope, name), arguments.after(table))
    given = _matched(inspect.signature(getattr(Table, name)), arguments.after(table), name)
    return _choose(scope.flow, *given[3:]) if name == "choose" else NONE


def _choose(flow: Flow, wish: Value, options: Value) -> Value:
    """`Table.choose`, for options that are written out."""
    wish, options = flow.present(wish), flow.present(options)
    if not (isinstance(options.kind, Group) and options.kind.cls is dict and parts(options)):
        raise Unsupported("offers options that are not written out as a dict")
    names = parts(options)[::2]
    if any(each.kind != WORD for each in (wish, *names)):
        raise Unsupported("makes a choice that is not between plain words")
    is_known, is_allowed, first = "false", "false", "-1"
    for name, allowed in reversed(list(zip(names, parts(options)[1::2], strict=True))):
        is_it, is_open = flow.holds(name.cell, "eq", wish.cell), truth(flow, allowed)
        is_known, is_allowed = flow.pick(is_it, "true", is_known, "i1"), flow.pick(is_it, is_open, is_allowed, "i1")
        first = flow.pick(is_open, name.cell, first)
    flow.hand_back_if(flow.negated(is_known))
    flow.hand_back_if(flow.holds(first, "eq", -1))
    return Value(WORD, (flow.pick(is_allowed, wish.cell, first),))


# Tactics


def on_tactic(scope: Scope, node: ast.Call, tactic: Value, name: str, child: Known | None = None) -> Value:
    """Run the version of a method that this tactic's class has; with `child`, the one that `super()` finds there."""
    if tactic.kind != TACTIC:
        raise Unsupported("uses super() outside a tactic")
    flow, arguments = scope.flow, arguments_of(scope, node).after(tactic)
    flow.plan.tactic_methods.add(name)
    storage.rely_on(flow, TACTIC, "__getattribute__")
    users: dict[Known, list[int]] = {}
    for at, cls in enumerate(scope.program.tactics):
        method = scope.ask(reading.inherited, cls, child, name) if child else scope.ask(reading.attribute, cls, name)
        if method.value is not MISSING:
            users.setdefault(method, []).append(at)
    if not users or not all(isinstance(method.value, FunctionType) for method in users):
        raise Unsupported(f"calls {name}, which is not an ordinary method of the tactics")
    which = flow.load(tactic.cell, 0, "head")
    results: list[Path] = []

    def dispatch() -> None:
        for method, numbers in users.items():
            is_theirs = "false"
            for number in numbers:
                is_theirs = flow.get(f"or i1 {is_theirs}, {flow.holds(which, 'eq', number)}")

            def run(method: Known = method) -> None:
                scope.mark(node, method)
                flow.leave(results, call(scope, Value(method), arguments))

            flow.when(is_theirs, run)
        flow.hand_back(f"asks for {name} of a tactic that has no such method")

    flow.follow(dispatch, [])
    return flow.meet(results)
