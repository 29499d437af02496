"""Finds pairs of picks that add far more together than apart, without playing every pair.

Picks are screened in groups, as large as a legal sheet can hold, that between them contain every pair. Groups that beat
what their members' own gains predict get more fights, and are split until pairs are left. Those are tried afresh.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from workbench.analysis.balance.picks.bench import COMBOS, SCREENING, Bench
from workbench.analysis.balance.picks.changes import Change, Changes
from workbench.analysis.balance.picks.singles import Valued
from workbench.analysis.balance.trials import Trial
from workbench.analysis.estimates import Estimate

LEAST_SYNERGY = 0.05  # as a part of the scale's whole
LEAST_EXCESS = 0.5  # as a part of what the two would add if they were unrelated
HOPELESS = 0.02  # from a chance below this, a threshold cannot be told from a synergy
FEW_PAIRS = 200  # which are played one by one
STANDOUTS = 0.02  # as a share of the groups
LARGEST_GROUP = 12
HEADROOM = 1.5  # in log-odds: a group that is predicted to win more than this has no room to show a synergy
FEWEST_FIGHTS = 32
FINALISTS, MOST_COMBOS = 60, 30
PATIENCE = 30  # failures in a row to make a group of some size, after which it is seldom tried
Group = tuple[int, ...]


class Combo(NamedTuple):
    """`trials` are the fresh fights with neither pick, the first, the second and both."""

    first: Valued
    second: Valued
    synergy: Estimate
    trials: Sequence[Trial]


class PairSearch:
    """`combos` fills up as they are confirmed. Of all the `pairs`, `screened` were played or found to be illegal."""

    def __init__(self, bench: Bench, changes: Changes, picks: Sequence[Valued]) -> None:
        self._bench, self._changes, self._scale = bench, changes, bench.scale
        # What is in a slot already is part of every other pick's own gain.
        self._picks = [each for each in picks if not (changes.slot(each.option) and each.option in changes.held)]
        self._picks = [each for each in self._picks if each.gain.n]
        self._apart = self._never_paired()
        self.pairs, self.screened = int((~self._apart).sum()) // 2, 0
        self.combos: list[Combo] = []
        self.is_finished = False
        self._made: dict[Group, Change] = {}
        self._stage = SCREENING

    def run(self) -> None:
        trials, reserve = self._bench.trials, self._bench.trials.left // 2
        self._lifts = np.array([self._lift(each) for each in self._picks])
        groups = list(self._covering(most=(trials.left - reserve) // FEWEST_FIGHTS))
        excess = self._excess(groups, trials.left - reserve)
        while len(excess) > FINALISTS:
            excess = self._excess(list(excess)[: max(FINALISTS, len(excess) // 10)], trials.left // 5)
        while any(len(each) > 2 for each in excess):
            parts = dict.fromkeys(part for each in list(excess)[:FINALISTS] for part in _split(each))
            excess = self._excess([each for each in parts if self._make(each)], trials.left // 5)
        promising = [each for each, value in excess.items() if value > LEAST_SYNERGY * self._scale.whole / 2]
        self._confirm(promising[:MOST_COMBOS])
        self.is_finished = True

    def _never_paired(self) -> Any:
        """Mark the pairs that want the same slot, or in which one pick is part of the other's price."""
        places = {each.option: at for at, each in enumerate(self._picks)}
        slots: dict[object, int] = {}
        numbers = [slots.setdefault(self._changes.slot(each) or each, len(slots)) for each in places]
        apart = np.equal.outer(numbers, numbers)
        for at, pick in enumerate(self._picks):
            for need in filter(places.__contains__, pick.change.needs):
                apart[at, places[need]] = apart[places[need], at] = True
        return apart

    def _lift(self, pick: Valued) -> float:
        """Return what a pick adds, as scripted, on the scale on which unrelated picks add up."""
        change = self._changes.adding([pick.option]) if self._changes.slot(pick.option) else pick.change
        before, after = (self._straight_value(each, [pick.name]) for each in (change or pick.change)[:2])
        return float(np.nan_to_num(after - before))

    def _straight_value(self, sheet: Any, names: Sequence[str]) -> float:
        trial = self._bench.kept(sheet, names, fights=max(2, self._bench.fights // 4))
        return float(self._scale.straightened(self._scale.value(trial))) if trial else np.nan

    def _make(self, group: Group) -> bool:
        if group not in self._made and (change := self._changes.adding([self._picks[at].option for at in group])):
            self._made[group] = change
        return group in self._made

    def _covering(self, most: int) -> Iterator[Group]:
        """Yield legal groups until every pair has been in one. Each grows by the pick that brings most new pairs."""
        waiting, failures = ~self._apart, Counter[int]()
        counts, random = waiting.sum(1), np.random.default_rng(self._bench.trials.seed)
        start = self._scale.straightened(self._scale.value(self._bench.given)) if self._scale.is_share else 0
        while most > 0 and counts.any():
            first = int(counts.argmax())
            group: Group = tuple(sorted([first, int(random.choice(np.flatnonzero(waiting[first])))]))
            is_legal = self._make(group)
            while is_legal and self.pairs > FEW_PAIRS and len(group) < LARGEST_GROUP:
                if failures[len(group)] >= PATIENCE and random.random() > 1 / PATIENCE:
                    break
                has_room = abs(start + self._lifts[[*group]].sum() + self._lifts) <= max(HEADROOM, abs(start) + 0.5)
                new_pairs = waiting[[*group]].sum(0) * (has_room & ~self._apart[[*group]].any(0))
                if not new_pairs.any():
                    break
                larger = tuple(sorted([*group, int((new_pairs + random.random(len(counts))).argmax())]))
                if not self._make(larger):
                    failures[len(group)] += 1
                    break
                failures[len(group)] = 0
                del self._made[group]
                group = larger
            cells = np.ix_(group, group)
            self.screened += int(waiting[cells].sum()) // 2
            counts[[*group]] -= waiting[cells].sum(1)
            waiting[cells] = False
            if is_legal:
                most -= 1
                yield group

    def _excess(self, groups: Sequence[Group], budget: int) -> dict[Group, float]:
        """Play groups on new dice. Return how far each beat its prediction, with the most surprising first."""
        bench, scale, found = self._bench, self._scale, {}
        fights = min(bench.fights, budget // max(1, len(groups)))
        self._stage += 1
        for group in groups if fights else ():
            change, names = self._made[group], [self._picks[at].name for at in group]
            if bench.trials.left < fights + bench.fights // 4:
                break
            predicted = scale.curved(self._straight_value(change.bare, names) + self._lifts[[*group]].sum())
            if (trial := bench.play(change.full, fights, self._stage, names)) and np.isfinite(predicted + trial.mean):
                found[group] = predicted, scale.value(trial)
        if not found:
            return {}
        predicted, values = np.array(list(found.values())).T
        excess = values - predicted
        if len(found) > FEW_PAIRS:
            excess = without_trend(excess, predicted / scale.whole)
        noise = np.sqrt(predicted * (1 - predicted) + 0.05) if scale.is_share else 1
        ranked = list(found)
        return {ranked[at]: float(excess[at]) for at in np.argsort(-excess / noise, kind="stable")}

    def _confirm(self, pairs: Sequence[Group]) -> None:
        bench, scale = self._bench, self._scale
        fights = min(2 * bench.fights, bench.trials.left // max(1, 4 * len(pairs)))
        for first, second in ([self._picks[at] for at in each] for each in pairs if fights > 1):
            sheets = self._changes.corners(first.option, second.option) or []
            played = [bench.kept(each, [first.name, second.name], COMBOS, fights) for each in sheets]
            if len(trials := [each for each in played if each]) < 4:
                continue
            *apart, both = values = [scale.value(each) for each in trials]
            synergy = scale.contrast(trials, lambda *means: means[3] - scale.expected(*means[:3]), len(pairs))
            margin = max(LEAST_SYNERGY * scale.whole, LEAST_EXCESS * (scale.expected(*apart) - values[0]))
            is_hopeless = scale.is_share and values[0] < HOPELESS
            if synergy >= margin and synergy.low > margin / 2 and both > max(apart) and not is_hopeless:
                self.combos.append(Combo(first, second, synergy, trials))


def without_trend(excess: Any, strengths: Any) -> Any:
    """Take away what all groups of a strength have in common, which is the curve or the luck of the dice."""
    powers = np.vander(strengths, 3)
    # The best are capped, or the trend would bend to meet a strong pair that has no neighbours in strength.
    capped = np.minimum(excess, np.quantile(excess, 1 - STANDOUTS))
    return excess - powers @ np.linalg.lstsq(powers, capped)[0]


def _split(group: Group) -> list[Group]:
    """Return smaller groups that between them hold all of this one's pairs: each two of its thirds."""
    if len(group) == 2:
        return [group]
    return [tuple(sorted(one + other)) for one, other in combinations([group[at::3] for at in range(3)], 2)]
