"""Says how many seconds a table takes over a roll and over a choice."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import BadInput, match, quoted
from workbench.core.files.folders import LOGS, locate
from workbench.logs.reader import Logs, read_logs

ASSUMED = {"roll": 10.0, "choice": 15.0}
MOST_SECONDS = 3_600
ROLLS, CHOICES = ("roll", "draw"), ("choice", "text")  # kinds of row
ENOUGH = 30  # timed answers of one kind
QUICKEST, BREAK = 0.3, 600  # seconds; anything quicker was a script, and anything slower was a break


@dataclass(frozen=True)
class Pace:
    """`roll` and `choice` are seconds, and `basis` is a sentence that says where they come from."""

    roll: float
    choice: float
    basis: str
    fitted: tuple[str, ...] = ()  # which of the two come from logs

    def seconds(self, rolls: Any, choices: Any) -> Any:
        return self.roll * rolls + self.choice * choices


def pace_of(game: str, seconds: Mapping[str, float] | None = None, logs: Logs | None = None) -> Pace:
    """Take the seconds that are given, fit the rest from the logs, and assume any for which those have too little."""
    given = checked_seconds(seconds)
    timed = _timed_answers(logs, game) if logs and given.keys() != ASSUMED.keys() else np.zeros((0, 3))
    counts = dict(zip(ASSUMED, timed[:, :2].sum(0).astype(int), strict=True))
    free = [name for name in ASSUMED if name not in given and counts[name] >= ENOUGH]
    found = ASSUMED | given
    found |= _fitted(timed, found, free) if free else {}

    def about(name: str) -> str:
        if name in free:
            return f"{found[name]:.1f} seconds a {name}, fitted from {counts[name]:,} at your table"
        return f"{found[name]:g} seconds a {name}, {'as you set' if name in given else 'which is an assumption'}"

    basis = f"Times take {about('roll')}, and {about('choice')}."
    if not (free or given):
        basis = f"Times are on the assumption of {found['roll']:g} seconds a roll and {found['choice']:g} a choice."
    if len(free) + len(given) < len(ASSUMED):
        basis += f" Set your own with seconds=, or log {ENOUGH} rolls and choices at a table."
    return Pace(found["roll"], found["choice"], basis, tuple(free))


def workspace_logs() -> Logs | None:
    """Read the workspace's own logs, unless they are as they were when last read."""
    folder = locate(LOGS)
    stats = ((each, each.stat()) for each in sorted(folder.rglob("*")) if each.is_file())
    files = tuple((each, stat.st_mtime_ns, stat.st_size) for each, stat in stats)
    return _read(folder, files) if files else None


@lru_cache(maxsize=1)
def _read(folder: Path, files: object) -> Logs:
    return read_logs(folder)


def _timed_answers(logs: Logs, game: str) -> Any:
    """Give a row for each time that people were waited for: how many rolls and choices they gave, and the seconds."""
    fights = logs.fights[(logs.fights.game == game.lower()) & ~logs.fights.play.isin(["worked example", "simulated"])]
    rows = logs.events[logs.events.fight.isin(fights.fight)].dropna(subset="seconds")
    rows = rows.reindex(columns=["fight", "round", "kind", "source", "seconds", "waited"])
    is_answer = rows.kind.isin([*ROLLS, *CHOICES])
    rows = rows.assign(
        roll=rows.kind.isin(ROLLS),
        choice=rows.kind.isin(CHOICES),
        waited=pd.to_numeric(rows.waited.where(is_answer), errors="coerce").astype(float),
        gap=rows.groupby("fight").seconds.diff(),
        is_typed=is_answer & rows.source.isin(["typed"]),
    )
    # With guests, each answer has its own wait. Those who are asked at once wait together, and share the clock's time.
    rounds = rows.groupby(["fight", "round"])
    overlap = (rounds.gap.transform("sum") / rounds.waited.transform("sum")).clip(upper=1).fillna(1)
    waits = rows.assign(gap=rows.waited * overlap).dropna(subset="waited")
    # On one screen, the answers that were sent together have the same time, and took as long as the gap before them.
    rows = rows.assign(roll=rows.roll & rows.is_typed, choice=rows.choice & rows.is_typed)
    sent = rows.groupby(["fight", "seconds"]).agg({"roll": "sum", "choice": "sum", "gap": "first", "waited": "count"})
    timed = np.vstack([each[["roll", "choice", "gap"]].to_numpy(float) for each in (waits, sent[sent.waited == 0])])
    return timed[(timed[:, :2].sum(1) > 0) & (timed[:, 2] >= QUICKEST) & (timed[:, 2] <= BREAK)]


def _fitted(timed: Any, seconds: dict[str, float], free: list[str]) -> dict[str, float]:
    """Fit by least squares. If rolls and choices always come together, they share the time as the assumptions do."""
    is_free, start = np.array([name in free for name in seconds]), np.array(list(seconds.values()))
    timed = timed[timed[:, :2][:, is_free].sum(1) > 0]
    counts, spent = timed[:, :2][:, is_free], timed[:, 2] - timed[:, :2][:, ~is_free] @ start[~is_free]
    usual = start[is_free] * spent.sum() / (counts @ start[is_free]).sum()
    weights = counts.sum(1) ** -0.5  # a longer screen's time varies more
    found = usual + np.linalg.lstsq(counts * weights[:, None], (spent - counts @ usual) * weights, rcond=None)[0]
    return dict(zip(free, np.maximum(usual if found.min() < 0 else found, 0).tolist(), strict=True))


def checked_seconds(seconds: Any) -> dict[str, float]:
    if not isinstance(seconds, Mapping | None):
        raise BadInput(f"seconds is {quoted(seconds)}, but must be like {{'roll': 10, 'choice': 15}}.")
    for name, value in (seconds or {}).items():
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= MOST_SECONDS:
            raise BadInput(f"The seconds for {quoted(name)} are {quoted(value)}, but must be 0 to {MOST_SECONDS:,}.")
    return {match("kind of answer", name, ASSUMED): float(value) for name, value in (seconds or {}).items()}
