"""Reading back through a fight changes nothing, a large undo asks first, and what was undone can be restored."""

import re

import ipywidgets as w
import pytest

import workbench as wb
from tests.adventuring import BEAR, KNIGHT, RAT, SCOUT, Character, Rules, short_rest
from tests.widgets.driving import box, button, inside, roll, shown
from workbench.widgets.fight import story_box

DAY = wb.Adventure([SCOUT, KNIGHT], RAT, short_rest, BEAR)
WALL = Character(name="Wall", most=99)


def labels(panel):
    return [each.description for each in inside(panel, w.Button) if not each.disabled]


def told(panel):
    return shown(inside(panel, css="wb-story")[0])


def finished():
    panel = wb.stepper(Rules(), KNIGHT, BEAR, seed=1)
    inside(panel, css="wb-dice")[0].value = "1"
    button(panel, "Roll for me").click()
    button(panel, "To the end").click()
    return panel


def test_looking_back_shows_earlier_steps_and_writes_nothing():
    panel = finished()
    log, whole = panel.log.read_bytes(), told(panel)
    button(panel, "Look back").click()
    assert "Looking back: step 0" in shown(panel) and "Bear has" not in told(panel)
    assert not {"↶ Undo", "↷ Redo", "To the end", "Game master"} & set(labels(panel))
    button(panel, "Later →").click()
    assert "Bear has 11" in told(panel) and "Knight has" not in told(panel)
    button(panel, "Next round").click()
    assert "<b>Round 2</b>" in shown(panel)
    button(panel, "← Earlier").click()
    button(panel, "Stop looking back").click()
    assert (panel.log.read_bytes(), told(panel)) == (log, whole)


def test_a_note_made_while_looking_back_belongs_to_that_step():
    panel = finished()
    for label in ("Look back", "Later →"):
        button(panel, label).click()
    box(panel, "A note").value = "just here"
    button(panel, "Slow").click()
    assert wb.read_logs().events.query("kind == 'note'").step.tolist() == [1] and "just here" in told(panel)
    button(panel, "← Earlier").click()
    assert "just here" not in told(panel) and wb.Fight.resume(panel.log).result == "won"


@pytest.mark.slow
def test_no_single_tap_unfinishes_a_fight():
    for label in labels(finished()):
        panel = finished()
        fight = panel.fight
        button(panel, label).click()
        assert (label, wb.Fight.resume(fight.path).result) == (label, "won")


@pytest.mark.parametrize("taps", [["↶ Undo"], ["Look back", "Play on from here…"]])
def test_a_large_undo_asks_and_can_be_restored_after_a_reload(taps):
    panel = finished()
    story, steps = panel.fight.story, panel.fight.steps
    for label in (*taps, "Cancel", taps[-1]):
        button(panel, label).click()
    assert panel.fight.steps == steps and "will count as unfinished" in shown(panel)
    inside(panel, css="wb-danger")[0].click()
    assert panel.fight.result is None and "Restore" in labels(panel)
    panel.close()

    panel = wb.stepper(Rules())
    for label in ("Open to restore", "Restore"):
        button(panel, label).click()
    assert wb.Fight.resume(panel.log).story == story and "Restore" not in labels(panel)


def test_a_small_undo_does_not_ask_and_a_long_one_in_mid_fight_does():
    panel = wb.stepper(Rules(), WALL, WALL, seed=1)
    roll(panel, "1", "1")
    button(panel, "↶ Undo").click()
    assert panel.fight.steps == 0 and "Restore" not in labels(panel)
    panel.fight.finish().undo()
    button(panel, "↶ Undo").click()
    assert panel.fight.steps > 20 and inside(panel, css="wb-danger")


def test_a_rewound_part_of_an_adventure_is_offered_and_brings_back_the_later_ones():
    journey = wb.Journey(Rules(), DAY, seed=1, log="playtest-logs").finish()
    first = journey.fights[0]
    first.undo(first.steps)
    journey.fight.note("fun")  # the last part's log is now the newest
    panel = wb.stepper(Rules(), DAY)
    (listed,) = inside(inside(panel, css="wb-offer")[0], w.Dropdown)
    listed.label = next(each for each in listed._options_labels if "then undone" in each)
    for label in ("Open to restore", "Restore", "↶ Undo"):
        button(panel, label).click()
    assert "later parts will be played afresh" in shown(panel)
    assert (panel.fight.result, panel.journey.reached) == ("won", range(3))


def test_a_long_story_keeps_every_round_and_redraws_only_its_end(monkeypatch):
    monkeypatch.setattr(story_box, "BLOCK_LINES", 11)
    fight = wb.Fight(Rules(blow="d2-1"), [WALL] * 2, [WALL] * 2, seed=1)
    while fight.round < 40:
        fight.finish_round()
    panel, drawn, render = wb.stepper(fight), [], story_box.render
    monkeypatch.setattr(story_box, "render", lambda *args, **values: drawn.append(1) or render(*args, **values))
    button(panel, "One step").click()
    assert re.findall(r"<h6>Round (\d+)", told(panel)) == [str(each) for each in range(1, 41)]
    assert told(panel).count("<p ") == told(panel).count("<kbd") == len(fight.story) and len(drawn) <= 2


def test_a_very_long_story_shows_its_start_on_request(monkeypatch):
    monkeypatch.setattr(story_box, "BLOCK_LINES", 10)
    monkeypatch.setattr(story_box, "BLOCKS_AT_ONCE", 2)
    panel = finished()
    assert "Round 1<" not in told(panel)
    for _ in range(2):
        button(panel, "Show earlier rounds").click()
    assert "Round 1<" in told(panel)
