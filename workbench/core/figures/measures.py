"""Validates the measures that an analysis is given."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from types import FunctionType
from typing import Any, TypeAlias

from workbench.core.code.walk import remember
from workbench.core.errors import BadInput, folded, quoted

Measure: TypeAlias = Callable[[Any, Any], Any] | str
Measures: TypeAlias = Iterable[Measure] | Mapping[str, Measure] | Measure
Seconds: TypeAlias = Mapping[str, float]  # that a "roll" and a "choice" take at the table
BUILT_IN = ("wins", "unfinished", "rounds")
# How a fight feels. These take more than counting, so they are worked out only for whoever asks.
PACE = ("minutes", "rolls", "choices")
TENSION = ("comebacks", "foregone", "lead changes")
SPIRAL, FIRST_MOVER = "death spiral", "first mover"
FELT = (*PACE, *TENSION, FIRST_MOVER, SPIRAL)
FELT_BY_FIGHTERS = ("decisions", "wait", "idle", "out before acting", SPIRAL)
MOST_MEASURES = 100


def named_measures(measures: Measures) -> dict[str, Measure]:
    """Gives the measures by name. Each is a designer's function, or the name of a built-in figure."""
    if isinstance(measures, Mapping):
        pairs = list(measures.items())
    else:
        given = list(measures) if isinstance(measures, Iterable) and not isinstance(measures, str) else [measures]
        pairs = [(getattr(each, "__name__", each), each) for each in given]
    if len(pairs) > MOST_MEASURES:
        raise BadInput(f"There may be at most {MOST_MEASURES} measures, and there are {len(pairs):,}.")
    found: dict[str, Measure] = {}
    for at, (name, measure) in enumerate(pairs, 1):
        if isinstance(measure, str):
            name = measure
        else:
            _check(measure)
            name = f"measure {at}" if name == "<lambda>" else str(name)
            if folded(name) in BUILT_IN:
                raise BadInput(f"Every simulation has a measure called {name}, so give yours another name.")
        if found.setdefault(name, measure) != measure:
            raise BadInput(
                f"Two measures are called {name}. Name them in a dict, as in {{'first': ..., 'second': ...}}."
            )
    return found


def _check(measure: object) -> None:
    if not isinstance(measure, FunctionType):
        raise BadInput(
            f"A measure is a function made with def, given by its name alone, or the name of a figure such as"
            f" 'Wizard.down'. {quoted(measure)} is neither."
        )
    try:
        inspect.signature(measure).bind("rules", "table")
    except TypeError:
        raise BadInput(f"The measure {measure.__name__} must take (rules, table).") from None
    remember(measure)
