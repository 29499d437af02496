"""Shortens the tracebacks that leave the public functions, so that users see their own lines and not the engine's."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from traceback import walk_tb
from types import FrameType, FunctionType, TracebackType
from typing import Any

from workbench.core.code import source
from workbench.core.errors import BadInput, RuleError

MOST_PLACES = 8


def with_short_traceback(function: Callable[..., Any]) -> Any:
    """Wrap a function so that interrupts and users' mistakes have short tracebacks. Other errors keep theirs."""

    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        try:
            return function(*given, **named)
        except KeyboardInterrupt as stop:
            stop.__traceback__ = stop.__context__ = stop.__cause__ = None
            vars(stop)["_render_traceback_"] = _interrupt_in_notebook
            raise
        except (BadInput, RuleError) as mistake:
            _keep_users_frames(mistake)
            if mistake.__cause__:
                _keep_users_frames(mistake.__cause__, innermost=3)  # the fault may be in the engine after all
            mistake.__suppress_context__ = True
            vars(mistake)["_render_traceback_"] = partial(_mistake_in_notebook, mistake)
            raise

    return call


def with_short_tracebacks(cls: type) -> type:
    """Apply `briefly` to a class's constructor and public methods."""
    for name, method in list(vars(cls).items()):
        if (name[0] != "_" or name == "__init__") and isinstance(method, FunctionType):
            setattr(cls, name, with_short_traceback(method))
        elif isinstance(method, classmethod):
            setattr(cls, name, classmethod(with_short_traceback(method.__func__)))
    return cls


def users_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    """Return the frames and line numbers of a traceback that are in a game, a notebook or a script, outermost first."""
    return [
        (frame, line)
        for frame, line in walk_tb(error.__traceback__)
        if not source.is_library(frame.f_code.co_filename) and not source.is_engine(frame.f_code.co_filename)
    ]


def _keep_users_frames(error: BaseException, innermost: int = 0) -> None:
    """Cut a traceback down to the user's frames, and at most `innermost` of those that their last line called."""
    steps, theirs = _steps(error), {frame for frame, _ in users_frames(error)}
    last = max((at for at, step in enumerate(steps) if step.tb_frame in theirs), default=-1)
    tail = max(last + 1, len(steps) - innermost)
    error.__traceback__ = _linked(step for at, step in enumerate(steps) if at >= tail or step.tb_frame in theirs)


def _steps(error: BaseException) -> list[TracebackType]:
    steps, step = [], error.__traceback__
    while step:
        steps.append(step)
        step = step.tb_next
    return steps


def _linked(steps: Iterable[TracebackType]) -> TracebackType | None:
    linked = None
    for step in reversed(list(steps)):
        linked = TracebackType(linked, step.tb_frame, step.tb_lasti, step.tb_lineno)
    return linked


def _mistake_in_notebook(mistake: BaseException) -> list[str]:
    """Return what Jupyter shows in place of a traceback: the message, and then the user's lines that led to it."""
    frames = users_frames(mistake)
    if mistake.__cause__:
        frames += users_frames(mistake.__cause__)[:-1]  # the message names the innermost
    places = [source.place(frame.f_code.co_filename, line, frame.f_code.co_name) for frame, line in frames]
    lines = [f"  in {place.removeprefix('<module>, ')}" for place in dict.fromkeys(reversed(places))]
    return [f"{type(mistake).__name__}: {mistake}", *lines[:MOST_PLACES]]


def _interrupt_in_notebook() -> list[str]:
    return ["KeyboardInterrupt: stopped before it finished."]
