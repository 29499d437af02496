"""Random rules, compiled and in plain Python. For a long run: `python -m tests.simulation.test_differential 30`."""

import runpy
import sys
import tempfile
import warnings
from collections import Counter
from functools import partial
from pathlib import Path

import pytest

from tests.simulation.rule_writer import RuleWriter
from workbench.core.dice.distribution import total_at
from workbench.core.dice.stream import draw_at, fight_key
from workbench.core.errors import BadInput, RuleError
from workbench.core.lineup import Lineup
from workbench.simulation.compiler.figure_columns import FigureColumns
from workbench.simulation.compiler.final_state import differences
from workbench.simulation.compiler.kernel import Kernel
from workbench.simulation.compiler.queries import RulebookReader
from workbench.simulation.runner import Runner

FUNCTIONS, INPUTS = 16, 40  # in one compile; for each function


def compare_engines(seed, folder):
    """Goes to the kernel itself, past the runner's check, which would hide a difference by falling back.

    With an odd seed a fight has a second round, which meets whatever the first has kept.
    """
    text, functions = RuleWriter(seed).game(FUNCTIONS)
    (path := Path(folder, f"generated_{seed}.py")).write_text(text, encoding="utf-8")
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        made = runpy.run_path(str(path))
    sheets = [made["Character"](name="Ann", tactic="plain"), made["Character"](name="Bert", tactic="sly")]
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        runner = Runner(Lineup(made["Rules"](max_rounds=1 + seed % 2), sheets), seed, "interpreted")
    reading = RulebookReader(runner.lineup.book)
    kernel = Kernel(reading)
    packed = kernel.pack(runner.plain.table(0), reading.answers_of(runner.lineup.book))
    ledger, seen, last_same = FigureColumns(packed, runner.rows.count), Counter(), None
    kernel.checked[:] = 1
    for number in range(FUNCTIONS * INPUTS):
        trial = partial(kernel.play, packed, seed, number, 1, is_trial=True)
        rule = functions[total_at(made["ANY"], draw_at(fight_key(seed, number), 1)) % FUNCTIONS]
        try:
            table = runner.play(number)
        except (BadInput, RuleError) as error:
            assert trial(ledger.page).handed_back, (
                f"Only plain Python raised, in fight {number} of {seed}: {error}\n{rule}"
            )
            seen["raised"] += 1
            continue
        ledger.learn(table._heard)
        if (played := trial(ledger.page)).handed_back:
            seen["handed back"] += 1
            continue
        assert not (wrong := played.difference(packed, table)), f"{wrong} in fight {number} of {seed}:\n{rule}"
        if last_same == number - 1:  # and again in one batch with the fight before, which must leave nothing behind
            both = kernel.play(packed, seed, last_same, 2, ledger.page)
            left_over = list(differences(packed, both.block, table, both.table_at, both.scratch))
            assert (both.clear, left_over) == (2, []), f"fight {number} of {seed}:\n{rule}"
        seen["same"], last_same = seen["same"] + 1, number
    return seen


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 3])
def test_random_rules_give_the_same_values_and_errors(seed, home):
    seen = compare_engines(seed, home)
    assert seen["same"] > 4 * seen["handed back"] > 0
    assert seen["same"] > seen["raised"] > 0


if __name__ == "__main__":
    total = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(100, 100 + int(sys.argv[1])):
            total += compare_engines(seed, scratch)
            print(f"{(seed - 99) * FUNCTIONS:,} functions, {total.total():,} inputs: {dict(total)}", flush=True)
