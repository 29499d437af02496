"""Remembering whether a fighter is out, which a round asks far more often than it changes.

That is done only if `is_out` changes nothing and sees nothing that can change but that fighter's own fields. Setting
one of those fields forgets the answer.
"""

from collections.abc import Callable

from workbench.simulation.compiler.kinds import FLAG, WHOLE, Items, Kind, Thing, Value, within
from workbench.simulation.compiler.operations.flow import Flow
from workbench.simulation.compiler.plan import REMEMBERED

UNKNOWN = "0"  # otherwise it is one more than the answer


def can_change(kind: Kind) -> bool:
    return any(
        (isinstance(each, Thing) and not each.is_frozen) or (isinstance(each, Items) and not each.is_fixed)
        for each in within(kind)
    )


def recalled(flow: Flow, fighter: Value, work_out: Callable[[], Value]) -> Value:
    at = flow.plan.place(fighter.kind, REMEMBERED, WHOLE)
    known = flow.load(fighter.cell, at, REMEMBERED)

    def remember() -> Value:
        answer = work_out()
        flow.store(flow.get(f"add i64 {answer.cell}, 1"), fighter.cell, at, REMEMBERED)
        return answer

    is_unknown = flow.holds(known, "eq", UNKNOWN)
    return flow.when(is_unknown, remember, lambda: Value(FLAG, (flow.get(f"sub i64 {known}, 1"),)))


def forget(flow: Flow, owner: Value, name: str) -> None:
    if (owner.kind, name) in flow.plan.remembered_from:
        flow.store(UNKNOWN, owner.cell, flow.plan.place(owner.kind, REMEMBERED, WHOLE), REMEMBERED)
    if (owner.kind, name) in flow.plan.remembered_from or name in ("left", "_figures_row"):  # the last is a newcomer's
        flow.set_context("stale", "1")


def is_stale(flow: Flow) -> Value:
    """Whether any answer has been forgotten, or anyone has come or gone, since this was last asked."""
    stale = flow.context("stale")
    flow.set_context("stale", "0")
    return Value(FLAG, (stale,))
