"""Parses the dice that a person typed, and finds faces to show for an automatic roll."""

import random
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from workbench.core.dice.display import merged, short_notation
from workbench.core.dice.distribution import Dice, from_term
from workbench.core.dice.notation import TYPOGRAPHY
from workbench.core.dice.terms import D66, DiceTerm, add_up, dice_terms
from workbench.core.errors import BadInput, quoted

FUDGE = {"+": 1, "-": -1, "0": 0}
MOST_DICE_SHOWN = 12
MOST_TRIES = 3_000


class RollResult(NamedTuple):
    total: int
    faces: str = ""  # empty when only the total is known
    each: tuple[int, ...] = ()  # what each die came to


def read_throw(dice: Dice, typed: object) -> RollResult:
    """Parse a total, or every die's face. Faces in [brackets] are never taken for a total."""
    if isinstance(typed, Sequence) and not isinstance(typed, str):
        typed = "[" + " ".join(map(str, typed)) + "]"
    if isinstance(typed, float) and typed.is_integer():
        typed = int(typed)
    text = "" if typed is None else str(typed).translate(TYPOGRAPHY).strip()
    if not text:
        raise BadInput(f"Nothing was typed for {short_notation(dice)}, and a blank is not 0. Give {wanted(dice)}.")
    groups = list(dice_terms(dice.term))
    words = text.strip("[]").replace(",", " ").split()
    count = sum(group.count for group in groups)
    if all(group.is_fudge for group in groups) and re.fullmatch(rf"[-+0]{{{count}}}", "".join(words)):
        words = list("".join(words))
    elif re.fullmatch(r"(=\s*)?[-+]?\d{1,9}", text):
        total = int(text.lstrip("= "))
        may_be_face = count == 1 and not text.startswith("=")
        # A program's 0 or 1 for one counted die has always been its total.
        is_count = isinstance(typed, int) and total in dice.ways and groups and groups[0].target
        if is_count or not (may_be_face and (_is_read_by_face(dice) or (total == 0 and 0 not in dice.ways))):
            if total not in dice.ways:
                raise BadInput(f"{short_notation(dice)} cannot come to {total}. Give {wanted(dice)}.")
            return RollResult(total)
    if not all(re.fullmatch(r"[-+]|[-+]?\d{1,9}", word) for word in words):
        raise BadInput(f"{quoted(typed)} is not a roll of {short_notation(dice)}. Give {wanted(dice)}.")
    if any(map(_has_tens, groups)):
        return _read_with_tens(dice, words, text.startswith("["))
    return _read_faces(dice, words)


def read_faces(dice: Dice, typed: object) -> RollResult:
    """Parse a roll whose dice the rules read one by one. A total is accepted only for a single die."""
    groups = list(dice_terms(dice.term))
    count = sum(group.count for group in groups)
    if count > 1 and re.fullmatch(rf"[1-9]{{{count}}}", str(typed).strip()) and all(g.faces[-1] < 10 for g in groups):
        typed = " ".join(str(typed).strip())
    shown = read_throw(dice, typed)
    if count > 1 and not shown.each:
        raise BadInput(f"The rules read these dice one by one. Give {wanted_faces(dice)}.")
    return shown._replace(each=shown.each or (shown.total,))


def wanted_faces(dice: Dice) -> str:
    groups = list(dice_terms(merged(dice.term)))
    count = sum(group.count for group in groups)
    kinds = [short_notation(from_term(group, False)) for group in groups]
    order = f", in the order {' then '.join(kinds)}" if len(groups) > 1 else ""
    return wanted(dice) if count == 1 else f"{'both' if count == 2 else f'all {count}'} faces{order}"


def wanted(dice: Dice) -> str:
    """Describe what to type for this roll."""
    groups = list(dice_terms(dice.term))
    if _is_read_by_face(dice):
        return f"what the die shows, {groups[0].faces[0]} to {groups[0].faces[-1]}"
    total = f"a total from {dice.low} to {dice.high}"
    if any(group.reroll for group in groups):
        return f"{total}, or the faces, each followed by its reroll"
    if any(group.depth for group in groups):
        return f"{total}, or the faces, with another after each that explodes"
    if sum(group.count for group in groups) > 1:
        return f"{total}, or the faces"
    return f"{total}, or the tens and then the units" if any(map(_has_tens, groups)) else total


def faces_for(dice: Dice, total: int, draw: int) -> str:
    """Return faces that add up to a rolled total. Rejection sampling makes them as likely as real ones."""
    if not 0 < sum(group.count for group in dice_terms(dice.term)) <= MOST_DICE_SHOWN:
        return ""
    generator = random.Random(draw)
    for _ in range(MOST_TRIES):
        thrown = _throw(dice, lambda group: generator.choice(group.standing))
        if thrown.total == total:
            return thrown.faces
    return ""


def _is_read_by_face(dice: Dice) -> bool:
    # Someone rolling d10/2 or d6>=5 looks at one die, so a lone 1 is its face and not the result.
    groups = list(dice_terms(dice.term))
    return [group.count for group in groups] == [1] and ("/" in str(dice) or groups[0].target is not None)


def _has_tens(group: DiceTerm) -> bool:
    return group.faces == D66 or len(group.faces) == 100


def _read_with_tens(dice: Dice, words: list[str], is_bracketed: bool) -> RollResult:
    """Percentile dice and d66 are typed whole, as 73, or as the two dice on the table, as 70 3."""
    try:
        whole = _read_faces(dice, words)
    except BadInput:
        if len(words) <= sum(group.count for group in dice_terms(dice.term)):
            raise
        return _read_faces(dice, words, in_pairs=True)
    paired = whole
    with suppress(BadInput):
        paired = _read_faces(dice, words, in_pairs=True)
    if paired.total != whole.total and not is_bracketed:
        either = f"{whole.faces} or {paired.faces}"
        raise BadInput(f"For {short_notation(dice)}, that could be {either}. Type one of those, with brackets.")
    return whole


def _read_faces(dice: Dice, words: list[str], in_pairs: bool = False) -> RollResult:
    left = words[::-1]

    def next_face(group: DiceTerm) -> int:
        is_pair = in_pairs and _has_tens(group)
        if len(left) <= is_pair:
            given = f"{len(words)} faces are" if words[1:] else f"{len(words)} face is"
            raise BadInput(f"{given} too few for {short_notation(dice)}. Give {wanted(dice)}.")
        return _paired(dice, group, left.pop(), left.pop()) if is_pair else _face(dice, group, left.pop())

    thrown = _throw(dice, next_face)
    if left:
        raise BadInput(f"{len(words)} faces are too many for {short_notation(dice)}. Give {wanted(dice)}.")
    return thrown


def _face(dice: Dice, group: DiceTerm, word: str) -> int:
    face = FUDGE[word] if group.is_fudge and word in FUDGE else None if word in "+-" else int(word)
    if face == 0 and len(group.faces) in (10, 100):
        face = len(group.faces)
    if face is None or face not in group.faces:
        digits = ", with digits from 1 to 6" if group.faces == D66 else ""
        faces = f"{group.faces[0]} to {group.faces[-1]}{digits}"
        raise BadInput(f"A die of {short_notation(dice)} cannot show {word}: its faces are {faces}.")
    return face


def _paired(dice: Dice, group: DiceTerm, tens: str, units: str) -> int:
    if not re.fullmatch(r"\d0? \d", f"{tens} {units}"):
        example = "3 5 for 35" if group.faces == D66 else "70 3 for 73"
        advice = f"Give the tens and then the units: {example}."
        raise BadInput(f"{tens} {units} is not a roll of {short_notation(dice)}. {advice}")
    return _face(dice, group, tens[0] + units)


def _throw(dice: Dice, next_face: Callable[[DiceTerm], int]) -> RollResult:
    shown: list[str] = []
    each: list[int] = []

    def show(group: DiceTerm) -> int:
        face = next_face(group)
        shown.append("-0+"[face + 1] if group.is_fudge else str(face))
        return face

    def settled(group: DiceTerm) -> int:
        while group.is_rerolled(face := show(group)):
            if group.rerolls_once:
                return show(group)
        return face

    def one_die(group: DiceTerm) -> list[int]:
        faces = [settled(group)]
        while faces[-1] == group.faces[-1] and len(faces) <= group.depth:
            faces.append(settled(group))
        each.append(sum(faces))
        return faces

    total = add_up(dice.term, lambda group: group.score([one_die(group) for _ in range(group.count)]), dice.rounds_up)
    return RollResult(total, f"[{' '.join(shown)}]", tuple(each))
