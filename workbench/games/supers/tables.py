"""The rows of the game's tables, powers apart. The tables themselves are the CSV files in data/."""

from typing import Literal

from workbench.core import REQUIRED, Dice, Row, entry

Location = Literal["torso", "head", "arm", "leg"]
DamageType = Literal["Basic", "Severe", "Elemental"]


class Weapon(Row):
    reach: Literal["melee", "ranged"] = entry(REQUIRED, "Which skill it uses")
    dice: Dice = entry(REQUIRED, "Its damage")
    adds_brawn: bool = entry(False, "Whether Brawn adds to the damage")
    damage_type: DamageType = entry(REQUIRED, "What it deals")


class Armor(Row):
    covers: tuple[Location, ...] = entry(REQUIRED, "Where it protects")
    severe: int = entry(0, "Severe damage that it converts into Basic", 0, 200)
    elemental: int = entry(0, "Elemental damage that it converts into Basic", 0, 200)
    absorbs: int = entry(0, "Basic damage that it absorbs", 0, 200)


class HitLocation(Row):
    name: Location
    up_to: int = entry(REQUIRED, "The highest roll that lands here", -100, 100)


class Critical(Row):
    location: Location = entry(REQUIRED, "Whose table it is on")
    up_to: int = entry(REQUIRED, "The highest roll that gives it", -100, 100)
    effect: Literal["extra damage", "bleeding", "lost turn", "drop", "dodge penalty"] = entry(REQUIRED, "What it does")
    amount: int = entry(1, "How much of that", 0, 100)


class Weakness(Row):
    fails_when: Literal["never", "dropped", "interrupted", "wounded"] = entry(
        REQUIRED, "The power is off while its focus is dropped, when hurt since one's last turn, or at half health"
    )
    refund: int = entry(REQUIRED, "Power points it gives back, up to half the power's cost", 0, 100)
