"""A fight as HTML: its cards and its story."""

from typing import Any

from markupsafe import Markup

from workbench.core.code.watchdog import designers_code
from workbench.core.game import standing_of
from workbench.logs.columns import Record
from workbench.play.fight import Fight
from workbench.widgets.parts.panel import column, html, render

NOTHING_YET = Markup('<p class="wb-meaning">The story of the fight will be told here.</p>')
LINES_IN_PLAY = 250
LINES_AFTER = 4_000


def cards(fight: Fight) -> list[dict[str, Any]]:
    table, asked = fight._table, fight.question.seat if fight.question else None
    with designers_code():
        return [
            {
                "fighter": fighter,
                "card": table._book.card(fight.rules, fighter),
                "is_asked": fighter.seat == asked,
                "is_down": not table.is_standing(fighter),
                "modifiers": [each.details["amount"] for each in table.state.modifiers if each.seat == fighter.seat],
            }
            for fighter in sorted(table.fighters, key=lambda fighter: fighter.side)
        ]


def cards_html(fight: Fight) -> Markup:
    return render("cards.html", cards=cards(fight))


def declared_so_far(fight: Fight) -> str:
    """The choices made in the action that is under way, which the story has yet to tell."""
    table = fight._table
    said: dict[str, list[str]] = {}
    for line in fight._timeline.story[-40:]:
        if line["kind"] == "choice" and line["step"] > table.last_pause[0]:
            said.setdefault(line["fighter"], []).append(f"{line['topic']}: {line['choice']}")
    return " · ".join(f"{who} ({', '.join(choices)})" for who, choices in said.items()) if fight.question else ""


class Story:
    """The round in play and the rounds before it are drawn apart, so a step late in the evening costs no more."""

    def __init__(self) -> None:
        self._now, self._earlier = html(), html()
        self._drawn: tuple[Record | None, int] = (None, 0)
        # The box is laid out from the bottom up, which keeps it scrolled to the latest line.
        self.box = column(column(self._now, self._earlier, classes="wb-story"), classes="wb-story-box")

    def show(self, fight: Fight) -> None:
        story, begins = fight._timeline.story, fight._table.starts[-1].lines
        most = LINES_IN_PLAY if fight.question else LINES_AFTER
        self._now.value = _told(fight, story[begins:], most) or ("" if begins else NOTHING_YET)
        last = story[begins - 1] if begins else None
        if last is not self._drawn[0] or most != self._drawn[1]:
            self._earlier.value, self._drawn = _told(fight, story[:begins], most), (last, most)


def _told(fight: Fight, story: list[Record], most: int) -> Markup:
    glossary = {
        name: {**dict(ruling), "standing": standing_of(fight.rules, name)}
        for name, ruling in fight.rules.game.glossary.items()
    }
    lines, rolls = [], []
    for line in story[-most:]:
        is_plain_roll = line["kind"] == "roll" and not line.get("rule")
        if is_plain_roll:
            rolls.append(line)
        elif line["kind"] not in ("choice", "round") and line["text"]:
            rule = glossary.get(line.get("rule", ""))
            lines.append({"reason": "", "side": None, **line, "rolls": rolls, "rule": rule})
            rolls = []
    lines += [{"reason": "", **line, "rolls": [], "rule": None} for line in rolls]
    return render("story.html", lines=lines, is_cut=len(story) > most)
