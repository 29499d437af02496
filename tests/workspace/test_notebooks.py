"""Refreshing and exporting a notebook lose nothing, and hide nothing."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from workbench.cli import main
from workbench.workspace import notebooks


def saved(path, *cells):
    nbformat.write(new_notebook(cells=list(cells)), path)
    return path


@pytest.fixture
def meanwhile(monkeypatch):
    """Stands in for the kernel, and saves these cells as Lab would while it runs."""

    def arrange(path, *cells):
        def run(notebook, folder):
            notebook.cells[-1].update(outputs=[new_output("stream", text="2")], execution_count=1)
            saved(path, *cells)

        monkeypatch.setattr(notebooks, "_run", run)

    return arrange


def test_prose_saved_during_a_refresh_is_kept_beside_the_new_outputs(home, meanwhile):
    path = saved(home / "a.ipynb", new_code_cell("print(2)"))
    meanwhile(path, new_markdown_cell("A new thought"), new_code_cell("print(2)"))
    assert notebooks.refresh(path) == ["cell 1:", "  now 2"]
    prose, code = nbformat.read(path, 4).cells
    assert (prose.source, code.outputs[0].text, code.execution_count) == ("A new thought", "2", 1)


def test_code_saved_during_a_refresh_is_left_alone(home, meanwhile, capsys):
    path = saved(home / "a.ipynb", new_code_cell("print(2)"))
    meanwhile(path, new_code_cell("print(3)"))
    assert main(["refresh", "a.ipynb"]) == 2
    assert [(cell.source, cell.outputs) for cell in nbformat.read(path, 4).cells] == [("print(3)", [])]
    assert "changed and saved while it ran" in capsys.readouterr().err


def test_refresh_names_the_cell_that_failed(home, capsys):
    cells = new_code_cell("1"), new_code_cell(""), new_markdown_cell("## Armor"), new_code_cell("x = 0\n1 / x")
    saved(home / "a.ipynb", *cells, new_code_cell("2"))
    assert main(["refresh", "a.ipynb"]) == 2
    assert "cell 2 (`x = 0`, under “Armor”) failed. ZeroDivisionError" in capsys.readouterr().err


@pytest.mark.parametrize(("name", "text"), [("BrokenClaim", "Broken: <Ann> wins."), ("NameError", "no <Ann> here")])
def test_an_export_shows_what_failed_and_is_no_success(home, capsys, name, text):
    error = new_output("error", ename=name, evalue=text, traceback=[])
    saved(home / "a.ipynb", new_code_cell("check()", execution_count=1, outputs=[error]))
    assert main(["export", "a.ipynb"]) == 2
    assert text in capsys.readouterr().err
    assert text.replace("<Ann>", "&lt;Ann&gt;") in (home / "a.html").read_text(encoding="utf-8")
