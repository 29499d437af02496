"""The character builder, which shows a sheet as a form, with the figures that follow from it alongside."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from workbench.analysis.display.pages import page
from workbench.analysis.display.sheet_words import form_fields, sheet_facts, sheet_lines
from workbench.core.building.catalogue import Catalogue
from workbench.core.errors import BadInput, RuleError
from workbench.core.files.folders import shown
from workbench.core.files.shelf import character_shelf
from workbench.core.files.text import file_stem
from workbench.core.game import everybody
from workbench.core.lineup import as_entrant
from workbench.core.model import by_name
from workbench.core.picks.pick_fields import pick_fields
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules, checked_rules
from workbench.core.sheet import Character, declared_class, saved_characters
from workbench.widgets.parts.character_picker import CharacterPicker
from workbench.widgets.parts.elements import column, download, fill, html, notice, render, row
from workbench.widgets.parts.inputs import Input, Inputs, form_style
from workbench.widgets.parts.panel import Panel
from workbench.widgets.sheets.character_file import FileOpener, file_link
from workbench.widgets.sheets.level_bar import LevelBar
from workbench.widgets.sheets.mending import describe, leftover_line, misfit_line, text_editor
from workbench.widgets.sheets.misfits import find_misfits, spreadsheet_faults
from workbench.widgets.sheets.pick_inputs import PickInputs
from workbench.widgets.sheets.salvage import Leftover, Salvage, moved, salvage, salvage_file
from workbench.widgets.sheets.sheet_draft import FormState, SheetDraft

UNNAMED = "New character"


def builder(rules: Rules, character: Character | None = None) -> "Builder":
    """Show a character builder for any game. It saves to characters/GAME/, where the stepper finds the characters."""
    return Builder(checked_rules(rules), character)


class Builder(Panel):
    def __init__(self, rules: Rules, character: Character | None) -> None:
        self._rules, self._book, self._shelf = rules, Rulebook(rules), character_shelf(rules.game.name)
        self._first = (
            _whole(as_entrant(rules, character, 0).sheet) if character else _blank(rules, rules.game.character)
        )
        super().__init__()
        self._state = self._first  # as it was when the form was last drawn
        self._draft = SheetDraft(rules.game.character, character.name if character else "")
        self._controls: dict[str, Input] = {}
        self._unchanged: dict[str, Any] | None = None  # the form's values when it was opened or last saved
        self._misfits: dict[Path, str] = {}
        self.problem = ""  # why the form's values make no sheet, or the sheet no fighter
        self._form, self._summary, self._print = column(classes="wb-form"), html(classes="wb-summary"), html()
        self._question, self._text_editor, self._row_faults = column(classes="wb-builder-question"), column(), html()
        self._misfit_list, self._draft_offer, self._leftovers = (column(classes="wb-can-wait") for _ in range(3))
        self._picker = CharacterPicker(self, [], "Start from…", self._open_picked)
        self._opener = FileOpener(self, lambda: self._rules.game.character, self._open_upload)
        self._points, self._to_file = html(classes="wb-points"), html()
        self._level_bar = LevelBar(self, self._put)
        self._title = html(classes="wb-grow")
        kinds = rules.game.sheet_classes if rules.game.sheet_classes[1:] else ()
        fresh = [self.paced_button(f"New {each.__name__}", partial(self._open_blank, each)) for each in kinds]
        top = row(self._title, *([row(*fresh)] if fresh else []), self._picker.box, self._opener.button)
        self._remove = self.paced_button("Delete", lambda: self._delete(self._file()), "wb-quiet")
        save = self.paced_button("Save character", self._save, "wb-primary")
        actions = row(save, self._to_file, self._print, self._remove)
        beside = column(self._summary, actions, self.message_box, classes="wb-beside")
        above = self._question, self._misfit_list, self._text_editor, self._draft_offer, self._leftovers
        form = row(self._form, beside, classes="wb-split")
        self.children = [
            self._style,
            form_style(),
            top,
            self._opener.said,
            self._row_faults,
            *above,
            self._points,
            form,
        ]
        self.add_class("wb-builder")
        self.files_changed()
        self._open_form(self._first)
        if draft := self._draft.read():
            if character:  # the one that was passed in must be the one on show
                self._offer_draft(draft)
            else:
                self._restore(draft)

    @property
    def character(self) -> Character:
        """The sheet as it stands in the form."""
        return self._kind(**self._entered())

    @property
    def _kind(self) -> type[Character]:
        return self._state.kind_in(self._rules.game)

    def _entered(self) -> dict[str, Any]:
        return {name: control.read() for name, control in self._controls.items()}

    @property
    def _name(self) -> str:
        """The name in the form, for telling its notices from those about other characters."""
        return (str(self._controls["name"].read()).strip() if self._controls else "") or UNNAMED

    def _current(self) -> FormState:
        return self._state._replace(contents=Salvage(self._entered(), self._state.contents.leftovers))

    # The form

    def follow_rules(self, rules: Rules) -> None:
        """Switch to other rules of the same game, keeping what is in the form."""
        if rules.game.name == self._rules.game.name and rules != self._rules:
            state, is_saved = self._current(), self._entered() == self._unchanged
            contents = salvage(state.kind_in(rules.game), state.contents.values)
            contents.leftovers += state.contents.leftovers
            self._rules, self._book = rules, Rulebook(rules)
            self.files_changed()
            self._open_form(state._replace(contents=contents), is_saved)

    def _open_form(self, state: FormState, is_saved: bool = True) -> None:
        game = self._rules.game
        kind = state.kind_in(game)
        detail = f"Character builder: {kind.__name__}" if game.sheet_classes[1:] else "Character builder"
        self._title.value = render("title.html", title=game.title, detail=detail)
        contents = Salvage(state.contents.values, [each for each in state.contents.leftovers if not each.is_blank])
        inputs = Inputs(self, self._rules, self._edited, lambda name: self._entered().get(name))
        fields, self._state = form_fields(kind), state._replace(contents=contents)
        values = {each.name: inputs.value_or_default(kind, each.name, contents.values) for each in fields}
        self._picks, self._controls = PickInputs(inputs, Catalogue(self._rules, self._book)), {}
        lines: list[Any] = []
        for field in fields:
            picked, below = pick_fields(kind).get(field.name), self._level_bar.box if field.name == "name" else None
            if picked and self._picks.catalogue.names(picked):
                self._controls[field.name], below = self._picks.make(picked, values[field.name])
            else:
                self._controls[field.name] = inputs.make(field, values[field.name])
            meaning = field.about.meaning if field.name != "name" else ""
            explained = html(meaning, "wb-meaning wb-field-meaning") if meaning else None
            lines += filter(None, [inputs.labelled(field, self._controls[field.name]), explained, below])
        fill(self._form, lines)
        self._level_bar.clear()
        self._unchanged = self._entered() if is_saved else None
        fill(self._question, [])
        self._opener.said.value = ""
        self._show_mending()
        self._refresh()

    def _put(self, sheet: Character) -> None:
        """Fill the form with a changed sheet, as if the player had entered it."""
        state, unchanged = self._current(), self._unchanged
        self._open_form(state._replace(contents=Salvage(by_name(sheet), state.contents.leftovers)))
        self._unchanged = unchanged
        self._edited()

    def _edited(self) -> None:
        if self._entered() == self._unchanged:
            self._draft.discard()
        else:
            self._draft.write(self._current())
        self._refresh()

    def _refresh(self) -> None:
        self._offer_delete()
        entered = None
        with suppress(BadInput):
            entered = self.character
        self._to_file.value = file_link(entered) if entered else ""
        self._picks.show(entered)
        self._level_bar.show(self._picks.catalogue, entered)
        try:
            sheet = entered or self.character
            facts = sheet_facts(self._rules, self._book, sheet)
        except (BadInput, RuleError) as problem:
            self.problem = str(problem)
            place = self._points if self._points.value else self._summary  # The points stay in sight on a phone.
            self._summary.value = self._print.value = ""
            place.value = notice(self.problem, "error")
            return
        self.problem = ""
        self._points.value = render("points_left.html", **facts) if facts["budget"] else ""
        self._summary.value = render("summary.html", **facts) if any(facts.values()) else ""
        printed = render("sheet.html", name=sheet.name, game=self._rules.game.title, lines=sheet_lines(sheet), **facts)
        content = page(sheet.name, printed, compact=False).encode()
        self._print.value = download("Sheet to print", f"{file_stem(sheet.name)}.html", content, "text/html")

    def _open_blank(self, kind: type[Character]) -> None:
        self._ask_to_open(f"a new {kind.__name__}", _blank(self._rules, kind))

    def _open_picked(self, label: str) -> None:
        self._ask_to_open(label, _whole(self._roster[label]))

    def _open_upload(self, name: str, state: FormState) -> None:
        self._ask_to_open(name, state, partial(self._show_upload, name))

    def _show_upload(self, name: str, state: FormState) -> None:
        self._open_form(state, is_saved=False)
        self._draft.write(self._current())
        fill(
            self._draft_offer, [html(notice(f"This is {name}, from the file. Save character keeps them here.", "good"))]
        )

    def _ask_to_open(self, name: str, state: FormState, show: Callable[[FormState], None] | None = None) -> None:
        open_form = show or self._open_form

        def discard_and_open() -> None:
            self._discard_draft()
            open_form(state)

        if self._entered() == self._unchanged:
            open_form(state)
        else:
            question = f"The changes to {self._name} are not saved. Open {name} anyway?"
            self._ask_above(question, "Discard them", discard_and_open)

    def _ask_above(self, question: str, label: str, action: Callable[[], object]) -> None:
        """Ask at the top of the panel, because on a phone the usual place for questions is below the whole form."""

        def agree() -> None:
            fill(self._question, [])
            action()

        buttons = (
            self.paced_button(label, agree, "wb-danger"),
            self.paced_button("Cancel", partial(fill, self._question, [])),
        )
        fill(self._question, [html(notice(question, "warning")), row(*buttons)])

    # The draft

    def _offer_draft(self, draft: FormState) -> None:
        name = draft.contents.values.get("name", UNNAMED)
        said = html(notice(f"There are unsaved changes to {name} from earlier.", "hint"), "wb-grow wb-said")
        restore = self.paced_button("Bring them back", partial(self._restore, draft))
        fill(self._draft_offer, [row(said, restore, self.paced_button("Forget them", self._forget_offer, "wb-quiet"))])

    def _forget_offer(self) -> None:
        fill(self._draft_offer, [])
        self._edited()

    def _restore(self, draft: FormState) -> None:
        self._open_form(draft, is_saved=False)
        self._draft.write(self._current())
        words = f"The sheet below is your draft of {self._name} from earlier. It is not saved as a character yet."
        said = html(notice(words, "hint"), "wb-grow wb-said")
        again = self.paced_button("Start again", partial(self._ask_to_open, "a fresh one", self._first), "wb-quiet")
        fill(self._draft_offer, [row(said, again)])

    def _discard_draft(self) -> None:
        self._draft.discard()
        fill(self._draft_offer, [])

    # Mending

    def _name_in(self, file: Path) -> str:
        return self._saved.get(file) or file.name

    def _show_mending(self) -> None:
        contents, mending, kind = self._state.contents, self._state.mending, self._kind
        lines = [
            misfit_line(self, self._name_in(file), reason, partial(self._mend, file))
            for file, reason in self._misfits.items()
            if file != mending
        ]
        fill(self._misfit_list, lines)
        parts = []
        if mending:
            parts.append(html(f"Mending {self._name_in(mending)}", "wb-heading"))
            parts.append(html(f"What is wrong: {self._misfits.get(mending)} Put it right, then save."))
        if contents.leftovers:
            parts.append(html(f"{self._name} had these values, which have no place on the sheet now:"))
            parts += [leftover_line(self, kind, each, self._move) for each in contents.leftovers]
        fill(self._leftovers, [column(*parts, classes="wb-mending")] if parts else [])

    def _mend(self, file: Path) -> None:
        close = partial(fill, self._text_editor, [])

        def reopen() -> None:
            self.announce_files()
            self._mend(file)

        try:
            kind, contents = salvage_file(self._rules.game.character, file)
        except BadInput:
            more: dict[str, Callable[[], object]] = {
                "Delete the file": partial(self._delete, file, True),
                "Close": close,
            }
            fill(self._text_editor, [text_editor(self, self._shelf, file, reopen, more)])
            return
        close()
        opened = saved_characters(self._rules.game.character)[0].get(file)
        state = FormState(contents, opened, file if file in self._misfits else None, kind.__name__)
        self._ask_to_open(self._name_in(file), state)

    def _move(self, leftover: Leftover, place: str) -> None:
        state = self._current()
        contents = moved(self._kind, state.contents, leftover, place)
        self._open_form(state._replace(contents=contents), is_saved=False)
        self._draft.write(self._current())

    # Files

    def files_changed(self) -> None:
        self._roster, _ = everybody(self._rules.game)
        self._picker.show(self._roster)
        faults = spreadsheet_faults(self._rules, self._book)
        self._row_faults.value = render("spreadsheet_faults.html", faults=faults) if faults else ""
        self._row_faults.layout.display = None if faults else "none"
        self._saved = self._shelf.names()
        before, self._misfits = self._misfits, find_misfits(self._rules, self._book)
        if self._state.mending and self._state.mending not in self._misfits:  # it was mended or deleted elsewhere
            self._state = self._state._replace(mending=None)
        if self._misfits != before:
            self._show_mending()
        self._offer_delete()

    def _offer_delete(self) -> None:
        self._remove.layout.display = None if self._controls and self._file() else "none"

    def _file(self) -> Path | None:
        """Return the file that is being mended, or else the one that holds the name in the form."""
        name = str(self._controls["name"].read()).strip()
        return self._state.mending or next((file for file, each in self._saved.items() if each == name), None)

    def _save(self) -> None:
        sheet = self.character
        if leftovers := self._state.contents.leftovers:
            question = f"These values have no place on the sheet: {'; '.join(map(describe, leftovers))}."
            self.confirm(question, "Save without them", partial(self._save_unless_taken, sheet))
        else:
            self._save_unless_taken(sheet)

    def _save_unless_taken(self, sheet: Character) -> None:
        file, mending = self._shelf.holding(sheet.name), self._state.mending
        saved = saved_characters(type(sheet))[0].get(file) if file else sheet
        is_own = saved is not None and saved == self._state.opened and sheet.name != UNNAMED
        if mending and (not file or self._saved.get(mending) == sheet.name):
            self._write(sheet, mending)
        elif saved == sheet or is_own:
            self._write(sheet, file)
        else:
            question = f"A different {sheet.name} is already saved. Replace them, or cancel and change the name."
            self.confirm(question, f"Replace {sheet.name}", lambda: self._write(sheet, file))

    def _write(self, sheet: Character, file: Path | None) -> None:
        kept = f" The old file is kept as {shown(self._shelf.back_up(file))}." if file and file in self._misfits else ""
        path = type(sheet).save(sheet, file)  # A sheet may have a line called `save`.
        self._state, self._unchanged = _whole(sheet), self._entered()
        self._discard_draft()
        self.announce_files()
        self._show_mending()
        listed = f", as “{sheet.name} (saved)”" if sheet.name in self._rules.game.roster else ""
        self.say(f"Saved as {shown(path)}. {sheet.name} can now be picked for a fight{listed}.{kept}")

    def _delete(self, file: Path | None, is_asked_above: bool = False) -> None:
        def delete(file: Path) -> None:
            kept = self._shelf.delete(file)
            fill(self._text_editor, [])
            self.announce_files()
            self.say(f"Deleted. The file is kept as {shown(kept)}.")

        if file:
            ask = self._ask_above if is_asked_above else self.confirm
            ask(f"Delete the saved {self._name_in(file)}?", "Delete them", lambda: delete(file))

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        sheet, rows = self._state.opened, []
        try:
            sheet = sheet or self.character
            rows += sheet_lines(sheet)
            facts = sheet_facts(self._rules, self._book, sheet)
            rows += [*map(list, facts["derived"].items()), *(["Remark", remark.text] for remark in facts["remarks"])]
        except (BadInput, RuleError) as problem:
            rows.append(["Problem", str(problem)])
        return "Character builder", [sheet.name if sheet else UNNAMED, ""], rows


def _whole(sheet: Character) -> FormState:
    return FormState(Salvage(by_name(sheet)), sheet, None, declared_class(sheet))


def _blank(rules: Rules, kind: type[Character]) -> FormState:
    values = {"name": UNNAMED, "tactic": next(iter(rules.tactics))}
    with suppress(BadInput):  # a field with no default gets a starting value in the form
        return _whole(kind(**values))
    return FormState(Salvage(values), sheet_class=kind.__name__)
