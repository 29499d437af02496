"""A long game on a slow computer is not an endless loop."""

import pytest

from workbench.core import game
from workbench.core.code import watchdog
from workbench.core.errors import RuleError
from workbench.core.files.games import run_file
from workbench.workspace.new_game import new_game

SECOND = "for _ in range(10): tick_without_threads()\n"
START = "from workbench.core.code.watchdog import tick_without_threads\n"


def test_a_file_may_take_long_so_long_as_it_goes_on_defining_things(home):
    (file := home / "long.py").write_text(START + "".join(f"{SECOND}x{n} = 1\n" for n in range(8)), encoding="utf-8")
    assert run_file("long_game", file).x7 == 1
    file.write_text(START + SECOND * 8, encoding="utf-8")
    with pytest.raises(RuleError, match="endless loop"):
        run_file("long_game", file)


def test_reading_a_games_source_is_not_timed(home, monkeypatch):
    monkeypatch.setattr(game, "read_ahead", lambda *code: [watchdog.tick_without_threads() for _ in range(80)])
    assert run_file("slow_game", new_game(home, "mine")[0]).game.name == "mine"
