"""Turns JSON records into rows of text, with a column for each key and a dotted one for each nested key."""

import json
import math
from collections.abc import Iterator
from typing import Any

from workbench.core.errors import BadInput, folded, quoted
from workbench.core.files.cells import MOST_COLUMNS, guard
from workbench.core.files.text import MOST_NESTING

NULL = "\0"  # stands for null, which is None where a field allows that and otherwise a blank
NOT_A_RECORD = "\0not a record"


def parsed(text: str) -> Any:
    """Parse JSON, refusing a key that is given twice, of which one value would be lost."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except RecursionError:
        raise BadInput(f"it nests brackets more than {MOST_NESTING} deep.") from None


def record_lists(text: str) -> dict[str, list[Any]]:
    """Return a file's lists of records, each under its key. A file that is just one list has the key ""."""
    try:
        content = _whole_or_by_line(text)
    except BadInput:
        raise
    except ValueError as cause:
        raise BadInput(f"it is not valid JSON: {cause}.") from None
    if isinstance(content, list):
        return {"": content}
    if isinstance(content, dict):
        lists = {key: each for key, each in content.items() if isinstance(each, list) and any(map(_is_record, each))}
        is_named = any(folded(key) == "name" for key in content)
        if content and all(map(_is_record, content.values())) and not is_named:
            return {"": [_named(key, record) for key, record in content.items()]}
        if is_named and lists:
            raise BadInput(
                f"it could be one record or a list of {quoted(next(iter(lists)))}. Put [ and ] around it if it is one,"
                " and otherwise take out its own name."
            )
        return lists or {"": [content]}
    raise BadInput('it holds no records. It should read like [{"name": "Axe"}, {"name": "Bow"}].')


def as_rows(records: list[Any]) -> list[list[str]]:
    """Return a header and then a row for each record. Keys that differ only in letter case share a column."""
    flat = [list(_cells(record, "", 0)) if _is_record(record) else None for record in records]
    titles = {folded(title): title for cells in flat for title, _ in cells or ()}
    if len(titles) > MOST_COLUMNS:
        raise BadInput(f"its records have more than {MOST_COLUMNS:,} different keys.")
    rows = [list(titles.values())]
    for number, cells in enumerate(flat, 1):
        by_title = {folded(title): cell for title, cell in cells or ()}
        if len(by_title) < len(cells or ()):
            raise BadInput(f"record {number} has two keys that differ only in letter case or spacing.")
        rows.append([NOT_A_RECORD] if cells is None else [by_title.get(title, "") for title in titles])
    return rows


def _whole_or_by_line(text: str) -> Any:
    try:
        return parsed(text)
    except json.JSONDecodeError as cause:
        if not cause.msg.startswith("Extra data"):
            raise
        try:
            return [parsed(line) for line in text.split("\n") if line.strip()]
        except json.JSONDecodeError:
            raise cause from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise BadInput(f"the key {quoted(key)} is given twice.")
        found[key] = value
    return found


def _is_record(value: Any) -> bool:
    return isinstance(value, dict)


def _named(key: str, record: dict[str, Any]) -> dict[str, Any]:
    return record if any(folded(each) == "name" for each in record) else {"name": key, **record}


def _cells(record: dict[str, Any], above: str, depth: int) -> Iterator[tuple[str, str]]:
    if depth > MOST_NESTING:
        raise BadInput(f"it nests brackets more than {MOST_NESTING} deep.")
    for key, value in record.items():
        if isinstance(value, dict) and value:
            yield from _cells(value, f"{above}{key}.", depth + 1)
        elif isinstance(value, list | dict):
            yield above + key, _literally(json.dumps(value, ensure_ascii=False))
        elif value is None or (isinstance(value, float) and math.isnan(value)):
            yield above + key, NULL
        else:
            yield above + key, _literally(str(value).removesuffix(".0") if isinstance(value, float) else str(value))


def _literally(text: str) -> str:
    """Keep text from being taken for a CSV file's remark or escape."""
    return guard(text) if text.lstrip().startswith(("'", "#", "`", NULL)) or "\\" in text else text
