"""Writes rules of advice in the game's own words: its topics, options and fields, and its characters' names."""

import re

from workbench.core.fields import label_for
from workbench.learning import field_readers, memory, senses
from workbench.learning.player import ANYONE
from workbench.learning.senses import Sense
from workbench.learning.tactic import LearnedTactic
from workbench.training.advice_search import AdviceRule, Condition
from workbench.training.feature_survey import FeatureSurvey


def in_words(line: AdviceRule, tactic: LearnedTactic, survey: FeatureSurvey) -> str:
    topic, option = tactic.options[line.option]
    ordered = sorted(line.conditions, key=lambda each: each.sense.row)
    whose = [_said(each, topic, survey) for each in ordered if each.sense.role == senses.CANDIDATE]
    when = [_said(each, topic, survey) for each in ordered if each.sense.role != senses.CANDIDATE]
    do = f"choose one {' and '.join(whose)}" if option == ANYONE else f"choose “{option}”"
    return f"{label_for(topic or 'choice')}: {f'if {_and(when)}, ' if when else 'always '}{do}."


def _and(clauses: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(clauses[:-1]), clauses[-1]]))


def _said(condition: Condition, topic: str, survey: FeatureSurvey) -> str:
    sense, steps = condition
    values = [sense.low + (step - 1) * sense.step for step in sorted(steps)]
    is_so, amount = values[0] != 0, _amount(sense, sorted(steps), values)
    is_either_or = (sense.low, sense.step, sense.count) == (0, 1, 2)
    if sense.role == senses.TABLE:
        if sense.what == senses.CHOSEN:
            choice = (
                f"“{sense.part}” has {'not ' if not is_so and is_either_or else ''}just been chosen for {sense.name}"
            )
            return choice if is_either_or else f"{choice} {amount} times"
        if sense.what in (senses.FACE, senses.FACE_UP):
            return (
                f"the number of dice showing {sense.at}{' or more' if sense.what == senses.FACE_UP else ''} is {amount}"
            )
        rolls = survey.roll_names[topic, sense.at]
        subjects = {
            senses.ROLL: f"the {min(rolls) if len(rolls) == 1 else memory.ROLLS[sense.at]} roll",
            senses.CARD: "the card's place in a fresh deck, from 0,",
            senses.SCENE: f"the {_field(sense)}",
            senses.ALLIES: "the number of allies standing",
            senses.ENEMIES: "the number of enemies standing",
            senses.SIDE: "your side's number, from 0,",
            senses.PART: "the number of scenes and rests so far",
        }
        return f"{subjects.get(sense.what, 'the round')} is {amount}"

    other = "the other fighter" if topic in survey.among_friends else "the foe"
    who, whose = {senses.ME: ("you are", "your"), senses.OTHER: (f"{other} is", f"{other}'s")}.get(
        sense.role, ("who is", "whose")
    )
    is_or_not = f"{who}{' not' if not is_so else ''}"
    if sense.what != senses.VALUE:
        return {
            senses.AHEAD: f"{who} {'before' if is_so else 'after'} you in the order",
            senses.APART: f"{whose} distance from you is {amount}",
            senses.MYSELF: f"{is_or_not} yourself",
            senses.FAVOURITE: f"{is_or_not} the script's pick",
        }[sense.what]
    if names := _characters(condition, survey):
        return f"{who} {' or '.join(names)}"
    reader = survey.readers.get(sense.name)
    if reader in (field_readers.is_word, field_readers.is_named):
        return f"{whose} {_words(sense.name)} is{' not' if not is_so else ''} {sense.part}"
    if reader is field_readers.turns and (values == [0] or (values[0] == sense.step and sense.count in steps)):
        return f"{is_or_not} {sense.part}"
    if sense.name in survey.flags:
        return f"{whose} “{_words(sense.name)}” is {'on' if is_so else 'off'}"
    return f"{whose} {_field(sense)}{' count' if reader is field_readers.holds and not sense.part else ''} is {amount}"


def _amount(sense: Sense, steps: list[int], values: list[int]) -> str:
    def shown(value: int) -> str:
        return f"{value / 100:g}" if sense.part == field_readers.HUNDREDTHS else str(value)

    if len(steps) > 1 and steps[1] - steps[0] == 2:
        return "odd" if values[0] % 2 else "even"
    if steps[0] == 1:
        top = values[-1] + sense.step - 1
        return "0" if top == 0 == sense.low else f"at most {shown(top)}"
    return f"at least {shown(values[0])}" if steps[-1] == sense.count else shown(values[0])


def _words(name: str) -> str:
    return label_for(f"a_{name}")[2:]


def _field(sense: Sense) -> str:
    return _words(sense.name) + (f" ({sense.part})" if sense.part not in ("", field_readers.HUNDREDTHS) else "")


def _characters(condition: Condition, survey: FeatureSurvey) -> list[str]:
    """Return the characters who meet a condition, if its feature is constant for each and so only identifies them."""
    sense, seen = condition.sense, dict[str, int]()
    for name, value in zip(survey.characters[sense.role], survey.values(sense).tolist(), strict=True):
        if seen.setdefault(re.sub(r" \d+$", "", name), value) != value:
            return []
    return [name for name, value in seen.items() if senses.row_of(sense, value) - sense.row in condition.steps]
