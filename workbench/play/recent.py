"""Finding the latest fights in a folder, to pick up again or look back on."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbench.core.errors import BadInput
from workbench.logs.columns import COLUMNS, STORY
from workbench.logs.recording import Recording
from workbench.play.replay import one_recording

MOST_UNFINISHED = 40
MOST_FINISHED = 20
TAIL = 100_000  # bytes: enough to see past a table's worth of debriefs to the ending


class Recent(NamedTuple):
    file: Path
    game: str
    words: str  # a line to know it by
    is_over: bool


def recent_fights(folder: Path) -> list[Recent]:
    """Newest first, and each from its latest file. A thousand finished fights hide no unfinished one."""
    room, seen, found = {False: MOST_UNFINISHED, True: MOST_FINISHED}, set(), []
    for file in _newest_first(folder):
        fight, seems_over = _glance(file)
        if fight in seen or not room[seems_over]:
            seen.add(fight)
            continue
        room[seems_over] -= 1
        with suppress(BadInput):
            recording = one_recording(file)
            if recording.fight not in seen:
                found.append(_described(file, recording))
            seen.add(recording.fight)
    return found


def _newest_first(folder: Path) -> list[Path]:
    dated = []
    for file in folder.glob("*.csv"):
        with suppress(OSError):
            dated.append((file.stat().st_mtime_ns, file))
    return [file for _, file in sorted(dated, reverse=True)]


def _glance(file: Path) -> tuple[str, bool]:
    """The fight's id and whether it has ended, as far as the last rows of an untouched log show."""
    with suppress(OSError), file.open("rb") as log:
        log.seek(max(0, file.stat().st_size - TAIL))
        for line in reversed(log.read().splitlines()):
            row = dict(zip(COLUMNS, line.decode(errors="replace").split(",", 8), strict=False))
            if row.get("kind") in (*STORY, "undo"):
                return row["fight"], row["kind"] == "end"
    return str(file), False


def _described(file: Path, recording: Recording) -> Recent:
    last = next((line for line in reversed(recording.live) if line.kind in STORY), None)
    is_over, setup = bool(last and last.kind == "end"), recording.setup
    in_round = last and recording.get(last, "round")
    state = recording.get(last, "text") if last and is_over else f"unfinished, round {in_round or 1}"
    began = str(setup.get("started", ""))[:16].replace("T", " ")
    parts = (setup.get("playtest"), setup.get("matchup"), state, began)
    return Recent(file, recording.game, " · ".join(filter(None, parts)), is_over)
