"""Defines the features that a learner sees: the fighters, the scene and the action so far, but never future dice."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.learning.field_readers import ABSENT, read

NOBODY = -1
MOST_CHOICES = 12  # of one action, that are remembered
HIGHEST_FACE = 12
ROLLS = ("last", "second last", "third last")

# Whom a sense is about. The other is whoever else the action concerns, or failing that the first enemy.
ROLES = TABLE, ME, OTHER, ALLY, ENEMY, CANDIDATE = "table", "me", "other", "ally", "enemy", "candidate"
OF_FIGHTERS = VALUE, AHEAD, APART, MYSELF, FAVOURITE = "value", "ahead", "apart", "myself", "favourite"
OF_ACTIONS = ROLL, FACE, FACE_UP, CARD, CHOSEN = "roll", "face", "face or more", "card", "chosen"
OF_TABLES = SCENE, PART, ROUND, SIDE, ALLIES, ENEMIES = "scene", "part", "round", "side", "allies", "enemies"


class Sense(NamedTuple):
    """One input feature, and the rows of weights that its values select.

    `row` is for an absent value. The next `count` rows are for `low` and each `step` above it, clamped at both ends.
    """

    role: str
    what: str
    name: str = ""  # of a field, or a choice's topic
    part: str = ""  # of that field, or the option
    at: int = 0  # which roll, or which face
    low: int = 0
    step: int = 1
    count: int = 1  # type: ignore[assignment]
    row: int = 0


@dataclass(eq=False)
class Memory:
    """Holds what has happened in the present action, which is everything since the table last paused."""

    is_blank: bool = True
    latest: int = NOBODY  # the seats of the last two fighters that it concerned
    earlier: int = NOBODY
    rolls: list[int] = field(default_factory=lambda: [ABSENT] * len(ROLLS))  # the last comes first
    faces: list[int] = field(default_factory=lambda: [0] * (HIGHEST_FACE + 1))  # how many show each, in the last throw
    has_faces: bool = False
    card: int = ABSENT
    choices: list[tuple[str, str]] = field(default_factory=list)
    lots: int = 0  # how many random numbers an exploring player has drawn this round


def forget(memory: Memory) -> None:
    if not memory.is_blank:
        memory.latest = memory.earlier = NOBODY
        memory.rolls[0] = memory.rolls[1] = memory.rolls[2] = memory.card = ABSENT
        memory.has_faces, memory.is_blank = False, True
        while len(memory.choices):
            memory.choices.pop()


def concerns(memory: Memory, who: Any) -> None:
    """Record that the present action involves this fighter. A decider has no values to be looked at."""
    memory.is_blank = False
    if who.seat != memory.latest and who.seat >= 0:
        memory.earlier, memory.latest = memory.latest, who.seat


def note_roll(memory: Memory, total: int) -> None:
    rolls = memory.rolls
    rolls[0], rolls[1], rolls[2] = total, rolls[0], rolls[1]


def note_faces(memory: Memory, faces: list[int]) -> None:
    for face in range(HIGHEST_FACE + 1):
        memory.faces[face] = 0
    for face in faces:
        memory.faces[max(0, min(HIGHEST_FACE, face))] += 1
    memory.has_faces = True


def note_choice(memory: Memory, topic: str, option: str) -> None:
    if len(memory.choices) < MOST_CHOICES:
        memory.choices.append((topic, option))


def other_than(table: Any, me: Any) -> Any:
    """Return the other fighter in the present action, or failing that the first standing enemy."""
    memory = table._memory
    seat = memory.earlier if memory.latest == me.seat else memory.latest
    if seat != NOBODY:
        return table.fighters[seat]
    for fighter in table.fighters:
        if fighter.side != me.side and table.is_standing(fighter):
            return fighter
    return table.fighters[max(0, me.seat)]


def of_fighter(table: Any, me: Any, fighter: Any, is_favourite: bool, sense: Sense) -> int:
    what = sense.what
    if what == VALUE:
        return read(fighter, sense.name, sense.part)
    if what == AHEAD:
        return int(next((each.seat != me.seat for each in table.order if each.seat in (me.seat, fighter.seat)), False))
    if what == APART:
        if me.seat < 0:
            return ABSENT
        return abs(read(fighter, sense.name, "") - read(me, sense.name, ""))
    return int(fighter.seat == me.seat) if what == MYSELF else int(is_favourite)


def of_table(table: Any, me: Any, sense: Sense) -> int:
    what, memory = sense.what, table._memory
    if what == CHOSEN:
        return int(memory.choices.count((sense.name, sense.part)))
    if what == ROUND:
        return int(table.round)
    if what == PART:
        return int(table._part)
    if what == SIDE:
        return int(me.side)
    if what == ROLL:
        return int(memory.rolls[sense.at])
    if what == CARD:
        return int(memory.card)
    if what == ALLIES:
        return len(table.other_allies(me))
    if what == ENEMIES:
        return len(table.enemies(me))
    if what == SCENE:
        return read(table._scene, sense.name, sense.part)
    if not memory.has_faces:
        return ABSENT
    return int(memory.faces[sense.at] if what == FACE else sum(memory.faces[sense.at :]))


def row_of(sense: Sense, value: int) -> int:
    """Return the row of weights that this value of a feature selects."""
    if value == ABSENT:
        return sense.row
    steps = value - sense.low if sense.step == 1 else (value - sense.low) // sense.step
    return sense.row + 1 + max(0, min(sense.count - 1, steps))
