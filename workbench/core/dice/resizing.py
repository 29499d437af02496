"""Adding dice to a roll, or taking some away."""

from dataclasses import replace

from workbench.core.dice.distribution import Dice, from_term
from workbench.core.dice.limits import check_size
from workbench.core.dice.terms import DiceTerm, Pick, Sum, Term, dice_terms


def has_dice(dice: Dice) -> bool:
    """Return whether a roll is more than a plain number."""
    return any(dice_terms(dice.term))


def resized(dice: Dice, times: int, more: int) -> Dice:
    """Return a pool of `times` the dice, with `more` of its first kind of die, or fewer if `more` is negative."""
    die = replace(next(dice_terms(dice.term)), count=1, keep=0)

    def resize(term: Term) -> Term:
        nonlocal more
        if isinstance(term, Pick):
            return Pick(term.end, tuple(map(resize, term.among)))
        if isinstance(term, Sum):
            left, right = resize(term.left), resize(term.right)
            if term.sign == "+" and 0 in (left, right):
                return left or right
            return Sum(left, term.sign, right)
        if isinstance(term, int) or replace(term, count=1, keep=0) != die:
            return term
        count = max(0, term.count + more)
        more -= count - term.count
        return _with_count(term, count)

    term = resize(dice.times(times).term) if times > 0 else _with_count(die, max(0, more))
    check_size(term)
    return from_term(term, dice.rounds_up)


def _with_count(group: DiceTerm, count: int) -> Term:
    return replace(group, count=count, keep=group.keep if abs(group.keep) < count else 0) if count else 0
