"""Dice notation, read into a small tree that can be added up from faces or from whole distributions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from workbench.core.errors import BadInput, quoted

MOST_DICE = 100
MOST_FACES = 2_000  # over all the dice of one roll; exact odds cost about its square
MOST_FACES_WHEN_KEEPING = 400
MOST_SPREAD = 10_000
MOST_DEPTH = 10
MOST_LETTERS = 100
USUAL_DEPTH = 3

TOKEN = re.compile(
    r"""\s*(?:
        (?P<count>\d*)\s*d(?P<sides>\d+|f|%)
            (?P<explodes>!(?P<depth>\d*))?
            (?:\s*(?:keep\s*|k)(?P<end>highest|lowest|h|l)?\s*(?P<keep>\d*))?
            (?:\s*>=\s*(?P<target>\d+))?
      | (?P<number>\d+)
      | (?P<sign>[-+*/()])
    )""",
    re.VERBOSE | re.ASCII,
)
TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "×": "*", "x": "*", "÷": "/", "≥": ">=", "\u00a0": " "})


@dataclass(frozen=True)
class Handful:
    """Dice of one kind, thrown together."""

    count: int
    faces: range
    depth: int = 0  # how many times the top face rolls again
    keep: int = 0  # the highest so many; the lowest if negative; all if 0
    target: int | None = None  # count the dice that reach this, instead of adding them

    @property
    def is_fudge(self) -> bool:
        return self.faces[0] < 0

    def score(self, shown: list[int]) -> int:
        ranked = sorted(shown, reverse=self.keep > 0)
        kept = ranked[: abs(self.keep)] if self.keep else ranked
        return sum(kept) if self.target is None else sum(die >= self.target for die in kept)

    def __str__(self) -> str:
        return (
            f"{self.count if self.count > 1 else ''}d{'F' if self.is_fudge else len(self.faces)}"
            + (f"!{self.depth}" if self.depth else "")
            + (f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else "")
            + (f">={self.target}" if self.target is not None else "")
        )


@dataclass(frozen=True)
class Sum:
    left: "Term"
    sign: str
    right: "Term"

    def __str__(self) -> str:
        def side(term: Term, binds_tighter: bool) -> str:
            return f"({term})" if isinstance(term, Sum) and binds_tighter else str(term)

        loose_left = isinstance(self.left, Sum) and self.left.sign in "+-"
        loose_right = isinstance(self.right, Sum) and self.right.sign in "+-"
        scales = self.sign in "*/"
        return side(self.left, scales and loose_left) + self.sign + side(self.right, scales or loose_right)


Term: TypeAlias = int | Handful | Sum


def handfuls(term: Term) -> Iterator[Handful]:
    if isinstance(term, Handful):
        yield term
    elif isinstance(term, Sum):
        yield from handfuls(term.left)
        yield from handfuls(term.right)


def add_up(term: Term, throw: Callable[[Handful], Any], round_up: bool) -> Any:
    """Work a term out. `throw` gives a number or a distribution; the arithmetic is the same for both."""
    if isinstance(term, int):
        return term
    if isinstance(term, Handful):
        return throw(term)
    left, right = add_up(term.left, throw, round_up), add_up(term.right, throw, round_up)
    if term.sign == "/":
        return (left + (right - 1 if round_up else 0)) // right
    return left + right if term.sign == "+" else left - right if term.sign == "-" else left * right


def parse(text: str) -> Term:
    try:
        if len(text) > MOST_LETTERS:
            raise BadInput(f"it is longer than {MOST_LETTERS} characters")
        tokens = list(_tokens(text.lower().translate(TYPOGRAPHY).strip()))[::-1]
        term = _sum(tokens)
        if tokens:
            raise BadInput(f"a + or - is missing before {tokens[-1]}")
        check_size(term)
    except BadInput as cause:
        raise BadInput(f"{quoted(text)} cannot be rolled: {cause}.") from None
    return term


def check_size(term: Term) -> None:
    groups = list(handfuls(term))
    if sum(group.count for group in groups) > MOST_DICE:
        raise BadInput(f"a roll has at most {MOST_DICE} dice")
    most = MOST_FACES_WHEN_KEEPING if any(group.keep for group in groups) else MOST_FACES
    if sum(_faces(group) for group in groups) > most:
        raise BadInput(f"its dice have more than {most:,} faces in all")
    if _reach(term) > MOST_SPREAD:
        raise BadInput(f"its numbers go beyond {MOST_SPREAD:,}")


def _faces(group: Handful) -> int:
    return group.count * len(group.faces) * (group.depth + 1)


def _reach(term: Term) -> int:
    if not isinstance(term, Sum):
        return term if isinstance(term, int) else _faces(term)
    left, right = _reach(term.left), _reach(term.right)
    return max(left * right, left, right) if term.sign == "*" else left + right


def _tokens(text: str) -> Iterator[Term | str]:
    at = 0
    while at < len(text):
        found = TOKEN.match(text, at)
        if not found:
            raise BadInput(f"{text[at:].strip()!r} is not dice notation such as 4dF, 2d6+1, d10/2, 4d6kh3 or d6!2")
        at = found.end()
        yield _handful(found) if found["sides"] else int(found["number"]) if found["number"] else found["sign"]


def _handful(found: re.Match[str]) -> Handful:
    count = int(found["count"] or 1)
    fudge = found["sides"] == "f"
    sides = 3 if fudge else 100 if found["sides"] == "%" else int(found["sides"])
    depth = int(found["depth"] or USUAL_DEPTH) if found["explodes"] else 0
    keep = 0 if found["keep"] is None else int(found["keep"] or 1)
    if count < 1:
        raise BadInput("it needs at least one die")
    if not 1 <= sides <= MOST_FACES:
        raise BadInput(f"a die has from 1 to {MOST_FACES:,} sides, not {sides:,}")
    if depth and sides == 1:
        raise BadInput("a die with one side would always explode")
    if depth > MOST_DEPTH:
        raise BadInput(f"a die explodes at most {MOST_DEPTH} times")
    if found["keep"] is not None and not 1 <= keep <= count:
        raise BadInput(f"it keeps {keep} of {count} dice")
    lowest = (found["end"] or "h").startswith("l")
    target = int(found["target"]) if found["target"] else None
    return Handful(count, range(-1, 2) if fudge else range(1, sides + 1), depth, -keep if lowest else keep, target)


def _sum(tokens: list[Term | str]) -> Term:
    if tokens and tokens[-1] == "+":
        tokens.pop()
    term = 0 if tokens and tokens[-1] == "-" else _product(tokens)
    while tokens and tokens[-1] in ("+", "-"):
        term = Sum(term, str(tokens.pop()), _product(tokens))
    return term


def _product(tokens: list[Term | str]) -> Term:
    term = _single(tokens)
    while tokens and tokens[-1] in ("*", "/"):
        sign, by = str(tokens.pop()), _single(tokens)
        if sign == "/" and (not isinstance(by, int) or by == 0):
            raise BadInput("it can only be divided by a number above 0")
        if not isinstance(by, int) and not isinstance(term, int):
            raise BadInput("it can only be multiplied by a number")
        term = Sum(term, sign, by)
    return term


def _single(tokens: list[Term | str]) -> Term:
    token = tokens.pop() if tokens else ""
    if token == "(":
        term = _sum(tokens)
        if not tokens or tokens.pop() != ")":
            raise BadInput("a bracket is never closed")
        return term
    if isinstance(token, str):
        raise BadInput("a die or a number is missing")
    return token
