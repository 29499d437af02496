"""Gear, effect and power tables, as CSV files that a designer edits in a spreadsheet."""

import re
import warnings
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path

from workbench.core.dice.ranges import as_subtraction
from workbench.core.errors import BadInput, NoEffect, folded, quoted
from workbench.core.fields import cell_text
from workbench.core.files.cells import as_cell, as_csv, split_csv
from workbench.core.files.dice_fields import map_dice_text
from workbench.core.files.encodings import decode
from workbench.core.files.text import PathLike, about_file, read_bytes, write_whole
from workbench.core.files.typed_cells import FAILED_FORMULA, cell_value, flag_words, is_blank, is_dashes
from workbench.core.model import MOST_ROWS, R, Row, fields_of, plain

MOST_BYTES = 5_000_000
NEAR_MISS = 0.8  # how alike two titles are, by difflib
MOST_DOUBTS = 10  # in one warning


def read_table(path: PathLike, row: type[R]) -> tuple[R, ...]:
    """The rows of a CSV file whose header names the fields of `row`. A bad row names its line."""
    path = Path(path)
    with about_file(path.name):
        found = split_csv(decode(read_bytes(path, MOST_BYTES), path.name), lambda header: "name" in header)
        if not found:
            raise BadInput(f"it has no header. The columns are: {', '.join(row.model_fields)}.")
        first, (header, *lines) = found
        if len(lines) > MOST_ROWS:
            raise BadInput(f"it has more than {MOST_ROWS:,} rows.")
    with about_file(f"{path.name}, line {first}"):
        columns = _columns(header, row, path.name)
    fields = fields_of(row)
    doubts: list[tuple[int, str]] = []

    def doubt(number: int, about: str) -> None:
        doubts.append((number, about))

    written: dict[int, dict[str, str]] = {}
    for number, cells in enumerate(lines, first + 1):
        given = {name: cells[at].strip() if at < len(cells) else "" for name, at in columns.items()}
        if is_dashes("".join(cells)) or cells == header or _is_remark(cells[0], given, partial(doubt, number)):
            continue
        if "".join(cells[len(header) :]).strip():
            raise BadInput(f"{path.name}, line {number}: it has {len(cells)} cells, and the header has {len(header)}.")
        written[number] = given
    flags = {name: flag_words(fields[name], (given[name] for given in written.values())) for name in columns}
    rows: dict[str, R] = {}
    bare = [number for number, given in written.items() if sum(map(bool, given.values())) == 1]
    for number in bare if 2 * len(bare) <= len(written) + 1 and len(bare) < len(written) and len(columns) > 2 else ():
        if not written[number]["name"].startswith("#"):
            doubt(
                number, f"{written[number]['name']!r} has only a name, and is taken for a row. Start a heading with #"
            )
    for number, given in written.items():
        with about_file(f"{path.name}, line {number}"):
            given = {name: flags[name].get(cell, cell) for name, cell in given.items()}
            given = {name: cell for name, cell in given.items() if not is_blank(fields[name], cell)}
            made = row(**{name: cell_value(fields[name], cell, partial(doubt, number)) for name, cell in given.items()})
            if rows.setdefault(folded(made.name), made) is not made:
                raise BadInput(f"there is already a row named {made.name!r}.")
            if re.fullmatch(r"(grand_|sub_?)?totals?:?|sum:?", folded(made.name)):
                doubt(number, f"{made.name!r} is taken for a row. If it only adds up the others, start it with #")
    if not rows:
        doubt(first, "there are no rows below this header, so the table is empty")
    if doubts:
        said = [f"{path.name}, line {number}: {about}." for number, about in sorted(doubts)[:MOST_DOUBTS]]
        if len(doubts) > MOST_DOUBTS:
            said.append(f"There are {len(doubts) - MOST_DOUBTS:,} more like these.")
        warnings.warn(NoEffect("\n".join(said)), stacklevel=2)
    return tuple(rows.values())


def write_table(path: Path, row: type[Row], rows: Sequence[Row]) -> Path:
    if path.exists():
        raise BadInput(f"{path} is already there; choose another name or delete it.")
    header = columns_of(row)
    values = [map_dice_text(row, plain(each), as_subtraction) for each in rows]
    lines = [[as_cell(cell_text(each[name])) for name in header] for each in values]
    write_whole(path, as_csv([header, *lines]).encode("utf-8-sig"))
    return path


def columns_of(row: type[Row]) -> list[str]:
    return sorted(row.model_fields, key=lambda name: name == "standing")


def _is_remark(start: str, given: dict[str, str], doubt: Callable[[str], None]) -> bool:
    """`#2 pencil` is a row and `#1 priority: fix the axe` is not. Where only its wording tells, `doubt` hears of it."""
    start = start.strip()
    if not re.match(r"#\d", start):
        return start.startswith(("#", "```")) and not FAILED_FORMULA.fullmatch(start)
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


def _columns(header: list[str], row: type[Row], file: str) -> dict[str, int]:
    """Where each field is. Spare columns are passed over, though never in silence while a field has no column."""
    names = {folded(name): name for name in row.model_fields}
    columns: dict[str, int] = {}
    spare = []
    for at, title in enumerate(header):
        if name := names.get(folded(title)):
            if columns.setdefault(name, at) != at:
                raise BadInput(f"two columns have the same name, {name}.")
        elif title.strip() and folded(title).removesuffix("s") not in ("note", "comment", "remark", "description"):
            spare.append(title.strip())
    absent = [name for name in row.model_fields if name not in columns]
    for title, name in ((title, name) for title in spare for name in absent if _is_near(folded(title), folded(name))):
        raise BadInput(
            f"there is no field {quoted(title)}. Did you mean {name!r}? If it is a spare column, add one for {name}."
        )
    if spare and (absent := [name for name in absent if name != "standing"]):
        unread = ", ".join(map(quoted, spare[:10]))
        message = f"{file} has no column for {', '.join(absent)}, and these columns are not read: {unread}."
        warnings.warn(NoEffect(message), stacklevel=3)
    return columns


def _is_near(title: str, name: str) -> bool:
    return sorted(title) == sorted(name) or SequenceMatcher(None, title[:100], name).ratio() >= NEAR_MISS
