"""Writes one fight's CSV file. Each step is on disk before it is shown, and no other writer's file is replaced."""

import hashlib
import os
import secrets
import tempfile
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from filelock import FileLock

from workbench.core.files.cells import as_csv
from workbench.core.files.text import file_stem, write_whole
from workbench.logs.columns import COLUMNS, END, LONGEST_DATA, USUAL_FORMAT, WHOLE, Record, in_parts, to_cells
from workbench.logs.recording import Recording

# Logs whose last write failed. They are kept here because nothing else may hold a fight once play has moved on.
_behind: dict["LogFile", None] = {}


def new_id(letter: str) -> str:
    return f"{letter}{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"


class LogFile:
    """Keeps a log's rows and saves them. `place` is a folder, a .csv file, or None to keep them in memory only."""

    def __init__(self, game: str, place: Path | None) -> None:
        self.game = game
        self.fight = new_id("f")
        self.path = place and self.file_in(place)
        self.companions: list[LogFile] = []  # the logs of the same adventure
        self._failure = ""
        self.records: list[Record] = []
        self._rows: list[dict[str, str]] = []  # the records as text, made when first needed
        self._columns = dict.fromkeys(COLUMNS)
        self._on_disk = 0  # rows; 0 also when the whole file must be written again
        self._sent, self._sending = bytearray(), b""  # what the file may begin with and still be ours
        self._stamp: tuple[int, int, int] | None = None
        self._began: float | None = None
        self._moved = ""

    @classmethod
    def reopen(cls, recording: Recording, path: Path) -> Self:
        """Continue an existing log. Its clock does not count the time since the last row."""
        log = cls(recording.game, path)
        log._continue(recording, path)
        return log

    def _continue(self, recording: Recording, path: Path) -> None:
        self.fight = recording.fight
        self._columns |= dict.fromkeys(recording.places)
        self.records = recording.records(recording.lines, is_joined=False)
        self._began = time.monotonic() - (self.records[-1].get("seconds") or 0)
        self._sent = bytearray(self.content())
        with suppress(OSError):
            found = path.read_bytes()
            torn = found[len(self._sent) :]
            if found.startswith(self._sent) and torn and b"\n" not in torn:
                self._sent += torn
                remains = torn.decode(errors="replace")[:LONGEST_DATA]
                self.put(self.stamped([{"kind": "mended", "text": f"A torn row was dropped: {remains}"}]))

    def file_in(self, place: Path) -> Path:
        return place if place.suffix.lower() == ".csv" else place / f"{file_stem(self.game)}-{self.fight[1:]}.csv"

    def stamped(self, records: Iterable[Record], version: int = USUAL_FORMAT) -> list[Record]:
        """Return the records numbered and timed as the next rows, ready to `put`."""
        if self._began is None:
            self._began = time.monotonic()
        seconds = round(time.monotonic() - self._began, 1)
        stamp = {"format": version, "game": self.game, "fight": self.fight}
        stamp["seconds"] = int(seconds) if seconds.is_integer() else seconds
        rows = (row for record in records for row in in_parts(record))
        return [{**row, **stamp, "seq": seq} for seq, row in enumerate(rows, len(self.records) + 1)]

    def put(self, rows: list[Record]) -> None:
        """Add stamped rows and save. This is idempotent, so an interrupted call can be repeated."""
        if rows:
            self.records[rows[0]["seq"] - 1 :] = rows
        self.save()

    @property
    def warning(self) -> str:
        """Why this log, or an earlier one in its folder, is behind or has moved. It is empty if all is well."""
        failure = self._failure or next((log._failure for log in self._others_behind()), "")
        return f"{failure} {self._moved}".strip()

    def save(self) -> None:
        """Bring the file up to date, and any others in its folder that are behind. A failure only sets `warning`."""
        for log in self.companions:
            with suppress(OSError):
                if log.path and log.records and _stamp(log.path) is None:
                    log._on_disk, _behind[log] = 0, None
        for log in (*self._others_behind(), self):
            log._try_to_write()

    def _others_behind(self) -> list["LogFile"]:
        folder = self.path and self.path.parent
        return [log for log in list(_behind) if log.path and log.path.parent == folder and log.fight != self.fight]

    def _try_to_write(self) -> None:
        if self.path is None or self._on_disk == len(self.records):
            return
        try:
            with _lock(self.path):
                self._write(self.path)
            self._failure = ""
            _behind.pop(self, None)
        except OSError as cause:
            self._on_disk, _behind[self] = 0, None
            self._failure = (
                f"The log cannot be written to {self.path.name} ({cause.strerror or cause}). Play on: every step is"
                " kept in memory, and the file catches up as soon as it can."
            )

    def content(self) -> bytes:
        cells = self._cells(0)
        # The byte order mark tells Excel that this is UTF-8.
        return as_csv([[*self._columns, END], *cells]).encode("utf-8-sig")

    def _cells(self, first: int) -> list[list[str]]:
        self._spell_out()
        return [[*(row.get(name, "") for name in self._columns), WHOLE] for row in self._rows[first:]]

    def _spell_out(self) -> None:
        for row in map(to_cells, self.records[len(self._rows) :]):
            if not row.keys() <= self._columns.keys():
                self._on_disk = 0
                self._columns |= dict.fromkeys(row)
            self._rows.append(row)

    def _write(self, path: Path) -> None:
        self._spell_out()
        stamp = _stamp(path)
        if stamp is not None and stamp != self._stamp and not self._is_ours(path.read_bytes()):
            self.path = path.with_name(f"{path.stem[:120]}-{secrets.token_hex(3)}.csv")
            self._moved = f"Something else has written {path.name}, so this fight goes on in {self.path.name}."
            path = self.path
        written, self._on_disk = self._on_disk, 0  # should this be cut short, the next write starts afresh
        if written and stamp is not None and stamp == self._stamp:
            more = as_csv(self._cells(written)).encode()
            self._sent += more
            with path.open("ab") as file:
                file.write(more)
                file.flush()
                os.fsync(file.fileno())
        else:
            self._sending = self.content()
            write_whole(path, self._sending, patience=0.1)  # a log catches up later, so a step need not wait
            self._sent = bytearray(self._sending)
        self._stamp, self._on_disk = _stamp(path), len(self._rows)

    def _is_ours(self, found: bytes) -> bool:
        return any(each and each.startswith(found) for each in (self._sent, self._sending))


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
