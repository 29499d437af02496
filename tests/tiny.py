"""A very small game with gaps in it, into which a test writes the code that it is about."""

from pathlib import Path

import workbench as wb

TINY = """
from workbench import core
from workbench.core import *
{top}
class Rules(core.Rules):
    die: Dice = stated("d6", "Damage")
    {rules}
class Character(core.Character):
    hp: int = level("Hit points", default=10, low=1, high=100)
    {sheet}
class Fighter(core.Fighter):
    hp: int = tracked(0, lasting=True)
    bonus: int = tracked(0)
    {fighter}
def enter(rules, sheet): return Fighter.from_sheet(sheet, {enter})
def is_out(rules, fighter): return fighter.hp <= 0
def card(rules, fighter): return Card("Up", harm=0, facts=dict())
def attack(rules, table, me, foe):
    {before}
    taken = {damage}
    foe.hp -= taken
    table.tell("damage", me, "A hit", taken=taken, target=foe)
    {after}
def play_round(rules, table):
    for me in table.turns():
        attack(rules, table, me, table.enemies(me)[0])
{more}
game = Game(name="tiny", rules=Rules, character=Character, fighter=Fighter, enter=enter, is_out=is_out, card=card,
            play_round=play_round, attack=attack, {game})
"""


def tiny(**parts):
    """A designer's small game, with `parts` written into it. Gives its module, a hero and an orc."""
    blank = dict.fromkeys(["top", "rules", "sheet", "fighter", "enter", "before", "after", "more", "game"], "")
    Path("games").mkdir(exist_ok=True)
    usual = blank | {"damage": 'table.roll(me, "damage", rules.die) + me.bonus'}
    Path("games/tiny.py").write_text(TINY.format(**usual | parts), encoding="utf-8")
    game = wb.load_game("tiny")
    return game, game.Character(name="Hero", hp=90), game.Character(name="Orc")
