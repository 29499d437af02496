"""Odds, comparisons, sweeps, balance and claims."""

from fractions import Fraction

import pytest

import workbench as wb
from tests.scripting import ANN, BEN, BOB, GEORGE
from workbench.analysis.display import charts
from workbench.analysis.simulated.builds.variables import chosen_dials
from workbench.core.rulebook import Rulebook
from workbench.games import matrix, supers
from workbench.simulation.exact import enumeration

RULES = matrix.Rules()
GUARD = matrix.roster["Guard"]


def drawn(result):
    assert charts.png(result._draw).startswith(b"\x89PNG")
    return result


def test_the_known_odds():
    opposed = drawn(wb.odds("4dF - 4dF"))
    assert (opposed.at_least(1), opposed.exactly(0)) == (Fraction(2727, 6561), Fraction(1107, 6561))
    assert wb.odds(RULES, ANN, BEN).damage == {0: Fraction(3834, 6561), 4: Fraction(2727, 6561)}
    assert wb.odds("6d10").exactly(33) == Fraction(55_252, 10**6)
    knife = drawn(wb.odds(supers.Rules(), BOB, GEORGE))
    assert (knife.hit, knife.critical, knife.damage[6]) == (Fraction(55, 100), Fraction(1, 100), Fraction(54, 500))


def test_odds_take_choices_by_topic():
    assert wb.odds(RULES, ANN, BEN, defence="none").hit == Fraction(76, 81)
    assert wb.odds(supers.Rules(), BOB, GEORGE, aim="head").hit == Fraction(15, 100)
    assert set(wb.odds(RULES.replace(damage_kinds="both"), ANN, BEN).damage_by_unit) == {"Stun", "Wounds"}
    with pytest.raises(ValueError, match="Did you mean 'boost'"):
        wb.odds(RULES, ANN, BEN, bost="roll")


def two_rolls_in_a_sum(rules, table, attacker, target):
    table.tell(
        "damage", attacker, "", taken=table.roll(attacker, "a", rules.dice) * 20 + table.roll(attacker, "b", rules.dice)
    )


def rolls_in_a_loop(rules, table, attacker, target):
    for _ in range(2):
        if table.roll(attacker, "a", rules.dice) > 5:
            target.health -= table.roll(attacker, "b", rules.critical_dice)
    table.tell("damage", attacker, "", taken=rules.health - target.health)


@pytest.mark.parametrize("attack", [None, two_rolls_in_a_sum, rolls_in_a_loop])
def test_sharing_paths_changes_no_odds(monkeypatch, attack):
    rules = (
        supers.Rules(critical_dice="d4*3").with_rule(attack, replaces="attack")
        if attack
        else supers.Rules(critical_dice="d4*3")
    )
    fighters = BOB.replace(melee=9, tactic="gambler"), GEORGE.replace(armor=["leathers"])
    shared = wb.odds(rules, *fighters)
    monkeypatch.setattr(enumeration, "state_key", lambda *given: None)
    assert shared.damage == wb.odds(rules, *fighters).damage
    assert sum(shared.damage.values()) == 1


def test_compare_finds_a_real_difference_and_no_other():
    quick, tough = ANN.replace(unarmed=5, quickness=5), BEN.replace(physique=5, armor=1)
    result = drawn(
        wb.compare(
            RULES, RULES.replace(turn_order="most_ap"), RULES.replace(dice="4d3-8"), [quick], [tough], fights=20_000
        )
    )
    rows = result.table.set_index(["rules", "measure"])
    change = rows.loc["turn_order=most_ap", "Ann wins"]
    assert change.difference_low < 0.207178 - 0.102523 < change.difference_high
    assert "“dice 4d3-8” makes no detectable difference." in result.sentence


@pytest.mark.slow
def test_compare_seldom_finds_a_difference_in_noise():
    # Swapping two equal fighters' dice changes every fight and no odds.
    def roll_ap(rules, table, fighter):
        table.roll(fighter, "wasted", rules.dice)
        matrix.rounds.roll_ap(rules, table, fighter)

    noisy = RULES.with_rule(roll_ap)
    alarms = sum(wb.compare(RULES, noisy, ANN, BEN, fights=60, seed=seed).detectable for seed in range(30))
    assert alarms <= 4


def test_sweeps():
    curve = drawn(wb.sweep(RULES, ANN, BEN, vary={"physique": range(3, 6)}, fights=2_000)).table
    assert curve.wins.is_monotonic_increasing
    assert curve.low[1] < 0.5 < curve.high[1]
    grid = drawn(
        wb.sweep(
            RULES,
            ANN,
            BEN,
            vary={"all.armor": [0, 2], "recovery": ["current", "none"]},
            measure="unfinished",
            fights=2_000,
        )
    )
    assert grid.table.unfinished.round(1).tolist() == [0, 0, 0.8, 0]
    assert drawn(
        wb.sweep(RULES, ANN, BEN, vary={"Ben.weapon": ["club", "rifle"]}, measure="rounds", fights=500)
    ).table.rounds.is_monotonic_decreasing
    with pytest.raises(ValueError, match="Did you mean 'physique'"):
        wb.sweep(RULES, ANN, BEN, vary={"physic": [1]})


def test_rulings_are_ranked_and_stated_rules_left_alone():
    table = drawn(wb.rank_rulings(RULES, [ANN.replace(armor=2), BEN.replace(armor=2)], fights=1_000)).table
    assert table.rule[0] in ("recovery", "damage_kinds")
    assert set(table.standing) == {"inferred", "filled"}
    assert not table.query("rule == 'speed_up_ap'").detectable.any()


def test_point_values():
    worth = drawn(wb.point_values(RULES, ANN, fights=3_000)).table.set_index("attribute")
    assert (list(worth.index[:3]), worth.detectable.sum()) == (["physique", "quickness", "unarmed"], 3)
    assert (
        wb.point_values(RULES, ANN.replace(unarmed=10, quickness=2), BEN.replace(quickness=9), fights=3_000)
        .table.set_index("attribute")
        .worth.unarmed
        >= 0
    )


def test_round_robins():
    result = drawn(wb.round_robin(RULES, [ANN.replace(name="$\\frac{$"), GUARD, matrix.roster["Agent"]], fights=1_000))
    assert (list(result.standings)[:2], len(result.table)) == (["Agent", "Guard"], 6)
    assert set(wb.round_robin(RULES, ANN, against=BEN, fights=100).standings) == set(RULES.tactics)


@pytest.mark.slow
def test_the_search_finds_the_dominant_build_and_the_dead_attributes():
    found = drawn(wb.search_builds(RULES, ANN, starts=1, fights=500, threads=1))
    best = found.best[0]
    assert (best.physique, best.unarmed, best.quickness, found.table.dominant[0]) == (6, 6, 6, True)
    assert (best.adept, best.willpower, RULES.game.budget(RULES, best).spent) == (True, 6, 38)
    assert found.dead == ["perception", "melee", "ranged", "education"]
    assert found.note.startswith("The search left Ann's weapon, carried, wears and armor unchanged. Only one climb")
    assert "bouncer" not in found.sentence


@pytest.mark.slow
def test_the_search_varies_what_is_priced_and_what_is_asked_for():
    found = wb.search_builds(RULES, ANN, starts=1, fights=300, also=["wears"], hold=[*matrix.sheet.ATTRIBUTES, "adept"])
    assert found.best[0].wears and (found.best[0].physique, found.best[0].adept) == (ANN.physique, False)
    rules, blaster = supers.Rules(), supers.roster["Blaster"]
    dials = {(dial.field.name, dial.key): dial for dial in chosen_dials(Rulebook(rules), rules, blaster, (), ())}
    assert {*supers.Character.model_fields} - {name for name, _ in dials} == {
        *("name", "specialties", "weapon", "carried", "armor")
    }
    assert "wand" in dials["weaknesses", "Force Bolt"].values
    mage = dials["magic", ""].turned(dials["spells", "Powerblast"].turned(blaster, True), 5)
    assert [(spell.power, spell.made_at) for spell in mage.spells] == [("Powerblast", 5)]
    for given, words in (
        ({"also": ["wepon"]}, "weapon"),
        ({"hold": 3}, "hold is 3"),
        ({"also": "armor", "hold": "armor"}, "both"),
    ):
        with pytest.raises(wb.BadInput, match=words):
            wb.search_builds(RULES, ANN, **given)


@pytest.mark.slow
def test_from_a_number_to_a_story():
    result = drawn(wb.simulate(RULES, ANN, GUARD, fights=200))
    assert (result.fight("upset").winner, result.fight("typical").winner) == (0, 1)
    assert result.fight("longest").round == result.lengths.rounds.max()
    fights = result.logs(range(200)).fights
    assert ((fights.winner == 0).mean(), fights.rounds.mean(), set(fights.play)) == (
        result.wins[0],
        result.mean_rounds,
        {"automatic"},
    )
    with pytest.raises(ValueError, match="no upset"):
        wb.simulate(RULES, ANN, matrix.roster["Agent"], fights=20).fight("upset")


def test_claims():
    even = wb.simulate(RULES, ANN, BEN, fights=500).wins[0]
    verdicts = [
        wb.claim("x", even, **bounds).verdict for bounds in ({"at_least": 0.4, "at_most": 0.6}, {"at_least": 0.5})
    ]
    assert verdicts == ["held", "too close to call"]
    with pytest.raises(AssertionError, match=r"Broken: Ann nearly always wins\. Found: .* over 500 fights"):
        wb.claim("Ann nearly always wins", even, at_least=0.9)
    with pytest.raises(ValueError, match=r"write 70% as 0\.7"):
        wb.claim("x", even, at_least=70)
