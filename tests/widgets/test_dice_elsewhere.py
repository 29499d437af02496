"""Dice in words for the game master, and in their odds."""

import ipywidgets as w

import workbench as wb
from tests.widgets.driving import button, inside, shown
from workbench.games import supers


def test_changing_a_rule_says_the_dice_and_refuses_a_range():
    stepper = wb.stepper(supers.Rules(), supers.roster["Bob"], supers.roster["George"])
    button(stepper, "Game master").click()
    next(each for each in inside(stepper, w.ToggleButtons) if "Change a rule" in each.options).value = "Change a rule"
    next(each for each in inside(stepper, w.Dropdown) if "Dice (d10)" in str(each.options)).label = "Dice (d10)"
    box = next(each for each in inside(stepper, w.Text) if each.placeholder == "New value")
    box.value = "d6!5"
    assert "exploding on 6 at most 5 times: 1 to 36, mean 4.2." in shown(stepper)
    box.value = "2-8"
    button(stepper, "Apply").click()
    assert "cannot be rolled: it looks like a range" in shown(stepper)
    stepper.close()


def test_odds_say_how_the_dice_were_read():
    assert wb.odds("d8x8").sentence == "d8*8 runs from 8 to 64, with a mean of 36. It is one 8-sided die times 8."
