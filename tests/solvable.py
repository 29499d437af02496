"""A game of coin tosses, whose figures can be worked out by hand."""

from enum import Enum

from workbench import core


class Mood(Enum):
    calm = 1
    sore = 2


class Rules(core.Rules):
    needs: int = core.stated(4, "What a swing needs on a d6", 1, 7)
    names_target: bool = core.stated(True, "Whether damage is told with its target")


class Character(core.Character):
    health: int = core.level("Health", default=1, low=1, high=9)
    is_medic: bool = core.entry(False, "Helps the fallen up, and calls a wolf once")


class Fighter(core.Fighter):
    is_medic: bool
    health: int = core.tracked(0, lasting=True)
    rested: int = core.tracked(0, lasting=True)
    luck: int = core.tracked(3)  # which no rule uses
    mood: Mood = core.tracked(Mood.calm)
    uses: core.Counters = core.tracked(core.Counters({"call": 1}), lasting=True)
    marks: core.Conditions = core.tracked(core.Conditions(), lasting=True)


def enter(rules, sheet):
    return Fighter.from_sheet(sheet)


def is_out(rules, fighter):
    return fighter.health <= 0


def comes_along(rules, fighter):
    return fighter.health > 0 or not fighter.is_medic


def card(rules, fighter):
    return core.Card("Up" if fighter.health > 0 else "Down", 0)


def healed(rules):
    return 1


def attack(rules, table, me, target):
    style = table.choose(me, "style", "high", {"high": True, "low": True})
    table.tell("swing", me, "{who} swings {style}", style=style)
    if table.roll(me, "swing", "d6") >= rules.needs:
        target.health -= 1
        target.mood = Mood.sore
        target.marks.add("bruised", source=me)
        table.tell("damage", me, "{taken} damage", target=target if rules.names_target else None, taken=1)


def play_round(rules, table):
    for me in table.turns():
        fallen = [each for each in table.present() if each.side == me.side and each.health <= 0]
        if me.is_medic and fallen:
            fallen[0].health = healed(rules)
        elif me.is_medic and me.uses["call"]:
            me.uses.spend("call")
            table.bring_in("Wolf", me.side)
        else:
            enemies = table.enemies(me)
            attack(rules, table, me, table.choose_fighter(me, "target", enemies[:1], enemies))


def patch_up(rules, table):
    for fighter in table.present():
        fighter.rested += 1
        fighter.uses.refill()
        if fighter.health <= 0 and table.roll(fighter, "recovery", "d6") > 2:
            fighter.health = healed(rules)


class Steady(core.Tactic):
    pass


game = core.Game(
    name="tosses",
    rules=Rules,
    character=Character,
    fighter=Fighter,
    tactics=[Steady],
    enter=enter,
    is_out=is_out,
    comes_along=comes_along,
    card=card,
    play_round=play_round,
    attack=attack,
    summons=[Character(name="Wolf")],
)
RULES = Rules()
ANN, BOB, MEDIC = Character(name="Ann"), Character(name="Bob"), Character(name="Medic", is_medic=True)
