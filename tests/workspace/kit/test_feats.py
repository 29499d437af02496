"""A kit of a game whose rows have code, with one more from a file of house rules."""

import pytest
from playwright.sync_api import expect

from tests.browser import need, photograph, press
from tests.feats import HOUSE, brawl
from tests.workspace.kit.designer import write
from tests.workspace.kit.driving import PHONE, fits, logs_in, opened, sent, start_fight
from workbench.cli import main
from workbench.core import find
from workbench.workspace.kit.building import recipe_for

OPTIONS = {"variant": "mighty", "house_rules": "house.py"}


@pytest.fixture
def workspace():
    game, rules, *_ = brawl()
    rules.with_row(game.Brutal(name="brutal", extra="d12")).save("mighty")
    game.Character(name="Vera", feats=("keen", "brutal", "haymaker")).save()
    write("house.py", HOUSE.replace("BONUS", "0"))


def test_a_variant_goes_with_a_house_rules_rows(workspace):
    rules = recipe_for("brawl", **OPTIONS).follow().rules
    assert [find(rules.feats, name).text for name in ("keen", "brutal")] == ["Add 2.", "Add d12 to your damage."]


@pytest.mark.slow
def test_feats_are_played_in_a_browser_and_their_log_is_checked(workspace, home, chromium, hosting):
    need("npm")
    options = ["--variant", "mighty", "--house-rules", "house.py", "--encounter", "Bout: Vera v Fencer"]
    assert main(["kit", "brawl", "--to", "site", "--send-to", "Ada", *options]) == 0
    phone = chromium.new_context(**PHONE)
    phone.set_default_timeout(60_000)
    with hosting(home / "site") as port:
        (page := phone.new_page()).goto(f"http://127.0.0.1:{port}/")
        expect(opened(page).get_by_text("How to play")).to_be_visible()
        press(page, "Rules")
        expect(page.locator("#row-feats-brutal").get_by_text("Add d12 to your damage.")).to_be_visible()
        photograph(page, "kit-feats-rules")
        assert fits(page)
        press(page, "Fight")
        start_fight(page)
        press(page, "To the end")
        expect(page.locator(".wb-story")).to_contain_text("Vera finds a gap")
        photograph(page, "kit-feats-story")
        file = sent(page, home)
    phone.close()
    assert any("row Keen" in text for text in logs_in(file).values())
    assert main(["check", str(file), "--house-rules", "house.py"]) == 0
