"""The Python that a set of rules adds to its game: replaced functions, extra tactics and new classes of row."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import FunctionType
from typing import Any, ClassVar, Self, get_args

from workbench.core.code import source
from workbench.core.code.class_members import members
from workbench.core.code.fingerprint import whole_mark
from workbench.core.code.row_classes import subclasses_in_game, two_classes
from workbench.core.code.version_walk import STANDARD_METHODS, version_walk
from workbench.core.code.walk import CodeWalk, reachable, remember
from workbench.core.errors import BadInput, folded, quoted, unknown
from workbench.core.fighter import Tactic, tactic_name
from workbench.core.model import Row


@dataclass(eq=False)
class GameCode:
    """Holds a game's code as its designer wrote it, without any house rules."""

    game: str
    hooks: Mapping[str, Callable[..., Any]]
    tactics: Sequence[type[Tactic]]
    classes: Sequence[type]  # the classes of its rules, sheets and fighters, and then of their rows
    spends: str
    settings: Mapping[str, Any] = field(default_factory=dict)  # the game's other values that affect play
    prepared: Sequence[Any] = ()  # the functions that its encounters are made by, or made of
    known: dict[Any, Any] = field(default_factory=dict)  # the cache for `code_of`
    # These two are set by `read`.
    everything: dict[Any, None] = field(init=False)  # all its functions and classes, as an ordered set
    redefined: frozenset[str] = field(init=False)  # the standard method names, such as `strip`, that it defines too

    def read(self) -> None:
        """Reads the source of all its functions now, because a file may be edited while the game is still in use."""
        walk = CodeWalk({"": [*self.roots, *self.classes]})
        self.redefined = STANDARD_METHODS & walk.defined
        self.everything = dict.fromkeys(
            each
            for each in walk.reached.values()
            if (source.is_designers_class if isinstance(each, type) else source.is_designers)(each)
        )

    @property
    def roots(self) -> list[Any]:
        return [*self.hooks.values(), *self.tactics]

    @cached_property
    def functions(self) -> dict[str, FunctionType]:
        """The rule functions that a house rule may replace, by name."""
        return _by_name(self.everything)

    @cached_property
    def adventure_functions(self) -> dict[str, FunctionType]:
        """Its rests and challenges, and the functions that only those call, by name. A house rule may replace them.

        Besides those of its encounters, any function of (rules, table) or (rules, fighters) in its files counts.
        """
        spaces = {id(each.__globals__): each.__globals__ for each in self.functions.values()}
        beside = [each for space in reversed(spaces.values()) for each in space.values() if suits_a_part(each)]
        reached = CodeWalk({"": [*beside, *self.prepared]}).reached.values()
        found = _by_name([*filter(source.is_designers, reached), *beside])
        return {name: each for name, each in found.items() if name not in self.functions}

    def function(self, name: str) -> FunctionType:
        """Returns the function that a house rule of this name replaces."""
        if found := self.functions.get(name) or self.adventure_functions.get(name):
            return found
        raise unknown("rule function", name, sorted([*self.functions, *self.adventure_functions]))

    def successor(self, name: str) -> FunctionType | None:
        """Returns the function that has taken this one's place since the game was made, unless it only wraps it."""
        first = self.function(name)
        now = first.__globals__.get(name)
        is_new = isinstance(now, FunctionType) and now is not first and now not in self.everything
        return now if is_new and first not in reachable(now) else None

    @cached_property
    def row_classes(self) -> dict[type[Row], None]:
        """The classes of its rows, as an ordered set."""
        return dict.fromkeys(each for each in self.classes if issubclass(each, Row))

    def has(self, value: Any, asker: Any) -> bool:
        """Says whether a function or class is the game's, and not part of the house rule `asker`."""
        home = self.classes[0].__module__
        home = home.rpartition(".")[0] if home.endswith(".rules") else home
        is_at_home = f"{value.__module__}.".startswith(f"{home}.") and value.__module__ != asker.__module__
        return value is not asker and (is_at_home or value in self.everything)


def _by_name(found: Iterable[Any]) -> dict[str, FunctionType]:
    functions = (each for each in found if isinstance(each, FunctionType))
    return {each.__name__: each for each in functions if each.__qualname__.isidentifier()}


def suits_a_part(value: object) -> bool:
    """Says whether a value is a designer's function that could be a rest, a challenge or the maker of a scene."""
    if not (isinstance(value, FunctionType) and source.is_designers(value)):
        return False
    return list(inspect.signature(value).parameters)[1:] in (["table"], ["fighters"])


def with_rows(classes: list[Any]) -> list[type]:
    """Returns these classes, of which the first is the rules', and any of the designer's that their fields may hold."""
    return _with_declared([*_with_declared(classes), *subclasses_in_game(classes[0])])


def _with_declared(classes: list[Any]) -> list[type]:
    classes = list(dict.fromkeys(classes))
    kinds = list(classes)
    for kind in kinds:
        inner = [each.annotation for each in getattr(kind, "__pydantic_fields__", {}).values()] + list(get_args(kind))
        kinds += [each for each in inner if each not in kinds]
    return [kind for kind in kinds if isinstance(kind, type) and (kind in classes or source.is_designers_class(kind))]


class NeedsHouseRules(BadInput):
    """A file was made under house rules, which it names but cannot hold, and they were not supplied."""

    missing: Mapping[str, str]  # the name of each, and the fingerprint that the file records
    reason: str  # the message without the file's name, and without the advice on what to pass

    @classmethod
    def naming(cls, missing: Mapping[str, str], argument: str) -> Self:
        has_code = any(name.isidentifier() or name.startswith(("tactic ", "row ")) for name in missing)
        listed = ", ".join(f"{name} ({mark})" for name, mark in missing.items())
        reason = f"it needs the Python house rules {listed}." if has_code else f"it needs the {listed}."
        error = cls(
            reason, remedy=f"Pass rules that have them as {argument}. One that was edited since counts as another."
        )
        error.missing, error.reason = missing, reason
        return error


class DataTactic(ABC):
    """A tactic that is data and not code. It builds on a scripted tactic, whose choices it may revise at the table."""

    origin: ClassVar[str]  # how this sort of tactic is made, as the one word that files and messages use
    name: str
    game: str
    scripts: dict[str, str]  # the tactic that it builds on, by character; the first is for any other character

    @property
    @abstractmethod
    def mark(self) -> str:
        """A fingerprint of all its data."""

    @abstractmethod
    def note(self, rules: Any) -> str:
        """Returns a sentence of warning if it may not suit these rules, and otherwise nothing."""

    @staticmethod
    @abstractmethod
    def table_extension(tactics: Sequence[Any], part: int) -> Any:
        """Returns the object that lets these tactics play. It picks each new table's class, and then sets it up."""

    @property
    def name_in_files(self) -> str:
        return f"{self.origin} tactic {self.name}"

    def script_for(self, character: str) -> str:
        return self.scripts.get(character) or next(iter(self.scripts.values()))


@dataclass(frozen=True, eq=False)
class HouseRules:
    """An immutable set of replaced functions, added tactics and added classes of row, each by name."""

    functions: Mapping[str, FunctionType] = field(default_factory=dict)
    tactics: Mapping[str, type[Tactic]] = field(default_factory=dict)
    data_tactics: Mapping[str, DataTactic] = field(default_factory=dict)
    rows: Mapping[str, type[Row]] = field(default_factory=dict)

    def with_rule(self, game_code: GameCode, function: object, replaces: str | None) -> Self:
        if not isinstance(function, FunctionType):
            raise BadInput(f"A house rule is a function made with def, not {quoted(function)}.")
        name = replaces or function.__name__
        parameters = list(inspect.signature(game_code.function(name)).parameters)
        try:
            inspect.signature(function).bind(*parameters)
        except TypeError:
            raise BadInput(f"The house rule {name} must take ({', '.join(parameters)}).") from None
        remember(function)
        return replace(self, functions={**self.functions, name: function})

    def with_tactic(self, game_code: GameCode, tactic: object) -> Self:
        if isinstance(tactic, DataTactic):
            return self._with_data_tactic(game_code, tactic)
        usual = game_code.tactics[0]
        if not (isinstance(tactic, type) and issubclass(tactic, usual)):
            raise BadInput(f"A tactic is a subclass of {game_code.game}.{usual.__name__}, not {quoted(tactic)}.")
        if taken := self.data_tactics.get(tactic_name(tactic)):
            raise BadInput(f"These rules have a {taken.origin} tactic called {taken.name!r}, so rename the class.")
        remember(tactic)
        return replace(self, tactics={**self.tactics, tactic_name(tactic): tactic})

    def _with_data_tactic(self, game_code: GameCode, tactic: DataTactic) -> Self:
        scripts = [*map(tactic_name, game_code.tactics), *self.tactics]
        if tactic.game != game_code.game:
            made = f"{tactic.origin} for {quoted(tactic.game)}"
            raise BadInput(f"The tactic {tactic.name!r} was {made}, not {game_code.game!r}.")
        if folded(tactic.name) in map(folded, {*scripts, *self.data_tactics.keys() - {tactic.name}}):
            raise BadInput(f"These rules have a tactic called {tactic.name!r}, so give this one another name.")
        for script in set(tactic.scripts.values()) - set(scripts):
            raise BadInput(f"The tactic {tactic.name!r} builds on the tactic {quoted(script)}, which these rules lack.")
        return replace(self, data_tactics={**self.data_tactics, tactic.name: tactic})

    def for_rows(self, game_code: GameCode, classes: Sequence[type[Row]]) -> Self:
        """Returns these house rules with just those classes of row that are in use and are not the game's."""
        rows = {each.__name__: each for each in classes if each not in game_code.row_classes}
        for each in classes:
            if rows.get(each.__name__, each) is not each:
                raise two_classes("The tables", each)
        if rows == self.rows:
            return self
        remember(*rows.values())
        return replace(self, rows=dict(sorted(rows.items())))

    def marks(self, game_code: GameCode) -> dict[str, str]:
        """Returns the name and fingerprint of each replaced function, added tactic and added class of row."""
        return {name: _mark(game_code, each) for name, each in sorted(self.added.items())} | self.data_marks

    @property
    def data_marks(self) -> dict[str, str]:
        return {each.name_in_files: each.mark for _, each in sorted(self.data_tactics.items())}

    @property
    def added(self) -> dict[str, Any]:
        """The functions and classes, under the names that files give them."""
        tactics = {f"tactic {name}": tactic for name, tactic in self.tactics.items()}
        return {**self.functions, **tactics, **{f"row {name}": row for name, row in self.rows.items()}}

    def replacements(self, game_code: GameCode) -> dict[FunctionType, FunctionType]:
        found = {game_code.function(name): function for name, function in self.functions.items()}
        for name, function in self.functions.items():
            if (newer := game_code.successor(name)) and newer is not function:
                found[newer] = function
        return found

    def of_adventures(self, game_code: GameCode) -> dict[str, FunctionType]:
        """Returns the house rules that no fight of the game calls, and only a rest or a challenge does."""
        return {name: each for name, each in self.functions.items() if name not in game_code.functions}

    def as_in_game(self, game_code: GameCode, function: Any) -> Any:
        """Returns the game's own rest or challenge for one from another load of the game, so that these rules apply."""
        if not (self.of_adventures(game_code) and isinstance(function, FunctionType)):
            return function
        own = game_code.adventure_functions.get(function.__qualname__)
        return own if own and own.__module__ == function.__module__ != "__main__" else function

    def joined(self, other: "HouseRules", names: Collection[str]) -> Self:
        """Returns these house rules plus those of `other` that have the given names, as `marks` spells them."""
        functions = {name: each for name, each in other.functions.items() if name in names}
        tactics = {name: each for name, each in other.tactics.items() if f"tactic {name}" in names}
        data = {name: each for name, each in other.data_tactics.items() if each.name_in_files in names}
        rows = {name: each for name, each in other.rows.items() if f"row {name}" in names}
        return type(self)(
            {**self.functions, **functions},
            {**self.tactics, **tactics},
            {**self.data_tactics, **data},
            {**self.rows, **rows},
        )


def _mark(game_code: GameCode, added: Any) -> str:
    is_games, roots = partial(game_code.has, asker=added), {"": added}
    if isinstance(added, type) and issubclass(added, Row):  # the game calls its methods, so each of them counts
        own = [each for each in added.__mro__ if source.is_designers_class(each) and not is_games(each)]
        roots[""] = [added, *map(members, own)]
    return whole_mark(version_walk(roots, None, is_games, game_code.redefined))
