"""Defines the syntax tree of dice notation, which can be evaluated on faces or on whole distributions."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

FUDGE = range(-1, 2)
D66 = tuple(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    ">": operator.gt,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "<>": operator.ne,
}


class Comparison(NamedTuple):
    sign: str
    number: int

    def holds(self, face: int) -> bool:
        return COMPARISONS[self.sign](face, self.number)

    def __str__(self) -> str:
        return f"{self.sign}{self.number}"


@dataclass(frozen=True)
class DiceTerm:
    """Dice of one kind, thrown together. Each is rerolled, then explodes; then some are kept, and added or counted."""

    count: int
    faces: Sequence[int]
    reroll: Comparison | None = None
    rerolls_once: bool = False
    depth: int = 0  # how many times the top face rolls again
    keep: int = 0  # the highest so many; the lowest if negative; all if 0
    target: Comparison | None = None  # count the faces that meet this, instead of adding them
    is_old: bool = False  # written old(...), for the first release's reading

    @property
    def is_fudge(self) -> bool:
        return self.faces == FUDGE

    @property
    def kept(self) -> int:
        return abs(self.keep) or self.count

    def is_rerolled(self, face: int) -> bool:
        return self.reroll is not None and self.reroll.holds(face)

    @cached_property
    def standing(self) -> Sequence[int]:
        """The faces that a die can end on."""
        return [face for face in self.faces if self.rerolls_once or not self.is_rerolled(face)]

    @cached_property
    def counts_totals(self) -> bool:
        """Whether an exploded die is added up before it is compared, as it must be to reach what no face does."""
        return bool(self.depth and self.target and (self.is_old or not any(map(self.target.holds, self.standing))))

    def die(self, faces: Sequence[int]) -> tuple[int, int]:
        """Return one die's total, which ranks it for keeping, and its score, given its faces as it exploded."""
        total = sum(faces)
        return total, sum(map(self.target.holds, [total] if self.counts_totals else faces)) if self.target else total

    def score(self, dice: Sequence[Sequence[int]]) -> int:
        return sum(worth for _, worth in sorted(map(self.die, dice), reverse=self.keep > 0)[: self.kept])

    def die_ways(self) -> Counter[tuple[int, int]]:
        """Count the equally likely ways in which one die comes to each total and score."""
        weights = dict.fromkeys(self.standing, 1)
        if self.rerolls_once:
            again = sum(map(self.is_rerolled, self.faces))
            weights = {face: again + (0 if self.is_rerolled(face) else len(self.faces)) for face in self.faces}
        top, throw = self.faces[-1], sum(weights.values())
        ways: Counter[tuple[int, int]] = Counter()
        for tops in range(self.depth + 1):
            share = weights.get(top, 0) ** tops * throw ** (self.depth - tops)
            for face, weight in weights.items():
                if face != top or tops == self.depth:
                    ways[self.die([top] * tops + [face])] += share * weight
        return ways

    def __str__(self) -> str:
        sides = "F" if self.is_fudge else "66" if self.faces == D66 else str(len(self.faces))
        text = (
            f"{self.count if self.count > 1 else ''}d{'066' if len(self.faces) == 66 else sides}"
            + (f"r{'o' if self.rerolls_once else ''}{str(self.reroll).removeprefix('=')}" if self.reroll else "")
            + (f"!{self.depth}" if self.depth else "")
            + (f"k{'h' if self.keep > 0 else 'l'}{abs(self.keep)}" if self.keep else "")
            + str(self.target or "")
        )
        return f"old({text})" if self.is_old else text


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


@dataclass(frozen=True)
class Pick:
    """The highest or the lowest of several terms."""

    end: str  # "max" or "min"
    among: tuple["Term", ...]

    def __str__(self) -> str:
        return f"{self.end}({','.join(map(str, self.among))})"


Term: TypeAlias = int | DiceTerm | Sum | Pick


def parts(term: Term) -> tuple[Term, ...]:
    return term.among if isinstance(term, Pick) else (term.left, term.right) if isinstance(term, Sum) else ()


def dice_terms(term: Term) -> Iterator[DiceTerm]:
    if isinstance(term, DiceTerm):
        yield term
    for part in parts(term):
        yield from dice_terms(part)


def add_up(term: Term, throw: Callable[[DiceTerm], Any], round_up: bool) -> Any:
    """Evaluate a term. `throw` returns a number or a distribution, and the arithmetic is the same for both."""
    if isinstance(term, int):
        return term
    if isinstance(term, DiceTerm):
        return throw(term)
    if isinstance(term, Pick):
        return _picked(term.end, [add_up(each, throw, round_up) for each in term.among])
    left, right = add_up(term.left, throw, round_up), add_up(term.right, throw, round_up)
    if term.sign == "/":
        return (left + (right - 1 if round_up else 0)) // right
    return left + right if term.sign == "+" else left - right if term.sign == "-" else left * right


def _picked(end: str, values: list[Any]) -> Any:
    if all(isinstance(each, int) for each in values):
        return max(values) if end == "max" else min(values)
    import icepool

    return icepool.highest(*values) if end == "max" else icepool.lowest(*values)
