"""The base class of character sheets, and the functions that save and load them."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from workbench.core.dice.ranges import as_subtraction
from workbench.core.errors import BadInput, folded, quoted
from workbench.core.fields import entry
from workbench.core.files.dice_fields import map_dice_text, reading_for
from workbench.core.files.folders import locate
from workbench.core.files.records.sheet_classes import SHEET_CLASS, SheetClasses
from workbench.core.files.retyped import numbers_read_as_dice, warn_about
from workbench.core.files.rosters import read_roster
from workbench.core.files.shelf import character_shelf
from workbench.core.files.text import PathLike, about_file
from workbench.core.files.toml import read_with_format, write_toml
from workbench.core.model import Model, Name, fields_of, none_as_text, plain, with_field_names

USUAL_TACTIC = "steady"  # in a game with no tactic of this name, it means the game's first tactic


class Character(Model):
    """Subclass this and declare each line of the sheet with `level` or `entry`."""

    # `Game` sets these.
    game: ClassVar[Any]
    _game_name: ClassVar[str]

    name: Name = entry("Unnamed", "What the table calls them")
    tactic: Name = entry(USUAL_TACTIC, "How they fight when no person plays them")

    def save(self, path: PathLike | None = None) -> Path:
        """Write the sheet as TOML, by default to characters/GAME/, where the stepper finds it."""
        file = locate(path) if path else character_shelf(self._game_name).file_for(self.name)
        fields = fields_of(type(self))
        values = {
            name: value
            for name, value in map_dice_text(type(self), plain(self), as_subtraction).items()
            if value not in (None, [], {}) or getattr(self, name) != fields[name].default
        }
        write_toml(file, self._game_name, _class_cell(self) | none_as_text(values))
        return file

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Read a saved sheet, as the class that it was saved from. It warns if a value may have changed its meaning."""
        file = locate(path)
        sheet, doubts = read_character(cls, file)
        warn_about(file.name, doubts)
        return sheet

    def __repr_args__(self) -> Any:
        return [(name, value) for name, value in self if value != fields_of(type(self))[name].default]


Sheet = TypeVar("Sheet", bound=Character)


def plain_sheet(sheet: Character) -> dict[str, Any]:
    """Return a sheet's values for a file or a log, with the name of its class if the game has several."""
    return _class_cell(sheet) | plain(sheet)


def sheet_from(kind: type[Sheet], content: Mapping[str, Any]) -> Sheet:
    """Make a sheet from what `plain_sheet` gave. `kind` is any of its game's classes."""
    kind, values = class_and_values(kind, content)
    return kind(**values)


def class_and_values(kind: type[Sheet], content: Mapping[str, Any]) -> tuple[type[Sheet], dict[str, Any]]:
    """Return the class of sheet that a file's content is for, and the content without the name of that class.

    Content that names no class is for `kind`, unless another of the game's classes has more of its fields.
    """
    values = dict(content)
    if SHEET_CLASS in kind.model_fields:  # a game with a single sheet may use the name for itself
        return kind, values
    classes = SheetClasses([kind, *(each for each in kind.game.sheet_classes if each.__name__ != kind.__name__)])
    named = [values.pop(key) for key in content if folded(key) == SHEET_CLASS]
    found: Any = classes.class_of("", named[0]) if named else classes.fitting(values)[0]
    return found, values


def declared_class(sheet: Character) -> str:
    """Return the name of the game's class of sheet that this one is of, or is built on."""
    declared = [each.__name__ for each in sheet.game.sheet_classes]
    return next((each.__name__ for each in type(sheet).__mro__ if each.__name__ in declared), "")


def _class_cell(sheet: Character) -> dict[str, str]:
    has_several = hasattr(sheet, "game") and sheet.game.sheet_classes[1:]
    return {SHEET_CLASS: declared_class(sheet)} if has_several else {}


def read_character(kind: type[Sheet], file: Path) -> tuple[Sheet, list[str]]:
    """Return a saved sheet, and a sentence for each value that may have changed its meaning."""
    with about_file(file.name):
        version, content = read_with_format(file, kind._game_name)
        kind, content = class_and_values(kind, content)
        values = with_field_names(kind, map_dice_text(kind, content, reading_for(version, file.name)))
        sheet = kind(**values)
    return sheet, list(numbers_read_as_dice(values, sheet))


def checked_sheet_classes(given: object) -> tuple[type[Character], ...]:
    """Return the classes that a game passed as its `character`: one, or a list of them."""
    kinds: Any = tuple(given) if isinstance(given, list | tuple) else (given,)
    if not kinds or not all(isinstance(each, type) and issubclass(each, Character) for each in kinds):
        raise BadInput(f"character is {quoted(given)}, but must be a subclass of Character, or a list of them.")
    if len({each.__name__ for each in kinds}) < len(kinds):
        raise BadInput("Two of the game's character classes have the same name, which a log could not tell apart.")
    if kinds[1:] and any(SHEET_CLASS in each.model_fields for each in kinds):
        raise BadInput(f"Files name a sheet's class in {SHEET_CLASS}, so give that field another name.")
    return tuple(kinds)


def check_declared(sheet: Character) -> None:
    """Refuse a sheet whose class no game has been told of."""
    if not hasattr(sheet, "game"):
        kind = type(sheet).__name__
        raise BadInput(
            f"{sheet.name} is a {kind}, which is not among the sheets of any game.",
            remedy=f"List every class of sheet, as in Game(character=[Hero, {kind}]).",
        )


def attach_sheets(kinds: Sequence[type[Character]], game: Any, tactics: Sequence[str]) -> None:
    """Tell a game's classes of sheet which game they are for."""
    for kind in kinds:
        kind.game, kind._game_name = game, game.name
        _default_to_first(kind, tactics)


def _default_to_first(kind: type[Character], tactics: Sequence[str]) -> None:
    """Make the game's first tactic the default, if the game has none with the usual name."""
    field = kind.model_fields["tactic"]
    if kind is not Character and field.default == USUAL_TACTIC and USUAL_TACTIC not in tactics:
        kind.model_fields["tactic"] = field = copy.copy(field)
        field.default = tactics[0]
        kind.model_rebuild(force=True)
        fields_of.cache_clear()


def saved_characters(kind: type[Character]) -> tuple[dict[Path, Character], list[str]]:
    """Return the workspace's sheets, and a message for each that will not load or is in doubt."""
    sheets, problems = {}, []
    for file in character_shelf(kind._game_name).files():
        try:
            sheets[file], doubts = read_character(kind, file)
            problems += [f"{file.name}: {doubt}" for doubt in doubts]
        except BadInput as problem:
            problems.append(str(problem))
    return sheets, problems


def add_spreadsheet(roster: dict[str, Any], file: Path, sheets: Iterable[Character]) -> None:
    """Add a spreadsheet's characters to a roster. One whose name is taken is labelled with the file's name too."""
    for sheet in sheets:
        numbered = (f"{sheet.name} ({file.name}, {number})" for number in count(2))
        labels = chain([sheet.name, f"{sheet.name} ({file.name})"], numbered)
        roster[next(label for label in labels if label not in roster)] = sheet


def add_spreadsheets(roster: dict[str, Any], kind: type[Character]) -> list[str]:
    """Add the characters in the workspace's spreadsheets to a roster, and return a line for each file with faults."""
    problems = []
    for file in character_shelf(kind._game_name).spreadsheets():
        try:
            loaded = read_roster(file, kind, kind._game_name)
        except BadInput as problem:
            problems.append(problem.problem)
            continue
        add_spreadsheet(roster, file, loaded.rows.values())
        if bad := loaded.bad_rows:
            more = f" Of {file.name}, {len(bad):,} rows are left out in all." if bad[1:] else ""
            problems.append(f"{bad[0]}{more}")
        problems += loaded.doubts[:1]
    return problems


def levels(kind: type[Character]) -> list[str]:
    """Return the names of the fields that were declared with `level`."""
    return [name for name, field in fields_of(kind).items() if field.about.is_level]
