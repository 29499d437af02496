"""Where llvmlite has no build: the same figures from plain Python, and a note that says why they were slow."""

import re
import sys
from collections import defaultdict

import nbformat
import pytest

import workbench as wb
from workbench.analysis.display.progress import PlainPython
from workbench.games import matrix
from workbench.simulation import compiling
from workbench.workspace import notebooks
from workbench.workspace.new_game import notebook_from

CELL = """
import sys
sys.modules["llvmlite"] = None
import workbench as wb
from workbench.games import matrix
guard = matrix.roster["Guard"]
result = wb.simulate(matrix.Rules(), guard, guard, fights=30, engine="compiled")
assert "llvmlite is not installed" in result.note
result
"""
GUARD = matrix.roster["Guard"]


def expected():
    return wb.simulate(matrix.Rules(), GUARD, GUARD, fights=30, engine="interpreted")


def test_results_and_check_game_say_so(monkeypatch):
    for module in ("llvmlite", "workbench.simulation.compiler.kernel"):
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.setattr(compiling, "_finished", defaultdict(list))
    with pytest.warns(PlainPython, match="because llvmlite is not installed"):
        result = wb.simulate(matrix.Rules(), GUARD, GUARD, fights=30, engine="compiled")
    assert repr(result) == f"{expected().sentence} {result.note}\n{result.players}"
    assert "llvmlite" in result.note and not result.compiled
    assert re.match("matrix passed.*because llvmlite is not installed", wb.check_game("matrix", fights=1))


@pytest.mark.slow
def test_a_notebook_keeps_the_outputs_that_it_has_elsewhere(home):
    nbformat.write(notebook_from(f"```python{CELL}```"), file := home / "design.ipynb")
    notebooks.refresh(file)
    shown, _chart = nbformat.read(file, 4).cells[0].outputs
    assert shown.data["text/plain"].splitlines()[:2] == [expected().sentence, expected().players]
    assert shown.data["text/html"] == expected().to_html(with_chart=False)
