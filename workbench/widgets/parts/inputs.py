"""A control for any declared field. Inputs hold what was entered, valid or not; the model says what is wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args, get_origin

import ipywidgets as w
from markupsafe import Markup, escape

from workbench.core.dice.distribution import Dice
from workbench.core.errors import folded
from workbench.core.fields import REQUIRED, About, Declared, cell_text
from workbench.core.model import fields_of
from workbench.core.rules import Rules
from workbench.widgets.parts.dice_box import dice_box
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import as_number, box_class, column, fill, html, row, text_box

MOST_TOGGLES = 3


@dataclass
class Input:
    widget: Any
    read: Callable[[], Any]


@dataclass
class Inputs:
    """Makes controls for one form. `sibling` reads another of its fields, for an entry that starts as a copy of one."""

    panel: Panel
    rules: Rules
    changed: Callable[[], object]
    sibling: Callable[[str], Any] = lambda name: None

    def labelled(self, field: Declared, control: Input, with_meaning: bool = False) -> Any:
        about = field.about
        standing = (
            Markup(' <span class="wb-standing wb-{0}">{0}</span>').format(about.standing) if about.standing else ""
        )
        label = html(Markup('<span title="{}">{}</span>{}').format(about.meaning, field.label, standing), "wb-label")
        line = row(label, control.widget, classes=f"wb-field wb-field-{field.name}")
        return column(line, html(about.meaning, "wb-meaning"), classes="wb-rule") if with_meaning else line

    def make(self, field: Declared, value: Any, is_compact: bool = False) -> Input:
        origin, inner = get_origin(field.kind), get_args(field.kind)
        if field.row:
            return self._entries(field, value)
        if origin is dict:
            key = Declared("name", str, "", About(table=field.about.keys))
            pairs = self._list(
                [key, replace(field, kind=inner[1], default=REQUIRED)], [list(pair) for pair in value.items()]
            )
            return Input(pairs.widget, lambda: {key: each for key, each in pairs.read() if key})
        if origin is tuple and field.about.table:
            items = self._list([replace(field, kind=str, default=REQUIRED)], [[each] for each in value])
            return Input(items.widget, lambda: [each for (each,) in items.read()])
        if field.about.table:
            return self._pick(self._names(field), value)
        if field.choices:
            return self._pick([(str(each).replace("_", " "), each) for each in field.choices], value, not is_compact)
        if field.kind is int:
            return self._number(field, value, is_compact)
        if _holds_dice(field):
            return Input(*dice_box(self.panel, field, value, self.changed))
        if field.kind is bool:
            widget = w.Checkbox(bool(value), indent=False)
        else:
            widget = text_box(field.label, "" if value is None else str(cell_text(value)))
        return Input(self.panel._watch(widget, self.changed), lambda: widget.value)

    def _names(self, field: Declared) -> list[tuple[str, Any]]:
        rows = (
            self.rules.tactics
            if field.about.table == "tactics"
            else [each.name for each in getattr(self.rules, field.about.table)]
        )
        return [("none", None)] * (type(None) in get_args(field.kind)) + [(name, name) for name in rows]

    def _pick(self, options: list[tuple[str, Any]], value: Any, may_toggle: bool = False) -> Input:
        known = [each for _, each in options if folded(str(each)) == folded(str(value))]
        if not known:
            options = [*options, (f"{value} (unknown)", value)]  # kept, so that opening a sheet never changes it
        kind = w.ToggleButtons if may_toggle and len(options) <= MOST_TOGGLES else w.Dropdown
        at = [each for _, each in options].index(known[0] if known else value)
        widget = kind(options=[(label, place) for place, (label, _) in enumerate(options)], value=at)
        return Input(self.panel._watch(widget, self.changed), lambda: options[widget.value][1])

    def _number(self, field: Declared, value: Any, is_compact: bool) -> Input:
        # Not ipywidgets' integer boxes: they clamp, and turn 2.7 into 2, without a word.
        (low, high), ladder = field.bounds, field.about.ladder
        box, word = text_box("", str(value), "wb-number"), html(classes="wb-word")
        slider = None if is_compact else w.IntSlider(min=low, max=high, readout=False)

        def show() -> None:
            number = as_number(box.value)
            fits = isinstance(number, int) and low <= number <= high
            word.value = escape(ladder[int(number) - low]) if fits and int(number) - low < len(ladder) else ""
            if slider and fits:
                slider.value = number

        def typed() -> None:
            show()
            self.changed()

        show()
        self.panel._watch(box, typed)
        if slider:
            slider.observe(lambda change: setattr(box, "value", str(change.new)), "value")
        return Input(row(*filter(None, [slider, box, word]), classes="wb-level"), lambda: as_number(box.value))

    def _entries(self, field: Declared, value: Sequence[Any]) -> Input:
        fields = [each for each in fields_of(field.row).values() if each.name != "standing"]
        rows = self._list(fields, [[dict(each)[part.name] for part in fields] for each in value])
        return Input(
            rows.widget,
            lambda: [{part.name: cell for part, cell in zip(fields, cells, strict=True)} for cells in rows.read()],
        )

    def _list(self, fields: Sequence[Declared], values: Sequence[Sequence[Any]]) -> Input:
        box = column(classes="wb-list")
        lines: dict[Any, list[Input]] = {}

        def show() -> None:
            fill(box, [*lines, adder])

        def add(cells: Sequence[Any]) -> None:
            controls = [self.make(field, cell, is_compact=True) for field, cell in zip(fields, cells, strict=True)]
            parts = []
            for field, control in zip(fields, controls, strict=True):
                if field.about.starts_as:
                    caption = Markup('<small title="{}">at {}</small>').format(
                        field.about.meaning, field.about.starts_as
                    )
                    parts.append(html(caption, "wb-caption"))
                parts.append(control.widget)
            remove = self.panel._button("✕", lambda: drop(line), "wb-quiet", tip="Remove")
            line = row(*parts, remove, classes="wb-entry")
            if any(map(_holds_dice, fields)):  # their words go below the box
                line.layout.align_items = "flex-start"
            lines[line] = controls

        def drop(line: Any) -> None:
            del lines[line]
            show()
            self.changed()

        def add_new() -> None:
            taken = [controls[0].read() for controls in lines.values()]
            add([self.starting_value(field, () if at else taken) for at, field in enumerate(fields)])
            show()
            self.changed()

        adder = box_class(self.panel._button("+ Add", add_new), "wb-quiet", "wb-add")
        for cells in values:
            add(cells)
        show()
        return Input(box, lambda: [[control.read() for control in controls] for controls in lines.values()])

    def starting_value(self, field: Declared, taken: Sequence[Any] = ()) -> Any:
        if field.about.starts_as:
            return self.sibling(field.about.starts_as)
        options = [value for _, value in self._names(field)] if field.about.table else list(field.choices)
        if options:
            return next((each for each in options if each not in taken), options[0])
        if field.default is not REQUIRED and field.default != "":
            return field.default
        if field.kind is Dice:
            return "d6"
        if field.kind is int:
            return min(max(1, field.bounds[0]), field.bounds[1])
        return next(name for at in range(1, len(taken) + 2) if (name := f"New {at}") not in taken)


def _holds_dice(field: Declared) -> bool:
    return Dice in (field.kind, *get_args(field.kind))
