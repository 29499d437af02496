"""Following the designer's code line by line, to say where two runs part or where a global changes."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeAlias

from workbench.core.code import source
from workbench.core.code.outline import outline
from workbench.core.code.walk import SCALARS
from workbench.core.code.watch import Watch
from workbench.core.fighter import Fighter

Line: TypeAlias = tuple[str, int, str]
Play: TypeAlias = Callable[[], object]  # gives what came of it, as plain data
MOST_LINES = 50_000


def follow(play: Play, after: Callable[[Line, FrameType, Any], None]) -> None:
    """`after` hears of each line once it has run, with its frame and any answer that it returned."""
    running: dict[FrameType, int] = {}
    left = MOST_LINES

    def trace(frame: FrameType, event: str, given: Any) -> Any:
        nonlocal left
        code = frame.f_code
        if not left or not _is_theirs(frame):
            return None
        left -= 1
        if event == "call" and frame.f_back and _is_theirs(caller := frame.f_back):
            after((caller.f_code.co_filename, caller.f_lineno, caller.f_code.co_name), frame, None)
        elif line := running.pop(frame, 0):
            after((code.co_filename, line, code.co_name), frame, given if event == "return" else None)
        if event == "line":
            running[frame] = frame.f_lineno
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        play()
    finally:
        sys.settrace(before)


def _is_theirs(frame: FrameType) -> bool:
    name = frame.f_code.co_filename
    return not (source.is_engine(name) or source.is_library(name) or "__create_fn__" in frame.f_code.co_qualname)


def steps_of(play: Play) -> list[tuple[Line, Any]]:
    steps: list[tuple[Line, Any]] = []

    def note(line: Line, frame: FrameType, answer: Any) -> None:
        steps.append((line, [frame.f_lineno, *map(_glance, (answer, *frame.f_locals.values()))]))

    follow(play, note)
    return steps


def _glance(value: Any) -> Any:
    return (
        [each for each in vars(value).values() if type(each) in SCALARS]
        if isinstance(value, Fighter)
        else outline(value)
    )


def lines_that_change(play: Play, watch: Watch) -> dict[str, Line]:
    """The first line to change each thing that is watched."""
    found: dict[str, Line] = {}
    already = set(watch.changes())

    def note(line: Line, frame: FrameType, answer: Any) -> None:
        found.update({name: line for name in watch.changes() if name not in found and name not in already})

    follow(play, note)
    return found
