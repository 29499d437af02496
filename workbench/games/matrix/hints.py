"""What the screens say beside each option and roll. A parameter is the variable of that name in the rule that asks."""

from workbench.core import Hint
from workbench.games.matrix.attacks import damage, defence, skill
from workbench.games.matrix.cards import damage_words
from workbench.games.matrix.fighter import Fighter
from workbench.games.matrix.rules import POOR, Effect, Rules, Weapon
from workbench.games.matrix.track import penalty, state


def for_ap(cost: int, text: str, who: Fighter) -> Hint:
    return Hint(text, cost=f"{cost} AP", barred=f"costs {cost} AP, and {who.name} has {who.ap}")


def effect(rules: Rules, who: Fighter) -> dict[str, str]:
    return {each.name: effect_in_words(rules, each) for each in who.effects}


def effect_in_words(rules: Rules, effect: Effect) -> str:
    gains = [f"+{effect.speed * rules.speed_up_ap} AP"] if effect.speed else []
    gains += [f"{effect.recovery * rules.effect_recovery} Stun off"] if effect.recovery else []
    return f"{' and '.join(gains)}, on a Willpower roll" if gains else ""


def willpower(rules: Rules, who: Fighter, effect: Effect) -> Hint:
    return Hint(adds=who.willpower - penalty(rules, who), needs=rules.effect_difficulty + effect.harder)


def action_points(bonus: int) -> Hint:
    return Hint("AP to spend this round", adds=bonus)


def action(rules: Rules, who: Fighter) -> dict[str, Hint | str]:
    return {
        "attack": for_ap(rules.attack_cost, "Strike", who),
        "hold": "Step in later",
        "only defend": "End attacks",
    }


def step_in(rules: Rules, who: Fighter, moment: str) -> dict[str, Hint | str]:
    waiting = "Unspent AP are lost" if moment == "last chance" else "Keep holding"
    return {"wait": waiting, "step in": for_ap(rules.attack_cost, "Attack now", who)}


def target(rules: Rules, enemies: list[Fighter]) -> dict[str, str]:
    return {each.name: f"{state(rules, each)}, {each.ap} AP" for each in enemies}


def weapon(rules: Rules, who: Fighter) -> dict[str, str]:
    return {
        each.name: f"{skill(rules, who, each):+}, {damage_words(damage(rules, who, each), each.deals)}"
        for each in who.weapons
    }


def boost(rules: Rules, who: Fighter) -> dict[str, Hint]:
    return {
        "roll": for_ap(rules.boost_cost, "+1", who),
        "damage": for_ap(rules.boost_cost, f"+{rules.damage_boost}", who),
    }


def defend(rules: Rules, who: Fighter, weapon: Weapon) -> dict[str, Hint | str]:
    boosted = for_ap(rules.defence_cost + rules.boost_cost, "+1 more", who)
    return {
        "none": "It hits" if rules.undefended == "automatic" else f"Hit on {POOR}+",
        "dodge": for_ap(rules.defence_cost, f"{defence(rules, who, weapon):+}", who),
        "boosted dodge": boosted if rules.max_boosts else "",
    }


def defence_boost(rules: Rules, who: Fighter) -> dict[str, Hint]:
    return {"boost again": for_ap(rules.boost_cost, "+1", who)}


def attack_roll(rules: Rules, bonus: int, defends: bool) -> Hint:
    if not defends:
        return Hint(adds=bonus, needs=POOR)
    return Hint(f"Must {'match' if rules.ties == 'attacker' else 'beat'} the defence", adds=bonus)


def defence_roll(rules: Rules, defence_bonus: int, bonus: int, roll: int) -> Hint:
    must, lead = ("beat", 1) if rules.ties == "attacker" else ("match", 0)
    return Hint(f"Must {must} the attack", adds=defence_bonus, needs=bonus + roll + lead)


HINTS = {
    "effect": effect,
    "Willpower": willpower,
    "AP": action_points,
    "action": action,
    "step in": step_in,
    "last chance": step_in,
    "target": target,
    "weapon": weapon,
    "boost": boost,
    "defence": defend,
    "defence boost": defence_boost,
    "attack": attack_roll,
    "defence roll": defence_roll,
}
