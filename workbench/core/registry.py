"""Finding a game by name: in the workspace's games/ folder or an installed entry point, and nowhere else."""

import linecache
import sys
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from workbench.core import game as games
from workbench.core.errors import BadInput, RuleError, match
from workbench.core.files import decode
from workbench.core.folders import locate
from workbench.core.game import Game
from workbench.core.watchdog import designers_code

GROUP = "workbench.games"


def game_names() -> list[str]:
    return sorted({*entry_points(group=GROUP).names, *_in_workspace()})


def load_game(name: str) -> ModuleType:
    """A game's module. One from the workspace is read afresh each time, so that edits to it take effect."""
    name = match("game", name, game_names())
    installed = entry_points(group=GROUP)
    module: ModuleType = installed[name].load() if name in installed.names else _run(name, _in_workspace()[name])
    found = getattr(module, "game", None)
    if not isinstance(found, Game) or found.name != name:
        raise BadInput(f"The module of the game {name!r} must end with: game = Game(name={name!r}, ...)")
    return module


def find_game(name: str) -> Game:
    """The game that a file names. The name only picks among games that are already here."""
    if name in games.defined and name not in game_names():
        return games.defined[name]
    found: Game = load_game(name).game
    return found


def _in_workspace() -> dict[str, Path]:
    return {file.stem: file for file in locate("games").glob("[!_.]*.py")}


def _run(name: str, file: Path) -> ModuleType:
    # Not through import: its bytecode cache misses an edit of the same length made within the same second.
    text = decode(file.read_bytes())
    linecache.cache.pop(str(file), None)
    try:
        code = compile(text, str(file), "exec")
    except SyntaxError as error:
        raise RuleError(f"Line {error.lineno} of {file.name} is not valid Python: {error.msg}.") from None
    module = sys.modules[f"workbench_game_{name}"] = ModuleType(f"workbench_game_{name}")
    module.__file__ = str(file)
    with designers_code(lambda: len(sys.modules)):
        exec(code, vars(module))
    return module
