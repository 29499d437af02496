"""The builder's list of picks, and its button for gaining a level."""

import ipywidgets as w

import workbench as wb
from tests.levelling import climb
from tests.widgets.driving import box, button, field, inside, shown
from workbench.games import supers


def browse(builder, name):
    button(inside(builder, css=f"wb-field-{name}")[0], "Browse").click()


def offered(builder):
    """Maps each pick on show to its line."""
    lines = [each for each in inside(builder, css="wb-pick") if each.layout.display != "none"]
    return {shown(each).split("<b>")[1].split("</b>")[0]: each for each in lines}


def test_the_list_gives_text_cost_and_reasons_and_takes_prerequisites():
    game = climb(knacks=300)
    builder = wb.builder(game.Rules())
    browse(builder, "feats")
    cleave = offered(builder)["cleave"]
    assert all(each in shown(cleave) for each in ("Add 1 to your damage.", "2 points", "Cleave needs power attack."))
    assert "1 to 6 of 306" in shown(builder)
    button(cleave, "Take both").click()
    assert builder.character.feats == ("power attack", "cleave") and "2 of 2" in shown(builder)
    careful = shown(offered(builder)["careful"])
    assert "clashes with power attack" in careful and "the limit is 2" in careful
    inside(builder, w.Checkbox)[0].value = True
    assert list(offered(builder)) == ["✓ power attack", "✓ cleave"]
    button(offered(builder)["✓ power attack"], "Drop").click()
    assert "Cleave needs power attack." in shown(inside(builder, css="wb-summary")[0])
    inside(builder, w.Checkbox)[0].value = False
    box(builder, "Search names").value = "add 3 your"
    assert next(iter(offered(builder))) == "whirlwind"
    box(builder, "Search names").value = "<nothing>"
    assert not offered(builder) and "&lt;nothing&gt;" in shown(builder)
    field(builder, "might").value = "lots"
    assert "once the sheet is put right" in shown(builder) and not builder.error


def test_a_game_with_only_a_budget_gets_prices():
    builder = wb.builder(supers.Rules(), supers.roster["Flavour mage"])
    browse(builder, "powers")
    line = offered(builder)["Inhuman Coordination"]
    assert "2 power points" in shown(line) and "2 over the 20" in shown(line)
    button(line, "Take anyway").click()
    assert builder.character.powers == {"Powerblast": 5, "Force Field": 1, "Inhuman Coordination": 1}
    assert inside(builder, css="wb-level-bar")[0].layout.display == "none"


def test_levelling_up_shows_the_changes_and_loses_nothing():
    game = climb()
    builder = wb.builder(game.Rules(), game.Character(name="Ann", role="brute", level=2, might=2, feats=["careful"]))
    field(builder, "hit_points").value = "21"
    before = builder.character
    button(builder, "Level up to 3").click()
    assert builder.character == before.replace(level=3, hit_points=25, might=3, feats=["careful", "smash"])
    said = shown(inside(builder, css="wb-level-bar")[0])
    assert all(
        each in said
        for each in ("21 → 25", "gains smash; the limit goes from 3 to 4", "8 → 9", "to Hit points are kept")
    )
    assert "unsaved changes to Ann" in shown(wb.builder(game.Rules(), before))
    button(builder, "Undo").click()
    assert builder.character == before and "is now level" not in shown(builder)
    field(builder, "level").value = "10"
    assert button(builder, "Level 10 is the highest").disabled
