"""Translates the use of a row whose class is known only in play, by branching to each class's own version.

Every class of the family is translated, so that who holds which row is data. A version that cannot be translated
hands back only the fights that reach it.
"""

import ast
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial, reduce
from types import FunctionType
from typing import Any, TypeGuard

from workbench.core.code import source
from workbench.core.model import Row
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import field_kind, is_field
from workbench.simulation.compiler.kinds import SCALARS, WHOLE, Kind, Maybe, Thing, Unsupported, Value, join
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.plan import RowCases, RowField
from workbench.simulation.compiler.queries import MISSING, Known
from workbench.simulation.compiler.syntax import calls
from workbench.simulation.compiler.syntax.calls import Arguments
from workbench.simulation.compiler.syntax.scope import Scope


def is_row(kind: Kind) -> TypeGuard[Thing]:
    return isinstance(kind, Thing) and issubclass(kind.cls, Row)


def is_mixed(scope: Scope, kind: Kind) -> bool:
    """Says whether this is a row of a family that has more than one class."""
    return is_row(kind) and any(each != kind.family for each in (kind, *_relatives(scope, kind)))


def is_text(scope: Scope, kind: Kind, name: str) -> bool:
    """Says whether this reads a row's docstring, and not a field or a method that the designer has called text."""
    if name != "text" or not is_row(kind):
        return False
    return not any(is_field(each.cls, name) for each in _classes(scope, kind)) and not any_has(scope, kind, name)


def any_has(scope: Scope, kind: Thing, name: str) -> bool:
    return any(each.value is not MISSING for each in _members(scope, kind, name).values())


def shared_member(scope: Scope, kind: Thing, name: str) -> Known | None:
    """Gives the member of this name, if every class has the same one."""
    found = {*_members(scope, kind, name).values()}
    return next((each for each in found if len(found) == 1 and each.value is not MISSING), None)


def attribute(scope: Scope, row: Value, name: str) -> Value:
    """Reads what may be a field in one class, a property or a constant in another, and missing in a third."""
    flow, kind = scope.flow, row.kind
    assert isinstance(kind, Thing)
    declared = field_kind(kind.family, name)
    if declared and all(field_kind(each, name) == declared for each in _relatives(scope, kind)):
        return storage.field(flow, row, name)
    users: dict[Hashable, list[Thing]] = {}
    reads: dict[Hashable, Callable[[Value], Value]] = {}
    for each, member in _members(scope, kind, name).items():
        key: Hashable
        if is_field(each.cls, name):
            key = field_kind(each, name)
            read = partial(_field, scope, name, key)
        elif type(member.value) is property:
            key = getter = scope.ask(queries.function_of, member)
            read = partial(_run, scope, name, getter, Arguments([], {}), True)
        elif member.value is not MISSING:
            key = (repr(member.value),) if type(member.value) in SCALARS else member
            read = partial(_constant, scope, name, member)
        else:
            continue
        users.setdefault(key, []).append(each)
        reads.setdefault(key, read)
    if not users:
        raise Unsupported(f"uses {name}, which {kind} does not declare with a type that compiles")
    return _dispatched(scope, row, name, users, lambda key, row: reads[key](row))


def method(scope: Scope, node: ast.Call, row: Value, name: str, child: Known | None = None) -> Value:
    """Calls the row's own version of a method, or with `child` the one that `super()` finds in that class."""
    assert isinstance(row.kind, Thing)
    users: dict[tuple[Known, bool], list[Thing]] = {}
    for each, member in _members(scope, row.kind, name, child).items():
        if member.value is not MISSING:
            is_static = type(member.value) is staticmethod
            function = scope.ask(queries.function_of, member) if is_static else member
            users.setdefault((function, not is_static), []).append(each)
    if not users:
        raise Unsupported(f"calls .{name} of {row.kind}")
    arguments = calls.arguments_of(scope, node)

    def run(version: tuple[Known, bool], row: Value) -> Value:
        scope.mark(node, version)
        return _run(scope, name, version[0], arguments, version[1], row)

    return _dispatched(scope, row, name, users, run)


def is_instance(scope: Scope, value: Value, wanted: ast.expr) -> Value:
    flow, kind = scope.flow, value.kind
    if isinstance(kind, Maybe) and is_row(kind.inner):
        parents = _classes_named(scope, wanted)
        is_there, row = flow.holds(value.cell, "ne", 0), Value(kind.inner, value.cells[1:])
        return flow.when(is_there, lambda: _is_one_of(scope, row, parents), lambda: scope.literal(False))
    if not is_row(kind):
        raise Unsupported("calls isinstance on something that is not a row")
    return _is_one_of(scope, value, _classes_named(scope, wanted))


def _classes_named(scope: Scope, node: ast.expr) -> list[Known]:
    match node:
        case ast.Tuple(parts):
            return [each for part in parts for each in _classes_named(scope, part)]
        case ast.BinOp(left, ast.BitOr(), right):
            return _classes_named(scope, left) + _classes_named(scope, right)
    kind = scope.value(node).kind
    if not (isinstance(kind, Known) and isinstance(kind.value, type) and source.is_designers_class(kind.value)):
        raise Unsupported("calls isinstance with something other than one of the game's classes")
    return [kind]


def _is_one_of(scope: Scope, row: Value, parents: list[Known]) -> Value:
    assert isinstance(row.kind, Thing)
    classes = _classes(scope, row.kind)
    fitting = [
        each for each, own in classes.items() if any(scope.ask(queries.is_subclass, own, p).value for p in parents)
    ]
    return scope.flow.flag(scope.flow.holds(_case(scope, row, [fitting]), "eq", 0))


def _relatives(scope: Scope, kind: Thing) -> tuple[Thing, ...]:
    found: tuple[Thing, ...] = scope.ask(queries.relatives, scope.program.reading.book, kind.family).value.parts
    return found


def _classes(scope: Scope, kind: Thing) -> dict[Thing, Known]:
    """Maps each class that a row of this kind may have to the rulebook's copy of it. Packing refuses any other."""
    book, plan, relatives = scope.program.reading.book, scope.flow.plan, _relatives(scope, kind)
    storage.rely_on(scope.flow, kind.family, "__getattribute__", "__getattr__")
    if kind.family not in plan.row_classes:
        plan.row_classes[kind.family] = {
            each.cls: scope.ask(queries.own_class, book, each.cls).number for each in relatives
        }
    return {each: scope.ask(queries.own_class, book, each.cls) for each in relatives if kind.cls in each.cls.__mro__}


def _members(scope: Scope, kind: Thing, name: str, child: Known | None = None) -> dict[Thing, Known]:
    return {
        each: scope.ask(queries.inherited, own, child, name) if child else scope.ask(queries.attribute, own, name)
        for each, own in _classes(scope, kind).items()
    }


def _field(scope: Scope, name: str, kind: Kind | None, row: Value) -> Value:
    if kind is None:
        raise Unsupported(f"uses {name}, which {row.kind} does not declare with a type that compiles")
    return storage.row_slot(scope.flow, row, RowField(name, kind), kind)


def _constant(scope: Scope, name: str, member: Known, row: Value) -> Value:
    if hasattr(type(member.value), "__get__"):
        raise Unsupported(f"uses .{name} of {row.kind}, which is neither a field nor a plain property")
    return scope.outside(member, name, as_list=True)


def _run(scope: Scope, name: str, function: Known, arguments: Arguments, takes_row: bool, row: Value) -> Value:
    if not isinstance(function.value, FunctionType) or not source.is_designers(function.value):
        raise Unsupported(f"calls .{name} of {row.kind}")
    return calls.call(scope, Value(function), arguments.after(row) if takes_row else arguments)


def _case(scope: Scope, row: Value, groups: Sequence[Sequence[Kind]]) -> str:
    cases = RowCases(tuple(frozenset(each.cls for each in group if is_row(each)) for group in groups))
    return storage.row_slot(scope.flow, row, cases, WHOLE).cell


def _dispatched(
    scope: Scope, row: Value, name: str, users: Mapping[Any, Sequence[Kind]], use: Callable[[Any, Value], Value]
) -> Value:
    """Branches to each version, in which the row has the narrowest kind that all of that version's users have."""
    flow, line = scope.flow, scope.flow.plan.line
    assert isinstance(row.kind, Thing)

    def narrowed(version: Any) -> Value:
        kind = reduce(join, users[version])
        return use(version, Value(kind if join(kind, row.kind) == row.kind else row.kind, row.cells))

    if [*users.values()] == [[*_classes(scope, row.kind)]]:
        return narrowed(next(iter(users)))

    def attempt(version: Any) -> Value:
        try:
            return narrowed(version)
        except Unsupported as why:
            return scope.decline(why)
        finally:
            flow.plan.line = line

    arms = [partial(attempt, version) for version in users]
    otherwise = partial(flow.hand_back, f"asks for {name} of a row that has none")
    return flow.switch(_case(scope, row, [*users.values()]), arms, otherwise)
