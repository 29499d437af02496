"""A text box for dice notation, with a line below it that says in words how the notation is read."""

import re
from collections.abc import Callable
from typing import Any

from markupsafe import escape

from workbench.core.dice.distribution import Dice
from workbench.core.dice.notation import tidied
from workbench.core.dice.ranges import as_subtraction, is_range, not_a_range
from workbench.core.errors import BadInput
from workbench.core.fields import Declared, cell_text
from workbench.core.files.dice_fields import map_dice_text
from workbench.widgets.parts.elements import column, html, text_box
from workbench.widgets.parts.panel import Panel


def dice_box(panel: Panel, field: Declared, value: Any, changed: Callable[[], object]) -> tuple[Any, Callable[[], Any]]:
    """Return the widget, and the function that reads its value."""
    text = "" if value is None else str(cell_text(value))
    box = text_box(field.label, str(cell_text(map_dice_text(field.kind, text, as_subtraction))))
    meaning = html(classes="wb-meaning")
    meaning.value = dice_meaning(field, box.value)

    def typed() -> None:
        meaning.value = dice_meaning(field, box.value)
        changed()

    both = column(panel.on_change(box, typed), meaning, classes="wb-dice-box")
    return both, lambda: as_entered(field, box.value)


def dice_meaning(field: Declared, text: str) -> str:
    """Return HTML with the words, range and mean of the dice in this text, or with what is wrong with them."""
    said = []

    def say(each: str) -> str:
        try:
            rounding = " The game may round up instead." if "/" in each else ""
            said.append(Dice(not_a_range(each)).description + rounding)
        except BadInput as problem:
            said.append(str(problem))
        return each

    if tidied(text) not in ("", "none"):
        map_dice_text(field.kind, text, say)
    return str(escape(" ".join(said)))


def as_entered(field: Declared, value: Any) -> Any:
    """Rewrite a range such as "2-8" as "2 to 8", so that the model refuses it and does not subtract."""

    def spelt_out(text: str) -> str:
        return re.sub(r"\s*-\s*(?=\d*d|\d+$)", " to ", tidied(text), count=1) if is_range(text) else text

    return map_dice_text(field.kind, value, spelt_out)
