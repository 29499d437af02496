"""Records who runs each fighter, which decides whether a question needs a person."""

from collections.abc import Iterable
from typing import NamedTuple

from workbench.core.fighter import Fighter
from workbench.logs.columns import Record
from workbench.play.stepping.questions import Question


class Control(NamedTuple):
    by: str = "person"
    dice: str = "hand"


class Controls(dict[str, Control]):
    """Maps each fighter's name to how they are run."""

    def __missing__(self, name: str) -> Control:
        return Control()

    def needs_person(self, question: Question) -> bool:
        control = self[question.fighter]
        return control.dice == "hand" and not question.is_moot if question.is_chance else control.by == "person"

    def usual(self, fighters: Iterable[Fighter]) -> Control:
        """Return the most common control among these fighters."""
        return max(found := [self[fighter.name] for fighter in fighters], key=found.count, default=Control())


def control_record(name: str, control: Control) -> Record:
    return {"kind": "control", "fighter": name, "choice": control.by, "dice": control.dice}
