"""`simulate` plays many fights of one matchup, and can reopen any of them to step through."""

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, cast, overload

import numpy as np
import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.display import charts
from workbench.analysis.display.progress import progress
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.fighter_statistics import Figures, anyone_goes_down, who_goes_down
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fight_word, unit_of, winners
from workbench.analysis.simulated.caveats import code_note, joined, sheets_note
from workbench.analysis.simulated.from_here import Outlook, Position, odds_from, position_of
from workbench.analysis.simulated.scenes import Scenes
from workbench.analysis.simulated.tallies import Tally, check_engine, checked_fights, play_out
from workbench.analysis.tactic_credits import played_by
from workbench.core.adventure import Adventure
from workbench.core.code.tracebacks import with_short_traceback
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, match, whole_number
from workbench.core.figures.measures import Measures
from workbench.core.lineup import Lineup, Side
from workbench.core.rulebook import Rulebook
from workbench.core.rules import Rules
from workbench.core.table import DRAW, UNFINISHED
from workbench.logs.reader import Logs
from workbench.play import Fight, Journey, View, simulated_fight, simulated_journey
from workbench.simulation.runner import Engine, Runner

MOST_LOGGED = 10_000


@overload
def simulate(
    rules: Position, *, fights: int = ..., seed: int | None = ..., engine: Engine = ..., threads: int | None = ...
) -> Outlook: ...
@overload
def simulate(
    rules: Rules,
    *sides: Side | Adventure,
    fights: int = ...,
    seed: int | None = ...,
    engine: Engine = ...,
    threads: int | None = ...,
    measures: Measures = ...,
) -> "Simulation": ...
def simulate(
    rules: Rules | Position,
    *sides: Side | Adventure,
    fights: int = 100_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
    measures: Measures = (),
) -> "Simulation | Outlook":
    """Play many fights by dice and tactics. The result depends on `seed`, and never on `engine` or `threads`.

    `measures` are functions `(rules, table)` to read when each fight ends.
    The first large run of a game waits some seconds while its rules compile.

    In place of rules and sides it takes a `Fight`, or a log's file, and plays on from there with fresh dice.
    """
    if isinstance(rules, Fight | Journey | View | Path) or (isinstance(rules, str) and not sides):
        if sides or measures:
            raise BadInput("A fight is played on as it stands, so it takes no sides and no measures.")
        check_engine(engine, threads)
        position, note = position_of(rules)
        return odds_from(position, checked_fights(fights), checked_seed(seed), engine, threads, note)
    runner = Runner(Lineup(cast(Rules, rules), sides, measures=measures), checked_seed(seed), engine, threads)
    with progress(fights := checked_fights(fights)) as advance:
        return Simulation(play_out(runner, fights, advance))


class _Measures(dict[str, Estimate]):
    """Holds the measures that were asked for, and looks up any fighter's figure on demand, as in `["Wizard.down"]`."""

    def __init__(self, tally: Tally) -> None:
        super().__init__({name: tally.measure(name) for name in tally.lineup.measures})
        self.tally = tally

    def __missing__(self, name: str) -> Estimate:
        return self.tally.measure(str(name))


class Simulation(Result):
    """Shares are of all fights, and so is the mean. Each figure is a float with `.low`, `.high`, `.n` and `.text`."""

    def __init__(self, tally: Tally) -> None:
        self.tally, self.players = tally, played_by([tally.lineup])
        self.fights, self.seed, self.compiled = tally.fights, tally.runner.seed, tally.runner.is_compiled
        self.wins = [tally.share(side) for side in range(len(tally.lineup.sides))]
        self.draws, self.unfinished, self.mean_rounds = tally.share(DRAW), tally.share(UNFINISHED), tally.mean_rounds()
        none = estimates.share(0, self.fights)
        self.draws, self.lost = (self.draws, none) if len(self.wins) > 1 else (none, self.draws)
        rows = [{"measure": name, **tally.share(outcome).cells("value")} for outcome, name in tally.outcomes.items()]
        rows.append({"measure": "Mean rounds", **self.mean_rounds.cells("value")})
        self.measures = _Measures(tally)
        rows += [{"measure": name, **each.cells("value")} for name, each in self.measures.items()]
        most = max(self.wins)
        best = [side for side, wins in enumerate(self.wins) if wins == most]
        lead = f"{winners(tally.lineup, best)} {most.text}" if most else "Nobody wins any"
        stalls = f", and {self.unfinished.text} never finish" if self.unfinished >= 0.005 else ""
        played = counted(self.fights, self._unit)
        sentence = f"{lead} of {played}, which last {self.mean_rounds:.1f} rounds on average{stalls}."
        if self.fights == 1:
            lead = winners(tally.lineup, best) if most else "Nobody wins"
            sentence = f"{lead} the only {self._unit}, which lasts {counted(round(self.mean_rounds), 'round')}."
        if tally.lineup.adventure:
            sentence = self.scenes.sentence
        if len(tally.lineup.sides[0]) > 1 and tally.sums.fights == self.fights and self._has_falls:
            sentence += f" {self._who_goes_down()}."
        sentence += "".join(
            f" “{measure_words(name)}” averages {each.text}." for name, each in self.measures.items() if each.n
        )
        note = joined(sheets_note(tally.lineup), tally.runner.note, code_note(tally.lineup), tally.reckoning.note)
        super().__init__(
            sentence, pd.DataFrame(rows), self.scenes._chart if tally.lineup.adventure else self._chart, note
        )

    @cached_property
    def figures(self) -> Figures:
        """Each fighter's figures, with their intervals and a chart."""
        reckoning = self.tally.reckoning
        fighters = list(reckoning.fighters.values())
        is_partial = any(each.fights < self.fights for each in fighters)
        word = fight_word(self.tally.lineup)
        partial = f"Those who are not in every {word} have means over the {word}s that they are in."
        falls = f"{self._who_goes_down()}. " if self._has_falls else ""
        sentence = f"{falls}These are means over {counted(self.fights, self._unit)}."
        note = joined(partial if is_partial else "", reckoning.note)
        figures = Figures(fighters, sentence, note, reckoning.always, has_fights=word == "fight")
        figures.players = self.players
        return figures

    @property
    def fighters(self) -> pd.DataFrame:
        """A row for each fighter, with means per fight."""
        return self.figures.fighters

    @cached_property
    def scenes(self) -> Scenes:
        """For an adventure: where parties fall, and in `.left` what they have after each part."""
        if not self.tally.lineup.adventure:
            raise BadInput("Only an adventure has scenes. Simulate a wb.Adventure(party, foes, rest, more_foes).")
        return Scenes(self.tally)

    @property
    def _unit(self) -> str:
        return unit_of(self.tally.lineup)

    @property
    def _has_falls(self) -> bool:
        """Whether going down is worth a mention, which it always is in a game with an attack."""
        return bool(self.tally.lineup.book.game.attack) or anyone_goes_down(self.tally.reckoning.fighters.values())

    def _who_goes_down(self) -> str:
        party = list(self.tally.reckoning.fighters.values())[: len(self.tally.lineup.sides[0])]
        return who_goes_down(party, f"{self._unit}s")

    @property
    def lengths(self) -> pd.DataFrame:
        """How many fights ended in each way after each number of rounds."""
        rows = [
            {
                "outcome": name,
                "rounds": rounds,
                "count": int(count),
                **estimates.share(count, self.fights).cells("share"),
            }
            for outcome, name in self.tally.outcomes.items()
            for rounds, count in enumerate(self.tally.counts[outcome])
            if count
        ]
        return pd.DataFrame(rows)

    def within(self, rounds: int) -> Estimate:
        """The share of fights that finish in this many rounds or fewer."""
        counts = np.delete(self.tally.counts, UNFINISHED, axis=0)
        return estimates.share(int(counts[:, : whole_number("rounds", rounds, 1, 10**6) + 1].sum()), self.fights)

    def fight(self, which: int | str) -> Fight:
        """One of these fights, played out: by its number, or the "longest", "shortest", "typical" or an "upset".

        It is a `Fight`, or for an adventure a `Journey`.
        """
        lineup, number = self.tally.lineup, self._number(which)
        if not lineup.adventure:
            return simulated_fight(lineup, self.seed, number)
        if Rulebook(lineup.rules, None, *lineup.book.extras).snapshot.code.whole != lineup.book.snapshot.code.whole:
            raise BadInput(
                "The rules or a rest have been edited since this adventure was simulated. Simulate it again."
            )
        return simulated_journey(lineup.rules, lineup.adventure, self.seed, number)  # type: ignore[return-value]

    @with_short_traceback
    def logs(self, *which: int | str | Iterable[int | str]) -> Logs:
        """Chosen fights, such as `logs("longest", range(100))`, as the tables that real logs give."""
        chosen: list[Any] = []
        for each in which or [range(min(100, self.fights))]:
            chosen += [each] if isinstance(each, int | str | np.integer) else islice(each, MOST_LOGGED + 1)
        if len(chosen) > MOST_LOGGED:
            raise BadInput(f"At most {MOST_LOGGED:,} simulated fights can be had as logs at once.")
        began, mark = f"f{datetime.now(UTC):%Y%m%d-%H%M%S}", secrets.token_hex(2)
        played = map(self.fight, dict.fromkeys(map(self._number, chosen)))
        fights = (fight for each in played for fight in getattr(each, "fights", [each]))
        # The ids keep the order asked for.
        return Logs([each.view.recording("simulated", f"{began}-{at:05}-{mark}") for at, each in enumerate(fights)])

    def _number(self, which: int | str) -> int:
        if not isinstance(which, str):
            return whole_number("The fight's number", which, 0, self.fights - 1)
        firsts, counts = self.tally.firsts, self.tally.counts
        which = match("kind of fight", which, ("longest", "shortest", "typical", "upset"))
        if which in ("longest", "shortest"):
            return int(firsts[:, np.flatnonzero(counts.sum(0))[-1 if which == "longest" else 0]].min())
        shares = dict(enumerate(self.wins)) | {DRAW: self.lost}
        winners = sorted((outcome for outcome in shares if shares[outcome]), key=shares.__getitem__)
        if which == "upset" and len(winners) < 2:
            raise BadInput(f"There was no upset in these {counted(self.fights, 'fight')}: at most one side ever won.")
        outcome = winners[0] if which == "upset" else int(np.argmax(counts.sum(1)))
        median = np.searchsorted(np.cumsum(counts[outcome]), counts[outcome].sum() / 2)
        return int(firsts[outcome, median])

    def _chart(self, figure: Any) -> None:
        outcomes, counts = self.tally.outcomes, self.tally.counts
        colours = [charts.outcome_colour(outcome) for outcome in outcomes]
        left, right = charts.axes(figure, max(2.3, charts.bars_height(len(outcomes))), (1, 1.1))
        charts.bars(
            left, list(outcomes.values()), self.table[:-1], "value", f"Share of {self._unit}s", "share", colours
        )
        last = np.searchsorted(np.cumsum(counts.sum(0)), 0.998 * self.fights)
        below = np.zeros(last)
        for outcome, colour in zip(outcomes, colours, strict=True):
            shares = counts[outcome, 1 : last + 1] / self.fights
            charts.columns(right, np.arange(1, last + 1), shares, f"Rounds that a {self._unit} lasts", colour, below)
            below = below + shares
        right.set_ylim(0, below.max() * 1.05)
