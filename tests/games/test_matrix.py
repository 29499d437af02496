"""Each rule, switch and option of matrix, on scripted dice. Ann and Ben are Fair at everything."""

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, CAT, asked, brawl, last, play
from workbench.analysis.simulated.rank_rulings import rivals
from workbench.games import matrix

OPENING = (2, 1)  # 6 AP against 5


def punch(attack, defence=None, boost="none", dodge="dodge"):
    return ["attack", boost, *(["none", attack] if defence is None else [dodge, attack, defence])]


def hurt(stun, wounds, **rules):
    fight = brawl(**rules, sides=(ANN, BEN, CAT))
    fight.set("Ben", "stun", stun)
    fight.set("Ben", "wounds", wounds)
    return fight


def test_an_opposed_punch_costs_both_and_deals_physique():
    fight = brawl(*OPENING, *punch(1, 0))
    assert [(each.ap, each.stun) for each in fight.fighters] == [(4, 0), (4, 4)]
    assert "5 against 4, hit by 1" in fight.story[-2]


@pytest.mark.parametrize(("ties", "stun"), [("defender", 0), ("attacker", 4)])
def test_ties(ties, stun):
    assert brawl(*OPENING, *punch(0, 0), ties=ties).fighter("Ben").stun == stun


@pytest.mark.parametrize(("roll", "stun"), [(-2, 4), (-3, 0)])
def test_an_undefended_attack_needs_poor(roll, stun):
    assert brawl(*OPENING, *punch(roll)).fighter("Ben").stun == stun


def test_an_undefended_attack_can_be_automatic():
    assert brawl(*OPENING, "attack", "none", "none", undefended="automatic").fighter("Ben").stun == 4


def test_boosts():
    assert last(brawl(*OPENING, *punch(0, 0, boost="roll")), "attack")["total"] == 5
    assert brawl(*OPENING, *punch(1, 0, boost="damage"), damage_boost=3).fighter("Ben").stun == 7
    fight = brawl(*OPENING, *punch(1, 0, dodge="boosted dodge"), boost_cost=2)
    assert (last(fight, "attack")["against"], fight.fighter("Ben").ap) == (5, 2)


def test_several_boosts_or_none():
    fight = brawl(*OPENING, "attack", "roll", "damage", "boosted dodge", "boost again", 2, 0, max_boosts=2)
    assert (last(fight, "attack")["lead"], fight.fighter("Ben").stun, [each.ap for each in fight.fighters]) == (
        1,
        5,
        [2, 2],
    )
    assert brawl(*OPENING, "attack", max_boosts=0).question.options == ("none", "dodge")


def test_only_what_can_be_paid_for_is_offered():
    assert asked(brawl(-2, -4, "attack")) == ("Ann", "attack")
    assert brawl(-2, -3, "attack").question.options == ("none", "dodge")
    assert asked(brawl(-2, -3, "attack", defence_cost=2)) == ("Ann", "attack")


def test_an_undefended_roll_has_a_margin_over_poor_if_the_rules_say_so():
    both = {"margin_adds_damage": True, "undefended_margin": True}
    assert brawl(*OPENING, *punch(3), **both).fighter("Ben").stun == 4 + (4 + 3 - 2)
    assert brawl(*OPENING, *punch(3), undefended_margin=True).fighter("Ben").stun == 4


def test_no_recovery_is_a_change_and_not_a_rival_reading():
    assert [value for name, value in rivals(matrix.Rules()) if name == "recovery"] == ["full"]


def test_margin_adds_damage_only_when_defended():
    assert brawl(*OPENING, *punch(3, 0), margin_adds_damage=True).fighter("Ben").stun == 7
    assert brawl(*OPENING, *punch(3), margin_adds_damage=True).fighter("Ben").stun == 4


@pytest.mark.parametrize(
    ("weapon", "target", "kinds", "stun", "wounds"),
    [
        ("fists", {"physique": 6, "armor": 1}, "typed", 1, 0),
        ("fists", {"physique": 2, "armor": 9}, "typed", 0, 0),
        ("club", {"wears": "kevlar vest"}, "typed", 3, 0),
        ("pistol", {"physique": 9, "armor": 2}, "typed", 0, 2),
        ("rifle", {"armor": 3}, "typed", 0, 2),
        ("fists", {}, "both", 4, 1),
        ("sword", {"armor": 3}, "both", 3, 1),
    ],
)
def test_damage(weapon, target, kinds, stun, wounds):
    sides = ANN.replace(carried=[weapon, "knife"]), BEN.replace(**target)
    ben = brawl(*OPENING, "attack", weapon, "none", "none", 0, sides=sides, damage_kinds=kinds).fighter("Ben")
    assert (ben.stun, ben.wounds) == (stun, wounds)


def test_shots_use_ranged_and_can_be_harder_to_dodge():
    sides = ANN.replace(weapon="pistol", ranged=6), BEN
    attack = last(
        brawl(*OPENING, "attack", "pistol", "none", "dodge", 0, 0, sides=sides, ranged_dodge_penalty=2), "attack"
    )
    assert (attack["total"], attack["against"]) == (6, 2)


@pytest.mark.parametrize(
    ("stun", "wounds", "rules", "category", "penalty", "is_out"),
    [
        (3, 0, {}, 1, 0, False),
        (4, 0, {}, 2, 1, False),
        (9, 0, {}, 3, 2, False),
        (10, 0, {}, 4, 2, True),
        (4, 2, {}, 4, 2, True),
        (4, 2, {"track": "separate"}, 2, 1, False),
        (4, 1, {"penalties": "wounds_only"}, 3, 0, False),
        (0, 3, {"penalties": "none"}, 3, 0, False),
        (4, 0, {"stun_per_wound": 1}, 4, 2, True),
        (10, 0, {"out_at": 5}, 4, 2, False),
    ],
)
def test_the_track(stun, wounds, rules, category, penalty, is_out):
    fight = hurt(stun, wounds, **rules)
    found = [rule(fight.rules, fight.fighter("Ben")) for rule in (matrix.category, matrix.penalty, matrix.is_out)]
    assert found == [category, penalty, is_out]


def test_the_penalty_comes_off_every_roll_at_once_and_leaves_ap():
    fight = brawl(*OPENING, *punch(1, 0), *punch(0, 0))
    assert (last(fight, "attack")["total"], fight.fighter("Ben").ap) == (3, 2)
    assert [each.ap for each in play(hurt(7, 0), 0, -4, 1).fighters] == [4, 0, 5]


@pytest.mark.parametrize(("recovery", "left"), [("current", 5), ("full", 3), ("none", 7)])
def test_recovery(recovery, left):
    fight = play(hurt(7, 0, recovery=recovery), -3, -4, -4, 1)
    assert (fight.round, fight.fighter("Ben").stun, fight.fighter("Ann").ap) == (2, left, 0)


@pytest.mark.parametrize(("recovers", "wounds", "left"), [(False, 0, 10), (True, 0, 8), (True, 6, 10)])
def test_the_knocked_out_recover_only_by_the_rival_rule(recovers, wounds, left):
    fight = play(hurt(10, wounds, knocked_out_recover=recovers), -3, -4)
    assert fight.fighter("Ben").stun == left
    assert asked(play(fight, 0))[0] == ("Ben" if left == 8 else "Cat")


@pytest.mark.parametrize(
    ("order", "attackers"), [("passes", "ABABAA"), ("most_ap", "AAABAB"), ("all_at_once", "AAAABB")]
)
def test_turn_order(order, attackers):
    fight, seen = brawl(4, 0, turn_order=order, max_boosts=0), ""
    while fight.round == 1:
        seen += fight.question.fighter[0]
        play(fight, "attack")
        play(fight, *["none"] * (fight.question.topic == "defence"), -4)
    assert seen == attackers


def test_a_tie_goes_to_quickness_and_then_a_roll_off():
    assert asked(brawl(1, 0, sides=(ANN, BEN.replace(quickness=5)))) == ("Ben", "action")
    fight = brawl(0, 0, 0, sides=(ANN, BEN, CAT))
    assert (fight.question.topic, str(fight.question.dice)) == ("roll-off", "d3")
    assert asked(play(fight, 3, 1)) == ("Cat", "action")


def test_a_holder_is_asked_after_each_action_and_gets_a_last_chance():
    fight = brawl(2, -2, "hold", "attack", "none", -4)
    assert asked(fight) == ("Ann", "step in")
    assert asked(play(fight, "wait")) == ("Ann", "last chance")
    assert play(fight, "wait").round == 2
    fight.undo()
    assert asked(play(fight, "step in", "none", -4)) == ("Ann", "action")


def test_only_defending_keeps_ap_for_dodges():
    fight = brawl(*OPENING, "only defend", *punch(0, 0))
    assert (asked(fight), fight.fighter("Ann").ap) == (("Ben", "action"), 5)


def test_effects():
    sides = ANN.replace(adept=True), BEN
    assert brawl("Speed Up", 2, 0, sides=sides).fighter("Ann").ap == 6
    assert brawl("Speed Up", 1, 0, sides=sides).fighter("Ann").ap == 4
    assert brawl("Speed Up", 1, 0, sides=sides, effect_difficulty=5, speed_up_ap=3).fighter("Ann").ap == 7
    fight = brawl(sides=sides, effects=[matrix.Effect(name="Surge", speed=1, recovery=1, harder=1)], effect_recovery=2)
    fight.set("Ann", "stun", 3)
    assert (play(fight, "surge", 3, 0).fighter("Ann").stun, fight.fighter("Ann").ap) == (1, 6)


def test_speed_up_adds_before_ap_stop_at_nought():
    assert brawl("Speed Up", 4, -4, sides=(ANN.replace(adept=True, quickness=1), BEN)).fighter("Ann").ap == 0


def test_a_fight_ends_at_once_or_at_the_limit():
    fight = brawl(*OPENING, "attack", "rifle", "damage", "none", 0, sides=(ANN.replace(weapon="rifle"), BEN))
    assert (fight.result, fight.winner, fight.round, fight.question) == ("won", 0, 1, None)
    fight = brawl(-3, -4, -3, -4, max_rounds=2)
    assert (fight.result, fight.winner, fight.round) == ("unfinished", None, 2)


def test_whoever_is_next_still_acts_when_someone_ahead_drops():
    sides = ANN, BEN.replace(weapon="rifle"), CAT
    fight = brawl(
        2, 1, 0, "attack", "Cat", "none", "none", -4, "attack", "Ann", "rifle", "damage", "none", 0, sides=sides
    )
    assert (fight.fighter("Ann").ap, asked(fight)) == (0, ("Cat", "action"))


@pytest.mark.parametrize(
    ("tactic", "choice"),
    [
        ("reckless", "defence: none"),
        ("cautious", "action: only defend"),
        ("precise", "boost: roll"),
        ("brutal", "boost: damage"),
        ("evasive", "defence: boosted dodge"),
        ("patient", "last chance: step in"),
        ("counter", "step in: step in"),
        ("resourceful", "weapon: sword"),
    ],
)
def test_each_option_has_a_tactic(tactic, choice):
    def choices(name):
        fights = [
            wb.Fight(matrix.Rules(), ANN.replace(tactic=name, carried=["sword"]), BEN, seed=seed) for seed in range(5)
        ]
        return {line.get("text") for fight in fights for line in fight.finish().view.lines}

    assert f"Ann's {choice}" in choices(tactic) - choices("steady")


def test_builds_are_marked_and_never_clamped():
    rules = matrix.Rules()
    book = wb.Fight(rules, ANN, BEN)._journal.lineup.book
    remarks = [(each.weight, each.text) for each in book.remarks(rules, ANN.replace(physique=8, professions={}))]
    assert remarks == [
        ("illegal", "A new character has nothing above 6: Physique."),
        ("illegal", "Only an adept ever goes above 7: Physique."),
        ("hint", "No profession yet."),
        ("hint", "Still to spend: 2 points."),
    ]
    assert "43 over the 38" in book.remarks(rules, matrix.roster["Agent"])[0].text
    with pytest.raises(ValueError, match="physique is 11, but must be from 0 to 10"):
        ANN.replace(physique=11)
    with pytest.raises(ValueError, match=r"Ann: There is no weapon 'pistl'\. Did you mean 'pistol'"):
        wb.Fight(rules, ANN.replace(weapon="pistl"), BEN)
