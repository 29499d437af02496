"""Climb, a small game with picks and levels, for the tests of both."""

from pathlib import Path

import workbench as wb

CLIMB = '''
from workbench import core
from workbench.core import *

class Feat(Pick):
    """Not the text of any subclass."""
    def damage(self, dealt): return dealt

class Mighty(Feat):
    """Add {extra} to your damage."""
    extra: int = entry(1, "Added", 0, 9)
    def damage(self, dealt): return dealt + self.extra

class Silent(Feat):
    pass

FEATS = (
    Mighty(name="power attack"),
    Mighty(name="cleave", needs="power attack", cost=2),
    Mighty(name="whirlwind", extra=3, needs="cleave, level 3"),
    Silent(name="careful", clashes="power attack"),
    Mighty(name="smash", needs="might 3 or cleave"),
    Silent(name="cantrip", needs="role wizard"),
    *(Mighty(name=f"knack {n}", extra=0, needs=[f"knack {n - 1}"] * (n % 3 > 0)) for n in range(KNACKS)),
)

class Rules(core.Rules):
    hp_a_level: int = filled(4, "Hit points for each level", 0, 20)
    feats: tuple[Feat, ...] = filled(FEATS, "Feats")

class Character(core.Character):
    role: str = entry("fighter", "Their class")
    level: int = level("Level", default=1, low=1, high=10)
    hit_points: int = level("Hit points", default=14, low=1, high=200)
    might: int = level("Added to damage", default=1, high=40)
    feats: tuple[str, ...] = entry((), "Feats", table="feats", most=lambda rules, sheet: 1 + sheet.level)

class Fighter(core.Fighter):
    might: int
    hit_points: int
    feats: tuple[Feat, ...]
    hp: int = tracked(0, lasting=True)
    uses: Counters = tracked(Counters(), lasting=True)
    MORE

def enter(rules, sheet):
    feats = tuple(find(rules.feats, name) for name in sheet.feats)
    uses = Counters({"surge": sheet.level} | ({"rage": 2} if sheet.level > 1 else {}))
    return Fighter.from_sheet(sheet, feats=feats, hp=sheet.hit_points, uses=uses, ENTER)

def advance(rules, sheet, level):
    might = {"wizard": min(level, 3), "prodigy": level + 4 * max(0, level - 6)}.get(sheet.role, level)
    gained = ["smash"] if sheet.role == "brute" and level >= 3 and "smash" not in sheet.feats else []
    hit_points = 10 + rules.hp_a_level * level
    return sheet.replace(level=level, hit_points=hit_points, might=might, feats=[*sheet.feats, *gained])

def attack(rules, table, me, foe):
    taken = table.roll(me, "damage", "d6") + me.might
    for feat in me.feats:
        taken = feat.damage(taken)
    if me.uses["surge"] and table.round == 1:
        me.uses.spend("surge")
    foe.hp = max(0, foe.hp - taken)
    table.tell("damage", me, "{who} deals {taken}", taken=taken, target=foe)

def play_round(rules, table):
    for me in table.turns():
        foes = table.enemies(me)
        attack(rules, table, me, foes[TARGET])

def breather(rules, table):
    for me in table.everyone():
        me.hp = min(me.hit_points, me.hp + table.roll(me, "healing", "d4"))

game = Game(name="climb", rules=Rules, character=Character, fighter=Fighter, enter=enter, play_round=play_round,
            is_out=lambda rules, me: me.hp <= 0, card=lambda rules, me: Card("Up", harm=0), advance=advance,
            attack=attack, derived=lambda rules, sheet, me: {"Best blow": 6 + me.might})
'''
AT_RANDOM = '(table.roll(me, "target", "d12") - 1) % len(foes)'


def climb(knacks=0, target=AT_RANDOM, more="", enter="", **replaced):
    """Loads the game. Each other keyword is a pair of texts: one in the game's file, and what to put in its place."""
    text = CLIMB
    for old, new in [("KNACKS", knacks), ("TARGET", target), ("MORE", more), ("ENTER", enter), *replaced.values()]:
        assert old in text
        text = text.replace(old, str(new))
    Path("games").mkdir(exist_ok=True)
    Path("games/climb.py").write_text(text, encoding="utf-8")
    return wb.load_game("climb")
