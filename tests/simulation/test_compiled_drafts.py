"""Games written in ordinary Python compile as they stand, and play as they do in plain Python."""

import numpy as np
import pytest

from tests.drafting import DRAFTS, matchup
from workbench.core.lineup import Lineup
from workbench.simulation import runner
from workbench.simulation.runner import Runner, as_one

FIGHTS = 200


@pytest.mark.slow
@pytest.mark.parametrize("name", DRAFTS)
def test_a_first_draft_compiles_and_equals_plain_python(name, monkeypatch):
    monkeypatch.setattr(runner, "FIRST_CHECK", (1, 0))  # so that compiled code's own results are what is compared
    rules, *sides = matchup(name)
    fast, plain = (Runner(Lineup(rules, sides), 1, engine, 2) for engine in ("compiled", "interpreted"))
    ours, theirs = (as_one(list(each.batches(0, FIGHTS))) for each in (fast, plain))
    assert (fast.is_compiled, fast.note) == (True, "")
    assert np.array_equal(ours.outcomes, theirs.outcomes) and np.array_equal(ours.rounds, theirs.rounds)
    assert ours.sums.cells == theirs.sums.cells
