"""Translates `map`, `filter` and `itertools`. Each is written out in the loop that uses it, and cannot be kept."""

import ast
import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import UNSET, WORD, Group, Items, Maybe, Unsupported, Value
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.arithmetic import calculate, counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.flow import NO_VALUE, Flow, Path, grouped
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, closures, iteration, snippets
from workbench.simulation.compiler.syntax.iteration import Each, Walk, count_lap, indexed, listed, walk_of, walk_through
from workbench.simulation.compiler.syntax.library import in_python
from workbench.simulation.compiler.syntax.library.callbacks import callback, is_none
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.values import lists

MOST_PICKED = 6  # nested loops for one `product` or `combinations`
ENDLESS = str(2**63 - 1)


def expect(node: ast.Call, least: int, most: int, *keywords: str) -> None:
    if not least <= len(node.args) <= most or any(each.arg not in keywords for each in node.keywords):
        raise Unsupported(f"calls {ast.unparse(node.func)} in a way that the compiler does not know", Remedy.LOOP)


def _iter(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 1, 1)
    return walk_of(scope, node.args[0])._replace(is_reversible=False)


def _with_function(scope: Scope, node: ast.Call) -> tuple[Callable[[Value], Value], Walk]:
    """Gives the arguments of `map` and the like. A lambda reads its variables at each call, as the loop goes on."""
    expect(node, 2, 2)
    function = node.args[0]
    if isinstance(function, ast.Lambda) or (isinstance(function, ast.Name) and closures.is_inner(scope, function.id)):
        return lambda item: callback(scope, function, node)(item), walk_of(scope, node.args[1])
    return callback(scope, function, node), walk_of(scope, node.args[1])


def _map(scope: Scope, node: ast.Call) -> Walk:
    function, walk = _with_function(scope, node)
    return Walk(lambda each: walk.run(lambda item: each(function(item))), walk.length)


def _filter(keeps: bool, scope: Scope, node: ast.Call) -> Walk:
    expect(node, 2, 2)
    flow, is_bare = scope.flow, is_none(node.args[0])
    function, walk = (lambda item: item, walk_of(scope, node.args[1])) if is_bare else _with_function(scope, node)

    def take(each: Each, item: Value) -> None:
        def keep() -> None:
            each(item)

        holds = truth(flow, function(item))
        scope.branch(node, holds if keeps else flow.negated(holds), keep)

    return Walk(lambda each: walk.run(partial(take, each)), walk.length)


def _takewhile(scope: Scope, node: ast.Call) -> Walk:
    flow, (function, walk) = scope.flow, _with_function(scope, node)

    def take(each: Each, item: Value, done: list[Path]) -> None:
        scope.branch(node, truth(flow, function(item)), lambda: None, lambda: flow.leave(done))
        each(item)

    return _stoppable(scope, walk, take)


def _islice(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 2, 2)
    flow, key, walk = scope.flow, (scope.key, node, "left"), walk_of(scope, node.args[0])
    count = counted(flow, scope.value(node.args[1]))
    flow.hand_back_if(flow.holds(count, "slt", 0))

    def take(each: Each, item: Value, done: list[Path]) -> None:
        each(item)
        flow.variables[key] = whole(left := flow.get(f"sub i64 {flow.variables[key].cell}, 1"))
        flow.leave_if(flow.holds(left, "eq", 0), done)  # before another item is made

    def run(each: Each) -> None:
        flow.variables[key] = whole(count)
        flow.when(flow.holds(count, "ne", 0), lambda: _stoppable(scope, walk, take).run(each))

    return Walk(run)


def _stoppable(scope: Scope, walk: Walk, take: Callable[[Each, Value, list[Path]], None]) -> Walk:
    def run(each: Each) -> None:
        done: list[Path] = []
        scope.flow.follow(lambda: walk.run(lambda item: take(each, item, done)), done)
        scope.flow.meet(done)

    return Walk(run)


def _chain(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 1, 255)
    walks = [walk_of(scope, each) for each in node.args]

    def run(each: Each) -> None:
        for walk in walks:
            walk.run(each)

    return Walk(run)


def _flattened(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 1, 1)
    rows = walk_of(scope, node.args[0])
    return Walk(lambda each: rows.run(lambda row: iteration.walk_into(scope, node, scope.flow.present(row)).run(each)))


def _zip(scope: Scope, node: ast.Call) -> Walk:
    """Emits `zip(*rows)`, which goes through the columns. Any other `zip` is as usual."""
    match node:
        case ast.Call(args=[ast.Starred(source)], keywords=[]):
            flow, rows = scope.flow, listed(scope, node, walk_of(scope, source))
        case _:
            return iteration.WALKERS[zip](scope, node)
    assert isinstance(rows.kind, Items)
    row = rows.kind.item
    if row not in (WORD, UNSET) and not lists.is_sequence(Value(row)):
        raise Unsupported(f"gives zip a * of rows that are each {row}", Remedy.LOOP, row)

    def column(place: Value, key: object = None) -> Value:
        down = walk_through(scope, (node, "rows", key), rows)
        take = partial(snippets.value, scope, node, "row[place]", place=place)
        cells = Walk(lambda each: down.run(lambda row: each(take(row=row))), down.length)
        return lists.as_tuple(listed(scope, (node, "column", key), cells))

    def all_columns(count: int) -> Value:
        flow.hand_back_if(flow.holds(storage.length(flow, rows), "eq", 0))
        return grouped([column(whole(at), at) for at in range(count)])

    walk = indexed(
        scope, node, lambda: calls.helper(scope, in_python.shortest, rows).cell, lambda at: column(whole(at))
    )
    unpacked = partial(all_columns, len(row.parts)) if isinstance(row, Group) else None
    return walk._replace(is_reversible=False, unpacked=unpacked)


def _count(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 0, 2)
    flow, given = scope.flow, [whole(counted(scope.flow, scope.value(each))) for each in node.args]
    start, step = [*given, *[whole(0), whole(1)][len(given) :]]
    return _lapping(scope, node, ENDLESS, lambda at: calculate(flow, start, "+", calculate(flow, at, "*", step)))


def _repeat(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 1, 2)
    item, *times = [scope.value(each) for each in node.args]
    return _lapping(scope, node, counted(scope.flow, times[0]) if times else ENDLESS, lambda at: item)


def _lapping(scope: Scope, node: ast.Call, count: str, item_at: Callable[[Value], Value]) -> Walk:
    def item(at: str) -> Value:
        count_lap(scope.flow)
        return item_at(whole(at))

    walk = indexed(scope, node, lambda: count, item)
    return Walk(walk.run)


def _accumulate(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 1, 1)
    walk = walk_of(scope, node.args[0])
    return running(scope, node, walk, lambda total, item: calculate(scope.flow, total, "+", item))


def running(scope: Scope, node: ast.Call, walk: Walk, combine: Callable[[Value, Value], Value]) -> Walk:
    """Iterates over the first item, and then over each later one combined with the result so far."""
    flow, key = scope.flow, (scope.key, node, "so far")

    def take(each: Each, item: Value) -> None:
        so_far = flow.variables[key]
        if so_far.kind != UNSET:
            item = flow.when(_is_set(flow, so_far), lambda: combine(flow.present(so_far, UNSET), item), lambda: item)
        flow.variables[key] = item
        each(item)

    def run(each: Each) -> None:
        flow.variables[key] = NO_VALUE
        walk.run(partial(take, each))

    return Walk(run, walk.length)


def _is_set(flow: Flow, variable: Value) -> str:
    is_in_doubt = isinstance(variable.kind, Maybe) and variable.kind.absent == UNSET
    return flow.holds(variable.cell, "ne", 0) if is_in_doubt else "true"


def _pairwise(scope: Scope, node: ast.Call) -> Walk:
    expect(node, 1, 1)
    flow, key, walk = scope.flow, (scope.key, node, "last"), walk_of(scope, node.args[0])

    def take(each: Each, item: Value) -> None:
        def give_pair() -> None:
            each(grouped([flow.present(last, UNSET), item]))

        last, flow.variables[key] = flow.variables[key], item
        if last.kind != UNSET:
            flow.when(_is_set(flow, last), give_pair)

    def run(each: Each) -> None:
        flow.variables[key] = NO_VALUE
        walk.run(partial(take, each))

    return Walk(run, walk.length)


def _picks(keeps: str | None, scope: Scope, node: ast.Call) -> Walk:
    """Emits nested loops. `keeps` is how each item's place must relate to the places of the items before it."""
    flow = scope.flow
    if keeps:
        expect(node, 1 if keeps == "ne" else 2, 2)
        sources, times = node.args[:1], node.args[1:]
    else:
        expect(node, 1, MOST_PICKED, "repeat")
        sources, times = node.args, [each.value for each in node.keywords]
    walks = [walk_of(scope, each) for each in sources]
    count = counted(flow, scope.value(times[0])) if times else "1"
    pools = [listed(scope, (node, at), walk) for at, walk in enumerate(walks)]
    if keeps and not times:
        count = storage.length(flow, pools[0])
    if not count.isdigit() or not 1 <= int(count) * len(pools) <= MOST_PICKED:
        if pools[1:]:
            raise Unsupported("repeats a product of several lists too often, or a varying number of times", Remedy.LOOP)
        given = [*pools, whole(count), whole({"sgt": 1, "sge": 0}.get(str(keeps), -1)), scope.literal(keeps == "ne")]
        flow.hand_back_if(flow.holds(count, "slt", 0))
        picks = Value(scope.ask(queries.itself, in_python.picks))
        return iteration.generated(scope, (node, "picks"), picks, calls.Arguments(given, {}))
    pools *= int(count)

    def pick(each: Each, places: Sequence[str], items: Sequence[Value]) -> None:
        if len(items) == len(pools):
            each(grouped(items))
            return
        pool = walk_through(scope, node, pools[len(items)])
        assert pool.length

        def take(place: Value) -> None:
            assert pool.item
            count_lap(flow)
            is_kept, item = "true", pool.item(place.cell)
            for earlier in places if keeps else ():
                is_kept = flow.get(f"and i1 {is_kept}, {flow.holds(place.cell, str(keeps), earlier)}")
            flow.when(is_kept, lambda: pick(each, [*places, place.cell], [*items, item]))

        indexed(scope, (node, len(items)), pool.length, whole).run(take)

    return Walk(lambda each: pick(each, [], []))


WALKERS: dict[Any, Callable[[Scope, ast.Call], Walk]] = {
    **iteration.WALKERS,
    filter: partial(_filter, True),
    iter: _iter,
    map: _map,
    zip: _zip,
    itertools.accumulate: _accumulate,
    itertools.chain: _chain,
    vars(itertools.chain)["from_iterable"]: _flattened,
    itertools.combinations: partial(_picks, "sgt"),
    itertools.combinations_with_replacement: partial(_picks, "sge"),
    itertools.count: _count,
    itertools.filterfalse: partial(_filter, False),
    itertools.islice: _islice,
    itertools.pairwise: _pairwise,
    itertools.permutations: partial(_picks, "ne"),
    itertools.product: partial(_picks, None),
    itertools.repeat: _repeat,
    itertools.takewhile: _takewhile,
}
