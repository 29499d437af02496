"""Defines the log's columns and cells. docs/log-format.md describes each column and kind of row."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from workbench.core.errors import folded
from workbench.core.files.cells import as_cell, unguard

FORMAT = 3  # the newest
USUAL_FORMAT = 2  # for a log that needs nothing newer, so that earlier releases can still read it
COLUMNS = (
    *("format", "game", "fight", "seq", "seconds", "step", "round", "kind", "topic", "fighter", "seat", "side"),
    *("target", "text", "value", "choice", "dice", "faces", "source", "rule", "reason", "player", "data"),
)
END, WHOLE = "end", "ok"  # the last cell of every row, so that a torn row is never read as a smaller number
NEEDED = ("format", "fight", "seq", "step", "round", "kind", "topic")
NUMBERS = frozenset(("format", "seq", "seconds", "step", "round", "seat", "side", "value"))
LOWER_CASE = frozenset(("fight", "game", "kind", "source"))

SETUP = frozenset(("setup", "rule", "fighter"))
STEPS = frozenset(("roll", "choice", "draw", "text", "override"))
STORY = STEPS | {"event", "round", "scene", "end"}  # what an undo takes back
KINDS = SETUP | STORY | {"undo", "note", "debrief", "control", "mended", "part"}
HOST = "Host"  # the `player` of an answer that was given in the stepper, at a table with guests
LONGEST_DATA = 15_000  # characters in one cell: escaped, they still fit the 32,767 that Excel keeps

Record: TypeAlias = dict[str, Any]
TRUTH = {
    **dict.fromkeys(("true", "wahr", "vrai", "verdadero", "vero", "waar"), 1),
    **dict.fromkeys(("false", "falsch", "faux", "falso", "onwaar"), 0),
}


@lru_cache(maxsize=1024)
def column_for(name: str) -> str:
    """Return the column for one of a game's own values, prefixed if the log already uses that name."""
    column = folded(name)
    return f"game_{column}" if column in COLUMNS or column in (END, "file", "row") else column


def as_json(data: Mapping[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"))


def to_cells(record: Mapping[str, Any]) -> dict[str, str]:
    data = {"data": as_json(record["data"])} if record.get("data") else {}
    return {name: as_cell(value) for name, value in {**record, **data}.items() if value is not None and value != ""}


def in_parts(record: Record) -> Iterator[Record]:
    """Yield a row, preceded by `part` rows if its data is too long. A cut-off write then never leaves it partial."""
    text = as_json(record["data"]) if record.get("data") else ""
    if len(text) > LONGEST_DATA:
        starts = range(0, len(text), LONGEST_DATA)
        yield from ({"kind": "part", "text": text[at : at + LONGEST_DATA]} for at in starts)
        record = {**record, "data": {"parts": len(starts)}}
    yield record


def as_logged(column: str, value: Any) -> Any:
    """Return an in-memory value as `read_cell` would return it after it had been written."""
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        value = int(value)
    if value is None or value == "" or value == {} or value != value:
        return None
    if column in COLUMNS and column not in NUMBERS and column != "data":
        return str(value).lower() if column in LOWER_CASE else str(value)
    return value


@lru_cache(maxsize=65_536)
def number(cell: str) -> int | float | None:
    """Parse a number in any spreadsheet's spelling. Return None for text, and for the ambiguous 1,234."""
    text = re.sub(r"[\s']", "", cell).replace("−", "-").lower()
    if text in TRUTH:
        return TRUTH[text]
    if re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+\.\d+|[-+]?[1-9]\d{0,2}(,\d{3}){2,}", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2}(\.\d{3})+,\d+", text):
        text = text.replace(".", "")
    elif re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        return None
    if not re.fullmatch(r"[-+]?(\d{1,15}([.,]\d*)?|[.,]\d+)(e[-+]?0?\d)?", text, re.ASCII):
        return None
    value = float(text.replace(",", "."))
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def read_cell(column: str, cell: str) -> Any:
    """Return a cell's value, or None if it is empty. Raise ValueError for a damaged number."""
    cell = cell.strip()
    if not cell:
        return None
    if column in COLUMNS and column not in NUMBERS:
        return unguard(cell).lower() if column in LOWER_CASE else unguard(cell)
    is_text = column not in NUMBERS and (cell[0] in "'[{" or (cell[0].isalpha() and cell.lower() not in TRUTH))
    value = unguard(cell) if is_text else number(cell)
    if value is None:
        raise ValueError(f"{column} is {cell[:40]!r}, which is not clearly a number")
    return value
