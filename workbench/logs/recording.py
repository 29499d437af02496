"""Holds one fight's rows as read from a file, and works out which of them were not undone."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

from workbench.core.errors import BadInput
from workbench.core.files.text import check_nesting
from workbench.logs.columns import COLUMNS, END, STEPS, STORY, Record, as_logged, read_cell


class LogRow(NamedTuple):
    seq: int
    kind: str
    step: int
    row: int
    cells: list[Any]


@dataclass
class Recording:
    file: str
    fight: str
    header: list[str]
    lines: list[LogRow] = field(default_factory=list)
    copies: int = 1
    read: Callable[[str, Any], Any] = read_cell

    @classmethod
    def of(cls, file: str, fight: str, records: Sequence[Record]) -> Self:
        """Make a recording of a fight that is still in memory. Its cells are values, not text."""
        header = list(dict.fromkeys([*COLUMNS, *(name for record in records for name in record)]))
        rows = [[fight if name == "fight" else record.get(name, "") for name in header] for record in records]
        lines = [
            LogRow(record["seq"], record["kind"], record.get("step", 0), record["seq"] + 1, cells)
            for record, cells in zip(records, rows, strict=True)
        ]
        return cls(file, fight, header, lines, read=as_logged)

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.header) if name and name != END}

    def get(self, line: LogRow, column: str) -> Any:
        """Return a cell's value, or None if it is empty, absent or damaged."""
        try:
            return self.read(column, line.cells[self.places[column]])
        except (KeyError, ValueError):
            return None

    def values_in(self, lines: Iterable[LogRow], column: str) -> set[Any]:
        """Return the distinct values that these rows have in a column, reading each spelling only once."""
        at = self.places.get(column)
        examples = {} if at is None else {line.cells[at]: line for line in lines}
        return {self.get(line, column) for line in examples.values()}

    def data(self, line: LogRow) -> dict[str, Any]:
        """Return a row's data, joined up if it is in parts. Raise ValueError if it is damaged."""
        data = read_data(self.get(line, "data") or {})
        if data.keys() != {"parts"} or not isinstance(data["parts"], int):
            return data
        parts = [each for each in self.lines if each.kind == "part" and 0 < line.seq - each.seq <= data["parts"]]
        return read_data("".join(self.get(each, "text") or "" for each in parts))

    @property
    def game(self) -> str:
        return self.get(self.lines[0], "game") or ""

    @property
    def setup(self) -> dict[str, Any]:
        """The text of each setup row, by its topic."""
        lines = (line for line in self.lines if line.kind == "setup")
        return {str(self.get(line, "topic")).lower(): self.get(line, "text") for line in lines}

    @property
    def missing(self) -> int:
        """How many rows are known to be gone."""
        return self.lines[-1].seq - len(self.lines)

    @cached_property
    def live(self) -> list[LogRow]:
        """The rows that count: all but undone steps, replaced debriefs, and endings after which play went on."""
        kept: list[LogRow] = []
        undone_from = last_step = 1 << 60
        false_end = None
        forms: set[str] = set()
        for line in reversed(self.lines):
            kind = line.kind
            if kind == "part":
                continue
            if kind == "undo":
                undone_from = min(undone_from, line.step)
            elif kind == "debrief" and (form := self._form_of(line)):
                if form in forms:
                    continue
                forms.add(form)
            elif kind in STORY:
                if line.step >= undone_from:
                    continue
                if kind == "end" and last_step != 1 << 60:
                    false_end = (line.step, self.get(line, "round"))
                    continue
                if kind in ("round", "scene") and false_end and false_end == (line.step, self.get(line, "round")):
                    continue
                if kind in STEPS:
                    last_step = line.step
            kept.append(line)
        return kept[::-1]

    def _form_of(self, line: LogRow) -> str:
        """Return the id of the form that a debrief came from, if it has one. Only a form's last row counts."""
        try:
            return str(self.data(line).get("form", ""))
        except (ValueError, BadInput):
            return ""

    def records(self, lines: Iterable[LogRow], is_joined: bool = True) -> list[Record]:
        """Return rows as dicts. A damaged cell raises BadInput, because a fight will be rebuilt from them."""
        return [self._record(line, is_joined) for line in lines]

    def _record(self, line: LogRow, is_joined: bool) -> Record:
        record = {}
        for name, at in self.places.items():
            try:
                if (value := self.read(name, line.cells[at])) is not None:
                    record[name] = value if name != "data" else self.data(line) if is_joined else read_data(value)
            except ValueError as cause:
                if name in COLUMNS:
                    raise BadInput(f"row {line.row}: {str(cause).rstrip('.')}.") from None
                record[name] = line.cells[at]  # perhaps a reader's own remark; if it is the game's, replay will notice
        return record


def read_data(text: str | dict[str, Any]) -> dict[str, Any]:
    if isinstance(text, dict):
        return text
    if text.count("{") + text.count("[") > 20:
        check_nesting(text)
    try:
        data = json.loads(text)
    except ValueError:
        data = None
    if not isinstance(data, dict):
        raise ValueError("its data cell is damaged")
    return data
