"""Looks for one small change of a rule that ends a finding, and for what else that change would move."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from workbench.analysis.balance.impact.impact import impact
from workbench.analysis.balance.matchups.plan import in_turn
from workbench.analysis.checkup.allowance import OutOfTime
from workbench.analysis.checkup.examination import Examination
from workbench.analysis.checkup.finding import Cure, Finding
from workbench.analysis.estimates import Estimate
from workbench.analysis.player_words import setting_words, value_words
from workbench.analysis.simulated.settings.paths import inside, path_words
from workbench.analysis.simulated.tallies import play_each
from workbench.analysis.simulated.tuning.tune import tune
from workbench.core.errors import BadInput, RuleError
from workbench.core.fields import Declared
from workbench.core.game import own_rules
from workbench.core.lineup import Lineup
from workbench.core.model import Row, fields_of, find

LOOK, FRESH = 20, 200  # fights
MOST_LOOKS, MOST_TUNED = 40, 2  # changes
IMPACT_FIGHTS, IMPACT_BUDGET = 100, (4_000, 40_000)


def find_cure(exam: Examination, finding: Finding) -> None:
    """Screen the small changes quickly, and have `tune` settle the first that look like a cure."""
    case, goal, rules = finding.case, finding.goal, exam.rules
    assert case and goal
    spend = exam.allowance.spend if goal.measure == "unfinished" else exam.spend_plain

    def look(path: str, value: Any) -> Estimate:
        spend(LOOK)
        lineup = Lineup(inside(rules, path)[1](value), case.sides)
        tally = play_each([lineup], LOOK, exam.seed, exam.engine, exam.threads)[0]
        # A change that stops fights from ending has cured nothing.
        return tally.measure(goal.measure if tally.measure("unfinished") < 0.5 else "unfinished")

    tuned_so_far = 0
    for _, (path, value) in zip(range(MOST_LOOKS), _changes(exam, goal.row), strict=False):
        with suppress(BadInput, RuleError):
            if not look(path, value) <= goal.most:
                continue
            spend(3 * FRESH)
            vary, target = {path: [inside(rules, path)[0], value]}, {goal.measure: (None, goal.most)}
            settings: Any = {"seed": exam.fresh_seed, "engine": exam.engine, "threads": exam.threads}
            tuned = tune(rules, *case.sides, vary=vary, target=target, fights=FRESH, **settings)
            if tuned.met and tuned.best[path] != vary[path][0]:
                change = setting_words(path_words(fields_of(type(rules)), path), value)
                now = next(iter(tuned.measures.values())).text
                sentence = f"With {change}, in place of {value_words(vary[path][0])}, it falls to {now}."
                call = case.python(
                    "cure = wb.tune", f"vary={vary}", f"target={target}", f"fights={FRESH}", f"seed={exam.fresh_seed}"
                )
                finding.cure = Cure(sentence, tuned.rules, f"{call}\nwb.impact(rules, cure.rules)")
                return _add_impact(exam, finding, finding.cure)
            if (tuned_so_far := tuned_so_far + 1) == MOST_TUNED:
                break
    return None


def _add_impact(exam: Examination, finding: Finding, cure: Cure) -> None:
    with suppress(OutOfTime), exam.allowance.portion(0.9):
        budget = exam.allowance.grant(*IMPACT_BUDGET)
        old, new = exam.rules.named("the rules as they are"), cure.rules.named("the cure")
        moved = impact(old, new, IMPACT_FIGHTS, budget, exam.seed, exam.engine, exam.threads)
        exam.stop_if(moved.was_interrupted)
        finding.cure = cure._replace(impact=moved)


def _changes(exam: Examination, row_path: str) -> Iterator[tuple[str, Any]]:
    """Yield each small change as a path and a value: a suspect row's first, and then one step before two."""
    rules, fields = exam.rules, fields_of(type(exam.rules))
    if row_path:
        table, _, name = row_path.partition(".")
        row: Row = find(getattr(rules, table), name)
        for column, field in fields_of(type(row)).items():
            if field.kind is int:
                yield from ((f"{row_path}.{column}", each) for each in _near(field, getattr(row, column)))
    names = [name for name in own_rules(type(rules)) if name != "max_rounds"]
    yield from in_turn(*([(name, each) for each in _near(fields[name], getattr(rules, name))] for name in names))


def _near(field: Declared, value: Any) -> list[Any]:
    if field.choices or field.kind is bool:
        return [each for each in field.choices or (False, True) if each != value]
    if steps := field.about.steps:
        return [each for at, each in enumerate(steps) if abs(at - steps.index(value)) == 1]
    if field.kind is not int:
        return []
    step, (low, high) = max(1, abs(value) // 4), field.bounds
    return [value + by * step for by in (-1, 1, -2, 2) if low <= value + by * step <= high]
