"""Defines `Dice`, an immutable roll together with its probability distribution."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import accumulate, groupby
from math import comb
from typing import Any, NamedTuple

from pydantic_core import core_schema

from workbench.core.dice.description import in_words
from workbench.core.dice.limits import MOST_DICE, check_size
from workbench.core.dice.notation import parse
from workbench.core.dice.stream import DRAWS
from workbench.core.dice.terms import DiceTerm, Sum, Term, add_up
from workbench.core.errors import BadInput, quoted, whole_number

GUIDE_SHIFT = 54  # the guide has a starting place for each value of a draw's top 8 bits


class Outcome(NamedTuple):
    total: int
    chance: float


class Group(NamedTuple):
    """Dice of one kind within a roll, for rules that read their faces."""

    die: "Dice"
    size: int
    keep: int  # as in a DiceTerm
    sign: int
    sides: int


class Dice:
    """A roll in the notation people type: `Dice("4dF")`, `Dice("2d6 - 7")`, `Dice("4d6kh3")`.

    Division rounds down; `rounded_up` is the same roll rounding the other way.
    """

    # What compiled rules may read.
    low: int
    high: int
    mean: float
    outcomes: tuple[Outcome, ...]
    rounded_up: "Dice"
    _totals: tuple[int, ...]
    _ends: tuple[int, ...]
    _guide: tuple[int, ...]
    groups: tuple[Group, ...]
    flat: int  # the numbers that are added to the groups
    _has_faces: bool  # whether the roll is only those groups and numbers, so that its faces can be read

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise BadInput(f"Dice are written as text, such as '2d6', not {quoted(text)}.")
        # A rule may call Dice("d20") on every roll, so reuse whatever is cached for this text.
        known = _read(text)
        self.__dict__ = vars(known).copy()
        self.term: Term = known.term
        self.rounds_up = False

    def __getattr__(self, name: str) -> Any:
        # The odds are computed on first use, so that a long table of dice loads quickly.
        if name not in Dice.__annotations__:
            raise AttributeError(name)
        if (shared := from_term(self.term, self.rounds_up)) is not self:
            getattr(shared, name)
            vars(self).update(vars(shared))
            return vars(self)[name]
        ways, all_ways = self.ways, sum(self.ways.values())
        ends = tuple(so_far * DRAWS // all_ways for so_far in accumulate(ways.values()))
        groups = _added_up(self.term, 1)
        vars(self).update(
            groups=tuple(each for each in groups if isinstance(each, Group)),
            flat=sum(each for each in groups if isinstance(each, int)),
            _has_faces=None not in groups,
            low=min(ways),
            high=max(ways),
            mean=sum(total * count for total, count in ways.items()) / all_ways,
            outcomes=tuple(Outcome(total, count / all_ways) for total, count in ways.items()),
            rounded_up=from_term(self.term, True) if "/" in str(self) else self,
            _totals=tuple(ways),
            _ends=ends,
            _guide=tuple(bisect_right(ends, draw) for draw in range(0, DRAWS, 1 << GUIDE_SHIFT)),
        )
        return vars(self)[name]

    @cached_property
    def ways(self) -> dict[int, int]:
        """In how many equally likely ways each total comes up."""
        return _ways(self.term, self.rounds_up)

    @property
    def odds(self) -> dict[int, Fraction]:
        all_ways = sum(self.ways.values())
        return {total: Fraction(count, all_ways) for total, count in self.ways.items()}

    @property
    def words(self) -> str:
        """How the notation is read: "four 6-sided dice, keeping the highest 3"."""
        return in_words(self.term, self.rounds_up)

    @property
    def description(self) -> str:
        """The words, with the range and the mean."""
        spread = f"{self.low} to {self.high}, mean {round(self.mean, 2):g}"
        if self.low == self.high:
            spread = f"always {self.low}"
        text = spread if isinstance(self.term, int) else f"{self.words}: {spread}"
        return f"{text[0].upper()}{text[1:]}."

    def times(self, count: int) -> "Dice":
        """Return the sum of several of this roll: `Dice("d10").times(4)` is 4d10."""
        count = whole_number(f"The number of times to roll {self}", count, 1, MOST_DICE)
        term = self.term
        if isinstance(term, DiceTerm) and not term.keep:
            term = replace(term, count=term.count * count)
        else:
            term = reduce(lambda so_far, _: Sum(so_far, "+", self.term), range(count - 1), term)
        try:
            check_size(term)
        except BadInput as cause:
            raise BadInput(f"{self} cannot be rolled {count} times: {cause}.") from None
        return from_term(term, self.rounds_up)

    def __str__(self) -> str:
        return str(self.term)

    def __repr__(self) -> str:
        return f"Dice({str(self)!r})" + (".rounded_up" if self.rounds_up else "")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and (self.term, self.rounds_up) == (other.term, other.rounds_up)

    def __hash__(self) -> int:
        return hash((self.term, self.rounds_up))

    def __deepcopy__(self, memo: object) -> "Dice":
        return self

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> core_schema.CoreSchema:
        def read(value: object) -> Dice:
            return value if isinstance(value, Dice) else _read(str(value))

        return core_schema.no_info_plain_validator_function(read, serialization=core_schema.to_string_ser_schema())


def as_dice(dice: Dice | str) -> Dice:
    return _read(dice) if isinstance(dice, str) else dice


def together(dice: Sequence[Dice]) -> Dice:
    """Combine single dice into one roll, keeping their order."""
    terms = [die.times(len(list(run))).term for die, run in groupby(dice)]
    term = reduce(lambda so_far, more: Sum(so_far, "+", more), terms)
    check_size(term)
    return from_term(term, False)


def _added_up(term: Term, sign: int) -> list[Group | int | None]:
    """Flatten a sum into groups of dice and signed numbers. None stands for a part that is not a plain sum."""
    if isinstance(term, int):
        return [sign * term]
    if isinstance(term, DiceTerm) and not term.target:
        return [Group(from_term(replace(term, count=1, keep=0), False), term.count, term.keep, sign, len(term.faces))]
    if isinstance(term, Sum) and term.sign in "+-":
        return _added_up(term.left, sign) + _added_up(term.right, sign if term.sign == "+" else -sign)
    return [None]


def total_at(dice: Dice, draw: int) -> int:
    """Return the total for one random draw. A higher draw never rolls lower, so rule versions can be paired."""
    at = dice._guide[draw >> GUIDE_SHIFT]
    while draw >= dice._ends[at]:
        at += 1
    return dice._totals[at]


@lru_cache(maxsize=2048)
def from_term(term: Term, round_up: bool) -> Dice:
    dice = Dice.__new__(Dice)
    dice.term, dice.rounds_up = term, round_up
    return dice


@lru_cache(maxsize=2048)
def _read(text: str) -> Dice:
    return from_term(parse(text), False)


@lru_cache(maxsize=2048)
def _ways(term: Term, round_up: bool) -> dict[int, int]:
    import icepool

    def spread(group: DiceTerm) -> Any:
        if group.keep:
            return icepool.Die(_ways_keeping(group))
        ways = group.die_ways()
        return group.count @ icepool.Die([worth for _, worth in ways], times=list(ways.values()))

    return dict(icepool.Die([add_up(term, spread, round_up)]).items())


def _ways_keeping(group: DiceTerm) -> Counter[int]:
    """Count the ways to each score when only some dice are kept, working down from the best total.

    icepool cannot do this, because it ranks dice by the same number that it adds up.
    """
    ways = group.die_ways()
    worse = ways.total()
    scores: list[Counter[int]] = [Counter() for _ in range(group.kept + 1)]  # by how many are kept so far
    scores[0][0] = 1
    for (_, worth), weight in sorted(ways.items(), reverse=group.keep > 0):
        worse -= weight
        for kept in reversed(range(group.kept)):
            left, room = group.count - kept, group.kept - kept
            exactly = [comb(left, many) * weight**many for many in range(left + 1)]
            filling = sum(exactly[many] * worse ** (left - many) for many in range(room, left + 1))
            for many, factor in enumerate([*exactly[1:room], filling], 1):
                after, more = scores[kept + many], many * worth
                for score, count in scores[kept].items():
                    after[score + more] += count * factor
    return scores[-1]
