"""Games in which the sides are not alike, or there is only one."""

import pytest

import workbench as wb
from tests.pieces import starter
from workbench.analysis.estimates import could_happen, share
from workbench.games import matrix


@pytest.mark.slow
def test_a_round_robin_does_not_rank_twins_by_who_is_listed_first():
    def damage(rules, attacker, weapon):
        return 2 if attacker.side else 8

    rules, guard = matrix.Rules().with_rule(damage), matrix.roster["Guard"]
    result = wb.round_robin(rules, [guard, guard.replace(name="Twin")], fights=400)
    assert ("both ways round" in result.note, result.table.wins.tolist()) == (True, [0.5, 0.5])


def test_one_sided_scenes_are_ranked_valued_and_opened():
    rules, roster = starter("pool")
    alone = wb.simulate(rules, roster["Burglar"], fights=200)
    standings = wb.round_robin(rules, list(roster.values()), fights=200).standings
    assert (list(standings), standings["Burglar"]) == (["Burglar", "Lookout"], alone.wins[0])
    assert alone.fight("upset").result == "lost"
    assert wb.point_values(rules, roster["Lookout"], fights=200).table.attribute[0] == "gear"


def test_one_unlucky_fight_fits_its_simulation():
    likely = share(4_150, 5_000)
    assert [could_happen(won, of, likely) for won, of in ((0, 1), (0, 3), (30, 30), (25, 30))] == [
        True,
        False,
        False,
        True,
    ]
