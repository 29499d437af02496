"""Measures what being hurt costs, by playing a round twice on the same dice: as it was, and with one fighter healed.

Comparing hurt rounds with unhurt ones would not do, since hurt rounds come later, when spells have been spent.
"""

import copy
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from workbench.core.code.plain_state import outline
from workbench.core.fighter import condition
from workbench.core.figures.keys import DEALT, end_values
from workbench.core.lineup import Entrant, Lineup, seated
from workbench.simulation.feel.watching import WatchedFights, WatchedTable
from workbench.simulation.figures.simulated_table import figures_of

SURVEYED = 60  # fights, to find which values are wounds
TOGETHER = 0.9  # of a value's changes must come with a wound, for it to be a part of being hurt
Pairs = dict[Hashable, list[float]]  # by row: what was achieved hurt, and healed, and in how many rounds


@dataclass
class _Survey:
    """Finds the tracked values that being hurt consists of."""

    fresh: dict[Hashable, Any]
    wounds: set[str] = field(default_factory=set)  # those that `is_out` or the card's harm goes by
    changes: Counter[frozenset[str]] = field(default_factory=Counter)  # that came together, between two pauses
    has_damage: bool = False  # told, with who dealt it

    def hurts(self) -> set[str]:
        """Adds the values that change only along with a wound, such as a penalty that is kept apart."""
        every, with_wound = Counter[str](), Counter[str]()
        for names, count in self.changes.items():
            every.update(dict.fromkeys(names, count))
            with_wound.update(dict.fromkeys(names if names & self.wounds else (), count))
        return self.wounds | {name for name in every if with_wound[name] >= TOGETHER * every[name]}


class _SurveyTable(WatchedTable):
    _notes: _Survey
    _last: dict[int, dict[str, Any]]

    def _play_round(self) -> None:
        self._last = self._values()
        super()._play_round()
        for fighter in self.fighters:
            if fresh := self._notes.fresh.get((self._part, fighter.seat)):
                self._find_wounds(fighter, fresh)

    def _values(self) -> dict[int, dict[str, Any]]:
        return {
            each.seat: {name: outline(value, 1) for name, value in condition(each).items()} for each in self.fighters
        }

    def _look(self) -> None:
        super()._look()
        before, self._last = self._last, self._values()
        for seat, values in before.items():
            self._notes.changes[frozenset(name for name in values if values[name] != self._last[seat][name])] += 1

    def _find_wounds(self, fighter: Any, fresh: Any) -> None:
        for name in condition(fighter).keys() - self._notes.wounds:
            if outline(getattr(fighter, name), 1) != outline(getattr(fresh, name), 1):
                healed = copy.copy(fighter)
                setattr(healed, name, getattr(fresh, name))
                if self._harm(healed) < self._harm(fighter):
                    self._notes.wounds.add(name)

    def _harm(self, fighter: Any) -> tuple[bool, float]:
        return bool(self._book.is_out(self._rules, fighter)), self._book.card(self._rules, fighter).harm


class _TrialTable(WatchedTable):
    _notes: "Spiral | None"  # None in the copy that plays a round healed

    def __init__(self, *given: Any, **named: Any) -> None:
        super().__init__(*given, **named)
        self._in_turns: dict[int, float] = {}
        self._wounds: set[str] = set()  # to count on the foes, in a game that tells no damage

    def _play_round(self) -> None:
        if self._notes and not self._is_resting():
            self._notes.try_round(self)
        else:
            super()._play_round()

    def _achieved(self, seat: int) -> float | None:
        """Plays a round, and gives the harm that one fighter did in it, or None if they did not last through it."""
        fighter, self._in_turns = self.fighters[seat], {}
        before = self._harm_by(fighter)
        super()._play_round()
        if not self.is_standing(fighter):
            return None
        return self._in_turns.get(seat, 0) if self._in_turns else self._harm_since(fighter, before)

    def turns(self) -> Iterator[Any]:
        for fighter in super().turns():
            before = self._harm_by(fighter) if self._wounds else {}
            try:
                yield fighter
            finally:
                if self._wounds:
                    done = self._in_turns.get(fighter.seat, 0) + self._harm_since(fighter, before)
                    self._in_turns = self._in_turns | {fighter.seat: done}

    def _harm_by(self, fighter: Any) -> dict[Any, float]:
        if not self._wounds:
            return {cell: amount for cell, amount in self._heard.items() if cell[:2] == (fighter._figures_row, DEALT)}
        foes = (each for each in self.fighters if each.side != fighter.side)
        return {(each.seat, key): amount for each in foes for key, amount in end_values(each) if key[1] in self._wounds}

    def _harm_since(self, fighter: Any, before: dict[Any, float]) -> float:
        return sum(abs(amount - before.get(key, 0)) for key, amount in self._harm_by(fighter).items())


class Spiral:
    """`hurts` names the tracked values that healing puts back. It is empty if nobody was seen to be hurt."""

    def __init__(self, lineup: Lineup, seed: int) -> None:
        # Whoever starts with wounds from an earlier fight is healed of those too.
        self._fresh: dict[Hashable, Any] = {
            (part, seat): seated(lineup.book, lineup.rules, Entrant(each.sheet, each.name, each.side), seat)
            for part, stage in enumerate(lineup.stages)
            for seat, each in enumerate(stage.entrants)
        }
        survey, surveyed = _Survey(self._fresh), WatchedFights(lineup, seed, _SurveyTable)
        for number in range(SURVEYED):
            heard = figures_of(surveyed.watch(number, survey))
            survey.has_damage |= any(cell[1] == DEALT for cell in heard)
        self.hurts, self._wounds = sorted(survey.hurts()), survey.wounds
        self._counted = set() if survey.has_damage else survey.wounds
        self._fights = WatchedFights(lineup, seed, _TrialTable)
        self._pairs: Pairs = {}
        self._tried = 0

    def play(self, number: int) -> Pairs:
        self._pairs, self._tried = defaultdict(lambda: [0, 0, 0]), number
        if self.hurts:
            self._fights.watch(number, self)
        return dict(self._pairs)

    def try_round(self, table: _TrialTable) -> None:
        """Plays a round. Those who are hurt take it in turns to have it played again with themselves healed."""
        table._wounds = self._counted
        hurt = [each.seat for each in table.fighters if table.is_standing(each) and self._is_hurt(table, each)]
        if not hurt:
            table._achieved(0)
            return
        self._tried += 1
        seat = hurt[self._tried % len(hurt)]
        twin: Any = self._fights.twin(table, None)
        twin._wounds, fresh = self._counted, self._fresh[table._part, seat]
        for name in self.hurts:
            setattr(twin.fighters[seat], name, copy.deepcopy(getattr(fresh, name)))
        # Rounds that they do not last through are left out, since falling sooner is not achieving less while up.
        if (as_played := table._achieved(seat)) is not None and (healed := twin._achieved(seat)) is not None:
            sums = self._pairs[table.fighters[seat]._figures_row]
            sums[:] = sums[0] + as_played, sums[1] + healed, sums[2] + 1

    def _is_hurt(self, table: _TrialTable, fighter: Any) -> bool:
        fresh = self._fresh.get((table._part, fighter.seat))
        values = ((getattr(fighter, name), getattr(fresh, name)) for name in (self._wounds if fresh else ()))
        return any(outline(now, 1) != outline(then, 1) for now, then in values)
