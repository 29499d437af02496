"""What a game is made of. A game imports these names and nothing else of ours."""

from workbench.core.dice.distribution import Dice
from workbench.core.fields import REQUIRED, entry, filled, inferred, level, stated
from workbench.core.fighter import Fighter, Tactic, tracked
from workbench.core.files.tables import read_table
from workbench.core.game import Game
from workbench.core.model import Row, find
from workbench.core.rules import Rules, Ruling
from workbench.core.sheet import Character
from workbench.core.table import Table
from workbench.core.views import Budget, Card, Chances, Remark

__all__ = [
    "REQUIRED",
    "Budget",
    "Card",
    "Chances",
    "Character",
    "Dice",
    "Fighter",
    "Game",
    "Remark",
    "Row",
    "Rules",
    "Ruling",
    "Table",
    "Tactic",
    "entry",
    "filled",
    "find",
    "inferred",
    "level",
    "read_table",
    "stated",
    "tracked",
]
