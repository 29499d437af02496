"""The errors with which the translator declines code."""

from workbench.simulation.compiler.kinds.definitions import (
    BLOCKED,
    CLASH,
    NUMBER_OR_MEMBER,
    TEXT,
    TRUTH,
    Kind,
    View,
    within,
)
from workbench.simulation.compiler.remedies import Remedy

OWN_REMEDIES = {CLASH: Remedy.ONE_TYPE, TRUTH: Remedy.ONE_TYPE, TEXT: Remedy.NAMES, NUMBER_OR_MEMBER: Remedy.NUMBER}


class NotCompilable(Exception):
    """Says why some code must run as plain Python, in a designer's terms, and what to do about it."""

    def __init__(self, why: str, remedy: Remedy | None = None) -> None:
        super().__init__(remedy.after(why) if remedy else why)


class Unsupported(Exception):
    """Says what a line does that cannot be compiled, such as "uses finally". The translator adds the line.

    `about` are the kinds that it names. Some are a cause in themselves, and so have a remedy of their own.
    """

    def __init__(self, why: str, remedy: Remedy = Remedy.IN_ENTER, *about: Kind) -> None:
        super().__init__(why)
        nested = {each for kind in about for each in within(kind)}
        remedy = Remedy.VIEW if any(isinstance(kind, View) for kind in about) else remedy
        self.remedy = next((own for kind, own in OWN_REMEDIES.items() if kind in nested), remedy)
        self.is_echo = BLOCKED in nested  # of a failure that has been listed already
        self.in_full = self.remedy.after(why)
