"""Refreshing and exporting a notebook lose nothing, and hide nothing."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import workbench as wb
from tests import browser
from workbench.cli import main
from workbench.workspace import exporting, notebooks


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

        monkeypatch.setattr(notebooks, "run", run)

    return arrange


def test_prose_saved_during_a_refresh_is_kept_beside_the_new_outputs(home, meanwhile):
    path = saved(home / "a.ipynb", new_code_cell("print(2)"))
    meanwhile(path, new_markdown_cell("A new thought"), new_code_cell("print(2)"))
    assert notebooks.refresh(path).moved == ["cell 1:", "  now 2"]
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
    assert main(["export", "a.ipynb", "--saved"]) == 2
    assert text in capsys.readouterr().err
    assert text.replace("<Ann>", "&lt;Ann&gt;") in (home / "a.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_an_exported_page_fits_a_phone_with_its_formulas_and_links(home):
    wide = "|" + " Unbreakable |" * 12 + "\n|" + "---|" * 12 + "\n|" + " 1 |" * 12
    long_sum = " + ".join(["x^2"] * 30)
    prose = f"[Go](#What's-a-café-&-why?)\n\n{wide}\n\nSo $a < b$:\n\n$$\\frac{{1}}{{2}} + {long_sum}$$\n\nNot $x^$."
    still = wb.builder(wb.load_game("matrix").Rules())
    output = new_output("display_data", {"text/html": still._repr_mimebundle_()["text/html"]})
    still.close()
    path = saved(
        home / "design.ipynb",
        new_markdown_cell(prose),
        new_markdown_cell("Run this first.", metadata={"tags": ["remove-cell"]}),
        new_code_cell("panel", execution_count=1, outputs=[output]),
        new_markdown_cell("## What's a *café* & why?"),
    )
    with browser.chromium() as chromium:
        page = chromium.new_page(viewport={"width": 390, "height": 800})
        page.goto(exporting.export(path, as_saved=True).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert (page.locator("math").count(), page.locator("mfrac").count()) == (2, 1)
        assert page.locator("code").all_inner_texts() == ["x^"]
        assert "A still of a live panel." in page.inner_text("body")
        assert "Run this" not in page.inner_text("body")
        page.click("text=Go")
        assert page.inner_text(":target") == "What's a café & why?"
