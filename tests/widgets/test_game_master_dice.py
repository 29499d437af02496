"""Adding dice from the game master's drawer."""

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import box, button, pick, roll, shown


def test_a_number_that_nothing_reads_is_refused_and_dice_are_added_instead():
    game, hero, orc = tiny(damage='table.throw(me, "action", "d6", 3).count(6)')
    panel = wb.stepper(game.Rules(), hero, orc, seed=1)
    button(panel, "Game master").click()
    box(panel, "+2 or -1").value = "+2"
    button(panel, "Apply").click()
    assert ("add or remove dice instead" in shown(panel), panel.fight.steps) == (True, 0)
    pick(panel, "Add/remove dice")
    box(panel, "+2 or -1 dice").value = "+2"
    button(panel, "Apply").click()
    assert "action · 5d6" in shown(panel)
    roll(panel, "6 6 6 6 1", "1 1 1")
    assert panel.fight.fighter("Orc").hp == 6
