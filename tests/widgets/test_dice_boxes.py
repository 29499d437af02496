"""Wherever dice are entered, they are said in words."""

import ipywidgets as w

import workbench as wb
from tests.core.test_old_dice import pool  # noqa: F401
from tests.widgets.driving import button, field, inside, shown
from workbench.games import supers


def test_the_builder(pool):  # noqa: F811
    builder = wb.builder(pool.Rules())
    field(builder, "knack").value = "d8x8"
    assert "One 8-sided die times 8: 8 to 64, mean 36." in shown(builder)
    button(builder, "+ Add").click()
    assert "One 6-sided die: 1 to 6, mean 3.5." in shown(builder)
    builder.close()


def test_the_rule_editor_and_its_rows():
    editor = wb.rule_editor(supers.Rules(), supers.roster["Bob"], supers.roster["George"], fights=100)
    field(editor, "dice").value = "d6!5"
    assert "exploding on 6 at most 5 times" in shown(editor)
    field(editor, "weapons", w.Dropdown).value = 1
    box = field(inside(editor, css="wb-field-weapons")[0], "dice")
    box.value = "2–8"
    assert "such as 2d4" in shown(editor)
    assert "weapons, row 2: dice: &#39;2 to 8&#39; cannot be rolled" in shown(editor)
    box.value = "(2-8)"
    assert editor.rules.weapons[1].dice.mean == -6
    editor.close()
