"""`claim`: a design intention that a notebook keeps checking."""

import math
from fractions import Fraction
from typing import Literal

from workbench.analysis.display.pages import render
from workbench.analysis.estimates import Estimate, counted, figure
from workbench.core.errors import BadInput, quoted

Verdict = Literal["held", "broken", "too close to call"]
COLOURS = {"held": "#2e8b57", "broken": "#d0413b", "too close to call": "#b7791f"}


class Claim:
    def __init__(self, intention: str, verdict: Verdict, found: str) -> None:
        self.intention, self.verdict, self._found = intention, verdict, found

    def __repr__(self) -> str:
        return f"{self.verdict.capitalize()}: {self.intention.rstrip('.')}. Found: {self._found}."

    def _repr_html_(self) -> str:
        intention = self.intention.rstrip(".")
        return str(
            render(
                "claim.html", verdict=self.verdict, intention=intention, found=self._found, colour=COLOURS[self.verdict]
            )
        )


class BrokenClaim(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter and nbval show this, and not a traceback."""
        return [str(self)]


def claim(
    intention: str, value: float | Fraction, at_least: float | None = None, at_most: float | None = None
) -> Claim:
    """Check a figure against a bound or two. A sampled figure holds or breaks only if its whole interval does.

    A broken claim raises, so that it fails nbval even once the notebook has been saved with it.
    """
    if at_least is None and at_most is None:
        raise BadInput("A claim needs at_least, at_most or both.")
    if not hasattr(value, "__float__") or math.isnan(value):
        raise BadInput(f"A claim is about a number, such as result.wins[0], not {quoted(value)}.")
    floor, ceiling = -math.inf if at_least is None else at_least, math.inf if at_most is None else at_most
    if floor > ceiling:
        raise BadInput(f"at_least is {at_least} and at_most is {at_most}, so nothing could hold.")
    if isinstance(value, Estimate):
        if value.unit == "share" and max(at_least or 0, at_most or 0) > 1:
            raise BadInput("A share's bounds run from 0 to 1: write 70% as 0.7.")
        low, high, found = value.low, value.high, f"{value.text} over {counted(value.n, 'fight')}"
    else:
        low = high = float(value)
        found = (
            f"exactly {value}, or {figure(low, 'share')}"
            if isinstance(value, Fraction) and 0 < value < 1
            else f"{low:g}"
        )
    is_broken, is_held = high < floor or low > ceiling, floor <= low and high <= ceiling
    is_share = getattr(value, "unit", "") == "share" or (isinstance(value, Fraction) and 0 < value < 1)
    bounds = [
        f"{words} {100 * bound:g}%" if is_share else f"{words} {float(bound):g}"
        for words, bound in (("at least", at_least and float(at_least)), ("at most", at_most and float(at_most)))
        if bound is not None
    ]
    found += f"; it must be {' and '.join(bounds)}"
    made = Claim(intention, "broken" if is_broken else "held" if is_held else "too close to call", found)
    if is_broken:
        raise BrokenClaim(repr(made))
    return made
