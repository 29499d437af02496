"""Keeps what was typed into a form and not yet submitted, so that it survives a reload."""

import hashlib
import json
import os
from collections.abc import Mapping
from typing import Any

from workbench.core.errors import BadInput
from workbench.core.files.folders import home
from workbench.core.files.text import file_stem, read_bytes, write_whole

DRAFTS = ".drafts"  # a folder in the workspace
FORMAT = 1
MOST_BYTES = 1_000_000


class Draft:
    """One form's values, as a JSON file. The `key` says which form, such as `Draft("character", game.name)`."""

    def __init__(self, *key: str) -> None:
        digest = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:16]
        self.path = home() / DRAFTS / f"{file_stem(key[0])}-{digest}.json"

    def read(self) -> dict[str, Any]:
        """Return the values, which are empty if the file is missing, damaged or in an unknown format."""
        try:
            saved = json.loads(read_bytes(self.path, MOST_BYTES))
        except (BadInput, ValueError, RecursionError):
            return {}
        is_ours = isinstance(saved, dict) and saved.get("format") == FORMAT and isinstance(saved.get("values"), dict)
        return saved["values"] if is_ours else {}

    def write(self, values: Mapping[str, Any]) -> bool:
        """Replace the values, or delete the file if there are none. Return whether the disk allowed it.

        A failure does not raise, because this runs at every keystroke and the form still holds the values.
        """
        try:
            if not values:
                self.path.unlink(missing_ok=True)
                return True
            ignore = self.path.with_name(".gitignore")
            if not ignore.exists():
                write_whole(ignore, b"*\n")
            # There is no fsync, which on a busy disk would hold up the typing.
            temporary = self.path.with_suffix(f".{os.getpid()}.tmp")
            temporary.write_bytes(json.dumps({"format": FORMAT, "values": dict(values)}).encode())
            temporary.replace(self.path)
        except OSError:
            return False
        return True

    def discard(self) -> None:
        self.write({})
