"""The builder's button for gaining a level, and its account of what that changed."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from workbench.analysis.display.sheet_words import field_words, sheet_facts
from workbench.analysis.display.value_words import as_words
from workbench.core.building.catalogue import Catalogue
from workbench.core.building.keeping import raised_keeping_edits
from workbench.core.building.levels import has_levels, level_of, next_level
from workbench.core.errors import BadInput, RuleError
from workbench.core.model import fields_of, is_collection
from workbench.core.sheet import Character
from workbench.widgets.parts.elements import column, html, render, row
from workbench.widgets.parts.panel import Panel
from workbench.widgets.sheets.pick_inputs import limits_of


class LevelBar:
    """`put` fills the form with a sheet. The bar is hidden for a sheet that has no level to gain or to show."""

    def __init__(self, panel: Panel, put: Callable[[Character], object]) -> None:
        self._put = put
        self._shown: tuple[Catalogue, Character] | None = None
        self._before: Character | None = None  # the sheet that Undo brings back
        self._up = panel.paced_button("Level up", self._level_up)
        self._undo = panel.paced_button("Undo", self._go_back, "wb-quiet")
        self._changes = html()
        self.box = column(row(self._up, self._undo), self._changes, classes="wb-level-bar")

    def show(self, catalogue: Catalogue, sheet: Character | None) -> None:
        """Follow the sheet as it now stands. Any edit withdraws Undo, which would lose that edit."""
        self._shown, self._before = (catalogue, sheet) if sheet else None, None
        self._undo.layout.display, self._up.disabled = "none", True
        rules, book = catalogue.rules, catalogue.book
        now = level_of(rules, sheet, book) if sheet and has_levels(rules) else None
        if sheet or not has_levels(rules):
            self.box.layout.display = "none" if now is None else None
        if sheet and now is not None:
            level = next_level(rules, sheet, book)
            self._up.description = f"Level {now} is the highest" if level is None else f"Level up to {level}"
            self._up.disabled = level is None

    def clear(self) -> None:
        self._changes.value = ""

    def _level_up(self) -> None:
        if not self._shown:
            return
        catalogue, sheet = self._shown
        rules, book = catalogue.rules, catalogue.book
        now, level = level_of(rules, sheet, book), next_level(rules, sheet, book)
        if now is None or level is None:
            return
        raised, kept = raised_keeping_edits(rules, sheet, now, level, book)
        self._put(raised)
        self._before, self._undo.layout.display = sheet, None
        labels = ", ".join(fields_of(type(sheet))[name].label for name in kept)
        changes = changes_between(catalogue, sheet, raised)
        changes = {label: words for label, words in changes.items() if label != "Level"}
        self._changes.value = render("level_up.html", name=raised.name, level=level, changes=changes, kept=labels)

    def _go_back(self) -> None:
        if self._before:
            self._put(self._before)


def changes_between(catalogue: Catalogue, before: Character, after: Character) -> dict[str, str]:
    """Say by label how two sheets differ: in their lines, in their room for picks, and in what follows from them."""
    found, picks = {}, catalogue.fields(after)
    for name, field in fields_of(type(after)).items():
        old, new, parts = getattr(before, name, None), getattr(after, name), []
        if old != new and is_collection(type(old)) and is_collection(type(new)):
            for verb, ours, theirs in (("gains", new, old), ("loses", old, new)):
                if only := [each for each in ours or () if each not in (theirs or ())]:
                    parts.append(f"{verb} {field_words(field, only)}")
        elif old != new:
            parts.append(f"{field_words(field, old) or 'none'} → {field_words(field, new) or 'none'}")
        if name in picks and type(before) is type(after):
            limits = zip(*(limits_of(catalogue, each, picks[name]) for each in (before, after)), strict=False)
            parts += [f"the limit goes from {was} to {now}" for (_, was), (_, now) in limits if was != now]
        if parts:
            found[field.label] = "; ".join(parts)
    with suppress(BadInput, RuleError):  # the summary shows what is wrong with the sheet
        was, now = (_followed(sheet_facts(catalogue.rules, catalogue.book, each)) for each in (before, after))
        for label, value in now.items():
            if was.get(label) != value:
                found.setdefault(label, f"{as_words(was.get(label))} → {as_words(value)}")
    return found


def _followed(facts: Mapping[str, Any]) -> dict[str, Any]:
    budget = facts["budget"]
    left = {f"{budget.unit[:1].upper()}{budget.unit[1:]} left": budget.total - budget.spent} if budget else {}
    return {**facts["derived"], **left}
