"""`explorer`: the report's analyses with filters, and a place to upload logs."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as w

from workbench.analysis.display.results import Result
from workbench.analysis.played.playtests import Playtests
from workbench.analysis.played.report import QUESTIONS, overview, report_page
from workbench.core.files.folders import LOGS, locate
from workbench.core.files.text import PathLike
from workbench.logs.parsing import gather
from workbench.logs.reading import Logs
from workbench.logs.sources import MOST_BYTES, Problem, Sheet, sheets_at, sheets_in, too_large
from workbench.widgets.parts.panel import Panel
from workbench.widgets.parts.pieces import download, html, render, row

FILTERS = {"game": "Every game", "play": "Every kind of play", "rules": "Every version", "group": "Every group"}


def explorer(*paths: PathLike) -> "Explorer":
    """Browse logs: by default the workspace's own. Uploaded files are read in memory and saved nowhere."""
    places = [locate(path) for path in paths] or [place for place in [locate(LOGS)] if place.exists()]
    return Explorer([sheet for place in places for sheet in sheets_at(place)])


class Explorer(Panel):
    def __init__(self, sheets: Iterable[Sheet | Problem]) -> None:
        super().__init__()
        self._sheets = list(sheets)
        self._is_loading = True
        self._filters = {name: self._watch(w.Dropdown(), self._refresh) for name in FILTERS}
        questions: dict[str, Callable[[Playtests], Result]] = {**QUESTIONS, "Problems with the files": _problems}
        self._question = self._watch(w.Dropdown(options=list(questions.items()), label="Rounds a fight"), self._refresh)
        self._upload = self._watch(w.FileUpload(multiple=True, description="Upload logs"), self._add_uploads)
        self._overview, self._answer, self._link = html(classes="wb-grow"), html(classes="wb-answer"), html()
        asking = row(self._question, self._button("Make the report", self._report), self._link)
        self.children = [
            self._style,
            row(self._overview, self._upload),
            row(*self._filters.values()),
            asking,
            self._message,
            self._answer,
        ]
        self.add_class("wb-explorer")
        self._attempt(self._load)

    @property
    def logs(self) -> Logs:
        """The fights that the filters leave."""
        wanted = {name: picker.value for name, picker in self._filters.items() if picker.value}
        return self._all.only(**wanted) if wanted else self._all

    def _load(self) -> None:
        self._all, self._is_loading = Logs(*gather(self._sheets)), True
        for name, picker in self._filters.items():
            picker.options = [(FILTERS[name], ""), *((each, each) for each in self._all.fights[name].dropna().unique())]
            picker.index = 0
        self._is_loading = False
        self._refresh()

    def _add_uploads(self) -> None:
        for file in self._upload.value:
            self._sheets += (
                [too_large(file.name)] if file.size > MOST_BYTES else sheets_in(file.name, bytes(file.content))
            )
        self._load()

    def _refresh(self) -> None:
        if not self._is_loading:
            logs = self.logs
            self._overview.value = render("title.html", title="Logs", detail=overview(logs))
            self._answer.value, self._link.value = self._question.value(Playtests(logs))._html(), ""
            if len(logs.problems):
                self._say(
                    f"Some files or rows could not be read ({len(logs.problems)}): see “Problems with the files”.",
                    "warning",
                )

    def _report(self) -> None:
        self._link.value = download(
            "Download the report", "playtest-report.html", report_page(self.logs).encode(), "text/html"
        )

    def _static(self) -> tuple[str, list[str], list[list[Any]]]:
        # No figures here: they come from the reader's own logs, and would fail nbval after every playtest.
        return "Log explorer", ["What it answers"], [[question] for question in QUESTIONS]


def _problems(study: Playtests) -> Result:
    return Result(
        "These were left out." if len(study.logs.problems) else "Every file was read whole.", study.logs.problems
    )
