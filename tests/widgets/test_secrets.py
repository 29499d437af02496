"""The one shared screen, in a game with secrets."""

import ipywidgets as w

import workbench as wb
from tests.kuhn import kuhn
from tests.widgets.driving import button, inside, pick, roll, shown


def test_the_screen_is_passed_round_and_turned_to_the_game_master():
    panel = wb.stepper(wb.Fight(*kuhn(), seed=1))
    assert "Ann: for your eyes only" in shown(panel)
    assert button(panel, "Game master").disabled and button(panel, "Log").disabled
    button(panel, "Show to Ann").click()
    roll(panel, "ks", label="Enter the cards")
    assert "Ann draws K♠" in shown(panel)
    button(panel, "Hide secrets, and pass it on").click()
    assert "K♠" not in shown(panel)
    button(panel, "Show to Bob").click()
    roll(panel, "js", label="Enter the cards")
    assert "Ann draws" not in shown(panel) and "king" not in shown(panel)

    pick(panel, "The game master")
    assert "Ann draws K♠" in shown(panel) and shown(panel).count("wb-secret") == 5
    button(panel, "Game master").click()
    roll(panel, "6")
    assert button(panel, "Bet")
    button(panel, "Hide").click()
    labels = [each.description for each in inside(panel, w.Button)]
    assert "Bet" not in labels and "Apply" not in labels and "draws" not in shown(panel)
    assert "13" not in repr(panel._static())
