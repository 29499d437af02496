"""An adventure as a value, and its parts as ordinary fights."""

import random
from dataclasses import replace

import pytest

import workbench as wb
from tests import adventuring
from tests.adventuring import BEAR, KNIGHT, RAT, SCOUT, Rules, short_rest
from tests.scripting import ANN
from workbench.core.adventure import carried, fight_number, part_lineup, setting_out
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.plain import PlainFights

DAY = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, [BEAR])


def rested(rest, *healths, rules=None):
    day, rules = wb.Adventure([KNIGHT] * len(healths), rest, RAT), rules or Rules()
    party = setting_out(rules, day)
    party = [replace(each, condition={"health": health}) for each, health in zip(party, healths, strict=True)]
    table = PlainFights(part_lineup(rules, day, 0, party), 1).play(0)
    return table, carried(table, party)


def test_it_is_a_value_whose_sides_can_be_changed():
    assert DAY.sides == ((SCOUT, KNIGHT), (RAT,), (BEAR,))
    assert DAY.with_sides(DAY.sides) == DAY and hash(DAY.with_sides(DAY.sides)) == hash(DAY)
    assert DAY.with_sides([KNIGHT, [RAT] * 2, RAT]).parts == ((RAT, RAT), short_rest, (RAT,))
    assert repr(DAY) == "<adventure of Scout, Knight: Rat; short rest; Bear>"
    assert fight_number(7, 2) == 2_000_000_007
    with pytest.raises(AttributeError):
        DAY.party = ()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: wb.Adventure([], RAT), "party is empty"),
        (lambda: wb.Adventure(KNIGHT, short_rest), "needs a scene"),
        (lambda: wb.Adventure(KNIGHT, RAT, None), "Part 2 has None, .* or else a rest"),
        (lambda: wb.Adventure(KNIGHT, RAT, lambda table: None), r"must take \(rules, table\)"),
        (lambda: wb.Adventure(KNIGHT, RAT, lambda rules, table: (yield)), "would never run"),
        (lambda: wb.Adventure(KNIGHT, *[RAT] * 101), "at most 100"),
        (lambda: DAY.with_sides([KNIGHT, RAT]), "list of 3 sides"),
        (lambda: setting_out(Rules(), wb.Adventure(KNIGHT, RAT, [])), "Part 2 of the adventure.*two or more sides"),
        (lambda: setting_out(Rules(), wb.Adventure(KNIGHT, RAT, ANN)), "Part 2 .*not a trek character"),
    ],
)
def test_what_cannot_be_played_is_refused(make, words):
    with pytest.raises(wb.BadInput, match=words):
        make()


def test_the_party_keeps_its_names_whatever_the_foes_are_called():
    day = wb.Adventure([RAT, KNIGHT, KNIGHT], [RAT, RAT, KNIGHT, KNIGHT])
    names = [each.name for each in part_lineup(Rules(), day, 0, setting_out(Rules(), day)).fighters]
    assert names == ["Rat", "Knight 1", "Knight 2", "Rat 2", "Rat 3", "Knight 3", "Knight 4"]


def test_a_rest_is_one_round_that_the_party_comes_through_unless_all_are_down():
    def mending(rules, table):
        for fighter in table.turns():
            fighter.health += 1

    table, party = rested(mending, 3, 0, -2)
    assert [(each.condition["health"], each.left) for each in party] == [(4, False), (0, False), (-2, True)]
    table, party = rested(mending, 0)
    assert (table.round, table._winner) == (1, -1)


def test_whoever_stays_behind_keeps_their_seat_and_never_comes_back():
    _, party = rested(lambda rules, table: None, -5, 4)
    party[0] = replace(party[0], condition={"health": 9})
    table = PlainFights(part_lineup(Rules(), DAY, 0, party), 1).play(0)
    assert (table.fighters[0].left, table.fighters[0].blows, carried(table, party)[0].left) == (True, 0, True)


def test_a_rest_is_a_designers_code_like_any_other():
    def mend(table, fighter, amount):
        fighter.health = 77

    def careless(rules, table):
        table.fighters[0].health += random.randint(1, 6)

    def forgetful(rules, fighter):
        return False if fighter.health < 0 else None

    assert rested(short_rest, 1, rules=Rules().with_rule(mend))[1][0].condition == {"health": 77}
    with pytest.raises(wb.RuleError, match=r"line \d+ of test_adventure.py.*IndexError"):
        rested(lambda rules, table: table.fighters[5], 1)
    with pytest.raises(wb.RuleError, match=r"random\.randint"):
        rested(careless, 1)
    with pytest.raises(wb.RuleError, match=r"forgetful.*gave None"):
        rested(short_rest, 1, rules=Rules().with_rule(forgetful, "comes_along"))
    assert adventuring.mend is not mend


def test_a_rest_translates_for_the_compiler():
    assert Translator(RulebookReader(part_lineup(Rules(), DAY, 1, setting_out(Rules(), DAY)).book)).text()
