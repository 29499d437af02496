"""Remembers the present action for a learner. All of it compiles.

Where there are secrets, what happens is first only listed. Before each decision the memory is then made afresh from
what that seat may see, so nothing else can have left a trace in it.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.core.pieces.secrecy import EVERYONE, Reveal, audience_of, audience_of_value, end_reveals, is_in_audience
from workbench.learning.field_readers import ABSENT

NOBODY = -1
MOST_CHOICES = 12  # of one action, that are remembered
HIGHEST_FACE = 12
ROLLS = ("last", "second last", "third last")
ROLLED, THREW, SHOWED, DREW, CHOSE, AIMED = range(6)  # THREW is followed by a SHOWED for each die


class Happening(NamedTuple):
    """Something that a fighter or a decider did."""

    kind: int
    seat: int
    side: int
    topic: str
    number: int  # a total, a face, a card's place in its deck, or a chosen fighter's seat
    option: str
    audience: str


@dataclass(eq=False)
class Memory:
    """Holds what has happened in the present action, which is everything since the table last paused."""

    secrets: list[tuple[str, str]]  # the game's, each with its audience
    reveals: list[Reveal]  # the table's own list
    has_secrets: bool  # whether the game has any, or a tactic has topics that are hidden from it
    happenings: list[Happening] = field(default_factory=list)  # only if it has secrets
    is_blank: bool = True
    latest: int = NOBODY  # the seats of the last two fighters that it concerned
    earlier: int = NOBODY
    rolls: list[int] = field(default_factory=lambda: [ABSENT] * len(ROLLS))  # the last comes first
    faces: list[int] = field(default_factory=lambda: [0] * (HIGHEST_FACE + 1))  # how many show each, in the last throw
    has_faces: bool = False
    card: int = ABSENT
    choices: list[tuple[str, str]] = field(default_factory=list)
    lots: int = 0  # how many random numbers an exploring player has drawn this round


def note(memory: Memory, kind: int, who: Any, topic: str, number: int, option: str) -> None:
    if not memory.has_secrets:
        _take_in(memory, kind, who.seat, topic, number, option)
        return
    audience = audience_of(memory.secrets, topic)
    memory.happenings.append(Happening(kind, who.seat, who.side, topic, number, option, audience))
    if audience != EVERYONE:
        end_reveals(memory.reveals, who)


def open_topic(memory: Memory, topic: str, who: Any) -> None:
    """Lets everyone see what one holder has done for a topic so far, or what all have if `who` is None."""
    for at in range(len(memory.happenings)):
        was = memory.happenings[at]
        if was.topic == topic and (who is None or who.seat == was.seat):
            memory.happenings[at] = Happening(was.kind, was.seat, was.side, topic, was.number, was.option, EVERYONE)


def recall(memory: Memory, me: Any, hidden: list[str]) -> None:
    """Makes the memory that of whoever is about to decide, leaving out the `hidden` topics as well."""
    if memory.has_secrets:
        _blank(memory)
        for each in memory.happenings:
            if is_seen(each, me, hidden):
                _take_in(memory, each.kind, each.seat, each.topic, each.number, each.option)


def is_seen(happening: Happening, me: Any, hidden: list[str]) -> bool:
    return happening.topic not in hidden and is_in_audience(me, happening.audience, happening.seat, happening.side)


def sees_value(memory: Memory, me: Any, seat: int, side: int, name: str) -> bool:
    """Says whether someone may see a value of the holder who has this seat and side."""
    if not memory.has_secrets:
        return True
    return is_in_audience(me, audience_of_value(memory.secrets, memory.reveals, seat, name), seat, side)


def forget(memory: Memory) -> None:
    _blank(memory)
    while len(memory.happenings):
        memory.happenings.pop()


def _blank(memory: Memory) -> None:
    if not memory.is_blank:
        memory.latest = memory.earlier = NOBODY
        memory.rolls[0] = memory.rolls[1] = memory.rolls[2] = memory.card = ABSENT
        memory.has_faces, memory.is_blank = False, True
        while len(memory.choices):
            memory.choices.pop()


def _take_in(memory: Memory, kind: int, seat: int, topic: str, number: int, option: str) -> None:
    if kind == SHOWED:
        memory.faces[max(0, min(HIGHEST_FACE, number))] += 1
        return
    _concerns(memory, seat)
    if kind == ROLLED:
        rolls = memory.rolls
        rolls[0], rolls[1], rolls[2] = number, rolls[0], rolls[1]
    elif kind == THREW:
        for face in range(HIGHEST_FACE + 1):
            memory.faces[face] = 0
        memory.has_faces = True
    elif kind == DREW:
        memory.card = number
    elif kind == AIMED:
        _concerns(memory, number)
    elif len(memory.choices) < MOST_CHOICES:
        memory.choices.append((topic, option))


def _concerns(memory: Memory, seat: int) -> None:
    """Records that the present action involves this fighter. A decider has no values to be looked at."""
    memory.is_blank = False
    if seat != memory.latest and seat >= 0:
        memory.earlier, memory.latest = memory.latest, seat
