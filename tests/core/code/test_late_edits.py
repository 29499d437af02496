"""A game is read when it is made, so whatever is changed after that must be noticed."""

import sys
import types

import pytest

import workbench as wb
from tests.tiny import TINY
from workbench.core.code import source
from workbench.core.code.isolation import snapshot

BLANK = dict.fromkeys(["rules", "sheet", "fighter", "enter", "before", "after"], "")

GROWS = "class Box:\n def __init__(self, n): self.n = n\nclass Grows:\n def add(self, box): box.n += 2"

# The setup gives 3 or an error, and the edit makes it 5.
EDITS = [
    ("N = 3", "N", "N = 5"),
    ("", "later()", "def later(): return 5"),
    ("BY = {'a': [3]}", "BY['a'][0]", "BY['a'][0] = 5"),
    ("class C: N = 3", "C.N", "C.N = 5"),
    ("class C: pass", "C().n()", "C.n = lambda self: 5"),
    ("def f(): return f.n", "f()", "f.n = 5"),
    ("class C:\n __slots__ = ('n',)\nIT = C(); IT.n = 3", "IT.n", "IT.n = 5"),
    ("import pydantic\nclass C(pydantic.BaseModel): n: int = 3\nIT = C()", "IT.n", "IT.n = 5"),
    ("import functools\n@functools.singledispatch\ndef f(x): return 3", "f(1)", "f.register(int, lambda x: 5)"),
    ("import settings\nsettings.n = 3\ndef f():\n from settings import n\n return n", "f()", "settings.n = 5"),
    ("import settings\ndef f():\n from settings import n\n return n", "f()", "settings.n = 5"),
    ("import settings\ndef f(module): return module.n", "f(settings)", "settings.n = 5"),
    ("import types\nBY = {'a': 3}\nVIEW = types.MappingProxyType(BY)", "VIEW['a']", "BY['a'] = 5"),
    ("import enum\nclass E(enum.Enum): A = 1\nE.A.n = 3", "E.A.n", "E.A.n = 5"),
    ("import collections\nBY = collections.defaultdict(lambda: 3)", "BY['a']", "BY.default_factory = lambda: 5"),
    ("class C: n = 3\nclass D: n = 5\nIT = C()", "IT.n", "IT.__class__ = D"),
    ("class C: n = 3\nclass D: n = 5\nclass E(C): pass", "E.n", "E.__bases__ = (D,)"),
    ("class C: n = 3\nIT = C(); IT.m = 5", "IT.n", "IT.n = IT.m; del IT.m"),
    ("import collections\nBY = collections.defaultdict(int)", "4 + len(BY)", "BY['a'] = 0"),
    # What looks like a tally at first turns out to be code.
    ("def f():\n Count.n += 1\n return 5", "f()", "class Count: n = 0"),
    (f"{GROWS}\nIT = set()\ndef f(got):\n IT.add(got)\n return got.n", "f(Box(3))", "IT = Grows()"),
    (f"{GROWS}\nBY = [set()]\ndef f(got):\n BY[0].add(got)\n return got.n", "f(Box(3))", "BY[0] = Grows()"),
]


@pytest.fixture
def load(monkeypatch, tmp_path):
    def loaded(name, top, damage, early="", late="", game=""):
        monkeypatch.setitem(sys.modules, "settings", types.ModuleType("settings"))
        text = TINY.format(**BLANK, top=top, damage=damage, more=early, game=game) + late
        (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
        monkeypatch.setitem(sys.modules, name, module := types.ModuleType(name))
        module.__file__ = str(tmp_path / f"{name}.py")
        exec(compile(text, module.__file__, "exec"), vars(module))
        return module

    return loaded


def version_and_damage(game):
    return game.Rules().version, list(wb.odds(game.Rules(), game.Character(), game.Character()).damage)


@pytest.mark.parametrize(("setup", "value", "edit"), EDITS)
def test_an_edit_below_the_game_counts_as_one_above_it(load, setup, value, edit):
    above = version_and_damage(load("above", setup, value, early=edit))
    assert version_and_damage(load("below", setup, value, late=edit)) == above == (above[0], [5])


@pytest.mark.parametrize(("setup", "value", "edit"), [each for each in EDITS if "3" in each[0] + each[1]])
def test_an_edit_after_play_is_played_and_changes_the_version(load, setup, value, edit):
    game = load("played", setup, value)
    before = version_and_damage(game)
    exec(edit, vars(game))
    after = version_and_damage(game)
    assert (before[1], after[1], before[0] == after[0]) == ([3], [5], False)


def test_a_tactic_added_to_the_games_list_is_part_of_the_version(load):
    tactics = "class Calm(Tactic): pass\nclass Wild(Tactic): pass\nTACTICS = [Calm]"
    game = load("tactical", tactics, "3", game="tactics=TACTICS")
    before = game.Rules().version
    game.TACTICS.append(game.Wild)
    assert game.Rules().version != before


def test_a_game_that_is_not_edited_is_not_read_again_at_its_first_use(load, monkeypatch):
    top = "import settings\nsettings.n = 3\nLOG = []\ndef f():\n from settings import n\n LOG.append(n)\n return n"
    game = load("unedited", top, "f()")
    monkeypatch.delattr(snapshot, "version_walk")
    game.LOG.append("a tally is no edit")
    assert version_and_damage(game)[1] == [3]


def test_a_function_may_read_hundreds_of_globals(load):
    names = [f"N{number}" for number in range(300)]
    game = load("many", " = ".join([*names, "0"]), f"sum([{', '.join(names)}])")
    assert source.names_in(game.attack.__code__)[0] == ("sum", *names)


@pytest.mark.parametrize(
    ("edit", "damage"),
    [
        ("def f(): return 5", 15),
        ("f = lambda: 5", 15),
        ("first = f\ndef f(): return 2 * first()", 26),  # the house rule replaces the inner one
    ],
)
def test_a_house_rule_still_applies_once_its_function_is_defined_again(load, edit, damage):
    game = load("redefined", "def f(): return 3", "f()", late=edit)

    def f():
        return 10 + inner()

    inner = vars(game).get("first", game.f)
    assert list(wb.odds(game.Rules().with_rule(f), game.Character(), game.Character()).damage) == [damage]
