"""Draws the fighters' cards, the scene's values and the map of places as HTML."""

from itertools import pairwise
from typing import Any

from markupsafe import Markup

from workbench.core.fields import cell_text, label_for
from workbench.core.fighter import Scene, condition
from workbench.core.pieces.conditions import Conditions
from workbench.core.pieces.counters import Clock
from workbench.core.pieces.piece import Piece
from workbench.core.pieces.places import Line, Zones
from workbench.core.story import named
from workbench.core.values import pieces_of
from workbench.play import Fight, Seat, View
from workbench.widgets.parts.elements import render


def cards_html(view: View) -> Markup:
    seats, places = view.seats, view.rules.game.places
    kinds = {"is_a": isinstance, "Piece": Piece, "Clock": Clock, "Conditions": Conditions}
    asked = next((each for each in view.deciders if view.question and view.question.seat == each.seat), None)
    return render(
        "cards.html",
        **kinds,
        cards=seats,
        asked=asked,
        scene=_scene(view.scene),
        places=places and _places(places, seats),
    )


def _scene(scene: Scene | None) -> dict[str, Any]:
    """Return the scene's tracked values and its pieces, such as clocks and decks, by their labels."""
    values = {**condition(scene), **pieces_of(scene)} if scene else {}
    return {
        label_for(name): value if isinstance(value, Piece) else cell_text(named(value))
        for name, value in values.items()
    }


def _places(places: Zones | Line, seats: list[Seat]) -> list[tuple[str, str, list[Seat]]]:
    """Return each place's name, its distance from the one before, and who is there."""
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
    """Describe the choices made so far in the action that is under way."""
    said: dict[str, list[str]] = {}
    for line in fight.view.declared:
        said.setdefault(line["fighter"], []).append(f"{line['topic']}: {line['choice']}")
    return " · ".join(f"{who} ({', '.join(choices)})" for who, choices in said.items())
