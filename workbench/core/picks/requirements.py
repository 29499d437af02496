"""Checks a sheet against what its game declares: each pick's `needs` and `clashes`, and each field's limits."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from workbench.core.errors import BadInput, folded, match, quoted, unknown, whole_number
from workbench.core.fields import Declared, Limit
from workbench.core.model import Model, Row, bare_type, fields_of, tables_of
from workbench.core.picks.pick import Pick
from workbench.core.picks.pick_fields import Option, PickField, pick_fields

HIGHEST_LIMIT = 1_000_000
Sheet = TypeVar("Sheet", bound=Model)


@dataclass(frozen=True)
class Term:
    """One thing that a sheet has or lacks: the row `pick`, at `value` levels or more, or a `line` at `value`."""

    pick: str = ""
    line: str = ""
    value: Any = None


class Requirements:
    """Reads the requirements of one set of rules. It runs a designer's limits, so use it inside `designers_code`."""

    def __init__(self, rules: Model) -> None:
        self.rules = rules
        self._terms: dict[tuple[type[Model], str], list[Term]] = {}

    @cached_property
    def rows(self) -> dict[str, dict[str, Row]]:
        """The rows of each table, by their folded names."""
        return {
            name: {folded(row.name): row for row in getattr(self.rules, name)} for name in tables_of(type(self.rules))
        }

    def row(self, field: PickField, name: str) -> Row | None:
        return self.rows.get(field.table, {}).get(folded(name))

    def held(self, sheet: Model) -> list[tuple[Option, Row | None]]:
        """List what a sheet holds, each with its row if it has one."""
        fields = pick_fields(type(sheet)).values()
        return [(one, self.row(each, one.name)) for each in fields for one in each.held(getattr(sheet, each.name))]

    def faults(self, sheet: Model) -> list[str]:
        """Return a sentence for each prerequisite that the sheet lacks, each clash, and each limit that it is over."""
        held = self.held(sheet)
        levels, found = _levels_by_name(held), []
        for pick in {row.name: row for _, row in held if isinstance(row, Pick)}.values():
            try:
                found += [f"{_titled(pick.name)} needs {need}." for need in self.unmet(sheet, pick, levels)]
                found += self._clashes(sheet, pick, levels)
            except BadInput as cause:
                found.append(f"What {pick.name} needs or clashes with cannot be checked. {cause}")
        for field in pick_fields(type(sheet)).values():
            found += self._over_limits(sheet, field, held)
        return list(dict.fromkeys(found))

    def unmet(self, sheet: Model, pick: Pick, levels: dict[str, int] | None = None) -> list[str]:
        """Return those of a pick's `needs` that the sheet does not meet."""
        levels = _levels_by_name(self.held(sheet)) if levels is None else levels
        kind = type(sheet)
        return [need for need in pick.needs if not any(_has(sheet, levels, term) for term in self.terms(kind, need))]

    def terms(self, kind: type[Model], text: str) -> list[Term]:
        """Read a requirement such as "cleave", "level 3" or "rage or might 4". Any one of its terms meets it."""
        if (kind, text) not in self._terms:
            parts = [text] if self._term(kind, text) else re.split(r"\s+or\s+", text)
            self._terms[kind, text] = [self._term(kind, part) or self._refuse(kind, part) for part in parts]
        return self._terms[kind, text]

    def limit(self, sheet: Model, field: PickField, which: str) -> int | None:
        """Return a field's `most` or `points` for this sheet, or None if it declares none."""
        limit: Limit | None = getattr(field.declared.about, which)
        if limit is None:
            return None
        value = limit(self.rules, sheet) if callable(limit) else limit
        return max(0, whole_number(f"The {which}= of {field.name}", value, -HIGHEST_LIMIT, HIGHEST_LIMIT))

    def spent(self, sheet: Model, field: PickField) -> int:
        """Add up the declared costs of what a field holds. A pick with levels costs that much for each level."""
        costs = ((self.row(field, each.name), each.level) for each in field.held(getattr(sheet, field.name)))
        return sum((row.cost if isinstance(row, Pick) else 1) * (1 if level is None else level) for row, level in costs)

    def _clashes(self, sheet: Model, pick: Pick, levels: dict[str, int]) -> Iterator[str]:
        for text in pick.clashes:
            for term in self.terms(type(sheet), text):
                if folded(term.pick) == folded(pick.name) or not _has(sheet, levels, term):
                    continue
                # Two picks that name each other are put in one order, so that they make one fault.
                first, second = sorted([pick.name, term.pick]) if term.pick and not term.value else (pick.name, text)
                yield f"{_titled(first)} clashes with {second}."

    def _over_limits(self, sheet: Model, field: PickField, held: list[tuple[Option, Row | None]]) -> Iterator[str]:
        label, count = field.declared.label, sum(option.field == field.name for option, _ in held)
        if (most := self.limit(sheet, field, "most")) is not None and count > most:
            yield f"{label}: the limit is {most}, and this makes {count}."
        if (points := self.limit(sheet, field, "points")) is not None and (spent := self.spent(sheet, field)) > points:
            yield f"{label}: the limit is {points} point{'' if points == 1 else 's'}, and this makes {spent}."

    def _term(self, kind: type[Model], text: str) -> Term | None:
        lines = {folded(name): each for name, each in fields_of(kind).items()}
        if row := self._row_anywhere(kind, text):
            return Term(pick=row.name)
        if folded(text) in lines:
            return Term(line=lines[folded(text)].name)
        words = text.split()
        for cut in range(len(words) - 1, 0, -1):
            name, rest = " ".join(words[:cut]), " ".join(words[cut:])
            if folded(name) in lines and (value := self._value(kind, lines[folded(name)], rest)) is not None:
                return Term(line=lines[folded(name)].name, value=value)
            if (row := self._row_anywhere(kind, name)) and (level := _number(rest)) is not None:
                return Term(pick=row.name, value=level)
        return None

    def _row_anywhere(self, kind: type[Model], name: str) -> Row | None:
        return next((row for field in pick_fields(kind).values() if (row := self.row(field, name))), None)

    def _value(self, kind: type[Model], line: Declared, text: str) -> int | str | None:
        """Return the number or word that the text gives for a line, or None if the line cannot have it."""
        if bare_type(line.kind) in (int, float):
            rungs = dict(zip(map(folded, line.about.ladder), line.numbers, strict=False))
            return rungs.get(folded(text), _number(text))
        if (field := pick_fields(kind).get(line.name)) and field.table:
            return text if self.row(field, text) else None
        if line.choices:
            return text if folded(text) in (folded(str(each)) for each in line.choices) else None
        return text if (field or bare_type(line.kind) is str) and " or " not in text else None

    def _refuse(self, kind: type[Model], text: str) -> Term:
        rows = [row.name for field in pick_fields(kind).values() for row in self.rows.get(field.table, {}).values()]
        if any(folded(text).startswith(f"{folded(name)}_") for name in fields_of(kind)):
            raise BadInput(f"{quoted(text)} names a line of the sheet, but not a value that it can have.")
        hint = str(unknown("pick or line of the sheet called", text, [*rows, *fields_of(kind)]))
        raise BadInput(hint.partition(" Allowed: ")[0])


def take_picks(rules: Model, sheet: Sheet, /, **wanted: Iterable[str]) -> Sheet:
    """Return the sheet with as many of these picks as it may take, in order, as in `feats=["tough", "cleave"]`.

    It passes over a pick that the sheet holds already, or that a need, a clash or the field's limit bars.
    """
    requirements, fields = Requirements(rules), pick_fields(type(sheet))
    known = set(requirements.faults(sheet))
    for field_name, names in wanted.items():
        field = fields[match("field of picks", field_name, fields)]
        for name in [names] if isinstance(names, str) else names:
            if field.table and not requirements.row(field, name):
                raise unknown("pick", name, [row.name for row in requirements.rows[field.table].values()])
            value = getattr(sheet, field.name)
            if folded(name) not in (folded(each.name) for each in field.held(value)):
                changed = sheet.replace(**{field.name: field.added(value, Option(field.name, name), sheet)})
                if known.issuperset(requirements.faults(changed)):
                    sheet = changed
    return sheet


def _levels_by_name(held: list[tuple[Option, Row | None]]) -> dict[str, int]:
    levels: dict[str, int] = {}
    for option, _ in held:
        name = folded(option.name)
        levels[name] = max(levels.get(name, 0), 1 if option.level is None else option.level)
    return levels


def _has(sheet: Model, levels: dict[str, int], term: Term) -> bool:
    if term.pick:
        return levels.get(folded(term.pick), 0) >= (1 if term.value is None else int(term.value))
    value = getattr(sheet, term.line)
    if term.value is None or value is None:
        return bool(value)
    if isinstance(term.value, int):
        return bool(value >= term.value)
    field = pick_fields(type(sheet)).get(term.line)
    words = [each.name for each in field.held(value)] if field else [str(value)]
    return folded(term.value) in map(folded, words)


def _number(text: str) -> int | None:
    found = re.fullmatch(r"(?:>=\s*|≥\s*)?([+-]?\d{1,9})\+?", text)
    return int(found[1]) if found else None


def _titled(name: str) -> str:
    return name[0].upper() + name[1:]
