"""Finds the header and the rows of a list, in whichever kind of file it is kept."""

from collections.abc import Callable
from typing import NamedTuple

from workbench.core.errors import BadInput, folded
from workbench.core.files.cells import MOST_LINES_ABOVE_HEADER, split_csv
from workbench.core.files.encodings import decode
from workbench.core.files.records.json_records import as_rows, record_lists
from workbench.core.files.records.workbooks import Worksheet, read_workbook
from workbench.core.files.text import about_file
from workbench.core.model import MOST_ROWS

MOST_BYTES = 5_000_000
JSON = (".json", ".jsonl")


class Grid(NamedTuple):
    """A CSV file, a sheet of a workbook, or one list in a JSON file. Its header is empty if none was found."""

    source: str  # the file's name, with the sheet's if there are several
    sheet: str
    unit: str  # what a place in it is called: a line, a row or a record
    first: int = 0  # the header's number
    header: list[str] = []  # noqa: RUF012 (never changed)
    lines: list[list[str]] = []  # noqa: RUF012
    is_hidden: bool = False

    def place(self, number: int) -> str:
        return f"{self.source}, {self.unit} {number}" if number else self.source


def grids_in(file: str, data: bytes, is_header: Callable[[list[str]], bool]) -> list[Grid]:
    """Return every list in a file's contents. `is_header` is given a row's folded cells."""
    with about_file(file):
        if (sheets := read_workbook(data)) is not None:
            return [_of_sheet(_source(file, sheet.title, len(sheets)), sheet, is_header) for sheet in sheets]
        text = decode(data, file)
        if not file.lower().endswith(JSON):
            if not (found := split_csv(text, is_header)):
                return [Grid(file, "", "line")]
            first, (header, *lines) = found
            return [Grid(file, "", "line", first, header, lines)]
        lists = record_lists(text)
        grids = []
        for key, records in lists.items():
            check_length(records)  # now, since each record is about to get a cell for every key
            header, *lines = as_rows(records) if records else [["name"]]
            grids.append(Grid(_source(file, key, len(lists)), key, "record", 0, header, lines))
        return [each if is_header([*map(folded, each.header)]) else each._replace(header=[]) for each in grids]


def check_length(lines: list[list[str]]) -> None:
    if len(lines) > MOST_ROWS:
        raise BadInput(f"it has more than {MOST_ROWS:,} rows.")


def _source(file: str, sheet: str, count: int) -> str:
    return f"{file} ({sheet})" if count > 1 else file


def _of_sheet(source: str, sheet: Worksheet, is_header: Callable[[list[str]], bool]) -> Grid:
    grid = Grid(source, sheet.title, "row", is_hidden=sheet.is_hidden)
    # Formatting alone can make thousands of empty rows.
    rows = sheet.rows[: max((number for number, cells in enumerate(sheet.rows, 1) if any(cells)), default=0)]
    for number, cells in enumerate(rows[: MOST_LINES_ABOVE_HEADER + 1], 1):
        if is_header([folded(cell) for cell in cells]):
            width = max(map(len, rows[number - 1 :]))  # cells cannot slip sideways here, so untitled ones are spare
            header, *lines = (each + [""] * (width - len(each)) for each in rows[number - 1 : number + MOST_ROWS + 1])
            return grid._replace(first=number, header=header, lines=lines)
    return grid
