"""Limits the size of a roll, so that its exact odds never take long to compute."""

from workbench.core.dice.terms import DiceTerm, Pick, Term, dice_terms, parts
from workbench.core.errors import BadInput

MOST_DICE = 100
MOST_FACES = 2_000  # over all the dice of one roll; exact odds cost about its square
MOST_FACES_KEPT = 600
MOST_SPREAD = 10_000
MOST_DEPTH = 10
MOST_LETTERS = 2_000  # room for what `times` writes out
MOST_BRACKETS = 60  # one inside another
MOST_STEPS = 150  # of arithmetic, each on the result of the last


def check_size(term: Term) -> None:
    level = [term]
    for _ in range(MOST_STEPS + 1):
        if not (level := [part for each in level for part in parts(each)]):
            break
    else:
        raise BadInput(f"it has more than {MOST_STEPS} steps of arithmetic")
    groups = list(dice_terms(term))
    if sum(group.count for group in groups) > MOST_DICE:
        raise BadInput(f"a roll has at most {MOST_DICE} dice")
    if sum(group.count * _faces(group) for group in groups) > MOST_FACES:
        raise BadInput(f"its dice have more than {MOST_FACES:,} faces in all")
    if sum(abs(group.keep) * _faces(group) for group in groups) > MOST_FACES_KEPT:
        raise BadInput(f"the dice that it keeps have more than {MOST_FACES_KEPT:,} faces in all")
    if _reach(term) > MOST_SPREAD:
        raise BadInput(f"its numbers go beyond {MOST_SPREAD:,}")


def _faces(group: DiceTerm) -> int:
    return max(len(group.faces), group.faces[-1]) * (group.depth + 1)


def _reach(term: Term) -> int:
    if isinstance(term, int):
        return term
    if isinstance(term, DiceTerm):
        return term.count * _faces(term)
    if isinstance(term, Pick):
        return max(map(_reach, term.among))
    left, right = _reach(term.left), _reach(term.right)
    return max(left * right, left, right) if term.sign == "*" else left + right
