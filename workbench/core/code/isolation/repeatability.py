"""Detects hidden state and outside chance by playing something again on the same dice and comparing the results.

A global that changes is judged by its effect: it is allowed as long as play is the same as from its starting value.
"""

import random
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from workbench.core.code import source
from workbench.core.code.isolation.checkpoint import Checkpoint
from workbench.core.code.isolation.guards import DEPENDS, KEEP, ROLL
from workbench.core.code.isolation.snapshot import Snapshot
from workbench.core.code.isolation.tracing import Play, lines_that_change, steps_of
from workbench.core.code.plain_state import fight_state, outline
from workbench.core.code.walk import DEFAULT
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import RuleError

EASILY_CHECKED = 100  # when more values than this are watched, they are checked less often
FEW_PATHS, MOST_PATHS = 6, 64
RETRIES = 12  # chance can fall the same way twice
MADE_ONCE = "A default such as `seen=[]` is made once, and keeps what every call puts in it. "
_one_at_a_time = threading.RLock()


class RepeatabilityChecks:
    """Checks one lineup's play. Its "clean start" is the state of the globals when this object is made."""

    def __init__(self, snapshot: Snapshot, tactics: Hashable = None) -> None:
        self._snapshot, self._guard, self._tactics = snapshot, snapshot.guard, tactics
        self._clean = Checkpoint(*self._guard.held) if self._guard.changed() else snapshot.clean
        self._generators = generators()
        self._paths: list[Play] = []
        self._plays = self._doubts = self._next_doubt = 0

    def after_seating(self, seat: Callable[[], tuple[Sequence[Any], Any]]) -> None:
        """Checks the setting up of a fight. `seat` does it again, and returns the fighters and the scene."""

        def outlined() -> object:
            fighters, scene = seat()
            return [outline(each) for each in (*fighters, scene)]

        if self._has_drawn():
            self.judge(outlined, times=RETRIES)

    def after_fight(self, again: Callable[[], Iterator[Any]]) -> None:
        """Checks a simulated fight, if one is due. `again` plays it afresh, and yields its table after each round."""
        if self._is_doubtful() or (self._plays == 1 and self._is_untried("fight")):
            self.judge(lambda: _played(again()))
            self._snapshot.code.tried.add(("fight", self._tactics))

    def after_path(self, play: Play) -> None:
        """Checks one path through the dice for exact odds, if anything suspicious has happened."""
        self._paths.append(play)
        if self._is_doubtful():
            self.judge(play, times=RETRIES)

    def after_all_paths(self) -> None:
        if self._guard.changed():
            for play in self._some_paths(MOST_PATHS):
                self.judge(play)
        elif self._is_untried("odds"):  # with no global to put back between them, the paths can be judged as one
            self.judge(lambda: [play() for play in self._some_paths(FEW_PATHS)])
        self._snapshot.code.tried.add(("odds", self._tactics))

    def _some_paths(self, most: int) -> list[Play]:
        return self._paths[:: -(len(self._paths) // most + 1)]

    def after_step(self, again: Play, from_the_start: Play) -> None:
        """Checks that a round which the stepper reruns comes out as it would in a fight played straight through."""
        if self._guard.changed() or self._snapshot.code.uses_id or (self._has_drawn() and self._is_due()):
            self.judge(again, from_the_start)

    def judge(self, play: Play, cleanly: Play | None = None, times: int = 1) -> None:
        """Raises RuleError unless `play` gives the same result now, from the clean start, and `times` times more."""
        with self._leaving_no_trace() as now:
            first = play()
            self._clean.restore()
            if all(each() == first for each in (cleanly or play, *[play] * times)):
                return
            is_chance = self._varies(play)
            self._clean.restore()
            if not is_chance and (changes := lines_that_change(cleanly or play, self._guard)):
                said = [f"The rule {source.place(*line)} changes {name}" for name, line in list(changes.items())[:3]]
                advice = MADE_ONCE + KEEP if any(DEFAULT in name for name in changes) else KEEP
                raise RuleError(f"{'. '.join(said)}, and the same dice then play differently. {DEPENDS} {advice}")
            parting = self._parting(play, self._clean if is_chance else now)
            raise RuleError(f"{parting or 'The same dice played differently a second time.'} {DEPENDS} {ROLL} {KEEP}")

    def parting(self, play: Play) -> str:
        """Returns a sentence naming the line at which two runs diverge, or nothing if they do not."""
        with self._leaving_no_trace():
            return self._parting(play, self._clean) if self._varies(play) else ""

    def _varies(self, play: Play) -> bool:
        """Says whether the result varies even when every run has the clean start."""
        results = []
        for _ in range(RETRIES):
            self._clean.restore()
            results.append(play())
            if results[-1] != results[0]:
                return True
        return False

    def _parting(self, play: Play, other_start: Checkpoint) -> str:
        self._clean.restore()
        steps = steps_of(play)
        for _ in range(RETRIES):
            other_start.restore()
            for one, other in zip(steps, steps_of(play), strict=False):
                if one != other:
                    return f"The rule {source.place(*one[0])} went two ways on the same dice."
        return ""

    @contextmanager
    def _leaving_no_trace(self) -> Iterator[Checkpoint]:
        """Keeps these extra runs out of the designer's tallies and printed output."""
        with _one_at_a_time:
            now, tallies = Checkpoint(*self._guard.held), self._snapshot.tallies()
            try:
                self._snapshot.silence_print()
                yield now
            finally:
                now.restore()
                tallies.restore()
                self._generators = generators()

    def _is_doubtful(self) -> bool:
        self._plays += 1
        looks = self._plays < 8 or not self._plays % (1 + self._guard.size // EASILY_CHECKED)
        has_drawn = (self._plays < 8 or not self._plays % 8) and self._has_drawn()  # since it last looked
        return bool(has_drawn or (looks and self._guard.changed())) and self._is_due()

    def _has_drawn(self) -> bool:
        before, self._generators = self._generators, generators()
        return before != self._generators

    def _is_due(self) -> bool:
        """Returns True every time at first, and then less and less often."""
        self._doubts += 1
        if is_due := self._doubts >= self._next_doubt:
            self._next_doubt = self._doubts + 1 + self._doubts // 8
        return is_due

    def _is_untried(self, what: str) -> bool:
        return (what, self._tactics) not in self._snapshot.code.tried


def generators() -> object:
    """Returns the state of Python's and NumPy's global random generators, which other libraries draw on."""
    numpy = sys.modules.get("numpy.random")
    state = numpy.get_state(legacy=False)["state"] if hasattr(numpy, "get_state") and numpy else {}
    return random.getstate(), [each.tobytes() if hasattr(each, "tobytes") else each for each in state.values()]


def _played(tables: Iterator[Any]) -> object:
    rounds: list[object] = []
    with designers_code(lambda: len(rounds)):
        for table in tables:
            rounds.append((fight_state(table), repr(list(table._heard.values()))))
    return rounds
