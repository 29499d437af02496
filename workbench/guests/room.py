"""Defines `Room`, which carries out what guests send, one message at a time, and keeps every screen up to date."""

import queue
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from workbench.core.errors import BadInput, RuleError, described
from workbench.guests import messages
from workbench.guests.answer_desk import TOO_LATE, AnswerDesk
from workbench.guests.memory import Guest, InvitationMemory, MemoryFile
from workbench.guests.seating import Seating
from workbench.play import FIGHT_LOCK, RATINGS, Fight, debrief_record, note_record

TICK = 0.05  # seconds between looks for a change that the host has made
MOST_FIGHTS_KEPT = 50  # by id, to know them when they are resumed
MOST_FIGHTS_DEBRIEFED = 5  # that a late debrief can still reach
MOST_FEEDBACK = 100  # notes and debriefs from one guest about one fight
MOST_IDS_KEPT = 50  # of each guest's messages
LOBBY = ""  # stands for the seat of anyone who has not joined
Pages = dict[str, dict[str, str]]  # the HTML of each part of each seat's page, by the seat's secret
Reply = dict[str, Any]


class Stage(Protocol):
    """What the room needs of the host's stepper."""

    def fight_on_show(self) -> Fight | None: ...

    def pages(self, room: "Room") -> Pages:
        """Draw what each guest, and the `LOBBY`, may see."""

    def follow(self) -> None:
        """Bring the host's screen up to date."""

    def warn(self, text: str) -> None: ...


class Room:
    """Its thread takes the fight's lock for each message, so the server's own thread never waits for the rules.

    `desk` serves the latest fight. While the host sets up the next, that stays on the phones and `is_paused` is true.
    """

    def __init__(self, stage: Stage, file: MemoryFile, memory: InvitationMemory) -> None:
        self._stage, self._file, self._memory = stage, file, memory
        self.seating = Seating(memory)
        self.desk: AnswerDesk | None = None
        self.is_paused = True
        self.connected: frozenset[str] = frozenset()  # the secrets of the seats whose pages are in touch
        self._recent: dict[str, Fight] = {}
        self._inbox: queue.Queue[tuple[str, messages.Message, Future[Reply]]] = queue.Queue()
        self._publish: Callable[[Pages], None] = lambda pages: None
        self._settled: object = None
        self._is_drawn = False
        self._is_closed = threading.Event()

    @property
    def fight(self) -> Fight | None:
        return self.desk.fight if self.desk else None

    @property
    def is_up_to_date(self) -> bool:
        """Whether the guests' pages have been drawn from the fight as it now stands."""
        with FIGHT_LOCK:
            return self._is_drawn and self._revision() == self._settled

    def open(self, publish: Callable[[Pages], None], in_touch: Callable[[], frozenset[str]]) -> None:
        self._publish = publish
        with FIGHT_LOCK:
            self._settle()
        threading.Thread(target=self._work, args=[in_touch], name="workbench-room", daemon=True).start()

    def close(self) -> None:
        self._is_closed.set()

    def post(self, seat: str, message: messages.Message) -> Future[Reply]:
        """Queue a message from the seat with this secret. Any thread may call this, and it never waits."""
        reply: Future[Reply] = Future()
        self._inbox.put((seat, message, reply))
        return reply

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Wrap any change to the seats or the answers, so that it starts from the present fight and is saved."""
        with FIGHT_LOCK:
            self.catch_up()
            yield
            self._settle()

    def catch_up(self) -> None:
        """Take in whatever the host has done to the fight, or which one they now show."""
        if self._revision() != self._settled:
            self._settle()

    # The room's thread

    def _work(self, in_touch: Callable[[], frozenset[str]]) -> None:
        while not self._is_closed.is_set():
            received = None
            with suppress(queue.Empty):
                received = self._inbox.get(timeout=TICK)
            connected = in_touch()
            if not received and connected == self.connected and self.is_up_to_date:
                continue
            with FIGHT_LOCK:
                if self._is_closed.is_set():
                    return
                reply = self._reply_to(*received[:2]) if received else {}
                with self._reporting_faults():
                    self.catch_up()
                    self._draw()
                if received and received[2].set_running_or_notify_cancel():
                    received[2].set_result(reply)
                self.connected = connected
                with self._reporting_faults():
                    self._stage.follow()

    @contextmanager
    def _reporting_faults(self) -> Iterator[None]:
        """Tell the host of an error and carry on. Guests are never told its words, which might hold a secret."""
        try:
            yield
        except Exception as error:
            self._stage.warn(str(error) if isinstance(error, BadInput | RuleError) else described(error))

    def _reply_to(self, seat: str, message: messages.Message) -> Reply:
        with self._reporting_faults():
            try:
                with self.changing():
                    reply = self._carry_out(seat, message)
            except BadInput as refusal:
                return {"refused": refusal.problem}
            return reply
        return {"refused": "That went wrong. The host can see why."}

    def _revision(self) -> object:
        fight = self._stage.fight_on_show()
        return (fight, fight.view.revision) if fight else None

    def _settle(self) -> None:
        fight = self._stage.fight_on_show()
        self.is_paused, self._is_drawn = fight is None, False
        with self._reporting_faults():
            if fight and fight is not self.fight:
                self._turn_to(fight)
            if fight and self.desk:
                self.desk.settle()
        self._settled = self._revision()
        try:
            self._file.write(self._memory)
        except OSError as cause:
            self._stage.warn(f"The seats cannot be saved ({cause.strerror or cause}), so a restart would lose them.")

    def _turn_to(self, fight: Fight) -> None:
        memory, name = self._memory, fight.view.id
        self.desk = AnswerDesk(fight, memory, self.seating, self._stage.warn)
        if memory.fights[-1:] != [name]:
            for guest in memory.guests:
                guest.word = ""
            self.desk.drop_all()
        memory.fights = [*(each for each in memory.fights[-MOST_FIGHTS_KEPT:] if each != name), name]
        self._recent = {**dict(list(self._recent.items())[-MOST_FIGHTS_DEBRIEFED:]), name: fight}

    def _draw(self) -> None:
        if not self._is_drawn:
            self._is_drawn = True
            self._publish(self._stage.pages(self))

    # Messages

    def _carry_out(self, seat: str, message: messages.Message) -> Reply:
        fight = self.fight
        if isinstance(message, messages.Join):
            return {"seat": self.seating.join(fight, message).secret}
        if not (guest := self.seating.with_secret(seat)):
            raise BadInput("You have no seat at this table.")
        if message.id in guest.sent:
            return {"refused": "That had already arrived, and counts once.", "repeated": True}
        match message:
            case messages.SeatChange():
                (self.seating.take if message.do == "take" else self.seating.release)(fight, guest, message.fighter)
            case messages.DiceChoice():
                playing = self._playing().fight
                for name in (each.name for each in playing.fighters if each.name in guest.fighters):
                    playing.run(name, dice=message.dice)
            case messages.Answers():
                self._playing().answer(guest, message.answers)
            case messages.OptionPicked():
                self._playing().pick(guest, message.ticket, message.option)
            case messages.TakeBack():
                self._playing().take_back(guest, message.ticket)
            case messages.Note():
                self._note(guest, message)
            case messages.Debrief():
                self._debrief(guest, message)
        guest.word, guest.sent = "", [*guest.sent[-MOST_IDS_KEPT:], message.id]
        return {}

    def _playing(self) -> AnswerDesk:
        if self.is_paused or not self.desk:
            raise BadInput(TOO_LATE)
        return self.desk

    def _note(self, guest: Guest, note: messages.Note) -> None:
        fight = _open_for_feedback(self.fight, guest)
        fight.add_feedback(note_record(fight.rules.game, note.tag, note.text.strip(), note.rule, guest.name))

    def _debrief(self, guest: Guest, debrief: messages.Debrief) -> None:
        fight = _open_for_feedback(self._recent.get(debrief.fight), guest)
        record = debrief_record(guest.name, debrief.text.strip(), *map(debrief.ratings.get, RATINGS))
        fight.add_feedback({**record, "data": {"form": guest.id}})  # so that a later one replaces it


def _open_for_feedback(fight: Fight | None, guest: Guest) -> Fight:
    if fight is None:
        raise BadInput("The host does not have that fight open, so this cannot be added to its log.")
    if sum(each.get("player") == guest.name for each in fight.view.feedback) >= MOST_FEEDBACK:
        raise BadInput(f"One player can add {MOST_FEEDBACK} notes and debriefs to a fight, and no more.")
    return fight
