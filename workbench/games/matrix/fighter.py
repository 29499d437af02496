"""A character in a fight."""

from typing import TypeAlias

from workbench import core
from workbench.core import find, tracked
from workbench.games.matrix.rules import FISTS, NO_EFFECT, Effect, Rules, Weapon
from workbench.games.matrix.sheet import Character


class Fighter(core.Fighter):
    physique: int
    unarmed: int
    melee: int
    ranged: int
    quickness: int
    willpower: int
    adept: bool
    armor: int
    weapon: Weapon
    weapons: tuple[Weapon, ...]
    effects: tuple[Effect, ...]

    stun: int = tracked(0, lasting=True)
    wounds: int = tracked(0, lasting=True)
    ap: int = tracked(0)
    extra_ap: int = 0
    holding: bool = False
    done: bool = False  # wants no more actions this round


Table: TypeAlias = core.Table[Fighter]


def enter(rules: Rules, sheet: Character) -> Fighter:
    names = [sheet.weapon or "fists", *sheet.carried, "fists"]
    weapons = tuple(dict.fromkeys(find([FISTS, *rules.weapons], name, "weapon") for name in names))
    worn = find(rules.armors, sheet.wears, "armor").points if sheet.wears else 0
    return Fighter.from_sheet(
        sheet, armor=sheet.armor + worn, weapon=weapons[0], weapons=weapons, effects=(NO_EFFECT, *rules.effects)
    )
