"""A playtester's drafts, fights and characters, through reloads and a newer kit, on a phone's screen."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import workbench as wb
from tests.browser import add_fighter, need, photograph, press, set_field
from tests.workspace.kit.designer import write
from tests.workspace.kit.driving import PHONE, fits, logs_in, opened, sent, start_fight
from workbench.cli import main
from workbench.workspace.new_game import new_game

pytestmark = pytest.mark.slow
SWITCH_APPS = """() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    delete document.hidden;
    document.dispatchEvent(new Event("visibilitychange"));
}"""
ENCOUNTERS = """
import workbench as wb

mine = wb.load_game("mine")
knight, duellist = mine.roster["Knight"], mine.roster["Duellist"]
western, garbled = (mine.Character.load(f"tables/{name}.toml") for name in ("western", "garbled"))
encounters = {"Gate": [[knight], [duellist]], "Day": wb.Adventure([knight], western, garbled)}
"""


def publish(*options):
    need("npm")
    assert main(["kit", "mine", "--to", "site", "--send-to", "Ada", "--encounter", "night.py", *options]) == 0


def test_nothing_is_lost_to_a_reload_or_to_a_newer_kit(home, chromium, hosting):
    game, _ = new_game(home, "mine", "duel")
    write("night.py", ENCOUNTERS)
    write("tables/garbled.toml", 'name = "Éowyn Müller"'.encode("utf-8-sig").decode("cp1252"))
    Path("tables/western.toml").write_bytes('name = "Zoë"'.encode("cp1252"))
    write("hardy.toml", 'name = "hardy"\nhealth = 31')
    publish("--tonight", "The old question")
    with hosting(home / "site") as port, chromium.new_context(**PHONE) as phone:
        phone.set_default_timeout(90_000)
        (page := phone.new_page()).goto(f"http://127.0.0.1:{port}/")
        opened(page)
        press(page, "Characters")
        set_field(page, "name", "Mira")
        press(page, "Save character")
        expect(page.get_by_text("Mira can now be picked")).to_be_visible()
        set_field(page, "name", "Half built")
        press(page, "Fight")
        start_fight(page)
        press(page.locator(".wb-answers"), "Careful")
        press(page, "To the end")
        expect(page.get_by_placeholder("Anything else?")).to_be_in_viewport(timeout=90_000)
        press(page.locator(".wb-rating-fun"), "4")
        expect(page.get_by_role("button", name="Save debrief")).to_be_in_viewport(ratio=1)
        photograph(page, "kit-debrief")
        assert fits(page)
        page.evaluate(SWITCH_APPS)
        page.get_by_placeholder("Anything else?").fill("half a thought")

        page.reload()
        opened(page)
        press(page, "Characters")
        expect(page.locator(".wb-field-name input").first).to_have_value("Half built")
        press(page, "Fight")
        press(page, "Open")
        expect(page.get_by_placeholder("Anything else?")).to_have_value("half a thought")
        expect(page.locator(".wb-debrief")).not_to_contain_text("someone")
        page.get_by_placeholder("Player").fill("Sam")

        publish("--tonight", "The new question", "--variant", "hardy.toml")
        page.reload()
        opened(page)
        expect(page.locator("#tonight")).to_contain_text("The new question")
        [debrief] = wb.read_logs(sent(page, home)).events.query("kind == 'debrief'").itertuples()
        assert (debrief.player, debrief.text) == ("Sam", "half a thought")
        press(page, "Open")
        press(page, "New fight")
        expect(page.get_by_text("The next one uses the current rules")).to_be_visible()
        add_fighter(page, 0, "Mira")
        photograph(page, "kit-set-out")
        assert fits(page)
        press(page, "Set out: Day")
        expect(page.locator(".wb-card")).to_contain_text(["Knight", "Mira", "Zoë"])
        press(page, "To the end")
        [log] = [log for log in logs_in(sent(page, home)).values() if "Mira" in log]
        assert "The new question" in log and ",hardy," in log
        assert r"\\u00c9owyn M\\u00fcller" in log  # The garbled name was repaired. The plan holds it as JSON.

        write(game, game.read_text(encoding="utf-8").replace("agility", "grace"))
        publish()
        page.reload()
        opened(page)
        press(page, "Characters")
        expect(page.get_by_text("Mira needs mending")).to_contain_text("agility")
        press(page, "Mend Mira")
        press(page, "Discard them")  # The half-built character is still in the form.
        expect(page.locator(".wb-field-name input").first).to_have_value("Mira")
        page.wait_for_timeout(500)  # No person picks from a list while the form is still being drawn.
        photograph(page, "kit-mending")
        assert fits(page)
        page.locator(".wb-leftover select").select_option(label="Grace")
        expect(page.locator(".wb-leftover")).to_have_count(0)
        press(page, "Save character")
        expect(page.get_by_text("Mira can now be picked")).to_be_visible()
