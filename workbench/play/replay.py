"""Replays a log through today's code, or under other rules, to find the first step that differs."""

import re
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from workbench.core.adventure import Adventure
from workbench.core.dice.stream import fight_key
from workbench.core.errors import BadInput
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file
from workbench.core.legacy import log_format_1
from workbench.core.rules import Rules
from workbench.logs.columns import COLUMNS, STORY, Record
from workbench.logs.parsing import gather
from workbench.logs.recording import Recording
from workbench.logs.sources import sheets_at
from workbench.play.adventure_plan import saved_lineup
from workbench.play.setup import SavedFight, saved_fight
from workbench.play.stepping.timeline import Timeline

COMPARED = ("kind", "topic", "fighter", "target", "side", "round", "choice", "value")


@dataclass(frozen=True)
class Replay:
    """`verdict` is "same", "differs", "needs house rules", "needs its rest" or "unreadable".

    `step` and `round` say where it differs.
    """

    file: str
    verdict: Literal["same", "differs", "needs house rules", "needs its rest", "another copy", "unreadable"]
    text: str
    step: int | None = None
    round: int | None = None
    is_rest: bool = False
    changes: tuple[str, ...] = ()  # from `check_logs`: a sentence for each value that differs today

    def __repr__(self) -> str:
        return f"{self.file}: {self.text}"


def replay(path: PathLike, rules: Rules | None = None, adventure: Adventure | None = None) -> Replay:
    """Give a log's answers again, under its own rules or under `rules`, and say where it first goes differently.

    For a rest's log, `adventure` supplies the function.
    """
    recording = one_recording(locate(path))
    with about_file(recording.file):
        return compared(recording.file, saved_fight(recording, rules, as_recorded=False), adventure)[0]


def one_recording(path: Path) -> Recording:
    recordings, problems = gather(sheets_at(path))
    if len(recordings) != 1:
        why = problems[0].cause if problems and not recordings else f"It holds {len(recordings)} fights; name one."
        raise BadInput(f"{path.name}: {why}")
    return recordings[0]


def compared(file: str, saved: SavedFight, adventure: Adventure | None = None) -> tuple[Replay, list[Record]]:
    """Replay a saved fight. Return the verdict, and any last rows that an interrupted write left out of the log."""
    timeline = Timeline(saved_lineup(saved, adventure), fight_key(saved.seed, saved.number), saved.table_class)
    table = timeline.try_out(0, saved.entries)
    today = timeline.story[: table.starts[0].lines] + table.lines
    recorded = [record for record in saved.records if record["kind"] in STORY]
    for then, now in zip_longest(recorded, today):
        if then is None:
            break
        if now is None or _differences(then, now):
            instead = _words(now, then) if now else table.mismatch or f"the question is “{table.question}”"
            text = f"Step {then['step']}, round {then['round']}: the log has {_words(then, now)}; now {instead}."
            return Replay(file, "differs", text, then["step"], then["round"]), []
    return Replay(file, "same", f"The same through all {len(saved.entries)} steps."), today[len(recorded) :]


def _differences(then: Record, now: Record) -> list[str]:
    """Return the cells that differ. Wording is ignored, and so is a game's number that only one row has."""
    shared = [name for name in now if name not in COLUMNS and name in then]
    names = [name for name in COMPARED if (then["kind"], name) != ("round", "value")] + shared
    cells = {name: (then.get(name), now.get(name)) for name in names}
    if 1 in (then.get("format"), now.get("format")):
        cells = {name: (log_format_1.comparable(a), log_format_1.comparable(b)) for name, (a, b) in cells.items()}
    return [name for name, (a, b) in cells.items() if _plain(a) != _plain(b)]


def _plain(value: object) -> object:
    if isinstance(value, str) and value.startswith(("{", "frozenset(")):  # a set's order differs from kernel to kernel
        return sorted(re.split(r"[{},]\s*", value.casefold()))
    return value.casefold() or None if isinstance(value, str) else value


def _words(line: Record, other: Record | None) -> str:
    text = line.get("text") or f"{line.get('fighter')}: {line.get('topic')}"
    if line["kind"] == "round":
        text = f"{line.get('fighter')} ends the round {text}"
    is_twin = other and all(line.get(name) == other.get(name) for name in ("kind", "topic", "fighter"))
    if other and is_twin and (line["kind"] == "round" or (line.get("text") or "") == (other.get("text") or "")):
        text += " (" + ", ".join(f"{name} {line.get(name)}" for name in _differences(line, other)) + ")"
    return f"“{text}”"
