"""Counts what a table would be asked in a fight, and what each fighter gets to do in it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.core.dice.distribution import Dice, as_dice
from workbench.core.figures.damage import DAMAGE_EVENT, TARGET
from workbench.core.figures.keys import ROUNDS, TIMES_DOWN
from workbench.simulation.feel.watching import WatchedTable

SCENES, DECISIONS, IDLE, OUT_FIRST = "scenes", "decisions", "idle", "out first"
TOLD_IDLE = "told idle"  # the idle rounds that the game itself reports, which are all that a log shows
WAITS, ROLLS_WAITED, CHOICES_WAITED = "waits", "rolls waited", "choices waited"


@dataclass
class Doings:
    """What happened in one fight or adventure. `by_row` has each fighter's counts, under the names above."""

    rolls: int = 0
    choices: int = 0
    first_side: int | None = None  # to act
    winner: int = 0
    rounds: int = 0
    by_row: dict[Hashable, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


class TakingPartTable(WatchedTable):
    """A roll or a choice counts exactly when the stepper would ask for it.

    A fighter acts if they roll, choose or change someone else in their own turn, or if they attack or deal damage. In a
    round that does not use `turns`, any choice is acting, and so is a roll after initiative until attacks are told.
    """

    _notes: Doings

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        self._holder: Any = None  # of the turn
        self._waiting_since: dict[int, tuple[int, int]] = {}  # by seat: the rolls and choices made by then
        self._have_acted: set[int] = set()
        self._in_scene: set[int] = set()
        self._tells_attacks = False
        self._begin_round()

    def _begin_round(self) -> None:
        # Each is used as an ordered set of seats, besides `_fallen`.
        self._acted: dict[int, None] = {}
        self._had_turn: dict[int, None] = {}
        self._chose: dict[int, None] = {}
        self._rolled: dict[int, None] = {}
        self._told_idle: dict[int, None] = {}
        self._fallen: dict[int, tuple[set[int], set[int], set[int]]] = {}  # who had acted, chosen and rolled by then

    def _play_round(self) -> None:
        self._begin_round()
        standing = self.standing()
        super()._play_round()
        if self._is_resting():
            return
        acted = self._actors(self._acted, self._chose, self._rolled)
        if acted and self._notes.first_side is None:
            self._notes.first_side = self.fighters[acted[0]].side
        is_cut_short = not self._has_next_round()
        for fighter in standing:
            seat, counts = fighter.seat, self._notes.by_row[fighter._figures_row]
            could_act = seat in self._had_turn if self._had_turn else not is_cut_short and seat not in self._fallen
            counts[ROUNDS] += 1
            counts[TOLD_IDLE] += seat in self._told_idle
            counts[IDLE] += seat in self._told_idle or (could_act and seat not in acted)
        for fighter in self.fighters:
            seat, counts = fighter.seat, self._notes.by_row[fighter._figures_row]
            if seat not in self._in_scene and (fighter in standing or seat in acted or seat in self._fallen):
                self._in_scene.add(seat)
                counts[SCENES] += 1
            # In a round with no turns, blows may be simultaneous, so acting after falling still counts.
            if seat in self._fallen and seat not in self._have_acted:
                before = self._actors(*self._fallen[seat]) if self._had_turn else acted
                counts[OUT_FIRST] += seat not in before
        self._have_acted.update(acted, self._fallen)

    def _actors(self, acted: Any, chose: Any, rolled: Any) -> list[int]:
        if self._had_turn:
            return list(acted)
        return list(dict.fromkeys([*acted, *chose] if self._tells_attacks else [*rolled, *chose, *acted]))

    def _notice(self, fighter: Any, what: str, counts: bool = True) -> None:
        super()._notice(fighter, what, counts)
        if what == TIMES_DOWN:
            self._fallen.setdefault(fighter.seat, (set(self._acted), set(self._chose), set(self._rolled)))
            self._waiting_since.pop(fighter.seat, None)

    # Turns

    def turns(self) -> Iterator[Any]:
        for fighter in super().turns():
            self._begin_turn(fighter)
            others = [(each, dict(vars(each))) for each in self.fighters if each is not fighter]
            try:
                yield fighter
            finally:  # a round may leave its loop early
                if fighter.seat not in self._acted and any(_has_changed(*each) for each in others):
                    self._acted[fighter.seat] = None
                self._end_turn(fighter)

    def start_turn(self, fighter: Any) -> None:
        super().start_turn(fighter)
        self._look()
        self._begin_turn(fighter)

    def end_turn(self, fighter: Any) -> None:
        super().end_turn(fighter)
        self._end_turn(fighter)

    def set_order(self, initiative: Any) -> None:
        super().set_order(initiative)
        self._rolled.clear()

    def _begin_turn(self, fighter: Any) -> None:
        if self.is_standing(fighter):
            self._end_wait(fighter)
        self._holder, self._had_turn[fighter.seat] = fighter, None

    def _end_turn(self, fighter: Any) -> None:
        self._holder = None
        if self.is_standing(fighter):
            self._begin_wait(fighter)

    def _begin_wait(self, fighter: Any) -> None:
        self._waiting_since[fighter.seat] = self._notes.rolls, self._notes.choices

    def _end_wait(self, fighter: Any) -> None:
        notes = self._notes
        rolls, choices = self._waiting_since.pop(fighter.seat, (notes.rolls, notes.choices))
        if (rolls, choices) != (notes.rolls, notes.choices) and not self._is_resting():
            waited = {WAITS: 1, ROLLS_WAITED: notes.rolls - rolls, CHOICES_WAITED: notes.choices - choices}
            notes.by_row[fighter._figures_row].update(waited)

    # Rolls, choices and events

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        if times > 0 and as_dice(dice).low != as_dice(dice).high:
            self._hear_roll(who)
        return super().roll(who, topic, dice, times)

    def _cast(self, who: Any, topic: str, dice: list[Dice], showing: Sequence[int]) -> tuple[list[int], int]:
        if dice:
            self._hear_roll(who)
        return super()._cast(who, topic, dice, showing)

    def _deal(self, who: Any, topic: str, deck: Any, pile: list[int]) -> int:
        self._hear_roll(who)
        return super()._deal(who, topic, deck, pile)

    def _roll_off(self, first: int, last: int) -> int:
        self._notes.rolls += 1
        return super()._roll_off(first, last)

    def ask(self, who: Any, topic: str, stand_in: str) -> str:
        self._hear_choice(who)
        return super().ask(who, topic, stand_in)

    def _decide(self, who: Any, topic: str, suggested: int, options: Sequence[Any], tied: int = 1) -> int:
        if len(options) > 1:
            self._hear_choice(who)
        return super()._decide(who, topic, suggested, options, tied)

    def tell(self, event: str, who: Any, story: str, /, **numbers: Any) -> None:
        super().tell(event, who, story, **numbers)
        if event == IDLE:
            self._told_idle[getattr(who, "seat", -1)] = None
        elif event == "attack" or (event == DAMAGE_EVENT and numbers.get(TARGET) not in (None, who)):
            self._hear_attack(who)
        elif self._holder and (event == "joins" or (who is self._holder and numbers.get(TARGET) not in (None, who))):
            self._acted[self._holder.seat] = None  # they have called someone in, or done something to someone

    def tell_attack(self, who: Any, *given: Any, **numbers: Any) -> None:  # type: ignore[override]
        super().tell_attack(who, *given, **numbers)
        self._hear_attack(who)

    def _hear_attack(self, who: Any) -> None:
        if getattr(who, "seat", -1) >= 0:
            self._acted[who.seat], self._tells_attacks = None, True

    def _hear_roll(self, who: Any) -> None:
        self._notes.rolls += 1
        if getattr(who, "seat", -1) >= 0:
            (self._acted if who is self._holder else self._rolled)[who.seat] = None

    def _hear_choice(self, who: Any) -> None:
        self._end_wait(who)
        self._notes.choices += 1
        self._notes.by_row[who._figures_row][DECISIONS] += 1
        if who.seat >= 0:
            (self._acted if who is self._holder else self._chose)[who.seat] = None
        if who is not self._holder:
            self._begin_wait(who)


def _has_changed(fighter: Any, before: dict[str, Any]) -> bool:
    now = vars(fighter)
    return any(now.get(name) is not value for name, value in before.items() if not name.startswith("_"))
