"""The panels without a browser."""

from datetime import datetime

import ipywidgets as w
import pytest
from ipywidgets.widgets.widget import _instances

import workbench as wb
from tests.scripting import ANN, BEN, asked
from tests.widgets.driving import button, field, inside, roll, shown
from workbench.games import matrix, supers
from workbench.widgets.editor import rule_editor

RULES = matrix.Rules()


def test_a_defended_attack_is_two_screens():
    panel = wb.stepper(RULES, ANN, [BEN, BEN], seed=2)
    roll(panel, "4", "1", "", label="Roll for me")
    assert "defend?" in shown(panel)
    go = button(panel, "Go")
    go.click()
    go.click()
    assert "Ann (action: attack, target: Ben " in shown(panel)
    assert "(defence: dodge)" in shown(panel)
    roll(panel, "3", "0")
    assert "7 against 4, hit by 3" in shown(panel)
    button(panel, "↶ Undo").click()
    assert asked(panel.fight) == ("Ann", "attack")


def test_the_second_half_of_a_double_click_is_dropped():
    panel = wb.stepper(RULES, ANN, BEN, seed=1)
    click = {"data": {"method": "custom", "content": {"event": "click"}}}
    for seconds in (0, 0.15, 0.6):
        sent = {"date": datetime.fromtimestamp(1e9 + seconds)}
        button(panel, "One step")._handle_msg({"header": sent, "content": click, "buffers": []})
    assert panel.fight.steps == 2


def test_the_story_follows_undo_across_rounds():
    panel = wb.stepper(RULES.replace(out_at=6), ANN, BEN, seed=1)
    for label in ["This round"] * 2:
        button(panel, label).click()
    assert ["<h6>Round 1" in shown(panel), "<h6>Round 2" in shown(panel)] == [True, True]
    button(panel, "↶ Undo").click()
    assert ["<h6>Round 1" in shown(panel), "<h6>Round 2" in shown(panel)] == [True, False]
    button(panel, "↶ Undo").click()
    assert "<h6>" not in shown(panel)


def test_a_bad_screen_is_refused_whole_and_shown():
    panel = wb.stepper(RULES, ANN.replace(name="<i>Ann</i>"), BEN)
    roll(panel, "1", "")
    assert (panel.fight.steps, panel.log, inside(panel, css="wb-dice")[0].value) == (0, None, "1")
    assert "Ben, AP: Nothing was typed" in shown(panel)
    assert "<i>Ann" not in shown(panel)


def test_changing_a_choice_changes_those_that_follow():
    panel = wb.stepper(RULES, ANN, BEN)
    roll(panel, "2", "1")
    inside(panel, w.ToggleButtons)[0].value = "hold"
    assert len(inside(panel, w.ToggleButtons)) == 1
    button(panel, "Go").click()
    assert panel.fight.story[-1] == "Ann holds, with 6 AP"


@pytest.mark.parametrize(
    ("word", "typed", "story"),
    [
        ("Modify a roll", ["+2"], "+2 to Ann's next attack roll"),
        ("Set a value", ["3"], "Ann's stun is set to 3"),
        ("Free action", ["sings", ""], "Ann: sings"),
        ("Add a fighter", [], "Bystander joins side 1"),
        ("Remove", [], "Ann leaves the fight"),
        ("Change side", [], "Ann goes over to side 1"),
        ("Change a rule", ["9"], "From here on: Max rounds is 9 instead of 50."),
        ("End the fight", [], "The fight is declared over"),
    ],
)
def test_the_game_masters_drawer(word, typed, story):
    panel = wb.stepper(RULES, ANN, BEN)
    button(panel, "Game master").click()
    (drawer,) = inside(panel, css="wb-drawer")
    inside(drawer, w.ToggleButtons)[0].value = word
    boxes = [each for each in inside(drawer, w.Text) if each.layout.display != "none"]
    for box, text in zip(boxes, [*typed, "because"], strict=True):
        box.value = text
    button(drawer, "Apply").click()
    assert panel.fight.story[0] == story
    assert "(because)" in shown(panel)


def test_a_house_rules_error_and_an_unwritable_log_show_in_the_panel(home):
    def damage(rules, attacker, weapon):
        return [][0]

    (home / "blocked").write_text("", encoding="utf-8")
    panel = wb.stepper(RULES.with_rule(damage), ANN, BEN, log="blocked", seed=1)
    button(panel, "One step").click()
    assert "The log cannot be written" in shown(panel)
    button(panel, "To the end").click()
    assert "IndexError" in shown(panel)


@pytest.mark.parametrize("sheet", [*matrix.roster.values(), *supers.roster.values()], ids=lambda sheet: sheet.name)
def test_the_builder_keeps_a_sheet_whole(sheet):
    panel = wb.builder(sheet.game.rules(), sheet)
    assert panel.character == sheet
    panel.close()


def test_the_builder_explains_and_never_clamps(home):
    panel = wb.builder(RULES, ANN)
    field(panel, "physique").value = "2.7"
    button(panel, "Save character").click()
    assert "must be a whole number from 0 to 10" in shown(panel)
    assert [each.name for each in home.iterdir()] == [".drafts"]
    field(panel, "physique", w.IntSlider).value = 9
    assert ("Unearthly" in shown(panel), "3 over the 38" in shown(panel), panel.character.physique) == (True, True, 9)


def test_the_builder_asks_before_replacing_someone_else():
    file = ANN.save()
    panel = wb.builder(RULES)
    field(panel, "name").value = "Ann"
    button(panel, "Save character").click()
    button(panel, "Save character").click()
    assert matrix.Character.load(file) == ANN
    button(panel, "Replace Ann").click()
    assert matrix.Character.load(file).physique == 0


def test_the_editor_never_shows_a_stale_answer(monkeypatch):
    seen = []
    monkeypatch.setattr(
        rule_editor,
        "_chart",
        lambda answer, is_final: seen.append(answer.simulations[1].tally.lineup.rules.points) or "",
    )
    panel = wb.rule_editor(RULES, ANN, BEN, fights=100)
    for points in range(40, 60):
        field(panel, "points").value = str(points)
    panel._live.wait()
    assert (seen, seen[-1]) == (sorted(seen), 59)


def test_a_sheet_saved_again_reaches_both_sides_of_the_editors_comparison():
    ANN.save()
    editor, builder = wb.rule_editor(RULES, ANN, BEN, fights=100), wb.builder(RULES, ANN)
    inside(inside(editor, css="wb-side-0")[0], w.Dropdown)[0].value = "Ann"
    field(builder, "physique").value = "9"
    button(builder, "Save character").click()
    editor._live.wait()
    assert editor._baseline.entrants[1].sheet.physique == 9
    assert "no detectable difference" in shown(editor)
    editor.close()


def test_the_editor_edits_tables_and_saves_and_loads_variants():
    panel = wb.rule_editor(RULES, ANN, BEN, fights=100)
    field(panel, "weapons", w.Dropdown).label = "knife"
    field(panel, "damage").value = "3"
    button(inside(panel, css="wb-field-armors")[0], "+ Row").click()
    assert panel.rules.differences() == ["Weapons: knife has damage 3 instead of 1.", "Armors: New 1 is added."]
    field(panel, "dice").value = "2d0"
    assert "cannot be rolled" in shown(panel)
    field(panel, "dice").value = "4dF"
    panel._name.value = "Knives"
    button(panel, "Save variant").click()
    edited = panel.rules
    button(panel, "Reset").click()
    assert panel.rules == RULES
    panel._saved.label = "Knives"
    assert (panel.rules, panel.rules.label) == (edited, "Knives")
    panel.close()


@pytest.mark.parametrize(
    "make",
    [
        wb.builder,
        wb.stepper,
        wb.play_page,
        lambda rules: wb.rule_editor(rules, fights=100),
        lambda rules: wb.explorer(),
    ],
)
def test_a_panel_has_a_still_and_closes_without_a_trace(make):
    before = set(_instances)
    panel = make(RULES)
    assert "<table>" in panel._repr_mimebundle_()["text/html"]
    panel.close()
    assert set(_instances) == before


def test_a_long_fight_leaves_no_widgets_behind():
    before = set(_instances)
    panel = wb.stepper(RULES, [ANN] * 3, [BEN] * 3, seed=1)
    for label in ["Who plays", "Debrief", "Log", *["One step"] * 40, "To the end", "Next fight"]:
        button(panel, label).click()
    assert "wb-error" not in shown(panel)
    panel.close()
    assert set(_instances) == before
