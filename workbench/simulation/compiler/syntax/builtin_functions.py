"""Translates the supported builtins and functions of `math`. Any other is declined."""

import ast
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from workbench.simulation.compiler.kinds import FLOAT, UNSET, WHOLES, Maybe, Unsupported, Value, is_dict
from workbench.simulation.compiler.operations import arithmetic, storage
from workbench.simulation.compiler.operations.arithmetic import calculate, number
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import ordered, truth
from workbench.simulation.compiler.operations.flow import NO_VALUE, Flow, Path, grouped, parts
from workbench.simulation.compiler.syntax import calls, containers, helpers, words
from workbench.simulation.compiler.syntax.iteration import Walk, listed, walk_of, walk_through
from workbench.simulation.compiler.syntax.scope import Scope

Translation = Callable[[Scope, ast.Call], Value]
MOST_PLACES = 15


def _expect(node: ast.Call, least: int, most: int, *keywords: str) -> None:
    if not least <= len(node.args) <= most or any(each.arg not in keywords for each in node.keywords):
        raise Unsupported(f"calls {ast.unparse(node.func)} in a way that the compiler does not know")


def _of_values(translate: Callable[..., Value], least: int = 1, most: int = 1) -> Translation:
    def translation(scope: Scope, node: ast.Call) -> Value:
        _expect(node, least, most)
        return translate(scope.flow, *[scope.value(each) for each in node.args])

    return translation


def _of_numbers(translate: Callable[..., Value], least: int = 1, most: int = 1) -> Translation:
    return _of_values(lambda flow, *values: translate(flow, *[number(flow, each) for each in values]), least, most)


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
    if places.kind not in WHOLES or not places.cell.isdigit() or int(places.cell) > MOST_PLACES:
        raise Unsupported(f"rounds to a number of places that is not written out, from 0 to {MOST_PLACES}")
    return arithmetic.to_places(flow, value, int(places.cell))


def _to_whole(rounding: str, scope: Scope, node: ast.Call) -> Value:
    match node:
        case ast.Call(args=[ast.BinOp(left, ast.Div(), right)], keywords=[]):
            return arithmetic.quotient(scope.flow, scope.value(left), scope.value(right), rounding)
    return _of_numbers(partial(arithmetic.to_whole, rounding=rounding))(scope, node)


def _float(scope: Scope, node: ast.Call) -> Value:
    match node:
        case ast.Call(args=[ast.Constant("inf" | "-inf" as text)], keywords=[]):
            return scope.literal(float(text))
    return _of_numbers(lambda flow, value: flow.from_real(FLOAT, flow.real(value)))(scope, node)


def _list(scope: Scope, node: ast.Call) -> Value:
    _expect(node, 0, 1)
    return (
        listed(scope, node, walk_of(scope, node.args[0]))
        if node.args
        else containers.blank(scope, list, (scope.key, node))
    )


def _len(flow: Flow, items: Value) -> Value:
    items = flow.present(items)
    if is_dict(items.kind):
        return whole(len(parts(items)) // 2)
    return whole(storage.own_length(flow, items) or storage.length(flow, items))


def _has_key(node: ast.Call) -> bool:
    return any(each.arg == "key" for each in node.keywords)


def _sorted(scope: Scope, node: ast.Call) -> Value:
    """Emits `sorted`. As in Python, it takes all the items, then works out all their keys, and then compares."""
    _expect(node, 1, 1, "key", "reverse")
    flow, walk = scope.flow, walk_of(scope, node.args[0], any_order=not _has_key(node))
    named = {each.arg: calls.argument(scope, each.value, node) for each in node.keywords}
    reverse = whole(arithmetic.counted(flow, named.get("reverse", whole(0))))
    flow.hand_back_if(flow.holds(reverse.cell, "ugt", 1), "sorts with a `reverse` that is not a flag")
    items, keying = listed(scope, node, walk), node.func
    again = walk_through(scope, keying, items)

    def keyed(each: Callable[[Value], object]) -> None:
        again.run(lambda item: each(apply(scope, named["key"], item) if "key" in named else item))

    keys = listed(scope, keying, Walk(keyed, again.length))
    if not flow.has_learned:
        calls.helper(scope, helpers.sort, items, keys, reverse)
    return items


def _next(scope: Scope, node: ast.Call) -> Value:
    _expect(node, 1, 2)
    if not isinstance(node.args[0], ast.GeneratorExp):
        raise Unsupported("keeps a generator instead of looping over it")
    flow, walk = scope.flow, walk_of(scope, node.args[0])
    otherwise = scope.value(node.args[1]) if node.args[1:] else None
    ends: list[Path] = []

    def search() -> Value:
        walk.run(lambda item: flow.leave(ends, item))
        scope.mark(node, "none")
        return otherwise or flow.hand_back()

    flow.follow(search, ends)
    return flow.meet(ends)


def _any_or_all(is_any: bool, scope: Scope, node: ast.Call) -> Value:
    _expect(node, 1, 1)
    flow, walk = scope.flow, walk_of(scope, node.args[0])
    ends: list[Path] = []

    def look_at(item: Value) -> None:
        settles = truth(flow, item) if is_any else flow.negated(truth(flow, item))
        scope.branch(node, settles, lambda: flow.leave(ends, scope.literal(is_any)))

    flow.follow(lambda: walk.run(look_at) or scope.literal(not is_any), ends)
    return flow.meet(ends)


def _sum(scope: Scope, node: ast.Call) -> Value:
    _expect(node, 1, 2)
    flow, key, walk = scope.flow, (scope.key, node, "sum"), walk_of(scope, node.args[0])

    def add(item: Value) -> None:
        (total, lost), item = parts(flow.variables[key]), number(flow, item)
        if arithmetic.IS_SUM_COMPENSATED and not (total.kind in WHOLES and item.kind in WHOLES):
            lost = calculate(flow, lost, "+", arithmetic.lost_in_adding(flow, total, item))
        flow.variables[key] = grouped([calculate(flow, total, "+", item), lost])

    start = number(flow, scope.value(node.args[1])) if node.args[1:] else whole(0)
    flow.variables[key] = grouped([start, scope.literal(0.0)])
    walk.run(add)
    total, lost = parts(flow.variables[key])
    if arithmetic.IS_SUM_COMPENSATED and total.kind not in WHOLES:
        return Value(total.kind, calculate(flow, total, "+", lost).cells)
    return total


def _best(beats: str, scope: Scope, node: ast.Call) -> Value:
    """Emits `min` or `max`, which keep the first among equals."""
    _expect(node, 1, 255, "key", *["default"] * (len(node.args) == 1))
    flow, key = scope.flow, (scope.key, node, "best")
    walk = walk_of(scope, node.args[0], any_order=not _has_key(node)) if len(node.args) == 1 else None
    rivals = [] if walk else [scope.value(each) for each in node.args]
    named = {each.arg: calls.argument(scope, each.value, node) for each in node.keywords}

    def consider(item: Value) -> None:
        score = apply(scope, named["key"], item) if "key" in named else item
        best, rival = flow.variables[key], grouped([score, item])

        def better() -> Value:
            holder = flow.present(best, UNSET)
            return flow.either(ordered(flow, score, beats, parts(holder)[0]), rival, holder)

        if isinstance(best.kind, Maybe):
            flow.variables[key] = flow.when(flow.holds(best.cell, "ne", 0), better, lambda: rival)
        else:
            flow.variables[key] = rival if best.kind == UNSET else better()

    flow.variables[key] = NO_VALUE
    for rival in rivals:
        consider(rival)
    if walk:
        walk.run(consider)
    best = flow.variables[key]

    def winner() -> Value:
        return parts(flow.present(best, UNSET))[1]

    if "default" not in named:
        return winner()
    is_found = (
        "false" if best.kind == UNSET else flow.holds(best.cell, "ne", 0) if isinstance(best.kind, Maybe) else "true"
    )
    return scope.branch(node, is_found, winner, lambda: named["default"])


def apply(scope: Scope, function: Value, item: Value) -> Value:
    if getattr(function.kind, "value", None) is abs:
        return arithmetic.absolute(scope.flow, number(scope.flow, item))
    return calls.call(scope, function, calls.Arguments([item], {}))


LIBRARY: dict[Any, Translation] = {
    abs: _of_numbers(arithmetic.absolute),
    all: partial(_any_or_all, False),
    any: partial(_any_or_all, True),
    bool: _of_values(lambda flow, value: flow.flag(truth(flow, value))),
    divmod: _of_numbers(lambda flow, a, b: grouped([calculate(flow, a, sign, b) for sign in ("//", "%")]), 2, 2),
    float: _float,
    int: partial(_to_whole, "trunc"),
    len: _of_values(_len),
    list: _list,
    max: partial(_best, ">"),
    min: partial(_best, "<"),
    next: _next,
    pow: _of_numbers(lambda flow, base, exponent: calculate(flow, base, "**", exponent), 2, 2),
    repr: _of_values(partial(words.shown, repr)),
    round: _of_numbers(_round, 1, 2),
    sorted: _sorted,
    str: _of_values(partial(words.shown, str)),
    sum: _sum,
    math.fabs: _of_numbers(lambda flow, x: flow.from_real(FLOAT, arithmetic.builtin(flow, "fabs", flow.real(x)))),
    math.pow: _of_numbers(partial(_from_c, "pow"), 2, 2),
    math.sqrt: _of_numbers(_sqrt),
    **{getattr(math, name): partial(_to_whole, name) for name in ("floor", "ceil", "trunc")},
    **{getattr(math, name): _of_numbers(partial(_from_c, name)) for name in arithmetic.FROM_C},
    math.log: _of_numbers(_log, 1, 2),
}
