"""Caps how often anyone may call, and how many connections stay open."""

import time
from collections import Counter
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.iostream import IOStream

MOST_CONNECTIONS = 200
MOST_CALLERS = 1_000


class RateLimit:
    """A token bucket for each caller: `burst` calls at once, and then `each_second`."""

    def __init__(self, burst: int, each_second: float) -> None:
        self._burst, self._each_second = burst, each_second
        self._buckets: dict[str, tuple[float, float]] = {}  # the calls left, and when that was

    def allows(self, caller: str) -> bool:
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._each_second)
        self._buckets[caller] = (left - 1 if left >= 1 else left), now
        if len(self._buckets) > MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        return left >= 1


class CappedServer(HTTPServer):
    """When it is full, it closes the oldest connection of whoever has the most, so nobody can shut the others out."""

    def initialize(self, *given: Any, **named: Any) -> None:
        super().initialize(*given, **named)
        self._callers: dict[IOStream, str] = {}

    def handle_stream(self, stream: IOStream, address: tuple[Any, ...]) -> None:
        self._callers = {each: caller for each, caller in self._callers.items() if not each.closed()}
        if len(self._callers) >= MOST_CONNECTIONS:
            greediest = Counter(self._callers.values()).most_common(1)[0][0]
            next(each for each, caller in self._callers.items() if caller == greediest).close()
        self._callers[stream] = address[0]
        super().handle_stream(stream, address)
