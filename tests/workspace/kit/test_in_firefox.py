"""A kit in Firefox, from the host's frame to the designer's check."""

import zipfile

import pytest

from tests.workspace.kit.driving import logs_in
from tests.workspace.kit.firefox import firefox, until
from tests.workspace.kit.shared_host import RELEASED, RESTORE_RELEASED, upload
from workbench.cli import main

pytestmark = pytest.mark.slow


def test_a_kit_is_played_resumed_offline_and_sent(home, hosting):
    upload(home / "site", "ada", home / "ada", "--send-to", "Ada")
    (downloads := home / "downloads").mkdir()
    with firefox(home / "profile", downloads) as browser:
        with hosting(home / "site") as port:
            browser.go(f"http://localhost:{port}/ada.html")
            host = browser.context
            browser.context = until(lambda: browser.tabs()[0]["children"], "the frame")[0]["context"]
            browser.find("a", "Play in its own tab")
            browser.evaluate(RESTORE_RELEASED, RELEASED)
            browser.click("a", "Play in its own tab")
            [browser.context] = until(
                lambda: [tab["context"] for tab in browser.tabs() if tab["context"] != host and "ada" in tab["url"]],
                "the kit's own tab",
            )
            browser.click("button", "Tick all")
            browser.click("button", "Bring in 3 of 3")
            browser.find("#logs", "2 fights not sent")
            browser.click("button", "Start the fight")
            browser.click(".wb-answers button")
            browser.click("input[placeholder^='A note']")
            browser.type_and_enter("played in Firefox")
            browser.find(".wb-story", "played in Firefox")
            browser.find("#offline", "Ready to play offline.")
            browser.photograph("kit-firefox")

        browser.call("browsingContext.reload", context=browser.context, wait="complete")  # The host is gone.
        browser.click("button", "Resume")
        browser.find(".wb-story", "played in Firefox")
        browser.click("button", "To the end")
        browser.find(".wb-asking", "in round")
        browser.click("button", "Send logs")
        [file] = until(lambda: list(filter(zipfile.is_zipfile, downloads.glob("*.zip"))), "the download")
        browser.click("button", "Yes, I have it")
        browser.find("#logs", "3 fights, all downloaded")
    assert sum("played in Firefox" in log for log in logs_in(file).values()) == 1
    assert main(["check", str(file)]) == 0
