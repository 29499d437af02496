"""`report` writes the analyses of some logs as one HTML page, for people who have no Python."""

import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from markupsafe import Markup

from workbench.analysis.display.pages import page, render
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import counted
from workbench.analysis.played.feedback import comments
from workbench.analysis.played.grouping import KEYS, PLAYS, caution, games_own, ranked, setting
from workbench.analysis.played.playtests import Playtests, analyse
from workbench.analysis.played.waits import timed_answers
from workbench.core.errors import BadInput
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, write_whole
from workbench.logs.reader import Logs, word_for

MARK = b"<h1>Playtest report</h1>"
ROOM_FOR_STORIES = 3_000_000  # characters; a report must still go by mail
MOST_CHARTED, FIGHTS_A_ROUND = 3, 200  # stories that begin with a chart of the chances
CHARTING_SECONDS = 4  # of the processor, after which no further such chart is begun
QUESTIONS: dict[str, Callable[[Playtests], Result]] = {
    "Commonest notes": lambda study: study.notes(),
    "Ratings": lambda study: study.ratings(),
    "Rounds a fight": lambda study: study.lengths(),
    "Minutes a fight": lambda study: study.lengths("minutes"),
    "Minutes a round": lambda study: study.lengths("minutes a round"),
    "The table's time, by rule": lambda study: study.waits("rule"),
    "The table's time, by player": lambda study: study.waits("player"),
    "Wins by character": lambda study: study.wins(),
    "Wins by weapon": lambda study: study.wins("weapon"),
    "Wins by version of the rules": lambda study: study.wins("rules"),
    "Challenges": lambda study: study.challenges(),
    "Each fighter": lambda study: study.figures(),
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
OF_ATTACKS = ("Wins by weapon", "Hits", "Criticals", "Armor", "Going first")
OF_GUESTS = ("The table's time, by rule", "The table's time, by player")
OF_THE_GAMES_ROUND = (
    "Rounds a fight",
    "Minutes a fight",
    "Minutes a round",
    "Wins by character",
    "Wins by version of the rules",
)


def questions_for(logs: Logs | None = None) -> dict[str, str]:
    """Map each of the QUESTIONS that suits these logs to its title in their words. The default suits fights."""
    fights = pd.DataFrame({"played_as": ["fight"]}) if logs is None or logs.fights.empty else logs.fights
    kinds, own = set(fights.played_as), games_own(fights)
    moot = {
        *(() if logs and len(timed_answers(logs)) else OF_GUESTS),
        *(() if "fight" in kinds else OF_ATTACKS),
        *(() if "challenge" in kinds else ["Challenges"]),
        *(() if len(own) else OF_THE_GAMES_ROUND),
    }
    titles = {name: name.replace("a fight", f"a {word_for(own)}") for name in QUESTIONS if name not in moot}
    each = "Each fighter" if "fight" in kinds else "Each character"
    return titles | {"Each fighter": each, "The latest fight": f"The latest {word_for(fights[-1:])}"}


def report(
    logs: Logs | PathLike | Iterable[PathLike], path: PathLike = "playtest-report.html", player_names: bool = True
) -> Path:
    """Write the findings from logs as one HTML file, and return its path. Only an earlier report is ever replaced.

    Without `player_names`, players become Player 1, Player 2, in what they wrote too.
    """
    return write_report(analyse(logs).logs, path, player_names)[0]


def write_report(logs: Logs, path: PathLike, player_names: bool = True) -> tuple[Path, list[str]]:
    """Write the report, and return its path with a sentence for each part that failed."""
    file = locate(path)
    try:
        if file.exists() and MARK not in file.read_bytes():
            raise BadInput(f"{file} is already there and is not a report; choose another name.")
        made = Report(logs, player_names)
        write_whole(file, made.content)
    except OSError as cause:
        raise BadInput(f"{file} cannot be written ({cause.strerror}).") from None
    return file, made.failures


def overview(logs: Logs) -> str:
    plays = logs.fights.play.value_counts()
    kinds = listed([f"{plays[play]} of {words}" for play, words in PLAYS.items() if play in plays])
    groups = logs.fights.group.dropna().unique()
    return (
        (
            listed([counted(count, str(word)) for word, count in logs.fights.played_as.value_counts().items()])
            or "0 fights"
        )
        + (f": {kinds}" if kinds else "")
        + (f", from {listed(groups)}." if len(groups) else ".")
    )


class Report:
    """`content` is the page. A part that fails says so in its place and in `failures`, and the rest go on."""

    def __init__(self, logs: Logs, player_names: bool = True) -> None:
        self._logs = logs = logs if player_names else logs.anonymous()
        self.failures: list[str] = []
        self._charting_seconds = 0.0
        study, names = Playtests(logs), list(logs.fights.game.unique())
        games = [self._game(at, name, logs.only(game=name) if names[1:] else logs) for at, name in enumerate(names)]
        stories = self._stories(study)
        trouble = (
            f"{counted(len(logs.problems), 'problem')} came up in reading the files." if len(logs.problems) else ""
        )
        body = render(
            "report.html",
            overview=f"{overview(logs)} {trouble}",
            games=games,
            word=word_for(logs.fights),
            comments=self._part("What players said", lambda: comments(logs, study.fight_index, stories))[1],
            versions=self._part("Versions of the rules", study.versions)[1],
            fights=study.fight_index.html(stories),
            problems=Result(trouble or "Every file was read whole.", logs.problems).to_html(),
            failures=self.failures,
        )
        self.content = page("Playtest report", body).encode(errors="replace")

    def _part(self, title: str, ask: Callable[[], Result]) -> tuple[Result, Markup]:
        try:
            result = ask()
            return result, result.to_html()
        except Exception as cause:
            self.failures.append(
                self._logs.hide_players(f"{title} could not be worked out ({type(cause).__name__}: {cause}).")
            )
            result = Result(self.failures[-1], pd.DataFrame())
            return result, result.to_html()

    def _stories(self, study: Playtests) -> dict[str, Markup]:
        """Render as many stories as fit: those with comments first, then those played by hand, latest first."""
        stories, room = {}, ROOM_FOR_STORIES
        for each in sorted(
            study.fight_index.listed.values(), key=lambda each: (not each.said, each.play == "automatic", -each.number)
        ):
            if room <= 0:
                break
            stories[each.fight] = self._part(
                f"{each.word.capitalize()} {each.number}", partial(study.fight_index.story, each.fight)
            )[1]
            if each.play in ("table", "rules changed") and len(stories) <= MOST_CHARTED:
                stories[each.fight] = self._chances(study, each) + stories[each.fight]
            room -= len(stories[each.fight])
        return stories

    def _chances(self, study: Playtests, listed: Any) -> Markup:
        if self._charting_seconds > CHARTING_SECONDS:
            return Result(
                "To save time its chances are not charted here, but the explorer can.", pd.DataFrame()
            ).to_html()
        began, chances = time.process_time(), partial(study.chances, listed.fight, FIGHTS_A_ROUND)
        chart = self._part(f"The chances in {listed.word} {listed.number}", chances)[1]
        self._charting_seconds += time.process_time() - began
        return chart

    def _game(self, number: int, name: str, logs: Logs) -> dict[str, Any]:
        study = Playtests(logs)
        titles = questions_for(logs)
        parts = {
            key: self._part(f"“{title}” for {name}", partial(QUESTIONS[key], study)) for key, title in titles.items()
        }
        # The findings say once which fights they speak of, not on every line.
        lead = ranked(logs.fights.value_counts(KEYS).rename("fights").reset_index(), "fights").iloc[0]
        minor = ("Minutes a round", "Wins by weapon", "Wins by version of the rules", "Armor", "The latest fight")
        sections = [
            {
                "title": titles[key],
                "anchor": f"s{number}-{at}",
                "sentence": result.sentence.removeprefix(setting(lead) + ", "),
                "is_finding": key not in minor and not result.table.empty,
                "html": html,
            }
            for at, (key, (result, html)) in enumerate(parts.items())
        ]
        return {
            "name": name,
            "setting": setting(lead),
            "questions": list(logs.fights.tonight.dropna().unique()),
            "caution": caution(lead.fights, word_for(logs.fights)),
            "sections": sections,
        }
