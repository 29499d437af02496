"""Finds the latest fights in a folder of logs, so that they can be opened again."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import BadInput
from workbench.core.files.text import file_stem
from workbench.logs.columns import COLUMNS, STORY
from workbench.logs.recording import Recording
from workbench.play.replay import one_recording

MOST_UNFINISHED = 40
MOST_FINISHED = 20
TAIL = 100_000  # bytes: enough to reach the ending, past every player's debrief
HEAD = 32_000  # bytes: enough to reach the setup rows that say which adventure a fight belongs to
ADVENTURE_PART = re.compile(rb",setup,adventure,+([^,]+),.*\n.*,setup,part,+'?(\d+) of (\d+),")


class Recent(NamedTuple):
    file: Path
    game: str
    words: str  # a one-line description
    is_over: bool
    is_adventure: bool = False
    is_rewound: bool = False  # its ending was undone, and nothing has been played since


def recent_fights(folder: Path) -> list[Recent]:
    """Return the latest fights, newest first, each from its latest file.

    Finished and unfinished fights have separate limits, so neither crowds out the other. An adventure is one entry,
    which counts as unfinished between its parts. A part whose ending was undone has an entry of its own.
    """
    room, seen, found = {False: MOST_UNFINISHED, True: MOST_FINISHED}, set(), []
    for file in _newest_first(folder):
        fight, seems_over = _peek(file)
        if fight in seen or not room[seems_over]:
            seen.add(fight)
            continue
        room[seems_over] -= 1
        with suppress(BadInput):
            recording = one_recording(file)
            whole = recording.setup.get("adventure") or recording.fight
            described = _described(file, recording)
            if whole not in seen or (described.is_rewound and recording.fight not in seen):
                found.append(described)
            seen |= {whole, recording.fight}
    return found


def latest_log(folder: Path, game: str) -> Recording | None:
    """Return the newest readable log of a game, if there is one among the latest."""
    for file in [each for each in _newest_first(folder) if each.name.startswith(file_stem(game))][:MOST_FINISHED]:
        with suppress(BadInput):
            if (recording := one_recording(file)).game == game.lower():
                return recording
    return None


def logs_of_adventure(folder: Path, adventure: str) -> list[tuple[Path, Recording]]:
    """Return the logs whose setup mentions this adventure's id, newest first."""
    found = []
    for file in _newest_first(folder):
        with suppress(OSError, BadInput), file.open("rb") as log:
            if adventure.encode(errors="replace") in log.read(HEAD):
                found.append((file, one_recording(file)))
    return found


def log_in_words(file: Path) -> str:
    """Return a one-line description of a log, or its file name if it cannot be read."""
    with suppress(BadInput):
        return _described(file, one_recording(file)).words
    return file.name


def _newest_first(folder: Path) -> list[Path]:
    dated = []
    for file in folder.glob("*.csv"):
        with suppress(OSError):
            dated.append((file.stat().st_mtime_ns, file))
    return [file for _, file in sorted(dated, reverse=True)]


def _peek(file: Path) -> tuple[str, bool]:
    """Return the fight's or adventure's id and whether it seems to have ended, reading only the file's two ends."""
    with suppress(OSError), file.open("rb") as log:
        leg = ADVENTURE_PART.search(log.read(HEAD))
        log.seek(max(0, file.stat().st_size - TAIL))
        for line in reversed(log.read().splitlines()):
            row = dict(zip(COLUMNS, line.decode(errors="replace").split(",", 12), strict=False))
            if row.get("kind") in (*STORY, "undo"):
                goes_on = leg and leg[2] != leg[3] and row.get("side") == "0"
                whole = leg[1].decode(errors="replace") if leg and row["kind"] != "undo" else row["fight"]
                return whole, row["kind"] == "end" and not goes_on
    return str(file), False


def _described(file: Path, recording: Recording) -> Recent:
    last = next((line for line in reversed(recording.live) if line.kind in STORY), None)
    is_over, setup = bool(last and last.kind == "end"), recording.setup
    in_round = last and recording.get(last, "round")
    state = recording.get(last, "text") if last and is_over else f"unfinished, round {in_round or 1}"
    if is_rewound := _is_rewound(recording):
        state = f"finished, then undone to round {in_round or 1}"
    began = str(setup.get("started", ""))[:16].replace("T", " ")
    leg = f"{setup.get('adventure name') or 'adventure'}, part {setup.get('part')}" if "adventure" in setup else ""
    if leg and last and is_over and ("rest" in setup or recording.get(last, "side") == 0):
        is_over = len(set(str(setup.get("part")).split(" of "))) == 1
    parts = (
        setup.get("playtest"),
        leg,
        setup.get("rest") or setup.get("challenge") or setup.get("matchup"),
        state,
        began,
    )
    return Recent(file, recording.game, " · ".join(filter(None, parts)), is_over, bool(leg), is_rewound)


def _is_rewound(recording: Recording) -> bool:
    kinds = (line.kind for line in reversed(recording.lines) if line.kind in STORY or line.kind == "undo")
    return next(kinds, "") == "undo" and next((kind for kind in kinds if kind != "undo"), "") == "end"
