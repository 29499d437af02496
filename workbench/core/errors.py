"""The errors people see, and the wording they share."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache


class BadInput(ValueError):
    """Something typed, passed or saved cannot be used. The message says what, and what is allowed."""


class RuleError(ValueError):
    """A game's own code went wrong. The message names the designer's line."""


class NoEffect(UserWarning):
    """Something was allowed, and will change nothing."""


def quoted(value: object, most: int = 60) -> str:
    text = repr(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    """The error for a name that is not on a list, with the nearest one that is."""
    names = list(known)
    by_folded = {each.casefold(): each for each in names}
    near = get_close_matches(str(name).casefold()[:100], by_folded, n=1)
    hint = f" Did you mean {by_folded[near[0]]!r}?" if near else ""
    listed = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    return BadInput(f"There is no {what} {quoted(name)}.{hint} Allowed: {listed or 'none'}.")


def match(what: str, name: object, known: Iterable[str]) -> str:
    """The known name that was meant, whatever its letter case and spacing."""
    names = list(known)
    if isinstance(name, str):
        if name in names:
            return name
        for each in names:
            if folded(each) == folded(name):
                return each
    raise unknown(what, name, names)


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """The value as an int, if it is a whole number in range. 1e6 and NumPy's integers count; True does not."""
    is_whole = hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())
    if is_whole and not isinstance(value, bool):
        number: int = int(value)  # type: ignore[call-overload]
        if low <= number <= high:
            return number
    raise BadInput(f"{what} is {quoted(value)}, but must be a whole number from {low:,} to {high:,}.")
