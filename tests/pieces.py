"""Small games that are made of the pieces."""

import textwrap
from pathlib import Path

import workbench as wb
from workbench.workspace.new_game import new_game

BARE = """
from workbench.core import *
from workbench import core
class Rules(core.Rules): pass
class Character(core.Character): pass
class Fighter(core.Fighter):
    hurt: int = tracked(0)
    zone: str = tracked("")
    conditions: Conditions = tracked(Conditions(), lasting=True)
class Scene(core.Scene):
    deck: Deck[PlayingCard] = tracked(Deck(playing_cards(2)))
    aspects: Conditions = tracked(Conditions())
    fate: int = tracked(3)
def attack(rules, table, me, target):
{attack}
    target.hurt += taken
    table.tell("damage", me, "{{target}} takes {{taken}}", target=target, taken=taken)
def play_round(rules, table):
    for me in table.turns():
        attack(rules, table, me, table.enemies(me)[0])
def is_out(rules, fighter): return fighter.hurt >= 12
def scene(rules, fighters): return Scene()
class Steady(Tactic): pass
game = Game(name="bare", rules=Rules, character=Character, fighter=Fighter, is_out=is_out, scene=scene, attack=attack,
            enter=lambda rules, sheet: Fighter(), card=lambda rules, f: Card("Up", f.hurt / 12), tactics=[Steady],
            play_round=play_round, places=Zones("zone", ["hall", "stairs", "roof"]), summons=[Character(name="Imp")])
"""


def bare(attack, *edits):
    """A game whose attack is these lines, which set `taken`; gives its rules and two characters."""
    Path("games").mkdir(exist_ok=True)
    text = BARE.format(attack=textwrap.indent(textwrap.dedent(attack).strip(), "    "))
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    Path("games/bare.py").write_text(text, encoding="utf-8")
    game = wb.load_game("bare")
    return game.Rules(), game.Character(name="A"), game.Character(name="B")


def starter(like):
    """A game from a starter. The d20 one is as it was released, since designers' games were written from that."""
    if like == "d20":
        Path("games").mkdir(exist_ok=True)
        text = (Path(__file__).parent / "frozen" / "d20-starter-2.py.txt").read_text(encoding="utf-8")
        Path("games/d20.py").write_text(text.replace("GAME_NAME", like).replace("GAME_TITLE", "D20"), encoding="utf-8")
    else:
        new_game(Path.cwd(), like, like)
    game = wb.load_game(like)
    return game.Rules(), game.roster
