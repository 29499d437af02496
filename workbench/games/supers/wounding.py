"""Damage: rolling it, and what armor and Hardness leave of it."""

from typing import NamedTuple

from workbench.core import Dice
from workbench.games.supers.fighter import Ability, Fighter, Table, is_out
from workbench.games.supers.powers import brawn, granted, works
from workbench.games.supers.rules import Rules


class Soaked(NamedTuple):
    converted: int
    absorbed: int
    by_hardness: int
    by_shield: int
    through: int


def rounded(rules: Rules, dice: Dice) -> Dice:
    return dice.rounded_up if rules.halving == "up" else dice


def damage(rules: Rules, attacker: Fighter, weapon: Ability, rolled: int) -> int:
    """What a hit deals, given its damage roll."""
    rolled = weapon.power.damage(rules, attacker, weapon.level, rolled)
    return max(0, rolled + (brawn(rules, attacker) if weapon.adds_brawn else 0))


def roll_damage(rules: Rules, table: Table, attacker: Fighter, weapon: Ability) -> int:
    roll = table.roll(attacker, "damage", rounded(rules, weapon.dice))
    dealt = damage(rules, attacker, weapon, roll)
    if dealt != roll:
        story = "The damage comes to {dealt} ({roll}{bonus:+})"
        table.tell("damage roll", attacker, story, dealt=dealt, roll=roll, bonus=dealt - roll, rule="weapons")
    return dealt


def soak(rules: Rules, target: Fighter, location: str, damage_type: str, dealt: int) -> Soaked:
    worn = [piece for piece in target.armor if location in piece.covers]
    converted, basic = 0, dealt
    if rules.damage_types == "three" and damage_type != "Basic":
        converts = sum(piece.severe if damage_type == "Severe" else piece.elemental for piece in worn)
        converted = basic = min(dealt, converts)
    absorbed = min(basic, sum(piece.absorbs for piece in worn))
    by_hardness = 0 if rules.damage_types == "one_armor_only" else min(basic - absorbed, target.hardness)
    left = dealt - absorbed - by_hardness
    by_shield = min(left, granted(rules, target, "shield"))
    return Soaked(converted, absorbed, by_hardness, by_shield, left - by_shield)


def deal_damage(
    rules: Rules, table: Table, attacker: Fighter, target: Fighter, location: str, damage_type: str, dealt: int
) -> None:
    soaked = soak(rules, target, location, damage_type, dealt)
    taken = soaked.through * (rules.head_multiplier if location == "head" else 1)
    stages = {
        "converted": soaked.converted,
        "absorbed": soaked.absorbed,
        "stopped by Hardness": soaked.by_hardness,
        "stopped by shield": soaked.by_shield,
        "added for head": taken - soaked.through,
    }
    rule = "armor_stages" if rules.damage_types == "three" else "damage_types"
    table.tell_damage(attacker, target, dealt, stages, taken, location=location, damage_type=damage_type, rule=rule)
    if taken > 0:
        target.interrupted = True
        target.dead = taken >= rules.health
        lose_health(rules, table, target, target.health if target.dead else taken)
        for held in attacker.powers:
            if works(rules, attacker, held):
                held.power.after_wounding(rules, table, attacker, held.level, target, taken)
        for held in target.powers:
            if works(rules, target, held):
                held.power.when_wounded(rules, table, target, held.level, attacker, taken)


def lose_health(rules: Rules, table: Table, fighter: Fighter, amount: int) -> None:
    fighter.health = max(0, fighter.health - amount)
    if fighter.dead and is_out(rules, fighter):
        table.tell("out", fighter, "{who} is killed outright", rule="killing")
    elif is_out(rules, fighter):
        table.tell("out", fighter, "{who} is out", rule="health")


def heal(rules: Rules, table: Table, fighter: Fighter, amount: int) -> None:
    healed = min(amount, rules.health - fighter.health)
    if healed > 0:
        fighter.health += healed
        table.tell("healing", fighter, "{who} regains {healed} health", healed=healed, rule="powers")
