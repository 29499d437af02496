"""`report`: logs as one page that leads with the findings, for people who have no Python."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from markupsafe import Markup

from workbench.analysis.display.pages import page, render
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import counted
from workbench.analysis.played.grouping import KEYS, PLAYS, caution, ranked, setting
from workbench.analysis.played.playtests import Playtests, analyse
from workbench.core.errors import BadInput
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, write_whole
from workbench.logs.reading import Logs

MARK = b"<h1>Playtest report</h1>"
QUESTIONS: dict[str, Callable[[Playtests], Result]] = {
    "What players noted": lambda study: study.notes(),
    "Ratings": lambda study: study.ratings(),
    "Rounds a fight": lambda study: study.lengths(),
    "Minutes a fight": lambda study: study.lengths("minutes"),
    "Minutes a round": lambda study: study.lengths("minutes a round"),
    "Wins by character": lambda study: study.wins(),
    "Wins by weapon": lambda study: study.wins("weapon"),
    "Wins by version of the rules": lambda study: study.wins("rules"),
    "Beside simulation": lambda study: study.beside_simulation(),
    "Hits": lambda study: study.hits(),
    "Criticals": lambda study: study.hits(criticals=True),
    "Armor": lambda study: study.armor(),
    "Spending": lambda study: study.spending(),
    "Going first": lambda study: study.first_mover(),
    "Nothing to do": lambda study: study.idle(),
    "Overrides and undos": lambda study: study.corrections(),
    "The latest fight": lambda study: study.timeline(),
}


def report(logs: Logs | PathLike | Iterable[PathLike], path: PathLike = "playtest-report.html") -> Path:
    """Write one self-contained HTML file. It replaces an earlier report, and never any other file."""
    file = locate(path)
    try:
        if file.exists() and MARK not in file.read_bytes():
            raise BadInput(f"{file} is already there and is not a report; choose another name.")
        write_whole(file, report_page(analyse(logs).logs).encode(errors="replace"))
    except OSError as cause:
        raise BadInput(f"{file} cannot be written ({cause.strerror}).") from None
    return file


def report_page(logs: Logs) -> str:
    return page("Playtest report", report_body(logs))


def report_body(logs: Logs) -> Markup:
    names = list(logs.fights.game.unique())
    games = [_game(at, name, logs if len(names) == 1 else logs.only(game=name)) for at, name in enumerate(names)]
    trouble = f"{counted(len(logs.problems), 'problem')} came up in reading the files." if len(logs.problems) else ""
    fights = logs.fights[["game", "matchup", "play", "rules", "group", "result", "rounds", "file"]]
    return render(
        "report.html",
        overview=f"{overview(logs)} {trouble}",
        games=games,
        problems=Result(trouble or "Every file was read whole.", logs.problems)._html(),
        fights=Result("The fights in this report.", fights)._html() if len(fights) else "",
    )


def overview(logs: Logs) -> str:
    plays = logs.fights.play.value_counts()
    kinds = listed([f"{plays[play]} of {words}" for play, words in PLAYS.items() if play in plays])
    groups = logs.fights.group.dropna().unique()
    return (
        counted(len(logs.fights), "fight")
        + (f": {kinds}" if kinds else "")
        + (f", from {listed(groups)}." if len(groups) else ".")
    )


def _game(number: int, name: str, logs: Logs) -> dict[str, Any]:
    study = Playtests(logs)
    results = {title: ask(study) for title, ask in QUESTIONS.items()}
    # The findings say once which fights they speak of, not on every line.
    lead = ranked(logs.fights.value_counts(KEYS).rename("fights").reset_index(), "fights").iloc[0]
    minor = ("Minutes a round", "Wins by weapon", "Wins by version of the rules", "Armor", "The latest fight")
    sections = [
        {
            "title": title,
            "anchor": f"s{number}-{at}",
            "sentence": result.sentence.removeprefix(setting(lead) + ", "),
            "is_finding": title not in minor and not result.table.empty,
            "html": result._html(),
        }
        for at, (title, result) in enumerate(results.items())
    ]
    return {
        "name": name,
        "setting": setting(lead),
        "questions": list(logs.fights.tonight.dropna().unique()),
        "caution": caution(lead.fights),
        "sections": sections,
    }
