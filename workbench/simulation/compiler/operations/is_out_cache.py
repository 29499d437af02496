"""Caches each fighter's `is_out`, which a round asks for far more often than it changes.

That is done only if `is_out` has no side effects and reads nothing changeable but that fighter's own fields. Setting
one of those fields invalidates the cache.
"""

from collections.abc import Callable

from workbench.simulation.compiler.kinds import FLAG, WHOLE, Items, Kind, Thing, Value, layout_of, within
from workbench.simulation.compiler.operations.flow import Flow
from workbench.simulation.compiler.plan import REMEMBERED

UNKNOWN = "0"  # otherwise it is one more than the answer
NOBODY, SEVERAL = "0", "1"  # who may have gone down or got up; otherwise it is one fighter's address


def can_change(kind: Kind) -> bool:
    return any(
        (isinstance(each, Thing) and not each.is_frozen) or (isinstance(each, Items) and each.sort is not tuple)
        for each in within(kind)
    )


def recalled(flow: Flow, fighter: Value, work_out: Callable[[], Value]) -> Value:
    at = flow.plan.place(fighter.kind, REMEMBERED, WHOLE)
    known = flow.load(fighter.cell, at, REMEMBERED)

    def remember() -> Value:
        answer = work_out()
        flow.store(flow.get(f"add i64 {answer.cell}, 1"), fighter.cell, at, REMEMBERED)
        was_up = flow.load(
            fighter.cell, flow.plan.place(fighter.kind, "_was_up", FLAG), f"{layout_of(fighter.kind)}._was_up"
        )
        is_still_up, stale = flow.holds(was_up, "ugt", answer.cell), flow.context("stale")
        is_all_well = flow.get(f"and i1 {is_still_up}, {flow.holds(stale, 'eq', fighter.cell)}")
        flow.set_context("stale", flow.pick(is_all_well, NOBODY, stale))
        return answer

    is_unknown = flow.holds(known, "eq", UNKNOWN)
    return flow.when(is_unknown, remember, lambda: Value(FLAG, (flow.get(f"sub i64 {known}, 1"),)))


def forget(flow: Flow, owner: Value, name: str) -> None:
    if (layout_of(owner.kind), name) in flow.plan.remembered_from:
        flow.store(UNKNOWN, owner.cell, flow.plan.place(owner.kind, REMEMBERED, WHOLE), REMEMBERED)
        stale = flow.context("stale")
        is_alone = flow.get(f"or i1 {flow.holds(stale, 'eq', NOBODY)}, {flow.holds(stale, 'eq', owner.cell)}")
        flow.set_context("stale", flow.pick(is_alone, owner.cell, SEVERAL))
    if name in ("left", "_figures_row"):  # the second is a newcomer's
        flow.set_context("stale", SEVERAL)


def if_stale(flow: Flow) -> Value:
    """Says whether anyone may have gone down, got up, come or gone since the last call."""
    is_stale = flow.holds(flow.context("stale"), "ne", 0)
    flow.when(is_stale, lambda: flow.set_context("stale", "0"))
    return flow.flag(is_stale)
