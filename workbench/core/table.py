"""The table that a round is played at: it rolls, asks, keeps the turn order and hears what happened.

This one plays by itself, from the seeded stream and the fighters' tactics. The stepper's table and the one that
enumerates odds override the hooks at the end. The compiler reads these methods just as it reads a game's functions.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, Protocol, TypeVar

from workbench.core.dice.distribution import Dice, total_at
from workbench.core.dice.stream import draw_at
from workbench.core.fighter import F, Fighter
from workbench.core.rulebook import Rulebook
from workbench.core.story import Total

DRAW = -1
UNFINISHED = -2


class Named(Protocol):
    @property
    def name(self) -> str: ...


T = TypeVar("T", bound=Named)


class Table(Generic[F]):
    def __init__(self, book: Rulebook, rules: Any, fighters: list[F], key: int = 0) -> None:
        self._book = book
        self._rules = rules
        self._key = key
        self._draws = 0
        self.fighters = fighters
        self.order = list(fighters)
        self.round = 0
        self.ordered_in = 0  # the round in which the order was last set

    # Who is there

    def is_standing(self, fighter: F) -> bool:
        return not fighter.left and not self._book.is_out(self._rules, fighter)

    def standing(self) -> list[F]:
        """Everyone still in the fight, in turn order."""
        return [fighter for fighter in self.order if self.is_standing(fighter)]

    def present(self) -> list[F]:
        """Everyone, standing or fallen, whom the game master has not taken out."""
        return [fighter for fighter in self.fighters if not fighter.left]

    def enemies(self, fighter: F) -> list[F]:
        return [other for other in self.fighters if other.side != fighter.side and self.is_standing(other)]

    def allies(self, fighter: F) -> list[F]:
        """The standing members of a fighter's side, the fighter included."""
        return [other for other in self.fighters if other.side == fighter.side and self.is_standing(other)]

    def is_over(self) -> bool:
        return self._outcome() != UNFINISHED

    # Whose go it is

    def everyone(self) -> Iterator[F]:
        """Each standing fighter, for things that all do at once: a knockout on the way does not end it."""
        for fighter in self.fighters:
            self._pause()
            if self.is_standing(fighter):
                yield fighter

    def turns(self) -> Iterator[F]:
        """Each fighter in turn order who may act when their turn comes."""
        for fighter in self.order:
            if self.may_act(fighter):
                yield fighter

    def goes_on(self) -> bool:
        """Pause between actions, where the game master's word applies; then say whether the fight goes on."""
        self._pause()
        return not self.is_over()

    def may_act(self, fighter: F) -> bool:
        self._pause()
        return self.is_standing(fighter) and any(
            other.side != fighter.side and self.is_standing(other) for other in self.fighters
        )

    def set_order(self, initiative: Callable[[Any, F], Any]) -> None:
        """Order the standing by `initiative(rules, fighter)`, highest first, with a fair roll-off among equals."""
        order, rules, self.ordered_in = self.order, self._rules, self.round
        standing = fallen = 0
        for fighter in self.fighters:
            if self.is_standing(fighter):
                at = standing
                while at > 0 and initiative(rules, fighter) > initiative(rules, order[at - 1]):
                    order[at] = order[at - 1]
                    at -= 1
                order[at] = fighter
                standing += 1
            else:
                fallen += 1
                order[-fallen] = fighter
        for first in range(standing - 1):
            last = first
            while last + 1 < standing and initiative(rules, order[first]) == initiative(rules, order[last + 1]):
                last += 1
            if last > first:
                winner = self._roll_off(first, last)
                order[first], order[winner] = order[winner], order[first]

    # Chance, choice and story

    def roll(self, who: F, topic: str, dice: Dice, times: int = 1) -> int:
        """Roll the dice, or a pool of `times` of them, and give the total."""
        total = 0
        for _ in range(times):
            total += total_at(dice, self._draw())
        return total

    def choose(self, who: F, topic: str, suggested: str, options: Mapping[str, bool]) -> str:
        """One of the options whose value is true. A tactic that suggests a barred one gets the first allowed."""
        if suggested not in options:
            raise ValueError(f"{who.name}'s tactic chose {suggested!r} for {topic}; the options are {list(options)}")
        allowed = [option for option in options if options[option]]
        if not allowed:
            raise ValueError(f"{who.name} has no legal answer for {topic}")
        return allowed[self._decide(who, topic, allowed.index(suggested) if options[suggested] else 0, allowed)]

    def choose_from(self, who: F, topic: str, suggested: str, things: Sequence[T]) -> T:
        """One of some named things, such as weapons. A tactic that names none of them gets the first."""
        at = 0
        for each in range(len(things)):
            if things[each].name == suggested:
                at = each
        return things[self._decide(who, topic, at, things)]

    def choose_fighter(self, who: F, topic: str, favourites: Sequence[F], candidates: Sequence[F]) -> F:
        """One of the candidates. The tactic takes one of its favourites, by a fair roll."""
        favourite = favourites[self._lot(len(favourites)) if len(favourites) > 1 else 0]
        for at in range(len(candidates)):
            if candidates[at] is favourite:
                return candidates[self._decide(who, topic, at, candidates, len(favourites))]
        raise ValueError(f"{who.name}'s tactic chose {favourite.name} for {topic}, who cannot be chosen")

    def tell(self, event: str, who: Fighter, story: str, /, **numbers: Any) -> None:
        """Say what happened. `story` is filled from `numbers`; a [part in brackets] goes if its numbers are 0."""

    def tell_attack(
        self, who: Fighter, target: Fighter, hit: bool, total: Total = None, against: Total = None, /, **numbers: Any
    ) -> None:
        """Tell an attack. A sum is `(bonus, roll)` or a number; `numbers` may add `weapon`, `critical` and `caught`."""

    def tell_damage(
        self, who: Fighter, target: Fighter, dealt: int, stages: Mapping[str, int], taken: int, /, **numbers: Any
    ) -> None:
        """Tell damage, with what each stage did to it in words, such as `{"stopped by armor": 2}`."""

    # The fight as a whole

    def _outcome(self) -> int:
        """The side that alone is standing, or DRAW, or UNFINISHED."""
        side = DRAW
        for fighter in self.fighters:
            if fighter.side != side and self.is_standing(fighter):
                if side != DRAW:
                    return UNFINISHED
                side = fighter.side
        return side

    def _has_next_round(self) -> bool:
        return bool(self.round < self._rules.max_rounds and not self.is_over())

    def _play_round(self) -> None:
        self.round += 1
        self._book.play_round(self._rules, self)

    def _draw(self) -> int:
        self._draws += 1
        return draw_at(self._key, self._draws)

    def _lot(self, count: int) -> int:
        return (self._draw() >> 30) * count >> 32

    # Hooks

    def _roll_off(self, first: int, last: int) -> int:
        return first + self._lot(last - first + 1)

    def _decide(self, who: F, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        return suggested

    def _pause(self) -> None:
        pass
