"""A version changes whenever play can, and for nothing else."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import workbench as wb
from tests.core.code.cells import cell, damage_cell, game
from workbench.core.rules import unseen_code
from workbench.games import matrix

RULES, BRAWLER = matrix.Rules(), matrix.roster["Brawler"]
FROZEN = Path(__file__).parents[2] / "frozen" / "house-rules"

# Each gives the number that stands in for @.
WAYS = [
    ("N = @", "N"),
    ("class C:\n N = @", "C.N"),
    ("class P:\n N = @\nclass C(P): pass", "C().N"),
    ("class C:\n @property\n def n(self): return @", "C().n"),
    ("class C:\n @staticmethod\n def n(): return @", "C.n()"),
    ("class C:\n N = @\n @classmethod\n def n(cls): return cls.N", "C.n()"),
    ("class C:\n def __init__(self, n): self.n = n\nIT = C(@)", "IT.n"),
    ("class C:\n __slots__ = ('n',)\nIT = C(); IT.n = @", "IT.n"),
    ("class C:\n def __call__(self): return @\nIT = C()", "IT()"),
    ("class C:\n n = @", "getattr(C, 'xn'[1:])"),
    ("class C:\n def n(self): return @\nf = C().n", "f()"),
    ("class C:\n @functools.cached_property\n def n(self): return @\nIT = C()", "IT.n"),
    ("class C:\n def __str__(self): return '@'", "int(f'{C()}')"),
    ("@dataclasses.dataclass(frozen=True)\nclass C:\n n: int = @", "C().n"),
    ("class C(typing.NamedTuple):\n n: int\n def m(self): return self.n + N\nN = 0\nIT = C(@)", "IT.m()"),
    ("class E(enum.Enum):\n A = @", "E.A.value"),
    ("class E(enum.IntEnum):\n A = @\nIT = E.A", "int(IT)"),
    ("class E(enum.Enum):\n A = 1\n def n(self): return N\nN = @", "E.A.n()"),
    ("@functools.cache\ndef f(): return @", "f()"),
    ("def twice(f):\n @functools.wraps(f)\n def g(): return f()\n return g\n@twice\ndef f(): return @", "f()"),
    ("@functools.singledispatch\ndef f(x): return 0\n@f.register\ndef _(x: int): return @", "f(1)"),
    ("def add(a, b): return a + b\nf = functools.partial(add, b=@)", "f(0)"),
    ("f, g = lambda: 0, lambda: @", "g()"),
    ("BY = {'a': [lambda: @]}", "BY['a'][0]()"),
    ("def f(n=@): return n", "f()"),
    ("def f(*, n=[@]): return n[0]", "f()"),
    ("def make(n):\n return lambda: n\nf, g = make(3), make(@)", "g() + f() - 3"),
    ("def f(): return f.n\nf.n = @", "f()"),
    ("A = np.zeros(2000, int); A[1000] = @", "int(A[1000])"),
    ("S = {frozenset({@})}", "max(max(S))"),
    ("D = core.Dice('@')", "D.low"),
    ("W = matrix.Weapon(name='w', attribute='melee', damage=@, deals='Stun')", "W.damage"),
    ("import types\nIT = types.SimpleNamespace(n=@)", "IT.n"),
    ("import types\nIT = types.ModuleType('settings'); IT.n = @", "IT.n"),
    ("L = [@]; L.append(L)", "L[1][0]"),
    ("import fractions\nF = fractions.Fraction(@)", "int(F)"),
    ("def f():\n class C:\n  N = @\n return C.N", "f()"),
    ("def f():\n words = 'x' * @\n return len(words)", "f()"),
    ("def f():\n box = [0]\n alias = box\n alias += [@]\n return box[-1]", "f()"),
    ("def put(box):\n box[0] = @\n return 'hi'\ndef f():\n box = [0]\n story = put(box)\n return box[0]", "f()"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("setup", "value"), WAYS)
def test_every_way_to_hold_a_number_is_played_and_seen(setup, value):
    def rules(number):
        text = "".join(line.replace("@", str(number)) if line.lstrip()[0] != "@" else line for line in lines)
        return RULES.with_rule(damage_cell(text, f"return {value}").damage)

    lines = setup.splitlines(keepends=True)
    three, again, five = rules(3), rules(3), rules(5)
    assert (three == again, three.house_rules == again.house_rules, unseen_code(three)) == (True, True, [])
    assert (three == five, three.house_rules == five.house_rules) == (False, False)
    assert [max(wb.odds(each, BRAWLER, BRAWLER.replace(physique=4)).damage) for each in (three, five)] == [3, 5]


def marks(rules):
    fight = wb.Fight(rules, *[rules.game.character()] * 2, seed=1, log="logs").finish()
    (row,) = [each for each in fight._journal.log.records if each.get("topic") == "code"]
    return row["data"]


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ("10 * grit", "9 * grit", "toughness"),
        ("REACH = 0", "REACH = 1", "Fighter.REACH"),
        ("+ self.REACH", "- self.REACH", "Fighter.swing"),
        ("+ self.edge", "- self.edge", "Axe.cut"),
        ("fortune(self)", "fortune(self) + 1", "Rules.luck"),
        ("default=2", "default=3", "Character.grit"),
        ("lasting=True", "lasting=False", "Fighter.hurt"),
        ('"axe": 0', '"axe": 1', "BONUS"),
        (">= fighter", "> fighter", "is_out"),
        ("me): return 0", "me): return 1", "Steady.push"),
        ("story, taken=taken", "story, taken=taken, again=table.roll(me, 'x', rules.die)", "attack"),
    ],
)
def test_an_edit_to_a_game_file_is_named(old, new, part):
    before, after = game().Rules(), game(old, new).Rules()
    then, now = marks(before)["marks"], marks(after)["marks"]
    assert (before.version != after.version, [name for name in now if now[name] != then[name]]) == (True, [part])
    assert after.differences(before) == [f"The game's code differs in {part}."]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("One blow.", "A single blow."),
        ("def power(fighter): return", "\n\n# Power\ndef power( fighter: 'Fighter' ) -> int:\n    return"),
        ("    taken = table", "    taken: int = table"),
        ("chops", "hews"),
        ('return "Up"', 'return "Standing"'),
        ("harm=0", "harm=0.5"),
        ('"Grit"', '"Staying power"'),
        ("tactics=[Steady]", "tactics=[Steady], prompts={'push': 'Push?'}"),
    ],
)
def test_wording_and_layout_are_no_part_of_a_version(old, new):
    assert game().Rules().version == game(old, new).Rules().version


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a: int\n b: int", "b: int\n a: int"),
        ("dataclass()", "dataclass(eq=False)"),
        ("dataclass()", "dataclass(order=True)"),
        ("field()", "field(compare=False)"),
        ("field()", "field(kw_only=True)"),
    ],
)
def test_how_a_dataclass_is_declared_counts(old, new):
    text = "@dataclasses.dataclass()\nclass C:\n a: int\n b: int\n c: int = dataclasses.field()"
    one, other = (damage_cell(each, "return C(1, 2, 3).a").damage for each in (text, text.replace(old, new)))
    assert RULES.with_rule(one).version != RULES.with_rule(other).version


def test_a_fighters_fields_count_and_their_order_does_not():
    version = game().Rules().version
    assert game("    limit: int\n", "    limit: int\n    grit: int\n").Rules().version != version
    assert game("    axe: Axe\n    limit: int\n", "    limit: int\n    axe: Axe\n").Rules().version == version


def test_a_parent_tactic_and_a_module_count():
    text = "class Careful(matrix.Steady):\n  LIMIT = %d\nclass Mine(Careful): pass"
    assert RULES.with_tactic(cell(text % 1).Mine) != RULES.with_tactic(cell(text % 2).Mine)
    helpers = cell("TABLE = [4]\nUNUSED = 1")
    for setup, body in [(f"import {helpers.__name__} as h", ""), ("", f"import {helpers.__name__} as h")]:
        rules = RULES.with_rule(damage_cell(setup, f"{body}\nreturn h.TABLE[0]").damage)
        first, helpers.UNUSED = rules.version, 2
        assert rules.version == first
        helpers.TABLE[0] += 1
        assert rules.version != first


@pytest.mark.parametrize(
    ("setup", "body", "says"),
    [
        ("exec('def f(): return 4')", "return f()", "text of f cannot be read"),
        ("import threading\nIT = threading.Event()", "return 4 + IT.is_set()", "IT holds a Event"),
        ("", "return len(open(__file__).read(4))", "reads a file"),
        ("", "return getattr(matrix, 'dam' + 'age')(rules, attacker, weapon) if weapon.damage > 9 else 4", "whole"),
    ],
)
@pytest.mark.filterwarnings("ignore")
def test_what_cannot_be_seen_is_said(setup, body, says):
    rules = RULES.with_rule(damage_cell(setup, body).damage)
    assert says in " ".join(marks(rules)["unseen"])
    assert wb.read_logs("logs").fights.version[0] == rules.version
    assert rules.version.endswith("?")
    sides = BRAWLER, BRAWLER
    for result in (
        wb.odds(rules, *sides),
        wb.simulate(rules, *sides, fights=2),
        wb.compare(RULES, rules, *sides, fights=2),
    ):
        assert says in result.note
    assert rules != RULES.with_rule(damage_cell(setup, body).damage)


def test_a_file_that_was_edited_and_not_run_again_is_not_believed():
    stale = damage_cell("", "return 3")
    file = Path(stale.__file__)
    file.write_text(file.read_text(encoding="utf-8").replace("return 3", "return 55"), encoding="utf-8")
    assert RULES.with_rule(stale.damage).version != RULES.with_rule(damage_cell("", "return 55").damage).version


def test_a_house_rules_mark_outlasts_edits_to_its_game():
    text = "import workbench_game_axes as axes\ndef power(fighter): return axes.power(fighter) + 1"
    before = game().Rules().with_rule(cell(text).power)
    fight = wb.Fight(before, *[before.game.character()] * 2, seed=1, log="logs")
    fight.auto()
    after = game('return BONUS["axe"]', 'return max(0, BONUS["axe"])').Rules().with_rule(cell(text).power)
    assert (after.house_rules == before.house_rules, after.version == before.version) == (True, False)
    assert wb.Fight.resume(fight.path, after).finish().story == fight.finish().story


def frozen_rules(edit=("", "")):
    house = cell((FROZEN / "house.py.txt").read_text(encoding="utf-8").replace(*edit))
    return RULES.with_rule(house.damage).with_rule(house.roll_ap).with_tactic(house.Coward)


@pytest.mark.parametrize("python", ["3.11", "3.12"])
def test_what_the_release_saved_with_house_rules_opens(python, home):
    (log := home / "log.csv").write_bytes((FROZEN / f"log-{python}.csv").read_bytes())
    variant, rules = FROZEN / f"variant-{python}.toml", frozen_rules()
    assert matrix.Rules.load(variant, rules) == rules.replace(points=9)
    assert wb.Fight.resume(log, rules).finish().result == "won"
    with pytest.raises(wb.BadInput, match="needs the Python house rules damage"):
        matrix.Rules.load(variant, frozen_rules(("BONUS = 1", "BONUS = 2")))


def test_marks_are_the_same_in_any_python_and_any_kernel():
    """If this fails, logs with house rules no longer resume: a new way of marking needs a new letter."""
    script = "from tests.core.code.test_versions import *; print(frozen_rules().house_rules, frozen_rules().version)"
    env = {**os.environ, "PYTHONHASHSEED": "7", "PYTHONPATH": str(FROZEN.parents[2])}
    rules = frozen_rules()
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=env, encoding="utf-8").split()[-1] == rules.version
    )
    assert matrix.Rules.load(FROZEN / "variant-code-marks.toml", rules) == rules
