"""Dice as a value: what they can show, and how often."""

from bisect import bisect_right
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import accumulate
from typing import Any, NamedTuple

from pydantic_core import core_schema

from workbench.core.dice import notation
from workbench.core.dice.notation import Handful, Sum, Term
from workbench.core.dice.stream import DRAWS
from workbench.core.errors import BadInput, quoted, whole_number

GUIDE_SHIFT = 54  # the guide has a starting place for each value of a draw's top 8 bits


class Outcome(NamedTuple):
    total: int
    chance: float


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

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise BadInput(f"Dice are written as text, such as '2d6', not {quoted(text)}.")
        self._term = notation.parse(text)
        self._round_up = False

    def __getattr__(self, name: str) -> Any:
        # The odds wait until someone needs them, so that a long table of powers loads at once.
        if name not in Dice.__annotations__:
            raise AttributeError(name)
        ways, all_ways = self.ways, sum(self.ways.values())
        ends = tuple(so_far * DRAWS // all_ways for so_far in accumulate(ways.values()))
        vars(self).update(
            low=min(ways),
            high=max(ways),
            mean=sum(total * count for total, count in ways.items()) / all_ways,
            outcomes=tuple(Outcome(total, count / all_ways) for total, count in ways.items()),
            rounded_up=_dice(self._term, True) if "/" in str(self) else self,
            _totals=tuple(ways),
            _ends=ends,
            _guide=tuple(bisect_right(ends, draw) for draw in range(0, DRAWS, 1 << GUIDE_SHIFT)),
        )
        return vars(self)[name]

    @cached_property
    def ways(self) -> dict[int, int]:
        """In how many equally likely ways each total comes up."""
        import icepool

        return dict(icepool.Die([notation.add_up(self._term, _distribution, self._round_up)]).items())

    @property
    def odds(self) -> dict[int, Fraction]:
        all_ways = sum(self.ways.values())
        return {total: Fraction(count, all_ways) for total, count in self.ways.items()}

    def times(self, count: int) -> "Dice":
        """So many of this roll, added: `Dice("d10").times(4)` is 4d10."""
        count = whole_number(f"The number of times to roll {self}", count, 1, notation.MOST_DICE)
        term = self._term
        if isinstance(term, Handful) and not term.keep:
            term = replace(term, count=term.count * count)
        else:
            term = reduce(lambda so_far, _: Sum(so_far, "+", self._term), range(count - 1), term)
        try:
            notation.check_size(term)
        except BadInput as cause:
            raise BadInput(f"{self} cannot be rolled {count} times: {cause}.") from None
        return _dice(term, self._round_up)

    def __str__(self) -> str:
        return str(self._term)

    def __repr__(self) -> str:
        return f"Dice({str(self)!r})" + (".rounded_up" if self._round_up else "")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dice) and (self._term, self._round_up) == (other._term, other._round_up)

    def __hash__(self) -> int:
        return hash((self._term, self._round_up))

    def __deepcopy__(self, memo: object) -> "Dice":
        return self

    @classmethod
    def __get_pydantic_core_schema__(cls, source: object, handler: object) -> core_schema.CoreSchema:
        def read(value: object) -> Dice:
            return value if isinstance(value, Dice) else _dice(notation.parse(str(value)), False)

        return core_schema.no_info_plain_validator_function(read, serialization=core_schema.to_string_ser_schema())


def total_at(dice: Dice, draw: int) -> int:
    """The total for one draw from the stream. A higher draw never rolls lower, which pairs up rule versions."""
    at = dice._guide[draw >> GUIDE_SHIFT]
    while draw >= dice._ends[at]:
        at += 1
    return dice._totals[at]


@lru_cache(maxsize=2048)
def _dice(term: Term, round_up: bool) -> Dice:
    dice = Dice.__new__(Dice)
    dice._term, dice._round_up = term, round_up
    return dice


def _distribution(group: Handful) -> Any:
    import icepool

    die: Any = icepool.Die(group.faces)
    if group.depth:
        die = die.explode(depth=group.depth)
    if group.target is not None:
        target = group.target
        successes = group.count @ die.map(lambda face: int(face >= target))
        if group.keep > 0:
            return successes.map(lambda count: min(count, group.keep))
        dropped = group.count + group.keep if group.keep else 0
        return successes.map(lambda count: max(0, count - dropped))
    if group.keep:
        return (die.highest if group.keep > 0 else die.lowest)(group.count, abs(group.keep))
    return group.count @ die
