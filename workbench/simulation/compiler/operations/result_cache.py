"""Caches, on each fighter, the results of functions that a round asks for far more often than they change.

A function qualifies if it has no side effects, and reads nothing changeable but one fighter's own fields. Setting one
of those fields empties the cache. The function may also take one object that never changes, such as the rules, whose
address is then the cache's key.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from workbench.core.fighter import Fighter
from workbench.core.table import UNFINISHED
from workbench.simulation.compiler.kinds import FLAG, NUMBERS, WHOLE, Items, Kind, Thing, Value, fits, layout_of, within
from workbench.simulation.compiler.operations.assembly import Assembly, Function, whole
from workbench.simulation.compiler.operations.flow import NONE, Flow
from workbench.simulation.compiler.plan import TABLE

FIGHTER = Thing(Fighter)
WORTH_CACHING = 60  # instructions
EMPTY, NO_KEY = "0", "8"  # the second is for a function of a fighter alone, and is even, as addresses are
CACHED = "result of "  # starts the names of fields that only compiled fighters have


def can_change(kind: Kind) -> bool:
    return any(
        (isinstance(each, Thing) and not each.is_frozen) or (isinstance(each, Items) and each.sort is not tuple)
        for each in within(kind)
    )


def has_effects(code: Assembly) -> bool:
    return any(tag != "laps" and not tag.startswith(CACHED) for tag in code.stored)


def inputs_of(function: Function, kinds: Sequence[Kind]) -> set[str] | None:
    """Names the fields of its one fighter that decide a function's result, or gives None if anything else may."""
    body, others = function.body, [each for each in kinds if layout_of(each) != FIGHTER]
    is_constant = body.plan.inference.is_constant
    if len(others) > 1 or len(kinds) != len(others) + 1 or function.parameters != len(kinds):
        return None
    if not all(isinstance(each, Thing) and (each == TABLE or is_constant(each)) for each in others):
        return None
    if has_effects(body):
        return None
    if any(can_change(each.kind) or not (each.is_constant or each.owner == FIGHTER) for each in body.read):
        return None
    return {each.name for each in body.read if each.owner == FIGHTER}


def recalled(flow: Flow, function: Function, arguments: Sequence[Value], work_out: Callable[[], Value]) -> Value:
    """Emits a call, which goes through a cache if the function qualifies."""
    kind, inputs = (function.result or NONE).kind, inputs_of(function, [each.kind for each in arguments])
    if inputs is None or kind not in NUMBERS or function.size < WORTH_CACHING:
        return work_out()
    (fighter,) = (each.cell for each in arguments if layout_of(each.kind) == FIGHTER)
    key = next((each.cell for each in arguments if layout_of(each.kind) != FIGHTER), NO_KEY)
    flow.plan.caches[name := CACHED + function.name] = inputs
    key_at = flow.plan.place(FIGHTER, name, WHOLE)
    kept_key = flow.load(fighter, key_at, name)

    if kind == FLAG:  # which fits in the key's lowest bit, set for False

        def keep_flag() -> Value:
            is_false = flow.get(f"xor i64 {(answer := work_out()).cell}, 1")
            flow.store(flow.get(f"or i64 {key}, {is_false}"), fighter, key_at, name)
            return answer

        def unless_true() -> Value:
            is_missing = flow.holds(kept_key, "ne", flow.get(f"add i64 {key}, 1"))
            return flow.when(is_missing, keep_flag, partial(flow.flag, "false"), is_rare=True)

        return flow.when(flow.holds(kept_key, "eq", key), partial(flow.flag, "true"), unless_true)

    at = flow.plan.place(FIGHTER, f"{name}, kept", kind)

    def keep() -> Value:
        flow.store((answer := work_out()).cell, fighter, at, name)
        flow.store(key, fighter, key_at, name)
        return answer

    is_missing = flow.holds(kept_key, "ne", key)
    return flow.when(is_missing, keep, lambda: Value(kind, (flow.load(fighter, at, name),)), is_rare=True)


def forget(flow: Flow, owner: Value, name: str) -> None:
    """Notes that a field has been set. Which caches that empties is known only at the end; see forgetters.py."""
    if layout_of(owner.kind) == FIGHTER:
        function = flow.plan.forgetters.setdefault(name, f"forget{len(flow.plan.forgetters)}")
        can_be_out = fits(owner.kind, cast(Items, flow.plan.table_fields["fighters"]).item)  # unlike a game master
        flow.get(f"call fastcc {{i1}} @{function}(ptr %context, i64 {owner.cell}, i64 {int(can_be_out)})")


def if_stale(flow: Flow) -> Value:
    """Says whether anyone may have gone down, got up, come or gone since the last call."""
    is_stale = flow.holds(flow.context("stale"), "ne", 0)
    flow.when(is_stale, lambda: flow.set_context("stale", "0"), is_rare=True)
    return flow.flag(is_stale)


def survivor(flow: Flow, fighters: Value, work_out: Callable[[], Value]) -> Value:
    """Emits `Table._survivor`, whose usual answer holds until one of the fighters goes down, leaves or changes side."""

    def keep() -> Value:
        side = work_out()
        flow.set_context("contested", flow.pick(flow.holds(side.cell, "eq", UNFINISHED), fighters.cell, EMPTY))
        return side

    is_unknown = flow.holds(flow.context("contested"), "ne", fighters.cell)
    return flow.when(is_unknown, keep, partial(whole, UNFINISHED), is_rare=True)


def forget_survivor(flow: Flow, changing: Items, address: str | None) -> None:
    """Notes that a list is about to change, since it may be the table's list of fighters."""
    if FIGHTER in map(layout_of, within(changing)):
        may_be_theirs = flow.holds(flow.context("contested"), "eq", address) if address else "true"
        flow.when(may_be_theirs, lambda: flow.set_context("contested", EMPTY), is_rare=True)
