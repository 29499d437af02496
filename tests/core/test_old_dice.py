"""Characters and variants of format 1 keep the reading that their dice had."""

import shutil
from pathlib import Path

import pytest

import workbench as wb
from workbench.core.legacy.dice import OldReading, old_spelling
from workbench.games import supers

FROZEN = Path(__file__).parents[1] / "frozen" / "old-dice"
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture
def pool(home):
    (home / "games").mkdir()
    shutil.copy(FROZEN / "pool.py.txt", home / "games" / "pool.py")
    return wb.load_game("pool")


@pytest.mark.parametrize(
    ("then", "now"),
    [
        ("3D6! >= 5 + 1", "old(3d6!3>=5) + 1"),
        ("d66x2", "d066x2"),
        ("2d6 keep highest 2", "old(2d6kh2)"),
        ("d66-4dF", "d066-4dF"),
        ("d6!0", "d6"),
        *((same, same) for same in ("4D6 k3", "3d6!>=8", "1d6kh1", "max(d66,d8)", "d66+-1", "old(2d6>=8)", "Bob")),
    ],
)
def test_only_what_changed_is_respelt(then, now):
    assert old_spelling(then) == now


def test_a_released_variant_keeps_its_reading_when_saved_again(pool):
    with pytest.warns(OldReading) as warned:
        rules = pool.Rules.load(FROZEN / "variant-1.toml")
    assert (len(warned), "variant-1.toml" in str(warned[0].message)) == (3, True)
    assert rules.luck.mean == 33.5
    assert [(each.name, each.dice.mean) for each in rules.charms] == [("d66", 10.5), ("imp", -6)]
    assert pool.Rules.load(rules.save()) == rules


def test_a_released_character_keeps_its_reading_when_saved_again(pool):
    with pytest.warns(OldReading):
        ann = pool.Character.load(FROZEN / "character-1.toml")
    assert (ann.knack.mean, ann.trinkets[0].dice.high) == (2.5, 2)
    assert pool.Character.load(ann.save()) == ann


def test_format_2_is_read_as_today(pool):
    rules = pool.Rules.load(FROZEN / "variant-2.toml")
    assert [rules.luck.mean, *(each.dice.mean for each in rules.charms)] == [38.5, 10.5, -2]
    ann = pool.Character.load(FROZEN / "character-2.toml")
    assert (ann.knack.high, ann.trinkets[0].dice.high) == (12, 3)


def test_a_file_with_no_format_is_read_as_the_release_would(home):
    (home / "mine.toml").write_text('Dice = "d66"\ncritical_dice = "3d10dl2"', encoding="utf-8")
    with pytest.warns(OldReading, match="'d66' keeps its old reading, which is now written 'd066'"):
        rules = supers.Rules.load("mine.toml")
    assert (rules.dice.low, str(rules.critical_dice)) == (1, "3d10kh1")


def test_a_range_in_a_new_variant_is_refused(home):
    (home / "mine.toml").write_text('format = 2\n[tables.weapons.club]\ndice = "2-8"', encoding="utf-8")
    with pytest.raises(ValueError, match=r"mine.toml: '2-8' looks like a range.*such as 2d4"):
        supers.Rules.load("mine.toml")
