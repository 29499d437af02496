"""Heroes and monsters with different classes of sheet."""

import pytest

import workbench as wb
from tests.two_sheets import wilds
from workbench import core
from workbench.core.game import everybody


def classes(sheets):
    return {each.name: type(each).__name__ for each in sheets}


def spreadsheet(home, text):
    folder = home / "characters" / "wilds"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "more.csv").write_text(text, encoding="utf-8")
    game = wilds().game
    everyone, problems = everybody(game)
    return classes(each for name, each in everyone.items() if name not in game.roster), problems


def test_a_rosters_file_gets_the_class_that_its_columns_fit():
    assert classes(wilds().roster.values()) == {"Knight": "Hero", "Druid": "Hero", "Wolf": "Monster", "Ogre": "Monster"}


def test_a_saved_sheet_keeps_its_class(home):
    game = wilds()
    sheets = [game.Monster(name="Rat", hp=1), game.Hero(name="Page")]
    assert [game.Hero.load(each.save()) for each in sheets] == sheets
    (file := home / "typed.toml").write_text('name = "Bat"\nbite = "d2"', encoding="utf-8")
    assert game.Hero.load(file) == game.Monster(name="Bat", bite="d2")
    file.write_text('name = "Bat"\nsheet_class = "Monstr"', encoding="utf-8")
    with pytest.raises(wb.BadInput, match="Did you mean 'Monster'"):
        game.Hero.load(file)


def test_one_spreadsheet_may_hold_both(home):
    text = "name,Sheet Class,might,hp,calls\nPage,hero,1,,x\nRat,Monster,,1,\nOdd,Monster,3,1,\n"
    found, problems = spreadsheet(home, text)
    assert found == {"Page": "Hero", "Rat": "Monster"}
    assert "'Odd' is taken for a Monster, which has no might" in problems[0]


def test_columns_that_fit_either_class_are_doubted(home):
    found, problems = spreadsheet(home, "name,tactic\nPage,steady\n")
    assert found == {"Page": "Hero"}
    assert "would fit a Monster too" in problems[0]


def test_a_log_with_summons_and_a_latecomer_resumes_and_replays_after_the_game_is_loaded_again():
    old = wilds()
    fight = wb.Fight(wilds().Rules(), old.roster["Druid"], old.roster["Ogre"], seed=1, log="logs")
    fight.auto()
    fight.add(old.roster["Wolf"], 1)
    fight.finish()
    again = wb.Fight.resume(fight.path)
    assert again.story == fight.story
    assert [each.name for each in again.fighters] == ["Druid", "Ogre", "Pup", "Wolf"]
    assert wb.replay(fight.path).verdict == "same"
    assert list(wb.read_logs("logs").fighters.character) == ["Druid", "Ogre", "Pup", "Wolf"]


def test_exact_odds_use_each_sheet():
    game = wilds()
    odds = wb.odds(game.Rules(), game.roster["Ogre"], game.roster["Knight"])
    assert "4.5" in str(odds)


def test_a_class_that_the_game_does_not_list_is_refused():
    class Ghost(core.Character):
        pass

    game = wilds()
    with pytest.raises(wb.BadInput, match="Ghost, which is not among the sheets"):
        wb.Fight(game.Rules(), game.roster["Knight"], Ghost())
