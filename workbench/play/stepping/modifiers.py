"""The game master's changes to a roll: a number to add, or dice to add or remove."""

from collections.abc import Sequence
from typing import Any

from workbench.core.dice.throw import Throw
from workbench.core.errors import folded
from workbench.logs.columns import Record
from workbench.play.stepping.entries import Override

UNREAD = "_unread"  # marks a roll in the story, but not in the log, whose modifier the rules have not read
UNREAD_WORDS = ", which the rules did not use"


def fits(modifier: Override, seat: int, topic: str) -> bool:
    """Return whether a modifier is waiting for this fighter's roll for this topic."""
    return modifier.seat == seat and folded(modifier.details["roll"]) in ("", folded(topic))


def amount_in_words(topic: str, amount: int) -> str:
    """Return "+2" for a number, and "+2 dice" or "-1 die" for dice."""
    return f"{amount:+}" if topic == "modifier" else f"{amount:+} {'die' if abs(amount) == 1 else 'dice'}"


class TrackedThrow(Throw):
    """A throw that notices whether the rules read its modifier, which they do not if they only count faces."""

    def __init__(self, throw: Throw, lines: Sequence[Record]) -> None:
        super().__init__(throw.groups, throw._each, throw.flat, throw.modifier)
        self.untracked, self.lines = throw, lines  # the lines are those of the rolls that took the modifier

    @property
    def modifier(self) -> int:
        self._mark_read()
        return self._modifier

    @modifier.setter
    def modifier(self, amount: int) -> None:
        self._modifier = amount

    def __deepcopy__(self, memo: Any) -> Throw:
        # It is being kept for a later round, which may yet read it.
        return Throw(self.groups, list(self._each), self.flat, self.modifier)

    def _mark_read(self) -> None:
        for line in self.lines:
            line[UNREAD], line["text"] = False, line["text"].removesuffix(UNREAD_WORDS)


def mark_unread(lines: Sequence[Record]) -> None:
    """Say on each of these rolls that its modifier was not used, unless it has been read. Reading it undoes that."""
    for line in lines:
        if UNREAD not in line:
            line[UNREAD], line["text"] = True, line["text"] + UNREAD_WORDS
