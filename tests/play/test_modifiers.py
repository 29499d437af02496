"""The game master's dice and modifiers, and how dice are shown to players."""

import shutil
import warnings
from pathlib import Path

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.core.dice.display import short_notation
from workbench.core.dice.resizing import resized
from workbench.core.errors import NoEffect

FROZEN = Path(__file__).parent.parent / "frozen" / "overrides-2"
SIXES = 'table.throw(me, "action", "d6", 3).count(6)'


def fight_with(damage, **parts):
    game, hero, orc = tiny(damage=damage, **parts)
    return wb.Fight(game.Rules(), hero, orc, seed=1, log="logs")


def last_roll(fight):
    return [line["text"] for line in fight.view.lines if line["kind"] == "roll"][-1]


@pytest.mark.parametrize(
    ("dice", "times", "more", "pool"),
    [
        ("d6", 3, 2, "5d6"),
        ("d6", 0, 1, "d6"),
        ("d6", 2, -5, "0"),
        ("2d20kh1+5", 1, 1, "3d20kh1+5"),
        ("2d20kh1+5", 1, -1, "d20+5"),
        ("5d6>=5", 1, -2, "3d6>=5"),
        ("d6+d8+d6", 1, -2, "d8"),
        ("max(d8,d6)", 1, 1, "max(2d8,d6)"),
    ],
)
def test_a_pool_gains_or_loses_its_first_kind_of_die(dice, times, more, pool):
    assert resized(wb.Dice(dice), times, more) == wb.Dice(pool)


@pytest.mark.parametrize("damage", [SIXES, 'table.roll(me, "action", "3d6>=6")'])
def test_added_dice_are_asked_for_undone_resumed_and_replayed(damage):
    fight = fight_with(damage)
    usual = fight.question
    fight.add_dice("Hero", 2, "a friend helps", roll="action")
    assert "5d6" in fight.question.prompt
    assert wb.Fight.resume(fight.path).question == fight.question
    fight.answer("6 6 6 6 1")
    assert (fight.fighter("Orc").hp, fight.view.seen_by().cards[0].chips) == (6, [])
    assert last_roll(fight).endswith("with +2 dice from the game master")
    fight.auto()
    assert fight.question == usual
    assert wb.replay(fight.path).verdict == "same"
    fight.undo(3)
    assert fight.question == usual
    fight.redo(3)
    assert wb.Fight.resume(fight.path).story == fight.story


def test_removing_every_die_skips_the_roll_and_later_dice_wait_for_the_next():
    fight = fight_with(SIXES)
    fight.add_dice("Hero", -3)
    assert fight.question.fighter == "Orc"
    fight.add_dice("Hero", 1)
    assert [each.text for each in fight.view.seen_by().cards[0].chips] == ["+1 die next roll"]
    assert fight.question.fighter == "Orc"
    fight.auto()
    assert str(fight.question.dice) == "4d6"
    assert wb.Fight.resume(fight.path).question == fight.question


def test_an_empty_pool_gains_only_dice_that_name_it():
    fight = fight_with(SIXES, before='table.throw(me, "luck", "d4", 0)')
    fight.add_dice("Orc", 1)
    fight.add_dice("Orc", 2, roll="luck")
    fight.auto()
    assert str(fight.question.dice) == "2d4"
    fight.auto()
    assert str(fight.question.dice) == "4d6"


@pytest.mark.parametrize(
    "damage",
    [
        SIXES,
        'table.throw(me, "action", "3d6").natural',
        'table.reroll(me, "push", table.throw(me, "action", "3d6")).highest',
    ],
)
def test_a_modifier_that_nothing_reads_is_warned_of_and_marked(damage):
    fight = fight_with(damage)
    with pytest.warns(NoEffect, match="add or remove dice"):
        fight.modify("Hero", 2, roll="action")
    fight.finish_round()
    (roll,) = [line for line in fight.view.lines if line.get("modifier")]
    assert roll["text"].endswith("which the rules did not use")
    assert "_unread" not in fight.path.read_text(encoding="utf-8")
    assert wb.replay(fight.path).verdict == "same"


def test_the_warning_looks_ahead_to_a_later_turn():
    fight = fight_with(SIXES)
    fight.auto()
    with pytest.warns(NoEffect):
        fight.modify("Hero", 2)


@pytest.mark.parametrize(
    "damage",
    [
        'table.throw(me, "action", "3d6").total',
        '(lambda pool: pool.count(6) + pool.modifier)(table.throw(me, "action", "3d6"))',
        'table.reroll(me, "push", table.throw(me, "action", "3d6")).total',
        '(lambda pool: pool.total if pool.highest > 1 else 0)(table.throw(me, "action", "3d6"))',
    ],
)
def test_a_modifier_that_is_read_is_not(damage):
    fight = fight_with(damage)
    with warnings.catch_warnings(action="error"):
        fight.modify("Hero", 2, roll="action")
    fight.finish_round()
    assert not any("did not use" in line.get("text", "") for line in fight.view.lines)


def test_someone_who_has_left_cannot_be_removed_again():
    game, hero, orc = tiny(before='table.roll(me, "aim", "d4")')
    fight = wb.Fight(game.Rules(), hero, [orc, orc], seed=1)
    fight.auto()
    fight.remove("Orc 2")
    with pytest.raises(wb.BadInput, match="already leaving"):
        fight.remove("Orc 2")
    fight.auto()
    with pytest.raises(wb.BadInput, match="already left"):
        fight.remove("Orc 2")
    fight.change_side("Orc 2", 1)
    fight.remove("Orc 2")


@pytest.mark.parametrize(("name", "parts"), [("removed-twice", {}), ("unread-modifier", {"damage": SIXES})])
def test_released_logs_with_idle_overrides_still_replay_and_resume(name, parts):
    tiny(**parts)
    with warnings.catch_warnings(action="error"):
        assert wb.replay(FROZEN / f"{name}.csv").verdict == "same"
        assert wb.Fight.resume(shutil.copy(FROZEN / f"{name}.csv", "old.csv")).finish().result == "won"


@pytest.mark.parametrize(
    ("dice", "shown"),
    [
        ("d6!+d6!+d6!", "3d6!"),
        ("d8+d6+d6+1", "d8+2d6+1"),
        ("d6-d6+d6", "d6-d6+d6"),
        ("2d6kh1+2d6kh1", "2d6kh1+2d6kh1"),
        ("d6!2+d6!", "d6!2+d6!"),
        ("4d6!3=6", "4d6!3=6"),
        ("4d6!>=5", "4d6!>=5"),
    ],
)
def test_dice_are_shown_briefly_and_mean_the_same(dice, shown):
    assert short_notation(wb.Dice(dice)) == shown
    assert wb.Dice(shown).odds == wb.Dice(dice).odds


def test_players_see_the_brief_notation_and_the_log_keeps_the_full_one():
    fight = fight_with('table.roll(me, "action", "d6!+d6!+d6!")')
    assert fight.question.prompt == "Hero rolls 3d6! for action"
    fight.auto()
    assert "d6!3+d6!3+d6!3" in set(wb.read_logs("logs").events.dice)


PUSHED = 'table.reroll(me, "push", table.throw(me, "action", "d6", 3), keep=(6,)).count(6)'


def test_dice_are_refused_at_a_reroll_and_nobody_is_advised_to_add_them():
    fight = fight_with(PUSHED + ' + table.roll(me, "damage", "d4")')
    fight.answer("6 2 1")
    for roll in ("", "push"):
        with pytest.raises(wb.BadInput, match="The push roll rolls again dice that are already thrown"):
            fight.add_dice("Hero", 2, roll=roll)
    assert fight.steps == 1
    with pytest.warns(NoEffect, match=r"not its total\.$"):
        fight.modify("Hero", 1)
    with warnings.catch_warnings(action="error"):
        fight.add_dice("Hero", 1, roll="damage")
        fight.add_dice("Orc", 1)


@pytest.mark.parametrize("damage", [PUSHED, f"{PUSHED} if table.round > 9 else 1 + table.roll(me, 'x', 'd2')"])
def test_dice_for_a_later_reroll_get_a_warning(damage):
    with pytest.warns(NoEffect, match="The push roll .* cannot gain or lose any"):
        fight_with(damage).add_dice("Hero", 2, roll="push")
