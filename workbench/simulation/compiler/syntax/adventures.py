"""Translates going from one part of an adventure to the next. Each part has a table of its own, packed beforehand."""

from functools import partial

from workbench.core.fighter import fields_by_name
from workbench.core.pieces.piece import Piece
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import Maybe, Thing, Unsupported, Value
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.plan import SourceLine
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.syntax import calls, members
from workbench.simulation.compiler.syntax.scope import Scope


def extras(scope: Scope, name: str) -> list[Known]:
    """Lists the rulebook's "rests", "challenges" or "measures"."""
    book = scope.program.reading.book
    return [scope.ask(queries.extra, book, name, at) for at in range(scope.ask(queries.extra_count, book, name).value)]


def run(scope: Scope, function: Known, table: Value) -> Value:
    code = function.value.__code__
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
    _carry_values(scope, fighter, to, scope.ask(queries.place_name, scope.program.reading.book).value)


def carry_scene(scope: Scope, table: Value, to: Value) -> None:
    if "scene" in scope.flow.plan.table_fields:
        _carry_values(scope, storage.field(scope.flow, table, "scene"), storage.field(scope.flow, to, "scene"))


def _carry_values(scope: Scope, holder: Value, to: Value, place: str = "") -> None:
    """Moves lasting values to the next part. The old table is finished with, so nothing is copied."""
    flow, kind = scope.flow, holder.kind
    assert isinstance(kind, Thing)
    for name, field in fields_by_name(kind.cls).items():
        if field.metadata.get("lasting") and name != place and name in flow.plan.fields[kind]:
            value = storage.field(flow, holder, name)
            storage.hand_over(flow, to, name, value)
            if isinstance(value.kind, Maybe):
                flow.when(flow.holds(value.cell, "ne", 0), lambda: _move_on(scope, flow.present(value)))  # noqa: B023
            else:
                _move_on(scope, value)


def _move_on(scope: Scope, value: Value) -> None:
    if isinstance(value.kind, Thing) and issubclass(value.kind.cls, Piece):
        if value.kind.cls.carried is not Piece.carried:
            raise Unsupported(f"carries {value.kind} along in a way of its own")
        members.special(scope, value, "_move_on")
