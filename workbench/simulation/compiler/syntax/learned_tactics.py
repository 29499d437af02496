"""Translates what a learned tactic needs beyond plain rules: its table's own fields, and reading a field by name."""

import dataclasses
from collections.abc import Callable
from functools import partial

from workbench.core.deciders import Decider
from workbench.core.rulebook import Rulebook
from workbench.learning import field_readers
from workbench.learning.learner_table import LearnerTable
from workbench.simulation.compiler.classes import is_field
from workbench.simulation.compiler.kinds import NUMBERS, WORD, Items, Maybe, Member, Thing, Value, is_dict, is_storable
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.comparing import truth
from workbench.simulation.compiler.operations.flow import NONE, Flow, Path, grouped, parts
from workbench.simulation.compiler.syntax.scope import Scope

FIELDS = ("_players", "_memory", "_diary", "_scene")
UNREAD = "has a learned tactic that looks at a field which compiled code lacks"


def is_watched(scope: Scope, method: str) -> bool:
    """Says whether the table for learned tactics overrides this method, and is in use."""
    return method in vars(LearnerTable) and scope.ask(_has_watch, scope.program.reading.book).value


def _has_watch(book: Rulebook) -> bool:
    return book.table_extension is not None


def table_field(scope: Scope, name: str) -> Value:
    kind = (
        scope.flow.plan.table_fields.get("scene")
        if name == "_scene"
        else scope.flow.plan.inference.field(LearnerTable, name)
    )
    return scope.given(name, kind) if kind else NONE


def as_flags(flow: Flow, value: Value) -> Value:
    """Converts the options' values to flags, so that they share a kind and can be looked up."""
    if not is_dict((options := flow.present(value)).kind):
        return value
    pairs = enumerate(parts(options))
    return grouped([flow.flag(truth(flow, each)) if at % 2 else each for at, each in pairs], dict)


def read(scope: Scope, call: Callable[..., Value], thing: Value, name: Value, part: Value) -> Value:
    """Emits `fields.read`, with a branch for each field that the class declares."""
    flow, kind = scope.flow, thing.kind
    if kind == Thing(Decider):  # who has no values
        return scope.literal(field_readers.ABSENT)
    found: list[Path] = []

    def reader(value: Value) -> Value:
        if isinstance(value.kind, Maybe):
            there = flow.holds(value.cell, "ne", 0)
            return flow.when(there, lambda: reader(flow.present(value)), lambda: scope.literal(field_readers.ABSENT))
        function = _reader_for(value)
        return call(scope, function, value, part) if function else flow.hand_back(UNREAD)

    def try_each() -> None:
        for each in dataclasses.fields(kind.cls) if isinstance(kind, Thing) else ():
            assert isinstance(kind, Thing)
            if (
                field_readers.is_read(each.name)
                and is_field(kind.cls, each.name)
                and is_storable(flow.plan.inference.field(kind.cls, each.name))
            ):
                leave = partial(lambda field: flow.leave(found, reader(storage.field(flow, thing, field))), each.name)
                flow.when(flow.holds(name.cell, "eq", scope.literal(each.name).cell), leave)
        flow.hand_back(UNREAD)

    flow.follow(try_each, [])
    return flow.meet(found)


def _reader_for(value: Value) -> object:
    kind = value.kind
    if isinstance(kind, Items):
        return field_readers.holds if kind.item == WORD else field_readers.length
    if isinstance(kind, Thing | Member):
        reader = field_readers.reader_for(kind.cls)
        is_nameless = reader is field_readers.is_named and isinstance(kind, Thing) and not is_field(kind.cls, "name")
        return None if is_nameless else reader
    return field_readers.number if kind in NUMBERS else field_readers.is_word if kind == WORD else None
