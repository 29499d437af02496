"""How fighters decide when no person plays them."""

from workbench.core import Tactic
from workbench.games.supers.fighter import Ability, Fighter, Table
from workbench.games.supers.powers import usable_attacks
from workbench.games.supers.rules import Rules
from workbench.games.supers.wounding import damage, rounded, soak


class Steady(Tactic):
    """Attacks the weakest enemy's torso, with its weapon or a better power, and takes criticals to the head."""

    def action(self, rules: Rules, table: Table, me: Fighter) -> str:
        needs_it = any(attack.fails_when == "dropped" for attack in me.attacks) or any(
            power.fails_when == "dropped" for power in me.powers
        )
        return "pick up" if me.dropped and needs_it else "attack"

    def targets(self, rules: Rules, me: Fighter, enemies: list[Fighter]) -> list[Fighter]:
        return weakest(enemies)

    def weapon(self, rules: Rules, table: Table, me: Fighter, target: Fighter) -> str:
        usable = usable_attacks(rules, me)
        choices = [attack for attack in usable if attack.name == usable[0].name or not attack.is_weapon]
        if len(choices) == 1:
            return choices[0].name
        return max(choices, key=lambda attack: mean_damage(rules, me, target, attack)).name

    def aim(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "torso"

    def critical(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "head"

    def patients(self, rules: Rules, me: Fighter, allies: list[Fighter]) -> list[Fighter]:
        return weakest(allies)

    def cure(self, rules: Rules, me: Fighter, powers: list[Ability]) -> str:
        return max(powers, key=lambda power: power.dice.mean).name


class Headhunter(Steady):
    """Always calls the head."""

    def aim(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "head"


class Crippler(Steady):
    """Calls the arm, or the leg if that has less armor."""

    def aim(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        on_arm = sum(piece.absorbs for piece in target.armor if "arm" in piece.covers)
        on_leg = sum(piece.absorbs for piece in target.armor if "leg" in piece.covers)
        return "leg" if on_leg < on_arm else "arm"


class Gambler(Steady):
    """Rolls on the critical tables."""

    def critical(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "roll for it"


class Tactician(Steady):
    """Uses whatever it carries that does most harm, counting everyone an explosion would catch."""

    def weapon(self, rules: Rules, table: Table, me: Fighter, target: Fighter) -> str:
        return max(usable_attacks(rules, me), key=lambda attack: total_harm(rules, table, me, target, attack)).name


class Medic(Tactician):
    """A tactician who heals, if it can, when anyone on its side is down to half."""

    def action(self, rules: Rules, table: Table, me: Fighter) -> str:
        if any(ally.health * 2 <= rules.health for ally in table.allies(me)):
            return "heal"
        return super().action(rules, table, me)


def weakest(fighters: list[Fighter]) -> list[Fighter]:
    least = min(fighter.health for fighter in fighters)
    return [fighter for fighter in fighters if fighter.health == least]


def mean_damage(rules: Rules, me: Fighter, target: Fighter, attack: Ability) -> float:
    """The mean of a hit after the target's torso soak."""
    mean = 0.0
    for roll in rounded(rules, attack.dice).outcomes:
        dealt = damage(rules, me, attack, roll.total)
        mean += roll.chance * soak(rules, target, "torso", attack.damage_type, dealt).through
    return round(mean * 1e6) / 1e6  # so that equal means tie


def total_harm(rules: Rules, table: Table, me: Fighter, target: Fighter, attack: Ability) -> float:
    if attack.power.catches_everyone:
        return sum(mean_damage(rules, me, enemy, attack) for enemy in table.enemies(me))
    return mean_damage(rules, me, target, attack)


TACTICS = (Steady, Headhunter, Crippler, Gambler, Tactician, Medic)
