"""A deck of cards. The table draws from it, at random or as a person says, so its order is never kept."""

import re
from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from workbench.core.errors import BadInput, folded, match, quoted, whole_number
from workbench.core.pieces.piece import Piece

IN_PILE, IN_HAND, DISCARDED = 0, 1, 2
MOST_CARDS = 1_000
SUITS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
FACES = {11: "jack", 12: "queen", 13: "king", 14: "ace"}
JOKER = 15


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


class PlayingCard(NamedTuple):
    """One of the cards that `playing_cards` gives."""

    name: str  # "Q♠", "red joker"
    rank: int  # 2 to 10, 11 for a jack, 14 for an ace and 15 for a joker
    suit: str  # "spades"; a joker's is ""
    value: int  # different for each card: by rank, then clubs, diamonds, hearts, spades


def playing_cards(jokers: int = 0) -> tuple[PlayingCard, ...]:
    """Return the 52 cards of an ordinary pack, and up to two jokers, for a `Deck`."""
    faces = [
        (f"{FACES.get(rank, str(rank))[: 1 + (rank == 10)].upper()}{sign}", rank, suit)
        for rank in range(2, 15)
        for suit, sign in SUITS.items()
    ]
    faces += [(f"{colour} joker", JOKER, "") for colour in ("black", "red")[: whole_number("jokers", jokers, 0, 2)]]
    return tuple(PlayingCard(*face, value) for value, face in enumerate(faces, 1))


class Deck(Piece, Generic[T]):
    """A pile to draw from, of any things that have a `.name`, such as `playing_cards()`. A name may repeat."""

    cards: tuple[T, ...]
    _where: list[int]

    def __init__(self, cards: Sequence[T]) -> None:
        if not 0 < len(cards) <= MOST_CARDS or not all(isinstance(getattr(card, "name", None), str) for card in cards):
            raise BadInput(f"A deck is 1 to {MOST_CARDS:,} things that each have a name, not {quoted(cards)}.")
        self.cards, self._where = tuple(cards), [IN_PILE] * len(cards)

    @property
    def left(self) -> int:
        """How many are still to be drawn."""
        return sum(1 for where in self._where if where == IN_PILE)

    def discard(self, card: T) -> None:
        for at in range(len(self.cards)):
            if self._where[at] == IN_HAND and self.cards[at].name == card.name:
                self._where[at] = DISCARDED
                return
        raise ValueError(f"{card.name} cannot be discarded, because nobody holds it")

    def discard_all(self) -> None:
        """Every card that has been drawn."""
        self._move(IN_HAND, DISCARDED)

    def shuffle(self) -> None:
        """The discards go back in. That also happens when a card is drawn and none is left."""
        self._move(DISCARDED, IN_PILE)

    def _move(self, source: int, goal: int) -> None:
        for at in range(len(self.cards)):
            if self._where[at] == source:
                self._where[at] = goal

    def _pile(self) -> list[int]:
        if not self.left:
            self.shuffle()
        if not self.left:
            raise ValueError("every card of the deck is in somebody's hand: discard some")
        return [at for at in range(len(self.cards)) if self._where[at] == IN_PILE]

    def _take(self, at: int) -> T:
        self._where[at] = IN_HAND
        return self.cards[at]

    def parts(self) -> dict[str, int]:
        return {"shuffled": False}

    def set_part(self, part: str, value: object) -> None:
        """True for "shuffled" puts the discards back. True or false for a card's name puts it in or out of the pile."""
        is_set = value if isinstance(value, bool) else bool(whole_number(part, value, 0, 1))
        if folded(part) != "shuffled":
            name = card_named(part, [card.name for card in self.cards])
            places = [at for at, card in enumerate(self.cards) if card.name == name]
            at = next((at for at in places if (self._where[at] == IN_PILE) != is_set), places[0])
            self._where[at] = IN_PILE if is_set else DISCARDED
        elif is_set:
            self.shuffle()

    def __str__(self) -> str:
        return f"{self.left} of {len(self.cards)} left"


def card_named(typed: object, names: Sequence[str]) -> str:
    """The card that was meant: by its name, or for a playing card also as "qs" or "queen of spades"."""
    text = folded(str(getattr(typed, "name", typed))).translate(str.maketrans("♧♢♡♤", "♣♦♥♠", "_\ufe0f"))
    for suit, sign in SUITS.items():
        text = re.sub(rf"^(\d+|jack|queen|king|ace|[jqka])(of)?({suit}?|{suit[0]})$", rf"\1{sign}", text)
    text = re.sub(r"^(jack|queen|king|ace)(?=\W$)", lambda found: found[0][0], text)
    exact = [name for name in names if folded(name) == folded(str(typed))]
    near = [name for name in names if folded(name).replace("_", "") == text or (text == "joker" and "joker" in name)]
    return next(iter(exact + near), None) or match("card left called", typed, dict.fromkeys(names))
