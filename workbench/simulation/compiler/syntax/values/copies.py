"""Translates `copy.copy` and `copy.deepcopy`."""

import ast
from collections.abc import Callable
from functools import partial

from workbench.core.dice.distribution import Dice
from workbench.core.model import Model
from workbench.simulation.compiler.kinds import (
    FLAG,
    PLAIN_OBJECT,
    TICKETS,
    UNSET,
    WHOLE,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Maybe,
    Method,
    Thing,
    Unsupported,
    Value,
    as_container,
    is_dict,
    layout_of,
    within,
)
from workbench.simulation.compiler.operations import dispatch, heap, storage
from workbench.simulation.compiler.operations.entries import is_mapping, known_word
from workbench.simulation.compiler.operations.flow import Flow, grouped, parts
from workbench.simulation.compiler.plan import CLASS, SHARED
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, helpers
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.values import dicts, lists, sets

HOOKS = "__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__new__", "__del__"
DEEPEST, MOST_PARTS = 6, 256  # of the lists, dicts and objects in one deep copy


def copy_call(is_deep: bool, scope: Scope, node: ast.Call) -> Value:
    placed, named = calls.arguments_of(scope, node)
    if len(placed) != 1 or named:
        raise Unsupported(f"calls {ast.unparse(node.func)} with arguments that do not match it", Remedy.ARGUMENTS)
    old = scope.flow.present(placed[0])
    if is_deep:
        return _deep(scope, (node,), old, storage.new_list(scope.flow, (scope.key, node, "met"), str(MOST_PARTS)))
    return _object(scope.flow, old) if layout_of(old.kind) == PLAIN_OBJECT else _shallow(scope, node, old)


def _object(flow: Flow, old: Value) -> Value:
    storage.rely_on(flow, old.kind, *HOOKS)
    for cls in dispatch.classes_of(flow, old):
        flow.plan.inference.note_made(cls)
    flow.plan.place(old.kind, CLASS, WHOLE)
    new = heap.copied_object(flow, old)
    flow.store("0", new.cell, flow.plan.place(old.kind, SHARED, FLAG), SHARED)
    return new


def _is_own_copy(kind: Kind) -> bool:
    """Says whether a deep copy of such a value cannot be told from the value itself."""
    return not any(
        is_dict(each)
        or isinstance(each, Keyed | Made | Method)
        or each == TICKETS
        or (isinstance(each, Items) and each.sort is not tuple)
        or (isinstance(each, Thing) and not issubclass(each.cls, Model | Dice))
        for each in within(kind)
    )


def _shallow(scope: Scope, node: object, old: Value) -> Value:
    kind = old.kind
    if _is_own_copy(kind):
        return old
    if is_mapping(kind):
        if isinstance(kind, Keyed):  # since a copy of a sheet's or the rules' dict refuses changes too
            scope.flow.plan.copied.add(kind)
        return dicts.copied(scope, node, old)
    if sets.is_set(kind):
        return sets.copied(scope, node, old)
    if lists.sort_of(old) is list:
        return lists.copied(scope, node, old)
    raise Unsupported(f"copies {kind}, or something in it, that the compiler cannot copy", Remedy.LOOP, kind)


def _deep(scope: Scope, path: tuple[object, ...], old: Value, met: Value) -> Value:
    """Copies a value and all within it. `met` lists what has been copied, since Python would copy each only once."""
    flow, kind = scope.flow, old.kind

    def part(name: object, value: Value) -> Value:
        return _deep(scope, (*path, name), value, met)

    if _is_own_copy(kind):
        return old
    if len(path) > DEEPEST:
        raise Unsupported("copies objects that may hold each other", Remedy.LOOP)
    if isinstance(kind, Maybe):
        inner = Value(kind.inner, old.cells[1:])
        return flow.when(flow.holds(old.cell, "ne", 0), lambda: part(None, inner), lambda: Value(kind.absent))
    if isinstance(kind, Group) and kind.cls is tuple:
        return grouped(list(map(part, range(len(kind.parts)), parts(old))))
    if is_dict(kind) and path[1:]:  # which needs an address, in case it is met twice
        old = flow.widened(old, as_container(kind))
    elif old.cells and not is_dict(kind):
        calls.helper(scope, helpers.note_copied, met, Value(WHOLE, old.cells[:1]))
        flow.plan.written.add(getattr(kind, "entries", kind))  # so that packing gives it only one address
    if layout_of(kind) == PLAIN_OBJECT:
        new = _object(flow, old)
        dispatch.by_class(flow, new, lambda cls: cls, lambda cls, own: _copy_attributes(flow, cls, own, part))
        return new
    if is_mapping(kind) and all(_is_own_copy(each) for each in _keys(kind)):
        if isinstance(kind, Keyed):
            flow.plan.copied.add(kind)
        return dicts.copied(scope, path, old, lambda key, value: part(known_word(flow, key), value))
    if isinstance(kind, Items) and kind.sort is list:
        return lists.copied(scope, path, old, partial(part, None))
    if all(map(_is_own_copy, within(kind)[2:])) and sets.is_set(kind):
        return sets.copied(scope, path, old)
    raise Unsupported(f"copies {kind}, or something in it, that the compiler cannot copy", Remedy.LOOP, kind)


def _keys(table: Kind) -> tuple[Kind, ...]:
    entry = table.entries.item if isinstance(table, Keyed) else table
    return entry.parts[::2] if isinstance(entry, Group) else ()


def _copy_attributes(flow: Flow, cls: type, new: Value, copy: Callable[[object, Value], Value]) -> None:
    """Gives a copy of an object its own lists, dicts, sets and objects."""
    for name in sorted(flow.plan.inference.names_kept(cls)):
        kind = storage.slot_kind(flow, new, cls, name)
        if not _is_own_copy(kind):
            old = flow.present(storage.read_slot(flow, new, name, kind), UNSET)
            storage.set_field(flow, new, name, copy((cls, name), old), is_new=True)
