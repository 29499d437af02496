"""Every number, switch and table of the game, with its standing."""

from pathlib import Path
from typing import Literal

from workbench import core
from workbench.core import Dice, filled, inferred, read_table, stated
from workbench.games.supers.effects import Power
from workbench.games.supers.tables import Armor, Critical, HitLocation, Weakness, Weapon

DATA = Path(__file__).parent / "data"


class Rules(core.Rules):
    # Characters
    attribute_cap: int = filled(30, "The most that a sheet may have in any attribute, skill or specialty", 1, 30)
    boost_cap: int = filled(0, "The most that powers, spells and gadgets may add to one attribute; 0 for no cap", 0, 30)

    # A round
    health: int = filled(30, "Everyone's one pool of health; out at 0, with no penalties before", 1, 500)
    initiative: Literal["once", "each_round"] = filled("once", "When initiative, Reflexes plus the dice, is rolled")

    # An attack
    dice: Dice = stated("d10", "What is added to an attack or a dodge")
    average_rounding: Literal["down", "up"] = filled("down", "How the average of two attributes rounds")
    ties: Literal["defender", "attacker"] = inferred("defender", "Who wins when attack and dodge are equal")
    head_penalty: int = stated(5, "What calling the head takes off the attack", 0, 20)
    limb_penalty: int = stated(2, "What calling an arm or a leg takes off the attack", 0, 20)
    critical_margin: int = stated(10, "The lead that makes a critical", 1, 40)
    critical_dice: Dice = filled("d10", "What is rolled on the location and effect tables")

    # Damage
    halving: Literal["up", "down"] = filled("up", "How halved damage rounds; up, d10/2 gives 1 to 5")
    damage_types: Literal["three", "one", "one_armor_only"] = stated(
        "three",
        "The draft's three types. Both merged rivals are filled: damage less absorb and Hardness, or less absorb alone",
    )
    head_multiplier: int = filled(2, "What multiplies the damage that gets through to the head", 1, 10)

    # Powers and magic
    magic: Literal["both", "flavour", "power"] = filled(
        "both", "Whether magic is a flavour of ordinary powers, a power of its own, or both; the draft leaves it open"
    )
    mimic_gap: int = inferred(
        1, "How many levels weaker a spell or gadget is than the Magic or Gadgets behind it", 0, 5
    )
    power_points: int = filled(20, "Points that a character spends on powers", 0, 200)
    magic_cost: int = filled(5, "Power points for a level of Magic", 0, 20)
    gadgets_cost: int = filled(5, "Power points for a level of Gadgets", 0, 20)
    spell_limit: int = filled(3, "How many spells, and how many gadgets, one character may have", 0, 30)

    # Tables
    weapons: tuple[Weapon, ...] = filled(read_table(DATA / "weapons.csv", Weapon), "Weapons, fists among them")
    armors: tuple[Armor, ...] = filled(read_table(DATA / "armors.csv", Armor), "Pieces of armor")
    locations: tuple[HitLocation, ...] = filled(
        read_table(DATA / "locations.csv", HitLocation), "Where a rolled critical lands"
    )
    criticals: tuple[Critical, ...] = filled(
        read_table(DATA / "criticals.csv", Critical), "What a rolled critical does"
    )
    powers: tuple[Power, ...] = filled(read_table(DATA / "powers.csv", Power), "Powers, each bought by the level")
    weaknesses: tuple[Weakness, ...] = filled(
        read_table(DATA / "weaknesses.csv", Weakness), "Ways in which a power can fail, for a refund"
    )
