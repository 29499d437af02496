"""The one lock under which fights change, since guests answer on another thread than the notebook's.

It is shared by all fights, because the parts of an adventure depend on each other and share their copy of the rules.
"""

import threading
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

FIGHT_LOCK = threading.RLock()
Given = ParamSpec("Given")
Returned = TypeVar("Returned")


def locked(method: Callable[Given, Returned]) -> Callable[Given, Returned]:
    """Make a method hold the lock from start to finish."""

    @wraps(method)
    def holding(*given: Given.args, **named: Given.kwargs) -> Returned:
        with FIGHT_LOCK:
            return method(*given, **named)

    return holding
