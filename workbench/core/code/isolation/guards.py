"""Proxies that raise RuleError at the designer's line when a rule uses `random`, the clock or an impure cache."""

import copy
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import Field
from types import ModuleType
from typing import Any, NoReturn

from workbench.core.code import source
from workbench.core.code.fingerprint import describe
from workbench.core.code.per_function.name_lookup import resolved
from workbench.core.code.per_function.usage import Usage
from workbench.core.code.syntax import Chain
from workbench.core.code.walk import SCALARS
from workbench.core.errors import RuleError
from workbench.core.fields import line_of
from workbench.core.fighter import Fighter, is_unchanging

DEPENDS = (
    "A rule must depend only on its arguments and the table, and not on `random`, the clock or a global that changes."
)
ROLL = 'Take chance from `table.roll(who, "topic", Dice("d6"))`, and time from `table.round`.'
KEEP = (
    "Keep what changes on a fighter, or on `self` in a tactic's `__init__`: a round is played again at every step, and"
    " each fight starts afresh."
)
SEEDED = ("Random", "default_rng", "RandomState", "Generator", "SeedSequence", "PCG64", "MT19937", "Philox", "SFC64")
CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime", "now", "utcnow", "today")
CLOCKS_UNLESS_GIVEN = ("localtime", "gmtime", "ctime", "asctime")


def _homes(value: Any) -> list[str]:
    owner = getattr(value, "__self__", None)
    kinds = [*(owner if isinstance(owner, type) else type(owner)).__mro__, *type(value).__mro__]
    homes = [getattr(value, "__module__", None), *(kind.__module__ for kind in kinds)]
    return [home.lstrip("_") for home in homes if isinstance(home, str)]


def is_unrepeatable(value: Any) -> bool:
    """Says whether this is a source of chance, a clock or an iterator, which gives something new at every use."""
    if isinstance(value, ModuleType):
        return value.__name__ in ("random", "secrets", "numpy.random")
    if type(value) in SCALARS or type(value).__module__.startswith("workbench."):
        return False
    if isinstance(value, type):  # for which the other question is the slower
        return _gives_something_new(value) and not source.is_designers(value)
    return not source.is_designers(value) and _gives_something_new(value)


def _gives_something_new(value: Any) -> bool:
    homes, name = _homes(value), str(getattr(value, "__name__", "")).removesuffix("_ns")
    if any(home in ("random", "secrets") or home.startswith("numpy.random") for home in homes):
        return True
    if {"time", "datetime"} & set(homes):
        return name in (*CLOCKS, *CLOCKS_UNLESS_GIVEN, "strftime") and (name != "strftime" or "datetime" not in homes)
    return name in ("urandom", "uuid1", "uuid4") or (isinstance(value, Iterator) and not hasattr(value, "write"))


def unrepeatable_reads(values: dict[str, Any], usage: Usage) -> list[Chain]:
    """Returns the unrepeatable things that a function's play depends on, unless it seeds them itself."""
    seeded = {chain[0] for chain in usage.deciding if chain[-1] == "seed"}
    return [chain for chain in usage.deciding if chain[0] not in seeded and is_unrepeatable(resolved(values, chain))]


def refuse(what: str, advice: str) -> NoReturn:
    """Raises RuleError, naming the line of the designer's code that is running."""
    frame: Any = sys._getframe(1)
    while frame.f_back and (source.is_engine(name := frame.f_code.co_filename) or source.is_library(name)):
        frame = frame.f_back
    line = source.place(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name)
    raise RuleError(f"The rule {line} {what}. {DEPENDS} {advice}")


def refuse_what_cannot_be_copied(fighter: Fighter) -> None:
    """Raises RuleError if a fighter or their tactic holds something uncopyable. Undo and each new fight copy them."""
    for holder in (fighter.tactic, fighter):
        for name, value in getattr(holder, "__dict__", {}).items():
            try:
                if not is_unchanging(value) and value is not fighter.tactic:
                    copy.deepcopy(value, {id(fighter): fighter})
            except TypeError:
                if isinstance(value, tuple) and any(isinstance(each, Field) for each in value):
                    place = line_of(type(holder), name) or type(holder).__name__
                    raise RuleError(f"{place}: Remove the comma after the declaration of {name}.") from None
                code = getattr(value, "gi_code", None)
                line = code and source.place(code.co_filename, code.co_firstlineno, code.co_name)
                what = f"{type(value).__name__} from {line}" if line else type(value).__name__
                raise RuleError(
                    f"{type(holder).__name__}.{name} keeps a {what}, and"
                    " it cannot be copied to start a fight or go back a step. Keep a list or a count instead."
                ) from None


class UnrepeatableGuard:
    """Stands in for a module or object, and refuses calls to the attributes that `paths` lead to."""

    def __init__(self, real: Any, name: str, paths: list[Chain]) -> None:
        self._real, self._name, self._paths = real, name, paths

    def __getattr__(self, name: str) -> Any:
        if name[:2] == "__" or name == "_real":
            raise AttributeError(name)
        real, paths = getattr(self._real, name), [path[1:] for path in self._paths if path[:1] in ((name,), ())]
        return UnrepeatableGuard(real, f"{self._name}.{name}", paths) if paths else real

    def __call__(self, *given: Any, **named: Any) -> Any:
        name = getattr(self._real, "__name__", "")
        fixed = [each for each in (*given, *named.values()) if each is not None][name == "strftime" :]
        if () in self._paths and not (fixed and name in (*SEEDED, *CLOCKS_UNLESS_GIVEN, "strftime")):
            refuse(f"uses {self._name}", ROLL)
        return self._real(*given, **named)

    def __iter__(self) -> NoReturn:
        refuse(f"uses up {self._name}", KEEP)

    __next__ = __iter__


class CheckedCache(dict[Any, Any]):
    """Stands in for a designer's cache. Now and then it reports a miss, to check that the same value is recomputed."""

    def __init__(self, given: dict[Any, Any], name: str) -> None:
        super().__init__(given)
        self._name, self._given = name, set(given)
        self._asked: Counter[Any] = Counter()

    def __contains__(self, key: object) -> bool:
        self._asked[key] += 1
        count = self._asked[key]
        return super().__contains__(key) and (key in self._given or (count > 8 and count % 64 > 0))

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if self.__contains__(key) else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self._given:
            self[key] = default
        return self[key]

    def __setitem__(self, key: Any, value: Any) -> None:
        if super().__contains__(key) and self[key] is not value and describe(self[key]) != describe(value):
            advice = "If it is a cache, put in its key all that the value depends on. " + KEEP
            refuse(f"remembers a value in {self._name} that has since changed", advice)
        super().__setitem__(key, value)
