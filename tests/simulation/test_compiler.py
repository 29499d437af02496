"""Compiled code gives plain Python's answer or is not used, and whoever is waiting is told which."""

import math
import re
import subprocess
import sys
import warnings

import nbformat
import pytest
from nbclient import NotebookClient

import workbench as wb
from tests.scripting import ANN, BEN
from workbench.analysis.display.progress import PlainPython
from workbench.analysis.simulated.tallies import play_each
from workbench.core.lineup import Lineup
from workbench.core.rulebook import Rulebook
from workbench.games import matrix
from workbench.games.matrix.rules import FISTS
from workbench.simulation import compiling, runner
from workbench.simulation.compiler.kinds import NotCompilable
from workbench.simulation.compiler.operations import arithmetic
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.compiler.translation import Translator
from workbench.widgets.editor.live_comparison import LiveComparison

SMALL_GAME = """
import math
from workbench import core
D6, SEEN = core.Dice("d6"), [0]
class Rules(core.Rules):
    bonus: int = core.stated(0, "Bonus", 0, 9)
class Character(core.Character):
    might: int = core.level("Might")
class Fighter(core.Fighter):
    might: int
    hurt: int = core.tracked(0)
def enter(rules, sheet): return Fighter.from_sheet(sheet)
def is_out(rules, fighter): return fighter.hurt >= 12
def play_round(rules, table):
    for me in table.turns():
        you = table.enemies(me)[0]
        you.hurt += blow(rules, table, me, you)
def blow(rules, table, me, you):
    roll = table.roll(me, "blow", D6)
    BODY
class Steady(core.Tactic):
    def tell(self, me): me.hurt += 1
game = core.Game(name="small", rules=Rules, character=Character, fighter=Fighter, enter=enter, is_out=is_out,
    card=lambda rules, fighter: core.Card("", harm=0), play_round=play_round, attack=blow, tactics=[Steady])
"""


@pytest.fixture
def small(home):
    def made(*lines):
        (home / "games").mkdir(exist_ok=True)
        (home / "games" / "small.py").write_text(SMALL_GAME.replace("BODY", "\n    ".join(lines)), encoding="utf-8")
        game = wb.load_game("small")
        return game.Rules(), game.Character(name="Ann", might=1), game.Character(name="Ben", might=1)

    return made


def both_ways(*matchup, fights=600, **options):
    fast = wb.simulate(*matchup, fights=fights, engine="compiled", **options)
    assert fast.lengths.equals(wb.simulate(*matchup, fights=fights, engine="interpreted").lengths)
    return fast


@pytest.mark.slow
def test_rows_are_equal_by_value_in_a_later_matchup():
    def damage(rules, attacker, weapon):
        return 12 if weapon == copy_of_fists and attacker.stun >= 4 else matrix.damage(rules, attacker, weapon)

    copy_of_fists = FISTS.replace()
    rules = matrix.Rules().with_rule(damage)
    wb.simulate(rules, ANN.replace(weapon="club"), BEN.replace(weapon="club"), fights=50, engine="compiled")
    assert both_ways(rules, ANN, BEN, fights=200).compiled


@pytest.mark.parametrize(
    "lines",
    [
        ['table.tell("x", me, "", luck=table.roll(me, "luck", D6))', "return roll"],
        ['story = f"{(roll := roll + 1)}"', 'table.tell("x", me, story)', "return roll"],
        ["mind = me.tactic", "mind.tell(me)", "return roll"],
        ["tactic = table", 'return tactic.roll(me, "more", D6)'],
    ],
    ids=["a roll that is told", "a walrus that is told", "a tactic's own tell", "a table by any name"],
)
def test_what_compiles_plays_the_same(small, lines):
    result = both_ways(*small(*lines), threads=3)
    assert (result.compiled, result.note) == (True, "")


def test_an_overflow_in_some_fights_plays_the_same_and_its_line_is_named(small):
    result = both_ways(*small("return roll * 2**62 % 7 + 1 if you.hurt == 11 else roll"), threads=3)
    assert result.compiled and re.match(r"Many fights run as plain Python, because blow, line \d+ ", result.note)


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (["if me.might < 2: bonus = 0", "return roll + (bonus if you.hurt == 11 else 0)"], "UnboundLocalError"),
        (["return roll + int(math.sqrt(12 - me.might - you.hurt))"], "ValueError"),
        (['table.tell("x", me, "", share=1 / (13 - me.might - you.hurt))', "return roll"], "ZeroDivisionError"),
    ],
)
def test_an_error_that_only_a_later_matchup_meets_is_raised(small, lines, says):
    rules, ann, ben = small(*lines)
    assert both_ways(rules, ann, ben).compiled
    with pytest.raises(wb.RuleError, match=rf"blow, line \d+ .*{says}"):
        wb.simulate(rules, ann.replace(might=2), ben, fights=5_000, engine="compiled")


@pytest.mark.parametrize(
    ("line", "says"),
    [
        ("SEEN[0] = roll", "that is a global"),
        ("roll += me.name is you.name", "uses `is` on a word"),
        ("roll += roll in Steady", "looks into a function, class"),
        ('roll += core.Dice("d6") is core.Dice("d6")', "uses `is` on dice"),
        ('roll = table.roll(me, "x", f"d{me}")', "makes dice from text made from an object"),
        ("roll += [roll] in {1: 2}", "looks for a list in a dict"),
        ("D6.outcomes[:1].pop()", "changes a tuple"),
        ('table.tell("x", me, f"{[roll]:d}")', "formats a list"),
        ('roll += f"{me}" == me.name', "builds text outside"),
        ("print(roll)", "calls print. Instead, use table.tell"),
    ],
)
def test_what_cannot_be_exact_is_declined_with_its_line(small, line, says):
    with pytest.raises(NotCompilable, match=rf"blow, line \d+ of small.py .*{says}"):
        Translator(RulebookReader(Rulebook(small(line, "return roll")[0]))).text()


@pytest.fixture
def faulty(small, monkeypatch):
    """A compiler that gets `^` wrong, and rules that use it only in a rare branch, for someone of Might 2."""
    monkeypatch.setitem(arithmetic.BITWISE, "^", "or")
    monkeypatch.setattr(runner, "LATER_CHECK", (1, 0))
    rules, ann, ben = small(
        "return roll ^ 6 if me.might == 2 and you.hurt == 1 and table.round == 2 and roll == 6 else roll"
    )
    assert both_ways(rules, ann, ben).compiled
    return rules, ann.replace(might=2), ben


def test_a_fault_in_a_new_branch_is_caught_and_nothing_compiled_counts(faulty, monkeypatch):
    numbers, play = [], runner.Runner.play
    monkeypatch.setattr(runner.Runner, "play", lambda self, number: numbers.append(number) or play(self, number))
    with pytest.warns(PlainPython, match=r"played differently once compiled \(.*(hurt|rolls)"):
        result = wb.simulate(*faulty, fights=600, engine="compiled")
    assert len(numbers) > 601 > max(numbers[:-600]) > len(numbers) - 600  # some had been counted without a replay
    assert (numbers[-600:], result.compiled, result.fights) == (list(range(600)), False, 600)
    assert result.lengths.equals(wb.simulate(*faulty, fights=600, engine="interpreted").lengths)


def test_a_fault_found_late_in_a_job_starts_all_of_it_again(faulty, monkeypatch):
    rules, ann, ben = faulty
    played, play = [], runner.Runner.play
    monkeypatch.setattr(runner.Runner, "play", lambda self, number: played.append(self) or play(self, number))
    first, second = play_each([Lineup(rules, [ben, ben]), Lineup(rules, [ann, ben])], 600, 1)
    assert (first.fights, second.fights, first.runner.is_compiled) == (600, 600, False)
    assert played.count(first.runner) > 600


def test_a_build_suits_only_rules_that_give_the_translator_the_same_answers():
    def book(bonus, sizes, default=1):
        def damage(rules, attacker, weapon):
            return bonus + sizes[0] + helper()

        def helper(more=default):
            return math.floor(more)

        return Rulebook(matrix.Rules().with_rule(damage))

    reading = RulebookReader(book(1, [1, 2]))
    Translator(reading).text()
    assert [5, 6, 7] in reading.answers_of(book(1, [5, 6, 7]))  # a list is data
    others = [book(2, [1]), book(1.0, [1]), book(True, [1]), book(1, [1.5]), book(1, (1, 2)), book(1, [1], default=2)]
    assert [reading.answers_of(each) for each in others] == [None] * len(others)


def test_a_fallback_is_said_before_the_first_slow_fight(small, monkeypatch):
    def interrupt(self, number):
        raise KeyboardInterrupt

    matchup = small("return roll.bit_count()")
    monkeypatch.setattr(runner.Runner, "play", interrupt)
    with pytest.warns(PlainPython, match="bit_count"), pytest.raises(KeyboardInterrupt):
        wb.simulate(*matchup, engine="compiled")


def test_auto_warns_once_of_a_long_job_and_never_of_a_short_one(small, monkeypatch):
    rules, ann, ben = small("return roll.bit_count()")
    with warnings.catch_warnings(action="error", category=PlainPython):
        wb.simulate(rules, ann, ben, fights=10)
    monkeypatch.setattr(runner, "WORTH_COMPILING", 0.0)
    with pytest.warns(PlainPython) as said:
        wb.sweep(rules, ann, ben, vary={"bonus": [0, 1, 2]}, fights=10)
    assert len(said) == 1


@pytest.mark.parametrize("fault", ["import", "exit"])
def test_a_compiler_that_cannot_run_is_a_note_and_the_editor_finishes(small, monkeypatch, fault):
    kernel = pytest.importorskip("workbench.simulation.compiler.kernel")
    if fault == "import":
        monkeypatch.setitem(sys.modules, kernel.__name__, None)
    else:
        monkeypatch.setattr(kernel, "machine_code", lambda *given: sys.exit())
    rules, *sides = small("return roll")
    answers = []
    live = LiveComparison(3_000, lambda answer, is_final: answers.append((type(answer).__name__, is_final)))
    monkeypatch.setattr("workbench.widgets.parts.background_job.FIRST_LOOK", 0)
    live.ask((Lineup(rules, sides), Lineup(rules.replace(bonus=1), sides)))
    live.wait()
    assert answers[-1] == ("Comparison", True)
    with pytest.warns(PlainPython):
        note = wb.simulate(rules, *sides, fights=10, engine="compiled").note
    assert ("llvmlite could not be loaded" if fault == "import" else "the compiler failed (SystemExit") in note
    assert not any(build.kernel for build in compiling._finished[rules.game])


@pytest.mark.slow
def test_a_finished_bar_leaves_no_widget_in_the_notebook_and_passes_nbval(home):
    code = (
        "from workbench.analysis.display import progress\nprogress.PATIENCE = -1\n"
        "with progress.progress(9) as advance:\n    advance(1)\n"
        "    progress.say_why_slow('Slow, because of this.', 'of this.')\n"
        "    advance(8)\n    print(progress._current.get()._bar.desc)"
    )
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    NotebookClient(notebook, store_widget_state=False).execute()
    shown, *said = notebook.cells[0].outputs
    assert shown.data == {}
    assert {each.text for each in said} == {
        "workbench:0: PlainPython: Slow, because of this.\n",
        "Plain Python: of this.\n",
    }
    nbformat.write(notebook, home / "bar.ipynb")
    subprocess.run([sys.executable, "-m", "pytest", "-q", "--nbval", "--nbval-current-env", "bar.ipynb"], check=True)
