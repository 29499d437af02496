"""The forward pass of a learned tactic: features are summed into hidden units, which give each option a score.

All arithmetic is on whole numbers, so that it plays alike on every machine, and all of it compiles.
"""

from dataclasses import dataclass, field
from typing import Any

from workbench.core.deciders import GAME_MASTERS_SEAT
from workbench.core.dice.stream import draw_at
from workbench.learning.memory import recall
from workbench.learning.senses import Sense, of_fighter, of_table, other_than, row_of

UNITS = 32
ONE = 128  # the fixed-point scale. An option whose score is ONE * ONE higher is e times as likely to be explored.
# Four units share a whole number, so that one addition adds four weights.
LANES, BITS = 4, 15
WORDS, HALF, MASK = UNITS // LANES, 1 << (BITS - 1), (1 << BITS) - 1
MIDDLE = sum(HALF << BITS * lane for lane in range(LANES))
BIAS, IF_WISHED, HEAD = UNITS, UNITS + 1, UNITS + 2  # a head is a weight for each unit, and then these two
ANYONE = ""  # the option that stands for a choice among fighters
CROWD = 8  # allies, and enemies, who are noticed one by one
UNKNOWN = -(2**62)
GAME_MASTERS_COLUMN = -1  # in place of a side: their reward comes last, after every side's


@dataclass(eq=False)
class DecisionRecord:
    """Records a player's decisions as flat lists of numbers, for training."""

    decisions: list[int] = field(default_factory=list)  # the table's key, side, rows, options, and the one taken
    rows: list[int] = field(default_factory=list)
    options: list[int] = field(default_factory=list)  # the head, whether the script wished it, its score, its rows
    option_rows: list[int] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Player:
    """A learned tactic's features and weights, in the form that is played."""

    name: str
    options: list[tuple[str, str]]  # topic and name. Each has a head, a row if offered and a row if wished.
    table: list[Sense]
    me: list[Sense]
    other: list[Sense]
    ally: list[Sense]
    enemy: list[Sense]
    candidate: list[Sense]
    weights: list[int]  # WORDS to a row
    heads: list[int]
    whims: list[int]  # noise, of which a random entry is added to each score; empty if the player does not explore
    keeps_diary: bool
    reads_faces: bool
    hidden: list[str]  # topics


def place_of(player: Player, topic: str, name: str) -> int:
    return player.options.index((topic, name)) if (topic, name) in player.options else -1


def best_named(table: Any, player: Player, me: Any, topic: str, names: list[str], wish: int) -> int:
    """Return the index in `names` of the option to take. If the script's was never met in training, it stands."""
    places = [place_of(player, topic, name) for name in names]
    known = [place for place in places if place >= 0]
    if places[wish] < 0 or len(known) < 2:
        return wish
    rows_before = len(table._diary.rows)
    sums = _situation(table, player, me, known)
    _take_in(table, player, sums, [len(player.options) + places[wish]], False)
    units = _units(sums)
    scores = [
        _score(table, player, units, places[at], at == wish, 0) if places[at] >= 0 else UNKNOWN
        for at in range(len(names))
    ]
    best = wish if scores[wish] == max(scores) else scores.index(max(scores))
    _close(table, player, me, rows_before, len(known), sum(1 for at in range(best) if places[at] >= 0))
    return best


def best_fighters(table: Any, player: Player, me: Any, place: int, favourites: Any, candidates: Any) -> list[Any]:
    """Return all the candidates that score highest, for the table to draw among."""
    rows_before = len(table._diary.rows)
    sums = _situation(table, player, me, [place])
    scores = [0 for _ in candidates]
    for at, fighter in enumerate(candidates):
        is_favourite = any(each is fighter for each in favourites)
        rows = _about(table, me, fighter, is_favourite, player.candidate)
        own = list(sums)
        _take_in(table, player, own, rows, True)
        scores[at] = _score(table, player, _units(own), place, is_favourite, len(rows))
    most = max(scores)
    _close(table, player, me, rows_before, len(scores), scores.index(most))
    return [candidates[at] for at in range(len(scores)) if scores[at] == most]


def _situation(table: Any, player: Player, me: Any, offered: list[int]) -> list[int]:
    """Sum the weights of every feature of the present position."""
    recall(table._memory, me, player.hidden)
    sums = [MIDDLE for _ in range(WORDS)]
    _take_in(table, player, sums, offered, False)
    _take_in(table, player, sums, [row_of(sense, of_table(table, me, sense)) for sense in player.table], False)
    _take_in(table, player, sums, _about(table, me, me, False, player.me), False)
    _take_in(table, player, sums, _about(table, me, other_than(table, me), False, player.other), False)
    if len(player.ally):
        for fighter in table.other_allies(me)[:CROWD]:
            _take_in(table, player, sums, _about(table, me, fighter, False, player.ally), False)
    if len(player.enemy):
        for fighter in table.enemies(me)[:CROWD]:
            _take_in(table, player, sums, _about(table, me, fighter, False, player.enemy), False)
    return sums


def _about(table: Any, me: Any, fighter: Any, is_favourite: bool, senses: list[Sense]) -> list[int]:
    return [row_of(sense, of_fighter(table, me, fighter, is_favourite, sense)) for sense in senses]


def _take_in(table: Any, player: Player, sums: list[int], rows: list[int], is_of_option: bool) -> None:
    """Add these rows of weights to `sums`, and record them if the player is being trained."""
    weights = player.weights
    for row in rows:
        start = row * WORDS
        for word in range(WORDS):
            sums[word] += weights[start + word]
    if player.keeps_diary:
        written = table._diary.option_rows if is_of_option else table._diary.rows
        for row in rows:
            written.append(row)


def _units(sums: list[int]) -> list[int]:
    """Unpack the sums into hidden units, with negative ones set to 0 (ReLU)."""
    return [max(0, (sums[unit >> 2] >> BITS * (unit & 3) & MASK) - HALF) for unit in range(UNITS)]


def _score(table: Any, player: Player, units: list[int], place: int, is_wished: bool, rows: int) -> int:
    heads, start = player.heads, place * HEAD
    score = heads[start + BIAS] + (heads[start + IF_WISHED] if is_wished else 0)
    for unit in range(UNITS):
        score += units[unit] * heads[start + unit]
    if player.keeps_diary:
        for number in (place, int(is_wished), score, rows):
            table._diary.options.append(number)
    if len(player.whims):  # from far along the stream, where no die is ever drawn
        table._memory.lots += 1
        score += player.whims[draw_at(table._key, (table.round + 1 << 40) + table._memory.lots) % len(player.whims)]
    return score


def _close(table: Any, player: Player, me: Any, rows_before: int, options: int, taken: int) -> None:
    """Record the end of a decision, if the player is being trained."""
    if player.keeps_diary:
        diary, side = table._diary, GAME_MASTERS_COLUMN if me.seat == GAME_MASTERS_SEAT else me.side
        for number in (table._key, side, len(diary.rows) - rows_before, options, taken):
            diary.decisions.append(number)
