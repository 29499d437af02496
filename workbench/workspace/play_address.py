"""Remembers the port and token of a workspace's play page, so that its address still works after a restart."""

import hashlib
import json
import os
import secrets
import stat
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs
from jupyter_core.paths import secure_write

APPLICATION = "playtest-workbench"


@dataclass
class PlayAddress:
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    port: int = 0  # 0 until the page has first been served


def load_address(home: Path) -> PlayAddress:
    """Return the workspace's last address, or a new one if none is stored or if others could have seen it."""
    try:
        file = _file_for(home)
        stored = PlayAddress(**json.loads(file.read_bytes()))
        is_sound = isinstance(stored.token, str) and len(stored.token) >= 32 and stored.port in range(65_536)
        return stored if is_sound and _is_private(file) else PlayAddress()
    except (OSError, ValueError, TypeError):
        return PlayAddress()


def save_address(home: Path, address: PlayAddress) -> None:
    """Store the address in a file that only this user can read. Raises OSError if that cannot be done."""
    file = _file_for(home)
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with secure_write(str(file)) as opened:
            json.dump(asdict(address), opened)
    except RuntimeError as cause:  # the file system has no permissions
        raise OSError(cause) from None


def _file_for(home: Path) -> Path:
    """Choose a file outside the workspace, because people share their workspaces."""
    name = hashlib.sha256(os.fsencode(home.resolve())).hexdigest()[:32]
    # The second place serves someone whose workspace is their whole home folder.
    for place in (platformdirs.user_state_path, platformdirs.user_runtime_path):
        folder = place(APPLICATION, appauthor=False).resolve()
        if not folder.is_relative_to(home.resolve()):
            return folder / "play" / f"{name}.json"
    raise OSError("the user's own settings are inside this workspace")


def _is_private(file: Path) -> bool:
    if not hasattr(os, "getuid"):  # on Windows, the user's profile folder is private already
        return True
    status = file.stat()
    return status.st_uid == os.getuid() and not status.st_mode & (stat.S_IRWXG | stat.S_IRWXO)
