"""Traces the designer's code line by line, to find where two runs diverge or where a global changes."""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any, TypeAlias

from workbench.core.code import source
from workbench.core.code.change_detector import ChangeDetector
from workbench.core.code.plain_state import outline
from workbench.core.code.walk import SCALARS
from workbench.core.fighter import Fighter

SourceLine: TypeAlias = tuple[str, int, str]
Play: TypeAlias = Callable[[], object]  # plays something, and returns the result as plain data
MOST_LINES = 50_000


def follow(play: Play, after: Callable[[SourceLine, FrameType, Any], None]) -> None:
    """Runs `play`, and calls `after` when each line has run, with its frame and any value that it returned."""
    running: dict[FrameType, int] = {}
    left = MOST_LINES

    def trace(frame: FrameType, event: str, given: Any) -> Any:
        nonlocal left
        code = frame.f_code
        if not left or not _is_designers(frame):
            return None
        left -= 1
        if event == "call" and frame.f_back and _is_designers(caller := frame.f_back):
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


def _is_designers(frame: FrameType) -> bool:
    name = frame.f_code.co_filename
    return not (source.is_engine(name) or source.is_library(name) or "__create_fn__" in frame.f_code.co_qualname)


def steps_of(play: Play) -> list[tuple[SourceLine, Any]]:
    """Returns every line that runs, each with a summary of the local variables after it."""
    steps: list[tuple[SourceLine, Any]] = []

    def note(line: SourceLine, frame: FrameType, answer: Any) -> None:
        steps.append((line, [frame.f_lineno, *map(_summary, (answer, *frame.f_locals.values()))]))

    follow(play, note)
    return steps


def _summary(value: Any) -> Any:
    return (
        [each for each in vars(value).values() if type(each) in SCALARS]
        if isinstance(value, Fighter)
        else outline(value)
    )


def lines_that_change(play: Play, detector: ChangeDetector) -> dict[str, SourceLine]:
    """Returns the first line that changes each of the watched values, by the value's name."""
    found: dict[str, SourceLine] = {}
    already = set(detector.changes())

    def note(line: SourceLine, frame: FrameType, answer: Any) -> None:
        found.update({name: line for name in detector.changes() if name not in found and name not in already})

    follow(play, note)
    return found
