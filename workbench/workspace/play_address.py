"""Remembers the port and token of a workspace's play page, so that its address still works after a restart."""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from workbench.guests.private_files import private_file, read_private, write_private


@dataclass
class PlayAddress:
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    port: int = 0  # 0 until the page has first been served


def load_address(home: Path) -> PlayAddress:
    """Return the workspace's last address, or a new one if none is stored or if others could have seen it."""
    try:
        stored = PlayAddress(**json.loads(read_private(private_file(home, "play"))))
        is_sound = isinstance(stored.token, str) and len(stored.token) >= 32 and stored.port in range(65_536)
        return stored if is_sound else PlayAddress()
    except (OSError, ValueError, TypeError):
        return PlayAddress()


def save_address(home: Path, address: PlayAddress) -> None:
    """Store the address in a file that only this user can read. Raises OSError if that cannot be done."""
    write_private(private_file(home, "play"), json.dumps(asdict(address)))
