"""What compiled code remembers or leaves out for speed must never show in a result."""

import pytest

import workbench as wb
from tests.simulation.benchmark import many_feats
from tests.tiny import tiny
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.runner import Runner

STRAIN = """
import math
def strain(rules, me):
    steps = math.ceil((me.hp - 9) / rules.step) + math.floor(me.bonus / -2) + int((me.hp - 9) / 2)
    return min(3, max(-3, steps)) % 3
def is_strained(rules, me): return strain(rules, me) > 0 and strain(rules, me) * me.hp % 4 != 1
def with_scars(rules, me): return strain(rules, me) + len(me.scars) % 2
def with_friend(rules, me): return strain(rules, me.friend or me) + strain(rules, me)
def by_round(table, me): return strain(OTHER, me) + table.round % 2
"""
MISHAPS = """mishap = table.roll(me, "mishap", "d12")
    if mishap == 1: foe.side = me.side
    elif mishap == 2: table.fighters.remove(foe); me.hp -= 3 * table.is_over(); table.fighters.insert(foe.seat, foe)
    elif mishap == 3: table.leave(foe)
    elif mishap == 4: me.bonus += 1
    elif mishap == 5: me.scars.append(1)
    elif mishap == 6: me.friend = foe
    if mishap < 4: return
    extra = strain(rules, me) + strain(OTHER, me) + is_strained(rules, me) + is_strained(OTHER, me)
    extra += with_scars(rules, me) + with_friend(rules, me) + by_round(table, me)"""


def strained():
    game, hero, orc = tiny(
        top=STRAIN,
        rules='step: int = stated(3, "Hit points to a step of strain", 1, 9)',
        fighter='scars: list[int]\n    friend: "Fighter | None" = None',
        enter="scars=[]",
        before=MISHAPS,
        damage="extra % 5",
        more="OTHER = Rules(step=2)",
    )
    return game.Rules(), hero.replace(hp=20), orc.replace(hp=20)


def plan_of(rules, *sides):
    translator = Translator(RulebookReader(Lineup(rules, sides).book))
    translator.steps()
    return translator.plan


def test_only_functions_of_one_fighters_own_fields_are_cached():
    assert list(plan_of(*strained()).caches.values()) == [{"hp", "bonus"}] * 2


def test_rows_that_nobody_holds_add_nothing_to_a_fighter():
    few, many = (plan_of(*many_feats(count)) for count in (3, 12))
    fighter = few.table_fields["fighters"].item.family
    assert few.size(fighter) == many.size(fighter)


@pytest.mark.slow
def test_a_cached_result_lasts_only_while_it_is_true():
    matchup = strained()
    fast, plain = (wb.simulate(*matchup, fights=400, engine=engine) for engine in ("compiled", "interpreted"))
    assert fast.compiled, fast.note
    assert fast.lengths.equals(plain.lengths)


@pytest.mark.slow
def test_each_way_through_a_chain_of_tests_is_checked_when_it_is_first_taken():
    ways = """roll = table.roll(me, "way", "d8")
    if roll > 1 and (roll < 3 or roll > 7): pass
    elif roll > 3 and roll != 4: me.bonus = 0 if roll > 6 else 1 if roll > 5 else 2
    me.way = roll"""
    game, hero, orc = tiny(fighter="way: int = 0", before=ways, damage="99")
    runner = Runner(Lineup(game.Rules(), [hero, orc]), 1, "compiled", 1)
    list(runner.batches(0, 200))
    kernel, packed, ledger = runner._compiled
    kernel.checked = kernel.checked * 0
    first_with = {runner.play(number).fighters[0].way: number for number in range(200)}
    taken = {way: kernel.play(packed, 1, at, 1, ledger.page, is_trial=True).branches for way, at in first_with.items()}
    for way in (1, 2, 4, 5, 6, 7, 8):  # each takes a branch that no other does
        others = sum(branches for other, branches in taken.items() if other != way)
        assert (taken[way] > others).any(), way


@pytest.mark.slow
def test_falls_are_noticed_however_briefly_is_out_could_not_be_asked():
    turmoil = """roll = table.roll(me, "luck", "d6")
    me.size = 0; me.size = 1
    if roll == 1: foe.hp -= 50; me.hp -= table.is_over(); foe.hp += 50
    elif roll == 2: foe.hp -= 50; table.goes_on(); foe.hp += 50; me.hp -= table.is_over()
    elif roll == 3: table.order[0], table.order[1] = table.order[1], table.order[0]
    elif roll == 4: table.fighters[foe.seat] = me; me.hp -= table.is_over(); table.fighters[foe.seat] = foe"""
    is_out = "def is_out(rules, fighter): return fighter.hp // fighter.size <= 0"
    game, hero, orc = tiny(fighter="size: int = 1", before=turmoil, more=is_out)
    matchup = game.Rules(), hero.replace(hp=20), orc.replace(hp=20)
    runner = Runner(Lineup(matchup[0], matchup[1:]), 1, "compiled", 1)
    list(runner.batches(0, 300))  # of which the first hundred are compared with plain Python's, figures and all
    assert (runner.obstacle, runner._fights_handed_back, runner._fights_compiled) == ("", 0, 300)
