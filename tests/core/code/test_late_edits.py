"""A game is read when it is made, so whatever is changed after that must be noticed."""

import sys
import types

import pytest

import workbench as wb
from tests.tiny import TINY
from workbench.core.code import source
from workbench.core.code.isolation import snapshot

BLANK = dict.fromkeys(["rules", "sheet", "fighter", "enter", "before", "after"], "")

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


@pytest.mark.parametrize(("setup", "value", "edit"), [each for each in EDITS if "3" in each[0]])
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
    game = load("unedited", "import settings\nsettings.n = 3\ndef f():\n from settings import n\n return n", "f()")
    monkeypatch.delattr(snapshot, "version_walk")
    assert version_and_damage(game)[1] == [3]


def test_a_function_may_read_hundreds_of_globals(load):
    names = [f"N{number}" for number in range(300)]
    game = load("many", " = ".join([*names, "0"]), f"sum([{', '.join(names)}])")
    assert source.names_in(game.attack.__code__)[0] == ("sum", *names)
