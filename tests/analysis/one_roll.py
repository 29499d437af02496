"""A game that can be solved by hand.

The foes last a round each, and then the party's first fighter rolls a d20. With every fighter's skill, charms and
tool it must beat the difficulty plus 2 for each foe; foes' skill counts against it. Each point is 5% of wins.
"""

from pathlib import Path

import workbench as wb

TEXT = """
from workbench import core
from workbench.core import Card, Dice, Game, Row, Tactic, entry, find, level, stated, tracked
class Tool(Row):
    bonus: int = entry(0, "What it adds", -20, 20)
class Rules(core.Rules):
    max_rounds: int = core.filled(50, "When a fight is given up", 1, 1000)
    dice: Dice = stated("d20", "The roll")
    difficulty: int = stated(0, "What it must beat", -500, 500)
    tools: tuple[Tool, ...] = stated((Tool(name="hands"), Tool(name="no. 2 axe"), Tool(name="rope")), "Tools")
class Character(core.Character):
    skill: int = level("Adds to the roll", high=500)
    tool: str = entry("hands", "What they hold", table="tools")
    charms: dict[str, int] = entry({"luck": 0}, "Adds to the roll", 0, 9)
class Fighter(core.Fighter):
    worth: int
    hp: int = tracked(10, lasting=True)
def enter(rules, sheet):
    return Fighter(worth=sheet.skill + sheet.charms["luck"] + find(rules.tools, sheet.tool).bonus)
def play_round(rules, table):
    me = table.fighters[0]
    foes = table.enemies(me)
    if table.round < len(foes):
        return
    total = table.roll(me, "attack", rules.dice) - rules.difficulty - 2 * len(foes)
    for each in table.fighters:
        total += each.worth if each.side == 0 else -each.worth
    for each in table.fighters:
        if (each.side == 0) != (total > 0):
            table.tell("damage", me if each.side else foes[0], "{target} falls", target=each, taken=each.hp)
            each.hp = 0
def attack(rules, table, me, target): pass
def is_out(rules, fighter): return fighter.hp <= 0
class Steady(Tactic): pass
game = Game(name="one_roll", rules=Rules, character=Character, fighter=Fighter, enter=enter, play_round=play_round,
            attack=attack, is_out=is_out, card=lambda rules, f: Card("Up", 1 - f.hp / 10), tactics=[Steady],
            characters=[Character(name="Hero", tool="no. 2 axe"), Character(name="St. Anne"), Character(name="Goblin")])
"""


def one_roll():
    """The rules, Hero, St. Anne and Goblin."""
    Path("games").mkdir(exist_ok=True)
    Path("games/one_roll.py").write_text(TEXT, encoding="utf-8")
    game = wb.load_game("one_roll")
    return game.Rules(), *game.game.roster.values()


def holds(table, truths, low="low", high="high"):
    return bool(((table[low] <= truths) & (table[high] >= truths)).all())
