"""An input that edits one of the rules' tables a row at a time, so that it stays quick with hundreds of rows."""

from contextlib import suppress
from typing import Any

import ipywidgets as w
from markupsafe import escape

from workbench.core.errors import BadInput
from workbench.core.fields import Declared
from workbench.core.files.tables import columns_of
from workbench.core.model import ROW_CLASS, Row, fields_of, plain, plain_row, row_text
from workbench.core.rules import row_classes
from workbench.widgets.parts.elements import column, fill, html, row
from workbench.widgets.parts.inputs import Input, Inputs


def table_input(controls: Inputs, field: Declared, value: Any) -> Input:
    editor = _TableEditor(controls, field, value)
    return Input(editor.box, lambda: editor.rows)


class _TableEditor:
    def __init__(self, controls: Inputs, field: Declared, value: Any) -> None:
        self._controls, self._classes = controls, row_classes(controls.rules, field.name)
        self._has_classes = len(self._classes.by_name) > 1
        self.rows = [plain_row(each) if self._has_classes else plain(each) for each in value]
        self._picker, self._form = w.Dropdown(), column(classes="wb-table-row")
        self._text: Any = None  # made with each form, which closes it when it is replaced
        self._is_renaming = False
        self._list_rows(-1)
        panel = controls.panel
        top = row(panel.on_change(self._picker, self._show), panel.button("+ Row", self._add, "wb-quiet"))
        self.box = column(top, self._form, classes="wb-table")

    def _class_of(self, cells: dict[str, Any]) -> type[Row]:
        return self._classes.by_name[cells[ROW_CLASS]] if self._has_classes else self._classes.base

    def _list_rows(self, at: int) -> None:
        names = ((str(each["name"]), place) for place, each in enumerate(self.rows))
        self._picker.options = [("Edit a row…", -1), *names]
        self._picker.value = at

    def _show(self) -> None:
        if self._is_renaming:
            return
        at, panel = -1 if self._picker.value is None else self._picker.value, self._controls.panel
        if at < 0:
            fill(self._form, [])
            return
        kind = self._class_of(self.rows[at])
        fields = [fields_of(kind)[name] for name in columns_of(kind)]
        own = Inputs(panel, self._controls.rules, lambda: self._edited(at, cells))
        cells: dict[str, Input] = {
            each.name: own.make(each, self.rows[at][each.name], is_compact=True) for each in fields
        }
        lines = [own.labelled(each, cells[each.name]) for each in fields]
        if self._has_classes:
            classes = w.Dropdown(options=list(self._classes.by_name), value=kind.__name__)
            panel.on_change(classes, lambda: self._recast(at, classes.value))
            lines[1:1] = [own.labelled(self._classes.fields[ROW_CLASS], Input(classes, lambda: classes.value))]
            self._text = html(classes="wb-meaning")
            lines.insert(0, self._text)
            self._describe(at)
        fill(self._form, [*lines, panel.button("Remove this row", lambda: self._remove(at), "wb-quiet")])

    def _describe(self, at: int) -> None:
        self._text.value = ""
        with suppress(BadInput):  # the editor says what is wrong
            self._text.value = escape(row_text(self._classes.make(self.rows[at])))

    def _edited(self, at: int, cells: dict[str, Input]) -> None:
        before = self.rows[at]
        self.rows[at] = before | {name: cell.read() for name, cell in cells.items()}
        if before["name"] != self.rows[at]["name"]:
            self._is_renaming = True  # the form stays, or the box being typed in would lose its cursor
            self._list_rows(at)
            self._is_renaming = False
        if self._has_classes:
            self._describe(at)
        self._controls.changed()

    def _recast(self, at: int, class_name: str) -> None:
        """Give a row another class. It keeps the columns that every row has, and the rest start at their defaults."""
        kind = self._classes.by_name[class_name]
        kept = {name: self.rows[at][name] for name in self._classes.base.model_fields}
        cells = {name: self._controls.value_or_default(kind, name, kept) for name in kind.model_fields}
        self.rows[at] = {ROW_CLASS: class_name, **cells}
        self._show()
        self._controls.changed()

    def _remove(self, at: int) -> None:
        del self.rows[at]
        self._list_rows(-1)
        self._controls.changed()

    def _add(self) -> None:
        controls, base = self._controls, self._classes.base
        fresh = {name: controls.starting_value(each) for name, each in fields_of(base).items()}
        fresh |= {ROW_CLASS: base.__name__} if self._has_classes else {}
        name = controls.starting_value(fields_of(base)["name"], [each["name"] for each in self.rows])
        copied = self.rows[max(0, self._picker.value)] if self.rows else fresh
        self.rows.append({**copied, "name": name, "standing": "filled"})
        self._list_rows(len(self.rows) - 1)
        controls.changed()
