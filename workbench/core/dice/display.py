"""Dice notation as players write it. Files and versions use `str(dice)`, which spells out every detail."""

from dataclasses import replace

from workbench.core.dice.distribution import Dice
from workbench.core.dice.notation import USUAL_DEPTH
from workbench.core.dice.terms import DiceTerm, Pick, Sum, Term, dice_terms


def short_notation(dice: Dice) -> str:
    """Return the shortest usual spelling of the same roll: `3d6!` for `d6!3+d6!3+d6!3`."""
    term = merged(dice.term)
    # "!=" would read as "is not", and an old(...) reading is only ever shown in full.
    if any(group.is_old or (group.target and group.target.sign == "=") for group in dice_terms(term)):
        return str(term)
    return str(term).replace(f"!{USUAL_DEPTH}", "!")


def merged(term: Term) -> Term:
    """Join neighbouring dice of one kind. Their order stays, because faces are typed in that order."""
    if isinstance(term, Pick):
        return Pick(term.end, tuple(map(merged, term.among)))
    if not isinstance(term, Sum):
        return term
    left, right = merged(term.left), merged(term.right)
    if term.sign == "+" and isinstance(right, DiceTerm) and not right.keep:
        if joined := _joined(left, right):
            return joined
        if isinstance(left, Sum) and left.sign == "+" and (joined := _joined(left.right, right)):
            return Sum(left.left, "+", joined)
    return Sum(left, term.sign, right)


def _joined(first: Term, second: DiceTerm) -> DiceTerm | None:
    if isinstance(first, DiceTerm) and replace(first, count=second.count) == second:
        return replace(first, count=first.count + second.count)
    return None
