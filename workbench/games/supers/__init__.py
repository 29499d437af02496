"""d10 superhero combat with three damage types, after an untitled draft on its designer's blog.

The designer asks that the draft not be published, so this holds only its mechanics, in our own words.
"""

from pathlib import Path

from workbench.core import Game, Ruling, read_table
from workbench.games.supers import attacks, cards, fighter, hints, rounds, sheet, tactics
from workbench.games.supers.attacks import attack_bonus, dodge_bonus
from workbench.games.supers.cards import soak_number
from workbench.games.supers.effects import Attack, Boost, Explosion, Healing, Power
from workbench.games.supers.fighter import Fighter, is_out
from workbench.games.supers.rules import DATA, Rules
from workbench.games.supers.sheet import Character, Device, Spell
from workbench.games.supers.tables import Armor, Critical, Weakness, Weapon
from workbench.games.supers.tactics import Steady
from workbench.games.supers.wounding import Soaked, damage, heal, lose_health, soak

game = Game(
    name="supers",
    title="Supers",
    credit="Mechanics from an untitled draft on its designer's blog, given here in our own words.",
    rulebook="rulebook.md",
    rules=Rules,
    rulings=read_table(DATA / "rulings.csv", Ruling),
    character=Character,
    characters=Path(__file__).parent / "roster",
    budget=sheet.budget,
    review=sheet.review,
    fighter=Fighter,
    enter=fighter.enter,
    play_round=rounds.play_round,
    objection=rounds.objection,
    is_out=is_out,
    comes_along=fighter.comes_along,
    attack=attacks.attack,
    tactics=tactics.TACTICS,
    card=cards.card,
    derived=cards.derived,
    prompts=cards.PROMPTS,
    hints=hints.HINTS,
)
roster = game.roster

__all__ = [
    "Armor",
    "Attack",
    "Boost",
    "Character",
    "Critical",
    "Device",
    "Explosion",
    "Fighter",
    "Healing",
    "Power",
    "Rules",
    "Soaked",
    "Spell",
    "Steady",
    "Weakness",
    "Weapon",
    "attack_bonus",
    "damage",
    "dodge_bonus",
    "game",
    "heal",
    "is_out",
    "lose_health",
    "roster",
    "soak",
    "soak_number",
]
