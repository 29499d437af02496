"""Debounces input: ignores double clicks, and waits for keystrokes that arrive after Enter."""

import asyncio
import threading
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any

import ipywidgets as w

DOUBLE_CLICK = 0.35  # seconds

QUIET = 0.25  # the browser can send Enter ahead of the digit typed just before it, and 10 must not be read as 1


class Pace:
    """Drops a click that closely follows another, since it would land on the next question's button."""

    def __init__(self) -> None:
        self._last = float("-inf")

    def allows(self, clicked: float) -> bool:
        is_double = 0 <= clicked - self._last < DOUBLE_CLICK
        if not is_double:
            self._last = clicked
        return not is_double


class PacedButton(w.Button):
    def __init__(self, pace: Pace, label: str, clicked: Callable[[], object], *classes: str) -> None:
        super().__init__(description=label, _dom_classes=classes)
        self._pace = pace
        self.on_click(lambda _: clicked() if self.comm else None)

    def _handle_msg(self, message: dict[str, Any]) -> None:
        # Use the browser's timestamp, so that it does not matter how long the kernel spent on the first click.
        sent = message.get("header", {}).get("date")
        is_click = message["content"]["data"]["method"] == "custom"
        if not is_click or self._pace.allows(sent.timestamp() if isinstance(sent, datetime) else time.time()):
            super()._handle_msg(message)


class Typing:
    """Listens for Enter in text boxes, and delays the action until the last keystroke has surely arrived."""

    def __init__(self) -> None:
        self._last_keystroke = 0.0

    def listen(self, box: w.Text, entered: Callable[[], object]) -> None:
        box.observe(lambda _: setattr(self, "_last_keystroke", time.monotonic()), "value")
        box.on_msg(lambda box, content, buffers: entered() if content.get("event") == "submit" else None)

    def when_quiet(self, action: Callable[[], object]) -> None:
        wait = self._last_keystroke + QUIET - time.monotonic()
        if wait > 0:
            _later(wait, lambda: self.when_quiet(action))
        else:
            action()


def _later(wait: float, action: Callable[[], object]) -> None:
    try:
        threading.Timer(wait, action).start()
    except RuntimeError:  # a browser has no threads
        asyncio.get_running_loop().call_later(wait, action)
