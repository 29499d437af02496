"""Translates telling the Effects on the fighters and the scene that a turn has started or ended."""

from workbench.core.fighter import fields_by_name
from workbench.core.pieces.effects import Effects
from workbench.simulation.compiler.classes import field_kind
from workbench.simulation.compiler.kinds import Items, Kind, Maybe, Thing, Value
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.syntax import members
from workbench.simulation.compiler.syntax.scope import Scope


def keeps_effects(scope: Scope, table: Value) -> Value:
    """Gives a constant, so that a game with no Effects has none of this code."""
    fields = scope.flow.plan.table_fields
    fighters = fields["fighters"]
    assert isinstance(fighters, Items)
    return scope.literal(bool(_effect_fields(fighters.item) or _effect_fields(fields.get("scene"))))


def pass_for(scope: Scope, table: Value, holder: Value, *turn: Value) -> None:
    flow = scope.flow

    def tell(effects: Value) -> None:
        members.special(scope, flow.present(effects), "pass_turn", *turn)

    for name in _effect_fields(holder.kind):
        value = storage.field(flow, holder, name)
        if isinstance(value.kind, Maybe):
            flow.when(flow.holds(value.cell, "ne", 0), lambda: tell(value))  # noqa: B023 (called at once)
        else:
            tell(value)


def pass_for_scene(scope: Scope, table: Value, *turn: Value) -> None:
    if _effect_fields(scope.flow.plan.table_fields.get("scene")):
        pass_for(scope, table, storage.field(scope.flow, table, "scene"), *turn)


def _effect_fields(holder: Kind | None) -> list[str]:
    if not isinstance(holder, Thing):
        return []
    return [name for name in fields_by_name(holder.cls) if _is_effects(field_kind(holder, name))]


def _is_effects(kind: Kind | None) -> bool:
    if isinstance(kind, Maybe):
        return _is_effects(kind.inner)
    return isinstance(kind, Thing) and issubclass(kind.cls, Effects)
