"""A character sheet, and the folder of saved ones."""

from pathlib import Path
from typing import Any, ClassVar, Self

from workbench.core.errors import BadInput
from workbench.core.fields import entry
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file, file_stem
from workbench.core.files.toml import read_toml, write_toml
from workbench.core.model import Model, Name, fields_of, plain, with_field_names


class Character(Model):
    """Subclass this and declare each line of the sheet with `level` or `entry`."""

    # Set by the game. A sheet knows only its name; `game` is here for those who hold the sheet.
    game: ClassVar[Any]
    _game_name: ClassVar[str]

    name: Name = entry("Unnamed", "What the table calls them")
    tactic: Name = entry("steady", "How they fight when no person plays them")

    def save(self, path: PathLike | None = None) -> Path:
        """Write the sheet as TOML, by default to characters/GAME/, where the stepper finds it."""
        file = locate(path) if path else self._own_file()
        fields = fields_of(type(self))
        values = {
            name: "none" if value is None else value
            for name, value in plain(self).items()
            if value not in (None, [], {}) or fields[name].default
        }
        write_toml(file, self._game_name, values)
        return file

    @classmethod
    def load(cls, path: PathLike) -> Self:
        file = locate(path)
        with about_file(file.name):
            return cls(**with_field_names(cls, read_toml(file, cls._game_name)))

    def _own_file(self) -> Path:
        """The file that holds this name, or a free one: "Neo" and "neo!" must not overwrite each other."""
        sheets, _ = saved_characters(type(self))
        for file, sheet in sheets.items():
            if sheet.name == self.name:
                return file
        folder, stem, number = locate(Path("characters", self._game_name)), file_stem(self.name), 1
        while (file := folder / f"{stem}{f'-{number}' if number > 1 else ''}.toml").exists():
            number += 1
        return file

    def __repr_args__(self) -> Any:
        return [(name, value) for name, value in self if value != fields_of(type(self))[name].default]


def saved_characters(kind: type[Character], folder: Path | None = None) -> tuple[dict[Path, Character], list[str]]:
    """The sheets in a folder, by default the workspace's, and what is wrong with any that will not load."""
    sheets, problems = {}, []
    for file in sorted((folder or locate(Path("characters", kind._game_name))).glob("[!.]*.[tT][oO][mM][lL]")):
        try:
            sheets[file] = kind.load(file)
        except BadInput as problem:
            problems.append(str(problem))
    return sheets, problems


def levels(kind: type[Character]) -> list[str]:
    return [name for name, field in fields_of(kind).items() if field.about.is_level]
