"""Emits the making, searching and changing of dicts and sets. They are small, so a search looks at each entry."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from workbench.simulation.compiler.kinds import (
    NOTHING,
    NUMBERS,
    SPAN,
    UNSET,
    WHOLE,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Maybe,
    Member,
    OneOf,
    OrWord,
    Static,
    Thing,
    Unsupported,
    Value,
    Varied,
    as_container,
    clashes,
    differ,
    entry_kind,
    is_mixed_list,
    wider,
    within,
)
from workbench.simulation.compiler.operations import heap, storage
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.comparing import equal
from workbench.simulation.compiler.operations.entries import by_key, key_at, known_word, value_at
from workbench.simulation.compiler.operations.flow import Arm, Flow, Path, grouped
from workbench.simulation.compiler.operations.storage import entries, length
from workbench.simulation.compiler.remedies import Remedy

FIRST_ROOM = "4"  # entries; it doubles whenever it is used up


def check_key(flow: Flow, key: Value) -> None:
    """Requires that Python could hash this, and would find it wherever it finds something equal."""
    for kind in within(key.kind):
        if isinstance(kind, Thing) and all(each.__hash__ for each in flow.plan.inference.classes(kind)):
            storage.rely_on(flow, kind, "__hash__")
            if any(cast(object, each.__hash__) is not object.__hash__ for each in flow.plan.inference.classes(kind)):
                if not flow.plan.inference.is_constant(kind):
                    _check_fields(flow, kind)
                flow.plan.hashed.add(kind)
        elif isinstance(kind, Items) and kind.sort is tuple:
            continue
        elif not (
            kind in (*NUMBERS, WORD, SPAN, NOTHING, UNSET)
            or isinstance(kind, Maybe | Member | OrWord | Static | OneOf)
            or _is_tuple(kind)
        ):
            raise Unsupported(f"looks for {key.kind} in a dict or a set", Remedy.FIELD, key.kind)


def _is_tuple(kind: Kind) -> bool:
    return isinstance(kind, Group) and kind.cls is not dict


def _check_fields(flow: Flow, kind: Thing) -> None:
    for cls in flow.plan.inference.classes(kind):
        fields = [flow.plan.field_kind(cls, name) for name in getattr(cls, "__dataclass_fields__", ())]
        if not kind.is_frozen or any(
            isinstance(each, Thing | Items | Keyed) for some in fields for each in within(some)
        ):
            raise Unsupported(f"looks for {kind} in a dict or a set", Remedy.FIELD)


# Making


def empty(flow: Flow, origin: object, cls: type, factory: str | None = None) -> Value:
    flow.origins.add(origin)
    return heap.empty_keyed(
        flow, Keyed(Items(flow.plan.inference.item(origin), False, origin), cls, factory), FIRST_ROOM
    )


def written_out(flow: Flow, origin: object, pairs: list[Value], are_distinct: bool = False) -> Value:
    """Gives a dict that is only read, and so needs no memory. `pairs` are its keys and values in turn."""
    keys, values = pairs[::2], pairs[1::2]
    for at, key in enumerate(keys):
        check_key(flow, key)
        for other in () if are_distinct else keys[:at]:
            if key == other or key.kind != other.kind or key.kind not in (WORD, WHOLE) or "%" in key.cell + other.cell:
                flow.hand_back_if(equal(flow, key, other), "gives a dict the same key twice")
    words = [word for key in keys if (word := known_word(flow, key)) is not None]
    are_told_apart = len(words) == len(keys) and len({each.kind for each in values}) > 1
    found = grouped(pairs, dict)
    assert isinstance(found.kind, Group)
    return Value(replace(found.kind, keys=tuple(words) if are_told_apart else (), origin=origin), found.cells)


def in_memory(flow: Flow, table: Value) -> Value | None:
    """Gives a dict or a set that can be changed, or None if a dict that is written out has yet to be made one."""
    if isinstance(table.kind, Keyed):
        storage.changeable(flow, table.kind.entries)
        return table
    kind = as_container(table.kind)
    assert isinstance(kind, Keyed)
    if clashes(kind):
        raise Unsupported("changes a dict whose keys or values are of different types", Remedy.ONE_TYPE)
    flow.learn_item(kind.entries, kind.entries.item)
    return None


# Reading


def changes(flow: Flow, table: Value) -> str:
    """Gives the number of times that a key has come or gone."""
    return flow.load(table.cell, 1, "changes")


def search(flow: Flow, table: Value, key: Value, found: Callable[[str], Value | None], missing: Arm) -> Value:
    """Emits `found(place)` if the key is there, and otherwise `missing()`."""
    kind = table.kind
    assert isinstance(kind, Keyed)
    if is_mixed_list(kind):
        raise Unsupported("searches a list whose items differ in type", Remedy.ONE_TYPE)
    check_key(flow, key)
    if kind.entries.item == UNSET and kind.is_set and kind.entries.origin and key.kind == WORD:
        flow.learn_item(kind.entries, WORD)  # so that another lineup, in which it is not empty, needs no compile
    ends: list[Path] = []

    def look(at: str) -> None:
        flow.leave_if(equal(flow, key_at(flow, table, at), key), ends, whole(at))

    flow.follow(lambda: flow.count_up(length(flow, table), look, whole(-1)), ends)
    at = flow.meet(ends).cell
    return flow.when(flow.holds(at, "sge", 0), lambda: found(at), missing)


def has(flow: Flow, table: Value, key: Value) -> Value:
    return search(flow, table, key, lambda _: flow.flag("true"), lambda: flow.flag("false"))


# Changing


def put(flow: Flow, table: Value, key: Value, value: Value | None = None) -> Value | None:
    """Adds a member to a set, or sets a dict's value, and gives the value as the dict holds it."""
    check_key(flow, key)
    if not in_memory(flow, table):
        return value
    kind = table.kind
    assert isinstance(kind, Keyed)
    entry = _entry(flow, kind.entries, key, value) if value else storage.as_item(flow, kind.entries, key, "a set")
    if not entry:
        return value

    def overwrite(at: str) -> Value:
        if value:  # and the key stays as it was, which matters if 1 meets True
            old = key_at(flow, table, at).cells
            heap.write_item(flow, entries(flow, table), at, Value(entry.kind, (*old, *entry.cells[len(old) :])))
        return whole(at)

    def add() -> Value:
        make_room(flow, table)
        storage.append(flow, items := entries(flow, table), entry)
        note_change(flow, table)
        return whole(flow.get(f"sub i64 {storage.length(flow, items)}, 1"))

    at = search(flow, table, key, overwrite, add).cell
    heap.keep(flow, entry.kind)
    return value and value_at(flow, table, at, key)


def _entry(flow: Flow, items: Items, key: Value, value: Value) -> Value | None:
    word, entry = known_word(flow, key), items.item
    wide, is_odd = wider(entry, new := entry_kind([key.kind], [value.kind])), differ(entry, new)
    flow.plan.inference.note_entry(items.origin, word, value.kind)
    if word is not None and is_odd and isinstance(entry, Group) and items.origin:
        wide = flow.plan.inference.split_by_key(items.origin, entry.parts[1])
    elif word is not None and (is_odd or (isinstance(entry, Varied) and word in dict(entry.listed))):
        wide = wider(entry, Varied(((word, value.kind),)))
    elif isinstance(entry, Varied) and word is None and key.kind == WORD and is_odd:
        wide = entry
    if clashes(wide) and isinstance(entry, Group):
        raise Unsupported(f"puts {value.kind} in a dict whose keys or values are of other types", Remedy.ONE_TYPE)
    if not isinstance(wide, Varied):
        return storage.as_item(flow, items, grouped([key, value]), "a dict")
    if clashes(wide):
        raise Unsupported(f"puts {value.kind} in a dict that holds something else under that key", Remedy.ONE_TYPE)
    if wide != entry:
        flow.learn_item(items, wide)
        return None

    def padded(kind: Kind) -> Value:
        if wider(kind, value.kind) != kind:
            flow.hand_back(f"puts {value.kind} in a dict that holds something else under that key")
        cells = key.cell, *flow.widened(value, kind).cells
        return Value(wide, (*cells, *["0"] * (wide.width - len(cells))))

    return by_key(flow, wide, key, padded)


def make_room(flow: Flow, table: Value) -> None:
    old = entries(flow, table)
    count = storage.length(flow, old)

    def move() -> None:
        assert isinstance(old.kind, Items)
        new = heap.empty_list(flow, old.kind, flow.get(f"add i64 {flow.get(f'shl i64 {count}, 1')}, {FIRST_ROOM}"))
        flow.count_up(count, lambda at: heap.write_item(flow, new, at, heap.read_item(flow, old, at)))
        flow.store(count, new.cell, 0, "length")
        flow.store(new.cell, table.cell, 0, "entries")
        heap.keep(flow, old.kind)

    flow.when(flow.holds(count, "uge", flow.load(old.cell, 1, "room")), move)


def remove_at(flow: Flow, table: Value, at: str) -> None:
    items = entries(flow, table)
    last = flow.get(f"sub i64 {storage.length(flow, items)}, 1")

    def close_up(count: str) -> None:
        place = flow.get(f"add i64 {at}, {count}")
        heap.write_item(flow, items, place, heap.read_item(flow, items, flow.get(f"add i64 {place}, 1")))

    flow.count_up(flow.get(f"sub i64 {last}, {at}"), close_up)
    flow.store(last, items.cell, 0, "length")
    note_change(flow, table)


def clear(flow: Flow, table: Value) -> None:
    flow.store("0", entries(flow, table).cell, 0, "length")
    note_change(flow, table)


def note_change(flow: Flow, table: Value) -> None:
    flow.store(flow.get(f"add i64 {changes(flow, table)}, 1"), table.cell, 1, "changes")
