"""The builder's searchable list of what one field can pick, with each pick's text and cost, and why any is barred."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import ipywidgets as w

from workbench.analysis.display.value_words import as_words
from workbench.core.building.catalogue import Catalogue
from workbench.core.errors import BadInput, RuleError, folded, quoted
from workbench.core.fields import label_for
from workbench.core.model import Row, row_text
from workbench.core.picks.pick import Pick
from workbench.core.picks.pick_fields import Option, PickField
from workbench.core.sheet import Character
from workbench.widgets.parts.character_picker import matching
from workbench.widgets.parts.elements import column, fill, html, notice, render, row, text_box
from workbench.widgets.parts.panel import Panel

PAGE = 6  # Only the picks on show are priced and checked, which keeps a long table quick.


def text_of(row: Row | None) -> str:
    """Return what a row says of itself: its column called text, its class's text, or else its values."""
    if row is None:
        return ""
    if text := vars(row).get("text") or row_text(row):
        return str(text)
    own = {name: value for name, value in row if name not in (Pick if isinstance(row, Pick) else Row).model_fields}
    shown = {label_for(name): value for name, value in own.items() if value and str(value) != "0"}
    return " · ".join(name if value is True else f"{name} {as_words(value)}" for name, value in shown.items())


class PickList:
    """Shows one page of picks. `change` is given the sheet that results from taking or dropping one."""

    def __init__(self, panel: Panel, catalogue: Catalogue, field: PickField, change: Callable[[Character], object]):
        self._panel, self._catalogue, self._field, self._change = panel, catalogue, field, change
        self._sheet: Character | None = None
        self._first = 0  # the place of the page's first pick among those that match
        self._search = panel.on_change(text_box("Search names and text", classes="wb-grow"), self._searched)
        self._only_allowed = panel.on_change(w.Checkbox(description="Hide barred", indent=False), self._searched)
        self._lines, self._count = column(classes="wb-pick-lines"), html(classes="wb-meaning wb-grow")
        self._pool: list[_Line] = []
        self._back, self._on = (
            panel.button(label, partial(self._turn, step), "wb-quiet")
            for label, step in (("‹ Back", -1), ("More ›", 1))
        )
        top, bottom = row(self._search, self._only_allowed), row(self._count, self._back, self._on)
        self.box = column(top, self._lines, bottom, classes="wb-pick-list")

    def show(self, sheet: Character | None) -> None:
        """Draw the page for this sheet. None means that the form's values make no sheet."""
        self._sheet = sheet
        options = self._matching(sheet) if sheet else []
        held = self._catalogue.held(sheet) if sheet else []
        wanted: Iterator[Option] = iter(options)
        if sheet and self._only_allowed.value:
            wanted = (each for each in options if each in held or not self._catalogue.why_barred(sheet, each))
        reached = list(islice(wanted, self._first + PAGE + 1))
        self._first = max(0, min(self._first, (len(reached) - 1) // PAGE * PAGE))
        page = reached[self._first : self._first + PAGE]
        self._pool += [_Line(self._panel) for _ in page[len(self._pool) :]]
        fill(self._lines, [line.box for line in self._pool])
        for at, line in enumerate(self._pool):
            line.box.layout.display = None if at < len(page) else "none"
            if sheet and at < len(page):
                self._draw(line, sheet, page[at], page[at] in held)
        self._back.layout.display = None if self._first else "none"
        self._on.layout.display = None if len(reached) > self._first + PAGE else "none"
        self._count.value = self._footer(len(page), len(options))

    def _searched(self) -> None:
        self._first = 0
        self.show(self._sheet)

    def _turn(self, step: int) -> None:
        self._first = max(0, self._first + step * PAGE)
        self.show(self._sheet)

    def _matching(self, sheet: Character) -> list[Option]:
        """List the picks that match the search by name, and then those that match by their text or needs."""
        options = {each.label: each for each in self._catalogue.options(sheet, self._field.name)}
        found = dict.fromkeys(matching(options, self._search.value))
        words = folded(self._search.value).split("_")
        for label, option in options.items():
            if label not in found:
                row = self._catalogue.row(sheet, option)
                said = " ".join([label, text_of(row), *(row.needs if isinstance(row, Pick) else ())]).casefold()
                if all(word in said for word in words):
                    found[label] = None
        return [options[label] for label in found]

    def _draw(self, line: "_Line", sheet: Character, option: Option, is_held: bool) -> None:
        catalogue, row = self._catalogue, self._catalogue.row(sheet, option)
        barred = [] if is_held else catalogue.why_barred(sheet, option)
        first = catalogue.prerequisites(sheet, option) if barred else []
        if first and catalogue.why_barred(sheet, *first, option):
            first = []
        needs = row.needs if isinstance(row, Pick) and not barred else ()
        line.words.value = render(
            "pick.html",
            name=option.label,
            cost=self._price(sheet, option),
            text=text_of(row),
            needs=", ".join(needs),
            barred=barred,
            first=", ".join(each.label for each in first),
            is_held=is_held,
        )
        if is_held:
            can_drop = self._field.shape != "single" or catalogue.without(sheet, option) != sheet
            line.offer(
                "Drop" if can_drop else "Taken", lambda: self._change(catalogue.without(sheet, option)), can_drop
            )
        else:
            together = "Take both" if len(first) == 1 else f"Take all {len(first) + 1}"
            label = together if first else "Take anyway" if barred else "Take"
            line.offer(label, lambda: self._change(catalogue.with_picks(sheet, *first, option)))

    def _price(self, sheet: Character, option: Option) -> str:
        """Give a pick's cost in words, or "" where picks have no cost."""
        with suppress(BadInput, RuleError):  # the summary shows what is wrong with the sheet
            budget, cost = self._catalogue.budget(sheet), self._catalogue.cost(sheet, option)
            rows = self._catalogue.requirements.rows.get(self._field.table, {}).values()
            has_costs = any(isinstance(row, Pick) and row.cost != 1 for row in rows)
            if self._field.declared.about.points is not None or (has_costs and not budget):
                return f"{cost} point{'' if cost == 1 else 's'}"
            if budget and cost:
                unit = budget.unit.replace("points", "point") if abs(cost) == 1 else budget.unit
                return f"{cost} {unit}" if cost > 0 else f"gives back {-cost} {unit}"
        return ""

    def _footer(self, shown: int, matches: int) -> str:
        search, about = self._search.value.strip(), self._field.declared.about
        if self._sheet is None:
            words = "The list comes back once the sheet is put right."
        elif shown:
            total = "" if self._only_allowed.value else f" of {matches:,}"
            words = f"{self._first + 1} to {self._first + shown}{total}" if self._first or matches > PAGE else ""
            if self._catalogue.is_from_roster(self._field):
                words = f"{words} The game has no table of these, so they are the ones that its characters have."
        elif matches:
            words = "All of these are barred."
        else:
            words = f"Nothing has {quoted(search)} in it." if search else f"Pick from the {about.keys} first."
        return str(notice(words, "hint") if not shown else words.strip())


class _Line:
    """The widgets of one pick. They are reused from page to page, since making widgets is slow."""

    def __init__(self, panel: Panel) -> None:
        self._action: Callable[[], Any] = lambda: None
        self.words, self._button = html(classes="wb-grow"), panel.paced_button("", lambda: self._action())
        self.box = row(self.words, self._button, classes="wb-pick")

    def offer(self, label: str, action: Callable[[], Any], is_enabled: bool = True) -> None:
        self._action, self._button.description, self._button.disabled = action, label, not is_enabled
