"""Plays numbered fights of one lineup in batches, interpreted or compiled, with the same results either way."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from workbench.core.errors import RuleError, match, whole_number
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.packing import Packed
from workbench.simulation.compiling import Build, build_of
from workbench.simulation.figures.simulated_table import SimulatedTable, figures_of
from workbench.simulation.plain import Batch as Batch
from workbench.simulation.plain import PlainFights, trace
from workbench.simulation.plain import as_one as as_one

if TYPE_CHECKING:
    from workbench.simulation.compiler.figure_columns import FigureLayout
    from workbench.simulation.compiler.kernel import Kernel, Played
    from workbench.simulation.cores.dispatcher import Dispatcher

Engine = Literal["auto", "compiled", "interpreted"]
MOST_FIGHTS = 1_000_000_000
WORTH_COMPILING = 2.0  # seconds of interpreting
WORTH_SHARING = 0.1  # seconds of one matchup, within a job that is long
PROOF = 5  # fights that each worker must play as this process did
SLICE = 0.03  # seconds in one batch, so that progress shows and an interrupt is heard
LARGEST_BATCH = 100_000
FIRST_CHECK = (100, 0.5)  # fights and seconds, after a compile
LATER_CHECK = (4, 0.002)  # and for every new lineup
ENOUGH_HANDED_BACK = 20  # fights; if they are also the most, compiled code is no help
OFTEN = 0.02  # once this share of fights is handed back, they take most of the time, and a note says why


class Disagreed(Exception):
    """Compiled code has differed from plain Python. Drop all that was counted, and ask again for plain Python's."""


class _ThisThread(Executor):
    def submit(self, job: Callable[..., Any], /, *given: Any, **named: Any) -> Future[Any]:
        done: Future[Any] = Future()
        done.set_result(job(*given, **named))
        return done


class Runner:
    def __init__(self, lineup: Lineup, seed: int, engine: Engine = "auto", threads: int | None = None) -> None:
        self.lineup, self.seed = lineup, seed
        self.engine = match("engine", engine, ("auto", "compiled", "interpreted"))
        self.threads = _cores() if threads is None else whole_number("threads", threads, 1, 256)
        self.wanted_compiling = self.engine == "compiled"  # or the job has turned out to be long
        self._build, self.answers = build_of(lineup.book)
        self.seconds_each = 0.0  # of a fight in plain Python, on one core
        self.plain, self.most_workers = PlainFights(lineup, seed), None if threads is None else self.threads
        self.rows, self.watched = self.plain.rows, self.plain.watched
        self._crew: Dispatcher | None = None
        self.proof: dict[int, str] = {}
        self._compiled: tuple[Kernel, Packed, FigureColumns] | None = None
        self._obstacle = ""
        self._fights_compiled = self._fights_handed_back = 0
        self._why_handed_back = ""
        self.later_check: tuple[int, float] = LATER_CHECK
        self._to_check, self._check_until = 0, 0.0

    @property
    def build(self) -> Build:
        if self.answers is None and self._build.is_finished and self._build.reading.is_begun:
            self._build, self.answers = build_of(self.lineup.book)
        return self._build

    @property
    def is_compiled(self) -> bool:
        return self._compiled is not None

    @property
    def note(self) -> str:
        """Says why these rules are not compiled or use one core, if so, and warns of any stale learned tactic."""
        obstacle = self._crew.obstacle if self._crew else ""
        one_core = obstacle and f"These rules run on one core, because {obstacle}."
        is_often = self._fights_handed_back >= max(ENOUGH_HANDED_BACK, self._fights_compiled * OFTEN)
        why = self._why_handed_back if self.is_compiled and is_often else ""
        often = why and f"Many fights run as plain Python, because {why}."
        return " ".join(filter(None, [self.lineup.stale_note, self.why_not_compiled or often, one_core]))

    @property
    def obstacle(self) -> str:
        """Gives the bare reason why these rules cannot be compiled, or "" if none is known."""
        return self._obstacle or self.build.obstacle

    @property
    def why_not_compiled(self) -> str:
        obstacle = self.obstacle
        return obstacle and f"These rules run as plain Python, a few hundred times slower, because {obstacle}."

    def batches(self, first: int, count: int, may_wait: bool = True) -> Iterator[Batch]:
        """Yields fights `first` to `first + count - 1`, in order. It may raise Disagreed.

        It yields empty batches while it waits for a compile. Without `may_wait`, it interprets meanwhile.
        """
        end = first + count
        while first < end:
            self.check_trust()
            seconds = self.build.seconds_interpreted + (end - first) * self.seconds_each
            self.wanted_compiling |= self.engine == "auto" and seconds > WORTH_COMPILING
            while self.wanted_compiling and self._could_compile and self.answers is None:
                self._build.start()
                if not may_wait:
                    break
                if self._build.is_compiling(wait=0.1):
                    yield _no_fights(first)
            if self._could_compile and self.answers is not None and (kernel := self._build.kernel):
                self._take_up(kernel, self.answers)
            if self.wanted_compiling and not self._compiled and self.why_not_compiled:
                yield _no_fights(first)  # so that it can be said before a slow fight, or one that raises
            is_long = seconds > WORTH_COMPILING
            for batch in self._run_compiled(first, end) if self._compiled else self._run_plain(first, end, is_long):
                first += len(batch.outcomes)
                yield batch

    def check_trust(self) -> None:
        """Raise Disagreed, once, if this has used compiled code that any run has since found fault with."""
        if self._build.obstacle and (self._compiled or self._fights_compiled):
            self._compiled, self._fights_compiled = None, 0
            raise Disagreed

    def play(self, number: int) -> SimulatedTable:
        """Plays one fight in plain Python."""
        return self.plain.play(number)

    @property
    def _could_compile(self) -> bool:
        return not (self._compiled or self.engine == "interpreted" or self._obstacle or self.build.obstacle)

    def _take_up(self, kernel: "Kernel", answers: list[Any]) -> None:
        try:
            packed = kernel.pack(self.plain.table(0), answers)
            self._compiled = kernel, packed, FigureColumns(packed, self.rows.count, self.watched)
        except NotCompilable as why:
            self._obstacle = str(why)
        except RecursionError:
            self._obstacle = "their fighters hold a very long chain of objects"
        self._to_check, seconds = self.later_check if self._build.fights_checked else FIRST_CHECK
        self._check_until = time.perf_counter() + seconds

    def _run_plain(self, first: int, end: int, is_long: bool) -> Iterator[Batch]:
        is_worth_it = is_long and (end - first) * self.seconds_each > WORTH_SHARING
        if is_worth_it and not self._could_compile and self.most_workers != 1:
            from workbench.simulation.cores.dispatcher import Dispatcher  # which brings in joblib

            self._crew = self._crew or Dispatcher(self.plain, self.proof, self.most_workers)
            for batch in self._crew.shares(first, end, self.seconds_each):
                yield batch
                first += len(batch.outcomes)
        if first < end:
            yield self._run_interpreted(first, end)

    def _run_interpreted(self, first: int, end: int) -> Batch:
        began = time.perf_counter()

        def tables() -> Iterator[SimulatedTable]:
            for number in range(first, end):
                table = self.play(number)
                if len(self.proof) < PROOF:
                    self.proof[number] = trace(table)
                yield table
                if time.perf_counter() - began > SLICE:
                    break

        batch = self.plain.batch(first, tables())
        spent = time.perf_counter() - began
        self.seconds_each = spent / len(batch.outcomes)
        self._build.seconds_interpreted += spent
        return batch

    def _run_compiled(self, first: int, end: int) -> Iterator[Batch]:
        assert self._compiled
        kernel, packed, ledger = self._compiled

        def job(start: int, count: int, page: "FigureLayout") -> tuple["Played", float]:
            began = time.perf_counter()
            played = kernel.play(packed, self.seed, start, count, page)
            return played, (time.perf_counter() - began) / (played.clear + 1)

        while self._to_check and self._compiled and first < end:
            yield self._replay(first)
            first += 1
            self._to_check = self._to_check - 1 if time.perf_counter() < self._check_until else 0
        size = max(1, 2_000 // len(self.lineup.fighters) ** 2)
        running: deque[tuple[int, int, Future[tuple[Played, float]]]] = deque()
        # Starting a thread takes longer than a few fights do.
        with _ThisThread() if end - first <= size else ThreadPoolExecutor(self.threads, "workbench-fights") as pool:
            while self._compiled and (first < end or running):
                while first < end and len(running) < 2 * self.threads:
                    count = min(size, end - first)
                    running.append((first, count, pool.submit(job, first, count, ledger.page)))
                    first += count
                start, count, future = running.popleft()
                played, seconds_each = future.result()
                self.check_trust()
                clear = played.clear
                self._fights_compiled += clear
                if clear:
                    sums = played.page.sums(clear, played.totals, played.squares)
                    yield Batch(start, played.outcomes[:clear], played.rounds[:clear], played.measured[:clear], sums)
                if clear == count:
                    share = max(size, (end - first) // self.threads)
                    size = max(1, min(int(SLICE / seconds_each), LARGEST_BATCH, share))
                    continue
                yield self._replay(start + clear)
                if rest := count - clear - 1:
                    running.appendleft(
                        (start + clear + 1, rest, pool.submit(job, start + clear + 1, rest, ledger.page))
                    )

    def _replay(self, number: int) -> Batch:
        """Play one fight in plain Python and then compiled, and compare them if compiled code gets to the end."""
        assert self._compiled
        kernel, packed, ledger = self._compiled
        try:
            table = self.play(number)
        except RuleError:
            if not kernel.play(packed, self.seed, number, 1, ledger.page, is_trial=True).handed_back:
                self._distrust("an error")
            raise
        ledger.learn(figures_of(table))
        played = kernel.play(packed, self.seed, number, 1, ledger.page, is_trial=True)
        if played.handed_back:
            self._fights_handed_back += 1
            self._why_handed_back = played.handed_back
            if self._fights_handed_back >= max(ENOUGH_HANDED_BACK, self._fights_compiled):
                self._obstacle, self._compiled = f"in most fights {played.handed_back}", None
        elif wrong := played.difference(packed, table):
            self._distrust(wrong)
        else:
            kernel.checked = kernel.checked | played.branches
            self._build.fights_checked += 1
            self._fights_compiled += 1
        return self.plain.batch(number, [table])

    def _distrust(self, wrong: str) -> None:
        suspects = ", ".join(self.lineup.rules.house_rules) or f"the game {self.lineup.rules.game.name}"
        self._build.give_up(f"{suspects} played differently once compiled ({wrong})")
        self.check_trust()


def _no_fights(first: int) -> Batch:
    return Batch(first, np.empty(0, int), np.empty(0, int))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
