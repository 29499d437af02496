"""A kit in Chromium whose game has workbooks and effects."""

import pytest
from playwright.sync_api import expect

from tests.browser import need, photograph, press
from tests.core.test_lists import workbook
from tests.tiny import tiny
from tests.widgets.test_long_rosters import NAMES
from tests.workspace.kit.driving import PHONE, fits, opened
from workbench.cli import main


@pytest.mark.slow
def test_a_monster_from_a_workbook_fights_in_the_browser(home, chromium, hosting, capsys):
    need("npm")
    workbook("games/curses.xlsx", Curses=[["name", "turns"], ["cursed", 3]])
    workbook("characters/tiny/foes.xlsx", Foes=[["name", "hp"], *([name, 60] for name in NAMES), ["Blob", "lots"]])
    tiny(
        top="from pathlib import Path\nclass Curse(Row):\n    turns: int = entry(1, 'Turns')",
        rules="curses: tuple[Curse, ...] = filled(read_table(Path(__file__).with_name('curses.xlsx'), Curse), 'All')",
        fighter="effects: Effects = tracked(Effects())",
        before="""foe.effects.add(rules.curses[0].name, rules.curses[0].turns, me)
    me.effects.add("reckless", until_start_of=me)""",
    )
    assert main(["kit", "tiny", "--to", str(home / "site" / "kit")]) == 0
    assert "Left out of the roster: foes.xlsx, row 402" in capsys.readouterr().out
    with hosting(home / "site") as port:
        page = chromium.new_context(**PHONE).new_page()
        page.set_default_timeout(60_000)
        page.goto(f"http://127.0.0.1:{port}/kit/")
        opened(page)
        for at, name in enumerate(["Ancient Red Dragon 7", "Imp 12"]):
            side = page.locator(f".wb-stepper:visible .wb-side-{at}")
            side.get_by_placeholder("Search 400 characters").press_sequentially(name[-6:])
            press(side, name)
            expect(side.locator(".wb-chip").last).to_contain_text(name)
        photograph(page, "kit-long-roster")
        press(page, "Start the fight")
        expect(page.locator(".wb-cards")).to_contain_text("cursed (from Ancient Red Dragon 7, 3 turns)")
        photograph(page, "kit-effects")
        assert fits(page)
        page.close()
