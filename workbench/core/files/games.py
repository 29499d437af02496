"""Finding a game by name: in the workspace's games/ folder or an installed entry point, and nowhere else."""

import linecache
import sys
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from workbench.core.code.watchdog import designers_code
from workbench.core.errors import RuleError
from workbench.core.files.folders import locate
from workbench.core.files.text import decode

GROUP = "workbench.games"


def game_names() -> list[str]:
    return sorted({*entry_points(group=GROUP).names, *_in_workspace()})


def game_module(name: str) -> ModuleType:
    installed = entry_points(group=GROUP)
    if name not in installed.names:
        return run_file(f"workbench_game_{name}", _in_workspace()[name])
    module: ModuleType = installed[name].load()
    return module


def _in_workspace() -> dict[str, Path]:
    return {file.stem: file for file in locate("games").glob("[!_.]*.py")}


def run_file(name: str, file: Path) -> ModuleType:
    """A designer's file, as a module of this name."""
    # Not through import: its bytecode cache misses an edit of the same length made within the same second.
    text = decode(file.read_bytes())
    linecache.cache.pop(str(file), None)
    try:
        code = compile(text, str(file), "exec")
    except SyntaxError as error:
        raise RuleError(f"Line {error.lineno} of {file.name} is not valid Python: {error.msg}.") from None
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(file)
    with designers_code(lambda: len(sys.modules)):
        exec(code, vars(module))
    return module
