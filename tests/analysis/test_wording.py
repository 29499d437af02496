"""Every result says who played, and speaks in the players' words while its table keeps the keys."""

import pytest

import workbench as wb
from workbench.analysis.player_words import label_words, measure_words
from workbench.games import matrix, supers

RULES, GUARD, REBEL = matrix.Rules(), matrix.roster["Guard"], matrix.roster["Rebel"].replace(tactic="reckless")
BOTH = "Played by the scripts “reckless” (Rebel) and “steady” (Guard)."
FEW = {"fights": 20}


def drawn_words(result):
    from matplotlib.text import Text

    return " ".join(each.get_text() for each in result.figure().findobj(Text))


def two_scenes():
    return wb.simulate(RULES, wb.Adventure([REBEL], [GUARD], [GUARD]), **FEW)


@pytest.mark.parametrize(
    "ask",
    [
        lambda: wb.simulate(RULES, REBEL, GUARD, **FEW),
        lambda: wb.simulate(RULES, REBEL, GUARD, **FEW).figures,
        lambda: wb.simulate(RULES, REBEL, GUARD, measures=["Guard.down"], **FEW).measures["Guard.down"].distribution,
        lambda: two_scenes().scenes,
        lambda: wb.compare(RULES, RULES.replace(attack_cost=3), REBEL, GUARD, **FEW),
        lambda: wb.sweep(RULES, REBEL, GUARD, vary={"Guard.count": [1, 2]}, **FEW),
        lambda: wb.tune(RULES, REBEL, GUARD, vary={"Guard.count": [1, 2]}, target=0.5, **FEW),
        lambda: wb.point_values(RULES, REBEL, GUARD, **FEW),
        lambda: wb.round_robin(RULES, [REBEL], [GUARD], **FEW),
    ],
)
def test_a_result_says_who_played_wherever_it_is_shown(ask):
    result = ask()
    assert result.players == BOTH
    assert BOTH in repr(result)
    assert BOTH in result.to_html(with_chart=False)
    assert "Played by" not in result.sentence + result.note


def test_tactics_that_vary_are_all_named():
    result = wb.sweep(RULES, GUARD, GUARD, vary={"tactic": ["steady", "reckless"]}, **FEW)
    assert result.players == "Played by the scripts “steady” and “reckless”."


def test_odds_name_a_tactic_only_if_it_chose():
    bob, george = supers.roster["Bob"], supers.roster["George"]
    assert wb.odds(supers.Rules(), bob, george).players.startswith("Choices made by the script")
    assert wb.odds("2d6").players == ""


def test_rulings_are_ranked_in_words():
    result = wb.rank_rulings(RULES, [REBEL, GUARD], **FEW)
    assert (result.players, "knocked_out_recover" in set(result.table.rule)) == (BOTH, True)
    assert "margin_adds_damage" not in set(result.table.rule)  # it changes the draft, so it is no reading of it
    assert "Knocked out recover" in drawn_words(result)
    assert "_" not in result.sentence + drawn_words(result)


def test_versions_are_compared_in_words_and_opened_by_either_name():
    result = wb.compare(RULES, RULES.replace(margin_adds_damage=True), REBEL, GUARD, **FEW)
    assert "“margin adds damage”" in result.sentence
    assert set(result.table.rules) == {"default", "margin_adds_damage=yes"}
    assert result.fight(0, at="margin_adds_damage=yes").rules == result.fight(0, at="margin adds damage").rules


@pytest.mark.parametrize(
    ("key", "values", "words"),
    [
        ("all.physique", [3, 4], "everyone's physique"),
        ("Guard.count", [1, 2], "copies of Guard"),
        ("weapons.sword.damage", [1, 2], "sword's damage"),
        ("speed_up_ap", [1, 2], "speed up AP"),
    ],
)
def test_a_sweep_is_drawn_in_words_and_indexed_by_key(key, values, words):
    result = wb.sweep(RULES, REBEL, GUARD, vary={key: values}, **FEW)
    assert words in drawn_words(result)
    assert key not in result.sentence + drawn_words(result)
    assert list(result.table[key]) == values
    assert result.fight(0, at=f"{key} {values[0]}").story == result.fight(0, at={key: values[0]}).story


def test_labels_and_measures_in_words():
    label = "damage_types=one_armor_only, dice=2d6, knocked_out_recover=no, stun_stopped, Ann's_rules"
    words = "damage types ‘one armor only’, dice 2d6, knocked out recover off, stun stopped, Ann's_rules"
    assert label_words(label) == words
    names = ["slots_left", "Dr. No.down", "Wizard.hp", "Guard 2.taken_stun", "over 0.5"]
    said = ["slots left", "Dr. No goes down", "Wizard's HP", "Guard 2's stun taken", "over 0.5"]
    assert [*map(measure_words, names)] == said


def test_a_single_fight_is_not_spoken_of_as_a_mean():
    fight = wb.Fight(RULES, REBEL, GUARD, seed=1, log="logs").finish()
    rounds = f"{fight.round} round{'s' * (fight.round > 1)}"
    assert wb.simulate(RULES, REBEL, GUARD, fights=1).sentence.endswith(f"wins the only fight, which lasts {rounds}.")
    assert wb.analyse("logs").lengths().sentence.endswith(f"a fight takes {rounds}, judging by a single fight.")
