"""A typo in a game's file gives a few lines, all about the designer's own code."""

import sys
import traceback
from importlib.metadata import EntryPoint, EntryPoints

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench.cli import main
from workbench.core.files import games

AT_LOADING = [
    ({"more": "def oops(rules)"}, r"Line \d+ of tiny.py is not valid Python: expected ':'. It reads: def oops"),
    ({"rules": "x: int = statde(1, 'X')"}, r"Line 7 of tiny.py \(`x: int = .* NameError: .* Did you mean 'stated'\?"),
    ({"sheet": "x: int = level('X', hihg=3)"}, r"Line 10 of tiny.py .* unexpected keyword argument 'hihg'"),
    ({"rules": "x = filled(2, 'X')"}, r"Line 7 of tiny.py \(`x = filled.* needs its type"),
    ({"rules": "max_rounds = 9"}, r"Line 7 of tiny.py \(`max_rounds = 9.* needs its type"),
    ({"sheet": "x = 2"}, r"Line 10 of tiny.py \(`x = 2.* needs its type"),
    ({"fighter": "x = tracked(2)"}, r"Line 14 of tiny.py \(`x = tracked.* no type annotation"),
    ({"more": "Character(hpp=3)"}, r"Line \d+ of tiny.py \(`Character\(hpp=3\)`\): There is no field 'hpp'"),
]
IN_PLAY = [
    ({"fighter": "x: int = tracked(2),"}, r"^Line 14 of tiny.py \(`x: int = .* Remove the comma after"),
    ({"sheet": "x: int = level('X', low=1)", "more": "Character(name='A')"}, r"^Line 10 of tiny.py .* x is 0, but"),
    ({"before": "table.scene.fog"}, r"use table.scene, but the game has none"),
    (
        {"before": "table.scene.fog", "more": "def scene(rules, fighters): core.Scene()", "game": "scene=scene"},
        r"The rule scene, line \d+ of tiny.py .* gave None",
    ),
    ({"before": "foe.hpp"}, r"attack, line \d+ of tiny.py .* no attribute 'hpp'"),
    ({"before": "table.roll(me)"}, r"attack, line \d+ of tiny.py .* missing 2 required"),
    ({"more": "def is_out(fighter): return True"}, r"is_out\(\) takes 1 positional argument"),
]


@pytest.mark.parametrize(("parts", "says"), [*AT_LOADING, *IN_PLAY])
def test_a_script_and_a_notebook_show_little_but_the_designers_lines(parts, says):
    with pytest.raises((wb.RuleError, wb.BadInput), match=says) as raised:
        game, hero, orc = tiny(**parts)
        wb.Fight(game.Rules(), hero, orc).finish()
    error = raised.value
    printed = "".join(traceback.format_exception(error))
    assert printed.count('  File "') <= 8, printed
    first, *rest = error._render_traceback_()
    assert (first, len(rest) <= 4) == (f"{type(error).__name__}: {error}", True)


@pytest.mark.parametrize("command", ["check-game", "play", "kit"])
def test_a_command_says_it_in_one_line(capsys, command):
    with pytest.raises(wb.RuleError):
        tiny(top="oops")
    assert main([command, "tiny"]) == 2
    assert capsys.readouterr().err.startswith("workbench: Line 4 of tiny.py (`oops`) went wrong. NameError")


def test_a_typo_in_an_installed_game_is_worded_alike(home, monkeypatch):
    (home / "packaged.py").write_text("import json\njson.lods('1')", encoding="utf-8")
    monkeypatch.setattr(sys, "path", [str(home), *sys.path])
    monkeypatch.setattr(games, "entry_points", lambda group: EntryPoints([EntryPoint("packaged", "packaged", group)]))
    with pytest.raises(wb.RuleError, match=r"Line 2 of packaged.py .* Did you mean 'loads'\?"):
        wb.load_game("packaged")


@pytest.mark.parametrize(
    ("line", "says"),
    [("x: int = filled(2, 'X'),", "Remove the comma after"), ("x: Dice = filled('4d', 'X')", "cannot be rolled")],
)
def test_a_default_that_cannot_be_used_names_its_line_only_when_it_is_needed(line, says):
    game, _, _ = tiny(rules=line)
    with pytest.raises(wb.BadInput, match=f"^Line 7 of tiny.py .*{says}"):
        game.Rules()
    assert game.Rules(x=3).replace(die="d8").die == wb.Dice("d8")


def test_a_next_that_finds_nothing_is_blamed_on_its_line_in_a_simulation():
    game, hero, orc = tiny(before="next(each for each in table.fighters if each.side == 9)")
    with pytest.raises(wb.RuleError, match=r"attack, line \d+ of tiny.py .* StopIteration"):
        wb.simulate(game.Rules(), hero, orc, fights=2, engine="interpreted", threads=1)
