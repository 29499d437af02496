"""CSV as spreadsheets treat it: text that stays text on the way out, and any dialect on the way back."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from workbench.core.errors import BadInput, folded

DELIMITERS = ",;\t|"
MOST_LINES_ABOVE_HEADER = 50
MOST_COLUMNS = 1_000
UNCALCULATED = "#UNCALCULATED!"  # stands for a formula that a workbook holds without its result
csv.field_size_limit(max(csv.field_size_limit(), 50_000_000))  # a format 1 log may hold a whole table in one cell

# Words that a spreadsheet, in its commoner languages, or pandas would turn into something else.
_NOT_TEXT = re.compile(
    r"""(?ix)
      (true|false|wahr|falsch|vrai|faux|verdadero|falso|vero|waar|onwaar|na|n/a|nan|none|null|inf|infinity)$
    | (jan|feb|f[eé]v|m[aä]r|apr|avr|abr|ma[yi]|ju[nli]|aug|ao[uû]|ago|sep|o[ck]t|nov|d[eéi][cz]|ene
       |mon|tue|wed|thu|fri|sat|sun)\w{0,7}[\s.,/-]*\d[\d\s.,/:-]*$
    | (r|kr|rs|fr|usd|eur|gbp|chf)[\s.]*\d[\d\s.,]*$
    """
)
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {escape: letter for letter, escape in _ESCAPES.items()}


@lru_cache(maxsize=4096)
def guard(text: str) -> str:
    """Text as a cell on one line, behind an apostrophe if it could pass for a formula, a number or a date."""
    cell = re.sub(
        r"[\\\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]|\s$",
        lambda found: _ESCAPES.get(found[0]) or f"\\u{ord(found[0]):04x}",
        text,
    )
    is_safe = not cell or ((cell[0].isalpha() or cell[0] in "[{") and not _NOT_TEXT.match(cell))
    return cell if is_safe else "'" + cell


def unguard(cell: str) -> str:
    cell = cell.removeprefix("'")
    if "\\" not in cell:
        return cell
    return re.sub(r"\\[\\nrt]|\\u[0-9a-f]{4}", lambda hit: _UNESCAPES.get(hit[0]) or chr(int(hit[0][2:], 16)), cell)


def as_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(int(value) if isinstance(value, bool) else value)
    return guard(str(value))


def as_csv(rows: Iterable[Iterable[str]]) -> str:
    # Semicolons are quoted too, because LibreOffice splits on them as well as on commas.
    def quote(cell: str) -> str:
        return '"' + cell.replace('"', '""') + '"' if cell and re.search(r'[",;]', cell) else cell

    return "".join(",".join(map(quote, row)) + "\n" for row in rows)


def split_csv(text: str, is_header: Callable[[list[str]], bool]) -> tuple[int, list[list[str]]] | None:
    """The header's row number and the rows from it on, under whichever delimiter shows a header. None if none does."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a\x00")
    at = 0
    for number in range(1, MOST_LINES_ABOVE_HEADER + 2):
        end = text.find("\n", at)
        line = text[at : len(text) if end < 0 else end][:100_000]
        splits = [(next(csv.reader([line], delimiter=each, skipinitialspace=True)), each) for each in DELIMITERS]
        for cells, delimiter in sorted(splits, key=lambda split: -len(split[0])):
            if is_header([folded(cell) for cell in cells]):
                if len(cells) > MOST_COLUMNS:
                    raise BadInput(f"it has more than {MOST_COLUMNS:,} columns.")
                return number, _rows(text[at:], delimiter)
        if end < 0:
            break
        at = end + 1
    return None


def _rows(text: str, delimiter: str) -> list[list[str]]:
    try:
        return list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        pass
    # A stray quote would swallow every row after it, so take each line on its own.
    try:
        return [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in text.split("\n")]
    except csv.Error as cause:
        raise BadInput(f"it is not CSV ({cause}).") from None
