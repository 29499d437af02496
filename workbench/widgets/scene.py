"""A fight as HTML: its cards and its story."""

from typing import Any

from markupsafe import Markup

from workbench.core.game import standing_of
from workbench.core.watchdog import designers_code
from workbench.play.fight import Fight
from workbench.widgets.panel import render

LINES_IN_PLAY = 150  # only the end of the story is drawn, so a step is as quick late in the evening as early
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
                "is_automatic": fight._control(fighter.name) == ("tactic", "auto"),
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


def story_html(fight: Fight) -> Markup:
    story, most = fight._timeline.story, LINES_IN_PLAY if fight.question else LINES_AFTER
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
            lines.append(
                {"reason": "", "side": None, **line, "rolls": rolls, "rule": glossary.get(line.get("rule", ""))}
            )
            rolls = []
    lines += [{"reason": "", **line, "rolls": [], "rule": None} for line in rolls]
    return render("story.html", lines=lines, is_cut=len(story) > most)
