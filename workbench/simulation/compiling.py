"""Which rulebooks are compiled, being compiled, or must run interpreted."""

import threading
from types import FunctionType
from typing import TYPE_CHECKING, Any

from workbench.core.code import source
from workbench.core.code.fingerprint import describe
from workbench.core.rulebook import Rulebook

if TYPE_CHECKING:
    from workbench.simulation.compiler.kernel import Kernel

_builds: dict[Any, "Build"] = {}
_starting = threading.Lock()
_compiling = threading.Lock()


class Build:
    """The compiled form of one set of rule functions. Numbers, switches, dice and tables are no part of it."""

    def __init__(self, book: Rulebook) -> None:
        self.kernel: Kernel | None = None
        self.obstacle = ""
        self.fights_checked = 0
        self.seconds_interpreted = 0.0
        self._book = book
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        """Compile in the background, if that has not begun."""
        with _starting:
            if self._thread is None:
                self._thread = threading.Thread(target=self._compile, name="workbench-compiler")
                self._thread.start()

    def is_compiling(self, wait: float) -> bool:
        """Whether it is still under way after waiting so many seconds."""
        if self._thread:
            self._thread.join(wait)
        return bool(self._thread and self._thread.is_alive())

    def give_up(self, obstacle: str) -> None:
        self.kernel, self.obstacle = None, obstacle

    def _compile(self) -> None:
        # Numba takes a while to import, which nobody should wait for until they need it.
        from workbench.simulation.compiler.kernel import Kernel
        from workbench.simulation.compiler.shapes import NotCompilable

        with _compiling:
            try:
                self.kernel = Kernel(self._book)
            except NotCompilable as why:
                self.give_up(str(why))


def build_of(book: Rulebook) -> Build:
    return _builds.setdefault(_identity(book), Build(book))


def _identity(book: Rulebook) -> Any:
    """The code of every function that a fight can run, and the value of every global that they read."""
    tactics = {name: source.methods(type(tactic)) for name, tactic in book.tactics.items()}
    roots = [book.play_round, book.is_out, *(method for methods in tactics.values() for method in methods.values())]

    def mark(value: object) -> object:
        return value.__code__ if isinstance(value, FunctionType) else describe(value)

    functions = tuple(
        (mark(each), repr((each.__defaults__, each.__kwdefaults__)), *(mark(value) for _, value in source.uses(each)))
        for each in source.reachable(*roots)
    )
    return book.game, tuple(tactics), tuple(map(mark, roots)), functions
