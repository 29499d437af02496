"""Looks for close matchups that are settled long before they end, or in which the first wound snowballs."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import Bar, DoesNotApply, Examination, watched_fight
from workbench.analysis.checkup.finding import Finding, Gauge, Goal
from workbench.analysis.estimates import Estimate
from workbench.analysis.simulated.felt.feel_study import FeelStudy
from workbench.simulation.feel.chances import tension_of

SPIRAL, FOREGONE = Bar(0.45, 0.33), Bar(0.55, 0.48)
MOST_CASES = 4
SPIRAL_FIGHTS, FOREGONE_FIGHTS = (30, 200), (12, 60)  # at the first look, and on fresh dice
PLAYED_ON = 1_000  # fights, from the positions of each one that is followed


def death_spiral(exam: Examination) -> str:
    looks, found = _check(exam, "death spiral", SPIRAL, SPIRAL_FIGHTS, 0)
    if not any(each.n for each in looks.values()):
        raise DoesNotApply("Nobody acted while hurt")
    for case, share, study in found:
        exam.findings.append(
            Finding(
                "death spiral",
                f"In {case.words}, a hurt fighter does {share:.0%} less harm, so the first wound leads to the next.",
                f"Each round of {exam.fresh(share.n)} was played again on the same dice with the hurt fighter healed."
                f" Being hurt cost {share.text} of their harm.",
                case.python("wb.feel", "fights=300"),
                Gauge("of their harm lost", share, SPIRAL.limit),
                partial(watched_fight, study),
                case,
                Goal("death spiral", SPIRAL.floor),
                [each.name for each in case.sheets],
            )
        )
        break
    return f"The hurt can still fight back, in {exam.among(looks)}"


def foregone(exam: Examination) -> str:
    exam.need_compiling()
    looks, found = _check(exam, "foregone", FOREGONE, FOREGONE_FIGHTS, PLAYED_ON)
    for case, share, study in found:
        exam.findings.append(
            Finding(
                "foregone",
                f"{case.words} starts close, but {share:.0%} of its rounds are played after the result is settled.",
                f"The first side wins about {exam.meant[case]:.0%}. In {exam.fresh(share.n)}, {share.text} of the"
                " rounds began with one side's chance over 95%.",
                case.python("wb.feel", "fights=300"),
                Gauge("of rounds foregone", share, FOREGONE.limit),
                partial(watched_fight, study, [_settled_rounds(each) for each in study.chances.courses]),
                case,
                subjects=[each.name for each in case.sheets],
            )
        )
        break
    return f"The result stays in doubt for much of the play, in {exam.among(looks)}"


def _settled_rounds(course: Any) -> float:
    return float(tension_of(np.array([each.chances for each in course.positions]), course.winner)[1])


def _check(
    exam: Examination, measure: str, bar: Bar, fights: tuple[int, int], played_on: int
) -> tuple[dict[Case, Estimate], Iterator[tuple[Case, Estimate, FeelStudy]]]:
    studies: dict[Case, FeelStudy] = {}

    def measured(case: Case, is_fresh: bool) -> Estimate:
        studies[case] = exam.watch(case, fights[is_fresh], is_fresh, fights[is_fresh] * played_on)
        return studies[case].measure(measure)

    cases = exam.open_cases(may_even=measure != "foregone")  # an easy encounter is meant to be foregone
    looks = exam.screen(cases[:MOST_CASES], partial(measured, is_fresh=False), share=0.4)
    found = exam.confirmed(looks, bar, partial(measured, is_fresh=True), most=2)
    return looks, ((case, share, studies[case]) for case, share in found)
