"""Playing numbered fights of one lineup, interpreted or compiled, with the same results either way."""

import os
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Literal, NamedTuple

import numpy as np

from workbench.core.code.watchdog import designers_code
from workbench.core.dice.stream import fight_key
from workbench.core.errors import match, whole_number
from workbench.core.fighter import Moment
from workbench.core.lineup import Lineup
from workbench.core.table import Table
from workbench.simulation.compiling import build_of

Engine = Literal["auto", "compiled", "interpreted"]
MOST_FIGHTS = 1_000_000_000
WORTH_COMPILING = 2.0  # seconds of interpreting
SLICE = 0.03  # seconds in one batch, so that progress shows and an interrupt is heard
LARGEST_BATCH = 100_000
FIRST_CHECK = (300, 1.5)  # fights and seconds, after a compile
LATER_CHECK = (4, 0.002)  # and for every new lineup


class Batch(NamedTuple):
    first: int
    outcomes: Any
    rounds: Any


class Runner:
    def __init__(self, lineup: Lineup, seed: int, engine: Engine = "auto", threads: int | None = None) -> None:
        self.lineup, self.seed = lineup, seed
        self.engine = match("engine", engine, ("auto", "compiled", "interpreted"))
        self.threads = _cores() if threads is None else whole_number("threads", threads, 1, 256)
        self.build = build_of(lineup.book)
        self._start = Moment(lineup.fighters)
        self._compiled: tuple[Any, Any] | None = None
        self._obstacle = ""
        self._seconds_each = 0.0

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    @property
    def note(self) -> str:
        """Why these rules run interpreted, if they must."""
        obstacle = self._obstacle or self.build.obstacle
        return obstacle and f"These rules run as plain Python, a few hundred times slower, because {obstacle}."

    def batches(self, first: int, count: int, may_wait: bool = True) -> Iterator[Batch]:
        """Fights `first` to `first + count - 1`, in order.

        Empty batches come while it waits for a compile; without `may_wait`, it interprets meanwhile.
        """
        end = first + count
        while first < end:
            if self._is_worth_compiling(end - first):
                self.build.start()
                while may_wait and self.build.is_compiling(wait=0.1):
                    yield Batch(first, np.empty(0, int), np.empty(0, int))
            if self._could_compile and self.build.kernel:
                self._check(self.build.kernel)
            for batch in self._run_compiled(first, end) if self._compiled else [self._run_interpreted(first, end)]:
                first += len(batch.outcomes)
                yield batch

    def play(self, number: int) -> Table[Any]:
        """One fight in plain Python, which is the authority."""
        table = Table(self.lineup.book, self.lineup.rules, self._start.restore(), fight_key(self.seed, number))
        with designers_code(lambda: table.round):
            while table._has_next_round():
                table._play_round()
        return table

    @property
    def _could_compile(self) -> bool:
        return not (self._compiled or self.engine == "interpreted" or self._obstacle or self.build.obstacle)

    def _is_worth_compiling(self, left: int) -> bool:
        seconds = self.build.seconds_interpreted + left * self._seconds_each
        return self._could_compile and (self.engine == "compiled" or seconds > WORTH_COMPILING)

    def _check(self, kernel: Any) -> None:
        from workbench.simulation.compiler.shapes import NotCompilable

        try:
            packed = kernel.pack(self.lineup)
        except NotCompilable as why:
            self._obstacle = str(why)
            return
        fights, seconds = LATER_CHECK if self.build.fights_checked else FIRST_CHECK
        deadline = time.perf_counter() + seconds
        for number in range(fights):
            table = self.play(number)
            outcomes, _, block = kernel.play(packed, self.seed, number, 1)
            wrong = "an error" if block is None else next(packed.differences(block, table), "")
            if wrong or outcomes[0] != table._outcome():
                self._distrust(wrong or "the winner")
                return
            if time.perf_counter() > deadline:
                break
        self.build.fights_checked += number + 1
        self._compiled = kernel, packed

    def _distrust(self, wrong: str) -> None:
        suspects = ", ".join(self.lineup.rules.house_rules) or f"the game {self.lineup.rules.game.name}"
        self.build.give_up(f"{suspects} played differently once compiled ({wrong})")
        self._compiled = None

    def _run_interpreted(self, first: int, end: int) -> Batch:
        began = time.perf_counter()
        outcomes: list[int] = []
        rounds = []
        while first + len(outcomes) < end and time.perf_counter() - began < SLICE:
            table = self.play(first + len(outcomes))
            outcomes.append(table._outcome())
            rounds.append(table.round)
        spent = time.perf_counter() - began
        self._seconds_each = spent / len(outcomes)
        self.build.seconds_interpreted += spent
        return Batch(first, np.array(outcomes), np.array(rounds))

    def _run_compiled(self, first: int, end: int) -> Iterator[Batch]:
        assert self._compiled
        kernel, packed = self._compiled

        def job(start: int, count: int) -> tuple[Batch, bool, float]:
            began = time.perf_counter()
            outcomes, rounds, block = kernel.play(packed, self.seed, start, count)
            return Batch(start, outcomes, rounds), block is not None, (time.perf_counter() - began) / count

        size = max(1, 2_000 // len(self.lineup.fighters) ** 2)
        running: deque[Future[tuple[Batch, bool, float]]] = deque()
        with ThreadPoolExecutor(self.threads, "workbench-fights") as pool:
            while first < end or running:
                while first < end and len(running) < 2 * self.threads:
                    count = min(size, end - first)
                    running.append(pool.submit(job, first, count))
                    first += count
                batch, is_whole, seconds_each = running.popleft().result()
                if not is_whole:
                    self.play(batch.first + int(np.count_nonzero(batch.outcomes != batch.outcomes[-1])))
                    self._distrust("an error")  # reached only if plain Python had no error to report
                    return
                share = max(size, (end - first) // self.threads)
                size = max(1, min(int(SLICE / seconds_each), LARGEST_BATCH, share))
                yield batch


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
