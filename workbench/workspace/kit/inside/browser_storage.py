"""Keeps the playtester's files, in Python's in-memory file system, in step with the browser's storage."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from workbench.core.files.drafts import DRAFTS
from workbench.core.files.folders import LOGS
from workbench.core.files.text import write_whole

SENT = "sent"
ANSWERS = "claims"
STORED_FOLDERS = (LOGS, "characters", DRAFTS, SENT, ANSWERS)


class BrowserStorage:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._stored: dict[str, object] = {}  # each file's stamp when it was last stored or restored
        self._offered = self._stored

    def changes(self) -> dict[str, bytes | None]:
        """Return the files to store, with None for a deleted one. They are returned again until `stored` is called."""
        now = self._offered = dict(self._stamps())
        return {name: (self._home / name).read_bytes() if name in now else None for name in self._unstored(now)}

    def stored(self) -> None:
        self._stored = self._offered

    def forget_storage(self) -> None:
        """Treat every file as unstored, because the browser has emptied its storage."""
        self._stored = {}

    def restore(self, files: Mapping[str, tuple[bytes, float]]) -> None:
        """Write out the stored files, each with its time. Local changes that are not yet stored are kept."""
        now = dict(self._stamps())
        ours = self._unstored(now)
        for name in now.keys() - files.keys() - ours:
            (self._home / name).unlink()
        for name, (data, seconds) in files.items():
            file = self._home / name
            if name not in ours and not (name in now and file.read_bytes() == data):
                write_whole(file, data)
                os.utime(file, (seconds, seconds))
        self._stored = {**dict(self._stamps()), **{name: self._stored.get(name) for name in ours}}

    def _unstored(self, now: Mapping[str, object]) -> set[str]:
        return {name for name in (*self._stored, *now) if now.get(name) != self._stored.get(name)}

    def _stamps(self) -> Iterator[tuple[str, object]]:
        for kept in STORED_FOLDERS:
            for folder, _, files in os.walk(self._home / kept):
                for file in (Path(folder, name) for name in files):
                    status = file.stat()
                    yield file.relative_to(self._home).as_posix(), (status.st_ino, status.st_size, status.st_mtime_ns)
