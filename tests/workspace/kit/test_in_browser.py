"""A kit from the designer's command to their report, in Chromium, on a phone's screen."""

import io
import re
import zipfile
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import add_fighter, answer, need, photograph, press, set_field
from tests.workspace.kit import designer
from tests.workspace.kit.driving import PHONE, fits, opened, sent
from workbench.cli import main
from workbench.workspace.kit import building

pytestmark = pytest.mark.slow
UPDATED = """async () => {
    const keeper = (await (await navigator.serviceWorker.ready).update()).installing;
    while (!["activated", "redundant"].includes(keeper.state)) await new Promise((go) => setTimeout(go, 100));
    return (await caches.keys()).length;
}"""
NO_STORAGE = """() => {
    IDBDatabase.prototype.transaction = () => { throw new DOMException("", "QuotaExceededError"); };
}"""


def tap(page, *keys):
    for key in keys:
        page.locator(".wb-keys").get_by_role("button", name=key, exact=True).tap()


def spied_on(monkeypatch, name):
    real, calls = getattr(building, name), []
    monkeypatch.setattr(building, name, lambda *given: calls.append(given) or real(*given))
    return calls


def check_contents(folder, said):
    assert sum(file.stat().st_size for file in folder.rglob("*.*")) < 25e6
    with zipfile.ZipFile(folder.with_suffix(".zip")) as site:
        assert set(site.namelist()) == {file.relative_to(folder).as_posix() for file in folder.rglob("*.*")}
        with zipfile.ZipFile(io.BytesIO(site.read(next(n for n in site.namelist() if "game.zip" in n)))) as game:
            assert [name[5:] for name in game.namelist() if name.startswith("home/")] == designer.CARRIED
            assert not any(designer.SECRET.encode() in game.read(name) for name in game.namelist())
            assert not any("workbench/games/" in name for name in game.namelist())
    assert [name for name in designer.CARRIED if name not in said] == []
    notices = (folder / "notices.txt").read_text(encoding="utf-8-sig")
    assert "It is not in" not in notices and "ahash" in notices
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in notices and "Mozilla Public License Version 2.0" in notices
    [script] = folder.glob("runtime-*/widgets.js")
    named = re.findall(r"see (\S+\.LICENSE\.txt)", script.read_text(encoding="utf-8"))
    assert named and all(script.with_name(name).exists() for name in named)


def test_an_evening_from_a_link(home, chromium, hosting, monkeypatch, capsys):
    need("npm")
    designer.lay_out()
    folder, made = home / "site" / "some" / "kit", spied_on(monkeypatch, "site_files")
    assert main(["kit", "mine", "--to", str(folder), "--send-to", "Ada", *designer.OPTIONS]) == 0
    check_contents(folder, capsys.readouterr().out)
    recipe, *rest = made[0]
    rules = recipe.follow().rules
    phone, asked = chromium.new_context(**PHONE), []
    phone.on("request", lambda request: asked.append(request.url))
    phone.set_default_timeout(60_000)

    with hosting(home / "site") as port:
        (page := phone.new_page()).goto(f"http://127.0.0.1:{port}/some/kit/")
        expect(page.get_by_role("progressbar")).to_be_visible()
        opened(page)
        expect(page.locator("#tonight")).to_contain_text("Is <b>wild</b> worth it?")
        expect(page.locator(".wb-side .wb-chip")).to_contain_text(["Zoë", "Duellist"])
        assert fits(page) and len(page.frames) == 1
        expect(page.locator(".bk-welcome")).to_contain_text("Take turns attacking")
        photograph(page, "kit-how-to-play")
        press(page, "Characters")
        set_field(page, "name", "Spinner")
        press(page, "Save character")
        expect(page.get_by_text("Spinner can now be picked")).to_be_visible()
        press(page, "Rules")
        expect(page.locator("#book-damage").get_by_text("House rule for damage.")).to_be_visible()
        page.get_by_role("link", name="Summary").click()
        expect(page.get_by_role("heading", name="Summary")).to_be_in_viewport()
        photograph(page, "kit-rulebook")
        page.get_by_text("Settings, for designers").click()
        expect(page.get_by_text("House rule in Python: damage")).to_be_visible()
        assert fits(page)
        press(page, "Fight")
        press(page, "Start the fight")
        answer(page, "Careful")
        tap(page, "6")
        press(page, "Enter the dice")
        expect(page.get_by_role("alert")).to_contain_text("too few")  # and not a total of 6
        tap(page, "2", "Rub out", "5")
        expect(page.locator(".wb-dice input")).to_have_value("[6 5]")
        photograph(page, "kit-dice")
        assert fits(page)
        expect(page.locator("#offline")).to_have_text("Ready to play offline.")

        # A newer kit is put up in mid-fight, and the browser comes to look for it.
        newer = replace(recipe, headings={"playtest": "Summer", "tonight": "And now?"})
        building.write_site(folder, building.site_files(newer, *rest))
        assert "And now?" in page.evaluate("fetch('./').then((response) => response.text())")
        assert page.evaluate(UPDATED) == 1
        answer(page, "Enter the dice")
        page.get_by_placeholder("A note on this moment").fill("not yet pinned")

    # The host is gone.
    phone.set_offline(True)
    page.reload()
    expect(page.get_by_role("progressbar")).to_be_visible()
    opened(page)
    expect(page.locator("#tonight")).to_contain_text("And now?")
    expect(page.locator(".wb-offer")).to_contain_text("Spring")
    expect(page.locator("#logs")).to_have_text("1 fight not sent")
    press(page, "Resume")
    expect(page.locator(".wb-dice input")).to_have_count(1)
    expect(page.get_by_placeholder("A note on this moment")).to_have_value("not yet pinned")
    page.get_by_placeholder("A note on this moment").press("Enter")
    expect(page.get_by_placeholder("A note on this moment")).to_have_value("")
    page.get_by_placeholder("A note on this moment").fill("on the train")
    page.keyboard.press("Enter")
    expect(page.locator(".wb-story")).to_contain_text("on the train")
    press(page, "To the end")
    page.get_by_placeholder("Anything else?").fill("typed, and never saved")
    first = sent(page, home)
    expect(page.locator("#logs")).to_have_text("1 fight, all downloaded")

    assert main(["check", str(first), "--house-rules", "house.py"]) == 0
    assert main(["report", str(first)]) == 0
    report = (home / "playtest-report.html").read_text(encoding="utf-8")
    assert "on the train" in report and "typed, and never saved" in report and "not yet pinned" in report
    with zipfile.ZipFile(first) as archive:
        [log] = [archive.extract(name, home / "back") for name in archive.namelist()]
    assert list(wb.read_logs(log).fights.version) == [rules.version]
    fight = wb.Fight.resume(log, rules)
    story = fight.story
    fight.undo(fight.steps - 3)
    assert fight.finish().story == story and fight.steps > 20  # so the browser's dice are the desktop's

    page.workers[0].evaluate(NO_STORAGE)
    press(page, "New fight")
    press(page, "Start the fight")
    press(page, "To the end")
    expect(page.locator("#warnings")).to_contain_text("This browser is not storing your fights")
    assert len(wb.read_logs(sent(page, home)).fights) == 2

    press(page, "New fight")
    add_fighter(page, 0, "Spinner")
    press(page, "Start the fight")
    expect(page.locator(".wb-message")).to_contain_text(["Is it an endless loop?"])
    assert {url.split("/")[2] for url in asked if not url.startswith("data:")} == {f"127.0.0.1:{port}"}
    phone.close()
