"""Every number, switch and table of the game, with its standing."""

from pathlib import Path
from typing import Literal

from workbench import core
from workbench.core import REQUIRED, Dice, Row, entry, filled, inferred, read_table, stated

DATA = Path(__file__).parent / "data"
FAIR = 4
POOR = 2


class Weapon(Row):
    attribute: Literal["unarmed", "melee", "ranged"] = entry(REQUIRED, "What attacks with it roll on")
    damage: int = entry(REQUIRED, "What a hit deals; an unarmed weapon adds Physique", 0, 100)
    deals: Literal["Stun", "Wounds"] = entry(REQUIRED, "The unit of its damage")


class Armor(Row):
    points: int = entry(REQUIRED, "The armor it gives", 0, 30)


class Effect(Row):
    speed: int = entry(0, "How many times it grants speed_up_ap", 0, 10)
    recovery: int = entry(0, "How many times it removes effect_recovery Stun", 0, 10)
    harder: int = entry(0, "What it adds to effect_difficulty", -10, 10)


FISTS = Weapon(name="fists", attribute="unarmed", damage=0, deals="Stun", standing="inferred")
NO_EFFECT = Effect(name="none")


class Rules(core.Rules):
    # Characters
    points: int = stated(38, "Points that a new character spends", 0, 200)
    starting_cap: int = stated(6, "The highest level for a new character", 0, 10)
    non_adept_cap: int = stated(7, "The highest level ever for someone who is not an adept", 0, 10)

    # The damage track
    stun_per_wound: int = stated(3, "Stun that fills one wound category", 1, 10)
    track: Literal["shared", "separate"] = inferred(
        "shared", "Whether Wounds and Stun add up on one track, or only the worse of the two counts"
    )
    out_at: int = inferred(4, "The wound category that puts a fighter out at once", 1, 6)
    penalties: Literal["all", "wounds_only", "none"] = inferred(
        "all", "What counts toward the penalty on every roll: -1 when Hurt, -2 from Very Hurt"
    )
    knocked_out_recover: bool = filled(
        False, "Whether the fallen recover Stun too, and may stand up again. The draft says that everyone recovers"
    )

    # A round
    dice: Dice = stated("4dF", "What is added to an attribute in every roll")
    effect_difficulty: int = filled(6, "What an adept's Willpower roll must reach for an effect", 0, 14)
    speed_up_ap: int = filled(2, "AP that Speed Up adds this round", 0, 10)
    effect_recovery: int = filled(3, "Stun that Recover removes at once", 0, 12)
    turn_order: Literal["passes", "most_ap", "all_at_once"] = inferred(
        "passes", "One action each in turn, the most AP left always next, or all of one fighter's attacks at once"
    )
    recovery: Literal["current", "full", "none"] = inferred(
        "current",
        "Stun that comes off when a round ends: Physique less the penalty, or full Physique. None changes the draft",
        changes=["none"],
    )

    # An attack
    attack_cost: int = stated(2, "AP that an attack costs", 1, 10)
    defence_cost: int = stated(1, "AP that a dodge or block costs", 0, 10)
    boost_cost: int = stated(1, "AP that a boost costs: +1 to the roll, or more damage", 0, 10)
    max_boosts: int = inferred(1, "Boosts allowed on one attack or defence", 0, 5)
    damage_boost: int = inferred(1, "Damage that a boost adds, in the hit's own unit", 0, 10)
    ties: Literal["defender", "attacker"] = inferred("defender", "Who wins when attack and defence are equal")
    ranged_dodge_penalty: int = filled(0, "What a shot takes off the defence", 0, 10)
    undefended: Literal["roll", "automatic"] = inferred(
        "roll", "Whether an undefended attack must still roll Poor (2), or simply hits"
    )
    margin_adds_damage: bool = inferred(
        False,
        "Whether the attack's lead over the defence adds to its damage, which would change the draft",
        changes=[True],
    )
    undefended_margin: bool = filled(
        False, "Whether that margin counts for an undefended roll too, as its lead over Poor"
    )
    damage_kinds: Literal["typed", "both"] = inferred(
        "typed", "Whether a hit deals Stun or Wounds by its weapon, or always both"
    )

    # Tables
    weapons: tuple[Weapon, ...] = filled(read_table(DATA / "weapons.csv", Weapon), "Weapons besides fists")
    armors: tuple[Armor, ...] = filled(read_table(DATA / "armors.csv", Armor), "Armor that can be worn")
    effects: tuple[Effect, ...] = filled(read_table(DATA / "effects.csv", Effect), "What an adept may try each round")
