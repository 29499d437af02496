"""What a game gets without asking."""

import sys

import workbench as wb
from tests.tiny import tiny
from workbench import core
from workbench.workspace.new_game import new_game


def test_the_first_tactic_is_the_default_whatever_its_name(home):
    module, _ = new_game(home, "mine")
    module.write_text(module.read_text(encoding="utf-8").replace("Steady", "Careful"), encoding="utf-8")
    game = wb.load_game("mine")
    sheets = [game.Character(), game.roster["Knight"], game.Character(tactic="steady")]
    assert [sheet.tactic for sheet in sheets[:2]] == ["careful", "careful"]
    assert {each.tactic.name for each in wb.Fight(game.Rules(), *sheets).finish().fighters} == {"careful"}


def test_a_fighter_may_keep_its_sheet_in_a_field_of_that_name():
    class Fighter(core.Fighter):
        sheet: object = None

    sheet = core.Character(name="Ann")
    assert Fighter.from_sheet(sheet, sheet=sheet).sheet is sheet
    assert Fighter.from_sheet(sheet=sheet).name == "Ann"


def test_a_tracked_dict_is_each_fighters_own():
    class Fighter(core.Fighter):
        scars: dict = core.tracked({"arm": 0}, lasting=True)

    Fighter().scars["arm"] = 1
    assert Fighter().scars == {"arm": 0}


def test_a_game_may_import_a_package_beside_it(home, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (package := home / "games" / "tiny_lore").mkdir(parents=True)
    (package / "__init__.py").write_text("BLOW = 4", encoding="utf-8")
    game, hero, orc = tiny(top="import tiny_lore", damage="tiny_lore.BLOW")
    del sys.modules["tiny_lore"]
    assert wb.odds(game.Rules(), hero, orc).mean_damage == 4
