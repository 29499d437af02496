"""A log of the first release keeps the reading that its dice had then."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial

from workbench.core.dice.distribution import Dice
from workbench.core.dice.old_reading import kept_as_read, old_spelling
from workbench.core.dice.terms import Handful, handfuls
from workbench.core.files.dice_fields import respelt
from workbench.core.files.variants import respelt_content
from workbench.core.model import Model, plain
from workbench.core.rules import Rules
from workbench.logs.columns import Record
from workbench.play.stepping.entries import Answer, Entry


def keep_old_dice(records: list[Record], kind: type[Rules], file: str) -> None:
    """Respell the dice in the rows of format 1: rules, sheets, changes of rule, and rolls."""
    kept = partial(kept_as_read, file=file)
    for record in (each for each in records if each["format"] == 1):
        data = dict(record.get("data", {}))
        if record["kind"] == "roll" and old_spelling(rolled := record.get("dice", "")) != rolled:
            record["dice"] = old_spelling(rolled)
            kept(rolled)
        elif record["kind"] == "rule" and data:
            topic = record["topic"]
            if "row" in data:
                record["data"] = {"row": respelt(kind, {topic: [data["row"]]}, kept)[topic][0]}
            else:
                record["data"] = {"value": respelt(kind, {topic: data["value"]}, kept)[topic]}
        elif "sheet" in data:
            record["data"] = {**data, "sheet": respelt(kind.game.character, data["sheet"], kept)}
        elif "changes" in data:
            record["data"] = {**data, "changes": respelt_content(kind, data["changes"], kept)}


def as_played(dice: Dice, times: int, entries: Sequence[Entry], step: int, declared: Sequence[Model]) -> Dice:
    """The dice to roll when a game's own Python asks for these, which no respelling of a log can reach.

    `declared` is the rules and sheets in play. Today's reading can be among those only if it was chosen since.
    """
    old = _old(dice)
    if old is None or times < 1:
        return dice
    answer = next((entries[at] for at in range(step, len(entries)) if isinstance(entries[at], Answer)), None)
    if isinstance(answer, Answer):
        return old if answer.dice == str(old.times(times)) else dice
    if not (entries and entries[0].is_from_format_1):
        return dice
    chosen: set[Handful] = set()

    def note(text: str) -> str:
        if _old(Dice(text)):
            chosen.update(_kinds(Dice(text)))
        return text

    for model in declared:
        respelt(type(model), plain(model), note)
    return dice if chosen & _kinds(dice) else old


@lru_cache(maxsize=2048)
def _old(dice: Dice) -> Dice | None:
    if (text := old_spelling(str(dice))) == str(dice):
        return None
    return Dice(text).rounded_up if dice._round_up else Dice(text)


def _kinds(dice: Dice) -> set[Handful]:
    return {replace(group, count=1) for group in handfuls(dice._term)}
