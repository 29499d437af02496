"""The benchmark's part for guests: eight phones open the page, and then play."""

import statistics
import tempfile
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from unittest import mock

import platformdirs

from tests import browser
from tests.benchmark_kit import browsers_seconds
from tests.guests.phones import brawl, party, until

# Each page notes, by the clock that they share, when it was ready and when it last drew something new.
WATCH = """
new MutationObserver(() => {
    if (document.querySelector("[data-part] *")) window.readyAt ??= performance.now();
}).observe(document, { childList: true, subtree: true });
addEventListener("DOMContentLoaded", () => new MutationObserver(() => (window.drawnAt = Date.now()))
    .observe(document.querySelector("main"), { childList: true, subtree: true }));
"""
TAP = """() => {
    const tapped = Date.now();
    [...document.querySelectorAll(".wb-answers :is([data-automatic], .wb-primary)")].at(-1).click();
    return tapped;
}"""
SIZE = "performance.getEntries().reduce((sum, each) => sum + (each.decodedBodySize ?? 0), 0)"


def guests(answers=25):
    scratch = tempfile.TemporaryDirectory()
    state = Path(scratch.name)
    with mock.patch.object(platformdirs, "user_state_path", lambda *_, **__: state), redirect_stdout(StringIO()):
        stepper, invitation = brawl(8, 8)
    fight, pages = stepper.fight, {}
    with browser.chromium() as chromium:
        for sheet in party(8):
            page = pages[sheet.name] = chromium.new_context(viewport={"width": 390, "height": 800}).new_page()
            page.add_init_script(WATCH)
            page.goto(invitation.url)
            page.get_by_label("Your name").fill(f"Player {sheet.name}")
            page.get_by_label(sheet.name, exact=True).check()
            page.get_by_role("button", name="Join").click()
            page.locator(".wb-question").wait_for()
        ready = max(page.evaluate("readyAt") for page in pages.values()) / 1000
        print(f"A guest's page: {page.evaluate(SIZE) / 1000:.0f} kB; the slowest of 8 was ready in {ready:.2f} s")
        delays, host, phones = [], time.process_time(), browsers_seconds()
        while len(delays) < answers and fight.question:
            steps, page = fight.steps, pages[fight.question.fighter]
            page.locator(".wb-question").wait_for()
            time.sleep(0.5)
            tapped = page.evaluate(TAP)
            until(lambda steps=steps: fight.steps > steps)
            time.sleep(1)
            delays.append(max(each.evaluate("drawnAt") for each in pages.values()) - tapped)
        host, phones = (1000 * each / len(delays) for each in (time.process_time() - host, browsers_seconds() - phones))
        print(
            f"An answer shows on all 8 phones in: median {statistics.median(delays):.0f} ms, slowest {max(delays)};"
            f" processor time for each: {host:.0f} ms in the host, {phones:.0f} ms in the browsers"
        )
    stepper.close()
    scratch.cleanup()
