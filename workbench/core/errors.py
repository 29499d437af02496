"""The errors that users see, and helpers for wording them alike."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from traceback import walk_tb
from typing import Self


class BadInput(ValueError):
    """Something typed, passed or saved cannot be used. The message says what, and what is allowed.

    `remedy` is a closing sentence for Python callers, such as which argument to pass. `problem` is the message
    without it, for a screen or a command that has its own advice to give.
    """

    def __init__(self, *args: object, remedy: str = "") -> None:
        super().__init__(*args)
        self.problem, self.remedy = super().__str__(), remedy

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}" if self.remedy else self.problem

    def at(self, place: object) -> Self:
        """Return a copy whose message starts with a place, such as a file's name. It keeps its class and its data."""
        copy = type(self).__new__(type(self), problem := f"{place}: {self.problem}")
        vars(copy).update(vars(self), problem=problem)
        vars(copy).pop("_render_traceback_", None)  # it would show the original's message in a notebook
        return copy


class BadDefault(BadInput):
    """A field's own default cannot be used. The message names the line that declares it, if that is known."""


class TooManyOutcomes(BadInput):
    """Exact odds were refused, because the dice can fall in too many ways to enumerate."""


class RuleError(ValueError):
    """A game's own code went wrong. The message names the designer's line."""


class NoEffect(UserWarning):
    """Something was allowed, and will change nothing."""


def quoted(value: object, most: int = 60) -> str:
    """Return the value's repr, cut to at most `most` characters."""
    text = repr(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def unknown(what: str, name: object, known: Iterable[str]) -> BadInput:
    """Return the error for a name that is not on a list. It suggests the nearest name that is."""
    names = list(known)
    by_folded = {each.casefold(): each for each in names}
    near = get_close_matches(str(name).casefold()[:100], by_folded, n=1)
    hint = f" Did you mean {by_folded[near[0]]!r}?" if near else ""
    listed = ", ".join(names[:40]) + (", …" if len(names) > 40 else "")
    return BadInput(f"There is no {what} {quoted(name)}.{hint} Allowed: {listed or 'none'}.")


def described(error: BaseException) -> str:
    """Return one of Python's own errors as a line of text, with the nearest known name if a name was misspelt."""
    name, known = getattr(error, "name", None), []
    if isinstance(error, AttributeError):
        known = dir(error.obj)
    elif isinstance(error, NameError) and (frames := list(walk_tb(error.__traceback__))):
        frame = frames[-1][0]
        known = [*frame.f_locals, *frame.f_globals, *frame.f_builtins]
    near = get_close_matches(name, [each for each in known if each[0] != "_"], 1, 0.7) if name else []
    hint = f". Did you mean {near[0]!r}?" if near and near[0] != name else ""
    return f"{type(error).__name__}: {error}{hint}"


def match(what: str, name: object, known: Iterable[str]) -> str:
    """Return the known name that equals `name` apart from letter case and spacing, or raise BadInput."""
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
    """Normalise a name for comparison: "Attack Cost" and "attack-cost" both become "attack_cost"."""
    return "_".join(name.casefold().replace("-", " ").replace("_", " ").split())


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """Return the value as an int if it is a whole number in range. 1e6 and NumPy's integers count; True does not."""
    is_whole = hasattr(value, "__index__") or (isinstance(value, float) and value.is_integer())
    if is_whole and not isinstance(value, bool):
        number: int = int(value)  # type: ignore[call-overload]
        if low <= number <= high:
            return number
    raise BadInput(f"{what} is {quoted(value)}, but must be a whole number from {low:,} to {high:,}.")
