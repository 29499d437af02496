"""Groups figures from logs by game, kind of play and version of the rules, which are never pooled."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result, listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.player_words import label_words
from workbench.analysis.side_names import roll_call
from workbench.logs.frames import NOBODY_WINS
from workbench.logs.reader import Logs, word_for

KEYS = ["game", "play", "rules"]
PLAYS = {
    "table": "table play",
    "rules changed": "changed-midway play",
    "automatic": "automatic play",
    "worked example": "worked examples",
}
ENOUGH_FIGHTS = 10


def figures(rows: pd.DataFrame, by: Sequence[str], name: str, estimate: Callable[[Any], Estimate]) -> pd.DataFrame:
    """Return a table with a row for each group, in `ranked` order. `estimate` is called with the group's rows."""
    keys = [*KEYS, *by]
    found = [{**dict(zip(keys, key, strict=True)), **estimate(group).cells(name)} for key, group in rows.groupby(keys)]
    return ranked(pd.DataFrame(found, columns=[*keys, name, "low", "high", "fights"]), name)


def ranked(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Sort a table: play by people first, then the version that was played most, then the largest value."""
    order = table.assign(
        _play=table.play.map(list(PLAYS).index), _size=-table.groupby(KEYS).fights.transform("max"), _value=-table[name]
    )
    return table.loc[order.sort_values(["game", "_play", "_size", "rules", "_value"]).index].reset_index(drop=True)


def setting(row: Any) -> str:
    return f"In {PLAYS[row.play]} of {row.game} under “{label_words(str(row.rules))}”"


def spelt_out(logs: Logs, row: Any) -> str:
    """Return a row's matchup with every member named, if all the fights under that label had the same members."""
    keys, found = [*KEYS, "matchup"], set()
    for at in logs.fights.index[(logs.fights[keys] == [getattr(row, key) for key in keys]).all(axis="columns")]:
        recording, sides = logs.recordings[at], defaultdict(list)
        try:
            for line in (each for each in recording.live if each.kind == "fighter"):
                sides[recording.get(line, "side")].append(str(recording.data(line)["sheet"]["name"]))
        except (ValueError, KeyError, TypeError):
            return str(row.matchup)
        has_party = any(len({*names}) > 1 for names in sides.values())
        found.add(logs.hide_players(" v ".join(map(roll_call, sides.values()))) if has_party else row.matchup)
    return str(found.pop() if len(found) == 1 else row.matchup)


def caution(fights: int, word: str = "fight") -> str:
    if fights >= ENOUGH_FIGHTS:
        return ""
    return f"{counted(fights, word)} {'proves' if fights == 1 else 'prove'} nothing: take this as a hint."


def games_own(fights: pd.DataFrame) -> pd.DataFrame:
    """Return the rows that were played with the game's own round, and so are neither challenges nor rests."""
    return fights[~fights.played_as.isin(["challenge", "rest"])]


def settled(fights: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Return the fights that were played to a result, and a note that counts the others."""
    is_settled = fights.winner.notna() | fights.result.isin(NOBODY_WINS)
    still_open = int((fights.result == "open").sum())
    counts = {"called off with no winner": int((~is_settled).sum()) - still_open, "not yet over": still_open}
    gone = [f"{counted(count, word_for(fights))} {why}" for why, count in counts.items() if count]
    return fights[is_settled], f"Left out: {listed(gone)}." if gone else ""


def alongside(table: pd.DataFrame, *also: str) -> pd.DataFrame:
    """Return the rows that have the same game, play and rules as the first row."""
    keys = [*KEYS, *also]
    return table[(table[keys] == table[keys].iloc[0]).all(axis="columns")]


def finding(
    table: pd.DataFrame,
    by: Sequence[str],
    name: str,
    unit: Any,
    title: str,
    says: Callable[[Any, str], str],
    absent: str,
    note: str = "",
    word: str = "fight",
) -> Result:
    """Make a result that describes the first row and charts them all. `says` gets the rows that tie for first.

    `word` is what the table's "fights" are called.
    """
    if table.empty:
        return Result(absent, table, note=note.strip())
    top, rivals = table.iloc[0], alongside(table)
    tied = rivals[np.isclose(rivals[name].astype(float), top[name], 1e-9, 0)]
    # Rows that tie may rest on different fights, so the sentence claims no more than all of them can.
    fewest, most = tied.fights.min(), tied.fights.max()
    value = f"{top[name]:g}"
    if unit == "number" and most == 1:  # which is no mean, and has no interval
        value = f"{round(top[name], 2):g}"
    elif unit != "count":
        value = Estimate(top[name], tied.low.min(skipna=False), tied.high.max(), fewest, unit).text
    fights = counted(most, word) if fewest == most else f"{fewest:,} to {most:,} {word}s"
    sample = f"judging by a single {word}" if most == 1 else f"over {fights}"
    sentence = f"{setting(top)}, {says(tied, value)}, {sample}."
    shown = [*by, *(key for key in KEYS if table[key].nunique() > 1)] or ["rules"]
    in_words = table.assign(rules=table.rules.astype(str).map(label_words))
    labels = [f"{' · '.join(str(row[key]) for key in shown)} ({row.fights})" for _, row in in_words.iterrows()]
    colours = [
        {"table": charts.colour(0), "rules changed": charts.colour(1)}.get(play, charts.GREY) for play in table.play
    ]
    draw = charts.bar_chart(labels, table, name, f"{title} ({word}s in brackets)", unit, colours)
    return Result(sentence, table, draw, f"{caution(fewest, word)} {note.strip()}".strip())
