"""Translates calling a class: making dice, a throw, a piece, an enum's member, or an object of the designer's."""

import ast
import dataclasses
import inspect
from abc import ABCMeta
from types import FunctionType, SimpleNamespace
from typing import Any, cast

from workbench.core.code.class_members import original
from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import Throw
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.pieces.deck import Deck
from workbench.core.pieces.effects import Effects
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.classes import FACTORIES, declared, is_enum, own_hook
from workbench.simulation.compiler.kinds import (
    PLAIN_OBJECT,
    UNSET,
    WHOLE,
    Group,
    Items,
    Made,
    Member,
    Thing,
    Unsupported,
    Value,
    as_container,
    family_of,
    generalised,
    layout_of,
)
from workbench.simulation.compiler.operations import heap, storage
from workbench.simulation.compiler.operations.comparing import equal
from workbench.simulation.compiler.operations.flow import NONE, Path, grouped, parts
from workbench.simulation.compiler.plan import CLASS
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, containers, members
from workbench.simulation.compiler.syntax.calls import Arguments
from workbench.simulation.compiler.syntax.scope import Scope

PIECES = Boxes, Clock, Conditions, Counters, Deck, Effects


def is_makeable(cls: Any) -> bool:
    is_plain = isinstance(cls, type) and cls is not object and family_of(original(cls)) is object
    return is_plain or is_enum(cls) or any(cls is each for each in (Dice, Throw, *PIECES))


def made(scope: Scope, known: Known, arguments: Arguments) -> Value:
    flow, cls = scope.flow, known.value
    if cls is Throw:
        given, kind = calls.matched(inspect.signature(cls), arguments, cls.__name__), declared(cls, False)
        assert isinstance(kind, Made)
        fields = zip(given, kind.fields.parts, kind.names, strict=True)
        return Value(kind, grouped([storage.fitted(flow, *each) for each in fields]).cells)
    if cls is SimpleNamespace:
        return _namespace(scope, arguments)
    if cls is not Dice and not is_enum(cls):
        return _new_object(scope, known, arguments)
    if len(arguments.placed) != 1 or arguments.named:
        raise Unsupported(f"calls {cls.__name__} with arguments that do not match it", Remedy.ARGUMENTS)
    wanted = flow.present(arguments.placed[0])
    if cls is Dice:
        return flow.hand_back() if wanted.kind == Thing(Dice) else calls.dice_from(scope, wanted)
    if wanted.kind == Member(cls):
        return wanted
    found: list[Path] = []
    for at in range(len(Member(cls).every)):
        value = scope.outside(scope.ask(queries.of_member, cls, at, "value"), "value")
        flow.leave_if(equal(flow, value, wanted), found, Value(Member(cls), (str(at),)))
    flow.follow(flow.hand_back, [])
    return flow.meet(found)


def _blank(scope: Scope, kind: Thing) -> Value:
    flow, inference = scope.flow, scope.flow.plan.inference
    inference.note_classes(kind)
    inference.note_made(kind.cls)
    new = heap.blank_object(flow, kind)
    flow.store(str(inference.number(kind.cls)), new.cell, flow.plan.place(kind, CLASS, WHOLE), CLASS)
    return new


def _namespace(scope: Scope, arguments: Arguments) -> Value:
    if arguments.placed:
        raise Unsupported("calls SimpleNamespace with arguments that have no names", Remedy.ARGUMENTS)
    new = _blank(scope, Thing(SimpleNamespace))
    for name, value in arguments.named.items():
        storage.set_field(scope.flow, new, name, value)
    return new


def _new_object(scope: Scope, known: Known, arguments: Arguments) -> Value:
    kind: Thing = scope.ask(queries.declared_class, known).value
    is_usual = (
        type(kind.cls) in (type, ABCMeta)
        and cast(object, kind.cls.__new__) is object.__new__
        and not hasattr(kind.cls, "__del__")
    )
    if not is_usual or inspect.isabstract(kind.cls) or members.own_class(scope, kind.cls) != known:
        raise Unsupported(f"makes a new {kind.cls.__name__}, which is not made in the usual way", Remedy.PLAIN_CLASS)
    new = _blank(scope, _deck_kind(scope, arguments) if kind.cls is Deck else kind)
    _initialise(scope, new, _init_of(scope, kind.cls), arguments)
    return new


def _deck_kind(scope: Scope, arguments: Arguments) -> Thing:
    (cards,) = calls.matched(inspect.signature(Deck), arguments, "Deck")
    kind = as_container(storage.sequence(scope.flow, cards).kind)
    if not isinstance(kind, Items):
        raise Unsupported(f"makes a deck of {kind}", Remedy.PLAIN_VALUES, kind)
    if kind.item == UNSET:  # which Python refuses
        scope.flow.hand_back()
    return Thing(Deck, (generalised(kind.item),))


def replace_call(scope: Scope, node: ast.Call) -> Value:
    """Emits `dataclasses.replace`."""
    placed, changes = calls.arguments_of(scope, node)
    if len(placed) != 1 or layout_of((old := scope.flow.present(placed[0])).kind) != PLAIN_OBJECT:
        raise Unsupported("calls replace on something that is not one of the game's dataclasses", Remedy.PLAIN_VALUES)

    def remake(cls: Any, own: Value) -> Value:
        if cls is None or any(not each.init and each.name in changes for each in dataclasses.fields(cls)):
            scope.flow.hand_back()
        kept = [each.name for each in dataclasses.fields(cls) if each.init and each.name not in changes]
        values = {name: members.attribute(scope, Value(Thing(cls), own.cells), name) for name in kept}
        return _new_object(scope, members.own_class(scope, cls), Arguments([], values | changes))

    return members.dispatched(scope, old, lambda cls: cls if dataclasses.is_dataclass(cls) else None, remake)


def replaced_in_tuple(scope: Scope, node: ast.Call, old: Value) -> Value:
    """Emits a named tuple's `_replace`."""
    assert isinstance(old.kind, Group)
    (placed, changes), names = calls.arguments_of(scope, node), cast(Any, old.kind.cls)._fields
    if placed or changes.keys() - {*names} or own_hook(old.kind.cls, "_replace", "_make"):
        raise Unsupported("calls _replace with arguments that do not match it", Remedy.ARGUMENTS)
    return grouped([changes.get(name, part) for name, part in zip(names, parts(old), strict=True)], old.kind.cls)


def initialise_parent(scope: Scope, new: Value, arguments: Arguments, child: Known) -> Value:
    """Emits `super().__init__(...)`."""
    return members.dispatched(
        scope, new, lambda cls: _init_of(scope, cls, child), lambda init, own: _initialise(scope, own, init, arguments)
    )


def _init_of(scope: Scope, cls: type, child: Known | None = None) -> tuple[Known, Any] | None:
    """Gives a class's `__init__`, and the dataclass that it was generated for if it was. `object`'s is None."""
    init = members.member(scope, cls, "__init__", child)
    if init is None or init.value is object.__init__:
        return None
    if not isinstance(init.value, FunctionType) or init.value.__code__.co_filename != "<string>":
        return init, None
    makers = (
        each for each in cls.__mro__ if getattr(vars(each).get("__init__"), "__code__", None) is init.value.__code__
    )
    return init, next(makers, None)


def _initialise(scope: Scope, new: Value, version: tuple[Known, Any] | None, arguments: Arguments) -> None:
    if version is None:
        if arguments.placed or arguments.named:
            scope.flow.hand_back()
    elif dataclasses.is_dataclass(version[1]):
        _fill_fields(scope, new, *version, arguments)
    elif calls.call(scope, Value(version[0]), arguments.after(new)) != NONE:
        raise Unsupported(f"makes {new.kind}, whose __init__ returns something", Remedy.PLAIN_CLASS)


def _fill_fields(scope: Scope, new: Value, init: Known, cls: Any, arguments: Arguments) -> None:
    """Does what the `__init__` that a dataclass is given does, which has no text to translate."""
    signature, fields = inspect.signature(init.value), dataclasses.fields(cls)
    try:
        given = signature.bind(new, *arguments.placed, **arguments.named).arguments
    except TypeError:
        raise Unsupported(f"calls {cls.__name__} with arguments that do not match it", Remedy.ARGUMENTS) from None
    if len(signature.parameters) != 1 + sum(each.init for each in fields):
        raise Unsupported(f"makes a new {cls.__name__}, which has an InitVar", Remedy.PLAIN_CLASS)
    for field in fields:
        if field.init and field.name in given:
            value = given[field.name]
        elif field.default_factory is not dataclasses.MISSING:
            value = _from_factory(scope, scope.ask(queries.factory, init, field.name), field.name)
        elif field.init:
            value = scope.outside(scope.ask(queries.default, init, field.name), field.name)
        elif field.name in init.value.__code__.co_names + init.value.__code__.co_consts:
            raise Unsupported(
                f"makes a new {cls.__name__}, whose {field.name} has init=False and a default", Remedy.PLAIN_CLASS
            )
        else:
            continue
        members.set_attribute(scope, new, field.name, value, is_new=True)
    if "__post_init__" in init.value.__code__.co_names:
        members.special(scope, new, "__post_init__")


def _from_factory(scope: Scope, factory: Known, name: str) -> Value:
    if any(factory.value is each for each in FACTORIES.values()):
        return containers.blank(scope, factory.value, (scope.key, factory, name))
    if is_makeable(factory.value):
        return made(scope, factory, Arguments([], {}))
    return calls.call(scope, scope.outside(factory, name), Arguments([], {}))
