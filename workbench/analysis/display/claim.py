"""`claim` checks a figure against a designer's stated intention, each time that their notebook runs."""

import math
import os
import sys
from fractions import Fraction
from typing import Any, Literal

from markupsafe import Markup

from workbench.analysis.display.pages import render
from workbench.analysis.estimates import Estimate, counted, figure
from workbench.core.errors import BadInput, quoted

Verdict = Literal["held", "broken", "too close to call"]
WORST_FIRST = ("broken", "too close to call", "held")
COLOURS = {"held": "#2e8b57", "broken": "#d0413b", "too close to call": "#b7791f"}
VERDICT = "workbench_verdict"  # the key under which a saved output's metadata holds a claim's verdict
CARRY_ON = "WORKBENCH_SHOW_BROKEN_CLAIMS"  # an environment variable, set for the kernels of `refresh` and `export`


class Claim:
    def __init__(self, intention: str, verdict: Verdict, found: str) -> None:
        self.intention, self.verdict, self._found = intention, verdict, found
        self._was_shown = False

    def __repr__(self) -> str:
        return f"{self.verdict.capitalize()}: {self.intention.rstrip('.')}. Found: {self._found}."

    def _repr_html_(self) -> str:
        intention = self.intention.rstrip(".")
        return str(
            render(
                "claim.html", verdict=self.verdict, intention=intention, found=self._found, colour=COLOURS[self.verdict]
            )
        )

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        self._was_shown = True
        return {}, {VERDICT: self.verdict}

    def _show_when_cell_ends(self, shell: Any) -> None:
        """Make sure that it is seen, even if it is assigned to a name or is not the cell's last line."""
        from IPython.display import display

        def show(result: Any) -> None:
            shell.events.unregister("post_run_cell", show)
            if not self._was_shown:
                display(self)

        shell.events.register("post_run_cell", show)


class Claims:
    """Several claims folded into one line. Its verdict is the worst of theirs, and it unfolds unless they all hold."""

    def __init__(self, title: str, made: tuple[Claim, ...]) -> None:
        self.title, self.claims = title, made
        self.verdict = min((each.verdict for each in made), key=WORST_FIRST.index)

    def _tally(self) -> str:
        count, worst = len(self.claims), sum(each.verdict == self.verdict for each in self.claims)
        if self.verdict == "held":
            return f"{counted(count, 'claim')} checked, and {'it holds' if count == 1 else 'none fails'}"
        return f"{counted(count, 'claim')} checked, and {worst} {'is' if worst == 1 else 'are'} {self.verdict}"

    def __repr__(self) -> str:
        return "\n".join([f"{self.title}: {self._tally()}", *map(repr, self.claims)])

    def _repr_html_(self) -> str:
        lines = [Markup(each._repr_html_()) for each in self.claims]
        shown = {"colour": COLOURS[self.verdict], "is_open": self.verdict != "held"}
        return str(render("claims.html", title=self.title, tally=self._tally(), lines=lines, **shown))

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        for each in self.claims:
            each._was_shown = True
        return {}, {VERDICT: self.verdict}


class BrokenClaim(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """Return the lines that Jupyter and nbval show in place of a traceback."""
        return [str(self)]


def claim(
    intention: str, value: float | Fraction, at_least: float | None = None, at_most: float | None = None
) -> Claim:
    """Check a figure against a bound or two. A sampled figure holds or breaks only if its whole interval does.

    A broken claim raises, so that it fails a script, a test or nbval, even once the notebook has been saved with it.
    While a designer is running the notebook, it is shown in red instead, so that the cells after it still run.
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
        if not (shell := _designers_shell()):
            raise BrokenClaim(repr(made))
        made._show_when_cell_ends(shell)
    return made


def claims(title: str, *made: Claim) -> Claims:
    """Fold several claims into one line under a title. The line unfolds by itself if any of them does not hold."""
    if not isinstance(title, str) or not made or not all(isinstance(each, Claim) for each in made):
        raise BadInput('claims takes a title and then the claims, as in wb.claims("Armor", wb.claim(...), ...).')
    return Claims(title, made)


def _designers_shell() -> Any:
    """Return IPython's shell if this cell is being run for a person to read, or None if it is being run as a check."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is None or not hasattr(shell, "kernel"):
        return None
    # An editor names the cell and offers to answer `input()`. nbval, nbconvert and papermill do neither.
    request = shell.get_parent()
    is_attended = request.get("metadata", {}).get("cellId") and request.get("content", {}).get("allow_stdin")
    return shell if is_attended or os.environ.get(CARRY_ON) else None
