"""Offers the player fights and characters that other kits stored in this browser, and copies in those they claim."""

import hashlib
import itertools
import os
import re
import tempfile
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from workbench.core.errors import BadInput
from workbench.core.files.drafts import DRAFTS, Draft
from workbench.core.files.folders import LOGS
from workbench.core.files.shelf import Shelf
from workbench.core.files.text import write_whole
from workbench.play import log_in_words
from workbench.workspace.kit.inside.browser_storage import ANSWERS

# Any page on a shared host can write to the storage, so only these names are believed.
CLAIMABLE = re.compile(rf"{LOGS}/[^/.][^/]*\.csv|characters/[^/.][^/]*/[^/.][^/]*\.toml")
DRAFT = re.compile(rf"{re.escape(DRAFTS)}/[^/.][^/]*\.json")


class ForeignFile(NamedTuple):
    """A file from outside this kit's own storage.

    Its `source` is "own" if this kit stored it in the host's frame, "unknown" if it is from format 1, which recorded
    no owner, "similar" if that kit shares either this one's id or its address for logs, and otherwise "other".
    """

    name: str
    data: bytes
    seconds: float
    source: Literal["own", "unknown", "similar", "other"]
    send_to: str = ""

    @property
    def key(self) -> str:
        return hashlib.sha256(self.name.encode() + self.data).hexdigest()[:20]


class Claims:
    """Files are only ever copied, so the kit that stored them keeps working, and a "no" can be changed later."""

    def __init__(self, home: Path, game: str, found: Iterable[ForeignFile] = ()) -> None:
        self._home, self._game = home, game
        self._found = [file for file in found if CLAIMABLE.fullmatch(file.name) or DRAFT.fullmatch(file.name)]

    def take_own(self) -> None:
        """Copy in what this same kit stored elsewhere, which needs no question."""
        for file in self._found:
            if file.source == "own" and not self._is_taken(file):
                self._take(file)

    def counts(self) -> dict[str, int]:
        """Count the files that could be claimed, and those of them that the player should be asked about."""
        files = self._unclaimed()
        return {"all": len(files), "unasked": sum(map(self._needs_asking, files))}

    def owns_format_one(self) -> bool:
        """Return whether storage of format 1 holds files, and the player has claimed them all."""
        files = [file for file in self._found if file.source == "unknown"]
        return bool(files) and all(map(self._is_taken, files))

    def listed(self, everything: bool) -> list[dict[str, Any]]:
        return [
            {"key": file.key, "words": self._describe(file), "sendTo": file.send_to}
            for file in self._unclaimed()
            if everything or self._needs_asking(file)
        ]

    def answer(self, yes: Collection[str], no: Collection[str]) -> None:
        """Record the player's answers, which are the keys of listed files."""
        for file in self._unclaimed():
            if file.key in yes:
                draft = f"{DRAFTS}/{Draft('feedback', file.name).path.name}"
                for each in (file, *(each for each in self._found if each.name == draft)):
                    self._take(each)
            elif file.key in no:
                write_whole(self._marker(file, "no"), b"")

    def _unclaimed(self) -> list[ForeignFile]:
        files = [file for file in self._found if CLAIMABLE.fullmatch(file.name) and not self._is_taken(file)]
        # Of identical copies the last stays, so a file that another designer's kit has claimed counts as theirs.
        files.sort(key=lambda file: ("unknown", "other", "similar", "own").index(file.source))
        whole = {
            file.key: file
            for file in files
            if not any(each.name == file.name and _continues(each.data, file.data) for each in files)
        }
        return sorted(whole.values(), key=lambda file: file.name, reverse=True)

    def _needs_asking(self, file: ForeignFile) -> bool:
        return file.source != "other" and not self._marker(file, "no").exists()

    def _is_taken(self, file: ForeignFile) -> bool:
        own = self._home / file.name
        return self._marker(file, "yes").exists() or (own.is_file() and own.read_bytes().startswith(file.data))

    def _take(self, file: ForeignFile) -> None:
        target = self._home / file.name
        if target.exists() and not _continues(file.data, target.read_bytes()):
            if DRAFT.fullmatch(file.name):
                return
            others = (target.with_stem(f"{target.stem}-{number}") for number in itertools.count(2))
            target = next(each for each in others if not each.exists())
        write_whole(target, file.data)
        os.utime(target, (file.seconds, file.seconds))
        write_whole(self._marker(file, "yes"), b"")

    def _marker(self, file: ForeignFile, answer: str) -> Path:
        return self._home / ANSWERS / f"{file.key}.{answer}"

    def _describe(self, file: ForeignFile) -> str:
        with tempfile.TemporaryDirectory() as folder, suppress(BadInput, OSError):
            (copy := Path(folder, Path(file.name).name)).write_bytes(file.data)
            if copy.suffix == ".csv":
                return log_in_words(copy)
            return f"Character: {Shelf(copy.parent, self._game).names().get(copy, copy.stem)}"
        return file.name


def _continues(longer: bytes, shorter: bytes) -> bool:
    return longer != shorter and longer.startswith(shorter)
