"""Joins a stepper to its guests: it starts and resumes the invitation, and shares the questions with them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from workbench.core.errors import BadInput
from workbench.core.files.folders import home
from workbench.core.rules import Rules
from workbench.guests.memory import Address, MemoryFile
from workbench.guests.room import Pages, Room
from workbench.play import FIGHT_LOCK, Fight, Question
from workbench.widgets.fight.hosting.guest_bar import GuestBar
from workbench.widgets.fight.hosting.guest_pages import GuestPages, page_files, rulebook_page
from workbench.widgets.fight.questions.answer_route import AnswerRoute
from workbench.widgets.parts.elements import render
from workbench.widgets.parts.panel import Panel

if TYPE_CHECKING:
    from workbench.guests.invitation import Invitation


class Hosting(AnswerRoute):
    """`fight_on_show` and `rules` say what the stepper shows, and `follow` redraws it if a guest has changed that."""

    def __init__(
        self,
        panel: Panel,
        fight_on_show: Callable[[], Fight | None],
        rules: Callable[[], Rules],
        follow: Callable[[], None],
    ) -> None:
        self._panel, self._fight_on_show, self._rules, self._follow = panel, fight_on_show, rules, follow
        self._home, self._pages = home(), GuestPages()
        self._invitation: Invitation | None = None
        self._file: MemoryFile | None = None
        self.address = Address()  # where the button invites
        self.bar = GuestBar(panel, self.invite)

    @property
    def invitation(self) -> "Invitation | None":
        return self._invitation if self._invitation and self._invitation.is_open else None

    def invite(self, address: Address | None = None) -> "Invitation":
        """Start listening, and show the link. If it is listening already, only a new address changes anything."""
        with FIGHT_LOCK:
            self.address = address or self.address
            invitation = self.invitation
            if not invitation or invitation.address != self.address:
                invitation = self._open(None, self.address)
            self.bar.show(invitation, is_unfolded=True)
            return invitation

    def invite_at(self, host: object, port: object, public_url: object) -> "Invitation":
        from workbench.guests.addresses import checked_address

        address = checked_address(host, port, public_url)
        return self.invite(None if address == Address() else address)

    def hand_over(self, other: "Hosting") -> None:
        other.address = self.address
        if self.invitation and not other.invitation:
            self.suspend()
            other.bar.show(other._open(self._file, self.address))

    def resume(self, fight: Fight) -> None:
        """Bring back the guests, if this fight had some when its page or kernel was lost."""
        file = MemoryFile.left_open(self._home, fight.view.id)
        if file and not (self.invitation and self._file and self._file.path == file.path):
            try:
                with FIGHT_LOCK:
                    invitation = self._open(file, None)
                    self.bar.show(invitation, is_unfolded=invitation.has_moved)
            except BadInput as cause:
                self.warn(f"The players could not be brought back. {cause}")

    def suspend(self) -> None:
        if self.invitation:
            self.invitation.suspend()

    def _open(self, file: MemoryFile | None, address: Address | None) -> "Invitation":
        from workbench.guests.invitation import Invitation  # which brings in the server

        self.suspend()
        try:
            if file:
                file.take_over()
            self._file = file or MemoryFile.free(self._home)
        except OSError as cause:
            raise BadInput(f"There is nowhere private to keep the link's secret: {cause}.") from None
        self._invitation = Invitation(self, self._file, address)
        self.address = self._invitation.address
        return self._invitation

    # The stepper's own answers

    def own_share(self, asked: list[Question]) -> list[Question]:
        """Stop before a choice that is someone else's, so that Go does not answer a guest's reaction too."""
        if not (self.invitation and asked) or asked[0].is_chance:
            return asked
        holder = self.invitation.room.seating.holder

        def is_the_hosts(question: Question) -> bool:
            return question.seat >= 0 and not holder(question.fighter) and not holder(asked[0].fighter)

        return list(takewhile(lambda each: each.seat == asked[0].seat or is_the_hosts(each), asked))

    def remark(self, question: Question) -> str:
        desk = self.invitation.room.desk if self.invitation else None
        return desk.status(question) if desk and desk.fight is self._fight_on_show() else ""

    def submit(self, fight: Fight, answers: Sequence[tuple[Question, Any]]) -> None:
        if not self.invitation:
            super().submit(fight, answers)
            return
        room = self.invitation.room
        with room.changing():
            assert room.desk
            room.desk.answer_as_host(answers)

    # What the invitation calls

    def fight_on_show(self) -> Fight | None:
        return self._fight_on_show()

    def pages(self, room: Room) -> Pages:
        return self._pages.draw(room, self._rules())

    def follow(self) -> None:
        self._follow()
        self.bar.show(self.invitation)

    def warn(self, text: str) -> None:
        self._panel.say(text, "error")

    def files(self) -> Mapping[str, str]:
        return page_files()

    def rulebook(self) -> str:
        with FIGHT_LOCK:  # Its worked examples are played.
            return rulebook_page(self._rules())

    def card(self, url: str, qr_code: Markup) -> str:
        return render("guest/link.html", url=url, qr_code=qr_code)

    def lost_guests(self) -> None:
        def redraw() -> None:
            with FIGHT_LOCK:
                if self._panel in Panel.all_open:
                    self.follow()

        threading.Thread(target=redraw, name="workbench-guests-gone", daemon=True).start()
