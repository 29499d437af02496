"""`checkup` runs every check over a whole game, within a budget, and gathers what they find."""

import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from workbench.analysis.checkup.allowance import Allowance, OutOfTime
from workbench.analysis.checkup.checks import (
    builds,
    errors,
    first_mover,
    options,
    pick_balance,
    rulings,
    stalls,
    taking_part,
    tension,
    unused_rules,
)
from workbench.analysis.checkup.cures import find_cure
from workbench.analysis.checkup.examination import DoesNotApply, Examination
from workbench.analysis.checkup.finding import KINDS, by_cause
from workbench.analysis.checkup.first_look import first_look
from workbench.analysis.checkup.health_report import Checkup, Outcome
from workbench.analysis.display.progress import PlainPython, progress, reported_to
from workbench.analysis.simulated.tallies import check_engine
from workbench.core.dice.stream import checked_seed
from workbench.core.errors import BadInput, NoEffect, RuleError, described, match, quoted, whole_number
from workbench.core.rules import Rules, checked_rules
from workbench.simulation.runner import MOST_FIGHTS, Engine

MOST_MINUTES = 24 * 60
FEWEST_FIGHTS = 2_000
SECOND_TRY = 0.7  # of the time that is left
LEEWAY = 2  # times its even share of what is left, which a check may take if it needs to


class Check(NamedTuple):
    kinds: tuple[str, ...]
    run: Callable[[Examination], str]
    weight: int  # its share of the budget
    needs_survey: bool = True


# The cheap ones come first, so that what they leave goes to the searches.
CHECKS = (
    Check(("error",), errors.check, 6),
    Check(("stall",), stalls.check, 6),
    Check(("unused rule",), unused_rules.check, 2),
    Check(("out before acting",), taking_part.out_before_acting, 3),
    Check(("idle",), taking_part.idle, 3),
    Check(("first mover",), first_mover.check, 3, needs_survey=False),
    Check(("death spiral",), tension.death_spiral, 4),
    Check(("broken build",), builds.check, 22, needs_survey=False),
    Check(("must-have", "trap", "combo"), pick_balance.check, 14),
    Check(("foregone",), tension.foregone, 8),
    Check(("ruling",), rulings.check, 4),
    Check(("dead option", "always right"), options.check, 14),
)
CURES = 6  # their weight, if anything has been found that may have one


def checkup(
    rules: Rules,
    minutes: float = 3,
    *,
    budget: int | None = None,
    only: str | Iterable[str] | None = None,
    seed: int | None = 1,
    engine: Engine = "auto",
    threads: int | None = None,
) -> Checkup:
    """Find what is wrong with a game, from its encounters or else its roster, within so many `minutes`.

    A `budget` of fights takes the place of the clock, and gives the same page on any machine. `only` names the kinds
    of finding to look for. An interrupt keeps what was found.
    """
    check_engine(engine, threads)
    if isinstance(minutes, bool) or not isinstance(minutes, int | float) or not 0 < minutes <= MOST_MINUTES:
        raise BadInput(f"minutes is {quoted(minutes)}, but must be a number above 0 and up to {MOST_MINUTES:,}.")
    if budget is not None:
        budget = whole_number("budget, which counts fights,", budget, FEWEST_FIGHTS, MOST_FIGHTS)
    named = KINDS if only is None else only if isinstance(only, Iterable) and not isinstance(only, str) else [only]
    if not (kinds := {match("kind of finding", each, KINDS) for each in named}):
        raise BadInput("only= names no kind of finding. Give one, such as 'stall', or leave it out.")
    exam = Examination(checked_rules(rules), Allowance(minutes, budget), checked_seed(seed), engine, threads)
    if not exam.players:
        raise BadInput(
            f"The game {rules.game.name} has no characters and no encounters to try."
            " Add some, as in Game(characters=[...])."
        )
    checks, outcomes = [each for each in CHECKS if kinds & {*each.kinds}], dict[Check, Outcome]()
    was_interrupted = False
    with progress(100, "%") as advance, reported_to(_clock(exam.allowance, advance)), warnings.catch_warnings():
        for category in (PlainPython, NoEffect):  # the page says the one, and the other is about our own changes
            warnings.simplefilter("ignore", category)
        try:
            _examine(exam, checks, outcomes)
        except KeyboardInterrupt:
            was_interrupted = True
    exam.findings = [each for each in exam.findings if each.kind in {*kinds, "error"}]
    unreached = Outcome("no time", "")
    by_kind = {kind: outcomes.get(each, unreached) for each in checks for kind in each.kinds if kind in kinds}
    return Checkup(exam, by_kind, was_interrupted)


def _examine(exam: Examination, checks: list[Check], outcomes: dict[Check, Outcome]) -> None:
    first_look(exam, any(each.needs_survey for each in checks))
    for at, check in enumerate(checks):
        later = sum(each.weight for each in checks[at + 1 :]) + CURES * any(each.goal for each in exam.findings)
        with exam.allowance.portion(LEEWAY * check.weight / (LEEWAY * check.weight + later)):
            outcomes[check] = _outcome(exam, check)
    # Time that was kept for later checks may not have been needed, so those that had too little get another try.
    found = {each.kind for each in exam.findings}
    late = [each for each in checks if outcomes[each].state == "no time" and found.isdisjoint(each.kinds)]
    for check in late if exam.allowance.is_timed else ():
        with exam.allowance.portion(SECOND_TRY):
            outcomes[check] = _outcome(exam, check)
    curable = [each for each in by_cause(exam.findings) if each.goal]
    for at, finding in enumerate(curable):
        # A cure is an extra, so nothing that goes wrong in looking for one may cost the findings.
        with suppress(OutOfTime, Exception), exam.allowance.portion(1 / (len(curable) - at)):
            find_cure(exam, finding)


def _outcome(exam: Examination, check: Check) -> Outcome:
    exam.is_cut = False
    try:
        covered = check.run(exam)
    except OutOfTime:
        return Outcome("no time", "")
    except DoesNotApply as why:
        return Outcome("does not apply", f"{why}.")
    except Exception as error:  # one failing check must not cost the rest
        return Outcome("failed", str(error) if isinstance(error, BadInput | RuleError) else described(error))
    return Outcome("partly" if exam.is_cut else "sound", f"{covered}.")


def _clock(allowance: Allowance, advance: Callable[[int], None]) -> Callable[[int], None]:
    """Make the listener that the analyses report their work to. It moves the bar, and stops them when time is up."""
    shown = 0

    def hear(_: int) -> None:
        nonlocal shown
        if (done := min(100, int(100 * allowance.used / allowance.total))) > shown:
            advance(done - shown)
            shown = done
        if allowance.is_overdue:
            raise OutOfTime

    return hear
