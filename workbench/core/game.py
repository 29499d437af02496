"""Defines `Game`, which gathers everything that a game gives the workbench, and finds games by name."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from functools import cached_property
from inspect import get_annotations
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from workbench.core.code import source
from workbench.core.code.house_rules import GameCode, with_rows
from workbench.core.code.isolation.snapshot import read_ahead
from workbench.core.code.secret_names import checked_secrets, warn_of_unknown_secrets
from workbench.core.code.watchdog import our_own_work
from workbench.core.errors import BadInput, match, quoted, whole_number
from workbench.core.fighter import Fighter, Scene, Tactic, fields_by_name, tactic_name
from workbench.core.files.folders import locate
from workbench.core.files.games import game_module, game_names
from workbench.core.files.tables import read_table
from workbench.core.model import fields_of
from workbench.core.names import MOST_FIGHTERS
from workbench.core.pieces.places import Line, Zones
from workbench.core.rules import Rules, Ruling, attach_game, game_code_of
from workbench.core.sheet import (
    Character,
    add_spreadsheets,
    attach_sheets,
    checked_sheet_classes,
    plain_sheet,
    saved_characters,
)
from workbench.core.views import Budget, Card, Remark

HOOKS = (
    "enter",
    "play_round",
    "is_out",
    "attack",
    "card",
    "derived",
    "budget",
    "review",
    "join",
    "objection",
    "scene",
    "is_dying",
    "outcome",
)
defined: dict[str, "Game"] = {}  # the latest game of each name that this Python has seen


class Roster(dict[str, Any]):
    """Maps names to characters, ignoring letter case."""

    def __missing__(self, name: str) -> Any:
        return self[match("character", name, self)]


def _nothing_derived(rules: Any, sheet: Any, fighter: Any) -> Mapping[str, Any]:
    return {}


def _no_budget(rules: Any, sheet: Any) -> Budget | None:
    return None


def _no_remarks(rules: Any, sheet: Any) -> Sequence[Remark]:
    return []


def _nothing_on_joining(rules: Any, table: Any, fighter: Any) -> None:
    pass


def _no_objection(rules: Any, table: Any, fighter: Any, name: str, value: Any) -> str | None:
    return None


def _no_scene(rules: Any, fighters: Any) -> Scene | None:
    return None


def _never_dying(rules: Any, fighter: Any) -> bool:
    return False


def _everyone_comes(rules: Any, fighter: Any) -> bool:
    return True


def _last_side_standing(rules: Any, table: Any) -> int | None:
    side: int | None = table.last_side_standing()
    return side


@dataclass(eq=False, kw_only=True, repr=False)
class Game:
    """Ties a game's parts together. Make one, named `game`, at the end of the game's file.

    docs/your-own-game.md explains each part.
    """

    name: str
    rules: type[Rules]
    character: type[Character]  # A game may pass several, which `sheet_classes` then holds. This is the first.
    fighter: type[Fighter]
    tactics: Sequence[type[Tactic]] = ()
    enter: Callable[[Any, Any], Fighter]
    play_round: Callable[[Any, Any], None]
    is_out: Callable[[Any, Any], bool]
    attack: Callable[[Any, Any, Any, Any], None] | None = None
    card: Callable[[Any, Any], Card]
    characters: Sequence[Character | Path] | Path = ()
    derived: Callable[[Any, Any, Any], Mapping[str, Any]] = _nothing_derived
    budget: Callable[[Any, Any], Budget | None] = _no_budget
    review: Callable[[Any, Any], Sequence[Remark]] = _no_remarks
    join: Callable[[Any, Any, Any], None] = _nothing_on_joining
    objection: Callable[[Any, Any, Any, str, Any], str | None] = _no_objection
    scene: Callable[[Any, Any], Scene | None] = _no_scene
    is_dying: Callable[[Any, Any], bool] = _never_dying
    outcome: Callable[[Any, Any], int | None] = _last_side_standing
    comes_along: Callable[[Any, Any], bool] = _everyone_comes
    after_override: Callable[[Any, Any], None] | None = None
    advance: Callable[[Any, Any, int], Character] | None = None
    encounters: Mapping[str, Any] | Callable[[Roster], Mapping[str, Any]] = field(default_factory=dict)
    fewest_sides: int = 2
    most_sides: int = MOST_FIGHTERS
    places: Zones | Line | None = None
    summons: Sequence[Character] = ()
    title: str = ""
    credit: str = ""
    rulebook: str | Path | None = None  # the players' text, as a Markdown file beside the game's code
    rulings: Sequence[Ruling] = ()
    prompts: Mapping[str, str] = field(default_factory=dict)
    hints: Mapping[str, Any] = field(default_factory=dict)  # by topic; only screens use them
    secrets: Mapping[str, str] = field(default_factory=dict)
    spends: str = ""
    sheet_classes: tuple[type[Character], ...] = field(init=False)

    def __post_init__(self) -> None:
        if not self.tactics:  # the game's round suggests every choice itself
            self.tactics = [type("Steady", (Tactic,), {"__module__": self.rules.__module__})]
        if whole_number("fewest_sides", self.fewest_sides, 1, 2) == 1 and not self.decides_outcome:
            raise BadInput(f"The game {self.name} allows a single side, so it needs an outcome(rules, table).")
        whole_number("most_sides", self.most_sides, self.fewest_sides, MOST_FIGHTERS)
        if self.places:
            match("value of a fighter for their place called", self.places.value, fields_by_name(self.fighter))
        self.sheet_classes = checked_sheet_classes(self.character)
        self.character = self.sheet_classes[0]
        self.rules.game = defined[self.name] = self
        attach_sheets(self.sheet_classes, self, [tactic_name(tactic) for tactic in self.tactics])
        hooks = {hook: getattr(self, hook) for hook in HOOKS}
        classes = [self.rules, self.character, self.fighter, *self.sheet_classes[1:]]
        if self.attack is None:
            del hooks["attack"]
        if self.comes_along is not _everyone_comes:  # listing the default would change every game's version
            hooks["comes_along"] = self.comes_along
        if self.after_override is not None:
            hooks["after_override"] = self.after_override
        if self.advance is not None:
            hooks["advance"] = self.advance
        if not isinstance(self.hints, Mapping):
            raise BadInput(f"hints is {quoted(self.hints, 30)}, but must be a dict, as in {{'attack': attack_hint}}.")
        self.secrets = checked_secrets(self.secrets)
        given = {
            "places": self.places and astuple(self.places),
            "summons": [plain_sheet(each) for each in self.summons],
            "secrets": sorted(self.secrets.items()),
        }
        settings = {name: value for name, value in given.items() if value}
        code = GameCode(
            self.name, hooks, self.tactics, with_rows(classes), self.spends, settings, self._prepared_code()
        )
        attach_game(self.rules, code, lambda: self.defaults)
        self.title = self.title or self.name
        file = getattr(sys.modules.get(self.rules.__module__), "__file__", None)
        if self.rulebook is not None:
            if not isinstance(self.rulebook, str | Path) or not str(self.rulebook).lower().endswith(".md"):
                raise BadInput(f"rulebook is {quoted(self.rulebook, 30)}, but must name a file, as in 'delve.md'.")
            self.rulebook = Path(file).parent / self.rulebook if file else locate(self.rulebook)
        if file and source.is_library(file):
            source.add_game_folders([str(Path(file).parent) if "." in self.rules.__module__ else file])
        with our_own_work():  # for a long game on a slow phone, it takes seconds
            code.read()
            read_ahead(code)
        if self.secrets:
            warn_of_unknown_secrets(self.secrets, self.rules.__module__, code.everything)

    def _prepared_code(self) -> list[Any]:
        """Return the function that makes the encounters, or else the rests and challenges of their adventures."""
        if not isinstance(self.encounters, Mapping):
            return [self.encounters]
        return [function for each in self.encounters.values() for function in getattr(each, "functions", ())]

    @property
    def scene_word(self) -> str:
        """Return "fight", or "scene" if the game has no attack."""
        return "fight" if self.attack else "scene"

    @property
    def decides_outcome(self) -> bool:
        return self.outcome is not _last_side_standing

    @property
    def functions(self) -> dict[str, FunctionType]:
        """Return the rule functions that a house rule may replace, by name."""
        return game_code_of(self.rules).functions

    @cached_property
    def defaults(self) -> Rules:
        return self.rules()

    @cached_property
    def roster(self) -> Roster:
        """Return the characters that come with the game."""
        sources = [self.characters] if isinstance(self.characters, Path) else self.characters
        return Roster({sheet.name: sheet for each in sources for sheet in self._sheets_in(each)})

    def _sheets_in(self, given: Character | Path) -> Sequence[Character]:
        if isinstance(given, Path) and given.is_file():
            return read_table(given, self.sheet_classes)
        if isinstance(given, Path):
            if given.suffix and not given.exists():
                raise BadInput(f"The game's characters are to come from {given}, and there is no such file.")
            return [self.character.load(file) for file in sorted(given.glob("*.toml"))]
        # It was made before the game was, and so before its default tactic was known.
        usual = fields_of(type(given))["tactic"].default
        return [given if "tactic" in given.model_fields_set else given.replace(tactic=usual)]

    @cached_property
    def glossary(self) -> dict[str, Ruling]:
        """Return the meaning and standing of every rule, whether or not it can be set."""
        settable = [
            Ruling(name=name, meaning=each.about.meaning, standing=each.about.standing or "filled")
            for name, each in fields_of(self.rules).items()
        ]
        return {ruling.name: ruling for ruling in [*settable, *self.rulings]}

    def __repr__(self) -> str:
        return f"<game {self.name}>"


def own_rules(kind: type[Rules]) -> list[str]:
    """Return the names of the rules that a game declares itself, without the round limit that every game inherits."""
    declared = {name for each in kind.__mro__ if each is not Rules for name in get_annotations(each)}
    return [name for name in fields_of(kind) if name in declared]


def standing_of(rules: Rules, name: str) -> str:
    """Return a rule's standing, or "changed" if its value differs from the game's default."""
    is_changed = vars(rules).get(name) != vars(rules.game.defaults).get(name)
    return "changed" if is_changed else rules.game.glossary[name].standing


def everybody(game: Game) -> tuple[Roster, list[str]]:
    """Return the game's characters and the user's saved ones by label, and a message for each file that fails."""
    sheets, problems = saved_characters(game.character)
    everyone = Roster(game.roster)
    for file, sheet in sheets.items():
        labels = (sheet.name, f"{sheet.name} (saved)", f"{sheet.name} ({file.name})")
        everyone[next((label for label in labels if label not in everyone), labels[-1])] = sheet
    return everyone, problems + add_spreadsheets(everyone, game.character)


def load_game(name: str) -> ModuleType:
    """Return a game's module. One from the workspace is read afresh each time, so that edits to it take effect."""
    module = game_module(name := match("game", name, game_names()))
    found = getattr(module, "game", None)
    if not isinstance(found, Game) or found.name != name:
        raise BadInput(f"The module of the game {name!r} must end with: game = Game(name={name!r}, ...)")
    return module


def find_game(name: str) -> Game:
    """Return the game that a file names. The name only selects among known games, and is never imported as a path."""
    if name in defined and name not in game_names():
        return defined[name]
    found: Game = load_game(name).game
    return found
