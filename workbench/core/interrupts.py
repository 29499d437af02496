"""An interrupt is nobody's mistake, so it shows none of our lines."""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any


def briefly(function: Callable[..., Any]) -> Any:
    @wraps(function)
    def call(*given: Any, **named: Any) -> Any:
        try:
            return function(*given, **named)
        except KeyboardInterrupt as stop:
            stop.__traceback__ = stop.__context__ = stop.__cause__ = None
            vars(stop)["_render_traceback_"] = _for_a_notebook
            raise

    return call


def with_brief_methods(cls: type) -> type:
    for name, method in list(vars(cls).items()):
        if name[0] != "_" and isinstance(method, FunctionType):
            setattr(cls, name, briefly(method))
        elif isinstance(method, classmethod):
            setattr(cls, name, classmethod(briefly(method.__func__)))
    return cls


def _for_a_notebook() -> list[str]:
    return ["KeyboardInterrupt: stopped before it finished."]
