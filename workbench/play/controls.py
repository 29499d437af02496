"""Records who runs each fighter, which decides whether a question needs a person."""

from collections.abc import Iterable
from typing import NamedTuple

from workbench.core.fighter import Fighter
from workbench.core.lineup import Lineup
from workbench.logs.columns import Record
from workbench.play.stepping.questions import Question


class Control(NamedTuple):
    by: str = "person"
    dice: str = "hand"


class Controls(dict[str, Control]):
    """Maps each fighter's name to how they are run. A decider who has no entry is run like most of their side."""

    def __init__(self, lineup: Lineup) -> None:
        super().__init__()
        self._sides = {
            decider.name: [each for each in lineup.fighters if each.side == decider.side] or lineup.fighters
            for decider in lineup.deciders
        }

    def __missing__(self, name: str) -> Control:
        return self.usual(self._sides.get(name, ()))

    def follows_side(self, name: str) -> bool:
        return name in self._sides and name not in self

    def needs_person(self, question: Question) -> bool:
        control = self[question.fighter]
        return control.dice == "hand" and not question.is_moot if question.is_chance else control.by == "person"

    def usual(self, fighters: Iterable[Fighter]) -> Control:
        """Return the most common control among these fighters."""
        return max(found := [self[fighter.name] for fighter in fighters], key=found.count, default=Control())


def control_record(name: str, control: Control) -> Record:
    return {"kind": "control", "fighter": name, "choice": control.by, "dice": control.dice}
