"""A log of format 1 keeps the reading that its dice had, wherever they were written."""

import shutil

import pytest

import workbench as wb
from tests.core.test_old_dice import FROZEN, pool  # noqa: F401
from workbench.core.legacy.dice import OldReading

pytestmark = [
    pytest.mark.usefixtures("pool"),
    pytest.mark.filterwarnings("ignore::workbench.core.legacy.dice.OldReading"),
]


@pytest.fixture
def log(home):
    return shutil.copy(FROZEN / "open-1.csv", home)


def test_it_replays_as_played_with_a_warning():
    with pytest.warns(OldReading, match="finished-1.csv"):
        assert wb.replay(FROZEN / "finished-1.csv").verdict == "same"


def test_resumed_again_and_again_it_ends_as_the_release_ended_it(log):
    wb.Fight.resume(log).finish_round()
    wb.Fight.resume(log).finish()
    ended = wb.Fight.resume(shutil.copy(FROZEN / "finished-1.csv", "finished.csv"))
    assert wb.Fight.resume(log).story == ended.story
    assert ended.round > 3  # so the game's own d66 was first rolled after the break


def test_steps_that_are_logged_again_keep_it(log):
    fight = wb.Fight.resume(log)
    story, steps = fight.story, fight.steps
    fight.undo(steps)
    fight.redo(steps)
    assert wb.Fight.resume(log).story == story


def test_dice_chosen_after_resuming_are_read_as_today(log):
    fight = wb.Fight.resume(log)
    fight.change_rules(luck="4d6!>=4")
    fight.finish_round()
    while fight.question.topic != "luck":
        fight.auto()
    fight.answer("6 6 4 1 1 1")
    rolls = wb.read_logs(log).events.query("topic == 'luck' and kind == 'roll'")
    assert (rolls.dice.iloc[-1], rolls.value.iloc[-1]) == ("4d6!3>=4", 3)
    assert wb.replay(log).verdict == "same"


def test_a_new_fight_under_its_rules_keeps_them_but_not_the_games_own_dice(log):
    old = wb.Fight.resume(log)
    fight = wb.Fight(old.rules, *old.rules.game.roster.values(), seed=1, log="logs")
    assert str(fight.question.dice) == "6d6!3>=5"
    assert str(wb.Fight.resume(fight.finish().path).rules.luck) == "old(4d6!3>=4)"


def test_dice_added_to_an_old_roll_are_of_the_old_kind(log):
    fight = wb.Fight.resume(log)
    for fighter in fight.fighters:
        for topic in fight.view.rolls:
            fight.add_dice(fighter.name, 1, roll=topic)
    assert wb.Fight.resume(fight.finish().path).story == fight.story
