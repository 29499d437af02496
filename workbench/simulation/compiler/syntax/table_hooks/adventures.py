"""Translates going from one part of an adventure to the next. Each part has a table of its own, packed beforehand."""

from functools import partial
from typing import Any

from workbench.core.building.level_up import GROWING, lasting_names
from workbench.core.fighter import fields_by_name
from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import FLAG, WHOLE, Kind, Maybe, OrWord, Thing, Unsupported, Value
from workbench.simulation.compiler.operations import dispatch, storage
from workbench.simulation.compiler.plan import SourceLine
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax import calls, members
from workbench.simulation.compiler.syntax.scope import Scope

CHANGED = "gains a level as a fighter of another class"


def extras(scope: Scope, name: str) -> list[Known]:
    """Lists the rulebook's "rests", "challenges" or "measures"."""
    book = scope.program.reading.book
    return [scope.ask(queries.extra, book, name, at) for at in range(scope.ask(queries.extra_count, book, name).value)]


def run(scope: Scope, function: Known, table: Value) -> Value:
    if code := getattr(function.value, "__code__", None):
        scope.flow.plan.line = SourceLine(code.co_filename, code.co_firstlineno, code.co_name)
    scope.flow.mark(function)
    return calls.call(scope, Value(function), calls.Arguments([storage.field(scope.flow, table, "_rules"), table], {}))


def take_rest(scope: Scope, table: Value) -> None:
    flow = scope.flow
    which = storage.field(flow, table, "_rest").cell

    def take(rest: Known, is_challenge: Known) -> None:
        ending = run(scope, rest, table)
        if is_challenge.value:
            calls.on_table(scope, table, "_settle", calls.Arguments([ending], {}))

    for number, both in enumerate(zip(extras(scope, "rests"), extras(scope, "challenges"), strict=False), 1):
        flow.when(flow.holds(which, "eq", number), partial(take, *both))


def carry(scope: Scope, table: Value, fighter: Value, to: Value) -> None:
    book = scope.program.reading.book
    if scope.ask(queries.extra_count, book, "level_ups").value:
        dispatch.by_class(scope.flow, fighter, lambda cls: cls, partial(_gain_level, scope, table, to))
    _carry_values(scope, fighter, to, scope.ask(queries.place_name, book).value)


def _gain_level(scope: Scope, table: Value, to: Value, cls: Any, fighter: Value) -> None:
    """Raises a fighter's lasting values before they are carried, as `LevelGain.applied` does. `to` is still fresh."""
    flow, names, to = scope.flow, lasting_names(cls), Value(fighter.kind, to.cells)

    def on_table(name: str, *given: Value | int) -> Value:
        values = [each if isinstance(each, Value) else scope.literal(each) for each in given]
        return calls.on_table(scope, table, name, calls.Arguments(values, {}))

    def raised(name: str, gain: Value) -> Value:
        value, fresh = storage.field(flow, fighter, name), storage.field(flow, to, name)
        if value.kind == WHOLE:
            return on_table("_raised", fighter, value, gain, fields_by_name(cls)[name].metadata["low"])
        if isinstance(value.kind, Thing) and value.kind.cls in GROWING:
            members.special(scope, fresh, "keep_spent", value)
        elif value.kind != FLAG:
            on_table("_refuse_gain")
        return fresh

    flow.hand_back_if(flow.holds(dispatch.class_number(flow, fighter), "ne", dispatch.class_number(flow, to)), CHANGED)
    # All are worked out before any is set, since setting one may change whether the fighter is out.
    found = {}
    for at, name in enumerate(names):
        # A value that no round uses still rises, since the figures report it.
        if flow.plan.is_used(fighter.kind, name) or _can_rise(flow.plan.field_kind(cls, name)):
            gain = on_table("_gain_in", fighter, at, len(names))
            unchanged = partial(storage.field, flow, fighter, name)
            found[name] = flow.when(flow.holds(gain.cell, "ne", 0), partial(raised, name, gain), unchanged)
    for name, value in found.items():
        storage.set_field(flow, fighter, name, value)


def _can_rise(kind: Kind) -> bool:
    return kind in (WHOLE, FLAG, OrWord(WHOLE)) or (isinstance(kind, Thing) and kind.cls in GROWING)


def carry_scene(scope: Scope, table: Value, to: Value) -> None:
    if "scene" in scope.flow.plan.table_fields:
        _carry_values(scope, storage.field(scope.flow, table, "scene"), storage.field(scope.flow, to, "scene"))


def _carry_values(scope: Scope, holder: Value, to: Value, place: str = "") -> None:
    """Moves lasting values to the next part. The old table is finished with, so nothing is copied."""
    flow = scope.flow

    def lasting(cls: Any) -> tuple[str, ...]:
        fields = fields_by_name(cls).items()
        return tuple(name for name, each in fields if each.metadata.get("lasting") and name != place)

    def move(name: str, value: Value, names: tuple[str, ...], own: Value) -> None:
        if name in names:
            storage.set_field(flow, own, name, value)

    def move_all(names: tuple[str, ...], own: Value) -> None:
        for name in names:
            if flow.plan.is_used(own.kind, name):
                value = storage.field(flow, own, name)
                dispatch.by_class(flow, to, lasting, partial(move, name, value))
                if isinstance(value.kind, Maybe):
                    flow.when(flow.holds(value.cell, "ne", 0), lambda: _move_on(scope, flow.present(value)))  # noqa: B023
                else:
                    _move_on(scope, value)

    dispatch.by_class(flow, holder, lasting, move_all)


def _move_on(scope: Scope, value: Value) -> None:
    if isinstance(value.kind, Thing) and issubclass(value.kind.cls, Piece):
        if value.kind.cls.carried is not Piece.carried:
            raise Unsupported(f"carries {value.kind} along in a way of its own", Remedy.PLAIN_CLASS)
        members.special(scope, value, "_move_on")
