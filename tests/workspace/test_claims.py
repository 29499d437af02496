"""A broken claim fails every check, stops no designer, and is never exported as held."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from workbench.analysis.estimates import mean_of
from workbench.cli import main
from workbench.workspace import notebooks

CLAIM = "wb.claim('armor matters', float(open('armor.txt').read()), at_least=2)"


@pytest.fixture
def design(home):
    """A notebook whose claim depends on a file beside it, which is set here."""

    def write(armor, *cells):
        (home / "armor.txt").write_text(str(armor), encoding="utf-8")
        if cells:
            b.write_notebook(home / "a.ipynb", "import workbench as wb", *cells)

    return write


def exported(home, *options):
    status = main(["export", "a.ipynb", *options])
    return status, (home / "a.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_broken_claim_is_saved_once_wherever_it_stands_and_still_fails_the_check(home, design, capfd):
    design(1, CLAIM, f"kept = {CLAIM}\nprint('same cell')", f"wb.claims('Armor', {CLAIM})", "print('the end')")
    # As in a clone without pytest-xdist, whose settings name options that pytest then does not know.
    settings = '[tool.pytest.ini_options]\naddopts = "--from-a-missing-plugin -m slow"'
    (home / "pyproject.toml").write_text(settings, encoding="utf-8")
    assert main(["refresh", "a.ipynb"]) == 2
    assert "a.ipynb is saved, and shows these claims as broken" in capfd.readouterr().err
    broken = "Broken: armor matters. Found: 1; it must be at least 2."
    outputs = [notebooks.output_lines(cell) for cell in nbformat.read(home / "a.ipynb", 4).cells]
    folded = ["Armor: 1 claim checked, and 1 is broken", broken]
    assert outputs == [[], [broken], ["same cell", "", broken], folded, ["the end"]]
    assert main(["check-notebooks", "a.ipynb"]) == 1
    assert "3 failed, 2 passed" in capfd.readouterr().out


@pytest.mark.slow
def test_an_export_has_todays_verdict_and_leaves_the_notebook_alone(home, design):
    held = new_output("execute_result", {"text/plain": "Held: armor matters. Found: 3; it must be at least 2."})
    cell = new_code_cell(f"import workbench as wb\n{CLAIM}", execution_count=1, outputs=[held])
    nbformat.write(new_notebook(cells=[cell]), home / "a.ipynb")
    saved = (home / "a.ipynb").read_bytes()
    design(1)
    status, page = exported(home)
    assert (status, "Broken:</b> armor matters" in page, "Held" in page) == (2, True, False)
    design("a typo")
    status, page = exported(home)
    assert (status, "Not checked: armor matters" in page, "Held" in page) == (2, True, False)
    assert "out of date, because cell 1" in page
    status, page = exported(home, "--saved")
    assert (status, "has not been checked since" in page) == (0, True)
    assert (home / "a.ipynb").read_bytes() == saved


@pytest.mark.slow
def test_a_claim_that_left_no_output_is_checked_by_an_export(home, design):
    shown = new_output("stream", text="the old figure")
    source = f"import workbench as wb\nfor each in range(2):\n    {CLAIM}\nprint('the new figure')"
    nbformat.write(new_notebook(cells=[new_code_cell(source, execution_count=1, outputs=[shown])]), home / "a.ipynb")
    design(1)
    status, page = exported(home)
    assert (status, page.count("Broken:</b> armor matters"), "the old figure" in page) == (2, 2, False)


def test_an_error_that_has_been_mended_is_forgotten(home, design):
    design("a typo", "float(open('armor.txt').read())")
    assert main(["refresh", "a.ipynb"]) == 2
    design(3)
    status, page = exported(home)
    assert (status, "out of date" in page, "3.0" in page) == (0, False, True)


@pytest.mark.slow
def test_run_all_gets_past_a_broken_claim(chromium, home, design):
    design(1, CLAIM, f"kept = {CLAIM}", "print('the', 'end')", "wb.load_game('typo')")
    (home / "games").mkdir()
    (home / "games" / "typo.py").write_text("from workbench.core import level\nlevle('Might')", encoding="utf-8")
    with b.served(home, "lab") as url:
        page = b.new_page(chromium)
        b.open_notebook(page, url, "a.ipynb")
        b.run_all(page)
        outputs = page.locator(".jp-OutputArea-output")
        expect(outputs).to_contain_text(["Broken: armor", "Broken: armor", "the end", "Did you mean 'level'?"])
        assert (outputs.count(), len(outputs.last.inner_text().strip().splitlines())) == (4, 2)
        b.photograph(page, "broken-claim")
        b.command(page, "docmanager:save")
        page.close()
    assert len(notebooks.failures(notebooks.read(home / "a.ipynb"))) == 3


def test_claims_stay_folded_only_while_they_all_hold():
    held, close = wb.claim("<Ann> wins", 3, at_least=2), wb.claim("it is short", mean_of([1, 5, 3]), at_most=3)
    folded, unfolded = wb.claims("<Armor>", held, held), wb.claims("Armor", held, close)
    assert repr(folded).splitlines() == ["<Armor>: 2 claims checked, and none fails", repr(held), repr(held)]
    assert (unfolded.verdict, "1 is too close to call" in repr(unfolded)) == ("too close to call", True)
    assert [" open>" in each._repr_html_() for each in (folded, unfolded)] == [False, True]
    assert not any(text in folded._repr_html_() for text in ("<Armor>", "<Ann>", "&lt;p"))
    with pytest.raises(wb.BadInput, match="a title and then the claims"):
        wb.claims(held, held)
