"""Works out whose turn comes after the one that is under way."""

from contextlib import suppress

from workbench.core.errors import RuleError
from workbench.play.hints.trials import extreme_answer
from workbench.play.stepping.entries import Answer
from workbench.play.stepping.questions import Question
from workbench.play.stepping.stepped_table import SteppedTable, is_for_everyone, turn_of
from workbench.play.stepping.timeline import Timeline

STEPS_AHEAD = 40


def next_to_act(timeline: Timeline) -> str:
    """Name the fighter who acts next if this action changes little, or return "" if the dice have yet to decide.

    It plays ahead, since a game may pass over someone in the order. With secrets, only the order may be used.
    """
    present = timeline.table
    if present.question is None or not _is_a_turn(present.question, present):
        return ""
    actor = turn_of(present, present.question)
    if present.book.game.secrets:
        seats = [each.seat for each in present.order]
        later = present.order[seats.index(actor) + 1 :] if actor in seats else []
        return next((each.name for each in later if present.is_standing(each)), "")
    found = [""]

    def autopilot(question: Question, table: SteppedTable) -> Answer | None:
        if not _is_a_turn(question, table) or table.step > present.step + STEPS_AHEAD:
            return None
        if (seat := turn_of(table, question)) != actor and seat >= 0:
            found.append(table.fighters[seat].name)
            return None
        return extreme_answer(question, min if question.seat == actor else max)

    with suppress(RuleError):  # the trial's dice may never be rolled in the real fight
        timeline.look_ahead(autopilot)
    return found[-1]


def _is_a_turn(question: Question, table: SteppedTable) -> bool:
    return question.topic != "roll-off" and not is_for_everyone(table)
