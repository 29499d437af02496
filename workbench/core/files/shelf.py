"""A game's saved characters or variants: a folder of files, known by the names inside them."""

import itertools
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.core.errors import BadInput, folded, unknown
from workbench.core.files.folders import locate
from workbench.core.files.text import file_stem
from workbench.core.files.toml import read_toml

DELETED = "deleted"


@dataclass(frozen=True)
class Shelf:
    folder: Path
    game: str

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("[!.]*.[tT][oO][mM][lL]"))

    def names(self) -> dict[Path, str]:
        """Each file that can be read, and the name that it holds."""
        found = {}
        for file in self.files():
            with suppress(BadInput):
                content = read_toml(file, self.game)
                found[file] = next((str(content[key]).strip() for key in content if folded(key) == "name"), file.stem)
        return found

    def holding(self, name: str) -> Path | None:
        return next((file for file, each in self.names().items() if each == name), None)

    def file_for(self, name: str) -> Path:
        """The file that holds this name, or a free one: "cost +1" and "cost -1" must not overwrite each other."""
        return self.holding(name) or _free(self.folder, file_stem(name))

    def find(self, what: str, name: str) -> Path:
        """The file meant by a name, which may be in another letter case or be the file's own."""
        names = self.names()
        for found in (
            [file for file in names if names[file] == name.strip()],
            [file for file in names if _loosely(names[file]) == _loosely(name)],
            [file for file in self.files() if _loosely(file.stem) == _loosely(name)],
        ):
            if len({names.get(file) for file in found}) == 1:
                return found[0]
        raise unknown(f"saved {what}", name, names.values())

    def delete(self, file: Path) -> Path:
        """Take a file off the shelf. It is kept in a folder beside the others, in case that was a mistake."""
        try:
            (self.folder / DELETED).mkdir(exist_ok=True)
            return file.rename(_free(self.folder / DELETED, file.stem))
        except OSError as cause:
            raise BadInput(f"{file.name} cannot be deleted ({cause.strerror}).") from None


def character_shelf(game: str) -> Shelf:
    return Shelf(locate(Path("characters", game)), game)


def variant_shelf(game: str) -> Shelf:
    return Shelf(locate(Path("variants", game)), game)


def _free(folder: Path, stem: str) -> Path:
    files = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.toml" for number in itertools.count(1))
    return next(file for file in files if not file.exists())


def _loosely(name: str) -> list[str]:
    """Its words and signs, without letter case or punctuation."""
    return re.findall(r"[^\W_]+|(?<![^\W_])[-−](?=\d)|[+*/×÷<>=%]", unicodedata.normalize("NFC", name).casefold())
