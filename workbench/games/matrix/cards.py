"""What the screens show of a fighter."""

from workbench.core import Card, Chances
from workbench.games.matrix.attacks import damage, defence, skill, stun_stopped, wounds_stopped
from workbench.games.matrix.fighter import Fighter
from workbench.games.matrix.rounds import recovery, roll_ap
from workbench.games.matrix.rules import FISTS, Rules
from workbench.games.matrix.sheet import Character
from workbench.games.matrix.track import CATEGORIES, category, penalty, state

PROMPTS = {
    "effect": "Does {who} try an effect?",
    "action": "What does {who} do?",
    "target": "Whom does {who} attack?",
    "defence": "Does {who} defend?",
    "defence boost": "Does {who} boost the dodge again?",
    "step in": "Does {who} step in?",
    "last chance": "Last chance: does {who} step in?",
}


def damage_words(amount: int, unit: str) -> str:
    return "1 Wound" if (amount, unit) == (1, "Wounds") else f"{amount} {unit}"


def card(rules: Rules, fighter: Fighter) -> Card:
    size = rules.stun_per_wound
    wounds, stun = "X" * int(fighter.wounds * size), "/" * int(fighter.stun)
    boxes = wounds + (stun if rules.track == "shared" else stun[len(wounds) :])
    names = (*CATEGORIES[1:], "Dead")[: rules.out_at]
    return Card(
        status=state(rules, fighter),
        harm=min(1, category(rules, fighter) / rules.out_at),
        facts={"AP": fighter.ap, "Penalty": -penalty(rules, fighter), "Stun": fighter.stun, "Wounds": fighter.wounds},
        tags=["holding"] * fighter.holding + ["only defending"] * fighter.done,
        track={name: boxes[at * size :][:size].ljust(size, ".") for at, name in enumerate(names)},
    )


def derived(rules: Rules, sheet: Character, fighter: Fighter) -> dict[str, object]:
    attacks = {
        f"Attack with {weapon.name}": f"{skill(rules, fighter, weapon)} + {rules.dice}, "
        f"for {damage_words(damage(rules, fighter, weapon), weapon.deals)}"
        for weapon in fighter.weapons
    }
    return {
        **attacks,
        "Dodge": f"{defence(rules, fighter, FISTS)} + {rules.dice}",
        "Stops": f"{stun_stopped(rules, fighter)} Stun, {damage_words(wounds_stopped(rules, fighter), 'Wounds')}",
        "Recovers": f"{recovery(rules, fighter)} Stun a round",
        "AP a round": Chances(roll_ap, "ap"),
    }
