"""A round, in the order of the draft's combat sequence."""

from workbench.games.matrix.attacks import attack
from workbench.games.matrix.fighter import Fighter, Table
from workbench.games.matrix.rules import Rules
from workbench.games.matrix.track import is_dead, is_out, penalty


def play_round(rules: Rules, table: Table) -> None:
    for fighter in table.everyone():
        if fighter.adept:
            try_effect(rules, table, fighter)
    for fighter in table.everyone():
        roll_ap(rules, table, fighter)
    table.set_order(initiative)
    take_actions(rules, table)
    if table.goes_on():
        for fighter in table.present():
            lose_unspent_ap(rules, table, fighter)
            recover(rules, table, fighter)


def try_effect(rules: Rules, table: Table, adept: Fighter) -> None:
    effect = table.choose_from(adept, "effect", adept.tactic.effect(rules, adept), adept.effects)
    if effect.name == "none":
        return
    total = adept.willpower - penalty(rules, adept) + table.roll(adept, "Willpower", rules.dice)
    needed = rules.effect_difficulty + effect.harder
    if total >= needed:
        adept.extra_ap = effect.speed * rules.speed_up_ap
        adept.stun = max(0, adept.stun - effect.recovery * rules.effect_recovery)
    story = "{who} tries {effect}: {total} needing {against}, " + ("it works" if total >= needed else "it fails")
    table.tell("effect", adept, story, effect=effect, total=total, against=needed, rule="effect_difficulty")


def roll_ap(rules: Rules, table: Table, fighter: Fighter) -> None:
    bonus = fighter.quickness - penalty(rules, fighter) + fighter.extra_ap
    roll = table.roll(fighter, "AP", rules.dice)
    fighter.ap = max(0, bonus + roll)
    fighter.extra_ap = 0
    fighter.holding = fighter.done = False
    story = "{who} has {ap} AP ({bonus}{roll:+})"
    table.tell("AP", fighter, story, ap=fighter.ap, bonus=bonus, roll=roll, rule="action_points")
    if fighter.ap < rules.attack_cost:
        table.tell("idle", fighter, "{who} has too few AP to attack", rule="attack_cost")


def join(rules: Rules, table: Table, newcomer: Fighter) -> None:
    """Someone who arrives once the order is set rolls their AP at once, and acts last."""
    if table.ordered_in == table.round:
        roll_ap(rules, table, newcomer)


def initiative(rules: Rules, fighter: Fighter) -> tuple[int, int]:
    return fighter.ap, fighter.quickness


def is_ready(rules: Rules, fighter: Fighter) -> bool:
    return fighter.ap >= rules.attack_cost and not fighter.holding and not fighter.done


def take_actions(rules: Rules, table: Table) -> None:
    while table.goes_on():
        ready = [fighter for fighter in table.order if is_ready(rules, fighter) and table.is_standing(fighter)]
        if not ready:
            if not holders_step_in(rules, table, "last chance"):
                return
        elif rules.turn_order == "passes":
            for fighter in table.turns():
                if is_ready(rules, fighter):
                    take_turn(rules, table, fighter)
        elif rules.turn_order == "most_ap":
            take_turn(rules, table, max(ready, key=lambda fighter: fighter.ap))
        else:
            take_turn(rules, table, ready[0])


def take_turn(rules: Rules, table: Table, fighter: Fighter) -> None:
    wish = fighter.tactic.action(rules, fighter)
    action = table.choose(fighter, "action", wish, {"attack": True, "hold": True, "only defend": True})
    if action == "attack":
        attack_someone(rules, table, fighter)
        holders_step_in(rules, table, "step in")
    elif action == "hold":
        fighter.holding = True
        table.tell("hold", fighter, "{who} holds, with {ap} AP", ap=fighter.ap, rule="holding")
    else:
        fighter.done = True
        table.tell("only defend", fighter, "{who} keeps {ap} AP for defence", ap=fighter.ap)


def attack_someone(rules: Rules, table: Table, attacker: Fighter) -> None:
    enemies = table.enemies(attacker)
    target = table.choose_fighter(attacker, "target", attacker.tactic.targets(rules, attacker, enemies), enemies)
    attack(rules, table, attacker, target)


def holders_step_in(rules: Rules, table: Table, moment: str) -> bool:
    """Ask the holders in order, afresh after each one who steps in. Did anyone?"""
    anyone = False
    while next_holder_steps_in(rules, table, "step in" if anyone else moment):
        anyone = True
    return anyone


def next_holder_steps_in(rules: Rules, table: Table, moment: str) -> bool:
    for holder in table.order:
        if holder.holding and table.may_act(holder) and holder.ap >= rules.attack_cost:
            wish = holder.tactic.step_in(rules, holder, moment == "last chance")
            if table.choose(holder, moment, wish, {"wait": True, "step in": True}) == "step in":
                holder.holding = False
                table.tell("step in", holder, "{who} steps in", rule="stepping_in")
                attack_someone(rules, table, holder)
                return True
    return False


def lose_unspent_ap(rules: Rules, table: Table, fighter: Fighter) -> None:
    if fighter.ap > 0:
        table.tell("spend", fighter, "", cost=fighter.ap, on="nothing", rule="lost_ap")
    fighter.ap = 0
    fighter.holding = fighter.done = False


def recover(rules: Rules, table: Table, fighter: Fighter) -> None:
    was_out = is_out(rules, fighter)
    if was_out and (is_dead(rules, fighter) or not rules.knocked_out_recover):
        return
    recovered = min(fighter.stun, recovery(rules, fighter))
    fighter.stun -= recovered
    if recovered:
        table.tell("recovery", fighter, "{who} recovers {recovered} Stun", recovered=recovered, rule="recovery")
    if was_out and not is_out(rules, fighter):
        table.tell("stand up", fighter, "{who} stands up", rule="knocked_out_recover")


def recovery(rules: Rules, fighter: Fighter) -> int:
    if rules.recovery == "current":
        return max(0, fighter.physique - penalty(rules, fighter))
    return fighter.physique if rules.recovery == "full" else 0
