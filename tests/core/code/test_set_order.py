"""A set has the same order in every kernel."""

import pytest

import workbench as wb
from tests.core.code.cells import cell, game

# So many that Python's own order would seldom put the same one first.
WORDS = "WORDS = {f'w{n:03}' for n in range(1, 500)}\n"
BAG = "class Bag:\n def __init__(self, words): self.__all = words\n def top(self): return [*self.__all][0]"


@pytest.mark.parametrize(
    ("setup", "first"),
    [
        ("def f():\n for word in WORDS: return word", "f()"),
        ("", "next(iter(WORDS))"),
        ("", "list(WORDS - {'w002'})[0]"),
        ("", "set(WORDS).pop()"),
        ("", "max(WORDS, key=len)"),
        ("", "''.join(WORDS)[:4]"),
        ("f = lambda: [word for word in WORDS][0]", "f()"),
        ("def f():\n one, *rest = WORDS\n return one", "f()"),
        ("ALL = [lambda: list(WORDS)[0] for _ in 'x']", "ALL[0]()"),
        (BAG, "Bag(WORDS).top()"),
    ],
)
def test_words_come_in_alphabetical_order(setup, first):
    axes, house = game(), cell(f"{WORDS}{setup}\ndef power(fighter): return int({first}[1:])")
    assert wb.odds(axes.Rules(die="1").with_rule(house.power), *[axes.Character()] * 2).mean_damage == 3


def test_numbers_keep_pythons_order():
    axes, house = game(), cell("S = {(8, 1), (1, 2), (3, 0), (2, 2)}\ndef power(fighter): return list(S).index((1, 2))")
    found = wb.odds(axes.Rules(die="1").with_rule(house.power), *[axes.Character()] * 2).mean_damage
    assert found == 2 + house.power(None)


def test_fighters_come_in_seat_order():
    axes = game()
    rules, side = axes.Rules(), [axes.Character()] * 4
    text = "def play_round(rules, table):\n for it in %s(table.standing()): it.hurt += table.roll(it, 'x', rules.die)"
    one, other = (rules.with_rule(cell(text % kind).play_round) for kind in ("set", "list"))
    assert wb.Fight(one, side, side, seed=1).finish().story == wb.Fight(other, side, side, seed=1).finish().story


def test_a_game_that_makes_a_set_on_entering_still_compiles():
    axes = game("me.swing + me.axe.cut(rules) + rules.luck()", "sum(each.seat for each in table.fighters)")
    rules = axes.Rules().with_rule(cell("def toughness(grit): return 10 * len({grit, 0})").toughness)
    assert wb.simulate(rules, *[axes.Character()] * 2, fights=50, engine="compiled").compiled
