"""Emits a branch on the class of an object, which is known only in play.

Every class of a family is translated, so that who holds an object of which class is data.
"""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TypeVar

from workbench.simulation.compiler.kinds import WHOLE, Thing, Value, join, wider
from workbench.simulation.compiler.operations.flow import NONE, Flow
from workbench.simulation.compiler.plan import CLASS

V = TypeVar("V", bound=Hashable)


def classes_of(flow: Flow, value: Value) -> tuple[type, ...]:
    assert isinstance(value.kind, Thing)
    return flow.plan.inference.classes(value.kind)


def class_number(flow: Flow, value: Value) -> str:
    return flow.load(value.cell, flow.plan.place(value.kind, CLASS, WHOLE), CLASS)


def by_class(flow: Flow, value: Value, version: Callable[[type], V], use: Callable[[V, Value], Value | None]) -> Value:
    """Branches to each version, in which the value has the narrowest kind that all of that version's users have."""
    users: dict[V, list[type]] = {}
    for cls in classes_of(flow, value):
        users.setdefault(version(cls), []).append(cls)
    if len(users) == 1:
        return use(next(iter(users)), value) or NONE
    line = flow.plan.line

    def arm(each: V) -> Value | None:
        flow.plan.line, kind = line, wider(*map(Thing, users[each]))
        return use(each, Value(kind if join(value.kind, kind) == value.kind else value.kind, value.cells))

    *arms, last = (partial(arm, each) for each in users)
    cases = [map(flow.plan.inference.number, some) for some in users.values()][:-1]
    was_for_some, flow.plan.is_for_some_classes = flow.plan.is_for_some_classes, True
    try:
        found = flow.switch(class_number(flow, value), arms, last, cases)
    finally:
        flow.plan.is_for_some_classes = was_for_some
    flow.plan.line = line
    return found


def is_one_of(flow: Flow, value: Value, classes: Iterable[type]) -> Value:
    wanted = {*classes}
    return by_class(flow, value, wanted.__contains__, lambda is_it, _: flow.flag("true" if is_it else "false"))
