"""The list of picks and a new level in JupyterLab, from a phone's width to a laptop's and in both themes."""

import pytest
from playwright.sync_api import expect

from tests import browser as b
from tests.levelling import climb
from tests.widgets.test_forms_in_browser import clipped

pytestmark = pytest.mark.slow


def test_picking_and_levelling_up(chromium, home):
    climb(knacks=300)
    b.write_notebook(home / "picks.ipynb", "import workbench as wb\nwb.builder(wb.load_game('climb').Rules())")
    with b.served(home, "lab") as url:
        page = b.new_page(chromium)
        b.open_notebook(page, url, "picks.ipynb")
        b.run_all(page)
        builder = page.locator(".wb-builder")
        b.press(builder, "Browse")
        b.press(builder.locator(".wb-pick", has_text="Cleave needs"), "Take both")
        expect(builder.locator(".wb-held")).to_have_count(2)
        b.press(builder, "Level up to 2")
        expect(builder.locator(".wb-gains")).to_contain_text("14 → 18")
        b.press(builder, "Browse")
        expect(builder).to_contain_text("Whirlwind needs level 3.")
        b.photograph(builder, "picks-light")
        b.command(page, "apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_function("document.body.dataset.jpThemeLight === 'false'")
        page.locator("#jupyterlab-splash").wait_for(state="hidden")
        assert clipped(page, builder, "picks-dark") == {}
        builder.get_by_placeholder("Search names").fill("knack 299")
        expect(builder.locator(".wb-pick:visible")).to_have_count(1)
