"""`builder`: a character sheet as a form, with what follows from it alongside."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w

from workbench.analysis.display.pages import page
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError
from workbench.core.fields import Declared, cell_text
from workbench.core.fighter import Fighter
from workbench.core.files.folders import shown
from workbench.core.files.shelf import character_shelf
from workbench.core.files.text import file_stem
from workbench.core.game import Game, everybody
from workbench.core.lineup import as_entrant
from workbench.core.model import fields_of, plain
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character, saved_characters
from workbench.core.views import Chances
from workbench.simulation.exact.enumeration import EnumeratedTable
from workbench.widgets.parts.inputs import Input, Inputs
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import column, download, fill, html, notice, render, row

UNNAMED = "New character"


def builder(rules: Rules, character: Character | None = None) -> "Builder":
    """A character builder for any game. Saved characters go to characters/GAME/, where the stepper finds them."""
    return Builder(checked_rules(rules), character)


class Builder(Panel):
    def __init__(self, rules: Rules, character: Character | None) -> None:
        self._rules, self._book = rules, Rulebook(rules)
        self._opened = as_entrant(rules, character, 0).sheet if character else _blank(rules)
        super().__init__()
        self._controls: dict[str, Input] = {}
        self._kept: dict[str, Any] = {}  # the form as it was when opened or last saved
        self._form, self._summary, self._print = column(classes="wb-form"), html(classes="wb-summary"), html()
        self._picker = self._watch(w.Dropdown(), self._open_picked)
        title = html(render("title.html", title=rules.game.title, detail="Character builder"), "wb-grow")
        self._remove = self._paced("Delete", self._delete, "wb-quiet")
        actions = row(self._paced("Save character", self._save, "wb-primary"), self._print, self._remove)
        beside = column(self._summary, actions, self._message, classes="wb-beside")
        self.children = [self._style, row(title, self._picker), row(self._form, beside, classes="wb-split")]
        self.add_class("wb-builder")
        self._files_changed()
        self._open_sheet(self._opened)

    @property
    def character(self) -> Character:
        """The sheet as it stands in the form."""
        return self._book.game.character(**self._entered())

    def _entered(self) -> dict[str, Any]:
        return {name: control.read() for name, control in self._controls.items()}

    def _follow(self, rules: Rules) -> None:
        """Build for other rules of the same game, unless the form is in no state to be carried over."""
        with suppress(BadInput):
            if rules.game.name == self._rules.game.name and rules != self._rules:
                sheet, kept, opened = as_entrant(rules, self.character, 0).sheet, self._kept, self._opened
                self._rules, self._book = rules, Rulebook(rules)
                self._open_sheet(sheet)
                self._kept, self._opened = kept, opened

    def _files_changed(self) -> None:
        self._roster, _ = everybody(self._rules.game)
        self._picker.options = [("Start from…", None), *((name, name) for name in self._roster)]
        self._picker.index = 0
        self._saved = character_shelf(self._rules.game.name).names()
        self._offer_delete()

    def _offer_delete(self) -> None:
        self._remove.layout.display = None if self._controls and self._file() else "none"

    def _file(self) -> Path | None:
        name = self._controls["name"].read().strip()
        return next((file for file, each in self._saved.items() if each == name), None)

    def _open_picked(self) -> None:
        if label := self._picker.value:
            self._picker.index = 0
            load = partial(self._open_sheet, self._roster[label])
            if self._entered() == self._kept:
                load()
            else:
                self._confirm(f"The sheet has changes that are not saved. Open {label} anyway?", "Discard them", load)

    def _open_sheet(self, sheet: Character) -> None:
        self._opened = sheet
        controls = Inputs(self, self._rules, self._refresh, lambda name: self._controls[name].read())
        fields = _in_order(type(sheet))
        self._controls = {field.name: controls.make(field, getattr(sheet, field.name)) for field in fields}
        fill(self._form, [controls.labelled(field, self._controls[field.name]) for field in fields])
        self._kept = self._entered()
        self._refresh()

    def _refresh(self) -> None:
        self._offer_delete()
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
        with designers_code():
            scene = self._book.scene(self._rules, [fighter])
        table = EnumeratedTable(
            self._book, self._rules, [fighter], lambda _, after: getattr(after[0], chances.value), scene=scene
        )
        return {value: float(chance) for value, chance in sorted(table.chances(chances.rule).items())}

    def _save(self) -> None:
        sheet = self.character
        file = character_shelf(self._rules.game.name).holding(sheet.name)
        saved = saved_characters(type(sheet))[0].get(file) if file else sheet
        is_own = saved == self._opened and sheet.name != UNNAMED
        if saved == sheet or is_own:
            self._write(sheet)
        else:
            question = f"A different {sheet.name} is already saved. Replace them, or cancel and change the name."
            self._confirm(question, f"Replace {sheet.name}", lambda: self._write(sheet))

    def _write(self, sheet: Character) -> None:
        path = sheet.save()
        self._opened, self._kept = sheet, self._entered()
        self._announce_files()
        listed = f", as “{sheet.name} (saved)”" * (sheet.name in self._rules.game.roster)
        self._say(f"Saved as {shown(path)}. {sheet.name} can now be picked for a fight{listed}.")

    def _delete(self) -> None:
        def delete(file: Path) -> None:
            kept = character_shelf(self._rules.game.name).delete(file)
            self._announce_files()
            self._say(f"Deleted. The file is kept as {shown(kept)}.")

        if file := self._file():
            self._confirm(f"Delete the saved {self._saved[file]}?", "Delete them", lambda: delete(file))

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
    return game.character(name=UNNAMED, tactic=next(iter(rules.tactics)))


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
