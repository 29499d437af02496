"""One attack, from declaring it to the damage."""

from workbench.games.matrix.fighter import Fighter, Table
from workbench.games.matrix.rules import FAIR, POOR, Rules, Weapon
from workbench.games.matrix.track import is_out, penalty, state


def attack(rules: Rules, table: Table, attacker: Fighter, target: Fighter) -> None:
    spend(table, attacker, rules.attack_cost, "attack")
    weapon = table.choose_from(attacker, "weapon", attacker.tactic.weapon(rules, attacker, target), attacker.weapons)
    roll_boost, damage_boost = declare_boosts(rules, table, attacker, target)
    defends, defence_boost = declare_defence(rules, table, target, attacker)

    bonus = skill(rules, attacker, weapon) + roll_boost
    if defends:
        defence_bonus = defence(rules, target, weapon) + defence_boost
        hit, lead = opposed_roll(rules, table, attacker, target, weapon, bonus, defence_bonus)
    else:
        hit, lead = undefended_roll(rules, table, attacker, target, weapon, bonus)

    if hit:
        extra = damage_boost + (lead if rules.margin_adds_damage else 0)
        deal_damage(rules, table, attacker, target, damage(rules, attacker, weapon) + extra, weapon.deals)


def spend(table: Table, fighter: Fighter, cost: int, on: str) -> None:
    fighter.ap -= cost
    table.tell("spend", fighter, "", cost=cost, on=on)


def declare_boosts(rules: Rules, table: Table, attacker: Fighter, target: Fighter) -> tuple[int, int]:
    """What the attacker's boosts add to the roll, and to the damage."""
    to_roll = to_damage = 0
    for _ in range(rules.max_boosts):
        can_pay = attacker.ap >= rules.boost_cost
        wish = attacker.tactic.boost(rules, attacker, target)
        boost = table.choose(attacker, "boost", wish, {"none": True, "roll": can_pay, "damage": can_pay})
        if boost == "none":
            break
        spend(table, attacker, rules.boost_cost, "boost")
        if boost == "roll":
            to_roll += 1
        else:
            to_damage += rules.damage_boost
    return to_roll, to_damage


def declare_defence(rules: Rules, table: Table, target: Fighter, attacker: Fighter) -> tuple[bool, int]:
    """Whether the target defends, and what their boosts add."""
    can_dodge = target.ap >= rules.defence_cost
    can_boost = rules.max_boosts > 0 and target.ap >= rules.defence_cost + rules.boost_cost
    wish = target.tactic.defence(rules, target, attacker)
    choice = table.choose(target, "defence", wish, {"none": True, "dodge": can_dodge, "boosted dodge": can_boost})
    if choice == "none":
        return False, 0
    spend(table, target, rules.defence_cost, "defence")
    boosts = 0
    while choice == "boosted dodge" or choice == "boost again":
        spend(table, target, rules.boost_cost, "boost")
        boosts += 1
        can_boost = boosts < rules.max_boosts and target.ap >= rules.boost_cost
        again = "boost again" if wish == "boosted dodge" else "enough"
        choice = table.choose(target, "defence boost", again, {"enough": True, "boost again": can_boost})
    return True, boosts


def skill(rules: Rules, attacker: Fighter, weapon: Weapon) -> int:
    if weapon.attribute == "unarmed":
        return attacker.unarmed - penalty(rules, attacker)
    if weapon.attribute == "melee":
        return attacker.melee - penalty(rules, attacker)
    return attacker.ranged - penalty(rules, attacker)


def defence(rules: Rules, target: Fighter, weapon: Weapon) -> int:
    shot = rules.ranged_dodge_penalty if weapon.attribute == "ranged" else 0
    return target.quickness - penalty(rules, target) - shot


def opposed_roll(
    rules: Rules, table: Table, attacker: Fighter, target: Fighter, weapon: Weapon, bonus: int, defence_bonus: int
) -> tuple[bool, int]:
    """Whether the attack hits, and its lead."""
    roll = table.roll(attacker, "attack", rules.dice)
    defence_roll = table.roll(target, "defence", rules.dice)
    lead = (bonus + roll) - (defence_bonus + defence_roll)
    hit = lead > 0 or (lead == 0 and rules.ties == "attacker")
    rule = "ties" if lead == 0 else "ranged_roll" if weapon.attribute == "ranged" else "opposed_roll"
    table.tell_attack(attacker, target, hit, (bonus, roll), (defence_bonus, defence_roll), weapon=weapon, rule=rule)
    return hit, lead


def undefended_roll(
    rules: Rules, table: Table, attacker: Fighter, target: Fighter, weapon: Weapon, bonus: int
) -> tuple[bool, int]:
    """Whether the attack hits, and whatever lead counts."""
    if rules.undefended == "automatic":
        table.tell_attack(attacker, target, True, weapon=weapon, caught="undefended", rule="undefended")
        return True, 0
    roll = table.roll(attacker, "attack", rules.dice)
    lead = bonus + roll - POOR
    hit = lead >= 0
    table.tell_attack(attacker, target, hit, (bonus, roll), POOR, weapon=weapon, caught="undefended", rule="undefended")
    return hit, lead if rules.undefended_margin else 0


def damage(rules: Rules, attacker: Fighter, weapon: Weapon) -> int:
    """Fists deal full Physique, and a weapon its own damage."""
    return weapon.damage + (attacker.physique if weapon.attribute == "unarmed" else 0)


def stun_stopped(rules: Rules, target: Fighter) -> int:
    """A Stun for each point of armor, and for each level by which Physique passes Fair."""
    return target.armor + max(0, target.physique - FAIR)


def wounds_stopped(rules: Rules, target: Fighter) -> int:
    return target.armor // 3


def deal_damage(rules: Rules, table: Table, attacker: Fighter, target: Fighter, dealt: int, unit: str) -> None:
    if unit == "Stun":
        target.stun += get_through(table, attacker, target, dealt, "Stun", stun_stopped(rules, target))
        if rules.damage_kinds == "both":
            wounds = dealt // rules.stun_per_wound
            target.wounds += get_through(table, attacker, target, wounds, "Wounds", wounds_stopped(rules, target))
    else:
        target.wounds += get_through(table, attacker, target, dealt, "Wounds", wounds_stopped(rules, target))
        if rules.damage_kinds == "both":
            stun = dealt * rules.stun_per_wound
            target.stun += get_through(table, attacker, target, stun, "Stun", stun_stopped(rules, target))
    if is_out(rules, target):
        target.ap = 0
        table.tell("out", target, "{who} is out: " + state(rules, target), rule="out_at")


def get_through(table: Table, attacker: Fighter, target: Fighter, dealt: int, unit: str, stops: int) -> int:
    taken = max(0, dealt - stops)
    by_armor = min(dealt - taken, target.armor)
    stages = {"stopped by armor": by_armor, "stopped by Physique": dealt - taken - by_armor}
    rule = "stopping_stun" if unit == "Stun" else "stopping_wounds"
    table.tell_damage(attacker, target, dealt, stages, taken, unit=unit, rule=rule)
    return taken


def lone_attack(rules: Rules, table: Table, attacker: Fighter, target: Fighter) -> None:
    """An attack outside any round, for its odds: both have the AP for whatever they choose."""
    attacker.ap = target.ap = rules.attack_cost + rules.defence_cost + rules.max_boosts * rules.boost_cost
    attack(rules, table, attacker, target)
