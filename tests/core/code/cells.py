"""Code as a designer's cell or game file would hold it."""

import itertools
import sys
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import workbench as wb

PREAMBLE = """
import dataclasses, datetime, enum, functools, itertools, math, random, secrets, time, typing
import numpy as np
from workbench import core
from workbench.games import matrix
"""
GAME = """
class Axe(core.Row):
    edge: int = core.entry(1, "Edge")
    def cut(self, rules): return sharpness(rules) + self.edge
class Rules(core.Rules):
    die: core.Dice = core.stated("d6", "Damage")
    axes: tuple[Axe, ...] = core.stated((Axe(name="axe"),), "Axes")
    def luck(self): return fortune(self)
class Character(core.Character):
    grit: int = core.level("Grit", default=2)
    @property
    def limit(self): return toughness(self.grit)
class Fighter(core.Fighter):
    REACH = 0
    axe: Axe
    limit: int
    hurt: int = core.tracked(0, lasting=True)
    @property
    def swing(self): return power(self) + self.REACH
    def status(self): return "Up"
BONUS = {"axe": 0}
def sharpness(rules): return 0
def fortune(rules): return 0
def toughness(grit): return 10 * grit
def power(fighter): return BONUS["axe"]
def enter(rules, sheet): return Fighter.from_sheet(sheet, axe=rules.axes[0], limit=sheet.limit)
def is_out(rules, fighter): return fighter.hurt >= fighter.limit
def card(rules, fighter): return core.Card(fighter.status(), harm=0)
def attack(rules, table, me, target):
    '''One blow.'''
    taken = table.roll(me, "hit", rules.die) + me.swing + me.axe.cut(rules) + rules.luck() + me.tactic.push(me)
    target.hurt += taken
    story = "{who} chops for {taken}"
    table.tell("damage", me, story, taken=taken)
def play_round(rules, table):
    for fighter in table.turns(): attack(rules, table, fighter, table.enemies(fighter)[0])
class Steady(core.Tactic):
    def push(self, me): return 0
game = core.Game(name="axes", rules=Rules, character=Character, fighter=Fighter, enter=enter, is_out=is_out,
                 card=card, play_round=play_round, attack=attack, tactics=[Steady])
"""
_numbers = itertools.count()


def cell(text):
    file = Path(f"cell{next(_numbers)}.py").resolve()
    file.write_text(text := PREAMBLE + dedent(text), encoding="utf-8")
    module = sys.modules[file.stem] = ModuleType(file.stem)
    module.__file__ = str(file)
    exec(compile(text, str(file), "exec"), vars(module))
    return module


def damage_cell(setup, body):
    """A house rule for matrix's damage, whose body may be several lines."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return cell(f"{setup}\ndef damage(rules, attacker, weapon):\n{lines}")


def game(old="", new=""):
    assert old in GAME
    Path("games").mkdir(exist_ok=True)
    Path("games/axes.py").write_text(PREAMBLE + GAME.replace(old, new), encoding="utf-8")
    return wb.load_game("axes")
