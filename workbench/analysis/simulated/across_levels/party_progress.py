"""Finds who falls behind or pulls ahead as a party rises, confirms it on fresh seeds, and says and draws it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple

import pandas as pd

from workbench.analysis.display import charts
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted, figure
from workbench.analysis.side_names import fight_word
from workbench.analysis.simulated.across_levels.stand_ins import StandIn, no_better
from workbench.analysis.simulated.across_levels.standings import (
    AHEAD,
    BEHIND,
    DAMAGE_GAP,
    ENOUGH,
    Gauge,
    Standing,
    damage_unit,
    standings,
)
from workbench.analysis.simulated.caveats import joined
from workbench.analysis.simulated.tallies import Tally
from workbench.analysis.simulated.varying import Varying
from workbench.core.lineup import Lineup

MOST_SAID = 4
MOST_DRAWN = 12
COLUMNS = {"damage": "damage_per_turn", "down": "down"}
MARKERS = "os^Dvp"
HIGHLIGHT = {"alpha": 0.25, "linewidth": 11, "markersize": 12, "solid_capstyle": "round", "clip_on": False}


class Finding(NamedTuple):
    """A member who is behind or ahead at some levels. `places` index the levels, and `worst` is one of them."""

    seat: int
    gauge: Gauge
    verdict: int
    places: list[int]
    worst: int

    @property
    def runs(self) -> list[list[int]]:
        """Split the places into runs of consecutive ones."""
        runs = groupby(enumerate(self.places), key=lambda each: each[1] - each[0])
        return [[place for _, place in run] for _, run in runs]


class PartyProgress:
    """Each member's figures at each level. `replay` plays some lineups on seeds that the sweep did not use."""

    def __init__(self, varying: Varying, tallies: list[Tally], replay: Callable[[list[Lineup]], list[Tally]]) -> None:
        given = [int(each) for each in varying.axes[0].values]
        self._varying, self._fights, self.levels = varying, tallies[0].fights, sorted(set(given))
        self._points = [given.index(level) for level in self.levels]
        self._names = [each.name for each in tallies[0].lineup.sides[0]]
        self._unit, self._word = damage_unit(tallies), fight_word(varying.base)
        self._gauges: list[Gauge] = ["down"] if self._unit is None else ["damage", "down"]
        tests = 3 * len(self._names) * len(self.levels)  # for each: damage, turns, and going down
        self._found = {
            gauge: [standings(tallies[at], gauge, self._unit, tests) for at in self._points] for gauge in self._gauges
        }
        self._confirmed: list[tuple[Finding, Standing]] = []
        self._by_seat: list[Finding] = []
        self._unconfirmed: list[Finding] = []
        self._helpers: dict[int, StandIn] = {}  # by seat
        self._wins = [tallies[at].share(0) for at in self._points]
        foes = [[each.sheet for side in tally.lineup.sides[1:] for each in side] for tally in tallies]
        self._foes_stay = bool(foes[0]) and not varying.base.adventure and all(each == foes[0] for each in foes)
        self._confirm(list(self._findings()), replay)

    def _findings(self) -> Iterator[Finding]:
        for gauge, by_level in self._found.items():
            for seat, own in enumerate(zip(*by_level, strict=True)):
                # Of two members, one being ahead is the other being behind.
                for verdict in (BEHIND, AHEAD) if self._names[2:] else (BEHIND,):
                    if places := [at for at, each in enumerate(own) if each.verdict == verdict]:
                        yield Finding(seat, gauge, verdict, places, max((abs(own[at].gap), at) for at in places)[1])

    def _confirm(self, findings: list[Finding], replay: Callable[[list[Lineup]], list[Tally]]) -> None:
        """Play each finding's widest level again: as it was, and with the party in another order."""
        cases = list(dict.fromkeys((each.worst, self._shift(each) * moved) for each in findings for moved in (0, 1)))
        played = dict(zip(cases, replay([self._lineup(*case) for case in cases]) if cases else [], strict=True))
        size, tests = len(self._names), 2 * len(self._names) * len(findings)
        for each in findings:
            fresh, moved = (
                standings(played[each.worst, shift], each.gauge, self._unit, tests)[(each.seat + shift) % size]
                for shift in (0, self._shift(each))
            )
            if not fresh.supports(each.verdict):
                self._unconfirmed.append(each)
            elif moved.gap * each.verdict < ENOUGH:
                self._by_seat.append(each)
            elif stand_in := self._helps_otherwise(each, replay):
                self._helpers[each.seat] = stand_in
            else:
                self._confirmed.append((each, fresh))

    def _helps_otherwise(self, finding: Finding, replay: Callable[[list[Lineup]], list[Tally]]) -> StandIn | None:
        """Return the evidence, if there is any, that one who deals less damage is worth as much as a typical member."""
        if (finding.gauge, finding.verdict) != ("damage", BEHIND):
            return None
        typical = self._typical_seat(finding)
        seats = [typical if seat == finding.seat else seat for seat in range(len(self._names))]
        played = zip(finding.places, replay([self._seated(at, seats) for at in finding.places]), strict=True)
        name = self._names[typical]
        return no_better([StandIn(name, self.levels[at], self._wins[at], tally.share(0)) for at, tally in played])

    def _typical_seat(self, finding: Finding) -> int:
        party = self._found[finding.gauge][finding.worst]
        return min((abs(each.gap), at) for at, each in enumerate(party) if at != finding.seat)[1]

    def _shift(self, finding: Finding) -> int:
        """Return how far to rotate the party so that this member sits where the most typical of the others sat."""
        return (self._typical_seat(finding) - finding.seat) % len(self._names)

    def _lineup(self, place: int, shift: int) -> Lineup:
        return self._seated(place, [seat - shift for seat in range(len(self._names))])

    def _seated(self, place: int, seats: list[int]) -> Lineup:
        """Return one level's matchup, with a party made of the members from these seats."""
        rules, (party, *foes), adventure = self._varying.matchup((self._points[place],))
        sides = [[party[seat] for seat in seats], *foes]
        return Lineup(rules, [adventure.with_sides(sides)] if adventure else sides)

    # What was found

    def levels_where(self, verdict: int) -> dict[str, list[int]]:
        """Map each member's name to the levels at which they were confirmed to be BEHIND, or AHEAD."""
        found: dict[str, set[int]] = {}
        for each, _ in self._confirmed:
            if each.verdict == verdict:
                found.setdefault(self._names[each.seat], set()).update(self.levels[at] for at in each.places)
        return {name: sorted(levels) for name, levels in found.items()}

    @property
    def table(self) -> pd.DataFrame:
        rows = []
        for place, level in enumerate(self.levels):
            for seat, name in enumerate(self._names):
                row = {"level": level, "member": name}
                for gauge in self._gauges:
                    own, column = self._found[gauge][place][seat].own, COLUMNS[gauge]
                    row |= {column: float(own), f"{column}_low": own.low, f"{column}_high": own.high}
                rows.append(row)
        return pd.DataFrame(rows)

    @property
    def sentence(self) -> str:
        helpers = (
            f"{self._names[seat]} deals less {self._damage} but helps in other ways: at level {each.level} the party"
            f" wins {each.own:.0%} with them, and {each.replaced:.0%} with another {each.name} in their place."
            for seat, each in self._helpers.items()
        )
        return joined(self._gaps(), *helpers)

    def _gaps(self) -> str:
        if said := [self._said(*each) for each in sorted(self._confirmed, key=lambda each: -_size(*each))]:
            more = f"The chart shows {counted(len(said) - MOST_SAID, 'more gap')}." if said[MOST_SAID:] else ""
            return joined(*said[:MOST_SAID], more)
        span = f"from level {self.levels[0]} to {self.levels[-1]}"
        seated = {(each.gauge, at) for each in self._by_seat for at in each.places}
        judged = [
            each
            for gauge in self._gauges
            for at, party in enumerate(self._found[gauge])
            for seat, each in enumerate(party)
            if (gauge, at) not in seated and not (gauge == "damage" and self._goes_by_wins(seat))
        ]
        if not all(each.least > -2 and each.most < 2 for each in judged):
            too_few = counted(self._fights, self._word)
            return f"Nobody clearly falls behind or pulls ahead {span}, but it takes more than {too_few} to be sure."
        if self._helpers:  # who may well be worth more than the others
            return f"Nobody falls behind {span}."
        return f"The party stays even {span}: nobody falls behind or pulls ahead."

    def _goes_by_wins(self, seat: int) -> bool:
        """Say whether a member's damage is no guide, as they are a helper or have only a helper to be compared with."""
        return seat in self._helpers or (len(self._names) == 2 and bool(self._helpers))

    def _said(self, finding: Finding, fresh: Standing) -> str:
        name, level, where = self._names[finding.seat], self.levels[finding.worst], self._where(finding)
        other = "the party's median" if self._names[2:] else self._names[1 - finding.seat]
        own, typical = (figure(each, fresh.own.unit) for each in (fresh.own, fresh.typical))
        what = (
            f"going down in {own} of {self._word}s"
            if finding.gauge == "down"
            else f"dealing {own} {self._damage} a turn"
        )
        when = f" at level {level}" if finding.places[1:] else ""
        return f"{name} {where}, {what}{when} against {typical} for {other}."

    def _where(self, finding: Finding) -> str:
        """Say at which levels a member is behind or ahead, as in "falls behind from level 6 on"."""
        way, verb = ("behind", "falls") if finding.verdict == BEHIND else ("ahead", "pulls")
        runs = [[self.levels[at] for at in run] for run in finding.runs]
        (first, *_), (*_, last) = runs[0], runs[-1]
        if runs[1:]:
            spans = [each for run in runs for each in ([f"{run[0]} to {run[-1]}"] if run[2:] else run)]
            return f"is {way} at levels {listed(spans)}"
        if first == self.levels[0] and last == self.levels[-1]:
            own = [party[finding.seat] for party in self._found[finding.gauge]]
            # How much the gap surely widens at each step.
            steps = [new.least - old.most if way == "ahead" else old.least - new.most for old, new in pairwise(own)]
            jumps = [(step, level) for step, level in zip(steps, self.levels[1:], strict=True) if step > 1]
            return f"is {way} at every level" + (f" and {verb} further {way} at level {max(jumps)[1]}" if jumps else "")
        if first == self.levels[0]:
            return f"is {way} only {'at' if first == last else 'up to'} level {last}"
        if first == last:
            return f"{verb} {way} at level {first}"
        return f"{verb} {way} from level {first} {'on' if last == self.levels[-1] else f'to {last}'}"

    @property
    def _damage(self) -> str:
        return self._unit or "damage"

    @property
    def note(self) -> str:
        seated, doubted = (
            listed(dict.fromkeys(self._names[each.seat] for each in some))
            for some in (self._by_seat, self._unconfirmed)
        )
        is_by_damage = any(each.gauge == "damage" and each.verdict == BEHIND for each, _ in self._confirmed)
        may_be_longer = any(
            self._found[each.gauge][at][each.seat].gap * each.verdict > 1
            for each, _ in self._confirmed
            for at in (each.places[0] - 1, each.places[-1] + 1)
            if 0 <= at < len(self.levels)
        )
        return joined(
            "The foes do not rise: they are the same at every level." if self._foes_stay else "",
            "The gaps named held on fresh seeds, from which their figures come." if self._confirmed else "",
            f"More {self._word}s may show that a gap spans more levels." if may_be_longer else "",
            "Healing and other help show only in the party's wins, and only in close fights." if is_by_damage else "",
            seated and f"A gap for {seated} comes from the party's order, and goes when that is changed.",
            doubted and f"A gap for {doubted} did not hold on fresh seeds.",
            "Damage is left out, as it is not told in one unit with a target." if self._unit is None else "",
        )

    # The chart

    def chart(self, title: str, wins: Sequence[Estimate]) -> charts.Draw:
        """Return a function that draws a panel for each gauge, and one for the whole party's `wins` at each point."""

        def draw(sheet: Any) -> None:
            *panels, last = charts.axes(sheet, 3.3, [1] * len(self._gauges) + [0.8])
            sheet.get_layout_engine().set(wspace=0.07)
            for panel, gauge in zip(panels, self._gauges, strict=True):
                lines = [self._draw_member(panel, gauge, seat) for seat in range(len(self._names))[:MOST_DRAWN]]
                is_damage = gauge == "damage"
                heading = f"{self._damage[0].upper()}{self._damage[1:]} a turn" if is_damage else "Goes down"
                self._finish(panel, heading, is_share=not is_damage)
            self._curve(last, [wins[at] for at in self._points], charts.INK, "o")
            self._finish(last, title, is_share=True)
            labels = [charts.words(name, 28) for name in self._names[:MOST_DRAWN]]
            sheet.legend(lines, labels, frameon=False, fontsize=9, loc="outside upper center", ncols=min(6, len(lines)))

        return draw

    def _draw_member(self, panel: Any, gauge: Gauge, seat: int) -> Any:
        own, colour = [party[seat].own for party in self._found[gauge]], charts.colour(seat)
        for each, _ in self._confirmed:
            for run in each.runs if (each.seat, each.gauge) == (seat, gauge) else ():
                levels, values = ([series[at] for at in run] for series in (self.levels, own))
                panel.plot(levels, values, "-" if levels[1:] else "o", color=colour, **HIGHLIGHT)
        return self._curve(panel, own, colour, MARKERS[(seat + seat // len(MARKERS)) % len(MARKERS)])

    def _curve(self, panel: Any, found: Sequence[Estimate], colour: str, marker: str) -> Any:
        low, high = [each.low for each in found], [each.high for each in found]
        panel.fill_between(self.levels, low, high, color=colour, alpha=0.12, linewidth=0)
        return panel.plot(self.levels, found, f"{marker}-", color=colour, markersize=4, clip_on=False)[0]

    def _finish(self, panel: Any, heading: str, is_share: bool) -> None:
        panel.set_title(charts.words(heading, 30), fontsize=10, color=charts.INK, loc="left", pad=10)
        panel.grid(axis="y", color=charts.PALE)
        panel.set_xticks(self.levels[:: 1 + (len(self.levels) - 1) // 10])
        panel.set_ylim(0, 1 if is_share else None)
        if is_share:
            charts.in_percent(panel.yaxis)
        charts.titled(panel, self._varying.axes[0].words)


def _size(finding: Finding, fresh: Standing) -> float:
    """Rank a gap for the sentence. Damage goes by the difference, or a healer who deals none would always lead."""
    if finding.gauge == "down" or not fresh.typical:
        return abs(fresh.gap)
    return abs(fresh.own - fresh.typical) / fresh.typical / (DAMAGE_GAP - 1)
