"""A game whose heroes and monsters have different sheets, with encounters and a chase."""

import workbench as wb
from workbench.core.files.folders import locate

MONSTERS = "name,hp,bite\nWolf,5,d4\nOgre,14,d8\n"
GAME = """
from pathlib import Path

from workbench import core
from workbench.core import Adventure, Card, Challenge, Dice, Game, entry, level, stated, tracked


class Rules(core.Rules):
    lead: int = stated(6, "How far ahead the party must get", 1, 30)


class Hero(core.Character):
    might: int = level("Added to damage", 2, 0, 5)
    calls: bool = entry(False, "Whether they start by calling a pup")


class Monster(core.Character):
    hp: int = level("Hit points", 5, 1, 40)
    bite: Dice = entry("d4", "Its damage")


class Fighter(core.Fighter):
    hp: int = tracked(20, lasting=True, low=-99)
    might: int = 0
    weapon: Dice = Dice("d6")
    calls: bool = False


class Day(core.Scene):
    noise: int = tracked(0, lasting=True)


class Pursuit(Day):
    gap: int = tracked(0, low=-99)


def enter(rules, sheet):
    if isinstance(sheet, Monster):
        return Fighter(hp=sheet.hp, weapon=sheet.bite)
    return Fighter.from_sheet(sheet)


def attack(rules, table, me, foe):
    dealt = table.roll(me, "damage", me.weapon) + me.might
    foe.hp -= dealt
    table.tell_damage(me, foe, dealt, {}, dealt)


def play_round(rules, table):
    table.scene.noise += 1
    for me in table.turns():
        if me.calls:
            me.calls = False
            table.bring_in("Pup", me.side)
        attack(rules, table, me, table.enemies(me)[0])


def day(rules, fighters):
    return Day()


def head_start(rules, fighters):
    return Pursuit(gap=2)


def stride(table, me):
    return table.roll(me, "running", "d6")


def chase(rules, table):
    table.scene.noise += 1
    for me in table.turns():
        table.scene.gap += stride(table, me) if me.side == 0 else -stride(table, me)
    if table.scene.gap >= rules.lead:
        return "won"
    if table.scene.gap <= 0:
        return "lost"


def encounters(roster):
    knight, wolf = roster["Knight"], roster["Wolf"]
    run = Challenge(chase, foes=[wolf], scene=head_start)
    return {"Den": "Knight, Druid v 2 Wolf", "The long way": Adventure(knight, wolf, run, roster["Ogre"])}


game = Game(
    name="wilds",
    rules=Rules,
    character=[Hero, Monster],
    fighter=Fighter,
    enter=enter,
    play_round=play_round,
    attack=attack,
    scene=day,
    is_out=lambda rules, me: me.hp <= 0,
    card=lambda rules, me: Card(f"{me.hp} hp", 0),
    characters=[Hero(name="Knight"), Hero(name="Druid", might=0, calls=True), Path(__file__).with_name("wilds.csv")],
    summons=[Monster(name="Pup", hp=2)],
    encounters=encounters,
)
roster = game.roster
"""


def wilds(*edits):
    """Writes the game into the workspace, with each (old, new) edit made, and loads it."""
    text, folder = GAME, locate("games")
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    folder.mkdir(exist_ok=True)
    (folder / "wilds.csv").write_text(MONSTERS, encoding="utf-8")
    (folder / "wilds.py").write_text(text, encoding="utf-8")
    return wb.load_game("wilds")
