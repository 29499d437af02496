"""A game's encounters, and its `advance`."""

import pytest

import workbench as wb
from workbench.core.encounters.prepared import encounters_of
from workbench.core.errors import BadInput
from workbench.workspace.new_game import new_game

LEVELS = """
def advance(rules, sheet, level):
    return sheet.replace(name=f"{sheet.name} {level}")
"""


@pytest.fixture
def game_with(home):
    module, _ = new_game(home, "mine")
    text = module.read_text(encoding="utf-8").replace("    encounters=", "    # encounters=")

    def load(argument="", code=""):
        edited = text.replace("\ngame = Game(", f"{code}\ngame = Game({argument}")
        module.write_text(edited.replace("\ngame = core.Game(", f"{code}\ngame = core.Game({argument}"), "utf-8")
        return wb.load_game("mine")

    return load


def test_encounters_may_name_the_rosters_characters_and_are_no_part_of_the_version(game_with):
    version = game_with().Rules().version
    game = game_with('encounters={"Words": "knight v 2 Knight", "Lists": ["Knight", ["Knight", "2 x Knight"]]},')
    found, knight = encounters_of(game.Rules()), game.roster["Knight"]
    assert found == {"Words": [[knight], [knight] * 2], "Lists": [[knight], [knight] * 3]}
    assert game.Rules().version == version


def test_a_function_may_make_the_encounters_from_the_roster(game_with):
    code = "\nfrom workbench.core import Adventure\n"
    game = game_with('encounters=lambda roster: {"Day": Adventure(roster["Knight"], roster["Knight"])},', code)
    assert encounters_of(game.Rules()) == {"Day": wb.Adventure(game.roster["Knight"], game.roster["Knight"])}


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ('{"Duel": "Knight v Knigt"}', "The encounter 'Duel'.*Did you mean 'Knight'"),
        ('{"Duel": ["Knight"]}', "The encounter 'Duel'.*two or more sides"),
        ('{"Duel": ["Knight", 3]}', "neither a character nor the name"),
        ('[["Knight", "Knight"]]', "must be a dict by name"),
    ],
)
def test_an_encounter_that_cannot_be_played_is_named(game_with, given, said):
    with pytest.raises(BadInput, match=said):
        encounters_of(game_with(f"encounters={given},").Rules())


def test_a_house_rule_can_replace_advance(game_with):
    def advance(rules, sheet, level):
        return sheet

    rules = game_with("advance=advance,", LEVELS).Rules()
    assert rules.with_rule(advance).version != rules.version
