"""Where a user's things live, whether Python runs in their folder or in its notebooks/."""

import os
from pathlib import Path

from workbench.core.errors import BadInput, quoted
from workbench.core.files.text import PathLike

LOGS = "playtest-logs"
OURS = (LOGS, "characters", "variants", "games", "notebooks")


def home() -> Path:
    """The workspace: the folder that holds notebooks/, when we are inside that, else the current one."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if folder.name == "notebooks" and (folder.parent / LOGS).is_dir() and not (here / LOGS).is_dir():
            return folder.parent
    return here


def locate(path: PathLike) -> Path:
    """An absolute path, in which `playtest-logs/...` and its sister folders are always the workspace's own."""
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"A file or folder is named by a path, not {quoted(path)}.")
    path = Path(path).expanduser()
    return (home() if path.parts and path.parts[0] in OURS else Path.cwd()) / path


def shown(path: Path) -> str:
    return (path.relative_to(home()) if path.is_relative_to(home()) else path).as_posix()
