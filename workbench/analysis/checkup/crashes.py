"""Turns an error that the rules raised into a finding, once for each line that raises."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from workbench.analysis.checkup.cases import Case
from workbench.analysis.checkup.examination import Examination
from workbench.analysis.checkup.finding import Finding
from workbench.core.code.tracebacks import users_frames
from workbench.core.errors import BadInput, RuleError
from workbench.play import Fight, Journey
from workbench.simulation.plain import PlainFights

MOST_SOUGHT = 200  # fights, for one that raises
MOST_STEPS = 2_000


def place_of(error: Exception) -> object:
    """Give the designer's line that raised an error, or failing that its message."""
    frames = users_frames(error.__cause__)[-1:] if error.__cause__ else []
    return next(((frame.f_code.co_filename, line) for frame, line in frames), str(error))


def report_error(exam: Examination, error: Exception, where: str, python: str) -> Finding | None:
    """Add a finding, unless the same line has raised before. `where` completes "The rules raise an error"."""
    if (place := place_of(error)) in exam.errors:
        return None
    exam.errors[place] = finding = Finding("error", f"The rules raise an error {where}.", str(error), python)
    exam.findings.append(finding)
    return finding


def report_crash(exam: Examination, case: Case, error: Exception, seed: int) -> None:
    """Report an error in a simulated matchup. A game may refuse, with BadInput, any that is not its own encounter."""
    if not exam.is_fair(case) or (isinstance(error, BadInput) and not case.is_encounter):
        return
    if finding := report_error(exam, error, f"in {case.words}", case.python("wb.simulate", f"seed={seed}")):
        if not exam.encounters:
            finding.sentence += " If that would never be played, give the game its encounters."
        finding.example = partial(_on_the_brink, exam, case, seed, error)


def begun(exam: Examination, case: Case, seed: int, number: int = 0) -> Fight:
    """Start a matchup in the stepper's way. Of an adventure, that is its first scene."""
    if case.adventure:
        return Journey(exam.rules, case.adventure, seed).fight
    return Fight(exam.rules, *case.sides, seed=seed, number=number)


def answered(fight: Fight, answers: Sequence[str | None]) -> Fight:
    """Give each answer in turn, where None leaves it to the dice or the tactic."""
    for answer in answers:
        fight.answer(answer) if answer else fight.auto()
    return fight


def _on_the_brink(exam: Examination, case: Case, seed: int, error: Exception) -> Fight:
    """Step the first fight that raises as far as it will go."""
    plain = PlainFights(exam.lineup(case), seed)
    for number in range(0 if case.adventure else MOST_SOUGHT):
        try:
            plain.play(number)
        except (BadInput, RuleError):
            fight = begun(exam, case, seed, number)
            with suppress(BadInput, RuleError):
                while fight.question and fight.steps < MOST_STEPS:
                    fight.auto()
            return fight
    raise BadInput(f"No single fight can be opened for this error, but its .python raises it: {error}")
