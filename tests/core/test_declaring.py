"""Levels with steps, declarations whose arguments are swapped, and the names that a field may have."""

import pytest

import workbench as wb
from tests.tiny import tiny
from workbench import core
from workbench.core import entry, filled, inferred, level, stated
from workbench.core.model import fields_of


def test_a_level_takes_only_its_steps():
    game, hero, _ = tiny(sheet='sides: int = level("Die", steps=(4, 6, 8, 10, 12))')
    field = fields_of(game.Character)["sides"]
    assert (hero.sides, field.bounds, tuple(field.numbers)) == (4, (4, 12), (4, 6, 8, 10, 12))
    assert game.Character.load(hero.replace(sides="10").save()).sides == 10
    for wrong in (7, 2, 14):
        with pytest.raises(wb.BadInput, match=f"^sides is {wrong}, but must be one of 4, 6, 8, 10, 12.$"):
            hero.replace(sides=wrong)


def test_a_level_without_steps_takes_its_whole_range():
    game, hero, _ = tiny(sheet='wits: int = level("Wits")\n    luck: int = level("Luck", 1, -2, 3)')
    fields = fields_of(game.Character)
    assert (hero.wits, fields["wits"].numbers) == (0, range(11))
    assert (hero.luck, fields["luck"].numbers) == (1, range(-2, 4))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"steps": 2}, "whole numbers in rising order"),
        ({"steps": (6, 4)}, "rising order"),
        ({"steps": (4, 4)}, "rising order"),
        ({"steps": ("d4", "d6")}, "whole numbers"),
        ({"steps": range(10**9)}, "up to 1,000"),
        ({"steps": (4, 6), "default": 5}, "not one of its steps"),
        ({"steps": (4, 6), "high": 12}, "leave out low and high"),
    ],
)
def test_bad_steps_are_refused(given, cause):
    with pytest.raises(wb.BadInput, match=cause):
        level("Die", **given)


@pytest.mark.parametrize("declare", [entry, stated, inferred, filled])
def test_a_meaning_before_the_default_is_called_swapped(declare):
    for swapped in (lambda: declare("Hit points", 10), lambda: declare("Hit points", default=10)):
        with pytest.raises(wb.BadInput, match=f"swapped. {declare.__name__}.. takes the default first"):
            swapped()
    assert declare("d6", "Damage").default == declare(meaning="Damage", default="d6").default == "d6"


def test_a_default_before_a_levels_meaning_is_called_swapped():
    for swapped in (lambda: level(10, "Hit points"), lambda: level(10, meaning="Hit points"), lambda: level(10)):
        with pytest.raises(wb.BadInput, match=r"swapped. level.. takes the meaning first"):
            swapped()
    assert level("Might", "Good", ladder=("Poor", "Good")).default == "Good"


NATURAL = [
    "save",
    "load",
    "copy",
    "json",
    "schema",
    "dict",
    "validate",
    "construct",
    "keys",
    "items",
    "values",
    "self",
    "text",
]


@pytest.mark.filterwarnings("error")
def test_a_field_may_have_the_name_of_a_method():
    lines = "\n    ".join(f'{name}: int = entry(3, "A number", 0, 9)' for name in NATURAL)
    game, hero, orc = tiny(
        top=f"class Feat(Row):\n    {lines}",
        rules=lines.replace("entry", "filled") + '\n    feats: tuple[Feat, ...] = filled((Feat(name="x"),), "Feats")',
        sheet=f'{lines}\n    left: str = entry("dagger", "In the left hand")',
        damage="rules.save + rules.feats[0].copy + rules.keys",
        more="class Heir(Character): pass\nclass Bare(core.Character):\n    save: int",
    )
    changes = dict.fromkeys(NATURAL, 4)
    rules, hero = game.Rules().replace(**changes), hero.replace(**changes)
    for each in (rules, hero, rules.feats[0].replace(**changes)):
        assert {name: getattr(each, name) for name in NATURAL} == changes
    assert game.Character.load(game.Character.save(hero)) == hero
    assert game.Rules.load(game.Rules.save(rules, "fours")).version == rules.version
    assert (game.Heir().save, game.Heir().load, game.Heir.load.__name__) == (3, 3, "load")
    with pytest.raises(wb.BadInput, match=r"^save is missing"):
        game.Bare()
    assert [each.hp for each in wb.Fight(rules, hero, orc).finish().fighters] == [90, -1]


@pytest.mark.parametrize(
    ("base", "name"),
    [
        *((core.Character, name) for name in ("replace", "game")),
        *((core.Rules, name) for name in ("label", "version", "tactics", "named")),
        (core.Row, "replace"),
        (core.Fighter, "left"),
    ],
)
def test_a_name_that_the_workbench_needs_is_warned_of_once(base, name):
    with pytest.warns(UserWarning, match=f"^Mine has a field called {name}, and the workbench") as warned:
        type("Mine", (base,), {"__annotations__": {name: int}, name: 1, "__module__": __name__})
    assert len(warned) == 1


@pytest.mark.filterwarnings("ignore:.* has a field called")
def test_a_released_game_with_such_a_name_still_plays():
    game, hero, orc = tiny(
        rules='named: int = stated(2, "Damage", 0, 9)',
        sheet='left: int = entry(0, "Arrows left", 0, 9)',
        fighter="left: int",
        damage="rules.named",
    )
    assert wb.odds(game.Rules(), hero, orc).mean_damage == 2
