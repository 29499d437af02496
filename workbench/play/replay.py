"""Playing a log again through today's code, or under other rules, to find the first step that differs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Literal

from workbench.core.adventure import Adventure
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.dice.old_reading import old_spelling
from workbench.core.dice.stream import fight_key
from workbench.core.errors import BadInput, RuleError
from workbench.core.files.folders import locate
from workbench.core.files.text import PathLike, about_file
from workbench.core.rules import Rules
from workbench.logs.columns import COLUMNS, STORY, Record
from workbench.logs.parsing import FORKED, gather
from workbench.logs.recording import Recording
from workbench.logs.sources import SKIPPED, sheets_at
from workbench.play.itinerary import NeedsRest, saved_lineup
from workbench.play.setup import Saved, saved_fight, stock_rules_finder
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

    def __repr__(self) -> str:
        return f"{self.file}: {self.text}"


def replay(path: PathLike, rules: Rules | None = None, adventure: Adventure | None = None) -> Replay:
    """Give a log's answers again, under its own rules or under `rules`, and say where it first goes differently.

    For a rest's log, `adventure` supplies the function.
    """
    recording = one_recording(locate(path))
    with about_file(recording.file):
        return compared(recording.file, saved_fight(recording, rules, as_recorded=False), adventure)[0]


def check_logs(
    path: PathLike, house_rules: Rules | None = None, adventures: Sequence[Adventure] = ()
) -> Iterator[Replay]:
    """Replay every log in a file, folder or zip under its recorded rules."""
    recordings, problems = gather(sheets_at(locate(path)))
    for file, row, cause in problems:
        if cause != SKIPPED:
            yield Replay(
                file,
                "another copy" if cause.endswith(FORKED) else "unreadable",
                f"Row {row}: {cause}" if row else cause,
            )
    stock_rules = stock_rules_finder()
    for recording in recordings:
        try:
            given = house_rules if house_rules and house_rules.game.name.lower() == recording.game else None
            verdict = _checked(recording.file, saved_fight(recording, given or stock_rules(recording.game)), adventures)
        except NeedsRest as need:
            verdict = Replay(recording.file, "needs its rest", str(need).split(" Resume ")[0])
        except NeedsHouseRules as need:
            verdict = Replay(recording.file, "needs house rules", str(need).split(" Pass ")[0])
        except (BadInput, RuleError) as cause:
            verdict = Replay(recording.file, "unreadable", str(cause))
        yield replace(verdict, is_rest="rest" in recording.setup)


def _checked(file: str, saved: Saved, adventures: Sequence[Adventure]) -> Replay:
    for adventure in adventures:
        with suppress(NeedsRest):
            return compared(file, saved, adventure)[0]
    return compared(file, saved)[0]


def one_recording(path: Path) -> Recording:
    recordings, problems = gather(sheets_at(path))
    if len(recordings) != 1:
        why = problems[0].cause if problems and not recordings else f"It holds {len(recordings)} fights; name one."
        raise BadInput(f"{path.name}: {why}")
    return recordings[0]


def compared(file: str, saved: Saved, adventure: Adventure | None = None) -> tuple[Replay, list[Record]]:
    """The verdict, and any rows of the last step that the log lacks because writing was cut short."""
    timeline = Timeline(saved_lineup(saved, adventure), fight_key(saved.seed, saved.number))
    table = timeline.rehearse(0, saved.entries)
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
    """Wording may change, and a game may come to report more numbers; what both have must agree."""
    shared = [name for name in now if name not in COLUMNS and name in then]
    names = [name for name in COMPARED if (then["kind"], name) != ("round", "value")] + shared
    return [name for name in names if _plain(then.get(name)) != _plain(now.get(name))]


def _plain(value: object) -> object:
    if isinstance(value, str) and value.startswith(("{", "frozenset(")):  # a set's order differs from kernel to kernel
        return sorted(re.split(r"[{},]\s*", value.casefold()))
    return old_spelling(value).casefold() or None if isinstance(value, str) else value


def _words(line: Record, other: Record | None) -> str:
    text = line.get("text") or f"{line.get('fighter')}: {line.get('topic')}"
    if line["kind"] == "round":
        text = f"{line.get('fighter')} ends the round {text}"
    is_twin = other and all(line.get(name) == other.get(name) for name in ("kind", "topic", "fighter"))
    if other and is_twin and (line["kind"] == "round" or (line.get("text") or "") == (other.get("text") or "")):
        text += " (" + ", ".join(f"{name} {line.get(name)}" for name in _differences(line, other)) + ")"
    return f"“{text}”"
