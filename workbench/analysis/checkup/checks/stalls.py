"""Looks for fights that never finish, as the game is written and with each pick on each character."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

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
    # Whoever stalls as written is not news with each pick too. Picks of one field are taken to share a cause.
    known = {sheet.name for case in written for sheet in case.sheets}
    by_field: dict[str, dict[Case, Estimate]] = {}
    for case, share in stalled.items():
        if case in picks and case.sheets[0].name not in known:
            by_field.setdefault(picks[case].field, {})[case] = share
    for group in [written, *by_field.values()]:
        _report(exam, group, picks)
    return f"{exam.word.capitalize()}s finish in {counted(len(looks), 'matchup')}"


def _report(exam: Examination, group: dict[Case, Estimate], picks: dict[Case, Option]) -> None:
    tallies: dict[Case, Tally] = {}

    def again(case: Case) -> Estimate:
        tallies[case] = exam.play(case, FRESH // 3 if exam.obstacle else FRESH, is_fresh=True)
        return tallies[case].share(UNFINISHED)

    # Of equally bad matchups, the first is the one whose pick stalls the most characters.
    counts = Counter(picks.get(case) for case, share in group.items() if share >= BAR.limit)
    group = dict(sorted(group.items(), key=lambda each: -counts[picks.get(each[0])]))
    for case, share in exam.confirmed(group, BAR, again):
        others = [each.words for each in group if each is not case and group[each].low > BAR.floor]
        pick, rounds = picks.get(case), counted(exam.rules.max_rounds, "round")
        table = pick and pick_fields(type(case.sheets[0]))[pick.field].table
        where = f"With {pick.name}, {_plainly(case)}" if pick else f"In {case.words}, the {exam.word}"
        exam.findings.append(
            Finding(
                "stall",
                f"{where} {'almost never' if share > 0.9 else 'often does not'} finish{'es' if share > 0.9 else ''}.",
                f"Of {exam.fresh(share.n)}, {share.text} were still going after {rounds}, as the scripts play them."
                + (f" It was also seen in {listed(others, 4)}." if others else ""),
                case.python("wb.simulate", "fights=2_000"),
                Gauge("never finish", share, BAR.limit),
                partial(Simulation(tallies[case]).fight, "longest"),
                case,
                Goal("unfinished", CURED, f"{table}.{pick.name}" if pick and table else ""),
            )
        )
        return


def _plainly(case: Case) -> str:
    teams = case.teams
    return f"{teams[0][0].name} against their twin" if teams[1:] == teams[:1] and not teams[0][1:] else case.name
