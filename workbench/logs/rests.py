"""Leaves rests out of a list of fights, and moves their notes and debriefs to the nearest scene."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from workbench.logs.columns import STORY
from workbench.logs.recording import LogRow, Recording

FEEDBACK = ("note", "debrief")


def part_of(recording: Recording) -> int | None:
    """Return which part of its adventure a recording is, counted from 1."""
    number = str(recording.setup.get("part")).partition(" ")[0]
    return int(number) if number.isdecimal() and len(number) < 9 else None


def without_rests(recordings: Sequence[Recording]) -> list[Recording]:
    """Leave out every rest, except one that has feedback and no scene of its adventure to move that to."""
    fights: list[Recording] = []
    rests = []
    scenes: dict[str, list[tuple[int, int]]] = defaultdict(list)  # each one's part, and its place among the fights
    for recording in recordings:
        setup = recording.setup
        if "rest" in setup:
            rests.append(recording)
            continue
        if "adventure" in setup:
            scenes[setup["adventure"]].append((part_of(recording) or 0, len(fights)))
        fights.append(recording)
    for rest in rests:
        said, part = [line for line in rest.lines if line.kind in FEEDBACK], part_of(rest) or 0
        beside = scenes[rest.setup.get("adventure", "")]
        if said and beside:
            _, at = min(beside, key=lambda scene: (scene[0] > part, abs(scene[0] - part), -scene[1]))
            fights[at] = _with_feedback(fights[at], rest, said)
        elif said:
            fights.append(rest)
    order = {recording.fight: at for at, recording in enumerate(recordings)}
    return sorted(fights, key=lambda each: order[each.fight])


def _with_feedback(scene: Recording, rest: Recording, said: list[LogRow]) -> Recording:
    """Return the scene with a rest's feedback added at its last step."""
    header = [*scene.header, *(name for name in rest.places if name not in scene.places)]
    lines = [line._replace(cells=[*line.cells, *[""] * (len(header) - len(line.cells))]) for line in scene.lines]
    last = next((line for line in reversed(scene.live) if line.kind in STORY), scene.lines[-1])
    when = {name: last.cells[scene.places[name]] for name in ("fight", "step", "round")}
    for line in said:
        seq = lines[-1].seq + 1
        cells = {**{name: line.cells[at] for name, at in rest.places.items()}, **when, "seq": str(seq)}
        if line.kind == "note":
            cells["text"] = f"{cells.get('text', '')} (in the {rest.setup['rest']})".lstrip()
        lines.append(LogRow(seq, line.kind, last.step, line.row, [cells.get(name, "") for name in header]))
    return replace(scene, header=header, lines=lines)
