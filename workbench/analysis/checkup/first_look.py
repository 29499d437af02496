"""Compiles the game and plays its telling matchups once, for the checks to start from."""

import time
from contextlib import suppress

from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.checks.errors import against_the_like
from workbench.analysis.checkup.crashes import report_crash
from workbench.analysis.checkup.examination import FIRST_LOOK, Examination
from workbench.analysis.simulated.tallies import play_each
from workbench.core.errors import BadInput, RuleError
from workbench.simulation.compiling import NO_COMPILER

COMPILING, SURVEYING = 0.5, 0.12  # of the whole budget, at most
MOST_SURVEYED = 300  # matchups
PLAIN_LOOK = 40  # fights of each matchup, in rules that do not compile


def first_look(exam: Examination, with_survey: bool) -> None:
    try:
        with exam.allowance.portion(COMPILING):
            _compile(exam)
    except OutOfTime:
        exam.obstacle, exam.engine = "compiling them would take too much of the time", "interpreted"
    if not with_survey:
        return
    survey, began = exam.survey, time.monotonic()
    survey.engine, survey.fights = exam.engine, PLAIN_LOOK if exam.obstacle else FIRST_LOOK
    try:
        with suppress(OutOfTime), exam.allowance.portion(SURVEYING):
            most = MOST_SURVEYED * survey.fights
            survey.run(most if exam.allowance.is_timed else min(most, exam.allowance.left))
            exam.allowance.spend(survey.spent)
    finally:
        exam.allowance.rate = max(1, survey.spent) / max(0.01, time.monotonic() - began)
        for failure in survey.failures.values():
            if error := failure.errors[0]:
                report_crash(exam, Case.of(failure.matchup), error, exam.seed)


def _compile(exam: Examination) -> None:
    """Compile the first matchup that can be played, and note any reason why the game does not compile."""
    if exam.engine == "interpreted":
        exam.obstacle = "engine='interpreted' asks for that"
        return
    for case in [*exam.encounters, *(against_the_like(exam, each, each) for each in exam.players)]:
        with suppress(BadInput, RuleError):  # which the survey reports
            obstacle = play_each([exam.lineup(case)], 1, exam.seed, "compiled", exam.threads)[0].runner.obstacle
            # A budget in fights must give the same page on a machine that has no compiler.
            exam.obstacle = "" if obstacle == NO_COMPILER and not exam.allowance.is_timed else obstacle
            return
