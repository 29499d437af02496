"""What a rule keeps or takes outside the fight either works, or is refused at the designer's line."""

import pickle
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import workbench as wb
from tests.core.code.cells import cell, damage_cell, game
from workbench.core.lineup import Lineup
from workbench.games import matrix

RULES, BRAWLER, GUARD = matrix.Rules(), matrix.roster["Brawler"], matrix.roster["Guard"]
USES = [
    lambda rules: wb.Fight(rules, BRAWLER, BRAWLER, seed=1).finish(),
    lambda rules: wb.odds(rules, BRAWLER, BRAWLER),
    lambda rules: wb.simulate(rules, BRAWLER, BRAWLER, fights=20, engine="interpreted"),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "body", "line"),
    [
        ("", "return random.randint(1, 8)", "random.randint"),
        ("from random import choice", "return choice([4])", "choice"),
        ("", "import random as r\nreturn r.randint(1, 8)", "r.randint"),
        ("", "return secrets.randbelow(8)", "secrets"),
        ("", "return np.random.randint(8)", "np.random"),
        ("", "return np.random.default_rng().integers(8)", "default_rng"),
        ("", "return random.Random().randint(1, 8)", "Random"),
        ("RNG = random.Random(1)", "return RNG.randint(1, 8)", "RNG"),
        ("BY = {'a': random.random}", "return int(8 * BY['a']())", "BY"),
        ("class C:\n rng = np.random.default_rng(1)\n def n(self): return self.rng.random()", "return C().n()", "rng"),
        ("", "now = time.time()\nreturn int(now) % 8", "time.time"),
        ("", "return datetime.datetime.now().second", "now"),
        ("import pandas as pd\nT = pd.Series(range(1, 9))", "return int(T.sample().iloc[0])", "T.sample"),
        ("", "damage.n = getattr(damage, 'n', 0) + 1\nreturn damage.n", "damage.n ="),
        ("def f(seen=[]):\n seen.append(1)\n return len(seen)", "return f()", "seen.append"),
        ("NEXT = itertools.count()", "return next(NEXT)", "NEXT"),
        ("N = 0", "global N\nN += 1\nreturn N", "N += 1"),
        ("HITS = []", "HITS.append(1)\nreturn len(HITS)", "HITS.append"),
        ("DECK = [*range(1, 8)] * 999", "return DECK.pop()", "DECK.pop"),
        ("BY = {'a': [0]}", "row = BY['a']\nrow[0] += 1\nreturn row[0]", "row[0] += 1"),
        ("class C:\n n = 0", "C.n += 1\nreturn C.n", "C.n += 1"),
        ("class C:\n n = 0\n def up(self):\n  self.__class__.n += 1\n  return self.n", "return C().up()", ".n += 1"),
        ("class C: pass\nIT = C()", "IT.n = getattr(IT, 'n', 0) + 1\nreturn IT.n", "IT.n ="),
        ("A = np.zeros(2, int)", "A[0] += 1\nreturn int(A[0])", "A[0] += 1"),
        ("SEEN = {}", "if 1 in SEEN: return SEEN[1]\nSEEN[1] = 4\nreturn 8", "SEEN[1] = 4"),
        ("def make(n):\n def f():\n  nonlocal n\n  n += 1\n  return n\n return f\nf = make(0)", "return f()", "n += 1"),
        ("class E(enum.Enum):\n A = 1\n def n(self): return random.randint(1, 8)", "return E.A.n()", "random"),
    ],
)
def test_hidden_state_is_refused_at_its_line(setup, body, line):
    rules = RULES.with_rule(damage_cell(setup, body).damage)
    for use in USES:
        with pytest.raises(wb.RuleError, match=r"line \d+ of cell\d+\.py.*(table.roll|on a fighter)") as caught:
            use(rules)
        assert line in str(caught.value).split("`")[1]


def test_a_cache_that_is_not_pure_is_refused():
    body = "if attacker.name not in C: C[attacker.name] = 3 + attacker.stun\nreturn C[attacker.name]"
    with pytest.raises(wb.RuleError, match=r"C\[attacker.name\] =.*put in its key"):
        USES[2](RULES.with_rule(damage_cell("C = {}", body).damage))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setup", "body", "seen"),
    [
        ("C = {}", "key = weapon.name\nif key not in C: C[key] = 2 + 2\nreturn C[key]", "True"),
        ("C = {}", "n = C.get(weapon)\nif n is None: n = C[weapon] = 2 + 2\nreturn n", "True"),
        ("def f(k, C={}):\n if k in C: return C[k]\n C[k] = k * 2\n return C[k]", "return f(2)", "True"),
        ("T = None\ndef ready():\n global T\n if T is None: T = [4]", "ready()\nreturn T[0]", "True"),
        ("T = None", "global T\nif T is None: T = {1: 4}\nreturn T[1]", "True"),
        ("T = {}", "if not T: T.update({1: 4})\nreturn T[1]", "True"),
        ("F = [0, 1]", "while len(F) < 5: F.append(len(F))\nreturn F[4]", "True"),
        ("S = {'hits': 0, 'bonus': 4}", "S['hits'] += 1\nreturn S['bonus']", "True"),
        ("LOG = []", "if len(LOG) < 9: LOG.append(1)\nreturn 4", "len(LOG) == 9"),
        ("S = set()", "if weapon.name not in S:\n S.add(weapon.name)\n print('new')\nreturn 4", "S == {'fists'}"),
        ("N = 0", "global N\nN += 1\nreturn 4", "N > 20"),
        ("HITS = []", "HITS.append((weapon.name, time.time()))\nreturn 4", "len(HITS) > 20"),
        ("BY = {}", "BY[weapon.name] = BY.get(weapon.name, 0) + 1\nreturn 4", "BY['fists'] > 20"),
        ("class C:\n N = 4\n calls = 0", "C.calls += 1\nreturn C.N", "C.calls > 20"),
        ("import collections\nD = collections.defaultdict(int)", "return 4 + D[weapon.name]", "True"),
        ("", "return random.Random(attacker.physique).randint(4, 4)", "True"),
        ("", "random.seed(attacker.physique)\nreturn random.randint(4, 4)", "True"),
        ("", "began = time.time()\nif attacker.stun > 99: print(time.time() - began)\nreturn 4", "True"),
        ("", "return random.randint(1, 8) if attacker.stun > 99 else 4", "True"),
    ],
)
def test_what_does_no_harm_goes_on_working(setup, body, seen):
    house = damage_cell(setup, body)
    rules, plain = RULES.with_rule(house.damage), RULES.with_rule(damage_cell("", "return 4").damage)
    version = rules.version
    assert USES[0](rules).story == USES[0](plain).story
    assert USES[1](rules).damage == USES[1](plain).damage
    assert USES[2](rules).table.equals(USES[2](plain).table)
    assert (rules.version, eval(seen, vars(house))) == (version, True)


def test_the_story_may_use_the_clock_and_follows_its_globals():
    house = cell("""
    WORD = "waits"
    def roll_ap(rules, table, fighter):
        fighter.ap = 3
        table.tell("aside", fighter, "{who} " + WORD + random.choice(".!") + time.strftime(" %Y"))
    """)
    rules = RULES.with_rule(house.roll_ap)
    assert "waits" in USES[0](rules).story[0]
    house.WORD = "lurks"
    assert "lurks" in USES[0](rules).story[0]


@pytest.mark.parametrize("edit", ["BONUS['axe'] = 9", "BONUS = {'axe': 9}", "Fighter.REACH = 9"])
def test_a_fight_and_a_result_keep_the_game_as_it_was(edit):
    axes = game()
    rules, one = axes.Rules(), axes.Character()
    version, whole = rules.version, wb.Fight(rules, one, one, seed=1).finish().story
    fight, result = wb.Fight(rules, one, one, seed=1), wb.simulate(rules, one, one, fights=20)
    fight.auto()
    exec(edit, vars(axes))
    assert fight.finish().story == whole == result.fight(0).story
    assert {fight.rules.version, result.fight(0).rules.version, *result.logs(0).fights.version} == {version}
    assert rules.version != version
    assert wb.Fight(fight.rules, one, one, seed=1).finish().story != whole


@pytest.mark.parametrize(
    "rule",
    ["power(fighter): return 99", "sharpness(rules): return 99", "fortune(rules): return 99", "toughness(g): return 1"],
)
def test_a_house_rule_applies_inside_methods_and_properties(rule):
    axes = game()
    rules, one = axes.Rules().with_rule(getattr(cell(f"def {rule}"), rule.split("(")[0])), axes.Character()
    assert wb.simulate(rules, one, one, fights=20).mean_rounds == 1
    assert wb.simulate(axes.Rules(), one, one, fights=20).mean_rounds > 2
    fight = wb.Fight(rules, [one, one], [one, one], seed=1, log="logs")
    assert (isinstance(fight.fighters[0], axes.Fighter), fight.fighters[0].axe, fight.rules) == (
        True,
        *rules.axes,
        rules,
    )
    fight.change_rules(axes=[axes.Axe(name="axe", edge=2)])
    assert fight.finish().steps <= 4
    assert wb.Fight.resume(fight.path, rules).story == fight.story


def test_a_helper_class_may_call_the_function_that_its_house_rule_replaces():
    setup = "class Helper:\n def base(self, *given): return matrix.damage(*given)\nIT = Helper()"
    rules = RULES.with_rule(damage_cell(setup, "return IT.base(rules, attacker, weapon) + 1").damage)
    assert max(USES[1](rules).damage) == max(USES[1](RULES).damage) + 1


def test_an_enums_method_is_refused_where_a_copy_would_be_needed():
    house = damage_cell("class E(enum.Enum):\n A = 1\n def n(self): return N\nN = 4", "return E.A.n()")
    fight, house.N = wb.Fight(RULES.with_rule(house.damage), BRAWLER, BRAWLER), 5
    with pytest.raises(wb.RuleError, match=r"E\.n, line.*reads N, which has changed"):
        fight.finish()


MEMORIES = [
    "used = False\n def push(self, me):\n  used, self.used = self.used, True\n  return 0 if used else 5",
    "def __init__(self): self.left = [5]\n def push(self, me): return self.left.pop() if self.left else 0",
    "def __init__(self): super().__init__(); self.n = 0\n def push(self, me): self.n += 1; return 5 // self.n**3",
]


@pytest.mark.parametrize("memory", MEMORIES)
def test_a_tactics_memory_is_its_fighters_and_lasts_one_fight(memory):
    axes = game()
    once = cell(f"import workbench_game_axes as axes\nclass Once(axes.Steady):\n {memory}").Once
    rules, one = axes.Rules(die="1").with_tactic(once), axes.Character(tactic="once")
    result = wb.simulate(rules, one, one, fights=5)
    assert [line.split()[-1] for line in result.fight(4).story[:4]] == ["7", "7", "2", "2"]
    assert result.mean_rounds == 8

    rules = rules.replace(die="d6")
    fight = wb.Fight(rules, one, one, seed=1, log="logs").finish()
    story = fight.story
    for steps in (1, fight.steps):
        fight.undo(steps)
        assert fight.finish().story == story
    assert wb.Fight.resume(fight.path, rules).story == story
    assert wb.odds(rules, one, one).mean_damage == Fraction(19, 2)
    assert (fight.fighters[0].tactic.name, isinstance(fight.fighters[0].tactic, once)) == ("once", True)


def test_odds_keep_apart_paths_that_differ_only_in_a_tactics_memory():
    house = cell("""
    def attack(rules, table, me, target):
        me.tactic.saw = table.roll(me, "look", rules.die)
        roll = table.roll(me, "hit", rules.die)
        table.tell("damage", me, "{taken}", taken=roll + me.tactic.saw)
    """)
    axes = game()
    assert wb.odds(axes.Rules().with_rule(house.attack), *[axes.Character()] * 2).mean_damage == 7


def test_the_same_code_is_copied_once():
    house = damage_cell("class C:\n N = [4]", "return C.N[0]")
    rules = RULES.with_rule(house.damage)
    first, second = (Lineup(rules.replace(points=points), [BRAWLER, GUARD]).book for points in (8, 9))
    assert first.snapshot is second.snapshot
    assert pickle.loads(pickle.dumps(USES[0](RULES).rules)) == RULES


@pytest.mark.parametrize(
    ("old", "new", "culprit"),
    [
        ("def enter(rules, sheet): return", "def enter(rules, sheet):", "enter"),
        ("def card(rules, fighter): return", "def card(rules, fighter):", "card"),
        ("def is_out(rules, fighter): return", "def is_out(rules, fighter):", "is_out"),
        ("me): return 0", "me): 0", "Steady.push"),
        ("limit=sheet.limit)", "limit=most(sheet))\ndef most(sheet): 20", "most"),
        ('return BONUS["axe"]', "pass", "power"),
        ("return power(self)", "power(self)", "Fighter.swing"),
        ("def fortune(rules): return 0", "def fortune(rules): 0", "fortune"),
    ],
)
def test_a_missing_return_in_a_game_is_named(old, new, culprit):
    axes = game(old, new)
    with pytest.raises(wb.RuleError, match=rf"The rule {culprit}, line \d+ of axes.py .* gave None"):
        wb.Fight(axes.Rules(), *[axes.Character()] * 2).finish()


@pytest.mark.parametrize("name", ["damage", "initiative", "penalty", "skill", "defence", "recovery", "stun_stopped"])
def test_a_missing_return_in_a_house_rule_is_named(name):
    rules = RULES.with_rule(cell("def mine(*given):\n  total = 3").mine, replaces=name)
    with pytest.raises(wb.RuleError, match=r"The rule mine, line \d+ of cell\d+.py .* gave None"):
        USES[2](rules)


@pytest.mark.parametrize("name", ["action", "targets", "boost", "defence"])
def test_a_missing_return_in_a_tactic_is_named(name):
    rules = RULES.with_tactic(cell(f"class Mute(matrix.Steady):\n def {name}(self, *given): 'attack'").Mute)
    with pytest.raises(wb.RuleError, match=rf"The rule Mute.{name}, line \d+ of cell\d+.py .* gave None"):
        wb.simulate(rules, BRAWLER.replace(tactic="mute"), BRAWLER, fights=20)


def test_is_out_may_fall_off_its_end_for_no():
    axes = game("return fighter.hurt >= fighter.limit", "\n    if fighter.hurt >= fighter.limit: return True")
    assert wb.Fight(axes.Rules(), *[axes.Character()] * 2).finish().result == "won"


def test_an_interrupt_shows_none_of_our_lines():
    rules = RULES.with_rule(damage_cell("", "raise KeyboardInterrupt").damage)
    for use in [*USES, lambda rules: wb.sweep(rules, BRAWLER, GUARD, vary={"physique": [3]})]:
        with pytest.raises(KeyboardInterrupt) as caught:
            use(rules)
        assert {Path(each.path).name for each in caught.traceback} == {Path(__file__).name}
        assert len(caught.value._render_traceback_()) == 1


def test_an_interrupted_script_prints_only_its_own_line(home):
    script = """import workbench as wb
from workbench.games import matrix
def damage(rules, attacker, weapon): raise KeyboardInterrupt
wb.Fight(matrix.Rules().with_rule(damage), *[matrix.roster["Brawler"]] * 2, seed=1).finish()
"""
    (home / "script.py").write_text(script, encoding="utf-8")
    said = subprocess.run([sys.executable, "script.py"], capture_output=True, encoding="utf-8").stderr
    assert (said.count('File "'), said.splitlines()[-1]) == (1, "KeyboardInterrupt")
