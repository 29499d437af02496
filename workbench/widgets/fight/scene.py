"""A fight as HTML: its cards and its story."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from markupsafe import Markup

from workbench.core.fields import cell_text, label_for
from workbench.core.fighter import Scene, condition
from workbench.core.game import standing_of
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Clock
from workbench.core.pieces.piece import Piece
from workbench.core.pieces.places import Line, Zones
from workbench.core.story import named
from workbench.core.values import pieces_of
from workbench.logs.columns import Record
from workbench.play import ACTION, Fight, Seat
from workbench.widgets.parts.pieces import column, html, render

NOTHING_YET = Markup('<p class="wb-meaning">The story of the fight will be told here.</p>')
LINES_IN_PLAY = 250
LINES_AFTER = 4_000


def cards_html(fight: Fight) -> Markup:
    seats, places = fight.view.seats, fight.rules.game.places
    kinds = {"is_a": isinstance, "Piece": Piece, "Clock": Clock, "Conditions": Conditions}
    return render(
        "cards.html", **kinds, cards=seats, scene=_scene(fight.scene), places=places and _places(places, seats)
    )


def _scene(scene: Scene | None) -> dict[str, Any]:
    """Its tracked values and its pieces, by their labels."""
    values = {**condition(scene), **pieces_of(scene)} if scene else {}
    return {
        label_for(name): value if isinstance(value, Piece) else cell_text(named(value))
        for name, value in values.items()
    }


def _places(places: Zones | Line, seats: list[Seat]) -> list[tuple[str, str, list[Seat]]]:
    """Each place's name, the gap before it, and who is there."""
    there: dict[Any, list[Seat]] = {name: [] for name in places.names} if isinstance(places, Zones) else {}
    for seat in seats:
        if not seat.fighter.left:
            there.setdefault(getattr(seat.fighter, places.value), []).append(seat)
    if isinstance(places, Zones):
        return [(name, "", members) for name, members in there.items()]
    points = sorted(there)
    gaps = ["", *(f"{later - earlier} {places.unit}" for earlier, later in pairwise(points))]
    return [(f"{point} {places.unit}", gap, there[point]) for point, gap in zip(points, gaps, strict=False)]


def declared_so_far(fight: Fight) -> str:
    said: dict[str, list[str]] = {}
    for line in fight.view.declared:
        said.setdefault(line["fighter"], []).append(f"{line['topic']}: {line['choice']}")
    return " · ".join(f"{who} ({', '.join(choices)})" for who, choices in said.items())


class Story:
    """The round in play and the rounds before it are drawn apart, so a step late in the evening costs no more."""

    def __init__(self) -> None:
        self._now, self._earlier = html(), html()
        self._drawn: tuple[Record | None, int, int] = (None, 0, 0)
        # The box is laid out from the bottom up, which keeps it scrolled to the latest line.
        self.box = column(column(self._now, self._earlier, classes="wb-story"), classes="wb-story-box")

    def show(self, fight: Fight) -> None:
        view, most = fight.view, LINES_IN_PLAY if fight.question else LINES_AFTER
        story, begins = view.lines, view.round_begins
        last = story[begins - 1] if begins else None
        # A note on a step that was since undone stays in sight, at the end.
        notes = [
            {**note, "step": min(note["step"], fight.steps), "round": min(note["round"], fight.round)}
            for note in view.feedback
            if note["kind"] == "note"
        ]
        earlier = [note for note in notes if note["round"] < fight.round]
        now = _told(fight, story[begins:], [note for note in notes if note["round"] == fight.round], most)
        self._now.value = now or ("" if begins else NOTHING_YET)
        if last is not self._drawn[0] or (most, len(earlier)) != self._drawn[1:]:
            self._earlier.value, self._drawn = _told(fight, story[:begins], earlier, most), (last, most, len(earlier))


def _told(fight: Fight, story: Sequence[Record], notes: list[Record], most: int) -> Markup:
    glossary = {
        name: {**dict(ruling), "standing": standing_of(fight.rules, name)}
        for name, ruling in fight.rules.game.glossary.items()
    }
    lines: list[Record] = []
    for line in sorted([*story[-most:], *notes], key=lambda line: (line["round"], line["step"])):
        if line["kind"] == "note" or (line["kind"] not in ("choice", "round", "scene") and line["text"]):
            # An event shows the dice of its own action. A roll that no event tells keeps its line, and its owner.
            rolls: list[Record] = []
            while line["kind"] == "event" and lines and _is_roll_for(lines[-1], line):
                rolls.insert(0, lines.pop())
            blank = {"reason": "", "side": None, "text": "", "player": ""}
            lines.append({**blank, **line, "rolls": rolls, "rule": glossary.get(line.get("rule", ""))})
    return render("story.html", lines=lines, is_cut=len(story) > most, is_rest=bool(fight.view.rest))


def _is_roll_for(line: Record, event: Record) -> bool:
    is_same_action = all(line.get(name) == event[name] for name in ("round", ACTION))
    return line["kind"] == "roll" and not line["rule"] and is_same_action
