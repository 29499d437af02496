"""Saving never destroys something else, and nothing unsaved goes without a question."""

import ipywidgets as w
import pytest

import workbench as wb
from tests.scripting import ANN, BEN
from tests.tiny import tiny
from tests.widgets.driving import button, field, inside, pick, shown
from workbench.games import matrix

RULES = matrix.Rules()


@pytest.fixture
def editor():
    panel = wb.rule_editor(RULES, ANN, BEN, fights=100)
    yield panel
    panel.close()


def save_variant(editor, name, **values):
    for rule, value in values.items():
        field(editor, rule).value = str(value)
    editor._name.value = name
    button(editor, "Save variant").click()


def offered(panel, first):
    return next(
        list(each._options_labels) for each in inside(panel, w.Dropdown) if each._options_labels[:1] == (first,)
    )


def test_similar_variants_are_kept_apart_and_listed_by_name(editor):
    stepper = wb.stepper(RULES)
    save_variant(editor, "cost +1", attack_cost=3)
    save_variant(editor, "cost -1", attack_cost=1)
    assert [matrix.Rules.load(name).attack_cost for name in ("cost +1", "Cost -1")] == [3, 1]
    assert sorted(offered(editor, "Load a variant…")[1:]) == ["cost +1", "cost -1"]
    assert sorted(offered(stepper, "Rules: default")[1:]) == ["Rules: cost +1", "Rules: cost -1"]


def test_a_variant_that_was_never_saved_is_not_mistaken_for_its_neighbour():
    RULES.replace(attack_cost=3).save("cost +1")
    with pytest.raises(ValueError, match=r"no saved variant 'cost -1'"):
        matrix.Rules.load("cost -1")


def test_replacing_a_variant_takes_a_button_of_its_own(editor):
    RULES.replace(attack_cost=3).save("Dear")
    for _ in range(2):
        save_variant(editor, "Dear", attack_cost=4)
    assert matrix.Rules.load("Dear").attack_cost == 3
    button(editor, "Replace Dear").click()
    assert matrix.Rules.load("Dear").attack_cost == 4


def test_edited_rules_never_pass_for_the_saved_variant(editor):
    save_variant(editor, "Dear", attack_cost=3)
    assert editor.rules.label == "Dear"
    field(editor, "attack_cost").value = "4"
    assert editor.rules.label == "Dear (edited)"

    def penalty(rules, fighter):
        return 0

    assert matrix.Rules.load("Dear").with_rule(penalty).label == "Dear (edited)"


@pytest.mark.parametrize("leave", [lambda panel: button(panel, "Reset").click(), lambda panel: pick(panel, "Dear")])
def test_the_editor_asks_before_discarding(editor, leave):
    save_variant(editor, "Dear", attack_cost=3)
    field(editor, "attack_cost").value = "7"
    leave(editor)
    button(editor, "Cancel").click()
    assert editor.rules.attack_cost == 7
    leave(editor)
    button(editor, "Discard them").click()
    assert editor.rules.attack_cost in (2, 3)


def test_a_plain_variant_stays_plain_in_an_editor_with_a_house_rule():
    def penalty(rules, fighter):
        return 0

    RULES.replace(attack_cost=3).save("Dear")
    panel = wb.rule_editor(RULES.with_rule(penalty), ANN, BEN, fights=100)
    pick(panel, "Dear")
    assert (panel.rules, panel.rules.house_rules) == (RULES.replace(attack_cost=3), {})
    panel.close()


def test_a_renamed_row_is_renamed_in_the_picker(editor):
    picker = field(editor, "weapons", w.Dropdown)
    picker.label = "knife"
    name = field(editor, "name")
    name.value = "dagger"
    assert (picker.label, field(editor, "name") is name) == ("dagger", True)


@pytest.mark.slow
def test_deleting_keeps_the_file(editor, home):
    save_variant(editor, "Dear", attack_cost=3)
    builder = wb.builder(RULES, ANN)
    button(builder, "Save character").click()
    for panel, yes in ((editor, "Delete it"), (builder, "Delete them")):
        button(panel, "Delete").click()
        button(panel, yes).click()
    assert sorted(file.relative_to(home).as_posix() for file in home.rglob("*.toml")) == [
        "characters/matrix/deleted/ann.toml",
        "variants/matrix/deleted/dear.toml",
    ]
    assert (offered(editor, "Load a variant…")[1:], "Ann" in offered(builder, "Start from…")) == ([], False)


def test_an_unnamed_character_is_never_replaced_unasked():
    panel = wb.builder(RULES)
    for physique in "35":
        field(panel, "physique").value = physique
        button(panel, "Save character").click()
    assert "A different New character is already saved" in shown(panel)
    assert matrix.Character.load("characters/matrix/new-character.toml").physique == 3


def test_a_saved_guard_stands_beside_the_ready_one():
    stepper, builder = wb.stepper(RULES), wb.builder(RULES, matrix.roster["Guard"])
    pick(stepper, "Guard")
    field(builder, "physique").value = "9"
    button(builder, "Save character").click()
    pick(inside(stepper, css="wb-side-1")[0], "Guard (saved)")
    button(stepper, "Start the fight").click()
    assert [each.physique for each in stepper.fight.fighters] == [matrix.roster["Guard"].physique, 9]


@pytest.mark.slow
def test_the_builder_asks_before_discarding_and_keeps_its_sheet_across_games():
    page = wb.play_page()
    field(page, "physique").value = "6"
    pick(inside(page, css="wb-builder")[0], "Rebel")
    button(page, "Cancel").click()
    pick(page, "supers")
    pick(page, "matrix")
    assert field(page, "physique").value == "6"
    page.close()


def test_the_builders_list_shows_its_prompt_again_after_a_pick():
    builder = wb.builder(RULES)
    pick(builder, "Adept")
    choices = next(each for each in inside(builder, w.Dropdown) if "Start from…" in each._options_labels)
    assert (builder.character.name, choices.label) == ("Adept", "Start from…")


@pytest.mark.filterwarnings("ignore:Field name")
def test_a_sheet_may_have_lines_called_save_and_load():
    game, hero, _ = tiny(sheet='save: int = level("Saving throw")\n    load: int = level("What they carry")')
    builder = wb.builder(game.Rules(), hero.replace(save=3, load=2))
    button(builder, "Save character").click()
    saved = game.Character.load("characters/tiny/hero.toml")
    assert (builder.error, saved.save, saved.load) == ("", 3, 2)
