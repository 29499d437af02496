"""Turns what a designer passes as the old and the new rules, such as two copies of a game's file, into `Rules`."""

import os
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import NamedTuple, TypeAlias

from workbench.analysis.player_words import label_words
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.errors import BadInput, quoted, unknown
from workbench.core.files.folders import locate, shown
from workbench.core.files.games import game_module, game_names, run_file
from workbench.core.files.text import PathLike
from workbench.core.game import Game, defined
from workbench.core.rules import Rules, checked_rules

Given: TypeAlias = Rules | Game | ModuleType | PathLike
_serial = count(1)


class Version(NamedTuple):
    rules: Rules
    label: str


def versions_of(old: Given, new: Given) -> tuple[Version, Version]:
    """Read both versions. Text that names no game and no game's file is a saved variant of the other's game."""
    first, second = _standalone("old", old), _standalone("new", new)
    if not (known := first or second):
        raise unknown("game, or file ending in .py, called", os.fspath(old), game_names())  # type: ignore[arg-type]
    first, second = first or _variant(old, known.rules), second or _variant(new, known.rules)
    if first.label == second.label:
        return first._replace(label=f"{first.label} (old)"), second._replace(label=f"{second.label} (new)")
    return first, second


def _standalone(what: str, given: object) -> Version | None:
    if isinstance(given, Rules):
        return Version(checked_rules(given), label_words(given.label))
    if isinstance(given, str | os.PathLike):
        text = os.fspath(given)
        if text.lower().endswith(".py"):
            return _from_file(locate(text))
        if text not in game_names():
            return None
        file = locate("games") / f"{text}.py"
        return _from_file(file) if file.is_file() else Version(game_module(text).game.defaults, text)
    if isinstance(game := getattr(given, "game", None) if isinstance(given, ModuleType) else given, Game):
        return Version(game.defaults, game.name)
    raise BadInput(f"{what} is {quoted(given)}, but must be a game's rules, or the path of a game's file.")


def _variant(given: Given, rules: Rules) -> Version:
    assert isinstance(given, str | os.PathLike)
    try:
        found = type(rules).load(given, rules)
    except NeedsHouseRules as cause:
        raise BadInput(
            f"{cause.problem} Give the loaded rules in its place, or a .py file that sets `rules`."
        ) from None
    return Version(found, label_words(found.label))


def _from_file(file: Path) -> Version:
    """Run a game's file as a module of its own, and leave the loaded game of the same name as it was."""
    if not file.is_file():
        raise BadInput(f"There is no file {shown(file)}. Give the path of a copy of the game's file.")
    loaded = dict(defined)
    try:
        module = run_file(f"workbench_game_copy_{next(_serial)}", file)
    finally:
        defined.update(loaded)
    if isinstance(rules := getattr(module, "rules", None), Rules):  # a file of house rules
        return Version(checked_rules(rules), shown(file))
    if not isinstance(game := getattr(module, "game", None), Game):
        raise BadInput(f"{file.name} is not a game's file, which ends with game = Game(...), and sets no `rules`.")
    return Version(game.defaults, shown(file))
