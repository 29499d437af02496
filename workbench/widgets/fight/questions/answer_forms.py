"""How each kind of question is answered on screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.play import ChoiceQuestion, DrawQuestion, Question, RollQuestion, TextQuestion
from workbench.widgets.fight.questions.keys import card_keys, dice_keys


@dataclass(frozen=True)
class TypedForm:
    """Shows a text box for each question."""

    verb: str  # starts the heading above several boxes
    enter: str  # labels the button that sends what was typed
    automatic: str  # labels the button that fills in the blank boxes
    keys: Callable[[Any], dict[str, Any]] = lambda question: {}  # describes a touch keypad for the question
    is_wide: bool = False


class OptionsForm:
    """Shows a button for each of a question's options."""


FORMS: dict[type[Question], TypedForm | OptionsForm] = {
    RollQuestion: TypedForm("Roll", "Enter the dice", "Roll for me", dice_keys),
    DrawQuestion: TypedForm("Draw", "Enter the cards", "Draw for me", card_keys),
    TextQuestion: TypedForm("Answer", "Enter", "Use the example", is_wide=True),
    ChoiceQuestion: OptionsForm(),
}
