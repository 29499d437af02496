"""Reads files within limits, and writes them so that a crash loses nothing."""

import os
import re
import secrets
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from workbench.core.errors import BadInput

PathLike: TypeAlias = str | os.PathLike[str]
MOST_NESTING = 20
RETRY_SECONDS = 0.05


@contextmanager
def about_file(where: object) -> Iterator[None]:
    """Put the file's name, or its line, in front of whatever goes wrong."""
    try:
        yield
    except BadInput as cause:
        raise cause.at(where) from None


def read_bytes(path: Path, most: int) -> bytes:
    try:
        if not path.is_file():
            raise BadInput("it is not a file." if path.exists() else "there is no such file.")
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > most:
                raise BadInput(f"it is larger than the limit of {most / 1e6:g} MB.")
            return file.read()
    except OSError as cause:
        raise BadInput(f"it cannot be read ({cause.strerror}).") from None


def write_whole(path: Path, data: bytes, patience: float = 1.0) -> None:
    """Replace a file atomically, so that it is never seen half written.

    On Windows a virus scanner or a sync client may hold either file for a moment, so this waits `patience` seconds.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        for _ in range(round(patience / RETRY_SECONDS)):
            with suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(RETRY_SECONDS)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def file_stem(name: str) -> str:
    """A file name for a character or variant that is safe on every system."""
    stem = re.sub(r"[\W_]+", "-", unicodedata.normalize("NFC", name).casefold()).strip("-")[:50] or "unnamed"
    return f"{stem}-" if is_device(stem) else stem


def is_device(stem: str) -> bool:
    """Windows takes a file of such a name for a device, whatever its suffix."""
    return bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", stem))


def check_nesting(text: str) -> None:
    depth = 0
    for token in re.finditer(r'"(?:[^"\\\n]|\\.)*+"?|\'[^\'\n]*+\'?|#.*|[\[\]{}]', text):
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(token[0], 0)
        if depth > MOST_NESTING:
            raise BadInput(f"it nests brackets more than {MOST_NESTING} deep.")
