"""`impact` plays a game's telling matchups under two versions of its rules, and ranks what moved."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from workbench.analysis.balance.impact import wording
from workbench.analysis.balance.impact.chart import before_and_after
from workbench.analysis.balance.impact.shifts import ASPECTS, CONFIRMING, Shift, apart, confirm, largest
from workbench.analysis.balance.impact.versions import Given, Version, versions_of
from workbench.analysis.balance.matchups.matchup_survey import MatchupSurvey
from workbench.analysis.balance.matchups.plan import Plan, in_turn
from workbench.analysis.display.progress import progress, reported_to
from workbench.analysis.display.results import Result
from workbench.analysis.simulated.compare import Comparison
from workbench.analysis.simulated.tallies import check_engine, checked_fights
from workbench.analysis.tactic_credits import played_by
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match, whole_number
from workbench.logs.reader import Logs
from workbench.play import Fight
from workbench.simulation.runner import Engine

USUAL_BUDGET = 640_000  # 400 matchups at the first look, and 100 confirmed
AFTER_AN_INTERRUPT = 6  # matchups that are still confirmed
MOST_SHOWN = 40
MOST_CHARTED = 12
COLUMNS = [
    *("matchup", "before", "after", "change", "low", "high"),
    *("rounds_before", "rounds_after", "stalls_before", "stalls_after", "kind", "fights", "confirmed"),
]


def impact(
    old: Given,
    new: Given,
    fights: int = 400,
    budget: int = USUAL_BUDGET,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
) -> "Impact":
    """Find the fights that a change moves most, among the game's encounters, its roster's pairings and its picks.

    `old` and `new` are rules, or the paths of two copies of a game's file. Each matchup is played `fights` times under
    each, and any that seems to move is played four times as often on fresh seeds. `budget` caps the fights in all.
    An interrupt keeps what was found.
    """
    check_engine(engine, threads)
    fights, seed, versions = checked_fights(fights), checked_seed(seed), versions_of(old, new)
    confirming = 2 * fights * CONFIRMING
    budget = whole_number("budget, which counts fights,", budget, 2 * confirming, 10**12)
    survey = MatchupSurvey(_plan(*versions), fights, seed, engine, threads)
    is_interrupted = False
    with progress(0) as advance, reported_to(advance):
        try:
            survey.run(budget // 2)
        except KeyboardInterrupt:
            is_interrupted, budget = True, min(budget, survey.spent + AFTER_AN_INTERRUPT * confirming)
        shifts = {name: Shift(each.matchup, each.tallies[0], each.tallies[1]) for name, each in survey.played.items()}
        try:
            confirm(survey, shifts, budget)
        except KeyboardInterrupt:
            is_interrupted = True
    return Impact(versions, survey, shifts.values(), is_interrupted)


def _plan(old: Version, new: Version) -> Plan:
    plan = Plan(old.rules, new.rules)
    if plan.roster or plan.encounters:
        return plan
    if any(plan.unshared):
        raise BadInput(
            f"“{old.label}” and “{new.label}” have no character or encounter of the same name, so there is nothing to"
            " compare. Give two versions of one game."
        )
    raise BadInput(
        f"The game {old.rules.game.name} has no characters and no encounters to try. Add some, as in"
        " Game(characters=[...]), or give one matchup to wb.compare(old, new, side, side)."
    )


class Impact(Result):
    """`table` has every matchup that was played, with the largest change in the first side's wins at the top.

    `moved` lists the confirmed changes, `failures` the matchups in which the rules raised an error, and `covered` the
    encounters, pairings and picks that were tried. `spent` counts the fights.
    """

    def __init__(
        self, versions: tuple[Version, Version], survey: MatchupSurvey, shifts: Iterable[Shift], is_interrupted: bool
    ) -> None:
        ranked = sorted(shifts, key=lambda each: [-each.size(aspect) for aspect in ASPECTS])
        self._shifts, self._labels = {each.matchup.name: each for each in ranked}, [each.label for each in versions]
        self.moved = [each for each in ranked if each.moved]
        self.failures, self.spent = list(survey.failures.values()), survey.spent
        self.was_interrupted = is_interrupted
        self.covered = {kind: survey.covered(kind) for kind in survey.plan.totals}
        self.is_complete = survey.is_complete and not is_interrupted and not wording.unconfirmed(ranked)
        self.players = played_by(tally.lineup for each in ranked for tally in (each.before, each.after))
        leading = [largest(some, "wins") for some in apart(ranked)] + [
            largest(ranked, each)[:1] for each in ASPECTS[1:]
        ]
        chosen = [*{each.matchup.name: None for each in in_turn(*leading)}][:MOST_CHARTED]
        self.highlights = [each for each in ranked if each.matchup.name in chosen]
        super().__init__(
            wording.sentence(versions, survey, ranked),
            pd.DataFrame(map(_row, ranked), columns=COLUMNS),
            before_and_after(self.highlights, self._labels) if self.highlights else None,
            wording.note(versions, survey, ranked, is_interrupted),
        )

    def comparison(self, at: str | int | None = None) -> Comparison:
        """Return one matchup as `compare` shows it. `at` is its name or row, and by default the one that moved most."""
        if not self._shifts:
            raise BadInput("No matchup was played, so there are no fights to open.")
        names = list(self._shifts)
        if at is None:
            at = self.moved[0].matchup.name if self.moved else 0
        name = match("matchup", at, names) if isinstance(at, str) else names[whole_number("at", at, 0, len(names) - 1)]
        shift = self._shifts[name]
        return Comparison([shift.before, shift.after], [["before"], ["after"]], self._labels)

    def fight(self, which: int | str, at: str | int | None = None, before: bool = False) -> Fight:
        """Open a fight of one matchup under the new rules, or the old if `before`. `which` is as for a comparison."""
        return self.comparison(at).fight(which, "before" if before else "after")

    def logs(self, *which: int | str | Iterable[int | str], at: str | int | None = None, before: bool = False) -> Logs:
        """Return chosen fights of one matchup as the tables that real logs give."""
        return self.comparison(at).logs(*which, at="before" if before else "after")

    def as_text(self) -> str:
        """Return the sentence, the matchups that the chart shows and the note, for a terminal."""
        table = _in_words(self.highlights).to_string(index=False) if self.highlights else ""
        return "\n\n".join(filter(None, [self.sentence, table, self.note, self.players]))

    def _shown(self) -> pd.DataFrame:
        return _in_words(self.moved)

    def _rows(self) -> list[list[str]]:
        return super()._rows()[:MOST_SHOWN]


def _in_words(shifts: list[Shift]) -> pd.DataFrame:
    rows = [[each.matchup.name, *wording.cells(each)] for each in shifts]
    return pd.DataFrame(rows, columns=["matchup", "first side wins", "change in points", "rounds", "never finish"])


def _row(shift: Shift) -> list[Any]:
    wins, rounds, stalls = ([float(each) for each in shift.ends(aspect)] for aspect in ASPECTS)
    change, facts = shift.changes["wins"], [shift.matchup.kind, shift.after.fights, bool(shift.moved)]
    return [shift.matchup.name, *wins, float(change), change.low, change.high, *rounds, *stalls, *facts]
