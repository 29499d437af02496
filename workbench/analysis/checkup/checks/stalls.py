"""Looks for fights that never finish, as the game is written and with each pick on each character."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import Bar, Examination
from workbench.analysis.checkup.finding import Finding, Gauge, Goal
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate, counted
from workbench.analysis.simulated.simulate import Simulation
from workbench.analysis.simulated.tallies import Tally
from workbench.core.picks.pick_fields import Option, pick_fields
from workbench.core.table import UNFINISHED

BAR = Bar(0.2, 0.1)
CURED = 0.05
LOOK, FRESH = 20, 300  # fights
MOST_PICKED = 400  # matchups


class Stall(NamedTuple):
    case: Case
    share: Estimate
    tally: Tally


def check(exam: Examination) -> str:
    picks: dict[Case, Option] = {}
    looks = {}
    for played in exam.survey.played.values():
        looks[case := Case.of(played.matchup)] = played.tallies[0].share(UNFINISHED)
        if played.matchup.kind == "pick":
            picks[case] = exam.plan.picks[played.matchup.covers]

    def others() -> Iterator[Case]:
        for _, matchup in zip(range(MOST_PICKED), exam.plan.with_each_pick(), strict=False):
            if matchup.name not in exam.survey.played:
                picks[case := Case.of(matchup)] = exam.plan.picks[matchup.covers]
                yield case

    with suppress(OutOfTime):
        looks |= exam.screen(others(), lambda case: exam.play(case, LOOK).share(UNFINISHED))
    if not looks:
        raise OutOfTime
    stalled = {case: each for case, each in looks.items() if BAR.is_suspect(each) and exam.is_fair(case)}
    written = {case: each for case, each in stalled.items() if case not in picks}
    # Whoever stalls as written is not news with each pick too.
    known = {sheet.name for case in written for sheet in case.sheets}
    by_field: dict[str, dict[Case, Estimate]] = {}
    for case, share in stalled.items():
        if case in picks and case.sheets[0].name not in known:
            by_field.setdefault(picks[case].field, {})[case] = share
    # The roster's pairings are only our guess at what will be played, so they come after encounters and picks.
    kinds = [[written], [*by_field.values()]]
    for groups in kinds if any(each.is_encounter for each in written) else reversed(kinds):
        worst = [found for group in groups if (found := _worst(exam, group, picks))]
        if worst:
            seen = [case for group in groups for case in group if group[case].low > BAR.floor]
            exam.findings.append(_finding(exam, worst, seen, picks))
    return f"{exam.word.capitalize()}s finish in {counted(len(looks), 'matchup')}"


def _worst(exam: Examination, group: dict[Case, Estimate], picks: dict[Case, Option]) -> Stall | None:
    """Return the worst of some matchups that stalls again on fresh dice."""
    tallies: dict[Case, Tally] = {}

    def again(case: Case) -> Estimate:
        tallies[case] = exam.play(case, FRESH // 3 if exam.obstacle else FRESH, is_fresh=True)
        return tallies[case].share(UNFINISHED)

    # Of equally bad matchups, the first is the one whose pick stalls the most characters.
    counts = Counter(picks.get(case) for case, share in group.items() if share >= BAR.limit)
    group = dict(sorted(group.items(), key=lambda each: -counts[picks.get(each[0])]))
    return next((Stall(case, share, tallies[case]) for case, share in exam.confirmed(group, BAR, again)), None)


def _finding(exam: Examination, worst: list[Stall], seen: list[Case], picks: dict[Case, Option]) -> Finding:
    """Make one finding of the worst stall in each field of picks, since they usually share a cause."""
    worst = sorted(worst, key=lambda each: -each.share)
    (case, share, tally), pick = worst[0], picks.get(worst[0].case)
    table = pick and pick_fields(type(case.sheets[0]))[pick.field].table
    others = [_plainly(each) for each in seen if all(each is not one.case for one in worst)]
    how = "almost never finishes" if share > 0.9 else f"fails to finish {share:.0%} of the time"
    also = f" The same trouble comes with {listed(_plainly(each.case) for each in worst[1:])}." if worst[1:] else ""
    return Finding(
        "stall",
        f"{'A mirror match of ' if _is_twins(case) else ''}{_plainly(case)} {how}.{also}",
        f"Of {exam.fresh(share.n)}, {share.text} were still going after {counted(exam.rules.max_rounds, 'round')}, as"
        " the scripts play them." + (f" It was also seen with {listed(others, 4)}." if others else ""),
        case.python("wb.simulate", "fights=2_000"),
        Gauge("never finish", share, BAR.limit),
        partial(Simulation(tally).fight, "longest"),
        case,
        Goal("unfinished", CURED, f"{table}.{pick.name}" if pick and table else ""),
    )


def _is_twins(case: Case) -> bool:
    teams = case.teams
    return not case.is_encounter and teams[1:] == teams[:1] and not teams[0][1:]


def _plainly(case: Case) -> str:
    """Name a matchup. That of twins is named "X v X", and is shortened to its first half."""
    return case.name[: (len(case.name) - len(" v ")) // 2] if _is_twins(case) else case.words
