"""Translates telling the Effects on the fighters and the scene that a turn has started or ended."""

from functools import partial
from typing import Any

from workbench.core.pieces.effects import Effects
from workbench.simulation.compiler.kinds import Items, Kind, Maybe, Thing, Value
from workbench.simulation.compiler.operations import dispatch, storage
from workbench.simulation.compiler.syntax import members
from workbench.simulation.compiler.syntax.scope import Scope


def keeps_effects(scope: Scope, table: Value) -> Value:
    """Gives a constant, so that a game with no Effects has none of this code."""
    fields = scope.flow.plan.table_fields
    fighters = fields["fighters"]
    assert isinstance(fighters, Items)
    return scope.literal(_has_effects(scope, fighters.item) or _has_effects(scope, fields.get("scene")))


def pass_for(scope: Scope, table: Value, holder: Value, *turn: Value) -> None:
    flow = scope.flow

    def tell(effects: Value) -> None:
        members.special(scope, flow.present(effects), "pass_turn", *turn)

    def tell_all(names: tuple[str, ...], own: Value) -> None:
        for name in names:
            value = storage.field(flow, own, name)
            if isinstance(value.kind, Maybe):
                flow.when(flow.holds(value.cell, "ne", 0), partial(tell, value))
            else:
                tell(value)

    dispatch.by_class(flow, holder, partial(_effect_fields, scope), tell_all)


def pass_for_scene(scope: Scope, table: Value, *turn: Value) -> None:
    if _has_effects(scope, scope.flow.plan.table_fields.get("scene")):
        pass_for(scope, table, storage.field(scope.flow, table, "scene"), *turn)


def _has_effects(scope: Scope, holder: Kind | None) -> bool:
    return isinstance(holder, Thing) and any(_effect_fields(scope, cls) for cls in members.classes_of(scope, holder))


def _effect_fields(scope: Scope, cls: Any) -> tuple[str, ...]:
    inference = scope.flow.plan.inference
    return tuple(name for name in inference.names_kept(cls) if _is_effects(inference.field(cls, name)))


def _is_effects(kind: Kind | None) -> bool:
    if isinstance(kind, Maybe):
        return _is_effects(kind.inner)
    return isinstance(kind, Thing) and issubclass(kind.cls, Effects)
