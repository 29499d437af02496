"""Groups questions that can be answered together, such as an attack roll and the defence against it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from workbench.play.stepping.entries import Answer
from workbench.play.stepping.questions import ChoiceQuestion, Gap, Question
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.timeline import Timeline

Slot: TypeAlias = tuple[int, str, int]  # a seat, a topic, and how many such came before it on the screen
Seen: TypeAlias = tuple[Question, int, int, int]  # with its round, and how many pauses and events came before it


def slots(questions: Sequence[Question]) -> list[Slot]:
    """Return a key for each question that stays the same while the other questions, or the fight, change."""
    keys = [(question.seat, question.topic) for question in questions]
    return [(*key, keys[:at].count(key)) for at, key in enumerate(keys)]


def screen(
    timeline: Timeline, needs_person: Callable[[Question], bool], chosen: Mapping[Slot, str], uses_tactics: bool = True
) -> list[Question]:
    """Return the open question and those that go with it, by playing ahead with `chosen` or automatic answers.

    Unless it `uses_tactics`, the first option stands in for what a tactic would suggest.
    """
    asked: list[Question] = []
    seen: list[Seen] = []

    def look_ahead(question: Question, table: SteppedTable) -> Answer | None:
        if seen and not follows(question, table, seen):
            return None
        if seen and question.is_private and question.seat != seen[-1][0].seat and not needs_person(question):
            return None  # what a tactic decides for someone else is not given away early
        seen.append((question, table.round, table.pauses, table.told))
        if not needs_person(question):
            return question.automatic()
        if isinstance(question, ChoiceQuestion) and not uses_tactics:
            question = replace(question, suggested=question.options[0])
        asked.append(question)
        choice = chosen.get(slots(asked)[-1])
        return question.read(choice) if choice in question.options else question.automatic()

    timeline.look_ahead(look_ahead)
    return asked


def follows(question: Question, table: SteppedTable, seen: list[Seen]) -> bool:
    """Return whether a question can share a screen with those `seen` just before it."""
    last, in_round, pauses, told = seen[-1]
    if question.kind != last.kind or table.round != in_round or "roll-off" in (question.topic, last.topic):
        return False
    secrets = table.book.game.secrets
    if any(_is_apart(question, each, secrets) for each, *_ in seen):
        return False
    is_for_everyone = all(question.topic == each.topic and question.seat != each.seat for each, *_ in seen)
    is_same_action = table.pauses == pauses
    return question.shares_screen(Gap(is_same_action, is_same_action and table.told == told, is_for_everyone))


def _is_apart(question: Question, other: Question, secrets: Mapping[str, str]) -> bool:
    """Return whether two questions need screens of their own, because not everyone who sees one may see both."""
    audiences = {secrets.get(each.topic) for each in (question, other)}
    return audiences != {None} and (question.seat != other.seat or len(audiences) > 1)
