"""One fight as a file has it: its rows in order, and which of them still count."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from workbench.core.errors import BadInput
from workbench.core.files.text import check_nesting
from workbench.logs.columns import COLUMNS, END, STEPS, STORY, Record, read_cell


class Line(NamedTuple):
    seq: int
    kind: str
    step: int
    row: int
    cells: list[str]


@dataclass
class Recording:
    file: str
    fight: str
    header: list[str]
    lines: list[Line] = field(default_factory=list)
    copies: int = 1

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.header) if name and name != END}

    def get(self, line: Line, column: str) -> Any:
        """A cell's value, or None if it is empty, absent or damaged."""
        try:
            return read_cell(column, line.cells[self.places[column]])
        except (KeyError, ValueError):
            return None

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
    def live(self) -> list[Line]:
        """Every row but those undone, and those of an ending that the game master's word took back."""
        kept: list[Line] = []
        undone_from = last_step = 1 << 60
        false_end = None
        for line in reversed(self.lines):
            kind = line.kind
            if kind == "undo":
                undone_from = min(undone_from, line.step)
            elif kind in STORY:
                if line.step >= undone_from:
                    continue
                if kind == "end" and last_step != 1 << 60:
                    false_end = (line.step, self.get(line, "round"))
                    continue
                if kind == "round" and false_end and false_end == (line.step, self.get(line, "round")):
                    continue
                if kind in STEPS:
                    last_step = line.step
            kept.append(line)
        return kept[::-1]

    def records(self, lines: Iterable[Line] | None = None) -> list[Record]:
        """Rows as values. Strict, because a fight is about to be rebuilt from them."""
        return [self._record(line) for line in (self.lines if lines is None else lines)]

    def _record(self, line: Line) -> Record:
        record = {}
        for name, at in self.places.items():
            try:
                if (value := read_cell(name, line.cells[at])) is not None:
                    record[name] = read_data(value) if name == "data" else value
            except ValueError as cause:
                if name in COLUMNS:
                    raise BadInput(f"row {line.row}: {str(cause).rstrip('.')}.") from None
                record[name] = line.cells[at]  # perhaps a reader's own remark; if it is the game's, replay will notice
        return record


def read_data(text: str) -> dict[str, Any]:
    if text.count("{") + text.count("[") > 20:
        check_nesting(text)
    try:
        data = json.loads(text)
    except ValueError:
        data = None
    if not isinstance(data, dict):
        raise ValueError("its data cell is damaged")
    return data
