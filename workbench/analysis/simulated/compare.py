"""`compare` plays versions of the rules, or of the matchup, on the same seeds and reports the differences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate
from workbench.analysis.player_words import label_words, measure_words
from workbench.analysis.side_names import fights_of, unit_of
from workbench.analysis.simulated.caveats import code_note, illegal_note, joined, unused_note
from workbench.analysis.simulated.multi_result import MultiResult, measures_note, outcomes_of
from workbench.analysis.simulated.tallies import STRIDE, Tally, play_paired, slow_note
from workbench.analysis.simulated.varying import Vary, Varying
from workbench.core.adventure import Adventure
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, folded, match
from workbench.core.figures.measures import BUILT_IN, Measures, Seconds, named_measures
from workbench.core.lineup import Lineup, Side
from workbench.core.names import distinct
from workbench.core.rules import Rules
from workbench.simulation.runner import Engine, as_one

MOST_VERSIONS = 60
MOST_CHARTED = 3  # measures
KINDS = ("longest", "shortest", "typical", "upset", "changed")


def compare(
    *versions_then_sides: Rules | Side | Adventure,
    vary: Vary | None = None,
    measures: Measures = (),
    fights: int = 100_000,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
    seconds: Seconds | None = None,
) -> "Comparison":
    """Play versions of the rules on the same dice, and set each against the first: `compare(old, new, neo, guard)`.

    `vary` is as for `sweep`, and each of its points is a version: `vary={"party": [ours, theirs]}`. A lone point is
    set against the matchup as given. `measures` are more to compare: functions, or names such as "Wizard.down".
    `seconds` is as for `feel`, and sets the pace for "minutes" and each fighter's "wait".
    """
    versions = [each for each in versions_then_sides if isinstance(each, Rules)]
    sides = [each for each in versions_then_sides if not isinstance(each, Rules)]
    if len(versions) < (1 if vary else 2):
        raise BadInput(
            "compare needs two or more versions of the rules before the sides, or one and something to vary,"
            f" and has {len(versions)}."
        )
    lineups, places, spoken, measures = [], [], [], named_measures(measures)
    for rules in versions:
        varying = Varying(rules, sides, {} if vary is None else vary, measures, seconds)
        if vary and varying.size * len(versions) > MOST_VERSIONS:
            raise BadInput(f"A comparison has at most {MOST_VERSIONS} versions. For more, use sweep.")
        if not vary or varying.size * len(versions) == 1:
            lineups.append(Lineup(rules, sides, measures=measures, seconds=varying.seconds))
            places.append(["as given" if vary else rules.label, rules])
            spoken.append("as given" if vary else label_words(rules.label))
        for point in varying.points() if vary else ():
            lineups.append(varying.lineup(point))
            label = (f"{rules.label}, " if len(versions) > 1 else "") + varying.label(point)
            places.append([label, *varying.names(point)] if len(versions) == 1 else [label])
            spoken.append(
                (f"{label_words(rules.label)}, " if len(versions) > 1 else "") + varying.label(point, in_words=True)
            )
    return Comparison(play_paired([lineups], fights, checked_seed(seed), engine, threads)[0], places, spoken)


class Comparison(MultiResult):
    """The intervals on the differences hold together at 95%, so that chance alone seldom makes one `detectable`.

    `fight` and `logs` open the last version's fights unless `at` says, and also take "changed": the first fight that
    ends differently than under the first version.
    """

    def __init__(self, tallies: list[Tally], places: Sequence[Sequence[Any]] = (), spoken: Sequence[str] = ()) -> None:
        places = places or [[tally.lineup.rules.label] for tally in tallies]
        keys = distinct([names[0] for names in places])
        self._labels = labels = distinct(list(spoken) or [label_words(names[0]) for names in places])
        self.with_tallies(
            tallies, [[key, *names[1:], label] for key, names, label in zip(keys, places, labels, strict=True)]
        )
        self._usual, self.outcome_names = len(tallies) - 1, outcomes_of(tallies)
        self._measures = [name for name in tallies[0].lineup.measures if folded(name) not in BUILT_IN]
        tests = (len(self.outcome_names) + 1 + len(self._measures)) * (len(tallies) - 1)
        rows, verdicts = [], []
        for key, label, tally in zip(keys, labels, tallies, strict=True):
            measures = {
                name: (tally.share(each), tally.change(each, tests)) for each, name in self.outcome_names.items()
            }
            measures["Mean rounds"] = (tally.mean_rounds(), tally.change_in_rounds(tests))
            for name in self._measures:
                found = tally.measure(name)
                measures[name] = (found, found if tally is tallies[0] else tally.change_in(name, tests))
            for measure, (value, change) in measures.items():
                ends = {"difference": float(change), "difference_low": change.low, "difference_high": change.high}
                against = {} if tally is tallies[0] else {**ends, "detectable": change.is_detectable}
                rows.append({"rules": key, "measure": measure, **value.cells("value"), **against})
            if tally is not tallies[0]:
                changes = {name: change for name, (_, change) in measures.items()}
                verdict = _verdict(changes, self.outcome_names, self._measures, unit_of(tally.lineup))
                verdicts.append(f"“{label}” {verdict}")
        table = pd.DataFrame(rows).astype({"detectable": "boolean"})
        self.detectable = bool(table.detectable.any())
        sample = fights_of(tallies[0].lineup, tallies[0].fights)
        sentence = f"Compared with “{labels[0]}”, {'; '.join(verdicts)}. Each version was given {sample}."
        super().__init__(sentence, table, self._chart, joined(*_caveats(labels, tallies), slow_note(tallies)))

    def _meant(self, which: Any, place: int) -> Any:
        if not isinstance(which, str) or match("kind of fight", which, KINDS) != "changed":
            return which
        first, other = self.tallies[0], self.tallies[place or -1]
        number = None if other.is_unchanged else _first_changed(first, other)
        if number is None:
            raise BadInput(f"Each of these fights has the same outcome under “{self._labels[place or -1]}”.")
        return number

    def _chart(self, figure: Any) -> None:
        shown = ["Mean rounds", *self._measures[:MOST_CHARTED]]
        left, *others = charts.axes(figure, 1.3 + 0.45 * len(self._labels), (2.2, *[1] * len(shown)))
        places, before, stacks = range(len(self._labels)), np.zeros(len(self._labels)), []
        for outcome, name in self.outcome_names.items():
            shares = self.table[self.table.measure == name].value.to_numpy()
            stacks.append(left.barh(places, shares, 0.62, before, color=charts.outcome_colour(outcome)))
            texts = [f"{share:.0%}" if share > 0.06 else "" for share in shares]
            left.bar_label(stacks[-1], texts, label_type="center", color="white", fontsize=9)
            before = before + shares
        left.set_yticks(places, [charts.words(label, 30) for label in self._labels])
        left.set(xlim=(0, 1), ylim=(len(places) - 0.4, -0.6))
        charts.in_percent(left.xaxis)
        charts.titled(left, f"Share of {unit_of(self.tallies[0].lineup)}s")
        names = [charts.words(name) for name in self.outcome_names.values()]
        figure.legend(stacks, names, loc="outside upper center", ncols=4, frameon=False, fontsize=9)
        for panel, name in zip(others, shown, strict=True):
            unit = self.tallies[0].measure(name).unit if name in self._measures else "number"
            rows, room = self.table[self.table.measure == name], 0.16 + 0.25 * (len(shown) - 1)
            charts.bars(
                panel, [""] * len(places), rows, "value", measure_words(name), unit, [charts.GREY] * len(places), room
            )


def _first_changed(first: Tally, other: Tally) -> int | None:
    """Find the first fight whose outcome differs, by replaying batches that double in size."""
    start = 0
    while start < first.fights:
        count = min(max(start, 16), STRIDE, first.fights - start)
        ours, theirs = (as_one(list(each.runner.batches(start, count))).outcomes for each in (first, other))
        if len(changed := np.flatnonzero(ours != theirs)):
            return start + int(changed[0])
        start += count
    return None


def _caveats(labels: list[str], tallies: list[Tally]) -> tuple[str, ...]:
    illegal = illegal_note((f"under “{label}”", tally.lineup) for label, tally in zip(labels, tallies, strict=True))
    code = code_note(*(each.lineup for each in tallies))
    return illegal, unused_note(tallies[0].lineup, tallies[1:]), code, measures_note(tallies)


def _size(change: Estimate, words: str = "") -> str:
    """Give the size of a detectable change and its interval, with no signs, since a verb gives its direction."""
    scale, digits, words = (100, 1, " points") if change.unit == "points" else (1, 2, words)
    size, *ends = (scale * abs(each) for each in (change, change.low, change.high))
    return f"{size:.{digits}f}{words} ({min(ends):.{digits}f} to {max(ends):.{digits}f})"


def _moves(name: str, change: Estimate) -> str:
    return f"{'raises' if change > 0 else 'lowers'} “{name}” by {_size(change)}"


def _outcome_clauses(changes: dict[str, Estimate], outcomes: dict[int, str]) -> list[str]:
    """Describe the change in outcomes. Another side is named only if the first side's wins do not move."""
    moved = {outcome: changes[name] for outcome, name in outcomes.items() if changes[name].is_detectable}
    ours = moved.pop(0, None)
    clauses = [] if ours is None else [_moves(outcomes[0], ours)]
    others = [outcome for outcome in moved if outcome < 0 and abs(moved[outcome]) > abs(ours or 0)]
    if moved and not others and ours is None:
        clauses, others = [f"does not detectably move “{outcomes[0]}”"], list(moved)
    if others:
        outcome = max(others, key=lambda each: abs(moved[each]))
        clauses.append(_moves(outcomes[outcome], moved[outcome]))
    return clauses


def _verdict(changes: dict[str, Estimate], outcomes: dict[int, str], measures: list[str], unit: str) -> str:
    parts, rounds = _outcome_clauses(changes, outcomes), changes["Mean rounds"]
    if rounds.is_detectable:
        parts.append(f"makes {unit}s {_size(rounds, ' rounds longer' if rounds > 0 else ' rounds shorter')}")
    parts += [_moves(measure_words(name), changes[name]) for name in measures if changes[name].is_detectable]
    return listed(parts) or "makes no detectable difference"
