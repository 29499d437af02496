"""Respells dice from the first release's files, so that they keep the meaning that they had then."""

import re
import warnings
from contextlib import suppress
from functools import lru_cache
from typing import Any

from workbench.core.dice.limits import MOST_LETTERS
from workbench.core.dice.notation import parse, tidied
from workbench.core.dice.ranges import as_subtraction
from workbench.core.errors import BadInput

HANDFUL = re.compile(
    r"(?a)(?:\d+\s*)?d(?:\d+|f|%)(?:!\d*)?(?:\s*(?:keep\s*|k)(?:highest|lowest|h|l)?\s*\d*)?(?:\s*>=\s*\d+)?"
)
_warned: dict[Any, Any] = {}


class OldReading(UserWarning):
    """A file of the first release has dice that would be read differently today, or refused."""


@lru_cache(maxsize=2048)
def old_spelling(text: str) -> str:
    """Return today's spelling of what the first release took this text for. Text that it refused is unchanged."""
    tidy = tidied(text)
    if len(text) > MOST_LETTERS or re.search(r"[^-+*x/()\d\s]|[-+]\s*[-+]", HANDFUL.sub("0", tidy)):
        return text
    respelt = HANDFUL.sub(lambda found: _respelt(found[0]), tidy)
    return text if respelt == tidy else respelt.replace("df", "dF")  # as `str` has it, for comparing


def kept_as_read(text: str, file: str, advice: str = "") -> str:
    """Return `old_spelling` of the text, with a range written as a subtraction, and warn if that changes it."""
    kept = as_subtraction(old_spelling(text))
    if kept != text:
        message = (
            f"{file} comes from before format 2, so {text!r} keeps its old reading, which is now written {kept!r}."
            f" Today the same text would mean something else, or be refused.{advice}"
        )
        # The fault is in the file, so no line of ours is shown with it.
        warnings.warn_explicit(message, OldReading, "workbench", 0, registry=_warned)
    return kept


def _respelt(handful: str) -> str:
    try:
        then = parse(f"old({handful})")
    except BadInput:
        return handful
    with suppress(BadInput):
        if parse(handful) == then:
            return handful
    return str(then)
