"""Says where the stepper's own answers go. With guests at the table, a subclass shares the questions with them."""

from collections.abc import Sequence
from typing import Any

from workbench.play import Fight, Question


class AnswerRoute:
    def own_share(self, asked: list[Question]) -> list[Question]:
        """Return as many of a screen's questions, from the first, as belong in the stepper's form."""
        return asked

    def remark(self, question: Question) -> str:
        """Return a few words on who else is answering this question, if anyone is."""
        return ""

    def submit(self, fight: Fight, answers: Sequence[tuple[Question, Any]]) -> None:
        fight.submit(answers)
