"""An evening in the stepper is one thing: what was entered, and the rules in play, carry on."""

import base64
import re
from datetime import datetime

import ipywidgets as w
import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, CAT, GEORGE, asked
from tests.widgets.driving import box, button, inside, pick, press_enter, roll, shown
from workbench.games import matrix, supers

RULES = matrix.Rules()


def say(panel, word, *picks, **typed):
    if not inside(panel, css="wb-drawer")[0].children:
        button(panel, "Game master").click()
    (drawer,) = inside(panel, css="wb-drawer")
    pick(drawer, word)
    for label in picks:
        pick(drawer, label)
    boxes = [each for each in inside(drawer, w.Text) if each.layout.display != "none"]
    for text_box, text in zip(boxes, typed.values(), strict=False):
        text_box.value = text
    button(drawer, "Apply").click()


def test_a_finished_fight_of_any_game_reopens_with_its_debrief_and_survivors():
    played = wb.Fight(supers.Rules(health=20), BOB, GEORGE, seed=1, log="playtest-logs")
    played.answer(3)
    played.finish()
    page = wb.play_page()
    button(page, "Open").click()
    assert (page._game.value, "How was it?" in shown(page)) == ("supers", True)
    button(page, "Next fight").click()
    assert any("(as they were)" in each.description for each in inside(page, w.Button))
    page.close()


def test_the_next_fight_and_the_rules_tab_keep_the_rules_in_play():
    RULES.replace(attack_cost=3).save("Dear")
    page = wb.play_page(RULES)
    (stepper,) = inside(page, css="wb-stepper")
    for side in (0, 1):
        pick(inside(page, css=f"wb-side-{side}")[0], "Brawler")
    pick(page, "Rules: Dear")
    button(page, "Start the fight").click()
    say(stepper, "Change a rule", "Defence cost (1)", value="2")
    button(page, "To the end").click()
    button(page, "Next fight").click()
    pick(inside(page, css="wb-side-1")[0], "Guard")
    button(page, "Start the fight").click()
    assert stepper.fight.rules == RULES.replace(attack_cost=3, defence_cost=2)
    pick(page, "Rules")
    assert "Defence cost is 2 instead of 1." in shown(page)
    page.close()


def test_apply_keeps_typed_dice_and_the_chosen_target():
    panel = wb.stepper(RULES, ANN, [BEN, CAT], seed=1)
    inside(panel, css="wb-dice")[0].value = "4"
    say(panel, "Modify a roll", amount="-3")
    assert [each.value for each in inside(panel, css="wb-dice")] == ["4", "", ""]
    roll(panel, "4", "1", "0")
    pick(inside(panel, css="wb-question")[0], "Cat")
    say(panel, "Set a value", "Ben", value="5")
    button(panel, "Go").click()
    roll(panel, "0", "0")
    assert panel.fight.story[1] == "Ann has 8 AP (4+4)"
    assert panel.fight.story[-1].startswith("Ann attacks Cat with fists: 1 against 4")


def test_a_word_that_would_do_nothing_is_refused():
    panel = wb.stepper(RULES, ANN, BEN)
    say(panel, "Set a value", "AP", value="9")
    assert (panel.fight.steps, "does nothing" in shown(panel)) == (0, True)
    say(panel, "Set a value", "Stun", value="0")
    assert (panel.fight.steps, "is 0 already" in shown(panel)) == (0, True)


def test_a_note_is_saved_by_enter_and_shows_in_the_story_and_the_download():
    panel = wb.stepper(RULES, ANN, BEN)
    roll(panel, "2", "1")
    button(panel, "Log").click()
    box(panel, "A note").value = "Too <many> dice"
    press_enter(box(panel, "A note"))
    assert "Too &lt;many&gt; dice" in shown(inside(panel, css="wb-story")[0])
    assert base64.b64decode(re.search(r'base64,([^"]*)', shown(panel))[1]) == panel.log.read_bytes()
    assert wb.read_logs().events.query("kind == 'note'").text.tolist() == ["Too <many> dice"]


def test_what_was_typed_and_not_saved_is_saved_on_leaving():
    panel = wb.stepper(RULES, ANN, BEN)
    roll(panel, "2", "1")
    button(panel, "To the end").click()
    box(panel, "A note").value, box(panel, "Anything else").value = "a note", "a comment"
    button(panel, "Log").click()
    button(panel, "New fight").click()
    assert wb.read_logs().events.query("kind in ('note', 'debrief')").text.tolist() == ["a note", "a comment"]


def test_a_simulated_fight_steps_forward_and_gets_a_file_for_its_notes():
    fight = wb.simulate(RULES, ANN, BEN, fights=20).fight("upset")
    story, panel = fight.story, wb.stepper(fight)
    button(panel, "Look back").click()
    button(panel, "Later →").click()
    told = shown(inside(panel, css="wb-story")[0])
    assert (story[0] in told, told.count("<p ") <= 2, fight.story, panel.log) == (True, True, story, None)
    button(panel, "Slow").click()
    assert wb.read_logs(panel.log).events.query("kind == 'note'").topic.tolist() == ["slow"]


def test_after_resume_undo_takes_back_one_click_and_a_double_tap_no_more():
    first = wb.stepper(RULES, ANN, BEN, seed=1)
    roll(first, "2", "1")
    button(first, "Go").click()
    roll(first, "1", "0")
    panel = wb.stepper(RULES)
    button(panel, "Resume").click()
    click = {"data": {"method": "custom", "content": {"event": "click"}}}
    for seconds in (0, 0.15):
        sent = {"date": datetime.fromtimestamp(1e9 + seconds)}
        button(panel, "↶ Undo")._handle_msg({"header": sent, "content": click, "buffers": []})
    assert (asked(panel.fight), len(inside(panel, css="wb-dice"))) == (("Ann", "attack"), 2)


@pytest.mark.parametrize("is_by_hand", [True, False])
def test_the_chosen_target_outlasts_a_newcomers_roll(is_by_hand):
    panel = wb.stepper(RULES, ANN, [BEN, CAT], seed=1)
    roll(panel, "4", "1", "0")
    pick(inside(panel, css="wb-question")[0], "Cat")
    if not is_by_hand:
        panel.fight.run("Ann", dice="auto")
    say(panel, "Add a fighter")
    if is_by_hand:
        roll(panel, "0")
    button(panel, "Go").click()
    assert [line["choice"] for line in panel.fight.view.lines if line.get("topic") == "target"] == ["Cat"]


def test_a_roll_that_nothing_tells_keeps_its_owner():
    def roll_ap(rules, table, fighter):
        fighter.ap = 5 + table.roll(fighter, "AP", rules.dice)

    panel = wb.stepper(RULES.with_rule(roll_ap), ANN, BEN)
    roll(panel, "2", "1")
    button(panel, "Go").click()
    roll(panel, "3", "0")
    lines = re.findall(r'(?s)<p class="wb-line.*?</p>', shown(panel))
    assert ("Ben rolls 1 for AP" in lines[1], lines[2].count("<kbd")) == (True, 2)


def test_a_fight_resumed_from_before_a_revision_does_not_bring_back_the_old_rules():
    old = wb.Fight(RULES.replace(attack_cost=3).named("Ours"), ANN, BEN, seed=1, log="playtest-logs", tonight="Old?")
    old.auto()
    panel = wb.stepper(revised := RULES.replace(attack_cost=4).named("Ours"), tonight="New?")
    button(panel, "Resume").click()
    assert panel.rules.attack_cost == 3
    panel.fight.finish()
    button(panel, "New fight").click()
    button(panel, "Start the fight").click()
    assert panel.rules == revised and panel.fight.view.headings["tonight"] == "New?"
    panel.close()
