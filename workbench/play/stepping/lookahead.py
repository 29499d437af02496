"""Plays ahead on a copy of the fight, to warn of an override that would have no effect."""

import ast
from collections.abc import Callable
from contextlib import suppress

from workbench.core.code import source
from workbench.core.code.walk import reachable
from workbench.core.errors import RuleError, folded
from workbench.core.table import scene_of
from workbench.core.values import values_of
from workbench.logs.columns import Record
from workbench.play.stepping.entries import Answer, Override
from workbench.play.stepping.modifiers import UNREAD, fits
from workbench.play.stepping.questions import Question, RollQuestion
from workbench.play.stepping.stepped_table import SteppedTable
from workbench.play.stepping.timeline import Timeline

ROLLING = ("roll", "roll_on", "throw", "reroll")
ROUNDS_AHEAD, STEPS_AHEAD = 2, 300


def roll_topics(timeline: Timeline) -> tuple[list[str], bool]:
    """Return the topics that were rolled for or appear in the game's source, and whether the list is complete."""
    table = timeline.table
    topics = [line["topic"] for line in timeline.story if line["kind"] == "roll"]
    topics += [table.question.topic] if table.question and table.question.dice else []
    written, is_all = _written_rolls(timeline)
    return sorted({*topics, *(topic for _, topic in written)} - {"roll-off"}, key=str.casefold), is_all


def _written_rolls(timeline: Timeline) -> tuple[list[tuple[str, str]], bool]:
    """Return the method and topic of each roll in the game's source, and whether every topic could be read."""
    book = timeline.table.book
    trees = [source.definition(function) for function in reachable(book.play_round, book.join)]
    given = [
        (node.func.attr, node.args[1] if len(node.args) > 1 else None)
        for tree in filter(None, trees)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ROLLING
    ]
    written = [(method, str(node.value)) for method, node in given if isinstance(node, ast.Constant)]
    return written, all(trees) and len(written) == len(given)


def reroll_ahead(timeline: Timeline, modifier: Override) -> str:
    """Return the topic of a reroll that may be the next roll to fit a modifier, or "" if none is in sight."""
    for pick in (min, max, None):
        if (question := _next_roll(timeline, modifier, pick)) and question.is_reroll:
            return question.topic
    written, is_all = _written_rolls(timeline)
    methods = {method for method, topic in written if folded(topic) == folded(modifier.details["roll"])}
    return modifier.details["roll"] if is_all and methods == {"reroll"} else ""


def _next_roll(timeline: Timeline, modifier: Override, pick: Callable[..., int] | None) -> RollQuestion | None:
    last_step, last_round = len(timeline.entries) + STEPS_AHEAD, timeline.table.round + ROUNDS_AHEAD
    found: list[RollQuestion] = []

    def autopilot(question: Question, table: SteppedTable) -> Answer | None:
        is_theirs = question.topic != "roll-off" and fits(modifier, question.seat, question.topic)
        if is_theirs and isinstance(question, RollQuestion):
            found.append(question)
        if found or table.round > last_round or table.step > last_step:
            return None
        return question.extreme(pick) if pick and isinstance(question, RollQuestion) else question.automatic()

    with suppress(RuleError):  # the trial's dice may never be rolled in the real fight
        timeline.try_out(autopilot=autopilot)
    return found[0] if found else None


def is_never_read(timeline: Timeline, modifier: Override) -> bool:
    """Return whether the rules ignore a modifier on every trial that reaches its roll: low, high and seeded."""
    rolls = [roll for pick in (min, max, None) if (roll := _modified_roll(timeline, modifier, pick))]
    return bool(rolls) and all(roll.get(UNREAD) for roll in rolls)


def _modified_roll(timeline: Timeline, modifier: Override, pick: Callable[..., int] | None) -> Record | None:
    """Play ahead to the end of the round in which a modifier is used, and return that roll's line of the story."""
    steps, last_round = len(timeline.entries), timeline.table.round + ROUNDS_AHEAD

    def found(table: SteppedTable) -> Record | None:
        rolls = (line for line in table.lines if line["kind"] == "roll" and line["step"] > steps)
        mine = (line for line in rolls if fits(modifier, line["seat"], line["topic"]))
        return next((line for line in mine if line.get("modifier")), None)

    def autopilot(question: Question, table: SteppedTable) -> Answer | None:
        roll = found(table)
        if table.round > (roll["round"] if roll else last_round) or table.step > steps + STEPS_AHEAD:
            return None
        return question.extreme(pick) if pick and isinstance(question, RollQuestion) else question.automatic()

    try:
        return found(timeline.try_out(more=[modifier], autopilot=autopilot))
    except RuleError:  # the trial's dice may never be rolled in the real fight
        return None


def is_overwritten(timeline: Timeline, override: Override) -> bool:
    """Return whether the rules overwrite a set value before the next choice, on both low and high dice."""
    return all(_next_choice(timeline, [override], pick) == _next_choice(timeline, [], pick) for pick in (min, max))


def _next_choice(timeline: Timeline, more: list[Override], pick: Callable[..., int]) -> object:
    now = timeline.table.round

    def roll(question: Question, table: SteppedTable) -> Answer | None:
        return question.extreme(pick) if isinstance(question, RollQuestion) and table.round == now else None

    try:
        table = timeline.try_out(more=more, autopilot=roll)
    except RuleError:  # the trial's dice may never be rolled in the real fight
        return object()
    told = [{**line, "step": 0} for line in table.lines if line["kind"] != "override"]
    holders = filter(None, [*table.fighters, scene_of(table)])
    return told, table.question, len(table.waiting), [values_of(each, table.book.game.places) for each in holders]
