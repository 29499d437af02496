"""Defines the features that a learner sees: the fighters, the scene and the action so far, without their secrets."""

from typing import Any, NamedTuple

from workbench.core.deciders import GAME_MASTERS_SEAT, GAME_MASTERS_SIDE
from workbench.learning.field_readers import ABSENT, read
from workbench.learning.memory import NOBODY, sees_value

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


def sees(table: Any, me: Any, fighter: Any, name: str) -> bool:
    return sees_value(table._memory, me, fighter.seat, fighter.side, name)


def sees_in_scene(table: Any, me: Any, name: str) -> bool:
    return sees_value(table._memory, me, GAME_MASTERS_SEAT, GAME_MASTERS_SIDE, name)


def of_fighter(table: Any, me: Any, fighter: Any, is_favourite: bool, sense: Sense) -> int:
    what = sense.what
    if what == VALUE:
        return read(fighter, sense.name, sense.part) if sees(table, me, fighter, sense.name) else ABSENT
    if what == AHEAD:
        return int(next((each.seat != me.seat for each in table.order if each.seat in (me.seat, fighter.seat)), False))
    if what == APART:
        if me.seat < 0 or not (sees(table, me, fighter, sense.name) and sees(table, me, me, sense.name)):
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
        return read(table._scene, sense.name, sense.part) if sees_in_scene(table, me, sense.name) else ABSENT
    if not memory.has_faces:
        return ABSENT
    return int(memory.faces[sense.at] if what == FACE else sum(memory.faces[sense.at :]))


def row_of(sense: Sense, value: int) -> int:
    """Return the row of weights that this value of a feature selects."""
    if value == ABSENT:
        return sense.row
    steps = value - sense.low if sense.step == 1 else (value - sense.low) // sense.step
    return sense.row + 1 + max(0, min(sense.count - 1, steps))
