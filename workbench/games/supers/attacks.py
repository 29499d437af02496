"""One attack, from calling the shot to the critical tables."""

from workbench.games.supers.fighter import Ability, Fighter, Table
from workbench.games.supers.powers import brawn, coordination, reflexes, usable_attacks
from workbench.games.supers.rules import Rules
from workbench.games.supers.tables import Critical
from workbench.games.supers.wounding import deal_damage, roll_damage


def attack(rules: Rules, table: Table, attacker: Fighter, target: Fighter) -> None:
    wish = attacker.tactic.weapon(rules, table, attacker, target)
    weapon = table.choose_from(attacker, "weapon", wish, usable_attacks(rules, attacker))
    if weapon.power.catches_everyone:
        explode(rules, table, attacker, weapon)
        return

    wish = attacker.tactic.aim(rules, attacker, target)
    location = table.choose(attacker, "aim", wish, {"torso": True, "head": True, "arm": True, "leg": True})
    bonus = attack_bonus(rules, attacker, weapon) - aim_penalty(rules, location)
    roll = table.roll(attacker, "attack", rules.dice)
    hit, critical = beats_dodge(rules, table, attacker, target, weapon, bonus, roll)
    if not hit:
        return

    extra = 0
    if critical:
        location, extra = resolve_critical(rules, table, attacker, target)
    dealt = roll_damage(rules, table, attacker, weapon)
    deal_damage(rules, table, attacker, target, location, weapon.damage_type, dealt + extra)
    weapon.power.after_hit(rules, table, attacker, weapon.level, target)


def explode(rules: Rules, table: Table, attacker: Fighter, weapon: Ability) -> None:
    bonus = attack_bonus(rules, attacker, weapon)
    roll = table.roll(attacker, "attack", rules.dice)
    dealt = roll_damage(rules, table, attacker, weapon)
    for enemy in table.enemies(attacker):
        hit, _ = beats_dodge(rules, table, attacker, enemy, weapon, bonus, roll)
        if hit:
            deal_damage(rules, table, attacker, enemy, "torso", weapon.damage_type, dealt)
            weapon.power.after_hit(rules, table, attacker, weapon.level, enemy)


def average(rules: Rules, first: int, second: int) -> int:
    return (first + second + (1 if rules.average_rounding == "up" else 0)) // 2


def attack_bonus(rules: Rules, attacker: Fighter, weapon: Ability) -> int:
    if weapon.is_ranged:
        aptitude = average(rules, coordination(rules, attacker), reflexes(rules, attacker)) + attacker.ranged
    else:
        aptitude = average(rules, brawn(rules, attacker), coordination(rules, attacker)) + attacker.melee
    return aptitude + weapon.specialty


def dodge_bonus(rules: Rules, target: Fighter) -> int:
    return average(rules, coordination(rules, target), reflexes(rules, target)) + target.dodge - target.dodge_penalty


def aim_penalty(rules: Rules, location: str) -> int:
    if location == "torso":
        return 0
    return rules.head_penalty if location == "head" else rules.limb_penalty


def beats_dodge(
    rules: Rules, table: Table, attacker: Fighter, target: Fighter, weapon: Ability, bonus: int, roll: int
) -> tuple[bool, bool]:
    """Whether the attack hits, and whether it is a critical."""
    dodge = dodge_bonus(rules, target), table.roll(target, "dodge", rules.dice)
    lead = (bonus + roll) - (dodge[0] + dodge[1])
    hit = lead > 0 or (lead == 0 and rules.ties == "attacker")
    critical = lead >= rules.critical_margin and not weapon.power.catches_everyone
    rule = "critical_margin" if critical else "ties" if lead == 0 else "dodge_total"
    table.tell_attack(attacker, target, hit, (bonus, roll), dodge, weapon=weapon, critical=critical, rule=rule)
    return hit, critical


def resolve_critical(rules: Rules, table: Table, attacker: Fighter, target: Fighter) -> tuple[str, int]:
    """Where the critical lands, and its extra damage."""
    options = {"head": True, "torso": True, "arm": True, "leg": True, "roll for it": len(rules.locations) > 0}
    choice = table.choose(attacker, "critical", attacker.tactic.critical(rules, attacker, target), options)
    if choice != "roll for it":
        return choice, 0

    location = table.roll_on(attacker, "location", rules.critical_dice, rules.locations).name
    effects = [row for row in rules.criticals if row.location == location]
    if not effects:
        return location, 0
    return location, suffer(table, target, table.roll_on(attacker, "critical effect", rules.critical_dice, effects))


def suffer(table: Table, target: Fighter, critical: Critical) -> int:
    """Apply a critical's effect, and give its extra damage."""
    on, effect, amount = critical.location, critical.effect, critical.amount
    story = "{who}'s {location}: {injury} ({effect} {amount})"
    table.tell("critical", target, story, location=on, injury=critical, effect=effect, amount=amount, rule="criticals")
    if effect == "bleeding":
        target.bleeding += amount
    elif effect == "lost turn":
        target.lost_turns += amount
    elif effect == "dodge penalty":
        target.dodge_penalty += amount
    elif effect == "drop":
        target.dropped = True
    return amount if effect == "extra damage" else 0
