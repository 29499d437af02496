"""Rows of subclasses in the rule editor and in the story."""

import ipywidgets as w
import pytest
from playwright.sync_api import expect

import workbench as wb
from tests import browser as b
from tests.feats import HOUSE, brawl, keen
from tests.widgets.driving import box, button, field, inside, pick, shown
from tests.widgets.test_forms_in_browser import clipped
from workbench.core import find


def test_the_editor_has_each_classs_own_fields_and_can_change_a_class():
    game, rules, *sides = brawl()
    house = rules.with_row(keen(game)(name="keen"))
    editor = wb.rule_editor(house, *sides, fights=100)
    try:
        assert editor.rules == house
        pick(editor, "keen")
        field(editor, "more").value = "7"
        assert "Add 7 and 0." in shown(editor) and not inside(editor, css="wb-field-stops")
        button(editor, "+ Row").click()
        field(editor, "uses").value = "1"
        field(editor, "row_class", w.Dropdown).value = "Parry"
        assert editor.rules.feats[-2].more == 7 and editor.rules.feats[-1] == game.Parry(name="New 1", uses=1)
        box(editor, "Name this variant").value = "keener"
        button(editor, "Save variant").click()
        assert find(game.Rules.load("keener", house).feats, "keen").more == 7
    finally:
        editor.close()
    stepper = wb.stepper(rules, log=None)
    pick(stepper, "Rules: keener (needs its house rules)")
    assert "no row class" not in shown(stepper)


def test_the_story_shows_a_rows_text():
    game, rules, bruiser, fencer = brawl()
    fight = wb.Fight(rules.with_row(game.Parry(name="parry", stops=1)), bruiser, fencer, seed=1, log=None).finish()
    assert "you may stop 1 of the damage.</span>" in shown(wb.stepper(fight))


@pytest.mark.slow
def test_a_feat_from_a_cell_is_edited_in_lab(chromium, home):
    brawl()
    b.write_notebook(
        home / "feats.ipynb",
        HOUSE.replace("BONUS", "0"),
        "wb.rule_editor(rules, fights=100)",
        "wb.reference(rules)",
    )
    with b.served(home, "lab") as url:
        page = b.new_page(chromium)
        b.open_notebook(page, url, "feats.ipynb")
        b.run_all(page)
        editor = page.locator(".wb-editor")
        editor.locator(".wb-field-feats select").first.select_option(label="desperate")
        b.set_field(editor, "below", 12)
        expect(editor).to_contain_text("while you have 12 hit points or fewer")
        expect(editor).to_contain_text("desperate has below 12 instead of 8")
        b.photograph(page.locator(".rules"), "feats-reference")
        assert clipped(page, editor, "feats-editor") == {}
        page.close()
