"""Small games with something planted in them for a learner to find."""

from pathlib import Path

import workbench as wb

RACE = """
from workbench import core
from workbench.core import *
class Rules(core.Rules):
    goal: int = filled(12, "What wins", 1, 99)
class Character(core.Character): pass
class Fighter(core.Fighter):
    score: int = tracked(0)
    bluff: int = 0
    _secret: int = 0
    marks: dict[str, int] = tracked({{}}, lasting=True)
def turn(rules, table, me, foe):
{turn}
def play_round(rules, table):
    for me in table.turns():
        turn(rules, table, me, table.fighters[1 - me.seat])
def is_out(rules, fighter): return False
def outcome(rules, table):
    return next((each.side for each in table.fighters if each.score >= rules.goal), None)
game = Game(name="race", rules=Rules, character=Character, fighter=Fighter, is_out=is_out, attack=turn,
            enter=lambda rules, sheet: Fighter(), card=lambda rules, f: Card("Up", 0), play_round=play_round,
            outcome=outcome)
"""
# "leap" is always best and "nap" never helps; a roll is worth taking again when it is low.
PLANTED = """
    move = table.choose(me, "move", "walk", {"walk": True, "leap": True, "nap": True})
    if move != "nap":
        roll = table.roll(me, "pace", "d6")
        if table.choose(me, "again", "keep", {"keep": True, "reroll": True}) == "reroll":
            roll = table.roll(me, "pace", "d6")
        me.score += roll + (move == "leap")
"""


def race(turn=PLANTED):
    """A race to 12 with no tactic of its own, whose turn is these lines. Gives its rules and two runners."""
    Path("games").mkdir(exist_ok=True)
    Path("games/race.py").write_text(RACE.format(turn=turn.strip("\n")), encoding="utf-8")
    game = wb.load_game("race")
    return game.Rules(), game.Character(name="Hare"), game.Character(name="Tortoise")
