"""Keeps track of who is at the table and whom each of them plays. Fighters are known by name, so seats carry on."""

import hmac
import unicodedata
from collections.abc import Iterable

from workbench.core.deciders import GAME_MASTER
from workbench.core.errors import BadInput, folded, match
from workbench.guests.memory import Guest, InvitationMemory
from workbench.guests.messages import Join
from workbench.logs.columns import HOST
from workbench.play import Fight

MOST_GUESTS = 20
LONGEST_NAME = 30


class Seating:
    def __init__(self, memory: InvitationMemory) -> None:
        self._memory = memory

    @property
    def guests(self) -> list[Guest]:
        return self._memory.guests

    def named(self, name: str) -> Guest:
        by_name = {each.name: each for each in self.guests}
        return by_name[match("guest", name, by_name)]

    def with_secret(self, secret: str) -> Guest | None:
        return next((each for each in self.guests if hmac.compare_digest(each.secret.encode(), secret.encode())), None)

    def holders(self, fighters: Iterable[str]) -> list[Guest]:
        """Return the guests who play any of these fighters."""
        wanted = set(fighters)
        return [each for each in self.guests if wanted.intersection(each.fighters)]

    def holder(self, fighter: str) -> Guest | None:
        return next(iter(self.holders([fighter])), None)

    def is_kept(self, fight: Fight, fighter: str) -> bool:
        """Say whether only the host can give a fighter out. Where there are secrets, that is so of all the foes."""
        is_foe = bool(fight.rules.game.secrets) and fight.fighter(fighter).side > 0
        return is_foe or fighter in self._memory.kept or fight.view.control(fighter).by != "person"

    def offered(self, fight: Fight | None) -> list[str]:
        """Return the fighters that a guest may take."""
        if fight is None:
            return []
        return [each.name for each in fight.fighters if not (self.holder(each.name) or self.is_kept(fight, each.name))]

    def join(self, fight: Fight | None, message: Join) -> Guest:
        """Seat a new guest. If the same message comes again, because its reply was lost, so does the same seat."""
        for guest in self.guests:
            if hmac.compare_digest(guest.joined_with.encode(), message.id.encode()):
                return guest
        if len(self.guests) >= MOST_GUESTS:
            raise BadInput(f"The table is full: it seats {MOST_GUESTS} guests.")
        name, fighters = self._checked_name(message.name), list(dict.fromkeys(message.fighters))
        for fighter in fighters:
            self._check_offered(fight, fighter)
        self.guests.append(guest := Guest(name=name, joined_with=message.id, fighters=fighters))
        return guest

    def take(self, fight: Fight | None, guest: Guest, fighter: str) -> None:
        if fighter not in guest.fighters:
            self._check_offered(fight, fighter)
            guest.fighters.append(fighter)

    def release(self, fight: Fight | None, guest: Guest, fighter: str) -> None:
        if fight and fight.rules.game.secrets:  # or else a guest could look at every hand in turn
            raise BadInput("In a game with secrets, only the host can change your seat.")
        guest.fighters = [each for each in guest.fighters if each != fighter]

    def assign(self, fighter: str, guest: Guest | None, is_kept: bool) -> None:
        """Give a fighter to a guest, or else to nobody. One that `is_kept` cannot then be taken."""
        before = self.holder(fighter)
        self._memory.kept = [each for each in self._memory.kept if each != fighter] + ([fighter] if is_kept else [])
        if before is guest:
            return
        if before:
            before.fighters.remove(fighter)
            before.word = f"The host has {f'given {fighter} to {guest.name}' if guest else f'taken {fighter} back'}."
        if guest:
            guest.fighters.append(fighter)
            guest.word = f"The host has given you {fighter}."

    def _check_offered(self, fight: Fight | None, fighter: str) -> None:
        if holder := self.holder(fighter):
            raise BadInput(f"{holder.name} has already taken {fighter}.")
        if fighter not in self.offered(fight):
            raise BadInput("That fighter is not free to take. Ask the host.")

    def _checked_name(self, typed: str) -> str:
        name = " ".join(unicodedata.normalize("NFKC", typed).split())
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            raise BadInput(f"Give a name of 1 to {LONGEST_NAME} letters.")
        if folded(name) in (folded(HOST), folded(GAME_MASTER)):
            raise BadInput("That name is the host's. Give your own.")
        if any(folded(name) == folded(each.name) for each in self.guests):
            raise BadInput(
                f"{name} is already here. If that is you on another device, ask the host to remove that seat."
            )
        return name
