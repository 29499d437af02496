"""Finds the user's workspace, whether Python runs in that folder or in one of its own, such as notebooks/."""

import os
from pathlib import Path

from workbench.core.errors import BadInput, quoted
from workbench.core.files.text import PathLike

LOGS = "playtest-logs"
OURS = (LOGS, "characters", "variants", "games", "notebooks")


def home() -> Path:
    """Return the workspace: the current folder, or the one above if we are in its games/, notebooks/ or the like."""
    here = Path.cwd()
    if (here / LOGS).is_dir():
        return here
    for folder in (here, *here.parents):
        # Only notebooks/ counts at any depth, since ~/games/mine is more likely a workspace of its own.
        is_ours = folder.name in OURS if folder == here else folder.name == "notebooks"
        if is_ours and (folder.parent / LOGS).is_dir():
            return folder.parent
    return here


def locate(path: PathLike) -> Path:
    """Make a path absolute. One that starts with a workspace's folder, such as `games`, is relative to `home()`."""
    if not isinstance(path, str | os.PathLike):
        raise BadInput(f"A file or folder is named by a path, not {quoted(path)}.")
    path = Path(path).expanduser()
    return (home() if path.parts and path.parts[0] in OURS else Path.cwd()) / path


def shown(path: Path) -> str:
    """Write a path for a message, relative to the workspace if it is inside it."""
    return (path.relative_to(home()) if path.is_relative_to(home()) else path).as_posix()
