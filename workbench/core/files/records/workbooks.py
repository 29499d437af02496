"""Reads the sheets of an Excel workbook as text, within limits, and converts one for use without openpyxl."""

import io
import json
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, NamedTuple

from workbench.core.errors import BadInput
from workbench.core.files.cells import MOST_COLUMNS, UNCALCULATED

WORKBOOKS = (".xlsx", ".xlsm")
MOST_UNPACKED = 50_000_000
MOST_MEMBERS = 20_000
MOST_CELLS = 20_000_000
CONVERTED = b"playtest-workbench workbook 1\n"


class Worksheet(NamedTuple):
    title: str
    is_hidden: bool
    is_alone: bool  # in its workbook
    rows: list[list[str]]


def refuse_old_excel(data: bytes) -> None:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadInput("it is an old or password-protected Excel file. Save it as .xlsx or .csv.")


def refuse_open_document(archive: zipfile.ZipFile) -> None:
    if {"content.xml", "mimetype"} <= set(archive.namelist()):
        raise BadInput("it is an OpenDocument file. Save it as .xlsx or .csv.")


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def check_size(archive: zipfile.ZipFile, most: int) -> int:
    """Return the size that a zip unpacks to, after checking it against the limits."""
    size = sum(member.file_size for member in archive.infolist())
    if size > most or len(archive.infolist()) > MOST_MEMBERS:
        raise BadInput(f"it unpacks to more than the limit of {most / 1e6:g} MB or {MOST_MEMBERS:,} files.")
    return size


def worksheets(data: bytes, marks_formulas: bool = False) -> Iterator[Worksheet]:
    """Yield each sheet of a workbook whose size has been checked. Marking uncalculated formulas reads it twice."""
    formulas = _opened(data, data_only=False) if marks_formulas else None
    sheets = _opened(data, data_only=True).worksheets
    for sheet in sheets:
        rows: list[list[str]] = []
        written = _rows(formulas[sheet.title]) if formulas else None
        for cells in _rows(sheet):
            rows.append(["" if cell.value is None else str(cell.value) for cell in cells])
            for at, cell in enumerate(next(written) if written else ()):
                if cell.data_type == "f" and cells[at].value is None and cells[at].data_type == "n":
                    rows[-1][at] = UNCALCULATED
        yield Worksheet(sheet.title, sheet.sheet_state != "visible", len(sheets) == 1, rows)


def read_workbook(data: bytes) -> list[Worksheet] | None:
    """Return the sheets of a workbook, converted or not, or None if the data is no kind of spreadsheet archive."""
    refuse_old_excel(data)
    if not data.startswith((b"PK\x03\x04", CONVERTED)):
        return None
    try:
        if data.startswith(CONVERTED):
            return [Worksheet(*each) for each in json.loads(data.removeprefix(CONVERTED))]
        archive = zipfile.ZipFile(io.BytesIO(data))
        refuse_open_document(archive)
        if not is_workbook(archive):
            raise BadInput("it is a zip, and not an Excel workbook. Unpack it, or save it as .xlsx or .csv.")
        check_size(archive, MOST_UNPACKED)
        return list(worksheets(data, marks_formulas=True))
    except BadInput:
        raise
    except ImportError:
        raise BadInput("a kit reads only workbooks whose names end in .xlsx or .xlsm.") from None
    except Exception as cause:  # zipfile and openpyxl fail in many ways
        raise BadInput(f"it is damaged and cannot be opened ({type(cause).__name__}).") from None


def converted(data: bytes) -> bytes:
    """Return the values of a workbook's visible sheets, in a form that `read_workbook` reads without a library."""
    if (sheets := read_workbook(data)) is None:
        return data
    return CONVERTED + json.dumps([sheet for sheet in sheets if not sheet.is_hidden], separators=(",", ":")).encode()


def _opened(data: bytes, data_only: bool) -> Any:
    import openpyxl  # which a kit does not carry

    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=data_only)


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    sheet.reset_dimensions()
    count = 0
    for cells in sheet.iter_rows():
        count += len(cells) + 20
        if count > MOST_CELLS:
            raise BadInput(f"it has more than {MOST_CELLS:,} cells.")
        yield cells[:MOST_COLUMNS]
