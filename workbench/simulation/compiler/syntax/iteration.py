"""Translates iteration over lists, tuples, ranges, comprehensions and generators. A generator is inlined."""

import ast
import inspect
from collections.abc import Callable
from functools import lru_cache, partial
from operator import getitem
from types import BuiltinFunctionType, ClassMethodDescriptorType
from typing import Any, NamedTuple

from workbench.core.code import source
from workbench.core.code.isolation import set_order
from workbench.core.fighter import Fighter
from workbench.learning import field_readers
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import is_enum, own_hook
from workbench.simulation.compiler.kinds import (
    SPAN,
    WHOLE,
    WHOLES,
    WORD,
    Keyed,
    Kind,
    Member,
    Thing,
    Unsupported,
    Value,
    View,
    is_dict,
    is_mixed_list,
    within,
)
from workbench.simulation.compiler.operations import dispatch, keyed, python_set, storage
from workbench.simulation.compiler.operations.arithmetic import calculate, checked, counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.entries import key_at, value_at
from workbench.simulation.compiler.operations.flow import Flow, Path, grouped
from workbench.simulation.compiler.operations.memo_calls import memoised
from workbench.simulation.compiler.plan import MADE_AT_ONCE, TABLE
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, helpers, members
from workbench.simulation.compiler.syntax.scope import Routine, Scope, assigned_in

Each = Callable[[Value], object]
SPARE_ROOM = 16  # for what is appended to a comprehension's list
FREE_LAPS = 8  # of a range, which go uncounted as all of a list's do
UNORDERED = Remedy.SORTED.after("goes through a set in an order that only Python knows")


class Walk(NamedTuple):
    """Something to iterate over. `run` emits the loop, and calls back to emit the body for an item."""

    run: Callable[[Each], None]
    length: Callable[[], str] | None = None
    item: Callable[[str], Value] | None = None
    is_reversible: bool = True
    unpacked: Callable[[], Value] | None = None  # all the items at once, where they may differ in kind


def count_lap(flow: Flow) -> None:
    """Counts an iteration against a limit, because compiled code cannot be interrupted."""
    left = flow.get(f"sub i64 {flow.context('laps')}, 1")
    flow.set_context("laps", left)
    flow.hand_back_if(flow.holds(left, "slt", 0), Remedy.SHORTER.after("goes round a very long loop"))


def walk_of(scope: Scope, node: ast.expr, any_order: bool = False) -> Walk:
    """`any_order` says that the order of a set's members cannot matter."""
    found = walk_or_value(scope, node)
    return found if isinstance(found, Walk) else walk_into(scope, node, found, any_order)


def walk_or_value(scope: Scope, node: ast.expr) -> Walk | Value:
    """Gives a Walk for what can only be iterated over, such as a range, and otherwise the value."""
    if isinstance(node, ast.GeneratorExp):
        return comprehension(scope, node)
    if isinstance(node, ast.List) and not any(isinstance(each, ast.Starred) for each in node.elts):
        # nothing else can reach it, so it is as good as a tuple
        return walk_through(scope, node, grouped(calls.spread(scope, node.elts)))
    if not isinstance(node, ast.Call):
        return scope.flow.present(scope.value(node))
    receiver, name = scope.receiver(node), getattr(node.func, "attr", "")
    if function := _plain_callee(scope, node.func, receiver):
        if inspect.isfunction(function.value) and inspect.isgeneratorfunction(function.value):
            arguments = calls.arguments_of(scope, node)
            if receiver and not isinstance(receiver.kind, Known):
                arguments = arguments.after(receiver)
            return generated(scope, node, Value(function), arguments)
        if (
            isinstance(function.value, type | BuiltinFunctionType | ClassMethodDescriptorType)
            and function.value in scope.walkers
        ):
            walk: Walk = scope.walkers[function.value](scope, node)
            return walk
    if receiver and isinstance(receiver.kind, Thing) and receiver.kind != TABLE and not function:
        classes = members.classes_of(scope, receiver.kind)
        if any(inspect.isgeneratorfunction(getattr(cls, name, None)) for cls in classes):
            return _by_class(scope, node, receiver, name)
    return scope.flow.present(scope.call_on(node, receiver))


def _by_class(scope: Scope, node: ast.Call, owner: Value, name: str) -> Walk:
    """Goes through a generator of which each class has its own version."""
    arguments = calls.arguments_of(scope, node)
    versions = {cls: members.member(scope, cls, name) for cls in members.classes_of(scope, owner.kind)}
    if members.is_kept(scope, owner.kind, name) or any(
        each and not inspect.isgeneratorfunction(each.value) for each in versions.values()
    ):
        raise Unsupported(f"goes through {name}, which yields in some classes and not in others", Remedy.ONE_TYPE)

    def run(each: Each) -> None:
        def go_through(version: Known | None, own: Value) -> None:
            if version is None or not inspect.isfunction(version.value):
                scope.flow.hand_back()
            generated(scope, (node, version), Value(version), arguments.after(own)).run(each)

        dispatch.by_class(scope.flow, owner, versions.__getitem__, go_through)

    return Walk(run)


def walk_into(scope: Scope, node: object, value: Value, any_order: bool = False) -> Walk:
    if is_mixed_list((value := scope.flow.narrowed(value, to_word=True)).kind):
        raise Unsupported("goes through a list whose items differ in type", Remedy.ONE_TYPE)
    if isinstance(view := value.kind, View):
        if is_dict((table := Value(view.table, value.cells)).kind):
            return walk_through(scope, node, containers.view(table, view.name))
        return _entries(scope, node, table, view.name)
    if isinstance(value.kind, Keyed):
        is_free = not value.kind.is_set or scope.filename in (helpers.__file__, field_readers.__file__)
        is_free = is_free or (any_order and _has_no_effects(scope, value.kind))
        return _entries(scope, node, value, "keys") if is_free else _members(scope, node, value)
    if isinstance(value.kind, Member) and value.kind.is_flag:
        raise Unsupported(f"goes through the members that are set in {value.kind}", Remedy.LOOP)
    if value.kind == SPAN:
        return _through_span(scope, node, *value.cells)
    own = members.of_class(scope, value.kind, "__iter__") if isinstance(value.kind, Thing) else None
    if own and inspect.isgeneratorfunction(own.value):
        return generated(scope, node, Value(own), calls.Arguments([value], {}))
    if value.kind == WORD:
        count = memoised(scope.flow, len, [value], WHOLE).cell
        return indexed(scope, node, lambda: count, lambda at: memoised(scope.flow, getitem, [value, whole(at)], WORD))
    if isinstance(value.kind, Known) and is_enum(value.kind.value):
        kind = Member(value.kind.value)
        value = grouped([Value(kind, (str(kind.place(each)),)) for each in kind.cls])
    elif is_dict(value.kind):
        value = containers.view(value, "keys")
    return walk_through(scope, node, storage.sequence(scope.flow, value))


def walk_through(scope: Scope, node: object, items: Value, length: Callable[[], str] | None = None) -> Walk:
    flow = scope.flow
    return indexed(
        scope, node, length or partial(storage.length, flow, items), partial(storage.item_within, flow, items)
    )


def _entries(scope: Scope, node: object, table: Value, view: str) -> Walk:
    """Goes through a dict or a set in the order in which its keys came."""
    flow, at_first = scope.flow, keyed.changes(scope.flow, table)

    def length() -> str:
        is_changed = flow.holds(keyed.changes(flow, table), "ne", at_first)
        flow.hand_back_if(is_changed, "adds or removes a key of a dict or a set while going through it")
        return storage.length(flow, table)

    def item(at: str) -> Value:
        if view == "items":
            return grouped([key_at(flow, table, at), value_at(flow, table, at)])
        return key_at(flow, table, at) if view == "keys" else value_at(flow, table, at)

    return indexed(scope, node, length, item)._replace(is_reversible=False)


def _members(scope: Scope, node: object, members: Value) -> Walk:
    """Goes through a set in the order that a rule's private copy does; see set_order.py."""
    assert isinstance(members.kind, Keyed)
    flow, kind, count = scope.flow, members.kind.entries.item, storage.length(scope.flow, members)
    is_sorted = "_in_order" in source.names_in(scope.routine.function.value.__code__)[1]
    is_sorted &= node in _put_in_order(scope.routine.tree)
    has_several, as_they_came = flow.holds(count, "sgt", 1), _entries(scope, (node, "as they came"), members, "keys")
    rank: Callable[[Value], Value] | None = None
    if kind in WHOLES:
        assert as_they_came.length
        items = _numbers(scope, members, listed(scope, (node, "members"), as_they_came), has_several)
        # Only numbers are gone through in place, so only then is it an error to change the set meanwhile.
        return walk_through(scope, node, items, as_they_came.length)._replace(is_reversible=False)
    if is_sorted and kind == WORD:
        rank = lambda item: item  # noqa: E731
    elif is_sorted and isinstance(kind, Thing) and issubclass(kind.cls, Fighter):
        rank = lambda item: storage.field(flow, item, "seat")  # noqa: E731
    elif is_sorted and isinstance(kind, Member) and not issubclass(kind.cls, int) and not kind.is_flag:
        storage.rely_on(flow, kind, "__str__", "__repr__")
        places = grouped([whole(set_order.in_order({*kind.cls}).index(each)) for each in kind.cls])
        rank = lambda item: storage.item_within(flow, places, item.cell)  # noqa: E731
    if rank is None:
        flow.hand_back_if(has_several, UNORDERED)
        return as_they_came
    items = listed(scope, (node, "members"), as_they_came)
    ranks = storage.new_list(flow, (scope.key, node, "ranks"), count)
    flow.count_up(count, lambda at: storage.append(flow, ranks, rank(storage.item_within(flow, items, at))))
    calls.helper(scope, helpers.sort, items, ranks, whole(0))
    return walk_through(scope, node, items)._replace(is_reversible=False)


def _numbers(scope: Scope, members: Value, items: Value, has_several: str) -> Value:
    """Puts a set's numbers, which are listed as they came, in Python's order."""
    flow, count, changes = scope.flow, storage.length(scope.flow, items), keyed.changes(scope.flow, members)
    is_disturbed = flow.holds(flow.get(f"and i64 {changes}, {MADE_AT_ONCE - 1}"), "ne", count)
    flow.hand_back_if(flow.get(f"and i1 {has_several}, {is_disturbed}"), UNORDERED)
    is_sized = flow.holds(changes, "ult", MADE_AT_ONCE)
    lowest = flow.pick(is_sized, str(-python_set.LARGEST), "0")
    highest = flow.pick(is_sized, str(python_set.LARGEST), str(python_set.SMALLEST - 1))

    def check(at: str) -> None:
        number = storage.item_within(flow, items, at).cell
        is_outside = flow.get(f"or i1 {flow.holds(number, 'slt', lowest)}, {flow.holds(number, 'sgt', highest)}")
        flow.hand_back_if(flow.get(f"and i1 {has_several}, {is_outside}"), UNORDERED)

    flow.count_up(count, check)
    return calls.helper(scope, python_set.in_slots, items)


@lru_cache(maxsize=4096)
def _put_in_order(tree: ast.AST) -> set[object]:
    """Gives the expressions in a function that are sorted if they are sets, and the targets that unpack them."""
    found: set[object] = {each for node in ast.walk(tree) for each in set_order.walked_by(node)}
    return found | {node.targets[0] for node in ast.walk(tree) if isinstance(node, ast.Assign) and node.value in found}


def _has_no_effects(scope: Scope, kind: Kind) -> bool:
    """Says whether comparing or testing such values runs none of the designer's code, which could tell their order."""
    classes = [cls for each in within(kind) for cls in members.classes_of(scope, each)]
    hooks = "__lt__", "__gt__", "__eq__", "__bool__", "__len__"
    return not any(own_hook(cls, *hooks) for cls in classes)


def comprehension(scope: Scope, node: ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp) -> Walk:
    first = walk_of(scope, node.generators[0].iter)

    def run(each: Each) -> None:
        inner = scope.inner(node, [name for loop in node.generators for name in assigned_in(loop.target)])

        def go_through(loops: list[ast.comprehension], walk: Walk) -> None:
            def keep_if(tests: list[ast.expr]) -> None:
                if tests:
                    inner.branch((tests[0], "kept"), inner.test(tests[0]), lambda: keep_if(tests[1:]))
                elif loops[1:]:
                    go_through(loops[1:], walk_of(inner, loops[1].iter))
                elif isinstance(node, ast.DictComp):
                    each(grouped([inner.value(node.key), inner.value(node.value)]))
                else:
                    each(inner.value(node.elt))

            def take(item: Value) -> None:
                inner.assign(loops[0].target, item)
                keep_if(loops[0].ifs)

            walk.run(take)

        go_through(node.generators, first)

    return Walk(run, first.length if len(node.generators) == 1 else None)


def listed(scope: Scope, node: object, walk: Walk) -> Value:
    flow = scope.flow
    room = checked(flow, walk.length(), "+", str(SPARE_ROOM)) if walk.length else str(storage.USUAL_ROOM)
    made = storage.new_list(flow, (scope.key, node, "list"), room)
    walk.run(lambda item: storage.append(flow, made, item))
    return made


def has_routine(kind: Kind) -> bool:
    return any(isinstance(each, Routine) for each in within(kind))


def _plain_callee(scope: Scope, node: ast.expr, receiver: Value | None) -> Known | None:
    """Gives the function that is called, if that can be found without running anything."""
    found: Kind | None = None
    if isinstance(node, ast.Name):
        found = scope.look_up(node.id).kind
    elif isinstance(node, ast.Attribute) and receiver:
        if receiver.kind == TABLE:
            found = calls.table_method(scope, node.attr).kind
        elif isinstance(receiver.kind, Known):
            found = scope.ask(queries.attribute, receiver.kind, node.attr)
        elif isinstance(receiver.kind, Thing):
            found = members.of_class(scope, receiver.kind, node.attr)
    return found if isinstance(found, Known) else None


def indexed(scope: Scope, node: object, length: Callable[[], str], item: Callable[[str], Value]) -> Walk:
    flow, key = scope.flow, (scope.key, node, "index")

    def run(each: Each) -> None:
        done: list[Path] = []

        def lap() -> None:
            at = flow.variables[key].cell
            flow.leave_if(flow.holds(at, "sge", length()), done)
            flow.variables[key] = whole(flow.get(f"add nsw i64 {at}, 1"))
            scope.mark(node, "lap")
            each(item(at))

        flow.variables[key] = whole(0)
        flow.repeat(key, lap)
        flow.meet(done)

    return Walk(run, length, item)


def generated(scope: Scope, node: object, function: Value, arguments: calls.Arguments) -> Walk:
    flow, routine = scope.flow, calls.routine_of(function).kind
    assert isinstance(routine, Routine)
    values = calls.bound(scope, routine, arguments)
    if any(has_routine(each.kind) for each in values):
        raise Unsupported("gives a lambda to a generator", Remedy.TOP_LEVEL)
    if routine in scope.callers:
        raise Unsupported("calls itself", Remedy.WHILE)

    def run(each: Each) -> None:
        inner = type(scope)(scope.program, flow, routine, (scope.key, node))
        inner.on_yield, inner.callers = each, (*scope.callers, routine)
        inner.play(values)

    return Walk(run)


def _through_span(scope: Scope, node: object, start: str, stop: str, step: str) -> Walk:
    flow, count = scope.flow, storage.span_length(scope.flow, start, stop, step)

    def item(at: str) -> Value:
        flow.when(flow.holds(at, "uge", FREE_LAPS), lambda: count_lap(flow), is_rare=True)
        return whole(flow.get(f"add i64 {start}, {flow.get(f'mul i64 {at}, {step}')}"))

    return indexed(scope, node, lambda: count, item)


def _enumerate(scope: Scope, node: ast.Call) -> Walk:
    flow, key = scope.flow, (scope.key, node, "count")
    starts = [*node.args[1:], *(each.value for each in node.keywords)]
    if not node.args or len(starts) > 1 or any(each.arg != "start" for each in node.keywords):
        raise Unsupported("calls enumerate with arguments that do not match it", Remedy.ARGUMENTS)
    walk = walk_of(scope, node.args[0])
    start = whole(counted(flow, scope.value(starts[0])) if starts else 0)

    def run(each: Each) -> None:
        def take(item: Value) -> None:
            count = flow.variables[key]
            flow.variables[key] = calculate(flow, count, "+", whole(1))
            each(grouped([count, item]))

        flow.variables[key] = start
        walk.run(take)

    return Walk(run, walk.length)


def _indexable(scope: Scope, node: ast.Call) -> list[tuple[Callable[[], str], Callable[[str], Value], bool]]:
    walks = [walk_of(scope, each) for each in node.args]
    found = [(walk.length, walk.item, walk.is_reversible) for walk in walks if walk.length and walk.item]
    if not walks or len(found) < len(walks):
        raise Unsupported(
            f"gives {ast.unparse(node.func)} something other than lists, tuples and ranges", Remedy.ON_THE_SPOT
        )
    return found


def _reversed(scope: Scope, node: ast.Call) -> Walk:
    (length, item, is_reversible), *others = _indexable(scope, node)
    if not is_reversible:
        raise Unsupported("reverses something other than a list, a tuple or a range", Remedy.ON_THE_SPOT)
    if others or node.keywords:
        raise Unsupported("calls reversed with arguments that do not match it", Remedy.ARGUMENTS)
    flow, count = scope.flow, length()
    last = flow.get(f"sub i64 {count}, 1")

    def from_the_end(at: str) -> Value:
        at = flow.get(f"sub i64 {last}, {at}")
        flow.hand_back_if(flow.holds(at, "sge", length()), "shortens a list while going through it backwards")
        return item(at)

    return indexed(scope, node, lambda: count, from_the_end)._replace(is_reversible=False)


def _zip(scope: Scope, node: ast.Call) -> Walk:
    flow, columns = scope.flow, _indexable(scope, node)
    if [*map(ast.unparse, node.keywords)] not in ([], ["strict=False"], ["strict=True"]):
        raise Unsupported("calls zip with arguments that do not match it", Remedy.ARGUMENTS)

    def shortest() -> str:
        least, *others = (length() for length, _, _ in columns)
        for other in others:
            if "strict=True" in map(ast.unparse, node.keywords):
                flow.hand_back_if(flow.holds(other, "ne", least))
            least = flow.pick(flow.holds(other, "slt", least), other, least)
        return least

    walk = indexed(scope, node, shortest, lambda at: grouped([item(at) for _, item, _ in columns]))
    return walk._replace(is_reversible=False)


WALKERS: dict[Any, Callable[[Scope, ast.Call], Walk]] = {
    enumerate: _enumerate,
    reversed: _reversed,
    zip: _zip,
}
