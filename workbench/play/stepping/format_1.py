"""Connects the stepper to `core.legacy.log_format_1`. Only a fight from a format 1 log runs this code."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from workbench.core.dice.distribution import Dice, as_dice
from workbench.core.files.dice_fields import map_dice_text
from workbench.core.files.variants import map_variant_dice_text
from workbench.core.legacy.log_format_1 import GameSchema, dice_as_played
from workbench.core.model import plain
from workbench.core.rules import Rules
from workbench.play.stepping.entrant_json import to_json
from workbench.play.stepping.entries import Answer
from workbench.play.stepping.stepped_table import SteppedTable


def schema_of(kind: type[Rules]) -> GameSchema:
    sheet, fighter = kind.game.character, kind.game.fighter
    return GameSchema(
        partial(map_dice_text, kind),
        partial(map_dice_text, sheet),
        partial(map_variant_dice_text, kind),
        fighter,
        to_json,
    )


class Format1Table(SteppedTable):
    """A table that reads dice notation in the game's Python as the first release did."""

    def roll(self, who: Any, topic: str, dice: Dice | str, times: int = 1) -> int:
        recorded = next((each.dice for each in self.entries[self.step :] if isinstance(each, Answer)), None)
        return super().roll(who, topic, dice_as_played(as_dice(dice), recorded, self._declared_dice()), times)

    def _declared_dice(self) -> Iterator[str]:
        found: list[str] = []

        def collect(text: str) -> str:
            found.append(text)
            return text

        for model in (self.state.rules, *(each.sheet for each in self.state.entrants)):
            map_dice_text(type(model), plain(model), collect)
        yield from found
