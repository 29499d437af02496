"""The keys with which a roll or a draw can be tapped in. What they spell is read like anything typed."""

import re
from typing import Any

from workbench.core.dice.terms import Handful, handfuls
from workbench.play import Question

MOST_FACES = 20
MOST_DICE = 20
MOST_CARDS = 80


def keys_for(question: Question) -> dict[str, Any]:
    """`dice` are in the order that their faces are read. With none, a roll is tapped in as digits."""
    if question.kind == "draw" and len(set(question.options)) <= MOST_CARDS:
        return {"cards": sorted(set(question.options), key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))}
    if not question.dice:
        return {}
    groups = list(handfuls(question.dice._term))
    is_few = sum(group.count for group in groups) <= MOST_DICE and all(len(each.faces) <= MOST_FACES for each in groups)
    return {"dice": [_die(group) for group in groups for _ in range(group.count)] if is_few else []}


def _die(group: Handful) -> dict[str, Any]:
    faces = list("-0+") if group.is_fudge else list(map(str, group.faces))
    rerolled = [word for word, face in zip(faces, group.faces, strict=True) if group.is_rerolled(face)]
    return {"faces": faces, "rerolled": rerolled, "once": group.rerolls_once, "explodes": group.depth}
