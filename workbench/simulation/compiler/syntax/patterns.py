"""Translates the patterns of `match`, and unpacking with a starred name, which works in the same way."""

import ast
from collections.abc import Sequence
from functools import partial

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import (
    FLOAT,
    NOTHING,
    NUMBERS,
    WORD,
    Group,
    Items,
    Keyed,
    Maybe,
    Member,
    Unsupported,
    Value,
    is_dict,
)
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal, truth
from workbench.simulation.compiler.operations.flow import Path, grouped, parts
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import iteration, snippets
from workbench.simulation.compiler.syntax.scope import Scope

Captures = dict[str, Value]
MATCH_THEMSELVES = (bool, int, float, str, list, tuple, dict, set, frozenset)  # as in `case int(n)`


def captures(scope: Scope, pattern: ast.pattern, value: Value, misses: list[Path]) -> Captures:
    """Emits a pattern's tests, and gives the names that it sets. A path on which it does not match joins `misses`."""
    flow = scope.flow

    def require(condition: str) -> None:
        if condition == "false":
            flow.leave(misses)
        if condition != "true":
            flow.leave_if(flow.negated(condition), misses)

    def all_of(patterns: Sequence[ast.pattern], values: Sequence[Value]) -> Captures:
        pairs = zip(patterns, values, strict=True)
        return {name: each for pair in pairs for name, each in captures(scope, *pair, misses).items()}

    match pattern:
        case ast.MatchAs(inner, name):
            return (captures(scope, inner, value, misses) if inner else {}) | ({name: value} if name else {})
        case ast.MatchStar(name):
            return {name: value} if name else {}
        case ast.MatchOr(choices):
            return _first_of(scope, choices, value, misses)
        case ast.MatchValue(wanted):
            require(equal(flow, value, scope.value(wanted)))
            return {}
        case ast.MatchSingleton(None):
            require(equal(flow, value, scope.literal(None), by_identity=True))
            return {}
        case ast.MatchClass(named):
            cls, is_instance = scope.value(named), Value(scope.ask(queries.itself, isinstance))
            test = snippets.value(scope, pattern, "is_a(value, cls)", is_a=is_instance, value=value, cls=cls)
            require(truth(flow, test))
            value = flow.present(value)
    # None matches none of the other sorts of pattern.
    if value.kind == NOTHING:
        require("false")
    if isinstance(value.kind, Maybe):
        require(flow.holds(value.cell, "ne", 0))
        value = flow.present(value)
    is_no_sequence = value.kind in (*NUMBERS, WORD) or isinstance(value.kind, Member | Keyed) or is_dict(value.kind)
    match pattern:
        case ast.MatchSingleton(flag):
            is_never = value.kind in (WORD, FLOAT) or isinstance(value.kind, Group | Items | Member)
            require("false" if is_never else equal(flow, value, scope.literal(flag), by_identity=True))
            return {}
        case ast.MatchSequence(patterns):
            if isinstance(value.kind, Keyed) and not (value.kind.is_set or value.kind.is_mapping):
                raise Unsupported(f"matches the items of {value.kind}", Remedy.IF_ELIF)
            if is_no_sequence:
                require("false")
            star = next((at for at, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
            require(has_length(scope, value, len(patterns), star))
            return all_of(patterns, pieces(scope, pattern, value, len(patterns), star))
        case ast.MatchMapping(keys, patterns, None) if issubclass(getattr(value.kind, "cls", object), dict):
            found = []
            for node in keys:
                given = {"table": value, "key": scope.value(node)}
                require(truth(flow, snippets.value(scope, node, "key in table", **given)))
                found.append(snippets.value(scope, node, "table[key]", **given))
            return all_of(patterns, found)
        case ast.MatchClass(_, placed, names, patterns) if isinstance(cls.kind, Known):
            if len(placed) == 1 and not names and cls.kind.value in MATCH_THEMSELVES:
                return all_of(placed, [value])
            names = [*_placed_names(scope, cls.kind, len(placed)), *names]
            if len({*names}) < len(names):
                flow.hand_back()
            return all_of([*placed, *patterns], [scope.attribute(value, name) for name in names])
    raise Unsupported(f"matches {value.kind} with a pattern that the compiler does not know", Remedy.IF_ELIF)


def _first_of(scope: Scope, choices: list[ast.pattern], value: Value, misses: list[Path]) -> Captures:
    flow, names = scope.flow, list[str]()
    hits: list[Path] = []

    def attempt(choice: ast.pattern, onward: list[Path]) -> Value:
        found = captures(scope, choice, value, onward)
        names[:] = sorted(found)  # which Python requires to be the same for every choice
        return grouped([found[name] for name in names])

    for choice in choices:
        onward = misses if choice is choices[-1] else []
        flow.follow(partial(attempt, choice, onward), hits)
        if onward is misses or not onward:
            break
        flow.meet(onward)
    return dict(zip(names, parts(flow.meet(hits)), strict=True))


def _placed_names(scope: Scope, cls: Known, count: int) -> list[str]:
    declared = scope.ask(queries.attribute, cls, "__match_args__") if count else None
    if declared and (type(declared.value) is not tuple or len(declared.value) < count):
        scope.flow.hand_back()
    return [scope.ask(queries.part, declared, at).value for at in range(count)]


def has_length(scope: Scope, items: Value, count: int, star: int | None) -> str:
    """Emits the test that a sequence has one item for each of `count` places, of which the `star` takes any number."""
    length = storage.length(scope.flow, items)
    if length.isdigit():
        return "true" if (int(length) == count if star is None else int(length) >= count - 1) else "false"
    return scope.flow.holds(length, "eq", count) if star is None else scope.flow.holds(length, "sge", count - 1)


def pieces(scope: Scope, node: ast.AST, items: Value, count: int, star: int | None) -> list[Value]:
    """Gives the value for each place, in a sequence that `has_length` has passed."""
    flow, before = scope.flow, count if star is None else star
    found = [storage.item(flow, items, whole(at)) for at in range(before)]
    if star is None:
        return found
    after = count - star - 1
    if isinstance(items.kind, Group):
        middle = iteration.walk_through(scope, node, grouped(parts(items)[star : len(parts(items)) - after]))
    else:
        size = flow.get(f"sub i64 {storage.length(flow, items)}, {count - 1}")
        middle = iteration.indexed(
            scope, node, lambda: size, lambda at: storage.item_within(flow, items, flow.get(f"add i64 {at}, {star}"))
        )
    last = [storage.item(flow, items, whole(at)) for at in range(-after, 0)]
    return [*found, iteration.listed(scope, node, middle), *last]
