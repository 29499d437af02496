"""Presents the values of a list of picks as findings, a table, a sentence and a chart."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from workbench.analysis import estimates
from workbench.analysis.balance.picks.matchup import is_lopsided
from workbench.analysis.balance.picks.pairs import Combo
from workbench.analysis.balance.picks.singles import MUST_HAVE_MARGIN, Valued
from workbench.analysis.balance.picks.study import MOST_LEARNED, Study
from workbench.analysis.balance.picks.unused import changed_nothing
from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import measure_words
from workbench.analysis.side_names import fights_of
from workbench.analysis.simulated.caveats import joined, sheets_note
from workbench.analysis.simulated.multi_result import MultiResult
from workbench.core.errors import folded

COLUMNS = ["pick", "gain", "low", "high", "cost", "field", "level", "verdict", "remark"]
COMBO_COLUMNS = ["first", "second", "synergy", "low", "high", "first_alone", "second_alone", "together"]
COLOURS = {"": charts.colour(0), "must-have": charts.colour(2), "trap": charts.colour(4), "unused": charts.GREY}
MOST_DRAWN = 24


class PickValues(MultiResult):
    """`traps`, `must_haves` and `unused` are lists of names, and `combos` is a DataFrame with the strongest first.

    `verdicts` has the evidence for each trap and must-have. `barred` and `errors` give, by name, why a pick is not in
    the table. `sides` is the matchup that was played, and `is_lopsided` says that it hides most gains. Of all `pairs`,
    `pairs_screened` were covered. `fights` counts all that were played, and `is_rough` says that they were too few
    for a lack of findings to mean much.
    """

    def __init__(self, study: Study, barred: dict[str, str]) -> None:
        assert study.bench
        self._study, self._bench, self._scale, search = study, study.bench, study.bench.scale, study.pairs
        self.barred, self.errors, self.fights = barred, study.bench.errors, study.trials.spent
        self.was_interrupted = study.trials.was_interrupted
        self.sides = study.bench.matchup.sides(study.asked.sheet)
        self.pairs, self.pairs_screened = (search.pairs, search.screened * search.is_finished) if search else (0, 0)
        self._picks = picks = sorted(study.valued, key=lambda each: -each.gain if each.gain.n else float("inf"))
        self._combos = combos = sorted(search.combos if search else [], key=lambda each: -each.synergy)
        shares = sorted(each.full.mean for each in picks)
        middling = [study.bench.given.mean, *shares[len(shares) // 2 :][:1]]
        self.is_lopsided = self._scale.is_share and all(map(is_lopsided, middling))
        reaches = sorted(each.gain.high - each.gain for each in picks if each.gain.n)
        self.is_rough = not reaches or reaches[len(reaches) // 2] > MUST_HAVE_MARGIN * self._scale.whole
        halves = {pick for each in combos for pick in each[:2]}  # which are weak alone by design
        self._kinds = {
            each.name: each.verdict.kind
            for each in picks
            if each.verdict and not (each.verdict.kind == "trap" and each in halves)
        }
        self.must_haves = [name for name, kind in self._kinds.items() if kind == "must-have"]
        self.traps = [name for name, kind in reversed(self._kinds.items()) if kind == "trap"]
        self.unused = [each.name for each in picks if each.is_unused]
        self.verdicts = pd.DataFrame(
            [
                (each.name, *verdict[:2], float(verdict.lead), verdict.lead.low, verdict.lead.high)
                for each in picks
                if (verdict := each.verdict) and each.name in self._kinds
            ],
            columns=["pick", "verdict", "rival", "lead", "low", "high"],
        )
        self.combos = pd.DataFrame(map(self._combo_row, combos), columns=COMBO_COLUMNS)
        table = pd.DataFrame(map(self._row, picks), columns=COLUMNS).astype({"level": "Int64"})
        super().__init__(self._sentence(), table, self._chart if picks else None, joined(*self._notes()))
        tallies = [study.bench.given, *(each.full for each in picks), *(each.trials[-1] for each in combos)]
        places: list[list[Any]] = [["as given"], *([each.name] for each in picks)]
        places += [[f"{one.name} with {other.name}", (one.name, other.name)] for one, other, *_ in combos]
        self.with_tallies([each.tally for each in tallies], places)

    def _shown(self) -> pd.DataFrame:
        return self.table if self.table.level.notna().any() else self.table.drop(columns="level")

    def _row(self, pick: Valued) -> tuple[Any, ...]:
        gain, option, change = pick.gain, pick.option, pick.change
        remarks = [
            "held" if option in self._study.changes.held else "",
            f"with {listed(each.label for each in change.needs)}" if change.needs else "",
            f"after making room from {listed(each.label for each in change.dropped)}" if change.dropped else "",
            "played by a learner" if pick.learned else "the script never chose it" if pick.is_unused else "",
        ]
        is_itself = pick.is_swap and option in self._study.changes.held
        if changed_nothing(pick.bare, pick.full) and not (pick.is_unused or is_itself):
            remarks.append("changed no fight")
        if partners := self._partners(pick.name):
            remarks.append(f"makes a strong pair with {listed(partners, 3)}")
        verdict, remark = self._verdict(pick), "; ".join(filter(None, remarks))
        return pick.name, float(gain), gain.low, gain.high, pick.cost, option.field, option.level, verdict, remark

    def _partners(self, name: str) -> list[str]:
        pairs = [(each.first.name, each.second.name) for each in self._combos]
        return [second if first == name else first for first, second in pairs if name in (first, second)]

    def _combo_row(self, combo: Combo) -> tuple[Any, ...]:
        neither, *others = map(self._scale.value, combo.trials)
        synergy, gains = combo.synergy, [each - neither for each in others]
        return combo.first.name, combo.second.name, float(synergy), synergy.low, synergy.high, *gains

    def _verdict(self, pick: Valued) -> str:
        return self._kinds.get(pick.name, "unused" if pick.is_unused and not pick.learned else "")

    @property
    def _goal(self) -> str:
        name = self._study.trials.measure
        if folded(name) == "wins" and self._scale.wants_most:
            return "wins"
        return f"“{measure_words(name)}”"

    def _sentence(self) -> str:
        given, matchup = self._bench.given.tally, self._bench.matchup
        if not self._picks:
            return f"Every pick that {matchup.sheet.name} may take makes the rules raise an error."
        level = given.measure(self._study.trials.measure)
        whose = "the party" if matchup.party[1:] else matchup.sheet.name
        start = f"{whose}'s {level:.1%} of wins" if self._goal == "wins" else self._goal
        start += "" if self._goal == "wins" else f", which is {estimates.figure(level, level.unit)} as given"
        among, best = f"{matchup.sheet.name}'s {counted(len(self._picks), 'pick')}", self._picks[0]
        verb = "adds the most to" if self._scale.wants_most else "takes the most from"
        if best.gain.low > 0:
            gains = {each.name: each.gain for each in self._picks if each.gain.low > 0}
            close = estimates.overlapping(best.name, gains)[1:]
            lead = f"Of {among}, {best.name} {verb} {start}: {best.gain.text}"
            lead += f", though that is too close to tell from {listed(close, 3)}." if close else "."
        else:
            lead = f"None of {among} detectably {verb.replace(' the most', '')} {start}."
        return joined(lead, *self._findings())

    def _findings(self) -> Iterator[str]:
        for names, kind in ((self.must_haves, "must-have"), (self.traps, "trap")):
            if names:
                the = "The" if self._goal == "wins" else "By this measure alone, the"
                yield f"{the} {kind}{'s are' if names[1:] else ' is'} {listed(names)}."
        if self.traps and (not self._study.pairs or self.pairs_screened < self.pairs):
            yield "Not every pair was tried, so a trap may be half of a strong one."
        for first, second, synergy, _ in self._combos[:1]:
            others = f", the strongest of {len(self._combos)} such pairs" if self._combos[1:] else ""
            add = "add" if self._scale.wants_most else "take away"
            yield f"Together, {first.name} and {second.name} {add} {synergy.text} beyond what they do apart{others}."
        if self.is_lopsided:
            yield "This matchup is so one-sided that it hides most gains, so try a closer one, or another measure=."
        elif not self._study.trials.was_interrupted:
            found = {"must-have": self.must_haves, "trap": self.traps}
            rivals = Counter(each.option.field for each in self._picks if not each.is_free_gear)
            has_rivals = max(rivals.values(), default=0) > 1
            if rivals and not has_rivals:
                yield "With no rival in its field, a pick cannot be called a trap or a must-have."
            lacking = [kind for kind, names in found.items() if has_rivals and not names]
            lacking += ["strong pair"] if self.pairs_screened and not self._combos else []
            if lacking:
                doubt = ", but played too few fights to rule them out" if self.is_rough else ""
                yield f"It found {listed(f'no {each}' for each in lacking)}{doubt}."

    def _notes(self) -> Iterator[str]:
        study, bench = self._study, self._bench
        if study.trials.was_interrupted:
            yield f"It was interrupted with {len(self._picks)} of {len(study.picks)} picks valued, and may miss things."
        if bench.matchup is not study.asked:
            yield f"Your matchup is too one-sided, so this is {bench.matchup}; even=False keeps yours."
        for name, message in list(self.errors.items())[:1]:
            yield f"The rules raise an error with {listed(self.errors)}. With {name}: {message}"
        if unplayed := [each.name for each in self._picks if each.is_unused and not each.learned]:
            has_learned = any(each.learned for each in self._picks)
            cure = (
                f"a learner plays {MOST_LEARNED} at most, so name them in only="
                if has_learned
                else "learner=True finds out"
            )
            yield f"The script never chose {listed(unplayed)}, which may be worth more in better hands; {cure}."
        if learned := [each.name for each in self._picks if each.learned]:
            yield f"The script never chose {listed(learned)}, so a learner played with and without each."
        if self.barred:
            yield f"{study.asked.sheet.name} may not take {listed(self.barred, 4)}; .barred says why."
        fields = {each.option.field: each for each in self._picks}
        for name, pick in fields.items():
            if pick.is_swap:
                yield f"In “{name}”, a gain is over the present {getattr(study.asked.sheet, name)}."
            elif study.changes.fields[name].shape == "single":
                yield f"In “{name}”, a gain is over having none."
            if pick.is_free_gear:
                yield f"Nothing puts a price on “{name}”, so none of those is called a trap or a must-have."
            if study.changes.catalogue.is_from_roster(study.changes.fields[name]):
                yield f"No table lists the {name}, so there may be more; only={{{name!r}: [...]}} values any."
        if study.pairs and study.pairs.is_finished and self.pairs_screened < self.pairs:
            yield f"The budget covered only {self.pairs_screened:,} of the {self.pairs:,} pairs."
        if self._kinds:
            is_free = any(not each.cost for each in self._picks if each.name in self._kinds)
            even_free = ", even where the budget charges nothing" if is_free else ""
            yield f"A pick is judged against others of its field that cost the same{even_free}."
        fights = fights_of(bench.given.tally.lineup, bench.fights)
        yield f"Each pick had {fights}, and findings must hold again in fresh ones."
        yield joined(sheets_note(bench.given.tally.lineup), study.trials.slow_note)

    def _chart(self, figure: Any) -> None:
        rows, is_share = self.table, self._scale.is_share
        title = f"Points of {'win share' if self._goal == 'wins' else self._goal}" if is_share else self._goal
        title += " gained" if self._scale.wants_most else " saved"
        if len(rows) > MOST_DRAWN:
            interest = rows.gain.abs().rank() + len(rows) * rows["pick"].isin(self._kinds)
            interest += len(rows) * rows["pick"].isin([each.name for combo in self._combos[:1] for each in combo[:2]])
            title += f": the {MOST_DRAWN} picks that matter most, of {len(rows)}"
            rows = rows.loc[interest.nlargest(MOST_DRAWN).index].sort_index()
        names, has_costs = [], rows.cost.nunique() > 1
        for name, level, cost in zip(rows["pick"], rows.level, rows.cost, strict=True):
            names.append(
                f"{name}{'' if pd.isna(level) else f' {level}'}{f', cost {cost}' if has_costs and cost else ''}"
            )
        (panel,) = charts.axes(figure, charts.bars_height(len(rows)))
        colours = [COLOURS[each] for each in rows.verdict]
        charts.bars(panel, names, rows, "gain", title, "points" if is_share else "number", colours)
        for place, (name, verdict, colour) in enumerate(zip(rows["pick"], rows.verdict, colours, strict=True)):
            label = verdict or ("half of a pair" if self._partners(name) else "")
            style = {"color": colour, "fontsize": 9, "fontweight": "bold", "va": "center"}
            panel.text(1.01, place, label, transform=panel.get_yaxis_transform(), **style)
