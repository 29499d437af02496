"""Emits reads and writes of fields, lists and tuples."""

from functools import reduce

from workbench.simulation.compiler.classes import field_kind, hints_of, in_words, is_computed, own_hook
from workbench.simulation.compiler.kinds import (
    TACTIC,
    UNSET,
    WHOLE,
    WHOLES,
    WORD,
    Group,
    Items,
    Kind,
    Made,
    Maybe,
    Member,
    Thing,
    Unsupported,
    Value,
    fits,
    has_list,
    join,
    layout_of,
)
from workbench.simulation.compiler.operations import is_out_cache
from workbench.simulation.compiler.operations.arithmetic import counted
from workbench.simulation.compiler.operations.assembly import whole
from workbench.simulation.compiler.operations.flow import Flow, grouped, parts
from workbench.simulation.compiler.plan import LIST_HEAD, TABLE, RowCases, RowField

USUAL_ROOM = 256  # items, in a list whose length cannot be foreseen
TOO_LONG = "makes a list longer than compiled code has room for"


def rely_on(flow: Flow, kind: Kind, *hooks: str) -> None:
    """Requires these special methods to be the usual ones. Packing checks again, for objects of subclasses."""
    if isinstance(kind, Thing | Member) and (hook := own_hook(kind.cls, *hooks)):
        raise Unsupported(f"uses {kind}, which has a {hook} of its own")
    flow.plan.hooks[layout_of(kind)].update(hooks)


def field(flow: Flow, owner: Value, name: str) -> Value:
    owner = flow.present(owner)
    if isinstance(owner.kind, Group) and name in (names := getattr(owner.kind.cls, "_fields", ())):
        return parts(owner)[names.index(name)]
    if isinstance(owner.kind, Made) and name in owner.kind.names:
        return parts(Value(owner.kind.fields, owner.cells))[owner.kind.names.index(name)]
    at, kind = _place(flow, layout_of(owner.kind), name)
    is_frozen = not is_out_cache.can_change(owner.kind) or (owner.kind == TABLE and kind != WHOLE)
    cells = (flow.load(owner.cell, at + n, f"{owner.kind}.{name}", is_frozen) for n in range(kind.width))
    return Value(kind, tuple(cells))


def row_slot(flow: Flow, row: Value, slot: RowField | RowCases, kind: Kind) -> Value:
    """Reads something that packing works out from a row's class."""
    at = flow.plan.place(row.kind, name := flow.plan.row_slot(slot), kind)
    return Value(kind, tuple(flow.load(row.cell, at + n, name, True) for n in range(kind.width)))


def set_field(flow: Flow, owner: Value, name: str, value: Value) -> None:
    owner = flow.present(owner)
    kind = _place(flow, owner.kind, name)[1]
    if not isinstance(owner.kind, Thing) or owner.kind.is_frozen or (owner.kind == TABLE and kind != WHOLE):
        raise Unsupported(f"changes {name} of {owner.kind}")
    rely_on(flow, owner.kind, "__setattr__")
    flow.plan.written.add(owner.kind)
    hand_over(flow, owner, name, _to_keep(flow, value, kind, name))


def hand_over(flow: Flow, owner: Value, name: str, value: Value) -> None:
    """Sets a field without checks. The value must be of the field's own kind, and not made in a round."""
    at = flow.plan.place(owner.kind, name, value.kind)
    is_out_cache.forget(flow, owner, name)
    for n, cell in enumerate(value.cells):
        flow.store(cell, owner.cell, at + n, f"{owner.kind}.{name}")


def _place(flow: Flow, owner: Kind, name: str) -> tuple[int, Kind]:
    kind: Kind | None
    if owner == TABLE:
        kind = flow.plan.table_fields.get(name)
    elif owner == TACTIC:
        if name != "name":
            raise Unsupported(f"uses {name}, which a tactic keeps for itself")
        kind = WORD
    elif isinstance(owner, Thing) and not is_computed(owner.cls, name):
        kind = field_kind(owner, name)
    else:
        raise Unsupported(f"uses .{name} of {owner}")
    if kind is None and owner == TABLE:
        raise Unsupported(f"uses table.{name}, which is not one of the table's own values")
    if kind is None and isinstance(owner, Thing) and (sort := in_words(hints_of(owner.cls).get(name))):
        raise Unsupported(f"uses {name}, which {owner} declares as {sort}")
    if kind is None:
        raise Unsupported(f"uses {name}, which {owner} does not declare with a type that compiles")
    rely_on(flow, owner, "__getattribute__")
    return flow.plan.place(owner, name, kind), kind


def _to_keep(flow: Flow, value: Value, kind: Kind, name: str) -> Value:
    if has_list(kind):
        raise Unsupported(f"puts a list or tuple in {name}")
    return fitted(flow, value, kind, name)


def fitted(flow: Flow, value: Value, kind: Kind, name: str) -> Value:
    value = value if isinstance(kind, Maybe) else flow.present(value)
    if not fits(value.kind, kind):
        raise Unsupported(f"puts {value.kind} in {name}, which holds {kind}")
    return flow.widened(value, kind)


def sequence(flow: Flow, value: Value) -> Value:
    value = flow.present(value)
    if not (isinstance(value.kind, Items) or (isinstance(value.kind, Group) and value.kind.cls is not dict)):
        raise Unsupported(f"looks into {value.kind}")
    return value


def length(flow: Flow, items: Value) -> str:
    items = sequence(flow, items)
    return str(len(items.kind.parts)) if isinstance(items.kind, Group) else flow.load(items.cell, 0, "length")


def own_length(flow: Flow, thing: Value) -> str | None:
    """Calls an object's `__len__`, if it has one."""
    if (said := flow.special(thing, "__len__")) is None:
        return None
    flow.hand_back_if(flow.holds(count := counted(flow, said), "slt", 0))
    return count


def item(flow: Flow, items: Value, index: Value) -> Value:
    items, at = sequence(flow, items), counted(flow, index)
    if isinstance(items.kind, Group) and not at.startswith("%") and -len(parts(items)) <= int(at) < len(parts(items)):
        return parts(items)[int(at)]
    return item_within(flow, items, _index(flow, items, at))


def item_within(flow: Flow, items: Value, at: str) -> Value:
    """Reads an item without a bounds check, for an index that is known to be in range."""
    kind = items.kind
    if isinstance(kind, Items) and kind.item != UNSET:
        cells = _cells(flow, kind, at)
        return Value(kind.item, tuple(flow.load(items.cell, cell, _tag(kind)) for cell in cells))
    if isinstance(kind, Items) or not parts(items):
        flow.hand_back()
    found, *others = parts(items)
    for number, other in enumerate(others, 1):
        found = flow.either(flow.holds(at, "eq", number), other, found)
    return found


def set_item(flow: Flow, items: Value, index: Value, value: Value) -> None:
    items = flow.present(items)
    kind, at = _changing(flow, items, value), _index(flow, items, counted(flow, index))
    flow.plan.written.add(kind)
    if not flow.has_learned:
        _write(flow, items, at, _to_keep(flow, value, kind.item, "a list"))


def new_list(flow: Flow, origin: object, room: str) -> Value:
    """Makes an empty list in scratch space, which is freed each round. Its kind is learned from what is added."""
    kind = Items(flow.learned.setdefault(origin, {}).get("item", UNSET), False, origin)
    room = "0" if kind.item == UNSET else room
    flow.hand_back_if(flow.holds(room, "ugt", 2**32), TOO_LONG)
    start, cells = flow.context("free"), flow.get(f"mul i64 {room}, {8 * kind.item.width}")
    end = flow.get(f"add i64 {start}, {flow.get(f'add i64 {cells}, {8 * LIST_HEAD}')}")
    flow.hand_back_if(flow.holds(end, "ugt", flow.context("limit")), TOO_LONG)
    flow.set_context("free", end)
    flow.store("0", start, 0, "length")
    flow.store(room, start, 1, "room")
    return Value(kind, (start,))


def append(flow: Flow, items: Value, value: Value) -> None:
    """Appends an item. A stored list of lists has no spare room, so it never holds a list made in a round."""
    kind = _changing(flow, items, value)
    if not flow.has_learned:
        value, count = fitted(flow, value, kind.item, "a list"), length(flow, items)
        flow.hand_back_if(flow.holds(count, "uge", flow.load(items.cell, 1, "room")), TOO_LONG)
        _write(flow, items, count, value)
        flow.store(flow.get(f"add i64 {count}, 1"), items.cell, 0, "length")


def take_last(flow: Flow, items: Value) -> Value:
    kind = _changeable(items.kind)
    if has_list(kind.item):  # or there would be room for one that was made in a round
        raise Unsupported("takes a list out of a list")
    flow.plan.written.add(kind)
    found = item(flow, items, whole(-1))
    flow.store(flow.get(f"sub i64 {length(flow, items)}, 1"), items.cell, 0, "length")
    return found


def unpacked(flow: Flow, items: Value, count: int) -> list[Value]:
    flow.hand_back_if(flow.holds(length(flow, items), "ne", count))
    return [item(flow, items, whole(at)) for at in range(count)]


def new_dict(flow: Flow, pairs: list[Value]) -> Value:
    keys = pairs[::2]
    kind = reduce(join, (key.kind for key in keys)) if keys else WORD
    if not (kind in (WORD, *WHOLES) or isinstance(kind, Member)):
        raise Unsupported("makes a dict whose keys are not all words, all whole numbers or all of one enum")
    if any(key.cell.startswith("%") for key in keys) or len({key.cell for key in keys}) < len(keys):
        for at, key in enumerate(keys):
            for other in keys[:at]:
                flow.hand_back_if(flow.holds(key.cell, "eq", other.cell), "gives a dict the same key twice")
    return grouped(pairs, dict)


def _changeable(kind: Kind) -> Items:
    if not isinstance(kind, Items):
        raise Unsupported(f"changes {kind}")
    if kind.is_fixed:
        raise Unsupported("changes a tuple, or a list that is a global or part of the rules")
    return kind


def _changing(flow: Flow, items: Value, value: Value) -> Items:
    kind = _changeable(items.kind)
    if kind.origin in flow.learned:
        flow.learn(kind.origin, "item", value.kind)
    return kind


def _index(flow: Flow, items: Value, at: str) -> str:
    count = length(flow, items)
    at = flow.pick(flow.holds(at, "slt", 0), flow.get(f"add i64 {at}, {count}"), at)
    flow.hand_back_if(flow.holds(at, "uge", count))
    return at


def _cells(flow: Flow, kind: Items, at: str) -> list[str]:
    first = flow.get(f"mul i64 {at}, {kind.item.width}")
    return [flow.get(f"add i64 {first}, {LIST_HEAD + n}") for n in range(kind.item.width)]


def _write(flow: Flow, items: Value, at: str, value: Value) -> None:
    assert isinstance(items.kind, Items)
    for cell, place in zip(value.cells, _cells(flow, items.kind, at), strict=True):
        flow.store(cell, items.cell, place, _tag(items.kind))


def _tag(kind: Items) -> str:
    return f"an item that is {kind.item}"
