"""Translates calls of the designer's functions, and of the table's methods."""

import ast
import inspect
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from types import FunctionType
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.code.syntax import TELLING
from workbench.core.dice import stream
from workbench.core.dice.distribution import GUIDE_SHIFT, Dice, as_dice, total_at
from workbench.core.errors import whole_number
from workbench.core.table import Table
from workbench.learning import field_readers
from workbench.learning.learner_table import LearnerTable
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import is_named_tuple
from workbench.simulation.compiler.kinds import (
    WHOLE,
    WORD,
    Group,
    Inner,
    Items,
    Keyed,
    Maybe,
    Thing,
    Unsupported,
    Value,
    holds_inner,
)
from workbench.simulation.compiler.operations import arithmetic, storage
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.flow import NONE, Path, grouped, parts
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.plan import DICE_BY_WORD, PLACES, ROLL_CALL, SPARES, TABLE
from workbench.simulation.compiler.queries import MISSING, Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import closures, helpers, keywords, learned_tactics, wrappers
from workbench.simulation.compiler.syntax.scope import CACHE, WRAPPERS, Routine, Scope, defined_at
from workbench.simulation.figures.counting_table import CountingTable


class Arguments(NamedTuple):
    placed: list[Value]
    named: dict[str, Value]

    def after(self, receiver: Value) -> "Arguments":
        return Arguments([receiver, *self.placed], self.named)


def arguments_of(scope: Scope, node: ast.Call) -> Arguments:
    """Evaluates a call's arguments in Python's order, whatever the order of the parameters."""
    placed = spread(scope, node.args, node)
    named: dict[str, Value] = {}
    for each in node.keywords:
        value = argument(scope, each.value, node)
        more = {each.arg: value} if each.arg else keywords.spread(scope, value)
        if twice := sorted(more.keys() & named.keys()):
            raise Unsupported(f"gives the argument {twice[0]} twice", Remedy.ARGUMENTS)
        named |= more
    return Arguments(placed, named)


def spread(scope: Scope, nodes: list[ast.expr], call: ast.Call | None = None) -> list[Value]:
    values = []
    for node in nodes:
        if isinstance(node, ast.Starred):
            group = storage.sequence(scope.flow, scope.value(node.value))
            if not isinstance(group.kind, Group):
                raise Unsupported("spreads a list with *", Remedy.NAME_EACH)
            values += parts(group)
        else:
            values.append(argument(scope, node, call) if call else scope.value(node))
    return values


def argument(scope: Scope, node: ast.expr, call: ast.Call) -> Value:
    """Evaluates one argument. A lambda captures variables by value, so they must not change during the call."""
    if isinstance(node, ast.Lambda):
        return closures.closure(scope, node, scope.names, call)
    value = scope.value(node)
    return closures.resolved(scope, value, call) if isinstance(value.kind, Inner) else value


def call_inner(scope: Scope, node: ast.Call, function: Inner) -> Value:
    arguments, tree, names = arguments_of(scope, node), function.tree, dict(function.names)
    if not closures.shares_variables(scope, tree, names):
        return call(scope, closures.closure(scope, tree, names, tree), arguments)
    return closures.written_out(scope, node, function, bound(scope, Routine(scope.routine.function, tree), arguments))


def routine_of(callee: Value) -> Value:
    if isinstance(callee.kind, Routine):
        return callee
    function = callee.kind.value if isinstance(callee.kind, Known) else None
    if isinstance(function, type) and source.is_designers_class(function):
        raise Unsupported(f"makes a new {function.__name__}", Remedy.PLAIN_CLASS)
    if function is print:
        raise Unsupported("calls print", Remedy.TELL)
    if function is Fraction or function is Decimal:
        raise Unsupported(f"makes a {function.__name__}", Remedy.DIVIDE)
    if not isinstance(callee.kind, Known):
        raise Unsupported(f"calls {callee.kind}", Remedy.BY_NAME)
    if not isinstance(function, FunctionType) or source.is_library(function.__code__.co_filename):
        name = getattr(function, "__name__", callee.kind)
        raise Unsupported(f"calls {name}, which the compiler does not know", Remedy.LOOP_OR_ENTER)
    tree = source.tree_of(function.__code__)
    if tree is None:
        raise Unsupported(f"calls {defined_at(function)}, whose text cannot be read", Remedy.READABLE)
    return Value(Routine(callee.kind, tree))


def check_callable(callee: Value) -> None:
    """Declines an unknown function now, so that the message names it and not one of its arguments."""
    known = getattr(callee.kind, "value", None)
    if not is_named_tuple(known) and type(known) not in WRAPPERS:
        routine_of(callee)


def call(scope: Scope, callee: Value, arguments: Arguments) -> Value:
    known = callee.kind.value if isinstance(callee.kind, Known) else None
    if isinstance(callee.kind, Known) and type(known) in WRAPPERS:
        function, placed, named = wrappers.unwrapped(scope, callee.kind)
        if type(known) is CACHE:
            return _call_cached(scope, function, arguments)
        return call(scope, function, Arguments([*placed, *arguments.placed], named | arguments.named))
    if is_named_tuple(known):
        return _named_tuple(scope, known, arguments)
    routine = routine_of(callee)
    assert isinstance(routine.kind, Routine)
    values = bound(scope, routine.kind, arguments)
    if getattr(known, "__code__", None) is stream.draw_at.__code__:
        return arithmetic.draw_at(scope.flow, *values)
    if getattr(known, "__code__", None) is as_dice.__code__:
        return values[0] if values[0].kind == Thing(Dice) else dice_from(scope, values[0])
    if getattr(known, "__code__", None) is total_at.__code__ and values[0].kind == Thing(Dice):
        return _total_at(scope, *values)
    if known is whole_number:
        return memoised(scope.flow, whole_number, values, WHOLE)
    if known is field_readers.read:
        return learned_tactics.read(scope, helper, *values)
    if is_generator(routine.kind.tree):
        raise Unsupported("keeps a generator instead of looping over it", Remedy.ON_THE_SPOT)
    return scope.program.call(scope.flow, routine, values)


def _call_cached(scope: Scope, function: Value, arguments: Arguments) -> Value:
    def afresh(given: list[Value]) -> Value:
        count = len(arguments.placed)
        return call(scope, function, Arguments(given[:count], dict(zip(arguments.named, given[count:], strict=True))))

    return wrappers.through_cache(scope, function, [*arguments.placed, *arguments.named.values()], afresh)


def helper(scope: Scope, function: Any, *values: Value) -> Value:
    return call(scope, Value(scope.ask(queries.itself, function)), Arguments(list(values), {}))


def dice_from(scope: Scope, text: Value) -> Value:
    """Looks dice up by their text. The words that a fight starts with are parsed beforehand, others as they come."""
    flow, text = scope.flow, scope.flow.narrowed(scope.flow.present(text), to_word=True)
    if text.kind == Thing(Dice):
        return text
    if text.kind != WORD:
        raise Unsupported(f"makes dice from {text.kind}", Remedy.NAMES, text.kind)
    by_word = scope.given(DICE_BY_WORD, Items(Maybe(Thing(Dice)), True))
    return flow.when(
        flow.holds(text.cell, "ult", storage.length(flow, by_word)),
        lambda: flow.present(storage.item_within(flow, by_word, text.cell)),
        lambda: memoised(flow, Dice, [text], Thing(Dice)),
    )


def _total_at(scope: Scope, dice: Value, draw: Value) -> Value:
    """Emits `total_at` without bounds checks, since a die's tables cover every draw."""
    flow, cell = scope.flow, arithmetic.counted(scope.flow, draw)
    guide, ends, totals = (storage.field(flow, dice, name) for name in ("_guide", "_ends", "_totals"))
    found: list[Path] = []

    def lap() -> None:
        at = flow.variables["total's place"]
        is_past = flow.holds(cell, "sge", storage.item_within(flow, ends, at.cell).cell)
        flow.when(is_past, lambda: None, lambda: flow.leave(found, at), is_rare=True)
        flow.variables["total's place"] = Value(at.kind, (flow.get(f"add i64 {at.cell}, 1"),))

    flow.hand_back_if(flow.holds(cell, "uge", stream.DRAWS))
    flow.variables["total's place"] = storage.item_within(flow, guide, flow.get(f"lshr i64 {cell}, {GUIDE_SHIFT}"))
    flow.repeat("total", lap)
    return storage.item_within(flow, totals, flow.meet(found).cell)


@lru_cache(maxsize=4096)
def is_generator(tree: ast.AST) -> bool:
    """Says whether a function yields. What an inner function does is its own affair."""
    children = [each for each in ast.iter_child_nodes(tree) if not isinstance(each, ast.FunctionDef | ast.Lambda)]
    return isinstance(tree, ast.Yield | ast.YieldFrom) or any(map(is_generator, children))


def bound(scope: Scope, routine: Routine, arguments: Arguments) -> list[Value]:
    """Lists every argument by position, defaults included."""
    declared, called = routine.tree.args, getattr(routine.tree, "name", "a lambda")
    by_place = [each.arg for each in (*declared.posonlyargs, *declared.args)]
    given, extra = dict(zip(by_place, arguments.placed, strict=False)), arguments.placed[len(by_place) :]
    may_be_named = {each.arg for each in (*declared.args, *declared.kwonlyargs)}
    named = {name: each for name, each in arguments.named.items() if name in may_be_named}
    others = {name: each for name, each in arguments.named.items() if name not in may_be_named}
    is_matched = (declared.vararg or not extra) and (declared.kwarg or not others) and not named.keys() & given.keys()
    given |= named
    if declared.vararg:
        given[declared.vararg.arg] = grouped(extra)
    if declared.kwarg:
        given[declared.kwarg.arg] = keywords.gathered(scope, routine.tree, others)
    values = [given.get(name) or _default(scope, routine, name) for name in routine.parameters]
    if not is_matched or None in values:
        raise Unsupported(f"calls {called} with arguments that do not match it", Remedy.ARGUMENTS)
    if any(each and holds_inner(each.kind) for each in values):
        raise Unsupported(closures.LEAVES, Remedy.TOP_LEVEL)
    return [each for each in values if each]


def _default(scope: Scope, routine: Routine, name: str) -> Value | None:
    if routine.tree is not source.tree_of(routine.function.value.__code__):
        return closures.default(scope, routine.tree, name)
    found = scope.ask(queries.default, routine.function, name)
    return None if found.value is MISSING else scope.outside(found, name)


def _named_tuple(scope: Scope, cls: type | None, arguments: Arguments) -> Value:
    assert cls
    given = matched(inspect.signature(cls), arguments, cls.__name__)
    return grouped(
        [each if isinstance(each, Value) else scope.literal(each) for each in given], tuple.__new__(cls).__class__
    )


def matched(signature: inspect.Signature, arguments: Arguments, name: str) -> list[Value]:
    try:
        found = signature.bind(*arguments.placed, **arguments.named)
    except TypeError:
        raise Unsupported(f"calls {name} with arguments that do not match it", Remedy.ARGUMENTS) from None
    found.apply_defaults()
    return list(found.arguments.values())


# The table


def table_method(scope: Scope, name: str) -> Value:
    return scope.outside(scope.ask(queries.attribute, CountingTable, name), f"table.{name}")


def on_table(scope: Scope, table: Value, name: str, arguments: Arguments) -> Value:
    if not learned_tactics.is_watched(scope, name):
        return on_usual_table(scope, table, name, arguments)
    if name == "choose":
        given = matched(inspect.signature(Table.choose), arguments.after(table), name)
        arguments = Arguments([*given[1:-1], learned_tactics.as_flags(scope.flow, given[-1])], {})
    return call(scope, Value(scope.ask(queries.attribute, LearnerTable, name)), arguments.after(table))


def on_usual_table(scope: Scope, table: Value, name: str, arguments: Arguments) -> Value:
    assert table.kind == TABLE
    if name == "_summoned":
        return _summoned(scope, table, *arguments.placed)
    if name not in (*TELLING, "choose"):
        return call(scope, table_method(scope, name), arguments.after(table))
    given = matched(inspect.signature(getattr(Table, name)), arguments.after(table), name)
    return _choose(scope, *given[3:]) if name == "choose" else NONE


def _summoned(scope: Scope, table: Value, name: Value, side: Value) -> Value:
    """Emits `Table._summoned`, using fighters that were made beforehand."""
    flow, fighters = scope.flow, storage.field(scope.flow, table, "fighters")
    assert isinstance(fighters.kind, Items)
    roll_call = scope.given(ROLL_CALL, Items(WORD, False))
    spares = scope.given(SPARES, Items(Group((WORD, fighters.kind.item)), False))
    fighter = helper(scope, helpers.newcomer, fighters, roll_call, spares, name, side)
    if place := scope.ask(queries.place_name, scope.program.reading.book).value:
        usual = scope.given(PLACES, Items(storage.field(flow, fighter, place).kind, True))
        storage.set_field(flow, fighter, place, storage.item(flow, usual, side))
    return fighter


def _choose(scope: Scope, wish: Value, options: Value) -> Value:
    """Emits `Table.choose`, which for options that are written out takes no loop."""
    flow, wish, options = scope.flow, scope.flow.present(wish), scope.flow.present(options)
    if isinstance(options.kind, Keyed) and options.kind.cls is dict and wish.kind == WORD:
        return helper(scope, helpers.choose, wish, options)
    if not (isinstance(options.kind, Group) and options.kind.cls is dict and parts(options)):
        raise Unsupported("offers options that are not written out as a dict", Remedy.OPTIONS)
    names = parts(options)[::2]
    if any(each.kind != WORD for each in (wish, *names)):
        raise Unsupported("makes a choice that is not between plain words", Remedy.OPTIONS)
    is_known, is_allowed, first = "false", "false", "-1"
    for name, allowed in reversed(list(zip(names, parts(options)[1::2], strict=True))):
        is_it, is_open = flow.holds(name.cell, "eq", wish.cell), truth(flow, allowed)
        is_known, is_allowed = flow.pick(is_it, "true", is_known, "i1"), flow.pick(is_it, is_open, is_allowed, "i1")
        first = flow.pick(is_open, name.cell, first)
    flow.hand_back_if(flow.negated(is_known))
    flow.hand_back_if(flow.holds(first, "eq", -1))
    return Value(WORD, (flow.pick(is_allowed, wish.cell, first),))
