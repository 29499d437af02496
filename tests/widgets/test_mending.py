"""A saved or half-built character is never lost when the game changes or the page is reloaded."""

from pathlib import Path

import ipywidgets as w
import pytest

import workbench as wb
from tests.tiny import tiny
from tests.widgets.driving import button, field, inside, pick, shown

HERO = Path("characters/tiny/hero.toml")
ORIGINAL = Path("characters/tiny/originals/hero.toml")
GEAR = 'gear: tuple[Row, ...] = filled((Row(name="axe"), Row(name="%s")), "Gear")'


def saved_then_changed(before, after, **values):
    """Save a hero, edit the game, and open the builder. `before` and `after` are the sheet's lines, or game parts."""
    before, after = (each if isinstance(each, dict) else {"sheet": each} for each in (before, after))
    tiny(**before)[1].replace(**values).save()
    game = tiny(**after)[0]
    return game, wb.builder(game.Rules())


def renamed():
    return saved_then_changed('might: int = level("Might")', 'brawn: int = level("Brawn")', might=7)


def test_a_renamed_field_is_explained_and_its_value_moved():
    game, panel = renamed()
    before = HERO.read_bytes()
    assert "Hero needs mending: it has &#39;might&#39;, which the sheet no longer has" in shown(panel)
    setup = wb.stepper(game.Rules())
    assert "might" in shown(setup) and "character builder" in shown(setup)
    button(panel, "Mend Hero").click()
    assert "might: 7" in shown(panel)
    pick(panel, "Brawn")
    button(panel, "Save character").click()
    assert game.Character.load(HERO) == game.Character(name="Hero", hp=90, brawn=7)
    assert ORIGINAL.read_bytes() == before
    assert "mending" not in shown(panel).lower() and "might" not in shown(setup)


@pytest.mark.parametrize(("typed", "is_kept"), [("", False), ("0", True)])
def test_a_drafts_notices_name_it_and_leave_out_blanks(typed, is_kept):
    game, hero, _ = tiny(sheet='might: int = level("Might", default=2)')
    hero.replace(might=7).save()
    panel = wb.builder(game.Rules())
    field(panel, "name").value, field(panel, "might").value = "Half", typed
    panel.close()
    panel = wb.builder(tiny(sheet='brawn: int = level("Brawn")')[0].Rules())
    assert shown(panel).index("Hero needs mending") < shown(panel).index("your draft of Half")
    assert ("Half had these values" in shown(panel)) == is_kept
    button(panel, "Mend Hero").click()
    assert "The changes to Half are not saved. Open Hero anyway?" in shown(panel)


def test_a_removed_field_is_dropped_only_when_asked():
    game, panel = saved_then_changed('luck: int = level("Luck")', "", luck=3)
    button(panel, "Mend Hero").click()
    button(panel, "Save character").click()
    assert "luck = 3" in HERO.read_text("utf-8")
    button(panel, "Save without them").click()
    assert (game.Character.load(HERO).hp, "luck = 3" in ORIGINAL.read_text("utf-8")) == (90, True)


@pytest.mark.parametrize(
    ("before", "after", "value", "reason", "mended"),
    [
        ('int = level("It", high=9)', 'int = level("It", high=5)', 9, "must be from 0 to 5", 5),
        ('int = level("It")', 'int = level("It", steps=(4, 6))', 5, "one of 4, 6", 6),
        ('str = entry("", "It")', 'int = level("It")', "lots", "must be a whole number", 2),
        ('int = level("It")', 'Dice = entry("d6", "It")', 10, "saved as the number 10", "d10"),
    ],
)
def test_a_value_that_no_longer_fits_stays_in_its_box(before, after, value, reason, mended):
    game, panel = saved_then_changed(f"it: {before}", f"it: {after}", it=value)
    assert reason in shown(panel)
    button(panel, "Mend Hero").click()
    assert field(panel, "it").value == str(value)
    field(panel, "it").value = str(mended)
    button(panel, "Save character").click()
    assert game.Character.load(HERO) == game.Character(name="Hero", hp=90, it=mended)


def test_a_value_of_another_shape_is_set_aside():
    after = 'it: bool = entry(False, "It")\n    skills: dict[str, int] = entry(dict(), "Skills")'
    _, panel = saved_then_changed('it: dict[str, int] = entry(dict(), "It")', after, it={"climb": 2})
    button(panel, "Mend Hero").click()
    (places,) = inside(inside(panel, css="wb-leftover")[0], w.Dropdown)
    assert places._options_labels == ("Move it to…", "Skills")
    pick(panel, "Skills")
    assert (panel.character.skills, panel.character.it) == ({"climb": 2}, False)


def test_a_renamed_column_of_a_list_is_moved_row_by_row():
    def parts(column):
        return {
            "top": f'class Spell(Row):\n    {column}: int = entry(1, "It")',
            "sheet": 'spells: tuple[Spell, ...] = entry((), "")',
        }

    _, panel = saved_then_changed(
        parts("lvl"), parts("rank"), spells=[{"name": "fire", "lvl": 3}, {"name": "ice", "lvl": 5}]
    )
    button(panel, "Mend Hero").click()
    assert "lvl in spells: fire 3, ice 5" in shown(panel)
    button(panel, "✕").click()
    pick(panel, "Rank")
    assert [(each.name, each.rank) for each in panel.character.spells] == [("ice", 5)]
    assert "lvl in spells: fire 3" in shown(panel)


def test_gear_that_has_gone_is_named_and_kept_until_changed():
    sheet = 'held: str | None = entry(None, "In hand", table="gear")'
    before, after = ({"rules": GEAR % name, "sheet": sheet} for name in ("bow", "sling"))
    game, panel = saved_then_changed(before, after, held="bow")
    assert "Held: &#39;bow&#39; is not among the gear" in shown(panel)
    button(panel, "Mend Hero").click()
    assert panel.character.held == "bow"
    pick(panel, "sling")
    button(panel, "Save character").click()
    assert game.Character.load(HERO).held == "sling"


def test_an_unreadable_file_is_mended_as_text():
    game, hero, _ = tiny()
    broken = hero.save().read_text("utf-8").replace('"Hero"', '"Hero')
    HERO.write_text(broken, "utf-8")
    panel = wb.builder(game.Rules())
    assert "not valid TOML" in shown(panel)
    button(panel, "Mend hero.toml").click()
    (text,) = inside(panel, w.Textarea)
    text.value = "[still broken"
    button(panel, "Save the text").click()
    assert ("The text is not saved" in shown(panel), HERO.read_text("utf-8")) == (True, broken)
    text.value = broken.replace('"Hero', '"Hero"')
    button(panel, "Save the text").click()
    assert (panel.character, game.Character.load(HERO), ORIGINAL.read_text("utf-8")) == (hero, hero, broken)


def test_an_unreadable_file_can_be_deleted():
    game, hero, _ = tiny()
    hero.save().write_bytes(b"\xff\x00[")
    panel = wb.builder(game.Rules())
    for label in ("Mend hero.toml", "Delete the file", "Delete them"):
        button(panel, label).click()
    assert (HERO.exists(), "mending" in shown(panel)) == (False, False)


def test_mending_asks_before_it_discards_a_half_built_sheet():
    _, panel = renamed()
    field(panel, "hp").value = "33"
    button(panel, "Mend Hero").click()
    assert panel.character.hp == 33
    button(panel, "Discard them").click()
    assert panel.character.hp == 90


def test_a_half_built_character_survives_a_reload_as_a_draft():
    game, _, _ = tiny()
    panel = wb.builder(game.Rules())
    field(panel, "name").value, field(panel, "hp").value = "Half", "1x"
    assert not Path("characters").exists()
    for _ in range(2):
        panel = wb.builder(game.Rules())
        assert (field(panel, "name").value, field(panel, "hp").value, "draft" in shown(panel)) == ("Half", "1x", True)
    field(panel, "hp").value = "12"
    button(panel, "Save character").click()
    assert wb.builder(game.Rules()).character.name == "New character"


def test_a_draft_can_be_discarded():
    game, _, _ = tiny()
    field(wb.builder(game.Rules()), "hp").value = "12"
    panel = wb.builder(game.Rules())
    for label in ("Start again", "Discard them"):
        button(panel, label).click()
    assert (panel.character.hp, wb.builder(game.Rules()).character.hp) == (10, 10)


def test_a_draft_never_takes_the_place_of_a_character_passed_in():
    game, hero, _ = tiny()
    hero.save()
    field(wb.builder(game.Rules(), hero), "hp").value = "12"
    panel = wb.builder(game.Rules(), hero)
    assert panel.character == hero
    for label in ("Bring them back", "Save character"):
        button(panel, label).click()
    assert game.Character.load(HERO).hp == 12


def test_a_draft_survives_a_renamed_field():
    field(wb.builder(tiny(sheet='might: int = level("Might")')[0].Rules()), "might").value = "4"
    panel = wb.builder(tiny(sheet='brawn: int = level("Brawn")')[0].Rules())
    pick(panel, "Brawn")
    assert panel.character.brawn == 4


def test_mending_survives_a_reload():
    game, panel = renamed()
    button(panel, "Mend Hero").click()
    field(panel, "hp").value = "50"
    panel = wb.builder(game.Rules())
    pick(panel, "Brawn")
    button(panel, "Save character").click()
    assert game.Character.load(HERO) == game.Character(name="Hero", hp=50, brawn=7)
