"""New kinds of power for supers, as a notebook would add them."""

import pytest

import workbench as wb
from tests.scripting import BOB, GEORGE
from workbench.games import supers


class LifeDrain(supers.Power):
    def after_wounding(self, rules, table, me, level, target, taken):
        supers.heal(rules, table, me, min(taken, self.amount * level))


class Thorns(supers.Power):
    def when_wounded(self, rules, table, me, level, attacker, taken):
        supers.lose_health(rules, table, attacker, level)


class Decay(supers.Power):
    def start_turn(self, rules, table, me, level):
        supers.lose_health(rules, table, table.enemies(me)[0], level)


class StunRay(supers.Attack):
    def after_hit(self, rules, table, me, level, target):
        target.lost_turns += 1


class Berserk(supers.Boost):
    def gives(self, rules, me, level):
        return level if me.health < rules.health else 0


def house():
    return (
        supers.Rules()
        .with_row(LifeDrain(name="Life Drain", cost=2, amount=1))
        .with_row(Thorns(name="Thorns", cost=1))
        .with_row(Decay(name="Decay", cost=1))
        .with_row(StunRay(name="Stun Ray", cost=1, dice="d4"))
        .with_row(Berserk(name="Berserk", cost=1, effect="brawn", amount=1))
    )


def one_blow(attacker, target=GEORGE, weapon="knife", health=30):
    fight = wb.Fight(house(), attacker, target, seed=1, log="logs")
    fight.set("Bob", "health", health)
    for answer in (10, 1, weapon, "torso", 7, 5, 4):
        fight.answer(answer)
    return fight


def healths(fight):
    return [each.health for each in fight.fighters]


def test_each_moment_is_called():
    assert healths(one_blow(BOB, health=20)) == [20, 24]
    assert healths(one_blow(BOB.replace(powers={"Life Drain": 3}), health=20)) == [23, 24]
    assert healths(one_blow(BOB, GEORGE.replace(powers={"Thorns": 2}))) == [28, 24]
    assert healths(one_blow(BOB.replace(powers={"Decay": 2}))) == [30, 22]
    assert [healths(one_blow(BOB.replace(powers={"Berserk": 2}), health=each))[1] for each in (30, 20)] == [24, 22]
    assert "George loses the turn" in one_blow(BOB.replace(powers={"Stun Ray": 1}, ranged=9), weapon="Stun Ray").story


def test_a_new_power_can_fail_be_a_spell_and_resume():
    weakness = next(each.name for each in house().weaknesses if each.fails_when == "wounded")
    weak = BOB.replace(powers={"Life Drain": 3}, weaknesses={"Life Drain": weakness})
    assert healths(one_blow(weak, health=10)) == [10, 24]
    fight = one_blow(BOB.replace(magic=3).research("Leech", "Life Drain"), health=10)
    assert healths(fight) == healths(wb.Fight.resume(fight.path, rules=house())) == [12, 24]


def test_a_plain_row_runs_the_code_of_whichever_effect_it_names():
    rules = supers.Rules().with_row(supers.Power(name="Force Field", effect="brawn", cost=1, amount=2))
    strong, stronger = BOB.replace(brawn=BOB.brawn + 2), BOB.replace(powers={"Force Field": 1})
    assert wb.odds(rules, stronger, GEORGE).damage == wb.odds(rules, strong, GEORGE).damage
    with pytest.raises(ValueError, match="Dud has no code of its own, so it needs an effect"):
        supers.Power(name="Dud", cost=1)


@pytest.mark.slow
def test_new_powers_compile():
    sides = BOB.replace(powers={"Life Drain": 2, "Berserk": 2}), GEORGE.replace(powers={"Thorns": 1, "Stun Ray": 2})
    plain, fast = (wb.simulate(house(), *sides, fights=200, engine=each) for each in ("interpreted", "compiled"))
    assert fast.compiled
    assert fast.fighters.equals(plain.fighters)
