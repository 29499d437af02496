"""A table mixin that remembers the present action and lets a learned tactic overrule the script's choices.

It is mixed in only when someone has a learned tactic, so other fights pay nothing for it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import ANY, Throw
from workbench.core.pieces.deck import Deck, T
from workbench.core.table import NO_DICE, Table
from workbench.learning.player import ANYONE, DecisionRecord, Player, best_fighters, best_named, place_of
from workbench.learning.senses import Memory, concerns, forget, note_choice, note_faces, note_roll


class LearnerTable(Table[Any]):
    _players: tuple[Player, ...]
    _memory: Memory
    _diary: DecisionRecord

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        total = super().roll(who, topic, dice, times)
        concerns(self._memory, who)
        note_roll(self._memory, total)
        return total

    def throw(
        self, who: Any, topic: str, dice: Dice | str, times: int = 1, plus: Dice | str = NO_DICE, plus_times: int = 1
    ) -> Throw:
        return self._seen(who, super().throw(who, topic, dice, times, plus, plus_times))

    def reroll(self, who: Any, topic: str, throw: Throw, keep: Sequence[int] = (), most: int = ANY) -> Throw:
        return self._seen(who, super().reroll(who, topic, throw, keep, most))

    def draw(self, who: Any, topic: str, deck: Deck[T]) -> T:
        card = super().draw(who, topic, deck)
        concerns(self._memory, who)
        self._memory.card = next(at for at, each in enumerate(deck.cards) if each.name == card.name)
        return card

    def choose(self, who: Any, topic: str, suggested: str, options: Mapping[str, bool]) -> str:
        names = [name for name in options if options[name]]
        if len(names) > 1 and suggested in options:
            suggested = names[self._revised(who, topic, names, names.index(suggested) if options[suggested] else 0)]
        chosen = super().choose(who, topic, suggested, options)
        self._hear(who, topic, chosen)
        return chosen

    def choose_from(self, who: Any, topic: str, suggested: str, things: Sequence[T]) -> T:
        if len(things) > 1:
            names = [thing.name for thing in things]
            suggested = names[self._revised(who, topic, names, names.index(suggested) if suggested in names else 0)]
        chosen = super().choose_from(who, topic, suggested, things)
        self._hear(who, topic, chosen.name)
        return chosen

    def choose_fighter(self, who: Any, topic: str, favourites: Sequence[Any], candidates: Sequence[Any]) -> Any:
        if len(candidates) > 1:
            favourites = self._favourites(who, topic, favourites, candidates)
        chosen = super().choose_fighter(who, topic, favourites, candidates)
        concerns(self._memory, who)
        concerns(self._memory, chosen)
        return chosen

    def _revised(self, who: Any, topic: str, names: list[str], wish: int) -> int:
        for player in self._players:
            if player.name == who.tactic.name:
                return best_named(self, player, who, topic, names, wish)
        return wish

    def _favourites(self, who: Any, topic: str, favourites: Sequence[Any], candidates: Sequence[Any]) -> list[Any]:
        for player in self._players:
            if player.name == who.tactic.name and (place := place_of(player, topic, ANYONE)) >= 0:
                return best_fighters(self, player, who, place, favourites, candidates)
        return list(favourites)

    def _hear(self, who: Any, topic: str, chosen: str) -> None:
        concerns(self._memory, who)
        note_choice(self._memory, topic, chosen)

    def _seen(self, who: Any, throw: Throw) -> Throw:
        concerns(self._memory, who)
        note_roll(self._memory, throw.total)
        if any(player.reads_faces for player in self._players):  # which exact odds must then go through one by one
            note_faces(self._memory, throw._dice())
        return throw

    def _pause(self) -> None:
        super()._pause()
        forget(self._memory)

    def _play_round(self) -> None:
        forget(self._memory)
        self._memory.lots = 0
        super()._play_round()


class LearnerExtension:
    """Holds a rulebook's learned tactics, and attaches them to each table that is made for that rulebook."""

    table_class: Any = LearnerTable

    def __init__(self, players: Sequence[Player], part: int = 0) -> None:
        self.players, self.diary, self._part = tuple(players), DecisionRecord(), part

    def subclass_of(self, cls: Any) -> type:
        return _mixed(self.table_class, cls)

    def __call__(self, table: Any) -> None:
        table._players, table._memory, table._diary = self.players, Memory(), self.diary
        table._part = self._part  # a simulated adventure's tables then set their own


@cache
def _mixed(watched: type, cls: type) -> type:
    return watched if cls is Table else type(cls.__name__, (watched, cls), {})
