"""Translates `sorted`, `min` and `max`, and a list's `sort` and `reverse`."""

import ast
from functools import cache

from workbench.simulation.compiler.kinds import (
    NUMBER_OR_MEMBER,
    UNSET,
    WHOLES,
    Items,
    Maybe,
    Unsupported,
    Value,
    clashes,
    wider,
)
from workbench.simulation.compiler.operations import arithmetic, result_cache, storage
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.flow import NO_VALUE, NONE, Flow, grouped, parts
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, helpers
from workbench.simulation.compiler.syntax.iteration import Walk, listed, walk_of, walk_through
from workbench.simulation.compiler.syntax.library import in_python, python_sort
from workbench.simulation.compiler.syntax.library.callbacks import Callback, callback, is_none
from workbench.simulation.compiler.syntax.library.iterators import expect
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.values import operators

TOO_MANY = f"sorts more than {python_sort.LONGEST} things by their own `<`; give it a key= of numbers or words"


def _has_key(node: ast.Call) -> bool:
    return any(each.arg == "key" for each in node.keywords)


def _keywords(scope: Scope, node: ast.Call) -> tuple[Callback, dict[str | None, Value]]:
    """Evaluates a call's keywords in order, and gives its `key` function and the others."""
    key: Callback = lambda item: item  # noqa: E731
    named = {}
    for each in node.keywords:
        if each.arg == "key" and not is_none(each.value):
            key = callback(scope, each.value, node)
        else:
            named[each.arg] = scope.value(each.value)
    return key, named


def sorted_call(scope: Scope, node: ast.Call) -> Value:
    expect(node, 1, 1, "key", "reverse")
    walk, (key, named) = walk_of(scope, node.args[0], any_order=not _has_key(node)), _keywords(scope, node)
    return _in_order(scope, node, listed(scope, node, walk), key, named.get("reverse", whole(0)))


def _in_order(scope: Scope, node: ast.Call, items: Value, key: Callback, reverse: Value) -> Value:
    """Sorts a new list. As in Python, it works out all the keys, and then compares them."""
    flow, keying, reverse = scope.flow, node.func, whole(arithmetic.counted(scope.flow, reverse))
    flow.hand_back_if(flow.holds(reverse.cell, "ugt", 1), "sorts with a `reverse` that is not a flag")
    again = walk_through(scope, keying, items)
    keys = listed(scope, keying, Walk(lambda each: again.run(lambda item: each(key(item))), again.length))
    assert isinstance(keys.kind, Items)
    if is_own := operators.has_own_order(scope, keys.kind.item):
        flow.hand_back_if(flow.holds(storage.length(flow, items), "sgt", python_sort.LONGEST), TOO_MANY)
    if not flow.has_learned:
        calls.helper(scope, python_sort.sort if is_own else helpers.sort, items, keys, reverse)
    return items


def first_few(is_largest: bool, scope: Scope, node: ast.Call) -> Value:
    """Emits `heapq.nlargest` or `nsmallest` as a sort. That gives the same unless the order of the work can show."""
    expect(node, 2, 2, "key")
    flow, count = scope.flow, whole(arithmetic.counted(scope.flow, scope.value(node.args[0])))
    walk, (key, _) = walk_of(scope, node.args[1]), _keywords(scope, node)
    flow.hand_back_if(flow.holds(count.cell, "slt", 1), Remedy.TEST_FIRST.after("asks heapq for no items"))

    def with_key(item: Value) -> Value:
        before, flow.stored = flow.stored, set()
        try:
            found = key(item)
            if result_cache.has_effects(flow) or operators.has_own_order(scope, found.kind):
                raise Unsupported("gives heapq a key that has effects, or items with their own `<`", Remedy.SLICE)
        finally:
            flow.stored |= before
        return grouped([found, item])

    pairs = listed(scope, node, Walk(lambda each: walk.run(lambda item: each(with_key(item))), walk.length))
    return calls.helper(scope, in_python.first_few, pairs, count, scope.literal(is_largest))


def reorder(scope: Scope, node: ast.Call, items: Value, name: str) -> Value:
    """Emits a list's `sort` or `reverse`. As in Python, the list is empty while its keys are worked out."""
    if name == "reverse":
        expect(node, 0, 0)
        return calls.helper(scope, in_python.reverse, items)
    expect(node, 0, 0, "key", "reverse")
    (key, named), copy = _keywords(scope, node), listed(scope, node, walk_through(scope, node, items))
    _empty(scope.flow, items)
    _in_order(scope, node, copy, key, named.get("reverse", whole(0)))
    scope.flow.hand_back_if(truth(scope.flow, items))  # a key has changed the list, which Python refuses
    refill(scope, items, copy)
    return NONE


def refill(scope: Scope, items: Value, source: Value) -> None:
    """Replaces a list's items with another's."""
    _empty(flow := scope.flow, items)
    flow.count_up(
        storage.length(flow, source), lambda at: storage.grow(flow, items, storage.item_within(flow, source, at))
    )


def _empty(flow: Flow, items: Value) -> None:
    storage.changeable(flow, items.kind)
    flow.store("0", items.cell, 0, "length")


@cache  # since what a pass learns is filed under the tree's nodes
def _arguments_listed(node: ast.Call) -> ast.List:
    return ast.copy_location(ast.List(node.args, ast.Load()), node)


def _as_one_kind(flow: Flow, rivals: list[Value]) -> list[Value]:
    """Lets whole numbers vie with the members of an IntEnum, as in `min(steps, Rank.TOP)`."""
    if not clashes(wider(*(each.kind for each in rivals))) or any(
        flow.plain(each).kind not in WHOLES for each in rivals
    ):
        return rivals
    return [Value(NUMBER_OR_MEMBER, flow.plain(each).cells) for each in rivals]


def extreme(beats: ast.cmpop, scope: Scope, node: ast.Call) -> Value:
    """Emits `min` or `max`, which keep the first among equals."""
    expect(node, 1, 255, "key", *["default"] * (len(node.args) == 1))
    flow, key = scope.flow, (scope.key, node, "best")
    walk = None
    if any(isinstance(each, ast.Starred) for each in node.args):
        expect(node, 1, 255, "key")
        items = scope.value(_arguments_listed(node))
        flow.hand_back_if(flow.holds(storage.length(flow, items), "slt", 2))  # one alone is taken as the items
        walk = walk_through(scope, node, items)
    elif len(node.args) == 1:
        walk = walk_of(scope, node.args[0], any_order=not _has_key(node))
    rivals = [] if walk else [scope.value(each) for each in node.args]
    rivals = rivals if _has_key(node) else _as_one_kind(flow, rivals)
    score_of, named = _keywords(scope, node)

    def consider(item: Value) -> None:
        score = score_of(item)
        best, rival = flow.variables[key], grouped([score, item])

        def better() -> Value:
            holder = flow.present(best, UNSET)
            return flow.either(operators.compared(scope, score, beats, parts(holder)[0]), rival, holder)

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
