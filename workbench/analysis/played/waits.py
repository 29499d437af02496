"""Says where a table's time went, from how long each answer was waited for."""

from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display.results import Result, listed
from workbench.analysis.played.grouping import KEYS, figures, finding
from workbench.logs.columns import STEPS
from workbench.logs.reader import Logs, word_for

NOTE = (
    "Undone answers are left out. When several are asked at once, each one's wait counts in full, so the minutes can"
    " add up to more than the clock's."
)


def timed_answers(logs: Logs) -> pd.DataFrame:
    """Return the answers that say who gave them, and after how many seconds."""
    rows = logs.events.reindex(columns=["fight", "kind", "topic", "player", "waited"])
    rows = rows[rows.kind.isin(STEPS)].assign(waited=pd.to_numeric(rows.waited, errors="coerce").astype(float))
    return rows[rows.player.notna() & (rows.waited >= 0)].rename(columns={"topic": "rule"})


def waits(logs: Logs, by: str) -> Result:
    """Return each rule's or player's share of all the waiting, with their answers and the seconds that one takes."""
    answers, keys = timed_answers(logs).merge(logs.fights[["fight", *KEYS]], on="fight"), ["fight", *KEYS]
    totals = answers.groupby(keys).waited.sum().rename("total").reset_index()
    parts = totals[totals.total > 0].merge(answers[[*KEYS, by]].drop_duplicates(), on=KEYS)
    parts = parts.merge(answers.groupby([*keys, by]).waited.sum().reset_index(), "left", [*keys, by])
    table = figures(parts, [by], "share", lambda rows: estimates.rate(rows.waited.fillna(0), rows.total))
    if len(table):
        sums = answers.groupby([*KEYS, by]).waited.agg(answers="size", minutes="sum", seconds_each="mean")
        table = table.merge(sums.assign(minutes=sums.minutes / 60).reset_index(), on=[*KEYS, by])

    def says(tied: Any, value: str) -> str:
        names = listed([f"“{each}”" if by == "rule" else each for each in tied[by]])
        if len(tied) > 1:
            return f"the table waits longest for {names}, {value} of its waiting for each"
        each = f"{tied.seconds_each.iloc[0]:.1f} s an answer"
        return f"the table waits longest for {names}, at {each} and {value} of its waiting"

    absent = "No answer was timed. They are when players are invited to answer on their own phones."
    title, note = "Share of the waiting", NOTE if len(table) else ""
    return finding(table, [by], "share", "share", title, says, absent, note, word_for(logs.fights))
