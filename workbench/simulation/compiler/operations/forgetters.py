"""Emits what follows the setting of a fighter's field: emptying caches, and noting that they may have gone down."""

from workbench.simulation.compiler.kinds import FLAG, WHOLE, Value
from workbench.simulation.compiler.operations import storage
from workbench.simulation.compiler.operations.assembly import Function
from workbench.simulation.compiler.operations.flow import NONE, Flow, Path
from workbench.simulation.compiler.operations.result_cache import EMPTY, FIGHTER, recalled
from workbench.simulation.compiler.plan import TABLE, Plan

THE_FIGHTER, CAN_BE_OUT = Value(FIGHTER, ("%a0",)), "%a1"


def forgetters(plan: Plan, is_out: Function | None, is_out_inputs: set[str]) -> list[Function]:
    """Gives a function for each of a fighter's fields that is set. `is_out` is given if it returns a flag."""
    functions = []
    for field, name in plan.forgetters.items():
        flow = Flow(plan, {})
        for cache in (cache for cache, inputs in plan.caches.items() if field in inputs):
            flow.store(EMPTY, THE_FIGHTER.cell, plan.place(FIGHTER, cache, WHOLE), cache)
        if field in ("left", "side", "_figures_row"):  # the last is a newcomer's
            _assume_a_change(flow)
        elif field in is_out_inputs and is_out:
            _look_for_a_change(flow, is_out)
        elif field in is_out_inputs:
            _assume_a_change(flow)
        functions.append(Function(name, 2, flow, NONE))
    return functions


def _assume_a_change(flow: Flow) -> None:
    flow.set_context("stale", "1")
    flow.set_context("contested", EMPTY)


def _look_for_a_change(flow: Flow, is_out: Function) -> None:
    """Asks `is_out` of this one fighter. Most blows leave them standing, and then nobody else need be looked at."""
    rules = storage.field(flow, Value(TABLE, (flow.context("table"),)), "_rules")
    unsure: list[Path] = []
    sure: list[Path] = []

    def ask() -> Value:
        called = flow.get(f"call fastcc {{i1, i64}} @{is_out.name}(ptr %context, i64 {rules.cell}, i64 %a0)")
        failed, answer = (flow.get(f"extractvalue {{i1, i64}} {called}, {at}") for at in (0, 1))
        flow.when(failed, take_back_failure, is_rare=True)
        return Value(FLAG, (answer,))

    def take_back_failure() -> None:
        flow.set_context("exit", "-1")  # since Python does not ask here, and so has not raised
        flow.leave(unsure)

    def look() -> None:
        flow.leave_if(flow.holds(CAN_BE_OUT, "eq", 0), unsure)
        answer = recalled(flow, is_out, [rules, THE_FIGHTER], ask).cell
        was_up = storage.field(flow, THE_FIGHTER, "_was_up").cell
        is_or_was_out = flow.get(f"or i1 {flow.holds(answer, 'ne', 0)}, {flow.holds(was_up, 'eq', 0)}")
        flow.when(is_or_was_out, lambda: flow.leave(unsure), is_rare=True)

    flow.follow(look, sure)
    flow.meet(unsure)
    flow.follow(lambda: _assume_a_change(flow), sure)
    flow.meet(sure)
