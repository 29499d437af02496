"""The host's controls: a button that invites players, and then the link, the guests and who has whom."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as w
from markupsafe import Markup

from workbench.play import Fight
from workbench.widgets.parts.elements import column, fill, html, notice, render, row
from workbench.widgets.parts.panel import Panel

if TYPE_CHECKING:
    from workbench.guests.invitation import Invitation

FREE, KEPT = "free", "kept"
MOVED = (
    "Another program has taken last time's port, so the link has changed. Remove the guests, and have them join again."
)
NO_CARD = "No code here? Then Jupyter is on another computer: print(stepper.invite().url) gives the link."


class GuestBar:
    def __init__(self, panel: Panel, invite: Callable[[], object]) -> None:
        self._panel, self._invite = panel, invite
        self._invitation: Invitation | None = None
        self._is_unfolded = False
        self._drawn: dict[str, object] = {}  # what each part was last drawn from
        self._summary, self._card, self._seats, self._actions = html(classes="wb-grow"), html(), column(), row()
        self._buttons = row()
        link = column(self._card, html(NO_CARD, "wb-meaning"), classes="wb-guest-link")
        self._details = row(
            link, column(self._seats, self._actions, classes="wb-guest-seats"), classes="wb-guest-details"
        )
        style = html(Markup("<style>{}</style>").format(render("hosting.css")), "wb-style")
        self.box = column(style, row(self._summary, self._buttons), self._details, classes="wb-guests")
        self.show(None)

    def show(self, invitation: "Invitation | None", is_unfolded: bool | None = None) -> None:
        """Redraw whatever has changed, and nothing else, so that a list which the host has open stays open."""
        self._invitation = invitation
        self._is_unfolded = bool(invitation) and (self._is_unfolded if is_unfolded is None else is_unfolded)
        (self.box.add_class if invitation else self.box.remove_class)("wb-inviting")
        self._details.layout.display = None if self._is_unfolded else "none"
        self._summary.value = self._summary_html(invitation) if invitation else ""
        self._card.value = invitation.card if invitation and self._is_unfolded else ""
        if self._has_changed("buttons", (invitation, self._is_unfolded)):
            fill(self._buttons, self._main_buttons())
            fill(self._actions, self._action_buttons(invitation) if invitation and self._is_unfolded else [])
        holders = self._holders(invitation) if invitation and self._is_unfolded else None
        if self._has_changed("seats", (invitation, holders, invitation and list(invitation.guests))):
            fill(self._seats, self._seat_lines(invitation, holders) if invitation and holders is not None else [])

    def _has_changed(self, part: str, source: object) -> bool:
        before, self._drawn[part] = self._drawn.get(part), source
        return before != source

    def _summary_html(self, invitation: "Invitation") -> Markup:
        room = invitation.room
        there = {each.name for each in room.fight.fighters} if room.fight else set()
        guests = [
            (each.name, [name for name in each.fighters if name in there], each.secret in room.connected)
            for each in room.seating.guests
        ]
        moved = notice(MOVED if invitation.has_moved and self._is_unfolded else "", "warning")
        return render("guest/summary.html", guests=guests, reach=invitation.reach) + moved

    def _main_buttons(self) -> list[Any]:
        if not self._invitation:
            return [self._panel.paced_button("Invite players", self._invite, "wb-quiet")]
        label, is_unfolded = ("Hide", False) if self._is_unfolded else ("Players", True)
        return [self._panel.paced_button(label, partial(self.show, self._invitation, is_unfolded), "wb-quiet")]

    def _action_buttons(self, invitation: "Invitation") -> list[Any]:
        paced = self._panel.paced_button
        question = "Replace the link? The old one will stop working, and every guest must open the new one."
        replace = partial(self._panel.confirm, question, "Replace it", self._doing(invitation.replace_link))
        return [
            paced("Put the rest on their tactic", self._doing(partial(_automate_the_rest, invitation))),
            paced("Replace the link", replace),
            paced("Stop inviting", self._doing(invitation.close)),
        ]

    def _holders(self, invitation: "Invitation") -> dict[str, tuple[str, ...]]:
        """Return, for each fighter, their guest's name in a tuple, or else whether they are free or kept."""
        room, found = invitation.room, dict[str, tuple[str, ...]]()
        offered = room.seating.offered(room.fight)
        for name in [each.name for each in room.fight.fighters] if room.fight and not room.is_paused else []:
            guest, is_free = room.seating.holder(name), name in offered
            found[name] = ("guest", guest.name) if guest else (FREE if is_free else KEPT,)
        return found

    def _seat_lines(self, invitation: "Invitation", holders: dict[str, tuple[str, ...]]) -> list[Any]:
        lines = [self._seat_line(invitation, fighter, holder) for fighter, holder in holders.items()]
        remove = [
            self._panel.paced_button(f"Remove {name}", self._doing(partial(invitation.remove, name)), "wb-chip")
            for name in invitation.guests
        ]
        heading = "Who has whom" if lines else "Players can join now, and take their fighters once it has begun."
        return [html(heading, "wb-heading"), row(*lines, classes="wb-grid"), row(*remove)]

    def _seat_line(self, invitation: "Invitation", fighter: str, holder: tuple[str, ...]) -> Any:
        options: list[tuple[str, tuple[str, ...]]] = [("Free to take", (FREE,)), ("The host", (KEPT,))]
        options += [(name, ("guest", name)) for name in invitation.guests]
        picker = w.Dropdown(options=options, value=holder)

        def picked() -> None:
            kind, *guest = picker.value
            self._drawn.pop("seats", None)
            invitation.assign(fighter, guest[0] if guest else None, keep=kind == KEPT)
            if kind == FREE and fighter not in invitation.room.seating.offered(invitation.room.fight):
                why = "those on their tactic, and the foes in a game with secrets"
                self._panel.say(f"Only you can give out {why}. Pick a guest's name for {fighter}.", "warning")

        self._panel.on_change(picker, self._doing(picked))
        return row(html(fighter, "wb-label"), picker, classes="wb-field")

    def _doing(self, action: Callable[[], object]) -> Callable[[], None]:
        def do() -> None:
            action()
            self.show(self._invitation if self._invitation and self._invitation.is_open else None)

        return do


def _automate_the_rest(invitation: "Invitation") -> None:
    room = invitation.room
    with room.changing():
        fight: Fight | None = None if room.is_paused else room.fight
        for name in [each.name for each in fight.fighters] if fight else []:
            if fight and not room.seating.holder(name):
                fight.run(name, "tactic", "auto")
