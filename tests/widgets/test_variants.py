"""Variants: those that the notebooks recommend, values whose type has changed, and rows added in the editor."""

import warnings
from pathlib import Path

import ipywidgets as w
import pytest

import workbench as wb
from tests.scripting import ANN, BEN
from tests.tiny import tiny
from tests.widgets.driving import button, field, inside, pick, shown
from workbench.core.files.retyped import RetypedValue
from workbench.games import matrix, supers
from workbench.workspace.kit.building import recipe_for
from workbench.workspace.layout import lay_out

MARGIN = "margin on every hit"


@pytest.fixture
def open_editor():
    panels = []
    yield lambda *given: panels.append(wb.rule_editor(*given, fights=100)) or panels[-1]
    for panel in panels:
        panel.close()


def test_the_notebooks_variants_are_in_every_list(home, open_editor):
    lay_out(home)
    assert matrix.Rules.load(MARGIN).margin_adds_damage
    assert supers.Rules.load("supers-more-criticals").critical_margin == 7
    assert recipe_for("matrix", MARGIN).variant == "notebooks/variants/matrix-margin.toml"
    editor = open_editor(matrix.Rules(), ANN, BEN)
    assert editor._saved._options_labels[1:] == (
        "dearer levels (needs its house rules)",
        MARGIN,
        "winded (needs its house rules)",
    )
    stepper = wb.stepper(matrix.Rules(), log=None)
    pick(stepper, f"Rules: {MARGIN}")
    assert stepper.rules.margin_adds_damage


def test_a_notebooks_variant_is_never_replaced_or_deleted(home, open_editor):
    lay_out(home)
    file = Path("notebooks/variants/matrix-margin.toml")
    before, editor = file.read_bytes(), open_editor(matrix.Rules(), ANN, BEN)
    pick(editor, MARGIN)
    assert editor._saved.label == "Load a variant…"
    assert button(editor, "Delete").layout.display == "none"
    matrix.Rules(attack_cost=3).save(MARGIN)
    assert (matrix.Rules.load(MARGIN).attack_cost, file.read_bytes()) == (3, before)


def retyped(kind, default):
    top = f'class Gun(Row):\n    sides: {kind} = entry({default}, "It")'
    rules = f'sides: {kind} = stated({default}, "It")\n    guns: tuple[Gun, ...] = filled((Gun(name="colt"),), "Guns")'
    return tiny(top=top, rules=rules, sheet=f'bag: dict[str, {kind}] = entry(dict(), "It")')


def save_tens(game, hero, ten):
    game.Rules(sides=ten).save("rule")
    game.Rules(guns=[{"name": "colt", "sides": ten}]).save("row")
    return hero.replace(bag={"knife": ten}).save()


def test_a_saved_number_that_is_now_dice_warns(open_editor):
    file = save_tens(*retyped("int", 12)[:2], 10)
    game, hero, orc = retyped("Dice", '"d12"')
    for load, name, place in (
        (game.Rules.load, "rule", "sides"),
        (game.Rules.load, "row", "guns.colt.sides"),
        (game.Character.load, file, "bag.knife"),
    ):
        with pytest.warns(RetypedValue, match=f"toml: {place} was saved as the number 10.*d10"):
            load(name)
    editor = open_editor(game.Rules(), hero, orc)
    with pytest.warns(RetypedValue):
        pick(editor, "rule")
    assert "rule.toml: sides was saved as" in shown(editor) and "hero.toml: bag.knife was saved as" in shown(editor)


def test_constant_dice_that_were_always_dice_open_quietly():
    game, hero, _ = retyped("Dice", '"d12"')
    file = save_tens(game, hero, 10)
    with warnings.catch_warnings(action="error"):
        loaded = (
            game.Rules.load("rule").sides,
            game.Rules.load("row").guns[0].sides,
            game.Character.load(file).bag["knife"],
        )
    assert [each.mean for each in loaded] == [10, 10, 10]


def add_weapon(editor, name):
    weapons = inside(editor, css="wb-field-weapons")[0]
    button(weapons, "+ Row").click()
    field(weapons, "name").value = name
    return weapons


def test_a_weapon_added_in_the_editor_can_be_given_to_a_fighter(open_editor):
    editor = open_editor(matrix.Rules(), ANN, BEN)
    weapons = add_weapon(editor, "lasr")
    pick(editor, "Ann (side 1), weapon: lasr")
    field(weapons, "name").value = "laser"
    field(weapons, "damage").value = "9"
    editor._live.wait()
    assert "wb-error" not in shown(editor) and "no detectable difference" not in shown(editor)
    button(editor, "Play it").click()
    fight = inside(editor, css="wb")[1].fight
    assert [each.weapon.name == "laser" for each in fight.fighters] == [True, False]
    button(weapons, "Remove this row").click()
    editor._live.wait()
    assert "wb-error" not in shown(editor) and inside(editor, css="wb-gifts")[0].layout.display == "none"


def test_a_new_row_can_be_named_in_another_table(open_editor):
    top = 'class Beast(Row):\n    bite: str = entry("fang", "Its weapon", table="weapons")'
    rules = (
        'weapons: tuple[Row, ...] = filled((Row(name="fang"),), "Weapons")\n'
        '    beasts: tuple[Beast, ...] = filled((Beast(name="wolf"),), "Beasts")'
    )
    game, hero, orc = tiny(top=top, rules=rules)
    editor = open_editor(game.Rules(), hero, orc)
    add_weapon(editor, "tusk")
    pick(editor, "wolf")
    pick(inside(editor, css="wb-field-bite")[0], "tusk")
    assert editor.rules.beasts[0].bite == "tusk"


def test_a_new_row_joins_lists_and_mappings_in_an_adventure(open_editor):
    bob, george = supers.roster["Bob"], supers.roster["George"]
    editor = open_editor(supers.Rules(), wb.Adventure(bob, george, george))
    add_weapon(editor, "laser")
    for place in ("carried", "specialties"):
        pick(editor, f"George (side 3), {place}: laser")
    _, first, second = (side[0] for side in editor._gear.equipped(editor.rules, editor._picker.sides)[0].sides)
    assert (first, second.carried[-1], second.specialties["laser"]) == (george, "laser", 1)
    button(editor, "George (side 3), carried: laser  ✕").click()
    assert len(inside(inside(editor, css="wb-gifts")[0], w.Button)) == 1
