"""The guests' web server. It serves a few fixed files and the pages that it is handed, and never touches the fight.

A page keeps one request open until something changes. That passes through any proxy as it is, and a slow page is
simply sent the latest state when it next asks.
"""

import asyncio
import hashlib
import hmac
import socket
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError
from tornado import web
from tornado.netutil import bind_sockets

from workbench.guests import messages
from workbench.guests.addresses import LOOPBACK
from workbench.guests.limits import CappedServer, RateLimit
from workbench.guests.room import LOBBY, Pages, Reply

MOST_BYTES = 16_000  # in one message
MOST_POLLS = 8  # that one seat may have open
MOST_POLLS_IN_LOBBY = 60
MOST_QUEUED = 4  # of one seat's messages, so that nobody else's waits behind more
MESSAGE_RATE, REQUEST_RATE = (20, 4.0), (100, 25.0)  # a burst, and then so many each second
POLL_SECONDS = 20.0  # proxies close a request that is silent for much longer
AWAY_AFTER = 4.0  # seconds with no request open
TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript"}
POLICY = "default-src 'none'; style-src 'self' 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
PAGE_POLICY = f"{POLICY}; script-src 'self'; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'"
NO_TABLE = "This link does not lead to a table. Ask the host for the present one."


@dataclass(frozen=True)
class Site:
    """What the server may serve, and whom it may call. None of the functions waits for the fight."""

    secret: Callable[[], str]
    has_seat: Callable[[str], bool]
    files: Mapping[str, str]  # by name
    rulebook: Callable[[], str]
    post: Callable[[str, messages.Message], Future[Reply]]
    card_secret: Callable[[], str]
    card: Callable[[], str]  # the page that shows the host the link
    should_stop: Callable[[], bool]
    stopped: Callable[[], None]


class GuestServer:
    """Listens from the moment it is made. The host's card has a port of its own, on loopback."""

    def __init__(self, site: Site, host: str, port: int) -> None:
        self.site = site
        self._sockets = bind_sockets(port, host, flags=socket.AI_NUMERICHOST)
        self._card_sockets = bind_sockets(0, LOOPBACK)
        self.port: int = self._sockets[0].getsockname()[1]
        self.card_port: int = self._card_sockets[0].getsockname()[1]
        self.pages: dict[str, dict[str, tuple[str, str]]] = {}  # each part's hash and HTML
        self.changed = asyncio.Event()
        self.polls: Counter[str] = Counter()
        self.queued: Counter[str] = Counter()
        self.last_seen: dict[str, float] = {}
        self.message_rate, self.request_rate = RateLimit(*MESSAGE_RATE), RateLimit(*REQUEST_RATE)
        self.rulebook_maker = ThreadPoolExecutor(1, "workbench-rulebook")
        self._loop, self._stopping = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="workbench-guests", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Stop listening, and return once the port is free."""
        self._call(self._stopping.set)
        self._thread.join()

    def publish(self, pages: Pages) -> None:
        hashed = {seat: {name: (_hash(html), html) for name, html in page.items()} for seat, page in pages.items()}

        def show() -> None:
            self.pages = hashed
            self.changed.set()
            self.changed = asyncio.Event()

        self._call(show)

    def in_touch(self) -> frozenset[str]:
        since = time.monotonic() - AWAY_AFTER
        return frozenset(seat for seat, seen in self.last_seen.copy().items() if self.polls[seat] or seen > since)

    def _call(self, action: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # it has stopped
            self._loop.call_soon_threadsafe(action)

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(self._serve())
        finally:
            self.rulebook_maker.shutdown(wait=False, cancel_futures=True)
            self.site.stopped()

    async def _serve(self) -> None:
        servers = [self._listen(_Guests, self._sockets), self._listen(_HostsCard, self._card_sockets)]
        while not (self._stopping.is_set() or self.site.should_stop()):
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), 0.2)
        for server in servers:
            server.stop()
            await server.close_all_connections()

    def _listen(self, handler: type[web.RequestHandler], sockets: list[socket.socket]) -> CappedServer:
        # Tornado would log each address, secret and all, into the notebook.
        routes: Any = [(".*", handler, {"server": self})]
        application = web.Application(routes, compress_response=True, log_function=lambda handler: None)
        server = CappedServer(
            application,
            max_body_size=4 * MOST_BYTES,
            max_header_size=MOST_BYTES,
            idle_connection_timeout=60,
            body_timeout=10,
        )
        server.add_sockets(sockets)
        return server


class _Handler(web.RequestHandler):
    def initialize(self, server: GuestServer) -> None:
        self._server = server

    def set_default_headers(self) -> None:
        self.clear_header("Server")
        self.set_header("Cache-Control", "no-store")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Content-Security-Policy", f"{POLICY}; sandbox")

    def log_exception(self, *error: Any) -> None:
        pass  # for the same reason that nothing else is logged

    def _refuse(self, status: int, why: str) -> None:
        self.set_status(status)
        if self.request.method == "POST":
            self.finish({"refused": why})
        else:
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            self.finish(why)


class _HostsCard(_Handler):
    def get(self) -> None:
        if _is_same(self.request.path, f"/{self._server.site.card_secret()}"):
            self.finish(self._server.site.card())
        else:
            self._refuse(404, "Press “Players” in the stepper to see the link.")


class _Guests(_Handler):
    """Answers at `SECRET/NAME` in any folder, so a proxy may pass its own folder on or strip it."""

    def prepare(self) -> None:
        server, (*_, self._link, self._name) = self._server, ["", *self.request.path.split("/")]
        self._seat = self.request.headers.get("X-Seat", LOBBY)
        self._gone = asyncio.Event()
        is_seated = server.site.has_seat(self._seat)
        self._caller = self._seat if is_seated else str(self.request.remote_ip)
        if _is_same(self._name, server.site.secret()):
            self.redirect(f"{self._name}/")
        elif not self._has_link:
            self._refuse(404, NO_TABLE)
        elif not server.request_rate.allows(self._caller):
            self._refuse(429, "Too many requests. Wait a moment.")
        elif len(self.request.body) > MOST_BYTES:
            self._refuse(413, "That message is too long.")

    @property
    def _has_link(self) -> bool:
        return _is_same(self._link, self._server.site.secret())

    @property
    def _has_place(self) -> bool:
        return self._seat == LOBBY or self._server.site.has_seat(self._seat)

    def on_connection_close(self) -> None:
        if hasattr(self, "_gone"):
            self._gone.set()

    async def get(self) -> None:
        server, name = self._server, self._name or "index.html"
        if name == "rules":
            self.finish(await asyncio.wrap_future(server.rulebook_maker.submit(server.site.rulebook)))
        elif name in server.site.files:
            self.set_header("Content-Type", f"{TYPES[name.rpartition('.')[2]]}; charset=utf-8")
            self.set_header("Content-Security-Policy", PAGE_POLICY)
            self.finish(server.site.files[name])
        else:
            self._refuse(404, NO_TABLE)

    async def post(self) -> None:
        try:
            if self._name == "poll":
                await self._poll(messages.Poll.model_validate_json(self.request.body).have)
            elif self._name == "send":
                await self._send(messages.MESSAGES.validate_json(self.request.body))
            else:
                self._refuse(404, NO_TABLE)
        except ValidationError:
            self._refuse(400, "That message is too long, or is not one that the table knows.")

    async def _send(self, message: messages.Message) -> None:
        server, caller = self._server, self._caller
        if server.queued[caller] >= (MOST_QUEUED if caller == self._seat else 5 * MOST_QUEUED):
            return self._refuse(429, "Too many messages at once. Wait a moment.")
        if not server.message_rate.allows(caller):
            return self._refuse(429, "Too many messages. Wait a moment.")
        server.queued[caller] += 1
        try:
            self.finish(await asyncio.wrap_future(server.site.post(self._seat, message)))
        finally:
            server.queued[caller] -= 1

    async def _poll(self, have: Mapping[str, str]) -> None:
        """Reply with the parts that differ from those the page has, as soon as there are any."""
        server, seat, due = self._server, self._seat, time.monotonic() + POLL_SECONDS
        if not self._has_place:
            return self._refuse(403, "You no longer have a seat at this table.")
        if server.polls[seat] >= (MOST_POLLS_IN_LOBBY if seat == LOBBY else MOST_POLLS):
            return self._refuse(429, "This seat is open in too many tabs.")
        server.polls[seat] += 1
        server.last_seen[seat] = time.monotonic()
        try:
            while self._has_link and self._has_place and not self._gone.is_set():
                news = {name: part for name, part in server.pages.get(seat, {}).items() if have.get(name) != part[0]}
                if news or time.monotonic() >= due:
                    self.finish({"parts": news})
                    return None
                waits = [asyncio.ensure_future(each.wait()) for each in (server.changed, self._gone)]
                await asyncio.wait(waits, timeout=due - time.monotonic(), return_when=asyncio.FIRST_COMPLETED)
                for each in waits:
                    each.cancel()
            self.finish({"parts": {}})  # The page asks again, and is told why it is refused.
        finally:
            server.polls[seat] -= 1
            server.last_seen[seat] = time.monotonic()


def _is_same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())


def _hash(html: str) -> str:
    return hashlib.sha256(html.encode(errors="replace")).hexdigest()[:16]
