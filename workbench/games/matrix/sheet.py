"""The character sheet, and what makes a build legal."""

from workbench import core
from workbench.core import Budget, Remark, entry, level
from workbench.games.matrix.rules import Rules

LADDER = (
    *("Abysmal", "Terrible", "Poor", "Mediocre", "Fair", "Good"),
    *("Great", "Superb", "Amazing", "Unearthly", "Legendary"),
)
ATTRIBUTES = ("physique", "perception", "unarmed", "melee", "ranged", "education", "quickness", "willpower")


class Character(core.Character):
    physique: int = level("Punches, shrugs off Stun and recovers", ladder=LADDER)
    perception: int = level("Intelligence and wit", ladder=LADDER)
    unarmed: int = level("Attacks with fists", ladder=LADDER)
    melee: int = level("Attacks with hand weapons", ladder=LADDER)
    ranged: int = level("Attacks with guns", ladder=LADDER)
    education: int = level("Knows things", ladder=LADDER)
    quickness: int = level("Gives AP and defends", ladder=LADDER)
    willpower: int = level("Powers an adept's effects", ladder=LADDER)
    professions: dict[str, int] = entry({}, "Trades, each bought like an attribute", 0, 10, ladder=LADDER)
    adept: bool = entry(False, "Can bend the world with effects")
    weapon: str | None = entry(None, "The weapon in hand; none means fists", table="weapons")
    carried: tuple[str, ...] = entry((), "Other weapons within reach", table="weapons")
    wears: str | None = entry(None, "Armor from the list", table="armors")
    armor: int = entry(0, "Points of armor, on top of anything worn", 0, 30)


def levels(sheet: Character) -> list[tuple[str, int]]:
    return [(name.title(), getattr(sheet, name)) for name in ATTRIBUTES] + list(sheet.professions.items())


def budget(rules: Rules, sheet: Character) -> Budget:
    return Budget(sum(level for _, level in levels(sheet)), rules.points)


def review(rules: Rules, sheet: Character) -> list[Remark]:
    remarks = []
    if names := [name for name, level in levels(sheet) if level > rules.starting_cap]:
        remarks.append(Remark(f"A new character has nothing above {rules.starting_cap}: {', '.join(names)}."))
    if not sheet.adept and (names := [name for name, level in levels(sheet) if level > rules.non_adept_cap]):
        remarks.append(Remark(f"Only an adept ever goes above {rules.non_adept_cap}: {', '.join(names)}."))
    if not sheet.professions:
        remarks.append(Remark("No profession yet.", "hint"))
    return remarks
