"""Finds the classes that a table's rows may have, and makes a row of the right class from a file's cells.

A file's text only selects among classes that it is given. Nothing is ever imported or looked up by that text.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cached_property
from types import FunctionType
from typing import Any

from workbench.core.code.class_members import members, original, validators
from workbench.core.errors import BadInput, NoEffect, folded, match, quoted
from workbench.core.fields import Declared, FieldMetadata
from workbench.core.model import ROW_CLASS, Model, Row, default_rows, fields_of, tables_of, with_field_names

MEANING = "The class whose code and fields this row has"


class RowClasses:
    """Holds the classes of one table's rows by name. A later class hides an earlier one of the same name.

    Cells that name no class take the class of the row in `rows` that has their name, so that it keeps its effect.
    """

    column = ROW_CLASS

    def __init__(self, base: type[Row], classes: Iterable[type[Row]] = (), rows: Iterable[Row] = ()) -> None:
        self.base = base
        self._coded = {folded(row.name): row for row in rows if row.__class__ is not base}
        every = (base, *(row.__class__ for row in self._coded.values()), *classes)
        self.by_name = {each.__name__: each for each in every if issubclass(each, base)}

    @property
    def has_coded_rows(self) -> bool:
        """Says whether any of the rows that it was given is of a subclass."""
        return bool(self._coded)

    @cached_property
    def fields(self) -> dict[str, Declared]:
        """Describes every column that a file of this table may have, as the first class that has it declares it."""
        found = {**fields_of(self.base), ROW_CLASS: Declared(ROW_CLASS, str, "", FieldMetadata(MEANING))}
        for each in self.by_name.values():
            found |= {name: field for name, field in fields_of(each).items() if name not in found}
        return found

    def class_of(self, name: object, class_name: object = None) -> type[Row]:
        """Returns the class for a row of this name, whose cells give this class name or none."""
        if class_name is None or class_name == "":
            known = self._coded.get(folded(str(name).strip()))
            return self.by_name[known.__class__.__name__] if known else self.base
        return self.by_name[match("row class", class_name, self.by_name)]

    def make(self, cells: Mapping[str, Any]) -> Row:
        """Returns the row that these cells describe. A cell that its class has no field for is refused."""
        cells = dict(cells)
        name, class_name = cells.get("name"), cells.pop(ROW_CLASS, None)
        kind = self.class_of(name, class_name)
        if not class_name and (known := self._coded.get(folded(str(name).strip()))):
            own = kind.model_fields.keys() - self.base.model_fields.keys()
            cells = {field: value for field, value in known if field in own} | cells
        for field in cells:
            if field not in kind.model_fields and field in self.fields:
                raise BadInput(
                    f"{quoted(name)} has the {ROW_CLASS} {kind.__name__}, which has no {field}."
                    f" Leave {field} empty, or name another {ROW_CLASS}."
                )
        return kind(**with_field_names(kind, cells))


def columns_for(base: type[Row], classes: Iterable[type[Row]]) -> list[str]:
    """Lists the columns for rows of these classes. If any is a subclass, one of the columns names the class."""
    others = [each for each in dict.fromkeys(classes) if each is not base]
    fields = [name for each in (base, *others) for name in each.model_fields]
    return sorted(
        dict.fromkeys(["name", *([ROW_CLASS] if others else []), *fields]), key=lambda name: name == "standing"
    )


def defined_subclasses(base: type[Row]) -> list[type[Row]]:
    """Returns the subclasses that exist now, without those that a notebook has added to a game in a file."""
    found = [base]
    for each in found:
        found += [child for child in each.__subclasses__() if original(child) is child and child not in found]
    return [each for each in found[1:] if each.__module__ != "__main__" or base.__module__ == "__main__"]


def subclasses_in_game(rules: type[Model]) -> list[type[Row]]:
    """Returns the classes of a game's rows, and the other subclasses that are defined in the same modules."""
    found: dict[type[Row], None] = {}
    for table, base in tables_of(rules).items():
        used = [row.__class__ for row in default_rows(rules, table)]
        homes = {each.__module__ for each in (rules, base, *used)}
        beside = [each for each in defined_subclasses(base) if each.__module__ in homes]
        by_name = RowClasses(base, [*beside, *used]).by_name
        found |= dict.fromkeys(by_name[name] for name in sorted(by_name))
    return list(found)


def with_rows_made(kind: type[Model], values: Mapping[str, Any], classes: Iterable[type[Row]]) -> dict[str, Any]:
    """Returns the values with each row that is written as a dict, and is of a subclass, made into that class."""
    made = dict(values)
    for table, base in tables_of(kind).items():
        rows = made.get(table)
        if isinstance(rows, list | tuple) and any(isinstance(row, dict) for row in rows):
            known = RowClasses(base, classes, default_rows(kind, table))
            made[table] = [_made(known, row, f"{table}, row {at}") for at, row in enumerate(rows, 1)]
    return made


def _made(classes: RowClasses, row: Any, place: str) -> Any:
    if not isinstance(row, dict) or (ROW_CLASS not in row and classes.class_of(row.get("name")) is classes.base):
        return row
    try:
        return classes.make(row)
    except BadInput as cause:
        raise cause.at(place) from None


def classes_in(rules: Model) -> list[type[Row]]:
    """Returns the subclasses that the tables' rows have. Files name a class, so two of one name are refused."""
    found: dict[type[Row], None] = {}
    for table, base in tables_of(type(rules)).items():
        by_name = {base.__name__: base}
        for row in getattr(rules, table):
            if by_name.setdefault(row.__class__.__name__, row.__class__) is not row.__class__:
                raise two_classes(table, row.__class__)
        found |= dict.fromkeys(list(by_name.values())[1:])
    return list(found)


def changeable_parts(rules: Model) -> Iterator[tuple[str, Any]]:
    """Yields, with a name, each list, set and private dict that a method could change in a table with subclasses."""
    for table, base in tables_of(type(rules)).items():
        rows = getattr(rules, table)
        for row in rows if any(each.__class__ is not base for each in rows) else ():
            private = row.__pydantic_private__ or {}
            for part in (private or None, *private.values(), *vars(row).values()):
                if type(part) in (list, set, dict):
                    yield f"the row {row.name!r}", part


def warn_of_unused_methods(kind: type[Row], others: Iterable[type[Row]], is_read: Callable[[str], bool]) -> None:
    """Warns of each method of a new class that no other class has and no rule reads, such as a misspelt one."""
    known = {name for each in (*others, *kind.__mro__[1:]) for name in vars(each)} | validators(kind)
    for name, value in members(kind).items():
        if isinstance(value, FunctionType) and name[0] != "_" and name not in known and not is_read(name):
            near = get_close_matches(name, [each for each in sorted(known) if is_read(each)], n=1)
            hint = f" Did you mean {near[0]!r}?" if near else ""
            warnings.warn(
                NoEffect(f"No rule calls {name}, so {kind.__name__}.{name} does nothing.{hint}"), stacklevel=3
            )


def two_classes(place: str, kind: type) -> BadInput:
    return BadInput(
        f"{place}: there are two different classes called {kind.__name__}, which a log could not tell apart.",
        remedy="Rename one, or add the new row with .with_row(...), which gives the new class to the other rows too.",
    )
