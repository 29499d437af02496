"""An adventure in the stepper, and the fallen between one fight and the next."""

import ipywidgets as w

import workbench as wb
from tests.adventuring import BEAR, KNIGHT, RAT, SCOUT, Rules, short_rest
from tests.levelling import climb
from tests.widgets.driving import box, button, inside, pick, roll, shown

DAY = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, BEAR)


def trail(panel):
    return [(each.description, each.disabled) for each in inside(inside(panel, css="wb-trail")[0], w.Button)]


def beat_the_rat(panel, bite):
    roll(panel, "1", "1")
    roll(panel, bite)
    inside(panel, css="wb-dice")[0].value = "4"
    button(panel, "Roll for me").click()


def test_an_evening_with_a_closed_tab():
    panel = wb.stepper(Rules(), DAY, seed=1)
    assert trail(panel) == [("Rat", False), ("short rest", True), ("Bear", True)]
    beat_the_rat(panel, "2")
    assert "How was it?" not in shown(panel)
    panel.close()

    panel = wb.stepper(Rules(), DAY, seed=1)
    button(panel, "Resume").click()
    box(panel, "A note").value = "close one"
    button(panel, "On to: short rest").click()
    assert "Short rest" in shown(panel) and "Part 2 of 3" in shown(panel)
    assert trail(panel) == [("✓ Rat", False), ("short rest", False), ("Bear", True)]
    roll(panel, "6", "1")
    panel.close()

    panel = wb.stepper(Rules(), DAY)
    button(panel, "Resume").click()
    assert (panel.journey.part, panel.fight.fighter("Scout").health) == (1, 1)
    button(panel, "↶ Undo").click()
    button(panel, "↶ Undo").click()
    assert panel.journey.part == 0 and "close one" in shown(panel)
    for label in ("On to: short rest", "To the end", "On to: Bear"):
        button(panel, label).click()
    panel.fight.answer(4)
    button(panel, "To the end").click()
    assert "has come through the adventure" in shown(panel) and "How was it?" in shown(panel)

    button(panel, "✓ Rat").click()
    panel.fight.set("Knight", "health", 1)
    button(panel, "On to: short rest").click()
    assert panel.journey.part == 0 and "played afresh" in shown(panel)
    button(panel, "Go on afresh").click()
    assert (panel.journey.part, panel.fight.steps, trail(panel)[2]) == (1, 0, ("Bear", True))
    panel.close()


def test_the_game_master_brings_back_one_who_was_left_behind():
    panel = wb.stepper(Rules(), DAY, seed=1)
    beat_the_rat(panel, "4")
    button(panel, "On to: short rest").click()
    assert "Dead, left behind" in shown(panel)
    button(panel, "Game master").click()
    pick(panel, "Bring back")
    button(panel, "Apply").click()
    assert panel.fight.question.prompt == "Scout rolls d6 for mending"
    button(panel, "Apply").click()
    assert "Nobody has left." in shown(panel)
    panel.close()


def test_the_next_fight_takes_the_fallen_and_offers_the_dead():
    for bite, words in (("1", "Down, and coming along: Scout (Down)."), ("4", "Left behind:")):
        panel = wb.stepper(Rules(), [SCOUT, KNIGHT], RAT, seed=1, log=None)
        beat_the_rat(panel, bite)
        button(panel, "Next fight").click()
        assert words in shown(panel)
        if bite == "4":
            button(panel, "+ Scout (Dead)").click()
        pick(inside(panel, css="wb-side-1")[0], "Bear")
        button(panel, "Start the fight").click()
        assert (panel.fight.fighter("Scout").health, panel.fight.fighter("Scout").side) == (1 - int(bite), 0)
        panel.close()


def test_a_level_up_is_drawn_as_a_rest_whose_dice_stay_with_those_who_rolled():
    game = climb()
    ann, bo = game.Character(name="Ann"), game.Character(name="Bo")
    panel = wb.stepper(game.Rules(), wb.Adventure([ann, bo], wb.LevelUp(game.breather), bo), log=None)
    assert [each.description for each in inside(panel, css="wb-rest")] == ["breather and level up"]
    roll(panel, "2", "3")
    assert all(line in shown(panel) for line in ("Ann rolls 2", "Bo rolls 3", "Ann reaches level 2"))
