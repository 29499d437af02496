"""Which rulebooks are compiled, being compiled, or must run as plain Python."""

import operator
import threading
from collections import defaultdict
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from workbench.core.code.walk import reachable
from workbench.core.errors import quoted
from workbench.core.game import Game
from workbench.core.rulebook import Rulebook
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.queries import RulebookReader, tactic_class

if TYPE_CHECKING:
    from workbench.simulation.compiler.kernel import Kernel

NO_COMPILER = "llvmlite is not installed"

_finished: dict[Game, list["Build"]] = defaultdict(list)
_waiting: dict[Any, "Build"] = {}
# The last rulebook that a build suited. Many lineups may share it, and asking again is slow with many row classes.
_latest: list[tuple[list[Any], "Build", list[Any]]] = []
_starting = threading.Lock()
_compiling = threading.Lock()


class Build:
    """The compiled form of one set of rule functions. Numbers, switches, dice and tables are no part of it."""

    def __init__(self, book: Rulebook) -> None:
        self.reading = RulebookReader(book)
        self.kernel: Kernel | None = None
        self.obstacle = ""
        self.is_finished = False
        self.has_disagreed = False  # with plain Python, on some fight
        self.fights_checked = 0
        self.seconds_interpreted = 0.0
        self._game = book.game
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Compile in the background, if that has not begun."""
        with _starting:
            if self._thread is None and not self.is_finished:
                thread = threading.Thread(target=self._compile, name="workbench-compiler")
                try:
                    thread.start()
                    self._thread = thread
                except RuntimeError:
                    self._finish("the compiler could not be started")

    def is_compiling(self, wait: float) -> bool:
        """Whether it is still under way after waiting so many seconds."""
        if self._thread:
            self._thread.join(wait)
            if not self._thread.is_alive() and not self.is_finished:
                self._finish("the compiler stopped")
        return bool(self._thread) and not self.is_finished

    def give_up(self, obstacle: str) -> None:
        self.obstacle, self.kernel, self.has_disagreed = obstacle, None, True

    def _compile(self) -> None:
        obstacle, failure = "", "llvmlite could not be loaded"
        try:
            # LLVM takes a while to load, which nobody should wait for until they need it.
            from workbench.simulation.compiler.kernel import Kernel

            failure = "the compiler failed"
            with _compiling:
                self.kernel = Kernel(self.reading)
        except NotCompilable as why:
            obstacle = str(why)
        except BaseException as error:
            cause = f"{failure} ({type(error).__name__}: {quoted(str(error), 120)})"
            obstacle = cause if has_compiler() else NO_COMPILER
        self._finish(obstacle)

    def _finish(self, obstacle: str) -> None:
        self.obstacle = obstacle
        if self.reading.is_begun:  # or the failure says nothing about these rules
            _finished[self._game].append(self)
        self.is_finished = True


def has_compiler() -> bool:
    return find_spec("llvmlite") is not None


def build_of(book: Rulebook) -> tuple[Build, list[Any] | None]:
    """A finished build that suits this rulebook, with the rulebook's answers; or else an unfinished one that may."""
    state = [book, *vars(book).values()]
    for seen, build, known in [*_latest]:
        is_same = len(seen) == len(state) and all(map(operator.is_, seen, state)) and build in _finished[book.game]
        if is_same and (not book.starting or build.reading.still_hold(known)):  # a new lineup may hold new kinds
            return build, known
    for build in _finished[book.game][::-1]:
        if (answers := build.reading.answers_of(book)) is not None:
            _latest[:] = [(state, build, answers)]
            return build, answers
    # A guess, which only decides who shares a wait. Whoever waited asks again.
    roots = [
        book.play_round,
        book.is_out,
        *book.measures,
        *book.rests,
        *(tactic_class(book, at) for at in range(len(book.tactics))),
    ]
    likeness = book.game, book.has_parts, *(each.__code__ for each in reachable(*roots))
    with _starting:
        if likeness not in _waiting or _waiting[likeness].is_finished:
            _waiting[likeness] = Build(book)
        return _waiting[likeness], None
