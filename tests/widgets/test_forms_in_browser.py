"""The builder and the rule editor in a real browser, from a phone's width to a laptop's."""

import time

import pytest
from playwright.sync_api import expect

from tests import browser as b
from tests.browser import photograph, press, set_field
from workbench.games import matrix, supers

pytestmark = pytest.mark.slow

WIDTHS = (390, 820, 1366)
CLIPPED = """panel => {
    const ruler = document.createElement('canvas').getContext('2d'), found = [];
    for (const box of panel.querySelectorAll('input[type=text], select, button, .wb-word, .wb-label, td, td *')) {
        const { width, right } = box.getBoundingClientRect();
        const text = box.tagName === 'SELECT' ? box.selectedOptions[0]?.text ?? '' : box.value || box.textContent;
        ruler.font = getComputedStyle(box).font;
        const isCut = box.tagName === 'SELECT'
            ? ruler.measureText(text.trim()).width + 20 > width
            : box.scrollWidth > box.clientWidth + 1 && box.clientWidth > 0;
        const holder = box.closest('.wb-form, .wb-beside') ?? panel;
        if (width && (isCut || right > holder.getBoundingClientRect().right + 1)) found.push(text);
    }
    return found;
}"""


def clipped(page, panel, name):
    """Return the text of each box that is too narrow for it, or sticks out of its column, at each width."""
    found = {}
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 2600})
        time.sleep(1)
        photograph(panel, f"{name}-{width}")
        found[f"{name} at {width}"] = panel.evaluate(CLIPPED)
    return {where: boxes for where, boxes in found.items() if boxes}


def test_mending_and_drafts_on_the_play_page(chromium, home):
    file = matrix.roster["Rebel"].replace(name="Vera").save()
    file.write_text(file.read_text("utf-8").replace("physique", "body"), "utf-8")
    file.with_name("torn.toml").write_text('name = "Torn', "utf-8")
    with b.started(home, "play") as server:
        page = b.new_page(chromium, has_touch=True)
        page.goto(server.printed)
        builder = page.locator(".wb-builder:visible")
        press(page, "Characters")
        press(builder, "Mend Vera")
        expect(builder.locator(".wb-field-name input")).to_have_value("Vera")
        set_field(builder, "education", 1)
        press(builder, "Mend torn.toml")
        expect(builder.locator("textarea")).to_have_value('name = "Torn')
        found = clipped(page, builder, "mending")

        page.reload()
        press(page, "Characters")
        expect(builder).to_contain_text("your draft")
        builder.locator(".wb-leftover select").select_option(label="Physique")
        expect(builder.locator(".wb-leftover")).to_have_count(0)
        press(builder, "Save character")
        expect(builder).to_contain_text("Vera can now be picked")
        assert matrix.Character.load(file) == matrix.roster["Rebel"].replace(name="Vera", education=1)

        mage = max(supers.roster.values(), key=lambda sheet: len(sheet.spells))
        page.locator(".wb-toolbar select").first.select_option(label="supers")
        expect(builder.locator(".wb-field-spells")).to_be_visible()
        builder.locator("select").first.select_option(label=mage.name)
        expect(builder.locator(".wb-field-name input")).to_have_value(mage.name)
        found |= clipped(page, builder, "mage")
        page.close()
    assert found == {}


def test_no_box_is_clipped_in_lab(chromium, home):
    b.write_notebook(
        home / "notebooks" / "forms.ipynb",
        "import workbench as wb\nfrom workbench.games import supers\n"
        "wb.builder(supers.Rules(), max(supers.roster.values(), key=lambda sheet: len(sheet.spells)))",
        "wb.rule_editor(supers.Rules(), fights=100)",
    )
    with b.served(home, "lab") as url:
        page = b.new_page(chromium)
        b.open_notebook(page, url, "notebooks/forms.ipynb")
        b.run_all(page)
        editor = page.locator(".wb-editor")
        press(editor.locator(".wb-field-weapons"), "+ Row")
        editor.locator(".wb-gifts select").select_option(index=1)
        expect(editor.locator(".wb-gifts .wb-chip")).to_have_count(1)
        page.add_style_tag(content=".wb .wb-scroll { max-height: none !important }")
        found = clipped(page, page.locator(".wb-builder"), "lab-builder") | clipped(page, editor, "lab-editor")
        b.command(page, "application:toggle-left-area")  # the file browser takes some of a laptop's width
        time.sleep(1)
        photograph(editor, "lab-editor-beside-files")
        assert (found, editor.evaluate(CLIPPED)) == ({}, [])
        page.close()
