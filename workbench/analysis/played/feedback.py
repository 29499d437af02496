"""Summarises the notes, comments and ratings that players left."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display.pages import render
from workbench.analysis.display.results import Result, TextResult, listed
from workbench.analysis.estimates import counted
from workbench.analysis.played.events import of_kind
from workbench.analysis.played.fights import Fights, plain_rows, ratings_of
from workbench.analysis.played.grouping import KEYS, alongside, figures, finding, ranked
from workbench.core.fields import label_for
from workbench.logs.reader import Logs, word_for
from workbench.play import RATINGS

NO_RULE = "no rule"


def notes(logs: Logs) -> Result:
    rows = of_kind(logs, "note").fillna({"rule": NO_RULE, "text": "", "topic": "note"}).rename(columns={"topic": "tag"})
    said = ("text", lambda texts: " | ".join(filter(None, texts)))
    table = rows.groupby([*KEYS, "rule", "tag"]).agg(notes=("seq", "size"), fights=("fight", "nunique"), said=said)

    def says(tied: Any, value: str) -> str:
        names = listed(
            ("a plain one" if row.tag == "note" else f"“{row.tag}”")
            + ("" if row.rule == NO_RULE else f" on {row.rule.replace('_', ' ')}")
            for row in tied.itertuples()
        )
        times = counted(int(value), "time")
        if len(tied) > 1:
            return f"the commonest notes are {names}, each pinned {times}"
        return f"the commonest note is {names}, pinned {times}"

    table = ranked(table.reset_index(), "notes")
    return finding(
        table, ["rule", "tag"], "notes", "count", "Notes", says, "No notes were pinned.", word=word_for(logs.fights)
    )


def ratings(logs: Logs) -> Result:
    debriefs = of_kind(logs, "debrief")
    scores = logs.events.reindex(index=debriefs.index, columns=list(RATINGS)).apply(pd.to_numeric, errors="coerce")
    scores = scores.astype(float)
    is_odd = (scores < 1) | (scores > 5)
    # `last` passes over blanks, so a later debrief replaces only the ratings that it gives.
    who = debriefs.player.fillna(debriefs.seq.astype("str").radd("\0"))
    latest = (
        debriefs[["fight", *KEYS]].assign(who=who).join(scores.mask(is_odd)).groupby(["fight", *KEYS, "who"]).last()
    )
    given = latest.reset_index().melt(["fight", *KEYS], list(RATINGS), "aspect", "rating").dropna()
    table = figures(
        given, ["aspect"], "rating", lambda rows: estimates.mean_of(rows.groupby("fight").rating.mean(), 1, 5)
    )

    def says(tied: Any, value: str) -> str:
        each = (f"{row.aspect} {row.rating:.1f}" for row in alongside(table).itertuples())
        return f"players rate {', '.join(each)} out of 5"

    odd = int(is_odd.to_numpy().sum())
    note = f"Left out: {counted(odd, 'rating')} not from 1 to 5." if odd else ""
    title, absent = "Mean rating, 1 to 5", "Nobody gave a rating."
    return finding(table, ["aspect"], "rating", "number", title, says, absent, note, word_for(logs.fights))


def comments(logs: Logs, fights: Fights, linked: Collection[str] = ()) -> TextResult:
    """List every note and comment. Those of the fights in `linked` link to a story on the same page."""
    rows = of_kind(logs, "note", "debrief")
    rows = rows[(rows.kind == "note") | rows.text.notna()].join(logs.events.reindex(columns=list(RATINGS)))
    # A debrief's row has no round of its own.
    reached = logs.events[["fight", "round"]].groupby("fight")["round"].ffill()
    rows = rows.assign(round=reached[rows.index], tag=rows.topic.fillna(rows.kind))
    groups: dict[tuple[int, str], list[Any]] = {}
    for row in plain_rows(rows):
        game = f" ({row['game']})" if logs.fights.game.nunique() > 1 else ""
        if row["kind"] == "debrief":
            key, row["ratings"] = (2, f"Debriefs{game}"), ratings_of(row)
        else:
            key = (0, label_for(row["rule"]) + game) if row["rule"] else (1, f"Other notes{game}")
        groups.setdefault(key, []).append({"ratings": "", **row, "about": fights.listed[row["fight"]]})
    ordered = [(key[1], groups[key]) for key in sorted(groups, key=lambda key: (key[0], -len(groups[key]), key[1]))]
    pinned = int((rows.kind == "note").sum())
    sentence = (
        f"Players left {counted(pinned, 'note')} and {counted(len(rows) - pinned, 'debrief comment')}"
        f" in {counted(rows.fight.nunique(), word_for(logs.fights))}."
        if len(rows)
        else "Nobody left a note or a comment."
    )
    table = rows[[*KEYS, "rule", "tag", "text", "player", "fight", "round"]].sort_values(
        ["game", "rule"], kind="stable"
    )
    return TextResult(sentence, table.reset_index(drop=True), render("comments.html", groups=ordered, linked=linked))
