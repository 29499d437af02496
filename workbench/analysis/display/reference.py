"""`reference` shows a game's rules as a table, with their present values and standings."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from workbench.analysis.display.pages import page, render
from workbench.core.errors import match
from workbench.core.fields import cell_text, label_for
from workbench.core.files.folders import locate
from workbench.core.files.tables import columns_of
from workbench.core.files.text import PathLike, write_whole
from workbench.core.game import own_rules, standing_of
from workbench.core.model import Row, fields_of, plain, row_text, written_text
from workbench.core.rules import Rules, checked_rules

if TYPE_CHECKING:
    import pandas as pd

COLOURS = {"stated": "#2e8b57", "inferred": "#3b7dc8", "filled": "#c2701f", "changed": "#9b6ad0"}
EFFECT = "what it does"


def reference(rules: Rules, *names: str) -> "Reference":
    """Show the named rules, or all of the game's rules and tables. The inherited round limit shows only if changed."""
    glossary = checked_rules(rules).game.glossary
    inherited = [name for name in fields_of(type(rules)) if name not in own_rules(type(rules))]
    changed = [name for name in inherited if standing_of(rules, name) == "changed"]
    usual = [name for name in glossary if name not in inherited] + changed
    return Reference(rules, [match("rule", name, glossary) for name in names] or usual)


def _shown(base: type[Row], rows: Sequence[Row]) -> tuple[list[str], list[dict[str, Any]]]:
    """Return a table's columns and rows. What a subclass adds goes in one column, as its text and its other fields."""
    header, values = columns_of(base), [plain(row) for row in rows]
    if all(row.__class__ is base for row in rows):
        return header, values
    header.insert(-1, EFFECT)
    for row, cells in zip(rows, values, strict=True):
        written = written_text(row.__class__)
        own = {name: cells.pop(name) for name in list(cells) if name not in base.model_fields}
        unsaid = [
            f"{label_for(name)}: {cell_text(value)}." for name, value in own.items() if f"{{{name}}}" not in written
        ]
        cells[EFFECT] = " ".join(["" if row.__class__ is base else row_text(row), *unsaid]).strip()
    return header, [{name: cells[name] for name in header} for cells in values]


class Reference:
    def __init__(self, rules: Rules, names: Sequence[str]) -> None:
        fields, values = fields_of(type(rules)), plain(rules)
        self._rules = rules
        self._tables = [
            (fields[name].label, *_shown(fields[name].row, getattr(rules, name)))
            for name in names
            if name in fields and fields[name].row
        ]
        self._rows = [
            {
                "rule": name,
                "value": str(cell_text(values.get(name, ""))),
                "meaning": rules.game.glossary[name].meaning,
                "standing": standing_of(rules, name),
            }
            for name in names
            if name not in fields or not fields[name].row
        ]

    @cached_property
    def table(self) -> "pd.DataFrame":
        import pandas as pd  # only here, since the play page must do without it

        return pd.DataFrame(self._rows, columns=["rule", "value", "meaning", "standing"])

    def save(self, path: PathLike) -> Path:
        """Write a page to print."""
        write_whole(file := locate(path), self.page().encode())
        return file

    def page(self) -> str:
        game, label = self._rules.game, self._rules.label
        title = game.title + ("" if label == "default" else f": {label}")
        return page(title, self.to_html(title), compact=True)

    def to_html(self, title: str = "") -> Markup:
        rules = [{**row, "label": label_for(row["rule"])} for row in self._rows]
        tables = [
            (
                label,
                [name.replace("_", " ") for name in header],
                [[cell_text(row[name]) for name in header] for row in rows],
            )
            for label, header, rows in self._tables
        ]
        about = {"title": title, "credit": self._rules.game.credit, "house_rules": self._rules.house_rules}
        return render("reference.html", rules=rules, tables=tables, colours=COLOURS, **about)

    def _repr_html_(self) -> str:
        return str(self.to_html())

    def __repr__(self) -> str:
        rules = [f"{rule}{value and f' = {value}'} ({standing})" for rule, value, _, standing in self.table.to_numpy()]
        rows = [" | ".join(map(str, row.values())) for _, _, table in self._tables for row in table]
        return "\n".join([*rules, *rows])
