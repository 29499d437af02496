"""Keeps the random id that tells this workspace's kits from other designers' kits on a shared host."""

import json
import re
import secrets
from contextlib import suppress
from pathlib import Path

from workbench.core.errors import BadInput
from workbench.core.files.text import write_whole

ID_FILE = "kit-id.txt"
VALID_ID = re.compile(r"[\w-]{4,64}", re.ASCII)
EXPLANATION = """\
# Playtesters' browsers file your kits' fights under this id, apart from other designers' fights.
# Keep this file with your game, in git too. It is no secret. If you copied it from someone else, delete it.
"""


def kit_id(home: Path, manifest: Path) -> str:
    """Return the workspace's id. Without one, take that of the kit whose `manifest` is being replaced, or make one."""
    if (file := home / ID_FILE).exists():
        return _read_id(file)
    with suppress(OSError, ValueError, KeyError, TypeError):
        if VALID_ID.fullmatch(earlier := json.loads(manifest.read_bytes())["id"]):
            return str(earlier)
    return secrets.token_hex(8)


def save_kit_id(home: Path, value: str) -> bool:
    """Write the id's file unless it exists, and return whether it is new."""
    if (file := home / ID_FILE).exists():
        return False
    try:
        write_whole(file, f"{EXPLANATION}{value}\n".encode())
    except OSError as cause:
        raise BadInput(f"{file} cannot be written ({cause.strerror}), and later kits will need it.") from None
    return True


def _read_id(file: Path) -> str:
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as cause:
        raise BadInput(f"{file} cannot be read ({cause.strerror}).") from None
    value = re.sub(r"#.*", "", text).strip()
    if not VALID_ID.fullmatch(value):
        raise BadInput(
            f"{ID_FILE} should hold one id, of 4 to 64 letters, digits and hyphens."
            ' Copy the "id" from the kit.json of your last kit, or delete the file to get a new one.'
        )
    return value
