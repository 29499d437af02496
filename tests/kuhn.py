"""Kuhn poker, whose best play is known exactly: three cards, one each, an ante of 1 and a single bet of 1."""

from pathlib import Path

import workbench as wb

KUHN = """
from workbench import core
from workbench.core import *

JACK, QUEEN, KING = 11, 12, 13
CARDS = tuple(card for card in playing_cards() if card.suit == "spades" and JACK <= card.rank <= KING)

class Rules(core.Rules): pass
class Character(core.Character): pass
class Player(core.Fighter):
    hand: int = tracked(0)
    chips: int = tracked(0)
class Felt(core.Scene):
    deck: Deck[PlayingCard] = tracked(Deck(CARDS))
    winner: int = -1

class Balanced(Tactic):
    def bets(self, me, foe, whim): return me.side == 1 and (me.hand == KING or (me.hand == JACK and whim <= 2))
    def calls(self, me, foe, whim): return me.hand == KING or (me.hand == QUEEN and whim <= 2)
class Random(Tactic):
    def bets(self, me, foe, whim): return whim <= 3
    def calls(self, me, foe, whim): return whim <= 3
class Cheat(Tactic):
    def bets(self, me, foe, whim): return me.hand > foe.hand or foe.hand == QUEEN
    def calls(self, me, foe, whim): return me.hand > foe.hand

def bets(table, me, foe):
    wish = "bet" if me.tactic.bets(me, foe, table.roll(me, "whim", "d6")) else "check"
    return table.choose(me, "opening", wish, {"check": True, "bet": True}) == "bet"

def calls(table, me, foe):
    wish = "call" if me.tactic.calls(me, foe, table.roll(me, "whim", "d6")) else "fold"
    return table.choose(me, "reply", wish, {"fold": True, "call": True}) == "call"

def pay(table, winner, loser, chips):
    winner.chips += chips
    loser.chips -= chips
    table.scene.winner = winner.side
    table.tell("pot", winner, "{who} wins {chips}", chips=chips)

def show_down(table, me, foe, chips):
    table.reveal("hand")
    if me.hand > foe.hand: pay(table, me, foe, chips)
    else: pay(table, foe, me, chips)

def answer_bet(table, bettor, other):
    if calls(table, other, bettor): show_down(table, bettor, other, 2)
    else: pay(table, bettor, other, 1)

def play_hand(rules, table, first, second):
    first.hand = table.draw(first, "deal", table.scene.deck).rank
    second.hand = table.draw(second, "deal", table.scene.deck).rank
    if bets(table, first, second): answer_bet(table, first, second)
    elif bets(table, second, first): answer_bet(table, second, first)
    else: show_down(table, first, second, 1)

def card(rules, me):
    return Card("Playing", harm=0, facts=dict(Hand=me.hand, Chips=me.chips), tags=["king"] if me.hand == KING else [])

game = Game(
    name="kuhn", rules=Rules, character=Character, fighter=Player, card=card, tactics=[Balanced, Random, Cheat],
    enter=lambda rules, sheet: Player(), is_out=lambda rules, me: False, scene=lambda rules, fighters: Felt(),
    play_round=lambda rules, table: play_hand(rules, table, table.fighters[0], table.fighters[1]), attack=play_hand,
    outcome=lambda rules, table: None if table.scene.winner < 0 else table.scene.winner,
    secrets=dict(hand="holder", deal="holder", whim="holder"),
    characters=[Character(name="Ann"), Character(name="Bob")],
)
"""


def kuhn(first="balanced", second="balanced"):
    """Gives the rules, and Ann and Bob with these tactics."""
    Path("games").mkdir(exist_ok=True)
    Path("games/kuhn.py").write_text(KUHN, encoding="utf-8")
    game = wb.load_game("kuhn")
    return game.Rules(), game.Character(name="Ann", tactic=first), game.Character(name="Bob", tactic=second)


def chips(rules, table):
    return table.fighters[0].chips
