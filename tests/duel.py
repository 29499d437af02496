"""A duel whose feel has been solved exactly. Each round the first strikes, then the second; a hit takes 1."""

from workbench import core


class Rules(core.Rules):
    penalty: int = core.stated(0, "What any wound takes off the chance to hit, in sixths", 0, 6)
    arrows: int = core.stated(99, "Strikes that each can make before tiring, when they hit one time in six", 0, 99)
    rests_in: int = core.stated(0, "The round in which the second side does nothing", 0, 9)
    tells: bool = core.stated(True, "Whether damage is told")
    chooses: bool = core.stated(False, "Whether a striker chooses how")


class Character(core.Character):
    health: int = core.level("Health", default=3, low=1, high=20)
    hits: int = core.level("Sixths of strikes that hit", default=3, low=0, high=6)


class Fighter(core.Fighter):
    hits: int
    health: int = core.tracked(0, lasting=True)
    shaken: int = core.tracked(0, lasting=True)
    strikes: int = core.tracked(0)


def enter(rules, sheet):
    return Fighter.from_sheet(sheet)


def is_out(rules, fighter):
    return fighter.health <= 0


def card(rules, fighter):
    return core.Card("Up" if fighter.health > 0 else "Down", 0)


def attack(rules, table, me, foe):
    if rules.chooses:
        table.choose(me, "style", "high", {"high": True, "low": True})
    needs = me.hits - me.shaken if me.strikes < rules.arrows else 1
    me.strikes += 1
    if table.roll(me, "strike", "d6") <= needs:
        foe.health -= 1
        foe.shaken = rules.penalty
        if rules.tells:
            table.tell("damage", me, "{who} hits", target=foe, taken=1)


def play_round(rules, table):
    for me in table.turns():
        if me.side == 0 or table.round != rules.rests_in:
            attack(rules, table, me, table.enemies(me)[0])


game = core.Game(
    name="duel",
    rules=Rules,
    character=Character,
    fighter=Fighter,
    enter=enter,
    is_out=is_out,
    card=card,
    play_round=play_round,
    attack=attack,
)
RULES = Rules()
ANN, BOB = Character(name="Ann", hits=2), Character(name="Bob")
CAT, DAN = Character(name="Cat", hits=5), Character(name="Dan", health=4, hits=4)
