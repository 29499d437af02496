"""Rolls that give their faces, and cards: typed, modified and as exact odds."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import workbench as wb
from tests.pieces import bare
from tests.scripting import play, state


def test_a_modifier_changes_the_total_and_never_the_natural_roll():
    fight = wb.Fight(*bare("roll = table.throw(me, 'attack', '2d20kh1+5'); taken = 100 * roll.natural + roll.total"))
    fight.modify("A", 2)
    assert play(fight, "3 18").fighter("B").hurt == 1825


@pytest.mark.parametrize("typed", ["6 6 2 8", "6628", "6, 6, 2, 8", [6, 6, 2, 8]])
def test_a_mixed_pool_is_one_question(typed):
    attack = (
        "pool = table.throw(me, 'pool', 'd6', 3, plus='d8'); taken = pool.count(6) + 100 * pool.at_least(6, sides=8)"
    )
    fight = wb.Fight(*bare(attack), log="playtest-logs")
    assert fight.question.hint == "all 4 faces, in the order 3d6 then d8"
    with pytest.raises(ValueError, match="read these dice one by one"):
        fight.answer(14)
    assert play(fight, typed).fighter("B").hurt == 102
    assert state(wb.Fight.resume(fight.path))[:4] == state(fight)[:4]


def test_a_reroll_asks_only_for_its_dice_on_a_screen_of_its_own():
    fight = wb.Fight(*bare("taken = table.reroll(me, 'push', table.throw(me, 'pool', '4d6'), keep=(1, 6)).total"))
    assert len(fight.view.screen()) == 1
    assert play(fight, "6 3 1 2").question.prompt == "A rolls 2d6 for push, in place of the 3 2"
    assert play(fight, "5 4").fighter("B").hurt == 16


def test_dice_with_no_faces_to_read_are_refused():
    with pytest.raises(ValueError, match=r"line \d+ of bare.py.*5d6>=5 has no faces"):
        wb.Fight(*bare("taken = table.throw(me, 'pool', '5d6>=5').total"))


def pushed(first, again, keep, most):
    places = sorted((at for at, face in enumerate(first) if face not in keep), key=lambda at: first[at])[:most]
    return [again[at] if at in places else face for at, face in enumerate(first)]


@pytest.mark.parametrize(
    ("reading", "by_hand"),
    [
        ("after.highest", lambda before, after: max(after)),
        ("after.lowest + 10 * before.highest", lambda before, after: min(after) + 10 * max(before)),
        ("after.count(1) + 10 * after.at_least(3, sides=4)", lambda _, after: after.count(1) + 10 * (after[2] >= 3)),
        (
            "after.natural + 20 * before.count(2)",
            lambda before, after: max(after[:2]) + after[2] + 20 * before.count(2),
        ),
        ("after.faces[1] + 10 * before.total", lambda b, after: sorted(after)[1] + 10 * (max(b[:2]) + b[2] + 1)),
    ],
)
@pytest.mark.parametrize(("keep", "most"), [((1, 3), 9), ((), 1), ((3,), 2)])
def test_exact_odds_match_every_fall_of_the_dice(reading, by_hand, keep, most):
    attack = f"""
    before = table.throw(me, "pool", "2d3kh1+1", plus="d4")
    after = table.reroll(me, "push", before, {keep}, {most})
    taken = {reading}
    """
    falls = list(product(range(1, 4), range(1, 4), range(1, 5)))
    ways = Counter(by_hand(list(first), pushed(first, again, keep, most)) for first in falls for again in falls)
    assert wb.odds(*bare(attack)).damage == {total: Fraction(count, 36**2) for total, count in ways.items()}


@pytest.mark.slow
def test_ten_pushed_dice_have_exact_odds_and_simulate_alike():
    attack = "taken = 12 * (table.reroll(me, 'push', table.throw(me, 'pool', 'd6', 10), (1, 6)).count(6) < 3)"
    game, six = bare(attack), Fraction(1, 6) + Fraction(4, 36)
    few = (1 - six) ** 10 + 10 * six * (1 - six) ** 9 + 45 * six**2 * (1 - six) ** 8
    assert wb.odds(*game).damage[12] == few
    wins = wb.simulate(*game, fights=1_000, engine="interpreted").wins[0]
    assert wins.low < 1 / (2 - few) < wins.high


@pytest.mark.parametrize("typed", ["Q♠", "qs", "Queen of Spades", "q of spade", "Q♤"])
def test_a_real_card_is_typed_in_and_cannot_be_drawn_twice(typed):
    fight = wb.Fight(*bare("taken = table.draw(me, 'harm', table.scene.deck).rank - 10"), log="playtest-logs")
    assert (play(fight, typed).fighter("B").hurt, fight.scene.deck.left) == (2, 53)
    with pytest.raises(ValueError, match="not in the pile"):
        fight.answer(typed)
    assert wb.Fight.resume(fight.path).scene.deck == fight.scene.deck
    fight.undo()
    assert fight.scene.deck.left == 54


def test_cards_have_exact_odds_and_an_empty_pile_takes_its_discards_back():
    attack = "taken = int(table.draw(me, 'a', table.scene.deck).rank == table.draw(me, 'b', table.scene.deck).rank)"
    assert wb.odds(*bare(attack)).damage[1] == Fraction(52 * 3 + 2, 54 * 53)
    fight = wb.Fight(
        *bare("table.scene.deck.discard(table.draw(me, 'a', table.scene.deck)); taken = 0"), seed=1
    ).finish()
    drawn = [line["choice"] for line in fight.view.lines if line["kind"] == "draw"]
    assert (len(set(drawn[:54])), len(set(drawn[54:])), len(drawn)) == (54, 46, 100)
