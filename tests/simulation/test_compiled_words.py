"""Words that are made in play give plain Python's results, through the table that Python fills."""

from functools import partial

import pytest

import workbench as wb
from tests.simulation.test_compiler import both_ways, small  # noqa: F401 (a fixture)
from workbench.analysis.display.progress import PlainPython
from workbench.core.lineup import Lineup
from workbench.core.rulebook import Rulebook
from workbench.simulation import runner
from workbench.simulation.compiler import memo
from workbench.simulation.compiler.operations.memo_calls import DROPPABLE
from workbench.simulation.compiler.operations.unread_text import without_unread_text
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.simulation.runner import Runner, as_one

# ruff: noqa: F811 (the fixture is named by each test that takes it)
WORDY = (
    'dice = f"{me.might + rules.bonus}d{roll + you.hurt}+1"',
    'count, sides = dice.split("+")[0].split("d")',
    'table.tell(f"{me.name} rolls {roll}", me, f"{you.hurt} and {me.hurt}")',
    'return table.roll(me, "harm", dice) // int(count) + (sides < "5")',
)


def played(rules, *sides, engine, threads):
    batch = as_one(list((run := Runner(Lineup(rules, sides), 1, engine, threads)).batches(0, 400)))
    return (batch.outcomes.tolist(), batch.rounds.tolist(), batch.sums.cells), run


@pytest.mark.slow
def test_results_depend_on_no_thread_and_no_limit_and_a_new_number_needs_no_compile(small, monkeypatch):
    monkeypatch.setattr(runner, "FIRST_CHECK", (1, 0))
    rules, *sides = small(*WORDY)
    builds = set()
    for changed in (rules, rules.replace(bonus=2)):
        play = partial(played, changed, *sides)
        right, _ = play(engine="interpreted", threads=1)
        for threads, most in ((1, 10_000), (4, 10_000), (4, 40)):
            monkeypatch.setattr(memo, "MOST_RESULTS", most)
            found, run = play(engine="compiled", threads=threads)
            assert found == right
            assert run.is_compiled if most > 40 else "different words" in run.note
            builds.add(run.build)
    assert len(builds) == 1


@pytest.mark.slow
def test_a_number_that_may_be_a_flag_is_not_guessed_at(small):
    with pytest.warns(PlainPython, match=r"blow, line \d+ .*may be a flag or a fraction.*int\(\.\.\.\)"):
        both_ways(*small("return len(str(roll // 7 or you.hurt >= 0))"), fights=60)


@pytest.mark.slow
def test_bad_dice_and_bad_numbers_raise_as_in_plain_python(small):
    rules, ann, ben = small('return table.roll(me, "x", f"d{2 - me.might}") + int("1" * (2 - rules.bonus)) % 2')
    assert both_ways(rules, ann, ben, fights=150).compiled
    for matchup, says in [((rules, ann.replace(might=2), ben), "d0"), ((rules.replace(bonus=2), ann, ben), "int")]:
        with pytest.raises((wb.RuleError, wb.BadInput), match=says):
            wb.simulate(*matchup, fights=150, engine="compiled")


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        (['story = f"{roll}" if roll > 2 else "-".join(str(each) for each in (1, roll))', "say = story.upper()"], 0),
        (['say = f"{roll}"', "roll += len(say)"], 1),
        (['say = f"{roll}"', 'table.tell(say + "!", me, "")'], 2),
    ],
)
def test_text_that_is_only_told_is_never_made(small, lines, kept):
    rules = small(*lines, 'table.tell("x", me, say)', "return roll")[0]
    text = Translator(RulebookReader(Rulebook(rules))).text()
    assert text.count(DROPPABLE) > 0 and without_unread_text(text).count(DROPPABLE) == kept
