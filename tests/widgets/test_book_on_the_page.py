"""The players' book on the play page, in a notebook and on paper."""

import re
from pathlib import Path

import ipywidgets as w
import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import new_page, open_notebook, photograph, run_all, served, write_notebook
from tests.widgets.driving import button, inside
from workbench.cli import main
from workbench.games import matrix
from workbench.widgets.play_page import PlayPage


def test_the_play_page_opens_on_how_to_play_and_what_has_changed():
    wb.Fight(matrix.Rules(), *[matrix.roster["Guard"]] * 2, seed=1, log="playtest-logs").finish()
    matrix.Rules(attack_cost=3).save("slow")
    page = PlayPage(matrix.Rules(), encounters={"Spar": [[matrix.roster["Guard"]]] * 2})
    [welcome] = inside(page, css="wb-book-box")
    assert "How to play" in welcome.value and "since you last played" not in welcome.value

    [picker] = inside(page, w.Dropdown, "wb-variant")
    picker.label = "Rules: slow"
    assert "since you last played" in welcome.value and "Attack cost is 3 instead of 2." in welcome.value
    assert welcome.layout.display is None
    button(page, "Start the fight").click()
    assert welcome.layout.display == "none"


@pytest.mark.slow
def test_a_packet_fits_a_phone_and_each_of_its_parts_one_page(chromium):
    page = new_page(chromium, viewport={"width": 360, "height": 800})
    assert main(["rulebook", "supers", "--packet", "--party", "Gadgeteer", "--encounter", "Gadgeteer v Brick"]) == 0
    page.goto(Path("supers-packet.html").resolve().as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.evaluate("document.querySelector('.wb-book').remove()")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == page.locator("article").count() == 5


@pytest.mark.slow
def test_the_book_in_a_notebook(chromium, home):
    cell = "import workbench as wb\nwb.rulebook(wb.load_game('matrix').Rules(attack_cost=3))"
    write_notebook(home / "notebooks" / "book.ipynb", cell)
    with served(home, "lab") as url:
        open_notebook(page := new_page(chromium), url, "notebooks/book.ipynb")
        run_all(page)
        expect(page.get_by_text("Different from the usual rules")).to_be_visible(timeout=40_000)
        photograph(page, "book-notebook")
        page.get_by_role("link", name="Getting hurt").click()
        expect(page.get_by_role("heading", name="The damage track")).to_be_in_viewport()
        page.evaluate("jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})")
        expect(page.locator("body[data-jp-theme-light=false]")).to_be_attached(timeout=40_000)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0, timeout=40_000)
        photograph(page, "book-notebook-dark")
