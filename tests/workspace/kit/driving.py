"""Helpers that use a kit in Chromium as a playtester would."""

import zipfile

from playwright.sync_api import expect

from tests.browser import press

PHONE = {"viewport": {"width": 390, "height": 800}, "is_mobile": True, "has_touch": True, "reduced_motion": "reduce"}
STARTING = 300_000  # ms, on a machine that is busy with other tests


def opened(page):
    page.wait_for_selector("body:not(.loading), body.failed", timeout=STARTING)
    expect(page.locator("#warnings")).to_be_empty()
    expect(page.get_by_text("Who fights?")).to_be_visible()
    return page


def start_fight(page):
    press(page, "Start the fight")
    page.locator(".wb-answers button").first.wait_for()


def pin_note(page, text):
    page.get_by_placeholder("A note on this moment").fill(text)
    page.get_by_placeholder("A note on this moment").press("Enter")
    expect(page.locator(".wb-story")).to_contain_text(text)


def sent(page, folder, to="Ada"):
    """Download the logs, say that they arrived, and return the file."""
    with page.expect_download() as download:
        press(page, "Send logs")
    download.value.save_as(file := folder / download.value.suggested_filename)
    press(page, "Yes, I have it")
    expect(page.locator("#packed")).to_be_visible()
    expect(page.locator("#packed")).to_contain_text(f"{file.name}, among your downloads. Send that file to {to}")
    press(page, "Close")
    return file


def logs_in(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
