"""Rows of subclasses: their text, their place in the version, and how logs and files keep their class."""

import shutil
import warnings
from functools import partial
from pathlib import Path

import pytest

import workbench as wb
from tests.feats import HOUSE, brawl, keen
from tests.tiny import tiny
from workbench.analysis.display.reference import reference
from workbench.cli import main
from workbench.core import Row, find
from workbench.core.code.house_rules import NeedsHouseRules
from workbench.core.errors import NoEffect
from workbench.core.model import ROW_CLASS, plain
from workbench.core.rules import with_house_rows
from workbench.workspace.kit.inside.recipe import for_replay


def classes(rules):
    return {row.name: row.__class__.__name__ for row in rules.feats}


def test_a_rows_text_is_its_docstring_filled_in():
    game, rules, *_ = brawl()

    class Savage(game.Brutal):
        pass

    class Odd(game.Feat):
        """Spend {uses} on {nothing}
        or {name.upper}."""

    class Spell(Row):
        text: str = "its own column"

    assert Savage(name="s", extra="2d6").text == "Add 2d6 to your damage."
    assert Odd(name="odd").text == "Spend 0 on {nothing} or {name.upper}."
    assert (Spell(name="s").text, game.Action(name="a").text) == ("its own column", "")
    assert "parry | 2 | When you are hit, you may stop 3 of the damage. | filled" in repr(reference(rules))


def test_a_rows_class_numbers_and_code_are_in_the_version():
    game, rules, *_ = brawl()
    others = [
        rules.with_row(game.Brutal(name="brutal", extra="d6")),
        rules.with_row(game.Feat(name="brutal")),
        rules.with_row(game.Action(name="brutal")),
        *(rules.with_row(keen(game, bonus)(name="brutal")) for bonus in (0, 1)),
        brawl("dealt - self.stops)", "dealt - self.stops - 1)")[1],
    ]
    assert len({each.version for each in (rules, *others)}) == 7
    assert others[3].house_rules != others[4].house_rules
    assert brawl()[1].version == rules.version


def test_a_fight_resumes_with_changed_rows_and_after_the_game_master_changes_one():
    game, rules, *sides = brawl()
    rules = rules.with_row(game.Feat(name="desperate")).with_row(game.Brutal(name="brutal", extra="d12"))
    fight = wb.Fight(rules, *(each.replace(hp=50) for each in sides), seed=1, log="logs")
    fight.change_rules(rules.with_row(game.Brutal(name="parry", extra="d20")))
    resumed = wb.Fight.resume(fight.finish().path)
    assert resumed.story == fight.story and plain(resumed.rules) == plain(fight.rules)
    assert {"d12", "d20"} <= {str(line.get("dice")) for line in fight.view.lines}


def test_a_row_that_an_earlier_release_wrote_without_its_class_is_the_games_own(home):
    shutil.copytree(Path(__file__).parents[1] / "frozen" / "rows-with-code-2", home / "games")
    Path("games/game.py.txt").rename("games/tiny.py")
    rules = wb.load_game("tiny").Rules()
    assert rules.with_table("feats", "games/feats.csv") == rules
    assert rules.load("games/dear.toml") == rules.with_row(rules.feats[0].replace(cost=4))
    assert wb.Fight.resume("games/fight.csv", rules).rules == rules


def test_a_variant_keeps_numbers_classes_and_order():
    game, rules, *_ = brawl()
    edited = rules.with_row(game.Desperate(name="desperate", extra="3-1", below=3)).with_row(game.Feat(name="parry"))
    edited = edited.with_row(game.Parry(name="brutal")).with_row(game.Brutal(name="savage", extra="d10"))
    for each in (edited, edited.replace(feats=edited.feats[::-1])):
        each.save("edited")
        assert game.Rules.load("edited") == each
    assert edited.differences() == [
        "Feats: brutal is now a Parry, with uses 0, stops 3.",
        "Feats: desperate has extra 3-1 instead of d8, below 3 instead of 8.",
        "Feats: parry is now a Feat, with uses 0.",
        "Feats: savage is added.",
    ]


@pytest.mark.parametrize(
    ("cells", "refusal"),
    [
        ('row_class = "os.system"', "no row class 'os.system'"),
        ('row_class = "Keen"', "no row class 'Keen'"),
        ('row_class = "Rules"', "no row class 'Rules'"),
        ("row_class = 3", "no row class 3"),
        ('row_class = "parry"\nextra = "d4"', "Parry, which has no extra"),
        ("stops = 2", "no field 'stops'"),
        ('extra = "1-6"', "1-6"),
    ],
)
def test_a_variant_names_only_the_games_classes_and_their_fields(cells, refusal):
    game, rules, *_ = brawl()
    house = rules.with_row(keen(game)(name="keen"))
    Path("odd.toml").write_text(f"format = 2\n[tables.feats.brutal]\n{cells}\n", encoding="utf-8")
    with pytest.raises(wb.BadInput, match=refusal):
        game.Rules.load("odd.toml", house)


def test_a_new_class_is_a_house_rule_that_logs_and_variants_ask_for():
    game, rules, bruiser, fencer = brawl()
    house, edited = (rules.with_row(keen(game, bonus)(name="keen", more=4)) for bonus in (0, 1))
    assert list(house.house_rules) == ["row Keen"] and house.replace(feats=rules.feats) == rules
    assert game.Rules(feats=house.feats) == house == with_house_rows(rules, house)
    holder = bruiser.replace(feats=("keen",))
    assert wb.odds(house, holder, bruiser).mean_damage == 7.5
    fight = wb.Fight(house.named("keen"), holder, fencer, seed=1, log="logs").finish()
    house.save("keen")
    for opened in (
        lambda given: game.Rules.load("keen", given),
        lambda given: wb.Fight.resume(fight.path, given).rules,
    ):
        assert opened(house) == house
        for lacking in (None, rules, edited):
            with pytest.raises(NeedsHouseRules, match="Python house rules row Keen"):
                opened(lacking)
    with pytest.raises(wb.BadInput, match="earlier load of the game"):
        wb.load_game("brawl").Rules.load("keen", house)


def test_a_new_class_replaces_its_namesake_in_every_row():
    game, rules, bruiser, _ = brawl()

    class Strike(game.Strike):
        def perform(self, table, me, foe):
            super().perform(table, me, foe)
            super().perform(table, me, foe)

    with pytest.raises(wb.BadInput, match="two different classes called Strike"):
        rules.replace(feats=(*rules.feats, Strike(name="flurry")))
    house = rules.with_row(Strike(name="strike"))
    assert find(house.feats, "haymaker") == Strike(name="haymaker", die="2d8", uses=1)
    house.save("twice")
    assert wb.odds(game.Rules.load("twice", house), bruiser, bruiser).mean_damage == 12


def test_a_new_classs_method_that_no_rule_calls_is_warned_of():
    game, rules, *_ = brawl()

    class Slip(game.Feat):
        def damge(self, table, me, dealt):
            return dealt

        def react(self, table, me, dealt):
            return self.halved(dealt)

        def halved(self, dealt):
            return dealt // 2

    with pytest.warns(NoEffect, match="Slip.damge does nothing. Did you mean 'damage'") as said:
        rules.with_row(Slip(name="slip"))
    assert len(said) == 1


def test_with_row_says_what_it_takes():
    game, rules, *_ = brawl()
    for given in (game.Brutal, Row(name="bare"), brawl()[0].Brutal(name="from another load")):
        with pytest.raises(wb.BadInput, match="built on Feat"):
            rules.with_row(given)


def test_a_class_that_no_row_has_yet_is_still_the_games():
    _, rules, *_ = brawl('    Parry(name="parry", uses=2),\n', "")
    added = rules.replace(feats=[*rules.feats, {"name": "parry", ROW_CLASS: "Parry"}])
    assert (classes(added)["parry"], added.house_rules) == ("Parry", {})


def test_a_row_is_varied_by_its_own_field():
    _, rules, bruiser, _ = brawl()
    swept = wb.sweep(rules, bruiser, bruiser.replace(feats=()), vary={"feats.brutal.extra": ["0", "50"]}, fights=20)
    assert swept.simulations[0].mean_rounds > swept.simulations[1].mean_rounds == 1


def test_a_subclass_anywhere_but_a_table_of_the_rules_is_not_lost_in_silence():
    game, *_ = tiny(top="class Feat(Row): pass\nclass Keen(Feat): pass", sheet="feats: tuple[Feat, ...] = ()")
    with pytest.warns(NoEffect, match="class Keen is lost"):
        game.Character(feats=[game.Keen(name="keen")])
    with warnings.catch_warnings(action="error"):
        game.Character(feats=[game.Feat(name="plain")])


def read(rules, text):
    Path("edited.csv").write_text(text, encoding="utf-8")
    return rules.with_table("feats", "edited.csv")


def test_a_spreadsheet_keeps_every_class_and_changes_its_numbers():
    game, rules, *_ = brawl()
    house = rules.with_row(keen(game)(name="keen", die="3-1")).with_row(game.Feat(name="brutal"))
    text = house.save_table("feats", "feats.csv").read_text(encoding="utf-8-sig")
    assert text.splitlines()[0] == "name,row_class,uses,die,heals,extra,below,stops,more,standing"
    assert read(house, text) == house
    edited = read(house, text.replace("parry,Parry,2,,,,,3", "parry,parry,1,,,,,5"))
    assert find(edited.feats, "parry") == game.Parry(name="parry", uses=1, stops=5)
    with pytest.raises(wb.BadInput, match="no row class 'Keen'"):
        read(rules, text)


def test_a_spreadsheet_loses_no_effect_in_silence():
    game, rules, *_ = brawl()
    with pytest.warns(NoEffect, match="'savage' is a plain Feat"):
        edited = read(rules, "name,uses\ndesperate,1\nsavage,1\n")
    assert edited.feats == (game.Desperate(name="desperate", uses=1, extra="d8"), game.Feat(name="savage", uses=1))
    with pytest.raises(wb.BadInput, match=r"line 2: 'savage' has the row_class Feat, which has no extra"):
        read(rules, "name,row_class,extra\nsavage,,d6\n")
    with pytest.raises(wb.BadInput, match="Did you mean 'extra'"):
        read(rules, "name,row_class,exrta\nsavage,Brutal,d6\n")


def test_a_game_loads_its_rows_from_a_spreadsheet_in_which_a_column_has_two_types():
    Path("feats.csv").write_text("name,row class,extra\nkeen,Keen,3\nbrutal,Brutal,2d4\n", encoding="utf-8")
    top = "class Feat(Row): pass\nclass Keen(Feat): extra: int = 2\nclass Brutal(Feat): extra: Dice = 'd4'"
    game, *_ = tiny(top=top, rules="feats: tuple[Feat, ...] = filled(read_table('feats.csv', Feat), 'Feats')")
    assert game.Rules().feats == (game.Keen(name="keen", extra=3), game.Brutal(name="brutal", extra="2d4"))


@pytest.mark.slow
@pytest.mark.parametrize("change", ["self.uses -= 1", "self._spent += 1", "self.spent.append(1)"])
def test_a_row_cannot_keep_a_count_for_itself(change):
    old = "    def is_ready(self, me):\n"
    counting = f"{change}\n        return not self.uses or self._spent + len(self.spent) < 2"
    for play in (partial(wb.simulate, fights=20), lambda *given: wb.Fight(*given, seed=1, log=None).finish()):
        _, rules, *sides = brawl(old, f"    _spent: int = 0\n    spent: list[int] = []\n{old}        {counting}\n")
        with pytest.raises(wb.RuleError, match=r"is_ready.* on a fighter"):
            play(rules, *sides)


@pytest.mark.slow
def test_logs_are_checked_with_each_version_of_a_class(capsys):
    _, rules, bruiser, fencer = brawl()
    for folder, bonus in (("old", 0), ("new", 5)):
        Path(folder).mkdir()
        Path(folder, "house.py").write_text(HOUSE.replace("BONUS", str(bonus)), encoding="utf-8")
        rules = for_replay(f"{folder}/house.py", [])[0]
        wb.Fight(rules, bruiser.replace(feats=("keen",)), fencer, log="logs").finish()
    assert not main(["check", "logs", "--house-rules", "old/house.py", "--house-rules", "new/house.py"])
    assert "edited" not in capsys.readouterr().out
    assert main(["check", "logs", "--house-rules", "new/house.py"])
    assert "row Keen" in capsys.readouterr().out
