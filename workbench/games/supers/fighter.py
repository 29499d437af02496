"""A character in a fight, with gear, powers and spells all turned into abilities."""

from dataclasses import dataclass
from typing import TypeAlias

from workbench import core
from workbench.core import Dice, find, tracked
from workbench.games.supers.effects import Attack, Power, with_code
from workbench.games.supers.rules import Rules
from workbench.games.supers.sheet import Character, spell_level, weaknesses_by_power
from workbench.games.supers.tables import Armor, Weapon

PLAIN_ATTACK = Attack(name="any weapon", cost=0, dice=Dice("1"))  # a weapon has its own dice, but no code


@dataclass(frozen=True)
class Ability:
    """A weapon, power, spell or gadget, ready for use."""

    name: str
    effect: str
    dice: Dice
    damage_type: str
    fails_when: str = "never"
    is_ranged: bool = True
    adds_brawn: bool = False
    specialty: int = 0
    amount: int = 0
    is_weapon: bool = False
    power: Power = PLAIN_ATTACK  # the row whose code it runs
    level: int = 1


class Fighter(core.Fighter):
    brawn: int
    coordination: int
    reflexes: int
    hardness: int
    melee: int
    ranged: int
    dodge: int
    armor: tuple[Armor, ...]
    attacks: tuple[Ability, ...]  # the main weapon comes first
    powers: tuple[Ability, ...]  # those that are not attacks

    health: int = tracked(0, lasting=True)
    dead: bool = tracked(False, lasting=True)
    bleeding: int = tracked(0, lasting=True)
    dodge_penalty: int = tracked(0, lasting=True)
    lost_turns: int = tracked(0)
    dropped: bool = tracked(False)
    interrupted: bool = False  # hurt since their last turn
    initiative: int = 0


Table: TypeAlias = core.Table[Fighter]


def enter(rules: Rules, sheet: Character) -> Fighter:
    weapons = [find(rules.weapons, name, "weapon") for name in (sheet.weapon or "fists", *sheet.carried, "fists")]
    specialties = {find(rules.weapons, name, "weapon").name: bonus for name, bonus in sheet.specialties.items()}
    abilities = [wield(weapon, specialties.get(weapon.name, 0), weapon == weapons[0]) for weapon in weapons]

    weaknesses = weaknesses_by_power(rules, sheet)
    for name, level in sheet.powers.items():
        power = find(rules.powers, name, "power")
        weakness = weaknesses.get(power.name)
        fails_when = find(rules.weaknesses, weakness, "weakness").fails_when if weakness else "never"
        abilities.append(empower(power.name, power, level, fails_when))
    for spell in (*sheet.spells, *sheet.devices):
        power = find(rules.powers, spell.power, "power")
        if spell_level(rules, spell):
            is_taken = spell.name in [ability.name for ability in abilities]
            name = f"{spell.name} ({power.name} {spell_level(rules, spell)})" if is_taken else spell.name
            abilities.append(empower(name, power, spell_level(rules, spell), "never"))

    return Fighter.from_sheet(
        sheet,
        health=rules.health,
        armor=tuple(find(rules.armors, name, "armor") for name in sheet.armor),
        attacks=tuple(dict.fromkeys(each for each in abilities if each.power.is_attack)),
        powers=tuple(each for each in abilities if not each.power.is_attack),
    )


def wield(weapon: Weapon, specialty: int, in_hand: bool) -> Ability:
    return Ability(
        weapon.name,
        "attack",
        weapon.dice,
        weapon.damage_type,
        fails_when="dropped" if in_hand and weapon.name != "fists" else "never",
        is_ranged=weapon.reach == "ranged",
        adds_brawn=weapon.adds_brawn,
        specialty=specialty,
        is_weapon=True,
    )


def empower(name: str, power: Power, level: int, fails_when: str) -> Ability:
    return Ability(
        name,
        power.effect,
        power.dice.times(level),
        power.damage_type,
        fails_when,
        amount=power.amount * level,
        power=with_code(power),
        level=level,
    )


def is_out(rules: Rules, fighter: Fighter) -> bool:
    return fighter.health <= 0


def comes_along(rules: Rules, fighter: Fighter) -> bool:
    return not (fighter.dead and is_out(rules, fighter))
