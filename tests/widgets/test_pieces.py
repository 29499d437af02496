"""The pieces in the stepper."""

import workbench as wb
from tests.pieces import bare, starter
from tests.widgets.driving import box, button, inside, pick, roll, shown


def set_value(panel, who, name, **typed):
    (drawer,) = inside(panel, css="wb-drawer")
    for label in ("Set a value", who, name):
        pick(drawer, label)
    for placeholder, text in typed.items():
        box(drawer, placeholder).value = text
    button(drawer, "Apply").click()


def test_one_side_draws_real_cards_throws_a_pool_and_fills_a_clock():
    rules, _ = starter("pool")
    panel = wb.stepper(rules)
    button(panel, "Start the scene").click()
    roll(panel, "2c", "ace of spades", label="Enter the cards")
    assert panel.fight.question.prompt == "Lookout rolls 3d6 for action"
    roll(panel, "662")
    button(panel, "Keep").click()
    button(panel, "Game master").click()
    set_value(panel, "The scene", "Alarm", New="3")
    set_value(panel, "Burglar", "Stress: box 2", New="yes")
    roll(panel, "1 2 3 4 8")
    button(panel, "Keep").click()
    assert [words for words in (" 3/8", " 3/4", "[1] [x]", "50 of 52 left") if words not in shown(panel)] == []


def test_places_are_picked_with_the_sides_and_words_are_typed():
    rules, a, b = bare("target.conditions.add(table.ask(me, 'aspect', 'Shaken')); taken = 1")
    panel = wb.stepper(rules, a, b)
    button(panel, "New fight").click()
    pick(inside(panel, css="wb-side-1")[0], "Starts in: stairs")
    button(panel, "Start the fight").click()
    roll(panel, "<On fire>", label="Enter")
    button(panel, "Game master").click()
    set_value(panel, "A", "Conditions", Which="prone", Turns="2")
    assert [(each.zone, str(each.conditions)) for each in panel.fight.fighters] == [
        ("hall", "prone (2)"),
        ("stairs", "<On fire>"),
    ]
    assert ("&lt;On fire&gt;" in shown(panel), "<On fire>" in shown(panel)) == (True, False)


def test_a_card_shows_spell_slots():
    rules, roster = starter("d20")
    cards = shown(wb.stepper(rules, roster["Cleric"], roster["Goblin"]))
    assert (cards.count("first 4/4"), cards.count("second 2/2"), "0/0" in cards) == (1, 1, False)
