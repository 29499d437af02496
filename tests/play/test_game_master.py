"""Newcomers, values that are refused, and rules that change in the middle of a round."""

from pathlib import Path

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, CAT, GEORGE, asked, brawl, duel, play, state
from workbench.games import matrix, supers

FROZEN = Path(__file__).parents[1] / "frozen" / "logs"


@pytest.mark.parametrize("before", [(), (2,), (2, 1), (2, 1, "attack", "none")])
def test_a_newcomer_rolls_ap_once_whenever_they_arrive(before):
    fight = brawl(*before, log="playtest-logs", out_at=6)
    fight.add(CAT, 1)
    rolls = [
        line["fighter"]
        for line in fight.finish_round().view.lines
        if (line["kind"], line.get("topic")) == ("roll", "AP")
    ]
    assert rolls == ["Ann", "Ben", "Cat"]
    assert state(wb.Fight.resume(fight.path)) == state(fight)


def test_someone_who_comes_back_in_a_later_round_rolls_ap():
    fight = brawl(2, 1, 0, sides=(ANN, [BEN, CAT]), out_at=6)
    fight.remove("Cat")
    play(fight.finish_round(), 3, 0).change_side("Cat", 0)
    assert asked(fight) == ("Cat", "AP")


def test_a_newcomer_is_run_as_their_side_is():
    fight = brawl(2, 1, log="playtest-logs")
    fight.run("Ben", "tactic", "auto")
    fight.add(CAT, 1)
    fight.advance()
    assert (asked(fight), wb.Fight.resume(fight.path).view.control("Cat")) == (("Ann", "action"), ("tactic", "auto"))


def test_released_logs_play_on_as_they_were_played(home):
    for name in ("newcomer-1.csv", "set-dead-1.csv"):
        (home / name).write_bytes((FROZEN / name).read_bytes())
    fight = wb.Fight.resume("newcomer-1.csv")
    assert fight.story[4].startswith("Brawler attacks the undefended Trooper")
    assert fight.fighter("Guard").armor == -3
    assert state(fight.finish()) == state(wb.Fight.resume("newcomer-1.csv"))
    assert (home / "newcomer-1.csv").read_text(encoding="utf-8").count("\n1,") == len(
        (FROZEN / "newcomer-1.csv").read_bytes().splitlines()
    ) - 1
    assert any(line.startswith("Bob attacks") for line in wb.Fight.resume("set-dead-1.csv").story)


def test_a_format_2_log_plays_on(home):
    (home / "old.csv").write_bytes((FROZEN / "matrix-2.csv").read_bytes())
    fight = wb.Fight.resume("old.csv")
    assert (fight.round, fight.steps, [each.name for each in fight.fighters]) == (
        3,
        46,
        ["Guard", "Trooper", "Brawler"],
    )
    assert (fight.finish().result, fight.round) == ("won", 4)


@pytest.mark.parametrize(
    ("make", "who", "name", "value", "says"),
    [
        (brawl, "Ann", "armor", -3, "from 0 to 30"),
        (brawl, "Ann", "physique", 11, "from 0 to 10"),
        (duel, "Bob", "dead", True, "Set their health to 0 first"),
        (duel, "George", "initiative", 30, "order is already set"),
    ],
)
def test_values_that_are_refused(make, who, name, value, says):
    with pytest.raises(ValueError, match=says):
        make().set(who, name, value)


def test_the_fallen_can_be_dead():
    fight = wb.Fight(supers.Rules(), BOB, [GEORGE] * 2)
    fight.set("George 1", "health", 0)
    fight.set("George 1", "dead", True)
    assert fight.view.seats[1].card.status == "Dead"


def test_a_modifier_for_a_roll_that_the_game_lacks_warns():
    with pytest.warns(UserWarning, match="Did you mean 'attack'"):
        brawl().modify("Ann", 2, roll="atack")


def test_a_change_in_the_middle_of_a_round_leaves_the_given_rules_alone():
    def damage(rules, attacker, weapon):
        assert isinstance(rules, matrix.Rules)
        return rules.replace(points=1).damage_boost

    rules = matrix.Rules().with_rule(damage)
    fight = play(wb.Fight(rules, ANN, BEN), 2, 1)
    fight.change_rules(damage_boost=5)
    assert (play(fight, "attack", "none", "none", 4).fighter("Ben").stun, rules.damage_boost) == (5, 1)


@pytest.mark.parametrize(("dice", "is_asked"), [((-4, -4), False), ((0, 0), True)])
def test_a_roll_off_needs_a_person_only_if_it_matters(dice, is_asked):
    fight = brawl(*dice)
    fight.advance()
    assert (fight.question.topic == "roll-off") == is_asked


def test_undo_in_a_released_log_stops_at_the_game_masters_word(home):
    (home / "old.csv").write_bytes((FROZEN / "newcomer-1.csv").read_bytes())
    fight = wb.Fight.resume("old.csv")
    for _ in range(2):
        fight.back()
    assert (fight.round, len(fight.fighters), fight.fighter("Guard").armor) == (1, 3, -3)
