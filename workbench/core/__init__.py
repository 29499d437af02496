"""What a game is made of. A game imports these names and nothing else of ours."""

from workbench.core.adventure import Adventure
from workbench.core.building.level_up import LevelUp
from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import Throw
from workbench.core.fields import REQUIRED, entry, filled, inferred, level, stated
from workbench.core.fighter import Fighter, Scene, Tactic, tracked
from workbench.core.files.tables import read_table
from workbench.core.game import Game
from workbench.core.lineup import Challenge, placed
from workbench.core.model import Row, find
from workbench.core.picks.pick import Pick
from workbench.core.picks.requirements import take_picks
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Boxes, Clock, Counters
from workbench.core.pieces.deck import Deck, PlayingCard, playing_cards
from workbench.core.pieces.effects import Effects
from workbench.core.pieces.places import Line, Zones
from workbench.core.rules import Rules, Ruling
from workbench.core.sheet import Character
from workbench.core.table import NOBODY, Table
from workbench.core.views import Budget, Card, Chances, Hint, Remark

__all__ = [
    "NOBODY",
    "REQUIRED",
    "Adventure",
    "Boxes",
    "Budget",
    "Card",
    "Challenge",
    "Chances",
    "Character",
    "Clock",
    "Conditions",
    "Counters",
    "Deck",
    "Dice",
    "Effects",
    "Fighter",
    "Game",
    "Hint",
    "LevelUp",
    "Line",
    "Pick",
    "PlayingCard",
    "Remark",
    "Row",
    "Rules",
    "Ruling",
    "Scene",
    "Table",
    "Tactic",
    "Throw",
    "Zones",
    "entry",
    "filled",
    "find",
    "inferred",
    "level",
    "placed",
    "playing_cards",
    "read_table",
    "stated",
    "take_picks",
    "tracked",
]
