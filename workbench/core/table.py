"""The `Table` is what a game's round calls on to roll dice, make choices, take turns and report events.

This base class plays automatically, from the seeded random stream and the fighters' tactics. The stepper and exact odds
use subclasses that override the hooks at the end. The compiler translates these methods like a game's own.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Generic, Protocol, Self, TypeVar

from workbench.core.deciders import FIRST_SIDES_SEAT, Decider
from workbench.core.dice.distribution import Dice, Group, as_dice, total_at
from workbench.core.dice.stream import draw_at
from workbench.core.dice.throw import ANY, Throw, groups_of, rolled_again, singly
from workbench.core.fighter import F, Fighter
from workbench.core.names import MOST_FIGHTERS, next_name
from workbench.core.pieces.deck import Deck, T
from workbench.core.pieces.effects import effects_on
from workbench.core.pieces.secrecy import Reveal
from workbench.core.rulebook import Rulebook
from workbench.core.story import Total

DRAW = NOBODY = -1
UNFINISHED = -2
NO_DICE = Dice("0")


class Ranged(Protocol):
    @property
    def up_to(self) -> int: ...


R = TypeVar("R", bound=Ranged)


class Table(Generic[F]):
    """What a round asks for every roll and choice, and tells what happened. The workbench makes it for you."""

    def __new__(cls, book: Any = None, *given: Any, **named: Any) -> Self:
        """Makes a table of a subclass that can play a tactic that is data, if anyone has such a tactic."""
        return object.__new__(book.table_extension.subclass_of(cls) if book and book.table_extension else cls)

    def __init__(self, book: Rulebook, rules: Any, fighters: list[F], scene: Any = None, key: int = 0) -> None:
        self._book = book
        self._rules = rules
        self._key = key
        self._draws = 0
        self._reveals: list[Reveal] = []  # kept up only by tables at which somebody looks
        self.fighters = fighters
        self.order = list(fighters)
        self._decides_outcome = book.game.decides_outcome
        self._set_rest(int(book.is_rest))
        self._set_scene(scene)
        self._seat_deciders()
        self.round = 0
        self.ordered_in = 0  # the round in which the order was last set
        if book.table_extension:
            book.table_extension(self)

    def _set_rest(self, rest: int) -> None:
        self._rest = rest  # 0 in a scene, and otherwise which of the rulebook's rests and challenges, from 1
        self._is_challenge = int(rest > 0 and self._book.challenges[rest - 1])
        self._verdict = UNFINISHED if self._is_challenge else 0

    def _set_scene(self, scene: Any) -> None:
        self._scene = scene
        self._has_effects = self._may_have_effects()
        if scene is not None:  # otherwise the name is free for a game's own use
            self.scene = scene

    def _may_have_effects(self) -> bool:
        return self._book.may_make_effects or any(map(effects_on, (self._scene, *self.fighters)))

    def _seat_deciders(self) -> None:
        self._deciders = self._book.deciders(self._rules, self.fighters)
        if self._book.has_game_master:  # otherwise the name is free for a game's own use
            self.game_master: Any = self._deciders[0]

    # Who is there

    def whole_side(self, side: int) -> Any:
        """Gives a side, counted from 0, as someone who can choose and roll. It has its first member's tactic."""
        for decider in self._deciders:
            if side >= 0 and decider.seat == FIRST_SIDES_SEAT - side:
                return decider
        raise ValueError(f"there is no side {side} here; sides are counted from 0")

    def is_standing(self, fighter: F) -> bool:
        return not fighter.left and not self._book.is_out(self._rules, fighter)

    def standing(self) -> list[F]:
        """Lists everyone who is still in the fight, in turn order."""
        return [fighter for fighter in self.order if self.is_standing(fighter)]

    def present(self) -> list[F]:
        """Lists everyone who has not left, whether standing or fallen."""
        return [fighter for fighter in self.fighters if not fighter.left]

    def enemies(self, fighter: F) -> list[F]:
        return [other for other in self.fighters if other.side != fighter.side and self.is_standing(other)]

    def allies(self, fighter: F) -> list[F]:
        """Lists the standing members of a fighter's side, the fighter included."""
        return [other for other in self.fighters if other.side == fighter.side and self.is_standing(other)]

    def other_allies(self, fighter: F) -> list[F]:
        """Lists the standing members of a fighter's side, without the fighter."""
        return [other for other in self.allies(fighter) if other.seat != fighter.seat]

    def is_over(self) -> bool:
        return not self._rest and self._outcome() != UNFINISHED

    def last_side_standing(self) -> int | None:
        """Gives the only side still standing, or NOBODY if all are out, or None while there are several."""
        side = self._survivor()
        return None if side == UNFINISHED else side

    def bring_in(self, name: str, side: int) -> F:
        """Adds one of the game's `summons` to a side, last in the turn order."""
        if len(self.fighters) >= MOST_FIGHTERS or not any(fighter.side == side for fighter in self.fighters):
            raise ValueError(f"{name} needs a side that is in the fight, and a fight of under {MOST_FIGHTERS} fighters")
        newcomer = self._summoned(name, side)
        self.fighters.append(newcomer)
        self.order.append(newcomer)
        self.tell("joins", newcomer, "{who} joins the fight", character=name)
        return newcomer

    def leave(self, fighter: F, how: str = "fled") -> None:
        """Takes a fighter out of the fight. `how` is their status from now on, such as "fled" or "conceded"."""
        fighter.left, fighter.how_left = True, how
        self.tell("leaves", fighter, "{who} has {how}", how=how)

    # Whose go it is

    def everyone(self) -> Iterator[F]:
        """Yields each standing fighter, for things that all do at once. It goes on even if the fight is won."""
        for fighter in self.fighters:
            self._pause()
            if self.is_standing(fighter):
                yield fighter

    def turns(self) -> Iterator[F]:
        """Yields, in turn order, each fighter who may act when their turn comes. The dying are out, but get a turn."""
        for fighter in self.order:
            has_turn = self.may_act(fighter) or (
                self._book.is_dying(self._rules, fighter)
                and not (fighter.left or self.is_standing(fighter) or self.is_over())
            )
            # Effects count the turn of someone who is down or has left all the same, or they would never end.
            is_counted = self._keeps_effects() and not self._is_resting() and (has_turn or not self.is_over())
            if is_counted:
                self._pass_turn(fighter, True)
            if has_turn:
                yield fighter
            if is_counted:
                self._pass_turn(fighter, False)

    def start_turn(self, fighter: F) -> None:
        """Counts the start of a fighter's turn off everyone's Effects. It is for a round that does not use `turns`."""
        self._pass_turn(fighter, True)

    def end_turn(self, fighter: F) -> None:
        """Counts the end of a fighter's turn off everyone's Effects. It is for a round that does not use `turns`."""
        self._pass_turn(fighter, False)

    def _pass_turn(self, fighter: F, is_start: bool) -> None:
        for bearer in self.fighters:
            self._pass_for(bearer, fighter.seat, bearer is fighter, is_start)
        self._pass_for_scene(fighter.seat, fighter is self.order[0], is_start)

    # The compiler has its own forms of these three, since it finds Effects by their declared types.

    def _keeps_effects(self) -> bool:
        return self._has_effects

    def _pass_for(self, holder: object, seat: int, is_bearers: bool, is_start: bool) -> None:
        for effects in effects_on(holder):
            effects.pass_turn(seat, is_bearers, is_start)

    def _pass_for_scene(self, seat: int, is_first: bool, is_start: bool) -> None:
        self._pass_for(self._scene, seat, is_first, is_start)

    # Pauses and the order

    def goes_on(self) -> bool:
        """Pause between actions, where the game master's word applies; then say whether the fight goes on."""
        self._pause()
        return not self.is_over()

    def may_act(self, fighter: F) -> bool:
        self._pause()
        if self._decides_outcome or self._rest:
            return self.is_standing(fighter) and not self.is_over()
        return self.is_standing(fighter) and self._survivor() not in (DRAW, fighter.side)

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

    def roll(self, who: F, topic: str, dice: Dice | str, times: int = 1) -> int:
        """Roll the dice, or a pool of `times` of them, and give the total."""
        total = 0
        for _ in range(times):
            total += total_at(as_dice(dice), self._draw())
        return total

    def roll_on(self, who: F, topic: str, dice: Dice | str, rows: Sequence[R]) -> R:
        """Rolls, and gives the row with the lowest `up_to` that the roll does not pass, or else the highest row."""
        rolled = self.roll(who, topic, dice)
        return min(rows, key=lambda row: (row.up_to < rolled, abs(row.up_to - rolled)))

    def throw(
        self, who: F, topic: str, dice: Dice | str, times: int = 1, plus: Dice | str = NO_DICE, plus_times: int = 1
    ) -> Throw:
        """Rolls, and keeps each die's face. A pool is `times` the dice, and `plus_times` the `plus` dice."""
        groups = groups_of(as_dice(dice), times)
        for group in groups_of(as_dice(plus), plus_times):
            groups.append(group)
        flat = as_dice(dice).flat * max(0, times) + as_dice(plus).flat * max(0, plus_times)
        return self._thrown(who, topic, groups, flat)

    def reroll(self, who: F, topic: str, throw: Throw, keep: Sequence[int] = (), most: int = ANY) -> Throw:
        """Rolls again the dice that show no face in `keep`. With `most`, only so many of the lowest are rolled."""
        each, dice = list(throw._dice()), singly(throw.groups)
        places = rolled_again(each, keep, most)
        faces, modifier = self._cast(who, topic, [dice[at] for at in places], [each[at] for at in places])
        for at in range(len(places)):
            each[places[at]] = faces[at]
        return Throw(throw.groups, each, throw.flat, throw.modifier + modifier)

    def draw(self, who: F, topic: str, deck: Deck[T]) -> T:
        """Draws a card, which stays in hand until it is discarded."""
        return deck._take(self._deal(who, topic, deck, deck._pile()))

    def ask(self, who: F, topic: str, stand_in: str) -> str:
        """Asks a player for free text. Automatic play gives the stand-in."""
        return stand_in

    def choose(self, who: F, topic: str, suggested: str, options: Mapping[str, bool]) -> str:
        """Chooses one of the options whose value is true. If the suggestion is barred, it takes the first allowed."""
        if suggested not in options:
            raise ValueError(f"{who.name}'s tactic chose {suggested!r} for {topic}; the options are {list(options)}")
        allowed = [option for option in options if options[option]]
        if not allowed:
            raise ValueError(f"{who.name} has no legal answer for {topic}")
        return allowed[self._decide(who, topic, allowed.index(suggested) if options[suggested] else 0, allowed)]

    def choose_from(self, who: F, topic: str, suggested: str, things: Sequence[T]) -> T:
        """Chooses one of some named things, such as weapons. If none has the suggested name, it takes the first."""
        at = 0
        for each in range(1, len(things)):
            if things[each].name == suggested:
                at = each
        return things[self._decide(who, topic, at, things)]

    def choose_fighter(self, who: F, topic: str, favourites: Sequence[F], candidates: Sequence[F]) -> F:
        """Chooses one of the candidates. A tactic takes one of its favourites, by a fair roll."""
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

    def reveal(self, name: str, who: Any = None, *, for_good: bool = False) -> None:
        """Shows a secret to all: one holder's, or everyone's together. It takes in this round's rolls and choices.

        A value is secret again in the next round, or when its holder next rolls, draws or chooses in secret, unless
        it is revealed `for_good`.
        """
        self.tell("reveal", who, "")

    def conceal(self, name: str, who: Any = None) -> None:
        """Makes a revealed value secret again, for one holder or for everyone."""

    # The fight as a whole

    def _outcome(self) -> int:
        """Gives the side that has won, or DRAW, or UNFINISHED."""
        if self._rest:
            goes_on = any(fighter.side == 0 or not self._is_challenge for fighter in self.standing())
            return self._verdict if goes_on else DRAW
        if not self._decides_outcome:
            return self._survivor()
        winner = self._book.outcome(self._rules, self)
        if winner is None:
            return UNFINISHED
        if winner < NOBODY or not any(fighter.side >= winner for fighter in self.fighters):
            raise ValueError(f"the game's outcome is {winner}, but must be a side from 0, NOBODY or None")
        return int(winner)

    def _survivor(self) -> int:
        side = DRAW
        for fighter in self.fighters:
            if fighter.side != side and self.is_standing(fighter):
                if side != DRAW:
                    return UNFINISHED
                side = fighter.side
        return side

    def _has_next_round(self) -> bool:
        if self._is_challenge:
            return bool(self.round < self._rules.max_rounds and self._outcome() == UNFINISHED)
        if self._rest:
            return self.round == 0
        return bool(self.round < self._rules.max_rounds and not self.is_over())

    def _play_round(self) -> None:
        self.round += 1
        self._book.play_round(self._rules, self)

    def _is_resting(self) -> bool:
        return self._rest > 0 and not self._is_challenge

    def _settle(self, ending: str | None) -> None:
        """Takes what a round of a challenge has returned."""
        if ending is not None:
            if ending not in ("won", "lost"):
                raise ValueError(f'a challenge\'s round must return "won", "lost" or nothing, and it gave {ending!r}')
            self._verdict = 0 if ending == "won" else DRAW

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

    def _thrown(self, who: F, topic: str, groups: list[Group], flat: int) -> Throw:
        each, modifier = self._cast(who, topic, singly(groups), ())
        return Throw(groups, each, flat, modifier)

    def _cast(self, who: F, topic: str, dice: list[Dice], showing: Sequence[int]) -> tuple[list[int], int]:
        """Gives each die's result, and the game master's modifier. `showing` is for dice that are rolled again."""
        return [total_at(die, self._draw()) for die in dice], 0

    def _deal(self, who: F, topic: str, deck: Deck[Any], pile: list[int]) -> int:
        return pile[self._lot(len(pile))]

    def _summoned(self, name: str, side: int) -> F:
        fighter: Any = self._book.fighter(self._rules, self._book.summons(name))
        self._book.seat(self._rules, fighter, next_name(name, self._names()), side, len(self.fighters))
        return fighter  # type: ignore[no-any-return]

    def _names(self) -> list[str]:
        return [fighter.name for fighter in self.fighters]

    def _pause(self) -> None:
        pass


# A game may keep values of its own on the table under any plain name, so the rest of the package uses these functions.


def rulebook_of(table: Table[Any]) -> Rulebook:
    return table._book


def rules_of(table: Table[Any]) -> Any:
    return table._rules


def deciders_of(table: Table[Any]) -> list[Decider]:
    """Lists the game master and the sides as groups, so far as the game uses them."""
    return table._deciders


def reveals_of(table: Table[Any]) -> list[Reveal]:
    """Lists the secret values that are open to all just now."""
    return table._reveals


def scene_of(table: Table[Any]) -> Any:
    """Gives the table's Scene, or None in a game that has none."""
    return table._scene
