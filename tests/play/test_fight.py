"""Questions, undo, and the game master's word."""

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, CAT, GEORGE, asked, brawl, duel, last, play, state
from workbench.games import matrix, supers


def test_a_refused_answer_changes_nothing(home):
    fight = brawl(log="playtest-logs")
    with pytest.raises(ValueError, match="from -4 to 4"):
        fight.answer(7)
    assert not list(home.iterdir())
    before = state(play(fight, 2, 1))
    with pytest.raises(ValueError, match=r"Did you mean 'attack'\? Allowed: attack, hold, only defend"):
        fight.answer("atack")
    assert state(fight) == before


@pytest.mark.parametrize(
    ("sides", "reason"),
    [
        ([[ANN]], "two or more sides"),
        ([[ANN], []], "Side 2 is empty"),
        ([ANN, BOB], "not a matrix character"),
        ([ANN, [BEN] * 200], "at most 200"),
    ],
)
def test_bad_sides(sides, reason):
    with pytest.raises(ValueError, match=reason):
        wb.Fight(matrix.Rules(), *sides)


def test_going_back_and_forward_gives_the_same_dice():
    fight = brawl().finish()
    ending = state(fight)
    fight.undo(fight.steps - 3)
    assert fight.round == 1
    assert state(fight.finish()) == ending


def test_a_new_answer_ends_redo():
    fight = brawl(2, 1)
    fight.undo()
    fight.answer(0)
    with pytest.raises(ValueError, match="nothing to redo"):
        fight.redo()


def test_copies_are_numbered_around_real_names():
    guard = matrix.roster["Guard"]
    fight = brawl(sides=([guard.replace(name="Guard 2"), guard], [guard] * 3))
    assert [each.name for each in fight.fighters] == ["Guard 2", "Guard 1", "Guard 3", "Guard 4", "Guard 5"]
    assert [fight.add(guard, 0), fight.add(ANN, 0), fight.add(ANN, 1)] == ["Guard 6", "Ann", "Ann 2"]


def test_a_modifier_applies_once_even_to_the_open_roll():
    fight = brawl(2, 1, "attack", "none", "none")
    fight.modify("Ann", -3, "cover")
    assert last(play(fight, 0), "attack")["total"] == 1
    assert last(play(fight, "only defend", "attack", "none", "none", 0), "attack")["total"] == 4


def test_a_modifier_can_wait_for_its_kind_of_roll():
    fight = brawl()
    fight.modify("Ann", 2, roll="attack")
    assert last(play(fight, 2, 1, "attack", "none", "none", 0), "attack")["total"] == 6


def test_an_override_in_the_middle_of_an_action_waits_for_its_end():
    fight = brawl(2, 1, "attack", "none")
    fight.set("Ben", "ap", 0)
    assert asked(fight) == ("Ben", "defence")
    assert play(fight, "dodge", 0, 0).fighter("Ben").ap == 0


def test_a_value_set_after_recovery_or_bleeding_stays_as_set():
    fight = brawl(-3, -4)
    fight.set("Ben", "stun", 5)
    assert (fight.round, fight.fighter("Ben").stun) == (2, 5)
    fight = duel("knife", "torso", 5, 1, "roll for it", 6, 5, 2, sides=(BOB.replace(melee=14), GEORGE))
    fight.set("George", "health", 10)
    assert fight.fighter("George").health == 10


def test_a_free_action_costs_ap_and_the_go_or_else_turns():
    fight = brawl(2, 1)
    with pytest.raises(ValueError, match="from 0 to 6"):
        fight.act("Ann", "leaps", cost=7)
    fight.act("Ann", "leaps", cost=3)
    assert (fight.fighter("Ann").ap, asked(fight), fight.story[-1]) == (3, ("Ben", "action"), "Ann: leaps, for 3 AP")
    fight = duel()
    fight.act("Bob", "gloats", cost=1)
    assert asked(fight)[0] == "George"
    assert asked(fight.finish_round())[0] == "Bob"


@pytest.mark.parametrize(
    ("word", "turns"),
    [
        (lambda fight: fight.remove("Bob 1"), ["George 2", "George 1"]),
        (lambda fight: fight.remove("George 2"), ["George 1"]),
        (lambda fight: fight.change_side("George 1", 0), ["George 2", "George 1"]),
        (lambda fight: fight.add(BOB, 2), ["George 2", "George 1", "Bob 3"]),
    ],
)
def test_nobody_loses_a_turn_when_the_sides_change(word, turns):
    fight = play(wb.Fight(supers.Rules(health=500), [BOB] * 2, [GEORGE] * 2, seed=1), 10, 9, 1, 2)
    while fight.question.fighter != "George 2" or fight.question.kind == "roll":
        fight.auto()
    word(fight)
    attacks = [
        line for line in fight.finish_round().view.lines if (line["kind"], line.get("topic")) == ("event", "attack")
    ]
    assert [line["fighter"] for line in attacks] == ["Bob 1", "Bob 2", *turns]


def test_a_rule_changes_from_here_on_and_gear_follows():
    fight = brawl(2, 1, "attack", "club", "none", "dodge", 0, 0, sides=(ANN.replace(weapon="club"), BEN))
    fight.change_rules(ties="attacker", weapons=[matrix.Weapon(name="club", attribute="melee", damage=2, deals="Stun")])
    assert fight.fighter("Ben").stun == 0
    assert play(fight, "only defend", "attack", "club", "none", "dodge", 0, 0).fighter("Ben").stun == 2
    with pytest.raises(ValueError, match="no weapon 'club'"):
        fight.change_rules(weapons=[])


def test_ending_and_unending_a_fight():
    fight = brawl(2, 1, "attack", log="playtest-logs")
    fight.end(winner=1, reason="surrender")
    assert (fight.result, fight.winner, fight.question) == ("called", 1, None)
    fight.undo()
    loser = fight.fighters[1 - fight.finish().winner].name
    fight.set(loser, "stun", 0, "second wind")
    assert wb.read_logs().fights.result.tolist() == ["open"]
    rounds = wb.read_logs(fight.finish().path).rounds
    assert rounds[["round", "fighter"]].values.tolist() == [
        [at + 1, name] for at in range(fight.round) for name in ("Ann", "Ben")
    ]
    assert wb.read_logs().events.reason.dropna().tolist() == ["second wind"]


def test_survivors_keep_their_wounds():
    fight = brawl(sides=(ANN, BEN, CAT))
    fight.set("Ann", "wounds", 2)
    with pytest.warns(UserWarning, match="ap to 5 does nothing"):
        fight.set("Ann", "ap", 5)
    fight.set("Ben", "wounds", 4)
    later = wb.Fight(fight.rules, fight.survivors(), BEN, log="playtest-logs")
    assert [(each.name, each.side, each.wounds, each.ap) for each in later.fighters] == [
        ("Ann", 0, 2, 0),
        ("Cat", 0, 0, 0),
        ("Ben", 1, 0, 0),
    ]
    assert state(later.finish()) == state(wb.Fight.resume(later.path))


def test_each_fighter_has_their_own_runner_and_dice():
    fight = brawl(2, 1, log="playtest-logs")
    fight.run("Ann", by="tactic")
    fight.run("Ben", dice="auto")
    fight.advance()
    assert asked(fight) == ("Ben", "defence")
    fight = play(wb.Fight.resume(fight.path), "dodge", 0)
    fight.advance()
    answers = wb.read_logs().events.dropna(subset="source")
    assert answers.source.tolist()[2:] == ["tactic", "tactic", "typed", "typed", "rolled"]


def test_ninety_fighters():
    fight = brawl(sides=([ANN] * 45, [matrix.roster["Guard"]] * 45), log="playtest-logs").finish()
    assert len(wb.read_logs().rounds) == 90 * fight.round
    assert fight.winner == 1


def test_feedback_is_checked_and_survives_undo():
    fight = brawl(2, 1, log="playtest-logs")
    fight.note("Slow", "two\nlines", rule="action points")
    fight.undo(2)
    with pytest.raises(ValueError, match="fun is 6, but must be a whole number from 1 to 5"):
        fight.debrief("A", fun=6)
    notes = wb.read_logs().events.query("kind == 'note'")
    assert notes[["topic", "text", "rule", "step"]].values.tolist() == [["slow", "two\nlines", "action_points", 2]]
