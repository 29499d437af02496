"""Measures how far a matchup moves between two versions, and confirms the largest moves on fresh seeds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from workbench.analysis.balance.matchups.matchup_survey import MatchupSurvey
from workbench.analysis.balance.matchups.plan import PlannedMatchup, in_turn
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.tallies import Tally
from workbench.core.dice.stream import draw_at

Aspect = Literal["wins", "rounds", "unfinished"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)
CONFIRMING = 4  # times as many fights as the first look


@dataclass(frozen=True)
class Shift:
    """One matchup under the old rules and the new.

    `tests` is how many comparisons its intervals hold together with. Only a shift that `is_fresh` was measured on
    other seeds than those that singled it out, so only that is a finding.
    """

    matchup: PlannedMatchup
    before: Tally
    after: Tally
    is_fresh: bool = False
    tests: int = 1

    @cached_property
    def changes(self) -> dict[Aspect, Estimate]:
        return {aspect: self.after.change_in(aspect, self.tests) for aspect in ASPECTS}

    def ends(self, aspect: Aspect) -> tuple[Estimate, Estimate]:
        """Return the figure before the change and after it."""
        return self.before.measure(aspect), self.after.measure(aspect)

    def size(self, aspect: Aspect) -> float:
        """Return how far it moved, from 0 to 1. A change in length counts as a share of the longer."""
        return abs(self.changes[aspect]) / (max(1, *self.ends(aspect)) if aspect == "rounds" else 1)

    @property
    def moved(self) -> list[Aspect]:
        """List the aspects in which a change was confirmed."""
        return [aspect for aspect in ASPECTS if self.is_fresh and self.changes[aspect].is_detectable]


def suspects(shifts: Sequence[Shift]) -> list[Shift]:
    """List the shifts that may be real, with the largest in wins, in length and in stalls in turn.

    Wins are ranked apart for the sheets as written, or matchups with picks would crowd them out.
    """
    lists: list[tuple[Sequence[Shift], Aspect]] = [(some, "wins") for some in apart(shifts)]
    lists += [(shifts, "rounds"), (shifts, "unfinished")]
    ranked = [
        sorted((each for each in some if each.changes[aspect].is_detectable), key=lambda each: -each.size(aspect))
        for some, aspect in lists
    ]
    return list({each.matchup.name: each for each in in_turn(*ranked)}.values())


def confirm(survey: MatchupSurvey, shifts: dict[str, Shift], budget: int) -> None:
    """Play the suspects again on fresh seeds, as far as the budget goes, and put each result in its place."""
    fights = survey.fights * CONFIRMING
    chosen = suspects([*shifts.values()])[: max(0, budget - survey.spent) // (2 * fights)]
    for matchup in (each.matchup for each in chosen):
        if played := survey.play(matchup, fights, draw_at(survey.seed, 2)):
            before, after = played.tallies
            shifts[matchup.name] = Shift(matchup, before, after, is_fresh=True, tests=len(ASPECTS) * len(chosen))
        else:
            del shifts[matchup.name]


def largest(shifts: Sequence[Shift], aspect: Aspect) -> list[Shift]:
    """List the confirmed changes in one aspect, largest first, with only one of each family of matchups."""
    found: dict[str, Shift] = {}
    for shift in sorted((each for each in shifts if aspect in each.moved), key=lambda each: -each.size(aspect)):
        found.setdefault(shift.matchup.family, shift)
    return list(found.values())


def apart(shifts: Sequence[Shift]) -> tuple[list[Shift], list[Shift]]:
    """Separate the matchups of sheets as the designer wrote them from those in which someone was given a pick."""
    with_picks = [each for each in shifts if each.matchup.kind == "pick"]
    return [each for each in shifts if each.matchup.kind != "pick"], with_picks
