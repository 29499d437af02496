"""Takes apart a bound method or a `functools.partial`, such as one that is given to `Game` as a hook."""

from types import MethodType
from typing import Any

from workbench.simulation.compiler import queries
from workbench.simulation.compiler.kinds import Value
from workbench.simulation.compiler.queries import Known
from workbench.simulation.compiler.syntax.scope import Scope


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
    return wrapper.__func__ if type(wrapper) is MethodType else wrapper.func


def _bound(wrapper: Any) -> dict[int | str, Any]:
    """Gives the bound values by their places or their keywords."""
    return (
        {0: wrapper.__self__} if type(wrapper) is MethodType else {**dict(enumerate(wrapper.args)), **wrapper.keywords}
    )
