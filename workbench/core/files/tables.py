"""Gear, effect and power tables, as CSV files that a designer edits in a spreadsheet."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.core.errors import BadInput, folded
from workbench.core.fields import cell_text
from workbench.core.files.cells import as_cell, as_csv, split_csv, unguard
from workbench.core.files.text import PathLike, about_file, decode, read_bytes, write_whole
from workbench.core.model import MOST_ROWS, R, Row, fields_of, plain, with_field_names

MOST_BYTES = 5_000_000


def read_table(path: PathLike, row: type[R]) -> tuple[R, ...]:
    """The rows of a CSV file whose header names the fields of `row`. A bad row names its line."""
    path = Path(path)
    with about_file(path.name):
        found = split_csv(decode(read_bytes(path, MOST_BYTES)), lambda header: "name" in header)
        if not found:
            raise BadInput(f"it has no header. The columns are: {', '.join(row.model_fields)}.")
        first, (header, *lines) = found
        if len(lines) > MOST_ROWS:
            raise BadInput(f"it has more than {MOST_ROWS:,} rows.")
    with about_file(f"{path.name}, line {first}"):
        titles = [title for title in header if title.strip() and not _is_remark(title, row)]
        if len(set(titles)) < len(titles):
            raise BadInput("two columns have the same name.")
        columns = with_field_names(row, {title: header.index(title) for title in titles})
    rows: dict[str, R] = {}
    for number, cells in enumerate(lines, first + 1):
        if not "".join(cells).strip() or cells[0].startswith("#") or cells == header:
            continue
        with about_file(f"{path.name}, line {number}"):
            if "".join(cells[len(header) :]).strip():
                raise BadInput(f"it has {len(cells)} cells, and the header has {len(header)}.")
            given = {name: cells[at].strip() for name, at in columns.items() if at < len(cells) and cells[at].strip()}
            made = row(**{name: _value(row, name, cell) for name, cell in given.items()})
            if rows.setdefault(folded(made.name), made) is not made:
                raise BadInput(f"there is already a row named {made.name!r}.")
    return tuple(rows.values())


def write_table(path: Path, row: type[Row], rows: Sequence[Row]) -> Path:
    if path.exists():
        raise BadInput(f"{path} is already there; choose another name or delete it.")
    header = columns_of(row)
    lines = [[as_cell(cell_text(plain(each)[name])) for name in header] for each in rows]
    write_whole(path, as_csv([header, *lines]).encode("utf-8-sig"))
    return path


def columns_of(row: type[Row]) -> list[str]:
    return sorted(row.model_fields, key=lambda name: name == "standing")


def _is_remark(title: str, row: type[Row]) -> bool:
    return (
        folded(title).removesuffix("s") in ("note", "comment", "remark", "description")
        and folded(title) not in row.model_fields
    )


def _value(row: type[Row], name: str, cell: str) -> Any:
    is_number = fields_of(row)[name].kind in (int, float)
    is_spelt_oddly = is_number and re.fullmatch(r"-?\d+(,\d\d?|([.,]\d+)?[eE][-+]?\d\d?)", cell)
    return float(cell.replace(",", ".")) if is_spelt_oddly else unguard(cell)
