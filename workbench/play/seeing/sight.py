"""Defines `Sight`, which is a fight as one viewer may see it. It holds no fighter, piece or table, and no secret."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

from workbench.core.code.watchdog import designers_code
from workbench.core.errors import folded
from workbench.core.fields import label_for
from workbench.core.fighter import condition
from workbench.core.moment import Moment
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Clock
from workbench.core.pieces.piece import Piece
from workbench.core.pieces.places import Zones
from workbench.core.table import scene_of
from workbench.core.values import pieces_of
from workbench.core.views import Card
from workbench.logs.columns import Record
from workbench.play.seeing.masked_cards import UNKNOWN, CardParts, Guesses, Unknown, masked_card
from workbench.play.seeing.viewer import Viewer
from workbench.play.stepping.modifiers import UNREAD, amount_in_words
from workbench.play.stepping.questions import Question
from workbench.play.stepping.status_text import status
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.story_table import ACTION, AUDIENCE, value_in_words

# The cells that a screen draws. The others hold whatever numbers a game has told or logged, printed or not.
SHOWN_CELLS = {
    *("step", "round", "kind", "topic", "fighter", "seat", "side", "text", "reason", "rule"),
    *("value", "choice", "faces", "modifier", "source", ACTION, AUDIENCE, UNREAD),
}
LARGEST_CLOCK = 24  # that is drawn segment by segment


@dataclass(frozen=True)
class Chip:
    """One value, piece or tag, on a card or above them all."""

    text: str
    value: str = ""
    title: str = ""
    is_plain: bool = False  # as against a condition, which stands out
    clock: tuple[int, int] | None = None  # how many segments are filled, and of how many
    is_secret: bool = False  # whether someone else may not see it


@dataclass(frozen=True)
class SeenCard:
    name: str
    side: int
    parts: CardParts
    public: CardParts  # as an onlooker has it, so whatever differs is a secret
    status: str
    chips: list[Chip]
    is_asked: bool
    is_down: bool


@dataclass(frozen=True)
class Place:
    name: str
    gap: str  # its distance from the one before
    there: list[str] = field(default_factory=list)  # names


@dataclass(frozen=True)
class Sight:
    """`question` is None unless this viewer is to answer it. `waiting_for` names who is, or is "" at the end."""

    round: int
    cards: list[SeenCard]
    scene: list[Chip]
    places: list[Place]
    order: list[str]  # the names of those who are standing
    story: Sequence[Record]
    declared: list[Record]  # the choices made in the action that is under way
    overrides: list[str]  # those that will apply once it is over
    question: Question | None
    waiting_for: str
    next_up: str = ""  # who acts after the action that is under way, where that can be told


def sight_of(table: SteppedTable, story: Sequence[Record], viewer: Viewer) -> Sight:
    """Return the fight at this table, whose whole story is given, as the viewer may see it."""
    question, scene = table.question, scene_of(table)
    waiting_for = viewer.answerer(question) if question else ""
    if not viewer.is_game_master:
        story = [_trimmed(line) for line in story if _is_told(line) and viewer.sees_line(line)]
        is_theirs = question and viewer.is_asked(question)
        question = question.without_secrets(bool(table.book.game.secrets)) if question and is_theirs else None
    scenes_values = condition(scene) | _secret_values(table, scene) | pieces_of(scene) if scene else {}
    recent = story[-40:] if table.question else []
    with designers_code():
        return Sight(
            table.round,
            list(_cards(table, viewer, waiting_for)),
            list(_chips(scene, scenes_values, viewer, label_for)),
            _places(table, viewer),
            [each.name for each in table.standing()],
            story,
            [line for line in recent if line["kind"] == "choice" and line["step"] > table.last_pause[0]],
            [each.text for each in table.waiting if viewer.sees_override(each)],
            question,
            waiting_for,
        )


def _is_told(line: Record) -> bool:
    return line["kind"] not in ("round", "scene") and bool(line["text"])


def _trimmed(line: Record) -> Record:
    return {name: each for name, each in line.items() if name in SHOWN_CELLS}


def _cards(table: SteppedTable, viewer: Viewer, waiting_for: str) -> Iterator[SeenCard]:
    seen = _card_parts(table, viewer)
    public = _card_parts(table, Viewer(table)) if table.book.game.secrets else seen
    for fighter in sorted(table.fighters, key=lambda each: each.side):
        parts, is_down = seen[fighter.seat], not table.is_standing(fighter)
        # A secret value is there for its holder to look at, even if the game's card leaves it off.
        facts = set(map(folded, parts.facts))
        secrets = _secret_values(table, fighter)
        values = {name: each for name, each in secrets.items() if folded(name) not in facts} | pieces_of(fighter)
        chips = [Chip(tag, is_secret=tag not in public[fighter.seat].tags) for tag in parts.tags]
        chips += _chips(fighter, values, viewer, lambda name: name.replace("_", " "))
        chips += _modifier_chips(table, fighter)
        said = parts.status if parts.status != UNKNOWN else "Out" if is_down else ""
        words = status(fighter, Card(said, 0), table.state.entrants[fighter.seat])
        is_asked = fighter.name == waiting_for
        yield SeenCard(fighter.name, fighter.side, parts, public[fighter.seat], words, chips, is_asked, is_down)


def _secret_values(table: SteppedTable, holder: Any) -> dict[str, Any]:
    return {name: value for name, value in vars(holder).items() if name in table.book.game.secrets}


def _card_parts(table: SteppedTable, viewer: Viewer) -> list[CardParts]:
    """Make every card, by seat. One fighter's card may look at another, so all are masked before any is made."""
    card, scene = partial(table.book.card, table.state.rules), scene_of(table)
    hidden = [viewer.hidden_values(each) if each else [] for each in (*table.fighters, scene)]
    if not any(hidden):
        return [CardParts.of(card(each)) for each in table.fighters]
    fighters, scene = Moment(table.fighters, scene).restore()
    guesses = Guesses()
    for holder, names in zip([*fighters, scene], hidden, strict=True):
        for name in names:
            vars(holder)[name] = Unknown(guesses)
    return [masked_card(partial(card, each), guesses) for each in fighters]


def _chips(holder: Any, values: dict[str, Any], viewer: Viewer, label_of: Callable[[str], str]) -> Iterator[Chip]:
    for name, value in values.items():
        if not viewer.sees_value(holder, name):
            continue
        label, chip = label_of(name), partial(Chip, is_secret=bool(viewer.audience_of(holder, name)))
        if isinstance(value, Clock) and value.size <= LARGEST_CLOCK:
            yield chip(label, title=str(value), clock=(value.filled, value.size))
        elif isinstance(value, Piece):
            yield from (chip(tag, title=label, is_plain=not isinstance(value, Conditions)) for tag in value.tags(label))
        else:
            yield chip(label, value_in_words(value), is_plain=True)


def _modifier_chips(table: SteppedTable, fighter: Any) -> Iterator[Chip]:
    for each in table.state.modifiers:
        if each.seat == fighter.seat:
            amount, roll = amount_in_words(each.topic, each.details["amount"]), each.details["roll"]
            yield Chip(f"{amount} next {roll or 'roll'}")


def _places(table: SteppedTable, viewer: Viewer) -> list[Place]:
    """Return the map, without anyone whose place is a secret."""
    if not (places := table.book.game.places):
        return []
    there: dict[Any, list[str]] = {name: [] for name in places.names} if isinstance(places, Zones) else {}
    for fighter in sorted(table.present(), key=lambda each: each.side):
        if viewer.sees_value(fighter, places.value):
            there.setdefault(getattr(fighter, places.value), []).append(fighter.name)
    if isinstance(places, Zones):
        return [Place(name, "", members) for name, members in there.items()]
    points = sorted(there)
    gaps = ["", *(f"{later - earlier} {places.unit}" for earlier, later in pairwise(points))]
    return [Place(f"{point} {places.unit}", gap, there[point]) for point, gap in zip(points, gaps, strict=False)]
