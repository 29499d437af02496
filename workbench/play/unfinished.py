"""Finding the fights in a folder that can be picked up again."""

from pathlib import Path

from workbench.core.errors import BadInput
from workbench.core.files import file_stem
from workbench.logs.columns import STORY
from workbench.play.replay import one_recording

MOST_LOOKED_AT = 40


def unfinished_fights(folder: Path, game: str) -> dict[Path, str]:
    """Those among the latest logs that have no ending, newest first, each with a line to know it by."""
    found: dict[str, tuple[Path, str]] = {}
    seen: set[str] = set()
    for file in _latest(folder, game):
        try:
            recording = one_recording(file)
        except BadInput:
            continue
        story = [line for line in recording.live if line.kind in STORY]
        if recording.fight not in seen and recording.game == game.lower() and story and story[-1].kind != "end":
            setup = {
                recording.get(line, "topic"): recording.get(line, "text")
                for line in recording.live
                if line.kind == "setup"
            }
            began = str(setup.get("started", ""))[:16].replace("T", " ")
            parts = (setup.get("playtest"), setup.get("matchup"), f"round {recording.get(story[-1], 'round')}", began)
            found[recording.fight] = file, " · ".join(filter(None, parts))
        seen.add(recording.fight)
    return dict(found.values())


def _latest(folder: Path, game: str) -> list[Path]:
    """Files that plainly end with an ending are passed over, so that a thousand finished fights hide none."""
    dated = []
    for file in folder.glob("*.csv"):
        try:
            status = file.stat()
            with file.open("rb") as log:
                log.seek(max(0, status.st_size - 2_000))
                last = log.read().rstrip(b"\n").rsplit(b"\n", 1)[-1]
        except OSError:
            continue
        cells = last.split(b",")
        is_whole = cells[0] == b"1" and cells[-1] == b"ok" and len(cells) > 8
        if not (is_whole and (cells[7] == b"end" or file_stem(cells[1].decode(errors="replace")) != file_stem(game))):
            dated.append((status.st_mtime, file))
    return [file for _, file in sorted(dated, reverse=True)[:MOST_LOOKED_AT]]
