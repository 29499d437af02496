"""The log explorer, which shows fights, players' comments and the report's analyses, with filters and an upload."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ipywidgets as w
from markupsafe import Markup

from workbench.analysis.display import pages
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import counted
from workbench.analysis.played.playtests import Playtests
from workbench.analysis.played.report import QUESTIONS, Report, overview, questions_for
from workbench.core.files.folders import LOGS, locate, shown
from workbench.core.files.text import PathLike
from workbench.logs.parsing import gather
from workbench.logs.reader import Logs, word_for
from workbench.logs.sources import MOST_BYTES, Problem, Sheet, sheets_at, sheets_in, too_large
from workbench.widgets.parts.elements import box_class, column, download, fill, html, render, row
from workbench.widgets.parts.panel import Panel

FILTERS = {"game": "Every game", "play": "Every kind of play", "rules": "Every version", "group": "Every group"}
FIGHTS, SAID, FIGURES, VERSIONS, FILES = TABS = ("Fights", "What players said", "Figures", "Versions", "Files")
# The server drops a larger upload before the kernel hears of it, so all that can be done is to say so first.
LIMIT = (
    f"An upload over 10 MB arrives only under “workbench lab”, and a file may be {MOST_BYTES / 1e6:g} MB at most. If"
    " nothing happens, put the files in {} and press Read again."
)


def explorer(*paths: PathLike) -> "Explorer":
    """Browse logs: by default the workspace's own. Uploaded files are read in memory and saved nowhere."""
    return Explorer([locate(path) for path in paths])


class Explorer(Panel):
    def __init__(self, places: Sequence[Path]) -> None:
        super().__init__()
        self._places = places
        self._uploaded: list[Sheet | Problem] = []
        self._is_filling = False
        self._filters = {name: self.on_change(w.Dropdown(), self._filter) for name in FILTERS}
        self._tab = self.on_change(w.ToggleButtons(options=TABS), self._show)
        self._fight = self.on_change(w.Select(), self._show)
        self._question = self.on_change(w.Dropdown(options=list(questions_for()), value="Rounds a fight"), self._show)
        self._pair = [self.on_change(w.Dropdown(), self._show) for _ in range(2)]
        charted = w.Checkbox(False, description="Chart each side's chance, round by round", indent=False)
        self._charted = self.on_change(charted, self._show)
        self._pickers = {
            FIGHTS: column(self._fight, self._charted),
            FIGURES: row(self._question),
            VERSIONS: row(*self._pair),
        }
        self._names = self.on_change(w.Checkbox(True, description="with players' names", indent=False), self._drop_link)
        self._overview, self._answer, self._link = html(classes="wb-grow"), html(classes="wb-answer"), html()
        self._upload = row()
        folder = next((place for place in places if place.is_dir()), None) if places else locate(LOGS)
        self.children = [
            self._style,
            box_class(w.HTML(f"<style>{render('explorer.css')}{pages.render('written.css')}</style>"), "wb-style"),
            row(self._overview, self._upload, self.button("Read again", self._read)),
            html(LIMIT.format(f"{shown(folder)}/" if folder else "a folder, open the explorer on that"), "wb-meaning"),
            row(*self._filters.values(), self.button("Make the report", self._report), self._names, self._link),
            self.message_box,
            self._tab,
            *self._pickers.values(),
            self._answer,
        ]
        self.add_class("wb-explorer")
        self.attempt(self._read)

    @property
    def logs(self) -> Logs:
        """The logs of the fights that pass the filters."""
        return self._study.logs

    def _read(self) -> None:
        # A new button, because one whose upload was dropped waits for an answer for ever.
        upload = w.FileUpload(multiple=True, description="Upload logs")
        fill(self._upload, [self.on_change(upload, lambda: self._add_uploads(upload.value))])
        places = self._places or [place for place in [locate(LOGS)] if place.exists()]
        self._on_disk = [sheet for place in places for sheet in sheets_at(place)]
        self._load()

    def _add_uploads(self, files: Sequence[Any]) -> None:
        fights, problems = len(self._all.fights), len(self._all.problems)
        for file in files:
            is_large = file.size > MOST_BYTES
            self._uploaded += [too_large(file.name)] if is_large else sheets_in(file.name, bytes(file.content))
        self._load()
        more = len(self._all.problems) - problems
        trouble = f", and {counted(more, 'problem')}: see “{FILES}”" if more > 0 else ""
        added = counted(len(self._all.fights) - fights, f"new {word_for(self._all.fights)}")
        self.say(f"{counted(len(files), 'file')} arrived, with {added}{trouble}.", "warning" if trouble else "good")

    def _load(self) -> None:
        self._all = Logs(*gather([*self._on_disk, *self._uploaded]))
        for name, picker in self._filters.items():
            values = self._all.fights[name].dropna().unique()
            self._offer(picker, [(FILTERS[name], ""), *((each, each) for each in values)])
        self._filter()

    def _filter(self) -> None:
        if self._is_filling:
            return
        wanted = {name: picker.value for name, picker in self._filters.items() if picker.value}
        self._study = Playtests(self._all.only(**wanted) if wanted else self._all)
        self._overview.value = render("title.html", title="Logs", detail=overview(self.logs))
        fights = [(str(each), each.fight) for each in reversed(self._study.fight_index.listed.values())]
        self._offer(self._fight, fights)
        self._offer(self._question, [(title, key) for key, title in questions_for(self.logs).items()])
        first = f"{word_for(self.logs.fights).capitalize()}s"
        self._offer(self._tab, [(first, FIGHTS), *((each, each) for each in TABS[1:])])
        self._fight.rows = min(max(len(fights), 2), 8)
        versions = self.logs.fights.dropna(subset="version").drop_duplicates("version")
        named = [(f"{each.rules} ({each.game})", each.version) for each in versions.itertuples()]
        for picker, label in zip(self._pair, ("Compare one version…", "…with another"), strict=True):
            self._offer(picker, [(label, ""), *named])
        self._drop_link()
        self._show()

    def _offer(self, picker: Any, options: list[tuple[str, Any]]) -> None:
        """Replace a picker's options, keeping the selection if it is still among them."""
        chosen, values, self._is_filling = picker.value, [value for _, value in options], True
        try:
            picker.options = options
            picker.index = values.index(chosen) if chosen in values else 0 if values else None
        finally:
            self._is_filling = False

    def _show(self) -> None:
        if self._is_filling:
            return
        has_choice = {FIGHTS: self._fight.options, FIGURES: True, VERSIONS: self._pair[0].options[3:]}
        for tab, picker in self._pickers.items():
            picker.layout.display = None if tab == self._tab.value and has_choice[tab] else "none"
        if problems := len(self.logs.problems):
            self.say(f"Some files or rows could not be read ({problems}): see “{FILES}”.", "warning")
        if self._tab.value == FIGURES or (self._tab.value == FIGHTS and self._charted.value):
            self._answer.value = "<p>Working it out…</p>"
        page = Markup()
        try:
            page = self._page()
        finally:  # a question that fails must not be left with the last one's answer
            self._answer.value = page

    def _page(self) -> Markup:
        study, tab = self._study, self._tab.value
        if tab == FILES:
            problems = self.logs.problems
            return Result("These were left out." if len(problems) else "Every file was read whole.", problems).to_html()
        if self.logs.fights.empty:
            why = "The filters leave no fight." if len(self._all.fights) else "Play a fight, or upload some logs."
            return Markup("<p>{}</p>").format(why)
        if tab == FIGHTS:
            chances = study.chances(self._fight.value).to_html() if self._charted.value else Markup()
            return chances + study.story(self._fight.value).to_html()
        if tab == VERSIONS:
            pair = [picker.value for picker in self._pair]
            return study.versions(*(pair if all(pair) and self._pair[0].options[3:] else ())).to_html()
        return (study.comments() if tab == SAID else QUESTIONS[self._question.value](study)).to_html()

    def _report(self) -> None:
        made = Report(self.logs, self._names.value)
        self._link.value = download("Download the report", "playtest-report.html", made.content, "text/html")
        self.say(" ".join(made.failures), "warning")

    def _drop_link(self) -> None:
        self._link.value = ""

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        # No figures here: they come from the reader's own logs, and would fail nbval after every playtest.
        return "Log explorer", ["What it answers"], [[each] for each in (FIGHTS, SAID, VERSIONS, *questions_for())]
