"""Reading text files as people save them, and writing them so that a crash loses nothing."""

import codecs
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from workbench.core.errors import BadInput
from workbench.core.files.mangling import Restorer, mistaken_for

PathLike: TypeAlias = str | os.PathLike[str]
MOST_NESTING = 20


@contextmanager
def about_file(where: object) -> Iterator[None]:
    """Put the file's name, or its line, in front of whatever goes wrong."""
    try:
        yield
    except BadInput as cause:
        raise type(cause)(f"{where}: {cause}") from None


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


def decode(data: bytes) -> str:
    """Text as it was written, even if a spreadsheet has since read it in the wrong encoding."""
    text = as_saved(data)
    codec = mistaken_for(text)
    return Restorer(codec)(text).replace("\ufeff", "", 1) if codec else text


def as_saved(data: bytes) -> str:
    """A byte order mark decides; else UTF-8; else Windows-1252. On small files this beats the detectors."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", errors="replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    if data[:40].count(0) > 10:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", errors="replace")
    try:
        # Not final, so that a file cut in the middle of its last letter is still UTF-8.
        decoder = codecs.getincrementaldecoder("utf-8")()
        text = decoder.decode(data, final=False)
        if not (decoder.getstate()[0] and text.isascii()):
            return text.lstrip("\ufeff")
    except UnicodeDecodeError:
        if data.startswith(codecs.BOM_UTF8):
            return data.decode("utf-8-sig", errors="replace")
    return data.decode("cp1252", errors="replace")


def write_whole(path: Path, data: bytes) -> None:
    """Replace a file in one move, so that it is never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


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
