"""Emits the reading of the entries of a dict, a set or a deque, by their places."""

from collections.abc import Callable
from functools import partial

from workbench.simulation.compiler.kinds import (
    UNSET,
    WORD,
    Keyed,
    Kind,
    Unsupported,
    Value,
    Varied,
    is_dict,
)
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.flow import NONE, Flow, parts
from workbench.simulation.compiler.operations.storage import entries, length
from workbench.simulation.compiler.remedies import Remedy


def known_word(flow: Flow, value: Value) -> str | None:
    return list(flow.plan.words)[int(value.cell)] if value.kind == WORD and value.cell.isdigit() else None


def is_mapping(kind: Kind) -> bool:
    return is_dict(kind) or (isinstance(kind, Keyed) and kind.is_mapping)


def count_of(flow: Flow, table: Value) -> str:
    return str(len(parts(table)) // 2) if is_dict(table.kind) else length(flow, table)


def for_each_pair(flow: Flow, table: Value, use: Callable[[Value, Value], object], then: Value = NONE) -> Value:
    """Emits `use(key, value)` for a dict's entries, once for each kind that a value may have, and gives `then`."""
    if is_dict(kind := (table := flow.present(table)).kind):
        keys = [Value(WORD, (str(flow.plan.word(each)),)) for each in kind.keys] or parts(table)[::2]
        for key, value in zip(keys, parts(table)[1::2], strict=True):
            use(key, value)
    elif is_mapping(table.kind):
        flow.count_up(length(flow, table), lambda at: _with_pair(flow, table, at, use))
    else:
        raise Unsupported(f"takes {table.kind} for a dict", Remedy.PLAIN_VALUES, table.kind)
    return then


def key_at(flow: Flow, table: Value, at: str) -> Value:
    assert isinstance(table.kind, Keyed)
    entry = storage.item_within(flow, entries(flow, table), at)
    return (
        entry
        if not table.kind.is_mapping
        else Value(WORD, entry.cells[:1])
        if isinstance(entry.kind, Varied)
        else parts(entry)[0]
    )


def value_at(flow: Flow, table: Value, at: str, key: Value | None = None) -> Value:
    entry = storage.item_within(flow, entries(flow, table), at)
    if not isinstance(entry.kind, Varied):
        return parts(entry)[1]

    def read(kind: Kind) -> Value:
        return flow.present(Value(kind, entry.cells[1 : 1 + kind.width]), UNSET)

    return by_key(flow, entry.kind, key or Value(WORD, entry.cells[:1]), read)


def _with_pair(flow: Flow, table: Value, at: str, use: Callable[[Value, Value], object]) -> None:
    assert isinstance(table.kind, Keyed)
    key, entry = key_at(flow, table, at), table.kind.entries.item
    if not isinstance(entry, Varied):
        use(key, value_at(flow, table, at))
        return
    cells = storage.item_within(flow, entries(flow, table), at).cells[1:]

    def arm(own: Value, kind: Kind) -> None:
        use(own, flow.present(Value(kind, cells[: kind.width]), UNSET))

    words = [(Value(WORD, (str(flow.plan.word(each)),)), kind) for each, kind in entry.listed]
    arms = [partial(arm, *each) for each in words]
    flow.switch(key.cell, arms, partial(arm, key, entry.rest), [word.cells for word, _ in words])


def by_key(flow: Flow, entry: Varied, key: Value, use: Callable[[Kind], Value]) -> Value:
    if (word := known_word(flow, key)) is not None:
        return use(entry.under(word))
    if key.kind != WORD:
        raise Unsupported(f"looks for {key.kind} in a dict whose values are of different types", Remedy.ONE_TYPE)
    arms = [partial(use, kind) for _, kind in entry.listed]
    return flow.switch(key.cell, arms, partial(use, entry.rest), [[flow.plan.word(each)] for each, _ in entry.listed])
