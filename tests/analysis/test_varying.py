"""What sweeps and comparisons can vary, the fights that they open, and how they speak of parties."""

import pytest

import workbench as wb
from tests.analysis.one_roll import holds, one_roll
from workbench.analysis.display import charts


@pytest.fixture(autouse=True)
def _game():
    global RULES, HERO, ANNE, GOBLIN
    RULES, HERO, ANNE, GOBLIN = one_roll()


@pytest.mark.parametrize(
    ("key", "values", "wins"),
    [
        ("Goblin.count", [1, 3, 7], [0.9, 0.7, 0.3]),
        ("foes.count", [1, 7], [0.9, 0.3]),
        ("tools.no. 2 axe.bonus", [-8, 4], [0.2, 0.8]),
        ("St. Anne.skill", [0, 6], [0.6, 0.9]),
        ("skill", [3], [0.9]),
        ("all.skill", [3], [0.3]),
        ("goblin 2.skill", [6], [0.3]),
        ("Hero.charms.luck", [6], [0.9]),
        ("dice", ["d10"], [0.2]),
    ],
)
def test_a_sweep_gives_the_odds_worked_out_by_hand(key, values, wins):
    table = wb.sweep(RULES, [HERO, ANNE], [GOBLIN] * 4, vary={key: values}, fights=300).table
    assert table[key].tolist() == values
    assert holds(table, wins)


def test_a_party_is_chosen_then_counted_then_changed():
    vary = {"St. Anne.count": [0, 3], "party": {"alone": HERO, "helped": [ANNE.replace(skill=2), HERO]}}
    swept = wb.sweep(RULES, HERO, [GOBLIN] * 5, vary=vary, fights=300)
    assert holds(swept.table, [0.5, 0.5, 0.5, 0.8])
    assert swept.sentence.startswith("The first side's share of wins runs from")
    fight = swept.fight(0, at={"St. Anne.count": 3, "party": "helped"})
    assert [each.name for each in fight.fighters[:4]] == ["St. Anne 1", "St. Anne 2", "St. Anne 3", "Hero"]


def test_one_party_against_another_over_the_same_foes():
    parties = [[HERO, ANNE], [HERO, ANNE.replace(name="Sage", skill=4)]]
    result = wb.compare(RULES, parties[0], [GOBLIN] * 5, vary={"party": parties}, fights=500)
    change = result.table.set_index(["rules", "measure"]).loc["Hero and Sage", "The first side wins"]
    assert change.difference_low < 0.2 < change.difference_high
    assert charts.png(result._draw)
    before, after = result.fight("changed", at="Hero and St. Anne"), result.fight("changed")
    assert (before.number, before.winner, after.winner) == (after.number, 1, 0)
    assert (result.logs(range(40)).fights.winner == 0).mean() == wb.simulate(
        RULES, parties[1], [GOBLIN] * 5, fights=40
    ).wins[0]


def test_a_lone_point_is_set_against_the_matchup_as_given():
    result = wb.compare(RULES, HERO, GOBLIN, vary={"tools.rope.bonus": [3]}, fights=50)
    assert result.sentence.startswith("Compared with “as given”, “rope's bonus 3” makes no")
    assert result.note.startswith("Nobody in this matchup uses rope")
    with pytest.raises(wb.BadInput, match="same outcome"):
        result.fight("changed")


def test_every_comparison_opens_its_fights():
    swept = wb.sweep(RULES, HERO, GOBLIN, vary={"Goblin.count": [2, 5]}, fights=20)
    assert [swept.fight("typical", at=count).round for count in (2, 5)] == [2, 5]
    assert [each.wins[0] for each in swept.simulations] == swept.table.wins.tolist()
    with pytest.raises(wb.BadInput, match=r"such as at='Goblin\.count 5'"):
        swept.fight(0)
    with pytest.raises(wb.BadInput, match="no simulation at 3"):
        swept.fight(0, at=3)
    hard = RULES.replace(difficulty=5)
    assert wb.compare(RULES, hard, HERO, GOBLIN, fights=20).fight(0, at=RULES).rules == RULES
    assert wb.point_values(RULES, HERO, fights=20).fight(0, at="skill").fighters[0].worth == 1
    robin = wb.round_robin(RULES, [HERO, ANNE], against=GOBLIN, fights=20)
    assert robin.fight(0, at=("St. Anne", "Goblin")).fighters[0].name == "St. Anne"
    assert wb.rank_rulings(RULES, [HERO, GOBLIN], fights=20).fight(0, at={"max_rounds": 38}).rules.max_rounds == 38


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        ({"Goblin.count": [0]}, "At Goblin.count 0: Side 2 is empty"),
        ({"Goblin.count": [1.5]}, "Goblin.count is 1.5, but must be a whole number"),
        ({"Goblin.count": [200]}, "at most 200 fighters"),
        ({"Gobbin.count": [1]}, "Did you mean 'Goblin'"),
        ({"party.count": [1]}, "several characters"),
        ({"count": [1]}, "such as 'Goblin.count'"),
        ({"rope.bonus": [1]}, "write 'tools.rope.bonus'"),
        ({"tools.rope": [1]}, "table, row and column"),
        ({"tools.rop.bonus": [1]}, "Did you mean 'rope'"),
        ({"tools.rope.bonus": [99]}, "bonus is 99, but must be from -20 to 20"),
        ({"Hero.charms.lock": [1]}, "Did you mean 'luck'"),
        ({"Hero.skill.x": [1]}, "has no parts"),
        ({"party": ["Hero"]}, "not a one_roll character"),
        ({"skill": 3}, "needs a list or range"),
        ({"skill": range(10**12)}, "at most 2,500 values"),
        ({3: [1]}, "must name what varies"),
    ],
)
def test_what_cannot_vary_is_refused_with_the_reason(vary, message):
    with pytest.raises(wb.BadInput, match=message):
        wb.sweep(RULES, [HERO, ANNE], GOBLIN, vary=vary)


def test_sentences_name_a_whole_party_and_credit_no_one_member():
    party = [HERO.replace(name=name) for name in ("Fighter", "Rogue", "Cleric", "Wizard")]
    other = [*party[:3], ANNE.replace(skill=9)]
    robin = wb.round_robin(RULES, [party, other], against=[[GOBLIN] * 5], fights=100)
    assert robin.sentence.startswith("The side of Fighter, Rogue, Cleric and St. Anne does best")
    assert list(robin.standings) == ["Fighter, Rogue, Cleric, St. Anne", "Fighter, Rogue, Cleric, Wizard"]
    swept = wb.sweep(RULES, party, GOBLIN, vary={"Goblin.count": [1, 2]}, fights=20)
    assert swept.sentence.startswith("The share of wins for Fighter, Rogue, Cleric and Wizard runs")
    logs = swept.logs(range(10), at=1)
    wins = wb.analyse(logs).wins()
    assert "sides with Fighter, Rogue, Cleric and Wizard win most often" in wins.sentence
    assert "A win is the whole side's" in wins.note
    for result in (wb.analyse(logs).wins("rules"), wb.analyse(logs).beside_simulation(20)):
        assert "the first side of Fighter, Rogue, Cleric and Wizard v Goblin w" in result.sentence
    assert set(logs.fights.matchup) == {"Fighter and 3 more v Goblin"}  # as released logs have it


def test_a_party_takes_a_plural_verb():
    party = [HERO, ANNE, *[HERO.replace(name=name) for name in ("Cleric", "Wizard")]]
    result = wb.simulate(RULES, party, [GOBLIN, GOBLIN, ANNE.replace(name="Ogre")], fights=50)
    assert result.sentence.startswith("Hero, St. Anne, Cleric and Wizard win ")
    assert result.table.measure[1] == "2 × Goblin and Ogre win"
    twins = wb.simulate(RULES, party, party, fights=50)
    assert twins.table.measure[:2].tolist() == ["The first side wins", "The second side wins"]
