"""Hints, passages and character files in JupyterLab, on a narrow screen and in the dark theme."""

import pytest
from playwright.sync_api import expect

from tests import browser as b

pytestmark = pytest.mark.slow
START = """import workbench as wb
from workbench.games import matrix
fight = wb.Fight(matrix.Rules(), matrix.roster["Rebel"], [matrix.roster["Guard"], matrix.roster["Brawler"]], seed=1)
while fight.question.topic != "AP":
    fight.auto()
for roll in (2, 0, -1):
    fight.answer(roll)
wb.stepper(fight)"""
DRAWN = "button => getComputedStyle(button, '::after').content"


def test_a_newcomer_is_told_what_things_mean(chromium, home):
    b.write_notebook(home / "hints.ipynb", START, "wb.builder(matrix.Rules(), matrix.roster['Hacker'])")
    with b.served(home, "lab") as url:
        page = b.new_page(chromium, viewport={"width": 480, "height": 900})
        b.open_notebook(page, url, "hints.ipynb")
        b.command(page, "apputils:change-theme", theme="JupyterLab Dark")
        page.wait_for_function("document.body.dataset.jpThemeLight === 'false'")
        page.locator("#jupyterlab-splash").wait_for(state="hidden")
        b.run_all(page)
        stepper, builder = page.locator(".wb-stepper"), page.locator(".wb-builder")
        assert "2 AP" in stepper.get_by_role("button", name="Attack", exact=True).evaluate(DRAWN)
        expect(stepper.locator(".wb-card:has(.wb-next-up)")).to_contain_text("Guard")
        b.photograph(stepper, "hints-choices")
        b.answer(stepper, "Go")
        expect(stepper.locator(".wb-roll-hint").first).to_be_visible()
        b.photograph(stepper, "hints-rolls")
        stepper.locator(".wb-ruled").last.click()
        expect(stepper.locator(".wb-passage:visible")).to_contain_text("Quickness")
        b.photograph(page, "hints-passage")
        b.press(stepper.locator(".wb-passage:visible"), "Close")

        with page.expect_download() as download:
            builder.get_by_text("Save to a file").click()
        download.value.save_as(file := home / download.value.suggested_filename)
        file.write_text(file.read_text(encoding="utf-8").replace("Hacker", "Visitor"), encoding="utf-8")
        with page.expect_file_chooser() as chooser:
            builder.get_by_role("button", name="Open a file").click()
        chooser.value.set_files(file)
        expect(builder.locator(".wb-field-name input")).to_have_value("Visitor")
        b.photograph(page, "hints-opened")
        builder.locator(".wb-field-tactic").evaluate("line => line.scrollIntoView({block: 'center'})")
        expect(builder.locator(".wb-points")).to_be_in_viewport()
        b.photograph(page, "hints-builder")
