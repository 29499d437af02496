"""Tuning, on a game in which every answer is known: n goblins take n rounds and leave 1 - n/10 of wins."""

import math

import pytest

import workbench as wb
from tests.analysis.one_roll import one_roll
from workbench.analysis.display import charts
from workbench.analysis.estimates import share
from workbench.analysis.simulated.tuning import search

GOBLINS = {"Goblin.count": range(1, 10)}


@pytest.fixture
def tune():
    rules, hero, _, goblin = one_roll()
    return lambda vary, target, goblins=5, fights=2_000, **more: wb.tune(
        rules, hero, [goblin] * goblins, vary=vary, target=target, fights=fights, **more
    )


def test_a_bare_number_gets_the_nearest_value_and_fresh_seeds(tune):
    tuned = tune(GOBLINS, 0.72)
    assert (tuned.best, tuned.met) == ({"Goblin.count": 3}, True)
    assert tuned.sentence.startswith("The nearest to “wins” of 72% is 3 × Goblin: on fresh seeds “wins” is")
    assert tuned.measures["wins"].low < 0.7 < tuned.measures["wins"].high
    fight = tuned.fight("typical")
    assert (fight.round, fight.seed != 1) == (3, True)
    assert wb.simulate(tuned.rules, *tuned.sides, fights=2_000, seed=fight.seed).wins[0] == tuned.measures["wins"]
    assert tuned.table.fights.min() == 250
    assert charts.png(tuned._draw)


@pytest.mark.parametrize(("goblins", "best"), [(9, 3), (1, 2), (2, 2)])
def test_a_range_gets_the_smallest_change_from_what_was_given(tune, goblins, best):
    tuned = tune(GOBLINS, (0.65, 0.85), goblins)
    assert tuned.best == {"Goblin.count": best}
    assert tuned.sentence.startswith("No change is needed" if goblins == best else "The smallest change that")


def test_the_smallest_change_may_be_to_any_of_the_things_that_vary(tune):
    vary = {"skill": range(9), "tools.no. 2 axe.bonus": range(0, 9, 4), "dice": ["d20", "d12"]}
    tuned = tune(vary, (0.72, None))
    assert tuned.best == {"skill": 0, "tools.no. 2 axe.bonus": 8, "dice": "d20"}
    assert tuned.table[tuned.table.best].change.item() == 2


def test_a_value_on_the_edge_is_not_passed_off_as_met(tune):
    tuned = tune(GOBLINS, (0.7, None))
    assert tuned.best == {"Goblin.count": 2}
    assert "A smaller change is too close to call: 3 × Goblin" in tuned.note
    tuned = tune({"Goblin.count": [3, 4]}, (0.7, None))
    assert (tuned.best, tuned.met, "too close to call" in tuned.sentence) == ({"Goblin.count": 3}, False, True)


def test_luck_in_the_search_does_not_survive_fresh_seeds(tune, monkeypatch):
    monkeypatch.setattr(search.Search, "settle", lambda self, point, ranges: "held")
    assert tune(GOBLINS, (0.65, None)).best == {"Goblin.count": 3}


def test_targets_that_pull_against_each_other_are_named(tune):
    tuned = tune(GOBLINS, {"wins": (0.75, None), "rounds": (6, None), "unfinished": (None, 0.1)})
    assert (tuned.met, tuned.conflicts) == (False, [("wins", "rounds")])
    # Five goblins miss by 0.25 and a sixth; four by 0.15 and a third; six by 0.35.
    assert "The nearest miss is 5 × Goblin" in tuned.sentence
    assert "“wins” is met with 2 × Goblin; “rounds” is met with 6 × Goblin" in tuned.sentence
    freed = tune({**GOBLINS, "skill": range(0, 12, 4)}, {"wins": (0.75, None), "rounds": (6, None)})
    assert (freed.best, freed.met, freed.conflicts) == ({"Goblin.count": 6, "skill": 8}, True, [])
    assert charts.png(freed._draw)


def test_a_number_is_neared_within_the_ranges(tune):
    tuned = tune(GOBLINS, {"wins": (0.55, None), "rounds": 7})
    assert (tuned.best, tuned.conflicts) == ({"Goblin.count": 4}, [("wins", "rounds")])


def test_a_target_out_of_reach_is_said_to_be(tune):
    far = tune({"Goblin.count": [5, 6]}, 0.9)
    assert (far.best, far.met, far.sentence.endswith("beyond all that was tried.")) == (
        {"Goblin.count": 5},
        False,
        True,
    )
    one = tune(GOBLINS, {"wins": (0.45, None), "rounds": (20, None)}, fights=300)
    assert ("“rounds” of at least 20 is out of reach" in one.sentence, one.conflicts) == (True, [])
    idle = tune({"tools.rope.bonus": [2, 0, 1]}, 0.9)
    assert (idle.best, "Nothing that was varied moves" in idle.sentence) == ({"tools.rope.bonus": 0}, True)
    assert "Nobody in this matchup uses rope" in idle.note


@pytest.mark.slow
def test_too_many_points_to_try_are_searched(tune, monkeypatch):
    monkeypatch.setattr(search, "ALL_TRIED", 48)
    tuned = tune({"skill": range(60), "difficulty": range(30, 90)}, (0.72, None), fights=1_000)
    assert (tuned.best, tuned.met) == ({"skill": 35, "difficulty": 30}, True)
    assert "of 3,600 points were tried" in tuned.note
    assert len(tuned.table) < 300


@pytest.mark.parametrize(
    ("vary", "target", "message"),
    [
        (GOBLINS, 70, "write 70% as 0.7"),
        (GOBLINS, "70%", "must be a number to come near"),
        (GOBLINS, math.nan, "must be a number to come near"),
        (GOBLINS, (None, None), "must be a number to come near"),
        (GOBLINS, (0.8, 0.6), "nothing could meet it"),
        (GOBLINS, {}, "1 to 8 targets"),
        (GOBLINS, {"win": 0.5}, "no measure called 'win'"),
        ({}, 0.5, "1 to 8 things"),
        ({"Goblin.count": range(9)}, 0.5, "At Goblin.count 0"),
    ],
)
def test_bad_targets_are_refused(tune, vary, target, message):
    with pytest.raises(wb.BadInput, match=message):
        tune(vary, target)


@pytest.mark.slow
def test_with_few_fights_the_sentence_the_choice_and_the_table_agree(tune):
    verdicts = set()
    for seed in range(1, 16):
        tuned = tune({"Goblin.count": range(2, 6)}, (0.65, None), fights=60, seed=seed, engine="interpreted")
        table, best = tuned.table, tuned.table[tuned.table.best].iloc[0]
        assert tuned.met == (best.wins_low >= 0.65) == (table.wins_low >= 0.65).any()
        assert tuned.met or (best.wins_high >= 0.65 and "too close to call" in tuned.sentence)
        verdicts.add(tuned.met)
    assert verdicts == {True, False}


def test_a_sure_point_is_found_behind_lucky_ones_that_fail(tune, monkeypatch):
    found = search.Search.found
    monkeypatch.setattr(search, "MOST_CONFIRMED", 1)

    def lucky(self, point, target, tests=1):
        return share(140, 200, 1) if self.varying.values(point)["Goblin.count"] == 6 else found(self, point, target)

    monkeypatch.setattr(search.Search, "found", lucky)
    tuned = tune({"Goblin.count": [1, 6]}, (0.6, None), fights=200)
    assert (tuned.best, tuned.met) == ({"Goblin.count": 1}, True)
    assert tuned.table.wins_high.min() < 0.6
