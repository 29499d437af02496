"""The few pieces of the engine that need machine arithmetic, or a dict, and so cannot be compiled as written."""

from typing import Any, NamedTuple

import numpy as np

from workbench.core.dice import stream
from workbench.simulation.compiler.jit import jit

U = np.uint64
STEP, FIRST_STIR, SECOND_STIR = U(stream.STEP), U(stream.STIR[0]), U(stream.STIR[1])


@jit
def draw_at(key: int, position: int) -> Any:
    bits = U(key) + U(position) * STEP
    bits = (bits ^ bits >> U(30)) * FIRST_STIR
    bits = (bits ^ bits >> U(27)) * SECOND_STIR
    return np.int64((bits ^ bits >> U(31)) >> U(2))


class Options(NamedTuple):
    names: Any
    allowed: Any


@jit
def choose(suggested: Any, choice: Options) -> Any:
    """Table.choose, with the dict split into two tuples."""
    options, allowed = choice
    is_known = False
    for at in range(len(options)):
        if options[at] == suggested:
            if allowed[at]:
                return suggested
            is_known = True
    for at in range(len(options)):
        if is_known and allowed[at]:
            return options[at]
    raise RuntimeError


@jit
def power(base: Any, exponent: Any) -> Any:
    # Numba makes 2 ** -1 nought, and lets large powers wrap around.
    if exponent < 0 or abs(float(base)) ** exponent > 2.0**62:
        raise RuntimeError
    return base**exponent
