"""Says how the challenges in some logs ended."""

from typing import Any

from workbench.analysis import estimates
from workbench.analysis.display.results import Result, listed
from workbench.analysis.played.grouping import KEYS, figures, finding, settled
from workbench.logs.reader import Logs


def challenges(logs: Logs) -> Result:
    played, note = settled(logs.fights.dropna(subset="challenge"))
    is_won, is_unfinished = played.winner.eq(0).fillna(False), played.result == "unfinished"
    played = played.assign(won=is_won, lost=~is_won & ~is_unfinished, unfinished=is_unfinished)
    table = figures(played, ["challenge"], "won", lambda rows: estimates.share(rows.won.sum(), len(rows)))
    if len(table):
        keys = [*KEYS, "challenge"]
        means = played.groupby(keys)[["lost", "unfinished", "rounds"]].mean().astype(float)
        table = table.join(means, on=keys)

    def says(tied: Any, value: str) -> str:
        return f"the {listed(tied.challenge)} {'are each' if len(tied) > 1 else 'is'} won {value} of the time"

    title, absent = "Share of challenges won", "No challenge has been played to its end."
    return finding(table, ["challenge"], "won", "share", title, says, absent, note, "challenge")
