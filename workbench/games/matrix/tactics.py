"""How fighters decide when no person plays them. A wish that cannot be paid for becomes "none"."""

from workbench.core import Tactic
from workbench.games.matrix.attacks import damage, stun_stopped, wounds_stopped
from workbench.games.matrix.fighter import Fighter
from workbench.games.matrix.rules import Rules, Weapon
from workbench.games.matrix.track import category


class Steady(Tactic):
    """Attacks the most hurt enemy and dodges, whenever there are AP for it."""

    def effect(self, rules: Rules, me: Fighter) -> str:
        return "Recover" if me.stun >= 3 else "Speed Up"

    def action(self, rules: Rules, me: Fighter) -> str:
        return "attack"

    def step_in(self, rules: Rules, me: Fighter, last_chance: bool) -> str:
        return "step in"

    def targets(self, rules: Rules, me: Fighter, enemies: list[Fighter]) -> list[Fighter]:
        if len(enemies) == 1:
            return enemies
        worst = max(category(rules, enemy) for enemy in enemies)
        return [enemy for enemy in enemies if category(rules, enemy) == worst]

    def weapon(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return me.weapon.name

    def boost(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "none"

    def defence(self, rules: Rules, me: Fighter, attacker: Fighter) -> str:
        return "dodge"


class Reckless(Steady):
    """Never defends."""

    def defence(self, rules: Rules, me: Fighter, attacker: Fighter) -> str:
        return "none"


class Cautious(Steady):
    """Attacks only if that leaves AP for a dodge."""

    def action(self, rules: Rules, me: Fighter) -> str:
        return "attack" if me.ap >= rules.attack_cost + rules.defence_cost else "only defend"


class Precise(Steady):
    """Boosts the attack roll."""

    def boost(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "roll"


class Brutal(Steady):
    """Boosts the damage."""

    def boost(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return "damage"


class Evasive(Steady):
    """Boosts every dodge that it can."""

    def defence(self, rules: Rules, me: Fighter, attacker: Fighter) -> str:
        return "boosted dodge" if me.ap >= rules.defence_cost + rules.boost_cost else "dodge"


class Patient(Steady):
    """Holds until everyone else has spent their AP."""

    def action(self, rules: Rules, me: Fighter) -> str:
        return "hold"

    def step_in(self, rules: Rules, me: Fighter, last_chance: bool) -> str:
        return "step in" if last_chance else "wait"


class Counter(Steady):
    """Holds, and strikes straight after the next action."""

    def action(self, rules: Rules, me: Fighter) -> str:
        return "hold"


class Resourceful(Steady):
    """Uses whichever carried weapon gets most past the target's armor."""

    def weapon(self, rules: Rules, me: Fighter, target: Fighter) -> str:
        return max(me.weapons, key=lambda weapon: worth_in_stun(rules, me, target, weapon)).name


def worth_in_stun(rules: Rules, me: Fighter, target: Fighter, weapon: Weapon) -> int:
    if weapon.deals == "Stun":
        return damage(rules, me, weapon) - stun_stopped(rules, target)
    return (damage(rules, me, weapon) - wounds_stopped(rules, target)) * rules.stun_per_wound


TACTICS = (Steady, Reckless, Cautious, Precise, Brutal, Evasive, Patient, Counter, Resourceful)
