"""Spreadsheets of characters in the panels and the kit."""

from pathlib import Path

import ipywidgets as w
import pytest
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from tests.core.test_lists import workbook, written
from tests.tiny import tiny
from tests.widgets.driving import box, button, field, inside, pick, shown
from workbench.core.errors import BadInput
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.kit.bundled_files import bundle_files

KINDS = ["Hobgoblin", "Goblin", "Ancient Red Dragon", "Orc", "Ogre", "Imp", "Wolf", "Skeleton", "Bandit", "Troll"]
NAMES = [f"{kind} {rank}" for kind in KINDS for rank in range(1, 41)]


def bestiary():
    lines = ["name,hp,tactic", *(f"{name},7," for name in NAMES), "<b>Blob</b>,lots,", "Sneak,3,sly"]
    return written("\n".join(lines), "characters/tiny/monsters.csv")


def matches(panel):
    return [each.description for each in inside(inside(panel, css="wb-matches")[0], w.Button)]


def test_the_builder_lists_bad_rows_and_leaves_the_spreadsheet_alone():
    game, _, _ = tiny()
    before = (file := bestiary()).read_bytes()
    panel = wb.builder(game.Rules())
    assert all(part in shown(panel) for part in ("2 things", "line 402", "&lt;b&gt;Blob", "line 403", "sly"))
    pick(panel, "Orc 3")
    assert button(panel, "Delete").layout.display == "none"
    field(panel, "hp").value = "9"
    button(panel, "Save character").click()
    assert game.Character.load("characters/tiny/orc-3.toml").hp == 9
    assert file.read_bytes() == before
    box(panel, "Search 402").value = "orc 3 csv"
    assert matches(panel) == ["Orc 3 (monsters.csv)"]


def test_a_search_finds_a_fighter_and_stays_for_the_next():
    game, _, _ = tiny()
    bestiary()
    panel = wb.stepper(game.Rules())
    box(panel, "Search 401").value = "GOB 12"
    assert matches(panel) == ["Goblin 12", "Hobgoblin 12"]
    for _ in range(2):
        button(panel, "Goblin 12").click()
    assert [chip.description for chip in inside(panel, css="wb-chip")] == ["Goblin 12  ✕"] * 2
    box(panel, "Search 401").value = "lich"
    assert "No name has" in shown(panel)


def test_the_game_master_searches_for_a_newcomer():
    game, hero, orc = tiny()
    bestiary()
    panel = wb.stepper(wb.Fight(game.Rules(), hero, orc))
    button(panel, "Game master").click()
    pick(panel, "Add a fighter")
    box(panel, "Search 401").value = "troll 4"
    button(panel, "Troll 40").click()
    button(panel, "Apply").click()
    assert panel.fight.finish().fighters[-1].name == "Troll 40"


@pytest.mark.slow
def test_a_kit_carries_workbooks_converted(home):
    workbook("games/gear.xlsx", Gear=[["name", "cost"], ["Axe", 3]])
    workbook("characters/tiny/foes.xlsx", Foes=[["Foe", "hp"], ["Rat", 2], ["Bat", 0], ["Cat", 4]])
    written('Foe = "name"', "characters/tiny/foes.columns.toml")
    tiny(
        top="from pathlib import Path\nclass Gear(Row):\n    cost: int = entry(1, 'Cost')",
        rules="gear: tuple[Gear, ...] = filled(read_table(Path(__file__).with_name('gear.xlsx'), Gear), 'Gear')",
        damage="rules.gear[0].cost",
    )
    bundle = bundle_files(recipe_for("tiny", encounters=["Rat v 2 Cat"]), home, [])
    assert bundle.report.characters == ["Rat", "Cat"]
    assert [fault[:45] for fault in bundle.report.faults] == ["Left out of the roster: foes.xlsx, row 3: hp "]
    assert Path("games/gear.xlsx").read_bytes()[:2] == b"PK" != bundle.files["home/games/gear.xlsx"][:2]
    assert recipe_for("tiny", characters=["foes"]).characters == ["characters/tiny/foes.xlsx"]
    with pytest.raises(BadInput, match="goes in whole"):
        recipe_for("tiny", characters=["Rat"])


@pytest.mark.slow
def test_four_hundred_monsters_on_a_phone(chromium, home):
    tiny()
    bestiary()
    with b.started(home, "play") as server:
        page = b.new_page(chromium, viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
        page.set_default_timeout(120_000)
        page.goto(server.printed)
        page.locator(".wb-toolbar select").first.select_option(label="tiny")
        for at, (search, name) in enumerate([("drag", "Ancient Red Dragon 2"), ("gob 12", "Goblin 12")]):
            side = page.locator(f".wb-stepper:visible .wb-side-{at}")
            side.get_by_placeholder("Search 401 characters").press_sequentially(search)
            b.press(side, name)
            expect(side.locator(".wb-chip").last).to_contain_text(name)
            assert side.evaluate("side => side.scrollWidth <= side.clientWidth")
        b.photograph(page, "phone-long-roster")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        b.press(page, "Start the fight")
        b.press(page, "Game master")
        b.press(page, "Add a fighter")
        page.locator(".wb-stepper:visible").get_by_placeholder("Search 401 characters").fill("troll 4")
        b.press(page, "Troll 40")
        b.photograph(page, "phone-long-roster-game-master")
        b.press(page, "Characters")
        builder = page.locator(".wb-builder:visible")
        builder.get_by_placeholder("Search 401 characters").fill("orc")
        b.press(builder, "Orc 3")
        expect(builder.locator(".wb-field-name input")).to_have_value("Orc 3")
        builder.locator("summary").first.click()
        b.photograph(page, "phone-long-roster-builder")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.close()
