"""The Python that a set of rules adds to its game: replaced functions and extra tactics."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Self, get_args

from workbench.core.code import source
from workbench.core.code.fingerprint import CODE, whole_mark
from workbench.core.code.released_marks import released_marks
from workbench.core.code.survey import Survey
from workbench.core.errors import BadInput, folded, quoted, unknown
from workbench.core.fighter import Tactic, tactic_name


@dataclass(frozen=True, eq=False)
class Stock:
    """A game's code as its designer wrote it."""

    game: str
    hooks: Mapping[str, Callable[..., Any]]
    tactics: Sequence[type[Tactic]]
    classes: Sequence[type]  # of its rules, sheets and fighters, and then of their rows
    spends: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # whatever else of the game's bears on play
    known: dict[Any, Any] = field(default_factory=dict)  # its code under the house rules used of late

    @property
    def roots(self) -> list[Any]:
        return [*self.hooks.values(), *self.tactics]

    @cached_property
    def functions(self) -> dict[str, FunctionType]:
        """The rule functions that a house rule may replace."""
        found = [*(each for each in self.everything if isinstance(each, FunctionType)), *source.reachable(*self.roots)]
        return {each.__name__: each for each in found if each.__qualname__.isidentifier()}

    @cached_property
    def everything(self) -> dict[Any, None]:
        """Its functions and classes."""
        reached = Survey({"": [*self.roots, *self.classes]}, whole=True).reached.values()
        return dict.fromkeys(
            each
            for each in reached
            if (source.is_designers_class if isinstance(each, type) else source.is_designers)(each)
        )

    def has(self, value: Any, asker: Any) -> bool:
        """Whether a function or class is the game's, and not part of the house rule `asker`."""
        home = self.classes[0].__module__
        home = home.rpartition(".")[0] if home.endswith(".rules") else home
        is_at_home = f"{value.__module__}.".startswith(f"{home}.") and value.__module__ != asker.__module__
        return value is not asker and (is_at_home or value in self.everything)


def with_rows(classes: list[Any]) -> list[type]:
    """These classes, and any of the designer's that their fields are declared to hold."""
    kinds = list(classes)
    for kind in kinds:
        inner = [each.annotation for each in getattr(kind, "__pydantic_fields__", {}).values()] + list(get_args(kind))
        kinds += [each for each in inner if each not in kinds]
    return [kind for kind in kinds if isinstance(kind, type) and (kind in classes or source.is_designers_class(kind))]


class NeedsHouseRules(BadInput):
    """A file was made under Python house rules, which it names and cannot hold."""


class Learned(ABC):
    """A tactic that is data, and revises what a scripted one wishes. `learning/` has the rest."""

    name: str
    game: str
    scripts: dict[str, str]  # by character; the first is for any other

    @property
    @abstractmethod
    def mark(self) -> str: ...

    @abstractmethod
    def note(self, rules: Any) -> str: ...

    @staticmethod
    @abstractmethod
    def _watch(tactics: Sequence[Any], part: int) -> Any:
        """What each new table is handed to, under rules that have these tactics."""

    def script_for(self, character: str) -> str:
        return self.scripts.get(character) or next(iter(self.scripts.values()))


@dataclass(frozen=True, eq=False)
class HouseRules:
    functions: Mapping[str, FunctionType] = field(default_factory=dict)
    tactics: Mapping[str, type[Tactic]] = field(default_factory=dict)
    learned: Mapping[str, Learned] = field(default_factory=dict)

    def with_rule(self, stock: Stock, function: object, replaces: str | None) -> Self:
        if not isinstance(function, FunctionType):
            raise BadInput(f"A house rule is a function made with def, not {quoted(function)}.")
        name = replaces or function.__name__
        if name not in stock.functions:
            raise unknown("rule function", name, sorted(stock.functions))
        parameters = list(inspect.signature(stock.functions[name]).parameters)
        try:
            inspect.signature(function).bind(*parameters)
        except TypeError:
            raise BadInput(f"The house rule {name} must take ({', '.join(parameters)}).") from None
        source.remember(function)
        return replace(self, functions={**self.functions, name: function})

    def with_tactic(self, stock: Stock, tactic: object) -> Self:
        if isinstance(tactic, Learned):
            return self._with_learned(stock, tactic)
        usual = stock.tactics[0]
        if not (isinstance(tactic, type) and issubclass(tactic, usual)):
            raise BadInput(f"A tactic is a subclass of {stock.game}.{usual.__name__}, not {quoted(tactic)}.")
        if tactic_name(tactic) in self.learned:
            raise BadInput(f"These rules have a learned tactic called {tactic_name(tactic)!r}, so rename the class.")
        source.remember(tactic)
        return replace(self, tactics={**self.tactics, tactic_name(tactic): tactic})

    def _with_learned(self, stock: Stock, tactic: Learned) -> Self:
        scripts = [*map(tactic_name, stock.tactics), *self.tactics]
        if tactic.game != stock.game:
            raise BadInput(f"The tactic {tactic.name!r} was learned for {quoted(tactic.game)}, not {stock.game!r}.")
        if folded(tactic.name) in map(folded, {*scripts, *self.learned.keys() - {tactic.name}}):
            raise BadInput(f"These rules have a tactic called {tactic.name!r}, so give this one another name.")
        for script in set(tactic.scripts.values()) - set(scripts):
            raise BadInput(f"The tactic {tactic.name!r} builds on the tactic {quoted(script)}, which these rules lack.")
        return replace(self, learned={**self.learned, tactic.name: tactic})

    def marks(self, stock: Stock) -> dict[str, str]:
        """The name and fingerprint of each replaced function and added tactic."""
        added = self.added
        return {
            name: whole_mark(Survey({"": added[name]}, is_closed=partial(stock.has, asker=added[name])))
            for name in sorted(added)
        }

    @property
    def learned_marks(self) -> dict[str, str]:
        return {f"learned tactic {name}": self.learned[name].mark for name in sorted(self.learned)}

    @property
    def added(self) -> dict[str, Any]:
        return {**self.functions, **{f"tactic {name}": tactic for name, tactic in self.tactics.items()}}

    def replacements(self, stock: Stock) -> dict[FunctionType, FunctionType]:
        return {stock.functions[name]: function for name, function in self.functions.items()}

    def only(self, stock: Stock, needed: Mapping[str, str], argument: str) -> Self:
        """Just those that a file names. `argument` is how its reader is given house rules, should any be missing."""
        given = self.marks(stock) | self.learned_marks

        def has(name: str, mark: str) -> bool:
            if name not in self.added or str(mark).startswith(CODE):
                return given.get(name) == mark
            known = frozenset(each for each in source.reachable(*stock.roots) if each.__qualname__.isidentifier())
            return str(mark) in released_marks(self.added[name], known)

        missing = [f"{name} ({mark})" for name, mark in needed.items() if not has(name, mark)]
        if missing:
            what = "" if all(name.startswith("learned tactic ") for name in missing) else "Python house rules "
            raise NeedsHouseRules(f"it needs the {what}{', '.join(missing)}. Pass rules that have them as {argument}.")
        return replace(
            self,
            functions={name: each for name, each in self.functions.items() if name in needed},
            tactics={name: each for name, each in self.tactics.items() if f"tactic {name}" in needed},
            learned={name: each for name, each in self.learned.items() if f"learned tactic {name}" in needed},
        )
