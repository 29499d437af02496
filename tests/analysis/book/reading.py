"""Helpers that write a small game's book, and read a book as a player would."""

import re
from html import unescape
from pathlib import Path

from tests.tiny import tiny

TOP = """
from typing import Literal
REACH = 5
class Axe(Row):
    edge: int = entry(1, "Its edge")
AXES = (Axe(name="hatchet"), Axe(name="*big* <b>axe</b> {{ die }}", edge=3))
"""
RULES = """bonus: int = stated(2, "Added to damage")
    ties: Literal["mine", "yours"] = stated("mine", "Who wins a tie")
    axes: tuple[Axe, ...] = stated(AXES, "Axes")"""


def written(markdown, **parts):
    """Gives the rules of a game whose rulebook is this Markdown, or which has none."""
    game = 'characters=[Character(name="Hero", hp=90), Character(name="Orc", hp=40)],'
    game += "" if markdown is None else 'rulebook="tiny.md"'
    damage = 'table.roll(me, "damage", rules.die) + rules.bonus'
    module, _, _ = tiny(**{"top": TOP, "rules": RULES, "game": game, "damage": damage} | parts)
    if markdown is not None:
        Path("games/tiny.md").write_text(markdown, encoding="utf-8", newline="")
    return module.Rules()


def words(html):
    apart = re.sub(r"</?(div|p|td|th|li|br|h\d)\b[^>]*>", " ", str(html))
    return " ".join(unescape(re.sub("<[^>]*>", "", apart)).split())
