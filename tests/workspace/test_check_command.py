"""`workbench check` takes several versions of a house rule, and says which of today's values differ."""

import workbench as wb
from tests.tiny import tiny
from workbench.cli import main
from workbench.core.files.games import run_file

HOUSE = """
import workbench as wb
def is_out(rules, fighter): return fighter.hp <= {}
rules = wb.load_game("tiny").Rules().with_rule(is_out)
"""


def test_two_versions_of_a_house_rule_in_files_of_one_name(home, capsys):
    tiny()
    for folder, least in (("old", 9), ("new", -9)):
        (home / folder).mkdir()
        (file := home / folder / "house.py").write_text(HOUSE.format(least), encoding="utf-8")
        rules = run_file("house", file).rules
        sheet = rules.game.character
        wb.Fight(rules, sheet(name="Hero", hp=90), sheet(name="Orc"), seed=1, log="playtest-logs").finish()
    assert main(["check", "--house-rules", "new/house.py"]) == 1
    assert "1 of 2 replay" in capsys.readouterr().out
    assert main(["check", "--house-rules", "new/house.py", "--house-rules", "old/house.py"]) == 0
    assert "2 of 2 replay" in capsys.readouterr().out


def test_a_changed_default_is_listed_and_is_no_failure(capsys):
    game, hero, orc = tiny(rules="reach: int = stated(1, 'Reach')")
    wb.Fight(game.Rules(), hero, orc, seed=1, log="playtest-logs").finish()
    tiny(rules="reach: int = stated(2, 'Reach')")
    assert main(["check"]) == 0
    assert "Reach is 2 instead of 1" in capsys.readouterr().out.partition("Today these differ:")[2]
