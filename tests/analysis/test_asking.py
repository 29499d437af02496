"""Measures and adventures in the analyses that vary things, on the game that is solved by hand."""

import pytest

import workbench as wb
from tests.analysis.one_roll import holds, one_roll
from workbench.analysis.display import charts


def hp_left(rules, table):
    return table.fighters[0].hp


def nothing(rules, table):
    return None


@pytest.fixture(autouse=True)
def _game():
    global RULES, HERO, ANNE, GOBLIN, DAY
    RULES, HERO, ANNE, GOBLIN = one_roll()
    DAY = wb.Adventure(HERO, [GOBLIN] * 2, [GOBLIN] * 5)  # 80% of 50%


@pytest.mark.parametrize(
    ("measure", "column", "words", "truths"),
    [
        (hp_left, "hp_left", "HP left", [9, 4]),
        ("Hero.down", "Hero.down", "Hero goes down", [0.1, 0.6]),
        ("Hero.dealt", "Hero.dealt", "Hero's damage dealt", [9, 24]),
        ("Goblin.out", "Goblin.out", "Goblin ends out", [0.9, 0.4]),
    ],
)
def test_a_sweep_of_any_measure(measure, column, words, truths):
    swept = wb.sweep(RULES, HERO, GOBLIN, vary={"Goblin.count": [1, 6]}, measure=measure, fights=1_000)
    assert (holds(swept.table, truths), column in swept.table, f"“{words}” runs from" in swept.sentence) == (True,) * 3


def test_a_measure_with_no_value_is_not_given_one():
    swept = wb.sweep(RULES, HERO, GOBLIN, vary={"skill": [0, 1]}, measure=nothing, fights=20)
    assert ("is unknown" in swept.sentence, swept.table.nothing.isna().all()) == (True, True)
    assert not wb.tune(RULES, HERO, GOBLIN, vary={"skill": [0, 1]}, target={nothing: 1}, fights=20).met


def test_compare_pairs_measures_and_claims_hold_them():
    result = wb.compare(
        RULES, RULES.replace(difficulty=2), HERO, [GOBLIN] * 5, measures=[hp_left, "Hero.out"], fights=400
    )
    changes = result.table[result.table.rules != "default"].set_index("measure").loc[["hp_left", "Hero.out"]]
    assert holds(changes, [-1, 0.1], "difference_low", "difference_high")
    assert changes.detectable.all()  # which 400 fights could not show, were they not paired
    assert "lowers “HP left” by " in result.sentence
    assert charts.png(result._draw)
    assert wb.claim("hurts", result.simulations[1].measures["hp_left"], at_most=5).verdict == "held"
    with pytest.raises(wb.BadInput, match=r"At party St\. Anne: There is no fighter 'Hero'"):
        wb.compare(RULES, HERO, GOBLIN, vary={"party": [HERO, ANNE]}, measures=["Hero.out"])


def test_tuning_to_measures():
    target = {hp_left: (None, 7.5), "Hero.down": (None, 0.35)}
    tuned = wb.tune(RULES, HERO, GOBLIN, vary={"Goblin.count": range(1, 9)}, target=target, fights=1_500)
    assert (tuned.best, tuned.met, list(tuned.measures)) == ({"Goblin.count": 3}, True, ["hp_left", "Hero.down"])


@pytest.mark.parametrize(
    ("key", "value", "wins"),
    [
        ("Goblin.count", 3, 0.49),
        ("Goblin (scene 2).count", 1, 0.72),
        ("scene 1.skill", 4, 0.2),
        ("skill", 4, 0.7),
    ],
)
def test_a_sweep_of_an_adventure(key, value, wins):
    swept = wb.sweep(RULES, DAY, vary={key: [value]}, fights=400)
    assert holds(swept.table, [wins])
    assert swept.sentence.startswith("The party's chance of coming through")


def test_an_adventure_goes_wherever_sides_do():
    skilled = ANNE.replace(skill=4)
    compared = wb.compare(RULES, DAY, vary={"party": [skilled]}, fights=300)
    assert "“St. Anne” raises “The party comes through” by " in compared.sentence
    assert compared.sentence.endswith("Each version was given 300 adventures.")
    assert compared.fight("changed").number == compared.fight("changed", at="as given").number
    tuned = wb.tune(RULES, DAY, vary={"scene 2.count": range(1, 6)}, target=0.64, fights=1_000)
    assert [len(side) for side in tuned.sides[0].sides] == [1, 2, 2]
    robin = wb.round_robin(RULES, [HERO, skilled], against=DAY, fights=2_000).table
    assert holds(robin, [0.4, 0.7])
    assert (robin.wins + robin.loses).tolist() == pytest.approx([1, 1])
    assert holds(wb.point_values(RULES, HERO, against=DAY, fights=400).table, [0.85 * 0.55 - 0.4])
    assert "1 matchup of 20 adventures" in wb.rank_rulings(RULES, DAY, fights=20).sentence
    with pytest.raises(wb.BadInput, match="no member of the party"):
        wb.point_values(RULES, ANNE, against=DAY)
