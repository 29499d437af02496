"""The Python that a set of rules adds to its game: replaced functions and extra tactics."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import FunctionType
from typing import Any, Self

from workbench.core.code import source
from workbench.core.code.fingerprint import describe, fingerprint
from workbench.core.errors import BadInput, quoted, unknown
from workbench.core.fighter import Tactic, tactic_name


@dataclass(frozen=True, eq=False)
class Stock:
    """A game's code as its designer wrote it."""

    game: str
    hooks: Mapping[str, Callable[..., Any]]
    tactics: Sequence[type[Tactic]]

    @property
    def roots(self) -> list[Any]:
        return [*self.hooks.values(), *self.tactics]

    @cached_property
    def functions(self) -> dict[str, FunctionType]:
        """The rule functions that a house rule may replace."""
        return {each.__name__: each for each in source.reachable(*self.roots) if each.__qualname__.isidentifier()}


class NeedsHouseRules(BadInput):
    """A file was made under Python house rules, which it names and cannot hold."""


@dataclass(frozen=True, eq=False)
class HouseRules:
    functions: Mapping[str, FunctionType] = field(default_factory=dict)
    tactics: Mapping[str, type[Tactic]] = field(default_factory=dict)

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
        usual = stock.tactics[0]
        if not (isinstance(tactic, type) and issubclass(tactic, usual)):
            raise BadInput(f"A tactic is a subclass of {stock.game}.{usual.__name__}, not {quoted(tactic)}.")
        source.remember(tactic)
        return replace(self, tactics={**self.tactics, tactic_name(tactic): tactic})

    def marks(self, stock: Stock) -> dict[str, str]:
        """The name and fingerprint of each replaced function and added tactic."""
        added = {**self.functions, **{f"tactic {name}": tactic for name, tactic in self.tactics.items()}}
        known = frozenset(stock.functions.values())
        return {name: fingerprint(describe(added[name], known)) for name in sorted(added)}

    def only(self, stock: Stock, needed: Mapping[str, str], argument: str) -> Self:
        """Just those that a file names. `argument` is how its reader is given house rules, should any be missing."""
        given = self.marks(stock)
        missing = [f"{name} ({mark})" for name, mark in needed.items() if given.get(name) != mark]
        if missing:
            raise NeedsHouseRules(
                f"it needs the Python house rules {', '.join(missing)}. Pass rules that have them as {argument}."
            )
        return replace(
            self,
            functions={name: each for name, each in self.functions.items() if name in needed},
            tactics={name: each for name, each in self.tactics.items() if f"tactic {name}" in needed},
        )
