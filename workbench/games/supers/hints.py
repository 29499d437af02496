"""What the screens say beside each option and roll. A parameter is the variable of that name in the rule that asks."""

from workbench.core import Hint
from workbench.games.supers.attacks import aim_penalty, attack_bonus, dodge_bonus
from workbench.games.supers.fighter import Ability, Fighter
from workbench.games.supers.powers import reflexes
from workbench.games.supers.rules import Rules
from workbench.games.supers.wounding import damage, rounded

WHY_OFF = {"dropped": "it was dropped", "interrupted": "off when just hurt", "wounded": "off when badly wounded"}
LOCATIONS = ("torso", "head", "arm", "leg")


def initiative(rules: Rules, who: Fighter) -> Hint:
    return Hint("Highest goes first", adds=reflexes(rules, who))


def action(who: Fighter) -> dict[str, Hint | str]:
    cure = next((each for each in who.powers if each.power.is_healing), None)
    return {
        "attack": "Strike one enemy",
        "pick up": "Get back what was dropped",
        "heal": Hint("Restore health, stop bleeding", barred=WHY_OFF.get(cure.fails_when, "") if cure else ""),
    }


def target(rules: Rules, enemies: list[Fighter]) -> dict[str, str]:
    return {each.name: f"Dodge {dodge_bonus(rules, each):+}" for each in enemies}


def patient(rules: Rules, allies: list[Fighter]) -> dict[str, str]:
    return {each.name: f"{each.health} of {rules.health} health" for each in allies}


def weapon(rules: Rules, who: Fighter) -> dict[str, Hint]:
    return {
        each.name: Hint(in_words(rules, who, each), barred=WHY_OFF.get(each.fails_when, "")) for each in who.attacks
    }


def in_words(rules: Rules, who: Fighter, attack: Ability) -> str:
    dice = rounded(rules, attack.dice)
    least, most = (damage(rules, who, attack, rolled) for rolled in (dice.low, dice.high))
    whom = " to all" if attack.power.catches_everyone else ""
    return f"{attack_bonus(rules, who, attack):+}, {least}–{most} {attack.damage_type}{whom}"


def power(rules: Rules, powers: list[Ability]) -> dict[str, str]:
    return {each.name: f"Heals {rounded(rules, each.dice)}" for each in powers}


def aim(rules: Rules) -> dict[str, Hint]:
    penalties = {each: aim_penalty(rules, each) for each in LOCATIONS}
    return {each: Hint(harm(rules, each), cost=f"-{cost}" if cost else "") for each, cost in penalties.items()}


def critical(rules: Rules) -> dict[str, str]:
    return {**{each: harm(rules, each) for each in LOCATIONS}, "roll for it": "A random place, and an injury"}


def harm(rules: Rules, location: str) -> str:
    return f"Harm ×{rules.head_multiplier}" if location == "head" else ""


def attack_roll(rules: Rules, bonus: int) -> Hint:
    return Hint(f"Must {'match' if rules.ties == 'attacker' else 'beat'} the dodge", adds=bonus)


def dodge_roll(rules: Rules, who: Fighter, bonus: int, roll: int) -> Hint:
    must, lead = ("beat", 1) if rules.ties == "attacker" else ("match", 0)
    return Hint(f"Must {must} the attack", adds=dodge_bonus(rules, who), needs=bonus + roll + lead)


def damage_roll(rules: Rules, who: Fighter, weapon: Ability) -> Hint:
    dice = rounded(rules, weapon.dice)
    least, most = (damage(rules, who, weapon, rolled) for rolled in (dice.low, dice.high))
    is_a_sum = least - dice.low == most - dice.high
    return Hint(f"Deals {least}–{most} {weapon.damage_type}", adds=least - dice.low if is_a_sum else None)


HINTS = {
    "initiative": initiative,
    "action": action,
    "target": target,
    "patient": patient,
    "weapon": weapon,
    "power": power,
    "aim": aim,
    "critical": critical,
    "attack": attack_roll,
    "dodge": dodge_roll,
    "damage": damage_roll,
    "healing": "Health regained",
    "location": "Where the critical lands",
    "critical effect": "Which injury it does",
}
