"""Cinematic action-point combat, after Edward Wedig's fan draft "Fudge: The Matrix" on Steffan O'Sullivan's Fudge."""

from pathlib import Path

from workbench.core import Game, Ruling, read_table
from workbench.games.matrix import attacks, cards, fighter, hints, rounds, sheet, tactics
from workbench.games.matrix.attacks import damage, defence, skill, stun_stopped, wounds_stopped
from workbench.games.matrix.fighter import Fighter
from workbench.games.matrix.rounds import initiative, recovery
from workbench.games.matrix.rules import DATA, Armor, Effect, Rules, Weapon
from workbench.games.matrix.sheet import Character
from workbench.games.matrix.tactics import Steady
from workbench.games.matrix.track import category, comes_along, is_out, penalty

game = Game(
    name="matrix",
    title="Fudge: The Matrix",
    credit="Mechanics from Edward Wedig's fan draft, built on Steffan O'Sullivan's Fudge.",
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
    join=rounds.join,
    is_out=is_out,
    comes_along=comes_along,
    attack=attacks.lone_attack,
    tactics=tactics.TACTICS,
    spends="ap",
    card=cards.card,
    derived=cards.derived,
    prompts=cards.PROMPTS,
    hints=hints.HINTS,
)
roster = game.roster

__all__ = [
    "Armor",
    "Character",
    "Effect",
    "Fighter",
    "Rules",
    "Steady",
    "Weapon",
    "category",
    "damage",
    "defence",
    "game",
    "initiative",
    "is_out",
    "penalty",
    "recovery",
    "roster",
    "skill",
    "stun_stopped",
    "wounds_stopped",
]
