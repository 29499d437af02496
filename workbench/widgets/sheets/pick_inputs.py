"""Gives each of the builder's fields of picks a count of what it may hold, and a button that opens its list."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from workbench.analysis.display.value_words import in_order
from workbench.core.building.catalogue import Catalogue
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError
from workbench.core.model import row_text
from workbench.core.picks.pick import Pick
from workbench.core.picks.pick_fields import PickField
from workbench.core.sheet import Character
from workbench.widgets.parts.character_picker import LONG_LIST
from workbench.widgets.parts.elements import column, fill, html, render, row
from workbench.widgets.parts.field_types import can_show
from workbench.widgets.parts.inputs import Input, Inputs
from workbench.widgets.sheets.pick_list import PickList, text_of


class PickInputs:
    """Makes the inputs of one form's fields of picks. At most one of their lists is open."""

    def __init__(self, inputs: Inputs, catalogue: Catalogue) -> None:
        self.inputs, self.catalogue = inputs, catalogue
        self._fields: dict[str, _PickInput] = {}
        self._sheet: Character | None = None
        self._open: tuple[_PickInput, PickList] | None = None

    def make(self, field: PickField, value: Any) -> tuple[Input, Any]:
        """Return a field's input, and the box below it in which its list opens."""
        made = self._fields[field.name] = _PickInput(self, field, value)
        return Input(made.box, lambda: made.control.read()), made.drawer

    def show(self, sheet: Character | None) -> None:
        """Follow the sheet as it now stands. None means that the form's values make no sheet."""
        self._sheet = sheet
        for each in self._fields.values():
            limits = limits_of(self.catalogue, sheet, each.field) if sheet else []
            each.count.value = ", ".join(f"{used} of {limit}" for used, limit in limits)
        if self._open:
            self._open[1].show(sheet)

    def toggle(self, chosen: "_PickInput") -> None:
        was_open, self._open = self._open and self._open[0], None
        if was_open:
            was_open.browse.description = "Browse"
            fill(was_open.drawer, [])
        if was_open is not chosen:
            picks = PickList(self.inputs.panel, self.catalogue, chosen.field, self._take)
            self._open, chosen.browse.description = (chosen, picks), "Close the list"
            picks.show(self._sheet)
            fill(chosen.drawer, [picks.box])

    def _take(self, changed: Character) -> None:
        for name, each in self._fields.items():
            if getattr(changed, name) != getattr(self._sheet, name):
                each.put(getattr(changed, name))
        self.inputs.changed()


class _PickInput:
    def __init__(self, form: PickInputs, field: PickField, value: Any) -> None:
        self._form, self.field = form, field
        self.browse = form.inputs.panel.button("Browse", partial(form.toggle, self), "wb-quiet", "wb-browse")
        self.count, self.drawer = html(classes="wb-meaning"), column(classes="wb-pick-drawer")
        self.box = row(classes=f"wb-picks wb-picks-{field.shape}")
        self.put(value)

    def put(self, value: Any) -> None:
        rows = self._form.catalogue.requirements.rows.get(self.field.table, {}).values()
        is_rich = len(rows) > LONG_LIST or any(isinstance(row, Pick) or row_text(row) for row in rows)
        if self.field.shape == "list" and is_rich and value is not None and can_show(self.field.declared.kind, value):
            self.control = self._with_texts(in_order(value))
        else:
            self.control = self._form.inputs.make(self.field.declared, value)
        fill(self.box, [self.control.widget, self.browse, self.count])

    def _with_texts(self, names: Sequence[Any]) -> Input:
        """List the picks that are held with their text, in place of a dropdown of the whole table for each."""

        def drop(at: int) -> None:
            self.put([*names[:at], *names[at + 1 :]])
            self._form.inputs.changed()

        lines = []
        for at, name in enumerate(names):
            found = self._form.catalogue.requirements.row(self.field, str(name))
            words = render("pick.html", name=name if found else f"{name} (unknown)", text=text_of(found), **UNJUDGED)
            remove = self._form.inputs.panel.paced_button("✕", partial(drop, at), "wb-quiet")
            remove.tooltip = "Remove"
            lines.append(row(html(words, "wb-grow"), remove, classes="wb-entry wb-held"))
        return Input(column(*lines, classes="wb-list"), lambda: list(names))


UNJUDGED = dict.fromkeys(["cost", "needs", "barred", "first", "is_held"], "")


def limits_of(catalogue: Catalogue, sheet: Character, field: PickField) -> list[tuple[int, str]]:
    """List a field's limits, each as how much the sheet has used and the limit in words, such as "4 points"."""
    requirements, found = catalogue.requirements, []
    with suppress(BadInput, RuleError), designers_code():  # the summary shows what is wrong with a limit
        if (most := requirements.limit(sheet, field, "most")) is not None:
            found.append((len(catalogue.held(sheet, field.name)), str(most)))
        if (points := requirements.limit(sheet, field, "points")) is not None:
            found.append((requirements.spent(sheet, field), f"{points} point{'' if points == 1 else 's'}"))
    return found
