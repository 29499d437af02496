"""Draws each guest's page with the stepper's own templates, from nothing but what that guest may see."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from markupsafe import Markup

from workbench.analysis.book.players_book import book_of
from workbench.analysis.book.style import book_style, whole_page
from workbench.core.game import own_rules
from workbench.core.rules import Rules
from workbench.guests.answer_desk import AnswerDesk
from workbench.guests.memory import Guest
from workbench.guests.messages import MOST_TEXT
from workbench.guests.room import LOBBY, Pages, Room
from workbench.guests.seating import LONGEST_NAME
from workbench.play import NOTE_TAGS, RATINGS, Fight, Sight
from workbench.widgets.fight.cards import cards_html, declared_so_far
from workbench.widgets.fight.questions.description import describe
from workbench.widgets.fight.story_box import StoryBlocks
from workbench.widgets.fight.wording import part_title, part_word
from workbench.widgets.parts.elements import notice, render

PAGE = Path(__file__).with_name("page")
STORY_BLOCKS = 6  # the latest, which is some 900 lines
NO_FIGHT = dict.fromkeys(("question", "cards", "order", "story", "earlier", "note", "debrief"), "")
Names = tuple[str, ...]


@cache
def page_files() -> dict[str, str]:
    """Return the page's fixed files, by name."""
    files = {file.name: file.read_text(encoding="utf-8") for file in PAGE.glob("*.*")}
    shared = [render(name) for name in ("style.css", "secrets.css", "touch.css")]
    shared.append(Markup(book_style().removeprefix("<style>").removesuffix("</style>")))  # for the story's passages
    return {**files, "guest.css": "\n".join([*map(str, shared), files["guest.css"]]), "keys.js": render("keys.js")}


def rulebook_page(rules: Rules) -> str:
    book = book_of(rules)
    return whole_page(book.title, render("guest/book.html", body=book.body))


class GuestPages:
    def __init__(self) -> None:
        self._stories: dict[object, StoryBlocks] = {}  # Guests who see the same share one.
        self._sights: dict[Names, Sight] = {}

    def draw(self, room: Room, rules: Rules) -> Pages:
        self._sights, stories, self._stories = {}, self._stories, {}
        offered = room.seating.offered(room.fight)
        lobby = {
            "title": render("guest/title.html", game=rules.game.title, when="", guest=""),
            "join": render("guest/join.html", offered=offered, guests=room.seating.guests, longest=LONGEST_NAME),
        }
        pages = {each.secret: self._page(room, rules, each, offered, stories) for each in room.seating.guests}
        return {LOBBY: {name: str(part) for name, part in lobby.items()}, **pages}

    def _page(
        self, room: Room, rules: Rules, guest: Guest, offered: list[str], stories: dict[object, StoryBlocks]
    ) -> dict[str, str]:
        desk, fight = room.desk, room.fight
        own = tuple(each.name for each in fight.fighters if each.name in guest.fighters) if fight else ()
        parts: dict[str, str] = {
            **NO_FIGHT,
            "title": render(
                "guest/title.html", game=rules.game.title, when=fight and part_title(fight.view), guest=guest.name
            ),
            "word": notice(guest.word, "warning"),
            "status": render(
                "guest/status.html", words="The host is setting up. Stay on this page.", held=[], ticket=""
            ),
            "seat": _seat(fight, own, offered),
            "rules": render("guest/rules.html", version=rules.version),
        }
        if not (desk and fight):
            return parts
        sight = self._sight(fight, own)
        cards = sorted(sight.cards, key=lambda each: each.name not in own)
        *earlier, latest = self._story(fight, guest, own, stories)
        parts |= {
            "cards": cards_html(replace(sight, cards=cards)),
            "order": _order(room, sight, own),
            "story": latest,
            "earlier": "".join(earlier),
            "note": _note_form(fight),
            "debrief": _debrief_form(fight, guest),
        }
        if not room.is_paused:
            parts |= {"question": _question(desk, guest, sight), "status": _status(room, desk, guest, sight)}
        return parts

    def _sight(self, fight: Fight, own: Names) -> Sight:
        names = own if fight.rules.game.secrets else ()
        if names not in self._sights:
            self._sights[names] = fight.view.seen_by(*names)
        return self._sights[names]

    def _story(self, fight: Fight, guest: Guest, own: Names, stories: dict[object, StoryBlocks]) -> list[str]:
        """Draw the story with this guest's own notes. The host's, or another guest's, might tell a secret."""
        view = fight.view
        notes = [each for each in view.feedback if each["kind"] == "note" and each.get("player") == guest.name]
        whose = own if fight.rules.game.secrets else (), guest.id if notes else ""
        blocks = self._stories.setdefault(whose, stories.get(whose) or StoryBlocks())
        drawn = list(blocks.draw(view, self._sight(fight, own).story, notes, view.steps, STORY_BLOCKS).values())
        return [render("guest/earlier.html"), *drawn] if blocks.has_more else drawn


def _question(desk: AnswerDesk, guest: Guest, sight: Sight) -> str:
    if not (asked := desk.questions_for(guest)):
        return ""
    game = desk.fight.rules.game
    form = describe([each.question for each in asked], [desk.picked(each) for each in asked], not game.secrets)
    return render(
        "guest/question.html",
        form=form,
        tickets=[desk.ticket(guest, each.key) for each in asked],
        so_far=declared_so_far(sight),
        is_secret=asked[0].question.topic in game.secrets,
    )


def _status(room: Room, desk: AnswerDesk, guest: Guest, sight: Sight) -> Markup:
    fight = desk.fight
    if fight.question is None:
        words = sight.story[-1]["text"]
    elif desk.questions_for(guest):
        words = ""
    else:
        # Who else is being asked ahead might itself tell a secret.
        waited_for = desk.unanswered[:1] if fight.rules.game.secrets else desk.unanswered
        names = [[each.name for each in room.seating.holders(asked.answerers)] or ["the host"] for asked in waited_for]
        words = f"Waiting for {', '.join(dict.fromkeys(name for each in names for name in each)) or 'the host'}…"
    held, ticket = desk.held_by(guest).values(), desk.take_back_ticket(guest)
    return render("guest/status.html", words=words, held=held, ticket=ticket, is_over=fight.question is None)


def _order(room: Room, sight: Sight, own: Names) -> Markup:
    cards = {each.name: each for each in sight.cards}
    return render("guest/order.html", order=[(cards[name], room.seating.holder(name)) for name in sight.order], own=own)


def _seat(fight: Fight | None, own: Names, offered: list[str]) -> Markup:
    rolls_itself = bool(fight and all(fight.view.control(name).dice == "auto" for name in own))
    may_release = not (fight and fight.rules.game.secrets)
    return render("guest/seat.html", own=own, offered=offered, rolls_itself=rolls_itself, may_release=may_release)


def _note_form(fight: Fight) -> Markup:
    game = fight.rules.game
    rules = sorted({*own_rules(game.rules), *(each.name for each in game.rulings)})
    return render("guest/note.html", tags=NOTE_TAGS, rules=rules, longest=MOST_TEXT)


def _debrief_form(fight: Fight, guest: Guest) -> Markup:
    is_given = any(each["kind"] == "debrief" and each.get("player") == guest.name for each in fight.view.feedback)
    about = {"fight": fight.view.id, "word": part_word(fight)}
    return render("guest/debrief.html", **about, ratings=RATINGS, is_given=is_given, longest=MOST_TEXT)
