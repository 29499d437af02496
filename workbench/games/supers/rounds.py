"""A round: initiative, then one action each."""

from workbench.games.supers.attacks import attack
from workbench.games.supers.fighter import Fighter, Table, is_out
from workbench.games.supers.powers import granted, healing_powers, reflexes, works
from workbench.games.supers.rules import Rules
from workbench.games.supers.wounding import heal, lose_health, rounded


def play_round(rules: Rules, table: Table) -> None:
    if table.round == 1 or rules.initiative == "each_round":
        for fighter in table.everyone():
            roll_initiative(rules, table, fighter)
        table.set_order(initiative)
    for fighter in table.turns():
        start_turn(rules, table, fighter)
        if table.may_act(fighter):
            take_action(rules, table, fighter)
        fighter.interrupted = False


def roll_initiative(rules: Rules, table: Table, fighter: Fighter) -> None:
    fighter.initiative = reflexes(rules, fighter) + table.roll(fighter, "initiative", rules.dice)
    table.tell("initiative", fighter, "{who} has initiative {total}", total=fighter.initiative, rule="initiative")


def initiative(rules: Rules, fighter: Fighter) -> tuple[int, int]:
    return fighter.initiative, reflexes(rules, fighter)


def is_order_set(rules: Rules, table: Table) -> bool:
    return table.ordered_in >= (1 if rules.initiative == "once" else table.round)


def objection(rules: Rules, table: Table, fighter: Fighter, name: str, value: int) -> str | None:
    """Why a value that the game master sets would do nothing."""
    if name == "dead" and value and not is_out(rules, fighter):
        return "Only someone who is out can be dead. Set their health to 0 first."
    if name == "initiative" and is_order_set(rules, table):
        return "The order is already set, and initiative counts only until then."
    return None


def start_turn(rules: Rules, table: Table, fighter: Fighter) -> None:
    if fighter.bleeding:
        table.tell("bleeding", fighter, "{who} bleeds for {amount}", amount=fighter.bleeding, rule="bleeding")
        lose_health(rules, table, fighter, fighter.bleeding)
    if not is_out(rules, fighter):
        heal(rules, table, fighter, granted(rules, fighter, "regeneration"))
        for held in fighter.powers:
            if works(rules, fighter, held):
                held.power.start_turn(rules, table, fighter, held.level)


def take_action(rules: Rules, table: Table, fighter: Fighter) -> None:
    if fighter.lost_turns:
        fighter.lost_turns -= 1
        table.tell("idle", fighter, "{who} loses the turn", rule="criticals")
        return
    can_heal = len(healing_powers(rules, fighter)) > 0
    wish = fighter.tactic.action(rules, table, fighter)
    action = table.choose(fighter, "action", wish, {"attack": True, "pick up": fighter.dropped, "heal": can_heal})
    if action == "attack":
        enemies = table.enemies(fighter)
        target = table.choose_fighter(fighter, "target", fighter.tactic.targets(rules, fighter, enemies), enemies)
        attack(rules, table, fighter, target)
    elif action == "heal":
        heal_someone(rules, table, fighter)
    else:
        fighter.dropped = False
        table.tell("pick up", fighter, "{who} picks up what they dropped", rule="dropping")


def heal_someone(rules: Rules, table: Table, healer: Fighter) -> None:
    allies, powers = table.allies(healer), healing_powers(rules, healer)
    patient = table.choose_fighter(healer, "patient", healer.tactic.patients(rules, healer, allies), allies)
    power = table.choose_from(healer, "power", healer.tactic.cure(rules, healer, powers), powers)
    heal(rules, table, patient, table.roll(healer, "healing", rounded(rules, power.dice)))
    patient.bleeding = 0
