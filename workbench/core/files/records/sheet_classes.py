"""Works out which class of character sheet a file's values are for, in a game that has several.

A file's text only selects among the classes that it is given. Nothing is ever imported or looked up by that text.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.fields import Declared, FieldMetadata
from workbench.core.model import Model, fields_of, with_field_names

SHEET_CLASS = "sheet_class"  # the cell in which a file names the class of a sheet
MEANING = "Which of the game's sheets this character has"


class SheetClasses:
    """Holds a game's classes of sheet by name. `base` is the class of any row that names none."""

    column = SHEET_CLASS
    has_coded_rows = False

    def __init__(self, kinds: Sequence[type[Model]]) -> None:
        self.base, self.by_name = kinds[0], {each.__name__: each for each in kinds}

    @cached_property
    def fields(self) -> dict[str, Declared]:
        """Describes every column that a file may have, as the first class that has it declares it."""
        return {
            **fields_of_all([*self.by_name.values()]),
            SHEET_CLASS: Declared(SHEET_CLASS, str, "", FieldMetadata(MEANING)),
        }

    def fitting(self, names: Collection[str]) -> list[type[Model]]:
        """Lists the classes that have the most of these fields."""
        given = set(map(folded, names))
        counts = {each: len(given.intersection(map(folded, each.model_fields))) for each in self.by_name.values()}
        return [each for each, count in counts.items() if count == max(counts.values())]

    def class_of(self, name: object, class_name: object = None) -> type[Model]:
        return self.by_name[match("sheet class", class_name, self.by_name)] if class_name else self.base

    def make(self, cells: Mapping[str, Any]) -> Model:
        """Returns the sheet that these cells describe. A cell that its class has no field for is refused."""
        cells = dict(cells)
        kind = self.class_of(cells.get("name"), cells.pop(SHEET_CLASS, None))
        for field in cells:
            if field not in kind.model_fields and field in self.fields:
                raise BadInput(
                    f"{quoted(cells.get('name'))} is taken for a {kind.__name__}, which has no {field}."
                    f" Leave {field} empty, or name another class in a column called {SHEET_CLASS}."
                )
        return kind(**with_field_names(kind, cells))


def fields_of_all(kinds: Sequence[type[Model]]) -> dict[str, Declared]:
    """Describes the fields that any of these classes has, as the first that has each declares it."""
    found: dict[str, Declared] = {}
    for kind in kinds:
        found |= {name: field for name, field in fields_of(kind).items() if name not in found}
    return found
