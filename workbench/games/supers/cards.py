"""What the screens show of a fighter."""

from workbench.core import Card
from workbench.games.supers.attacks import attack_bonus, dodge_bonus
from workbench.games.supers.fighter import Fighter, is_out
from workbench.games.supers.powers import works
from workbench.games.supers.rules import Rules
from workbench.games.supers.sheet import Character, spell_level
from workbench.games.supers.wounding import damage, rounded, soak

PROMPTS = {
    "action": "What does {who} do?",
    "target": "Whom does {who} attack?",
    "aim": "Where does {who} aim?",
    "critical": "A critical! Where does {who} land it?",
    "patient": "Whom does {who} heal?",
}
OVERWHELMING = 100_000


def card(rules: Rules, fighter: Fighter) -> Card:
    tags = {
        f"bleeding {fighter.bleeding}": fighter.bleeding,
        "loses a turn": fighter.lost_turns,
        "disarmed": fighter.dropped,
        **{f"{each.name} off": not works(rules, fighter, each) for each in (*fighter.attacks, *fighter.powers)},
    }
    standing = "Unhurt" if fighter.health >= rules.health else "Hurt"
    return Card(
        status=("Dead" if fighter.dead else "Out") if is_out(rules, fighter) else standing,
        harm=max(0, 1 - fighter.health / rules.health),
        facts={"Health": fighter.health, "Dodge": dodge_bonus(rules, fighter), "Initiative": fighter.initiative},
        tags=[tag for tag, applies in tags.items() if applies],
    )


def soak_number(rules: Rules, fighter: Fighter, location: str, damage_type: str) -> int:
    """The most that all the stages together take off one hit."""
    return OVERWHELMING - soak(rules, fighter, location, damage_type, OVERWHELMING).through


def derived(rules: Rules, sheet: Character, fighter: Fighter) -> dict[str, object]:
    numbers: dict[str, object] = {
        "Attributes in all": sheet.brawn + sheet.coordination + sheet.reflexes + sheet.hardness,
        "Skills in all": sheet.melee + sheet.ranged + sheet.dodge + sum(sheet.specialties.values()),
    }
    for attack in fighter.attacks:
        dice = rounded(rules, attack.dice)
        least, most = (damage(rules, fighter, attack, rolled) for rolled in (dice.low, dice.high))
        numbers[f"Attack with {attack.name}"] = (
            f"{attack_bonus(rules, fighter, attack)} + {rules.dice}, for {least} to {most} {attack.damage_type}"
        )
    numbers["Dodge"] = f"{dodge_bonus(rules, fighter)} + {rules.dice}"
    for location in ("head", "torso", "arm", "leg"):
        numbers[f"Soak, {location}"] = ", ".join(
            f"{soak_number(rules, fighter, location, kind)} {kind}" for kind in ("Basic", "Severe", "Elemental")
        )
    for spell in (*sheet.spells, *sheet.devices):
        numbers[f"“{spell.name}”"] = f"{spell.power} {spell_level(rules, spell)}"
    return numbers
