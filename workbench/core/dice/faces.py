"""Between real dice and totals: reading what a person typed, and showing what was rolled for them."""

import random
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from workbench.core.dice import notation
from workbench.core.dice.distribution import Dice
from workbench.core.dice.notation import Handful
from workbench.core.errors import BadInput, quoted

FUDGE = {"+": 1, "-": -1, "0": 0}
MOST_DICE_SHOWN = 12
MOST_TRIES = 3_000


class Throw(NamedTuple):
    total: int
    faces: str = ""  # empty when only the total is known


def read_throw(dice: Dice, typed: object) -> Throw:
    """A total, or every die's face. Faces in [brackets] are never taken for a total."""
    if isinstance(typed, Sequence) and not isinstance(typed, str):
        typed = "[" + " ".join(map(str, typed)) + "]"
    if isinstance(typed, float) and typed.is_integer():
        typed = int(typed)
    text = "" if typed is None else str(typed).translate(notation.TYPOGRAPHY).strip()
    if not text:
        raise BadInput(f"Nothing was typed for {dice}, and a blank is not 0. Give {wanted(dice)}.")
    groups = list(notation.handfuls(dice._term))
    words = text.strip("[]").replace(",", " ").split()
    count = sum(group.count for group in groups)
    if all(group.is_fudge for group in groups) and re.fullmatch(rf"[-+0]{{{count}}}", "".join(words)):
        words = list("".join(words))
    elif re.fullmatch(r"(=\s*)?[-+]?\d{1,9}", text):
        total = int(text.lstrip("= "))
        may_be_face = count == 1 and not text.startswith("=")
        if not (may_be_face and (_is_one_divided_die(dice) or (total == 0 and 0 not in dice.ways))):
            if total not in dice.ways:
                raise BadInput(f"{dice} cannot come to {total}. Give {wanted(dice)}.")
            return Throw(total)
    if not all(re.fullmatch(r"[-+]|[-+]?\d{1,9}", word) for word in words):
        raise BadInput(f"{quoted(typed)} is not a roll of {dice}. Give {wanted(dice)}.")
    return _read_faces(dice, words)


def wanted(dice: Dice) -> str:
    """What to type for this roll."""
    groups = list(notation.handfuls(dice._term))
    if _is_one_divided_die(dice):
        return f"what the die shows, {groups[0].faces[0]} to {groups[0].faces[-1]}"
    several = sum(group.count + group.depth for group in groups) > 1
    return f"a total from {dice.low} to {dice.high}" + (", or the faces" if several else "")


def faces_for(dice: Dice, total: int, draw: int) -> str:
    """Faces for a total that the stream rolled: throw until it comes up, so that they are as likely as real ones."""
    if not 0 < sum(group.count for group in notation.handfuls(dice._term)) <= MOST_DICE_SHOWN:
        return ""
    generator = random.Random(draw)
    for _ in range(MOST_TRIES):
        thrown = _throw(dice, lambda group: generator.choice(group.faces))
        if thrown.total == total:
            return thrown.faces
    return ""


def _is_one_divided_die(dice: Dice) -> bool:
    # Someone rolling d10/2 looks at a d10, so a lone 4 is its face and not the halved result.
    return "/" in str(dice) and [group.count for group in notation.handfuls(dice._term)] == [1]


def _read_faces(dice: Dice, words: list[str]) -> Throw:
    left = words[::-1]

    def next_face(group: Handful) -> int:
        if not left:
            raise BadInput(f"{len(words)} faces are too few for {dice}. Give {wanted(dice)}.")
        word = left.pop()
        face = FUDGE[word] if group.is_fudge and word in FUDGE else None if word in "+-" else int(word)
        if face == 0 and len(group.faces) in (10, 100):
            face = len(group.faces)
        if face is None or face not in group.faces:
            raise BadInput(f"A die of {dice} cannot show {word}: its faces are {group.faces[0]} to {group.faces[-1]}.")
        return face

    thrown = _throw(dice, next_face)
    if left:
        raise BadInput(f"{len(words)} faces are too many for {dice}. Give {wanted(dice)}.")
    return thrown


def _throw(dice: Dice, next_face: Callable[[Handful], int]) -> Throw:
    shown: list[str] = []

    def one_die(group: Handful) -> int:
        faces = [next_face(group)]
        while faces[-1] == group.faces[-1] and len(faces) <= group.depth:
            faces.append(next_face(group))
        shown.extend("-0+"[face + 1] if group.is_fudge else str(face) for face in faces)
        return sum(faces)

    total = notation.add_up(
        dice._term, lambda group: group.score([one_die(group) for _ in range(group.count)]), dice._round_up
    )
    return Throw(total, f"[{' '.join(shown)}]")
