"""Keeps a workspace's secrets in the user's own state folder, because people share their workspaces."""

import hashlib
import os
import stat
from pathlib import Path

import platformdirs
from jupyter_core.paths import secure_write

APPLICATION = "playtest-workbench"


def private_file(home: Path, folder: str, ending: str = ".json") -> Path:
    """Return the place for a file about this workspace. Raises OSError if there is none outside it."""
    name = hashlib.sha256(os.fsencode(home.resolve())).hexdigest()[:32]
    # The second place serves someone whose workspace is their whole home folder.
    for place in (platformdirs.user_state_path, platformdirs.user_runtime_path):
        state = place(APPLICATION, appauthor=False).resolve()
        if not state.is_relative_to(home.resolve()):
            return state / folder / f"{name}{ending}"
    raise OSError("the user's own settings are inside this workspace")


def read_private(file: Path) -> bytes:
    """Return a file's content. Raises OSError if it is missing, or if others could have seen it."""
    status = file.stat()
    # On Windows, the user's profile folder is private already.
    if hasattr(os, "getuid") and (status.st_uid != os.getuid() or status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)):
        raise OSError(f"others can read {file.name}")
    return file.read_bytes()


def write_private(file: Path, text: str) -> None:
    """Replace a file atomically with one that only this user can read. Raises OSError if that cannot be done."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = file.with_suffix(".tmp")
    try:
        with secure_write(str(draft), binary=True) as opened:
            opened.write(text.encode())
    except RuntimeError as cause:  # the file system has no permissions
        raise OSError(cause) from None
    draft.replace(file)
