"""Works out which questions several people can be asked at the same time, each on a screen of their own."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from workbench.core.errors import BadInput, RuleError
from workbench.core.table import deciders_of
from workbench.logs.columns import Record
from workbench.play.seeing.viewer import Viewer
from workbench.play.stepping.entries import Answer
from workbench.play.stepping.questions import ChoiceQuestion, DrawQuestion, Question
from workbench.play.stepping.screens import Seen, follows
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.story_table import AUDIENCE
from workbench.play.stepping.timeline import Timeline


@dataclass(frozen=True)
class Asked:
    """A question that is open now, or that can be answered ahead of its turn."""

    key: str  # names the question and its place in the round, and stays the same while earlier ones are answered
    question: Question  # as a player may be shown it
    answerers: frozenset[str]  # the fighters whose players may answer it; none if it is the game master's


def questions_at_once(
    timeline: Timeline, needs_person: Callable[[Question], bool], held: Mapping[str, Any], chosen: Mapping[str, str]
) -> list[Asked]:
    """Return the open question, and then every later one whose answerer would learn nothing by waiting.

    `held` has the answers given early, by key, with None for an automatic one. Their questions are listed too.
    `chosen` has the options that are picked and not yet sent.
    """
    question = timeline.table.question
    if not (question and needs_person(question)):
        return []
    look_ahead = _LookAhead(timeline.table, needs_person, held, chosen)
    with suppress(RuleError):  # the answers that stand in may never be given in the real fight
        timeline.try_out(autopilot=look_ahead.answer)
    return look_ahead.asked


class _LookAhead:
    def __init__(
        self,
        present: SteppedTable,
        needs_person: Callable[[Question], bool],
        held: Mapping[str, Any],
        chosen: Mapping[str, str],
    ) -> None:
        self._needs_person, self._held, self._chosen = needs_person, held, chosen
        self._present, self._secrets = present, present.book.game.secrets
        self._viewers = {each.name: Viewer(present, [each.name]) for each in present.fighters}
        self._seats = {each.seat for each in (*present.fighters, *deciders_of(present))}
        self._seen: list[Seen] = []
        self._is_one_screen = True  # whether all so far would share the stepper's screen
        self._undecided: set[int] = set()  # the seats with a question that has no answer yet
        self.asked: list[Asked] = []

    def answer(self, question: Question, table: SteppedTable) -> Answer | None:
        """Note a question, and return an answer to stand in for the real one, or None to look no further."""
        self._is_one_screen = self._is_one_screen and self._shares_screen(question, table)
        if question.seat not in self._seats or not (self._is_one_screen or self._is_all_secret(question, table)):
            return None
        self._seen.append((question, table.round, table.pauses, table.told))
        if not self._needs_person(question):
            return question.automatic()
        key, shown = _key(question, table), self._shown(question)
        answerers = frozenset(name for name, viewer in self._viewers.items() if viewer.is_asked(question))
        if self._is_one_screen or key in self._held or not self._has_news(question, answerers, table):
            self.asked.append(Asked(key, shown, answerers))
        if key not in self._held:
            self._undecided.add(question.seat)
        value = self._held.get(key, self._chosen.get(key, shown.suggested))
        with suppress(BadInput):  # such as a card that has just been drawn as a stand-in
            return question.automatic() if value is None else question.read(value)
        return question.automatic()

    def _shares_screen(self, question: Question, table: SteppedTable) -> bool:
        if not self._seen:
            return True
        is_reaction = question.is_private and question.seat != self._seen[-1][0].seat
        return not is_reaction and follows(question, table, self._seen)

    def _is_all_secret(self, question: Question, table: SteppedTable) -> bool:
        """Say whether this question is secret, and so is everything since the open one."""
        topics = {question.topic, *(each.topic for each, *_ in self._seen)}
        is_same_round = table.round == self._present.round
        return is_same_round and topics <= self._secrets.keys() and all(AUDIENCE in line for line in self._since(table))

    def _has_news(self, question: Question, answerers: frozenset[str], table: SteppedTable) -> bool:
        """Say whether its answerers have yet to decide something, or to see something, that comes before a question."""
        unseen = [line for line in self._since(table) if (line["seat"], line.get("source")) != (question.seat, "typed")]
        sees_any = any(self._viewers[name].sees_line(line) for name in answerers for line in unseen)
        return sees_any or question.seat in self._undecided

    def _since(self, table: SteppedTable) -> list[Record]:
        return [line for line in table.lines if line["step"] > self._present.step and line.get("text")]

    def _shown(self, question: Question) -> Question:
        # A later draw lists the whole deck, or else the card that stood in for an earlier draw would be missing.
        is_later_draw = isinstance(question, DrawQuestion) and len(self._seen) > 1
        shown = question.without_secrets(bool(self._secrets) or is_later_draw)
        is_blank = isinstance(shown, ChoiceQuestion) and shown.suggested is None
        return replace(shown, suggested=shown.options[0]) if is_blank else shown


def _key(question: Question, table: SteppedTable) -> str:
    place = table.round, question.kind, question.seat, question.topic
    earlier = sum((line["round"], line["kind"], line.get("seat"), line.get("topic")) == place for line in table.lines)
    options = () if question.is_chance else question.options  # an earlier draw changes the cards that are left
    described = (*place, earlier, question.prompt, str(question.dice), options)
    return hashlib.sha256(repr(described).encode()).hexdigest()[:24]
