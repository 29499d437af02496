"""One thing that is wrong with a game, and the order in which such things matter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from workbench.analysis.balance.impact.impact import Impact
from workbench.analysis.checkup.cases import Case
from workbench.analysis.estimates import Estimate
from workbench.core.errors import BadInput
from workbench.core.rules import Rules
from workbench.play import Fight

KINDS = (
    *("error", "stall", "broken build", "must-have", "combo", "first mover", "out before acting", "idle"),
    *("death spiral", "foregone", "always right", "dead option", "trap", "ruling", "unused rule"),
)
# A finding of the first kind accounts for one of the others, if the two are about the same thing.
EXPLAINS = {
    "combo": ("must-have", "broken build"),
    "must-have": ("broken build",),
    "death spiral": ("first mover", "foregone"),
    "first mover": ("out before acting", "foregone"),
    "always right": ("dead option",),
}


class Gauge(NamedTuple):
    """The share on which a finding rests, with the `limit` from which the checkup reports it."""

    label: str
    value: Estimate
    limit: float


class Goal(NamedTuple):
    """A cure must bring a measure down to `most`. `row` is the path of a row whose numbers are the first suspects."""

    measure: str
    most: float
    row: str = ""


class Cure(NamedTuple):
    """One changed value that ends a finding. `impact` is what else it moves, if there was time to find out."""

    sentence: str
    rules: Rules
    python: str
    impact: Impact | None = None


@dataclass(eq=False)
class Finding:
    """`python` looks further, given `wb` and `rules`. `effects` are other findings that this one accounts for."""

    kind: str
    sentence: str
    evidence: str
    python: str
    gauge: Gauge | None = None
    example: Callable[[], Any] | None = None
    case: Case | None = None
    goal: Goal | None = None
    subjects: Iterable[str] = ()  # the names of the matchups, picks or choices that it is about
    cure: Cure | None = None
    effects: list["Finding"] = field(default_factory=list)

    def fight(self) -> Fight:
        """Open a fight that shows it. For an error, that is the fight as it stands just before the rules raise."""
        if not self.example:
            raise BadInput(f"There is no fight to open for this {self.kind}. Its .python looks further.")
        opened: Fight = self.example()
        return opened

    def __repr__(self) -> str:
        return f"{self.kind.capitalize()}: {self.sentence}"


def by_cause(findings: Iterable[Finding]) -> list[Finding]:
    """Put each finding under any that accounts for it, and return the others with the most important first."""
    ranked = sorted(findings, key=lambda each: KINDS.index(each.kind))
    causes = list(ranked)
    for kind, explained in EXPLAINS.items():
        for cause in [each for each in causes if each.kind == kind]:
            cause.effects = [each for each in causes if each.kind in explained and {*each.subjects} & {*cause.subjects}]
            causes = [each for each in causes if each not in cause.effects]
    return sorted(causes, key=lambda cause: min(map(ranked.index, [cause, *cause.effects])))
