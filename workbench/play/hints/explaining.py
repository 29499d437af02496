"""Finds the game's hints for a question, while the round is waiting at it.

A hint is a function whose parameters are named after variables of the rule that is asking, so that it shows the very
numbers that the rule uses. Only screens call it, on a trial copy of the fight, so it can neither slow nor change play.
"""

import inspect
from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from enum import Enum
from types import FrameType
from typing import Any

from workbench.core.dice.distribution import Dice
from workbench.core.errors import RuleError, quoted
from workbench.core.fields import cell_text
from workbench.core.model import Row, fields_of, row_text, tables_of
from workbench.core.moment import Moment
from workbench.core.rules import Rules, house_of
from workbench.core.story import named
from workbench.core.table import deciders_of, scene_of
from workbench.core.views import WHOLE_QUESTION, Hint
from workbench.play.seeing.masked_cards import UNKNOWN, Guesses, Unknown
from workbench.play.seeing.viewer import Viewer
from workbench.play.stepping.questions import ChoiceQuestion, Question
from workbench.play.stepping.stepped_table import SteppedTable

Hints = dict[str, Hint]  # by option, or under WHOLE_QUESTION
PLAYING = ("roll", "throw", "reroll", "draw", "ask", "choose", "tell", "reveal", "conceal", "bring_in", "leave")
MOST_COLUMNS = 6  # that describe a row which has no text


def hints_for(question: Question, table: SteppedTable, watchers: Sequence[str] | None) -> Hints:
    """Return a question's hints as some fighters' players may see them, or with None as the game master may.

    Call this from an autopilot, while the game's functions are running.
    """
    try:
        if watchers is None or not table.book.game.secrets:
            hints = games_hints(question, table)
        else:
            hints = _players_hints(question, table, Viewer(table, watchers))
    except RuleError as fault:  # a fault in a hint must not stop the game
        hints = {WHOLE_QUESTION: Hint(str(fault))}
    if not isinstance(question, ChoiceQuestion):
        return hints
    for option, text in _row_texts(question, table.state.rules).items():
        hint = hints.get(option, Hint())
        hints[option] = replace(hint, text=hint.text or text)
    offered = {WHOLE_QUESTION, *question.options}
    kept = {name: replace(each, barred="") if name in offered else each for name, each in hints.items()}
    return {name: each for name, each in kept.items() if name in offered or each.barred}


def hint_of(question: Question, table: SteppedTable) -> Any:
    """Return the game's hint for a question, or None. A key such as "defence roll" is for that kind of question."""
    hints = table.book.game.hints
    return hints.get(f"{question.topic} {question.kind}", hints.get(question.topic))


def is_fixed(question: Question, table: SteppedTable) -> bool:
    """Say whether a question's hint reads nothing but the rules, so that no roll can change it."""
    return set(_parameters(hint_of(question, table))) <= {"rules"}


def games_hints(question: Question, table: SteppedTable) -> Hints:
    """Return what the game's own hint says of a question, or raise RuleError if it fails."""
    hint, rules = hint_of(question, table), table.state.rules
    if hint is None or _is_house_rule((frames := _rule_frames())[:1], rules):
        return {}
    given = {"rules": rules, "table": _TableToLookAt(table), "who": _seated(question, table.fighters, table)}
    try:
        return _called(table.book.snapshot.copy_of(hint), ChainMap(given, *(each.f_locals for each in frames)))
    except Exception as cause:
        if _is_house_rule(frames, rules):  # which may well have other variables than the game's own rule
            return {}
        raise RuleError(f"The hint for {question.topic!r} failed: {cause}") from cause


def agreed(versions: Sequence[Mapping[str, Hint]]) -> Hints:
    """Return just those parts of some hints that are the same in every version."""
    found = {}
    for name, first in versions[0].items():
        others = [each.get(name, Hint()) for each in versions[1:]]
        same = {
            part: said for part, said in asdict(first).items() if all(getattr(each, part) == said for each in others)
        }
        found[name] = Hint(**same)
    return found


def _players_hints(question: Question, table: SteppedTable, viewer: Viewer) -> Hints:
    """Run a hint on stand-ins, as a card is run. Any of the rule's variables might have come from a secret."""
    hint, rules = hint_of(question, table), table.state.rules
    if hint is None or _is_house_rule(_rule_frames()[:1], rules):
        return {}
    guesses = Guesses()
    fighters, scene = Moment(table.fighters, scene_of(table)).restore()
    for copy, holder in zip([*fighters, scene], [*table.fighters, scene_of(table)], strict=True):
        for name in viewer.hidden_values(holder) if holder else ():
            vars(copy)[name] = Unknown(guesses)
    variables: dict[str, Any] = dict.fromkeys(_parameters(hint), Unknown(guesses))
    variables |= {"rules": rules, **({"who": fighters[question.seat]} if question.seat >= 0 else {})}
    versions: list[Hints] = []
    for _ in guesses.runs():
        versions.append({})
        with suppress(Exception):  # such as looking an unknown value up in a dict
            versions[-1] = _called(table.book.snapshot.copy_of(hint), variables)
    return {name: _known_parts(each) for name, each in agreed(versions).items() if UNKNOWN not in name}


def _known_parts(hint: Hint) -> Hint:
    return Hint(**{part: said for part, said in asdict(hint).items() if UNKNOWN not in str(said)})


def _parameters(hint: object) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(hint).parameters if callable(hint) else {}


def _called(hint: Callable[..., Any] | Any, variables: Mapping[str, Any]) -> Hints:
    parameters = _parameters(hint)
    for name, parameter in parameters.items():
        if name not in variables and parameter.default is parameter.empty:
            raise RuleError(f"it takes {name}, but the rule that asks has no such variable at that point.")
    said = hint(**{name: variables[name] for name in parameters if name in variables}) if callable(hint) else hint
    by_name = said if isinstance(said, Mapping) else {WHOLE_QUESTION: said}
    return {str(named(name)): _as_hint(each) for name, each in by_name.items() if each is not None}


def _as_hint(said: object) -> Hint:
    """Return a hint that holds only text and numbers, whatever the game has put in it."""
    if isinstance(said, str):
        said = Hint(said)
    if not isinstance(said, Hint):
        raise RuleError(f"it gave {quoted(said, 30)}, where a text or a Hint was expected.")
    adds, needs = (None if each is None or isinstance(each, Unknown) else int(each) for each in (said.adds, said.needs))
    text, cost, barred = ("" if each is None else f"{each}" for each in (said.text, said.cost, said.barred))
    return Hint(text, cost, barred, adds, needs)


def _rule_frames() -> list[FrameType]:
    """List the calls of the game's functions that are under way, from the one that is asking outwards."""
    frames, frame = [], inspect.currentframe()
    while frame and frame.f_code is not SteppedTable.play.__code__:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith("workbench.games.") or not module.startswith("workbench."):
            frames.append(frame)
        frame = frame.f_back
    return frames


def _is_house_rule(frames: Sequence[FrameType], rules: Rules) -> bool:
    """Say whether any of these calls is of a house rule. The game's hints were not written for those."""
    codes = [each.__code__ for each in house_of(rules).functions.values()]
    places = {(code.co_filename, code.co_qualname) for code in codes}
    return any((each.f_code.co_filename, each.f_code.co_qualname) in places for each in frames)


def _seated(question: Question, fighters: Sequence[Any], table: SteppedTable) -> Any:
    return next(each for each in (*fighters, *deciders_of(table)) if each.seat == question.seat)


class _TableToLookAt:
    """Stands in for the table in a hint, and refuses whatever would play."""

    def __init__(self, table: SteppedTable) -> None:
        self._looked_at = table

    def __getattr__(self, name: str) -> Any:
        if any(name == each or name.startswith(f"{each}_") for each in PLAYING) and callable(
            getattr(self._looked_at, name)
        ):
            raise RuleError(f"a hint may look at the table, but may not call {name}.")
        return getattr(self._looked_at, name)


def _row_texts(question: ChoiceQuestion, rules: Rules) -> dict[str, str]:
    """Describe the options that are rows, and those that are the name of just one row with a text."""
    texts = {row.name: row_text(row) or _columns(row) for row in question.rows}
    if question.is_of_words:
        texts = {option: text_of_row(option, rules) for option in question.options}
    return {name: text for name, text in texts.items() if text}


def text_of_row(name: str, rules: Rules) -> str:
    """Return the text of the row of this name, or "" unless the rules have exactly one."""
    rows = (row for table in tables_of(type(rules)) for row in getattr(rules, table))
    found = [row for row in rows if row.name == name]
    return row_text(found[0]) if len(found) == 1 else ""


def _columns(row: Row) -> str:
    """List a row's columns that hold something, as in "damage 5, deals Stun"."""
    values = [
        (each.label.lower(), getattr(row, name))
        for name, each in fields_of(type(row)).items()
        if name not in Row.model_fields
    ]
    words = [
        label if value is True else f"{label} {cell_text(named(value))}"
        for label, value in values
        if value and isinstance(value, int | float | str | Dice | Enum)
    ]
    return ", ".join(words[:MOST_COLUMNS])
