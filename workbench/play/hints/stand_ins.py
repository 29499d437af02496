"""Explains rolls that are asked together, without giving away the dice that stood in for the earlier ones."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workbench.core.errors import RuleError
from workbench.core.views import Hint
from workbench.play.hints.explaining import agreed, explained
from workbench.play.stepping.entries import Answer
from workbench.play.stepping.questions import DrawQuestion, Question, RollQuestion
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.timeline import Timeline


def with_hints(
    timeline: Timeline, asked: Sequence[Question], answers: Sequence[tuple[Question, Answer]], is_game_masters: bool
) -> list[Question]:
    """Return the `asked` questions with their hints. `answers` has everything that was met in playing ahead to them.

    A hint after a roll that nobody has made keeps only what is the same on the lowest dice and on the highest.
    """
    topics = timeline.table.book.game.hints
    if not any(each.topic in topics or not each.is_chance for each in asked):
        return list(asked)
    has_stand_ins = any(each.is_chance for each, _ in answers[:-1])
    trials = [_trial(timeline, answers, pick, is_game_masters) for pick in ((min, max) if has_stand_ins else (min,))]
    met, found = list(enumerate(each for each, _ in answers)), []
    for question in asked:
        at = next(at for at, each in met if (each.kind, each.seat, each.topic) == (question.kind, question.seat, question.topic))
        met = [each for each in met if each[0] > at]
        found.append(replace(question, hints=agreed([each[at] if at < len(each) else {} for each in trials])))
    return found


def extreme_answer(question: Question, pick: Callable[..., Any]) -> Answer:
    """Return an answer that owes nothing to the seeded dice. `pick` is min or max."""
    if isinstance(question, RollQuestion):
        return question.extreme(pick)
    if isinstance(question, DrawQuestion):
        return question.read(pick(question.options))
    return question.automatic()


def _trial(
    timeline: Timeline, answers: Sequence[tuple[Question, Answer]], pick: Callable[..., Any], is_game_masters: bool
) -> list[Mapping[str, Hint]]:
    found: list[Mapping[str, Hint]] = []

    def autopilot(question: Question, table: SteppedTable) -> Answer | None:
        expected, answer = answers[len(found)]
        if not expected.is_like(question):
            return None
        found.append(explained(question, table, is_game_masters).hints)
        if len(found) == len(answers):
            return None
        return extreme_answer(question, pick) if question.is_chance else answer

    with suppress(RuleError):  # the trial's dice may never be rolled in the real fight
        timeline.try_out(autopilot=autopilot)
    return found
