"""Gives each side's chance from a live or logged fight's position."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress, say_why_slow
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.side_names import fight_word, outcome_of_side, winners
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.tactic_credits import played_by
from workbench.core.files.folders import locate
from workbench.core.files.text import about_file
from workbench.core.table import DRAW, UNFINISHED
from workbench.play import Fight, Journey, Onward, Reopened, View, one_recording
from workbench.simulation.feel.from_position import PlayedOn, play_on
from workbench.simulation.runner import Engine

Position = Fight | Journey | View | str | Path


def position_of(given: Position) -> tuple[Onward, str]:
    """Return the position of a fight, a view of one or a log's file, with any warning about it."""
    if isinstance(given, str | Path):
        recording = one_recording(locate(given))
        with about_file(recording.file):
            logged = Reopened(recording)
        return logged.at(logged.steps), logged.note
    if isinstance(given, Journey):
        return Onward.of(given.fight.view), "These are the chances in this part of the adventure alone."
    return Onward.of(given if isinstance(given, View) else given.view), ""


def odds_from(
    position: Onward, fights: int, seed: int, engine: Engine, threads: int | None, note: str = ""
) -> "Outlook":
    with progress(fights) as advance:
        played = play_on(position, fights, seed, engine, threads, advance)
        for runner in played.runners:
            if runner.wanted_compiling and runner.why_not_compiled:
                say_why_slow(runner.why_not_compiled, runner.obstacle)
    return Outlook(position, played, seed, note)


class Outlook(Result):
    """The chances from a position. `mean_rounds` counts the rounds that have already been played too."""

    def __init__(self, position: Onward, played: PlayedOn, seed: int, note: str = "") -> None:
        self._played, lineup = played, played.lineup
        self.sides = lineup.sides
        self.fights, self.seed, self.players = int(played.outcomes.sum()), seed, played_by([lineup])
        self.compiled = any(getattr(each, "has_compiled", False) and not each.obstacle for each in played.runners)
        self.wins = [self._share(side) for side in range(len(lineup.sides))]
        nobody, none, self.unfinished = self._share(DRAW), estimates.share(0, self.fights), self._share(UNFINISHED)
        self.draws, self.lost = (nobody, none) if len(self.wins) > 1 else (none, nobody)
        self.mean_rounds = self._mean_rounds()
        self._names = {side: outcome_of_side(lineup, side) for side, members in enumerate(lineup.sides) if members}
        self._names |= {DRAW: "Draw" if len(self.wins) > 1 else "Lost"} if nobody else {}
        self._names[UNFINISHED] = "Unfinished"
        rows = [{"measure": name, **self._share(outcome).cells("value")} for outcome, name in self._names.items()]
        rows.append({"measure": "Mean rounds", **self.mean_rounds.cells("value")})
        most, word = max(self.wins), fight_word(lineup)
        best = [side for side, wins in enumerate(self.wins) if wins == most]
        lead = f"{winners(lineup, best)} {most.text}" if most else "nobody wins any"
        lead = re.sub(r"^The (?=\w+ side )", "the ", lead)
        sentence = (
            f"From {'the start of' if position.is_between_rounds else 'here in'} round {position.start.round + 1},"
            f" {lead} of {counted(self.fights, word)}, which end in round {self.mean_rounds:.1f} on average."
        )
        shared = ""
        if self._is_settled:
            shared = f"Nothing is left to chance: the {word} is over, or ends at once."
        elif not played.is_independent:
            shared = f"They share {len(played.outcomes):,} ways for this round to go on, which the intervals allow for."
        notes = joined(note, shared, *dict.fromkeys(each.note for each in played.runners))
        super().__init__(sentence, pd.DataFrame(rows), self._chart, notes)

    @property
    def _is_settled(self) -> bool:
        return not self._played.runners and len(self._played.outcomes) == 1 < self.fights

    def _share(self, outcome: int) -> Estimate:
        counts = self._played.outcomes[:, outcome]
        if self._is_settled:
            return Estimate(*[counts.sum() / self.fights] * 3, self.fights)  # type: ignore[call-arg]
        if self._played.is_independent:
            return estimates.share(int(counts.sum()), self.fights)
        found = estimates.rate(counts, self._played.outcomes.sum(1))
        return Estimate(found, found.low, found.high, self.fights)

    def _mean_rounds(self) -> Estimate:
        played = self._played
        if played.is_independent or self._is_settled:
            return estimates.mean(int(played.rounds.sum()), int(played.squares.sum()), self.fights, floor=0)
        found = estimates.per_chance(played.rounds, played.outcomes.sum(1))
        return Estimate(found, found.low, found.high, self.fights, "number", 0)

    def _chart(self, figure: Any) -> None:
        colours = [charts.outcome_colour(outcome) for outcome in self._names]
        labels = list(self._names.values())
        charts.bar_chart(labels, self.table[:-1], "value", "Chance from here", "share", colours)(figure)
