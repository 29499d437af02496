"""Several designers' kits on one origin, and a kit in a host's frame, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser import need, photograph, press
from tests.workspace.kit.designer import write
from tests.workspace.kit.driving import PHONE, fits, logs_in, opened, pin_note, sent, start_fight
from tests.workspace.kit.firefox import until
from tests.workspace.kit.shared_host import CACHED_UPLOADS, READ_RELEASED, RELEASED, RESTORE_RELEASED, upload

pytestmark = pytest.mark.slow
RELEASED_LOGS = {file["name"].split("/")[1]: file["data"] for file in RELEASED["files"] if ".csv" in file["name"]}


@pytest.fixture
def phone():
    """Playwright turns off the separate storage of frames, which real browsers have. The last such flag wins."""
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-gpu", "--disable-features=Translate"]
        browser = playwright.chromium.launch(executable_path=need("chromium"), args=flags)
        context = browser.new_context(**PHONE)
        context.set_default_timeout(90_000)
        yield context
        browser.close()


@pytest.fixture
def port(home, hosting):
    (home / "site").mkdir()
    with hosting(home / "site") as port:
        yield port


def visit(page, port, name):
    page.goto(f"http://127.0.0.1:{port}/html/{name}/")
    opened(page)
    expect(page.locator("#offline")).to_have_text("Ready to play offline.", timeout=90_000)


def test_two_designers_are_kept_apart_and_a_republished_kit_finds_its_own(home, phone, port):
    upload(home / "site", "ada-1", home / "ada")
    upload(home / "site", "ben", home / "ben")
    shutil.copytree(home / "ada", home / "clone")
    write(home / "clone/dear.toml", "attack_cost = 5")
    upload(home / "site", "ada-2", home / "clone", "--variant", "dear.toml")
    page = phone.new_page()
    for name in ("ada-1", "ben"):
        visit(page, port, name)
        expect(page.locator("#logs")).to_have_text("No fights yet")
        expect(page.get_by_role("dialog")).to_have_count(0)
        start_fight(page)
        pin_note(page, f"only for {name}")
    [bens] = logs_in(sent(page, home, "whoever")).values()
    assert "only for ben" in bens and page.evaluate(CACHED_UPLOADS) == ["ada-1", "ben"]

    visit(page, port, "ada-2")
    [adas] = logs_in(sent(page, home, "whoever")).values()
    assert "only for ada-1" in adas and page.evaluate(CACHED_UPLOADS) == ["ada-2", "ben"]
    assert page.evaluate("navigator.serviceWorker.getRegistrations().then((all) => all.length)") == 2
    assert page.evaluate("indexedDB.databases().then((all) => all.map((each) => each.version))") == [2]

    # The service worker outlives its cache, so the page must not take its word that the kit is kept.
    page.evaluate("caches.keys().then((names) => caches.delete(names.find((name) => name.includes('/ben/'))))")
    visit(page, port, "ben")
    phone.set_offline(True)
    visit(page, port, "ben")
    expect(page.locator("#logs")).to_have_text("1 fight, all downloaded")


def test_the_player_says_whose_the_fights_of_a_released_kit_are(home, phone, port):
    upload(home / "site", "ada", home / "ada", "--send-to", "Ada")
    upload(home / "site", "ben", home / "ben", "--send-to", "Ben")
    write(home / "site/html/released/kit.json", "{}")
    (page := phone.new_page()).goto(f"http://127.0.0.1:{port}/blank.html")
    page.evaluate(RESTORE_RELEASED, RELEASED)

    visit(page, port, "ada")
    expect(page.locator("#claims li")).to_contain_text(["unfinished", "Spring", "Character: Zoë"])
    expect(page.locator("#logs")).to_have_text("No fights yet")
    page.get_by_label("unfinished").check()
    page.get_by_label("Zoë").check()
    photograph(page, "kit-claims")
    assert fits(page)
    press(page, "Bring in 2 of 3")
    expect(page.locator(".wb-side-0 select").first).to_contain_text("Zoë")
    [(name, log)] = logs_in(sent(page, home)).items()
    assert log == RELEASED_LOGS[name]
    press(page, "Resume")
    expect(page.locator(".wb-story")).to_contain_text("on the train")
    pin_note(page, "and at home")
    assert page.evaluate(CACHED_UPLOADS) == ["ada", "released"]  # It is still online, and may be someone else's.

    shutil.rmtree(home / "site/html/released")
    visit(page, port, "ben")
    expect(page.locator("#claims li")).to_have_count(1)
    press(page, "Tick all")
    press(page, "Bring in 1 of 1")
    assert logs_in(sent(page, home, "Ben")) == {each: log for each, log in RELEASED_LOGS.items() if each != name}
    assert page.evaluate(CACHED_UPLOADS) == ["ada", "ben"]
    assert page.evaluate(READ_RELEASED, RELEASED) == RELEASED["files"]


def test_a_frame_offers_its_own_tab_which_gets_the_fights_that_the_frame_could_not_send(home, phone, port):
    upload(home / "site", "ada", home / "ada", "--send-to", "Ada")
    (page := phone.new_page()).goto(f"http://localhost:{port}/ada-strict.html")
    expect(page.frame_locator("iframe").get_by_role("link", name="Play in its own tab")).to_be_visible()
    frame = page.frames[1]
    frame.evaluate(RESTORE_RELEASED, RELEASED)
    assert not page.workers
    photograph(page, "kit-frame")
    press(frame, "Play here instead")
    opened(frame)
    press(frame, "Later")
    expect(frame.locator("#offline")).to_contain_text("needs a connection", timeout=90_000)
    start_fight(frame)
    pin_note(frame, "in the frame")

    downloads = []
    page.on("download", lambda download: downloads.append(download))
    press(frame, "Send logs")
    expect(frame.get_by_text("among your downloads?")).to_be_visible()
    photograph(page, "kit-download")
    press(frame, "No")
    expect(frame.locator("#logs")).to_have_text("1 fight not sent")
    assert not downloads

    (probe := phone.new_page()).goto(f"http://127.0.0.1:{port}/blank.html")
    assert probe.evaluate("indexedDB.databases()") == []  # So a tab does not simply share the frame's storage.
    with phone.expect_page() as popup:
        frame.get_by_role("dialog").get_by_role("link", name="a tab of its own").click()
    tab = opened(popup.value)
    expect(tab.locator("#logs")).to_have_text("1 fight not sent")
    press(tab, "Tick all")
    press(tab, "Bring in 3 of 3")
    logs = logs_in(sent(tab, home))
    assert len(logs) == 3 and RELEASED_LOGS.items() < logs.items() and "in the frame" in "".join(logs.values())
    expect(tab.locator("#offline")).to_have_text("Ready to play offline.", timeout=90_000)
    page.reload()
    expect(page.frame_locator("iframe").get_by_text("fights that are stored here will come with you.")).to_be_visible()
    page.frames[1].evaluate(RESTORE_RELEASED, RELEASED)
    page.reload()
    until(lambda: page.frames[1].evaluate(CACHED_UPLOADS) == ["ada"], "the frame's old copy to go")
