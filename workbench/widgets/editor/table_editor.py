"""An input that edits one of the rules' tables a row at a time, so that it stays quick with hundreds of rows."""

from typing import Any

import ipywidgets as w

from workbench.core.fields import Declared
from workbench.core.files.tables import columns_of
from workbench.core.model import fields_of, plain
from workbench.widgets.parts.elements import column, fill, row
from workbench.widgets.parts.inputs import Input, Inputs


def table_input(controls: Inputs, field: Declared, value: Any) -> Input:
    panel, rows = controls.panel, [plain(each) for each in value]
    fields = [fields_of(field.row)[name] for name in columns_of(field.row)]
    picker, form = w.Dropdown(), column(classes="wb-table-row")
    is_renaming = False

    def list_rows(at: int) -> None:
        picker.options = [("Edit a row…", -1), *((str(each["name"]), place) for place, each in enumerate(rows))]
        picker.value = at

    def show() -> None:
        if is_renaming:
            return
        at = -1 if picker.value is None else picker.value
        cells: dict[str, Input] = {}

        def edited() -> None:
            nonlocal is_renaming
            before, rows[at] = rows[at], {name: cell.read() for name, cell in cells.items()}
            if before["name"] != rows[at]["name"]:
                is_renaming = True  # the form stays, or the box being typed in would lose its cursor
                list_rows(at)
                is_renaming = False
            controls.changed()

        def remove() -> None:
            del rows[at]
            list_rows(-1)
            controls.changed()

        if at < 0:
            fill(form, [])
            return
        own = Inputs(panel, controls.rules, edited)
        cells.update({each.name: own.make(each, rows[at][each.name], is_compact=True) for each in fields})
        fill(
            form,
            [
                *(own.labelled(each, cells[each.name]) for each in fields),
                panel.button("Remove this row", remove, "wb-quiet"),
            ],
        )

    def add() -> None:
        fresh = {each.name: controls.starting_value(each) for each in fields}
        name = controls.starting_value(fields[0], [each["name"] for each in rows])
        rows.append({**(rows[max(0, picker.value)] if rows else fresh), "name": name, "standing": "filled"})
        list_rows(len(rows) - 1)
        controls.changed()

    list_rows(-1)
    top = row(panel.on_change(picker, show), panel.button("+ Row", add, "wb-quiet"))
    return Input(column(top, form, classes="wb-table"), lambda: rows)
