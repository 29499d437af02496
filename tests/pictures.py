"""Retakes the manual's pictures: `python -m tests.pictures`, or add some of the names in PARTS for only those."""

import contextlib
import io
import sys
import tempfile
import threading
import time
from functools import partial
from http.server import ThreadingHTTPServer
from pathlib import Path

from PIL import Image
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from tests import manual
from tests.workspace.kit import driving
from tests.workspace.kit.conftest import Host
from workbench import cli
from workbench.analysis.display import pages
from workbench.workspace.new_game import new_game

DOCS = manual.ROOT / "docs"
LOBBY = ["--encounter", "Lobby: Rebel, Hacker v 3 Guard"]
NARROW = {"width": 860, "height": 900}


def keep(png, name):
    """A palette makes the file a third of the size."""
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        DOCS / name, optimize=True
    )


def drawn(result):
    result.figure().savefig(png := io.BytesIO(), dpi=110)
    return png.getvalue()


def between(page, top, bottom):
    """Photograph the page from the top of one element to the foot of another."""
    first, last = page.locator(top).first.bounding_box(), page.locator(bottom).first.bounding_box()
    y = max(0, first["y"] - 12)
    clip = {"x": 0, "y": y, "width": page.viewport_size["width"], "height": last["y"] + last["height"] + 10 - y}
    return page.screenshot(clip=clip, full_page=True)


def tutorial(browser):
    wrong, values = manual.follow(manual.TUTORIAL)
    assert wrong == []
    page = b.new_page(browser, viewport=NARROW)
    for name, call in {"duel": "wb.simulate", "checkup": "wb.checkup", "impact": "wb.impact"}.items():
        result = next(value for line, value in values if line.startswith(call))
        page.set_content(pages.page(name, result.to_html()))
        keep(between(page, "body > div", ".wb-finding" if name == "checkup" else "body > div"), f"tutorial/{name}.png")
    playtest(browser)


def playtest(browser):
    page = b.new_page(browser, viewport=NARROW)
    page.goto(Path("tourney-packet.html").resolve().as_uri())
    keep(between(page, "#book-careful-or-wild", "#book-the-attack"), "tutorial/rulebook.png")

    with b.started(Path.cwd(), "play", "tourney") as server:
        page.goto(server.printed)
        stepper = page.locator(".wb-stepper:visible")
        b.press(stepper, "Start the fight")
        for swing, rolls in [("Careful", ["3 4", "5"]), ("Wild", ["4 5", "6"]), ("Careful", ["1 2"])]:
            expect(stepper.locator(".wb-prompt")).to_contain_text("swing")
            time.sleep(0.5)
            stepper.locator(".wb-answers").get_by_role("button", name=swing).first.click()
            for topic, roll in zip(["attack", "damage"], rolls, strict=False):
                expect(stepper.locator(".wb-prompt")).to_contain_text(f"for {topic}")
                time.sleep(0.5)
                b.type_dice(page, stepper, roll)
        expect(stepper.locator(".wb-prompt")).to_contain_text("swing")
        stepper.get_by_placeholder("A note on this moment").fill("One wild blow took 14 of 15 health. Too much?")
        b.press(stepper, "Broken")
        expect(stepper.locator(".wb-story")).to_contain_text("Too much?")
        keep(stepper.screenshot(), "tutorial/play.png")
        b.press(stepper, "To the end")
        expect(stepper).to_contain_text("How was it?")
        page.goto("about:blank")

    assert not cli.main(["report", "playtest-logs"])
    page.goto(Path("playtest-report.html").resolve().as_uri())
    keep(between(page, "h1", "*:has(+ #versions)"), "tutorial/report.png")


PANELS = {
    "stepper": """
import workbench as wb
from workbench.games import matrix

rules, roster = matrix.Rules(), matrix.roster
fight = wb.Fight(rules, [roster["Adept"], roster["Rebel"], roster["Hacker"]], [roster["Guard"]] * 3, seed=11)
while not (fight.steps > 20 and fight.question.topic == "action"):
    fight.auto()
wb.stepper(fight)""",
    "builder": 'wb.builder(rules, roster["Rebel"])',
    "encounter": """
skirmish = wb.load_game("skirmish")
wb.encounter(skirmish.Rules(), list(skirmish.HEROES), [*[skirmish.roster["Goblin"]] * 5, skirmish.roster["Ogre"]])""",
}


def panels(browser):
    new_game(Path.cwd(), "skirmish", "d20")
    b.write_notebook(Path("notebooks/panels.ipynb"), *PANELS.values())
    with b.served(Path.cwd(), "lab") as url:
        page = b.new_page(browser)
        b.open_notebook(page, url, "notebooks/panels.ipynb")
        b.run_all(page)
        assert not page.locator("[data-mime-type$=stderr]").all_inner_texts()
        expect(page.locator(".wb-encounter")).to_contain_text("of 20,000 fights", timeout=120_000)
        for name in PANELS:
            keep(page.locator(f".wb-{name}").screenshot(), f"{name}.png")
        page.close()

    game = wb.load_game("skirmish")
    foes = [*[game.roster["Goblin"]] * 5, game.roster["Ogre"]]
    keep(drawn(wb.simulate(game.Rules(), list(game.HEROES), foes, fights=20_000).figures), "figures.png")


def levels(browser):
    page = next(each for each in DOCS.glob("*.md") if "(levels.png)" in each.read_text(encoding="utf-8"))
    swept = next(value for line, value in manual.follow(page)[1] if line == "result")
    keep(drawn(swept), "levels.png")


def kit(browser):
    assert not cli.main(["kit", "matrix", "--to", "kit", "--tonight", "Is dodging too cheap?", *LOBBY])
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory="kit")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = b.new_page(browser, **driving.PHONE)
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        screens = [driving.opened(page).screenshot()]
        driving.start_fight(page)
        for prompt in ("do?", "Roll for attack"):
            while prompt not in page.locator(".wb-prompt").first.inner_text():
                b.press(page, "One step")
                time.sleep(1)
            page.evaluate("scrollTo(0, 0)")
            time.sleep(1)
            screens.append(page.screenshot())
        server.shutdown()
    strip, png = Image.new("RGB", (3 * 410 - 20, 800), "#8890a0"), io.BytesIO()
    for at, screen in enumerate(screens):
        strip.paste(Image.open(io.BytesIO(screen)), (at * 410, 0))
    strip.save(png, "png")
    keep(png.getvalue(), "kit.png")


PARTS = {"tutorial": tutorial, "panels": panels, "levels": levels, "kit": kit}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch, b.chromium() as opened:
            (home := Path(scratch, "home")).mkdir()
            with contextlib.chdir(home):
                PARTS[part](opened)
