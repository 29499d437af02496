"""Defines the base of results that are made of several simulations and can open the fights of each."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, Self

from workbench.analysis.display.results import Result
from workbench.analysis.side_names import by_place, opening
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.felt.feel_study import is_felt
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally
from workbench.analysis.tactic_credits import played_by
from workbench.core.errors import BadInput, folded, quoted, unknown
from workbench.logs.reader import Logs
from workbench.play import Fight


class MultiResult(Result):
    _usual: int | None = None  # the one that is meant when `at` does not say

    def with_tallies(self, tallies: Sequence[Tally], places: Sequence[Sequence[Any]]) -> Self:
        """Record the tallies. Each entry of `places` lists the values of `at` that select one, with its label first."""
        self.tallies, self._places = tallies, places
        self.players = played_by(tally.lineup for tally in tallies)
        return self

    @cached_property
    def simulations(self) -> list[Simulation]:
        return [Simulation(tally) for tally in self.tallies]

    def fight(self, which: int | str, at: Any = None) -> Fight:
        """Open one fight, chosen as for a simulation. `at` selects the simulation, by its label or its values."""
        place = self._place(at)
        return Simulation(self.tallies[place]).fight(self._meant(which, place))

    def logs(self, *which: int | str | Iterable[int | str], at: Any = None) -> Logs:
        """Return chosen fights as the tables that real logs give."""
        place = self._place(at)
        logs: Logs = Simulation(self.tallies[place]).logs(*(self._meant(each, place) for each in which))
        return logs

    def _meant(self, which: Any, place: int) -> Any:
        """Translate a subclass's own kinds of fight, such as "changed", into a fight's number."""
        return which

    def _place(self, at: Any) -> int:
        if not self._places:
            raise BadInput("Nothing was simulated, so there are no fights to open.")
        if at is None and (self._usual is not None or len(self._places) == 1):
            return self._usual or 0
        for place, names in enumerate(self._places):
            if at in names:
                return place
        if at is None:
            raise BadInput(f"Say whose fights to open, such as at={quoted(self._places[-1][0], 200)}.")
        raise unknown("simulation at", at, [names[0] for names in self._places])


def outcomes_of(tallies: Sequence[Tally]) -> dict[int, str]:
    """Name every outcome that occurred in any tally. A side whose members vary is named by its position."""
    names: dict[int, set[str]] = {}
    for tally in tallies:
        for outcome, name in tally.outcomes.items():
            names.setdefault(outcome, set()).add(name)
    return {
        outcome: min(names[outcome]) if len(names[outcome]) == 1 else f"{opening(by_place(outcome))} wins"
        for outcome in sorted(names, key=lambda each: (each < 0, abs(each)))
    }


def column_for(measure: str, varied: Iterable[str]) -> str:
    """Name a measure's column so that it differs from the varied ones, since "Wizard.hp" can be both."""
    return f"mean {measure}" if measure in varied else measure


def measures_note(tallies: Sequence[Tally]) -> str:
    """Return the warning about the measures, if every tally has the same one."""
    notes = {tally.reckoning.note for tally in tallies} if tallies[0].lineup.measures else set()
    return joined(notes.pop() if len(notes) == 1 else "", pace_note(tallies[0]))


def pace_note(tally: Tally) -> str:
    """Say what any measure of time rests on."""
    names = [name for name in tally.lineup.measures if is_felt(tally.lineup, name)]
    is_timed = any(folded(name.rpartition(".")[2]) in ("minutes", "wait") for name in names)
    return tally.felt.pace.basis if is_timed else ""
