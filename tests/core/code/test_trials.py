"""Playing again on the same dice finds what the fences cannot, and leaves no trace."""

import pytest

import workbench as wb
from tests.core.code.cells import cell, damage_cell, game
from workbench.core.code.isolation.repeatability import RepeatabilityChecks
from workbench.games import matrix

RULES, BRAWLER = matrix.Rules(), matrix.roster["Brawler"]
SAMPLE = "import pandas as pd\nT = pd.Series(range(1, 9))"


def axes_with(text):
    axes, house = game(), cell("import workbench_game_axes as axes\n" + text)
    rules, one = axes.Rules(), axes.Character()
    for name in vars(house).keys() & {"power", "fortune", "toughness", "play_round"}:
        rules = rules.with_rule(vars(house)[name])
    if hasattr(house, "Mine"):
        rules, one = rules.with_tactic(house.Mine), one.replace(tactic="mine")
    return house, rules, one


def test_chance_that_moves_no_generator_we_know():
    text = "import tempfile\ndef power(fighter):\n    name = tempfile.mktemp()\n    return sum(name.encode()) % 9"
    _, rules, one = axes_with(text)
    for use in wb.odds, wb.simulate:
        with pytest.raises(wb.RuleError, match=r"`name = tempfile.mktemp\(\)`\) went two ways"):
            use(rules, one, one)


@pytest.mark.parametrize(
    "rule",
    [
        "def power(fighter): return int(T.sample().iloc[0]) if fighter.hurt == 19 else 0",
        "def toughness(grit): return int(T.sample().iloc[0])",
    ],
)
def test_a_librarys_chance_in_a_rare_branch_or_on_entering(rule):
    _, rules, one = axes_with(f"{SAMPLE}\n{rule}")
    with pytest.raises(wb.RuleError, match=r"T.sample.*went two ways"):
        wb.simulate(rules, one, one, fights=2000, engine="interpreted")


def test_a_global_that_only_tells_later_on():
    _, rules, one = axes_with("S = [0]\ndef power(fighter):\n    S[0] += 1\n    return 3 * (S[0] > 300)")
    assert "a copy of S" in wb.simulate(rules, one, one, fights=9).note
    with pytest.raises(wb.RuleError, match=r"S\[0\] \+= 1`\) changes S"):
        wb.simulate(rules, one, one, fights=60, engine="interpreted")


def test_a_table_filled_under_other_rules():
    _, rules, one = axes_with("T = []\ndef fortune(rules):\n    if not T: T.append(rules.die.high)\n    return T[0]")
    with pytest.raises(wb.RuleError, match="changes T"):
        wb.compare(rules, rules.replace(die="d12"), one, one, fights=20)


def test_a_global_that_is_cleared_for_each_fight_is_refused_only_where_rounds_run_again():
    text = "USED = []\ndef power(fighter):\n    USED.append(1)\n    return len(USED)\n"
    text += "def play_round(rules, table):\n    if table.round == 1: USED.clear()\n    axes.play_round(rules, table)"
    _, rules, one = axes_with(text)
    assert wb.simulate(rules, one, one, fights=20).fights == 20
    fight = wb.Fight(rules, one, one, seed=1)
    with pytest.raises(wb.RuleError, match="changes USED"):
        [fight.auto() for _ in range(6)]


def test_a_rule_prints_its_own_count_and_replays_add_nothing(capsys):
    text = "N = 0\nALL = []\nclass C:\n    n = 0\ndef show(): print(N, C.n)\n"
    text += "def power(fighter):\n    global N\n    N += 1\n    C.n += 2\n    ALL.append(1)\n    show()\n    return 99"
    house, rules, one = axes_with(text)
    wb.simulate(rules, one, one, fights=3)
    assert (capsys.readouterr().out, house.N, house.C.n, house.ALL) == ("1 2\n2 4\n3 6\n", 3, 6, [1, 1, 1])


def test_the_same_code_is_tried_once(monkeypatch):
    tried = []
    monkeypatch.setattr(RepeatabilityChecks, "judge", lambda *given, **named: tried.append(1))
    _, rules, one = axes_with("")
    wb.sweep(rules, one, one, vary={"max_rounds": [5, 6, 7]}, fights=5)
    assert tried == [1]


def test_a_tactic_may_remember_a_fighters_id():
    text = "class Mine(axes.Steady):\n def __init__(self): self.met = []\n def push(self, me):\n"
    _, rules, one = axes_with(text + "  self.met.append(id(me))\n  return self.met.count(id(me))")
    fight = wb.Fight(rules, one, one, seed=1)
    while fight.question:
        fight.auto()
    assert fight.story == wb.Fight(rules, one, one, seed=1).finish().story


def test_a_step_that_leads_somewhere_new_names_the_line():
    text = "import tempfile\ndef play_round(rules, table):\n    sides = 2 + sum(tempfile.mktemp().encode())\n"
    _, rules, one = axes_with(text + "    table.roll(table.fighters[0], 'luck', core.Dice(f'd0{sides % 500 + 2}'))")
    fight = wb.Fight(rules, one, one, seed=1)
    with pytest.raises(wb.RuleError, match=r"somewhere new.*`sides = 2"):
        [fight.auto() for _ in range(9)]


def test_a_default_argument_is_named_and_not_its_namesake():
    house = damage_cell("def fighter(seen=[]):\n seen.append(1)\n return len(seen)", "return fighter()")
    with pytest.raises(wb.RuleError, match=r"seen.append\(1\)`\) changes a default argument of fighter.*made once"):
        wb.odds(RULES.with_rule(house.damage), BRAWLER, BRAWLER)


@pytest.mark.parametrize("method", ["__init__(self)", "push(self, me)"])
def test_a_generator_on_a_tactic_is_named(method):
    text = f"class Mine(axes.Steady):\n def {method}:\n  self.plan = (n for n in [1, 2])\n"
    _, rules, one = axes_with(text + "  return 0" * method.startswith("push"))
    with pytest.raises(wb.RuleError, match=r"Mine.plan keeps a generator from .*line \d+ of cell.*Keep a list"):
        wb.Fight(rules, one, one).finish()
