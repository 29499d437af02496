"""The end of a fight on the play page, at a phone's size."""

import re
import time

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from tests.browser import photograph, press
from workbench.games import matrix


@pytest.mark.slow
def test_the_debrief_the_undo_question_and_the_way_back_are_in_sight(chromium, home):
    guard, rebel, brawler = (matrix.roster[name] for name in ("Guard", "Rebel", "Brawler"))
    wb.Fight(matrix.Rules(), guard, [rebel, brawler], seed=1, log="playtest-logs").answer(2)
    with b.started(home, "play") as server:
        page = b.new_page(chromium, viewport={"width": 390, "height": 664}, has_touch=True, is_mobile=True)
        page.set_default_timeout(120_000)
        page.goto(server.printed)
        stepper = page.locator(".wb-stepper:visible")
        press(stepper, "Resume")
        press(stepper, "Game master")
        expect(stepper.get_by_role("button", name="Modify a roll")).to_be_in_viewport()
        press(stepper, "Game master")
        press(stepper, "To the end")
        expect(stepper.locator(".wb-debrief")).to_be_in_viewport(ratio=0.95)
        stepper.locator(".wb-rating-fun").get_by_role("button", name="4").click()
        photograph(page, "phone-debrief")

        press(stepper, "Look back")
        press(stepper, "Later →")
        expect(stepper).to_contain_text("Looking back: step 1 of")
        photograph(page, "phone-looking-back")
        press(stepper, "Play on from here…")
        expect(stepper.locator(".wb-danger")).to_be_in_viewport(ratio=0.95)
        photograph(page, "phone-undo")
        time.sleep(0.45)
        stepper.locator(".wb-danger").click()
        expect(stepper).to_contain_text("You can restore it")

        page.reload()
        press(stepper, "Open to restore")
        expect(stepper.locator(".wb-restore")).to_be_in_viewport()
        photograph(page, "phone-restore")
        press(stepper, "Restore")
        expect(stepper.locator(".wb-rating-fun .mod-active")).to_have_text("4")
        stepper.get_by_placeholder("Player").fill("Player A")
        press(stepper, "Save debrief")
        expect(stepper).to_contain_text("So far: Player A")
        press(stepper, re.compile("^Next fight"))
        expect(stepper).to_contain_text("Side 1 was beaten")
        photograph(page, "phone-next-fight")
        page.close()

    logs = wb.read_logs()
    assert logs.fights.result.tolist() == ["won"]
    assert logs.events.query("kind == 'debrief'")[["player", "fun"]].values.tolist() == [["Player A", 4]]
