"""Translates what a learned tactic needs beyond plain rules: its table's own fields, and reading a field by name."""

import dataclasses
from collections.abc import Callable
from functools import partial

from workbench.core.deciders import Decider
from workbench.core.rulebook import Rulebook
from workbench.learning import field_readers
from workbench.learning.learner_table import LearnerTable
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import (
    NOTHING,
    NUMBERS,
    WORD,
    Group,
    Keyed,
    Maybe,
    Member,
    OrWord,
    Thing,
    Value,
    Varied,
    is_dict,
    is_mixed_list,
)
from workbench.simulation.compiler.operations import dispatch, keyed, storage
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal, truth
from workbench.simulation.compiler.operations.entries import value_at
from workbench.simulation.compiler.operations.flow import NONE, Flow, grouped, parts
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import snippets
from workbench.simulation.compiler.syntax.scope import Scope

FIELDS = ("_players", "_memory", "_diary", "_scene")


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
    """Emits `field_readers.read`, with a branch for each field that the object's classes declare."""
    flow, kind = scope.flow, thing.kind
    if not isinstance(kind, Thing) or kind == Thing(Decider):  # who has no values
        return scope.literal(field_readers.ABSENT)
    declared = [each.name for cls in flow.plan.inference.classes(kind) for each in dataclasses.fields(cls)]
    names, reader = (
        [each for each in dict.fromkeys(declared) if field_readers.is_read(each)],
        _Reader(scope, call, part),
    )

    def read_field(field: str) -> Value:
        given = {"get": Value(scope.ask(queries.itself, getattr)), "thing": thing, "name": scope.literal(field)}
        why = f"has a learned tactic that looks at {field}, whose value compiled code cannot hold"
        return flow.attempt(
            lambda: reader.read(snippets.value(scope, scope.routine.tree, "get(thing, name, None)", **given)),
            lambda _: flow.hand_back(Remedy.HIDE.after(why)),
        )

    def read_no_field() -> None:
        flow.hand_back(Remedy.HIDE.after("has a learned tactic that looks at something which is not a field"))

    arms = [partial(read_field, each) for each in names]
    return flow.switch(name.cell, arms, read_no_field, [[flow.plan.word(each)] for each in names])


class _Reader:
    """Picks one of `field_readers` by a value's kind, as plain Python does by its class."""

    def __init__(self, scope: Scope, call: Callable[..., Value], part: Value) -> None:
        self.scope, self.flow, self.call, self.part = scope, scope.flow, partial(call, scope), part
        self.absent = scope.literal(field_readers.ABSENT)

    def read(self, value: Value) -> Value:
        flow, kind = self.flow, value.kind
        if isinstance(kind, Maybe | OrWord) or kind == NOTHING:
            return self._if_there(value, self.read, self.absent)
        if isinstance(kind, Thing):
            return dispatch.by_class(flow, value, field_readers.reader_for, self._by)
        if is_mixed_list(kind):
            return self.read(storage.sequence(flow, value))
        if isinstance(kind, Keyed) and not (kind.is_set or kind.is_mapping):
            return self._by(field_readers.reader_for(kind.cls), value)
        if isinstance(kind, Group) or (isinstance(kind, Keyed) and kind.is_mapping):
            count = whole(storage.length(flow, value))
            read_part = self._count_in_tuple if isinstance(kind, Group) else self._look_in_dict
            return flow.when(truth(flow, self.part), lambda: read_part(value), lambda: count)
        cls = kind.cls if isinstance(kind, Member) else float if kind in NUMBERS else str if kind == WORD else list
        return self._by(field_readers.reader_for(cls), value)

    def _by(self, reader: object, value: Value) -> Value:
        return self.call(reader, value, self.part) if reader else self.absent

    def _count_in_tuple(self, group: Value) -> Value:
        """Emits `holds` for a tuple whose parts may differ in kind, such as a playing card."""
        count = "0"
        for each in parts(group):
            count = self.flow.get(f"add i64 {count}, {self.flow.flag(equal(self.flow, each, self.part)).cell}")
        return whole(count)

    def _look_in_dict(self, table: Value) -> Value:
        """Emits `keeps`. Where the dict's values differ in kind, each of its keys has a branch."""
        assert isinstance(table.kind, Keyed)
        flow, entry = self.flow, table.kind.entries.item

        def amount(value: Value) -> Value:
            if (value := flow.plain(value)).kind not in NUMBERS:
                return whole(1)
            return self.call(field_readers.number, value, self.scope.literal(""))

        def under(key: Value) -> Value:
            def found(at: str) -> Value:
                return self._if_there(value_at(flow, table, at, key), amount, whole(1))

            return keyed.search(flow, table, key, found, lambda: whole(0))

        if not isinstance(entry, Varied):
            return under(self.part)
        words = [self.scope.literal(word) for word, _ in entry.listed]

        def elsewhere() -> Value:
            flow.hand_back_if(truth(flow, keyed.has(flow, table, self.part)))
            return whole(0)

        arms = [partial(under, each) for each in words]
        return flow.switch(self.part.cell, arms, elsewhere, [[int(each.cell)] for each in words])

    def _if_there(self, value: Value, use: Callable[[Value], Value], otherwise: Value) -> Value:
        if not isinstance(value.kind, Maybe):
            return otherwise if value.kind == NOTHING else self.flow.split(value, use)
        is_there = self.flow.holds(value.cell, "ne", 0)
        return self.flow.when(is_there, lambda: self.flow.split(self.flow.present(value), use), lambda: otherwise)
