"""Translates the supported builtins and functions of `math`. Any other is declined."""

import ast
import bisect
import functools
import heapq
import itertools
import math
import operator
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.simulation.compiler.classes import is_enum
from workbench.simulation.compiler.kinds import (
    FLAG,
    FLOAT,
    NUMBERS,
    TICKETS,
    UNSET,
    WHOLE,
    WHOLES,
    WORD,
    Items,
    Kind,
    Unsupported,
    Value,
    View,
    is_dict,
)
from workbench.simulation.compiler.operations import arithmetic, storage
from workbench.simulation.compiler.operations.arithmetic import calculate, number
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.flow import NO_VALUE, Flow, Path, grouped, parts
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.operations.story_text import TEXTS
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, snippets, words
from workbench.simulation.compiler.syntax.iteration import Walk, listed, walk_of, walk_or_value
from workbench.simulation.compiler.syntax.library import in_python, ordering, tickets
from workbench.simulation.compiler.syntax.library.callbacks import Callback, callback
from workbench.simulation.compiler.syntax.library.iterators import expect, running
from workbench.simulation.compiler.syntax.scope import Scope

Translation = Callable[[Scope, ast.Call], Value]
MOST_PLACES = 15
OPERATORS = {"add": "+", "sub": "-", "mul": "*", "floordiv": "//", "truediv": "/", "mod": "%"}
OPERATORS |= {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


def _of_values(translate: Callable[..., Value], least: int = 1, most: int = 1) -> Translation:
    def translation(scope: Scope, node: ast.Call) -> Value:
        expect(node, least, most)
        return translate(scope.flow, *[scope.value(each) for each in node.args])

    return translation


def _of_numbers(translate: Callable[..., Value], least: int = 1, most: int = 1) -> Translation:
    return _of_values(lambda flow, *values: translate(flow, *[number(flow, each) for each in values]), least, most)


def _either_way(convert: Callable[..., Value]) -> Callable[..., Value]:
    return lambda flow, value, *more: flow.split(flow.present(value), lambda each: convert(flow, each, *more))


def _by_python(function: Callable[..., Any], result: Kind) -> Translation:
    """Leaves a pure function to Python, which suits one that is called with few different values."""
    return _of_values(lambda flow, *values: memoised(flow, function, values, result), 0, 255)


def _as_written(text: str) -> Translation:
    """Translates a function of two values, `a` and `b`, as the expression that it stands for."""

    def translation(scope: Scope, node: ast.Call) -> Value:
        expect(node, 2, 2)
        return snippets.value(scope, node, text, a=scope.value(node.args[0]), b=scope.value(node.args[1]))

    return translation


def _bisect(function: Callable[..., Any], scope: Scope, node: ast.Call) -> Value:
    expect(node, 2, 2)
    items, wanted = (scope.value(each) for each in node.args)
    return calls.helper(scope, function, storage.sequence(scope.flow, items), wanted)


def _on_heap(function: Callable[..., Any], count: int, scope: Scope, node: ast.Call) -> Value:
    expect(node, count, count)
    items, *more = (scope.value(each) for each in node.args)
    storage.changeable(scope.flow, (items := scope.flow.present(items)).kind)
    return calls.helper(scope, function, items, *more)


def _from_c(name: str, flow: Flow, *values: Value) -> Value:
    return flow.from_real(FLOAT, arithmetic.from_c(flow, name, *map(flow.real, values)))


def _log(flow: Flow, value: Value, base: Value | None = None) -> Value:
    found = _from_c("log", flow, value)
    return calculate(flow, found, "/", _from_c("log", flow, base)) if base else found


def _sqrt(flow: Flow, value: Value) -> Value:
    return flow.from_real(FLOAT, arithmetic.finite(flow, arithmetic.builtin(flow, "sqrt", flow.real(value))))


def _round(flow: Flow, value: Value, places: Value | None = None) -> Value:
    if places is None:
        return arithmetic.to_whole(flow, value, "rint")
    if places.kind in WHOLES and places.cell.isdigit() and int(places.cell) <= MOST_PLACES:
        return arithmetic.to_places(flow, value, int(places.cell))
    if value.kind in WHOLES:
        return memoised(flow, round, [whole(value.cell), places], WHOLE)
    raise Unsupported(f"rounds to a number of places that is not written out, from 0 to {MOST_PLACES}", Remedy.PLACES)


def _to_whole(rounding: str, scope: Scope, node: ast.Call) -> Value:
    match node:
        case ast.Call(args=[ast.BinOp(left, ast.Div(), right)], keywords=[]):
            return arithmetic.quotient(scope.flow, scope.value(left), scope.value(right), rounding)
    return _of_numbers(partial(arithmetic.to_whole, rounding=rounding))(scope, node)


def _int(scope: Scope, node: ast.Call) -> Value:
    def converted(flow: Flow, value: Value, *base: Value) -> Value:
        if base or (value := flow.present(value)).kind == WORD:
            return memoised(flow, int, [value, *base], WHOLE)
        return arithmetic.to_whole(flow, number(flow, value), "trunc")

    match node:
        case ast.Call(args=[ast.BinOp(op=ast.Div())]):
            return _to_whole("trunc", scope, node)
    return _of_values(_either_way(converted), 1, 2)(scope, node)


def _float(scope: Scope, node: ast.Call) -> Value:
    def converted(flow: Flow, value: Value) -> Value:
        if (value := flow.present(value)).kind == WORD:
            return memoised(flow, float, [value], FLOAT)
        return flow.from_real(FLOAT, flow.real(number(flow, value)))

    match node:
        case ast.Call(args=[ast.Constant("inf" | "-inf" as text)], keywords=[]):
            return scope.literal(float(text))
    return _of_values(_either_way(converted))(scope, node)


def _shown(function: Callable[[Any], str], scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 1)
    value = scope.value(node.args[0])
    return words.own_text(scope, value, function) or words.shown(function, scope.flow, value)


def _list(scope: Scope, node: ast.Call) -> Value:
    expect(node, 0, 1)
    if node.args:
        return listed(scope, node, walk_of(scope, node.args[0]))
    return containers.blank(scope, list, (scope.key, node))


def _len(flow: Flow, items: Value) -> Value:
    if isinstance((items := flow.present(items)).kind, View):
        items = Value(items.kind.table, items.cells)
    if isinstance(items.kind, Known) and is_enum(items.kind.value):
        return whole(len(items.kind.value))
    if (items := flow.narrowed(items, to_word=True)).kind == WORD:
        return memoised(flow, len, [items], WHOLE)
    if is_dict(items.kind):
        return whole(len(parts(items)) // 2)
    return whole(storage.own_length(flow, items) or storage.length(flow, items))


def _reduce(scope: Scope, node: ast.Call) -> Value:
    expect(node, 2, 3)
    combine, walk = callback(scope, node.args[0], node), walk_of(scope, node.args[1])
    return _folded(scope, node, walk, combine, *[scope.value(each) for each in node.args[2:]])


def _prod(scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 1)
    walk = walk_of(scope, node.args[0])
    return _folded(scope, node, walk, lambda total, item: calculate(scope.flow, total, "*", item), whole(1))


def _folded(scope: Scope, node: ast.Call, walk: Walk, combine: Callback, start: Value = NO_VALUE) -> Value:
    flow, key = scope.flow, (scope.key, node, "result")

    def take(item: Value) -> None:
        flow.variables[key] = item if start == NO_VALUE else combine(flow.variables[key], item)

    flow.variables[key] = start
    (running(scope, node, walk, combine) if start == NO_VALUE else walk).run(take)
    return flow.present(flow.variables[key], UNSET)


def _statistic(function: Callable[..., float], scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 1)
    items = listed(scope, node, walk_of(scope, node.args[0]))
    if isinstance(items.kind, Items) and items.kind.item not in (*WHOLES, UNSET) and function is in_python.mean:
        raise Unsupported("takes the mean of fractions", Remedy.LOOP)
    return calls.helper(scope, function, items)


def _next(scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 2)
    flow, walk = scope.flow, walk_or_value(scope, node.args[0])
    if isinstance(walk, Value) and walk.kind == TICKETS and not node.args[1:]:
        return tickets.take(flow, walk)
    if not isinstance(walk, Walk) or (walk.item and walk.is_reversible):  # as a list or a range is
        raise Unsupported("calls next on something that is not made on the spot", Remedy.ON_THE_SPOT)
    otherwise = scope.value(node.args[1]) if node.args[1:] else None
    ends: list[Path] = []

    def search() -> Value:
        walk.run(lambda item: flow.leave(ends, item))
        scope.mark(node, "none")
        return otherwise or flow.hand_back()

    flow.follow(search, ends)
    return flow.meet(ends)


def _any_or_all(is_any: bool, scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 1)
    flow, walk = scope.flow, walk_of(scope, node.args[0], any_order=True)
    ends: list[Path] = []

    def look_at(item: Value) -> None:
        settles = truth(flow, item) if is_any else flow.negated(truth(flow, item))
        scope.branch(node, settles, lambda: flow.leave(ends, scope.literal(is_any)))

    flow.follow(lambda: walk.run(look_at) or scope.literal(not is_any), ends)
    return flow.meet(ends)


def _sum(scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 2, *["start"] * (len(node.args) == 1))
    flow, key, walk = scope.flow, (scope.key, node, "sum"), walk_of(scope, node.args[0])

    def add(item: Value) -> None:
        (total, lost), item = parts(flow.variables[key]), number(flow, item)
        if arithmetic.IS_SUM_COMPENSATED and not (total.kind in WHOLES and item.kind in WHOLES):
            lost = calculate(flow, lost, "+", arithmetic.lost_in_adding(flow, total, item))
        flow.variables[key] = grouped([calculate(flow, total, "+", item), lost])

    starts = [*node.args[1:], *(each.value for each in node.keywords)]
    start = flow.plain(flow.present(scope.value(starts[0]))) if starts else whole(0)
    if start.kind not in NUMBERS:
        if start.kind in TEXTS:
            flow.hand_back()
        return _folded(
            scope, node, walk, lambda total, item: snippets.value(scope, node, "a + b", a=total, b=item), start
        )
    flow.variables[key] = grouped([start, scope.literal(0.0)])
    walk.run(add)
    total, lost = parts(flow.variables[key])
    if arithmetic.IS_SUM_COMPENSATED and total.kind not in WHOLES:
        return Value(total.kind, calculate(flow, total, "+", lost).cells)
    return total


LIBRARY: dict[Any, Translation] = {
    abs: _of_numbers(arithmetic.absolute),
    all: partial(_any_or_all, False),
    any: partial(_any_or_all, True),
    bool: _of_values(lambda flow, value: flow.flag(truth(flow, value))),
    chr: _by_python(chr, WORD),
    divmod: _of_numbers(lambda flow, a, b: grouped([calculate(flow, a, sign, b) for sign in ("//", "%")]), 2, 2),
    float: _float,
    format: _of_values(words.styled, 1, 2),
    int: _int,
    len: _of_values(_len),
    list: _list,
    max: partial(ordering.extreme, ast.Gt()),
    min: partial(ordering.extreme, ast.Lt()),
    next: _next,
    itertools.count: tickets.count_call,
    ord: _by_python(ord, WHOLE),
    pow: _of_numbers(lambda flow, base, exponent: calculate(flow, base, "**", exponent), 2, 2),
    repr: partial(_shown, repr),
    round: _of_numbers(_round, 1, 2),
    sorted: ordering.sorted_call,
    str: partial(_shown, str),
    sum: _sum,
    math.fabs: _of_numbers(lambda flow, x: flow.from_real(FLOAT, arithmetic.builtin(flow, "fabs", flow.real(x)))),
    math.pow: _of_numbers(partial(_from_c, "pow"), 2, 2),
    math.sqrt: _of_numbers(_sqrt),
    **{getattr(math, name): partial(_to_whole, name) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): _of_numbers(partial(_from_c, name)) for name in arithmetic.FROM_C},
    math.log: _of_numbers(_log, 1, 2),
    math.prod: _prod,
    **{each: _by_python(each, WHOLE) for each in (math.comb, math.factorial, math.perm)},
    **{each: _by_python(each, WHOLE) for each in (math.gcd, math.isqrt, math.lcm)},
    **{each: _by_python(each, FLOAT) for each in (math.atan2, math.degrees, math.dist, math.hypot, math.radians)},
    **{each: _by_python(each, FLAG) for each in (math.isclose, math.isfinite, math.isinf)},
    **{getattr(operator, name): _as_written(f"a {sign} b") for name, sign in OPERATORS.items()},
    bisect.bisect_left: partial(_bisect, in_python.bisect_left),
    bisect.bisect_right: partial(_bisect, in_python.bisect_right),
    functools.reduce: _reduce,
    heapq.heapify: partial(_on_heap, in_python.heapify, 1),
    heapq.heappop: partial(_on_heap, in_python.heappop, 1),
    heapq.heappush: partial(_on_heap, in_python.heappush, 2),
    heapq.nlargest: partial(ordering.first_few, True),
    heapq.nsmallest: partial(ordering.first_few, False),
    statistics.mean: partial(_statistic, in_python.mean),
    statistics.median: partial(_statistic, in_python.median),
}
