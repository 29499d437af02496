"""Translates the use of attributes, methods, properties and class constants.

An object's class is known only in play, so each class's own version is translated. A version that cannot be translated
hands back only the fights that reach it.
"""

import ast
import inspect
from collections.abc import Callable, Hashable
from enum import Enum
from functools import cached_property, partial
from types import FunctionType
from typing import NamedTuple, TypeVar

from workbench.core.code import source
from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import Throw
from workbench.core.model import Model, Row
from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import is_computed, is_field, is_named_tuple
from workbench.simulation.compiler.kinds import (
    SCALARS,
    SPAN,
    UNSET,
    Group,
    Kind,
    Made,
    Maybe,
    Member,
    Method,
    Thing,
    Unsupported,
    Value,
    is_frozen_class,
)
from workbench.simulation.compiler.operations import dispatch, storage, story_text
from workbench.simulation.compiler.operations.flow import NONE, Arm, grouped
from workbench.simulation.compiler.plan import TABLE
from workbench.simulation.compiler.queries import MISSING, Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, learned_tactics
from workbench.simulation.compiler.syntax.calls import Arguments
from workbench.simulation.compiler.syntax.scope import Scope

V = TypeVar("V", bound=Hashable)
METHODS = FunctionType, staticmethod, classmethod


class _Reading(NamedTuple):
    """How one class's objects come by an attribute: from a property, or else from a slot, or else from the class."""

    getter: Known | None = None
    slot: Kind = UNSET
    constant: Known | None = None


class _Calling(NamedTuple):
    function: Known
    first: Known | bool  # the class for a class method, and otherwise whether it takes the object


def _spelt(scope: Scope, name: str) -> str:
    """Gives a name as Python has it, which within a class puts the class's own before one such as `__secret`."""
    if not name.startswith("__") or name.endswith("__"):
        return name
    mentioned = source.names_in(scope.routine.function.value.__code__)[1]
    if len(found := [each for each in mentioned if each.endswith(name)]) != 1:
        raise Unsupported(f"uses {name}, whose name starts with two underscores", Remedy.PLAIN_CLASS)
    return found[0]


def own_class(scope: Scope, cls: type) -> Known:
    return scope.ask(queries.own_class, scope.program.reading.book, cls)


def member(scope: Scope, cls: type, name: str, child: Known | None = None) -> Known | None:
    """Looks a name up on a class, or with `child` as `super()` does there. Packing checks that each object agrees."""
    own = own_class(scope, cls)
    found = scope.ask(queries.inherited, own, child, name) if child else scope.ask(queries.attribute, own, name)
    scope.flow.plan.members[cls][name, child.number if child else None] = found.number
    return None if found.value is MISSING else found


def classes_of(scope: Scope, kind: Kind) -> tuple[type, ...]:
    """Lists the classes whose members a value of this kind may have."""
    if isinstance(kind, Thing):
        return scope.flow.plan.inference.classes(kind)
    return (
        (kind.cls,) if isinstance(kind, Made | Member) or (isinstance(kind, Group) and is_named_tuple(kind.cls)) else ()
    )


def of_class(scope: Scope, kind: Kind, name: str) -> Known | None:
    """Gives the member of this name, if every class that the kind covers has the same one, and no object hides it."""
    classes = classes_of(scope, kind) if kind != TABLE else ()
    storage.rely_on(scope.flow, kind, "__getattribute__")
    found = {None if _is_hidden(scope, kind, cls, name) else member(scope, cls, name) for cls in classes}
    return found.pop() if len(found) == 1 else None


def is_kept(scope: Scope, kind: Kind, name: str) -> bool:
    """Says whether objects may keep something of their own under a name, and not just have their class's."""
    classes = classes_of(scope, kind)
    return (
        name in getattr(classes[0], "_fields", ())
        if isinstance(kind, Group) and classes
        else any(_is_hidden(scope, kind, cls, name) for cls in classes)
    )


def _is_hidden(scope: Scope, kind: Kind, cls: type, name: str) -> bool:
    if isinstance(kind, Member):
        return any(name in vars(each) for each in kind.every)
    return isinstance(kind, Thing) and scope.flow.plan.field_kind(cls, name, kind.of) != UNSET


def dispatched(
    scope: Scope, owner: Value, version: Callable[[type], V], use: Callable[[V, Value], Value | None]
) -> Value:
    """Branches to each class's version of something, as `dispatch.by_class` does, and declines each on its own."""
    versions = {cls: version(cls) for cls in classes_of(scope, owner.kind)}

    def attempt(each: V, narrowed: Value) -> Value | None:
        return scope.flow.attempt(lambda: use(each, narrowed) or NONE, scope.decline)

    has_several = len({each for each in versions.values() if each}) > 1
    return dispatch.by_class(scope.flow, owner, versions.__getitem__, attempt if has_several else use)


# Attributes


def attribute(scope: Scope, owner: Value, name: str, missing: Arm | None = None) -> Value:
    """Reads an attribute. Where Python would find none, it emits `missing`, or else hands the fight back."""
    owner, name = scope.flow.present(owner), _spelt(scope, name)
    kind, book = owner.kind, scope.program.reading.book
    if kind == TABLE and name == "_decides_outcome":
        return scope.outside(scope.ask(queries.decides_outcome, book), name)
    if kind == TABLE and name in ("_rest", "_is_challenge") and not scope.ask(queries.has_rests, book).value:
        return scope.literal(False)
    if kind == TABLE and name in learned_tactics.FIELDS and not scope.is_designers:
        return learned_tactics.table_field(scope, name)
    if not isinstance(kind, Thing):
        return _of_value(scope, owner, name)
    readings = _readings(scope, owner, name)
    if name == "text" and issubclass(kind.cls, Row) and not any(map(any, map(_found, readings.values()))):
        return story_text.SOME_TEXT
    constants = [each.constant.value for each in readings.values() if each.constant]
    are_ragged = len({len(each) for each in constants if type(each) is tuple}) > 1

    def from_class(constant: Known | None, own: Value) -> Value | None:
        if constant and type(constant.value) is cached_property:
            found = _run(scope, own, name, scope.ask(getattr, constant, "func"), Arguments([own], {}))
            storage.set_field(scope.flow, own, name, found)
            return found
        if constant and type(constant.value) in METHODS and not is_kept(scope, own.kind, name):
            return method_of(scope, own, name)
        if constant and hasattr(type(constant.value), "__get__"):
            raise Unsupported(
                f"uses .{name} of {own.kind}, which is neither a field nor a plain property", Remedy.PLAIN_CLASS
            )
        if constant:
            return scope.outside(constant, name, are_ragged)
        _check_missing(scope, own, name)
        return missing() if missing else scope.flow.hand_back(f"asks for {name} of {own.kind} that has none")

    def read(reading: _Reading | None, own: Value) -> Value | None:
        getter, slot, constant = reading or _Reading()
        if getter:
            return _run(scope, own, name, getter, Arguments([own], {}))
        return _if_kept(scope, storage.read_slot(scope.flow, own, name, slot), partial(from_class, constant, own))

    return dispatched(scope, owner, lambda cls: readings[cls] if any(_found(readings[cls])) else None, read)


def has_attribute(scope: Scope, owner: Value, name: str) -> Value:
    flow, readings, yes = scope.flow, _readings(scope, owner, name), scope.literal(True)

    def look(reading: _Reading, own: Value) -> Value:
        if reading.getter:
            _run(scope, own, name, reading.getter, Arguments([own], {}))
        elif (
            reading.constant
            and hasattr(type(reading.constant.value), "__get__")
            and not (callable(reading.constant.value) or type(reading.constant.value) in METHODS)
        ):
            raise Unsupported(
                f"uses .{name} of {own.kind}, which is neither a field nor a plain property", Remedy.PLAIN_CLASS
            )
        elif not reading.constant:
            _check_missing(scope, own, name)
            kept = storage.read_slot(flow, own, name, reading.slot)
            if isinstance(kept.kind, Maybe) and kept.kind.absent == UNSET:
                return flow.flag(flow.holds(kept.cell, "ne", 0))
            return scope.literal(kept.kind != UNSET)
        return yes

    return dispatched(scope, owner, readings.__getitem__, look)


def _found(reading: _Reading) -> tuple[object, ...]:
    return reading.getter, reading.slot != UNSET, reading.constant


def _readings(scope: Scope, owner: Value, name: str) -> dict[type, _Reading]:
    readings, scalars = {}, dict[str, Known]()
    for cls in classes_of(scope, owner.kind):
        found = None if owner.kind == TABLE or is_field(cls, name) else member(scope, cls, name)
        if found and type(found.value) is property:
            readings[cls] = _Reading(scope.ask(queries.function_of, found))
            continue
        if found and inspect.ismemberdescriptor(found.value):  # one of its __slots__
            found = None
        elif found and type(found.value) in SCALARS:
            found = scalars.setdefault(repr(found.value), found)
        readings[cls] = _Reading(None, storage.slot_kind(scope.flow, owner, cls, name), found)
    storage.rely_on(scope.flow, owner.kind, "__getattribute__")
    return readings


def _if_kept(scope: Scope, kept: Value, otherwise: Arm) -> Value | None:
    if isinstance(kept.kind, Maybe) and kept.kind.absent == UNSET:
        there = Value(kept.kind.inner, kept.cells[1:])
        return scope.flow.when(scope.flow.holds(kept.cell, "ne", 0), lambda: there, otherwise)
    return otherwise() if kept.kind == UNSET else kept


def _check_missing(scope: Scope, owner: Value, name: str) -> None:
    """Requires that an attribute which is neither kept nor its class's cannot come from anywhere else."""
    storage.rely_on(scope.flow, owner.kind, "__getattr__")
    for cls in classes_of(scope, owner.kind):
        is_pydantics = issubclass(cls, Model) and (name.startswith("_") or name == "text")
        if not is_field(cls, name) and (is_pydantics or issubclass(cls, Dice | Piece)):
            raise Unsupported(f"uses {name}, which {owner.kind} does not declare", Remedy.PLAIN_CLASS)


def _of_value(scope: Scope, owner: Value, name: str) -> Value:
    """Reads an attribute of a named tuple, a throw or an enum's member, whose class is known beforehand."""
    flow, kind = scope.flow, owner.kind
    if kind == SPAN or name in (
        kind.names if isinstance(kind, Made) else getattr(getattr(kind, "cls", None), "_fields", ())
    ):
        return storage.field(flow, owner, name)
    found = member(scope, kind.cls, name) if isinstance(kind, Member) else of_class(scope, kind, name)
    storage.rely_on(flow, kind, "__getattribute__")
    if found and type(found.value) is property:
        return _run(scope, owner, name, scope.ask(queries.function_of, found), Arguments([owner], {}))
    is_worked_out = found is not None and hasattr(type(found.value), "__get__")
    if isinstance(kind, Member) and not (found and is_worked_out and found.value is not vars(Enum).get(name)):
        own = [scope.ask(queries.of_member, kind.cls, at, name) for at in range(len(kind.every))]
        if any(each.value is not MISSING for each in own):
            return storage.item_within(flow, grouped(scope.alike(own, name)), owner.cell)
    if is_worked_out:
        raise Unsupported(f"uses .{name} of {kind}, which is neither a field nor a plain property", Remedy.PLAIN_CLASS)
    return scope.outside(found, name) if found else storage.field(flow, owner, name)


def set_attribute(scope: Scope, owner: Value, name: str, value: Value, is_new: bool = False) -> None:
    """Sets a field or a property. `is_new` is for a dataclass's own `__init__`."""
    flow, owner, name = scope.flow, scope.flow.present(owner), _spelt(scope, name)
    if not isinstance(owner.kind, Thing) or not any(is_computed(cls, name) for cls in classes_of(scope, owner.kind)):
        storage.set_field(flow, owner, name, value, is_new)
        return

    def setter(cls: type) -> Known | None:
        if not is_computed(cls, name):
            return None
        found = member(scope, cls, name)
        if not found or type(found.value) is not property or owner.kind == TABLE or is_frozen_class(cls):
            raise Unsupported(f"changes {name} of {owner.kind}", Remedy.ON_SCENE)
        return scope.ask(queries.setter_of, found)

    def write(function: Known | None, own: Value) -> None:
        if function is None:
            storage.set_field(flow, own, name, value, is_new)
        elif function.value is MISSING:
            flow.hand_back()
        else:
            _run(scope, own, name, function, Arguments([own, value], {}))

    storage.rely_on(flow, owner.kind, "__setattr__")
    dispatched(scope, owner, setter, write)


# Methods


def method_of(scope: Scope, owner: Value, name: str) -> Value:
    return Value(Method(owner.kind, frozenset([name])), (owner.cell, scope.literal(name).cell))


def method(scope: Scope, node: ast.Call, owner: Value, name: str, child: Known | None = None) -> Value:
    if not classes_of(scope, owner.kind):
        raise Unsupported(f"calls .{name} of {owner.kind}", Remedy.IN_ENTER, owner.kind)
    return call_method(scope, node, owner, name, calls.arguments_of(scope, node), child)


def call_method(
    scope: Scope, node: ast.AST | None, owner: Value, name: str, arguments: Arguments, child: Known | None = None
) -> Value:
    """Calls the object's own version of a method, or with `child` the one that `super()` finds in that class."""
    kind, name = owner.kind, _spelt(scope, name)

    def version(cls: type) -> _Calling | None:
        if not child and _is_hidden(scope, kind, cls, name):
            raise Unsupported(f"calls {name}, which {kind} keeps for itself", Remedy.BY_NAME)
        found = member(scope, cls, name, child) if isinstance(kind, Thing) else of_class(scope, kind, name)
        if found and type(found.value) in (staticmethod, classmethod):
            return _Calling(
                scope.ask(queries.function_of, found), type(found.value) is classmethod and own_class(scope, cls)
            )
        return _Calling(found, True) if found else None

    def run(calling: _Calling | None, own: Value) -> Value:
        if calling is None:
            _check_missing(scope, own, name)
            scope.flow.hand_back(f"calls {name} of {own.kind} that has none")
        if node:
            scope.mark(node, calling)
        first = own if calling.first is True else Value(calling.first) if calling.first else None
        return _run(scope, own, name, calling.function, arguments.after(first) if first else arguments)

    storage.rely_on(scope.flow, kind, "__getattribute__")
    if isinstance(kind, Thing):
        return dispatched(scope, owner, version, run)
    if child or not classes_of(scope, kind) or not (calling := version(*classes_of(scope, kind))):
        raise Unsupported(f"calls .{name} of {kind}", Remedy.LOOP)
    return run(calling, owner)


def special(scope: Scope, owner: Value, name: str, *given: Value) -> Value | None:
    """Calls a method such as `__len__`, if any of the object's classes has it."""
    if not isinstance(owner.kind, Thing) or owner.kind == TABLE:
        return None
    if not any(member(scope, cls, name) for cls in classes_of(scope, owner.kind)):
        return None
    return call_method(scope, None, owner, name, Arguments(list(given), {}))


def _run(scope: Scope, owner: Value, name: str, function: Known, arguments: Arguments) -> Value:
    is_piece = issubclass(getattr(owner.kind, "cls", object), Piece | Throw)
    if not isinstance(function.value, FunctionType) or not (is_piece or source.is_designers(function.value)):
        raise Unsupported(f"calls .{name} of {owner.kind}", Remedy.IN_ENTER, owner.kind)
    return calls.call(scope, Value(function), arguments)
