"""Provides a read-only view of a fight for screens to draw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from workbench.core.adventure import rest_name
from workbench.core.code.watchdog import designers_code
from workbench.core.deciders import GAME_MASTERS_SEAT, Decider
from workbench.core.errors import whole_number
from workbench.core.fighter import Fighter
from workbench.core.lineup import Challenge, Entrant
from workbench.core.rules import Rules, data_tactics
from workbench.core.table import deciders_of, scene_of
from workbench.core.values import values_of
from workbench.core.views import Card
from workbench.logs.columns import Record
from workbench.logs.recording import Recording
from workbench.play.controls import Control
from workbench.play.hints.next_turn import next_to_act
from workbench.play.hints.trials import Explainer, check_hints
from workbench.play.journal import Journal
from workbench.play.seeing.at_once import Asked, questions_at_once
from workbench.play.seeing.sight import Sight, sight_of
from workbench.play.seeing.viewer import Viewer
from workbench.play.stepping.lookahead import roll_topics
from workbench.play.stepping.questions import ChoiceQuestion, Question
from workbench.play.stepping.screens import Slot, screen, slots
from workbench.play.stepping.status_text import status
from workbench.play.stepping.timeline import Timeline


@dataclass(frozen=True)
class Seat:
    fighter: Any
    card: Card
    status: str
    is_down: bool
    is_summoned: bool


@dataclass(frozen=True)
class View:
    _timeline: Timeline
    _journal: Journal
    undone: int  # how many steps `Fight.redo` can restore
    _moves: tuple[int, ...]

    def at(self, step: int) -> "View":
        """Return a view of the fight as it stood after `step` steps. Nothing is changed or logged."""
        step = whole_number("step", step, 0, self.steps)
        return self if step == self.steps else View(self._timeline.branch(step), self._journal, 0, self._moves)

    @property
    def stops(self) -> list[int]:
        """The steps at which the fight stood between clicks or calls, from 0 to the present one."""
        return sorted({0, *(at for at in self._moves if at < self.steps), self.steps})

    @property
    def can_redo(self) -> bool:
        return self.undone > 0

    @property
    def steps(self) -> int:
        return len(self._timeline.entries)

    @property
    def round(self) -> int:
        return self._timeline.table.round

    @property
    def question(self) -> Question | None:
        return self._timeline.table.question

    @property
    def rules(self) -> Rules:
        return self._timeline.table.state.rules

    @property
    def scene(self) -> Any:
        return scene_of(self._timeline.table)

    @property
    def headings(self) -> dict[str, str]:
        return dict(self._journal.headings)

    @property
    def sides(self) -> list[list[Entrant]]:
        """The sides as they were when the fight began."""
        return self._journal.lineup.sides

    @property
    def carried_in(self) -> dict[str, Any]:
        """The scene's lasting values, as an adventure's earlier parts left them."""
        return self._journal.lineup.scene_values

    @property
    def rest(self) -> str:
        """What the rest is called, if this is one."""
        book = self._journal.lineup.book
        return rest_name(book.rest) if book.rest and not any(book.challenges) else ""

    @property
    def challenge(self) -> str:
        """What the challenge is called, if this is one."""
        book = self._journal.lineup.book
        return rest_name(Challenge(book.rest)) if book.rest and any(book.challenges) else ""

    @property
    def latest_rules(self) -> Rules:
        """The rules, including any change that is waiting for an action to end."""
        return self._timeline.table.latest_rules

    @property
    def fighters(self) -> list[Any]:
        return list(self._timeline.table.fighters)

    @property
    def seats(self) -> list[Seat]:
        """Every fighter's state, secrets and all. A screen draws from `seen_by`."""
        table = self._timeline.table
        with designers_code():
            return [
                Seat(
                    fighter,
                    card := table.book.card(table.state.rules, fighter),
                    status(fighter, card, table.state.entrants[fighter.seat]),
                    not table.is_standing(fighter),
                    table._is_summoned(fighter),
                )
                for fighter in sorted(table.fighters, key=lambda fighter: fighter.side)
            ]

    def seen_by(self, *names: str | Fighter, game_master: bool = False) -> Sight:
        """Return the cards, story, order and question as whoever holds these fighters may see them.

        With no names it is an onlooker's sight. Everything secret is left out, so the result is safe to send on.
        """
        table = self._timeline.table
        sight = sight_of(table, self.lines, Viewer(table, names, game_master))
        return replace(sight, next_up=next_to_act(self._timeline))

    @property
    def groups(self) -> list[Decider]:
        """The sides as groups, so far as the game has them choose."""
        return [each for each in self.deciders if each.seat != GAME_MASTERS_SEAT]

    @property
    def deciders(self) -> list[Decider]:
        """The game master and the sides as groups, so far as the game has them choose."""
        return list(deciders_of(self._timeline.table))

    def settable(self, name: str) -> dict[str, Any]:
        """Return the values that the game master may set on a fighter, or on the "scene"."""
        table = self._timeline.table
        holder = next((each for each in table.fighters if each.name == name), scene_of(table))
        return values_of(holder, table.book.game.places) if holder else {}

    @property
    def lines(self) -> Sequence[Record]:
        """The story so far, as rows of the log."""
        return self._timeline.story

    @property
    def feedback(self) -> list[Record]:
        return [record for record in self._journal.log.records if record["kind"] in ("note", "debrief")]

    @property
    def waiting(self) -> list[str]:
        """Descriptions of the overrides that will apply once this action is over."""
        return [override.text for override in self._timeline.table.waiting]

    @property
    def stale(self) -> list[str]:
        """A sentence for each learned tactic in the fight that learned under other rules."""
        learned = data_tactics(self.latest_rules)
        names = {each.tactic.name for each in (*self._timeline.table.fighters, *self.deciders)}
        return [learned[name].note(self.latest_rules) for name in learned if name in names]

    @property
    def rolls(self) -> list[str]:
        """The topics that this game's fighters roll for, such as "attack"."""
        return roll_topics(self._timeline)[0]

    def control(self, name: str, side: int | None = None) -> Control:
        """Return how a fighter is run. For someone who is not in this fight, return how most of `side` are."""
        controls, fighters = self._journal.controls, self._timeline.table.fighters
        if side is None or any(each.name == name for each in fighters):
            return controls[name]
        return controls.usual(each for each in fighters if each.side == side)

    def screen(self, chosen: Mapping[Slot, str] | None = None, watchers: Sequence[str] | None = None) -> list[Question]:
        """Return the questions for people to answer next, given what is `chosen` so far. Tactics' are left out.

        `watchers` names those who can see the screen, if it is not the game master's. It stops before a question
        that they may not see.
        """
        table, needs_person = self._timeline.table, self._journal.controls.needs_person
        if not (table.question and needs_person(table.question)):
            return []
        asked = screen(self._timeline, needs_person, chosen or {}, watchers is None)
        picks = [(chosen or {}).get(slot, each.suggested) for slot, each in zip(slots(asked), asked, strict=True)]
        asked = Explainer(self._timeline, needs_person, lambda _: watchers).with_hints(asked, picks)
        if watchers is None:
            return asked
        shown = takewhile(Viewer(table, watchers).may_overlook, asked)
        return [each if isinstance(each, ChoiceQuestion) else each.without_secrets(True) for each in shown]

    def at_once(self, held: Mapping[str, Any], chosen: Mapping[str, str]) -> list[Asked]:
        """Return the questions that people with screens of their own can all be asked now, in the fight's order."""
        needs_person = self._journal.controls.needs_person
        asked = questions_at_once(self._timeline, needs_person, held, chosen)
        picks = [held.get(each.key, chosen.get(each.key, each.question.suggested)) for each in asked]
        # Only a fighter's own player sees their question, but a whole side sees what is asked of it as a group.
        explainer = Explainer(self._timeline, needs_person, lambda each: [each.fighter] if each.seat >= 0 else [])
        hinted = explainer.with_hints([each.question for each in asked], picks)
        return [replace(each, question=question) for each, question in zip(asked, hinted, strict=True)]

    def check_hints(self) -> None:
        """Raise RuleError if the game's hint for any question so far fails."""
        check_hints(self._timeline)

    def is_covered(self, watchers: Sequence[str] | None) -> bool:
        """Return whether the open question must be kept off a screen that these watchers can see."""
        table = self._timeline.table
        if watchers is None or table.question is None:
            return False
        return not Viewer(table, watchers).may_overlook(table.question)

    @property
    def has_log(self) -> bool:
        return self._journal.has_begun

    @property
    def id(self) -> str:
        """The fight's id in its log, which it keeps when it is resumed."""
        return self._journal.log.fight

    @property
    def undos(self) -> int:
        """How many times any steps have been undone."""
        return sum(record["kind"] == "undo" for record in self._journal.log.records)

    @property
    def revision(self) -> object:
        """A value that differs after any change to the fight, and is quick to get."""
        return self.id, len(self._journal.log.records), dict(self._journal.controls)

    def csv(self) -> tuple[str, bytes]:
        """Return the log's file name and content, whether or not it is on disk."""
        log = self._journal.log
        return (log.path or log.file_in(Path())).name, log.content()

    def recording(self, file: str, fight: str) -> Recording:
        return Recording.of(file, fight, self._journal.log.records)
