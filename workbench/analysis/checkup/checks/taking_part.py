"""Looks for a player's character who goes out before their first turn, or who has nothing to do."""

from collections.abc import Iterator
from functools import partial

from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import OPEN, Bar, DoesNotApply, Examination, watched_fight
from workbench.analysis.checkup.finding import Finding, Gauge, Goal
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.felt.feel_study import FeelStudy
from workbench.simulation.feel import taking_part as counts

OUT_FIRST, IDLE = Bar(0.2, 0.14), Bar(0.33, 0.25)
LOOK, FRESH = 40, 200  # fights


def out_before_acting(exam: Examination) -> str:
    says = f"goes out before their first turn in {{:.0%}} of {exam.word}s"
    return f"Everyone usually gets a turn: {_check(exam, 'out before acting', OUT_FIRST, says)}"


def idle(exam: Examination) -> str:
    return f"Everyone has something to do: {_check(exam, 'idle', IDLE, 'has nothing to do in {:.0%} of their rounds')}"


def _check(exam: Examination, kind: str, bar: Bar, says: str) -> str:
    # A party that is meant to lose, and anyone who comes in copies, may be swept away by design.
    cases = [case for case, wins in exam.meant.items() if wins >= OPEN or kind == "idle"] or exam.open_cases()
    cases = [case for case in cases if case.is_encounter or len(case.sheets) > 1] or cases

    def watch(case: Case, is_fresh: bool) -> FeelStudy:
        return exam.watch(case, FRESH if is_fresh else LOOK, is_fresh)

    def seats() -> Iterator[tuple[Case, str]]:
        for case in cases:
            for side in exam.lineup(case).sides[: 1 if exam.encounters else None]:
                names = [each.sheet.name for each in side]
                yield from ((case, each.name) for each in side if names.count(each.sheet.name) == 1)

    def measured(seat: tuple[Case, str], is_fresh: bool) -> Estimate:
        return watch(seat[0], is_fresh).measure(f"{seat[1]}.{kind}")

    looks = exam.screen(dict.fromkeys(seats()), partial(measured, is_fresh=False))
    if not looks:
        raise DoesNotApply("No character fights without copies of themselves")
    found = list(exam.confirmed(looks, bar, partial(measured, is_fresh=True)))
    for (case, who), share in found[:1]:
        others = [f"{name} in {each.words} ({value:.0%})" for (each, name), value in found[1:]]
        also = f" The same goes for {listed(others)}." if others else ""
        guess = "" if exam.encounters else " If no player would be in that seat, give the game its encounters."
        study, count = watch(case, True), counts.IDLE if kind == "idle" else counts.OUT_FIRST
        row = study.watched.runner.rows.starters[who]
        exam.findings.append(
            Finding(
                kind,
                f"In {case.words}, {who} {says.format(share)}.",
                f"It is {share.text} over {exam.fresh(FRESH)}.{also}{guess}",
                case.python("wb.feel", "fights=300"),
                Gauge(kind, share, bar.limit),
                partial(watched_fight, study, [each.by_row[row][count] for each in study.doings]),
                case,
                Goal(f"{who}.{kind}", bar.floor),
                [who],
            )
        )
    return f"the players were watched in {exam.among({case for case, _ in looks})}"
