"""Draws the fighters' cards, the scene's values and the map of places as HTML."""

from markupsafe import Markup

from workbench.play import Sight
from workbench.widgets.parts.elements import render


def cards_html(sight: Sight) -> Markup:
    has_card = any(each.is_asked for each in sight.cards)
    return render("cards.html", sight=sight, decider="" if has_card else sight.waiting_for)


def declared_so_far(sight: Sight) -> str:
    """Describe the choices made so far in the action that is under way."""
    said: dict[str, list[str]] = {}
    for line in sight.declared:
        said.setdefault(line["fighter"], []).append(f"{line['topic']}: {line['choice']}")
    return " · ".join(f"{who} ({', '.join(choices)})" for who, choices in said.items())
