"""Makes an input for any declared field. An input holds whatever was entered, and the model says what is wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, get_args

import ipywidgets as w
from markupsafe import Markup, escape

from workbench.analysis.display.value_words import as_words, in_order
from workbench.core.dice.distribution import Dice
from workbench.core.errors import folded
from workbench.core.fields import REQUIRED, Declared, FieldMetadata
from workbench.core.model import bare_type, by_name, fields_of, is_collection, is_optional, listed
from workbench.core.rules import Rules
from workbench.widgets.parts import field_types as types
from workbench.widgets.parts.dice_box import dice_box
from workbench.widgets.parts.elements import as_number, box_class, column, fill, html, render, row, text_box
from workbench.widgets.parts.panel import Panel

MOST_TOGGLES = 3


@dataclass
class Input:
    """A widget, and the function that reads its value."""

    widget: Any
    read: Callable[[], Any]


def form_style() -> Any:
    """Return the style sheet that a panel with these inputs must include."""
    return box_class(w.HTML(f"<style>{render('forms.css')}</style>"), "wb-style")


@dataclass
class Inputs:
    """Makes the inputs of one form. `sibling` reads another field, for a new entry that starts as a copy of it."""

    panel: Panel
    rules: Rules
    changed: Callable[[], object]
    sibling: Callable[[str], Any] = lambda name: None

    def labelled(self, field: Declared, control: Input, with_meaning: bool = False) -> Any:
        """Lay an input out beside its field's label."""
        about = field.about
        standing = (
            Markup(' <span class="wb-standing wb-{0}">{0}</span>').format(about.standing) if about.standing else ""
        )
        label = html(Markup('<span title="{}">{}</span>{}').format(about.meaning, field.label, standing), "wb-label")
        line = row(label, control.widget, classes=f"wb-field wb-field-{field.name}")
        return column(line, html(about.meaning, "wb-meaning"), classes="wb-rule") if with_meaning else line

    def make(self, field: Declared, value: Any, is_compact: bool = False) -> Input:
        """Make the input for a field. A value that no input can show is displayed as text, and kept unchanged."""
        kind = bare_type(field.kind)
        if not types.can_show(field.kind, value):
            note = Markup("{} <small>(kept as it is; it cannot be edited here)</small>").format(as_words(value))
            return Input(html(note, "wb-kept"), lambda: value)
        if types.is_compound(kind):
            if is_optional(field.kind):
                one = self._list(_part(field, kind), [] if value is None else [value], most=1)
                return Input(one.widget, lambda: next(iter(one.read()), None))
            return self._compound(replace(field, kind=kind), value)
        if options := self._options(field):
            return self._pick(options, value, may_toggle=not is_compact and not field.about.table)
        if kind is int and not is_optional(field.kind):
            return self._number(field, value, is_compact)
        if kind is Dice:
            return Input(*dice_box(self.panel, field, value, self.changed))
        if kind is bool:
            return self._watched(w.Checkbox(value, indent=False))
        text = "" if value is None else str(value)
        box = w.Textarea(text, rows=4) if "\n" in text else text_box(field.label, text)
        return self._watched(box, lambda text: None if not text and is_optional(field.kind) else text)

    def starting_value(self, field: Declared, taken: Sequence[Any] = ()) -> Any:
        """Return the value of a new entry, avoiding the names and choices in `taken`."""
        kind = bare_type(field.kind)
        if field.about.starts_as and not types.is_compound(kind):
            return self.sibling(field.about.starts_as)
        if not types.is_compound(kind) and (options := [value for _, value in self._options(field)]):
            return next((each for each in options if each not in taken), options[0])
        if field.default is not REQUIRED and field.default != "":
            return field.default
        if types.is_record(kind):
            first, *others = fields_of(kind).values()
            used = [each[first.name] for each in taken]
            return {first.name: self.starting_value(first, used)} | {
                each.name: self.starting_value(each) for each in others
            }
        if types.is_fixed_tuple(kind):
            return [self.starting_value(_part(field, each)) for each in get_args(kind)]
        if types.is_compound(kind):
            return [] if is_collection(kind) else {}
        if kind in (int, float):
            return next((each for each in field.numbers if each >= 1 and each not in taken), field.numbers[-1])
        if kind is str:
            return next(name for at in range(1, len(taken) + 2) if (name := f"New {at}") not in taken)
        return "d6" if kind is Dice else False if kind is bool else None

    def value_or_default(self, model: Any, name: str, values: dict[str, Any]) -> Any:
        """Return a field's value, or else its default, or else the value of a new entry."""
        if name in values:
            return values[name]
        declaration = model.model_fields[name]
        if declaration.is_required():
            return self.starting_value(fields_of(model)[name])
        return declaration.get_default(call_default_factory=True)

    def _watched(self, widget: Any, parse: Callable[[Any], Any] = lambda value: value) -> Input:
        return Input(self.panel.on_change(widget, self.changed), lambda: parse(widget.value))

    def _options(self, field: Declared) -> list[tuple[str, Any]]:
        if not (table := field.about.table):
            return types.options_of(field.kind)
        names = self.rules.tactics if table == "tactics" else [each.name for each in getattr(self.rules, table)]
        return [*([("none", None)] if is_optional(field.kind) else []), *((name, name) for name in names)]

    def _pick(self, options: list[tuple[str, Any]], value: Any, may_toggle: bool) -> Input:
        value = value.value if isinstance(value, Enum) else value
        exact = [at for at, (_, each) in enumerate(options) if each == value]
        known = exact or [at for at, (_, each) in enumerate(options) if folded(str(each)) == folded(str(value))]
        if not known:
            options = [*options, (f"{value} (unknown)", value)]  # kept, so that opening a sheet never changes it
        kind = w.ToggleButtons if may_toggle and len(options) <= MOST_TOGGLES else w.Dropdown
        labels = [(label, at) for at, (label, _) in enumerate(options)]
        widget = kind(options=labels, value=known[0] if known else len(options) - 1)
        return Input(self.panel.on_change(widget, self.changed), lambda: options[widget.value][1])

    def _number(self, field: Declared, value: Any, is_compact: bool) -> Input:
        # ipywidgets' integer boxes would clamp the number, and turn 2.7 into 2, without saying so.
        numbers, ladder = field.numbers, field.about.ladder
        box, word = text_box("", str(value), "wb-number"), html(classes="wb-word")
        first = 0 if field.about.steps else field.bounds[0]  # a slider over steps holds the position of one
        slider = None if is_compact else w.IntSlider(min=first, max=first + len(numbers) - 1, readout=False)

        def show() -> None:
            number = as_number(box.value)
            position = numbers.index(number) if isinstance(number, int) and number in numbers else -1
            word.value = escape(ladder[position]) if 0 <= position < len(ladder) else ""
            if slider and position >= 0:
                slider.value = first + position

        def typed() -> None:
            show()
            self.changed()

        show()
        self.panel.on_change(box, typed)
        if slider:
            slider.observe(lambda change: setattr(box, "value", str(numbers[change.new - first])), "value")
        return Input(row(*filter(None, [slider, box, word]), classes="wb-level"), lambda: as_number(box.value))

    def _compound(self, field: Declared, value: Any) -> Input:
        kind, inner = field.kind, get_args(field.kind)
        if types.is_record(kind):
            return self._record(kind, by_name(value))
        if types.is_fixed_tuple(kind):
            return self._side_by_side([_part(field, each) for each in inner], value)
        if types.is_mapping(kind):
            return self._mapping(field, value)
        item, items = _part(field, inner[0]), in_order(value)
        if inner[0] is Dice:
            return Input(*dice_box(self.panel, replace(field, kind=tuple[Dice, ...]), items, self.changed))
        text = as_words(items)
        if inner[0] in types.TYPED and not field.about.table and listed(text, str) == list(map(str, items)):
            return self._watched(text_box("Separated by commas", text), lambda text: listed(text, str))
        return self._list(item, items)

    def _record(self, model: Any, values: dict[str, Any]) -> Input:
        shown = {name: field for name, field in fields_of(model).items() if name != "standing"}
        hidden = {name: value for name, value in values.items() if name not in shown}
        cells = self._side_by_side(
            [*shown.values()], [self.value_or_default(model, name, values) for name in shown], True
        )
        return Input(cells.widget, lambda: hidden | dict(zip(shown, cells.read(), strict=True)))

    def _mapping(self, field: Declared, value: Any) -> Input:
        key_type, value_type = get_args(field.kind)
        key, item = (
            Declared("name", key_type, REQUIRED, FieldMetadata(table=field.about.keys)),
            _part(field, value_type),
        )
        pairs = self._lines(
            list(value.items()),
            lambda pair: self._side_by_side([key, item], pair),
            lambda taken: (self.starting_value(key, [pair[0] for pair in taken]), self.starting_value(item)),
        )
        return Input(pairs.widget, lambda: {key: each for key, each in pairs.read() if key != ""})

    def _side_by_side(self, fields: Sequence[Declared], values: Any, with_captions: bool = False) -> Input:
        controls = [self.make(field, value, is_compact=True) for field, value in zip(fields, values, strict=True)]
        parts = []
        for field, control in zip(fields, controls, strict=True):
            about = field.about
            caption = f"at {about.starts_as}" if about.starts_as else ""
            if with_captions and not caption and field.name != "name" and not about.table:
                caption = field.label.lower()
            label = Markup('<small title="{}">{}</small>').format(about.meaning, caption)
            parts.append(
                row(html(label, "wb-caption"), control.widget, classes="wb-cell") if caption else control.widget
            )
        return Input(row(*parts, classes="wb-cells"), lambda: [control.read() for control in controls])

    def _list(self, item: Declared, values: Sequence[Any], most: int | None = None) -> Input:
        return self._lines(
            values,
            lambda value: self.make(item, value, is_compact=True),
            lambda taken: self.starting_value(item, taken),
            most,
        )

    def _lines(
        self,
        values: Sequence[Any],
        make: Callable[[Any], Input],
        fresh: Callable[[list[Any]], Any],
        most: int | None = None,
    ) -> Input:
        """Make a list whose lines can be added and removed. `fresh` gives a new line's value from the present ones."""
        box = column(classes="wb-list")
        lines: dict[Any, Input] = {}

        def read() -> list[Any]:
            return [control.read() for control in lines.values()]

        def show() -> None:
            adder.layout.display = "none" if len(lines) == most else None
            fill(box, [*lines, adder])

        def add(value: Any) -> None:
            control = make(value)
            remove = self.panel.button("✕", lambda: drop(line), "wb-quiet", tip="Remove")
            line = row(control.widget, remove, classes="wb-entry")
            lines[line] = control

        def drop(line: Any) -> None:
            del lines[line]
            show()
            self.changed()

        def add_new() -> None:
            add(fresh(read()))
            show()
            self.changed()

        adder = box_class(self.panel.button("+ Add", add_new), "wb-quiet", "wb-add")
        for value in values:
            add(value)
        show()
        return Input(box, read)


def _part(field: Declared, kind: Any) -> Declared:
    """Describe one item of a compound field, which shares the field's range, ladder and table."""
    return replace(field, kind=kind, default=REQUIRED)
