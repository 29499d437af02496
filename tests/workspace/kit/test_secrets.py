"""A kit in Chromium whose game has secrets."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import need, photograph, press
from tests.kuhn import kuhn
from tests.workspace.kit.driving import PHONE, fits, opened
from workbench.cli import main

DRAWN = re.compile("Ann draws [JQK]♠")


@pytest.mark.slow
def test_a_phone_is_passed_from_hand_to_hand(home, chromium, hosting):
    need("npm")
    kuhn()
    assert main(["kit", "kuhn", "--to", str(home / "site" / "kit"), "--encounter", "A hand: Ann v Bob"]) == 0
    with hosting(home / "site") as port:
        page = chromium.new_context(**PHONE).new_page()
        page.set_default_timeout(120_000)
        page.goto(f"http://127.0.0.1:{port}/kit/")
        opened(page)
        stepper = page.locator(".wb-stepper:visible")
        press(stepper, "Start the fight")
        press(stepper, "Show to Ann")
        press(stepper, "Draw for me")
        expect(stepper).to_contain_text(DRAWN)
        photograph(page, "kit-secrets")
        assert fits(page)
        press(stepper, "Hide secrets, and pass it on")
        expect(stepper).not_to_contain_text(DRAWN)
        page.close()
