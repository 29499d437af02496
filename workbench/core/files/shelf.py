"""Finds a game's saved characters or variants, which are files known by the names inside them."""

import itertools
import re
import shutil
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.core.errors import BadInput, folded, unknown
from workbench.core.files.folders import locate
from workbench.core.files.text import file_stem
from workbench.core.files.toml import read_toml

DELETED = "deleted"
ORIGINALS = "originals"
SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".xls", ".ods")  # the last two, to say why not
COLUMNS = ".columns.toml"  # ends the name of the file that maps a spreadsheet's columns


@dataclass(frozen=True)
class Shelf:
    """The files in `folder`, and this game's files in `shared`, a folder for all games that is never written to."""

    folder: Path
    game: str
    shared: Path | None = None

    def files(self) -> list[Path]:
        """List the files, including any in the game's own folder that cannot be read."""
        return (
            list(dict.fromkeys([*_toml_files(self.folder), *self.names()])) if self.shared else _toml_files(self.folder)
        )

    def spreadsheets(self) -> list[Path]:
        """List the files that hold many characters. They are only ever read, and no other method returns them."""
        files = self.folder.glob("[!.~]*.*")
        return sorted(file for file in files if file.suffix.lower() in SPREADSHEETS and file.is_file())

    def names(self) -> dict[Path, str]:
        """Map each readable file to the name in it. A file of the user's own hides a shared one of the same name."""
        own = self._names_in(self.folder)
        shared = self._names_in(self.shared) if self.shared else {}
        return own | {file: name for file, name in shared.items() if name not in own.values()}

    def _names_in(self, folder: Path) -> dict[Path, str]:
        found = {}
        for file in _toml_files(folder):
            with suppress(BadInput):
                content = read_toml(file, self.game)
                found[file] = next((str(content[key]).strip() for key in content if folded(key) == "name"), file.stem)
        return found

    def owns(self, file: Path) -> bool:
        """Say whether a file may be replaced or deleted."""
        return file.parent == self.folder and file.suffix.lower() not in SPREADSHEETS

    def holding(self, name: str) -> Path | None:
        """Return the user's own file with exactly this name in it, if there is one."""
        return next((file for file, each in self.names().items() if each == name and self.owns(file)), None)

    def file_for(self, name: str) -> Path:
        """Return the file that holds this name, or an unused one, so that "cost +1" never overwrites "cost -1"."""
        return self.holding(name) or _unused_file(self.folder, file_stem(name))

    def find(self, what: str, name: str) -> Path:
        """Return the file that a name means. It may be in another letter case, or be the name of the file itself."""
        names = self.names()
        for found in (
            [file for file in names if names[file] == name.strip()],
            [file for file in names if _words(names[file]) == _words(name)],
            [file for file in self.files() if _words(file.stem) == _words(name)],
        ):
            found = list(filter(self.owns, found)) or found
            if len({names.get(file) for file in found}) == 1:
                return found[0]
        raise unknown(f"saved {what}", name, names.values())

    def delete(self, file: Path) -> Path:
        """Move a file to a subfolder, from which it can be got back, and return its new path."""
        try:
            (self.folder / DELETED).mkdir(exist_ok=True)
            return file.rename(_unused_file(self.folder / DELETED, file.stem))
        except OSError as cause:
            raise BadInput(f"{file.name} cannot be deleted ({cause.strerror}).") from None

    def back_up(self, file: Path) -> Path:
        """Copy a file that is about to be rewritten to a subfolder, and return the copy's path."""
        try:
            (self.folder / ORIGINALS).mkdir(exist_ok=True)
            return Path(shutil.copyfile(file, _unused_file(self.folder / ORIGINALS, file.stem)))
        except OSError as cause:
            raise BadInput(f"{file.name} cannot be copied ({cause.strerror}), so it is left as it is.") from None


def character_shelf(game: str) -> Shelf:
    return Shelf(locate(Path("characters", game)), game)


def variant_shelf(game: str) -> Shelf:
    """Return the user's variants, together with those that the notebooks recommend."""
    return Shelf(locate(Path("variants", game)), game, locate(Path("notebooks", "variants")))


def _toml_files(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("[!.]*.[tT][oO][mM][lL]") if not file.name.lower().endswith(COLUMNS))


def _unused_file(folder: Path, stem: str) -> Path:
    files = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.toml" for number in itertools.count(1))
    return next(file for file in files if not file.exists())


def _words(name: str) -> list[str]:
    """Split a name into its words and arithmetic signs, without letter case or punctuation."""
    return re.findall(r"[^\W_]+|(?<![^\W_])[-−](?=\d)|[+*/×÷<>=%]", unicodedata.normalize("NFC", name).casefold())
