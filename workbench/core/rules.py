"""A game's rules as one frozen value: numbers, switches, dice, tables and any house rules."""

import inspect
import json
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any, ClassVar, Self

from pydantic import PrivateAttr

from workbench.core import source, variants
from workbench.core.datafile import read_table, write_table
from workbench.core.errors import BadInput, match, quoted, unknown
from workbench.core.fields import filled
from workbench.core.fighter import Tactic, tactic_name
from workbench.core.files import PathLike, about_file, file_stem, read_toml, write_toml
from workbench.core.folders import locate
from workbench.core.model import Model, Row, fields_of, plain

if TYPE_CHECKING:
    from workbench.core.game import Game


class Ruling(Row):
    """A rule with nothing to set, kept so that its standing can be shown."""

    meaning: str


class Rules(Model):
    """Subclass this and declare each rule with `stated`, `inferred` or `filled`."""

    game: ClassVar["Game"]

    max_rounds: int = filled(50, "A fight still going after this many rounds is unfinished", 1, 1000)

    _name: str = PrivateAttr("")
    _functions: dict[str, FunctionType] = PrivateAttr({})
    _tactics: dict[str, type[Tactic]] = PrivateAttr({})

    # House rules

    def with_rule(self, function: Callable[..., Any], replaces: str | None = None) -> Self:
        """These rules with one of the game's functions replaced: the one of the same name, unless `replaces` says."""
        if not isinstance(function, FunctionType):
            raise BadInput(f"A house rule is a function made with def, not {quoted(function)}.")
        name, stock = replaces or function.__name__, self.game.functions
        if name not in stock:
            raise unknown("rule function", name, sorted(stock))
        parameters = list(inspect.signature(stock[name]).parameters)
        try:
            inspect.signature(function).bind(*parameters)
        except TypeError:
            raise BadInput(f"The house rule {name} must take ({', '.join(parameters)}).") from None
        source.remember(function)
        copy = self.replace()
        copy._functions = {**self._functions, name: function}
        return copy

    def with_tactic(self, tactic: type[Tactic]) -> Self:
        """These rules with one more tactic for sheets to name."""
        usual = self.game.tactics[0]
        if not (isinstance(tactic, type) and issubclass(tactic, usual)):
            raise BadInput(f"A tactic is a subclass of {self.game.name}.{usual.__name__}, not {quoted(tactic)}.")
        source.remember(tactic)
        copy = self.replace()
        copy._tactics = {**self._tactics, tactic_name(tactic): tactic}
        return copy

    @property
    def tactics(self) -> dict[str, type[Tactic]]:
        return {**{tactic_name(tactic): tactic for tactic in self.game.tactics}, **self._tactics}

    @property
    def house_rules(self) -> dict[str, str]:
        """The name and fingerprint of each replaced function and added tactic."""
        added = {**self._functions, **{f"tactic {name}": tactic for name, tactic in self._tactics.items()}}
        stock = frozenset(self.game.functions.values())
        return {name: source.fingerprint(source.describe(added[name], stock)) for name in sorted(added)}

    # Variants

    def named(self, name: str) -> Self:
        """The same rules under a name, which logs and charts then use."""
        if not isinstance(name, str) or not 0 < len(name.strip()) <= 100:
            raise BadInput(f"A variant's name is text of 1 to 100 characters, not {quoted(name)}.")
        copy = self.replace()
        copy._name = name.strip()
        return copy

    def replace(self, **changes: Any) -> Self:
        copy = super().replace(**changes)
        if changes and dict(copy) != dict(self):
            copy._name = ""
        return copy

    @property
    def label(self) -> str:
        """The variant's name, or else its differences in brief."""
        return (
            self._name or ", ".join(variants.in_brief(self, self.game.defaults) + list(self.house_rules)) or "default"
        )

    @property
    def version(self) -> str:
        """A fingerprint that is the same whenever every rule is."""
        return source.fingerprint(json.dumps([plain(self), self.house_rules], sort_keys=True))

    def differences(self, baseline: "Rules | None" = None) -> list[str]:
        """In words, how these rules differ from the baseline, or from the defaults."""
        baseline = baseline or self.game.defaults
        theirs = baseline.house_rules
        house = [f"House rule: {name}." for name, mark in self.house_rules.items() if theirs.get(name) != mark]
        gone = [f"Without the house rule {name}." for name in theirs if name not in self.house_rules]
        return variants.in_words(self, baseline) + house + gone

    def save(self, name: str | None = None, path: PathLike | None = None) -> Path:
        """Write the differences from the defaults as TOML, by default to variants/GAME/NAME.toml."""
        name = self.named(self._name if name is None else name)._name
        file = locate(path) if path else variant_file(self.game, name)
        house = {"house_rules": self.house_rules} if self.house_rules else {}
        write_toml(file, self.game.name, {"name": name, **variants.to_content(self, self.game.defaults), **house})
        return file

    @classmethod
    def load(cls, name_or_path: PathLike, house_rules: "Rules | None" = None) -> Self:
        """A saved variant. One saved with Python house rules needs `house_rules`: any rules that have them."""
        file = locate(name_or_path)
        if not file.is_file() and file.suffix.lower() != ".toml":
            file = variant_file(cls.game, str(name_or_path))
        with about_file(file.name):
            name, needed, values = variants.from_content(read_toml(file, cls.game.name), cls.game.defaults)
            rules = cls(**values).named(name or file.stem)
            return rules._with_house_rules(needed, house_rules, "house_rules=")

    def _with_house_rules(self, needed: dict[str, str], donor: "Rules | None", argument: str) -> Self:
        given = donor.house_rules if donor else {}
        missing = [f"{name} ({mark})" for name, mark in needed.items() if given.get(name) != mark]
        if missing:
            raise NeedsHouseRules(
                f"it needs the Python house rules {', '.join(missing)}. Pass rules that have them as {argument}."
            )
        copy = self.replace()
        if donor:
            copy._functions = {name: each for name, each in donor._functions.items() if name in needed}
            copy._tactics = {name: each for name, each in donor._tactics.items() if f"tactic {name}" in needed}
        return copy

    # Tables

    def save_table(self, table: str, path: PathLike) -> Path:
        """Write one table as CSV, to edit in a spreadsheet. An existing file is never replaced."""
        table, file = self._table(table), locate(path)
        if file.exists():
            raise BadInput(f"{file} is already there; choose another name or delete it.")
        write_table(file, fields_of(type(self))[table].row, getattr(self, table))
        return file

    def with_table(self, table: str, path: PathLike) -> Self:
        """These rules with one table read from a CSV file."""
        table = self._table(table)
        return self.replace(**{table: read_table(locate(path), fields_of(type(self))[table].row)})

    def _table(self, name: str) -> str:
        return match("table", name, [field.name for field in fields_of(type(self)).values() if field.row])

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self.version == other.version

    def __hash__(self) -> int:
        return super().__hash__()

    def __repr__(self) -> str:
        return f"<{self.game.name} rules: {self.label}>"

    __str__ = __repr__


class NeedsHouseRules(BadInput):
    """A file was made under Python house rules, which it names and cannot hold."""


def variant_file(game: "Game", name: str) -> Path:
    return _variants_folder(game) / f"{file_stem(name)}.toml"


def saved_variants(game: "Game") -> list[Path]:
    return sorted(_variants_folder(game).glob("*.toml"))


def _variants_folder(game: "Game") -> Path:
    return locate(Path("variants", game.name))


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules) or not hasattr(rules, "game"):
        raise BadInput(f"rules is {quoted(rules)}, but must be a game's rules, made with its Rules().")
    return rules
