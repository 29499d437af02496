"""What `workbench check` says when values or house rules have changed since the logs were played."""

import shutil
from pathlib import Path

import workbench as wb
from tests.levelling import climb
from tests.tiny import tiny
from workbench.play import changes_since, check_logs

ROSTER = 'characters=[Character(name="Hero", hp={})]'


def game_with(armor, hp):
    return tiny(rules=f'armor: int = stated({armor}, "Armor", 0, 5)', game=ROSTER.format(hp))


def test_changed_defaults_and_characters_are_listed_with_their_counts():
    game, hero, orc = game_with(armor=1, hp=90)
    wb.Fight(game.Rules(), hero, orc, log="logs").finish()
    fight = wb.Fight(game.Rules(), orc, orc, log="logs")
    fight.auto()
    assert changes_since(check_logs("logs")) == []
    game_with(armor=2, hp=80)
    replays = list(check_logs("logs"))
    assert [each.verdict for each in replays] == ["same", "same"]
    assert sorted(changes_since(replays)[1:]) == [
        "  Armor is 2 instead of 1. (2 logs)",
        "  Hero: HP is 80 instead of 90. (1 log)",
    ]


def test_a_log_of_a_variant_is_compared_with_that_variant():
    game, hero, orc = game_with(armor=1, hp=90)
    heavy = game.Rules(armor=3).named("Heavy")
    file = heavy.save()
    wb.Fight(heavy, hero, orc, log="logs").finish()
    assert changes_since(check_logs("logs")) == []
    file.write_text(file.read_text(encoding="utf-8").replace("armor = 3", "armor = 4"), encoding="utf-8")
    assert changes_since(check_logs("logs"))[1:] == ["  In Heavy: Armor is 4 instead of 3. (1 log)"]


def out_at_five(rules, fighter):
    return fighter.hp <= 5


def out_below_six(rules, fighter):
    return fighter.hp < 6


def out_at_nine(rules, fighter):
    return fighter.hp <= 9


def test_logs_may_need_different_versions_of_a_house_rule():
    game, hero, orc = tiny()
    five, six, nine = (game.Rules().with_rule(each, "is_out") for each in (out_at_five, out_below_six, out_at_nine))
    for name, rules in {"five": five, "nine": nine}.items():
        fight = wb.Fight(rules, hero, orc, seed=1, log=f"logs/{name}.csv")
        fight.answer(1)
        fight.finish()

    def checked(*given):
        return {each.file.rpartition("/")[2]: (each.verdict, each.changes) for each in check_logs("logs", given)}

    assert checked(five, nine) == {"five.csv": ("same", ()), "nine.csv": ("same", ())}
    assert checked(six, nine)["five.csv"] == ("same", ("The house rule is_out has been edited.",))
    assert checked(five)["nine.csv"][0] == checked()["five.csv"][0] == "needs house rules"


def test_a_variant_is_still_the_one_compared_once_its_house_rule_is_edited():
    game, hero, orc = game_with(armor=1, hp=90)
    heavy = game.Rules(armor=3).with_rule(out_at_five, "is_out").named("Heavy")
    file = heavy.save()
    wb.Fight(heavy, hero, orc, log="logs").finish()
    today, edited = game.Rules().with_rule(out_below_six, "is_out"), "The house rule is_out has been edited."
    assert next(check_logs("logs", today)).changes == (edited,)
    file.write_text(file.read_text(encoding="utf-8").replace("armor = 3", "armor = 4"), encoding="utf-8")
    assert next(check_logs("logs", today)).changes == ("In Heavy: Armor is 4 instead of 3.", edited)


def with_wolf(hp):
    call = 'if len(table.fighters) == 2: table.bring_in("Wolf", 0)'
    return tiny(after=call, game=f'summons=[Character(name="Wolf", hp={hp})]')


def test_a_summons_keeps_the_sheet_that_the_log_recorded():
    game, hero, orc = with_wolf(hp=3)
    fight = wb.Fight(game.Rules(), hero, orc, seed=1, log="logs")
    fight.answer(1)
    assert changes_since(check_logs("logs")) == []
    with_wolf(hp=4)
    assert changes_since(check_logs("logs"))[1:] == ["  Wolf, when summoned: HP is 4 instead of 3. (1 log)"]
    again = wb.Fight.resume(fight.path)
    assert again.fighter("Wolf").hp == 3
    assert [each.name for each in again.finish().survivors(fallen=False)] == ["Hero"]
    assert {line[0] for line in again.path.read_text(encoding="utf-8").splitlines()[1:]} == {"3"}


def test_a_released_log_takes_todays_summons_and_goes_on_in_its_own_format(home):
    with_wolf(hp=4)
    fight = wb.Fight.resume(shutil.copy(Path(__file__).parents[1] / "frozen" / "summons-2.csv", home))
    assert fight.fighter("Wolf").hp == 4
    assert wb.replay(fight.finish().path).verdict == "same"
    assert {line[0] for line in fight.path.read_text(encoding="utf-8").splitlines()[1:]} == {"2"}


def test_levels_from_a_rest_or_an_encounter_are_not_taken_for_changes():
    def with_orc(might):
        listed = f"characters=[Character(name='Ann'), Character(name='Orc', might={might})]"
        veteran = "encounters={'Later': [advance(Rules(), Character(name='Ann'), 5), 'Orc']}"
        return climb(roster=("attack=attack,", f"attack=attack, {listed}, {veteran},"))

    game = with_orc(1)
    rules, (ann, orc) = game.Rules(), game.game.roster.values()
    wb.Journey(rules, wb.Adventure(ann, wb.LevelUp(), wb.LevelUp(), orc), seed=1, log="logs").finish()
    wb.Fight(rules, game.advance(rules, ann, 5), orc, log="logs").finish()
    assert changes_since(check_logs("logs")) == []
    with_orc(2)
    assert changes_since(check_logs("logs"))[1:] == ["  Orc: Might is 2 instead of 1. (2 logs)"]
