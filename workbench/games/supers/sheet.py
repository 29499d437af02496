"""The character sheet with its spell book, and what makes a build legal."""

from typing import Self

from workbench import core
from workbench.core import REQUIRED, Budget, Remark, Row, entry, find, level
from workbench.games.supers.rules import Rules

ATTRIBUTES = ("brawn", "coordination", "reflexes", "hardness")
SKILLS = ("melee", "ranged", "dodge")


class Spell(Row):
    power: str = entry(REQUIRED, "The power it copies", table="powers")
    made_at: int = entry(REQUIRED, "The Magic it was researched at, which fixes its level", 1, 30, starts_as="magic")


class Device(Spell):
    made_at: int = entry(REQUIRED, "The Gadgets it was built at, which fixes its level", 1, 30, starts_as="gadgets")


class Character(core.Character):
    brawn: int = level("Strikes, and adds to hand weapons", high=30)
    coordination: int = level("Strikes, shoots and dodges", high=30)
    reflexes: int = level("Shoots, dodges and goes first", high=30)
    hardness: int = level("Stops Basic damage", high=30)
    melee: int = level("Skill at close quarters", high=30)
    ranged: int = level("Skill at shooting", high=30)
    dodge: int = level("Skill at not being there", high=30)
    specialties: dict[str, int] = entry({}, "A bonus with one weapon", 0, 30, keys="weapons")
    weapon: str | None = entry(None, "The weapon in hand; none means fists", table="weapons")
    carried: tuple[str, ...] = entry((), "Other weapons within reach", table="weapons")
    armor: tuple[str, ...] = entry((), "Pieces worn", table="armors")
    powers: dict[str, int] = entry({}, "Powers and their levels", 1, 30, keys="powers")
    weaknesses: dict[str, str] = entry({}, "A power's weakness", keys="powers", table="weaknesses")
    magical: bool = entry(False, "Their powers are magic, as a flavour")
    magic: int = entry(0, "Magic as a power of its own", 0, 30)
    spells: tuple[Spell, ...] = entry((), "The spell book")
    gadgets: int = entry(0, "Gadgets, which work like Magic", 0, 30)
    devices: tuple[Device, ...] = entry((), "Gadgets built")

    def research(self, name: str, power: str) -> Self:
        """This sheet with a spell researched at its present Magic, in place of any of the same name."""
        others = [spell for spell in self.spells if spell.name != name]
        return self.replace(spells=[*others, Spell(name=name, power=power, made_at=self.magic)])


def spell_level(rules: Rules, spell: Spell) -> int:
    return max(0, spell.made_at - rules.mimic_gap)


def budget(rules: Rules, sheet: Character) -> Budget:
    spent = sheet.magic * rules.magic_cost + sheet.gadgets * rules.gadgets_cost
    weaknesses = weaknesses_by_power(rules, sheet)
    for name, levels in sheet.powers.items():
        power = find(rules.powers, name, "power")
        cost = power.cost * levels
        refund = find(rules.weaknesses, weaknesses[power.name], "weakness").refund if power.name in weaknesses else 0
        spent += cost - min(refund, cost // 2)
    return Budget(spent, rules.power_points, "power points")


def weaknesses_by_power(rules: Rules, sheet: Character) -> dict[str, str]:
    return {find(rules.powers, power, "power").name: weakness for power, weakness in sheet.weaknesses.items()}


def boost(rules: Rules, sheet: Character, attribute: str) -> int:
    """What a sheet's powers, spells and gadgets together add to an attribute."""
    copies = [(spell.power, spell_level(rules, spell)) for spell in (*sheet.spells, *sheet.devices)]
    held = [(find(rules.powers, name, "power"), levels) for name, levels in (*sheet.powers.items(), *copies)]
    return sum(power.amount * levels for power, levels in held if power.effect == attribute)


def over_the_caps(rules: Rules, sheet: Character) -> list[Remark]:
    remarks = []
    numbers = {name.title(): getattr(sheet, name) for name in (*ATTRIBUTES, *SKILLS)}
    numbers |= {f"The {weapon} specialty": bonus for weapon, bonus in sheet.specialties.items()}
    for name, number in numbers.items():
        if number > rules.attribute_cap:
            remarks.append(Remark(f"{name} is {number}, and the cap is {rules.attribute_cap}."))
    for name in ATTRIBUTES:
        if rules.boost_cap and (added := boost(rules, sheet, name)) > rules.boost_cap:
            remarks.append(Remark(f"Powers add {added} to {name.title()}, and the cap is {rules.boost_cap}."))
    return remarks


def review(rules: Rules, sheet: Character) -> list[Remark]:
    remarks = over_the_caps(rules, sheet)
    if rules.magic == "flavour" and (sheet.magic or sheet.spells):
        remarks.append(Remark("Under these rules magic is only a flavour: there is no Magic power, and no spells."))
    if rules.magic == "power" and sheet.magical:
        remarks.append(Remark("Under these rules magic is a power of its own: ordinary powers cannot be magical."))
    for book, source, known in ((sheet.spells, "Magic", sheet.magic), (sheet.devices, "Gadgets", sheet.gadgets)):
        if len(book) > rules.spell_limit:
            remarks.append(Remark(f"{source} allows {rules.spell_limit} entries, and there are {len(book)}."))
        for spell in book:
            if spell.made_at > known:
                remarks.append(Remark(f"{spell.name} needs {source} {spell.made_at}, and the sheet has {known}."))
            if not spell_level(rules, spell):
                remarks.append(Remark(f"{spell.name} comes to level 0, so it does nothing.", "hint"))
    owned = [find(rules.powers, name, "power").name for name in sheet.powers]
    for power in weaknesses_by_power(rules, sheet):
        if power not in owned:
            remarks.append(Remark(f"There is a weakness for {power}, which is not among the powers."))
    return remarks
