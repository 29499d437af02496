"""A table mixin that remembers the present action and lets a learned tactic overrule the script's choices.

It is mixed in only when someone has a learned tactic, so other fights pay nothing for it.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.core.dice.throw import ANY, Throw
from workbench.core.pieces.deck import Deck, T
from workbench.core.pieces.secrecy import check_secret, close_value, end_reveals, open_value
from workbench.core.table import NO_DICE, Table, rulebook_of
from workbench.learning.memory import AIMED, CHOSE, DREW, ROLLED, SHOWED, THREW, Memory, forget, note, open_topic
from workbench.learning.player import ANYONE, DecisionRecord, Player, best_fighters, best_named, place_of


class LearnerTable(Table[Any]):
    _players: tuple[Player, ...]
    _memory: Memory
    _diary: DecisionRecord

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        total = super().roll(who, topic, dice, times)
        note(self._memory, ROLLED, who, topic, total, "")
        return total

    def throw(
        self, who: Any, topic: str, dice: Dice | str, times: int = 1, plus: Dice | str = NO_DICE, plus_times: int = 1
    ) -> Throw:
        return self._seen(who, topic, super().throw(who, topic, dice, times, plus, plus_times))

    def reroll(self, who: Any, topic: str, throw: Throw, keep: Sequence[int] = (), most: int = ANY) -> Throw:
        return self._seen(who, topic, super().reroll(who, topic, throw, keep, most))

    def draw(self, who: Any, topic: str, deck: Deck[T]) -> T:
        card = super().draw(who, topic, deck)
        place = next(at for at, each in enumerate(deck.cards) if each.name == card.name)
        note(self._memory, DREW, who, topic, place, "")
        return card

    def choose(self, who: Any, topic: str, suggested: str, options: Mapping[str, bool]) -> str:
        names = [name for name in options if options[name]]
        if len(names) > 1 and suggested in options:
            suggested = names[self._revised(who, topic, names, names.index(suggested) if options[suggested] else 0)]
        chosen = super().choose(who, topic, suggested, options)
        note(self._memory, CHOSE, who, topic, 0, chosen)
        return chosen

    def choose_from(self, who: Any, topic: str, suggested: str, things: Sequence[T]) -> T:
        if len(things) > 1:
            names = [thing.name for thing in things]
            suggested = names[self._revised(who, topic, names, names.index(suggested) if suggested in names else 0)]
        chosen = super().choose_from(who, topic, suggested, things)
        note(self._memory, CHOSE, who, topic, 0, chosen.name)
        return chosen

    def choose_fighter(self, who: Any, topic: str, favourites: Sequence[Any], candidates: Sequence[Any]) -> Any:
        if len(candidates) > 1:
            favourites = self._favourites(who, topic, favourites, candidates)
        chosen = super().choose_fighter(who, topic, favourites, candidates)
        note(self._memory, AIMED, who, topic, chosen.seat, "")
        return chosen

    def reveal(self, name: str, who: Any = None, *, for_good: bool = False) -> None:
        super().reveal(name, who, for_good=for_good)
        check_secret(self._memory.secrets, name)
        open_value(self._memory.reveals, self.fighters, name, who, for_good)
        open_topic(self._memory, name, who)

    def conceal(self, name: str, who: Any = None) -> None:
        check_secret(self._memory.secrets, name)
        close_value(self._memory.reveals, name, who)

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

    def _seen(self, who: Any, topic: str, throw: Throw) -> Throw:
        note(self._memory, ROLLED, who, topic, throw.total, "")
        if any(player.reads_faces for player in self._players):  # which exact odds must then go through one by one
            note(self._memory, THREW, who, topic, 0, "")
            for face in throw._dice():
                note(self._memory, SHOWED, who, topic, face, "")
        return throw

    def _pause(self) -> None:
        super()._pause()
        forget(self._memory)

    def _play_round(self) -> None:
        forget(self._memory)
        end_reveals(self._memory.reveals, None)
        self._memory.lots = 0
        super()._play_round()


class LearnerExtension:
    """Holds a rulebook's learned tactics, and attaches them to each table that is made for that rulebook."""

    table_class: Any = LearnerTable

    def __init__(self, players: Sequence[Player], part: int = 0) -> None:
        self.players, self.diary, self._part = tuple(players), DecisionRecord(), part
        self.hides_topics = any(player.hidden for player in players)

    def subclass_of(self, cls: Any) -> type:
        return _mixed(self.table_class, cls)

    def __call__(self, table: Any) -> None:
        secrets = list(rulebook_of(table).game.secrets.items())
        table._reveals.clear()  # exact odds use one table again and again
        table._memory = Memory(secrets, table._reveals, bool(secrets) or self.hides_topics)
        table._players, table._diary = self.players, self.diary
        table._part = self._part  # a simulated adventure's tables then set their own


@cache
def _mixed(watched: type, cls: type) -> type:
    return watched if cls is Table else type(cls.__name__, (watched, cls), {})
