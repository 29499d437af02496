"""Translates the making of dicts, defaultdicts and Counters, and their methods."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import FACTORIES, UNKNOWN_FACTORY, factory_of, written_factory
from workbench.simulation.compiler.kinds import WHOLE, Keyed, Kind, Unsupported, Value, Varied, View, as_container
from workbench.simulation.compiler.operations import keyed, storage
from workbench.simulation.compiler.operations.arithmetic import calculate
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.entries import for_each_pair, is_mapping, value_at
from workbench.simulation.compiler.operations.flow import NONE, grouped, parts
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, helpers, iteration, snippets
from workbench.simulation.compiler.syntax.iteration import Walk
from workbench.simulation.compiler.syntax.scope import Scope

Pair = Callable[[Value, Value], object]
COUNTING = {"most_common": helpers.most_common, "total": helpers.total}


def _class_of(table: Value) -> type:
    return table.kind.cls if isinstance(table.kind, Keyed) else dict


def _empty(scope: Scope, node: object, cls: type = dict, factory: str | None = None) -> Value:
    return keyed.empty(scope.flow, (scope.key, node, "dict"), cls, factory)


def _putter(scope: Scope, table: Value) -> Pair:
    return lambda key, value: keyed.put(scope.flow, table, key, value)


# Making


def written_out(scope: Scope, node: ast.Dict) -> Value:
    if None in node.keys:
        made = _empty(scope, node)
        for key, value in zip(node.keys, node.values, strict=True):
            if key:
                keyed.put(scope.flow, made, scope.value(key), scope.value(value))
            else:
                for_each_pair(scope.flow, scope.value(value), _putter(scope, made))
        return made
    pairs = zip(node.keys, node.values, strict=True)
    return _of_pairs(scope, node, [scope.value(each) for pair in pairs for each in pair if each])


def _of_pairs(scope: Scope, node: ast.AST, pairs: list[Value]) -> Value:
    """Makes a dict that takes no memory, unless it has turned out to need some."""
    flow, origin = scope.flow, (scope.key, node, "dict")
    flow.origins.add(origin)
    if not flow.plan.inference.is_in_memory(origin):
        return keyed.written_out(flow, origin, pairs)
    made = _empty(scope, node)
    for_each_pair(scope.flow, grouped(pairs, dict), _putter(scope, made))
    return made


def copied(scope: Scope, node: object, table: Value, copy: Callable[[Value, Value], Value] = lambda _, it: it) -> Value:
    made = _empty(scope, node, _class_of(table), getattr(table.kind, "factory", None))
    for_each_pair(scope.flow, table, lambda key, value: keyed.put(scope.flow, made, key, copy(key, value)))
    return made


def comprehension(scope: Scope, node: ast.DictComp) -> Value:
    walk, made = iteration.comprehension(scope, node), _empty(scope, node)
    walk.run(lambda pair: keyed.put(scope.flow, made, *parts(pair)))
    return made


def dict_call(scope: Scope, node: ast.Call) -> Value:
    if not node.args and all(each.arg for each in node.keywords):
        pairs = [(scope.literal(each.arg), scope.value(each.value)) for each in node.keywords]
        return _of_pairs(scope, node, [each for pair in pairs for each in pair])
    return _update(scope, node, _empty(scope, node), node.args)


def counter_call(scope: Scope, node: ast.Call) -> Value:
    return _update(scope, node, _empty(scope, node, Counter), node.args)


def defaultdict_call(scope: Scope, node: ast.Call) -> Value:
    match node.args:
        case [ast.Lambda() as function, *_]:
            factory = written_factory(function, lambda name: getattr(scope.look_up(name).kind, "value", None))
        case [named, *_] if isinstance(known := scope.value(named).kind, Known):
            factory = scope.ask(factory_of, known).value
        case _:
            factory = None
    if factory is None:
        raise Unsupported(f"makes {UNKNOWN_FACTORY}", Remedy.SETDEFAULT)
    return _update(scope, node, _empty(scope, node, defaultdict, factory), node.args[1:])


def from_keys(scope: Scope, node: ast.Call) -> Value:
    if node.keywords or len(node.args) not in (1, 2):
        raise Unsupported("calls dict.fromkeys with arguments that do not match it", Remedy.ARGUMENTS)
    walk = iteration.walk_of(scope, node.args[0])
    value, made = scope.value(node.args[1]) if node.args[1:] else NONE, _empty(scope, node)
    walk.run(lambda key: keyed.put(scope.flow, made, key, value))
    return made


def _update(scope: Scope, node: ast.Call, table: Value, sources: list[ast.expr], sign: str = "+") -> Value:
    """Emits `table.update(...)`, which for a Counter adds to what is there, or with a `sign` its `subtract`."""
    flow, is_counter = scope.flow, _class_of(table) is Counter
    if sources[1:] or any(each.arg is None for each in node.keywords):
        raise Unsupported(f"calls {ast.unparse(node.func)} in a way that the compiler does not know", Remedy.ARGUMENTS)
    source = iteration.walk_or_value(scope, sources[0]) if sources else grouped([], dict)
    named = [(scope.literal(each.arg), scope.value(each.value)) for each in node.keywords]
    keyed.in_memory(flow, table)

    def add(key: Value, count: Value) -> None:
        keyed.put(flow, table, key, calculate(flow, item(scope, table, key), sign, count))

    if isinstance(source, Value) and is_mapping(source.kind):
        if is_counter and not _holds_whole_numbers(source.kind):  # since an empty one takes flags as they are
            raise Unsupported("gives a Counter a dict whose values are not all whole numbers", Remedy.ONE_TYPE)
        for_each_pair(scope.flow, source, add if is_counter else _putter(scope, table))
    else:
        walk = source if isinstance(source, Walk) else iteration.walk_into(scope, sources[0], source)
        if is_counter:
            walk.run(lambda key: add(key, whole(1)))
        else:
            walk.run(lambda pair: keyed.put(flow, table, *storage.unpacked(flow, pair, 2)))
    for key, value in named:
        if is_counter and value.kind != WHOLE:
            raise Unsupported(f"gives a Counter {value.kind} as a count", Remedy.WHOLE, value.kind)
        (add if is_counter else _putter(scope, table))(key, value)
    return table


def _holds_whole_numbers(kind: Kind) -> bool:
    table = as_container(kind)
    return (
        isinstance(table, Keyed)
        and getattr(table.entries.item, "parts", [WHOLE])[-1] == WHOLE
        and not isinstance(table.entries.item, Varied)
    )


def combined(scope: Scope, node: ast.AST, left: Value, sign: str, right: Value, is_in_place: bool) -> Value:
    if sign in "+-" and _class_of(left) is _class_of(right) is Counter:
        combine = helpers.counter_changed if is_in_place else helpers.counters_combined
        return calls.helper(scope, combine, left, right, whole(1 if sign == "+" else -1))
    if sign != "|" or not all(is_mapping(each.kind) and _class_of(each) is dict for each in (left, right)):
        raise Unsupported(f"uses {sign} on {left.kind} and {right.kind}", Remedy.LOOP, left.kind, right.kind)
    made = left if is_in_place else _empty(scope, node)
    keyed.in_memory(scope.flow, made)
    for each in [right] if is_in_place else [left, right]:
        for_each_pair(scope.flow, each, _putter(scope, made))
    return made


# Using


def item(scope: Scope, table: Value, key: Value) -> Value:
    flow, kind = scope.flow, table.kind

    def missing() -> Value | None:
        if not isinstance(kind, Keyed) or kind.cls is dict:
            flow.hand_back()
        if kind.cls is Counter:
            return whole(0)
        assert kind.factory
        if cls := next((each for name, each in FACTORIES.items() if kind.factory == f"{name}()"), None):
            return keyed.put(flow, table, key, containers.blank(scope, cls, (kind.entries.origin, "default")))
        classes = {name: Value(scope.ask(queries.itself, cls)) for name, cls in FACTORIES.items()}
        own = scope.inner(kind.entries.origin, ())  # so that each defaultdict's defaults learn their own kinds
        return keyed.put(flow, table, key, snippets.value(own, scope.routine.tree, kind.factory, **classes))

    return containers.looked_up(flow, table, key, missing)


def delete(scope: Scope, table: Value, key: Value) -> None:
    flow = scope.flow
    if keyed.in_memory(flow, table):
        missing = (lambda: None) if _class_of(table) is Counter else flow.hand_back
        keyed.search(flow, table, key, lambda at: keyed.remove_at(flow, table, at), missing)


def method(scope: Scope, node: ast.Call, table: Value, name: str) -> Value:
    flow, kind = scope.flow, table.kind
    if name in containers.VIEWS and not (node.args or node.keywords):
        return Value(View(kind, name), table.cells)
    if name == "update" or (name == "subtract" and _class_of(table) is Counter):
        _update(scope, node, table, node.args, "+" if name == "update" else "-")
        return NONE
    given, named = calls.arguments_of(scope, node)

    def take(at: str) -> Value:
        value = value_at(flow, table, at, given[0])
        keyed.remove_at(flow, table, at)
        return value

    match name, -1 if named else len(given):
        case "get", 1 | 2:
            return containers.looked_up(flow, table, given[0], lambda: [*given, NONE][1])
        case "setdefault", 1 | 2:
            return containers.looked_up(flow, table, given[0], lambda: keyed.put(flow, table, *[*given, NONE][:2]))
        case "pop", 1 | 2:
            otherwise = (lambda: given[1]) if given[1:] else flow.hand_back
            return (
                keyed.search(flow, table, given[0], take, otherwise)
                if keyed.in_memory(flow, table)
                else flow.hand_back()
            )
        case "clear", 0:
            if keyed.in_memory(flow, table):
                keyed.clear(flow, table)
            return NONE
        case "copy", 0:
            return copied(scope, node, table)
        case ("most_common", 0 | 1) | ("total", 0) if _class_of(table) is Counter:
            return calls.helper(scope, COUNTING[name], table, *given)
    raise Unsupported(f"calls .{name} of {kind}", Remedy.LOOP)
