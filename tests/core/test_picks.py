"""What picks cost, need and clash with, and characters at other levels."""

import pytest

from tests.levelling import climb
from tests.tiny import tiny
from workbench.core import entry
from workbench.core.building.catalogue import Catalogue
from workbench.core.building.keeping import raised_keeping_edits
from workbench.core.building.levels import at_level, level_of, levels_of, next_level
from workbench.core.errors import BadInput, RuleError
from workbench.core.picks.pick_fields import Option
from workbench.core.rulebook import Rulebook
from workbench.games import supers


def feat(name):
    return Option("feats", name)


def test_declared_needs_clashes_and_limits_make_a_sheet_illegal():
    game = climb()
    catalogue = Catalogue(game.Rules())
    for lines, faults in [
        ({"feats": "Power Attack, cleave"}, []),
        ({"feats": "cleave"}, ["Cleave needs power attack."]),
        ({"feats": "power attack, cleave, whirlwind", "level": 2}, ["Whirlwind needs level 3."]),
        ({"feats": "power attack, cleave, whirlwind", "level": 3}, []),
        ({"feats": "power attack, careful"}, ["Careful clashes with power attack."]),
        ({"feats": "smash"}, ["Smash needs might 3 or cleave."]),
        ({"feats": "smash", "might": 3}, []),
        ({"feats": "cantrip"}, ["Cantrip needs role wizard."]),
        ({"feats": "cantrip", "role": "Wizard"}, []),
        ({"feats": "power attack, cleave, smash"}, ["Feats: the limit is 2, and this makes 3."]),
    ]:
        assert catalogue.faults(game.Character(**lines)) == faults
    assert [row.text for row in game.FEATS[2:4]] == ["Add 3 to your damage.", ""]


def test_a_bundle_of_prerequisites_and_its_cost():
    game = climb()
    catalogue, sheet = Catalogue(game.Rules()), game.Character(level=3)
    first = catalogue.prerequisites(sheet, feat("whirlwind"))
    assert first == [feat("power attack"), feat("cleave")]
    assert catalogue.why_barred(sheet, feat("whirlwind")) == ["Whirlwind needs cleave."]
    assert catalogue.why_barred(sheet, *first, feat("whirlwind")) == []
    assert catalogue.cost(sheet, *first, feat("whirlwind")) == 4
    assert catalogue.without(catalogue.with_picks(sheet, *first), *first) == sheet
    assert catalogue.prerequisites(sheet.replace(might=3), feat("smash")) == []


def test_a_misspelt_or_circular_need_is_reported():
    game = climb()
    rules = game.Rules().with_row(game.Mighty(name="cleave", needs="powr attack"))
    (fault,) = Catalogue(rules).why_barred(game.Character(), feat("cleave"))
    assert "cannot be checked" in fault and "Did you mean 'power attack'?" in fault
    circle = Catalogue(game.Rules().with_row(game.Mighty(name="power attack", needs="cleave")))
    assert circle.prerequisites(game.Character(), feat("cleave")) == [feat("power attack")]
    with pytest.raises(BadInput, match="most= of 'Feats' is 'two'"):
        entry((), "Feats", most="two")


def test_points_ladders_and_levels_in_a_mapping():
    game, hero, _ = tiny(
        top='POWERS = (Pick(name="bolt", cost=2), Pick(name="storm", needs="bolt 3, wits Good", clashes="armored"))',
        rules='powers: tuple[Pick, ...] = filled(POWERS, "Powers")',
        sheet='wits: int = level("Wits", high=2, ladder=["Poor", "Fair", "Good"])\n'
        '    armored: bool = entry(False, "Armored")\n'
        '    powers: dict[str, int] = entry({}, "Powers", 1, 5, keys="powers", points=7)',
    )
    catalogue, storm = Catalogue(game.Rules()), Option("powers", "storm")
    hero = hero.replace(wits="Good", powers={"bolt": 1})
    (bolt,) = catalogue.prerequisites(hero, storm)
    assert catalogue.with_picks(hero, bolt, storm).powers == {"bolt": 3, "storm": 1}
    assert catalogue.why_barred(hero, bolt, storm) == []
    assert catalogue.faults(hero.replace(wits=1, armored=True, powers={"bolt": 4, "storm": 1})) == [
        "Storm needs wits Good.",
        "Storm clashes with armored.",
        "Powers: the limit is 7 points, and this makes 9.",
    ]


def test_a_game_with_only_a_budget_and_a_review():
    game, hero, _ = tiny(
        top='class Edge(Row):\n    needs: str = entry("", "Means something else here")\n    price: int = 1\n'
        'EDGES = [Edge(name=f"e{n}", needs="mana", price=n % 3) for n in range(40)]\n'
        'AFTER = {"e30": "e17", "e17": "e5"}',
        rules='edges: tuple[Edge, ...] = filled(tuple(EDGES), "Edges")',
        sheet='edges: list[str] = entry([], "Edges", table="edges")\n    tricks: list[str] = entry([], "Tricks")',
        more="def review(rules, sheet):\n"
        '    return [Remark(f"{e} comes after {AFTER[e]}") for e in sheet.edges if AFTER.get(e, e) not in sheet.edges]',
        game="review=review,"
        " budget=lambda rules, sheet: Budget(sum(find(rules.edges, e).price for e in sheet.edges), 4),"
        ' characters=[Character(tricks=["feint"])]',
    )
    catalogue, last = Catalogue(game.Rules()), Option("edges", "e30")
    assert catalogue.why_barred(hero, last) == ["e30 comes after e17"]
    first = catalogue.prerequisites(hero, last)
    assert [each.name for each in first] == ["e5", "e17"] and catalogue.cost(hero, *first, last) == 4
    full = catalogue.with_picks(hero, *first)
    assert catalogue.why_barred(full, Option("edges", "e1")) == ["It would put the sheet 1 over the 4 points allowed."]
    assert catalogue.options(hero, "tricks") == [Option("tricks", "feint")]


def test_every_shape_of_field_in_supers():
    catalogue, mage = Catalogue(supers.Rules()), supers.roster["Flavour mage"]
    shapes = {name: each.shape for name, each in catalogue.fields(mage).items()}
    assert {"weapon": "single", "armor": "list", "powers": "levels", "weaknesses": "attached"}.items() < shapes.items()
    assert catalogue.cost(mage, Option("weaknesses", "amulet", "Force Field")) == -1
    assert catalogue.without(mage, Option("powers", "Powerblast")).weaknesses == {}
    (spell,) = catalogue.with_picks(mage.replace(magic=4), Option("spells", "Powerblast")).spells
    assert (spell.power, spell.made_at) == ("Powerblast", 4)
    for option in set(catalogue.options(mage)) - set(catalogue.held(mage)):
        taken = catalogue.with_picks(mage, option)
        assert option in catalogue.held(taken) and option not in catalogue.held(catalogue.without(taken, option))


def test_a_character_at_any_level():
    game = climb()
    rules, sheet = game.Rules(hp_a_level=5), game.Character()
    raised = at_level(rules, sheet, 10)
    assert type(raised) is game.Character and raised == sheet.replace(level=10, hit_points=60, might=10)
    assert list(levels_of(rules)) == list(range(1, 11))
    assert (next_level(rules, sheet), next_level(rules, raised)) == (2, None)
    with pytest.raises(BadInput, match="level is 11, but must be a whole number from 1 to 10"):
        at_level(rules, sheet, 11)

    def advance(rules, sheet, level):
        sheet.replace(level=level)

    with pytest.raises(RuleError, match="must return a sheet"):
        at_level(rules.with_rule(advance), sheet, 2)
    with pytest.raises(BadInput, match="has no levels"):
        at_level(supers.Rules(), supers.roster["Bob"], 2)


def test_the_level_may_go_by_another_name():
    game, hero, _ = tiny(
        sheet='rank: int = level("Rank", default=2, low=1, high=4)',
        game="advance=lambda rules, sheet, level: sheet.replace(rank=level, hp=10 * level)",
    )
    assert (level_of(game.Rules(), hero), levels_of(game.Rules(), hero)) == (2, [1, 2, 3, 4])


def test_a_level_keeps_what_advance_would_overwrite():
    game = climb(afresh=("feats=[*sheet.feats, *gained]", 'feats=["smash"] * (level >= 3)'))
    rules, sheet = game.Rules(), game.Character(level=2, hit_points=21, might=2, feats=["careful"])
    raised, kept = raised_keeping_edits(rules, sheet, 2, 3, Rulebook(rules))
    assert raised == sheet.replace(level=3, hit_points=25, might=3, feats=["careful", "smash"])
    assert kept == ["hit_points", "feats"]
    game = climb(filling=("feats=[*sheet.feats, *gained]", "feats=[each.name for each in FEATS[:level]]"))
    rules, sheet = game.Rules(), game.Character(level=2, feats=["power attack"])
    assert raised_keeping_edits(rules, sheet, 2, 3, Rulebook(rules)) == (at_level(rules, sheet, 3), [])
