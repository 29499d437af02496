"""Defines `Invitation`, which is what `stepper.invite()` returns."""

import io
import time
from collections.abc import Mapping
from typing import Any, Protocol

import segno
from markupsafe import Markup

from workbench.core.errors import BadInput
from workbench.guests.addresses import LOOPBACK, base_url, is_loopback, listening_host
from workbench.guests.memory import Address, InvitationMemory, MemoryFile, new_secret
from workbench.guests.room import Room, Stage
from workbench.guests.server import GuestServer, Site

CARD = Markup(
    '<iframe class="wb-link-card" title="The link for players" src="{}" width="320" height="330"'
    ' style="max-width:100%;border:0;border-radius:12px;background:#fff"></iframe>'
)


class Host(Stage, Protocol):
    """What an invitation needs of the host's stepper, besides what its room does."""

    def files(self) -> Mapping[str, str]: ...

    def rulebook(self) -> str: ...

    def card(self, url: str, qr_code: Markup) -> str: ...

    def lost_guests(self) -> None:
        """Note that the invitation has stopped. This is called on the server's thread, and must not wait."""


class Link(str):
    """The guests' link. As a cell's result it shows as a card, which keeps it out of the saved notebook."""

    card = Markup()

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        printer.text("<the link for players; print it to see it here>")

    def _repr_html_(self) -> str:
        return str(self.card)


class Invitation:
    """An open table. `url` is the link to give out, and `guests` says who has which fighters.

    With no `address`, it listens where the invitation in `file` last did.
    """

    def __init__(self, stage: Host, file: MemoryFile, address: Address | None) -> None:
        self._stage, self._file, self._card_secret = stage, file, new_secret()
        memory = file.read()
        if not memory.is_tonights:
            memory = InvitationMemory(secret=memory.secret, port=memory.port)
        self._memory, self.address = memory, address or memory.address
        self.room = Room(stage, file, memory)
        self.is_open, self.has_moved = True, False
        try:
            self._host = listening_host(self.address)
            self._server = self._listen()
        except BaseException:
            file.release()
            raise
        self._base = base_url(self.address, self._host, self._server.port)
        memory.address, memory.port, memory.is_open = self.address, self._server.port, True
        self._server.start()
        try:
            self.room.open(self._server.publish, self._server.in_touch)
        except BaseException:
            self.suspend()
            raise

    def _listen(self) -> GuestServer:
        stage, memory = self._stage, self._memory
        site = Site(
            secret=lambda: memory.secret,
            has_seat=lambda secret: bool(self.room.seating.with_secret(secret)),
            files=stage.files(),
            rulebook=stage.rulebook,
            post=self.room.post,
            card_secret=lambda: self._card_secret,
            card=lambda: stage.card(self.url, Markup(segno.make(self.url).svg_inline(omitsize=True))),
            should_stop=lambda: self._file.is_wanted,
            stopped=self._stopped,
        )
        try:
            return GuestServer(site, self._host, self.address.port or memory.port)
        except OSError as cause:
            if self.address.port or not memory.port:
                where = f"{self._host}, port {self.address.port}" if self.address.port else self._host
                raise BadInput(f"Players cannot be invited at {where}: {cause.strerror or cause}.") from None
        memory.port, self.has_moved = 0, bool(memory.guests)  # Another program has taken last time's port.
        return self._listen()

    def _stopped(self) -> None:
        self.room.close()
        self.is_open = False
        self._file.release()
        self._stage.lost_guests()

    @property
    def url(self) -> str:
        link = Link(f"{self._base}/{self._memory.secret}/")
        link.card = self.card
        return link

    @property
    def card(self) -> Markup:
        """A frame that shows the link and its QR code. It holds neither, because widgets can be saved in a notebook."""
        return CARD.format(f"http://{LOOPBACK}:{self._server.card_port}/{self._card_secret}")

    @property
    def reach(self) -> str:
        """A sentence that says who can reach the table."""
        if self.address.public_url:
            return "Open to anyone who has the link, through your public address."
        if is_loopback(self._host):
            return "Listening on this computer only, so phones cannot reach it."
        return f"Listening on the network, at {self._host}: anyone there who has the link can join."

    @property
    def guests(self) -> dict[str, list[str]]:
        """Each guest's name, and the fighters that they play."""
        return {each.name: list(each.fighters) for each in self.room.seating.guests}

    def assign(self, fighter: str, guest: str | None, keep: bool = False) -> None:
        """Give a fighter to a guest, or with None take it back. With `keep=True`, no guest can then take it."""
        room = self.room
        with room.changing():
            if not room.fight or room.is_paused:
                raise BadInput("There are no fighters to give out until a fight has begun.")
            name = room.fight.fighter(fighter).name
            room.seating.assign(name, None if guest is None else room.seating.named(guest), keep and guest is None)
            if guest is not None and room.fight.view.control(name).by != "person":
                room.fight.run(name, "person", "hand")

    def remove(self, guest: str) -> None:
        """End a guest's seat. They can join again, unless the link is replaced too."""
        with self.room.changing():
            self.room.seating.guests.remove(self.room.seating.named(guest))

    def replace_link(self) -> str:
        """Make a new link, and shut out the old one. A guest who opens the new one is back in their seat."""
        with self.room.changing():
            self._memory.secret, self._card_secret = new_secret(), new_secret()
        return self.url

    def wait(self) -> None:
        """Keep a script running until `close` is called or Ctrl-C is pressed."""
        try:
            while self.is_open:
                time.sleep(0.2)
        except KeyboardInterrupt:
            self.suspend()

    def close(self) -> None:
        """Stop listening. The link and the seats are kept for the next invitation."""
        if self.is_open:
            with self.room.changing():
                self._memory.is_open = False
        self.suspend()

    def suspend(self) -> None:
        """Stop listening until the fight is resumed."""
        self.room.close()
        self._server.stop()

    def as_text(self) -> str:
        """Return the QR code and the link, for a terminal."""
        segno.make(self.url).terminal(code := io.StringIO(), compact=True)
        return f"{code.getvalue()}Players join at {self.url}\n{self.reach}"

    def _repr_html_(self) -> str | None:
        return str(self.card) if self.is_open else None

    def __repr__(self) -> str:
        return "<invitation: its link is in .url>" if self.is_open else "<invitation: closed>"
