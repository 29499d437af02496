"""What an invitation remembers between kernels, and the file in which one process at a time keeps it."""

import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field

from workbench.core.errors import BadInput
from workbench.guests.private_files import private_file, read_private, write_private

MOST_TABLES = 8  # that one workspace can host at once
EVENING = 12 * 3600  # seconds without play, after which the seats are forgotten and resuming invites nobody
HANDOVER = 5.0  # seconds for another stepper to let go


def new_secret() -> str:
    return secrets.token_hex(16)


class Address(BaseModel, frozen=True):
    """Where the host asked to listen, and to be reached. Whatever is None is left to the workbench."""

    host: str | None = None
    port: int | None = None
    public_url: str | None = None


class HeldAnswer(BaseModel):
    """An answer that has been given, and that the fight has not yet come to."""

    value: str | None  # None has it rolled
    guest: str  # an id, or "" for the host
    player: str
    waited: float
    batch: str  # is shared by answers that were sent together
    about: str


class LastAnswer(BaseModel):
    batch: str
    fight: str
    undos: int
    steps_before: int
    steps_after: int


class Guest(BaseModel):
    name: str
    id: str = Field(default_factory=lambda: f"g{secrets.token_hex(6)}")
    secret: str = Field(default_factory=new_secret, repr=False)
    joined_with: str = Field(default="", repr=False)  # the id of their first message, in case it is sent again
    fighters: list[str] = []
    word: str = ""  # something that they are to be told, until they next act
    withdrawals: int = 0
    last: LastAnswer | None = None
    sent: list[str] = []  # the ids of their latest messages, for the same reason


class InvitationMemory(BaseModel):
    format: Literal[1] = 1
    secret: str = Field(default_factory=new_secret, pattern="^[0-9a-f]{32}$", repr=False)  # the link's
    ticket_key: str = Field(default_factory=new_secret, repr=False)  # is never sent to anyone
    address: Address = Address()
    port: int = Field(default=0, ge=0, le=65_535, repr=False)  # the one last listened on
    is_open: bool = False
    saved_at: float = 0
    fights: list[str] = []  # the ids of those played with these guests, with the one on show last
    guests: list[Guest] = []
    kept: list[str] = []  # fighters whom no guest may take
    held: dict[str, HeldAnswer] = {}  # by the question's key

    @property
    def is_tonights(self) -> bool:
        return time.time() - self.saved_at < EVENING


class MemoryFile:
    """One of a workspace's numbered invitations. Whoever has claimed it holds its lock, which dies with the process."""

    def __init__(self, home: Path, number: int) -> None:
        self.path = private_file(home, "guests", f"-{number}.json")
        self._wanted = self.path.with_suffix(".wanted")
        self._lock = FileLock(self.path.with_suffix(".lock"), thread_local=False)

    @classmethod
    def free(cls, home: Path) -> Self:
        """Claim the first invitation that no stepper has open."""
        for number in range(MOST_TABLES):
            if (file := cls(home, number))._acquire(0):
                return file
        raise BadInput(f"{MOST_TABLES} steppers in this folder have guests already. Stop inviting in one of them.")

    @classmethod
    def left_open(cls, home: Path, fight: str) -> Self | None:
        """Find the invitation whose guests were playing this fight tonight, if the host never ended it."""
        with suppress(OSError):
            for file in (cls(home, number) for number in range(MOST_TABLES)):
                if not file.path.exists():
                    break
                memory = file.read()
                is_theirs = memory.is_open and memory.is_tonights and fight in memory.fights
                # Looking at an earlier fight must not take the guests away from the one that they are playing.
                if is_theirs and (fight == memory.fights[-1] or not file._is_claimed()):
                    return file
        return None

    def take_over(self) -> None:
        """Claim it, first asking any stepper that has it to let go, as the one behind a reloaded page may."""
        self._wanted.touch()
        if not self._acquire(HANDOVER):
            self._wanted.unlink(missing_ok=True)
            raise BadInput("Another stepper still has this fight's guests. Shut down its kernel, and resume again.")

    @property
    def is_wanted(self) -> bool:
        return self._wanted.exists()

    def release(self) -> None:
        self._lock.release()

    def read(self) -> InvitationMemory:
        """Return what was saved, or a new invitation if it is missing, damaged or was open to others."""
        try:
            return InvitationMemory.model_validate_json(read_private(self.path))
        except (OSError, ValueError):
            return InvitationMemory()

    def write(self, memory: InvitationMemory) -> None:
        if self._lock.is_locked:
            memory.saved_at = time.time()
            write_private(self.path, memory.model_dump_json())

    def _acquire(self, patience: float) -> bool:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=patience)
        except Timeout:
            return False
        self._wanted.unlink(missing_ok=True)
        return True

    def _is_claimed(self) -> bool:
        is_free = self._acquire(0)
        self.release()
        return not is_free
