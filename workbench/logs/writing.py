"""One fight's file: on disk before the screen shows a step, and never overwritten by or over anyone else."""

import hashlib
import os
import secrets
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self

from filelock import FileLock

from workbench.core.files.cells import as_csv
from workbench.core.files.text import file_stem, write_whole
from workbench.logs.columns import COLUMNS, END, FORMAT, WHOLE, to_cells
from workbench.logs.recording import Recording


class LogFile:
    """`place` is a folder, a .csv file, or None to keep the rows in memory only."""

    def __init__(self, game: str, place: Path | None) -> None:
        self.game = game
        self.fight = f"f{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
        is_file = place is None or place.suffix.lower() == ".csv"
        self.path = place if is_file or place is None else place / f"{file_stem(game)}-{self.fight[1:]}.csv"
        self.warning = ""
        self.rows: list[dict[str, str]] = []
        self._columns = dict.fromkeys(COLUMNS)
        self._on_disk = 0  # rows; 0 also when the whole file must be written again
        self._sent = bytearray()
        self._stamp: tuple[int, int, int] | None = None
        self._began: float | None = None
        self._moved = ""

    @classmethod
    def reopen(cls, recording: Recording, path: Path) -> Self:
        """Carry on with a log. Its clock leaves out the break."""
        log = cls(recording.game, path)
        log.fight = recording.fight
        log._columns |= dict.fromkeys(recording.places)
        records = recording.records()
        log._add(records)
        log._began = time.monotonic() - (records[-1].get("seconds") or 0)
        log._sent = bytearray(log.content())
        with suppress(OSError):
            found = path.read_bytes()
            torn = found[len(log._sent) :]
            if found.startswith(log._sent) and torn and b"\n" not in torn:
                log._sent += torn
                log.append([{"kind": "mended", "text": "A torn row was dropped: " + torn.decode(errors="replace")}])
        return log

    def append(self, records: Iterable[Mapping[str, Any]]) -> None:
        if self._began is None:
            self._began = time.monotonic()
        seconds = round(time.monotonic() - self._began, 1)
        stamp = {"format": FORMAT, "game": self.game, "fight": self.fight}
        stamp["seconds"] = int(seconds) if seconds.is_integer() else seconds
        self._add({**record, **stamp, "seq": seq} for seq, record in enumerate(records, len(self.rows) + 1))
        self.save()

    def save(self) -> None:
        """Bring the file up to date. If that cannot be done, set `warning`; the next call catches up."""
        if self.path is None or self._on_disk == len(self.rows):
            return
        try:
            with _lock(self.path):
                self._write(self.path)
            self.warning = self._moved
        except OSError as cause:
            self._on_disk = 0
            self.warning = (
                f"The log cannot be written to {self.path.name} ({cause.strerror or cause}). Play on: every step is"
                " kept in memory, and the file catches up as soon as it can."
            )

    def content(self) -> bytes:
        # The byte order mark tells Excel that this is UTF-8.
        return as_csv([self.header, *self.cells()]).encode("utf-8-sig")

    @property
    def header(self) -> list[str]:
        return [*self._columns, END]

    def cells(self, first: int = 0) -> list[list[str]]:
        return [[*(row.get(name, "") for name in self._columns), WHOLE] for row in self.rows[first:]]

    def _add(self, records: Iterable[Mapping[str, Any]]) -> None:
        for record in records:
            row = to_cells(record)
            self.rows.append(row)
            if not row.keys() <= self._columns.keys():
                self._columns |= dict.fromkeys(row)
                self._on_disk = 0

    def _write(self, path: Path) -> None:
        stamp = _stamp(path)
        if stamp is not None and stamp != self._stamp and not (self._sent and self._sent.startswith(path.read_bytes())):
            self.path = path.with_name(f"{path.stem[:120]}-{secrets.token_hex(3)}.csv")
            self._moved = f"Something else has written {path.name}, so this fight goes on in {self.path.name}."
            path = self.path
        if self._on_disk and stamp is not None and stamp == self._stamp:
            more = as_csv(self.cells(self._on_disk)).encode()
            self._sent += more
            with path.open("ab") as file:
                file.write(more)
                file.flush()
                os.fsync(file.fileno())
        else:
            content = self.content()
            write_whole(path, content)
            self._sent = bytearray(content)
        self._on_disk, self._stamp = len(self.rows), _stamp(path)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _lock(path: Path) -> FileLock:
    # Held only while checking and writing, and kept out of the folder that people zip and send.
    user = os.getuid() if hasattr(os, "getuid") else ""
    name = hashlib.sha256(f"{user} {path.parent.resolve()}".encode(errors="replace")).hexdigest()[:16]
    return FileLock(Path(tempfile.gettempdir(), f"workbench-{name}.lock"), timeout=2)
