"""Lists the fights in some logs, and shows each one's story."""

from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup

from workbench.analysis.display.pages import render
from workbench.analysis.display.results import TextResult, listed
from workbench.analysis.estimates import counted
from workbench.logs.reader import Logs, word_for
from workbench.play import RATINGS

TOLD = ("event", "override", "note", "debrief", "end")
ENDINGS = {"open": "Not over", "draw": "A draw", "lost": "Lost", "unfinished": "Unfinished", "called": "Called off"}


class FightSummary(NamedTuple):
    """One fight's entry in the list."""

    fight: str
    number: int
    date: str
    playtest: str
    matchup: str
    outcome: str
    about: str
    play: str
    said: int  # notes and debriefs
    word: str  # what it was played as, such as "fight" or "challenge"

    def __str__(self) -> str:
        parts = (self.date, self.playtest, self.matchup, self.outcome, self.said and counted(self.said, "comment"))
        return f"{self.number}. " + " · ".join(str(part) for part in parts if part)


class Fights:
    """The fights of some logs. `listed` maps each id to its entry, numbered from the earliest."""

    def __init__(self, logs: Logs) -> None:
        self._logs = logs
        winners: dict[str, list[str]] = {}
        for each in logs.fighters[logs.fighters.won.fillna(False)].itertuples():
            winners.setdefault(str(each.fight), []).append(str(each.fighter))
        said = logs.events.fight[logs.events.kind.isin(["note", "debrief"])].value_counts().to_dict()
        self.listed: dict[str, FightSummary] = {}
        for number, (recording, row) in enumerate(zip(logs.recordings, plain_rows(logs.fights), strict=True), 1):
            fight = row["fight"]
            won = f"{listed(winners[fight], 3)} won" if fight in winners else ""
            outcome = ": ".join(filter(None, [ENDINGS.get(row["result"]), won])) or "Over"
            if row["played_as"] == "rest":
                outcome = "Not over" if row["result"] == "open" else "Over"
            elif row["challenge"] and row["winner"] is not None:
                outcome = "Lost" if row["winner"] else "Won"
            about = (
                row["game"],
                row["adventure_name"],
                f"rules “{row['rules']}”",
                row["group"],
                row["tonight"],
                row["file"],
            )
            self.listed[fight] = FightSummary(
                fight,
                number,
                _date(recording.setup.get("started"), row["started"]),
                row["playtest"] or "",
                row["matchup"] or "",
                outcome,
                " · ".join(filter(None, about)),
                row["play"],
                said.get(fight, 0),
                row["played_as"],
            )

    def story(self, fight: str) -> TextResult:
        """Show a fight round by round, with notes where they were made and debriefs at the end."""
        events, rounds = (table.iloc[places.get(fight, [])] for table, places in self._tables)
        lines = plain_rows(events)
        by_round: dict[int, dict[str, list[Any]]] = {}
        now = 1
        for line in lines:
            now = line["round"] or now
            if line["kind"] not in ("debrief", "end") and (line["text"] or line["kind"] == "note"):
                by_round.setdefault(now, {"lines": [], "standing": []})["lines"].append(line)
        for each in plain_rows(rounds[["round", "fighter", "status"]]):
            by_round.setdefault(each["round"] or now, {"lines": [], "standing": []})["standing"].append(each)
        about = self.listed[fight]
        ending = next((line["text"] for line in lines if line["kind"] == "end"), f"The {about.word} is not over")
        debriefs = [{**line, "ratings": ratings_of(line)} for line in lines if line["kind"] == "debrief"]
        body = render("story.html", about=about, rounds=sorted(by_round.items()), ending=ending, debriefs=debriefs)
        table = events[["round", "kind", "topic", "text", "player"]].reset_index(drop=True)
        return TextResult(f"{about.matchup}: {ending}.", table, body)

    def html(self, stories: dict[str, Markup]) -> Markup:
        return render("fights.html", fights=self.listed.values(), stories=stories, word=word_for(self._logs.fights))

    @cached_property
    def _tables(self) -> list[tuple[pd.DataFrame, Any]]:
        events = self._logs.events
        columns = ["fight", "round", "kind", "topic", "text", "rule", "reason", "player", *RATINGS]
        tables = events[events.kind.isin(TOLD)].reindex(columns=columns), self._logs.rounds
        return [(table, table.groupby("fight").indices) for table in tables]


def plain_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """Return a table's rows as dicts, with None in every empty cell."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def ratings_of(debrief: dict[Any, Any]) -> str:
    given = {name: debrief[name] for name in RATINGS if isinstance(debrief[name], int | float)}
    return ", ".join(f"{name} {value:g}" for name, value in given.items())


def _date(written: Any, from_id: Any) -> str:
    """Return when a fight began in local time, or in UTC from its id if a spreadsheet has rewritten the date."""
    with suppress(TypeError, ValueError):
        return f"{datetime.fromisoformat(written):%Y-%m-%d %H:%M}"
    return f"{from_id:%Y-%m-%d %H:%M} UTC" if from_id else "No date"
