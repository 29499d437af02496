"""Finding the fights in a folder that can be picked up again."""

from pathlib import Path

from workbench.core.errors import BadInput
from workbench.logs.columns import COLUMNS, FORMAT, STORY, WHOLE
from workbench.play.replay import one_recording

MOST_LOOKED_AT = 40


def unfinished_fights(folder: Path, game: str) -> dict[Path, str]:
    """Those among the latest logs that have no ending, newest first, each with a line to know it by."""
    found: dict[str, tuple[Path, str]] = {}
    files, seen = _latest(folder, game)
    for file in files:
        try:
            recording = one_recording(file)
        except BadInput:
            continue
        story = [line for line in recording.live if line.kind in STORY]
        if recording.fight not in seen and recording.game == game.lower() and story and story[-1].kind != "end":
            setup = recording.setup
            began = str(setup.get("started", ""))[:16].replace("T", " ")
            parts = (setup.get("playtest"), setup.get("matchup"), f"round {recording.get(story[-1], 'round')}", began)
            found[recording.fight] = file, " · ".join(filter(None, parts))
        seen.add(recording.fight)
    return dict(found.values())


def _latest(folder: Path, game: str) -> tuple[list[Path], set[str]]:
    """Files worth reading, and the fights that plainly ended, so that a thousand finished fights hide none."""
    dated, ended = [], set()
    for file in folder.glob("*.csv"):
        try:
            status = file.stat()
            with file.open("rb") as log:
                log.seek(max(0, status.st_size - 2_000))
                cells = log.read().rstrip(b"\n").rsplit(b"\n", 1)[-1].decode(errors="replace").split(",")
        except OSError:
            continue
        last = dict(zip(COLUMNS, cells, strict=False)) if (cells[0], cells[-1]) == (str(FORMAT), WHOLE) else {}
        if last.get("kind") == "end":
            ended.add(last["fight"])
        elif last.get("game", game).lower() == game.lower():
            dated.append((status.st_mtime, file))
    return [file for _, file in sorted(dated, reverse=True)[:MOST_LOOKED_AT]], ended
