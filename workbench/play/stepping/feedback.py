"""Validates players' notes and debriefs, and turns them into log records."""

from workbench.core.errors import BadInput, match, quoted, whole_number
from workbench.core.game import Game
from workbench.logs.columns import Record

NOTE_TAGS = ("confusing", "slow", "fun", "broken", "note")
RATINGS = ("fun", "clarity", "pace")
MOST_TEXT = 5_000


def checked_text(what: str, text: object) -> str:
    if not isinstance(text, str) or len(text) > MOST_TEXT:
        raise BadInput(f"{what} is {quoted(text)}, but must be text of at most {MOST_TEXT:,} characters.")
    return text


def note_record(game: Game, tag: str, text: str, rule: str, player: str) -> Record:
    about = {"topic": match("note tag", tag, NOTE_TAGS), "rule": rule and match("rule", rule, game.glossary)}
    return {"kind": "note", **_said(text, player), **about}


def debrief_record(player: str, text: str, *given: int | None) -> Record:
    ratings = {
        name: whole_number(name, value, 1, 5) for name, value in zip(RATINGS, given, strict=True) if value is not None
    }
    if not ratings and not text:
        raise BadInput("A debrief needs at least one rating, or some text.")
    return {"kind": "debrief", **_said(text, player), **ratings}


def _said(text: str, player: str) -> Record:
    return {"text": checked_text("text", text), "player": checked_text("player", player).strip()}
