"""Detects text such as `2-8` or `d4-d8`, which in a file or a form is a range and not a subtraction."""

import re

from workbench.core.dice.notation import tidied
from workbench.core.errors import BadInput, quoted

END = r"(\d{0,4})d(\d{1,4})([-+]\d{1,4})?"
USUAL_SIDES = (4, 6, 8, 10, 12, 20, 3, 2, 100)


def is_range(text: str) -> bool:
    text = "".join(tidied(text).split())
    if found := re.fullmatch(f"{END}-{END}", text):
        return int(found[1] or 1) * int(found[2]) < int(found[4] or 1) * int(found[5])
    if found := re.fullmatch(rf"{END}-(\d{{1,5}})", text):  # as a subtraction, always below 0
        return int(found[1] or 1) * int(found[2]) + int(found[3] or 0) < int(found[4])
    if found := re.fullmatch(rf"([1-9]\d{{0,4}})-{END}", text):  # as a subtraction, never above 0
        return int(found[1]) <= int(found[2] or 1) and not found[4]
    return bool(re.fullmatch(r"\d+-\d+(?:[-+*x/]\d+)*", text))


def not_a_range(text: str) -> str:
    """Return the text unchanged, or raise BadInput if it looks like a range."""
    if not is_range(text):
        return text
    raise BadInput(
        f"{quoted(text)} looks like a range. Write the dice that are rolled{_likely(text)}, or ({text}) to subtract."
    )


def as_subtraction(text: str) -> str:
    """Return the same dice in a spelling that cannot be taken for a range."""
    return text if not is_range(text) else text[1:] if text.startswith("0-") else f"({text})"


def _likely(text: str) -> str:
    if found := re.fullmatch(r"(\d{1,4})\s*-\s*(\d{1,4})", tidied(text)):
        low, spread = int(found[1]), int(found[2]) - int(found[1])
        fits = [(spread // (sides - 1), sides) for sides in USUAL_SIDES if spread > 0 and spread % (sides - 1) == 0]
        for count, sides in sorted(fits, key=lambda fit: (fit[0] != low, fit[0])):
            return f", such as {count}d{sides}" + (f"{low - count:+}" if low != count else "")
    return ""
