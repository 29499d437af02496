"""Emits reads and writes of fields, lists and tuples."""

import inspect

from workbench.simulation.compiler.classes import UNKNOWN_FACTORY, is_computed, own_hook
from workbench.simulation.compiler.kinds import (
    FLAG,
    NUMBERS,
    PLAIN_OBJECT,
    SPAN,
    UNSET,
    WHOLE,
    WORD,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Member,
    Simple,
    Thing,
    Unsupported,
    Value,
    clashes,
    fits,
    is_frozen_class,
    is_mixed_list,
    is_storable,
    layout_of,
    wider,
    within,
)
from workbench.simulation.compiler.operations import dispatch, heap, result_cache
from workbench.simulation.compiler.operations.arithmetic import calculate, checked, counted
from workbench.simulation.compiler.operations.assembly import FieldRead, whole
from workbench.simulation.compiler.operations.flow import NO_VALUE, Flow, parts
from workbench.simulation.compiler.operations.heap import TOO_LONG
from workbench.simulation.compiler.plan import SHARED, TABLE
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.figures.simulated_table import SimulatedTable

USUAL_ROOM = 256  # items, in a list whose length cannot be foreseen
SPAN_PARTS = "start", "stop", "step"
IS_FIXED = (
    "changes a tuple, or a list, dict or set that is a global or part of the rules, or is in a field that a global"
    " object has too (make such a template in a function)"
)


def rely_on(flow: Flow, kind: Kind, *hooks: str) -> None:
    """Requires these special methods to be the usual ones. Packing checks again, for objects of unknown subclasses."""
    classes = (
        flow.plan.inference.classes(kind) if isinstance(kind, Thing) else [kind.cls] if isinstance(kind, Member) else []
    )
    for cls in classes:
        if hook := own_hook(cls, *hooks):
            raise Unsupported(f"uses a {cls.__name__}, which has a {hook} of its own", Remedy.PLAIN_CLASS)
        flow.plan.hooks[cls].update(hooks)


# Fields


def field(flow: Flow, owner: Value, name: str) -> Value:
    """Reads what an object keeps under a name, and hands the fight back if it keeps nothing there."""
    owner = flow.present(owner)
    if isinstance(owner.kind, Group) and name in (names := getattr(owner.kind.cls, "_fields", ())):
        return parts(owner)[names.index(name)]
    if isinstance(owner.kind, Made) and name in owner.kind.names:
        return parts(Value(owner.kind.fields, owner.cells))[owner.kind.names.index(name)]
    if owner.kind == SPAN and name in SPAN_PARTS:
        return whole(owner.cells[SPAN_PARTS.index(name)])
    if not isinstance(owner.kind, Thing):
        raise Unsupported(f"uses .{name} of {owner.kind}", Remedy.PLAIN_VALUES, owner.kind)
    return dispatch.by_class(
        flow,
        owner,
        lambda cls: slot_kind(flow, owner, cls, name),
        lambda kind, own: flow.present(read_slot(flow, own, name, kind), UNSET),
    )


def slot_kind(flow: Flow, owner: Value, cls: type, name: str) -> Kind:
    assert isinstance(owner.kind, Thing)
    if owner.kind == TABLE and name in flow.plan.table_fields:
        return flow.plan.table_fields[name]
    if owner.kind == TABLE and (name.startswith("_") or hasattr(SimulatedTable, name)):
        raise Unsupported(f"uses table.{name}, which is not one of the table's own values", Remedy.ON_SCENE)
    return flow.plan.field_kind(cls, name, owner.kind.of)


def read_slot(flow: Flow, owner: Value, name: str, kind: Kind) -> Value:
    """Reads an attribute as it is kept, which for one that may be missing is a Maybe."""
    assert isinstance(owner.kind, Thing)
    if kind == UNSET:
        return NO_VALUE
    at, tag = _place(flow, owner, name, kind), f"{owner.kind.family}.{name}"
    is_given = owner.kind == TABLE and name in flow.plan.table_fields and kind != WHOLE
    is_given &= name != "order" or not flow.plan.inference.is_order_replaced
    is_constant = is_given or flow.plan.inference.is_constant(owner.kind)
    flow.read.add(FieldRead(owner.kind.family, name, kind, is_constant))
    return Value(kind, tuple(flow.load(owner.cell, at + n, tag, is_constant) for n in range(kind.width)))


def set_field(flow: Flow, owner: Value, name: str, value: Value, is_new: bool = False) -> None:
    """Sets an attribute that is not a property. `is_new` lets a dataclass's `__init__` fill a frozen one."""
    owner, inference = flow.present(owner), flow.plan.inference
    is_tables = owner.kind == TABLE and name in flow.plan.table_fields
    if is_tables and name == "order":
        inference.note_order_replaced()
    elif not isinstance(owner.kind, Thing) or (is_tables and flow.plan.table_fields[name] != WHOLE):
        raise Unsupported(f"changes {name} of {owner.kind}", Remedy.ON_SCENE)
    assert isinstance(owner.kind, Thing)
    if owner.kind.is_frozen and not is_new:
        raise Unsupported(f"changes {name} of {owner.kind}", Remedy.ON_SCENE)
    if not is_storable(value.kind):
        raise _unkept(name, value.kind)
    rely_on(flow, owner.kind, "__setattr__")
    flow.plan.written.add(owner.kind.family)
    if owner.kind.family == PLAIN_OBJECT:
        is_shared = flow.load(owner.cell, flow.plan.place(owner.kind, SHARED, FLAG), SHARED)
        flow.hand_back_if(flow.holds(is_shared, "ne", 0), f"changes {name} of an object that all fights share")

    def version(cls: type) -> Kind | None:
        has_room = cls.__dictoffset__ or inspect.ismemberdescriptor(getattr(cls, name, None))
        if not has_room or (is_computed(cls, name) and owner.kind != TABLE) or (is_frozen_class(cls) and not is_new):
            return None
        if inference.is_open(cls, name) and not is_tables:
            inference.keep_in_field(cls, name, value.kind)
        return slot_kind(flow, owner, cls, name)

    def write(kind: Kind | None, own: Value) -> None:
        if kind is None:
            flow.hand_back()
        _place(flow, own, name, kind)
        try:
            hand_over(flow, own, name, fitted(flow, value, kind, name))
        except Unsupported as why:
            flow.decline(why)

    dispatch.by_class(flow, owner, version, write)


def hand_over(flow: Flow, owner: Value, name: str, value: Value) -> None:
    """Sets a field without checks. The value must be of the kind of the field's slot."""
    at = flow.plan.place(owner.kind, name, value.kind)
    heap.keep(flow, value.kind)
    for n, cell in enumerate(value.cells):
        flow.store(cell, owner.cell, at + n, f"{layout_of(owner.kind)}.{name}")
    result_cache.forget(flow, owner, name)


def _place(flow: Flow, owner: Value, name: str, kind: Kind) -> int:
    if not (is_storable(kind) or owner.kind == TABLE):
        assert isinstance(owner.kind, Thing)
        holds = f"uses {name} of {owner.kind}, which holds"
        if stranger := flow.plan.inference.stranger(owner.kind, name):
            raise Unsupported(
                f"{holds} {stranger}", Remedy.SETDEFAULT if stranger == UNKNOWN_FACTORY else Remedy.PLAIN_VALUES
            )
        if clashes(kind):
            raise Unsupported(f"{holds} values of different types", Remedy.ONE_TYPE)
        raise _unkept(name, kind)
    rely_on(flow, owner.kind, "__getattribute__")
    return flow.plan.place(owner.kind, name, kind)


def _unkept(name: str, kind: Kind) -> Unsupported:
    """Blames the innermost thing that a field cannot keep."""
    *_, culprit = (each for each in within(kind) if not is_storable(each))
    return Unsupported(
        f"keeps {culprit} in {name}", Remedy.PLAIN_VALUES if isinstance(culprit, Simple) else Remedy.BY_NAME, kind
    )


def fitted(flow: Flow, value: Value, kind: Kind, name: str) -> Value:
    if isinstance(kind, Maybe) and kind.absent == UNSET:
        return Value(kind, ("1", *fitted(flow, value, kind.inner, name).cells))
    value = value if fits(value.kind, kind) else flow.present(value)
    if (wanted := getattr(kind, "inner", kind)) in (WORD, *NUMBERS):  # as in a piece, whose kinds cannot widen
        value = value if fits(value.kind, kind) else flow.narrowed(value, wanted == WORD)
    if not fits(value.kind, kind):
        raise Unsupported(f"puts {value.kind} in {name}, which holds {kind}", Remedy.ONE_TYPE)
    return flow.widened(value, kind)


# Lists and tuples


def sequence(flow: Flow, value: Value) -> Value:
    """Gives a list or a tuple to read. A list whose items differ in kind is read as a tuple of them."""
    if is_mixed_list((value := flow.present(value)).kind):
        return item_within(flow, entries(flow, value), "0")
    if not (isinstance(value.kind, Items) or (isinstance(value.kind, Group) and value.kind.cls is not dict)):
        raise Unsupported(f"looks into {value.kind}", Remedy.PLAIN_VALUES, value.kind)
    return value


def entries(flow: Flow, table: Value) -> Value:
    """Gives the list in which a set, a deque or a dict keeps its entries for now. It is replaced when it is full."""
    assert isinstance(table.kind, Keyed)
    return Value(table.kind.entries, (flow.load(table.cell, 0, "entries"),))


def length(flow: Flow, items: Value) -> str:
    if (items := flow.present(items)).kind == SPAN:
        return span_length(flow, *items.cells)
    items = (
        entries(flow, items) if isinstance(items.kind, Keyed) and items.kind.cls is not list else sequence(flow, items)
    )
    return str(len(items.kind.parts)) if isinstance(items.kind, Group) else flow.load(items.cell, 0, "length")


def span_length(flow: Flow, start: str, stop: str, step: str) -> str:
    if step == "1":
        count = stop if start == "0" else checked(flow, stop, "-", start)
        return flow.pick(flow.holds(count, "sgt", 0), count, "0")
    short = calculate(flow, whole(checked(flow, start, "-", stop)), "//", whole(step)).cell
    return flow.pick(flow.holds(short, "slt", 0), checked(flow, "0", "-", short), "0")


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
        return heap.read_item(flow, items, at)
    if isinstance(kind, Items) or not parts(items):
        flow.hand_back()
    found, *others = parts(items)
    for number, other in enumerate(others, 1):
        found = flow.either(flow.holds(at, "eq", number), other, found)
    return found


def set_item(flow: Flow, items: Value, index: Value, value: Value) -> None:
    items = flow.present(items)
    kind, at = changeable(flow, items.kind, *items.cells[:1]), _index(flow, items, counted(flow, index))
    if found := as_item(flow, kind, value):
        heap.keep(flow, kind.item)
        heap.write_item(flow, items, at, found)


def new_list(flow: Flow, origin: object, room: str) -> Value:
    """Makes an empty list in scratch space. The kind of its items is learned from what is added."""
    flow.origins.add(origin)
    return heap.empty_list(flow, Items(flow.plan.inference.item(origin), False, origin), room)


def append(flow: Flow, items: Value, value: Value) -> None:
    """Adds an item to a list that is being made, and that nothing else holds yet."""
    assert isinstance(items.kind, Items)
    if found := as_item(flow, items.kind, value):
        count = length(flow, items)
        flow.hand_back_if(flow.holds(count, "uge", flow.load(items.cell, 1, "room")), TOO_LONG)
        heap.write_item(flow, items, count, found)
        flow.store(flow.get(f"add i64 {count}, 1"), items.cell, 0, "length")


def grow(flow: Flow, items: Value, value: Value) -> None:
    """Emits `items.append(value)`."""
    flow.plan.grown.add(kind := changeable(flow, items.kind))
    append(flow, items, value)
    heap.keep(flow, kind.item)


def take_last(flow: Flow, items: Value) -> Value:
    changeable(flow, items.kind)
    found = item(flow, items, whole(-1))
    flow.store(flow.get(f"sub i64 {length(flow, items)}, 1"), items.cell, 0, "length")
    return found


def unpacked(flow: Flow, items: Value, count: int) -> list[Value]:
    flow.hand_back_if(flow.holds(length(flow, items), "ne", count))
    return [item(flow, items, whole(at)) for at in range(count)]


def changeable(flow: Flow, kind: Kind, address: str | None = None) -> Items:
    if not isinstance(kind, Items):
        raise Unsupported(f"changes {kind}", Remedy.ON_SCENE)
    if kind.is_fixed:
        raise Unsupported(IS_FIXED, Remedy.ON_SCENE)
    flow.plan.written.add(kind)
    result_cache.forget_survivor(flow, kind, address)
    return kind


def as_item(flow: Flow, kind: Items, value: Value, name: str = "a list") -> Value | None:
    """Converts a value for a container. It gives None if the container must first be made wider, in a later pass."""
    wide = wider(kind.item, value.kind)
    if wide == kind.item or kind.origin is None:
        return fitted(flow, value, kind.item, name)
    if clashes(wide):
        raise Unsupported(
            f"puts {value.kind} in {name}" + (f", which holds {kind.item}" if kind.item != UNSET else ""),
            Remedy.ONE_TYPE,
        )
    flow.learn_item(kind, wide)
    return None


def _index(flow: Flow, items: Value, at: str) -> str:
    count = length(flow, items)

    def from_the_end() -> Value:
        flow.hand_back_if(flow.holds(place := flow.get(f"add i64 {at}, {count}"), "uge", count))
        return whole(place)

    return flow.when(flow.holds(at, "uge", count), from_the_end, lambda: whole(at), is_rare=True).cell
