"""`builder`: a character sheet as a form, with what follows from it alongside."""

from dataclasses import replace
from typing import Any

import ipywidgets as w

from workbench.analysis.display.pages import page
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError
from workbench.core.fields import Declared, cell_text
from workbench.core.fighter import Fighter
from workbench.core.files.folders import shown
from workbench.core.files.text import file_stem
from workbench.core.game import Game, everybody
from workbench.core.lineup import as_entrant
from workbench.core.model import fields_of, plain
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character, saved_characters
from workbench.core.views import Chances
from workbench.simulation.exact.enumeration import EnumeratedTable
from workbench.widgets.parts.controls import Control, Controls
from workbench.widgets.parts.panel import Panel, column, download, fill, html, notice, render, row


def builder(rules: Rules, character: Character | None = None) -> "Builder":
    """A character builder for any game. Saved characters go to characters/GAME/, where the stepper finds them."""
    return Builder(checked_rules(rules), character)


class Builder(Panel):
    def __init__(self, rules: Rules, character: Character | None) -> None:
        self._rules, self._book = rules, Rulebook(rules)
        self._opened = as_entrant(rules, character, 0).sheet if character else _blank(rules)
        super().__init__()
        self._controls: dict[str, Control] = {}
        self._may_replace = ""
        self._form, self._summary, self._print = column(classes="wb-form"), html(classes="wb-summary"), html()
        self._picker = self._watch(w.Dropdown(), self._open_picked)
        title = html(render("title.html", title=rules.game.title, detail="Character builder"), "wb-grow")
        actions = row(self._button("Save character", self._save, "wb-primary"), self._print)
        beside = column(self._summary, actions, self._message, classes="wb-beside")
        self.children = [self._style, row(title, self._picker), row(self._form, beside, classes="wb-split")]
        self.add_class("wb-builder")
        self._files_changed()
        self._open_sheet(self._opened)

    @property
    def character(self) -> Character:
        """The sheet as it stands in the form."""
        return self._book.game.character(**{name: control.read() for name, control in self._controls.items()})

    def _files_changed(self) -> None:
        self._roster, _ = everybody(self._rules.game)
        self._picker.options = [("Start from…", None), *((name, name) for name in self._roster)]
        self._picker.index = 0

    def _open_picked(self) -> None:
        if self._picker.value:
            self._open_sheet(self._roster[self._picker.value])
            self._picker.index = 0

    def _open_sheet(self, sheet: Character) -> None:
        self._opened, self._may_replace = sheet, sheet.name
        controls = Controls(self, self._rules, self._refresh, lambda name: self._controls[name].read())
        fields = _in_order(type(sheet))
        self._controls = {field.name: controls.make(field, getattr(sheet, field.name)) for field in fields}
        fill(self._form, [controls.labelled(field, self._controls[field.name]) for field in fields])
        self._refresh()

    def _refresh(self) -> None:
        try:
            sheet = self.character
            facts = self._facts(sheet)
        except (BadInput, RuleError) as problem:
            self._summary.value, self._print.value = notice(str(problem), "error"), ""
            return
        self._summary.value = render("summary.html", **facts)
        printed = render("sheet.html", name=sheet.name, game=self._rules.game.title, lines=_lines(sheet), **facts)
        content = page(sheet.name, printed, compact=False).encode()
        self._print.value = download("Sheet to print", f"{file_stem(sheet.name)}.html", content, "text/html")

    def _facts(self, sheet: Character) -> dict[str, Any]:
        rules, book = self._rules, self._book
        fighter = book.fighter(rules, sheet)
        with designers_code():
            budget, derived = book.budget(rules, sheet), dict(book.derived(rules, sheet, fighter))
        odds = {}
        for label, chances in list(derived.items()):
            if isinstance(chances, Chances):
                odds[label] = self._odds(fighter, derived.pop(label))
        return {"budget": budget, "remarks": book.remarks(rules, sheet), "derived": derived, "odds": odds}

    def _odds(self, fighter: Fighter, chances: Chances) -> dict[Any, float]:
        table = EnumeratedTable(self._book, self._rules, [fighter], lambda _, after: getattr(after[0], chances.value))
        return {value: float(chance) for value, chance in sorted(table.chances(chances.rule).items())}

    def _save(self) -> None:
        sheet = self.character
        others = [
            each for each in saved_characters(type(sheet))[0].values() if each.name == sheet.name and each != sheet
        ]
        if others and self._may_replace != sheet.name:
            self._may_replace = sheet.name
            self._say(f"A different {sheet.name} is already saved. Save again to replace them.", "warning")
            return
        path = sheet.save()
        self._may_replace = sheet.name
        self._announce_files()
        self._say(f"Saved as {shown(path)}. {sheet.name} can now be picked for a fight.")

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        sheet, rows = self._opened, _lines(self._opened)
        try:
            facts = self._facts(sheet)
            rows += [*map(list, facts["derived"].items()), *(["Remark", remark.text] for remark in facts["remarks"])]
        except (BadInput, RuleError) as problem:
            rows.append(["Problem", str(problem)])
        return "Character builder", [sheet.name, ""], rows


def _blank(rules: Rules) -> Character:
    game: Game = rules.game
    return game.character(name="New character", tactic=next(iter(rules.tactics)))


def _in_order(kind: type[Character]) -> list[Declared]:
    name, tactic, *own = fields_of(kind).values()
    return [name, *own, replace(tactic, about=replace(tactic.about, table="tactics"))]


def _lines(sheet: Character) -> list[list[Any]]:
    """What is on the sheet, in words."""

    def words(field: Declared, value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{key} {words(field, each)}" for key, each in value.items())
        if field.row:
            return ", ".join(each["name"] for each in value)
        rung = value - field.bounds[0] if type(value) is int else -1
        return f"{value} {field.about.ladder[rung]}" if 0 <= rung < len(field.about.ladder) else str(cell_text(value))

    values = plain(sheet)
    fields = [field for field in _in_order(type(sheet))[1:] if values[field.name] or field.about.is_level]
    return [[field.label, words(field, values[field.name])] for field in fields]
