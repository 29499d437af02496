"""A saved panel opens live if its kernel still has it, and as a static table if not."""

import shutil

import pytest
from playwright.sync_api import expect

from tests import browser as b


@pytest.mark.slow
def test_no_saved_panel_says_model_not_found(chromium, home):
    panel = "wb.builder(wb.load_game('matrix').Rules())"
    b.write_notebook(home / "a.ipynb", "import workbench as wb", panel, panel)
    with b.served(home, "lab") as url:
        page = b.new_page(chromium)

        def reopened(name, live):
            b.open_notebook(page, url, name)
            expect(page.locator(".wb-builder")).to_have_count(live)
            expect(page.get_by_text("A still of a live panel")).to_have_count(2 - live)
            assert "model not found" not in page.locator("body").inner_text()

        b.open_notebook(page, url, "a.ipynb")
        b.run_all(page)
        expect(page.locator(".wb-builder")).to_have_count(2)
        b.command(page, "docmanager:save")
        shutil.copy(home / "a.ipynb", home / "copy.ipynb")
        reopened("a.ipynb", live=2)
        b.run_cell(page, 1)
        reopened("a.ipynb", live=1)
        b.run_all(page)
        reopened("a.ipynb", live=0)
        b.photograph(page, "reopened")
        reopened("copy.ipynb", live=0)
        page.close()
