"""Every command as the README gives it, following only what it prints or opens."""

import re
import subprocess
import time
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests import browser as b
from tests.browser import add_fighter, photograph, press, type_dice
from workbench.workspace.layout import lay_out

README = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")


def run(*words):
    done = subprocess.run([b.WORKBENCH, *words], capture_output=True, encoding="utf-8")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stdout + done.stderr
    return done.stdout


def soon(holds):
    for _ in range(300):
        if holds():
            return True
        time.sleep(0.1)
    return False


def opened(server):
    assert soon(lambda: server.opened.exists() and server.opened.stat().st_size)
    return server.opened.read_text(encoding="utf-8").strip()


def kernels(server):
    children = psutil.Process(server.process.pid).children()
    return [each for each in children if each.status() != psutil.STATUS_ZOMBIE and "ipykernel" in str(each.cmdline())]


@pytest.mark.slow
def test_a_newcomer_plays_a_fight_and_gets_a_report_on_it(chromium, home):
    with b.started(home, "play") as server:
        assert opened(server) == server.printed
        page = b.new_page(chromium)
        page.goto(server.printed)
        stepper = page.locator(".wb-stepper:visible")
        add_fighter(stepper, 0, "Brawler")
        add_fighter(stepper, 1, "Guard")
        press(stepper, "Start the fight")
        type_dice(page, stepper, "2", "1")
        expect(stepper).to_contain_text("Does Guard defend?")
        stepper.get_by_placeholder("A note on this moment").press_sequentially("Guns feel unfair\n")
        expect(stepper.locator(".wb-story")).to_contain_text("Guns feel unfair")
        photograph(page, "play-attack")
        press(stepper, "To the end")
        expect(stepper).to_contain_text("How was it?")
        ending = stepper.locator(".wb-prompt").inner_text()

        stepper.get_by_placeholder("A note on this moment").fill("Typed and not saved")
        time.sleep(0.5)
        page.reload()
        expect(stepper.locator(".wb-offer")).to_contain_text(ending)
        assert soon(lambda: len(kernels(server)) == 1), "a reload leaves its kernel running"
        photograph(page, "play-recent")
        press(stepper, "Open")
        note = stepper.get_by_placeholder("A note on this moment")
        expect(note).to_have_value("Typed and not saved")
        note.press("Enter")
        expect(stepper.locator(".wb-story")).to_contain_text("Typed and not saved")
        time.sleep(0.5)
        stepper.get_by_placeholder("Player").fill("Player A")
        stepper.get_by_placeholder("Anything else?").fill("Over too soon")
        photograph(page, "play-debrief")
        press(stepper, "Save debrief")
        expect(stepper).to_contain_text("Thank you, Player A")

        assert page.evaluate("document.querySelector('.wb-silence').dataset.beat") != "0"
        expect(page.locator(".wb-silence")).to_be_hidden()
        kernels(server)[0].kill()
        expect(page.get_by_text("This page has lost touch")).to_be_visible()
        photograph(page, "play-lost")
        page.close()

    written = re.search(r"Wrote (.*)\.\n", run("report", "playtest-logs"))[1]
    report = (home / written).read_text(encoding="utf-8")
    assert [
        words for words in ("Guns feel unfair", "Typed and not saved", "Over too soon", ending) if words not in report
    ] == []
    assert "1 of 1 replay" in run("check", "playtest-logs")


@pytest.mark.slow
def test_lab_opens_on_the_start_notebook(chromium, home):
    with b.started(home, "lab") as server:
        for address in (opened(server), server.printed):
            page = b.new_page(chromium)
            page.goto(address)
            expect(page.get_by_role("heading", name="Build two characters").first).to_be_visible()
            page.close()


@pytest.mark.slow
def test_the_other_commands(home):
    lay_out(home)
    assert "9 fights" in run("report", "playtest-logs/examples")
    run("report", "playtest-logs/examples", "--no-player-names", "--tables", "tables")
    assert "9 of 9 replay" in run("check", "playtest-logs/examples")
    assert "start.html" in run("export", "notebooks/start.ipynb")
    # The shipped notebooks are run by the test command itself, and a new game's by test_workspace.py.
    listed = set(
        re.findall(r"`(?:workbench )?([a-z-]+)[^`]*`", "".join(re.findall(r"(?m)^\| (`workbench [^|]*)", README)))
    )
    assert listed == set(re.findall(r"(?m)^    ([a-z-]+)\s", run("--help")))
