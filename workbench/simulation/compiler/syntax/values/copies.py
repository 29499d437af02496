"""Translates `copy.copy` and `copy.deepcopy`."""

import ast

from workbench.core.dice.distribution import Dice
from workbench.core.model import Model
from workbench.simulation.compiler.kinds import (
    FLAG,
    PLAIN_OBJECT,
    UNSET,
    WHOLE,
    Group,
    Items,
    Keyed,
    Kind,
    Made,
    Thing,
    Unsupported,
    Value,
    is_dict,
    layout_of,
    within,
)
from workbench.simulation.compiler.operations import dispatch, heap, storage
from workbench.simulation.compiler.operations.entries import is_mapping
from workbench.simulation.compiler.operations.flow import Flow
from workbench.simulation.compiler.plan import CLASS, SHARED
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls
from workbench.simulation.compiler.syntax.scope import Scope
from workbench.simulation.compiler.syntax.values import dicts, lists, sets

HOOKS = "__copy__", "__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__", "__new__", "__del__"


def copy_call(is_deep: bool, scope: Scope, node: ast.Call) -> Value:
    placed, named = calls.arguments_of(scope, node)
    if len(placed) != 1 or named:
        raise Unsupported(f"calls {ast.unparse(node.func)} with arguments that do not match it", Remedy.ARGUMENTS)
    if layout_of((old := scope.flow.present(placed[0])).kind) != PLAIN_OBJECT:
        return _container(scope, node, old, is_deep)
    new = _object(scope.flow, old)
    if is_deep:
        dispatch.by_class(scope.flow, new, lambda cls: cls, lambda cls, own: _copy_attributes(scope, node, cls, own))
    return new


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
        or isinstance(each, Keyed | Made)
        or (isinstance(each, Items) and each.sort is not tuple)
        or (isinstance(each, Thing) and not issubclass(each.cls, Model | Dice))
        for each in within(kind)
    )


def _container(scope: Scope, node: object, old: Value, is_deep: bool) -> Value:
    kind = old.kind
    if _is_own_copy(kind):
        return old
    inside = kind.parts if isinstance(kind, Group) else within(kind)[2 if isinstance(kind, Keyed) else 1 :]
    if not is_deep or all(map(_is_own_copy, inside)):
        if is_mapping(kind):
            if isinstance(kind, Keyed):  # since a copy of a sheet's or the rules' dict refuses changes too
                scope.flow.plan.copied.add(kind)
            return dicts.copied(scope, node, old)
        if sets.is_set(kind):
            return sets.copied(scope, node, old)
        if lists.sort_of(old) is list:
            return lists.copied(scope, node, old)
    raise Unsupported(f"copies {kind}, or something in it, that the compiler cannot copy", Remedy.LOOP, kind)


def _copy_attributes(scope: Scope, node: ast.Call, cls: type, new: Value) -> None:
    """Gives a copy of an object its own lists, dicts and sets."""
    flow, copied = scope.flow, list[Value]()
    for name in sorted(flow.plan.inference.names_kept(cls)):
        kind = storage.slot_kind(flow, new, cls, name)
        if not _is_own_copy(kind):
            old = flow.present(storage.read_slot(flow, new, name, kind), UNSET)
            for other in copied:
                if old.cells and other.cells:
                    flow.hand_back_if(
                        flow.holds(old.cell, "eq", other.cell), "copies an object that holds one list twice"
                    )
            copied.append(old)
            storage.set_field(flow, new, name, _container(scope, (node, cls, name), old, True), is_new=True)
