"""Takes apart a bound method, a `functools.partial` or a `functools.cache`."""

from collections.abc import Callable
from functools import partial
from types import FunctionType, MethodType
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.core.model import Model
from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import (
    BLOCKED,
    NOTHING,
    NUMBERS,
    SPAN,
    UNSET,
    WHOLE,
    WHOLE_OR_FLAG,
    WHOLES,
    WORD,
    Group,
    Items,
    Kind,
    Maybe,
    Member,
    OneOf,
    Static,
    Thing,
    Unsupported,
    Value,
    with_insides,
    within,
)
from workbench.simulation.compiler.operations import keyed
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.remedies import Remedy
from workbench.simulation.compiler.syntax.scope import CACHE, Scope, defined_at


def unwrapped(scope: Scope, wrapper: Known) -> tuple[Value, list[Value], dict[str, Value]]:
    """Gives the function within, with the arguments and the keywords that are bound to it."""
    placed, named, bound = [], {}, scope.ask(_bound, wrapper)
    for at in range(len(bound.value)):
        key, value = (scope.ask(queries.part, bound, 2 * at + half) for half in (0, 1))
        if isinstance(key.value, str):
            named[key.value] = scope.outside(value, key.value)
        else:
            placed.append(scope.outside(value, "a bound argument"))
    return scope.outside(scope.ask(_function, wrapper), "a bound function"), placed, named


def _function(wrapper: Any) -> Any:
    return getattr(wrapper, {MethodType: "__func__", partial: "func", CACHE: "__wrapped__"}[type(wrapper)])


def _bound(wrapper: Any) -> dict[int | str, Any]:
    """Gives the bound values by their places or their keywords."""
    if type(wrapper) is partial:
        return dict([*enumerate(wrapper.args), *wrapper.keywords.items()])
    return {0: wrapper.__self__} if type(wrapper) is MethodType else {}


def through_cache(scope: Scope, function: Value, given: list[Value], call: Callable[[list[Value]], Value]) -> Value:
    """Calls a cached function afresh. That gives the same if neither what it takes nor what it gives can change."""

    def check(value: Value, verb: str, *scalars: Kind) -> None:
        for kind in within(value.kind):
            if not (kind in scalars or _never_changes(kind)):
                inner = getattr(function.kind, "value", None)
                name = defined_at(inner) if isinstance(inner, FunctionType) else "a function"
                raise Unsupported(f"calls {name}, which is cached and {verb} {kind}", Remedy.UNDECORATED)

    for each in given:
        check(each, "is given", *WHOLES)  # but no fraction, since a cache takes 2.0 for 2
        keyed.check_key(scope.flow, each)
    if [each.kind for each in given] != [WHOLE]:  # which alone has a key of its own
        given = [scope.flow.widened(each, _as_key(each.kind)) for each in given]
    check(result := call(given), "gives", *NUMBERS)
    return result


def _never_changes(kind: Kind) -> bool:
    match kind:
        case Thing(cls):
            return issubclass(cls, Model | Dice)
        case Group(cls=cls):
            return cls is not dict
        case Member():
            return kind.is_plain  # or it is the same key as its number
        case Items():
            return kind.sort is tuple
    return kind in (WORD, NOTHING, UNSET, SPAN, BLOCKED) or isinstance(kind, Maybe | Static | OneOf)


def _as_key(kind: Kind) -> Kind:
    """Allows for a cache giving what it worked out for True when it is asked about 1."""
    return WHOLE_OR_FLAG if kind in WHOLES else with_insides(kind, lambda _, inner: _as_key(inner))
