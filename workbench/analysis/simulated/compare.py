"""`compare`: versions of the rules on the same seeds."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import Result
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.simulated.caveats import code_note, illegal_note, joined, unused_note
from workbench.analysis.simulated.simulate import Simulation, outcome_colour
from workbench.analysis.simulated.tallies import Tally, play_paired, slow_note
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput
from workbench.core.lineup import Lineup, Side
from workbench.core.names import distinct
from workbench.core.rules import Rules


def compare(*versions_then_sides: Rules | Side, fights: int = 100_000, seed: int | None = 1) -> "Comparison":
    """`compare(rules, other_rules, [neo], [guard])`. Every later version is set against the first."""
    versions = [each for each in versions_then_sides if isinstance(each, Rules)]
    sides = [each for each in versions_then_sides if not isinstance(each, Rules)]
    if len(versions) < 2:
        raise BadInput(f"compare needs two or more versions of the rules before the sides, and has {len(versions)}.")
    return Comparison(play_paired([[Lineup(rules, sides) for rules in versions]], fights, checked_seed(seed))[0])


class Comparison(Result):
    """The intervals on the differences hold together at 95%, so that chance alone seldom makes one `detectable`."""

    def __init__(self, tallies: list[Tally]) -> None:
        self.simulations = [Simulation(tally) for tally in tallies]
        self._labels = labels = distinct([tally.lineup.rules.label for tally in tallies])
        self._outcomes = {outcome: name for tally in tallies for outcome, name in tally.outcomes.items()}
        tests = (len(self._outcomes) + 1) * (len(tallies) - 1)
        rows, verdicts = [], []
        for label, tally in zip(labels, tallies, strict=True):
            measures = {name: (tally.share(each), tally.change(each, tests)) for each, name in self._outcomes.items()}
            measures["Mean rounds"] = (tally.mean_rounds(), tally.change_in_rounds(tests))
            for measure, (value, change) in measures.items():
                ends = {"difference": float(change), "difference_low": change.low, "difference_high": change.high}
                against = {} if tally is tallies[0] else {**ends, "detectable": change.is_detectable}
                rows.append({"rules": label, "measure": measure, **value.cells("value"), **against})
            if tally is not tallies[0]:
                verdicts.append(f"“{label}” {_verdict({name: change for name, (_, change) in measures.items()})}")
        table = pd.DataFrame(rows).astype({"detectable": "boolean"})
        self.detectable = bool(table.detectable.any())
        sentence = f"Against “{labels[0]}”, over {counted(tallies[0].fights, 'fight')} each, {'; '.join(verdicts)}."
        super().__init__(sentence, table, self._chart, joined(*_caveats(labels, tallies), slow_note(tallies)))

    def _chart(self, figure: Any) -> None:
        left, right = charts.axes(figure, 1.3 + 0.45 * len(self._labels), (2.2, 1))
        places, before, stacks = range(len(self._labels)), np.zeros(len(self._labels)), []
        for outcome, name in self._outcomes.items():
            shares = self.table[self.table.measure == name].value.to_numpy()
            stacks.append(left.barh(places, shares, 0.62, before, color=outcome_colour(outcome)))
            texts = [f"{share:.0%}" if share > 0.06 else "" for share in shares]
            left.bar_label(stacks[-1], texts, label_type="center", color="white", fontsize=9)
            before = before + shares
        left.set_yticks(places, [charts.words(label, 30) for label in self._labels])
        left.set(xlim=(0, 1), ylim=(len(places) - 0.4, -0.6))
        charts.in_percent(left.xaxis)
        charts.titled(left, "Share of fights")
        names = [charts.words(name) for name in self._outcomes.values()]
        figure.legend(stacks, names, loc="outside upper center", ncols=4, frameon=False, fontsize=9)
        rounds = self.table[self.table.measure == "Mean rounds"]
        charts.bars(right, [""] * len(places), rounds, "value", "Mean rounds", "number", [charts.GREY] * len(places))


def _caveats(labels: list[str], tallies: list[Tally]) -> tuple[str, ...]:
    first, *others = [(f"under “{label}”", tally.lineup) for label, tally in zip(labels, tallies, strict=True)]
    pairs = [(*one, other[1]) for later in others for one, other in ((later, first), (first, later))]
    return illegal_note(pairs), unused_note(first[1], tallies[1:]), code_note(*(each.lineup for each in tallies))


def _verdict(changes: dict[str, Estimate]) -> str:
    rounds = changes.pop("Mean rounds")
    moved = {name: change for name, change in changes.items() if change.is_detectable}
    parts = []
    if moved:
        name = max(moved, key=lambda each: abs(moved[each]))
        parts.append(f"moves “{name}” by {moved[name].text}")
    if rounds.is_detectable:
        parts.append(f"changes a fight's length by {rounds:+.2f} rounds ({rounds.low:+.2f} to {rounds.high:+.2f})")
    return " and ".join(parts) or "makes no detectable difference"
