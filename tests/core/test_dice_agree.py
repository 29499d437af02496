"""Any notation's odds, typed faces and shown faces, against throwing every face by a rule written out here."""

import operator
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import workbench as wb
from workbench.core.dice.distribution import total_at
from workbench.core.dice.faces import faces_for, read_throw
from workbench.core.dice.stream import DRAWS

FACES = {"3": [1, 2, 3], "4": [1, 2, 3, 4], "F": [-1, 0, 1]}
SIGNS = {">=": "ge", ">": "gt", "<=": "le", "<": "lt", "=": "eq", "<>": "ne"}
JOINS = {
    "{}": lambda a: a,
    "({}+-1)/2": lambda a: (a - 1) // 2,
    "{}-2*{}": lambda a, b: a - 2 * b,
    "max({},{})": max,
    "min({}+1,{},3)": lambda a, b: min(a + 1, b, 3),
}


def meets(face, comparison):
    return bool(comparison) and getattr(operator, SIGNS[comparison[0]])(face, comparison[1])


def falls_of_one_die(faces, reroll, once, depth):
    """Each way that it can fall: its chance, the faces thrown, and those that stand."""
    standing = faces if once else [face for face in faces if not meets(face, reroll)]
    for first in standing:
        for second in [[face] for face in faces] if meets(first, reroll) else [[]]:
            chance, thrown = Fraction(1, len(standing) * (len(faces) if second else 1)), [first, *second]
            explodes = depth and thrown[-1] == faces[-1]
            for more, after, stand in falls_of_one_die(faces, reroll, once, depth - 1) if explodes else [(1, [], [])]:
                yield chance * more, thrown + after, [thrown[-1], *stand]


@st.composite
def handfuls(draw):
    """Notation, and each way that it can fall: its chance, the faces thrown, and the result."""
    sides, count, depth = draw(st.sampled_from(list(FACES))), draw(st.integers(1, 3)), draw(st.integers(0, 2))
    faces = FACES[sides]
    comparisons = st.none() | st.tuples(st.sampled_from(list(SIGNS)), st.just(faces[1]))
    reroll, once, target = draw(comparisons), draw(st.booleans()), draw(comparisons)
    verb, many = draw(st.sampled_from(["", "kh", "kl", "dh", "dl"] if count > 1 else [""])), 1
    one = list(falls_of_one_die(faces, reroll, once, depth))
    assume(len(one) ** count < 600)
    parts = [
        f"r{'o' * once}{reroll[0]}{reroll[1]}" if reroll else "",
        f"!{depth}" * bool(depth),
        verb and f"{verb}{many}",
    ]
    text = f"{count}d{sides}" + "".join(draw(st.permutations(parts))) + (f"{target[0]}{target[1]}" if target else "")
    by_total = depth and not any(meets(face, target) for _, _, stand in one for face in stand)

    def worth(stand):
        return sum(meets(face, target) for face in ([sum(stand)] if by_total else stand)) if target else sum(stand)

    def result(dice):
        ranked = sorted((stand for _, _, stand in dice), key=lambda stand: (sum(stand), worth(stand)))
        kept = {"": ranked, "kh": ranked[-many:], "kl": ranked[:many], "dh": ranked[:-many], "dl": ranked[many:]}
        return sum(map(worth, kept[verb]))

    return text, [
        (prod(die[0] for die in dice), [face for die in dice for face in die[1]], result(dice))
        for dice in product(one, repeat=count)
    ]


@pytest.mark.slow
@settings(max_examples=200)
@given(st.data(), st.sampled_from(list(JOINS)), st.integers(0, DRAWS - 1))
def test_odds_typed_faces_and_shown_faces_agree(data, join, draw):
    texts, falls = zip(*(data.draw(handfuls()) for _ in range(join.count("{}"))), strict=True)
    assume(prod(map(len, falls)) < 600)
    try:
        dice, refusal = wb.Dice(join.format(*texts)), ""
    except wb.BadInput as cause:
        refusal = str(cause)
    assume(not any(idle in refusal for idle in ("die meets it", "never explodes", "never changes")))
    assert not refusal
    odds, totals = Counter(), {}
    for fall in product(*falls):
        total = JOINS[join](*(result for _, _, result in fall))
        odds[total] += prod(chance for chance, _, _ in fall)
        totals[tuple(face for _, faces, _ in fall for face in faces)] = total
    assert dice.odds == odds
    assert {faces: read_throw(dice, faces).total for faces in totals} == totals
    assert wb.Dice(str(dice)) == dice
    assert wb.Dice(str(dice.times(2))) == dice.times(2)
    shown = faces_for(dice, total_at(dice, draw), draw)
    if shown or odds[total_at(dice, draw)] > 0.01:
        faces = tuple({"+": 1, "-": -1}.get(word) or int(word) for word in shown.strip("[]").split())
        assert totals[faces] == read_throw(dice, shown).total == total_at(dice, draw)
