"""Looks for errors where scripted fights do not go: odd but legal builds, and options that no script takes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from workbench.analysis.balance.matchups.plan import in_turn
from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.cases import Case, sheet_code
from workbench.analysis.checkup.crashes import answered, begun, place_of, report_crash, report_error
from workbench.analysis.checkup.examination import Examination
from workbench.analysis.display.results import listed
from workbench.analysis.estimates import counted
from workbench.analysis.player_words import setting_words, spoken
from workbench.analysis.simulated.builds.breeding import Breeder
from workbench.analysis.simulated.builds.space import BuildSpace
from workbench.core.code.watchdog import designers_code
from workbench.core.errors import BadInput, RuleError
from workbench.core.sheet import Character

BUILDS, MOST_VARIED = 6, 3  # random builds of each character, and characters
FIGHTS = 50  # for each build
TRIES = 4  # of each option
PATIENCE = 30  # steps with nothing new to choose, after which a stepped fight is left
MOST_STEPPED, MOST_STEPS = 12, 150  # fights, and steps in each


def check(exam: Examination) -> str:
    tried: Counter[tuple[str, str]] = Counter()
    sheets = list(dict.fromkeys([*exam.game.roster.values(), *exam.players]))
    for sheet in sheets:
        _try_sheet(exam, sheet)
    cases = [*exam.encounters, *(against_the_like(exam, each, each) for each in sheets)]
    builds = 0
    with suppress(OutOfTime):
        stepped = enumerate((cases * 3)[:MOST_STEPPED], exam.seed)
        exam.screen(stepped, lambda each: _try_choices(exam, each[1], each[0], tried), share=0.5)
        exam.has_choices = bool(tried) or exam.is_cut
    try:
        for like, build in in_turn(*(odd_builds(exam, each) for each in exam.players[:MOST_VARIED])):
            _try_build(exam, like, build)
            builds += 1
    except OutOfTime:
        if not (exam.survey.played or builds):
            raise
        exam.is_cut = True
    counts = {"matchup": len(exam.survey.played), "odd but legal build": builds, "option": len(tried)}
    return f"Nothing raised an error among {listed(counted(count, thing) for thing, count in counts.items() if count)}"


def against_the_like(exam: Examination, sheet: Character, like: Character) -> Case:
    return Case.duel(sheet, like) if exam.game.most_sides > 1 else Case(sheet.name, [[sheet]])


def odd_builds(exam: Examination, like: Character) -> Iterator[tuple[Character, Character]]:
    """Yield the emptiest legal build like a character, and then random ones, each with that character."""
    with suppress(BadInput, RuleError):  # there is nothing to vary, or the sheet itself raises and has been reported
        breeder = Breeder(BuildSpace(exam.rules, like, None, (), ()), exam.seed)
        for at in range(BUILDS):
            build = breeder.space.blank if at == 0 else breeder.specialist() if at % 3 else breeder.random_build()
            yield like, build.replace(name=f"Rebuilt {like.name}")


def _try_build(exam: Examination, like: Character, build: Character) -> None:
    """Report any error with a build, after undoing each of its changes that the error does not need."""
    if not (error := _error_with(exam, like, build)) or place_of(error) in exam.errors:
        return
    for name, value in like:
        with suppress(BadInput, RuleError):
            nearer = build.replace(**{name: value})
            if name != "name" and nearer != build and exam.is_legal(nearer):
                again = _error_with(exam, like, nearer)
                build = nearer if again and place_of(again) == place_of(error) else build
    known = len(exam.findings)
    _try_sheet(exam, build)
    _try_fights(exam, against_the_like(exam, build, like))
    changed = [name for name, value in like if name != "name" and value != getattr(build, name)]
    for finding in exam.findings[known:] if changed else ():
        words = listed(setting_words(spoken(name), getattr(build, name)) for name in changed)
        finding.sentence += f" {build.name} is {like.name} with {words}, which is legal."


def _error_with(exam: Examination, like: Character, build: Character) -> RuleError | None:
    try:
        with suppress(BadInput):  # the game refuses this sheet on purpose
            _open_sheet(exam, build)
            exam.play(against_the_like(exam, build, like), 5 if exam.obstacle else FIGHTS)
    except RuleError as error:
        return error
    return None


def _open_sheet(exam: Examination, sheet: Character) -> None:
    book, rules = exam.catalogue.book, exam.catalogue.rules
    book.remarks(rules, sheet)
    fighter = book.fighter(rules, sheet)
    with designers_code():
        book.derived(rules, book.snapshot.adopt(sheet), fighter)


def _try_sheet(exam: Examination, sheet: Character) -> None:
    try:
        _open_sheet(exam, sheet)
    except RuleError as error:
        report_error(exam, error, f"with the sheet of {sheet.name}", f"wb.builder(rules, {sheet_code(sheet)})")
    except BadInput:
        pass  # the game refuses this sheet on purpose


def _try_fights(exam: Examination, case: Case) -> None:
    try:
        exam.play(case, 5 if exam.obstacle else FIGHTS)
    except (BadInput, RuleError) as error:
        report_crash(exam, case, error, exam.seed)


def _try_choices(exam: Examination, case: Case, seed: int, tried: Counter[tuple[str, str]]) -> None:
    """Step one fight, always choosing the option that has been tried least."""
    answers: list[str | None] = []
    where, quiet = f"in {case.words}", 0
    try:
        fight = begun(exam, case, seed)
    except (BadInput, RuleError) as error:
        return report_crash(exam, case, error, seed)
    names = {each.name for each in fight.fighters}
    while (question := fight.question) and quiet < PATIENCE and len(answers) < MOST_STEPS:
        exam.spend_plain(1)
        options = [] if question.is_chance else [each for each in question.options if each not in names]
        answer = min(options, key=lambda each: tried[question.topic, each], default=None)
        if answer and tried[question.topic, answer] < TRIES:
            tried[question.topic, answer] += 1
            where, quiet = f"in {case.words}, after {question.fighter} chooses “{spoken(answer)}”", 0
        else:
            answer, quiet = None, quiet + 1
        try:
            answered(fight, [answer])
        except RuleError as error:
            start = (
                f"wb.Journey(rules, *sides, {seed}).fight"
                if case.adventure
                else f"wb.Fight(rules, *sides, seed={seed})"
            )
            replay = f"for answer in {[*answers, answer]}:\n    fight.answer(answer) if answer else fight.auto()"
            if finding := report_error(exam, error, where, f"{case.setting_out}\nfight = {start}\n{replay}"):
                finding.example = partial(lambda: answered(begun(exam, case, seed), answers))
            return None
        answers.append(answer)
    return None
