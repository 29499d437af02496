"""Machine code kept between kernels, in the user's own cache folder. Whatever goes wrong here only costs a compile."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

SETTING = "WORKBENCH_CACHE"  # a folder, or "off"
MOST_BYTES = 64_000_000
SUFFIX, UNFINISHED = ".machine-code", ".machine-code-part"
CHECKSUM = hashlib.sha256().digest_size


def read(key: str) -> bytes | None:
    with suppress(OSError):
        if (folder := _folder()) is None:
            return None
        with (file := folder / f"{key}{SUFFIX}").open("rb") as opened:
            is_ours, whole = _is_ours(os.fstat(opened.fileno())), opened.read(MOST_BYTES)
        if is_ours and whole[:CHECKSUM] == _checksum(key, code := whole[CHECKSUM:]):
            with suppress(OSError):
                os.utime(file)  # so that what is in use is the last to go
            return code
    return None


def write(key: str, code: bytes) -> None:
    with suppress(OSError):
        if (folder := _folder()) is None:
            return
        folder.mkdir(0o700, parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(UNFINISHED, dir=folder)
        try:
            with os.fdopen(handle, "wb") as opened:
                opened.write(_checksum(key, code) + code)
            Path(name).replace(folder / f"{key}{SUFFIX}")
        finally:
            Path(name).unlink(missing_ok=True)
        _trim(folder)


def _folder() -> Path | None:
    given = os.environ.get(SETTING, "").strip()
    if given.lower() == "off":
        return None
    # Never relative to the working folder, which is a workspace that people share.
    usual = platformdirs.user_cache_path("playtest-workbench", appauthor=False)
    return usual / os.path.expanduser(given)  # noqa: PTH111 (Path's raises for an unknown user)


def _checksum(key: str, code: bytes) -> bytes:
    """Of the key too, so that a file is no good under another's name."""
    return hashlib.sha256(key.encode() + code).digest()


def _is_ours(status: os.stat_result) -> bool:
    return not hasattr(os, "geteuid") or (status.st_uid == os.geteuid() and not status.st_mode & 0o022)


def _trim(folder: Path) -> None:
    files = []
    for file in folder.iterdir():
        with suppress(OSError):  # another kernel is trimming too
            files += [(file.stat(), file)] if file.suffix in (SUFFIX, UNFINISHED) else []
    total = 0
    for status, file in sorted(files, key=lambda each: -each[0].st_mtime):
        if (total := total + status.st_size) > MOST_BYTES:
            with suppress(OSError):
                file.unlink()
