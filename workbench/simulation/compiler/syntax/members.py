"""Translates the use of methods, properties and class constants, and the making of dice, throws and enum members."""

import ast
import inspect
from collections.abc import Callable
from enum import Enum
from types import FunctionType
from typing import Any

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import Throw
from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import declared, hints_of, is_enum, is_field, is_named_tuple
from workbench.simulation.compiler.kinds import TACTIC, Group, Kind, Made, Member, Thing, Unsupported, Value
from workbench.simulation.compiler.operations import storage, story_text
from workbench.simulation.compiler.operations.comparing import equal
from workbench.simulation.compiler.operations.flow import Path, grouped
from workbench.simulation.compiler.plan import TABLE
from workbench.simulation.compiler.queries import MISSING, Known
from workbench.simulation.compiler.syntax import calls, learned_tactics, rows
from workbench.simulation.compiler.syntax.calls import Arguments
from workbench.simulation.compiler.syntax.scope import Scope


def of_class(scope: Scope, kind: Kind, name: str) -> Known | None:
    """Looks a name up on a kind's class. Packing later checks that no object of that kind overrides it."""
    if kind == TABLE or not isinstance(kind, Thing | Made | Member | Group):
        return None
    if isinstance(kind, Group) and not is_named_tuple(kind.cls):
        return None
    if isinstance(kind, Thing) and rows.is_mixed(scope, kind):
        return rows.shared_member(scope, kind, name)
    cls = scope.ask(queries.own_class, scope.program.reading.book, kind.cls)
    found = scope.ask(queries.attribute, cls, name)
    if isinstance(kind, Group) and cls.value is not kind.cls and found.value is not MISSING:
        raise Unsupported(f"uses .{name} of {kind}, a named tuple whose methods use globals")
    storage.rely_on(scope.flow, kind, "__getattribute__")
    scope.flow.plan.members[kind][name] = found.number
    return None if found.value is MISSING else found


def attribute(scope: Scope, owner: Value, name: str) -> Value:
    flow, owner = scope.flow, scope.flow.present(owner)
    kind = owner.kind
    if kind == TABLE and name == "_decides_outcome":
        return scope.outside(scope.ask(queries.decides_outcome, scope.program.reading.book), name)
    if kind == TABLE and name in learned_tactics.FIELDS and not scope.is_designers:
        return learned_tactics.table_field(scope, name)
    if kind == TACTIC and name != "name":
        return _tactics_value(scope, owner, name)
    if rows.is_text(scope, kind, name):
        return story_text.SOME_TEXT
    if rows.is_mixed(scope, kind):
        return rows.attribute(scope, owner, name)
    is_own = name in getattr(kind.cls, "_fields", ()) if isinstance(kind, Group) else False
    if is_own or (isinstance(kind, Thing | Made) and is_field(kind.cls, name)):
        return storage.field(flow, owner, name)
    found = of_class(scope, kind, name)
    if found and type(found.value) is property:
        return _run(scope, owner, name, scope.ask(queries.function_of, found), Arguments([owner], {}))
    is_worked_out = found is not None and hasattr(type(found.value), "__get__")
    if isinstance(kind, Member) and not (found and is_worked_out and found.value is not vars(Enum).get(name)):
        own = [scope.ask(queries.of_member, kind.cls, at, name) for at in range(len(kind.cls))]
        if any(each.value is not MISSING for each in own):
            return storage.item_within(flow, grouped(scope.alike(own, name)), owner.cell)
    if is_worked_out:
        raise Unsupported(f"uses .{name} of {kind}, which is neither a field nor a plain property")
    return scope.outside(found, name) if found else storage.field(flow, owner, name)


def method(scope: Scope, node: ast.Call, owner: Value, name: str) -> Value:
    if rows.is_mixed(scope, owner.kind):
        return rows.method(scope, node, owner, name)
    found = of_class(scope, owner.kind, name)
    is_shadowed = isinstance(owner.kind, Member) and any(name in vars(each) for each in owner.kind.cls)
    if found is None or is_shadowed or type(found.value) not in (FunctionType, staticmethod):
        raise Unsupported(f"calls .{name} of {owner.kind}")
    arguments = calls.arguments_of(scope, node)
    if type(found.value) is staticmethod:
        return _run(scope, owner, name, scope.ask(queries.function_of, found), arguments)
    return _run(scope, owner, name, found, arguments.after(owner))


def special(scope: Scope, owner: Value, name: str, *given: Value) -> Value | None:
    if not isinstance(owner.kind, Thing):
        return None
    found = of_class(scope, owner.kind, name)
    if not found and rows.is_mixed(scope, owner.kind) and rows.any_has(scope, owner.kind, name):
        raise Unsupported(f"uses {owner.kind}, whose classes differ in their {name}")
    return _run(scope, owner, name, found, Arguments([owner, *given], {})) if found else None


def _run(scope: Scope, owner: Value, name: str, function: Known, arguments: Arguments) -> Value:
    is_piece = issubclass(getattr(owner.kind, "cls", object), Piece | Throw)
    if not isinstance(function.value, FunctionType) or not (is_piece or source.is_designers(function.value)):
        raise Unsupported(f"calls .{name} of {owner.kind}")
    return calls.call(scope, Value(function), arguments)


# Calling a class


def is_makeable(cls: Any) -> bool:
    return cls is Dice or cls is Throw or is_enum(cls)


def made(scope: Scope, cls: Any, arguments: Arguments) -> Value:
    flow = scope.flow
    if cls is Throw:
        given, hints = calls.matched(inspect.signature(cls), arguments, cls.__name__), hints_of(cls)
        kinds = {name: kind for name, hint in hints.items() if (kind := declared(hint, False))}
        fields = [storage.fitted(flow, each, kinds[name], name) for name, each in zip(kinds, given, strict=True)]
        return Value(Made(cls, tuple(kinds), Group(tuple(kinds.values()))), grouped(fields).cells)
    if len(arguments.placed) != 1 or arguments.named:
        raise Unsupported(f"calls {cls.__name__} with arguments that do not match it")
    wanted = flow.present(arguments.placed[0])
    if cls is Dice:
        return flow.hand_back() if wanted.kind == Thing(Dice) else calls.dice_from(scope, wanted)
    if wanted.kind == Member(cls):
        return wanted
    found: list[Path] = []
    for at in range(len(cls)):
        value = scope.outside(scope.ask(queries.of_member, cls, at, "value"), "value")
        flow.leave_if(equal(flow, value, wanted), found, Value(Member(cls), (str(at),)))
    flow.follow(flow.hand_back, [])
    return flow.meet(found)


def all_of(cls: Any) -> Value:
    return grouped([Value(Member(cls), (str(at),)) for at in range(len(cls))])


# Tactics, whose class is known only in play


def on_tactic(scope: Scope, node: ast.Call, tactic: Value, name: str, child: Known | None = None) -> Value:
    """Calls the tactic's own version of a method, or with `child` the one that `super()` finds in that class."""
    if tactic.kind == TABLE and not scope.is_designers:  # a learned tactic's table, calling the usual one
        return calls.on_usual_table(scope, tactic, name, calls.arguments_of(scope, node))
    if child and rows.is_mixed(scope, tactic.kind):
        return rows.method(scope, node, tactic, name, child)
    if tactic.kind != TACTIC:
        raise Unsupported("uses super() outside a tactic or a row")
    arguments, users = calls.arguments_of(scope, node).after(tactic), _versions(scope, name, child)
    if not users or not all(isinstance(each.value, FunctionType) for each in users):
        raise Unsupported(f"calls {name}, which is not an ordinary method of the tactics")

    def run(version: Known) -> Value:
        scope.mark(node, version)
        return calls.call(scope, Value(version), arguments)

    return _dispatched(scope, tactic, name, users, run)


def _tactics_value(scope: Scope, tactic: Value, name: str) -> Value:
    users = _versions(scope, name)
    constants = [each for each in users if type(each.value) is not property]
    if not users or any(hasattr(type(each.value), "__get__") for each in constants):
        raise Unsupported(f"uses {name}, which a tactic keeps for itself")
    values = dict(zip(constants, scope.alike(constants, name), strict=True))

    def read(version: Known) -> Value:
        if version in values:
            return values[version]
        return calls.call(scope, Value(scope.ask(queries.function_of, version)), Arguments([tactic], {}))

    return _dispatched(scope, tactic, name, users, read)


def _versions(scope: Scope, name: str, child: Known | None = None) -> dict[Known, list[int]]:
    """Maps each implementation of a name to the numbers of the tactics that use it."""
    scope.flow.plan.tactic_members.add(name)
    storage.rely_on(scope.flow, TACTIC, "__getattribute__")
    users: dict[Known, list[int]] = {}
    for at, cls in enumerate(scope.program.tactics):
        found = scope.ask(queries.inherited, cls, child, name) if child else scope.ask(queries.attribute, cls, name)
        if found.value is not MISSING:
            users.setdefault(found, []).append(at)
    return users


def _dispatched(
    scope: Scope, tactic: Value, name: str, users: dict[Known, list[int]], use: Callable[[Known], Value]
) -> Value:
    flow = scope.flow
    which = flow.load(tactic.cell, 0, "head")
    results: list[Path] = []

    def dispatch() -> None:
        for version, numbers in users.items():
            is_theirs = "false"
            for number in numbers:
                is_theirs = flow.get(f"or i1 {is_theirs}, {flow.holds(which, 'eq', number)}")
            flow.when(is_theirs, lambda: flow.leave(results, use(version)))  # noqa: B023 (called at once)
        flow.hand_back(f"asks for {name} of a tactic that has none")

    flow.follow(dispatch, [])
    return flow.meet(results)
