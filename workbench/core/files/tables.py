"""Reads a table or a roster from CSV, a workbook or JSON, and writes a table as CSV."""

import re
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from workbench.core.code.row_classes import RowClasses, columns_for, defined_subclasses
from workbench.core.dice.ranges import as_subtraction
from workbench.core.errors import BadInput, NoEffect, folded, match, quoted
from workbench.core.fields import Declared, cell_text
from workbench.core.files.cells import UNCALCULATED, as_cell, as_csv, unguard
from workbench.core.files.dice_fields import map_dice_text
from workbench.core.files.records.columns import Column, ColumnNames, Renames
from workbench.core.files.records.grids import MOST_BYTES, Grid, check_length, grids_in
from workbench.core.files.records.json_records import NOT_A_RECORD, NULL
from workbench.core.files.records.nested_cells import as_written, has_own_reader, joined, marks_in
from workbench.core.files.records.sheet_classes import SHEET_CLASS, SheetClasses
from workbench.core.files.text import PathLike, about_file, read_bytes, write_whole
from workbench.core.files.typed_cells import FAILED_FORMULA, cell_value, is_blank, is_dashes
from workbench.core.model import ROW_CLASS, Model, Row, fields_of, is_optional, plain_row

M = TypeVar("M", bound=Model)
MOST_DOUBTS = 10  # in one warning
MOST_BAD_ROWS = 100  # in one message


class BadRow(NamedTuple):
    place: str  # such as "gear.csv, line 4"
    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}" + (f" (The row is {quoted(self.name)}.)" if self.name else "")


class BadRows(BadInput):
    """Some rows of a file do not fit. `rows` has every one of them."""

    rows: list[BadRow]


class SkippedRows(UserWarning):
    """Some rows of a file were left out, as was asked. `rows` has every one of them."""

    rows: list[BadRow]


@dataclass
class Loaded(Generic[M]):
    """Holds the rows that fit, by their places in the file, and what there is to say about the rest."""

    rows: dict[str, M] = field(default_factory=dict)
    bad_rows: list[BadRow] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def read_table(
    path: PathLike,
    row: type[M] | Sequence[type[M]],
    *,
    columns: Renames | None = None,
    sheet: str | None = None,
    skip_bad_rows: bool = False,
    classes: RowClasses | None = None,
) -> tuple[M, ...]:
    """Read a CSV file, a workbook or JSON records as rows of a table, or as characters.

    `columns` maps the file's titles to fields, or to None. `sheet` picks one of several sheets or JSON lists.
    Rows that do not fit are listed in an error, or with `skip_bad_rows` in a warning. `classes` is for `Rules`.
    For characters with different sheets, `row` is the list of their classes.
    """
    kinds = list(row) if isinstance(row, Sequence) else [row]
    if classes is None and issubclass(first := kinds[0], Row):
        classes = RowClasses(first, defined_subclasses(first))
    path, names = (
        Path(path),
        ColumnNames(kinds[0], columns, classes.fields) if classes else sheet_columns(kinds, columns),
    )
    with about_file(path.name):
        data = read_bytes(path, MOST_BYTES)
    grids = grids_in(path.name, data, names.is_header)
    with about_file(path.name):
        grid = _chosen(grids, sheet, kinds[0])
    loaded = load_grid(grid, kinds[0], names, classes) if classes else load_sheets(grid, kinds, columns)
    if bad := loaded.bad_rows:
        said = "\n".join(_first(list(map(str, bad)), MOST_BAD_ROWS))
        if not skip_bad_rows:
            remedy = "To load the rows that fit, pass skip_bad_rows=True." if loaded.rows else ""
            error = BadRows(said, remedy=remedy)
            error.rows = bad
            raise error
        warning = SkippedRows(f"{len(bad):,} of {len(bad) + len(loaded.rows):,} rows were left out.\n{said}")
        warning.rows = bad
        warnings.warn(warning, stacklevel=2)
    for doubt in loaded.doubts:
        warnings.warn(NoEffect(doubt), stacklevel=2)
    return tuple(loaded.rows.values())


def no_header(row: type[Model]) -> BadInput:
    return BadInput(
        f"it has no header. The columns are: {', '.join(row.model_fields)}."
        " One must be called name, or be mapped to it."
    )


def sheet_columns(kinds: Sequence[type[Model]], renames: Renames | None) -> ColumnNames:
    """Make the names for the columns of a list whose rows may be of any of these classes."""
    return ColumnNames(kinds[0], renames, SheetClasses(kinds).fields if kinds[1:] else None)


def load_sheets(grid: Grid, kinds: Sequence[type[M]], renames: Renames | None) -> Loaded[M]:
    """Load a list of characters. A row that names no class gets the one that the columns fit best."""
    if not kinds[1:]:
        return load_grid(grid, kinds[0], sheet_columns(kinds, renames))
    present = sheet_columns(kinds, renames).fields_in(grid.header)
    absent = {
        kind: len(kind.model_fields.keys() - present - {"tactic"}) for kind in SheetClasses(kinds).fitting(present)
    }
    best, *rivals = sorted(absent, key=absent.__getitem__)
    ordered: list[Any] = [best, *(each for each in kinds if each is not best)]
    loaded: Loaded[M] = load_grid(grid, ordered[0], sheet_columns(ordered, renames), SheetClasses(ordered))
    if rivals and SHEET_CLASS not in present and (absent[best] or not absent[rivals[0]]):
        loaded.doubts.append(
            f"{grid.source}: each row is taken for a {best.__name__}, but the columns would fit a"
            f" {rivals[0].__name__} too. Say which in a column called {SHEET_CLASS}."
        )
    return loaded


def load_grid(
    grid: Grid, row: type[M], names: ColumnNames, classes: RowClasses | SheetClasses | None = None
) -> Loaded[M]:
    """Make a row of each line that fits. Only a fault in the list as a whole is raised."""
    with about_file(grid.source):
        check_length(grid.lines)
    with about_file(grid.place(grid.first)):
        columns, absent, spare = names.layout(grid.header)
    loaded: Loaded[M] = Loaded()
    if spare and absent:
        unread = ", ".join(map(quoted, spare[:10]))
        loaded.doubts.append(
            f"{grid.source} has no column for {', '.join(absent)}, and these columns are not read: {unread}."
        )
    doubts: list[tuple[int, str]] = []

    def doubt(number: int, about: str) -> None:
        doubts.append((number, about))

    fields = classes.fields if classes else fields_of(row)
    named = next(column for column in columns if column.field == "name")
    written = dict(_written(grid, columns, named, doubt))
    marks = {
        each: marks_in(fields[each.field], each.key, [given[each] for given in written.values()]) for each in columns
    }
    taken: set[str] = set()
    for number, given in written.items():
        try:
            _check_shape(grid.lines[number - grid.first - 1], grid.header)
            cells = {column: marks[column].get(cell, cell) for column, cell in given.items()}
            if classes:
                made: Any = _of_its_class(classes, given, cells, partial(doubt, number))
            else:
                made = row(**_values(row, fields, cells, partial(doubt, number)))
            if folded(made.name) in taken:
                raise BadInput(f"there is already a row named {made.name!r}.")
        except BadInput as cause:
            name = "" if given[named].startswith(NULL) else given[named]
            loaded.bad_rows.append(BadRow(grid.place(number), name, cause.problem))
            continue
        taken.add(folded(made.name))
        loaded.rows[grid.place(number)] = made
        if re.fullmatch(r"(grand_|sub_?)?totals?:?|sum:?", folded(made.name)):
            doubt(number, f"{made.name!r} is taken for a row. If it only adds up the others, start it with #")
    if not written:
        doubt(grid.first, "there are no rows below this header, so the table is empty")
    if doubts:
        said = [f"{grid.place(number)}: {about}." for number, about in sorted(doubts)]
        loaded.doubts.append("\n".join(_first(said, MOST_DOUBTS)))
    return loaded


def write_table(path: Path, row: type[Row], rows: Sequence[Row]) -> Path:
    if path.exists():
        raise BadInput(f"{path} is already there; choose another name or delete it.")
    header, lines = columns_for(row, (each.__class__ for each in rows)), []
    for each in rows:
        fields, values = fields_of(each.__class__), map_dice_text(each.__class__, plain_row(each), as_subtraction)
        for name, declared in fields.items():
            is_own = has_own_reader(each.__class__, name)
            values[name] = cell_text(values[name]) if is_own else as_written(declared, values[name])
        lines.append([as_cell(values.get(name)) for name in header])
    write_whole(path, as_csv([header, *lines]).encode("utf-8-sig"))
    return path


def columns_of(row: type[Row]) -> list[str]:
    return sorted(row.model_fields, key=lambda name: name == "standing")


def _is_remark(start: str, given: dict[str, str], doubt: Callable[[str], None]) -> bool:
    """`#2 pencil` is a row and `#1 priority: fix the axe` is not. Where only its wording tells, `doubt` hears of it."""
    start = start.strip()
    if not re.match(r"#\d", start):
        return start.startswith(("#", "```")) and not FAILED_FORMULA.fullmatch(start) and start != UNCALCULATED
    if given["name"] != start:
        return not given["name"]
    is_sentence = bool(re.search(r":\s|[.?!]$", start)) or len(start.split()) > 4
    is_alone = sum(map(bool, given.values())) == 1
    if is_sentence and is_alone:
        doubt(
            f"{quoted(start)} is taken for a remark. If it is a row, fill in another cell; if not, put a space after #"
        )
    elif is_sentence or (is_alone and len(given) > 1):
        doubt(f"{quoted(start)} is taken for a row. If it is a remark, put a space after #")
    return is_sentence and is_alone


def _first(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"There are {len(lines) - most:,} more like these."]


def _chosen(grids: list[Grid], sheet: str | None, row: type[Model]) -> Grid:
    """Return the sheet that was asked for, or else the only visible one that has a header."""
    if sheet is not None:
        titles = {each.sheet: each for each in grids if each.sheet}
        found = [titles[match("sheet", sheet, titles)]]
    else:
        found = [each for each in grids if each.header and not each.is_hidden]
    if len(found) > 1:
        several = ", ".join(quoted(each.sheet) for each in found)
        raise BadInput(f"it holds several lists: {several}.", remedy=f"Pick one, as in sheet={found[0].sheet!r}.")
    if not found or not found[0].header:
        raise no_header(row)
    return found[0]


def _written(
    grid: Grid, columns: list[Column], named: Column, doubt: Callable[[int, str], None]
) -> Iterator[tuple[int, dict[Column, str]]]:
    """Yield the number and the cells of each line that is meant as a row."""
    count, bare = 0, []
    for number, cells in enumerate(grid.lines, grid.first + 1):
        given = {column: cells[column.at].strip() if column.at < len(cells) else "" for column in columns}
        others = {str(column.at): cell for column, cell in given.items() if column != named}
        if is_dashes("".join(cells)) or cells == grid.header:
            continue
        if not _is_remark(cells[0], {"name": given[named], **others}, partial(doubt, number)):
            count += 1
            if sum(map(bool, given.values())) == 1:
                bare.append((number, given[named]))
            yield number, given
    if 2 * len(bare) <= count + 1 and len(bare) < count and len(columns) > 2 and grid.unit != "record":
        for number, name in bare:
            if name and not name.startswith("#"):
                doubt(number, f"{name!r} has only a name, and is taken for a row. Start a heading with #")


def _check_shape(cells: list[str], header: list[str]) -> None:
    if cells == [NOT_A_RECORD]:
        raise BadInput('it is not a record, such as {"name": "Axe"}.')
    if "".join(cells[len(header) :]).strip():
        raise BadInput(f"it has {len(cells)} cells, and the header has {len(header)}.")


def _of_its_class(
    classes: RowClasses | SheetClasses,
    given: dict[Column, str],
    marked: dict[Column, str],
    doubt: Callable[[str], None],
) -> Model:
    """Make a row by its own class's fields, since a column may be dice in one class and a number in another."""
    said = {column.field: "" if cell == NULL or is_dashes(cell) else unguard(cell) for column, cell in given.items()}
    kind = classes.class_of(said["name"], said.get(classes.column))
    fields, own = classes.fields, fields_of(kind)
    # A blank among ticks means no, but only in a class that has that flag.
    alike = {name for name, field in own.items() if name in fields and field.kind == fields[name].kind}
    cells = {column: marked[column] if column.field in alike else cell for column, cell in given.items()}
    lacking = {column for column in cells if column.field not in own and not said[column.field]}
    made = classes.make(
        _values(kind, fields | own, {each: cells[each] for each in cells if each not in lacking}, doubt)
    )
    if classes.has_coded_rows and made.__class__ is classes.base and ROW_CLASS not in said:
        doubt(
            f"{said['name']!r} is a plain {kind.__name__},"
            f" since there is no {ROW_CLASS} column to give it another class"
        )
    return made


def _values(
    row: type[Model], fields: dict[str, Declared], cells: dict[Column, str], doubt: Callable[[str], None]
) -> dict[str, Any]:
    filled: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for (_, name, key), cell in cells.items():
        if cell == NULL:
            cell = "none" if is_optional(fields[name].kind) and not key else ""
        if not is_blank(fields[name], cell):
            filled[name].append((key, cell))
    if "name" not in filled:  # a character's has a default, which would hide the gap
        raise BadInput("name is missing.")
    values = {}
    for name, parts in filled.items():
        is_as_typed = has_own_reader(row, name) and [key for key, _ in parts] == [""]
        values[name] = (
            cell_value(fields[name], parts[0][1], doubt) if is_as_typed else joined(fields[name], parts, doubt)
        )
    return values
