"""A game small enough to follow by hand, and a day in it."""

from workbench import core


class Rules(core.Rules):
    blow: core.Dice = core.stated("d4", "What a blow deals")


class Character(core.Character):
    most: int = core.level("Health", default=9, low=1, high=99)


class Fighter(core.Fighter):
    most: int
    health: int = core.tracked(0, lasting=True, low=-99)
    blows: int = core.tracked(0)


def enter(rules, sheet):
    return Fighter.from_sheet(sheet, health=sheet.most)


def is_out(rules, fighter):
    return fighter.health <= 0


def comes_along(rules, fighter):
    return fighter.health > -2


def card(rules, fighter):
    return core.Card("Up" if fighter.health > 0 else "Down" if comes_along(rules, fighter) else "Dead", 0)


def attack(rules, table, me, target):
    me.blows += 1
    mend(table, target, -table.roll(me, "blow", rules.blow))


def mend(table, fighter, amount):
    fighter.health = min(fighter.most, fighter.health + amount)
    table.tell("health", fighter, "{who} has {health}", health=fighter.health)


def play_round(rules, table):
    for me in table.turns():
        attack(rules, table, me, table.enemies(me)[0])


class Steady(core.Tactic):
    pass


SCOUT, KNIGHT = Character(name="Scout", most=1), Character(name="Knight", most=16)
RAT, BEAR = Character(name="Rat", most=5), Character(name="Bear", most=12)
game = core.Game(
    name="trek",
    rules=Rules,
    character=Character,
    fighter=Fighter,
    tactics=[Steady],
    enter=enter,
    play_round=play_round,
    is_out=is_out,
    attack=attack,
    card=card,
    comes_along=comes_along,
    characters=[SCOUT, KNIGHT, RAT, BEAR],
)


def short_rest(rules, table):
    for fighter in table.present():
        if table.goes_on():
            mend(table, fighter, table.roll(fighter, "mending", "d6"))
