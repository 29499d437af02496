"""Which powers are working, and the totals that they feed."""

from workbench.games.supers.fighter import Ability, Fighter
from workbench.games.supers.rules import Rules


def works(rules: Rules, fighter: Fighter, ability: Ability) -> bool:
    if ability.fails_when == "dropped":
        return not fighter.dropped
    if ability.fails_when == "interrupted":
        return not fighter.interrupted
    if ability.fails_when == "wounded":
        return fighter.health * 2 > rules.health
    return True


def granted(rules: Rules, fighter: Fighter, effect: str) -> int:
    """What a fighter's working powers add to one total, such as "brawn" or "shield"."""
    total = 0
    for held in fighter.powers:
        if held.effect == effect and works(rules, fighter, held):
            total += held.power.gives(rules, fighter, held.level)
    return total


def healing_powers(rules: Rules, fighter: Fighter) -> list[Ability]:
    return [held for held in fighter.powers if held.power.is_healing and works(rules, fighter, held)]


def usable_attacks(rules: Rules, fighter: Fighter) -> list[Ability]:
    return [attack for attack in fighter.attacks if works(rules, fighter, attack)]


def brawn(rules: Rules, fighter: Fighter) -> int:
    return fighter.brawn + granted(rules, fighter, "brawn")


def coordination(rules: Rules, fighter: Fighter) -> int:
    return fighter.coordination + granted(rules, fighter, "coordination")


def reflexes(rules: Rules, fighter: Fighter) -> int:
    return fighter.reflexes + granted(rules, fighter, "reflexes")
