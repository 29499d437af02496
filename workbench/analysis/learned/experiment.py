"""Measures trained tactics on fresh seeds, and puts the results and the progress of training into words."""

import time
from collections.abc import Sequence

from workbench.analysis.display.progress import progress, say_why_slow
from workbench.analysis.estimates import Estimate
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fight_word
from workbench.analysis.simulated.tallies import Tally, play_out, play_paired
from workbench.core.lineup import Lineup
from workbench.simulation.runner import Runner
from workbench.training.trainer import FIRST_FIGHTS, WORTH_SHARING, Trainer


class Experiment(Trainer):
    """A trainer that can also evaluate the tactics that it makes."""

    def warm_up(self, runner: Runner) -> None:
        with progress(FIRST_FIGHTS) as advance:
            self.value(play_out(runner, FIRST_FIGHTS, advance))  # This raises for a figure that nobody has.

    def say_how_long(self, fights: int) -> None:
        """Warn how long these fights will take, if they are many and run in plain Python."""
        if self.options and not self.practice.runner.is_compiled and fights > WORTH_SHARING:
            began, runner = time.perf_counter(), self.practice.runner
            count = next(
                at for at in range(1, 201) if runner.play(at) and (at == 200 or time.perf_counter() > began + 0.3)
            )
            minutes = fights * (time.perf_counter() - began) / count / self.practice.workers / 60 * 1.2
            cores = f"{self.practice.workers} core{'s' if self.practice.workers > 1 else ''}"
            length = f"about {minutes:.0f} minutes" if minutes >= 1.5 else "a minute or less"
            say_why_slow(f"Expect this to take {length}, in plain Python on {cores}.")

    @property
    def fresh_fights(self) -> int:
        return min(100_000, max(self.fights // 10, min(self.fights, 2_000)))

    def measured(self, lineups: Sequence[Lineup], fights: int = 0) -> list[Tally]:
        """Play lineups on fights that training never sees, pairing each with the first."""
        return play_paired([lineups], fights or self.fresh_fights, self.seed, self.engine, self.threads)[0]

    def value(self, tally: Tally) -> Estimate:
        return tally.share(self.side) if self.aim.measure == "wins" else tally.measure(self.aim.measure)

    def change(self, tally: Tally, tests: int = 1) -> Estimate:
        is_wins = self.aim.measure == "wins"
        return tally.change(self.side, tests) if is_wins else tally.change_in(self.aim.measure, tests)

    def is_better(self, tally: Tally) -> bool:
        return self.change(tally).is_detectable and self.aim.sign * self.change(tally) > 0

    @property
    def word(self) -> str:
        return fight_word(self.given)

    @property
    def goal(self) -> str:
        if self.is_game_master and self.aim.measure == "wins":
            return f"Share of {self.word}s that the party wins"
        return (
            f"Share of {self.word}s won"
            if self.aim.measure == "wins"
            else f"Mean of “{measure_words(self.aim.measure)}”"
        )

    def does(self, value: Estimate) -> str:
        """Describe a value of the objective as a verb phrase, such as "wins 60%"."""
        name = measure_words(self.aim.measure)
        if self.is_game_master and self.aim.measure == "wins":
            return f"holds the party's wins to {value.text}"
        return f"wins {value.text}" if self.aim.measure == "wins" else f"brings “{name}” to {value.text}"
