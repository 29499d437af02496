"""Describes the touch keys for a roll or a draw. The keys only type into the question's text box."""

import re
from typing import Any

from workbench.core.dice.terms import DiceTerm, dice_terms
from workbench.core.pieces.deck import playing_cards
from workbench.play import Question, RollQuestion

MOST_FACES = 20
MOST_DICE = 20
MOST_CARDS = 80
CARD_VALUES = {card.name: card.value for card in playing_cards(jokers=2)}


def card_keys(question: Question) -> dict[str, Any]:
    """List the cards by name, or playing cards by rank, so that the keys do not give away the order of the pile."""
    names = sorted(set(question.options), key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(9), name))
    names.sort(key=lambda name: CARD_VALUES.get(name, 0))
    return {"cards": names} if len(names) <= MOST_CARDS else {}


def dice_keys(question: RollQuestion) -> dict[str, Any]:
    """List the dice in the order that their faces are read. An empty list means that the roll is typed as digits."""
    groups = list(dice_terms(question.dice.term))
    is_few = sum(group.count for group in groups) <= MOST_DICE and all(len(each.faces) <= MOST_FACES for each in groups)
    dice = [_die(group) for group in groups for _ in range(group.count)] if is_few else []
    return {"dice": dice, "takesTotal": not question.wants_faces}


def _die(group: DiceTerm) -> dict[str, Any]:
    faces = list("-0+") if group.is_fudge else list(map(str, group.faces))
    rerolled = [word for word, face in zip(faces, group.faces, strict=True) if group.is_rerolled(face)]
    return {"faces": faces, "rerolled": rerolled, "once": group.rerolls_once, "explodes": group.depth}
