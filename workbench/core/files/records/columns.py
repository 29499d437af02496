"""Works out which field of a row, or which part of a list or mapping, each column of a file holds."""

import re
from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import NamedTuple, TypeAlias

from pydantic import BaseModel

from workbench.core.errors import BadInput, folded, match, quoted
from workbench.core.fields import Declared
from workbench.core.files.records.nested_cells import has_keys, has_parts
from workbench.core.model import ROW_CLASS, fields_of

Renames: TypeAlias = Mapping[str, str | None]
NEAR_MISS = 0.8  # how alike two titles are, by difflib
OPTIONAL = ("standing", "tactic")  # fields of the workbench's own, which a designer's list seldom has
KEYED = re.compile(r"([^.:(\[]+?)\s*(?:[.:]\s*(.+)|\((.+)\)|\[(.+)\])")
NUMBERED = re.compile(r"(.*?[^\W\d_])[\s_#-]*(\d{1,3})")


class Column(NamedTuple):
    at: int
    field: str
    key: str = ""  # a mapping's key, or the item of a list that a tick stands for


class Layout(NamedTuple):
    columns: list[Column]
    absent: list[str]  # fields with no column
    spare: list[str]  # titles that are not read, though nobody said to skip them


class ColumnNames:
    """Matches a file's titles to the fields of a class. `renames` maps a title to a field, or to None to skip it."""

    def __init__(
        self, row: type[BaseModel], renames: Renames | None = None, fields: dict[str, Declared] | None = None
    ) -> None:
        """`fields` adds the columns that rows of subclasses may have."""
        self._own = fields_of(row)
        self._fields = fields or self._own
        self._names = {folded(name): name for name in self._fields}
        if not isinstance(renames, Mapping | None):
            raise BadInput(f'columns is {quoted(renames)}, but must be a dict such as {{"Hit Points": "hp"}}.')
        self._renames = {folded(str(title)): self._target(title, to) for title, to in (renames or {}).items()}

    def _target(self, title: object, to: object) -> tuple[str, str] | None:
        if to is None or to == "":
            return None
        name, _, key = str(to).partition(".")
        if folded(name) not in self._names and folded(str(title)) in self._names:
            raise BadInput(f"The column's title comes first and the field second, as in {quoted(to)}: {title!r}.")
        name = match("field", name, self._fields)
        if key and not has_parts(self._fields[name].kind):
            raise BadInput(f"{name} is no list or mapping, so it has no part {quoted(key)}.")
        return name, key

    def is_header(self, titles: list[str]) -> bool:
        """Say whether one of these folded titles is that of the names."""
        return any(self._renames.get(title, (title, "")) == ("name", "") for title in titles)

    def fields_in(self, header: list[str]) -> set[str]:
        return {column.field for column in self._columns(header)}

    def layout(self, header: list[str]) -> Layout:
        """Place every column. A spare one is refused if it looks like a misspelling of a field that has none."""
        columns, seen = self._columns(header), set()
        for _, name, key in columns:
            kind = self._fields[name].kind
            is_item = has_parts(kind) and not has_keys(kind) and not key
            if (name, folded(key)) in seen and not is_item:
                raise BadInput(f"two columns have the same name, {name}{'.' if key else ''}{key}.")
            seen.add((name, folded(key)))
        titles = [folded(title) for title in header]
        for at, name, _ in columns:
            if titles[at] in titles[:at] and titles[at] not in self._renames:
                raise BadInput(f"two columns have the same name, {name}.")
        read = {column.at for column in columns}
        spare = [
            title.strip()
            for at, title in enumerate(header)
            if at not in read
            and titles[at] not in self._renames
            and titles[at].removesuffix("s") not in ("", "note", "comment", "remark", "description")
        ]
        present = {column.field for column in columns}
        absent = [name for name in (self._fields if ROW_CLASS in present else self._own) if name not in present]
        for title, name in ((title, name) for title in spare for name in absent if _is_near(title, name)):
            raise BadInput(
                f"there is no field {quoted(title)}. Did you mean {name!r}?"
                f" If it is a spare column, add one for {name}."
            )
        return Layout(columns, [name for name in absent if name not in OPTIONAL], spare)

    def _columns(self, header: list[str]) -> list[Column]:
        titles = [folded(title) for title in header]
        targets = [self._renames[title] if title in self._renames else (self._names.get(title), "") for title in titles]
        whole = {target[0] for target in targets if target and not target[1]}
        found = []
        for at, target in enumerate(targets):
            if target and not target[0]:
                target = self._part(header[at].strip(), whole)
            if target and target[0]:
                found.append(Column(at, target[0], target[1]))
        return found

    def _part(self, title: str, whole: set[str | None]) -> tuple[str, str] | None:
        """Read a title such as `slots.first`, `Slots (first)` or `Feat 2`.

        Beside a column for the whole field only a dotted title is a part, so `tags (old)` is then a spare column.
        """
        if not (found := KEYED.fullmatch(title[:200]) or NUMBERED.fullmatch(title[:200])):
            return None
        start, key, is_dotted = folded(found[1]), found[found.lastindex or 0].strip(), "." in title
        if start in self._renames:
            name, above = self._renames[start] or ("", "")
            key = f"{above}.{key}" if above else key
        else:
            name = self._names.get(start) or self._names.get(f"{start}s", "")
        if not name or not has_parts(kind := self._fields[name].kind) or (name in whole and not is_dotted):
            return None
        if has_keys(kind):
            return name, key
        return (name, "") if key.isdecimal() else (name, key) if found[2] else None


def _is_near(title: str, name: str) -> bool:
    title, name = folded(title), folded(name)
    return sorted(title) == sorted(name) or SequenceMatcher(None, title[:100], name).ratio() >= NEAR_MISS
