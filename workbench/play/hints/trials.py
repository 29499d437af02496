"""Plays ahead to a screen's questions to collect their hints, without giving away the dice to come."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from workbench.core.errors import RuleError
from workbench.core.views import WHOLE_QUESTION, Hint
from workbench.play.hints.explaining import agreed, games_hints, hint_of, hints_for, is_fixed, text_of_row
from workbench.play.stepping.entries import Answer
from workbench.play.stepping.questions import DrawQuestion, Question, RollQuestion
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.timeline import Timeline

Pick = Callable[..., Any]  # min or max


@dataclass(frozen=True)
class Explainer:
    timeline: Timeline
    needs_person: Callable[[Question], bool]
    watchers: Callable[[Question], Sequence[str] | None]  # who will see a question; None for the game master

    def with_hints(self, asked: Sequence[Question], picks: Sequence[object]) -> list[Question]:
        """Return a screen's questions with their hints. `picks` has the option that is picked for each, if any.

        After a roll that nobody has made yet, a hint keeps only what is the same on the lowest dice and the highest.
        """
        if all(each.is_chance and hint_of(each, self.timeline.table) is None for each in asked):
            return [self._or_its_rows(each) for each in asked]
        low, has_rolled = self._trial(asked, picks, min)
        high = self._trial(asked, picks, max)[0] if has_rolled else low
        hinted = []
        for at, question in enumerate(asked):
            versions = [low.get(at, {}), high.get(at, {})]
            if is_fixed(question, self.timeline.table):  # One of the trials may end the fight before this question.
                versions = [versions[0] or versions[1]]
            hinted.append(self._or_its_rows(replace(question, hints=agreed(versions))))
        return hinted

    def _or_its_rows(self, question: Question) -> Question:
        """Give a roll that the game has no hint for the text of the row that it is named after, such as a feat."""
        table = self.timeline.table
        is_bare = question.is_chance and hint_of(question, table) is None
        text = text_of_row(question.topic, table.state.rules) if is_bare else ""
        return replace(question, hints={WHOLE_QUESTION: Hint(text)}) if text else question

    def _trial(
        self, asked: Sequence[Question], picks: Sequence[object], pick: Pick
    ) -> tuple[dict[int, Mapping[str, Hint]], bool]:
        """Return the hints by the place of their question, and whether any dice stood in on the way."""
        found: dict[int, Mapping[str, Hint]] = {}
        passed: list[Question] = []
        last_round = self.timeline.table.round

        def autopilot(question: Question, table: SteppedTable) -> Answer | None:
            at = len(found)
            if table.round > last_round:
                return None
            if self.needs_person(question):
                if not asked[at].is_like(question):
                    return None
                found[at] = hints_for(question, table, self.watchers(question))
                if len(found) == len(asked):
                    return None
                if not question.is_chance and picks[at] in question.options:
                    return question.read(picks[at])
            passed.append(question)
            return extreme_answer(question, pick)

        with suppress(RuleError):  # the trial's dice may never be rolled in the real fight
            self.timeline.look_ahead(autopilot)
        return found, any(each.is_chance for each in passed)


def extreme_answer(question: Question, pick: Pick) -> Answer:
    """Return a roll or a card that owes nothing to the seeded dice, or else the tactic's answer."""
    if isinstance(question, RollQuestion):
        return question.extreme(pick)
    if isinstance(question, DrawQuestion):
        return question.read(pick(question.options))
    return question.automatic()


def check_hints(timeline: Timeline) -> None:
    """Play the fight again as far as its first override, and raise RuleError if any question's hint fails."""
    answers = takewhile(lambda each: isinstance(each, Answer), timeline.entries)

    def autopilot(question: Question, table: SteppedTable) -> Any:
        games_hints(question, table)
        return next(answers, None)

    if timeline.table.book.game.hints:
        timeline.try_out(0, autopilot=autopilot)
