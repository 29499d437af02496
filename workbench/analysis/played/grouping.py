"""Figures from logs, for each game, kind of play and version of the rules. Those are never pooled."""

from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate, counted

KEYS = ["game", "play", "rules"]
PLAYS = {
    "table": "table play",
    "rules changed": "changed-midway play",
    "automatic": "automatic play",
    "worked example": "worked examples",
}
ENOUGH_FIGHTS = 10


def figures(rows: pd.DataFrame, by: Sequence[str], name: str, estimate: Callable[[Any], Estimate]) -> pd.DataFrame:
    """A row for each group, in `ranked` order. `estimate` is given the group's rows."""
    keys = [*KEYS, *by]
    found = [{**dict(zip(keys, key, strict=True)), **estimate(group).cells(name)} for key, group in rows.groupby(keys)]
    return ranked(pd.DataFrame(found, columns=[*keys, name, "low", "high", "fights"]), name)


def ranked(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Table play first, then the version most played, then the largest value."""
    order = table.assign(
        _play=table.play.map(list(PLAYS).index), _size=-table.groupby(KEYS).fights.transform("max"), _value=-table[name]
    )
    return table.loc[order.sort_values(["game", "_play", "_size", "rules", "_value"]).index].reset_index(drop=True)


def setting(row: Any) -> str:
    return f"In {PLAYS[row.play]} of {row.game} under “{row.rules}”"


def caution(fights: int) -> str:
    if fights >= ENOUGH_FIGHTS:
        return ""
    return f"{counted(fights, 'fight')} {'proves' if fights == 1 else 'prove'} nothing: take this as a hint."


def finding(
    table: pd.DataFrame,
    by: Sequence[str],
    name: str,
    unit: Any,
    title: str,
    says: Callable[[Any, str], str],
    absent: str,
) -> Result:
    """A result that speaks of the table's first row, and charts them all."""
    if table.empty:
        return Result(absent, table)
    top = table.iloc[0]
    value = f"{top[name]:g}" if unit == "count" else Estimate(top[name], top.low, top.high, top.fights, unit).text
    sentence = f"{setting(top)}, {says(top, value)}, over {counted(top.fights, 'fight')}."
    shown = [*by, *(key for key in KEYS if table[key].nunique() > 1)] or ["rules"]
    labels = [f"{' · '.join(str(row[key]) for key in shown)} ({row.fights})" for _, row in table.iterrows()]
    colours = [
        {"table": charts.colour(0), "rules changed": charts.colour(1)}.get(play, charts.GREY) for play in table.play
    ]
    draw = charts.bar_chart(labels, table, name, f"{title} (fights in brackets)", unit, colours)
    return Result(sentence, table, draw, caution(top.fights))
