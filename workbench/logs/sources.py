"""Getting rows of text out of whatever was sent: folders, CSV in any dialect, workbooks and zips."""

import csv
import io
import itertools
import os
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from workbench.core.errors import BadInput
from workbench.core.files.cells import MOST_LINES_ABOVE_HEADER, split_csv
from workbench.core.files.encodings import STILL_GARBLED, as_saved, repaired
from workbench.core.files.folders import LOGS
from workbench.core.files.records import workbooks
from workbench.core.files.text import read_bytes

MOST_BYTES = 50_000_000
MOST_UNPACKED = 500_000_000
MOST_ZIP_DEPTH = 3
TEXT, ARCHIVES = (".csv", ".tsv", ".txt"), (".zip", ".xlsx", ".xlsm")
NOT_ASCII = bytes(range(0x80, 0x100))
SKIPPED = "It was skipped: logs are .csv, .tsv, .txt, .xlsx or .zip files."


class Problem(NamedTuple):
    file: str
    row: int | None  # as a spreadsheet numbers them
    cause: str


class Sheet(NamedTuple):
    file: str
    first: int  # the header's row
    rows: list[list[str]]


def is_header(cells: list[str]) -> bool:
    return sum(name in cells for name in ("fight", "seq", "kind", "step")) >= 3


def sheets_at(path: Path) -> Iterator[Sheet | Problem]:
    if not path.is_dir():
        yield from _file(path, path.name)
        return
    unreadable: list[OSError] = []
    for folder, folders, files in os.walk(path, onerror=unreadable.append):
        is_shipped = "examples" if Path(folder).name == LOGS else None
        folders[:] = sorted(name for name in folders if name != is_shipped and not _is_clutter(name))
        for name in sorted(files):
            file = Path(folder, name)
            if not _is_clutter(name):
                shown = file.relative_to(path).as_posix()
                yield from _file(file, shown) if _may_be_log(name) else [_skipped(shown)]
    yield from (Problem(str(error.filename), None, f"It cannot be read ({error.strerror}).") for error in unreadable)


def sheets_in(name: str, data: bytes, depth: int = 0, room: list[int] | None = None) -> Iterator[Sheet | Problem]:
    """`room` is what may still be unpacked, shared by an archive and all those inside it."""
    try:
        workbooks.refuse_old_excel(data)
        if data.startswith(b"PK"):
            yield from _archive(name, data, depth, [MOST_UNPACKED] if room is None else room)
        elif not data:
            raise BadInput("it is empty.")
        else:
            # A row that was torn in the middle of a letter would keep the whole file from being read as UTF-8.
            yield from _sheet(name, as_saved(data.rstrip(NOT_ASCII)))
    except BadInput as cause:
        yield _problem(name, cause)
    except Exception as cause:  # zipfile and openpyxl fail in many ways, and one bad file must not stop the rest
        yield Problem(name, None, f"It is damaged and cannot be opened ({type(cause).__name__}).")


def _sheet(name: str, text: str) -> Iterator[Sheet | Problem]:
    text, is_whole = repaired(text)
    if found := split_csv(text, is_header):
        yield Sheet(name, *found)
    else:
        header = f"a header with fight, seq and kind, and at most {MOST_LINES_ABOVE_HEADER} lines above that"
        yield Problem(name, None, f"It is not a log. A log has {header}.")
    if not is_whole:
        yield Problem(name, None, f"It {STILL_GARBLED}. Use the original CSV.")


def _problem(name: str, cause: BadInput) -> Problem:
    return Problem(name, None, str(cause)[0].upper() + str(cause)[1:])


def too_large(name: str) -> Problem:
    return Problem(name, None, f"It is larger than the limit of {MOST_BYTES / 1e6:g} MB.")


def _skipped(name: str) -> Problem:
    return Problem(name, None, SKIPPED)


def _may_be_log(name: str) -> bool:
    return name.lower().endswith(TEXT + ARCHIVES)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _file(path: Path, name: str) -> Iterator[Sheet | Problem]:
    try:
        yield from sheets_in(name, read_bytes(path, MOST_BYTES))
    except BadInput as cause:
        yield _problem(name, cause)


def _archive(name: str, data: bytes, depth: int, room: list[int]) -> Iterator[Sheet | Problem]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    is_workbook = workbooks.is_workbook(archive)
    room[0] -= workbooks.check_size(archive, workbooks.MOST_UNPACKED if is_workbook else MOST_UNPACKED)
    if room[0] < 0:
        raise BadInput(f"with the zips around it, it unpacks to more than the limit of {MOST_UNPACKED / 1e6:g} MB.")
    if is_workbook:
        yield from _workbook(name, data)
        return
    workbooks.refuse_open_document(archive)
    if depth >= MOST_ZIP_DEPTH:
        raise BadInput(f"it nests zips more than {MOST_ZIP_DEPTH} deep.")
    for member in archive.infolist():
        parts = PurePosixPath(member.filename.replace("\\", "/")).parts
        inner = f"{name}/{member.filename}"
        if member.is_dir() or any(map(_is_clutter, parts)) or (LOGS, "examples") in itertools.pairwise(parts):
            continue
        if not _may_be_log(inner):
            yield _skipped(inner)
        elif member.file_size > MOST_BYTES:
            yield too_large(inner)
        else:
            try:
                content = archive.read(member)
            except Exception:
                yield Problem(inner, None, "It cannot be unpacked: it is damaged or needs a password.")
            else:
                yield from sheets_in(inner, content, depth + 1, room)


def _workbook(name: str, data: bytes) -> Iterator[Sheet | Problem]:
    for sheet in workbooks.worksheets(data):
        if any(map(any, sheet.rows)) or sheet.is_alone:
            csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(sheet.rows)
            yield from _sheet(name if sheet.is_alone else f"{name} ({sheet.title})", text.getvalue())
