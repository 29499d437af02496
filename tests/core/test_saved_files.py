"""Rules and sheets as values, and as TOML."""

from pathlib import Path

import pytest

import workbench as wb
from tests.scripting import ANN
from workbench.core.files.differences import in_words
from workbench.games import matrix, supers

FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.mark.parametrize(
    ("values", "says"),
    [
        ({"atack_cost": 3}, "no field 'atack_cost'. Did you mean 'attack_cost'"),
        ({"attack_cost": 0}, "attack_cost is 0, but must be from 1 to 10"),
        ({"attack_cost": 2.5}, "attack_cost is 2.5, but must be a whole number"),
        ({"attack_cost": True}, "attack_cost is True"),
        ({"ties": "both"}, "ties is 'both', but must be one of defender, attacker"),
        ({"dice": "2d0"}, "dice: '2d0' cannot be rolled"),
        (
            {"weapons": [{"name": "x", "attribute": "melee", "damage": -1, "deals": "Stun"}]},
            "weapons, row 1: damage is -1",
        ),
        ({"armors": [{"name": "a", "points": 1}, {"name": "A", "points": 2}]}, "two rows named"),
    ],
)
def test_bad_rules_name_the_field_the_value_and_what_is_allowed(values, says):
    with pytest.raises(ValueError, match=says):
        matrix.Rules(**values)


def test_a_changed_rule_is_not_shown_as_the_authors():
    table = wb.reference(matrix.Rules(attack_cost=3), "attack_cost", "boost_cost", "ties", "holding").table
    assert table.standing.tolist() == ["changed", "stated", "inferred", "stated"]


def test_values_are_frozen():
    with pytest.raises(ValueError, match="frozen"):
        matrix.Rules().attack_cost = 1
    with pytest.raises(ValueError, match="do not change in place"):
        ANN.professions["bouncer"] = 99


@pytest.mark.parametrize(
    "sheet",
    [*matrix.roster.values(), *supers.roster.values(), ANN.replace(name='../"Zoë"\\')],
    ids=lambda sheet: sheet.name,
)
def test_a_sheet_comes_back_from_its_file(home, sheet):
    file = sheet.save()
    assert (file.parent.parent, type(sheet).load(file)) == (home / "characters", sheet)


def test_similar_names_get_their_own_files_and_the_same_name_does_not():
    files = [ANN.replace(name=name, armor=armor).save() for name, armor in [("Neo", 0), ("neo!", 0), ("Neo", 1)]]
    assert [file.name for file in files] == ["neo.toml", "neo-2.toml", "neo.toml"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_sheet_as_people_type_it(home, encoding):
    text = 'Name = “Zoë”\r\nPHYSIQUE = 5.0\r\nquickness = "Great"\r\n'
    text += 'adept = True\r\nunarmed = "3"\r\ncarried = "knife, club"\r\n'
    (home / "zoe.toml").write_bytes(text.encode(encoding))
    wanted = matrix.Character(name="Zoë", physique=5, quickness=6, adept=True, unarmed=3, carried=["knife", "club"])
    assert matrix.Character.load("zoe.toml") == wanted


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("physique = ", "not valid TOML"),
        ("physiqe = 3", "Did you mean 'physique'"),
        ("physique = 3\nPhysique = 4", "given twice"),
        ('game = "supers"', "for the game 'supers'"),
        ("format = 3", "reads up to 2"),
        ("", "empty"),
        ("x = " + "[" * 5_000, "more than 20 deep"),
        ("a" + ".a" * 5_000 + " = 1", "more than 20 deep"),
        ("#" * 2_000_001, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_itself_and_the_cause(home, text, says):
    (home / "bad.toml").write_text(text, encoding="utf-8")
    for kind in (matrix.Character, matrix.Rules) if "physiq" not in text else (matrix.Character,):
        with pytest.raises(ValueError, match=f"bad.toml: .*{says}"):
            kind.load("bad.toml")


def test_a_variant_holds_only_its_differences():
    stock = matrix.Rules()
    axe = matrix.Weapon(name="axe", attribute="melee", damage=3, deals="Wounds")
    weapons = [*(each.replace(damage=2) if each.name == "knife" else each for each in stock.weapons), axe]
    rules = stock.replace(ties="attacker", weapons=weapons, armors=stock.armors[1:])
    text = rules.save("Sharp things").read_text(encoding="utf-8")
    assert "attack_cost" not in text
    assert "pistol" not in text
    assert (matrix.Rules.load("sharp things"), matrix.Rules.load("Sharp things").label) == (rules, "Sharp things")
    assert rules.differences() == [
        "Ties is attacker instead of defender.",
        "Weapons: knife has damage 2 instead of 1.",
        "Weapons: axe is added.",
        "Armors: leather coat is removed.",
    ]


def test_a_variant_with_house_rules_needs_them_back():
    def penalty(rules, fighter):
        return 0

    house = matrix.Rules().with_rule(penalty)
    house.replace(points=9).save("brave")
    assert matrix.Rules.load("brave", house) == house.replace(points=9)
    with pytest.raises(ValueError, match="needs the Python house rules penalty"):
        matrix.Rules.load("brave")


def test_a_table_as_a_spreadsheet_saves_it(home):
    text = "My armor\n\nName;Covers;Severe;Absorbs;Notes\nMaille à trous;Torso, ARM;3,0;2.0E+00;heavy\n;;;;\n"
    (home / "armor.csv").write_bytes(text.encode("cp1252"))
    (armor,) = supers.Rules().with_table("armors", "armor.csv").armors
    assert armor == supers.Armor(name="Maille à trous", covers=["torso", "arm"], severe=3, absorbs=2)


def test_files_of_every_released_format_still_open():
    mage = supers.Character.load(FROZEN / "character-1.toml")
    assert (mage.name, mage.spells[0].made_at, mage.weaknesses, mage.armor) == (
        "Zoë",
        4,
        {"Powerblast": "wand"},
        ("helmet",),
    )
    rules = matrix.Rules.load(FROZEN / "variant-1.toml")
    assert (rules.label, rules.ties, rules.weapons[2].damage, len(rules.armors)) == ("Sharp knives", "attacker", 2, 1)


def test_an_empty_list_is_named_among_the_differences():
    bare = supers.roster["George"].replace(armor=[])
    assert in_words(bare, bare.replace(armor=["helmet"])) == ["Armor is empty instead of helmet."]
